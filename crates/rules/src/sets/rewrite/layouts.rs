//! Other rooms like a given one.

use fastrand::Rng;
use task::Cell;

use crate::definition::{EMPTY, Grid, WALL};

/// The marks of XSB without a target, and with one.
const TARGETS: [[&str; 2]; 3] = [["-", "."], ["$", "*"], ["@", "+"]];

/// The cells that may change: all but the walls round the edge of `first`.
fn inside(first: &Grid) -> Vec<Cell> {
    let shape = first.shape();
    let is_inner = |cell| [(0, 1), (1, 0), (0, -1), (-1, 0)].iter().all(|&way| shape.ray(cell, way).next().is_some());
    (0..first.labels.len()).filter(|&cell| first.labels[cell] != WALL || is_inner(cell)).collect()
}

/// What a cell may be given or lose. The empty cell comes first. A piece that `first` has only one of stays the only one.
fn spare_labels(first: &Grid, is_xsb: bool) -> Vec<&str> {
    let pieces = first.labels.iter().map(String::as_str).filter(|&it| !is_xsb && first.cells_with(it).count() > 1);
    let mut pieces = Vec::from_iter(pieces.filter(|label| ![EMPTY, WALL].contains(label)));
    pieces.sort_unstable();
    pieces.dedup();
    [vec![if is_xsb { "-" } else { EMPTY }, WALL], pieces].concat()
}

fn with_target_moved(grid: &Grid, cells: &[Cell], random: &mut Rng) -> Option<Grid> {
    let mut grid = grid.clone();
    for (old, new) in [(1, 0), (0, 1)] {
        let change = |&cell: &Cell| Some((cell, TARGETS.iter().find(|marks| marks[old] == grid.labels[cell])?[new]));
        let (cell, mark) = random.choice(Vec::from_iter(cells.iter().filter_map(change)))?;
        grid.labels[cell] = mark.into();
    }
    Some(grid)
}

pub(super) fn varied(
    grid: &Grid,
    first: &Grid,
    (keeps_pieces, is_xsb): (bool, bool),
    random: &mut Rng,
) -> Option<Grid> {
    let (mut cells, spare) = (inside(first), spare_labels(first, is_xsb));
    match random.u8(..3) {
        _ if keeps_pieces => {
            cells.retain(|&cell| grid.labels[cell] != WALL && !(is_xsb && ".*+".contains(&grid.labels[cell])));
            grid.with_swap(&cells, random)
        }
        0 => {
            cells.retain(|&cell| spare.contains(&&*grid.labels[cell]));
            let cell = random.choice(cells)?;
            let others = Vec::from_iter(spare.into_iter().filter(|&label| label != grid.labels[cell]));
            Some(grid.with([cell], random.choice(others)?))
        }
        1 if is_xsb => with_target_moved(grid, &cells, random),
        _ => grid.with_swap(&cells, random),
    }
}

pub(super) fn thinned(grid: &Grid, first: &Grid, is_xsb: bool) -> Vec<Grid> {
    let spare = spare_labels(first, is_xsb);
    let cells = inside(first).into_iter().filter(|&cell| spare[1..].contains(&&*grid.labels[cell]));
    cells.map(|cell| grid.with([cell], spare[0])).collect()
}
