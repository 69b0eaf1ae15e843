//! Two sweeps, from the board and from the goal, until they meet.

use task::{Piece, Result};

use super::solution_dag::SolutionDag;
use super::{Attempt, EXHAUSTED, Miss};
use crate::machine::Budget;
use crate::sweep::{Expander, Filter, Layers};

pub(super) const NANOSECONDS_PER_CHILD: f64 = 60.0;

/// Long boards take longer to move.
pub(super) fn nanoseconds_per_child(cells: usize) -> f64 {
    NANOSECONDS_PER_CHILD * (cells as f64 / 24.0).max(1.0)
}

/// The sweep from the goal is kept, and serves later boards.
pub struct Meeting {
    forwards: Expander,
    from_goal: Layers,
    filter: Option<Filter>,
    /// A sweep that was declined, which may be taken up again: its start, its layers and its effort.
    paused: Option<(Vec<Piece>, Layers, f64)>,
    /// Children made so far, for all boards together; and what that would be with the layer last asked for.
    effort: f64,
    pub wanted_effort: f64,
}

impl Meeting {
    pub fn new(forwards: Expander, goals: &[Vec<Piece>], budget: &Budget) -> Result<Self> {
        Ok(Self {
            from_goal: Layers::new(forwards.reversed(budget)?, goals, true, budget)?,
            forwards,
            filter: None,
            paused: None,
            effort: 0.0,
            wanted_effort: 0.0,
        })
    }

    /// What the sweeps from the board and from the goal keep from now on. It then serves only that board.
    pub fn set_filters(&mut self, [forwards, backwards]: [Option<Filter>; 2]) {
        self.filter = forwards;
        self.from_goal.set_filter(backwards);
    }

    /// The shortest solutions. `length` is theirs, where all solutions have one length.
    ///
    /// Before each layer, `goes_on` is told what the effort would come to, for all boards and for this one.
    /// If it declines, the result is `None`.
    pub fn dag(
        &mut self,
        attempt: &mut Attempt,
        length: Option<usize>,
        mut goes_on: impl FnMut(f64, f64) -> bool,
        budget: &Budget,
    ) -> Result<Option<SolutionDag>, Miss> {
        let start = attempt.board;
        let key = self.forwards.keys.key(start).ok_or(EXHAUSTED)?;
        let (mut from_start, mut own_effort) = match self.paused.take().filter(|(board, ..)| board == start) {
            Some((_, layers, effort)) => (layers, effort),
            None => (Layers::new(self.forwards.clone(), &[start.to_vec()], true, budget)?, 0.0),
        };
        from_start.set_filter(self.filter.clone());
        let mut rest =
            self.from_goal.layers.iter().position(|layer| layer.contains(&key)).unwrap_or(self.from_goal.depth());
        let middle = loop {
            let depth = from_start.depth() + rest;
            let stopped = |error| Miss::Stopped(error, length.unwrap_or(depth));
            if length.is_none_or(|length| depth == length) {
                let mut fronts = [from_start.last(), &self.from_goal.layers[rest]];
                fronts.sort_by_key(|layer| layer.len());
                let middle = fronts[0].filter(|key| fronts[1].contains(key), budget).map_err(stopped)?;
                if middle.len() > 0 {
                    break middle;
                }
            }
            if length.is_some_and(|length| depth >= length) {
                return Err(EXHAUSTED);
            }
            let side = if from_start.last().len() < self.from_goal.last().len() {
                &mut from_start
            } else {
                &mut self.from_goal
            };
            // Each layer has a fixed cost too, which is what counts on small boards.
            let effort = side.next_effort() + 200.0;
            (self.wanted_effort, attempt.bound) = (self.effort + effort, attempt.bound.max(depth + 1));
            if !goes_on(self.wanted_effort, own_effort + effort) {
                self.paused = Some((start.to_vec(), from_start, own_effort));
                return Ok(None);
            }
            (self.effort, own_effort) = (self.wanted_effort, own_effort + effort);
            attempt.work.add(side.last().len() as u64, 0);
            budget.enter_depth(depth + 1);
            if !side.grow(budget).map_err(|error| Miss::Stopped(error, length.unwrap_or(depth + 1)))? {
                return Err(EXHAUSTED);
            }
            rest = self.from_goal.depth();
            attempt.work.add(0, from_start.len() + self.from_goal.len());
        };
        let before = &from_start.layers[..from_start.depth()];
        let stopped = |error| Miss::Stopped(error, before.len() + rest);
        let mut dag = SolutionDag::leading_to(middle, before, &self.forwards, budget).map_err(stopped)?;
        for layer in self.from_goal.layers[..rest].iter().rev() {
            dag.extend(|key| layer.contains(key), budget).map_err(stopped)?;
        }
        Ok(Some(dag))
    }
}
