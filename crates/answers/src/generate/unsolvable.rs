//! Boards that look like levels, and are proved to have no solution.

use engine::Limits;
use engine::structure::shuffle;
use fastrand::Rng;
use rules::Grid;
use rustc_hash::FxHashSet;
use task::{Board, Error, Result};

use super::{GenerateOptions, Level, Levels, choosing};
use crate::Puzzle;
use crate::roots::model_board;

/// So many boards in a row may be solvable, or no new ones.
const MOST_TRIES: usize = 2000;

/// The puzzle's pieces, anywhere. It may be no valid board.
fn arrangement(puzzle: &Puzzle, model: &Board, random: &mut Rng) -> Option<Board> {
    if let Some(rules) = puzzle.rules.grid() {
        let first = Grid::of(model);
        let vary = |grid: Grid, _| rules.varied(&grid, &first, true, random).unwrap_or(grid);
        return puzzle.posed_by(rules, &(0..first.labels.len()).fold(first.clone(), vary)).ok()?.start;
    }
    let (mut board, twists) = (model.clone(), model.legend.twists_by_kind());
    if puzzle.rules.is_solitaire() {
        let pegs = random.usize(2..board.cells.len().max(3));
        board
            .cells
            .iter_mut()
            .enumerate()
            .for_each(|(cell, it)| *it = if cell < pegs { task::PEG } else { task::HOLE });
    }
    model.legend.sets.iter().for_each(|set| shuffle(&mut board.cells[set.cells.clone()], random));
    board.cells.iter_mut().for_each(|piece| piece.twist = random.u8(..twists[usize::from(piece.kind)]));
    puzzle.rules.check_board(&board).is_ok().then_some(board)
}

pub(super) fn fill(puzzle: &Puzzle, options: &GenerateOptions, answer: &mut Levels, limits: &Limits) -> Result<()> {
    let GenerateOptions { rising, one_solution, up_to_symmetry, scrambles, discover, .. } = *options;
    if choosing::applies(options) || rising || one_solution || up_to_symmetry || scrambles || discover {
        return Err(
            Error::input("boards with no solution are drawn at random").with_help("give only a count and a seed")
        );
    }
    let (limits, model) = (limits.shared(), puzzle.start().cloned().map_or_else(|| model_board(puzzle), Ok)?);
    let (mut solver, random, mut met) =
        (puzzle.solver(&limits), &mut Rng::with_seed(options.seed), FxHashSet::default());
    let mut tries = 0;
    while answer.levels.len() < options.count && tries < MOST_TRIES {
        tries += 1;
        let Some(board) = arrangement(puzzle, &model, random).filter(|it| met.insert(it.to_string())) else { continue };
        let check = solver.check(&board)?;
        if !check.solvable.ok_or_else(|| Error::limit(check.reason.clone()))? {
            answer.levels.push(Level { reason: Some(check.reason), ..Level::new(board, 0, true) });
            tries = 0;
        }
    }
    if answer.levels.len() == options.count {
        return Ok(());
    }
    let lost = puzzle.components(&limits).ok().and_then(|it| Some(it.configurations - it.reachable?));
    if lost != Some(answer.levels.len().into()) {
        return Err(Error::limit("no further board without a solution was found, though there may be one")
            .with_help("try pieces with less room to move"));
    }
    let shortfall =
        if answer.levels.is_empty() { "every board can be solved" } else { "every other board can be solved" };
    answer.shortfall = Some(shortfall.into());
    Ok(())
}
