//! The boards that a symmetry leaves as they are. By Burnside's lemma, their numbers tell the number of classes.

use rustc_hash::FxHashMap;
use task::{Cell, Piece, Rearranging};

use super::{Orbits, Symmetry};

struct Filling<'a> {
    task: &'a Rearranging,
    orbits: Orbits,
    /// The kinds of each orbit, and how many of each are left.
    kinds: Vec<Vec<u16>>,
    stock: FxHashMap<(usize, u16), isize>,
    board: Vec<Option<Piece>>,
    work_left: usize,
}

impl Filling<'_> {
    /// The piece on one cell settles those on all its images. `None` once the work is used up.
    fn fill(&mut self, symmetry: &Symmetry, from: Cell, visit: &mut impl FnMut(&[Piece])) -> Option<()> {
        let Some(first) = (from..self.board.len()).find(|&cell| self.board[cell].is_none()) else {
            self.work_left = self.work_left.checked_sub(self.board.len())?;
            visit(&Vec::from_iter(self.board.iter().flatten().copied()));
            return Some(());
        };
        let (orbit, twists) = (self.orbits.of_cell[first], &self.task.twists_by_kind);
        let kinds = Vec::from_iter(self.kinds[orbit].iter().copied().filter(|&kind| self.stock[&(orbit, kind)] > 0));
        for piece in
            kinds.into_iter().flat_map(|kind| (0..twists[usize::from(kind)]).map(move |twist| Piece { kind, twist }))
        {
            let mut cycle = vec![(first, piece)];
            let is_closed = loop {
                let (cell, last) = cycle[cycle.len() - 1];
                match symmetry.image(cell, last, twists) {
                    (cell, image) if cell == first => break image == piece,
                    next => cycle.push(next),
                }
            };
            self.work_left = self.work_left.checked_sub(cycle.len())?;
            if self.put(&cycle, 1) && is_closed {
                self.fill(symmetry, first + 1, visit)?;
            }
            self.put(&cycle, -1);
        }
        Some(())
    }

    /// Puts these pieces on the board, or takes them off. Returns whether there were enough of them.
    fn put(&mut self, pieces: &[(Cell, Piece)], change: isize) -> bool {
        let mut is_enough = true;
        for &(cell, piece) in pieces {
            let left = self.stock.entry((self.orbits.of_cell[cell], piece.kind)).or_default();
            *left -= change;
            (self.board[cell], is_enough) = ((change > 0).then_some(piece), is_enough && *left >= 0);
        }
        is_enough
    }
}

/// Tells `visit` each arrangement of the pieces of `root`, once for each of the `symmetries` but the identity that keeps
/// it. False if that would take more than `most_work`, which is in pieces placed.
pub fn fixed_boards(
    symmetries: &[Symmetry],
    (task, root): (&Rearranging, &[Piece]),
    most_work: usize,
    mut visit: impl FnMut(&[Piece]),
) -> bool {
    let (orbits, mut stock) = (Orbits::of(task), FxHashMap::default());
    orbits.contents(root).into_iter().for_each(|entry| *stock.entry(entry).or_default() += 1);
    let mut kinds = vec![Vec::new(); orbits.cells.len()];
    stock.keys().for_each(|&(orbit, kind): &(usize, u16)| kinds[orbit].push(kind));
    let mut filling = Filling { task, orbits, kinds, stock, board: vec![None; root.len()], work_left: most_work };
    symmetries[1..].iter().all(|symmetry| filling.fill(symmetry, 0, &mut visit).is_some())
}
