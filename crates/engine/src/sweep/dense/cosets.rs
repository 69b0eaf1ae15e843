//! Blocks for a group that reaches few of the arrangements: the cosets of a subgroup.
//!
//! Take a stabiliser H, and within it a subgroup K of at most 64 elements. Each element of the group is k·u·t in one way,
//! where t stands for a coset of H, and u for a coset of K in H. That is a block t, its row u, and the bit k of that row's
//! word. A move m takes a whole block to another, since t·m is s·t' for some s in H; and it takes a whole row to another,
//! since u·s is c·u' for some c in K. Within the row, the bits are shuffled as multiplying by c does.

use rustc_hash::FxHashMap;
use task::{Piece, Rearranging, Result, Transform};

use super::graph::{Edge, Graph};
use super::layout::{Division, Layout, Purpose};
use super::narrow::{NOWHERE, RowStep, Shuffle, WIDEST};
use super::{Source, Work, set_bits, vectors};
use crate::machine::{Budget, Instructions, Reservation};
use crate::structure::{Ranking, Survey};
use crate::sweep::fingerprint;

const ROW_BITS: usize = 64;
/// The rows of a block are numbered in 16 bits.
const MOST_BLOCK_BOARDS: usize = 60_000;
const MOST_BOARDS: f64 = 1e14;
/// The search for K begins afresh so many times, and tries so many elements each time.
const TRIES: (u64, u64) = (12, 150);

/// H and K.
pub(super) struct Subgroups {
    ranking: Box<Ranking>,
    /// H keeps the base points before this level.
    level: usize,
    /// The elements of K, the identity first.
    columns: Vec<usize>,
}

/// The nanoseconds on one thread and the bytes, with so many boards in all, in a block and in a row.
fn cost([boards, block, row]: [f64; 3], moves: f64, purpose: Purpose) -> (f64, f64) {
    let (words, edges) = (boards / row, boards / block * moves);
    let steps = edges.min(block) * block / row;
    let planes = if purpose == Purpose::Disk { 16.0 * block / row } else { 3.0 * words };
    (
        edges * 400.0 + steps * 60.0 + words * moves * 15.0,
        8.0 * planes + edges * 16.0 + boards / block * 36.0 + steps * 4.0,
    )
}

impl Subgroups {
    /// The best layout, if it takes less than `most` nanoseconds, or else the one whose `id` is `wanted`.
    pub fn best(
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: &Survey,
        (most, purpose, wanted): (f64, Purpose, Option<u64>),
        budget: &Budget,
    ) -> Option<Layout> {
        let (boards, moves) = (survey.most, task.operators.len() as f64);
        let [root] = roots else { return None };
        (boards < MOST_BOARDS && boards / ROW_BITS as f64 * moves * 15.0 < most).then_some(())?;
        let ranking = Box::new(Ranking::new(task, root)?);
        let costs = |level: usize, row: usize| {
            let block = ranking.order(level);
            cost([ranking.order(0) as f64, block as f64, row.min(block) as f64], moves, purpose)
        };
        let mut levels = Vec::from_iter((0..ranking.levels()).filter(|&level| {
            ranking.order(level) <= MOST_BLOCK_BOARDS && ranking.order(0) / ranking.order(level) < u32::MAX as usize / 2
        }));
        levels.retain(|&level| wanted.is_none_or(|id| id == self::id(level)) && costs(level, ROW_BITS).0 < most);
        let badness = |(nanoseconds, bytes): (f64, f64)| {
            if bytes > budget.free_memory() as f64 { 1e30 * bytes } else { nanoseconds }
        };
        levels.sort_by(|&a, &b| badness(costs(a, ROW_BITS)).total_cmp(&badness(costs(b, ROW_BITS))));
        let options = levels.into_iter().take(2).map(|level| (level, large_subgroup(&ranking, level)));
        let options = options.map(|(level, columns)| (costs(level, columns.len()), level, columns));
        let ((nanoseconds, bytes), level, columns) = options.min_by(|a, b| badness(a.0).total_cmp(&badness(b.0)))?;
        (nanoseconds < most).then_some(Layout {
            nanoseconds,
            bytes,
            division: Division::Cosets(Self { ranking, level, columns }),
        })
    }

    pub fn id(&self) -> u64 {
        id(self.level)
    }
}

fn id(level: usize) -> u64 {
    fingerprint([u64::MAX, level as u64])
}

/// The elements that `generators` make, unless they are more than a row holds.
fn closure(ranking: &Ranking, level: usize, generators: &[Vec<u16>]) -> Option<Vec<usize>> {
    let (mut elements, mut next) = (vec![0], 0);
    while let Some(images) = elements.get(next).map(|&element| ranking.images(element)) {
        for product in generators.iter().map(|generator| ranking.product(images, generator, level)) {
            elements.extend((!elements.contains(&product)).then_some(product));
        }
        (elements.len() <= ROW_BITS).then_some(())?;
        next += 1;
    }
    Some(elements)
}

/// Grown from elements that are drawn by a hash, since a work folder must find the same one again.
fn large_subgroup(ranking: &Ranking, level: usize) -> Vec<usize> {
    let (order, mut best) = (ranking.order(level), vec![0]);
    let most = (1..=ROW_BITS).rfind(|&size| order.is_multiple_of(size)).unwrap_or(1);
    for attempt in 0..TRIES.0 {
        let (mut generators, mut elements) = (Vec::new(), vec![0]);
        for draw in (0..TRIES.1).take_while(|_| best.len() < most) {
            // Its powers have lower orders, and are likelier to fit.
            let element = (fingerprint([attempt, draw]) % order as u64) as usize;
            let permutation = ranking.permutation(element);
            let power =
                (0..draw % 6).fold(element, |power, _| ranking.product(ranking.images(power), &permutation, level));
            if !elements.contains(&power) && 2 * elements.len() <= ROW_BITS {
                generators.push(ranking.permutation(power));
                match closure(ranking, level, &generators) {
                    Some(larger) => elements = larger,
                    None => drop(generators.pop()),
                }
            }
        }
        best = if elements.len() > best.len() { elements } else { best };
    }
    best
}

pub(super) struct Cosets {
    ranking: Box<Ranking>,
    pub rows: usize,
    pub width: usize,
    /// The bit of each element of H in its block, and the element at each bit.
    bits: Vec<u32>,
    elements: Vec<u32>,
    /// By action and row.
    steps: Vec<RowStep>,
    shuffles: Vec<Shuffle>,
    _reservation: Reservation,
}

impl Cosets {
    pub fn new(
        Subgroups { ranking, level, columns }: Subgroups,
        task: &Rearranging,
        budget: &Budget,
    ) -> Result<(Self, Graph)> {
        let (size, width) = (ranking.order(level), columns.len());
        let (blocks, rows) = (ranking.order(0) / size, size / width);
        let edges = blocks * task.operators.len();
        let _reservation = budget.reserve(edges * size_of::<Edge>() + blocks * 9 + edges.min(size) * rows * 4)?;
        let (mut bits, mut elements, mut leaders) = (vec![u32::MAX; size], vec![0; rows * ROW_BITS], Vec::new());
        let columns =
            Vec::from_iter(columns.iter().map(|&column| (ranking.images(column), ranking.permutation(column))));
        for leader in 0..size {
            if bits[leader] == u32::MAX {
                let permutation = ranking.permutation(leader);
                for (bit, (column, _)) in (leaders.len() * ROW_BITS..).zip(&columns) {
                    let element = ranking.product(*column, &permutation, level);
                    (bits[element], elements[bit]) = (bit as u32, element as u32);
                }
                leaders.push(ranking.images(leader));
            }
        }
        let mut shuffles = vec![[NOWHERE; WIDEST]; width];
        for (shuffle, (_, factor)) in shuffles.iter_mut().zip(&columns) {
            shuffle
                .iter_mut()
                .zip(&columns)
                .for_each(|(bit, it)| *bit = bits[ranking.product(it.0, factor, level)] as u8);
        }

        // Each block pulls from those that lead to it, so the moves are played backwards.
        let backwards = task.reversed();
        let moves = Vec::from_iter(
            backwards.operators.iter().map(|it| ranking.on_points(&Transform::of_operator(it, task.cells()))),
        );
        let mut edges = vec![Edge { source: 0, actions: [0; 2], work: Work::ShuffleBits }; edges];
        let per_work_item = 4096 * moves.len().max(1);
        budget.map(edges.chunks_mut(per_work_item).enumerate(), |(work_item, edges)| {
            for (block, edges) in (work_item * 4096..).zip(edges.chunks_mut(moves.len())) {
                let images = ranking.images(block * size);
                for (edge, number) in edges.iter_mut().zip(moves.iter().map(|it| ranking.product(images, it, 0))) {
                    (edge.source, edge.actions[0]) = ((number / size) as u32, (number % size) as u32);
                }
            }
            Ok(())
        })?;
        let (mut actions, mut factors) = (FxHashMap::default(), Vec::new());
        for Edge { actions: [action, _], .. } in &mut edges {
            *action = *actions.entry(*action).or_insert_with(|| (factors.len() as u32, factors.push(*action)).0);
        }
        let mut steps = vec![RowStep { row: 0, shuffle: 0 }; factors.len() * rows];
        budget.map(steps.chunks_mut(rows).zip(&factors), |(steps, &factor)| {
            let factor = ranking.permutation(factor as usize);
            for (step, bit) in
                steps.iter_mut().zip(leaders.iter().map(|&it| bits[ranking.product(it, &factor, level)] as usize))
            {
                *step = RowStep { row: (bit / ROW_BITS) as u16, shuffle: (bit % ROW_BITS) as u16 };
            }
            Ok(())
        })?;
        Ok((
            Self { ranking, rows, width, bits, elements, steps, shuffles, _reservation },
            Graph::regular(edges, blocks),
        ))
    }

    pub fn place(&self, board: &[Piece]) -> Option<usize> {
        let (number, size) = (self.ranking.number_of(board)?, self.bits.len());
        Some(number / size * self.elements.len() + self.bits[number % size] as usize)
    }

    pub fn board(&self, place: usize) -> Vec<Piece> {
        let (block, bit) = (place / self.elements.len(), place % self.elements.len());
        self.ranking.board(block * self.bits.len() + self.elements[bit] as usize)
    }

    /// The bit of a source that leads to this row and column, by an action.
    #[inline(always)]
    pub fn source_bit(&self, action: usize, row: usize, column: usize) -> usize {
        let RowStep { row, shuffle } = self.steps[action * self.rows + row];
        usize::from(row) * ROW_BITS + usize::from(self.shuffles[usize::from(shuffle)][column])
    }

    /// Writes to `found` at least the unseen boards that any source leads to.
    #[inline(always)]
    pub fn gather(&self, sources: &[Source], target: &super::Target, found: &mut [u64], instructions: Instructions) {
        found.fill(0);
        for source in sources {
            let (words, steps) = (&source.words[..self.rows], &self.steps[source.columns * self.rows..][..self.rows]);
            if vectors::gather_steps::<1>(
                words.as_chunks().0,
                steps,
                &self.shuffles,
                found.as_chunks_mut().0,
                instructions,
            ) {
                continue;
            }
            for (row, (found, step)) in found.iter_mut().zip(steps).enumerate() {
                let (from, shuffle, mut unseen) =
                    (words[usize::from(step.row)], &self.shuffles[usize::from(step.shuffle)], [0]);
                target.unseen_words(row, 0, self.width, &mut unseen);
                set_bits(if from == 0 { 0 } else { unseen[0] & !*found })
                    .for_each(|bit| *found |= (from >> shuffle[bit] & 1) << bit);
            }
        }
    }
}
