//! Short solutions of permutation puzzles, through a chain of subgroups that is worked out from the moves.
//!
//! A *phase* takes a board into the next subgroup, with the moves of the one that it is in. A puzzle of up to about the
//! cube's size gets two phases, each searched exactly. Any other gets as many as it needs, each searched by a beam.

mod many;
mod turns;
mod two;

use std::sync::Arc;

use many::ManyPhases;
use task::Result;
use turns::Turns;
pub(super) use two::CosetBound;
use two::TwoPhases;

use super::{Attempt, Problem};
use crate::machine::Budget;

pub(super) struct Phases(Kind);

enum Kind {
    Two(Box<TwoPhases>),
    Many(ManyPhases),
}

impl Phases {
    /// `None` unless the puzzle is a group with one solved board, and has subgroups that suit.
    pub fn new(problem: &Arc<Problem>, budget: &Budget) -> Result<Option<Self>> {
        let Some(turns) = Turns::of(problem).map(Arc::new) else { return Ok(None) };
        let kind = || match TwoPhases::new(problem, &turns, budget)? {
            Some(two) => Ok(Some(Kind::Two(two.into()))),
            None => Ok(ManyPhases::new(problem, &turns, budget)?.map(Kind::Many)),
        };
        // Out of memory, but not out of time: the puzzle does without.
        kind().map(|kind| kind.map(Self)).or_else(|_: task::Error| budget.check().map(|()| None))
    }

    /// Whether enough effort is sure to find a solution of any length that there is.
    pub fn is_exact(&self) -> bool {
        matches!(self.0, Kind::Two(_))
    }

    /// The phases and their sizes, for people to read.
    pub fn name(&self) -> String {
        match &self.0 {
            Kind::Two(two) => two.name.clone(),
            Kind::Many(many) => many.name(),
        }
    }

    /// The operators of the shortest solution that so much `effort` finds.
    pub fn solve(&self, attempt: &mut Attempt, effort: f64, budget: &Budget) -> Result<Option<Vec<usize>>> {
        match &self.0 {
            Kind::Two(two) => two.solve(attempt, effort, budget),
            Kind::Many(many) => many.solve(attempt, effort, budget),
        }
    }
}
