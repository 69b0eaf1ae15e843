//! A chain made from random elements. That is far quicker, but once in many thousand times it misses a part of the
//! group, so it may guide a search and must prove nothing.

use fastrand::Rng;
use task::{Piece, Task, Transform};

use super::{Chain, Matching, Permutation, Stabiliser, follow_with};
use crate::machine::Budget;
use crate::structure::{Allowance, Orbits};

/// It stops when so many random elements in a row are nothing new.
const SURE_AFTER: usize = 16;
/// Product replacement keeps at least so many elements, and first mixes them so many times each.
const FEWEST_MIXED: usize = 8;
const FIRST_MIXES: usize = 6;
const WORK_FOR_BOARD: f64 = 1e6;

/// A group, and what it does to one board.
pub struct Sampled {
    chain: Chain,
    generators: Vec<Permutation>,
    colours: Vec<Piece>,
}

/// The boards that a group makes of one board.
pub struct Reachable {
    chain: Chain,
    matching: Matching,
    twists: Vec<u8>,
}

impl Stabiliser {
    /// Adds a generator, and every point that the level can then reach.
    fn widen(&mut self, generator: Permutation) {
        self.generators.push(generator);
        let (known, mut next) = (self.orbit.len(), 0);
        while let Some(point) = self.orbit.get(next).map(|&point| usize::from(point)) {
            // The earlier generators have been tried on the points that were known.
            for index in if next < known { self.generators.len() - 1 } else { 0 }..self.generators.len() {
                let is_new = self.ways[usize::from(self.generators[index][point])].is_none();
                if let Some(mut way) = self.ways[point].as_ref().filter(|_| is_new).map(|ways| ways[0].clone()) {
                    follow_with(&mut way, &self.generators[index]);
                    self.add_way(way);
                }
            }
            next += 1;
        }
    }
}

/// Sifts an element through a level for each point, and says whether it was new. Each level has the generators of all
/// deeper ones too, so a chain that lacks anything lacks at least half of the group.
fn absorb(levels: &mut [Option<Stabiliser>], mut rest: Permutation) -> bool {
    for base in 0..levels.len() {
        let image = usize::from(rest[base]);
        if let Some(ways) = levels[base].as_ref().filter(|_| image != base).and_then(|level| level.ways[image].as_ref())
        {
            follow_with(&mut rest, &ways[1]);
        } else if image != base {
            if levels[base].is_none() {
                let mut level = Stabiliser::new(base as u16, rest.len());
                level.generators =
                    levels[base..].iter().flatten().next().map_or(Vec::new(), |it| it.generators.clone());
                levels[base] = Some(level);
            }
            levels[..=base].iter_mut().flatten().for_each(|level| level.widen(rest.clone()));
            return true;
        }
    }
    false
}

impl Sampled {
    /// The cells of `task` may have at most 65,535 orientations together.
    pub fn new<'a>(generators: impl Iterator<Item = &'a Transform>, task: &Task, board: &[Piece]) -> Self {
        // Identical pieces make a search branch, so they come last, when the others have ruled out what they can.
        let mut cells: Vec<usize> = (0..board.len()).collect();
        cells.sort_by_cached_key(|&cell| {
            let kind = board[cell].kind;
            let copies = board.iter().filter(|piece| piece.kind == kind).count();
            copies * usize::from(task.twists_by_cell[cell] / task.twists_by_kind[usize::from(kind)])
        });
        let mut chain = Chain::empty(&task.twists_by_cell);
        for cell in cells {
            chain.first_points[cell] = Some(chain.points as u16);
            chain.points += usize::from(chain.twists[cell]);
        }
        let generators: Vec<Permutation> = generators.filter_map(|generator| chain.on_points(generator)).collect();
        let mut levels: Vec<Option<Stabiliser>> = (0..chain.points).map(|_| None).collect();
        let mut mixed: Vec<_> = generators.iter().cycle().take(generators.len().max(FEWEST_MIXED)).cloned().collect();
        let (mut product, mut random): (Permutation, _) = ((0..chain.points as u16).collect(), Rng::with_seed(0));
        let (count, mut mixes, mut in_a_row) = (mixed.len() as u32, 0, 0);
        while count > 0 && in_a_row < SURE_AFTER {
            let first = random.u32(..count);
            let other = mixed[((first + random.u32(1..count)) % count) as usize].clone();
            follow_with(&mut mixed[first as usize], &other);
            follow_with(&mut product, &mixed[first as usize]);
            mixes += 1;
            if mixes > FIRST_MIXES * mixed.len() {
                in_a_row = if absorb(&mut levels, product.clone()) { 0 } else { in_a_row + 1 };
            }
        }
        chain.levels = levels.into_iter().flatten().collect();
        Self { colours: chain.colours(board, &task.twists_by_kind), chain, generators }
    }

    pub fn contains(&self, transform: &Transform) -> bool {
        self.chain.on_points(transform).is_some_and(|element| self.chain.sifts(0, element))
    }

    /// The decimal logarithm of the boards that it makes. With identical pieces it may be too low.
    pub fn digits(&self) -> f64 {
        let ways = |level: &Stabiliser| {
            let is_alike = |&&point: &&u16| self.colours[usize::from(point)] == self.colours[usize::from(level.base)];
            level.orbit.len() as f64 / level.orbit.iter().filter(is_alike).count() as f64
        };
        self.chain.levels.iter().map(|level| ways(level).log10()).sum()
    }

    /// The decimal logarithm of the arrangements that it seems to allow, if pieces are only looked at in pairs, over
    /// those that it does. A parity is 0.3. Identical pieces are left out.
    pub fn hidden_digits(&self) -> f64 {
        let points = self
            .colours
            .iter()
            .take_while(|&&it| self.colours.iter().filter(|&&other| other == it).count() == 1)
            .count();
        let all = self.chain.points;
        let steps = self.generators.iter().flat_map(|generator| {
            let images = || generator.iter().map(|&image| usize::from(image));
            images().flat_map(move |first| images().map(move |second| first * all + second)).enumerate()
        });
        let orbits = Orbits::joining(all * all, steps).of_cell;
        let seems_possible = |point: usize, image: usize| {
            orbits[image * all + image] == orbits[point * all + point]
                && (0..point).all(|before| orbits[before * all + image] == orbits[before * all + point])
        };
        let seen = (0..points).map(|point| (point..points).filter(|&image| seems_possible(point, image)).count());
        let true_ones = self.chain.levels.iter().filter(|it| usize::from(it.base) < points);
        let true_ones = true_ones.map(|level| level.orbit.iter().filter(|&&it| usize::from(it) < points).count());
        let digits = |count: usize| (count as f64).log10();
        seen.map(digits).sum::<f64>() - true_ones.map(digits).sum::<f64>()
    }

    pub fn reachable(self, task: &Task) -> Reachable {
        let matching = Matching::new(&self.chain, self.colours);
        Reachable { chain: self.chain, matching, twists: task.twists_by_kind.clone() }
    }
}

impl Reachable {
    /// It says no where it would take long to tell.
    pub fn has(&self, board: &[Piece], budget: &Budget) -> bool {
        let (colours, mut allowance) =
            (self.chain.colours(board, &self.twists), Allowance::new(WORK_FOR_BOARD, budget));
        self.matching.completes(&self.chain, 0, &colours, &mut allowance).unwrap_or(false)
    }
}
