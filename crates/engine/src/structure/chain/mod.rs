//! The order of a permutation group, and membership of it: the Schreier–Sims method.

mod matching;
mod ranking;
mod sampled;

use matching::Matching;
use num_bigint::BigUint;
pub use ranking::Ranking;
pub use sampled::{Reachable, Sampled};
use task::{Error, Piece, Result, Transform};

use super::Allowance;

/// Where each point goes. A point is a cell with one of its orientations.
type Permutation = Vec<u16>;

/// The most points that a chain is built on when it must be quick.
const MOST_POINTS: usize = 4096;
/// The most images of points that quick building may look up: a few hundredths of a second.
const MOST_WORK: usize = 40_000_000;
/// The most images of points that it may store.
const MOST_STORED: usize = 4_000_000;

/// A stabiliser chain. Where building gave up, it describes a subset of the group.
pub(super) struct Chain {
    /// The first point of each cell that some generator touches.
    first_points: Vec<Option<u16>>,
    twists: Vec<u8>,
    points: usize,
    levels: Vec<Stabiliser>,
    pub is_complete: bool,
    work: usize,
}

struct Stabiliser {
    base: u16,
    generators: Vec<Permutation>,
    /// For each point of the base's orbit: a way there from the base, and the way back.
    ways: Vec<Option<Box<[Permutation; 2]>>>,
    orbit: Vec<u16>,
}

impl Stabiliser {
    fn new(base: u16, points: usize) -> Self {
        let mut level = Self { base, generators: Vec::new(), ways: vec![None; points], orbit: Vec::new() };
        level.add_way((0..points as u16).collect());
        level
    }

    fn add_way(&mut self, way: Permutation) {
        let (reached, mut back) = (way[usize::from(self.base)], way.clone());
        way.iter().enumerate().for_each(|(from, &to)| back[usize::from(to)] = from as u16);
        self.ways[usize::from(reached)] = Some(Box::new([way, back]));
        self.orbit.push(reached);
    }
}

/// A point of a level's orbit and one of its generators, whose product is still to be looked at.
type WorkItem = (usize, u16, usize);

impl Chain {
    /// The group of `generators` on cells with these `twists`. It stops once the order passes `enough`,
    /// or after a little work.
    pub fn new(generators: &[Transform], twists: &[u8], enough: f64) -> Self {
        Self::build(generators, twists, MOST_POINTS, |chain| {
            chain.work <= MOST_WORK && chain.stored() <= MOST_STORED && chain.order() <= enough
        })
    }

    /// A chain that is complete, or whose order is at least 2 to the power of `enough_bits`.
    pub fn within(
        generators: &[Transform],
        twists: &[u8],
        enough_bits: f64,
        allowance: &mut Allowance,
    ) -> Result<Self> {
        let (mut ending, mut paid, mut size) = (Ok(()), 0, (0, 0.0));
        let chain = Self::build(generators, twists, u16::MAX.into(), |chain| {
            if chain.stored() > size.0 {
                size = (chain.stored(), chain.bits());
            }
            ending = allowance
                .spend(chain.work - std::mem::replace(&mut paid, chain.work))
                .and_then(|()| allowance.hold(2 * size.0));
            ending.is_ok() && size.1 < enough_bits
        });
        ending?;
        if chain.is_complete || chain.bits() >= enough_bits {
            Ok(chain)
        } else {
            Err(Error::limit("the pieces have too many places and twists to work out their group"))
        }
    }

    fn stored(&self) -> usize {
        self.levels.iter().map(|level| 2 * level.orbit.len() + 4).sum::<usize>() * self.points
    }

    fn empty(twists: &[u8]) -> Self {
        let first_points = vec![None; twists.len()];
        Self { first_points, twists: twists.to_vec(), points: 0, levels: Vec::new(), is_complete: false, work: 0 }
    }

    fn build(
        generators: &[Transform],
        twists: &[u8],
        most_points: usize,
        mut goes_on: impl FnMut(&Self) -> bool,
    ) -> Self {
        let mut chain = Self::empty(twists);
        // On a huge board, the generators that fit still give a lower bound.
        let fitting = generators.iter().take_while(|generator| chain.number_points(generator, most_points)).count();
        let mut work_items = Vec::new();
        for generator in &generators[..fitting] {
            chain.add_generator(0, chain.on_points(generator).unwrap_or_default(), &mut work_items);
            while let Some(work_item) = work_items.pop() {
                chain.extend(work_item, &mut work_items);
                if !goes_on(&chain) {
                    return chain;
                }
            }
        }
        chain.is_complete = fitting == generators.len();
        chain
    }

    fn number_points(&mut self, generator: &Transform, most_points: usize) -> bool {
        let mut cells = generator.cycles().concat();
        cells.retain(|&cell| self.first_points[cell].is_none());
        let fits = self.points + cells.iter().map(|&cell| usize::from(self.twists[cell])).sum::<usize>() <= most_points;
        for cell in cells.into_iter().filter(|_| fits) {
            self.first_points[cell] = Some(self.points as u16);
            self.points += usize::from(self.twists[cell]);
        }
        fits
    }

    /// `None` if the transform touches a cell that no generator does.
    fn on_points(&self, transform: &Transform) -> Option<Permutation> {
        let mut permutation: Permutation = (0..self.points as u16).collect();
        for carry in transform.to_operator().carries {
            let (from, to, twists) =
                (self.first_points[carry.from]?, self.first_points[carry.to]?, u16::from(self.twists[carry.to]));
            for twist in 0..twists {
                permutation[usize::from(from + twist)] = to + (twist + u16::from(carry.twist)) % twists;
            }
        }
        Some(permutation)
    }

    /// The order of the group if the chain is complete, and a lower bound if not.
    pub fn order(&self) -> f64 {
        self.levels.iter().map(|level| level.orbit.len() as f64).product()
    }

    /// The logarithm of `order`, which cannot overflow.
    pub fn bits(&self) -> f64 {
        self.levels.iter().map(|level| (level.orbit.len() as f64).log2()).sum()
    }

    pub fn exact_order(&self) -> BigUint {
        self.levels.iter().map(|level| level.orbit.len()).product()
    }

    /// What is seen at each point of `board`, in such a way that the group carries it along. `twists` is by kind.
    fn colours(&self, board: &[Piece], twists: &[u8]) -> Vec<Piece> {
        let mut colours = vec![board[0]; self.points];
        for ((first, &all), piece) in self.first_points.iter().zip(&self.twists).zip(board) {
            for (point, turn) in first.iter().flat_map(|&first| (usize::from(first)..).zip(0..all)) {
                colours[point] = piece.twisted(all - turn, twists);
            }
        }
        colours
    }

    /// What an element that is drawn evenly makes of `board`.
    pub fn draw(&self, board: &[Piece], twists: &[u8], random: &mut fastrand::Rng) -> Vec<Piece> {
        let mut colours = self.colours(board, twists);
        for level in &self.levels {
            let ways = &level.ways[usize::from(level.orbit[random.u32(..level.orbit.len() as u32) as usize])];
            colours = ways.iter().flat_map(|ways| &ways[0]).map(|&point| colours[usize::from(point)]).collect();
        }
        self.first_points
            .iter()
            .zip(board)
            .map(|(first, &piece)| first.map_or(piece, |first| colours[usize::from(first)]))
            .collect()
    }

    /// Whether an element takes `board` to `goal`. With identical pieces this backtracks.
    pub fn relates(&self, board: &[Piece], goal: &[Piece], twists: &[u8], allowance: &mut Allowance) -> Result<bool> {
        Matching::new(self, self.colours(board, twists)).completes(self, 0, &self.colours(goal, twists), allowance)
    }

    /// The number of elements that leave `board` looking as it does.
    pub fn keeping(&self, board: &[Piece], twists: &[u8], allowance: &mut Allowance) -> Result<BigUint> {
        let (matching, mut count) = (Matching::new(self, self.colours(board, twists)), BigUint::from(1u8));
        for depth in 0..self.levels.len() {
            let mut ways = 0usize;
            for colours in matching.choices(self, depth, &matching.wanted) {
                ways += usize::from(
                    colours == matching.wanted || matching.completes(self, depth + 1, &colours, allowance)?,
                );
            }
            count *= ways;
        }
        Ok(count)
    }

    fn sifts(&self, first_level: usize, mut rest: Permutation) -> bool {
        for level in &self.levels[first_level..] {
            match &level.ways[usize::from(rest[usize::from(level.base)])] {
                Some(ways) => follow_with(&mut rest, &ways[1]),
                None => return false,
            }
        }
        first_moved(&rest).is_none()
    }

    fn add_generator(&mut self, depth: usize, generator: Permutation, work_items: &mut Vec<WorkItem>) {
        self.work += self.points * (self.levels.len() + 1 - depth);
        let Some(base) = first_moved(&generator).filter(|_| !self.sifts(depth, generator.clone())) else { return };
        if depth == self.levels.len() {
            self.levels.push(Stabiliser::new(base, self.points));
        }
        let level = &mut self.levels[depth];
        work_items.extend(level.orbit.iter().map(|&point| (depth, point, level.generators.len())));
        level.generators.push(generator);
    }

    fn extend(&mut self, (depth, point, generator): WorkItem, work_items: &mut Vec<WorkItem>) {
        self.work += 2 * self.points + 64;
        let level = &mut self.levels[depth];
        let Some(mut way) = level.ways[usize::from(point)].as_ref().map(|ways| ways[0].clone()) else { return };
        follow_with(&mut way, &level.generators[generator]);
        let reached = way[usize::from(level.base)];
        if let Some(known) = &level.ways[usize::from(reached)] {
            follow_with(&mut way, &known[1]);
            return self.add_generator(depth + 1, way, work_items);
        }
        level.add_way(way);
        work_items.extend((0..level.generators.len()).map(|generator| (depth, reached, generator)));
    }
}

fn follow_with(first: &mut [u16], second: &[u16]) {
    first.iter_mut().for_each(|point| *point = second[usize::from(*point)]);
}

fn first_moved(permutation: &[u16]) -> Option<u16> {
    (0..permutation.len() as u16).find(|&point| permutation[usize::from(point)] != point)
}
