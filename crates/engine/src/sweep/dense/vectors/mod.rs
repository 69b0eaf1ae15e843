//! The parts of the dense kernels that use vectors. Each function says whether this processor has any for it.
//!
//! To permute the bits of a row: copy the row into every 16-byte lane, shuffle to each byte of the
//! vector the byte that holds its bit, mask that bit, and collect which bytes are not zero.
//!
//! `kernels` has the algorithms, once. The module of each instruction set gives the few operations that they use.

// A processor that has no module here uses none of this, and calls of WebAssembly's vectors are not unsafe.
#![allow(unused_unsafe)]
#![cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32")), allow(unused))]

#[macro_use]
mod kernels;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "wasm32")]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::Pod;

use super::Source;
use super::narrow::{MOST_SOURCES, Narrow, RowStep, Shuffle};
use super::row_maps::RowImages;
use crate::machine::{InstructionSet, Instructions};

macro_rules! dispatch {
    ($instructions:expr, $($call:tt)*) => {
        // SAFETY: an `Instructions` only claims what the processor was found to have.
        unsafe {
            match $instructions.set() {
                InstructionSet::Portable => None,
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx2 => Some(x86::avx2::$($call)*),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx512 => Some(x86::avx512::$($call)*),
                #[cfg(target_arch = "aarch64")]
                InstructionSet::Neon => Some(neon::$($call)*),
                #[cfg(target_arch = "wasm32")]
                InstructionSet::Simd128 => Some(simd128::$($call)*),
            }
        }
    };
}

/// Does what `Narrow::gather_rows` describes.
pub(super) fn gather_rows(
    narrow: &Narrow,
    sources: [&[Source]; 2],
    found: &mut [u8],
    instructions: Instructions,
) -> bool {
    let mut readers = [Reader::NONE; MOST_SOURCES];
    for (reader, source) in readers.iter_mut().zip(sources.into_iter().flatten()) {
        *reader = Reader::new(source, narrow.row_bytes);
    }
    let sources = readers[..sources[0].len() + sources[1].len()].split_at(sources[0].len()).into();
    dispatch!(instructions, gather_rows(narrow, sources, found)).is_some()
}

/// Adds to each row of `found` the row of `source` that its step names, shuffled as that says. A row has one or two words.
#[inline(always)]
pub(super) fn gather_steps<const WORDS: usize>(
    source: &[[u64; WORDS]],
    steps: &[RowStep],
    shuffles: &[Shuffle],
    found: &mut [[u64; WORDS]],
    instructions: Instructions,
) -> bool {
    dispatch!(instructions, gather_steps(source, steps, shuffles, found)).is_some()
}

/// Copies to `selected` each of `items` whose bit is set, and counts them. It may write 32 items too many.
#[inline(always)]
pub(super) fn select(items: &[u16], bits: &[u64], selected: &mut [u16], instructions: Instructions) -> Option<usize> {
    dispatch!(instructions, select(items, bits, selected))
}

const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// A source that has 16 bytes to read from the start of each row that its map names. Only `new` makes one with rows.
#[derive(Clone, Copy)]
struct Reader<'a> {
    words: &'a [u64],
    rows: &'a [u32],
    row_bytes: usize,
    columns: usize,
}

impl<'a> Reader<'a> {
    const NONE: Self = Self { words: &[], rows: &[], row_bytes: 0, columns: 0 };

    #[inline(always)]
    fn new(source: &'a Source, row_bytes: usize) -> Self {
        let rows: &RowImages = &source.rows;
        assert!(rows.len() * row_bytes + 16 <= size_of_val(source.words));
        Self { words: source.words, rows, row_bytes, columns: source.columns }
    }

    /// The 16 bytes from the start of each row that leads to `COUNT` rows from `first` on.
    #[inline(always)]
    fn load<Row: Pod, const COUNT: usize>(&self, first: usize) -> [Row; COUNT] {
        const { assert!(size_of::<Row>() == 16) };
        let mut loaded = [Row::zeroed(); COUNT];
        for (bytes, &row) in loaded.iter_mut().zip(&self.rows[first..first + COUNT]) {
            let offset = row as usize * self.row_bytes;
            // SAFETY: an entry of `RowImages` is less than its length, and `new` checked the words against that.
            *bytes = unsafe { self.words.as_ptr().byte_add(offset).cast::<Row>().read_unaligned() };
        }
        loaded
    }
}

/// For each byte, the shuffle that brings the 16-bit items of its set bits to the front.
static SELECTIONS: [[u16; 8]; 256] = {
    let (mut selections, mut index) = ([[0; 8]; 256], 0usize);
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 == 1 {
            selections[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = 0x0100 + 0x0202 * bit as u16;
        }
        index += 1;
    }
    selections
};
