//! The moves as permutations of *points*. A point is a cell with one of its orientations.

use task::{Cell, Piece, Task};

use crate::search::phases::turns::{Set, Turns, members};
use crate::structure::Orbits;

pub struct Points {
    /// The cell and the orientation of each.
    pub places: Vec<(Cell, u8)>,
    /// For each turn, where each point goes.
    pub images: Vec<Vec<u16>>,
}

impl Points {
    pub fn new(task: &Task, turns: &Turns) -> Self {
        let twists = &task.twists_by_cell;
        let places: Vec<_> =
            (0..task.cells()).flat_map(|cell| (0..twists[cell]).map(move |twist| (cell, twist))).collect();
        let images = turns.transforms(turns.every()).map(|transform| {
            let mut images = vec![0; places.len()];
            for (to, &(cell, twist)) in places.iter().enumerate() {
                let all = u16::from(twists[cell]);
                let before = (u16::from(twist) + all - u16::from(transform.twist[cell])) % all;
                let from = (usize::from(transform.source[cell]), before as u8);
                images[places.partition_point(|&place| place < from)] = to as u16;
            }
            images
        });
        Self { images: images.collect(), places }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// What `board` shows at a point, in such a way that moves carry it along.
    pub fn colour(&self, point: usize, board: &[Piece], task: &Task) -> Piece {
        let (cell, twist) = self.places[point];
        board[cell].twisted(task.twists_by_cell[cell] - twist, &task.twists_by_kind)
    }

    pub fn orbits(&self, set: Set) -> Orbits {
        let pairs = members(set).flat_map(|turn| self.images[turn].iter().map(|&to| usize::from(to)).enumerate());
        Orbits::joining(self.len(), pairs)
    }
}
