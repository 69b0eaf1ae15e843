//! Quick proofs that a board cannot reach the goal. Passing them proves nothing.

use super::group::Chain;
use super::orbits::{Homes, Orbits, is_odd};
use crate::model::{Game, HOLE, Piece, Transform};

/// What is worked out once for a goal, to test many boards against it.
pub(crate) struct Obstacles {
    orbits: Orbits,
    goal: Vec<Piece>,
    /// The group of a `permute` puzzle whose pieces can all be told apart.
    group: Option<Chain>,
}

impl Obstacles {
    /// `game` has single steps.
    pub fn new(game: &Game, goal: Vec<Piece>) -> Self {
        let orbits = Orbits::of(game);
        let is_distinct = Homes::new(&orbits, &goal).of_board(&goal).is_some();
        let group = (is_distinct && game.shows_whole_group(&goal)).then(|| {
            let moves: Vec<_> = game.moves.iter().map(|step| Transform::of_move(step, goal.len())).collect();
            Chain::new(&moves, &game.twists_by_cell, f64::INFINITY)
        });
        Self { orbits, goal, group: group.filter(|chain| chain.is_complete) }
    }

    pub fn find(&self, game: &Game, board: &[Piece]) -> Option<&'static str> {
        if self.orbits.contents(board) != self.orbits.contents(&self.goal) {
            return Some("a piece stands on a cell from which no moves lead to its place in the goal");
        }
        if has_wrong_parity(game, board, &self.goal) {
            return Some("the tiles have the wrong parity: it would take a swap of two of them");
        }
        let group = self.group.as_ref()?;
        let mut needed = Transform::identity(board.len());
        for (cell, home) in Homes::new(&self.orbits, &self.goal).of_board(board)?.into_iter().enumerate() {
            let twists = u16::from(game.twists_by_cell[cell]);
            needed.send(home, cell);
            needed.twist[cell] =
                ((u16::from(board[cell].twist) + twists - u16::from(self.goal[home].twist)) % twists) as u8;
        }
        (!group.contains(&needed)).then_some("no combination of the moves makes this arrangement")
    }
}

/// With one hole on a board of two colours, each slide is a swap that changes the hole's colour.
pub(crate) fn has_wrong_parity(game: &Game, board: &[Piece], goal: &[Piece]) -> bool {
    let cells = board.len();
    let (Some(hole), Some(homes)) = (
        board.iter().position(|&piece| piece == HOLE),
        Homes::new(&Orbits::joining(cells, (0..cells).map(|cell| (0, cell))), goal).of_board(board),
    ) else {
        return false;
    };
    let walks = Orbits::of_alternate_slides(game);
    let is_odd = is_odd(&(0..cells).collect::<Vec<_>>(), cells, |cell| homes[cell]);
    walks.of_cell[hole] != walks.of_cell[homes[hole] + if is_odd { cells } else { 0 }]
}
