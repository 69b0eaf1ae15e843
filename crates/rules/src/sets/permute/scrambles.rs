//! The board that an algorithm makes from the goal. A rotation only changes how the puzzle is held.

use task::{Board, Result, Transform};

use super::effects::effect;
use super::generator::Generator;
use super::move_lists::unlisted;
use crate::{Definition, Position};

pub fn scramble(puzzle: &Definition, generators: &[Generator], text: &str, board: Board) -> Result<Position> {
    let twists = puzzle.legend.twists_by_cell();
    let [all, mut rotation] = effect(&unlisted(text), generators, &twists)?;
    // Undoing the rotation first renames the pieces after where they now belong, and keeps the goal.
    let renamed = |rotation: &Transform| rotation.inverse(&twists).then(&all, &twists);
    // With nothing to say how it is held, a puzzle is held so that the moves in play can solve it.
    if let Some(faces) = puzzle.faces.as_ref().filter(|faces| !faces.has_fixed()) {
        let fits = faces.fitting(puzzle);
        let fitting =
            [&rotation].into_iter().chain(&faces.rotations).find(|way| fits(&faces.after(&renamed(way), &twists)));
        rotation = fitting.unwrap_or(&rotation).clone();
    }
    let keeps_goal = rotation == Transform::identity(twists.len())
        || (puzzle.alternatives.is_empty() && puzzle.renaming(&puzzle.turned(&rotation).goal).is_some());
    let made = if keeps_goal { renamed(&rotation) } else { all.clone() };
    let board = board.with_cells(made.apply(&board.cells, &board.legend.twists_by_kind()));
    Ok(Position { rotation: (!keeps_goal).then_some(rotation), ..board.into() })
}
