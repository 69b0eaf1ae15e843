//! Chooses how to solve the boards of a puzzle that removes no pieces.
//!
//! Which exact method is best depends on the board, so they take turns with ever more work, and the
//! one that has proved more gets more. A quick search stands by for when they run out of time or hope.

use std::sync::Arc;

use super::exhaustive::Exhaustive;
use super::guided::{Guided, Weights};
use super::problem::Problem;
use super::quick::Quick;
use super::solvability::{Solvability, Verdict};
use super::{Algorithm, Attempt, Heuristic, Miss, Route, SolveOptions, Walk};
use crate::machine::{Budget, StoreChoice};
use crate::model::Piece;
use crate::structure::Survey;
use crate::{Error, ErrorKind};

// Work is in nanoseconds of one thread, by rough models.
const FIRST_TURN: f64 = 1e6;
/// What theory gets before any search, and when all that is asked is whether there is a solution.
const FIRST_THEORY: f64 = 1e8;
const ALL_THEORY: f64 = 3e9;
/// The work that a quick search of the usual effort is worth, and what an exact one gets before it.
const QUICK_WORK: f64 = 2e8;
const BEFORE_QUICK: f64 = 2e7;
/// The work after which it is asked whether a proof is in reach.
const BEFORE_DOUBT: f64 = 1e9;
/// With no time limit, the work after which a proof is given up: in a vast puzzle, and in any.
const PATIENCE_IF_VAST: f64 = 2e10;
const PATIENCE: f64 = 1.5e12;
/// And the effort after which a quick search that finds nothing is.
const MOST_QUICK_EFFORT: f64 = 256.0;
/// There is no hope where a quick solution is this much longer than what is proved.
const HOPELESS_GAP: usize = 60;
/// The boards of a puzzle in which only easy boards have a proof.
const VAST: f64 = 1e21;
const VAST_WITH_TILE_TABLES: f64 = 1e26;
/// How long a quick search may take after a limit has stopped the exact one.
const LAST_CHANCE: std::time::Duration = std::time::Duration::from_secs(1);

const GAVE_UP: &str =
    "no solution was found in reasonable time; with a time limit, the search goes on until that is up";

/// A solution, in single steps.
pub(crate) struct Found {
    pub steps: Vec<usize>,
    pub length: usize,
    /// Why it is not known to be shortest.
    pub doubt: Option<Doubt>,
}

pub(crate) enum Doubt {
    /// A short solution was all that was asked for.
    Asked,
    OutOfReach,
    Stopped(Error),
}

enum Shortest {
    Route(Route),
    Moves(Vec<usize>),
}

pub(crate) struct Planner {
    pub problem: Arc<Problem>,
    pub options: SolveOptions,
    solvability: Solvability,
    /// `None` where it stands no chance, or another method was asked for.
    exhaustive: Option<Exhaustive>,
    guided: Guided,
    quick: Quick,
}

impl Planner {
    pub fn new(problem: Problem, options: &SolveOptions, budget: &Budget) -> Self {
        let problem = Arc::new(problem);
        let is_chosen = options.algorithm != Algorithm::Auto || options.heuristic != Heuristic::Auto || options.trace;
        let is_exhaustive = match budget.tuning().store {
            Some(choice) => !matches!(choice, StoreChoice::Guided(_)),
            None => !(problem.is_classic() && problem.slides_singly() && problem.cells() > 9),
        };
        Self {
            solvability: Solvability::default(),
            exhaustive: (is_exhaustive && !is_chosen).then(|| Exhaustive::new(&problem)),
            guided: Guided::new(&problem, Some(options.heuristic).filter(|_| options.algorithm != Algorithm::Uniform)),
            quick: Quick::new(&problem),
            options: options.clone(),
            problem,
        }
    }

    /// What the heuristic in use says of `board`.
    pub fn estimate(&self, board: &[Piece]) -> usize {
        self.guided.estimate(board).unwrap_or(0)
    }

    pub fn build_tables(&mut self, budget: &Budget) -> crate::Result<Option<String>> {
        self.guided.build_largest(budget)
    }

    /// Fails if theory can tell, with so much work, that the board has no solution.
    fn rule_out(&mut self, attempt: &mut Attempt, work: f64, budget: &Budget) -> Result<(), Miss> {
        if !attempt.is_solvable
            && let Some(Verdict { is_solvable, reason }) =
                self.solvability.judge(&self.problem, attempt.board, work, budget)?
        {
            attempt.is_solvable = if is_solvable { true } else { return Err(Miss::Unsolvable(reason.into())) };
        }
        Ok(())
    }

    /// Why the board can be solved: by theory, or else by any solution at all.
    pub fn check(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<String, Miss> {
        match self.solvability.judge(&self.problem, attempt.board, ALL_THEORY, budget)? {
            Some(Verdict { is_solvable: true, reason }) => return Ok(reason),
            Some(Verdict { reason, .. }) => return Err(Miss::Unsolvable(reason.into())),
            None => {}
        }
        let (mut best, mut allowance) = (None, BEFORE_QUICK);
        while best.is_none() {
            if !self.try_exact(attempt, &mut best, allowance, budget)? {
                self.try_quick(attempt, &mut best, allowance / QUICK_WORK, budget)?;
            }
            allowance *= 4.0;
            if allowance > PATIENCE_IF_VAST * 4.0 && budget.time_left().is_none() && best.is_none() {
                return Err(Error::limit(GAVE_UP).into());
            }
        }
        Ok(format!(
            "a search found a solution of {}",
            crate::words::counted(best.map_or(0, |best| best.length), "move")
        ))
    }

    /// What a little search proves of the length.
    pub fn least_length(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<usize, Miss> {
        self.try_exact(attempt, &mut None, QUICK_WORK, budget).map(|_| attempt.bound)
    }

    /// Every shortest solution.
    pub fn route(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<Route, Miss> {
        self.rule_out(attempt, FIRST_THEORY, budget)?;
        let shortest = self.shortest(attempt, f64::INFINITY, budget);
        self.guided.count_board();
        match shortest? {
            Some(Shortest::Route(route)) => Ok(route),
            Some(Shortest::Moves(moves)) => {
                attempt.bound = moves.len();
                Ok(Route::through(self.guided.corridor(attempt, moves.len(), budget)?, attempt.board))
            }
            None => Err(Error::limit("the search has grown past all measure").into()),
        }
    }

    /// One solution: a shortest, if the options and the limits allow.
    pub fn first(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<Found, Miss> {
        self.rule_out(attempt, FIRST_THEORY, budget)?;
        let mut best = None;
        let ending = match self.options.quick {
            true => self.improve(attempt, &mut best, budget),
            false => self.prove(attempt, &mut best, budget),
        };
        self.guided.count_board();
        let doubt = match ending {
            Ok(doubt) => doubt,
            Err(Miss::Stopped(error, bound)) if error.kind() == ErrorKind::Limit => {
                attempt.bound = attempt.bound.max(bound);
                let doubt = if self.options.quick && best.is_some() { Doubt::Asked } else { Doubt::Stopped(error) };
                if best.is_none() && !self.options.quick {
                    // It is a bonus, so its own failure is not news.
                    let _ = self.try_quick(attempt, &mut best, 0.25, &budget.afterwards(LAST_CHANCE));
                }
                doubt
            }
            Err(miss) => return Err(miss),
        };
        match (best, doubt) {
            // Which shortest solution a stopped search would have given is not known, so it stays stopped.
            (Some(found), doubt @ Doubt::Stopped(_)) => Ok(Found { doubt: Some(doubt), ..found }),
            (Some(found), doubt) => Ok(Found { doubt: (found.length > attempt.bound).then_some(doubt), ..found }),
            (None, Doubt::Stopped(error)) => Err(error.into()),
            (None, _) => Err(Error::limit(GAVE_UP).into()),
        }
    }

    fn found(&self, steps: Vec<usize>) -> Found {
        Found { length: self.problem.puzzle.group_steps(&steps).count(), steps, doubt: None }
    }

    /// Whether an exact search ends within `allowance`. If so, its solution is the `best`.
    fn try_exact(
        &mut self,
        attempt: &mut Attempt,
        best: &mut Option<Found>,
        allowance: f64,
        budget: &Budget,
    ) -> Result<bool, Miss> {
        let method = attempt.work.method.clone();
        let moves = match self.shortest(attempt, allowance, budget) {
            Ok(Some(Shortest::Moves(moves))) => moves,
            Ok(Some(Shortest::Route(route))) => Walk::new(route).next().unwrap_or_default(),
            other => {
                best.as_ref().inspect(|_| attempt.work.method = method);
                return other.map(|_| false);
            }
        };
        let found = best.insert(self.found(self.problem.game.single_steps(&moves)));
        if self.options.algorithm != Algorithm::Greedy {
            attempt.bound = found.length;
        }
        Ok(true)
    }

    fn try_quick(
        &mut self,
        attempt: &mut Attempt,
        best: &mut Option<Found>,
        effort: f64,
        budget: &Budget,
    ) -> Result<(), Miss> {
        let mut own = Attempt::new(attempt.board, 0);
        let solved = self.quick.solve(&mut own, effort, budget);
        if solved.is_err() && best.is_none() && self.options.quick {
            attempt.work.method = "a quick search".into();
        }
        attempt.work.add(own.work.nodes_expanded, own.work.most_nodes_held);
        if let Some((found, method)) = solved?.map(|(steps, method)| (self.found(steps), method))
            && best.as_ref().is_none_or(|best| found.length < best.length)
        {
            (*best, attempt.work.method) = (Some(found), method.into());
        }
        Ok(())
    }

    /// Looks for a shortest solution for as long as there is hope.
    fn prove(&mut self, attempt: &mut Attempt, best: &mut Option<Found>, budget: &Budget) -> Result<Doubt, Miss> {
        let is_chosen = self.options.algorithm != Algorithm::Auto || self.options.heuristic != Heuristic::Auto;
        if self.try_exact(attempt, best, if is_chosen { f64::INFINITY } else { BEFORE_DOUBT }, budget)? {
            return Ok(Doubt::Asked);
        }
        let vast = if Guided::has_tile_tables(&self.problem) { VAST_WITH_TILE_TABLES } else { VAST };
        let is_vast = Survey::new(&self.problem.game, std::slice::from_ref(&self.problem.sample)).most > vast;
        // On a large board, the last chance after a time limit would be too short.
        if is_vast && self.problem.rectangle().is_some() {
            self.try_quick(attempt, best, 1.0, budget)?;
        }
        let patience = match best {
            _ if budget.time_left().is_some() => f64::INFINITY,
            Some(best) if best.length > attempt.bound + HOPELESS_GAP => return Ok(Doubt::OutOfReach),
            _ if is_vast => PATIENCE_IF_VAST,
            _ => PATIENCE,
        };
        self.try_exact(attempt, best, patience, budget)?;
        let mut effort = 1.0;
        while best.is_none() && effort <= MOST_QUICK_EFFORT {
            self.try_quick(attempt, best, effort, budget)?;
            effort *= 4.0;
        }
        Ok(Doubt::OutOfReach)
    }

    /// Quick and exact searches by turns, until there is a solution; with a time limit, until that is up.
    fn improve(&mut self, attempt: &mut Attempt, best: &mut Option<Found>, budget: &Budget) -> Result<Doubt, Miss> {
        let is_timed = budget.time_left().is_some();
        let mut effort = if is_timed { 1.0 / 64.0 } else { 1.0 };
        let mut has_memory = [true; 2];
        // One of the two may run out of memory while the other has enough.
        let mut unless_full = |side: usize, ending: Result<bool, Miss>| match ending {
            Err(Miss::Stopped(error, _))
                if error.kind() == ErrorKind::Limit && budget.check().is_ok() && has_memory[1 - side] =>
            {
                has_memory[side] = false;
                Ok(false)
            }
            ending => ending,
        };
        loop {
            let allowance = effort * if effort > 1.0 && best.is_some() { QUICK_WORK } else { BEFORE_QUICK };
            if unless_full(0, self.try_exact(attempt, best, allowance, budget))? {
                return Ok(Doubt::Asked);
            }
            unless_full(1, self.try_quick(attempt, best, effort, budget).map(|()| false))?;
            if best
                .as_ref()
                .map_or(!is_timed && effort >= MOST_QUICK_EFFORT, |best| !is_timed || best.length <= attempt.bound)
            {
                return Ok(Doubt::Asked);
            }
            budget.check()?;
            effort *= if effort < 1.0 { 4.0 } else { 2.0 };
        }
    }

    /// `None` if that would take the attempt's work past `most`.
    fn shortest(&mut self, attempt: &mut Attempt, most: f64, budget: &Budget) -> Result<Option<Shortest>, Miss> {
        let (weights, name) = match self.options.algorithm {
            Algorithm::Auto | Algorithm::IdaStar => return self.by_turns(attempt, most, budget),
            Algorithm::AStar => (Weights::A_STAR, "A*"),
            Algorithm::Uniform => (Weights::A_STAR, "uniform-cost search"),
            Algorithm::Greedy => (Weights::GREEDY, "greedy search"),
        };
        let moves = self.guided.best_first(attempt, weights, most, budget);
        attempt.work.method = format!("{name} with {}", attempt.work.method);
        Ok(moves?.map(Shortest::Moves))
    }

    fn by_turns(&mut self, attempt: &mut Attempt, most: f64, budget: &Budget) -> Result<Option<Shortest>, Miss> {
        let (mut turn, mut does_sweep_lead) = (FIRST_TURN.max(attempt.nanoseconds), true);
        loop {
            // Search may never end on a board that has no solution, so theory gets its turns too.
            if turn > FIRST_THEORY {
                self.rule_out(attempt, turn, budget)?;
            }
            let is_alone = self.exhaustive.as_ref().is_none_or(Exhaustive::is_spent);
            if let Some(exhaustive) = self.exhaustive.as_mut().filter(|_| !is_alone) {
                let share = if !self.guided.may_have_tables() {
                    4.0
                } else if does_sweep_lead {
                    0.5
                } else {
                    0.125
                };
                let bound = attempt.bound;
                if let Some(route) =
                    exhaustive.route(attempt, (turn * share).min(most), self.guided.nanoseconds, budget)?
                {
                    return Ok(Some(Shortest::Route(route)));
                }
                does_sweep_lead |= attempt.bound > bound;
            }
            let (bound, allowance) =
                (attempt.bound, if is_alone && attempt.is_solvable { most } else { turn.min(most) });
            if let Some(moves) = self.guided.deepen(attempt, allowance, budget)? {
                return Ok(Some(Shortest::Moves(moves)));
            }
            if allowance >= most {
                return Ok(None);
            }
            does_sweep_lead &= attempt.bound == bound;
            turn *= 2.0;
        }
    }
}
