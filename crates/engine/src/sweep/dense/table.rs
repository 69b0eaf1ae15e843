//! Three bitmaps, for the boards whose depth leaves 0, 1 and 2 when divided by three.
//!
//! Each layer reads one plane, in which older boards do no harm, and writes the next. Every block
//! pulls from its neighbours, so threads never write the same word. Where moves can be undone,
//! the depth modulo three is enough to walk down to the root.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use task::{Piece, Rearranging, Result};

use super::gather::{FEW, Gatherer, LARGEST_SAMPLED, SLACK};
use super::geometry::Geometry;
use super::paths::{Counter, Paths};
use super::{Layout, Plan, Source, Target};
use crate::machine::{Budget, Reservation, Words};
use crate::structure::Survey;
use crate::sweep::{BoardStore, Store};

const WORDS_PER_WORK_ITEM: usize = 1 << 14;

struct Plane {
    words: Words,
    /// For each block: how many boards it has here, and whether it gained any in this plane's last layer.
    counts: Vec<u64>,
    is_fresh: Vec<bool>,
    _reservation: Reservation,
}

impl Plane {
    fn new(geometry: &Geometry, budget: &Budget) -> Result<Self> {
        let blocks = geometry.blocks.len();
        let _reservation = budget.reserve(blocks * 9)?;
        let words = Words::zeroed(blocks.saturating_mul(geometry.block_words).saturating_add(SLACK), budget)?;
        Ok(Self { words, counts: vec![0; blocks], is_fresh: vec![false; blocks], _reservation })
    }
}

pub struct Table {
    geometry: Geometry,
    planes: [Plane; 3],
    depth: usize,
    seen: u64,
    /// Words of the last layer, by their place in the plane.
    newest: Vec<(usize, u64)>,
    /// So many of those are kept at least, if there are as many.
    pub listed: usize,
    /// If paths are counted: the number for each bit of a plane, and the sums of the last layer.
    paths: Option<(Words, Paths)>,
    /// Kept from layer to layer, since fresh memory is dear on a small table.
    idle_workers: Vec<Worker>,
}

impl Table {
    /// A table that holds only the roots. `None` if the layout turns out not to fit or not to pay.
    pub fn new(
        layout: Layout,
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: Survey,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(Plan(geometry)) = Plan::new(layout, task, roots, survey, budget)? else { return Ok(None) };
        match Self::with_roots(geometry, roots, budget) {
            // Out of memory, but not out of time: the sparse store may still manage.
            Err(_) => budget.check().map(|()| None),
            table => table.map(Some),
        }
    }

    pub(super) fn with_roots(geometry: Geometry, roots: &[Vec<Piece>], budget: &Budget) -> Result<Self> {
        let plane = || Plane::new(&geometry, budget);
        let (mut planes, mut newest) = ([plane()?, plane()?, plane()?], Vec::new());
        for place in roots.iter().filter_map(|root| geometry.place(root)) {
            let (word, bit) = (place / 64, 1 << (place % 64));
            planes[0].words[word] |= bit;
            planes[0].counts[word / geometry.block_words] += 1;
            planes[0].is_fresh[word / geometry.block_words] = true;
            newest.push((word, bit));
        }
        Ok(Self {
            geometry,
            planes,
            depth: 0,
            seen: roots.len() as u64,
            newest,
            listed: 0,
            paths: None,
            idle_workers: Vec::new(),
        })
    }

    pub(super) fn into_planes(self) -> (Geometry, [Words; 3]) {
        (self.geometry, self.planes.map(|plane| plane.words))
    }

    pub fn symmetries(&self) -> usize {
        self.geometry.symmetries.len()
    }

    /// From now on, counts the shortest move sequences. It holds only the roots, in a layout [for that](Layout::for_paths).
    pub fn count_paths(&mut self, budget: &Budget) -> Result<()> {
        let mut numbers = Words::zeroed(self.planes[0].words.len().saturating_mul(64), budget)?;
        self.newest.iter().for_each(|&(word, bit)| numbers[word * 64 + bit.trailing_zeros() as usize] = 1);
        self.paths = Some((numbers, Paths { links: self.seen, sequences: self.seen.into(), has_overflowed: false }));
        Ok(())
    }

    /// Those of the last layer.
    pub fn paths(&self) -> Option<Paths> {
        self.paths.as_ref().map(|&(_, paths)| paths)
    }

    /// The bit of `board`, unless it plainly cannot be reached.
    pub fn place(&self, board: &[Piece]) -> Option<usize> {
        self.geometry.place(board)
    }

    /// The depth of the board at a place modulo three, if the sweep has met it.
    pub fn residue(&self, place: usize) -> Option<usize> {
        self.planes.iter().position(|plane| plane.words[place / 64] >> (place % 64) & 1 == 1)
    }

    pub fn depth_modulo_three(&self, board: &[Piece]) -> Option<usize> {
        self.residue(self.place(board)?)
    }
}

/// The two planes that a layer only reads.
struct Known<'a> {
    geometry: &'a Geometry,
    current: &'a Plane,
    previous: &'a Plane,
    boards: AtomicU64,
    is_remembered: bool,
    numbers: Option<&'a [AtomicU64]>,
    /// How many words to keep of a large layer, and the first block of the earliest work item that added so many by itself.
    few: usize,
    enough_from: AtomicUsize,
}

/// Some consecutive blocks of the plane that a layer writes.
struct WorkItem<'a> {
    first: usize,
    words: &'a mut [u64],
    counts: &'a mut [u64],
    is_fresh: &'a mut [bool],
}

/// What one thread holds during a layer.
struct Worker {
    gatherer: Gatherer,
    counter: Counter,
    /// The words that it added, if the layer is remembered; and in any case those that may be the first few.
    added: Vec<(usize, u64)>,
    first_added: Vec<(usize, u64)>,
}

impl<'a> Known<'a> {
    /// Lists the fresh blocks that lead to `block`, which has `count` boards in the next plane,
    /// and asks for their memory. Returns how many of its boards are unseen.
    #[inline(always)]
    fn sources(&self, block: usize, count: u64, sources: &mut Vec<Source<'a>>) -> u64 {
        let Geometry { blocks, block_words, block_boards, .. } = self.geometry;
        let unseen = block_boards - count - self.current.counts[block] - self.previous.counts[block];
        let plane: &[u64] = &self.current.words;
        sources.clear();
        for edge in blocks.edges(block).iter().filter(|edge| unseen > 0 && self.current.is_fresh[edge.source as usize])
        {
            let source = edge.source as usize;
            sources.push(self.geometry.source(edge, &plane[source * block_words..], &self.current.counts[source]));
        }
        unseen
    }

    #[inline(always)]
    fn advance(
        &self,
        worker: &mut Worker,
        WorkItem { first, words, counts, is_fresh }: WorkItem,
        budget: &Budget,
    ) -> Result<()> {
        let Geometry { blocks, block_words, .. } = self.geometry;
        let (mut sources, mut upcoming) = (Vec::new(), Vec::new());
        let mut upcoming_unseen = self.sources(first, counts[0], &mut upcoming);
        let (mut boards, is_small) = (0, self.is_remembered && self.boards.load(Relaxed) <= LARGEST_SAMPLED);
        let enough =
            worker.first_added.len().saturating_add(if first < self.enough_from.load(Relaxed) { self.few } else { 0 });
        is_fresh.fill(false);
        for (offset, next) in words.chunks_mut(*block_words).enumerate() {
            let (block, unseen) = (first + offset, upcoming_unseen);
            std::mem::swap(&mut sources, &mut upcoming);
            if let Some(&count) = counts.get(offset + 1) {
                upcoming_unseen = self.sources(block + 1, count, &mut upcoming);
            }
            if sources.is_empty() {
                continue;
            }
            let [current, previous] =
                [self.current, self.previous].map(|plane| &plane.words[block * block_words..][..*block_words]);
            let target = Target { planes: [current, previous, next], unseen };
            let found = worker.gatherer.gather(self.geometry, &sources, &target, budget)?;
            let count = keep_unseen(found, [current, previous], next);
            if count > 0 {
                (counts[offset], is_fresh[offset]) = (counts[offset] + count, true);
                boards += count * u64::from(blocks.weights[block]);
                if let Some(numbers) = self.numbers {
                    worker.counter.count(self.geometry, (block, found), &sources, numbers);
                }
                let added = (block * block_words..).zip(found.iter().copied()).filter(|&(_, bits)| bits != 0);
                if worker.first_added.len() < enough {
                    worker.first_added.extend(added.clone().take(enough - worker.first_added.len()));
                }
                if is_small && boards <= LARGEST_SAMPLED {
                    worker.added.extend(added);
                }
            }
        }
        if boards > 0 && worker.first_added.len() == enough {
            self.enough_from.fetch_min(first, Relaxed);
        }
        self.boards.fetch_add(boards, Relaxed);
        budget.report(boards);
        Ok(())
    }
}

/// Leaves in `found` only the boards that no plane has, adds them to `next`, and counts them.
#[inline(always)]
fn keep_unseen(found: &mut [u64], [current, previous]: [&[u64]; 2], next: &mut [u64]) -> u64 {
    let mut count = 0;
    for (((found, next), current), previous) in found.iter_mut().zip(next).zip(current).zip(previous) {
        *found &= !(*next | current | previous);
        *next |= *found;
        count += u64::from(found.count_ones());
    }
    count
}

impl Store for Table {
    fn advance(&mut self, budget: &Budget) -> Result<u64> {
        let Ok([current, next, previous]) =
            self.planes.get_disjoint_mut([0, 1, 2].map(|ahead| (self.depth + ahead) % 3))
        else {
            unreachable!("three consecutive numbers differ modulo three");
        };
        let geometry = &self.geometry;
        // While few boards are seen, or left to see, a small layer is remembered whole, to sample the hardest from.
        let is_remembered = self.seen.min((geometry.survey.most as u64).saturating_sub(self.seen)) <= LARGEST_SAMPLED;
        let (numbers, few) = (self.paths.as_mut().map(|(numbers, _)| numbers.shared()), FEW.max(self.listed));
        let known = Known {
            geometry,
            current,
            previous,
            boards: 0.into(),
            is_remembered,
            numbers,
            few,
            enough_from: usize::MAX.into(),
        };
        let all_words = geometry.blocks.len() * geometry.block_words;
        // A small table is still worth sharing where each board is moved by itself.
        let task_words = if geometry.columns.moves_whole_rows() {
            WORDS_PER_WORK_ITEM
        } else {
            (all_words / 32).clamp(512, WORDS_PER_WORK_ITEM)
        };
        let length = budget.grain(task_words).div_ceil(geometry.block_words);
        let words = next.words[..all_words].chunks_mut(length * geometry.block_words);
        let parts = words.zip(next.counts.chunks_mut(length)).zip(next.is_fresh.chunks_mut(length)).enumerate();
        let work_items = parts.map(|(index, ((words, counts), is_fresh))| WorkItem {
            first: index * length,
            words,
            counts,
            is_fresh,
        });
        let idle = Mutex::new(std::mem::take(&mut self.idle_workers));
        let new_worker = || {
            if let Some(mut worker) = idle.lock().ok().and_then(|mut idle| idle.pop()) {
                worker.added.clear();
                worker.first_added.clear();
                worker.counter.paths = Paths::default();
                return Ok(worker);
            }

            Ok(Worker {
                gatherer: Gatherer::new(geometry, budget)?,
                counter: Counter::default(),
                added: Vec::new(),
                first_added: Vec::new(),
            })
        };
        let workers = budget.share_among(geometry.threads(budget), work_items, new_worker, |worker, work_item| {
            budget.instructions.run(
                #[inline(always)]
                || known.advance(worker, work_item, budget),
            )
        })?;

        let boards = known.boards.into_inner();
        if boards > 0 {
            (self.depth, self.seen) = (self.depth + 1, self.seen + boards);
            if let Some((_, paths)) = &mut self.paths {
                *paths = workers.iter().map(|worker| worker.counter.paths).fold(Paths::default(), Paths::plus);
            }
            self.newest.clear();
            if is_remembered && boards <= LARGEST_SAMPLED {
                workers.iter().for_each(|worker| self.newest.extend(&worker.added));
            } else {
                workers.iter().for_each(|worker| self.newest.extend(&worker.first_added));
                self.newest.sort_unstable();
                self.newest.truncate(few);
            }
        }
        self.idle_workers = workers;
        Ok(boards)
    }
}

impl BoardStore for Table {
    fn sample(&self, count: usize, budget: &Budget) -> Result<Vec<Vec<Piece>>> {
        self.geometry.least_boards(&self.newest, count, budget)
    }
}
