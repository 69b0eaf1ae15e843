//! The dense store: bitmaps over a perfect ranking, moved a whole word at a time.
//!
//! Merging a few kinds of piece into one leaves a much smaller puzzle. Each board of that puzzle
//! is a *block* of real boards, which differ only in the order of the merged pieces (or in their
//! twists). Two such *factors* give a block its rows and columns. A move takes a whole block to
//! another, permuting its rows and its columns, so the sweep never ranks a single board.
//!
//! `factors` chooses them, `blocks` works out the small puzzle, and `table` sweeps it with the kernel that suits
//! the length of a row: `narrow`, `short` or `wide`. Where the moves reach few of the arrangements, the blocks are
//! `cosets` of a subgroup instead.
//! `bands` does the same on disk. `pattern` and `tiles` make the tables that guide a search.

mod band_pass;
mod bands;
mod blocks;
mod classes;
mod cosets;
mod factor;
mod factors;
mod gather;
mod geometry;
mod graph;
mod layout;
mod narrow;
mod paths;
mod pattern;
mod plan;
mod row_maps;
mod short;
mod subsets;
mod table;
mod tiles;
#[allow(unsafe_code)]
mod vectors;
mod wide;

pub use bands::Bands;
pub use layout::Layout;
pub use pattern::{PatternState, PatternTable};
pub use plan::Plan;
pub use table::Table;
pub use tiles::OneHole;
pub use tiles::{Cells, Placements, SlideGraph, TileGoal, TileState, TileTable};

use super::set_bits;

/// What it takes to move a block's boards along an edge. Most slides keep the order of the tiles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    ShuffleBits,
    PickRows,
    Copy,
}

/// A block that leads to the one being worked on.
#[derive(Clone, Copy)]
struct Source<'a> {
    block: usize,
    /// The bitmap from this block's first word to the end of the plane, which has slack.
    words: &'a [u64],
    /// How many boards this block has in that plane.
    count: &'a u64,
    /// The number of the action on the columns.
    columns: usize,
    /// For each row of the block being worked on, the row of this one that leads to it.
    rows: row_maps::RowImages<'a>,
    work: Work,
}

impl Source<'_> {
    /// How many of a source's words are asked for while the block before is worked on.
    const PREFETCHED: usize = 256;
}

/// The block being worked on.
struct Target<'a> {
    /// Its words in each plane.
    planes: [&'a [u64]; 3],
    unseen: u64,
}

impl Target<'_> {
    /// Late in the sweep, it is less work to ask of each unseen board whether anything leads to it.
    fn looks_back(&self, sources: &[Source]) -> bool {
        let pushed: u64 = sources.iter().map(|source| source.count).sum();
        self.unseen * (sources.len() as u64 + 2) < pushed * 3 / 2
    }

    /// Writes the unseen boards of the row that starts at word `row` and has `width` boards, from its word `first` on.
    #[inline(always)]
    fn unseen_words(&self, row: usize, first: usize, width: usize, unseen: &mut [u64]) {
        let [a, b, c] = self.planes.map(|plane| &plane[row + first..][..unseen.len()]);
        for (index, word) in unseen.iter_mut().enumerate() {
            *word = !(a[index] | b[index] | c[index]) & (u64::MAX >> ((first + index + 1) * 64).saturating_sub(width));
        }
    }
}

/// Turns bytes that are 0 or 1 into the bits of `words`, and clears them.
#[inline(always)]
fn pack_marks(marks: &mut [u8], words: &mut [u64]) {
    for (word, marks) in words.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
        // The product gathers the low bit of each of eight bytes into its top byte.
        let byte = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        *word = marks.as_chunks::<8>().0.iter().rev().fold(0, |word, eight| word << 8 | byte(eight));
        marks.fill(0);
    }
}
