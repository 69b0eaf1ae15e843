//! The dense store on disk, and among ranks.
//!
//! A level's file is one bitmap of every board seen so far, in *chunks* of whole blocks. Each rank owns a stretch of
//! chunks. It holds a *band* of them as targets, lets the bands of sources pass by, its own from the disk and those
//! of other ranks from them, and then writes the targets out. All of that goes through the files in order.

use std::ops::Range;

use task::words::bytes;
use task::{Error, Piece, Result, Setting};

use super::Plan;
use super::band_pass::{Held, Pass};
use super::gather::{FEW, LARGEST_SAMPLED, SLACK};
use super::geometry::Geometry;
use crate::machine::{Budget, MESSAGE_WORDS, Reservation, Words};
use crate::sweep::disk::{Label, PART_WORDS, SavedLayer, Shelf};
use crate::sweep::{BoardStore, SavedStore, Store};

pub struct Bands {
    geometry: Geometry,
    shelf: Shelf,
    chunk_blocks: usize,
    /// The most chunks in a band of targets, and in a band of sources.
    target_chunks: usize,
    source_chunks: usize,
    /// For each of this rank's blocks, the boards seen. For every block, those of the last level.
    counts: Vec<u64>,
    fresh: Vec<u64>,
    targets: Words,
    sources: Words,
    /// The blocks that another rank sent, and those on their way to one.
    received: Words,
    message: Words,
    /// Whether `targets` has this rank's whole share of the last level.
    is_resident: bool,
    _reservation: Reservation,
}

/// One of the pieces of `range` that are `length` long. Past its end they are empty.
fn band(range: &Range<usize>, length: usize, index: usize) -> Range<usize> {
    (range.start + index * length).min(range.end)..(range.start + (index + 1) * length).min(range.end)
}

fn label(chunk: usize) -> Label {
    Label { kind: 0, first: chunk as u64, last: chunk as u64 }
}

/// A chunk with no boards is not in the file.
fn read_chunk(level: &SavedLayer, chunk: usize, words: &mut [u64]) -> Result<()> {
    match level.parts.binary_search_by_key(&label(chunk), |part| part.label) {
        Ok(index) => level.read(&level.parts[index], words),
        Err(_) => {
            words.fill(0);
            Ok(())
        }
    }
}

fn ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

impl Bands {
    /// Takes the memory. Nothing is read or written until `begin`.
    pub fn new(Plan(geometry): Plan, shelf: Shelf, budget: &Budget) -> Result<Self> {
        let (team, blocks, block_words) = (&shelf.team, geometry.blocks.len(), geometry.block_words);
        let chunk_blocks = (budget.grain(PART_WORDS) / block_words).max(1);
        let (chunk_words, share) = (chunk_blocks * block_words, blocks.div_ceil(chunk_blocks).div_ceil(team.size()));
        let is_alone = team.size() == 1;
        let _reservation = budget.reserve(blocks * if is_alone { 8 } else { 28 } + share * chunk_blocks * 16)?;
        let message_blocks =
            if is_alone { 0 } else { (budget.grain(MESSAGE_WORDS) / block_words).clamp(1, share * chunk_blocks) };
        let message = Words::zeroed(message_blocks * block_words, budget)?;
        // Each thread has a chunk and a block to work in, and each level an index.
        let aside = 8 * budget.threads * (chunk_words + block_words + SLACK) + 3 * 64 * (share + 64);
        let free = team.least(budget.free_memory()).saturating_sub(aside as u64 + 64);
        let room = budget.grain((free / 8 / chunk_words as u64).min(usize::MAX as u64 / 4) as usize);
        let source_bands = if is_alone { 1 } else { 2 };
        if room <= source_bands {
            let need = budget.used_memory() as f64 + (aside + (source_bands + 2) * chunk_words * 8) as f64;
            return Err(Error::limit(format!("even on disk, this census needs {} of memory", bytes(need * 1.05)))
                .with_advice("allow more with {}, or use fewer {}", [Setting::Memory, Setting::Threads]));
        }
        // Sources that all fit are read once. Otherwise they pass by again for each band of targets.
        let evenly = |most: usize| share.div_ceil(share.div_ceil(most.max(1)));
        let source_chunks = match room.checked_sub(source_bands * share) {
            Some(rest) if rest >= (share / 16).max(1) => share,
            _ => evenly(room / (source_bands + 1)),
        };
        let target_chunks = evenly(room - source_bands * source_chunks);
        let buffer = |chunks: usize| Words::zeroed(chunks * chunk_words + SLACK, budget);
        Ok(Self {
            targets: buffer(target_chunks)?,
            sources: buffer(source_chunks)?,
            received: buffer(if is_alone { 0 } else { source_chunks })?,
            counts: Vec::new(),
            fresh: Vec::new(),
            is_resident: false,
            geometry,
            shelf,
            chunk_blocks,
            target_chunks,
            source_chunks,
            message,
            _reservation,
        })
    }

    fn chunks_of(&self, rank: usize) -> Range<usize> {
        self.shelf.team.share(rank, self.geometry.blocks.len().div_ceil(self.chunk_blocks))
    }

    fn own_chunks(&self) -> Range<usize> {
        self.chunks_of(self.shelf.team.rank())
    }

    fn blocks_of(&self, chunks: Range<usize>) -> Range<usize> {
        let block = |chunk: usize| (chunk * self.chunk_blocks).min(self.geometry.blocks.len());
        block(chunks.start)..block(chunks.end)
    }

    fn words_of(&self, chunks: Range<usize>) -> usize {
        self.blocks_of(chunks).len() * self.geometry.block_words
    }

    /// The boards of a chunk that the last level added.
    fn read_newest(&self, chunk: usize, words: &mut Vec<u64>, older: &mut Vec<u64>) -> Result<()> {
        for (level, words) in [(&self.shelf.last, &mut *words), (&self.shelf.before, &mut *older)] {
            words.resize(self.words_of(chunk..chunk + 1), 0);
            read_chunk(level, chunk, words)?;
        }
        words.iter_mut().zip(older).for_each(|(word, older)| *word &= !*older);
        Ok(())
    }

    /// Tells every rank what each block has gained, and returns how many boards that is.
    fn publish(&mut self, gained: &[u64]) -> u64 {
        self.fresh = Vec::new();
        self.fresh = self.shelf.team.gather(gained).concat();
        self.fresh.iter().zip(&self.geometry.blocks.weights).map(|(&count, &weight)| count * u64::from(weight)).sum()
    }

    /// For the blocks of `targets`, each fresh source among `sources`, once and in order.
    fn needed(&self, targets: Range<usize>, sources: Range<usize>) -> Vec<u32> {
        let (sources, blocks) = (self.blocks_of(sources), &self.geometry.blocks);
        let mut is_needed = vec![false; sources.len()];
        for edge in self.blocks_of(targets).flat_map(|block| blocks.edges(block)) {
            if let Some(is_needed) = is_needed.get_mut((edge.source as usize).wrapping_sub(sources.start)) {
                *is_needed = true;
            }
        }
        sources
            .zip(is_needed)
            .filter(|&(block, is)| is && self.fresh[block] > 0)
            .map(|(block, _)| block as u32)
            .collect()
    }

    fn load_targets(&mut self, chunks: Range<usize>, budget: &Budget) -> Result<()> {
        let (length, last) = (self.words_of(chunks.clone()), &self.shelf.last);
        let work_items = chunks.zip(self.targets[..length].chunks_mut(self.chunk_blocks * self.geometry.block_words));
        budget.share(work_items, || Ok(()), |(), (chunk, words)| read_chunk(last, chunk, words)).map(drop)
    }

    /// Loads the chunks of a band that are not `loaded` yet and that the blocks `wanted` are in.
    fn load_sources(
        &mut self,
        chunks: Range<usize>,
        wanted: &[u32],
        loaded: &mut [bool],
        budget: &Budget,
    ) -> Result<()> {
        let (length, chunk_words) = (self.words_of(chunks.clone()), self.chunk_blocks * self.geometry.block_words);
        let mut is_due = vec![false; chunks.len()];
        for offset in wanted.iter().map(|&block| block as usize / self.chunk_blocks - chunks.start) {
            is_due[offset] |= !std::mem::replace(&mut loaded[offset], true);
        }
        // Older boards do no harm, and cost nothing where whole rows are moved.
        let drops_older = !self.geometry.columns.moves_whole_rows();
        let resident = (self.is_resident && chunks == self.own_chunks()).then_some(&self.targets[..]);
        let shelf = &self.shelf;
        let load = |older: &mut Vec<u64>, (offset, words): (usize, &mut [u64])| {
            match resident {
                Some(targets) => words.copy_from_slice(&targets[offset * chunk_words..][..words.len()]),
                None => read_chunk(&shelf.last, chunks.start + offset, words)?,
            }
            if drops_older {
                older.resize(words.len(), 0);
                read_chunk(&shelf.before, chunks.start + offset, older)?;
                words.iter_mut().zip(older).for_each(|(word, older)| *word &= !*older);
            }
            Ok(())
        };
        let work_items: Vec<_> = self.sources[..length]
            .chunks_mut(chunk_words)
            .enumerate()
            .filter(|work_item| is_due[work_item.0])
            .collect();
        budget.share(work_items.into_iter(), || Ok(Vec::new()), load).map(drop)
    }

    /// Sends the blocks `outgoing` from the band of sources that starts at block `first`, and receives so many.
    fn swap(&mut self, partners: (usize, usize), (outgoing, first): (&[u32], usize), incoming: usize) {
        let block_words = self.geometry.block_words;
        let per_message = self.message.len() / block_words;
        let (mut sent, mut received) =
            (outgoing.chunks(per_message), self.received[..incoming * block_words].chunks_mut(self.message.len()));
        for _ in 0..outgoing.len().max(incoming).div_ceil(per_message) {
            let blocks = sent.next().unwrap_or_default();
            let start = |block: u32| (block as usize - first) * block_words;
            let words = match blocks {
                [low, .., high] if (high - low) as usize + 1 == blocks.len() => &self.sources[start(*low)..],
                _ => {
                    for (words, &block) in self.message.chunks_mut(block_words).zip(blocks) {
                        words.copy_from_slice(&self.sources[start(block)..][..block_words]);
                    }
                    &self.message[..]
                }
            };
            self.shelf.team.swap(partners, &words[..blocks.len() * block_words], received.next().unwrap_or_default());
        }
    }

    /// Adds to the band of targets what the blocks in one buffer lead to.
    fn pull(&mut self, chunks: Range<usize>, held: Held, gained: &mut [u64], budget: &Budget) -> Result<()> {
        let (blocks, own) = (self.blocks_of(chunks), self.blocks_of(self.own_chunks()).start);
        let counted = blocks.start - own..blocks.end - own;
        let words = if matches!(held, Held::Listed(_)) { &self.received } else { &self.sources };
        let pass = Pass::new(&self.geometry, &self.fresh, words, held);
        pass.run(
            (blocks.start, self.chunk_blocks),
            &mut self.targets,
            &mut self.counts[counted.clone()],
            &mut gained[counted],
            budget,
        )
    }
}

impl Store for Bands {
    fn advance(&mut self, budget: &Budget) -> Result<u64> {
        let (team, own, writer) = (self.shelf.team.clone(), self.own_chunks(), self.shelf.next_level()?);
        let longest = (0..team.size()).map(|rank| self.chunks_of(rank).len()).max().unwrap_or(0);
        let (rounds, bands) = (longest.div_ceil(self.target_chunks), longest.div_ceil(self.source_chunks));
        let (mut gained, mut loaded) = (vec![0; self.counts.len()], (usize::MAX, Vec::new()));
        for round in 0..rounds {
            let targets = band(&own, self.target_chunks, round);
            if !self.is_resident {
                self.load_targets(targets.clone(), budget)?;
            }
            // Going back and forth, the band that a round ends on is the first of the next.
            for index in (0..bands).map(|index| if round % 2 == 0 { index } else { bands - 1 - index }) {
                let sources = band(&own, self.source_chunks, index);
                if loaded.0 != index {
                    loaded = (index, vec![false; sources.len()]);
                }
                let for_others = team
                    .partners()
                    .map(|(to, _)| self.needed(band(&self.chunks_of(to), self.target_chunks, round), sources.clone()));
                let (for_others, for_self): (Vec<_>, _) =
                    (for_others.collect(), self.needed(targets.clone(), sources.clone()));
                for wanted in for_others.iter().chain([&for_self]) {
                    self.load_sources(sources.clone(), wanted, &mut loaded.1, budget)?;
                }
                let held = self.blocks_of(sources);
                if !for_self.is_empty() {
                    self.pull(targets.clone(), Held::Stretch(held.clone()), &mut gained, budget)?;
                }
                for (partners, outgoing) in team.partners().zip(for_others) {
                    let incoming =
                        self.needed(targets.clone(), band(&self.chunks_of(partners.1), self.source_chunks, index));
                    self.swap(partners, (&outgoing, held.start), incoming.len());
                    if !incoming.is_empty() {
                        self.pull(targets.clone(), Held::Listed(&incoming), &mut gained, budget)?;
                    }
                }
            }
            let (blocks, first) = (self.blocks_of(targets.clone()), self.blocks_of(own.clone()).start);
            let words =
                self.targets[..self.words_of(targets.clone())].chunks(self.chunk_blocks * self.geometry.block_words);
            let work_items =
                targets.zip(words).zip(self.counts[blocks.start - first..blocks.end - first].chunks(self.chunk_blocks));
            let write = |(): &mut (), ((chunk, words), counts): ((usize, &[u64]), &[u64])| {
                writer.add(label(chunk), if counts.iter().any(|&count| count > 0) { words } else { &[] }, budget)
            };
            budget.share(work_items, || Ok(()), write)?;
        }
        self.is_resident = rounds == 1;
        if team.most(gained.iter().sum()) == 0 {
            return Ok(0);
        }
        self.shelf.push(writer)?;
        Ok(self.publish(&gained))
    }
}

impl BoardStore for Bands {
    fn sample(&self, count: usize, budget: &Budget) -> Result<Vec<Vec<Piece>>> {
        let most = if self.fresh.iter().sum::<u64>() <= LARGEST_SAMPLED { usize::MAX } else { FEW.max(count) };
        let (mut found, mut words, mut older) = (Vec::<[u64; 2]>::new(), Vec::new(), Vec::new());
        for chunk in self.own_chunks() {
            if found.len() < most && self.fresh[self.blocks_of(chunk..chunk + 1)].iter().any(|&count| count > 0) {
                self.read_newest(chunk, &mut words, &mut older)?;
                let places = (self.words_of(0..chunk) as u64..).zip(&words).filter(|(_, bits)| **bits != 0);
                found.extend(places.take(most).map(|(place, &bits)| [place, bits]));
            }
        }
        let all = self.shelf.team.gather(found.as_flattened()).concat();
        let words: Vec<_> = all.as_chunks().0.iter().take(most).map(|&[place, bits]| (place as usize, bits)).collect();
        self.geometry.least_boards(&words, count, budget)
    }
}

impl SavedStore for Bands {
    fn shelf(&self) -> &Shelf {
        &self.shelf
    }

    fn begin(&mut self, roots: &[Vec<Piece>], budget: &Budget) -> Result<u64> {
        let (own, block_words) = (self.own_chunks(), self.geometry.block_words);
        if self.shelf.is_new() {
            let (writer, chunk_bits) = (self.shelf.next_level()?, self.chunk_blocks * block_words * 64);
            let mut places: Vec<usize> = roots.iter().filter_map(|root| self.geometry.place(root)).collect();
            places.retain(|place| own.contains(&(place / chunk_bits)));
            places.sort_unstable();
            for places in places.chunk_by(|a, b| a / chunk_bits == b / chunk_bits) {
                let chunk = places[0] / chunk_bits;
                let length = self.words_of(chunk..chunk + 1);
                let words = &mut self.targets[..length];
                words.fill(0);
                places.iter().for_each(|place| words[place % chunk_bits / 64] |= 1 << (place % 64));
                writer.add(label(chunk), words, budget)?;
            }
            self.shelf.push(writer)?;
        } else {
            self.shelf.resume(&|label| own.contains(&(label.first as usize)), budget)?;
        }
        let blocks = self.blocks_of(own.clone()).len();
        let mut counts = [vec![0; blocks], vec![0; blocks]];
        for (level, counts) in [&self.shelf.last, &self.shelf.before].into_iter().zip(&mut counts) {
            let count = |words: &mut Vec<u64>, (chunk, counts): (usize, &mut [u64])| {
                if level.parts.binary_search_by_key(&label(chunk), |part| part.label).is_ok() {
                    words.resize(counts.len() * block_words, 0);
                    read_chunk(level, chunk, words)?;
                    counts.iter_mut().zip(words.chunks(block_words)).for_each(|(count, words)| *count = ones(words));
                }
                Ok(())
            };
            budget.share(own.clone().zip(counts.chunks_mut(self.chunk_blocks)), || Ok(Vec::new()), count)?;
        }
        let [last, mut gained] = counts;
        gained.iter_mut().zip(&last).for_each(|(before, last)| *before = last.saturating_sub(*before));
        self.counts = last;
        Ok(self.publish(&gained))
    }
}
