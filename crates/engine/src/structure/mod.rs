//! What can be known about a puzzle without searching it.

mod allowance;
mod automorphisms;
mod chain;
mod components;
mod cuts;
mod domains;
mod factor;
mod family;
mod fixed;
mod group;
mod loops;
mod modular;
mod orbits;
mod parity;
mod position_class;
mod refinement;
mod relaxation;
mod sliding;
mod sums;
mod survey;
mod symmetry;
mod symmetry_search;

use num_bigint::BigUint;

pub use allowance::Allowance;
pub use automorphisms::{Automorphisms, Kept};
pub use chain::{Ranking, Reachable, Sampled};
pub use components::Pieces;
pub use cuts::Cuts;
pub use domains::Domains;
pub use factor::{Bar, Factor};
pub use family::{Family, placements};
pub use fixed::fixed_boards;
pub use group::Obstacle;
pub use modular::Equations;
pub use orbits::{Homes, Orbits, is_odd};
pub use parity::has_wrong_parity;
pub use position_class::PositionClasses;
pub use relaxation::{Followed, MOST_FOLLOWED, Relaxation};
pub use sliding::way_to;
pub use survey::Survey;
pub use symmetry::Symmetry;

/// The boards that `generators`, which are moves of `task`, can make of a board with so many twists for each kind.
pub fn count_looks(
    generators: &[task::Transform],
    task: &task::Task,
    (board, twists): (&[task::Piece], &[u8]),
    allowance: &mut Allowance,
) -> task::Result<f64> {
    let chain = chain::Chain::within(generators, &task.twists_by_cell, f64::INFINITY, allowance)?;
    let looks = chain.exact_order() / chain.keeping(board, twists, allowance)?;
    Ok(looks.to_string().parse().unwrap_or(f64::INFINITY))
}

/// Unlike the generator's own, this gives the same order whatever the size of a word.
pub fn shuffle<T>(items: &mut [T], random: &mut fastrand::Rng) {
    (1..items.len()).for_each(|last| items.swap(last, random.u32(..=last as u32) as usize));
}

/// The ways to line up pieces of these kinds, each in any of its orientations.
fn count_arrangements(kinds: impl Iterator<Item = u16>, twists: &[u8]) -> BigUint {
    let mut kinds: Vec<u16> = kinds.collect();
    kinds.sort_unstable();
    let repeats: BigUint = kinds.chunk_by(|a, b| a == b).map(|copies| factor::factorial(copies.len())).product();
    factor::factorial(kinds.len()) / repeats * kinds.iter().map(|&kind| twists[usize::from(kind)]).product::<BigUint>()
}
