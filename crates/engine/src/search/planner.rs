//! Chooses the methods for a puzzle by its facts, and runs them.
//!
//! Which exact method is best depends on the board, so they take turns with ever more work, and the
//! one that has proved more gets more. A quick search stands by for when they run out of time or hope.

use std::borrow::Cow;
use std::sync::Arc;

use task::words::{counted, duration};
use task::{Error, ErrorKind, Piece, Statement};

use super::breadth_first::BreadthFirst;
use super::commuting::Commuting;
use super::exhaustive::Exhaustive;
use super::pegs::Pegs;
use super::{
    Algorithm, Attempt, Closest, Evidence, Guided, Heuristic, Method, Miss, Problem, Quick, Route, Share, Shortest,
    SolveOptions, Standing, Strength, Theory, Walk,
};
use crate::machine::{Budget, StoreChoice};
use crate::structure::Survey;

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
/// And after which a short solution is found and told of.
const BEFORE_NEWS: f64 = 4e9;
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
pub struct Found {
    pub steps: Vec<usize>,
    pub length: usize,
    /// Why it is not known to be shortest.
    pub doubt: Option<Doubt>,
}

pub enum Doubt {
    /// A short solution was all that was asked for.
    Asked,
    OutOfReach,
    Stopped(Error),
}

pub struct Planner {
    pub statement: Arc<Statement>,
    pub options: SolveOptions,
    /// Where the task only rearranges its pieces.
    problem: Option<Arc<Problem>>,
    methods: Vec<Box<dyn Method>>,
}

impl Planner {
    /// For boards like `board`.
    pub fn new(statement: Arc<Statement>, board: &[Piece], options: &SolveOptions, budget: &Budget) -> Self {
        let pegs = Pegs::new(&statement);
        let problem = pegs.is_none().then(|| Problem::new(&statement, board)).flatten().map(Arc::new);
        let methods: Vec<Box<dyn Method>> = match (pegs, &problem) {
            (Some(pegs), _) => vec![Box::new(pegs)],
            (_, Some(problem)) => Self::rearranging(problem, options, budget),
            _ => vec![Box::new(BreadthFirst::new(&statement))],
        };
        Self { statement, options: options.clone(), problem, methods }
    }

    fn rearranging(problem: &Arc<Problem>, options: &SolveOptions, budget: &Budget) -> Vec<Box<dyn Method>> {
        let is_chosen = options.algorithm != Algorithm::Auto || options.heuristic != Heuristic::Auto || options.trace;
        let can_sweep = match budget.tuning().store {
            Some(choice) => !matches!(choice, StoreChoice::Guided(_)),
            None => !(problem.is_classic() && problem.single_slides().is_some() && problem.cells() > 9),
        };
        let mut methods: Vec<Box<dyn Method>> = Vec::new();
        if let Some(commuting) = Commuting::new(problem).filter(|_| !is_chosen && budget.tuning().store.is_none()) {
            methods.push(Box::new(commuting));
        }
        methods.push(Box::new(Theory::new(problem)));
        if can_sweep && !is_chosen {
            methods.push(Box::new(Exhaustive::new(problem)));
        }
        methods.push(Box::new(Guided::new(problem, options)));
        methods.push(Box::new(Quick::new(problem)));
        methods
    }

    /// Whether its methods are the right ones for `board` too.
    pub fn serves(&self, board: &[Piece]) -> bool {
        self.problem.as_ref().is_none_or(|problem| problem.serves(board))
    }

    /// `board` as the methods take it.
    pub fn simplified<'b>(&self, board: &'b [Piece]) -> Cow<'b, [Piece]> {
        if self.problem.is_some() { Problem::merged(&self.statement, board).into() } else { board.into() }
    }

    /// The search for a simplified board, after so many others.
    pub fn attempt<'b>(&self, board: &'b [Piece], boards_before: usize) -> Attempt<'b> {
        let boards_to_come = self.options.expected_boards.saturating_sub(boards_before + 1);
        Attempt { boards_before, boards_to_come, ..Attempt::new(board) }
    }

    /// The first answer that a method has to `question`.
    fn ask<T, E>(&mut self, mut question: impl FnMut(&mut dyn Method) -> Result<Option<T>, E>) -> Result<Option<T>, E> {
        self.methods.iter_mut().find_map(|method| question(&mut **method).transpose()).transpose()
    }

    /// What the heuristic in use says of `board`.
    pub fn estimate(&self, board: &[Piece]) -> usize {
        self.methods.iter().find_map(|method| method.estimate(&self.simplified(board))).unwrap_or(0)
    }

    pub fn build_tables(&mut self, budget: &Budget) -> task::Result<Option<String>> {
        self.ask(|method| method.build_tables(budget))
    }

    pub fn closest(&self, board: &[Piece], budget: &Budget) -> Option<Closest> {
        self.methods.iter().find_map(|method| method.closest(board, budget))
    }

    /// Fails if theory can tell, with so much work, that the board has no solution.
    fn rule_out(&mut self, attempt: &mut Attempt, work: f64, budget: &Budget) -> Result<(), Miss> {
        attempt.is_solvable =
            attempt.is_solvable || self.ask(|method| method.judge(attempt.board, work, budget))?.is_some();
        Ok(())
    }

    /// Why the board can be solved: by theory, or else by any solution at all.
    pub fn check(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<Evidence, Miss> {
        if let Some(evidence) = self.ask(|method| method.judge(attempt.board, ALL_THEORY, budget))? {
            return Ok(evidence);
        }
        let (mut best, mut allowance) = (None, BEFORE_QUICK);
        loop {
            if !self.try_exact(attempt, &mut best, allowance, budget)? {
                self.try_quick(attempt, &mut best, allowance / QUICK_WORK, budget)?;
            }
            if let Some(Found { steps, length, .. }) = best {
                return Ok(Evidence::Solution { steps: steps.len(), length });
            }
            allowance *= 4.0;
            if allowance > PATIENCE_IF_VAST * 4.0 && budget.time_left().is_none() {
                return Err(Error::limit(GAVE_UP).into());
            }
        }
    }

    /// What a little search proves of the length.
    pub fn least_length(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<usize, Miss> {
        self.try_exact(attempt, &mut None, QUICK_WORK, budget).map(|_| attempt.bound)
    }

    /// A shortest solution, if so much `work` finds one.
    pub fn within_work(&mut self, attempt: &mut Attempt, work: f64, budget: &Budget) -> Result<Option<Found>, Miss> {
        let mut found = None;
        self.rule_out(attempt, FIRST_THEORY, budget)?;
        self.try_exact(attempt, &mut found, work, budget).map(|_| found)
    }

    /// See [`Method::distance`]. `None` if no method has a quick way to tell.
    pub fn distance(&mut self, board: &[Piece], moves: usize, budget: &Budget) -> task::Result<Option<Option<usize>>> {
        let board = self.simplified(board);
        self.ask(|method| method.distance(&board, moves, budget))
    }

    /// Every shortest solution.
    pub fn route(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<Route, Miss> {
        self.rule_out(attempt, FIRST_THEORY, budget)?;
        match self.by_turns(attempt, f64::INFINITY, true, budget)? {
            Some(Shortest::Route(route)) => Ok(route),
            _ => Err(Error::limit("the search has grown past all measure").into()),
        }
    }

    /// The solutions that count, and the length of the shortest. In a solitaire, every game that wins counts.
    pub fn counted(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<(Route, usize), Miss> {
        match self.ask(|method| method.games(attempt.board, budget))? {
            Some(games) => Ok(games),
            None => {
                let route = self.route(attempt, budget)?;
                let length = route.length;
                Ok((route, length))
            }
        }
    }

    /// One solution: a shortest, if the options and the limits allow.
    pub fn first(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<Found, Miss> {
        self.rule_out(attempt, FIRST_THEORY, budget)?;
        let (is_quick, mut best) = (self.options.quick || self.options.at_most.is_some(), None);
        if let Some(steps) = attempt.known.take().filter(|_| is_quick) {
            (best, attempt.work.method) = (Some(self.found(steps)), "undoing the scramble".into());
        }
        let ending = match self.options.at_most {
            Some(most) => self.settle(attempt, &mut best, most, budget),
            None if is_quick => self.improve(attempt, &mut best, budget),
            None => self.prove(attempt, &mut best, budget),
        };
        let doubt = match ending {
            Ok(doubt) => doubt,
            Err(Miss::Stopped(error, bound)) if error.kind() == ErrorKind::Limit => {
                attempt.bound = attempt.bound.max(bound);
                let is_enough = is_quick && self.options.at_most.is_none() && best.is_some();
                let doubt = if is_enough { Doubt::Asked } else { Doubt::Stopped(error) };
                if best.is_none() && !is_quick {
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
        Found { length: self.statement.length(&steps), steps, doubt: None }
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
        let moves = match self.by_turns(attempt, allowance, false, budget) {
            Ok(Some(Shortest::Operators(moves))) => moves,
            Ok(Some(Shortest::Route(route))) => Walk::new(route).next().unwrap_or_default(),
            other => {
                best.as_ref().inspect(|_| attempt.work.method = method);
                return other.map(|_| false);
            }
        };
        let found = best.insert(self.found(self.statement.task.single_steps(&moves)));
        if self.options.algorithm.is_exact() {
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
        let mut own = Attempt { at_most: self.options.at_most, ..Attempt::new(attempt.board) };
        let solved = self.ask(|method| method.find(&mut own, effort, budget));
        if solved.is_err() && best.is_none() && self.options.quick {
            attempt.work.method = "a quick search".into();
        }
        attempt.work.add(own.work.nodes_expanded, own.work.most_nodes_held);
        // Otherwise a solution could count as proved that is not the first in move order.
        if self.options.quick || self.options.at_most.is_some() {
            attempt.bound = attempt.bound.max(own.bound);
        }
        if let Some((found, method)) = solved?.map(|(steps, method)| (self.found(steps), method))
            && best.as_ref().is_none_or(|best| found.length < best.length)
        {
            (*best, attempt.work.method) = (Some(found), method);
        }
        Ok(())
    }

    /// Looks for a shortest solution for as long as there is hope.
    fn prove(&mut self, attempt: &mut Attempt, best: &mut Option<Found>, budget: &Budget) -> Result<Doubt, Miss> {
        let is_chosen = self.options.algorithm != Algorithm::Auto || self.options.heuristic != Heuristic::Auto;
        if self.try_exact(attempt, best, if is_chosen { f64::INFINITY } else { BEFORE_DOUBT }, budget)? {
            return Ok(Doubt::Asked);
        }
        let is_vast = self.problem.as_deref().is_some_and(is_vast);
        // On a large board, the last chance after a time limit would be too short.
        if is_vast && self.problem.as_ref().is_some_and(|problem| problem.rectangle().is_some()) {
            self.try_quick(attempt, best, 1.0, budget)?;
        }
        // Whoever waits for a proof should know what there is to be had without one.
        if self.problem.as_ref().is_some_and(|problem| problem.task.is_group()) {
            if self.try_exact(attempt, best, BEFORE_NEWS, budget)? {
                return Ok(Doubt::Asked);
            }
            self.try_quick(attempt, best, 1.0, budget).or_else(|miss| budget.check().map_err(|_| miss))?;
            if self.try_exact(attempt, best, attempt.nanoseconds + BEFORE_DOUBT, budget)? {
                return Ok(Doubt::Asked);
            }
            best.iter().for_each(|found| budget.note(&news(found, attempt, budget)));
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

    /// Quick and exact searches by turns, until there is a solution of at `most` so many moves, or there can be none.
    fn settle(
        &mut self,
        attempt: &mut Attempt,
        best: &mut Option<Found>,
        most: usize,
        budget: &Budget,
    ) -> Result<Doubt, Miss> {
        let is_settled =
            |best: &Option<Found>, bound| bound > most || best.as_ref().is_some_and(|best| best.length <= most);
        let mut effort = 1.0;
        // Large tables are not worth building for a board that is easy, and a quick search may have them ready.
        if !is_settled(best, attempt.bound) && attempt.boards_before == 0 {
            self.try_exact(attempt, best, BEFORE_QUICK, budget)?;
        }
        while !is_settled(best, attempt.bound) {
            self.try_quick(attempt, best, effort, budget).or_else(|miss| match miss {
                Miss::Stopped(..) if budget.check().is_ok() => Ok(()),
                miss => Err(miss),
            })?;
            if !is_settled(best, attempt.bound) {
                self.try_exact(attempt, best, effort * QUICK_WORK / 2.0, budget)?;
            }
            effort *= 2.0;
        }
        best.take_if(|best| best.length > most);
        if best.is_some() { Ok(Doubt::Asked) } else { Err(Error::limit("every solution is longer").into()) }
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
    fn by_turns(
        &mut self,
        attempt: &mut Attempt,
        most: f64,
        wants_all: bool,
        budget: &Budget,
    ) -> Result<Option<Shortest>, Miss> {
        let (mut work, mut leader) = (FIRST_TURN.max(attempt.nanoseconds), None);
        loop {
            // Search may never end on a board that has no solution, so theory gets its turns too.
            if work > FIRST_THEORY {
                self.rule_out(attempt, work.min(most), budget)?;
            }
            for index in 0..self.methods.len() {
                if self.methods[index].standing().strength == Strength::None {
                    continue;
                }
                let (bound, leads) = (attempt.bound, leader.is_none_or(|leader| leader == index));
                let share = Share { work, most, leads, rivals: self.rivals(index), wants_all };
                if let Some(shortest) = self.methods[index].prove(attempt, &share, budget)? {
                    return Ok(Some(shortest));
                }
                leader = if attempt.bound > bound { Some(index) } else { leader };
            }
            if work >= most {
                return Ok(None);
            }
            work *= 2.0;
        }
    }

    fn rivals(&self, index: usize) -> Standing {
        let others = self.methods.iter().enumerate().filter(|&(other, _)| other != index);
        others.map(|(_, method)| method.standing()).fold(Standing::default(), |all, one| Standing {
            strength: all.strength.max(one.strength),
            work: all.work + one.work,
        })
    }
}

/// What there is to be had now, and how long the proof may take if no solution is shorter.
fn news(found: &Found, attempt: &Attempt, budget: &Budget) -> String {
    let (next, last) = attempt.forecast;
    let growth = if last > 0.0 { (next / last).max(2.0) } else { 10.0 };
    let work: f64 =
        (0..found.length.saturating_sub(attempt.bound).max(1)).map(|round| next * growth.powi(round as i32)).sum();
    format!(
        "found {}: {}\nNo solution has fewer than {}. The proof of the shortest may take {}; Ctrl-C keeps this one",
        counted(found.length, "move"),
        (attempt.spell)(&found.steps),
        attempt.bound,
        duration(work / 1e9 / budget.threads as f64),
    )
}

fn is_vast(problem: &Problem) -> bool {
    let vast = if Guided::has_tile_tables(problem) { VAST_WITH_TILE_TABLES } else { VAST };
    Survey::new(&problem.task, std::slice::from_ref(&problem.sample)).most > vast
}
