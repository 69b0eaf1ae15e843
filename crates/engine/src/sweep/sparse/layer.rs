//! A finished set of keys, in order of their hashes, with a small directory to find them by.
//!
//! Every layer has the same order, so looking up the keys of one in another reads both straight through.

use task::{Piece, Result};

use super::collector::{Collector, Set, hash, place_of, shard_of};
use super::expander::Children;
use super::peg_sieve::PegSieve;
use super::{Expander, Keys, width};
use crate::machine::{Budget, Reservation, Words, prefetch};

const KEYS_PER_WORK_ITEM: usize = 1 << 12;
const KEYS_PER_BUCKET: usize = 2;
const WINDOW: usize = 5;
/// What a shard takes besides its keys, which adds up in a sweep of very many small layers.
const SHARD_OVERHEAD: usize = 320;

#[derive(Default)]
pub struct Layer {
    words: usize,
    shard_bits: u32,
    shards: Vec<Shard>,
}

struct Shard {
    keys: Words,
    /// The first key of each bucket, and then the number of keys.
    starts: Vec<u32>,
    /// The number of keys in earlier shards.
    first: usize,
    _reservation: Reservation,
}

/// Keys on their way into a layer.
pub struct Run {
    keys: Vec<u64>,
    _reservation: Reservation,
}

impl Run {
    pub fn new(mut keys: Vec<u64>, budget: &Budget) -> Result<Self> {
        keys.shrink_to_fit();
        Ok(Self { _reservation: budget.reserve(keys.len() * 8)?, keys })
    }
}

impl Layer {
    pub fn of_boards(keys: &Keys, boards: &[Vec<Piece>], budget: &Budget) -> Result<Self> {
        Self::of_runs(
            keys.words(),
            &[Run::new(boards.iter().filter_map(|board| keys.key(board)).flatten().collect(), budget)?],
            budget,
        )
    }

    /// The keys of all the runs together.
    pub fn of_runs(words: usize, runs: &[Run], budget: &Budget) -> Result<Self> {
        let length: usize = runs.iter().map(|run| run.keys.len()).sum();
        let collector = Collector::new(words, length / words, budget)?;
        let threads = if collector.shard_bits == 0 { 1 } else { budget.threads };
        let add = |held: &mut _, run: &Run| collector.add(&run.keys, held, budget);
        for mut held in budget.share_among(threads, runs.iter(), || Ok(collector.held()), add)? {
            collector.flush(&mut held, 0, budget)?;
        }
        Ok(Self::finish(collector, words, |_| true, budget)?.0)
    }

    /// The keys of all these layers, of which there is at least one.
    pub(super) fn union(layers: &[&Self], budget: &Budget) -> Result<Self> {
        let work_items: Vec<&[u64]> = layers.iter().flat_map(|layer| layer.work_items(budget)).collect();
        let read = |work_item: usize, keys: &mut Vec<u64>| {
            work_items[work_item].clone_into(keys);
            Ok(())
        };
        let expected = layers.iter().map(|layer| layer.len()).sum();
        Self::of_reads(layers[0].words, expected, work_items.len(), &read, &|_| true, budget)
    }

    /// The keys that `keep` accepts, of about `expected` distinct ones that `read` gives in so many `reads`.
    pub(super) fn of_reads(
        words: usize,
        expected: usize,
        reads: usize,
        read: &(dyn Fn(usize, &mut Vec<u64>) -> Result<()> + Sync),
        keep: &(impl Fn(&[u64]) -> bool + Sync),
        budget: &Budget,
    ) -> Result<Self> {
        let collector = Collector::new(words, expected, budget)?;
        let work = |(keys, held): &mut (Vec<u64>, _), index| {
            read(index, keys).and_then(|()| collector.add(keys, held, budget))
        };
        for (_, mut held) in budget.share(0..reads, || Ok((Vec::new(), collector.held())), work)? {
            collector.flush(&mut held, 0, budget)?;
        }
        Ok(Self::finish(collector, words, keep, budget)?.0)
    }

    /// The children of this layer that `keep` accepts, and how many distinct ones there were in all.
    /// `growth` is a guess at that number for each key.
    pub fn expand(
        &self,
        expander: &Expander,
        growth: f64,
        keep: impl Fn(&[u64]) -> bool + Sync,
        budget: &Budget,
    ) -> Result<(Self, usize)> {
        let expected = (self.len() as f64 * growth) as usize;
        if let Some(sieve) = PegSieve::new(self, expander, expected, budget) {
            let (runs, distinct) = sieve.children(self, expander, keep, budget)?;
            return Ok((Self::of_runs(self.words, &runs, budget)?, distinct));
        }
        let collector = Collector::new(self.words, expected, budget)?;
        let work = |(children, held): &mut (Children, _), parents: &[u64]| {
            expander.expand(parents, children)?;
            collector.add(&children.keys, held, budget)
        };
        for (_, mut held) in
            self.for_each_batch(expander, || Ok((Children::default(), collector.held())), work, budget)?
        {
            collector.flush(&mut held, 0, budget)?;
        }
        Self::finish(collector, self.words, keep, budget)
    }

    /// Shares the keys among the threads, in batches of the size that `expander` likes.
    pub(super) fn for_each_batch<State: Send>(
        &self,
        expander: &Expander,
        new_state: impl Fn() -> Result<State> + Sync,
        work: impl Fn(&mut State, &[u64]) -> Result<()> + Sync,
        budget: &Budget,
    ) -> Result<Vec<State>> {
        budget.share(self.work_items(budget).into_iter(), new_state, |state, keys| {
            for parents in keys.chunks(expander.batch() * self.words) {
                budget.check()?;
                work(state, parents)?;
            }
            budget.report((keys.len() / self.words * expander.keys.symmetries()) as u64);
            Ok(())
        })
    }

    fn finish(
        collector: Collector,
        words: usize,
        keep: impl Fn(&[u64]) -> bool + Sync,
        budget: &Budget,
    ) -> Result<(Self, usize)> {
        let (shard_bits, sets) = (collector.shard_bits, collector.into_sets());
        let distinct = sets.iter().map(|set| set.len).sum();
        let mut shards = budget.map(
            sets.into_iter(),
            |set| by_width!(words, WIDTH => Shard::new::<WIDTH>(set, words, shard_bits, &keep, budget)),
        )?;
        let mut count = 0;
        for shard in &mut shards {
            shard.first = count;
            count += shard.keys.len() / words;
        }
        Ok((Self { words, shard_bits, shards }, distinct))
    }

    /// The keys of this layer that `keep` accepts.
    pub fn filter(&self, keep: impl Fn(&[u64]) -> bool + Sync, budget: &Budget) -> Result<Self> {
        let kept = |keys: &[u64]| {
            Run::new(keys.chunks(self.words).filter(|key| keep(key)).flatten().copied().collect(), budget)
        };
        Self::of_runs(self.words, &budget.map(self.work_items(budget).into_iter(), kept)?, budget)
    }

    /// The keys of this layer that have a child in `next`.
    pub fn leading_into(&self, next: &Self, expander: &Expander, budget: &Budget) -> Result<Self> {
        let work = |(children, indices, runs): &mut (Children, Vec<_>, Vec<Run>), parents: &[u64]| {
            expander.expand(parents, children)?;
            next.indices(&children.keys, indices);
            let (mut start, mut kept) = (0, Vec::new());
            for (parent, &end) in parents.chunks(self.words).zip(&children.ends) {
                if indices[std::mem::replace(&mut start, end)..end].iter().any(Option::is_some) {
                    kept.extend_from_slice(parent);
                }
            }
            runs.push(Run::new(kept, budget)?);
            Ok(())
        };
        let states = self.for_each_batch(expander, || Ok(Default::default()), work, budget)?;
        Self::of_runs(self.words, &states.into_iter().flat_map(|(.., runs)| runs).collect::<Vec<_>>(), budget)
    }

    /// The peg boards with pegs and holes exchanged; only those that are in `within`, if it is given.
    pub fn complement(&self, keys: &Keys, within: Option<&Self>, budget: &Budget) -> Result<Self> {
        let kept = |run: &[u64]| {
            let (mut run, mut indices) = (run.to_vec(), Vec::new());
            keys.complement(&mut run);
            let Some(layer) = within else { return Run::new(run, budget) };
            layer.indices(&run, &mut indices);
            Run::new(
                run.chunks(self.words)
                    .zip(indices)
                    .filter(|(_, index)| index.is_some())
                    .flat_map(|(key, _)| key)
                    .copied()
                    .collect(),
                budget,
            )
        };
        Self::of_runs(self.words, &budget.map(self.work_items(budget).into_iter(), kept)?, budget)
    }

    pub fn len(&self) -> usize {
        self.shards.last().map_or(0, |shard| shard.first + shard.keys.len() / self.words)
    }

    pub fn keys(&self) -> impl Iterator<Item = &[u64]> {
        self.shards.iter().flat_map(|shard| shard.keys.chunks(self.words))
    }

    /// All the keys in order, in runs.
    pub(super) fn work_items(&self, budget: &Budget) -> Vec<&[u64]> {
        self.shards.iter().flat_map(|shard| shard.keys.chunks(budget.grain(KEYS_PER_WORK_ITEM) * self.words)).collect()
    }

    /// How many boards the keys count as.
    pub fn boards(&self, keys: &Keys, budget: &Budget) -> Result<u64> {
        if !keys.has_weights() {
            return Ok(self.len() as u64);
        }
        let weigh = |run| Ok(keys.count(run, budget));
        Ok(budget.map(self.work_items(budget).into_iter(), weigh)?.into_iter().sum())
    }

    #[inline(always)]
    pub fn contains(&self, key: &[u64]) -> bool {
        self.index(key).is_some()
    }

    /// Whether none of `layers` has `key`.
    #[inline(always)]
    pub(super) fn are_without(layers: &[&Self], key: &[u64]) -> bool {
        let hash = hash(key);
        for layer in layers {
            if layer.bucket(hash).is_some_and(|(shard, bucket)| shard.search(bucket, key).is_some()) {
                return false;
            }
        }
        true
    }

    /// The place of `key` among `keys()`.
    #[inline(always)]
    pub fn index(&self, key: &[u64]) -> Option<usize> {
        let (shard, bucket) = self.bucket(hash(key))?;
        shard.search(bucket, key)
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> Option<(&Shard, usize)> {
        let shard = self.shards.get(shard_of(hash, self.shard_bits))?;
        Some((shard, place_of(hash, self.shard_bits, shard.starts.len() - 1)))
    }

    /// `index` for many keys in no useful order, in passes that each prefetch for the next.
    pub(super) fn indices(&self, keys: &[u64], indices: &mut Vec<Option<usize>>) {
        indices.clear();
        by_width!(self.words, WIDTH => {
            let words = width::<WIDTH>(self.words);
            for batch in keys.chunks(64 * words) {
                let mut buckets = [None; 64];
                for (bucket, key) in buckets.iter_mut().zip(batch.chunks_exact(words)) {
                    *bucket = self.bucket(hash(key)).inspect(|(shard, bucket)| prefetch(&shard.starts, *bucket));
                }
                buckets.iter().flatten().for_each(|(shard, bucket)| prefetch(&shard.keys, shard.starts[*bucket] as usize * words));
                indices.extend(batch.chunks_exact(words).zip(buckets).map(|(key, found)| found.and_then(|(shard, bucket)| shard.search(bucket, key))));
            }
        });
    }
}

impl Shard {
    fn new<const WIDTH: usize>(
        mut set: Set,
        words: usize,
        shard_bits: u32,
        keep: &impl Fn(&[u64]) -> bool,
        budget: &Budget,
    ) -> Result<Self> {
        let words = width::<WIDTH>(words);
        let slots = &mut set.slots[..];
        let mut filled = 0;
        for slot in 0..slots.len() / words {
            slots.copy_within(slot * words..(slot + 1) * words, filled * words);
            filled += usize::from(slots[filled * words..][..words].iter().any(|&word| word != 0));
        }
        // A set is never full, so there is room for the key of zeros.
        slots[filled * words..][..words].fill(0);
        let mut count = 0;
        for slot in 0..filled + usize::from(set.has_zero) {
            slots.copy_within(slot * words..(slot + 1) * words, count * words);
            count += usize::from(keep(&slots[count * words..][..words]));
        }

        // The slots were almost in order, so this counting sort runs straight through memory too.
        let buckets = count / KEYS_PER_BUCKET + 1;
        let _reservation = budget.reserve((buckets + 1) * 4 + SHARD_OVERHEAD)?;
        let (mut starts, mut keys) = (vec![0u32; buckets + 1], Words::zeroed(count * words, budget)?);
        let kept =
            || slots[..count * words].chunks_exact(words).map(|key| (place_of(hash(key), shard_bits, buckets), key));
        kept().for_each(|(bucket, _)| starts[bucket] += 1);
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let sorted = &mut keys[..];
        for (bucket, key) in kept() {
            starts[bucket] -= 1;
            sorted[starts[bucket] as usize * words..][..words].copy_from_slice(key);
        }
        Ok(Self { keys, starts, first: 0, _reservation })
    }

    #[inline(always)]
    fn search(&self, bucket: usize, key: &[u64]) -> Option<usize> {
        let (start, end) = (self.starts[bucket] as usize, self.starts[bucket + 1] as usize);
        // Nothing predicts a bucket's length or a hit. Nearly all buckets fit a window that takes no branch.
        if let (&[word], Some(window)) = (key, self.keys.get(start..start + WINDOW))
            && end - start <= WINDOW
        {
            let hits = window.iter().rev().fold(0u32, |hits, &other| hits << 1 | u32::from(other == word));
            return (hits != 0).then_some(self.first + start + hits.trailing_zeros() as usize);
        }
        let keys = &self.keys[start * key.len()..end * key.len()];
        let found = match *key {
            [high, low] => keys.as_chunks().0.iter().position(|&other| other == [high, low]),
            _ => keys.chunks_exact(key.len()).position(|other| other[0] == key[0] && other.iter().eq(key)),
        };
        found.map(|offset| self.first + start + offset)
    }
}
