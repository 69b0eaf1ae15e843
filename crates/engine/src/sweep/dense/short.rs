//! The kernel for two kinds of identical piece on at most 16 cells.
//!
//! A row's boards are listed as 16-bit patterns, a move shifts the bits of a whole vector of them
//! at once, and one small table gives each result's place in the row.

use super::subsets::Subsets;
use super::{Source, Target, set_bits};
use crate::interner::Interner;
use crate::machine::Instructions;

pub(super) const MOST_SLOTS: usize = 16;
/// Patterns are worked on this many at a time. Lists have this much slack.
const LANES: usize = 32;

/// Indexed by any `u16`, so that no look-up needs a bounds check.
type ByPattern<T> = Box<[T; 1 << 16]>;

fn zeroed<T: bytemuck::Pod>() -> ByPattern<T> {
    vec![T::zeroed(); 1 << 16].try_into().unwrap_or_else(|_| unreachable!("the length is right"))
}

/// Rows are padded to whole words.
pub(super) struct Short {
    pub subsets: Subsets,
    pub row_words: usize,
    /// By place in the row, padded like it.
    patterns: Vec<u16>,
    places: ByPattern<u16>,
}

pub(super) struct Scratch {
    /// A byte for each board of the row: storing one is quicker than setting a bit.
    marks: ByPattern<u8>,
    listed: Vec<u16>,
    moved: Vec<u16>,
}

impl Short {
    pub fn new(subsets: Subsets) -> Self {
        let (row_words, mut places, mut run) = (subsets.len.div_ceil(64), zeroed(), subsets.run(0));
        let mut patterns: Vec<u16> = (0..subsets.len).map(|place| run.pattern(place) as u16).collect();
        patterns.iter().zip(0..).for_each(|(&pattern, place)| places[usize::from(pattern)] = place);
        patterns.resize(row_words * 64, 0);
        Self { subsets, row_words, patterns, places }
    }

    /// Writes to `found` at least the unseen boards that any source leads to.
    pub fn gather(
        &self,
        actions: &Interner<u8>,
        sources: &[Source],
        target: &Target,
        found: &mut [u64],
        scratch: &mut Option<Scratch>,
        instructions: Instructions,
    ) {
        let list = || vec![0; self.patterns.len() + LANES];
        let scratch = scratch.get_or_insert_with(|| Scratch { marks: zeroed(), listed: list(), moved: list() });
        let looks_back = target.looks_back(sources);
        instructions.run(
            #[inline(always)]
            || {
                for (row, found) in found.chunks_exact_mut(self.row_words).enumerate() {
                    let rows = sources.iter().map(|source| {
                        (
                            &source.words[source.rows[row] as usize * self.row_words..][..self.row_words],
                            actions.get(source.columns),
                        )
                    });
                    if looks_back {
                        target.unseen_words(row * self.row_words, 0, self.subsets.len, found);
                        self.look_back(rows, found, scratch, instructions);
                    } else {
                        self.push(rows, found, scratch, instructions);
                    }
                }
            },
        );
    }

    /// Lists the patterns of the boards in `row`, and counts them.
    #[inline(always)]
    fn list(&self, row: &[u64], listed: &mut [u16], instructions: Instructions) -> usize {
        if let Some(count) = super::vectors::select(&self.patterns, row, listed, instructions) {
            return count;
        }
        let mut count = 0;
        for (&word, patterns) in row.iter().zip(self.patterns.as_chunks::<64>().0) {
            for bit in set_bits(word) {
                listed[count] = patterns[bit % 64];
                count += 1;
            }
        }
        count
    }

    #[inline(always)]
    fn push<'a>(
        &self,
        sources: impl Iterator<Item = (&'a [u64], &'a [u8])>,
        found: &mut [u64],
        Scratch { marks, listed, moved }: &mut Scratch,
        instructions: Instructions,
    ) {
        let (marks, places) = (&mut **marks, &*self.places);
        for (row, action) in sources {
            let count = self.list(row, listed, instructions);
            self.shift(action, true, listed, count, moved);
            for &pattern in &moved[..count] {
                marks[usize::from(places[usize::from(pattern)])] = 1;
            }
        }
        super::pack_marks(marks, found);
    }

    /// `found` holds the unseen boards. Those that no source leads to are taken out.
    #[inline(always)]
    fn look_back<'a>(
        &self,
        sources: impl Iterator<Item = (&'a [u64], &'a [u8])>,
        found: &mut [u64],
        Scratch { listed, moved, .. }: &mut Scratch,
        instructions: Instructions,
    ) {
        let (mut waiting, places, listed) = (self.list(found, listed, instructions), &*self.places, &mut listed[..]);
        for (row, action) in sources {
            self.shift(action, false, listed, waiting, moved);
            let mut kept = 0;
            for (index, &pattern) in moved[..waiting].iter().enumerate() {
                let place = usize::from(places[usize::from(pattern)]);
                listed[kept] = listed[index];
                kept += (!row[place / 64] >> (place % 64)) as usize & 1;
            }
            waiting = kept;
        }
        for place in listed[..waiting].iter().map(|&pattern| usize::from(places[usize::from(pattern)])) {
            found[place / 64] &= !(1 << (place % 64));
        }
    }

    /// Applies `action` (see `Factor::action_length`), or its inverse, to the first `count` patterns.
    #[inline(always)]
    fn shift(&self, action: &[u8], is_inverse: bool, patterns: &[u16], count: usize, moved: &mut [u16]) {
        let slots = self.subsets.slots;
        // Bits that go equally far round the 16 go together.
        let (mut masks, mut distances) = ([0u16; 16], 0);
        for (slot, &from) in action[..slots].iter().enumerate() {
            let (from, to) = if is_inverse { (slot, usize::from(from)) } else { (usize::from(from), slot) };
            masks[(16 + to - from) % 16] |= 1 << to;
            distances |= 1 << ((16 + to - from) % 16);
        }
        let exchange = if action[slots] == 1 { u16::MAX >> (16 - slots) } else { 0 };
        let vectors = patterns.as_chunks::<LANES>().0.iter().zip(moved.as_chunks_mut::<LANES>().0);
        for (patterns, moved) in vectors.take(count.div_ceil(LANES)) {
            let mut sum = [exchange; LANES];
            for distance in set_bits(distances) {
                for (sum, pattern) in sum.iter_mut().zip(patterns) {
                    *sum ^= pattern.rotate_left(distance as u32) & masks[distance % 16];
                }
            }
            *moved = sum;
        }
    }
}
