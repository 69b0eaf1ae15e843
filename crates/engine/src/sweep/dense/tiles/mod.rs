//! Tile tables: how many slides a few tiles must make themselves to get home.
//!
//! Other tiles slide for free, so the tables of different tiles can be added. A block is a set of
//! occupied cells and the region that they leave the hole in, with a bit for each order of the tiles.
//! A slide changes the depth by at most one, so a search only needs the depth modulo four;
//! on a board of two colours, where it always changes, a single bit.

mod orders;
mod placements;
mod store;
mod whole;

use std::sync::Arc;

use orders::Order;
use task::{Cell, Result, arrangements};

use super::narrow::WIDEST;
use crate::machine::{Budget, Stored, TableName, prefetch};
use crate::sweep::set_bits;

pub use placements::{Cells, Placements, SlideGraph};

pub use whole::OneHole;

/// Which table: where its tiles must end, and where the hole may.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileGoal {
    pub homes: Cells,
    pub holes: Cells,
}

impl TileGoal {
    pub fn tiles(self) -> usize {
        self.homes.count_ones() as usize
    }

    pub fn name(self, graph: &SlideGraph) -> TableName {
        let homes: Vec<String> = set_bits(self.homes).map(|cell| cell.to_string()).collect();
        TableName {
            rules: [&[0, graph.has_one_hole.into(), self.homes, self.holes], &graph.around[..]].concat(),
            title: format!(
                "{} tiles of a board of {} cells, at home on {}",
                self.tiles(),
                graph.around.len(),
                homes.join(" ")
            ),
        }
    }

    /// Roughly the bytes of the table, and the nanoseconds that one thread takes to fill it.
    pub fn cost(self, graph: &SlideGraph) -> (f64, f64) {
        let (tiles, cells) = (self.tiles() as f64, graph.around.len() as f64);
        let (blocks, rows) = (graph.blocks(self.tiles()), (arrangements(vec![1; self.tiles()]) / 120.0).ceil());
        let planes = if graph.is_two_coloured() { 1.0 } else { 2.0 };
        let visits = blocks * (tiles * 1.6) * (tiles * cells.sqrt() * 0.6 * planes);
        (blocks * (rows * 16.0 * planes + 32.0), visits * (12.0 + rows * 1.6))
    }
}

/// The tiles of one table on a board, and their depth.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct TileState {
    occupied: Cells,
    order: Order,
    pub depth: u32,
}

pub struct TileTable {
    placements: Arc<Placements>,
    roots: Vec<usize>,
    words: Stored,
    block_bits: usize,
    /// Where the low bits of the depths start, unless the blocks tell them.
    low_bits: Option<usize>,
}

impl TileTable {
    pub const MOST_TILES: usize = 8;

    pub fn new(placements: Arc<Placements>, goal: TileGoal, budget: &Budget) -> Result<Self> {
        let number = placements.number(goal.homes);
        let mut roots: Vec<usize> = set_bits(goal.holes).map(|hole| placements.block(number, hole)).collect();
        roots.sort_unstable();
        roots.dedup();
        let planes = if placements.graph.is_two_coloured() { 1 } else { 2 };
        let length = placements.blocks.len() * placements.orders.rows() * 2 * planes;
        let fill = || store::fill(&placements, &roots, length, budget);
        let words = budget.table(&goal.name(&placements.graph), (0, length), fill)?;
        let (block_bits, low_bits) = (placements.orders.rows() * WIDEST, (planes == 2).then_some(length * 32));
        Ok(Self { placements, roots, words, block_bits, low_bits })
    }

    /// The state with each tile on its cell of `cells`, or `None` if they cannot get home from there.
    /// Tiles are numbered in the order of their homes.
    pub fn state(&self, cells: &[Cell], hole: Cell) -> Option<TileState> {
        let mut tiles: Vec<u8> = (0..cells.len() as u8).collect();
        tiles.sort_unstable_by_key(|&tile| cells[usize::from(tile)]);
        let occupied = cells.iter().fold(0, |occupied, cell| occupied | 1 << cell);
        let start = TileState { occupied, order: self.placements.orders.of(&tiles), depth: 0 };
        // The depth is the number of steps that it takes to walk down.
        let (mut state, mut block) = (start, self.placements.block(self.placements.number(occupied), hole));
        for depth in 0.. {
            let (wanted, mut nearer) = ((self.residue(block, state.order) + 3) % 4, None);
            self.placements.for_each_slide(self.placements.blocks[block], |from, to| {
                if nearer.is_none() {
                    let (next, number) = self.slide(state, from, to);
                    let block = self.placements.block(number, from);
                    nearer = (self.residue(block, next.order) == wanted).then_some((next, block));
                }
            });
            let Some(nearer) = nearer else {
                return (state.order == 0 && self.roots.contains(&block)).then_some(TileState { depth, ..start });
            };
            (state, block) = nearer;
        }
        None
    }

    fn residue(&self, block: usize, order: Order) -> u32 {
        let bit = self.bit(block, order);
        let is_odd = match self.placements.even_blocks {
            Some(even) => u32::from((block < even) != (self.roots[0] < even)),
            None => self.read(bit + self.words.len() * 32),
        };
        self.read(bit) * 2 + is_odd
    }

    #[inline(always)]
    fn bit(&self, block: usize, order: Order) -> usize {
        block * self.block_bits + order as usize
    }

    #[inline(always)]
    fn read(&self, bit: usize) -> u32 {
        (self.words[bit / 64] >> (bit % 64)) as u32 & 1
    }

    /// The first of three stages of a slide, each of which asks for the memory that the next will read.
    /// The depth is still the old one.
    #[inline(always)]
    pub fn slide(&self, state: TileState, from: Cell, to: Cell) -> (TileState, usize) {
        let (occupied, slots) = placements::slide(state.occupied, from, to);
        let order = self.placements.orders.after(state.order, slots);
        (TileState { occupied, order, ..state }, self.placements.number(occupied))
    }

    #[inline(always)]
    pub fn locate(&self, state: TileState, number: usize, hole: Cell) -> usize {
        let bit = self.bit(self.placements.block(number, hole), state.order);
        prefetch(&self.words, bit / 64);
        if let Some(low_bits) = self.low_bits {
            prefetch(&self.words, (low_bits + bit) / 64);
        }
        bit
    }

    #[inline(always)]
    pub fn depth(&self, state: TileState, bit: usize) -> u32 {
        let further = state.depth + 1;
        let low = match self.low_bits {
            Some(low_bits) => self.read(low_bits + bit),
            None => further & 1,
        };
        further - (further.wrapping_sub(self.read(bit) * 2 + low) & 3)
    }
}
