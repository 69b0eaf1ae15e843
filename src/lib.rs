//! Exact answers for single-player move puzzles: permutation and twisty puzzles, sliding tiles on
//! grids, hexagons and graphs, and peg solitaire.
//!
//! A [`Puzzle`] comes from a file, from text or from the name of a built-in. It can take a
//! [census](Puzzle::census) of its boards, and make a [`Solver`] for shortest solutions and their
//! number. [`Limits`] bound the threads, memory and time of a job. Nothing here prints or exits.
//!
//! ```
//! use movespace::{CensusOptions, Limits, Puzzle};
//!
//! let puzzle = Puzzle::load("tiles:3x3")?;
//! let census = puzzle.census(&CensusOptions::default(), &Limits::default())?;
//! assert_eq!((census.states, census.max_depth), (181_440, 31));
//!
//! let solution = puzzle.solver(&Limits::default()).solve(&census.hardest[0])?;
//! assert_eq!(solution.length, Some(31));
//! # Ok::<(), movespace::Error>(())
//! ```

// Much of the crate is there for the command alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
#![deny(unsafe_code)]

#[cfg(target_endian = "big")]
compile_error!("the dense store reads its words as little-endian bytes");

// Each group of modules knows only itself and those above it.
mod words;

mod error;

mod interner;
mod limits;
mod machine;

mod model;

mod formats;
mod structure;

mod sweep;

mod search;

mod design;

mod answers;

mod graphs;
mod look;
mod names;

/// What the browser asks of the engine. It is not part of the library's interface.
#[doc(hidden)]
pub mod play;
mod report;

/// What the Python package needs besides the library's interface. It is not part of that.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod bridge;

/// The `movespace` command. It is not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(test)]
mod properties;

pub use answers::{
    Census, CensusOptions, Check, Closest, ComponentSize, Components, Count, Difficulty, GenerateOptions, Group, Level,
    Levels, Outcome, Pack, Rating, Replay, SamplePath, Section, SimulateOptions, Simulation, Solution, SolutionMet,
    Solutions, Solver, TraceStep,
};
pub use design::Player;
pub use error::{Error, ErrorKind, Result};
pub use limits::{Limits, Progress};
pub use model::{Board, Metric, Puzzle, Rules};
/// The type of counts that can be of any size.
pub use num_bigint::BigUint;
pub use search::{Algorithm, Heuristic, SolveOptions, Work};
