//! The named moves.

use std::collections::BTreeSet;

use task::{Cell, Result, Transform};

use crate::sizes::check_size;

pub const MOST_SETS: usize = 1_000;

/// Each move is stored for every cell.
pub fn check_move_count(moves: usize, cells: usize) -> Result<()> {
    check_size(moves, (8_000_000 / cells.max(1)).min(2_000), "moves for a board of this size")
}

/// A named rearrangement.
#[derive(Clone, Debug)]
pub struct Generator {
    pub name: String,
    /// The name of the inverse, where it is not `NAME'`.
    pub inverse: Option<String>,
    pub transform: Transform,
    pub role: Role,
    /// The algorithm that it was defined by, if it was.
    pub sequence: Option<String>,
    /// What the rotations in that algorithm do by themselves, if anything. A cube's `M` has `x'` in it.
    pub rotation: Option<Transform>,
    /// Cells that it takes hold of without changing them, such as a centre that shows no twist.
    pub holds: Vec<Cell>,
    /// The cell that a player taps to make it.
    pub button: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    TwoWay,
    OneWay,
    /// Not a move: an alias, or a move that was left out. Scrambles may still use it.
    Helper,
    /// Not a move: it turns the whole puzzle, and in a scramble only changes how that is held.
    Rotation,
}

impl Role {
    pub fn is_in_play(self) -> bool {
        matches!(self, Self::TwoWay | Self::OneWay)
    }
}

impl Generator {
    /// The cells that it takes hold of.
    pub fn held(&self) -> BTreeSet<Cell> {
        self.transform.cycles().into_iter().flatten().chain(self.holds.iter().copied()).collect()
    }

    /// The name of its inverse, where that is a move of its own.
    pub fn inverse_name(&self, twists: &[u8]) -> Option<String> {
        let is_another = self.role == Role::TwoWay && self.transform.inverse(twists) != self.transform;
        is_another.then(|| self.inverse.clone().unwrap_or_else(|| format!("{}'", self.name)))
    }
}

/// For each generator, its single steps: none, itself, or itself and its inverse.
pub fn families(generators: &[Generator], twists: &[u8]) -> Vec<std::ops::Range<usize>> {
    let mut end = 0;
    let family = |generator: &Generator| {
        let start = end;
        end += usize::from(generator.role.is_in_play()) + usize::from(generator.inverse_name(twists).is_some());
        start..end
    };
    generators.iter().map(family).collect()
}
