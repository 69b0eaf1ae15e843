//! Short solutions in two phases: into a subgroup, and then home within it. This is Kociemba's method for the cube, with
//! the subgroup and its tables worked out from the moves.
//!
//! Ever longer first phases are tried, since one of them is likely to leave a much shorter second. That is done in each
//! view of the board and of its inverse.

mod bound;
mod colouring;
mod coordinate;
mod pairs;
mod phase;
mod reduced;
mod search;
mod subgroups;
mod views;

use std::sync::Arc;

pub use bound::CosetBound;
use colouring::Colouring;
use pairs::Pairs;
use phase::{Distances, Node, Phase};
use reduced::Reduced;
use search::Search;
use subgroups::Subgroup;
use task::words::grouped;
use task::{Piece, Result};
use views::{Inverter, View};

use super::turns::Turns;
use crate::machine::Budget;
use crate::search::{Attempt, Problem};

/// The moves that a search of the usual effort tries, once it has a solution. It may take ten times that for the first.
const USUAL_TRIES: f64 = 1.5e7;
/// The parts of a round that run side by side. It does not depend on the threads, so neither does the answer.
const BATCH: usize = 6;
/// A smaller batch is not worth waking the threads for.
const FEWEST_TRIES_TO_SHARE: u64 = 5_000;

pub(super) struct TwoPhases {
    problem: Arc<Problem>,
    turns: Arc<Turns>,
    phases: [Phase; 2],
    distances: [Distances; 2],
    views: Vec<View>,
    inverter: Option<Inverter>,
    /// The phases and their sizes, for people to read.
    pub name: String,
}

struct FirstPhase {
    subgroup: Subgroup,
    phase: Phase,
    distances: Distances,
    views: Vec<View>,
}

/// The board or its inverse, in one view.
struct Start<'a> {
    view: &'a View,
    is_inverse: bool,
    board: Vec<Piece>,
    node: Node,
}

impl FirstPhase {
    /// `None` unless the puzzle has a subgroup that suits, with at least the `fewest` boards in the phase.
    fn new(problem: &Problem, turns: &Turns, fewest: f64, budget: &Budget) -> Result<Option<Self>> {
        let (task, goal) = (&problem.task, &problem.sample);
        let Some(subgroup) = subgroups::choose(task, turns, goal, budget)?.filter(|it| it.sizes[0] >= fewest) else {
            return Ok(None);
        };
        let Some(phase) = Phase::new(goal, turns, turns.every(), &subgroup.colouring, budget)? else { return Ok(None) };
        let views = View::all(problem, turns);
        let keeping: Vec<&View> = views.iter().filter(|view| view.sources(subgroup.turns) == subgroup.turns).collect();
        // Out of memory, it makes do with smaller tables.
        let distances = match Reduced::new(problem, &phase, turns, &keeping, budget) {
            Ok(Some(reduced)) => Distances::Whole(reduced),
            _ => Distances::Pairs(budget.check().and_then(|()| Pairs::new(&phase, turns, task, budget))?),
        };
        Ok(Some(Self { views: View::choose(views, subgroup.turns), subgroup, phase, distances }))
    }
}

impl Start<'_> {
    /// What some turns from here are for the board itself.
    fn translated(&self, path: &[usize], turns: &Turns) -> Vec<usize> {
        let path = path.iter().filter_map(|turn| self.view.turns.iter().position(|image| image == turn));
        if self.is_inverse { path.rev().map(|turn| turns.all[turn].inverse).collect() } else { path.collect() }
    }
}

impl TwoPhases {
    /// `None` unless the puzzle has a subgroup that suits.
    pub fn new(problem: &Arc<Problem>, turns: &Arc<Turns>, budget: &Budget) -> Result<Option<Self>> {
        let Some(FirstPhase { subgroup, phase, distances, views }) = FirstPhase::new(problem, turns, 0.0, budget)?
        else {
            return Ok(None);
        };
        let finest = Colouring::finest(Vec::new(), &problem.task.twists_by_kind);
        let Some(second) = Phase::new(&problem.sample, turns, subgroup.turns, &finest, budget)? else {
            return Ok(None);
        };
        let [before, after] = subgroup.sizes.map(|size| grouped(size.round() as u64));
        Ok(Some(Self {
            problem: Arc::clone(problem),
            turns: Arc::clone(turns),
            distances: [distances, Distances::Pairs(Pairs::new(&second, turns, &problem.task, budget)?)],
            phases: [phase, second],
            views,
            inverter: Inverter::new(problem),
            name: format!("two phases, of {before} and {after} boards"),
        }))
    }

    /// `None` if the board cannot be solved.
    fn starts(&self, board: &[Piece]) -> Option<Vec<Start<'_>>> {
        let inverse = self.inverter.as_ref().and_then(|inverter| inverter.of(board, &self.problem));
        let boards = [(board, false)].into_iter().chain(inverse.as_deref().map(|board| (board, true)));
        let start = |((board, is_inverse), index): ((&[Piece], bool), usize)| {
            let view = &self.views[index];
            let board = view.symmetry.apply(board, &self.problem.task.twists_by_kind);
            Some(Start { view, is_inverse, node: self.phases[0].node(&board)?, board })
        };
        boards.flat_map(|board| (0..self.views.len()).map(move |view| (board, view))).map(start).collect()
    }

    /// The operators of the shortest solution that so much `effort` finds, or of the first that the attempt finds short
    /// enough. It raises the attempt's bound as far as it has missed none.
    pub fn solve(&self, attempt: &mut Attempt, effort: f64, budget: &Budget) -> Result<Option<Vec<usize>>> {
        let (Some(starts), turns) = (self.starts(attempt.board), &self.turns) else { return Ok(None) };
        let (mut best, mut shorter_than) = (None, attempt.at_most.map_or(usize::MAX, |most| most.saturating_add(1)));
        let (usual, mut tries, mut last_batch, mut is_complete) = ((effort * USUAL_TRIES) as u64, 0, 0, true);
        for moves in 0..usize::from(u8::MAX) {
            let firsts = if moves == 0 { 1 } else { turns.all.len() };
            let parts: Vec<_> = (0..firsts).flat_map(|first| starts.iter().map(move |start| (start, first))).collect();
            for batch in parts.chunks(BATCH) {
                let (settles, is_hurried) = (attempt.at_most.is_some(), best.is_some() || attempt.at_most.is_some());
                let allowed = if is_hurried { usual } else { 10 * usual.max(USUAL_TRIES as u64) };
                if tries >= allowed || moves >= shorter_than || (best.is_some() && settles) {
                    return Ok(best);
                }
                let share = (allowed - tries).div_ceil(BATCH as u64).min(USUAL_TRIES as u64 * 4);
                let search = |&(start, first): &(&Start, usize)| {
                    let mut search = Search::new(self, &start.board, moves, shorter_than, share);
                    search.settles = settles;
                    match moves {
                        0 if start.node == Node::default() => search.finish(0),
                        _ => search.descend::<0>(&start.node, 1 << first, moves, moves),
                    }
                    let found = search.best.map(|path| turns.operators(&start.translated(&path, turns)));
                    Ok((found, share - search.tries_left, search.is_complete && search.tries_left > 0))
                };
                let ends: Vec<_> = match last_batch >= FEWEST_TRIES_TO_SHARE {
                    true => budget.map(batch.iter(), search)?,
                    false => budget.check().and_then(|()| batch.iter().map(search).collect())?,
                };
                last_batch = ends.iter().map(|end| end.1).sum();
                (tries, is_complete) = (tries + last_batch, is_complete && ends.iter().all(|end| end.2));
                attempt.work.add(last_batch / turns.all.len() as u64, 0);
                if let Some(found) = ends.into_iter().filter_map(|end| end.0).min_by_key(Vec::len) {
                    // A board that has no solution can look solved to the coordinates.
                    if self.problem.play(attempt.board, &found) != self.problem.sample {
                        return Ok(None);
                    }
                    (shorter_than, best) = (found.len(), Some(found));
                }
            }
            attempt.bound = attempt.bound.max(if is_complete { shorter_than.min(moves + 1) } else { 0 });
        }
        Ok(best)
    }
}
