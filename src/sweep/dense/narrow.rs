//! The kernel for rows of at most 128 boards: a move is one permutation of the bits of each row.

use super::Source;
use super::factor::Listing;
use crate::Result;
use crate::interner::Interner;
use crate::machine::{Budget, Instructions, Reservation};

pub(super) const WIDEST: usize = 128;

/// For each bit of a row, the bit of the source's row that leads to it, or `NOWHERE`.
pub(super) type Shuffle = [u8; WIDEST];

/// Byte shuffles give zero for an index with the top bit set.
const NOWHERE: u8 = 0x80;

/// Rows are packed to whole bytes, and read and written 16 bytes at a time.
pub(super) struct Narrow {
    pub listing: Listing,
    pub row_bytes: usize,
    pub shuffles: Vec<Shuffle>,
    _reservation: Reservation,
}

impl Narrow {
    pub fn new(listing: Listing, actions: &Interner<u8>, budget: &Budget) -> Result<Self> {
        let _reservation = budget.reserve(actions.len() * WIDEST)?;
        let mut shuffles = vec![[NOWHERE; WIDEST]; actions.len()];
        listing.tabulate(actions, shuffles.as_flattened_mut(), WIDEST, |bit| bit as u8, budget)?;
        Ok(Self { row_bytes: listing.len().div_ceil(8), listing, shuffles, _reservation })
    }

    /// Writes to `found` the boards that any source leads to. It may write zeros 16 bytes past them.
    pub fn gather(&self, sources: &[Source], found: &mut [u8], instructions: Instructions) {
        #[cfg(target_arch = "x86_64")]
        if super::x86::gather_narrow(self, sources, found, instructions) {
            return;
        }
        let _ = instructions;
        self.gather_portably(sources, found);
    }

    /// Looks a row up four bits at a time.
    fn gather_portably(&self, sources: &[Source], found: &mut [u8]) {
        found.fill(0);
        let mut images = [[0u128; 16]; WIDEST / 4];
        for source in sources {
            let mut targets = [0u128; WIDEST];
            for (bit, &from) in self.shuffles[source.columns][..self.listing.len()].iter().enumerate() {
                targets[usize::from(from)] = 1 << bit;
            }
            for (images, targets) in images.iter_mut().zip(targets.chunks(4)).take(2 * self.row_bytes) {
                (1..16usize).for_each(|bits| {
                    images[bits] = images[bits & (bits - 1)] | targets[bits.trailing_zeros() as usize]
                });
            }
            let bytes: &[u8] = bytemuck::cast_slice(source.words);
            for (row, &from) in found.chunks_mut(self.row_bytes).zip(source.rows) {
                let from =
                    bytes[from as usize * self.row_bytes..][..self.row_bytes].iter().zip(images.as_chunks::<2>().0);
                let moved = from.fold(0, |moved, (&byte, [low, high])| {
                    moved | low[usize::from(byte & 15)] | high[usize::from(byte >> 4)]
                });
                row.iter_mut().zip(moved.to_le_bytes()).for_each(|(byte, moved)| *byte |= moved);
            }
        }
    }
}
