//! Exact answers for single-player move puzzles: permutation and twisty puzzles, sliding tiles on
//! grids, hexagons and graphs, sliding blocks, stacks, peg solitaire, and rules that users write.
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

#[cfg(feature = "cli")]
pub mod cli;

pub use answers::{
    Census, CensusOptions, Check, Closest, ComponentSize, Components, Count, Cycle, Difficulty, GenerateOptions, Group,
    Invariant, Level, Levels, Outcome, Pack, Puzzle, Rating, Replay, SamplePath, Section, SimulateOptions, Simulation,
    Solution, SolutionMet, Solutions, Solver, TraceStep,
};
pub use engine::{Algorithm, Heuristic, Limits, Player, Progress, SolveOptions, Work};
/// The type of counts that can be of any size.
pub use num_bigint::BigUint;
pub use rules::{Metric, Rules};
pub use task::{Board, Error, ErrorKind, Result};
