//! What a heuristic search needs to know of boards: their children, and a lower bound for each.

use task::Piece;

/// A move to try from one node of a batch.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub parent: u32,
    pub step: u32,
    /// The search's own note, which is passed along.
    pub state: u32,
}

/// The children of a batch.
#[derive(Clone, Default)]
pub struct Successors {
    /// On the way in, the moves to try. On the way out, those that led to `nodes`, in the same order.
    pub candidates: Vec<Candidate>,
    pub nodes: Vec<u64>,
}

/// An estimator keeps boards as *nodes* in a form of its own, from which children and their
/// estimates follow quickly. It takes a batch at a time, so that its tables are read side by side.
pub trait Estimator: Send + Sync {
    /// What it is, for people to read.
    fn name(&self) -> String;

    /// The length of a node.
    fn words(&self) -> usize;

    /// Roughly what it takes to try a move.
    fn nanoseconds(&self) -> f64;

    /// `None` if it can tell that `board` has no solution.
    fn node(&self, board: &[Piece]) -> Option<Vec<u64>>;

    /// No solution is shorter than this.
    fn estimate(&self, node: &[u64]) -> usize;

    /// Makes the children whose move is legal and whose estimate is no more than `most`.
    /// Returns a number above `most` that no other child's estimate is below, or `usize::MAX` if there is none.
    fn expand(&self, parents: &[u64], most: usize, successors: &mut Successors, scratch: &mut Vec<u64>) -> usize;
}

/// Room for `count` values in `scratch`, whatever it held before.
#[inline(always)]
pub fn room<T: bytemuck::Pod>(scratch: &mut Vec<u64>, count: usize) -> &mut [T] {
    let words = count * size_of::<T>() / 8;
    if scratch.len() < words {
        scratch.resize(words, 0);
    }
    bytemuck::cast_slice_mut(&mut scratch[..words])
}
