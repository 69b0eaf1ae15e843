//! One block's share of a layer, by the kernel that suits it. The stores in memory and on disk both come here.

use std::collections::BTreeSet;

use task::{Piece, Result};

use super::geometry::{Columns, Geometry};
use super::graph::Edge;
use super::{Source, Target, set_bits, short, wide};
use crate::machine::{Budget, Words, prefetch};
use crate::sweep::keep_least;

/// Words after the last block, for the kernel that reads and writes rows 16 bytes at a time.
pub(super) const SLACK: usize = 2;
/// A last layer of up to so many boards is sampled whole. Of a larger one, only the first few words are,
/// or as many as there are boards to list.
pub(super) const LARGEST_SAMPLED: u64 = 100_000;
pub(super) const FEW: usize = 64;

/// One thread's room to work in.
pub(super) struct Gatherer {
    found: Words,
    scratch: (Vec<u64>, Option<short::Scratch>, wide::Scratch),
}

impl Gatherer {
    pub fn new(geometry: &Geometry, budget: &Budget) -> Result<Self> {
        Ok(Self { found: Words::zeroed(geometry.block_words + SLACK, budget)?, scratch: Default::default() })
    }

    /// At least the unseen boards of `target` that any source leads to.
    #[inline(always)]
    pub fn gather(
        &mut self,
        geometry: &Geometry,
        sources: &[Source],
        target: &Target,
        budget: &Budget,
    ) -> Result<&mut [u64]> {
        let (Self { found, scratch }, words, actions) = (self, geometry.block_words, &geometry.actions);
        match &geometry.columns {
            Columns::Narrow(narrow) => narrow.gather(sources, found, words, &mut scratch.0, budget.instructions),
            Columns::Short(short) => {
                short.gather(actions, sources, target, &mut found[..words], &mut scratch.1, budget.instructions)
            }
            Columns::Cosets(cosets) => cosets.gather(sources, target, &mut found[..words], budget.instructions),
            Columns::Wide(wide) => wide.gather(actions, sources, target, (found, &mut scratch.2), budget)?,
        }
        Ok(&mut found[..words])
    }
}

impl Geometry {
    /// The source of `edge`, whose memory is asked for. `words` start with its bitmap, and have slack after it.
    #[inline(always)]
    pub(super) fn source<'a>(&'a self, edge: &Edge, words: &'a [u64], count: &'a u64) -> Source<'a> {
        (0..Source::PREFETCHED.min(self.block_words)).step_by(8).for_each(|word| prefetch(words, word));
        let rows = self.row_maps.get(edge.actions[1] as usize);
        Source { block: edge.source as usize, words, count, columns: edge.actions[0] as usize, rows, work: edge.work }
    }

    /// How many threads take blocks. A very long row is itself shared among them all.
    pub(super) fn threads(&self, budget: &Budget) -> usize {
        if matches!(&self.columns, Columns::Wide(wide) if wide.is_shared) { 1 } else { budget.threads }
    }

    /// The first boards in dictionary order among these words of a plane, and those symmetric to them.
    pub(super) fn least_boards(
        &self,
        words: &[(usize, u64)],
        count: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<Piece>>> {
        let add = |least: &mut BTreeSet<_>, words: &[(usize, u64)]| {
            for board in
                words.iter().flat_map(|&(word, bits)| set_bits(bits).map(move |bit| self.board(word * 64 + bit)))
            {
                for symmetry in &self.symmetries[1..] {
                    keep_least(least, symmetry.apply(&board, &self.task.twists_by_kind), count);
                }
                keep_least(least, board, count);
            }
            Ok(())
        };
        let mut all = BTreeSet::new();
        let least = budget.share(words.chunks(512), || Ok(BTreeSet::new()), add)?;
        least.into_iter().flatten().for_each(|board| keep_least(&mut all, board, count));
        Ok(Vec::from_iter(all))
    }
}
