//! Moves on packed boards.

use std::sync::Arc;

use task::{Piece, Result, Task};

use super::cell_maps::CellMaps;
use super::fields::{Fields, Scratch};
use super::pegs::Pegs;
use super::{Keys, MOST_CHAIN_WORDS, width};
use crate::machine::{Budget, Instructions};

const MOST_TABLE_BYTES: usize = 1 << 20;

/// Makes the children of keys. Copies share their tables.
#[derive(Clone)]
pub struct Expander {
    pub task: Arc<Task>,
    pub keys: Arc<Keys>,
    kernel: Arc<Kernel>,
    instructions: Instructions,
}

enum Kernel {
    /// Every move at once, where none has a guard.
    Table(CellMaps),
    Pegs(Pegs),
    Fields(Box<Fields>),
}

/// The children of some keys, and room to work them out in.
#[derive(Default)]
pub(super) struct Children {
    pub keys: Vec<u64>,
    /// For each parent, the number of children so far.
    pub ends: Vec<usize>,
    images: Vec<u64>,
    inverse: Vec<u64>,
    scratch: Scratch,
    /// Whether to drop what a simple graph does not count. A sweep drops all repeats anyway.
    is_for_counting: bool,
}

impl Children {
    pub fn distinct() -> Self {
        Self { is_for_counting: true, ..Self::default() }
    }
}

/// Drops each key from the word `first` on that is `parent` or an earlier one of them.
fn drop_repeats(parent: &[u64], keys: &mut Vec<u64>, first: usize) {
    let (words, mut end) = (parent.len(), first);
    for start in (first..keys.len()).step_by(words) {
        let key = &keys[start..start + words];
        if key != parent && keys[first..end].chunks_exact(words).all(|other| other != key) {
            keys.copy_within(start..start + words, end);
            end += words;
        }
    }
    keys.truncate(end);
}

impl Expander {
    pub fn new(task: Task, keys: Arc<Keys>, budget: &Budget) -> Result<Self> {
        let packing = &keys.packing;
        let table_bytes = CellMaps::cost(packing, task.operators.len()).1;
        let has_room = packing.words <= 2 && table_bytes <= MOST_TABLE_BYTES.min(budget.free_memory() as usize / 8);
        let kernel = match task.jumping() {
            _ if task.is_group() && has_room => {
                let image = |index: usize, cell, piece: Piece| {
                    let carry = task.operators[index].carries.iter().find(|carry| carry.from == cell);
                    carry.map_or((cell, piece), |carry| (carry.to, piece.twisted(carry.twist, &task.twists_by_kind)))
                };
                Kernel::Table(CellMaps::new(packing, task.operators.len(), image, budget)?)
            }
            Some(jumps) if !task.is_group() && packing.words == 1 && task.ending.is_none() => {
                Kernel::Pegs(Pegs::new(&jumps, &keys))
            }
            _ => Kernel::Fields(Fields::new(&task, &keys).into()),
        };
        Ok(Self { task: Arc::new(task), keys, kernel: Arc::new(kernel), instructions: budget.instructions })
    }

    /// The same keys, with the moves played backwards.
    pub fn reversed(&self, budget: &Budget) -> Result<Self> {
        Self::new(self.task.reversed(), Arc::clone(&self.keys), budget)
    }

    /// How many parents to expand at once, for their children to stay in the cache.
    pub(super) fn batch(&self) -> usize {
        // Where there are very many operators with guards, few are legal at once.
        let operators = self.task.operators.len();
        let moves = if self.task.is_group() { operators } else { (operators / 4).min(64) };
        (8192 / (moves * self.keys.words()).max(1)).clamp(1, 512)
    }

    /// The keys of one board's children, end to end.
    pub fn children(&self, parent: &[u64]) -> Result<Vec<u64>> {
        let mut children = Children::distinct();
        self.expand(parent, &mut children).map(|()| children.keys)
    }

    /// Replaces `children` by those of `parents`, with repeats.
    pub(super) fn expand(&self, parents: &[u64], children: &mut Children) -> Result<()> {
        children.keys.clear();
        children.ends.clear();
        if children.images.is_empty() {
            children.images = self.keys.scratch();
            children.inverse = vec![0; self.keys.inversion.as_ref().map_or(0, |maps| maps.stride)];
        }
        by_width!(self.keys.words(), WIDTH => self.instructions.run(#[inline(always)] || self.expand_as::<WIDTH>(parents, children)));
        if self.task.is_chained() && children.keys.len() > MOST_CHAIN_WORDS {
            return Err(task::Error::limit("a board has too many chains of moves to follow them all"));
        }
        Ok(())
    }

    #[inline(always)]
    fn expand_as<const WIDTH: usize>(&self, parents: &[u64], children: &mut Children) {
        let Children { keys, ends, images, inverse, scratch, is_for_counting } = children;
        let words = width::<WIDTH>(self.keys.words());
        if let Kernel::Pegs(pegs) = &*self.kernel {
            return pegs.expand(parents, &self.keys, images, keys, ends);
        }
        for parent in parents.chunks_exact(words) {
            let first = keys.len();
            self.add_children::<WIDTH>(parent, keys, scratch);
            if *is_for_counting && self.task.is_simple {
                drop_repeats(parent, keys, first);
            }
            if let Some(inversion) = &self.keys.inversion {
                inversion.apply(parent, inverse);
                self.add_children::<WIDTH>(&inverse[..words], keys, scratch);
            }
            ends.push(keys.len() / words);
        }
        self.keys.reduce::<WIDTH>(keys, images);
    }

    #[inline(always)]
    fn add_children<const WIDTH: usize>(&self, parent: &[u64], children: &mut Vec<u64>, scratch: &mut Scratch) {
        match &*self.kernel {
            Kernel::Table(maps) => {
                let start = children.len();
                children.resize(start + maps.stride, 0);
                maps.apply(parent, &mut children[start..]);
                children.truncate(start + maps.count * parent.len());
            }
            Kernel::Fields(fields) => fields.add_children::<WIDTH>(parent, children, scratch),
            Kernel::Pegs(_) => {}
        }
    }
}
