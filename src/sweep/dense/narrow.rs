//! The kernel for rows of at most 128 boards: a move is one permutation of the bits of each row.

use super::Source;
use super::factor::Listing;
use crate::Result;
use crate::interner::Interner;
use crate::machine::{Budget, Instructions, Reservation, prefetch};

pub(super) const WIDEST: usize = 128;
/// Sources are taken this many at a time, so that they stay in the cache while their rows are picked.
pub(super) const MOST_SOURCES: usize = 6;

/// For each bit of a row, the bit of the source's row that leads to it, or `NOWHERE`.
type Shuffle = [u8; WIDEST];

/// Byte shuffles give zero for an index with the top bit set.
const NOWHERE: u8 = 0x80;

/// Rows are packed to whole bytes, and read and written 16 bytes at a time.
pub(super) struct Narrow {
    pub listing: Listing,
    pub rows: usize,
    pub row_bytes: usize,
    pub shuffles: Vec<Shuffle>,
    /// Which shuffles move any bit. Most slides keep the order of the tiles.
    shuffles_bits: Vec<bool>,
    _reservation: Reservation,
}

impl Narrow {
    pub fn new(listing: Listing, rows: usize, actions: &Interner<u8>, budget: &Budget) -> Result<Self> {
        let _reservation = budget.reserve(actions.len() * WIDEST)?;
        let mut shuffles = vec![[NOWHERE; WIDEST]; actions.len()];
        listing.tabulate(actions, shuffles.as_flattened_mut(), WIDEST, |bit| bit as u8, budget)?;
        let shuffles_bits = shuffles.iter().map(|shuffle| !shuffle.is_sorted()).collect();
        Ok(Self { row_bytes: listing.len().div_ceil(8), listing, rows, shuffles, shuffles_bits, _reservation })
    }

    /// Writes to `found` the boards that any source leads to. `found` has slack, like a plane.
    pub fn gather(&self, sources: &mut [Source], found: &mut [u64], spare: &mut Vec<u64>, instructions: Instructions) {
        let (bytes, words) = (self.rows * self.row_bytes, (self.rows * self.row_bytes).div_ceil(8));
        // The sources that need the most work come first.
        let mut ends = [0; 2];
        for index in 0..sources.len() {
            let (moves_bits, moves_rows) = (self.shuffles_bits[sources[index].columns], !sources[index].keeps_rows);
            if moves_bits || moves_rows {
                sources.swap(index, ends[1]);
                sources.swap(ends[1], ends[usize::from(!moves_bits)]);
                ends = [ends[0] + usize::from(moves_bits), ends[1] + 1];
            }
        }
        let (by_row, whole) = sources.split_at(ends[1]);
        let add = |found: &mut [u64], more: &[u64]| {
            instructions.run(
                #[inline(always)]
                || found.iter_mut().zip(&more[..words]).for_each(|(word, more)| *word |= more),
            )
        };
        if by_row.is_empty() {
            found.fill(0);
        }
        for (index, batch) in by_row.chunks(MOST_SOURCES).enumerate() {
            // Rows are picked in no order, which the processor cannot foresee.
            batch.iter().for_each(|source| {
                (Source::PREFETCHED..words).step_by(8).for_each(|word| prefetch(source.words, word))
            });
            let (shuffled, straight) = batch.split_at(ends[0].saturating_sub(index * MOST_SOURCES).min(batch.len()));
            spare.resize(found.len(), 0);
            let target: &mut [u8] = bytemuck::cast_slice_mut(if index == 0 { found } else { spare });
            self.gather_rows([shuffled, straight], target, instructions);
            target[bytes..].fill(0);
            if index > 0 {
                add(found, spare);
            }
        }
        whole.iter().for_each(|source| add(found, source.words));
    }

    /// Writes each row of `found`, and perhaps rubbish after the last, from sources whose bits are
    /// shuffled and from those whose bits are not.
    fn gather_rows(&self, sources: [&[Source]; 2], found: &mut [u8], instructions: Instructions) {
        #[cfg(target_arch = "x86_64")]
        if super::x86::gather_rows(self, sources, found, instructions) {
            return;
        }
        let _ = instructions;
        found.fill(0);
        sources.into_iter().flatten().for_each(|source| self.add_portably(source, found));
    }

    /// Looks a row up four bits at a time.
    fn add_portably(&self, source: &Source, found: &mut [u8]) {
        let (mut targets, mut images) = ([0u128; WIDEST], [[0u128; 16]; WIDEST / 4]);
        for (bit, &from) in self.shuffles[source.columns][..self.listing.len()].iter().enumerate() {
            targets[usize::from(from)] = 1 << bit;
        }
        for (images, targets) in images.iter_mut().zip(targets.chunks(4)).take(2 * self.row_bytes) {
            (1..16usize)
                .for_each(|bits| images[bits] = images[bits & (bits - 1)] | targets[bits.trailing_zeros() as usize]);
        }
        let bytes: &[u8] = bytemuck::cast_slice(source.words);
        for (row, &from) in found.chunks_mut(self.row_bytes).zip(source.rows) {
            let from = bytes[from as usize * self.row_bytes..][..self.row_bytes].iter().zip(images.as_chunks::<2>().0);
            let moved = from.fold(0, |moved, (&byte, [low, high])| {
                moved | low[usize::from(byte & 15)] | high[usize::from(byte >> 4)]
            });
            row.iter_mut().zip(moved.to_le_bytes()).for_each(|(byte, moved)| *byte |= moved);
        }
    }
}
