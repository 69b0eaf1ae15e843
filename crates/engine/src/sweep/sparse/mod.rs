//! The sparse store: only the boards that the sweep meets, packed into words.
//!
//! `keys` packs boards and picks one of each symmetric class, `expander` makes their children,
//! `collector` or `peg_sieve` removes repeats, and what is left is the next `layer`.
//! `buckets` and `spill` do the same on disk.

/// Evaluates `$body` with the constant `$width` set to `$words` if that is 1 or 2, and else to 0.
/// Code that takes it as a parameter is thus compiled for short keys as well as for any.
macro_rules! by_width {
    ($words:expr, $width:ident => $body:expr) => {
        match $words {
            1 => {
                const $width: usize = 1;
                $body
            }
            2 => {
                const $width: usize = 2;
                $body
            }
            _ => {
                const $width: usize = 0;
                $body
            }
        }
    };
}

mod archive;
mod buckets;
mod cell_maps;
mod collector;
mod expander;
mod explored;
mod fields;
mod goal_test;
mod keys;
mod layer;
mod locator;
mod packing;
mod parts;
mod peg_sieve;
mod pegs;
mod sieve;
mod spill;
mod tallies;

use std::collections::BTreeSet;
use std::sync::Arc;

use archive::Archive;
use task::{Piece, Result};

use super::{BoardStore, Store, keep_least};
use crate::machine::Budget;

pub use buckets::Buckets;
pub use expander::Expander;
pub use explored::Explored;
pub use fields::Fields;
pub use goal_test::GoalTest;
pub use keys::Keys;
pub use layer::{Layer, Run};
pub use locator::Locator;
pub use tallies::Tallies;

/// The words in a key, known to the compiler unless `WIDTH` is 0.
#[inline(always)]
fn width<const WIDTH: usize>(words: usize) -> usize {
    if WIDTH == 0 { words } else { WIDTH }
}

/// Chains can multiply without end. Past this many words for one batch, they are given up.
const MOST_CHAIN_WORDS: usize = 1 << 21;
/// Old layers are only kept to find a sample path in.
const MOST_FOR_OLD_LAYERS: u64 = 256 << 20;

/// Tells which keys may join a layer.
pub type Filter = Arc<dyn Fn(&[u64]) -> bool + Send + Sync>;

pub struct Layers {
    pub expander: Expander,
    /// By depth. Unless `keeps_all`, old ones are emptied once they take up much memory.
    pub layers: Vec<Layer>,
    keeps_all: bool,
    is_graded: bool,
    filter: Option<Filter>,
    /// Distinct children for each key of the last layer that was expanded.
    growth: f64,
    /// The keys of all the layers so far.
    len: u64,
    archive: Archive,
}

impl Layers {
    pub fn new(expander: Expander, roots: &[Vec<Piece>], keeps_all: bool, budget: &Budget) -> Result<Self> {
        let first = Layer::of_boards(&expander.keys, roots, budget)?;
        let (len, is_graded) = (first.len() as u64, expander.task.is_graded_from(roots));
        let (layers, archive) = (vec![first], Archive::default());
        Ok(Self { expander, layers, keeps_all, is_graded, filter: None, growth: 1.0, len, archive })
    }

    /// The keys of all the layers that it has kept.
    pub fn union(&self, budget: &Budget) -> Result<Layer> {
        Layer::union(&self.layers.iter().collect::<Vec<_>>(), budget)
    }

    pub fn with_filter(self, filter: Option<Filter>) -> Self {
        Self { filter, ..self }
    }

    /// For the layers to come.
    pub fn set_filter(&mut self, filter: Option<Filter>) {
        self.filter = filter;
    }

    pub fn depth(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn last(&self) -> &Layer {
        &self.layers[self.depth()]
    }

    /// The keys in all the layers.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// About how many children the next layer will take to make.
    pub fn next_effort(&self) -> f64 {
        self.last().len() as f64 * self.growth.max(1.0)
    }

    /// Adds a layer, unless there are no more boards.
    pub fn grow(&mut self, budget: &Budget) -> Result<bool> {
        let (task, count) = (Arc::clone(&self.expander.task), self.layers.len());
        // Which layers a child may already be in: any, unless moves can be undone or the pieces tell the depth.
        let recent = match (task.is_reversible(), self.is_graded) {
            (true, _) => 2.min(count),
            (_, true) => 0,
            _ => self.archive.update(&self.layers, self.len as usize, budget)?,
        };
        // Such chains are not followed backwards, so a sample path needs every layer.
        if !self.keeps_all
            && !task.has_one_way_chains()
            && budget.used_memory() > MOST_FOR_OLD_LAYERS.min(budget.memory / 16).min(budget.grain(usize::MAX) as u64)
        {
            self.layers[..count - recent.max(1)]
                .iter_mut()
                .rev()
                .take_while(|layer| layer.len() > 0)
                .for_each(|layer| *layer = Layer::default());
        }
        let old: Vec<&Layer> = self.layers[count - recent..].iter().rev().chain(self.archive.merged()).collect();
        // Most repeats are in the last two layers, and a dead board is in none of the others.
        let (latest, older) = old.split_at(old.len().min(2));
        let is_new = |key: &[u64]| {
            let is_fresh = !self.archive.may_have(key);
            (is_fresh || Layer::are_without(latest, key))
                && self.filter.as_ref().is_none_or(|filter| filter(key))
                && (is_fresh || Layer::are_without(older, key))
        };
        let (next, distinct) = self.last().expand(&self.expander, self.growth, is_new, budget)?;
        self.growth = distinct as f64 / self.last().len().max(1) as f64;
        let has_grown = next.len() > 0;
        self.len += next.len() as u64;
        self.layers.extend(has_grown.then_some(next));
        Ok(has_grown)
    }
}

impl Store for Layers {
    fn advance(&mut self, budget: &Budget) -> Result<u64> {
        if self.grow(budget)? { self.last().boards(&self.expander.keys, budget) } else { Ok(0) }
    }
}

impl BoardStore for Layers {
    fn sample(&self, count: usize, _: &Budget) -> Result<Vec<Vec<Piece>>> {
        Ok(self.last().least_boards(&self.expander.keys, count))
    }
}

impl Layer {
    pub fn into_filter(self) -> Filter {
        Arc::new(move |key| self.contains(key))
    }

    pub fn least_boards(&self, keys: &Keys, count: usize) -> Vec<Vec<Piece>> {
        keys.least_boards(self.keys(), count)
    }
}

impl Keys {
    /// The first boards in dictionary order, counting those that the keys stand for.
    fn least_boards<'a>(&self, keys: impl Iterator<Item = &'a [u64]>, count: usize) -> Vec<Vec<Piece>> {
        // Keys sort as their boards do, and each is the least of its class.
        let mut least = BTreeSet::new();
        least_keys(keys, count)
            .into_iter()
            .flat_map(|key| self.boards(key))
            .for_each(|board| keep_least(&mut least, board, count));
        Vec::from_iter(least)
    }
}

fn least_keys<'a>(keys: impl Iterator<Item = &'a [u64]>, count: usize) -> Vec<&'a [u64]> {
    let mut least: BTreeSet<&[u64]> = BTreeSet::new();
    for key in keys {
        if least.len() < count || least.last().is_some_and(|&last| key < last) {
            keep_least(&mut least, key, count);
        }
    }
    Vec::from_iter(least)
}
