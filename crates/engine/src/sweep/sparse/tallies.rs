//! The number of move sequences that end on each board of a layer, exact at any size.

use num_bigint::BigUint;
use task::Result;

use super::expander::Children;
use super::{Expander, Keys, Layer};
use crate::machine::{Budget, Words, prefetch};

/// A number for each key of a layer. Under symmetry it is that of each board the key stands for.
pub struct Tallies {
    /// Words for each number, lowest first.
    limbs: usize,
    numbers: Words,
    /// The sum over all boards.
    pub total: BigUint,
    /// The moves from the boards of this layer into the one that it was worked out from.
    pub links: u64,
    /// The length of the largest number.
    bits: usize,
}

impl Tallies {
    /// One for each board.
    pub fn ones(layer: &Layer, keys: &Keys, budget: &Budget) -> Result<Self> {
        let mut numbers = Words::zeroed(layer.len(), budget)?;
        numbers.fill(1);
        let boards = layer.boards(keys, budget)?;
        Ok(Self { limbs: 1, numbers, total: boards.into(), links: boards, bits: 1 })
    }

    /// For each board of `layer`, the sum over its moves that lead into `known`, whose tallies these
    /// are. A board that `is_end` counts as one whatever follows.
    pub fn pull(
        &self,
        known: &Layer,
        layer: &Layer,
        expander: &Expander,
        is_end: impl Fn(&[u64]) -> bool + Sync,
        budget: &Budget,
    ) -> Result<Self> {
        let (keys, task) = (&*expander.keys, &expander.task);
        let most_turns = if task.is_chained() { u32::MAX as usize } else { task.operators.len() };
        let limbs = (self.bits + most_turns.max(1).ilog2() as usize + 1).div_ceil(64);
        let mut numbers = Words::zeroed(layer.len() * limbs, budget)?;
        let mut rest = &mut numbers[..];
        let work_items = layer
            .work_items(budget)
            .into_iter()
            .map(move |run| (run, rest.split_off_mut(..run.len() / keys.words() * limbs).unwrap_or_default()));
        let new_sum = || {
            Ok(Sum {
                total: vec![0; limbs + 2],
                scratch: keys.scratch(),
                children: Children::distinct(),
                ..Sum::default()
            })
        };
        let work = |sum: &mut Sum, (run, numbers): (&[u64], &mut [u64])| {
            for (parents, numbers) in
                run.chunks(expander.batch() * keys.words()).zip(numbers.chunks_mut(expander.batch() * limbs))
            {
                expander.expand(parents, &mut sum.children)?;
                known.indices(&sum.children.keys, &mut sum.indices);
                self.add_up(parents, numbers, keys, &is_end, sum);
            }
            Ok(())
        };
        let sums = budget.share(work_items, new_sum, work)?;
        let big = |limbs: &[u64]| {
            BigUint::from_bytes_le(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>())
        };
        Ok(Self {
            limbs,
            numbers,
            total: sums.iter().map(|sum| big(&sum.total)).sum(),
            links: sums.iter().map(|sum| sum.links).sum(),
            bits: sums.iter().map(|sum| sum.bits).max().unwrap_or(0),
        })
    }

    fn add_up(
        &self,
        parents: &[u64],
        numbers: &mut [u64],
        keys: &Keys,
        is_end: impl Fn(&[u64]) -> bool,
        sum: &mut Sum,
    ) {
        let (known, limbs) = (&self.numbers[..], numbers.len() / sum.children.ends.len());
        sum.indices.iter().for_each(|index| prefetch(known, index.unwrap_or(0) * self.limbs));
        let mut start = 0;
        for ((parent, number), &end) in
            parents.chunks(keys.words()).zip(numbers.chunks_mut(limbs)).zip(&sum.children.ends)
        {
            let weight = by_width!(keys.words(), WIDTH => keys.weight::<WIDTH>(parent, &mut sum.scratch));
            if is_end(parent) {
                number[0] = 1;
            } else if let ([number], [_, ..]) = (&mut *number, known) {
                // A move that leads nowhere adds zero, which spares a branch that nothing predicts.
                for index in &sum.indices[start..end] {
                    *number += known[index.unwrap_or(0) * self.limbs] * u64::from(index.is_some());
                    sum.links += weight * u64::from(index.is_some());
                }
            } else {
                for index in sum.indices[start..end].iter().flatten() {
                    add_multiple(number, &known[index * self.limbs..][..self.limbs], 1);
                    sum.links += weight;
                }
            }
            add_multiple(&mut sum.total, number, weight);
            let top = number.iter().rposition(|&limb| limb != 0);
            sum.bits = sum.bits.max(top.map_or(0, |top| top * 64 + number[top].ilog2() as usize + 1));
            start = end;
        }
    }
}

/// One thread's share of the totals, and its room to work in.
#[derive(Default)]
struct Sum {
    total: Vec<u64>,
    links: u64,
    bits: usize,
    children: Children,
    indices: Vec<Option<usize>>,
    scratch: Vec<u64>,
}

/// Adds `times` × `addend` to `sum`, which must have room for the result.
#[inline(always)]
fn add_multiple(sum: &mut [u64], addend: &[u64], times: u64) {
    let mut carry = 0u128;
    for (index, limb) in sum.iter_mut().enumerate() {
        carry += u128::from(*limb) + u128::from(addend.get(index).copied().unwrap_or(0)) * u128::from(times);
        *limb = carry as u64;
        carry >>= 64;
    }
    debug_assert_eq!(carry, 0);
}
