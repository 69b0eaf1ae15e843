//! The questions that a puzzle can be asked, and their answers as plain data. Each module knows only those above it.
//!
//! This is a part of [movespace](https://docs.rs/movespace), and no promise covers what that does not export.

mod decimal;
mod puzzle;

mod invariant;
mod reasons;
mod replay;
mod room;
pub mod roots;

mod components;
pub mod network;
mod simulate;
mod solution;

mod census;
mod solve;

mod generate;
mod rate;

mod pack;
mod profile;

pub mod graphs;

pub use census::{Census, CensusOptions, SamplePath};
pub use components::{ComponentSize, Components, Group};
pub use generate::{Difficulty, FEW_BOARDS, GenerateOptions, Level, Levels};
pub use invariant::Invariant;
pub use pack::{Pack, Section};
pub use puzzle::Puzzle;
pub use rate::{Extras, RatedLevel, Rating};
pub use reasons::reason;
pub use replay::{Cycle, Replay};
pub use simulate::{SimulateOptions, Simulation, SolutionMet};
pub use solution::{Check, Closest, Count, Outcome, Solution, TraceStep};
pub use solve::{Solutions, Solver};
