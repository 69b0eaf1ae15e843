//! The kernel for rows of at most 128 boards: a move is one permutation of the bits of each row.

use task::Result;

use super::factor::Listing;
use super::{Source, Work};
use crate::interner::Interner;
use crate::machine::{Budget, Instructions, Reservation, prefetch};

pub(super) const WIDEST: usize = 128;
/// Sources are taken this many at a time, so that they stay in the cache while their rows are picked.
pub(super) const MOST_SOURCES: usize = 6;

/// For each bit of a row, the bit of the source's row that leads to it, or `NOWHERE`.
pub(super) type Shuffle = [u8; WIDEST];

/// Where each row has a shuffle of its own: the source's row that leads to it, and the number of that shuffle.
/// Shuffle 0 leaves the columns as they are.
#[derive(Clone, Copy)]
pub(super) struct RowStep {
    pub row: u16,
    pub shuffle: u16,
}

/// Byte shuffles give zero for an index with the top bit set.
pub(super) const NOWHERE: u8 = 0x80;

/// Rows are packed to whole bytes, and read and written 16 bytes at a time.
pub(super) struct Narrow {
    pub listing: Listing,
    pub rows: usize,
    pub row_bytes: usize,
    pub shuffles: Vec<Shuffle>,
    _reservation: Reservation,
}

impl Narrow {
    pub fn new(listing: Listing, rows: usize, actions: &Interner<u8>, budget: &Budget) -> Result<Self> {
        let _reservation = budget.reserve(actions.len() * WIDEST)?;
        let mut shuffles = vec![[NOWHERE; WIDEST]; actions.len()];
        listing.tabulate(actions, shuffles.as_flattened_mut(), WIDEST, |bit| bit as u8, budget)?;
        Ok(Self { row_bytes: listing.len().div_ceil(8), listing, rows, shuffles, _reservation })
    }

    /// Writes to the first `words` of `found` the boards that any source leads to. It has slack
    /// after those, like a plane. The sources are in order of their work.
    #[inline(always)]
    pub fn gather(
        &self,
        sources: &[Source],
        found: &mut [u64],
        words: usize,
        spare: &mut Vec<u64>,
        instructions: Instructions,
    ) {
        let count = |sources: &[Source], work| sources.iter().filter(|source| source.work <= work).count();
        let (by_row, mut whole) = sources.split_at(count(sources, Work::PickRows));
        if let ([], [first, rest @ ..]) = (by_row, whole) {
            found[..words].copy_from_slice(&first.words[..words]);
            whole = rest;
        }
        for (index, batch) in by_row.chunks(MOST_SOURCES).enumerate() {
            // Rows are picked in no order, which the processor cannot foresee.
            for source in batch {
                (Source::PREFETCHED..words).step_by(8).for_each(|word| prefetch(source.words, word));
            }
            spare.resize(found.len(), 0);
            let target: &mut [u8] = bytemuck::cast_slice_mut(if index == 0 { found } else { spare });
            self.gather_rows(batch.split_at(count(batch, Work::ShuffleBits)).into(), target, instructions);
            target[self.rows * self.row_bytes..][..16].fill(0);
            if index > 0 {
                add(&mut found[..words], spare);
            }
        }
        for source in whole {
            add(&mut found[..words], source.words);
        }
    }

    /// Writes each row of `found`, and perhaps up to 16 bytes of rubbish after the last, from sources whose bits are
    /// shuffled and from those whose bits are not.
    fn gather_rows(&self, sources: [&[Source]; 2], found: &mut [u8], instructions: Instructions) {
        if super::vectors::gather_rows(self, sources, found, instructions) {
            return;
        }
        found.fill(0);
        sources.into_iter().flatten().for_each(|source| self.add_portably(source, found));
    }

    fn add_portably(&self, source: &Source, found: &mut [u8]) {
        let (map, bytes): (_, &[u8]) =
            (RowMap::new(&self.shuffles[source.columns]), bytemuck::cast_slice(source.words));
        for (row, &from) in found.chunks_mut(self.row_bytes).zip(&*source.rows) {
            let moved = map.apply(&bytes[from as usize * self.row_bytes..][..self.row_bytes]);
            row.iter_mut().zip(moved.to_le_bytes()).for_each(|(byte, moved)| *byte |= moved);
        }
    }
}

/// A shuffle that looks a row up four bits at a time, for a processor without vectors.
pub(super) struct RowMap([[u128; 16]; WIDEST / 4]);

impl RowMap {
    pub fn new(shuffle: &Shuffle) -> Self {
        let (mut targets, mut images) = ([0u128; WIDEST], [[0u128; 16]; WIDEST / 4]);
        let width = shuffle.iter().take_while(|&&from| from != NOWHERE).count();
        for (bit, &from) in shuffle[..width].iter().enumerate() {
            targets[usize::from(from)] = 1 << bit;
        }
        for (images, targets) in images.iter_mut().zip(targets.chunks(4)).take(width.div_ceil(4)) {
            (1..16usize)
                .for_each(|bits| images[bits] = images[bits & (bits - 1)] | targets[bits.trailing_zeros() as usize]);
        }
        Self(images)
    }

    pub fn apply(&self, row: &[u8]) -> u128 {
        row.iter()
            .zip(self.0.as_chunks::<2>().0)
            .fold(0, |moved, (&byte, [low, high])| moved | low[usize::from(byte & 15)] | high[usize::from(byte >> 4)])
    }
}

#[inline(always)]
fn add(words: &mut [u64], more: &[u64]) {
    for (word, more) in words.iter_mut().zip(more) {
        *word |= more;
    }
}
