//! Short solutions of large puzzles, through as many phases as they need.
//!
//! Each phase is a beam search. It hands many partial solutions to the next, which goes on from those that suit it.

mod beam;
mod markers;
mod odds;
mod points;
mod series;
mod tables;
mod tuples;

use std::sync::Arc;

use beam::{Beam, Partial};
use odds::Odds;
use points::Points;
pub(super) use series::Growth;
use series::Step;
use tables::Tables;
use task::Result;
use task::words::counted;

use super::turns::{Turns, members};
use crate::machine::Budget;
use crate::search::{Attempt, Problem};
use crate::structure::{Reachable, Sampled};

/// The lookups in tables for each move of a beam of the usual effort. The rest of a move's work is like so many more.
const LOOKUPS_PER_MOVE: f64 = 2e6;
const LOOKUPS_BESIDE_TABLES: usize = 8;
const NARROWEST: usize = 64;
/// A phase is given so many moves more than it must have, until it ends. The beam widens by a factor each time.
const SPARE_MOVES: [usize; 8] = [1, 2, 3, 5, 7, 10, 14, 20];
const WIDENING: f64 = 1.4;
/// The partial solutions that a phase hands on, for each board of its beam; and the share of them that will do.
const ENDINGS_PER_BOARD: f64 = 0.125;
const ENOUGH_ENDINGS: f64 = 0.0625;

pub(super) struct ManyPhases {
    problem: Arc<Problem>,
    turns: Arc<Turns>,
    points: Points,
    phases: Vec<Phase>,
}

struct Phase {
    step: Step,
    /// Its turns. The tables number them by their place here.
    turns: Vec<usize>,
    tables: Tables,
    odds: Odds,
    ends: Reachable,
}

impl ManyPhases {
    /// `None` unless the puzzle has subgroups that suit.
    pub fn new(problem: &Arc<Problem>, turns: &Arc<Turns>, growth: Growth, budget: &Budget) -> Result<Option<Self>> {
        let (task, goal, points) = (&problem.task, &problem.sample, Points::new(&problem.task, turns));
        let Some(steps) = series::choose(problem, turns, &points, growth, budget)? else { return Ok(None) };
        let mut phases = Vec::new();
        for step in steps {
            let tables = Tables::new(problem, turns, &points, &step, budget)?;
            let odds = Odds::new(&tables, turns, &step, tables.motion.places(goal, &points, task).unwrap_or_default());
            let ends = Sampled::new(turns.transforms(step.into), task, goal).reachable(task);
            phases.push(Phase { turns: members(step.from).collect(), step, tables, odds, ends });
        }
        Ok(Some(Self { problem: Arc::clone(problem), turns: Arc::clone(turns), points, phases }))
    }

    pub fn name(&self) -> String {
        let sizes: Vec<String> = self.phases.iter().map(|phase| format!("10^{:.0}", phase.step.digits)).collect();
        format!("{}, of about {} boards", counted(sizes.len(), "phase"), sizes.join(", "))
    }

    pub fn solve(&self, attempt: &mut Attempt, effort: f64, budget: &Budget) -> Result<Option<Vec<usize>>> {
        let mut partials = vec![Partial { board: attempt.board.to_vec(), path: Vec::new(), length: 0 }];
        for phase in &self.phases {
            partials = self.through(phase, partials, attempt, effort, budget)?;
        }
        Ok(partials.first().map(|solved| self.turns.operators(&solved.path)))
    }

    /// The partial solutions after a phase, from those before it. Both have the shortest first.
    fn through(
        &self,
        phase: &Phase,
        before: Vec<Partial>,
        attempt: &mut Attempt,
        effort: f64,
        budget: &Budget,
    ) -> Result<Vec<Partial>> {
        let places = |partial: &Partial| phase.tables.motion.places(&partial.board, &self.points, &self.problem.task);
        let starts: Vec<_> = before.into_iter().filter_map(|it| places(&it).map(|places| (it, places))).collect();
        let Some((Partial { length: shortest, .. }, sample)) = starts.first() else { return Ok(Vec::new()) };
        let bounds = starts
            .iter()
            .map(|(it, places)| it.length + usize::from(phase.tables.distances(places).max().unwrap_or(0)));
        let least = bounds.min().unwrap_or(0).max(shortest + phase.step.moves as usize);

        let lookups = phase.turns.len() * (phase.tables.len() + LOOKUPS_BESIDE_TABLES);
        let (usual, bytes) = (LOOKUPS_PER_MOVE * effort / lookups as f64, Beam::bytes_per_board(phase, sample));
        let usual = usual.min((budget.free_memory() / 2) as f64 / bytes as f64);
        let wanted = if phase.step.into == 0 { 1.0 } else { (usual * ENDINGS_PER_BOARD).max(1.0) };
        let _endings = budget.reserve(4 * wanted as usize * (4 * self.problem.cells() + 8 * least + 100))?;
        let mut after = Vec::new();
        for (tries, spare) in (0..).zip(SPARE_MOVES) {
            let width =
                ((usual * WIDENING.powi(tries)) as usize).min(budget.free_memory() as usize / bytes).max(NARROWEST);
            let _reservation = budget.reserve(width * bytes)?;
            let beam = Beam { phases: self, phase, starts: &starts, width, budget };
            let (endings, expanded) =
                beam.run((least + spare).min(shortest + phase.odds.longest()), wanted as usize)?;
            attempt.work.add(expanded, width as u64);
            let had_some = !after.is_empty();
            after.extend(endings);
            if had_some || after.len() as f64 >= wanted * ENOUGH_ENDINGS {
                break;
            }
        }
        after.sort_by_key(|partial| partial.length);
        Ok(after)
    }
}
