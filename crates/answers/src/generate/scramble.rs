//! Levels of a puzzle that is too large to sweep: drawn through its group, or walked to, and then solved.

use engine::machine::Budget;
use engine::structure::{Allowance, Family};
use fastrand::Rng;
use rustc_hash::FxHashSet;
use task::words::counted;
use task::{Error, HOLE, PEG, Piece, Rearranging, Result};

use super::{Level, Levels, Request, Winners, curve};
use crate::{Outcome, Solver};

/// In a larger puzzle, a random board's par comes from a quick search.
const MOST_BOARDS_FOR_PROOFS: f64 = 1e14;
/// How often a level is looked for before the search is given up.
const MOST_TRIES: usize = 2000;

pub(super) struct Scrambler<'a> {
    request: &'a Request<'a>,
    solver: Solver,
    random: Rng,
    /// The least image of each level so far.
    taken: FxHashSet<Vec<Piece>>,
}

impl<'a> Scrambler<'a> {
    pub fn new(request: &'a Request<'a>, budget: Budget) -> Self {
        let mut solver = request.puzzle.solver_within(budget);
        solver.options.expected_boards = request.options.count;
        Self { request, solver, random: Rng::with_seed(request.options.seed), taken: FxHashSet::default() }
    }

    /// For a board that is known to be at `depth`.
    pub fn level(&mut self, cells: Vec<Piece>, depth: usize) -> Result<Level> {
        if let Some(level) = self.request.options.scrambles.then(|| self.solve(&cells)).transpose()?.flatten() {
            return Ok(level);
        }
        let length =
            if self.request.chains_jumps() { self.solve(&cells)?.map_or(depth, |level| level.length) } else { depth };
        Ok(Level::new(self.request.model.with_cells(cells), length, true))
    }

    /// The board with its par, if it has a solution.
    fn solve(&mut self, cells: &[Piece]) -> Result<Option<Level>> {
        let board = self.request.model.with_cells(cells.to_vec());
        let mut solution = self.solver.solve(&board)?;
        let Request { puzzle, options, model, .. } = self.request;
        let steps =
            solution.moves.as_ref().filter(|_| options.scrambles).map(|moves| puzzle.steps_named(&board, moves));
        let scramble = steps.and_then(|steps| puzzle.undoing(&steps));
        let scramble = scramble.map(|steps| puzzle.rules.join(&puzzle.rules.notation(puzzle, model, &steps)));
        solution.moves.take_if(|_| !self.request.options.is_for_game);
        match solution.outcome {
            Outcome::Solved => Ok(Some(Level { scramble, ..Level::solved_by(board, solution) })),
            Outcome::Unsolvable | Outcome::TooLong => Ok(None),
            Outcome::Stopped => Err(Error::limit(solution.reason.unwrap_or_default())),
        }
    }

    fn is_new(&mut self, cells: &[Piece]) -> bool {
        let images =
            self.request.symmetries.iter().map(|symmetry| symmetry.apply(cells, &self.request.task.twists_by_kind));
        !self.request.excluded.contains(cells) && self.taken.insert(images.min().unwrap_or_else(|| cells.to_vec()))
    }

    /// Every solvable board is as likely as any other.
    pub fn draw_any(&mut self, task: &Rearranging, answer: &mut Levels) -> Result<()> {
        let Request { goals, options, boards, .. } = self.request;
        self.solver.set_quick(*boards > MOST_BOARDS_FOR_PROOFS);
        let (mut family, mut tries) = (None::<Family>, 0);
        while answer.levels.len() < options.count {
            let (goal, allowance) = (
                &goals[self.random.u64(..goals.len() as u64) as usize],
                &mut Allowance::new(f64::INFINITY, &self.solver.budget),
            );
            let (known, home) =
                match family.take().and_then(|family| family.bring_home(task, goal).map(|home| (family, home))) {
                    Some(known) => known,
                    None => (Family::new(task, goal, allowance)?, goal.clone()),
                };
            let cells = family.insert(known).draw(task, &home, &mut self.random, allowance)?;
            tries += 1;
            if self.is_new(&cells)
                && let Some(level) = self.solve(&cells)?.filter(|level| level.length > 0)
            {
                answer.levels.push(level);
                tries = 0;
            } else if tries > MOST_TRIES {
                return Err(Error::limit("no further level was found"));
            }
        }
        Ok(())
    }

    /// `winners` are for the depths that were swept.
    pub fn draw_at_depths(&mut self, mut winners: Winners, answer: &mut Levels) -> Result<()> {
        let Request { puzzle, jumps, options, depths, model, .. } = self.request;
        let most = if jumps.is_some() { (puzzle.cells() - model.count(PEG)).saturating_sub(1) } else { usize::MAX };
        if *depths.start() > most {
            answer.shortfall = Some("there is no such level: a game needs an empty hole".into());
            return Ok(());
        }
        let depths = *depths.start()..=most.min(*depths.end());
        winners.iter_mut().for_each(|winners| winners.reverse());
        let drawn = |on_curve| {
            if options.rising {
                on_curve
            } else {
                self.random.u64(*depths.start() as u64..=*depths.end() as u64) as usize
            }
        };
        // The shallow ones first, so that a limit leaves something.
        let mut targets: Vec<usize> = curve(depths.clone(), options.count).map(drawn).collect();
        targets.sort_unstable();
        for depth in targets {
            let cells = match winners
                .iter_mut()
                .enumerate()
                .skip(depth)
                .find_map(|(depth, winners)| Some((depth, winners.pop()?.1)))
            {
                Some((depth, cells)) => {
                    answer.levels.push(self.level(cells, depth)?);
                    continue;
                }
                None => self.find(depth.max(winners.len()))?,
            };
            answer.uniform &= jumps.is_some() && depths.start() == depths.end();
            answer.levels.push(self.level(cells, depth.max(winners.len()))?);
        }
        Ok(())
    }

    fn find(&mut self, depth: usize) -> Result<Vec<Piece>> {
        for _ in 0..MOST_TRIES {
            let found = if self.request.jumps.is_some() { self.strew(depth)? } else { self.climb(depth)? };
            let Some(cells) = found.filter(|cells| self.is_new(cells)) else { continue };
            if !self.request.options.one_solution
                || self.solver.count(&self.request.model.with_cells(cells.clone()))?.solutions == Some(1u8.into())
            {
                return Ok(cells);
            }
        }
        Err(Self::not_found(depth))
    }

    fn not_found(depth: usize) -> Error {
        Error::limit(format!("no level of {} was found, though there may be one", counted(depth, "move")))
            .with_help("ask for a smaller depth")
    }

    /// Pegs on holes drawn at random, if that can be solved.
    fn strew(&mut self, depth: usize) -> Result<Option<Vec<Piece>>> {
        let pegs = depth + self.request.model.count(PEG);
        let mut cells: Vec<Piece> =
            (0..self.request.puzzle.cells()).map(|cell| if cell < pegs { PEG } else { HOLE }).collect();
        engine::structure::shuffle(&mut cells, &mut self.random);
        let check = self.solver.check(&self.request.model.with_cells(cells.clone()))?;
        check.solvable.map(|is_solvable| is_solvable.then_some(cells)).ok_or_else(|| Error::limit(check.reason))
    }

    /// Walks away from the goal by as many moves as are lacking, and keeps the walk unless it has led back.
    fn climb(&mut self, depth: usize) -> Result<Option<Vec<Piece>>> {
        let (backwards, goals) = (self.request.task.reversed(), &self.request.goals);
        let (mut cells, mut length, mut waited) = (goals[self.random.u64(..goals.len() as u64) as usize].clone(), 0, 0);
        while length < depth {
            let (mut walk, mut before) = (cells.clone(), Vec::new());
            // A longer stride leaves a board all of whose neighbours are nearer. It may overshoot.
            for _ in 0..(depth - length).min(length + 8) + waited / 8 {
                let mut turns = backwards.turns(&walk);
                turns.retain(|(_, next)| *next != before);
                if !turns.is_empty() {
                    before = std::mem::replace(
                        &mut walk,
                        turns.swap_remove(self.random.u32(..turns.len() as u32) as usize).1,
                    );
                }
            }
            match self.solve(&walk)?.map(|level| (level.length, level.optimal)) {
                Some((found, true)) if (length..=depth).contains(&found) => {
                    (cells, length, waited) = (walk, found, if found > length { 0 } else { waited + 1 })
                }
                Some((_, true)) => waited += 1,
                _ => {
                    return Err(Error::limit(format!("a depth of {depth} is more than the solver can prove"))
                        .with_help("ask for a smaller one"));
                }
            }
            if waited > 200 {
                return Err(Self::not_found(depth));
            }
        }
        Ok(Some(cells))
    }
}
