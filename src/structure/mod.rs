//! What can be known about a puzzle without searching it.

mod allowance;
mod chain;
mod components;
mod cuts;
mod factor;
mod family;
mod group;
mod loops;
mod orbits;
mod parity;
mod position_class;
mod sliding;
mod sums;
mod survey;
mod symmetry;
mod symmetry_search;

use num_bigint::BigUint;

pub(crate) use allowance::Allowance;
pub(crate) use components::Pieces;
pub(crate) use cuts::Cuts;
pub(crate) use factor::{Bar, Factor};
pub(crate) use family::{Family, placements};
pub(crate) use group::Obstacle;
pub(crate) use orbits::{Homes, Orbits, is_odd};
pub(crate) use parity::has_wrong_parity;
pub(crate) use position_class::PositionClasses;
pub(crate) use sliding::way_to;
pub(crate) use survey::Survey;
pub(crate) use symmetry::Symmetry;

/// Unlike the generator's own, this gives the same order whatever the size of a word.
pub(crate) fn shuffle<T>(items: &mut [T], random: &mut fastrand::Rng) {
    (1..items.len()).for_each(|last| items.swap(last, random.u32(..=last as u32) as usize));
}

/// The ways to line up pieces of these kinds, each in any of its orientations.
fn count_arrangements(kinds: impl Iterator<Item = u16>, twists: &[u8]) -> BigUint {
    let mut kinds: Vec<u16> = kinds.collect();
    kinds.sort_unstable();
    let repeats: BigUint = kinds.chunk_by(|a, b| a == b).map(|copies| factor::factorial(copies.len())).product();
    factor::factorial(kinds.len()) / repeats * kinds.iter().map(|&kind| twists[usize::from(kind)]).product::<BigUint>()
}
