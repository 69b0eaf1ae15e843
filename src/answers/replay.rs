//! Moves played one by one under the plain rules.

use serde::Serialize;

use crate::formats::normalise;
use crate::model::Piece;
use crate::{Board, Puzzle, Result};

/// The most cells in all the boards of a replay together.
const MOST_CELLS: usize = 50_000_000;

/// The answer of [`Puzzle::replay`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The board before the first move and after each single step.
    pub boards: Vec<Board>,
    /// The single steps.
    pub moves: Vec<String>,
    /// Their length in the puzzle's metric.
    pub length: usize,
    /// Whether the last board is solved.
    pub solved: bool,
}

impl Puzzle {
    /// Plays `moves` from `board`. A move that the rules forbid is an error.
    ///
    /// ```
    /// let puzzle = movespace::Puzzle::load("tiles:2x2")?;
    /// assert!(puzzle.replay(&puzzle.board("1 2/0 3")?, "3-2")?.solved);
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn replay(&self, board: &Board, moves: &str) -> Result<Replay> {
        let text = normalise(moves);
        self.read_replay(board, &text).map_err(|error| error.locate("<moves>", &text, 1))
    }

    /// Errors are marked but not located.
    pub(crate) fn read_replay(&self, board: &Board, text: &str) -> Result<Replay> {
        let board = self.adopt(board)?;
        let steps = self.read_steps(text, &board)?;
        if steps.len().saturating_mul(self.cells() + 16) > MOST_CELLS {
            return Err(crate::Error::limit(format!(
                "the boards of {} are too many to list",
                crate::words::counted(steps.len(), "move")
            ))
            .with_help(format!(
                "replay at most {} at a time",
                crate::words::grouped(MOST_CELLS / (self.cells() + 16))
            )));
        }
        let twists = board.legend.twists_by_kind();
        let mut boards = vec![board];
        for &step in &steps {
            let last = &boards[boards.len() - 1];
            boards.push(last.with_cells(self.steps[step].action.apply(&last.cells, &twists)));
        }
        let solved = self.goal.accepts(&boards[steps.len()].cells);
        Ok(Replay { boards, moves: self.step_names(&steps), length: self.group_steps(&steps).count(), solved })
    }

    /// The names of `steps`, once the plain rules confirm that they lead from `board` to one that `accepts`.
    pub(crate) fn confirm(
        &self,
        board: &Board,
        steps: &[usize],
        accepts: impl Fn(&[Piece]) -> bool,
    ) -> Result<Vec<String>> {
        let (mut cells, twists) = (board.cells.clone(), board.legend.twists_by_kind());
        let is_legal = steps.iter().map(|&step| &self.steps[step].action).all(|action| {
            let is_legal = action.is_legal(&cells);
            action.play(&mut cells, &twists);
            is_legal
        });
        if is_legal && accepts(&cells) {
            return Ok(self.step_names(steps));
        }
        Err(crate::Error::system("a solution failed its replay, so it is withheld")
            .with_help("this is a fault in movespace or in the machine's memory; please report it"))
    }
}
