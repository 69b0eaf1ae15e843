//! The dense kernels in AVX2 and AVX-512.
//!
//! To permute the bits of a row: copy the row into every 16-byte lane, shuffle to each byte of the
//! vector the byte that holds its bit, mask that bit, and collect which bytes are not zero.

use std::arch::x86_64::*;

use bytemuck::{cast, pod_read_unaligned};

use super::Source;
use super::narrow::Narrow;
use crate::machine::Instructions;

/// Does what `Narrow::gather` describes, if `instructions` has vectors for it.
pub(super) fn gather_narrow(narrow: &Narrow, sources: &[Source], found: &mut [u8], instructions: Instructions) -> bool {
    let is_short = narrow.row_bytes <= 8;
    // SAFETY: an `Instructions` only claims what the processor was found to have.
    unsafe {
        match (instructions.has_avx512(), instructions.has_avx2(), is_short) {
            (true, _, true) => gather_avx512::<1, 8>(narrow, sources, found),
            (true, _, false) => gather_avx512::<2, 8>(narrow, sources, found),
            (_, true, true) => gather_avx2::<2, 4>(narrow, sources, found),
            (_, true, false) => gather_avx2::<4, 2>(narrow, sources, found),
            _ => return false,
        }
    }
    true
}

/// Sources are taken this many at a time, so that their shuffles fit on the stack.
const BATCH: usize = 24;
const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

#[inline(always)]
fn load_row(source: &Source, row: usize, row_bytes: usize) -> __m128i {
    let start = source.rows[row] as usize * row_bytes;
    pod_read_unaligned(&bytemuck::cast_slice(source.words)[start..start + 16])
}

/// Rows overlap, so they must be stored in order; or added to what earlier batches found.
#[inline(always)]
fn store_row(found: &mut [u8], start: usize, row: u128, is_first_batch: bool) {
    let place = &mut found[start..start + 16];
    let earlier = if is_first_batch { 0 } else { pod_read_unaligned::<u128>(place) };
    place.copy_from_slice(&(row | earlier).to_le_bytes());
}

/// The two instruction sets differ only in the width of a vector and the names of its operations.
macro_rules! gather {
    ($name:ident, $features:literal, $vector:ty, $broadcast:ident, $shuffle:ident, $shift:ident, $splat:ident, $and:ident, $or:ident, $nonzero:expr) => {
        /// A row takes `VECTORS` vectors, and `ROWS` rows are worked on at once.
        #[target_feature(enable = $features)]
        fn $name<const VECTORS: usize, const ROWS: usize>(narrow: &Narrow, sources: &[Source], found: &mut [u8]) {
            const LANES: usize = size_of::<$vector>();
            let (rows, row_bytes, zero) = (sources[0].rows.len(), narrow.row_bytes, $splat(0));
            for (batch, sources) in sources.chunks(BATCH).enumerate() {
                // For each source and vector: which byte of the row each bit is in, and its mask there.
                let mut shuffles = [std::mem::MaybeUninit::<[[$vector; 2]; VECTORS]>::uninit(); BATCH];
                for (shuffle, source) in shuffles.iter_mut().zip(sources) {
                    let mut vectors = [[zero; 2]; VECTORS];
                    for (vector, bits) in vectors.iter_mut().zip(narrow.shuffles[source.columns].chunks(LANES)) {
                        let bits: $vector = pod_read_unaligned(bits);
                        let masks = $shuffle($broadcast(cast(BITS)), $and(bits, $splat(0x87_u8 as i8)));
                        *vector = [$and($shift::<3>(bits), $splat(15)), masks];
                    }
                    shuffle.write(vectors);
                }
                let mut gather_rows = |first: usize, count: usize| {
                    let mut sums = [[zero; VECTORS]; ROWS];
                    for (shuffle, source) in shuffles.iter().zip(sources) {
                        // SAFETY: the loop above wrote one shuffle for each source.
                        let shuffle = unsafe { shuffle.assume_init_ref() };
                        for (row, sum) in sums.iter_mut().enumerate().take(count) {
                            let bytes = $broadcast(load_row(source, first + row, row_bytes));
                            for (sum, &[places, masks]) in sum.iter_mut().zip(shuffle) {
                                *sum = $or(*sum, $and($shuffle(bytes, places), masks));
                            }
                        }
                    }
                    for (row, sum) in sums.iter().enumerate().take(count) {
                        let mut bits = 0;
                        for (index, &vector) in sum.iter().enumerate() {
                            bits |= u128::from($nonzero(vector)) << (index * LANES);
                        }
                        store_row(found, (first + row) * row_bytes, bits, batch == 0);
                    }
                };
                for group in 0..rows / ROWS {
                    gather_rows(group * ROWS, ROWS);
                }
                for row in rows - rows % ROWS..rows {
                    gather_rows(row, 1);
                }
            }
        }
    };
}

gather!(
    gather_avx512,
    "avx512bw",
    __m512i,
    _mm512_broadcast_i32x4,
    _mm512_shuffle_epi8,
    _mm512_srli_epi16,
    _mm512_set1_epi8,
    _mm512_and_si512,
    _mm512_or_si512,
    |vector| _mm512_test_epi8_mask(vector, vector)
);
gather!(
    gather_avx2,
    "avx2",
    __m256i,
    _mm256_broadcastsi128_si256,
    _mm256_shuffle_epi8,
    _mm256_srli_epi16,
    _mm256_set1_epi8,
    _mm256_and_si256,
    _mm256_or_si256,
    |vector| !_mm256_movemask_epi8(_mm256_cmpeq_epi8(vector, _mm256_setzero_si256())) as u32
);
