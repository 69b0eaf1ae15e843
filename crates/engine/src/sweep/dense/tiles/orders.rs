//! The orders in which a few tiles can stand on their cells, and what a slide does to them.
//!
//! The occupied cells, in reading order, are *slots*. A slide takes the tile out of one slot and
//! puts it back in at another. The order of the first five tiles among themselves is a column,
//! of which there are at most 120, so a row of them fits a vector. All else is the row.

use task::next_arrangement;

use super::super::narrow::{NOWHERE, RowMap, RowStep, Shuffle, WIDEST};
use crate::machine::Instructions;

const COLUMN_TILES: usize = 5;

/// The bit of an order in its block: its row times 128, plus its column. The goal's is 0.
pub type Order = u32;

pub(super) struct Orders {
    tiles: usize,
    /// For each slot: 0 for a tile of the column, and from 1 up for the others.
    rows: Vec<Vec<u8>>,
    columns: Vec<Vec<u8>>,
    /// By the slot that a tile leaves, the slot that it takes, and the row.
    steps: Vec<RowStep>,
    shuffles: Vec<Shuffle>,
    /// The same, for a processor without vectors.
    maps: Vec<RowMap>,
}

fn all_orders(mut items: Vec<u8>) -> Vec<Vec<u8>> {
    let mut orders = vec![items.clone()];
    while next_arrangement(&mut items) {
        orders.push(items.clone());
    }
    orders
}

fn number(orders: &[Vec<u8>], order: &[u8]) -> usize {
    orders.partition_point(|other| &other[..] < order)
}

fn reinserted(items: &[u8], from: usize, to: usize) -> Vec<u8> {
    let mut items = items.to_vec();
    let item = items.remove(from);
    items.insert(to, item);
    items
}

fn row_mark(tile: u8) -> u8 {
    (tile + 1).saturating_sub(COLUMN_TILES as u8)
}

impl Orders {
    pub fn new(tiles: usize, instructions: Instructions) -> Self {
        let width = tiles.min(COLUMN_TILES);
        let (rows, columns) =
            (all_orders((0..tiles as u8).map(row_mark).collect()), all_orders((0..width as u8).collect()));
        let pairs = |count: usize| (0..count * count).map(move |pair| (pair / count, pair % count));
        let shuffle = |(from, to)| {
            let mut shuffle = [NOWHERE; WIDEST];
            for (bit, column) in shuffle.iter_mut().zip(&columns) {
                *bit = number(&columns, &reinserted(column, from, to)) as u8;
            }
            shuffle
        };
        let shuffles: Vec<Shuffle> = pairs(width).map(shuffle).collect();
        let step = |(from, to): (usize, usize), row: &[u8]| {
            let after = reinserted(row, from, to);
            let rank = |row: &[u8], slot: usize| row[..slot].iter().filter(|&&mark| mark == 0).count();
            let (left, taken) = (rank(row, from), rank(&after, to));
            let shuffle = if row[from] == 0 && left != taken { left * width + taken } else { 0 };
            RowStep { row: number(&rows, &after) as u16, shuffle: shuffle as u16 }
        };
        let steps = pairs(tiles).flat_map(|pair| rows.iter().map(move |row| step(pair, row))).collect();
        let maps = if instructions.has_vectors() { Vec::new() } else { shuffles.iter().map(RowMap::new).collect() };
        Self { tiles, rows, columns, steps, shuffles, maps }
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    pub fn len(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// The order with these tiles in its slots.
    pub fn of(&self, tiles: &[u8]) -> Order {
        let row: Vec<u8> = tiles.iter().copied().map(row_mark).collect();
        let column: Vec<u8> = tiles.iter().copied().filter(|&tile| row_mark(tile) == 0).collect();
        (number(&self.rows, &row) * WIDEST + number(&self.columns, &column)) as Order
    }

    /// The tiles in the slots of an order.
    pub fn tiles(&self, order: Order) -> Vec<usize> {
        let mut column = self.columns[order as usize % WIDEST].iter().map(|&tile| usize::from(tile));
        let tile =
            |&mark: &u8| if mark == 0 { column.next().unwrap_or(0) } else { usize::from(mark) + COLUMN_TILES - 1 };
        self.rows[order as usize / WIDEST].iter().map(tile).collect()
    }

    #[inline(always)]
    pub fn after(&self, order: Order, (from, to): (usize, usize)) -> Order {
        let step = self.steps[(from * self.tiles + to) * self.rows.len() + order as usize / WIDEST];
        let column = self.shuffles[usize::from(step.shuffle)][order as usize % WIDEST];
        Order::from(step.row) * WIDEST as Order + Order::from(column)
    }

    /// Adds to `found` the orders that a slide between these slots turns into one of `source`.
    #[inline(always)]
    pub fn gather(&self, source: &[u128], (from, to): (usize, usize), found: &mut [u128], instructions: Instructions) {
        if from == to {
            return found.iter_mut().zip(source).for_each(|(row, source)| *row |= source);
        }
        let steps = &self.steps[(from * self.tiles + to) * self.rows.len()..][..self.rows.len()];
        let (from, to) = (bytemuck::cast_slice(source), bytemuck::cast_slice_mut(found));
        if super::super::vectors::gather_steps::<2>(from, steps, &self.shuffles, to, instructions) {
            return;
        }
        for (row, step) in found.iter_mut().zip(steps) {
            *row |= match (source[usize::from(step.row)], step.shuffle) {
                (bits @ 0, _) | (bits, 0) => bits,
                (bits, shuffle) => self.maps[usize::from(shuffle)].apply(&bits.to_le_bytes()),
            };
        }
    }
}
