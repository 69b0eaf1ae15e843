//! One phase: a board as a few numbers, and tables of distances for them.

use task::{Piece, Result};

use super::colouring::Colouring;
use super::coordinate::{Coordinate, MOST_VALUES};
use super::pairs::Pairs;
use super::reduced::Reduced;
use crate::machine::Budget;
use crate::search::phases::turns::{Set, Turns, members};
use crate::structure::Orbits;

pub const MOST_COORDINATES: usize = 8;

/// The value of each coordinate. They are all 0 where the phase ends.
pub type Node = [u16; MOST_COORDINATES];

pub struct Phase {
    pub turns: Set,
    /// For each turn of the puzzle that is one of these: its place among them.
    places: Vec<u8>,
    pub width: usize,
    pub coordinates: Vec<Coordinate>,
}

pub enum Distances {
    Whole(Reduced),
    Pairs(Pairs),
}

impl Phase {
    /// The phase that brings `colouring` home with the turns of `set`. `None` if it needs too many coordinates.
    pub fn new(
        goal: &[Piece],
        turns: &Turns,
        set: Set,
        colouring: &Colouring,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let carries = turns.transforms(set).flat_map(|turn| turn.to_operator().carries);
        let orbits = Orbits::joining(goal.len(), carries.map(|carry| (carry.from, carry.to)));
        let mut open: Vec<Colouring> = orbits.cells.iter().map(|cells| colouring.on(cells)).collect();
        let (mut coordinates, width) = (Vec::<Coordinate>::new(), set.count_ones() as usize);
        while !open.is_empty() {
            let parts = std::mem::take(&mut open);
            let made = budget.map(parts.iter(), |part| match part.most_looks(goal) <= 8.0 * MOST_VALUES as f64 {
                true => Coordinate::new(part.clone(), goal, turns, set, budget),
                false => Ok(None),
            })?;
            for (part, coordinate) in parts.iter().zip(made) {
                match (coordinate, part.halves(goal)) {
                    (Some(new), _) if new.len() == 1 || coordinates.iter().any(|old| old.tells(&new, width)) => {}
                    (Some(new), _) => {
                        coordinates.retain(|old| !new.tells(old, width));
                        coordinates.push(new);
                    }
                    (None, Some(halves)) => open.extend(halves),
                    (None, None) => return Ok(None),
                }
            }
            if coordinates.len() + open.len() > MOST_COORDINATES {
                return Ok(None);
            }
        }
        let places =
            (0..turns.all.len()).map(|turn| members(set).filter(|&other| other < turn).count() as u8).collect();
        Ok(Some(Self { turns: set, places, width, coordinates }))
    }

    /// `None` if its turns cannot bring `board` home. Some other boards that they cannot have a node all the same.
    pub fn node(&self, board: &[Piece]) -> Option<Node> {
        let mut node = Node::default();
        for (value, coordinate) in node.iter_mut().zip(&self.coordinates) {
            *value = coordinate.of(board)?;
        }
        Some(node)
    }

    #[inline(always)]
    pub fn place(&self, turn: usize) -> usize {
        self.places[turn].into()
    }

    #[inline(always)]
    pub fn after(&self, node: &Node, turn: usize) -> Node {
        let (mut child, place) = (Node::default(), self.place(turn));
        for ((child, &value), coordinate) in child.iter_mut().zip(node).zip(&self.coordinates) {
            *child = coordinate.after[usize::from(value) * self.width + place];
        }
        child
    }

    /// All that distances in it depend on, beside the costs of the turns.
    pub fn fingerprint(&self) -> u64 {
        let hash = |it: &Coordinate| twox_hash::XxHash3_64::oneshot(bytemuck::cast_slice(&it.after));
        twox_hash::XxHash3_64::oneshot(bytemuck::cast_slice(&self.coordinates.iter().map(hash).collect::<Vec<_>>()))
    }
}

impl Distances {
    /// No solution of the phase is shorter.
    #[inline(always)]
    pub fn of(&self, node: &Node) -> usize {
        match self {
            Self::Whole(reduced) => reduced.of(node),
            Self::Pairs(pairs) => pairs.of(node),
        }
    }

    /// Those of the `allowed` turns after which the phase may end, with so many `moves` in all. The children are looked
    /// up together, so that their waits for memory overlap.
    #[inline(always)]
    pub fn near(&self, phase: &Phase, turns: &Turns, node: &Node, allowed: Set, moves: usize) -> Set {
        let is_near = |turn: usize, distance: usize| distance + turns.cost(turn) <= moves;
        match self {
            Self::Whole(reduced) => reduced.near(phase, node, allowed, is_near),
            Self::Pairs(pairs) => pairs.near(phase, node, allowed, is_near),
        }
    }

    /// About the distance up to which they prune well.
    pub fn reach(&self) -> usize {
        match self {
            Self::Whole(reduced) => reduced.usual,
            Self::Pairs(pairs) => pairs.reach,
        }
    }
}
