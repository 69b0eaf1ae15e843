//! Shortest solutions, built from sweeps.
//!
//! Every method ends in a [`Route`], which knows the boards that lie on a shortest solution. Moves
//! are then chosen from it by the plain rules, in move order, so the answer does not depend on the method.
//! The beam for pegs is the exception: it knows only some of those boards, but always the same ones.

mod beam;
mod corridor;
mod meeting;
mod pegs;
mod planner;
mod route;

pub(crate) use meeting::Meeting;
pub(crate) use pegs::PegSearch;
pub(crate) use planner::{Planner, symmetries_for_speed};
pub(crate) use route::{Route, Walk};

use crate::Error;

/// Why a search has no route.
pub(crate) enum Miss {
    Unsolvable(&'static str),
    /// With a lower bound on the length.
    Stopped(Error, usize),
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Stopped(error, 0)
    }
}

const EXHAUSTED: Miss = Miss::Unsolvable("a complete search found no way to the goal");
