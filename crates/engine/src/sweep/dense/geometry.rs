//! Which bit of a plane stands for which board.

use task::{Piece, Rearranging, Result};

use super::Work;
use super::blocks::Blocks;
use super::cosets::Cosets;
use super::factor::Listing;
use super::graph::Graph;
use super::layout::Purpose;
use super::narrow::Narrow;
use super::row_maps::RowMaps;
use super::short::{self, Short};
use super::subsets::Subsets;
use super::wide::Wide;
use crate::interner::Interner;
use crate::machine::{Budget, Reservation};
use crate::structure::{Survey, Symmetry};

const MOST_PADDING: u64 = 8 << 20;

/// The kernel that suits the length of a row.
pub(super) enum Columns {
    Narrow(Narrow),
    Short(Short),
    Wide(Wide),
    Cosets(Cosets),
}

impl Columns {
    /// Whether a row costs the same however many boards it has.
    pub fn moves_whole_rows(&self) -> bool {
        matches!(self, Self::Narrow(_) | Self::Cosets(_))
    }
}

/// Everything about a table that the sweep does not change.
pub(super) struct Geometry {
    pub task: Rearranging,
    pub survey: Survey,
    pub blocks: Graph,
    /// The identity is first.
    pub symmetries: Vec<Symmetry>,
    pub columns: Columns,
    /// On the columns.
    pub actions: Interner<u8>,
    /// The small puzzle and the rows, unless the blocks are cosets.
    factors: Option<(Blocks, Listing)>,
    pub row_maps: RowMaps,
    /// The boards in a row, and its bits with their padding.
    pub width: usize,
    pub row_bits: usize,
    pub block_words: usize,
    pub block_boards: u64,
    _reservation: Option<Reservation>,
}

impl Geometry {
    pub fn new(
        mut blocks: Blocks,
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: Survey,
        budget: &Budget,
    ) -> Result<Self> {
        let parts: Vec<_> = roots.iter().filter_map(|root| blocks.take_apart(root, task, &survey)).collect();
        let layout = &blocks.layout;
        let listing = |side: usize, factor| {
            let seeds: Vec<_> = parts.iter().map(|(_, tuples)| tuples[side].clone()).collect();
            Listing::new(factor, &layout.classes, &seeds, &blocks.actions[side], budget)
        };
        let rows = listing(1, &layout.rows)?;
        let entries = blocks.actions[1].len() * rows.len();
        let _reservation = Some(budget.reserve(entries * 4)?);
        let mut row_images = vec![0; entries];
        rows.tabulate(&blocks.actions[1], &mut row_images, rows.len(), |row| row, budget)?;

        let (width, row_bits, columns) = if layout.columns.is_narrow() {
            let narrow = Narrow::new(listing(0, &layout.columns)?, rows.len(), &blocks.actions[0], budget)?;
            (narrow.listing.len(), narrow.row_bytes * 8, Columns::Narrow(narrow))
        } else {
            let ones = layout.columns.sorted_tuple(&layout.classes).iter().map(|&digit| usize::from(digit)).sum();
            let subsets = Subsets::new(layout.columns.slots, ones);
            let is_short = subsets.slots <= short::MOST_SLOTS && !budget.tuning().acts_large;
            (
                subsets.len,
                subsets.len.next_multiple_of(64),
                if is_short { Columns::Short(Short::new(subsets)) } else { Columns::Wide(Wide::new(subsets, budget)) },
            )
        };
        let mut block_words = (rows.len() * row_bits).div_ceil(64);
        if let Columns::Narrow(narrow) = &columns {
            let keeps_bits: Vec<bool> = narrow.shuffles.iter().map(|shuffle| shuffle.is_sorted()).collect();
            let keeps_rows: Vec<bool> = row_images.chunks(rows.len()).map(<[_]>::is_sorted).collect();
            blocks.graph.sort_edges(|[columns, rows]| {
                match (keeps_bits[columns as usize], keeps_rows[rows as usize]) {
                    (false, _) => Work::ShuffleBits,
                    (true, false) => Work::PickRows,
                    (true, true) => Work::Copy,
                }
            });
            // Whole cache lines are quicker, where they cost little.
            let padding = block_words.next_multiple_of(8) - block_words;
            // A census on disk may resume with other memory.
            let most = if blocks.layout.purpose == Purpose::Disk { 0 } else { MOST_PADDING.min(budget.memory / 64) };
            if padding * 8 <= block_words && (3 * 8 * padding * blocks.len()) as u64 <= most {
                block_words += padding;
            }
        }
        Ok(Self {
            task: task.clone(),
            survey,
            blocks: std::mem::take(&mut blocks.graph),
            symmetries: blocks.layout.symmetries.clone(),
            actions: std::mem::replace(&mut blocks.actions[0], Interner::new(0)),
            columns,
            row_maps: RowMaps::new(row_images, rows.len()),
            width,
            row_bits,
            block_words,
            block_boards: (rows.len() * width) as u64,
            factors: Some((blocks, rows)),
            _reservation,
        })
    }

    pub fn of_cosets((cosets, blocks): (Cosets, Graph), task: &Rearranging, survey: Survey) -> Self {
        Self {
            task: task.clone(),
            survey,
            blocks,
            symmetries: vec![Symmetry::identity(task)],
            actions: Interner::new(0),
            factors: None,
            row_maps: RowMaps::new(vec![0], 1),
            width: cosets.width,
            row_bits: 64,
            block_words: cosets.rows,
            block_boards: (cosets.rows * cosets.width) as u64,
            columns: Columns::Cosets(cosets),
            _reservation: None,
        }
    }

    /// The bit of `board`. `None` if it has none, because it cannot be reached.
    pub fn place(&self, board: &[Piece]) -> Option<usize> {
        let (blocks, rows) = match (&self.columns, &self.factors) {
            (Columns::Cosets(cosets), _) => return cosets.place(board),
            (_, factors) => factors.as_ref()?,
        };
        let (block, [column, row]) = blocks.take_apart(board, &self.task, &self.survey)?;
        let column = match &self.columns {
            Columns::Narrow(narrow) => narrow.listing.number(&column)?,
            _ => self.subsets()?.number(column.iter().rev().fold(0, |pattern, &digit| pattern << 1 | u64::from(digit))),
        };
        Some(block * self.block_words * 64 + rows.number(&row)? * self.row_bits + column)
    }

    /// Where the columns are two kinds of piece on many cells.
    pub fn subsets(&self) -> Option<&Subsets> {
        match &self.columns {
            Columns::Short(Short { subsets, .. }) | Columns::Wide(Wide { subsets, .. }) => Some(subsets),
            Columns::Narrow(_) | Columns::Cosets(_) => None,
        }
    }

    pub fn board(&self, place: usize) -> Vec<Piece> {
        let (block, inside) = (place / (self.block_words * 64), place % (self.block_words * 64));
        let column = match &self.columns {
            Columns::Cosets(cosets) => return cosets.board(place),
            Columns::Narrow(narrow) => narrow.listing.tuple(inside % self.row_bits).to_vec(),
            Columns::Short(Short { subsets, .. }) | Columns::Wide(Wide { subsets, .. }) => {
                let pattern = subsets.run(0).pattern(inside % self.row_bits);
                (0..subsets.slots).map(|slot| (pattern >> slot) as u8 & 1).collect()
            }
        };
        let together = |(blocks, rows): &(Blocks, Listing)| {
            blocks.put_together(block, [&column, rows.tuple(inside / self.row_bits)], &self.survey)
        };
        self.factors.as_ref().map(together).unwrap_or_default()
    }
}
