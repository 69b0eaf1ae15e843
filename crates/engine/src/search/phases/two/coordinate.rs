//! Numbers the ways that a colouring of some cells can look.

use rustc_hash::FxHashMap;
use task::{Cell, Piece, Result};

use super::colouring::Colouring;
use crate::interner::Interner;
use crate::machine::{Budget, Reservation};
use crate::search::phases::turns::{Set, Turns, members};

pub const MOST_VALUES: usize = 1 << 16;

/// The goal has the value 0.
pub struct Coordinate {
    colouring: Colouring,
    /// By the hash of a look, which is a sum over its cells.
    values: FxHashMap<u64, u16>,
    /// For each value, and each of the phase's turns.
    pub after: Vec<u16>,
    _reservation: Reservation,
}

fn hash(cell: Cell, colour: Piece) -> u64 {
    let mixed = ((cell as u64) << 24 | u64::from(colour.kind) << 8 | u64::from(colour.twist)) + 1;
    let product = u128::from(mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15)).pow(2);
    product as u64 ^ (product >> 64) as u64
}

impl Coordinate {
    /// `None` if it has too many values.
    pub fn new(colouring: Colouring, goal: &[Piece], turns: &Turns, set: Set, budget: &Budget) -> Result<Option<Self>> {
        let moves: Vec<_> = members(set).map(|turn| turns.all[turn].transform.within(&colouring.cells)).collect();
        let (mut looks, mut after, mut next) = (Interner::new(colouring.cells.len()), Vec::new(), 0);
        let mut look: Vec<Piece> = colouring.of(goal).collect();
        looks.add(&look);
        while next < looks.len() {
            for turn in &moves {
                turn.apply_into(looks.get(next), &colouring.twists, &mut look);
                after.push(looks.add(&look).0 as u16);
            }
            next += 1;
            if looks.len() > MOST_VALUES {
                return budget.check().map(|()| None);
            }
        }
        let hashes =
            |value: usize| colouring.cells.iter().zip(looks.get(value)).map(|(&cell, &colour)| hash(cell, colour));
        let values = (0..looks.len()).map(|value| (hashes(value).fold(0, u64::wrapping_add), value as u16));
        let values: FxHashMap<u64, u16> = values.collect();
        let _reservation = budget.reserve(32 * values.len() + 2 * after.len())?;
        // Two looks have one hash about once in ten billion coordinates.
        Ok((values.len() == looks.len()).then_some(Self { colouring, values, after, _reservation }))
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// What each of the phase's `width` turns makes of a value.
    #[inline(always)]
    pub fn children(&self, value: u16, width: usize) -> &[u16] {
        &self.after[usize::from(value) * width..][..width]
    }

    /// Whether its value tells that of `other`, as the places of a cube's corners may tell their twists.
    pub fn tells(&self, other: &Self, width: usize) -> bool {
        let mut told = vec![None; self.len()];
        told[0] = Some(0);
        // The values are numbered as they were met, so each is told before its turn.
        (0..self.len()).all(|value| {
            let theirs = other.children(told[value].unwrap_or(0), width);
            let mut pairs = self.children(value as u16, width).iter().zip(theirs);
            pairs.all(|(&own, &theirs)| *told[usize::from(own)].get_or_insert(theirs) == theirs)
        })
    }

    /// What a piece on a cell adds to the hash of a board.
    pub fn share(&self, cell: Cell, piece: Piece) -> u64 {
        self.colouring.cells.binary_search(&cell).map_or(0, |_| hash(cell, self.colouring.image(piece)))
    }

    #[inline(always)]
    pub fn of_hash(&self, hash: u64) -> Option<u16> {
        self.values.get(&hash).copied()
    }

    /// `None` if the phase's turns cannot bring `board` home.
    pub fn of(&self, board: &[Piece]) -> Option<u16> {
        let hashes = self.colouring.cells.iter().map(|&cell| hash(cell, self.colouring.image(board[cell])));
        self.of_hash(hashes.fold(0, u64::wrapping_add))
    }
}
