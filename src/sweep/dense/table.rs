//! Three bitmaps, for the boards whose depth leaves 0, 1 and 2 when divided by three.
//!
//! Each layer reads one plane, in which older boards do no harm, and writes the next. Every block
//! pulls from its neighbours, so threads never write the same word. Where moves can be undone,
//! the depth modulo three is enough to walk down to the root.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::blocks::Blocks;
use super::factor::{Listing, MOST_TUPLES};
use super::narrow::{self, Narrow};
use super::subsets::Subsets;
use super::wide::{self, Target, Wide};
use super::{Layout, Source, set_bits};
use crate::Result;
use crate::machine::{Budget, Reservation, Words, prefetch};
use crate::model::{Game, Piece};
use crate::structure::Survey;
use crate::sweep::{Store, keep_least};

/// Words after the last block, for kernels that read and write rows 16 bytes at a time.
const SLACK: usize = 3;
const WORDS_PER_TASK: usize = 1 << 13;
/// A layer with no more boards than this is remembered whole, to sample the hardest from.
const LARGEST_REMEMBERED: u64 = 100_000;

enum Columns {
    Narrow(Narrow),
    Wide(Wide),
}

struct Plane {
    words: Words,
    tallies: Vec<Tally>,
}

/// What one block has in one plane.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    /// The last depth at which it gained boards.
    depth: u64,
}

/// Everything about a table that the sweep does not change.
struct Geometry {
    blocks: Blocks,
    columns: Columns,
    rows: Listing,
    /// For each action on the rows, the image of each row.
    row_images: Vec<u32>,
    row_bits: usize,
    block_words: usize,
    block_boards: u64,
}

pub(crate) struct Table {
    geometry: Geometry,
    game: Game,
    survey: Survey,
    planes: [Plane; 3],
    depth: usize,
    /// Words of the last layer, by their place in the plane.
    newest: Vec<(usize, u64)>,
    _reservation: Reservation,
}

/// What one thread holds during a layer.
struct Worker {
    found: Words,
    scratch: wide::Scratch,
    /// The words that it added, while the layer is small; and the first few in any case.
    added: Vec<(usize, u64)>,
    first_added: Vec<(usize, u64)>,
}

impl Table {
    /// A table that holds only the roots. `None` if the layout turns out not to fit or not to pay.
    pub fn new(
        layout: Layout,
        game: &Game,
        roots: &[Vec<Piece>],
        survey: Survey,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(blocks) = Blocks::new(layout, game, roots, budget)? else { return Ok(None) };
        match Self::allocate(blocks, game, roots, survey, budget) {
            // Out of memory, but not out of time: the sparse store may still manage.
            Err(_) => budget.check().map(|()| None),
            table => table.map(Some),
        }
    }

    fn allocate(blocks: Blocks, game: &Game, roots: &[Vec<Piece>], survey: Survey, budget: &Budget) -> Result<Self> {
        let parts: Vec<_> = roots.iter().filter_map(|root| blocks.take_apart(root, game, &survey)).collect();
        let layout = &blocks.layout;
        let listing = |side: usize, factor| {
            let seeds: Vec<_> = parts.iter().map(|(_, tuples)| tuples[side].clone()).collect();
            Listing::new(factor, &layout.classes, &seeds, &blocks.actions[side], budget)
        };
        let (columns, width, row_bits) =
            if layout.columns.size <= narrow::WIDEST as f64 && layout.columns.tuples() <= MOST_TUPLES {
                let narrow = Narrow::new(listing(0, &layout.columns)?, &blocks.actions[0], budget)?;
                let (width, row_bits) = (narrow.listing.len(), narrow.row_bytes * 8);
                (Columns::Narrow(narrow), width, row_bits)
            } else {
                let ones = layout.columns.sorted_tuple(&layout.classes).iter().map(|&digit| usize::from(digit)).sum();
                let wide = Wide::new(Subsets::new(layout.columns.slots, ones), budget);
                let (width, row_bits) = (wide.subsets.len, wide.row_words * 64);
                (Columns::Wide(wide), width, row_bits)
            };
        let rows = listing(1, &layout.rows)?;
        let entries = blocks.actions[1].len() * rows.len();
        let _reservation = budget.reserve(entries * 4 + 3 * blocks.len() * size_of::<Tally>())?;
        let mut row_images = vec![0; entries];
        rows.tabulate(&blocks.actions[1], &mut row_images, rows.len(), |row| row, budget)?;

        let block_words = (rows.len() * row_bits).div_ceil(64);
        let plane = || {
            Ok(Plane {
                words: Words::zeroed(blocks.len().saturating_mul(block_words).saturating_add(SLACK), budget)?,
                tallies: vec![Tally::default(); blocks.len()],
            })
        };
        let planes: [Result<Plane>; 3] = [plane(), plane(), plane()];
        let [first, second, third] = planes;
        let geometry = Geometry {
            block_boards: (rows.len() * width) as u64,
            blocks,
            columns,
            rows,
            row_images,
            row_bits,
            block_words,
        };
        let mut table = Self {
            geometry,
            game: game.clone(),
            survey,
            planes: [first?, second?, third?],
            depth: 0,
            newest: Vec::new(),
            _reservation,
        };
        for place in roots.iter().filter_map(|root| table.place(root)).collect::<Vec<_>>() {
            table.planes[0].words[place / 64] |= 1 << (place % 64);
            table.planes[0].tallies[place / 64 / block_words].count += 1;
            table.newest.push((place / 64, 1 << (place % 64)));
        }
        Ok(table)
    }

    pub fn symmetries(&self) -> usize {
        self.geometry.blocks.layout.symmetries.len()
    }

    /// The bit of `board` in a plane.
    fn place(&self, board: &[Piece]) -> Option<usize> {
        let Geometry { blocks, columns, rows, row_bits, block_words, .. } = &self.geometry;
        let (block, [column, row]) = blocks.take_apart(board, &self.game, &self.survey)?;
        let column = match columns {
            Columns::Narrow(narrow) => narrow.listing.number(&column)?,
            Columns::Wide(wide) => {
                wide.subsets.number(column.iter().rev().fold(0, |pattern, &digit| pattern << 1 | u64::from(digit)))
            }
        };
        Some(block * block_words * 64 + rows.number(&row)? * row_bits + column)
    }

    fn board(&self, place: usize) -> Vec<Piece> {
        let Geometry { blocks, columns, rows, row_bits, block_words, .. } = &self.geometry;
        let (block, inside) = (place / (block_words * 64), place % (block_words * 64));
        let column = match columns {
            Columns::Narrow(narrow) => narrow.listing.tuple(inside % row_bits).to_vec(),
            Columns::Wide(wide) => {
                let pattern = wide.subsets.run(0).pattern(inside % row_bits);
                (0..wide.subsets.slots).map(|slot| (pattern >> slot) as u8 & 1).collect()
            }
        };
        blocks.put_together(block, [&column, rows.tuple(inside / row_bits)], &self.survey)
    }

    /// The depth of `board` modulo three, if the sweep has met it.
    pub fn depth_modulo_three(&self, board: &[Piece]) -> Option<usize> {
        let place = self.place(board)?;
        self.planes.iter().position(|plane| plane.words[place / 64] >> (place % 64) & 1 == 1)
    }
}

/// The two planes that a layer only reads.
struct Known<'a> {
    geometry: &'a Geometry,
    current: &'a Plane,
    previous: &'a Plane,
    depth: u64,
    boards: AtomicU64,
}

impl<'a> Known<'a> {
    /// The blocks that lead to `block` and gained boards in the last layer.
    fn sources(&self, block: usize, own: Tally, sources: &mut Vec<Source<'a>>) -> u64 {
        let Geometry { blocks, rows, row_images, block_words, block_boards, .. } = self.geometry;
        let unseen = block_boards - own.count - self.current.tallies[block].count - self.previous.tallies[block].count;
        sources.clear();
        for edge in blocks.edges(block).iter().filter(|_| unseen > 0) {
            let Tally { count, depth } = self.current.tallies[edge.source as usize];
            if count > 0 && depth == self.depth {
                let words = &self.current.words[edge.source as usize * block_words..];
                let rows = &row_images[edge.actions[1] as usize * rows.len()..][..rows.len()];
                sources.push(Source { words, count, columns: edge.actions[0] as usize, rows });
            }
        }
        unseen
    }

    /// Advances the blocks from `first` on, whose share of the next plane is `words` and `tallies`.
    fn advance(
        &self,
        worker: &mut Worker,
        first: usize,
        words: &mut [u64],
        tallies: &mut [Tally],
        budget: &Budget,
    ) -> Result<()> {
        let Geometry { blocks, columns, block_words, .. } = self.geometry;
        let (mut sources, mut upcoming) = (Vec::new(), Vec::new());
        let mut upcoming_unseen = self.sources(first, tallies[0], &mut upcoming);
        let (mut boards, is_small) = (0, self.boards.load(Relaxed) <= LARGEST_REMEMBERED);
        for (offset, next) in words.chunks_mut(*block_words).enumerate() {
            let (block, unseen) = (first + offset, upcoming_unseen);
            std::mem::swap(&mut sources, &mut upcoming);
            if let Some(&tally) = tallies.get(offset + 1) {
                upcoming_unseen = self.sources(block + 1, tally, &mut upcoming);
                for source in &upcoming {
                    (0..(*block_words).min(512)).step_by(8).for_each(|word| prefetch(source.words, word));
                }
            }
            if sources.is_empty() {
                continue;
            }
            let [current, previous] =
                [self.current, self.previous].map(|plane| &plane.words[block * block_words..][..*block_words]);
            match columns {
                Columns::Narrow(narrow) => {
                    narrow.gather(&sources, bytemuck::cast_slice_mut(&mut worker.found), budget.instructions)
                }
                Columns::Wide(wide) => {
                    let target = Target { planes: [current, previous, next], unseen };
                    wide.gather(
                        &blocks.actions[0],
                        &sources,
                        &target,
                        (&mut worker.found, &mut worker.scratch),
                        budget,
                    )?;
                }
            }
            let found = &mut worker.found[..*block_words];
            let count = budget.instructions.run(
                #[inline(always)]
                || keep_unseen(found, [current, previous], next),
            );
            if count > 0 {
                tallies[offset] = Tally { count: tallies[offset].count + count, depth: self.depth + 1 };
                boards += count * u64::from(blocks.weights[block]);
                let added = (block * block_words..).zip(found.iter().copied()).filter(|&(_, bits)| bits != 0);
                worker.first_added.extend(added.clone().take(FEW.saturating_sub(worker.first_added.len())));
                if is_small && boards <= LARGEST_REMEMBERED {
                    worker.added.extend(added);
                }
            }
        }
        self.boards.fetch_add(boards, Relaxed);
        budget.report(boards);
        Ok(())
    }
}

/// How many words of a large layer are remembered.
const FEW: usize = 64;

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
        let known = Known { geometry, current, previous, depth: self.depth as u64, boards: 0.into() };
        let per_task = budget.grain(WORDS_PER_TASK).div_ceil(geometry.block_words);
        let words =
            next.words[..geometry.blocks.len() * geometry.block_words].chunks_mut(per_task * geometry.block_words);
        let threads =
            if matches!(&geometry.columns, Columns::Wide(wide) if wide.is_shared) { 1 } else { budget.threads };
        let new_worker = || {
            let found = Words::zeroed(geometry.block_words + SLACK, budget)?;
            Ok(Worker { found, scratch: wide::Scratch::default(), added: Vec::new(), first_added: Vec::new() })
        };
        let tasks = words.zip(next.tallies.chunks_mut(per_task)).enumerate();
        let workers = budget.share_among(threads, tasks, new_worker, |worker, (task, (words, tallies))| {
            known.advance(worker, task * per_task, words, tallies, budget)
        })?;

        let boards = known.boards.into_inner();
        if boards > 0 {
            let is_small = boards <= LARGEST_REMEMBERED;
            self.newest = workers
                .into_iter()
                .flat_map(|worker| if is_small { worker.added } else { worker.first_added })
                .collect();
            // Tasks are dealt in order, so the first few of all are among the first few of each worker.
            self.newest.sort_unstable();
            self.newest.truncate(if is_small { usize::MAX } else { FEW });
            self.depth += 1;
        }
        Ok(boards)
    }

    fn sample(&self, count: usize, budget: &Budget) -> Result<Vec<Vec<Piece>>> {
        let least = budget.share(
            self.newest.chunks(512),
            || Ok(Vec::new()),
            |least, words| {
                for board in
                    words.iter().flat_map(|&(word, bits)| set_bits(bits).map(move |bit| self.board(word * 64 + bit)))
                {
                    for symmetry in &self.geometry.blocks.layout.symmetries[1..] {
                        keep_least(least, symmetry.apply(&board, &self.game.twists_by_kind), count);
                    }
                    keep_least(least, board, count);
                }
                Ok(())
            },
        )?;
        let mut all = Vec::new();
        least.into_iter().flatten().for_each(|board| keep_least(&mut all, board, count));
        Ok(all)
    }
}
