//! Boards, however they were typed.
//!
//! A board that brings its own pieces and size is read by `grid`. Four rules cover all others:
//!
//! 1. Comments, ruled lines, and titles or a size above the board are passed over, unless they could be
//!    part of it (`lines`).
//! 2. The rest is cut into marks at separators, at hyphens, between characters, or by fields or columns (`marks`).
//! 3. A mark is a label of the goal, or else another spelling of one or of a hole (`pieces`, `pegs`).
//! 4. The text is accepted if exactly one board comes of this.

mod colours;
mod goal;
mod grid;
mod lines;
mod lists;
mod marks;
mod pegs;
mod picture;
mod pieces;
mod tiles;
mod xsb;

pub(crate) use colours::respell_colours;
pub use goal::{goal_from_marks, read_goal, spell_goal};
pub use lists::ListReader;
pub(crate) use picture::{comment_note, draw_picture, read_picture, read_shape};
pub(crate) use pieces::PieceReader;
pub use tiles::tile_size;

use lines::Vocabulary;
use marks::Reading;
use task::words::counted;
use task::{Board, Error, Result};

use crate::Definition;
use crate::definition::{Grid, Spelling};
use crate::sizes::check_size;
use crate::text::span_of;

const MOST_BYTES: usize = 1_000_000;

impl Definition {
    /// Pieces in reading order. Errors are marked but not located.
    pub(crate) fn read_board(&self, text: &str) -> Result<Board> {
        if let Some((rules, spelling)) = self.rules.grid().zip(self.spelling()) {
            return Ok(spelling.read_board(text)?.pose(rules).map_err(|error| error.at(0..text.len()))?.start);
        }
        let (reader, text) = (PieceReader::new(self), &*pegs::plain(text, self.marks));
        let read = |marks: &[&str]| reader.board(marks, text);
        only_reading(text, reader.vocabulary(), &self.legend.row_lengths, read, Board::to_string)
    }

    /// Where boards bring their own pieces.
    fn spelling(&self) -> Option<Spelling> {
        Some(self.rules.grid()?.spelling().knowing(&Grid::of(self.start.as_ref()?)))
    }

    /// `board` as a board of this puzzle, wherever it came from. If it may bring its own pieces, see
    /// [`posed`](Self::posed).
    pub fn adopt(&self, board: &Board) -> Result<Board> {
        if std::sync::Arc::ptr_eq(&board.legend, &self.legend) {
            return Ok(board.clone());
        }
        // Text would be read by this puzzle's legend, which may give `x` and `.` other meanings.
        if self.marks.pegs().is_some() && *board.legend == *self.legend {
            return Ok(self.board_of(board.cells.clone()));
        }
        let text = board.to_string();
        self.read_board(&text).map_err(|error| error.locate("<board>", &text, 1))
    }

    /// Reads the start. Under a partial goal, the labels that it brings become the puzzle's.
    pub(crate) fn adopt_start(&mut self, text: &str) -> Result<()> {
        let start = self.read_board(text)?;
        self.legend = start.legend.clone();
        self.start = Some(start);
        Ok(())
    }
}

/// What `read` makes of the one reading of `text` that has the right shape and that it accepts.
fn only_reading<T>(
    text: &str,
    vocabulary: Vocabulary,
    row_lengths: &[usize],
    read: impl Fn(&[&str]) -> Result<T>,
    spell: impl Fn(&T) -> String,
) -> Result<T> {
    check_length(text)?;
    let cells: usize = row_lengths.iter().sum();
    let vocabulary = &vocabulary.for_text(text);
    let mut found: Option<T> = None;
    // The fault worth reporting is that of the reading which came closest.
    let mut closest: Option<((bool, usize, usize), Error)> = None;
    for reading in marks::readings(text, vocabulary) {
        let marks = reading.rows.concat();
        let fit = check_shape(&reading, row_lengths, text);
        let strangers = marks.iter().filter(|mark| !vocabulary.knows(mark)).count();
        let distance = (fit.is_err(), marks.len().abs_diff(cells) + strangers, reading.liberties);
        match (fit.and_then(|()| read(&marks)), &found) {
            (Ok(value), None) => found = Some(value),
            (Ok(value), Some(first)) if spell(first) != spell(&value) => {
                return Err(ambiguous(&spell(first), &spell(&value)).at(0..text.len()));
            }
            (Err(error), None) if closest.as_ref().is_none_or(|(least, _)| distance < *least) => {
                closest = Some((distance, error));
            }
            _ => {}
        }
    }
    found.ok_or_else(|| {
        let hidden = vocabulary.check_comments(text).err();
        hidden.or(closest.map(|(_, error)| error)).unwrap_or_else(|| empty_board(cells))
    })
}

/// Every reading of a board is kept for a while, so its text has a limit of its own.
fn check_length(text: &str) -> Result<()> {
    check_size(text.len(), MOST_BYTES, "bytes for one board").map_err(|error| error.at(0..0))
}

fn empty_board(cells: usize) -> Error {
    Error::input("the board is empty").with_help(format!("give {} in reading order", counted(cells, "piece"))).at(0..0)
}

fn ambiguous(first: &str, second: &str) -> Error {
    Error::input(format!("the board can be read in two ways: `{first}` or `{second}`"))
        .with_help("write the one you mean, with spaces between pieces and `/` between rows")
}

fn check_shape(reading: &Reading, row_lengths: &[usize], text: &str) -> Result<()> {
    let cells: usize = row_lengths.iter().sum();
    let span = |row: &[&str]| span_of(row[0], text).start..span_of(row[row.len() - 1], text).end;
    let shape = match row_lengths {
        [_] => format!("the puzzle has {}", counted(cells, "cell")),
        [first, rest @ ..] if rest.iter().all(|length| length == first) => {
            format!("the puzzle has {} rows of {first}", row_lengths.len())
        }
        _ => format!("the puzzle's rows have {} cells", task::words::listed(row_lengths)),
    };
    let fault = |message: String, row: &[&str]| Err(Error::input(message).with_help(shape.clone()).at(span(row)));
    let rows = &reading.rows;
    // A puzzle drawn as one row says nothing about how its boards are laid out.
    if rows.len() > 1 && row_lengths.len() > 1 {
        for (index, (row, &length)) in rows.iter().zip(row_lengths).enumerate() {
            if row.len() != length {
                return fault(format!("row {} has {}, not {length}", index + 1, counted(row.len(), "piece")), row);
            }
        }
        if rows.len() != row_lengths.len() {
            let message = format!("the board has {} rows, not {}", rows.len(), row_lengths.len());
            return fault(message, &rows[rows.len() - 1]);
        }
    }
    let count: usize = rows.iter().map(Vec::len).sum();
    if count != cells {
        return fault(format!("the board has {}, not {cells}", counted(count, "piece")), &rows[0]);
    }
    match reading.size {
        Some(size) if !size.allows(row_lengths) => {
            fault(format!("the size line says {}", size.line.trim()), &[size.line])
        }
        _ => Ok(()),
    }
}
