//! Boards in whichever format they come, and those that some moves make from the goal.
//!
//! Errors are marked but not located.

use task::{Board, Error, Result};

use crate::{Definition, Position};

impl Definition {
    /// One board, or as many as a scramble file holds.
    pub fn read_positions(&self, text: &str) -> Vec<Result<Position>> {
        self.rules.read_positions(self, text).unwrap_or_else(|| vec![self.read_as_held(text).map(Position::from)])
    }

    pub fn read_one_board(&self, text: &str) -> Result<Board> {
        let boards = self.read_positions(text).into_iter().map(|position| position?.into_board());
        <[Board; 1]>::try_from(boards.collect::<Result<Vec<_>>>()?).map(|[board]| board).map_err(|boards| {
            Error::input(format!("the text holds {} boards, not one", boards.len()))
                .with_help("keep the one that you mean")
        })
    }

    /// Whether `text` is a scramble file or one pattern, whose boards take several lines each.
    pub fn holds_positions(&self, text: &str) -> bool {
        // A list of patterns has one on each line.
        let boards = self.rules.read_positions(self, text);
        boards.is_some_and(|boards| boards.iter().all(Result::is_ok) || !text.trim_start().starts_with('{'))
    }

    /// The board that scrambles start from.
    pub fn solved_board(&self) -> Result<Board> {
        let why = match (self.goal(), &self.first_goal) {
            _ if self.rules.is_solitaire() => "jumps only lead towards the goal",
            _ if self.rules.grid().is_some() => "its boards are played from their start",
            (Some(goal), _) => return Ok(goal),
            (None, Some(first)) => match self.adopt(first) {
                Ok(board) => return Ok(board),
                Err(_) => "the goal has `?` in it, and other pieces than the puzzle's own goal",
            },
            (None, None) => "the goal has `?` in it",
        };
        Err(Error::input(format!("this puzzle cannot be scrambled: {why}")).with_help("give the board itself"))
    }

    pub fn read_scramble(&self, text: &str) -> Result<Position> {
        Ok(Position { scramble: Some(text.into()), ..self.rules.scramble(self, text, self.solved_board()?)? })
    }
}
