//! Other trays like a given one.

use fastrand::Rng;
use task::{Cell, Place};

use super::goal::Aim;
use crate::definition::{EMPTY, Grid, WALL};

/// One in so many changes is to a wall.
const CHANGES_PER_WALL: u8 = 24;

fn blocks(grid: &Grid) -> Vec<&str> {
    let mut labels = Vec::from_iter(grid.labels.iter().map(String::as_str).filter(|it| ![EMPTY, WALL].contains(it)));
    labels.sort_unstable();
    labels.dedup();
    labels
}

fn outline(grid: &Grid, label: &str) -> Vec<Place> {
    let places = grid.shape().places;
    grid.cells_with(label).map(|cell| places[cell]).collect()
}

/// With a block of that outline on any empty cells that it fits.
fn with_block(grid: &Grid, label: &str, outline: &[Place], random: &mut Rng) -> Option<Grid> {
    let (places, empty) = (grid.shape().places, Vec::from_iter(grid.cells_with(EMPTY)));
    let at = |&anchor: &Cell| {
        let (down, right) = (places[anchor].0 - outline[0].0, places[anchor].1 - outline[0].1);
        let cell = |place: &Place| empty.iter().copied().find(|&it| places[it] == (place.0 + down, place.1 + right));
        outline.iter().map(cell).collect::<Option<Vec<Cell>>>()
    };
    Some(grid.with(random.choice(Vec::from_iter(empty.iter().filter_map(at)))?, label))
}

/// A new block has the shape of one of `first`, perhaps lying the other way.
fn with_new_block(grid: &Grid, first: &Grid, random: &mut Rng) -> Option<Grid> {
    let (shape, is_turned) = (outline(first, random.choice(blocks(first))?), random.bool());
    let shape =
        Vec::from_iter(shape.into_iter().map(|(row, column)| if is_turned { (column, row) } else { (row, column) }));
    let label = ('A'..='Z').map(String::from).find(|label| !grid.labels.contains(label))?;
    with_block(grid, &label, &shape, random)
}

/// The blocks that the goal names stay as they are.
pub(super) fn varied(grid: &Grid, first: &Grid, (aim, keeps_pieces): (&Aim, bool), random: &mut Rng) -> Option<Grid> {
    if !keeps_pieces && random.u8(..CHANGES_PER_WALL) == 0 {
        let (old, new) = if random.bool() { (EMPTY, WALL) } else { (WALL, EMPTY) };
        return Some(grid.with(random.choice(Vec::from_iter(grid.cells_with(old))), new));
    }
    let others = Vec::from_iter(blocks(grid).into_iter().filter(|label| !aim.names(label)));
    let Some(label) = random.choice(others) else {
        return (!keeps_pieces).then(|| with_new_block(grid, first, random))?;
    };
    let without = grid.with(grid.cells_with(label), EMPTY);
    match if keeps_pieces { 0 } else { random.u8(..8) } {
        0..2 => with_block(&without, label, &outline(grid, label), random),
        2..5 => with_new_block(&without, first, random),
        5..7 => with_new_block(grid, first, random),
        _ => Some(without),
    }
}

pub(super) fn thinned(grid: &Grid) -> Vec<Grid> {
    let walls = grid.cells_with(WALL).map(|cell| grid.with([cell], EMPTY));
    walls.chain(blocks(grid).into_iter().map(|label| grid.with(grid.cells_with(label), EMPTY))).collect()
}
