//! The order of a permutation group, and membership of it: the Schreier–Sims method.

use crate::model::Transform;

/// Where each point goes. A point is a cell with one of its orientations.
type Permutation = Vec<u16>;

/// The most points that a chain is built on.
const MOST_POINTS: usize = 4096;
/// The most images of points that building may look up: a few hundredths of a second.
const MOST_WORK: usize = 40_000_000;
/// The most images of points that a chain may store.
const MOST_STORED: usize = 4_000_000;

/// A stabiliser chain. Where building gave up, it describes a subset of the group.
pub(super) struct Chain {
    /// The first point of each cell that some generator touches.
    first_points: Vec<Option<u16>>,
    twists: Vec<u8>,
    points: usize,
    levels: Vec<Level>,
    pub is_complete: bool,
    work: usize,
}

struct Level {
    base: u16,
    generators: Vec<Permutation>,
    /// For each point of the base's orbit: a way there from the base, and the way back.
    ways: Vec<Option<Box<[Permutation; 2]>>>,
    orbit: Vec<u16>,
}

/// A point of a level's orbit and one of its generators, whose product is still to be looked at.
type Task = (usize, u16, usize);

impl Chain {
    /// The group of `generators` on cells with these `twists`. It stops once the order passes `enough`.
    pub fn new(generators: &[Transform], twists: &[u8], enough: f64) -> Self {
        let mut chain = Self {
            first_points: vec![None; twists.len()],
            twists: twists.to_vec(),
            points: 0,
            levels: Vec::new(),
            is_complete: false,
            work: 0,
        };
        // On a huge board, the generators that fit still give a lower bound.
        let fitting = generators.iter().take_while(|generator| chain.number_points(generator)).count();
        let mut tasks = Vec::new();
        for generator in &generators[..fitting] {
            chain.add_generator(0, chain.on_points(generator).unwrap_or_default(), &mut tasks);
            while let Some(task) = tasks.pop() {
                chain.extend(task, &mut tasks);
                let stored = chain.levels.iter().map(|level| 2 * level.orbit.len() + 4).sum::<usize>() * chain.points;
                if chain.work > MOST_WORK || stored > MOST_STORED || chain.order() > enough {
                    return chain;
                }
            }
        }
        chain.is_complete = fitting == generators.len();
        chain
    }

    fn number_points(&mut self, generator: &Transform) -> bool {
        let mut cells = generator.cycles().concat();
        cells.retain(|&cell| self.first_points[cell].is_none());
        let fits = self.points + cells.iter().map(|&cell| usize::from(self.twists[cell])).sum::<usize>() <= MOST_POINTS;
        for cell in cells.into_iter().filter(|_| fits) {
            self.first_points[cell] = Some(self.points as u16);
            self.points += usize::from(self.twists[cell]);
        }
        fits
    }

    /// `None` if the transform touches a cell that no generator does.
    fn on_points(&self, transform: &Transform) -> Option<Permutation> {
        let mut permutation: Permutation = (0..self.points as u16).collect();
        for carry in transform.to_move().carries {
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

    /// Only meaningful on a complete chain.
    pub fn contains(&self, transform: &Transform) -> bool {
        self.on_points(transform).is_some_and(|permutation| self.sifts(0, permutation))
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

    fn add_generator(&mut self, depth: usize, generator: Permutation, tasks: &mut Vec<Task>) {
        self.work += self.points * (self.levels.len() + 1 - depth);
        let Some(base) = first_moved(&generator).filter(|_| !self.sifts(depth, generator.clone())) else { return };
        if depth == self.levels.len() {
            let identity: Permutation = (0..self.points as u16).collect();
            let mut ways = vec![None; self.points];
            ways[usize::from(base)] = Some(Box::new([identity.clone(), identity]));
            self.levels.push(Level { base, generators: Vec::new(), ways, orbit: vec![base] });
        }
        let level = &mut self.levels[depth];
        tasks.extend(level.orbit.iter().map(|&point| (depth, point, level.generators.len())));
        level.generators.push(generator);
    }

    fn extend(&mut self, (depth, point, generator): Task, tasks: &mut Vec<Task>) {
        self.work += 2 * self.points + 64;
        let level = &mut self.levels[depth];
        let Some(mut way) = level.ways[usize::from(point)].as_ref().map(|ways| ways[0].clone()) else { return };
        follow_with(&mut way, &level.generators[generator]);
        let reached = way[usize::from(level.base)];
        if let Some(known) = &level.ways[usize::from(reached)] {
            follow_with(&mut way, &known[1]);
            return self.add_generator(depth + 1, way, tasks);
        }
        let mut back = way.clone();
        way.iter().enumerate().for_each(|(from, &to)| back[usize::from(to)] = from as u16);
        level.ways[usize::from(reached)] = Some(Box::new([way, back]));
        level.orbit.push(reached);
        tasks.extend((0..level.generators.len()).map(|generator| (depth, reached, generator)));
    }
}

fn follow_with(first: &mut [u16], second: &[u16]) {
    first.iter_mut().for_each(|point| *point = second[usize::from(*point)]);
}

fn first_moved(permutation: &[u16]) -> Option<u16> {
    (0..permutation.len() as u16).find(|&point| permutation[usize::from(point)] != point)
}
