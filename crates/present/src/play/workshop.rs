//! What the workshop asks besides a game and a census.

use std::collections::BTreeMap;

use answers::{GenerateOptions, Level, Pack, Puzzle, Section};
use engine::Limits;
use rules::{Grid, with_board};
use serde::Deserialize;
use task::{Lattice, Result};

#[derive(Deserialize)]
pub(super) struct Collected {
    source: String,
    board: String,
    length: usize,
    optimal: bool,
}

/// The text of a puzzle file with other boards under some keys.
pub(super) fn paint(source: String, boards: &BTreeMap<String, String>) -> Result<String> {
    let paint = |source: String, (key, board): (&String, &String)| {
        with_board(&source, key, board).map_err(|error| error.locate("<puzzle>", &source, 1))
    };
    boards.iter().try_fold(source, paint)
}

/// The text of the puzzle's file, with the hardest layout that was found as its start.
pub(super) fn discover(puzzle: &Puzzle, source: &str, seed: u64, limits: &Limits) -> Result<String> {
    let mut options = GenerateOptions::default();
    (options.discover, options.count, options.seed) = (true, 1, seed);
    let found = puzzle.generate(&options, limits)?.levels.remove(0).board;
    let grid = Grid::of(&found);
    let lines = match puzzle.shape.lattice {
        Lattice::Hex => rules::staggered(&puzzle.shape, &grid.labels),
        Lattice::Square => grid.to_string().split('/').map(str::to_owned).collect(),
    };
    with_board(source, "start", &(lines.join("\n") + "\n"))
}

/// Levels in a row share a section if they have the same rules and goal.
pub(super) fn pack(name: String, levels: Vec<Collected>) -> Result<String> {
    let mut pack = Pack::default();
    pack.name = Some(name).filter(|name| !name.trim().is_empty());
    for Collected { source, board, length, optimal } in levels {
        let puzzle = Puzzle::from_toml(&source)?;
        let level = Level::new(puzzle.board(&board)?, length, optimal);
        let is_same = |last: &Puzzle| {
            (last.identity(), last.name(), &last.styles) == (puzzle.identity(), puzzle.name(), &puzzle.styles)
        };
        match pack.puzzles.last_mut().filter(|last| is_same(&last.puzzle)) {
            Some(last) => last.levels.push(level),
            None => pack.puzzles.push(Section::new(puzzle, vec![level])),
        }
    }
    Ok(pack.to_toml())
}
