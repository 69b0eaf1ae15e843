//! The number of shortest move sequences that end on each board of a table.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::geometry::{Columns, Geometry};
use super::subsets::PatternMap;
use super::{Source, set_bits};

/// Of one layer.
#[derive(Clone, Copy, Default)]
pub struct Paths {
    /// The pairs of a board and a last move that end a shortest sequence.
    pub links: u64,
    pub sequences: u128,
    /// Whether a board has more sequences than a word holds. The counts are then of no use.
    pub has_overflowed: bool,
}

impl Paths {
    pub(super) fn plus(self, other: Self) -> Self {
        let has_overflowed = self.has_overflowed || other.has_overflowed;
        Self { links: self.links + other.links, sequences: self.sequences + other.sequences, has_overflowed }
    }
}

/// A board that is new in this layer.
struct New {
    bit: usize,
    row: usize,
    /// Its number in the row, or its pattern where the columns are those.
    column: u64,
    sequences: u64,
}

/// One thread's share of a layer.
#[derive(Default)]
pub(super) struct Counter {
    pub paths: Paths,
    boards: Vec<New>,
    map: PatternMap,
}

impl Counter {
    /// Gives each board that was `found` in `block` the sum of the `numbers` of the boards that lead to it. Those are the
    /// ones that a source has, since a board that leads to a new one is no older than the last layer.
    #[inline(always)]
    pub fn count(
        &mut self,
        geometry: &Geometry,
        (block, found): (usize, &[u64]),
        sources: &[Source],
        numbers: &[AtomicU64],
    ) {
        let (Self { paths, boards, map }, row_bits, block_bits) = (self, geometry.row_bits, geometry.block_words * 64);
        let (mut run, mut row) = (geometry.subsets().map(|subsets| subsets.run(0)), 0);
        boards.clear();
        for (word, &bits) in found.iter().enumerate() {
            for bit in set_bits(bits).map(|bit| word * 64 + bit) {
                while bit >= (row + 1) * row_bits {
                    row += 1;
                }
                let column =
                    run.as_mut().map_or((bit - row * row_bits) as u64, |run| run.pattern(bit - row * row_bits));
                boards.push(New { bit, row, column, sequences: 0 });
            }
        }
        let mut own = Paths::default();
        for source in sources {
            let (numbers, action) = (&numbers[source.block * block_bits..][..block_bits], source.columns);
            let first = |row: usize| source.rows[row] as usize * row_bits;
            geometry.subsets().inspect(|subsets| map.set(subsets, geometry.actions.get(action), false));
            let to = (&mut boards[..], &mut own, source, numbers);
            match (&geometry.columns, geometry.subsets()) {
                (Columns::Narrow(narrow), _) => {
                    add(to, |row, column| first(row) + usize::from(narrow.shuffles[action][column as usize]))
                }
                (Columns::Cosets(cosets), _) => add(to, |row, column| cosets.source_bit(action, row, column as usize)),
                (_, Some(subsets)) if subsets.chunks == 2 => {
                    add(to, |row, column| first(row) + map.apply::<2>(subsets, column))
                }
                (_, Some(subsets)) if subsets.chunks == 4 => {
                    add(to, |row, column| first(row) + map.apply::<4>(subsets, column))
                }
                (_, Some(subsets)) => add(to, |row, column| first(row) + map.apply::<8>(subsets, column)),
                (_, None) => {}
            }
        }
        for New { bit, sequences, .. } in boards.iter() {
            numbers[block * block_bits + bit].store(*sequences, Relaxed);
            own.sequences += u128::from(*sequences);
        }
        let weight = geometry.blocks.weights[block];
        *paths = paths.plus(Paths {
            links: own.links * u64::from(weight),
            sequences: own.sequences * u128::from(weight),
            ..own
        });
    }
}

#[inline(always)]
fn add(
    (boards, paths, source, numbers): (&mut [New], &mut Paths, &Source, &[AtomicU64]),
    source_bit: impl Fn(usize, u64) -> usize,
) {
    let (mut links, mut has_overflowed) = (0, false);
    for board in boards {
        let bit = source_bit(board.row, board.column);
        let leads = source.words[bit / 64] >> (bit % 64) & 1;
        let (sum, is_over) = board.sequences.overflowing_add(numbers[bit].load(Relaxed) * leads);
        (board.sequences, links, has_overflowed) = (sum, links + leads, has_overflowed | is_over);
    }
    *paths = paths.plus(Paths { links, sequences: 0, has_overflowed });
}
