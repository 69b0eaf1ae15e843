//! A puzzle as it was read: a shape, a goal and a rule set.

mod choices;
mod faces;
mod goals;
mod grid;
mod position;
mod rule_set;
mod steps;
mod style;

pub use choices::{Letters, Metric, Rules};
pub use faces::{Face, Faces, Sticker, orbits};
pub use goals::Renaming;
pub use grid::{EMPTY, Grid, GridRules, Posed, Rows, Spelling, WALL, cell_fault, describe_rows};
pub use position::Position;
pub use rule_set::{Handling, Look, Presentation, RuleSet, Sketch, Visit};
pub use style::{COLOURS, Figure, Rgb, Style, hex};

use std::sync::Arc;

use task::{ANY, Board, Error, Goal, Kind, Legend, Link, Piece, Set, Shape, Task};

/// What stands for the pieces in the text of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    Labels,
    /// Labels, and `0` or `.` for a hole.
    Tiles,
    /// The state of a light on each cell, from 0. It is the twist of a piece that has no label.
    Lights,
    /// The marks for a peg and for a hole.
    Pegs([char; 2]),
    /// Any labels, `.` for an empty cell and `#` for a wall, in rows of any size. See `GridRules`.
    Grid,
}

impl Marks {
    pub const PEGS: Self = Self::Pegs(['x', '.']);
    /// Boards are written with `x` for a peg, which a file with these marks would read as a hole.
    pub const REVERSED_PEGS: Self = Self::Pegs(['.', 'x']);

    pub fn pegs(self) -> Option<[char; 2]> {
        if let Self::Pegs(marks) = self { Some(marks) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Option<String>,
    pub rules: Arc<dyn RuleSet>,
    pub metric: Metric,
    pub shape: Arc<Shape>,
    pub legend: Arc<Legend>,
    pub marks: Marks,
    pub goal: Goal,
    /// Where any of several goals will do: the puzzle with each. This one then only serves to read and show boards.
    pub alternatives: Arc<[Self]>,
    /// The goals that the file has names for. A name may stand for several.
    pub named_goals: Vec<(String, Vec<String>)>,
    /// Which of those `goal` is.
    pub goal_name: Option<String>,
    /// The file's own solved board, where another goal has taken its place. Scrambles may need it.
    pub first_goal: Option<Board>,
    pub start: Option<Board>,
    /// Why the file's start does not fit a goal that came later. `start` is then only a stand-in, to compile for.
    pub unfit_start: Option<Error>,
    pub letters: Letters,
    pub styles: Arc<[Style]>,
    pub faces: Option<Arc<Faces>>,
    /// The names of the single steps, in move order. They and the next two are worked out by `compile`.
    pub steps: Arc<[String]>,
    single: Task,
    links: Option<Arc<[Link]>>,
    /// The TOML that this was read from, for as long as it still describes the puzzle.
    pub source: Option<String>,
    /// What the reader set aside.
    pub notes: Vec<String>,
}

impl Definition {
    /// A puzzle with a shape, and as yet no pieces and no moves.
    pub fn blank(rules: Arc<dyn RuleSet>, marks: Marks, sets: Vec<Set>, shape: Shape) -> Self {
        let labels: &[&str] = if marks.pegs().is_some() { &[".", "x"] } else { &["0"] };
        let kinds = labels.iter().map(|&label| Kind { label: label.into(), set: 0, twists: 1 }).collect();
        let legend = Arc::new(Legend { kinds, sets, row_lengths: shape.row_lengths(), view: None });
        Self {
            name: None,
            rules,
            metric: Metric::Single,
            shape: Arc::new(shape),
            marks,
            goal: Goal::ONE_PEG,
            alternatives: Arc::default(),
            named_goals: Vec::new(),
            goal_name: None,
            faces: None,
            first_goal: None,
            start: None,
            unfit_start: None,
            letters: Letters::default(),
            styles: Arc::default(),
            steps: Arc::default(),
            single: Task::new([], &legend),
            links: None,
            legend,
            source: None,
            notes: Vec::new(),
        }
    }

    pub fn cells(&self) -> usize {
        self.shape.len()
    }

    /// The rows and columns, if it is a rectangle of tiles.
    pub fn rectangle(&self) -> Option<(usize, usize)> {
        self.shape.rectangle().filter(|_| self.marks == Marks::Tiles)
    }

    pub fn presentation(&self) -> Presentation {
        self.rules.presentation(self)
    }

    /// What a piece of a cell's set is called, like "corner".
    pub fn noun_on(&self, cell: task::Cell) -> String {
        let name = self.legend.sets[self.legend.set_of(cell)].name.to_lowercase();
        let plural = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        plural.strip_suffix('s').unwrap_or(self.presentation().noun).into()
    }

    pub fn board_of(&self, cells: Vec<Piece>) -> Board {
        Board { cells, legend: Arc::clone(&self.legend) }
    }

    /// The solved board, where the goal accepts only one.
    pub fn goal(&self) -> Option<Board> {
        self.goal.only_board().map(|cells| self.board_of(cells))
    }

    /// The goal as people see it, with a piece `?` where it accepts anything. `None` if it cannot be drawn.
    pub fn drawn_goal(&self) -> Option<Board> {
        let (picture, legend) = (self.rules.goal_picture(self)?, self.legend.shown());
        Some(with_unnamed(&picture, legend))
    }

    /// The goal, with identical pieces where it has `?`.
    pub fn goal_with_unnamed(&self) -> Board {
        with_unnamed(&self.goal.pattern(self.cells()), &self.legend)
    }

    /// What the moves do and what the goal is, whatever the names. Saved progress depends on it, so it must never change.
    pub fn identity(&self) -> String {
        let mut text = format!("{} {}\n", self.rules.id().name(), self.metric as u8);
        if let Some(rules) = self.rules.grid() {
            return text + &rules.identity();
        }
        text.extend(self.operators().iter().map(|operator| operator.identity() + "\n"));
        if let Goal::Pattern(wanted) = &self.goal {
            text.extend(wanted.iter().map(|piece| piece.map_or("?".into(), |piece| self.legend.spell(piece)) + " "));
        }
        text
    }
}

fn with_unnamed(pattern: &[Option<Piece>], legend: &Legend) -> Board {
    let legend = legend.with_unnamed();
    // A goal that asks for twists alone has such pieces already, so the first kind is taken.
    let first = |set| legend.kinds.iter().position(|kind| kind.set == set && kind.label == ANY).unwrap_or(0);
    let unnamed: Vec<usize> = (0..legend.sets.len()).map(first).collect();
    let piece =
        |(cell, wanted): (usize, &Option<Piece>)| wanted.unwrap_or(Piece::plain(unnamed[legend.set_of(cell)] as u16));
    Board { cells: pattern.iter().enumerate().map(piece).collect(), legend: Arc::new(legend) }
}
