//! A stabiliser chain whose elements come with short move sequences: Minkwitz's method.
//!
//! Each level has a cell, and sequences that bring any piece to it and leave the cells of the levels
//! before as they are. The table is filled by sifting products, and a shorter sequence always
//! takes the place of a longer one.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::alphabet::{Alphabet, Element, Word};
use crate::Result;
use crate::machine::{Budget, Reservation};
use crate::model::{Cell, Piece, Transform};
use crate::search::problem::Problem;

const MOST_CELLS: usize = 1000;
/// How many elements that move few cells are carried all over the board.
const SEEDS: usize = 12;
const MOST_LENGTH: usize = 1 << 16;

struct Level {
    cell: Cell,
    wanted: Piece,
    /// By the cell that the piece comes from and the twist that it gets: an element and its inverse.
    ways: Vec<Option<Box<[Element; 2]>>>,
}

pub(super) struct WordChain {
    alphabet: Alphabet,
    levels: Vec<Level>,
    /// The level and the index of every way that is known.
    known: Vec<(usize, usize)>,
    /// Elements that move few cells, by the length of their conjugator, and how many have been conjugated.
    conjugates: (Vec<Element>, FxHashSet<Transform>, usize),
    /// Longer sequences are not worth sifting on.
    longest: usize,
    random: Rng,
    /// The products made so far.
    pub products: usize,
    reservation: Option<Reservation>,
    _slots: Reservation,
}

fn support(transform: &Transform) -> usize {
    transform
        .source
        .iter()
        .zip(&transform.twist)
        .zip(0..)
        .filter(|&((&source, &twist), cell)| source != cell || twist != 0)
        .count()
}

/// The cells that the goal names. Each next one takes away the fewest of the moves that are left,
/// or else lies closest to those before it.
fn base(problem: &Problem) -> Vec<Cell> {
    let moves = &problem.game.moves;
    let mut touching = vec![Vec::new(); problem.cells()];
    moves
        .iter()
        .enumerate()
        .for_each(|(index, step)| step.carries.iter().for_each(|carry| touching[carry.to].push(index)));
    let mut rest: Vec<Cell> = (0..problem.cells()).filter(|&cell| problem.wanted[cell].is_some()).collect();
    let (mut base, mut fixed) = (Vec::new(), vec![0usize; moves.len()]);
    while let Some(index) = (0..rest.len()).min_by_key(|&index| {
        let counts = || touching[rest[index]].iter().map(|&step| fixed[step]);
        (
            counts().filter(|&count| count == 0).count(),
            std::cmp::Reverse(counts().sum::<usize>() * 64 / counts().count().max(1)),
        )
    }) {
        touching[rest[index]].iter().for_each(|&step| fixed[step] += 1);
        base.push(rest.remove(index));
    }
    base
}

impl WordChain {
    /// `None` if the puzzle is too large for it.
    pub fn new(problem: &Problem, budget: &Budget) -> Option<Self> {
        let points: usize = problem.game.twists_by_cell.iter().map(|&twists| usize::from(twists)).sum();
        let _slots = budget.reserve(points * problem.cells() * 8).ok()?;
        let alphabet = (problem.cells() <= MOST_CELLS).then(|| Alphabet::new(&problem.game))??;
        let level = |cell: Cell| {
            let ways = vec![None; problem.cells() * usize::from(alphabet.twists[cell])];
            Some(Level { cell, wanted: problem.wanted[cell]?, ways })
        };
        let levels = base(problem).into_iter().filter_map(level).collect();
        let (random, known) = (Rng::with_seed(0), Vec::new());
        let chain = Self {
            alphabet,
            levels,
            known,
            conjugates: Default::default(),
            longest: 24,
            random,
            products: 0,
            reservation: None,
            _slots,
        };
        (!chain.alphabet.letters.is_empty()).then_some(chain)
    }

    fn sift(&mut self, mut element: Element) {
        let cells = self.alphabet.twists.len();
        self.products += 1;
        for (depth, level) in self.levels.iter_mut().enumerate() {
            let index = |transform: &Transform| {
                usize::from(transform.twist[level.cell]) * cells + usize::from(transform.source[level.cell])
            };
            if index(&element.transform) == level.cell {
                continue;
            }
            if element.word.len() > self.longest || self.alphabet.undoing_length(&element) > MOST_LENGTH {
                return;
            }
            let is_shorter = |ways: &[Option<Box<[Element; 2]>>], new: &Element| {
                ways[index(&new.transform)].as_deref().is_none_or(|[old, _]| new.word.len() < old.word.len())
            };
            if is_shorter(&level.ways, &element) {
                let inverse = self.alphabet.inverse(&element);
                let mut put = |ways: &mut [Option<Box<[Element; 2]>>], way: [Element; 2]| {
                    let index = index(&way[0].transform);
                    let old = ways[index].replace(Box::new(way)).map(|old| *old);
                    self.known.extend(old.is_none().then_some((depth, index)));
                    old
                };
                let old = put(&mut level.ways, [element.clone(), inverse.clone()]);
                if is_shorter(&level.ways, &inverse) {
                    put(&mut level.ways, [inverse, element]);
                }
                // What it has replaced may still be of use further down.
                let Some([old, _]) = old else { return };
                element = old;
            }
            let Some([_, undoing]) = level.ways[index(&element.transform)].as_deref() else { return };
            element = self.alphabet.product(undoing, &element);
            self.products += 1;
        }
    }

    fn random_word(&mut self, longest: u32) -> Element {
        let letter =
            |random: &mut Rng| &self.alphabet.letters[random.u32(..self.alphabet.letters.len() as u32) as usize];
        let first = letter(&mut self.random).clone();
        (0..self.random.u32(..longest)).fold(first, |word, _| self.alphabet.product(&word, letter(&mut self.random)))
    }

    fn way(&self, (level, index): (usize, usize)) -> Option<&Element> {
        self.levels[level].ways[index].as_deref().map(|[way, _]| way)
    }

    fn random_way(&mut self) -> Option<Element> {
        let index = self.random.u32(..self.known.len().max(1) as u32) as usize;
        self.way(*self.known.get(index)?).cloned()
    }

    /// Finds short sequences that move few cells, among commutators and powers. The last levels need those.
    fn find_seeds(&mut self, tries: usize, budget: &Budget) -> Result<Vec<Element>> {
        let mut seeds: Vec<Element> = self.alphabet.letters.clone();
        let rank = |seed: &Element| support(&seed.transform).pow(2) * (seed.word.len() + 8);
        for _ in 0..tries {
            budget.check()?;
            let (mut first, second) = (self.random_word(3), self.random_word(3));
            if self.random.bool() {
                first = seeds[self.random.u32(..seeds.len() as u32) as usize].clone();
            }
            let mut seed = self.alphabet.product(&first, &second);
            if self.random.bool() {
                seed =
                    self.alphabet.product(&self.alphabet.conjugate(&second, &first), &self.alphabet.inverse(&second));
            }
            let power = (1..self.random.u32(1..=4)).fold(seed.clone(), |power, _| self.alphabet.product(&power, &seed));
            self.products += 8;
            // One of each shape will do, since its conjugates are the others.
            let shape = |seed: &Element| {
                let mut cycles: Vec<_> =
                    seed.transform.cycles().iter().map(|cycle| (cycle.len(), self.alphabet.twists[cycle[0]])).collect();
                cycles.sort_unstable();
                cycles
            };
            if rank(&power) > 0
                && self.alphabet.undoing_length(&power).max(power.word.len()) <= MOST_LENGTH / 16
                && (seeds.len() < SEEDS || seeds.iter().any(|other| rank(&power) < rank(other)))
            {
                let own = shape(&power);
                seeds.push(power);
                seeds.sort_by_cached_key(rank);
                let mut is_first = true;
                seeds.retain(|other| shape(other) != own || std::mem::take(&mut is_first));
                seeds.truncate(SEEDS);
            }
        }
        Ok(seeds)
    }

    /// Sifts about so many more products.
    pub fn fill(&mut self, products: usize, budget: &Budget) -> Result<()> {
        let end = self.products + products;
        if self.conjugates.0.is_empty() {
            self.alphabet.letters.clone().into_iter().for_each(|letter| self.sift(letter));
            self.conjugates.0 = self.find_seeds(products / 80, budget)?;
            self.conjugates.0.clone().into_iter().for_each(|seed| self.sift(seed));
        }
        let spell = products.div_ceil(24);
        let mut next_spell = self.products + spell;
        while self.products < end {
            self.spread_seeds();
            for _ in 0..16 {
                let word = self.random_word(8);
                self.sift(word);
                let (Some(first), Some(second), letter) = (self.random_way(), self.random_way(), self.random_word(1))
                else {
                    continue;
                };
                self.sift(self.alphabet.conjugate(&first, &letter));
                self.sift(self.alphabet.product(&first, &second));
                // Two ways of one level make one for that level or for the next.
                let (level, _) = self.known[self.random.u32(..self.known.len() as u32) as usize];
                let ways: Vec<&Element> = self.levels[level].ways.iter().flatten().map(|ways| &ways[0]).collect();
                let [first, second] = [(); 2].map(|()| ways[self.random.u32(..ways.len() as u32) as usize]);
                self.sift(self.alphabet.product(first, second));
                self.products += 8;
            }
            if self.products >= next_spell {
                next_spell += spell;
                let longest_known =
                    self.known.iter().filter_map(|&way| self.way(way)).map(|way| way.word.len()).max().unwrap_or(0);
                self.longest = (self.longest * 5 / 4).min(3 * longest_known + 24).min(MOST_LENGTH);
            }
            budget.check()?;
            let bytes = (self.known.len() + self.conjugates.0.len())
                * 2
                * (3 * self.alphabet.twists.len() + self.longest + 100);
            self.reservation = None;
            self.reservation = Some(budget.reserve(bytes)?);
        }
        Ok(())
    }

    /// Conjugates the next of the seeds, or of their conjugates, by every move.
    fn spread_seeds(&mut self) {
        const MOST_CONJUGATE_CELLS: usize = 20_000_000;
        let (all, _, done) = &mut self.conjugates;
        let Some(seed) = all.get(*done).cloned() else { return };
        *done += 1;
        for letter in 0..self.alphabet.letters.len() {
            let conjugate = self.alphabet.conjugate(&seed, &self.alphabet.letters[letter]);
            self.products += 3;
            let (all, seen, _) = &mut self.conjugates;
            if all.len() * (self.alphabet.twists.len() + 50) < MOST_CONJUGATE_CELLS
                && seen.insert(conjugate.transform.clone())
            {
                all.push(conjugate.clone());
                self.sift(conjugate);
            }
        }
    }

    /// The shortest way that brings a right piece to the cell of `level`: `Some(None)` if one is there.
    fn choose<'a>(&self, level: &'a Level, board: &[Piece], twists: &[u8]) -> Option<Option<&'a Element>> {
        if board[level.cell] == level.wanted {
            return Some(None);
        }
        let (kind_twists, all_twists) = (twists[usize::from(level.wanted.kind)], self.alphabet.twists[level.cell]);
        let sources = board.iter().enumerate().filter(|(_, piece)| piece.kind == level.wanted.kind);
        let indices = sources.flat_map(|(cell, piece)| {
            let needed = (usize::from(level.wanted.twist) + usize::from(kind_twists) - usize::from(piece.twist))
                % usize::from(kind_twists);
            (needed..all_twists.into()).step_by(kind_twists.into()).map(move |twist| twist * board.len() + cell)
        });
        indices
            .filter_map(|index| level.ways[index].as_deref())
            .map(|[way, _]| way)
            .min_by_key(|way| way.word.len())
            .map(Some)
    }

    /// Plays `first` and then the levels from `depth` on. Returns how many levels it could not do, and the moves.
    fn roll_out(&self, depth: usize, board: &[Piece], first: Option<&Element>, twists: &[u8]) -> (usize, usize) {
        let (mut board, mut length) = (
            first.map_or_else(|| board.to_vec(), |way| way.transform.apply(board, twists)),
            first.map_or(0, |way| way.word.len()),
        );
        for (done, level) in self.levels.iter().enumerate().skip(depth) {
            let Some(way) = self.choose(level, &board, twists) else { return (self.levels.len() - done, length) };
            if let Some(way) = way {
                (board, length) = (way.transform.apply(&board, twists), length + way.word.len());
            }
        }
        (0, length)
    }

    /// At each level, it first tries up to `tries` detours, and takes one if the rest then goes better.
    pub fn solve(&self, board: &[Piece], twists: &[u8], tries: usize, budget: &Budget) -> Result<Option<Word>> {
        let (mut board, mut word) = (board.to_vec(), Word::new());

        for depth in 0..self.levels.len() {
            let mut detours: Vec<&Element> =
                self.known.iter().filter(|(level, _)| *level >= depth).filter_map(|&way| self.way(way)).collect();
            detours.sort_by_key(|way| way.word.len());
            detours.truncate(tries);
            let mut best = self.roll_out(depth, &board, None, twists);
            while let Some((result, way)) = detours
                .iter()
                .map(|&way| (self.roll_out(depth, &board, Some(way), twists), way))
                .min_by_key(|(result, _)| *result)
                .filter(|(result, _)| *result < best)
            {
                budget.check()?;
                (board, best) = (way.transform.apply(&board, twists), (result.0, result.1 - way.word.len()));
                self.alphabet.append(&mut word, &way.word);
            }
            budget.check()?;
            let Some(way) = self.choose(&self.levels[depth], &board, twists) else { return Ok(None) };
            if let Some(way) = way {
                board = way.transform.apply(&board, twists);
                self.alphabet.append(&mut word, &way.word);
            }
        }
        Ok(Some(word))
    }
}
