//! What a solver answers.

use engine::search::{Miss, Work};
use num_bigint::BigUint;
use rules::Definition;
use serde::Serialize;
use task::{Board, ErrorKind, Result};

use crate::decimal::as_some_decimal;
use crate::invariant::Invariant;
use crate::reasons::reason;

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// There is a solution.
    Solved,
    /// It is proved that there is none.
    Unsolvable,
    /// A limit was reached first. The board may or may not have a solution, unless one is given.
    Stopped,
    /// It is proved that no solution is as short as [`at_most`](engine::SolveOptions::at_most) asks.
    #[serde(rename = "too-long")]
    TooLong,
}

/// The answer of [`Solver::solve`](crate::Solver::solve).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// How the search ended.
    pub outcome: Outcome,
    /// The length of the solution in the puzzle's metric. When stopped, of the best so far, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// The solution in single steps: names under `permute`, and otherwise `FROM-TO`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<String>>,
    /// Whether it is proved that no solution is shorter.
    pub optimal: bool,
    /// Why there is no solution, why the search stopped, or why it gave up the proof.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Where there is no solution and that has a short proof: numbers that no move changes, and that rule out the goal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Invariant>,
    /// When stopped, or solved without a proof: no solution is shorter than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
    /// For a peg board with no solution: the fewest pegs that can be left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closest: Option<Closest>,
    /// The method and what it took. Pegs have none.
    #[serde(flatten)]
    pub work: Option<Work>,
    /// If it was asked for: the board before the first move, and after each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<TraceStep>>,
}

/// A board on the way to the goal, as the search saw it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TraceStep {
    /// The board.
    pub board: Board,
    /// The estimate of the moves that it needs.
    pub heuristic: usize,
    /// The moves that led to it.
    pub depth: usize,
    /// The two together.
    pub sum: usize,
}

/// The best that can be done on a peg board with no solution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Closest {
    /// The pegs that `moves` leave.
    pub pegs: usize,
    /// The jumps, as `FROM-TO`.
    pub moves: Vec<String>,
    /// Whether it is proved that no game leaves fewer.
    pub optimal: bool,
}

/// The answer of [`Solver::count`](crate::Solver::count).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// How the search ended.
    pub outcome: Outcome,
    /// The number of shortest move sequences; under `jump`, of all that reach the goal. `None` when stopped.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_some_decimal")]
    pub solutions: Option<BigUint>,
    /// Where the moves only twist pieces in place, as in Lights Out: those that differ in more than their order.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_some_decimal")]
    pub solutions_up_to_order: Option<BigUint>,
    /// The length of the shortest, in the puzzle's metric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// Why there is no solution, or why the search stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When stopped: no solution is shorter than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
}

/// The answer of [`Solver::check`](crate::Solver::check).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Whether the board can be solved. `None` if a limit was reached first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solvable: Option<bool>,
    /// Why, for people to read.
    pub reason: String,
    /// Where there is no solution and that has a short proof: numbers that no move changes, and that rule out the goal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Invariant>,
}

impl Solution {
    pub(crate) fn solved(length: usize, moves: Vec<String>) -> Self {
        Self {
            outcome: Outcome::Solved,
            length: Some(length),
            moves: Some(moves),
            optimal: true,
            reason: None,
            lower_bound: None,
            evidence: Vec::new(),
            closest: None,
            work: None,
            trace: None,
        }
    }

    pub(crate) fn missed(miss: Miss, puzzle: &Definition) -> Result<Self> {
        let (outcome, reason, lower_bound) = match miss {
            Miss::Unsolvable(evidence) => (Outcome::Unsolvable, reason(&evidence, puzzle), None),
            Miss::Stopped(error, bound) if error.kind() == ErrorKind::Limit => {
                (Outcome::Stopped, error.message().to_owned(), Some(bound))
            }
            Miss::Stopped(error, _) => return Err(error),
        };
        Ok(Self {
            outcome,
            length: None,
            moves: None,
            optimal: false,
            reason: Some(reason),
            lower_bound,
            evidence: Vec::new(),
            closest: None,
            work: None,
            trace: None,
        })
    }
}
