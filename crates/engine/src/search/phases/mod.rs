//! Short solutions of permutation puzzles, through a chain of subgroups that is worked out from the moves.
//!
//! A *phase* takes a board into the next subgroup, with the moves of the one that it is in. A puzzle of up to about the
//! cube's size gets two phases, each searched exactly. Any other gets as many as it needs, each searched by a beam.

mod many;
mod turns;
mod two;

use std::sync::Arc;

use many::{Growth, ManyPhases};
use task::Result;
use turns::Turns;
pub(super) use two::CosetBound;
use two::TwoPhases;

use super::{Attempt, Problem};
use crate::machine::Budget;

pub(super) struct Phases {
    problem: Arc<Problem>,
    turns: Arc<Turns>,
    two: Option<TwoPhases>,
    /// Each is only built once those before it have found nothing on some board.
    many: Vec<Option<ManyPhases>>,
}

/// Out of memory, but not out of time, a puzzle does without those phases.
fn if_it_fits<T>(built: Result<Option<T>>, budget: &Budget) -> Result<Option<T>> {
    built.or_else(|_| budget.check().map(|()| None))
}

impl Phases {
    /// `None` unless the puzzle is a group with one solved board.
    pub fn new(problem: &Arc<Problem>, budget: &Budget) -> Result<Option<Self>> {
        let Some(turns) = Turns::of(problem).map(Arc::new) else { return Ok(None) };
        let two = if_it_fits(TwoPhases::new(problem, &turns, budget), budget)?;
        Ok(Some(Self { problem: Arc::clone(problem), turns, two, many: Vec::new() }))
    }

    /// Whether enough effort is sure to find a solution of any length that there is.
    pub fn is_exact(&self) -> bool {
        self.two.is_some()
    }

    /// The operators of the shortest solution that so much `effort` finds, and the phases for people to read.
    pub fn solve(
        &mut self,
        attempt: &mut Attempt,
        effort: f64,
        budget: &Budget,
    ) -> Result<Option<(Vec<usize>, String)>> {
        if let Some(two) = &self.two {
            return Ok(two.solve(attempt, effort, budget)?.map(|moves| (moves, two.name.clone())));
        }
        let has_powers = self.turns.cyclic_subgroups().any(|subgroups| subgroups.len() > 1);
        let growths = [Growth::ByPowers].into_iter().chain(has_powers.then_some(Growth::ByWholeMoves));
        for (index, growth) in growths.enumerate() {
            if index == self.many.len() {
                self.many.push(if_it_fits(ManyPhases::new(&self.problem, &self.turns, growth, budget), budget)?);
            }
            if let Some(many) = &self.many[index]
                && let Some(moves) = many.solve(attempt, effort, budget)?
            {
                return Ok(Some((moves, many.name())));
            }
        }
        Ok(None)
    }
}
