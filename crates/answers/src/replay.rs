//! Moves played one by one under the plain rules.

use num_bigint::BigUint;
use num_integer::Integer;
use serde::Serialize;
use task::words::{counted, grouped};
use task::{Board, Error, Result};

use crate::Puzzle;
use crate::decimal::as_some_decimal;
use crate::puzzle::read_given;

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
    /// Under `permute`: how often the moves must be made to bring every piece back as it was.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_some_decimal")]
    pub order: Option<BigUint>,
    /// Under `permute`: what they do to the pieces, rotations and all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycles: Option<Vec<Cycle>>,
}

/// Some pieces that take each other's places, or one that is twisted where it stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cycle {
    /// The piece on each of these goes to the next.
    pub cells: Vec<usize>,
    /// How far a piece has turned when it has gone round once.
    pub twist: u8,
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
        read_given(moves, "<moves>", |text| self.read_replay(board, text))
    }

    /// Errors are marked but not located.
    #[doc(hidden)]
    pub fn read_replay(&self, board: &Board, text: &str) -> Result<Replay> {
        let (puzzle, board) = self.pose(board)?;
        puzzle.replay_own(board, text)
    }

    fn replay_own(&self, board: Board, text: &str) -> Result<Replay> {
        let steps = self.rules.read_steps(self, text, &board)?;
        if steps.len().saturating_mul(self.cells() + 16) > MOST_CELLS {
            return Err(Error::limit(format!("the boards of {} are too many to list", counted(steps.len(), "move")))
                .with_help(format!("replay at most {} at a time", grouped(MOST_CELLS / (self.cells() + 16)))));
        }
        let twists = board.legend.twists_by_kind();
        let mut boards = vec![board];
        for &step in &steps {
            let last = &boards[boards.len() - 1];
            boards.push(last.with_cells(self.operators()[step].apply(&last.cells, &twists)));
        }
        let (solved, length) = (self.is_solved(&boards[steps.len()]), self.group_steps(&steps).count());
        let (effect, twists) = (self.rules.effect(self, text), &self.legend.twists_by_cell());
        // The centres of a cube have no cells, and come back when the rotations do.
        let periods = effect.iter().flatten().flat_map(|transform| transform.periods(twists));
        let order =
            effect.is_some().then(|| periods.fold(BigUint::from(1u8), |order, period| order.lcm(&period.into())));
        let cycles = effect.map(|[all, _]| {
            all.cycles().into_iter().map(|cells| Cycle { twist: all.twist_round(&cells, twists), cells }).collect()
        });
        Ok(Replay { boards, moves: self.step_names(&steps), length, solved, order, cycles })
    }
}
