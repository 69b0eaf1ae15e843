//! How unlikely a board is to end a phase in the moves that are left, by what the tables say of it.
//!
//! Each table is taken as a witness of its own: its distance is so much rarer among boards that are that many moves
//! from the end than among all boards. A score is the sum of the logarithms, so lower is better.

use super::series::Step;
use super::tables::{FAR, Places, Tables};
use crate::search::phases::turns::{Set, Turns, members};

/// Greater distances count as the last of these.
const DISTANCES: usize = 64;
/// A phase is never given more moves than this beside those for its size and its deepest table.
const MOST_SPARE_MOVES: usize = 20;
const WALKS: usize = 2000;
/// The turns within the next subgroup between one walk and the next.
const SHUFFLES: usize = 4;
/// The score for odds that are worse by a factor of e.
pub const UNIT: f64 = 256.0;
/// The score for a distance that is more than the moves that are left.
pub const HOPELESS: u32 = 1 << 24;

type ByDistance<T> = [T; DISTANCES];

/// The scores for each number of moves that are left, and each table.
pub struct Odds(Vec<Vec<ByDistance<u32>>>);

#[inline(always)]
fn slot(distance: u8) -> usize {
    usize::from(distance).min(DISTANCES - 1)
}

/// Plays away from the end of the phase at random. Counts what each table says after each number of moves.
fn walk(tables: &Tables, turns: &Turns, step: &Step, longest: usize, mut end: Places) -> Vec<Vec<ByDistance<u32>>> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut counts = vec![vec![[0; DISTANCES]; tables.len()]; longest + 1];
    let mut any = |set: Set| members(set).nth(random.u32(..set.count_ones().max(1)) as usize);
    let after = |places: &Places, turn: usize| {
        tables.motion.after(places, (step.from & ((1 << turn) - 1)).count_ones() as usize)
    };
    for _ in 0..WALKS {
        end = (0..SHUFFLES).filter_map(|_| any(step.into)).fold(end, |end, turn| after(&end, turn));
        let (mut places, mut allowed, mut moves) = (end.clone(), step.from & !step.into, 0);
        while let Some(turn) = any(allowed).filter(|&turn| moves + turns.cost(turn) <= longest) {
            (places, moves) = (after(&places, turn), moves + turns.cost(turn));
            allowed = step.from & turns.all[turn].followers;
            counts[moves].iter_mut().zip(tables.distances(&places)).for_each(|(counts, it)| counts[slot(it)] += 1);
        }
    }
    counts
}

/// The share of a table's entries at each distance.
fn shares(table: &[u8]) -> ByDistance<f64> {
    let mut counts = [0u32; DISTANCES];
    table.iter().filter(|&&distance| distance != FAR).for_each(|&distance| counts[slot(distance)] += 1);
    let all: u32 = counts.iter().sum();
    counts.map(|count| f64::from(count) / f64::from(all))
}

fn scores(left: usize, counts: &ByDistance<u32>, shares: &ByDistance<f64>) -> ByDistance<u32> {
    let walks = f64::from(counts.iter().sum::<u32>());
    // Few walks come near the end by chance, so a distance is taken to be at least as good as any greater one.
    let (mut odds, mut best) = ([0.0; DISTANCES], 1.0 / (walks + 1.0));
    for distance in (0..DISTANCES.min(left + 1)).rev() {
        if shares[distance] > 0.0 {
            best = best.max((f64::from(counts[distance]) + 1.0) / (walks * shares[distance] + 1.0));
        }
        odds[distance] = best;
    }
    odds.map(|odds| if odds > 0.0 { ((best / odds).ln() * UNIT) as u32 } else { HOPELESS })
}

impl Odds {
    pub fn new(tables: &Tables, turns: &Turns, step: &Step, goal: Places) -> Self {
        let shares: Vec<_> = (0..tables.len()).map(|number| shares(tables.table(number))).collect();
        let deepest = shares.iter().filter_map(|shares| shares.iter().rposition(|&share| share > 0.0)).max();
        let longest = deepest.unwrap_or(0) + step.moves as usize + MOST_SPARE_MOVES;
        let of = |(left, counts): (usize, &Vec<_>)| {
            counts.iter().zip(&shares).map(|(counts, shares)| scores(left, counts, shares)).collect()
        };
        Self(walk(tables, turns, step, longest, goal).iter().enumerate().map(of).collect())
    }

    /// The most moves that may be left.
    pub fn longest(&self) -> usize {
        self.0.len() - 1
    }

    pub fn score(&self, tables: &Tables, places: &[u16], left: usize) -> u32 {
        tables.distances(places).zip(&self.0[left]).map(|(distance, scores)| scores[slot(distance)]).sum()
    }

    /// The score after each turn of the phase, which leaves so many moves.
    pub fn scores_after(
        &self,
        tables: &Tables,
        places: &[u16],
        lefts: &[usize],
        scores: &mut [u32],
        scratch: &mut [u32],
    ) {
        scores.fill(0);
        for number in 0..tables.len() {
            for ((score, distance), &left) in
                scores.iter_mut().zip(tables.distances_after(number, places, scratch)).zip(lefts)
            {
                *score += self.0[left][number][slot(distance)];
            }
        }
    }
}
