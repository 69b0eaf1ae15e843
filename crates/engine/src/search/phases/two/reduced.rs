//! The distance of every board of a first phase, with boards that a symmetry exchanges stored once.
//!
//! One coordinate is the *column*, and all others together are the *row*. Of the rows that the symmetries exchange, only
//! the first is stored. Any other is looked up by the symmetry that takes it there, which changes the column too.
//! A cube's 2,217 million boards come to 141 million entries of four bits.

use task::Result;
use task::words::grouped;

use super::phase::{MOST_COORDINATES, Node, Phase};
use super::views::View;
use crate::machine::{Budget, Stored, TableName, Words, prefetch};
use crate::search::Problem;
use crate::search::phases::turns::{MOST_TURNS, Set, Turns, members, those};
use crate::sweep::set_bits;

const MOST_ROWS: usize = 1 << 22;
const MOST_ENTRIES: usize = 1 << 29;
const ROWS_PER_WORK_ITEM: usize = 256;
const SAMPLES: usize = 256;
const UNSEEN: u32 = u32::MAX;
const FARTHEST: u64 = 15;
/// The lowest bit of each nibble.
const ONES: u64 = 0x1111_1111_1111_1111;
/// The search ends when no more than one entry in so many is left. Those get the next distance, which is a lower bound.
const FEW_LEFT: usize = 25;

/// The classes of the rows.
struct Classes {
    column: usize,
    columns: usize,
    /// What each coordinate counts for in a row.
    strides: [u32; MOST_COORDINATES],
    rows: usize,
    /// For each row: its class times 256, plus the symmetry that takes it to the first of that class.
    /// And then for each symmetry: what it makes of each column.
    numbers: Stored,
}

pub struct Reduced {
    classes: Classes,
    /// A stored row's entries, with room to make whole words.
    width: usize,
    nibbles: Stored,
    /// About the mean distance, rounded down.
    pub usual: usize,
}

/// What a symmetry makes of each of so many values, if that does not depend on the moves that lead there.
/// Those that no moves reach stay as they are.
fn images(count: usize, after: impl Fn(usize, usize) -> usize, turns: &[(usize, usize)]) -> Option<Vec<u32>> {
    let (mut images, mut layer) = (vec![UNSEEN; count], vec![0]);
    images[0] = 0;
    while !layer.is_empty() {
        // Neighbouring values have neighbouring children, so this order stays in the processor's cache.
        layer.sort_unstable();
        for value in std::mem::take(&mut layer) {
            for &(turn, turned) in turns {
                let (child, image) = (after(value, turn), after(images[value] as usize, turned) as u32);
                match std::mem::replace(&mut images[child], image) {
                    UNSEEN => layer.push(child),
                    known => (known == image).then_some(())?,
                }
            }
        }
    }
    Some(images.into_iter().zip(0..).map(|(image, value)| if image == UNSEEN { value } else { image }).collect())
}

impl Classes {
    fn name(problem: &Problem) -> TableName {
        let goal = problem.sample.iter().map(|piece| u64::from(piece.kind) << 8 | u64::from(piece.twist));
        let rules = problem.task.fingerprint().into_iter().chain(goal).collect();
        TableName { rules, title: "the classes of a first phase".into() }
    }

    /// The row that the turn at a `place` leads to.
    fn after(phase: &Phase, strides: &[u32], row: usize, place: usize) -> usize {
        let (mut rest, mut after) = (row as u32, 0);
        for (coordinate, &stride) in phase.coordinates.iter().zip(strides).rev().filter(|(_, stride)| **stride > 0) {
            after += u32::from(coordinate.after[(rest / stride) as usize * phase.width + place]) * stride;
            rest %= stride;
        }
        after as usize
    }

    /// `symmetries` has what each makes of some turns that generate the group. `None` if there would be too many rows,
    /// or if the symmetries mix the row with this `column`.
    fn new(
        problem: &Problem,
        phase: &Phase,
        column: usize,
        symmetries: &[Vec<(usize, usize)>],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (mut strides, mut rows, own) = ([0; MOST_COORDINATES], 1usize, &phase.coordinates[column]);
        for (index, coordinate) in phase.coordinates.iter().enumerate().filter(|&(index, _)| index != column) {
            (strides[index], rows) = (rows as u32, rows.saturating_mul(coordinate.len()));
        }
        let column_images =
            |turns: &Vec<_>| images(own.len(), |value, turn| own.after[value * phase.width + turn].into(), turns);
        let Some(columns) = symmetries.iter().map(column_images).collect::<Option<Vec<_>>>() else { return Ok(None) };
        if rows > MOST_ROWS || rows as f64 * own.len() as f64 > (MOST_ENTRIES * symmetries.len()) as f64 {
            return Ok(None);
        }
        let (columns, mut is_mixed) = (columns.concat(), false);
        let build = || {
            let _reservation = budget.reserve(rows * (4 * symmetries.len() + 8 * budget.threads))?;
            let after = |row: usize, turn: usize| Self::after(phase, &strides, row, turn);
            let images: Option<Vec<_>> =
                budget.map(symmetries.iter(), |turns| Ok(images(rows, after, turns)))?.into_iter().collect();
            is_mixed = images.is_none();
            let images = images.ok_or_else(|| task::Error::limit("the symmetries do not keep the rows"))?;
            let (mut words, mut classes) = (Words::zeroed((rows + columns.len()).div_ceil(2), budget)?, 0);
            let numbers: &mut [u32] = bytemuck::cast_slice_mut(&mut words[..]);
            for row in 0..rows {
                let (first, symmetry) = images
                    .iter()
                    .zip(0..)
                    .map(|(images, symmetry)| (images[row] as usize, symmetry))
                    .min()
                    .unwrap_or((row, 0));
                numbers[row] = if first == row { classes << 8 } else { numbers[first] | symmetry };
                classes += u32::from(first == row);
            }
            numbers[rows..][..columns.len()].copy_from_slice(&columns);
            Ok(words)
        };
        let layout = phase.fingerprint().wrapping_add((column * 256 + symmetries.len()) as u64);
        match budget.table(&Self::name(problem), (layout, (rows + columns.len()).div_ceil(2)), build) {
            Err(_) if is_mixed => Ok(None),
            numbers => Ok(Some(Self { column, columns: own.len(), strides, rows, numbers: numbers? })),
        }
    }

    #[inline(always)]
    fn numbers(&self) -> &[u32] {
        bytemuck::cast_slice(&self.numbers)
    }

    /// The class of a row, and what becomes of each column there.
    #[inline(always)]
    fn of(&self, row: usize) -> (usize, &[u32]) {
        let number = self.numbers()[row] as usize;
        (number >> 8, &self.numbers()[self.rows + (number & 0xFF) * self.columns..][..self.columns])
    }
}

/// The lowest bit of each nibble that has no distance yet.
fn unseen(nibbles: u64) -> u64 {
    nibbles & nibbles >> 1 & nibbles >> 2 & nibbles >> 3 & ONES
}

/// A column's place among the marks of its row. A word of marks interleaves four words of nibbles, so that a shift
/// lines it up with any of them.
fn mark(column: usize) -> usize {
    column / 64 * 64 + column % 16 * 4 + column / 16 % 4
}

/// 64 bytes of 0 or 1, as bits.
fn packed(bytes: &[u8; 64]) -> u64 {
    let eight = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 8 | eight(bytes))
}

/// A breadth-first search in which each stored row takes what is new from its neighbours, so no two threads write one.
struct Filling<'a> {
    phase: &'a Phase,
    classes: &'a Classes,
    /// The first row of each class.
    firsts: Vec<usize>,
    width: usize,
    /// For each move and each symmetry: the mark before the move, by the stored mark after it.
    sources: Vec<(usize, Vec<Vec<u16>>)>,
}

impl Filling<'_> {
    /// Gives `depth` to the entries of a stored row that have a neighbour in the `frontier`. Marks and counts them.
    fn pull(&self, class: usize, frontier: &[u64], depth: u64, nibbles: &mut [u64], marks: &mut [u64]) -> usize {
        let (mut reached, Classes { strides, .. }) = (vec![0u8; self.width], self.classes);
        // All the neighbours are asked for first, so that the waits for memory overlap.
        let neighbours = Vec::from_iter(self.sources.iter().map(|(place, sources)| {
            let number =
                self.classes.numbers()[Classes::after(self.phase, strides, self.firsts[class], *place)] as usize;
            let words = &frontier[(number >> 8) * marks.len()..][..marks.len()];
            (0..words.len()).step_by(8).for_each(|index| prefetch(words, index));
            (words, sources[number & 0xFF].as_chunks::<64>().0)
        }));
        for (words, sources) in neighbours {
            for (&word, sources) in words.iter().zip(sources) {
                set_bits(word).for_each(|bit| reached[usize::from(sources[bit])] = 1);
            }
        }
        for ((marks, words), reached) in marks.iter_mut().zip(nibbles.chunks_mut(4)).zip(reached.as_chunks().0) {
            let reached = packed(reached);
            *marks = 0;
            for (shift, word) in words.iter_mut().enumerate().filter(|_| reached != 0) {
                let new = reached >> shift & unseen(*word);
                *word -= new * (FARTHEST - depth);
                *marks |= new << shift;
            }
        }
        marks.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn run(&self, budget: &Budget) -> Result<Words> {
        let (count, width) = (self.firsts.len(), self.width);
        let mut nibbles = Words::zeroed(count * width / 16, budget)?;
        let (mut frontier, mut next) =
            (Words::zeroed(count * width / 64, budget)?, Words::zeroed(count * width / 64, budget)?);
        nibbles.fill(u64::MAX);
        (nibbles[0], frontier[0]) = (!FARTHEST, 1);
        let (all, mut depth, mut found) = (count * self.classes.columns, 0, 1);
        budget.expect(Some(all as u64));
        while all - found > all / FEW_LEFT && depth + 1 < FARTHEST {
            depth += 1;
            budget.enter_depth(depth as usize);
            let parts = nibbles
                .chunks_mut(ROWS_PER_WORK_ITEM * width / 16)
                .zip(next.chunks_mut(ROWS_PER_WORK_ITEM * width / 64));
            let counts = budget.map(parts.enumerate(), |(part, (nibbles, marks))| {
                let rows =
                    (part * ROWS_PER_WORK_ITEM..).zip(nibbles.chunks_mut(width / 16).zip(marks.chunks_mut(width / 64)));
                let new: usize =
                    rows.map(|(class, (nibbles, marks))| self.pull(class, &frontier, depth, nibbles, marks)).sum();
                budget.report(new as u64);
                Ok(new)
            })?;
            found += counts.into_iter().sum::<usize>();
            std::mem::swap(&mut frontier, &mut next);
        }
        for word in nibbles.iter_mut() {
            *word -= unseen(*word) * (FARTHEST - depth - 1);
        }
        budget.expect(None);
        Ok(nibbles)
    }
}

impl Reduced {
    pub fn is_cached(problem: &Problem, budget: &Budget) -> bool {
        budget.has_table(&Classes::name(problem))
    }

    /// For a phase with all the `turns`, and the `symmetries` that keep its end. `None` if it would be too large.
    pub fn new(
        problem: &Problem,
        phase: &Phase,
        turns: &Turns,
        symmetries: &[&View],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let generators =
            |view: &&View| members(turns.generators(phase.turns)).map(|turn| (turn, view.turns[turn])).collect();
        let symmetries: Vec<Vec<_>> = symmetries.iter().map(generators).collect();
        let mut columns: Vec<usize> = (0..phase.coordinates.len()).collect();
        columns.sort_by_key(|&index| std::cmp::Reverse(phase.coordinates[index].len()));
        let classes = columns.into_iter().map(|column| Classes::new(problem, phase, column, &symmetries, budget));
        let Some(classes) = classes.filter_map(Result::transpose).next().transpose()? else { return Ok(None) };

        let mut firsts = Vec::new();
        (0..classes.rows).for_each(|row| firsts.extend((classes.of(row).0 == firsts.len()).then_some(row)));
        let (width, own) = (classes.columns.next_multiple_of(64), &phase.coordinates[classes.column]);
        let mut name = Classes::name(problem);
        name.rules.extend([phase.fingerprint(), classes.column as u64, symmetries.len() as u64]);
        name.title = format!("a first phase, in {} by {} values", grouped(firsts.len()), grouped(own.len()));
        let count = firsts.len();
        let nibbles = budget.table(&name, (0, count * width / 16), || {
            let sources = |place: usize, images: &[u32]| {
                let mut sources = vec![0; width];
                (0..own.len()).for_each(|it| {
                    sources[mark(images[usize::from(own.after[it * phase.width + place])] as usize)] = mark(it) as u16
                });
                sources
            };
            let images = || classes.numbers()[classes.rows..].chunks(own.len()).take(symmetries.len());
            let moves = (0..turns.all.len()).filter(|&turn| turns.cost(turn) == 1);
            let sources = moves.map(|place| (place, images().map(|images| sources(place, images)).collect())).collect();
            Filling { phase, classes: &classes, firsts, width, sources }.run(budget)
        })?;
        let mut reduced = Self { classes, width, nibbles, usual: 0 };
        let samples =
            (0..count).step_by(count.div_ceil(SAMPLES)).map(|class| reduced.at(class * width + class % own.len()));
        reduced.usual = samples.clone().sum::<usize>() / samples.count();
        Ok(Some(reduced))
    }

    /// The row and the column of some values of the coordinates. It starts to fetch the row's class.
    #[inline(always)]
    pub fn locate(&self, values: impl Iterator<Item = u16>) -> [u32; 2] {
        let (mut row, mut column) = (0, 0);
        for (value, &stride) in values.zip(&self.classes.strides) {
            row += u32::from(value) * stride;
            column |= if stride == 0 { u32::from(value) } else { 0 };
        }
        prefetch(&self.classes.numbers, row as usize / 2);
        [row, column]
    }

    /// The index of the entry for a row and a column, which it starts to fetch.
    #[inline(always)]
    pub fn index(&self, [row, column]: [u32; 2]) -> u32 {
        let (class, columns) = self.classes.of(row as usize);
        let index = class * self.width + columns[column as usize] as usize;
        prefetch(&self.nibbles, index / 16);
        index as u32
    }

    pub fn of(&self, node: &Node) -> usize {
        self.at(self.index(self.locate(node.iter().copied())) as usize)
    }

    /// Here a turn is its own place, since the phase has them all.
    #[inline(always)]
    pub fn near(&self, phase: &Phase, node: &Node, allowed: Set, is_near: impl Fn(usize, usize) -> bool) -> Set {
        let mut indices = [0u32; MOST_TURNS];
        for ((coordinate, &value), &stride) in phase.coordinates.iter().zip(node).zip(&self.classes.strides) {
            let children = coordinate.children(value, phase.width);
            indices.iter_mut().zip(children).for_each(|(row, &child)| *row += u32::from(child) * stride);
        }
        let columns = phase.coordinates[self.classes.column].children(node[self.classes.column], phase.width);
        members(allowed).for_each(|turn| indices[turn] = self.index([indices[turn], columns[turn].into()]));
        those(allowed, |turn| is_near(turn, self.at(indices[turn] as usize)))
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> usize {
        (self.nibbles[index / 16] >> (index % 16 * 4) & FARTHEST) as usize
    }
}
