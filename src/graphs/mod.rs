//! The catalogue of puzzles with one hole and distinct beads on a small graph.

mod canonical;
mod graph;
mod level;
mod listing;
mod pack;

pub(crate) use canonical::all_connected;
pub(crate) use graph::Graph;
pub(crate) use level::{Catalogue, Level};
pub(crate) use listing::{Listing, Named};
