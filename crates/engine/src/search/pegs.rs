//! The method for pegs: a beam for one game, and sweeps that meet in the middle for all of them.

use std::sync::Arc;

use task::{Goal, Jumping, PEG, Piece, Result, Statement, Task};

use super::beam::{Beam, Judge};
use super::outward::Outward;
use super::pagodas;
use super::solution_dag::SolutionDag;
use super::{
    Attempt, Closest, EXHAUSTED, Evidence, Meeting, Method, Miss, Route, Share, Shortest, Standing, Strength, Walk,
};
use crate::machine::Budget;
use crate::structure::{PositionClasses, Symmetry};
use crate::sweep::{Expander, Filter, Keys, Layer, Layers};

/// The beams to try, as a width and a pull towards the end. Each costs a fraction of the next.
const BEAMS: [(usize, f64); 7] =
    [(100, 0.2), (300, 0.05), (1_000, 0.5), (3_000, 0.1), (10_000, 0.02), (30_000, 0.25), (100_000, 0.1)];
/// Nobody asked for the fewest pegs, so the work on it is bounded: a beam's width times the cells
/// and the square of the pegs, and the pegs and boards of a sweep for the proof.
const MOST_FOR_CLOSEST: f64 = 1e9;
const MOST_PEGS_FOR_PROOF: usize = 36;
const MOST_FOR_PROOF: u64 = 300_000_000;
/// Above this many holes, a list of every one-peg board would itself be large.
const MOST_LONE_PEGS: usize = 2_000;

/// Chains need every winning board first, which is not begun with less work than this to spend.
const LEAST_FOR_CHAINS: f64 = 1e9;

pub(super) struct Pegs {
    statement: Arc<Statement>,
    jumps: Jumping,
}

impl Pegs {
    pub fn new(statement: &Arc<Statement>) -> Option<Self> {
        Some(Self {
            statement: Arc::clone(statement),
            jumps: statement.single.jumping().filter(|_| statement.is_solitaire)?,
        })
    }

    fn search<'a>(&'a self, start: &'a [Piece], budget: &'a Budget) -> PegSearch<'a> {
        PegSearch::new(&self.statement, &self.jumps, start, budget)
    }
}

impl Method for Pegs {
    fn standing(&self) -> Standing {
        Standing { strength: Strength::Strong, work: 0.0 }
    }

    fn prove(&mut self, attempt: &mut Attempt, share: &Share, budget: &Budget) -> Result<Option<Shortest>, Miss> {
        let (search, is_chained) = (self.search(attempt.board, budget), self.statement.task.is_chained());
        if is_chained && share.most < LEAST_FOR_CHAINS {
            attempt.bound = attempt.bound.max((!self.statement.goal.accepts(attempt.board)).into());
            return Ok(None);
        }
        let route =
            if is_chained || share.wants_all { search.shortest(&self.statement.task, None) } else { search.first() };
        route.map(|route| Some(Shortest::Route(route)))
    }

    /// Any game will do, however its jumps happen to chain.
    fn find(&mut self, attempt: &mut Attempt, _: f64, budget: &Budget) -> Result<Option<(Vec<usize>, String)>, Miss> {
        if !self.statement.task.is_chained() {
            return Ok(None);
        }
        let route = self.search(attempt.board, budget).first().map_err(Miss::in_another_metric)?;
        Ok(Walk::new(route).next().map(|jumps| (jumps, "a beam search".into())))
    }

    fn games(&mut self, board: &[Piece], budget: &Budget) -> Result<Option<(Route, usize)>, Miss> {
        let search = self.search(board, budget);
        let winning = Arc::new(search.winning(&search.keys()?)?);
        let length = search.shortest(&self.statement.task, Some(Arc::clone(&winning)))?.length;
        Ok(Some((Route::through(winning, board), length)))
    }

    fn closest(&self, board: &[Piece], budget: &Budget) -> Option<Closest> {
        self.search(board, budget).closest()
    }
}

/// Questions about one peg board.
pub struct PegSearch<'a> {
    statement: &'a Statement,
    start: &'a [Piece],
    /// Single jumps.
    task: Jumping,
    classes: PositionClasses,
    budget: &'a Budget,
}

/// Goal boards, and the number of jumps to them.
type Goals = (Vec<Vec<Piece>>, usize);

fn pegs(board: &[Piece]) -> usize {
    board.iter().filter(|&&piece| piece == PEG).count()
}

impl<'a> PegSearch<'a> {
    pub fn new(statement: &'a Statement, jumps: &Jumping, start: &'a [Piece], budget: &'a Budget) -> Self {
        let task = jumps.clone().ending_at(&statement.goal);
        Self { statement, start, classes: PositionClasses::new(&task), task, budget }
    }

    /// The turns and mirrors that keep the start and the goal.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let cells = self.start.len();
        Symmetry::of_picture(
            &self.task,
            &self.statement.shape,
            &[Goal::exactly(self.start).pattern(cells), self.statement.goal.pattern(cells)],
        )
    }

    /// Keys that save work by symmetry, where that is allowed.
    pub fn keys(&self) -> Result<Arc<Keys>> {
        let keys = Keys::new(&self.task, [&self.start.to_vec()]);
        Ok(Arc::new(if self.budget.uses_symmetry() {
            keys.with_symmetry(&self.symmetries(), &self.task, self.budget)?
        } else {
            keys
        }))
    }

    /// Those in the start's position class. `None` if they cannot be listed.
    fn goals(&self) -> Result<Option<Goals>, Miss> {
        let is_listed = self.start.len() <= MOST_LONE_PEGS || self.statement.goal != Goal::ONE_PEG;
        let Some(mut goals) = is_listed.then(|| self.statement.goal.peg_boards(self.start.len())).flatten() else {
            return Ok(None);
        };
        let jumps = pegs(self.start).checked_sub(pegs(&goals[0])).ok_or(Miss::Unsolvable(Evidence::TooFewPegs))?;
        goals.retain(|goal| self.classes.of(goal) == self.classes.of(self.start));
        if goals.is_empty() { Err(Miss::Unsolvable(Evidence::PositionClass)) } else { Ok(Some((goals, jumps))) }
    }

    /// Every board from the start that can still reach the goal, by the number of jumps made.
    pub fn winning(&self, keys: &Arc<Keys>) -> Result<SolutionDag, Miss> {
        let forwards = Expander::new(Task::clone(&self.task), Arc::clone(keys), self.budget)?;
        let winning = match self.goals()? {
            Some((goals, jumps)) if matches!(&goals[..], [goal] if goal.iter().zip(self.start).all(|(a, b)| a != b)) => {
                self.winning_by_halves(forwards, &goals, jumps).map_err(|error| Miss::Stopped(error, jumps))
            }
            Some((goals, jumps)) => {
                let (starts, backwards) = ([self.start.to_vec()], self.task.reversed());
                let mut meeting = Meeting::new(forwards, &goals, self.budget)?;
                meeting.set_filters([
                    pagodas::filter(&self.task, keys, [&starts, &goals], jumps / 2, self.budget),
                    pagodas::filter(&backwards, keys, [&goals, &starts], jumps / 2, self.budget),
                ]);
                meeting.dag(&mut Attempt::new(self.start), Some(jumps), |_, _| true, self.budget)
            }
            None => return self.winning_at_any_depth(forwards),
        };
        match winning {
            // The number of jumps is no bound on the number of chains.
            Err(Miss::Stopped(error, _)) if self.statement.task.is_chained() => Err(error.into()),
            winning => winning?.ok_or(EXHAUSTED),
        }
    }

    /// Exchanging pegs and holes plays a game backwards. So where the goal is the complement of the
    /// start, the second half of every solution is the complement of some first half.
    fn winning_by_halves(&self, forwards: Expander, goals: &[Vec<Piece>], jumps: usize) -> Result<Option<SolutionDag>> {
        let (budget, keys) = (self.budget, &forwards.keys);
        let starts = [self.start.to_vec()];
        let filter = pagodas::filter(&self.task, keys, [&starts, goals], jumps / 2, budget);
        let mut layers = Layers::new(forwards.clone(), &starts, true, budget)?.with_filter(filter);
        while layers.depth() < jumps.div_ceil(2) {
            budget.enter_depth(layers.depth() + 1);
            if !layers.grow(budget)? {
                return Ok(None);
            }
        }
        let middle = layers.layers[jumps / 2].complement(keys, Some(layers.last()), budget)?;
        if middle.len() == 0 {
            return Ok(None);
        }
        let mut dag = SolutionDag::leading_to(middle, &layers.layers[..layers.depth()], &forwards, budget)?;
        for depth in (0..jumps / 2).rev() {
            dag.layers.push(dag.layers[depth].complement(keys, None, budget)?);
        }
        Ok(Some(dag))
    }

    /// For a goal with `?`, which games of several lengths may reach. A game ends when it does.
    fn winning_at_any_depth(&self, forwards: Expander) -> Result<SolutionDag, Miss> {
        let (budget, keys) = (self.budget, Arc::clone(&forwards.keys));
        let is_goal = |key: &[u64]| self.statement.goal.accepts(&keys.board(key));
        let (mut reached, mut layers) = (Layer::of_boards(&keys, &[self.start.to_vec()], budget)?, Vec::new());
        while reached.len() > 0 {
            let (next, _) = reached.expand(&forwards, 2.0, |_| true, budget)?;
            layers.push(std::mem::replace(&mut reached, next));
        }

        let mut winning = Vec::new();
        while let Some(layer) = layers.pop() {
            let leading = layer.leading_into(winning.last().unwrap_or(&reached), &forwards, budget)?;
            let kept = layer.filter(|key| leading.contains(key) || is_goal(key), budget)?;
            winning.extend((kept.len() > 0).then_some(kept));
        }
        winning.reverse();
        (!winning.is_empty())
            .then(|| SolutionDag { forwards, layers: winning, early_goal: Some(self.statement.goal.clone()) })
            .ok_or(EXHAUSTED)
    }

    /// Lets only the boards of `winning` pass.
    pub fn filter(&self, winning: Arc<SolutionDag>) -> Filter {
        // A peg is one set bit of a key.
        let at_start = pegs(self.start);
        Arc::new(move |key| {
            let jumps = at_start.wrapping_sub(key.iter().map(|word| word.count_ones() as usize).sum());
            winning.layers.get(jumps).is_some_and(|layer| layer.contains(key))
        })
    }

    /// Every shortest solution of `task`, which has these jumps, chained or not. `winning` saves work if it is at hand.
    fn shortest(&self, task: &Task, winning: Option<Arc<SolutionDag>>) -> Result<Route, Miss> {
        let keys = winning.as_ref().map_or_else(|| self.keys(), |winning| Ok(Arc::clone(&winning.forwards.keys)))?;
        let task = if task.is_chained() { self.task.clone().chained() } else { self.task.clone() };
        let forwards = Expander::new(Task::clone(&task), Arc::clone(&keys), self.budget)?;
        let winning = || winning.map_or_else(|| self.winning(&keys).map(Arc::new), Ok);
        let sweep = |filter| {
            let attempt = &mut Attempt::new(self.start);
            let mut outward = Outward::new(forwards.clone(), self.start, &self.statement.goal, filter, self.budget)?;
            outward.dag(attempt, f64::INFINITY, self.budget)?.ok_or(EXHAUSTED)
        };
        let dag = match self.goals()? {
            None => sweep(None)?.into(),
            Some(_) if forwards.task.is_chained() => sweep(Some(self.filter(winning()?)))?.into(),
            Some(_) => winning()?,
        };
        Ok(Route::through(dag, self.start))
    }

    /// Some games with the fewest jumps, soon.
    fn first(&self) -> Result<Route, Miss> {
        if let Some((_, jumps)) = self.goals()? {
            let judge = Judge::new(&self.statement.shape, &self.statement.goal);
            let stopped = |error| Miss::Stopped(error, jumps);
            for (width, pull) in BEAMS {
                let beam =
                    Beam::run(&self.task, self.start, (&judge, pull), self.budget.grain(width), jumps, self.budget)
                        .map_err(stopped)?;
                match beam.dag(|board| self.statement.goal.accepts(board), self.budget).map_err(stopped)? {
                    Some(dag) => return Ok(Route::through(dag, self.start)),
                    None if beam.is_exhaustive => return Err(EXHAUSTED),
                    None => {}
                }
            }
        }
        self.shortest(&self.task, None)
    }

    /// For a board that is known to have no solution. `None` if the limits allowed no answer at all.
    fn closest(&self) -> Option<Closest> {
        let at_start = pegs(self.start);
        let fewest = self
            .classes
            .fewest_pegs(self.start)
            .max(if self.statement.goal == Goal::ONE_PEG { 2 } else { 1 })
            .min(at_start);
        let judge = Judge::new(&self.statement.shape, &Goal::ONE_PEG);
        let mut best: Option<Closest> = None;
        let widest = MOST_FOR_CLOSEST / (at_start.pow(2) as f64 * self.start.len() as f64).max(1.0);
        let mut beams = BEAMS[..5].to_vec();
        beams.retain(|&(width, _)| width as f64 <= widest);
        beams.extend((beams.is_empty() && widest >= 1.0).then_some((widest as usize, BEAMS[0].1)));
        for (width, pull) in &beams {
            let Ok(beam) = Beam::run(
                &self.task,
                self.start,
                (&judge, *pull),
                self.budget.grain(*width),
                at_start - fewest,
                self.budget,
            ) else {
                return best;
            };
            let left = at_start - beam.jumps();
            if best.as_ref().is_none_or(|best| left < best.0) {
                let Ok(Some(dag)) = beam.dag(|_| true, self.budget) else { return best };
                best = Some((left, Route::through(dag, self.start), false));
            }
            if left == fewest || beam.is_exhaustive {
                return best.map(|(left, route, _)| (left, route, true));
            }
        }
        match (if at_start <= MOST_PEGS_FOR_PROOF { self.deepest() } else { Ok(None) }, best) {
            (Ok(Some(route)), Some(best)) if at_start - route.length == best.0 => Some((best.0, best.1, true)),
            (Ok(Some(route)), _) => Some((at_start - route.length, route, true)),
            (_, best) => best,
        }
    }

    /// The longest games, by a whole sweep. `None` if that would be too long.
    fn deepest(&self) -> Result<Option<Route>> {
        let forwards = Expander::new(Task::clone(&self.task), self.keys()?, self.budget)?;
        let mut layers = Layers::new(forwards.clone(), &[self.start.to_vec()], true, self.budget)?;
        let is_small = |_: &Layers, depths: &[u64]| Ok(depths.iter().sum::<u64>() <= MOST_FOR_PROOF);
        if !crate::sweep::sweep(&mut layers, &mut vec![1], self.budget, is_small)? {
            return Ok(None);
        }
        Route::outwards(layers, self.start, self.budget).map(Some)
    }
}
