//! Heuristic search, with tables that grow with the work.
//!
//! Nobody knows how hard a board is before it is solved. So the search starts with no tables, and
//! whenever it has cost, or is about to cost, as much as larger ones would, it builds those. Work is
//! counted in nanoseconds of one thread by rough models, never by the clock.

mod additive;
mod beam;
mod best_first;
mod costs;
mod deepening;
mod estimator;
mod gaps;
mod partition;
mod patterns;
mod plain;
mod pruning;
mod selection;
mod tiers;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use best_first::BestFirst;
use deepening::{Counters, Deepening, Round};
pub(super) use estimator::{Candidate, Estimator, Successors, room};
use gaps::Gaps;
use plain::Plain;
use pruning::Pruning;
use task::{Piece, Result};
use tiers::Tier;

use super::problem::Problem;
use super::solution_dag::SolutionDag;
use super::{
    Algorithm, Attempt, EXHAUSTED, Evidence, Heuristic, Method, Miss, Route, Share, Shortest, SolveOptions, Standing,
    Strength,
};
use crate::machine::{Budget, StoreChoice};

pub use best_first::Weights;

/// Work below which no table is worth a thought.
const TRIVIAL_NANOSECONDS: f64 = 2e6;
/// A round is split into work items for the threads, each of about this much work, and into at most so many.
const NANOSECONDS_PER_WORK_ITEM: f64 = 2e4;
const WORK_ITEMS: std::ops::RangeInclusive<usize> = 16..=2048;
/// The work for each move sequence that the pruning may compare. Comparing one takes a tenth of that.
const NANOSECONDS_PER_SEQUENCE: f64 = 2500.0;
const FEWEST_SEQUENCES: usize = 500;
const MOST_SEQUENCES: usize = 1_000_000;
/// Tables that are the same for every board are the largest that take no longer than this to build.
const FIXED_NANOSECONDS: f64 = 2e9;
const STRANDED: Miss = Miss::Unsolvable(Evidence::PatternUnsolvable);

enum Tables {
    Changed,
    /// Larger ones would pay after so much more work.
    DueAfter(f64),
}

pub struct Guided {
    problem: Arc<Problem>,
    /// With its name, unless the search is IDA*.
    best_first: Option<(Weights, &'static str)>,
    plain: Plain,
    tables: Option<Box<dyn Estimator>>,
    /// The tables that are larger than those in use. `None` until they are first asked for.
    tiers: Option<Vec<Tier>>,
    wants_tables: bool,
    fixes_tables: bool,
    /// With the number of sequences that it was made from.
    pruning: Option<(Pruning, usize)>,
    /// The work of all searches; and that since the tables last changed, with the boards that came before that.
    nanoseconds: f64,
    recent: (f64, usize),
}

impl Method for Guided {
    fn standing(&self) -> Standing {
        let may_have_tables = self.tables.is_some() || self.tiers.as_ref().is_none_or(|tiers| !tiers.is_empty());
        Standing { strength: if may_have_tables { Strength::Strong } else { Strength::Weak }, work: self.nanoseconds }
    }

    fn prove(&mut self, attempt: &mut Attempt, share: &Share, budget: &Budget) -> Result<Option<Shortest>, Miss> {
        if let Some((weights, name)) = self.best_first {
            if attempt.nanoseconds >= share.most {
                return Ok(None);
            }
            let operators = self.best_first(attempt, weights, share.most, budget);
            attempt.work.method = format!("{name} with {}", attempt.work.method);
            return Ok(operators?.map(Shortest::Operators));
        }
        // It may never end on a board that has no solution, so until that is ruled out it lets theory have its turns.
        let is_alone = share.rivals.strength == Strength::None && attempt.is_solvable;
        match self.deepen(attempt, if is_alone { share.most } else { share.work.min(share.most) }, budget)? {
            Some(operators) if share.wants_all => {
                attempt.bound = operators.len();
                Ok(Some(Shortest::Route(Route::through(self.dag(attempt, operators.len(), budget)?, attempt.board))))
            }
            operators => Ok(operators.map(Shortest::Operators)),
        }
    }

    fn distance(&mut self, board: &[Piece], moves: usize, budget: &Budget) -> Result<Option<Option<usize>>> {
        match self.deepen(&mut Attempt { at_most: Some(moves), ..Attempt::new(board) }, f64::INFINITY, budget) {
            Err(Miss::Stopped(error, _)) => Err(error),
            ending => Ok(Some(ending.ok().flatten().map(|operators| operators.len()))),
        }
    }

    fn estimate(&self, board: &[Piece]) -> Option<usize> {
        self.estimator().node(board).map(|node| self.estimator().estimate(&node))
    }

    fn build_tables(&mut self, budget: &Budget) -> Result<Option<String>> {
        for tier in Tier::all(&self.problem, budget).into_iter().rev() {
            if let Some(tables) = tier.build(&self.problem, budget)? {
                return Ok(Some(tables.name()));
            }
        }
        Ok(None)
    }
}

impl Guided {
    pub fn new(problem: &Arc<Problem>, options: &SolveOptions) -> Self {
        let SolveOptions { algorithm, heuristic, weight, fixes_tables, .. } = *options;
        let best_first = match algorithm {
            Algorithm::Auto | Algorithm::IdaStar => None,
            Algorithm::AStar => Some((Weights::A_STAR, "A*")),
            Algorithm::Uniform => Some((Weights::A_STAR, "uniform-cost search")),
            Algorithm::Greedy => Some((Weights::GREEDY, "greedy search")),
            Algorithm::WeightedAStar => Some((
                Weights { depth: 100, estimate: (100.0 * weight.unwrap_or(2.0)).round() as usize },
                "weighted A*",
            )),
        };
        let heuristic = Some(heuristic).filter(|_| algorithm != Algorithm::Uniform);
        let has_tables = matches!(heuristic, Some(Heuristic::Auto | Heuristic::Pdb));
        let gaps = (heuristic == Some(Heuristic::Auto)).then(|| Gaps::new(problem)).flatten();
        // Where no tile table will follow, linear conflict is the best there is.
        let is_large = problem.cells() > crate::sweep::SlideGraph::MOST_CELLS;
        Self {
            problem: Arc::clone(problem),
            best_first,
            fixes_tables,
            plain: Plain::new(
                problem,
                if has_tables && is_large { Some(Heuristic::LinearConflict) } else { heuristic },
            ),
            tiers: (!has_tables || gaps.is_some()).then(Vec::new),
            tables: gaps.map(|gaps| Box::new(gaps) as Box<dyn Estimator>),
            wants_tables: heuristic == Some(Heuristic::Pdb),
            pruning: None,
            nanoseconds: 0.0,
            recent: (0.0, 0),
        }
    }

    fn estimator(&self) -> &dyn Estimator {
        self.tables.as_deref().unwrap_or(&self.plain)
    }

    /// Where the gaps between neighbours apply, they are so nearly exact that a narrow beam finds a short solution.
    pub fn beam(problem: &Problem, attempt: &mut Attempt, width: usize, budget: &Budget) -> Result<Option<Vec<usize>>> {
        Gaps::new(problem).map_or(Ok(None), |gaps| beam::beam(problem, &gaps, attempt, width, budget))
    }

    pub fn has_tile_tables(problem: &Problem) -> bool {
        partition::Partition::tiles(problem).is_some()
    }

    /// How much more the whole job will likely cost than the searches with the present tables have.
    fn foresight(&self, attempt: &Attempt) -> f64 {
        // The first few boards say little about the rest.
        1.0 + 0.5 * attempt.boards_to_come as f64 / (attempt.boards_before.saturating_sub(self.recent.1) + 4) as f64
    }

    fn take_tier(&mut self, index: usize, attempt: &Attempt, budget: &Budget) -> Result<()> {
        let Some(tiers) = &mut self.tiers else { return Ok(()) };
        // Tables that the clock cuts short stay on the list for the next board.
        let tables = tiers[index].build(&self.problem, budget)?;
        tiers.drain(if tables.is_some() { 0 } else { index }..=index);
        (self.tables, self.recent) = (tables.or(self.tables.take()), (0.0, attempt.boards_before));
        budget.expect(None);
        Ok(())
    }

    /// Builds the cheapest larger tables, if they cost no more than `allowed` and the work so far with `expected`
    /// deserves them.
    fn improve(&mut self, expected: f64, allowed: f64, attempt: &mut Attempt, budget: &Budget) -> Result<Tables> {
        let (foresight, effort) = (self.foresight(attempt), self.recent.0 + expected);
        let forced = match budget.tuning().store {
            Some(StoreChoice::Guided(tier)) => Some(tier),
            _ => self.wants_tables.then_some(0),
        };
        if self.tiers.is_none() && forced.is_none() && effort * foresight < TRIVIAL_NANOSECONDS {
            return Ok(Tables::DueAfter(TRIVIAL_NANOSECONDS / foresight - self.recent.0));
        }
        let is_first = self.tiers.is_none();
        let tiers = self.tiers.get_or_insert_with(|| Tier::all(&self.problem, budget));
        if self.fixes_tables {
            let index = tiers.iter().rposition(|tier| tier.nanoseconds <= FIXED_NANOSECONDS).unwrap_or(0);
            tiers.truncate(index + 1);
            if tiers.is_empty() {
                return Ok(Tables::DueAfter(f64::INFINITY));
            }
            return self.take_tier(index, attempt, budget).map(|()| Tables::Changed);
        }
        let allowed = budget
            .time_left()
            .map_or(allowed, |time| allowed.min(time.as_nanos() as f64 * budget.threads as f64 * 0.6));
        let affordable =
            tiers.iter().map(|tier| tier.nanoseconds).enumerate().filter(|&(_, cost)| cost <= allowed * foresight);
        // Tables that are on disk are worth waiting for a little, rather than building smaller ones first.
        let affordable: Vec<(usize, f64)> = affordable.collect();
        let is_outdone = |&(index, cost): &(usize, f64)| {
            affordable.iter().any(|&(other, price)| other > index && tiers[other].is_cached && price < cost * 30.0)
        };
        let affordable = affordable.iter().copied().filter(|tier| !is_outdone(tier));
        let (index, cost) = match (
            forced.filter(|_| is_first && !tiers.is_empty()),
            affordable.rev().min_by(|a, b| a.1.total_cmp(&b.1)),
        ) {
            (Some(tier), _) => (tier % tiers.len(), 0.0),
            (None, Some((index, cost))) if cost <= effort * foresight => (index, cost),
            (None, cheapest) => {
                return Ok(Tables::DueAfter(
                    cheapest.map_or(f64::INFINITY, |(_, cost)| cost / foresight - self.recent.0),
                ));
            }
        };
        attempt.nanoseconds += cost / foresight;
        self.nanoseconds += cost;
        self.take_tier(index, attempt, budget).map(|()| Tables::Changed)
    }

    fn prune_for(&mut self, board: &[Piece], effort: f64, budget: &Budget) -> Result<()> {
        let sequences = ((effort / NANOSECONDS_PER_SEQUENCE) as usize).clamp(FEWEST_SEQUENCES, MOST_SEQUENCES);
        let is_good =
            |(pruning, made_from): &(Pruning, usize)| pruning.start(board).is_some() && sequences < made_from * 4;
        if !self.pruning.as_ref().is_some_and(is_good) {
            self.pruning = Some((Pruning::new(&self.problem.task, board, sequences, budget)?, sequences));
        }
        Ok(())
    }

    /// Books a search's work, and returns it.
    fn account(&mut self, counters: &Counters, attempt: &mut Attempt) -> f64 {
        let cost = counters.tried.load(Relaxed) as f64 * self.estimator().nanoseconds();
        attempt.work.add(counters.expanded.load(Relaxed), counters.held.load(Relaxed));
        attempt.nanoseconds += cost;
        self.nanoseconds += cost;
        self.recent.0 += cost;
        cost
    }

    /// IDA*: the first shortest solution. `None` if that is too long for the attempt, or would take its work past
    /// `allowance`.
    fn deepen(&mut self, attempt: &mut Attempt, allowance: f64, budget: &Budget) -> Result<Option<Vec<usize>>, Miss> {
        let board = attempt.board;
        loop {
            let (expected, last) = attempt.forecast;
            let node = self.estimator().node(board).ok_or(STRANDED)?;
            attempt.bound = attempt.bound.max(self.estimator().estimate(&node));
            if attempt.at_most.is_some_and(|most| attempt.bound > most) {
                return Ok(None);
            }
            attempt.work.method = format!("IDA* with {}", self.estimator().name());
            let allowed = allowance - attempt.nanoseconds;
            let Tables::DueAfter(before_tables) = self.improve(expected, allowed, attempt, budget)? else {
                attempt.forecast = (expected / 16.0, 0.0);
                continue;
            };
            if expected >= allowed {
                return Ok(None);
            }
            self.prune_for(board, (self.nanoseconds + expected) * self.foresight(attempt).min(4.0), budget)?;
            budget.enter_depth(attempt.bound);
            let (counters, work_items) = (Counters::default(), (expected / NANOSECONDS_PER_WORK_ITEM) as usize);
            let work_items = if budget.tuning().acts_large {
                8
            } else if work_items < *WORK_ITEMS.start() {
                1
            } else {
                work_items.isqrt().saturating_mul(4).min(*WORK_ITEMS.end())
            };
            // A round that is given up is wasted, so it may run somewhat past the point where tables would pay.
            let most_tried = (allowed.min(before_tables * 1.5) / self.estimator().nanoseconds()) as u64;
            let round = self.round(board, (node, attempt.bound), (most_tried, work_items), &counters, budget);
            let cost = self.account(&counters, attempt);
            match round? {
                Round::Found(moves) => return Ok(Some(moves)),
                Round::Missed(bound) => {
                    attempt.bound = bound.ok_or(EXHAUSTED)?;
                    attempt.forecast = (cost * if last > 0.0 { (cost / last).clamp(1.0, 20.0) } else { 6.0 }, cost);
                }
                Round::Paused => attempt.forecast.0 = cost.max(expected) * 2.0,
            }
        }
    }

    fn round(
        &self,
        board: &[Piece],
        (node, length): (Vec<u64>, usize),
        (most_tried, work_items): (u64, usize),
        counters: &Counters,
        budget: &Budget,
    ) -> Result<Round> {
        let Some((pruning, _)) = &self.pruning else { return Ok(Round::Paused) };
        let deepening = Deepening {
            problem: &self.problem,
            estimator: self.estimator(),
            pruning,
            board,
            length,
            most_tried,
            counters,
            budget,
        };
        deepening.run(node, work_items)
    }

    /// A best-first search, which starts again whenever it gets larger tables. `None` once the
    /// attempt's work comes to `allowance`.
    pub fn best_first(
        &mut self,
        attempt: &mut Attempt,
        weights: Weights,
        allowance: f64,
        budget: &Budget,
    ) -> Result<Option<Vec<usize>>, Miss> {
        while attempt.nanoseconds < allowance {
            let allowed = allowance - attempt.nanoseconds;
            let Tables::DueAfter(before_tables) = self.improve(0.0, allowed, attempt, budget)? else { continue };
            attempt.work.method = self.estimator().name();
            let counters = Counters::default();
            let most_tried = (allowed.min(before_tables) / self.estimator().nanoseconds()) as u64;
            let (problem, plain, tables) = (&*self.problem, &self.plain, self.tables.as_deref());
            let round = BestFirst { problem, plain, tables, weights, most_tried, counters: &counters, budget }
                .run(attempt.board, &mut attempt.bound);
            self.account(&counters, attempt);
            match round? {
                Round::Found(moves) => return Ok(Some(moves)),
                Round::Missed(_) => return Err(EXHAUSTED),
                Round::Paused => {}
            }
        }
        Ok(None)
    }

    /// Every board on a shortest solution, which has `length` moves. Each child of one is asked
    /// whether it has a solution of the length that is left, so the pruning hides none.
    fn dag(&mut self, attempt: &mut Attempt, length: usize, budget: &Budget) -> Result<SolutionDag> {
        self.prune_for(attempt.board, self.nanoseconds, budget)?;
        let mut dag = SolutionDag::at(&self.problem.task, attempt.board, budget)?;
        let (keys, counters) = (Arc::clone(&dag.forwards.keys), Counters::default());
        for left in (0..length).rev() {
            dag.extend(|_| true, budget)?;
            let children = dag.layers.pop().unwrap_or_default();
            let leads_on = |key: &[u64]| {
                let board = keys.board(key);
                let Some(node) = self.estimator().node(&board).filter(|node| self.estimator().estimate(node) <= left)
                else {
                    return Ok(false);
                };
                Ok(matches!(self.round(&board, (node, left), (u64::MAX, 1), &counters, budget)?, Round::Found(_)))
            };
            let all: Vec<&[u64]> = children.keys().collect();
            let answers = budget.map(all.iter(), |key| leads_on(key))?;
            let kept: Vec<u64> = all
                .into_iter()
                .zip(answers)
                .filter(|(_, is_kept)| *is_kept)
                .flat_map(|(key, _)| key)
                .copied()
                .collect();
            dag.layers.push(crate::sweep::Layer::of_runs(
                keys.words(),
                &[crate::sweep::Run::new(kept, budget)?],
                budget,
            )?);
        }
        self.account(&counters, attempt);
        Ok(dag)
    }
}
