//! Short solutions, soon, with no claim that they are the shortest.
//!
//! Tiles on a rectangle are stirred and then peeled, both by a beam. A permutation puzzle goes through phases, or else a
//! stabiliser chain. Other sliding puzzles are placed a cell at a time. Those, and what is left, also get a best-first
//! search that leans on its estimate.

mod alphabet;
mod conjugates;
mod grid;
mod peeling;
mod placing;
mod stages;
mod stirring;
mod tree_beam;
mod word_chain;

use std::sync::Arc;

use grid::Grid;
use task::{Piece, Result};
use word_chain::WordChain;

use super::guided::{Guided, Weights};
use super::phases::Phases;
use super::problem::Problem;
use super::{Attempt, Method, Miss};
use crate::machine::Budget;

/// The boards that a beam of the usual effort looks at, on any board; and for each cell of the Manhattan sum.
const BEAM_BOARDS: (f64, f64) = (5e5, 14.0);
/// The cells that a chain of the usual effort multiplies.
const CHAIN_CELLS: f64 = 2e7;
/// The work of a best-first search of the usual effort.
const SEARCH_NANOSECONDS: f64 = 3e8;
/// The width of a beam of the usual effort that the gaps between neighbours guide, times the cells.
const GAP_BEAM_CELLS: f64 = 12_000.0;
/// The shortest side and the fewest cells that leave room to stir.
const ROOM_TO_STIR: (usize, usize) = (3, 64);

pub struct Quick {
    problem: Arc<Problem>,
    /// Each is `None` until it is first asked for.
    phases: Option<Option<Phases>>,
    chain: Option<Option<WordChain>>,
}

impl Quick {
    pub fn new(problem: &Arc<Problem>) -> Self {
        Self { problem: Arc::clone(problem), phases: None, chain: None }
    }

    fn through_chain(&mut self, board: &[Piece], effort: f64, budget: &Budget) -> Result<Option<Vec<usize>>> {
        let cells = board.len() as f64;
        let products = (CHAIN_CELLS * effort * (cells / 50.0).powi(2).clamp(1.0, 16.0) / (cells + 60.0))
            .min(cells.powi(3) * 20.0 * effort) as usize;
        let Some(chain) = self.chain.get_or_insert_with(|| WordChain::new(&self.problem, budget)) else {
            return Ok(None);
        };
        chain.fill(products.saturating_sub(chain.products), budget)?;
        let tries = (CHAIN_CELLS * effort * 2.0 / cells.powi(3)) as usize;
        let word = chain.solve(board, &self.problem.task.twists_by_kind, tries, budget)?;
        Ok(word.map(|word| word.into_iter().map(usize::from).collect()))
    }
}

impl Method for Quick {
    fn find(
        &mut self,
        attempt: &mut Attempt,
        effort: f64,
        budget: &Budget,
    ) -> Result<Option<(Vec<usize>, String)>, Miss> {
        let (problem, board) = (&*self.problem, attempt.board);
        // The grid moves only one hole. Where that gives the wrong parity, a slide into another mends it.
        let slides = problem
            .single
            .operators
            .iter()
            .enumerate()
            .filter(|(_, step)| problem.rectangle().is_some() && step.is_legal(board));
        let openings = slides.map(|(index, step)| (vec![index], step.apply(board, &problem.single.twists_by_kind)));
        for (opening, board) in [(Vec::new(), board.to_vec())].into_iter().chain(openings) {
            if let Some(grid) = Grid::new(problem, &board) {
                let ways = solve_grid(grid.clone(), effort, attempt, budget)?;
                return Ok(Some(([opening, grid.steps(problem, &board, &ways)].concat(), "a beam search".into())));
            }
        }
        if problem.task.is_group() {
            let width = (GAP_BEAM_CELLS * effort / board.len() as f64).max(4.0) as usize;
            if let Some(moves) = Guided::beam(problem, attempt, width, budget)? {
                return Ok(Some((
                    problem.task.single_steps(&moves),
                    "a beam search with the gaps between neighbours".into(),
                )));
            }
            // Their tables take seconds, which a hurried search does not have.
            if self.phases.is_none() && effort >= 1.0 {
                self.phases = Some(Phases::new(&self.problem, budget)?);
            }
            if let Some(Some(phases)) = &mut self.phases {
                let found = phases.solve(attempt, effort, budget)?;
                // The chain is no rival of an exact search where a certain length is asked for.
                if found.is_some() || (attempt.at_most.is_some() && phases.is_exact()) {
                    return Ok(found.map(|(moves, name)| (self.problem.task.single_steps(&moves), name)));
                }
            }
            // Where one step of effort leaves gaps in the chain, the next is likelier to help than any other search.
            for effort in [effort, effort * 2.0, effort * 4.0] {
                if let Some(moves) = self.through_chain(board, effort, budget)? {
                    return Ok(Some((self.problem.task.single_steps(&moves), "a stabiliser chain".into())));
                }
            }
        }
        let mut best = None;
        if let Some(slides) = self.problem.single.sliding() {
            let (steps, expanded) = placing::place(&slides, &self.problem.wanted, board, effort, budget)?;
            attempt.work.add(expanded, 0);
            best = steps.map(|steps| (steps, "placing a cell at a time".into()));
        }
        let length = |(steps, _): &(Vec<usize>, _)| self.problem.statement.length(steps);
        // Each weight gives shorter solutions than the one before, and takes longer.
        let mut search = Guided::new(&self.problem, &super::SolveOptions::default());
        let allowance = attempt.nanoseconds
            + SEARCH_NANOSECONDS * effort / if matches!(self.chain, Some(Some(_))) { 8.0 } else { 1.0 };
        for (depth, estimate) in [(1, 12), (1, 5), (1, 3), (1, 2), (2, 3)] {
            match search.best_first(attempt, Weights { depth, estimate }, allowance, budget) {
                Ok(Some(moves)) => {
                    let found = (self.problem.task.single_steps(&moves), "weighted A*".into());
                    best = best.into_iter().chain([found]).min_by_key(length);
                }
                Err(miss) if best.is_none() => return Err(miss),
                _ => break,
            }
        }
        Ok(best)
    }
}

fn solve_grid(mut grid: Grid, effort: f64, attempt: &mut Attempt, budget: &Budget) -> Result<Vec<grid::Way>> {
    let (cells, distance) = ((grid.rows * grid.columns) as f64, grid.manhattan() as f64);
    let boards = (BEAM_BOARDS.0 * (cells / 25.0).powi(3).min(1.0) + BEAM_BOARDS.1 * distance) * effort;
    let width = (boards / (2.0 * distance + 2.0 * cells)) as usize;
    let width = width.min(budget.free_memory() as usize / tree_beam::BYTES_PER_BOARD).max(4);
    let (_reservation, mut path) = (budget.reserve(width * tree_beam::BYTES_PER_BOARD)?, Vec::new());
    if grid.rows.min(grid.columns) >= ROOM_TO_STIR.0 && grid.rows * grid.columns >= ROOM_TO_STIR.1 {
        stirring::stir(&mut grid, &mut path, width, budget)?;
    }
    peeling::peel(&mut grid, &mut path, width, budget)?;
    attempt.work.add((path.len() * width) as u64, width as u64);
    Ok(path)
}
