//! Rule sets whose boards bring their own pieces and walls.
//!
//! No one task fits all their boards. So the puzzle is *posed* for each: compiled again, with that board as its start.

use std::fmt;
use std::sync::Arc;

use task::words::{counted, listed, quoted};
use task::{ANY, Board, Cell, Error, Goal, Legend, Piece, Result, Shape};

use super::{Definition, Marks, RuleSet};

pub const EMPTY: &str = ".";
pub const WALL: &str = "#";

/// A label on each cell, in rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub labels: Vec<String>,
    pub row_lengths: Vec<usize>,
}

/// What a puzzle file says apart from its start.
pub trait GridRules: Sync {
    /// An error that is about one cell of `grid` is marked by `cell_fault`.
    fn pose(&self, grid: &Grid) -> Result<Posed>;

    /// The same rules with the goal that `text` gives. `start` helps to read it.
    fn with_goal(&self, text: &str, start: &Grid) -> Result<Box<dyn GridRules>>;

    /// Some board that the goal fits, to stand in for a start that it does not.
    fn example(&self) -> Option<Grid>;

    fn spelling(&self) -> Spelling;

    /// `grid` with one small change at random, which may not be a valid board. `first` tells what kinds of piece there
    /// are. With `keeps_pieces`, the same pieces only stand elsewhere.
    fn varied(&self, grid: &Grid, first: &Grid, keeps_pieces: bool, random: &mut fastrand::Rng) -> Option<Grid>;

    /// `grid` without each piece or wall that it might do without.
    fn thinned(&self, grid: &Grid, first: &Grid) -> Vec<Grid>;

    /// The rules and the goal as text. Saved progress depends on it, so it must never change.
    fn identity(&self) -> String;
}

pub struct Posed {
    pub rules: Arc<dyn RuleSet>,
    pub start: Board,
    pub goal: Goal,
    /// Remarks on what can never happen. Only those for a file's own start are shown.
    pub notes: Vec<String>,
}

/// What helps to read the boards of a puzzle.
#[derive(Clone, Default)]
pub struct Spelling {
    /// Labels that are known, and so are neither punctuation nor several pieces.
    pub labels: Vec<String>,
    /// Other marks for [`EMPTY`] or [`WALL`].
    pub aliases: Vec<(String, &'static str)>,
    pub rows: Rows,
    /// Whether boards are in Sokoban's XSB, and nothing else here applies.
    pub is_xsb: bool,
}

/// How a board that is written as one string falls into rows.
#[derive(Clone, Default, PartialEq)]
pub enum Rows {
    #[default]
    Unknown,
    Square,
    Fixed(Vec<usize>),
}

/// The reader of the board moves the mark from the cell's number to its place in the text.
pub fn cell_fault(cell: Cell, message: impl Into<String>, help: impl Into<String>) -> Error {
    Error::input(message).with_help(help).at(cell..cell + 1)
}

impl Grid {
    pub fn of(board: &Board) -> Self {
        Self { labels: board.pieces(), row_lengths: board.legend.shown().row_lengths.clone() }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[String]> {
        let mut rest = &self.labels[..];
        self.row_lengths.iter().filter_map(move |&length| rest.split_off(..length))
    }

    /// This goal with nothing on the cells that it leaves open.
    pub fn emptied(&self) -> Self {
        let label = |label: &String| if label == ANY { EMPTY.into() } else { label.clone() };
        Self { labels: self.labels.iter().map(label).collect(), row_lengths: self.row_lengths.clone() }
    }

    pub fn cells_with<'a>(&'a self, label: &'a str) -> impl Iterator<Item = Cell> {
        (0..self.labels.len()).filter(move |&cell| self.labels[cell] == label)
    }

    /// The same with `label` on these cells.
    pub fn with(&self, cells: impl IntoIterator<Item = Cell>, label: &str) -> Self {
        let mut grid = self.clone();
        cells.into_iter().for_each(|cell| grid.labels[cell] = label.into());
        grid
    }

    /// The same with the labels of two of these cells exchanged, if they differ.
    pub fn with_swap(&self, cells: &[Cell], random: &mut fastrand::Rng) -> Option<Self> {
        let first = *random.choice(cells)?;
        let others = Vec::from_iter(cells.iter().filter(|&&cell| self.labels[cell] != self.labels[first]));
        let mut grid = self.clone();
        grid.labels.swap(first, *random.choice(others)?);
        Some(grid)
    }

    pub fn shape(&self) -> Shape {
        Shape::from_rows(self.row_lengths.iter().copied())
    }

    /// The board that people see. Its kinds are in the order of their labels, wherever the pieces stand.
    pub fn board(&self) -> Board {
        self.board_with(std::iter::empty())
    }

    /// The same, with kinds for `more` labels.
    pub fn board_with<'a>(&'a self, more: impl Iterator<Item = &'a str>) -> Board {
        let order = |label: &str| (label != EMPTY, label.parse::<u64>().unwrap_or(u64::MAX), label.to_owned());
        let mut kinds: Vec<_> = self.labels.iter().map(String::as_str).chain([EMPTY]).chain(more).map(order).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let piece = |label: &String| Piece::plain(kinds.binary_search(&order(label)).unwrap_or(0) as u16);
        let cells = self.labels.iter().map(piece).collect();
        Board { cells, legend: Legend::plain(kinds.into_iter().map(|kind| kind.2), self.row_lengths.clone()).into() }
    }

    /// What this goal asks of each cell of a `board` that people see.
    pub fn pattern(&self, board: &Board, can_walls_change: bool) -> Result<Vec<Option<Piece>>> {
        let legend = &board.legend;
        if self.row_lengths != legend.row_lengths {
            let (own, wanted) = (describe_rows(&legend.row_lengths), describe_rows(&self.row_lengths));
            return Err(Error::input(format!("the board has {own}, but the goal has {wanted}"))
                .with_help("draw both in one shape, with `.` for each empty cell"));
        }
        let wanted = |(cell, label): (Cell, &String)| {
            if label != ANY && !can_walls_change && (label == WALL) != (legend.label(board.cells[cell]) == WALL) {
                return Err(Error::input(format!("the board and the goal differ in whether cell {cell} is a wall"))
                    .with_help("write `?` there in the goal"));
            }
            let piece = legend.piece(label).ok_or_else(|| {
                let pieces = legend.kinds[1..].iter().map(|kind| &kind.label).filter(|&label| label != WALL);
                Error::input(format!("the goal has a piece {}, and the board has none", quoted(label)))
                    .with_help(format!("the board's pieces are {}; letter case counts", listed(pieces)))
            });
            if label == ANY { Ok(None) } else { piece.map(Some) }
        };
        self.labels.iter().enumerate().map(wanted).collect()
    }
}

pub fn describe_rows(lengths: &[usize]) -> String {
    match lengths {
        [first, ..] if lengths.iter().all(|length| length == first) => {
            format!("{} of {first}", counted(lengths.len(), "row"))
        }
        _ => format!("rows of {}", listed(lengths)),
    }
}

/// With spaces only where some label is longer than a character.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.labels.iter().all(|label| label.chars().count() == 1) { "" } else { " " };
        f.write_str(&self.rows().map(|row| row.join(gap)).collect::<Vec<_>>().join("/"))
    }
}

impl Definition {
    pub(crate) fn of_posed(posed: Posed) -> Result<Self> {
        let blank = Self::blank(Arc::clone(&posed.rules), Marks::Grid, Vec::new(), Shape::from_rows([1]));
        Self { notes: posed.notes.clone(), ..blank }.with_posed(posed)
    }

    pub(crate) fn with_posed(mut self, Posed { rules, start, goal, .. }: Posed) -> Result<Self> {
        let squares = || Shape::from_rows(start.legend.shown().row_lengths.iter().copied()).into();
        self.shape = rules.shape().unwrap_or_else(squares);
        (self.rules, self.goal, self.legend) = (rules, goal, Arc::clone(&start.legend));
        self.start = Some(start);
        self.compile()
    }

    /// The puzzle with `board` as its start, unless this one serves that board as it is.
    pub fn posed(&self, board: &Board) -> Result<Option<Self>> {
        let is_board = |start: &Board| Arc::ptr_eq(&start.legend, &board.legend) && start.cells == board.cells;
        let Some(rules) = self.rules.grid() else { return Ok(None) };
        if self.start.as_ref().is_some_and(is_board) {
            return self.unfit_start.clone().map_or(Ok(None), Err);
        }
        self.posed_by(rules, &Grid::of(board)).map(Some)
    }

    /// The puzzle with `grid` as its start. The `rules` are its own.
    pub fn posed_by(&self, rules: &dyn GridRules, grid: &Grid) -> Result<Self> {
        let posed = rules.pose(grid).map_err(|error| error.map_span(|_| 0..0))?;
        Self { unfit_start: None, ..self.clone() }.with_posed(posed)
    }
}
