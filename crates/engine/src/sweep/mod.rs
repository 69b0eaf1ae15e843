//! The layered sweep: every board, in order of its distance from some roots.
//!
//! There are two stores for it. [`Table`] gives three bits to every conceivable board, and
//! [`Layers`] keeps only the boards that it meets. [`Bands`] and [`Buckets`] are the same two
//! with their levels in files, and can be shared among processes.

mod dense;
mod disk;
mod reach;
mod sparse;
mod state_graph;

pub use dense::{Bands, OneHole, Plan};
pub use dense::{
    Cells, Layout, PatternState, PatternTable, Placements, SlideGraph, Table, TileGoal, TileState, TileTable,
};
pub use disk::{Shelf, fingerprint, seal_record};
pub use reach::{Ends, Reach};
pub use sparse::{Buckets, Expander, Explored, Fields, Filter, GoalTest, Keys, Layer, Layers, Locator, Run, Tallies};

pub use state_graph::StateGraph;

use std::collections::BTreeSet;

use task::{Piece, Result};

use crate::machine::Budget;

pub trait Store {
    /// Finds the boards one move further out, and counts them.
    /// With none, the sweep is over and the last layer stays the last.
    fn advance(&mut self, budget: &Budget) -> Result<u64>;
}

/// A store of real boards.
pub trait BoardStore: Store {
    /// A few boards of the last layer: the first in dictionary order, if the store can tell.
    /// In any case they are the same on any number of threads.
    fn sample(&self, count: usize, budget: &Budget) -> Result<Vec<Vec<Piece>>>;
}

/// A store whose levels are in files.
pub trait SavedStore: BoardStore {
    fn shelf(&self) -> &Shelf;

    /// Opens the saved levels, or else writes the first. Returns how many boards the last one has.
    fn begin(&mut self, roots: &[Vec<Piece>], budget: &Budget) -> Result<u64>;
}

/// Adds the size of each further layer to `depths` for as long as `goes_on`.
/// Returns whether the sweep came to its end.
pub fn sweep<S: Store>(
    store: &mut S,
    depths: &mut Vec<u64>,
    budget: &Budget,
    mut goes_on: impl FnMut(&S, &[u64]) -> Result<bool>,
) -> Result<bool> {
    while goes_on(store, depths)? {
        budget.check()?;
        budget.enter_depth(depths.len());
        match store.advance(budget)? {
            0 => return Ok(true),
            count => depths.push(count),
        }
    }
    Ok(false)
}

/// Adds `board` to the `count` least boards in `least`.
fn keep_least<T: Ord>(least: &mut BTreeSet<T>, board: T, count: usize) {
    least.insert(board);
    if least.len() > count {
        least.pop_last();
    }
}

/// The numbers of the set bits of `word`, lowest first.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
