//! Drops the repeats among peg boards with a bitmap, where that is smaller than a hash table.
//!
//! All the children of a layer have one number of pegs and one position class, and few boards
//! have both. They are numbered in order: a table for a key's high bits gives the start of a run,
//! and a table for its low bits the place in that run.

use task::{HOLE, PEG, Result};

use super::expander::Children;
use super::{Expander, Layer, Run};
use crate::machine::{Budget, Words, prefetch};
use crate::structure::PositionClasses;

const MOST_LOW_BITS: usize = 18;
const MOST_HIGH_BITS: usize = 22;
/// A board has up to 16 classes unless it is full of gaps; more than that are merged.
const CLASSES: usize = 64;
const LOOKAHEAD: usize = 32;

pub(super) struct PegSieve {
    /// Keys fill their word from the top.
    unused_bits: usize,
    low_bits: usize,
    /// The low bits that occur, by their number of pegs and class.
    lows: Vec<Vec<u32>>,
    /// The place of each in its list.
    places: Vec<u16>,
    /// For each value of the high bits: where its run starts, and which list of `lows` it goes with.
    starts: Vec<u32>,
    lists: Vec<u16>,
    words: usize,
}

impl PegSieve {
    /// A sieve for the children of `layer`, if it beats a table for `expected` keys.
    pub fn new(layer: &Layer, expander: &Expander, expected: usize, budget: &Budget) -> Option<Self> {
        let (task, keys) = (&expander.task.jumping()?, &expander.keys);
        let (cells, parent) = (task.cells(), layer.keys().next()?);
        let low_bits = (cells / 2).min(MOST_LOW_BITS);
        let high_bits = cells - low_bits;
        if !task.is_graded()
            || task.ending.is_some()
            || high_bits > MOST_HIGH_BITS
            || (expected < 1 << high_bits && !budget.tuning().acts_large)
        {
            return None;
        }
        let is_forwards = !task.is_backwards();
        let pegs =
            if is_forwards { parent[0].count_ones().checked_sub(1)? } else { parent[0].count_ones() + 1 } as usize;
        let (classes, class) =
            (PositionClasses::new(task), |classes: &PositionClasses, board: &[_]| classes.of(board) as usize % CLASSES);
        let lone =
            |bit: usize| (0..cells).map(|cell| if cell == cells - 1 - bit { PEG } else { HOLE }).collect::<Vec<_>>();
        let classes_of = |bits: std::ops::Range<usize>| {
            bits.fold(vec![0], |known: Vec<usize>, bit| {
                let own = class(&classes, &lone(bit));
                known.iter().copied().chain(known.iter().map(|class| class ^ own)).collect()
            })
        };

        // The last list stays empty, for high bits that no low bits complete.
        let mut lows = vec![Vec::new(); (low_bits + 1) * CLASSES + 1];
        let mut places = Vec::with_capacity(1 << low_bits);
        for (low, class) in classes_of(0..low_bits).into_iter().enumerate() {
            let list = &mut lows[low.count_ones() as usize * CLASSES + class];
            places.push(list.len() as u16);
            list.push(low as u32);
        }
        let wanted = class(&classes, &keys.board(parent));
        let (mut starts, mut lists, mut count) = (Vec::new(), Vec::new(), 0);
        for (high, class) in classes_of(low_bits..cells).into_iter().enumerate() {
            let list = pegs
                .checked_sub(high.count_ones() as usize)
                .map_or(usize::MAX, |rest| rest * CLASSES + (class ^ wanted))
                .min(lows.len() - 1);
            starts.push(u32::try_from(count).ok()?);
            lists.push(list as u16);
            count += lows[list].len();
        }
        let words = count.div_ceil(64) + 1;
        let bytes = words * 8 * budget.threads;
        let pays = bytes <= 32 * expected || budget.tuning().acts_large;
        (pays && bytes as u64 <= budget.free_memory() / 4).then_some(Self {
            unused_bits: 64 - cells,
            low_bits,
            lows,
            places,
            starts,
            lists,
            words,
        })
    }

    /// The distinct children of `layer` that `keep` accepts, in runs, and how many there were in all.
    pub fn children(
        &self,
        layer: &Layer,
        expander: &Expander,
        keep: impl Fn(&[u64]) -> bool + Sync,
        budget: &Budget,
    ) -> Result<(Vec<Run>, usize)> {
        // Each thread has a bitmap of its own, which is cheaper than sharing one.
        let new_state = || Ok((Children::default(), Words::zeroed(self.words, budget)?));
        let states = layer.for_each_batch(
            expander,
            new_state,
            |(children, bitmap), parents| {
                expander.expand(parents, children)?;
                self.mark(&mut children.keys, bitmap);
                Ok(())
            },
            budget,
        )?;
        let bitmaps: Vec<&[u64]> = states.iter().map(|(_, bitmap)| &bitmap[..]).collect();
        let length = budget.grain(1024);
        let runs = budget.map((0..self.starts.len()).step_by(length), |first| {
            let mut keys = self.marked(first..self.starts.len().min(first + length), &bitmaps);
            let distinct = keys.len();
            keys.retain(|&key| keep(&[key]));
            Ok((Run::new(keys, budget)?, distinct))
        })?;
        let distinct = runs.iter().map(|run| run.1).sum();
        Ok((runs.into_iter().map(|run| run.0).collect(), distinct))
    }

    fn mark(&self, keys: &mut [u64], bitmap: &mut [u64]) {
        for key in keys.iter_mut() {
            let bits = (*key >> self.unused_bits) as usize;
            *key = u64::from(self.starts[bits >> self.low_bits])
                + u64::from(self.places[bits & ((1 << self.low_bits) - 1)]);
        }
        for (index, &number) in keys.iter().enumerate() {
            prefetch(bitmap, keys[(index + LOOKAHEAD).min(keys.len() - 1)] as usize / 64);
            bitmap[number as usize / 64] |= 1 << (number % 64);
        }
    }

    fn marked(&self, highs: std::ops::Range<usize>, bitmaps: &[&[u64]]) -> Vec<u64> {
        let mut keys = Vec::new();
        for high in highs {
            let (start, lows) = (self.starts[high] as usize, &self.lows[usize::from(self.lists[high])]);
            for word in start / 64..(start + lows.len()).div_ceil(64) {
                let bits = bitmaps.iter().fold(0, |bits, bitmap| bits | bitmap[word]);
                let inside =
                    crate::sweep::set_bits(bits).filter_map(|bit| lows.get((word * 64 + bit).wrapping_sub(start)));
                keys.extend(inside.map(|&low| ((high as u64) << self.low_bits | u64::from(low)) << self.unused_bits));
            }
        }
        keys
    }
}
