//! The machine underneath: its instructions, its memory, its threads and its clock.

mod budget;
mod cache;
#[allow(unsafe_code)]
mod clock;
mod free_memory;
#[allow(unsafe_code)]
mod instructions;
#[allow(unsafe_code)]
mod memory;
mod team;
mod threads;

pub use budget::{Budget, Reservation};
pub use cache::{Cache, TableName};
pub use clock::now;
pub use instructions::{InstructionSet, Instructions, prefetch};
pub use memory::{Stored, Words};
pub use team::{MESSAGE_WORDS, Team, Transport};
pub use threads::lock;

/// Makes a renamed file's new name outlast a power cut, on the systems that can open a folder.
pub fn sync_folder(folder: &std::path::Path) {
    let _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
}

/// Choices that the engine makes by itself, open to tests so that they reach every path.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    pub instructions: Option<Instructions>,
    pub store: Option<StoreChoice>,
    /// Makes small puzzles take the paths of large ones: many work items, many shards, shared bitmaps.
    pub acts_large: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoreChoice {
    Sparse,
    /// Heuristic search alone, with the tables of this tier, wrapping round.
    Guided(usize),
    /// The layout with this number among all that are possible, wrapping round.
    Dense(usize),
}
