//! Solutions: by sweeps, by heuristic search, or quickly.
//!
//! Sweeps end in a [`Route`], which knows the boards that lie on a shortest solution. Moves are then
//! chosen from it by the plain rules, in move order. IDA* finds the first in that order too, so the answer does
//! not depend on the method. The beam for pegs is the exception: it knows only some of those boards, but always
//! the same ones.

mod beam;
mod corridor;
mod exhaustive;
mod guided;
mod meeting;
mod options;
mod outlook;
mod pegs;
mod planner;

mod problem;
mod quick;
mod route;
mod solvability;

pub(crate) use exhaustive::symmetries_for_speed;
pub(crate) use meeting::Meeting;
pub use options::{Algorithm, Heuristic, SolveOptions, Work};
pub(crate) use pegs::PegSearch;
pub(crate) use planner::{Doubt, Found, Planner};
pub(crate) use problem::Problem;
pub(crate) use problem::distances;

pub(crate) use route::{Route, Walk};
#[cfg(test)]
pub(crate) use {guided::Guided, quick::Quick, solvability::Solvability};

use std::borrow::Cow;

use crate::Error;
use crate::model::Piece;

/// The search for one board, which several methods may take turns at.
pub(crate) struct Attempt<'a> {
    pub board: &'a [Piece],
    /// It is proved that no solution is shorter.
    pub bound: usize,
    pub work: Work,
    /// Whether theory has shown that there is a solution.
    is_solvable: bool,
    /// What heuristic search has cost, in nanoseconds of one thread by rough models.
    nanoseconds: f64,
    /// What it expects its next round to cost, and what the last did.
    forecast: (f64, f64),
    boards_to_come: usize,
}

impl<'a> Attempt<'a> {
    pub fn new(board: &'a [Piece], boards_to_come: usize) -> Self {
        Self {
            board,
            bound: 0,
            work: Work::default(),
            is_solvable: false,
            nanoseconds: 0.0,
            forecast: (0.0, 0.0),
            boards_to_come,
        }
    }
}

/// Why a search has no route.
pub(crate) enum Miss {
    Unsolvable(Cow<'static, str>),
    /// With a lower bound on the length.
    Stopped(Error, usize),
}

impl Miss {
    const fn because(reason: &'static str) -> Self {
        Self::Unsolvable(Cow::Borrowed(reason))
    }

    pub fn at_least(self, length: usize) -> Self {
        match self {
            Self::Stopped(error, bound) => Self::Stopped(error, bound.max(length)),
            unsolvable => unsolvable,
        }
    }

    /// Without its bound, which only holds in the metric that it was found in.
    pub fn in_another_metric(self) -> Self {
        match self {
            Self::Stopped(error, _) => error.into(),
            unsolvable => unsolvable,
        }
    }
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Stopped(error, 0)
    }
}

const EXHAUSTED: Miss = Miss::because("a complete search found no way to the goal");
