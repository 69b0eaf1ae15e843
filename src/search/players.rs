//! Simulated players.

use std::hash::Hash;

use fastrand::Rng;
use rustc_hash::FxHashMap;

/// What a player can see of a puzzle.
pub(crate) trait Playground {
    type Board: Clone + Eq + Hash;

    fn for_each_child(&self, board: &Self::Board, visit: impl FnMut(Self::Board));

    /// The pieces that are not where the goal wants them. Holes do not count.
    fn misplaced(&self, board: &Self::Board) -> usize;

    fn is_solved(&self, board: &Self::Board) -> bool;
}

/// Moves without thinking ahead: to the board with the fewest visits, then the fewest misplaced pieces, then any.
/// Returns the moves to the goal, unless it takes more than `most`. `visits` is only room to work in.
pub(crate) fn play_greedily<Game: Playground>(
    game: &Game,
    mut board: Game::Board,
    most: u64,
    random: &mut Rng,
    visits: &mut FxHashMap<Game::Board, u32>,
) -> Option<u64> {
    visits.clear();
    for moves in 0..=most {
        if game.is_solved(&board) {
            return Some(moves);
        }
        *visits.entry(board.clone()).or_default() += 1;
        let (mut best, mut least, mut ties) = (None, (u32::MAX, 0), 0);
        game.for_each_child(&board, |child| {
            let rank = (visits.get(&child).copied().unwrap_or(0), game.misplaced(&child));
            if rank < least {
                (least, ties) = (rank, 0);
            }
            ties += u32::from(rank == least);
            if rank == least && (ties == 1 || random.u32(..ties) == 0) {
                best = Some(child);
            }
        });
        board = best?;
    }
    None
}
