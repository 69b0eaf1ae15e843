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
    /// Those with one value, which a board must have all the same.
    constants: Vec<Coordinate>,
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
        let (mut coordinates, mut constants) = (Vec::new(), Vec::new());
        while !open.is_empty() {
            let parts = std::mem::take(&mut open);
            let made = budget.map(parts.iter(), |part| match part.most_looks(goal) <= 8.0 * MOST_VALUES as f64 {
                true => Coordinate::new(part.clone(), goal, turns, set, budget),
                false => Ok(None),
            })?;
            for (part, coordinate) in parts.iter().zip(made) {
                match (coordinate, part.halves(goal)) {
                    (Some(constant), _) if constant.len() == 1 => constants.push(constant),
                    (Some(coordinate), _) => coordinates.push(coordinate),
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
        Ok(Some(Self { turns: set, places, width: set.count_ones() as usize, coordinates, constants }))
    }

    /// `None` if its turns cannot bring `board` home.
    pub fn node(&self, board: &[Piece]) -> Option<Node> {
        let mut node = Node::default();
        for (value, coordinate) in node.iter_mut().zip(&self.coordinates) {
            *value = coordinate.of(board)?;
        }
        self.constants.iter().all(|constant| constant.of(board).is_some()).then_some(node)
    }

    #[inline(always)]
    pub fn after(&self, node: &Node, turn: usize) -> Node {
        let (mut child, place) = (Node::default(), usize::from(self.places[turn]));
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
            Self::Whole(reduced) => reduced.at(reduced.index(node)),
            Self::Pairs(pairs) => pairs.of(node),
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
