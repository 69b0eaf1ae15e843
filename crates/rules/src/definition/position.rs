//! A board with the way that its text wants it solved.

use task::{Board, Error, Result, Transform};

use super::{Definition, Metric};

/// A board, and what its text says about how to solve it.
pub struct Position {
    pub board: Board,
    pub metric: Option<Metric>,
    /// How a scramble's rotations have turned the goal, where no board of the unturned goal means the same.
    pub rotation: Option<Transform>,
    /// The moves that made it, where it was given so.
    pub scramble: Option<String>,
    /// What the reader set aside or made up.
    pub notes: Vec<String>,
}

impl From<Board> for Position {
    fn from(board: Board) -> Self {
        Self { board, metric: None, rotation: None, scramble: None, notes: Vec::new() }
    }
}

impl Position {
    /// For callers that keep the puzzle as it is.
    pub fn into_board(self) -> Result<Board> {
        if self.rotation.is_none() {
            return Ok(self.board);
        }
        Err(Error::input("these rotations would turn the goal into another one")
            .with_help("leave them out, or end with the puzzle held as it was")
            .at(0..0))
    }

    /// `puzzle` as this position wants it, if that is another.
    pub fn changed(&self, puzzle: &Definition) -> Result<Option<Definition>> {
        let metric = self.metric.unwrap_or(puzzle.metric);
        if metric == puzzle.metric && self.rotation.is_none() {
            return Ok(None);
        }
        let turned = self.rotation.as_ref().map_or_else(|| puzzle.clone(), |rotation| puzzle.turned(rotation));
        turned.with_metric(metric).map(Some)
    }
}
