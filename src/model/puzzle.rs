//! A puzzle: a shape, a rule set, a goal.

use std::sync::Arc;

use super::{Board, Goal, Legend, Piece, Shape, Step, Transform};
use crate::{Error, Result};

/// The rule sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Named moves rearrange the pieces.
    Permute,
    /// A piece moves to a neighbouring hole.
    Slide,
    /// A piece moves to a neighbouring hole, only where a second hole touches both cells.
    HexSlide,
    /// A peg jumps a neighbour into a hole, and the neighbour is removed.
    Jump,
}

impl Rules {
    pub(crate) const NAMES: [(&str, Self); 4] =
        [("permute", Self::Permute), ("slide", Self::Slide), ("hex-slide", Self::HexSlide), ("jump", Self::Jump)];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub(crate) fn slides(self) -> bool {
        matches!(self, Self::Slide | Self::HexSlide)
    }
}

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Each move, slide or jump.
    Single,
    /// Any power of one move, a straight line of tiles pushed together, or a chain of jumps.
    Multi,
}

impl Metric {
    pub(crate) const NAMES: [(&str, Self); 2] = [("single", Self::Single), ("multi", Self::Multi)];
}

/// A named rearrangement of a `permute` puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Generator {
    pub name: String,
    /// The name of the inverse, where it is not `NAME'`.
    pub inverse: Option<String>,
    pub transform: Transform,
    pub role: Role,
    /// The algorithm that it was defined by, if it was.
    pub sequence: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    TwoWay,
    OneWay,
    /// Not a move: a rotation, an alias, or a move that was left out. Scrambles may still use it.
    Helper,
}

/// A puzzle, ready to be asked questions.
///
/// ```
/// use movespace::{CensusOptions, Limits, Puzzle};
///
/// let puzzle = Puzzle::from_toml(r#"
///     rules = "permute"
///     goal = "1 2 3 4 5"
///     [moves]
///     flip = { reverse = "prefixes" }
/// "#)?;
/// let census = puzzle.census(&CensusOptions::default(), &Limits::default())?;
/// assert_eq!(census.depths, [1, 4, 12, 35, 48, 20]);
/// # Ok::<(), movespace::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) name: Option<String>,
    pub(crate) rules: Rules,
    pub(crate) metric: Metric,
    pub(crate) shape: Shape,
    pub(crate) legend: Arc<Legend>,
    /// The marks for a peg and for a hole in this puzzle's pictures.
    pub(crate) peg_marks: [char; 2],
    pub(crate) goal: Goal,
    pub(crate) start: Option<Board>,
    pub(crate) generators: Vec<Generator>,
    /// The single moves, in order. They follow from the rest: see `derive_steps`.
    pub(crate) steps: Vec<Step>,
    /// The TOML that this was read from, for as long as it still describes the puzzle.
    pub(crate) source: Option<String>,
    /// What the reader set aside.
    pub(crate) notes: Vec<String>,
}

impl Puzzle {
    /// The name that its file gives it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its rule set.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The board to use when none is named.
    pub fn start(&self) -> Option<&Board> {
        self.start.as_ref()
    }

    /// The solved board, where the goal accepts only one.
    pub fn goal(&self) -> Option<Board> {
        self.goal.only_board().map(|cells| self.board_of(cells))
    }

    /// Remarks from reading the file, such as rotations that were set aside.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The same puzzle in another metric.
    ///
    /// Fails where [`Metric::Multi`] has no clear meaning: on graphs, and under `hex-slide`.
    pub fn with_metric(mut self, metric: Metric) -> Result<Self> {
        let obstacle = match self.rules {
            Rules::HexSlide => Some("under `hex-slide`, where a tile needs a hole beside it to move"),
            Rules::Slide if self.shape.edges.is_some() => Some("on a graph, which has no straight lines"),
            _ => None,
        };
        if let (Metric::Multi, Some(obstacle)) = (metric, obstacle) {
            return Err(Error::input(format!("the `multi` metric has no clear meaning {obstacle}"))
                .with_help("use the `single` metric"));
        }
        if metric != self.metric {
            (self.metric, self.source) = (metric, None);
        }
        Ok(self)
    }

    /// How many cells it has. They are numbered from 0 in reading order.
    pub fn cells(&self) -> usize {
        self.shape.len()
    }

    /// Every single move, in move order, as solutions name it. Slides and jumps are `FROM-TO`.
    ///
    /// ```
    /// let puzzle = movespace::Puzzle::load("tiles:1x3")?;
    /// assert_eq!(puzzle.moves().collect::<Vec<_>>(), ["0-1", "1-0", "1-2", "2-1"]);
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.name.as_str())
    }

    /// `board`, and the board after each move of the metric that `steps` make.
    pub(crate) fn boards_along(&self, board: &Board, steps: &[usize]) -> impl Iterator<Item = Board> {
        let (mut board, twists) = (board.clone(), board.legend.twists_by_kind());
        [&[][..]].into_iter().chain(self.group_steps(steps)).map(move |steps| {
            steps.iter().for_each(|&step| self.steps[step].action.play(&mut board.cells, &twists));
            board.clone()
        })
    }

    pub(crate) fn board_of(&self, cells: Vec<Piece>) -> Board {
        Board { cells, legend: Arc::clone(&self.legend) }
    }

    pub(crate) fn active_generators(&self) -> impl Iterator<Item = &Generator> {
        self.generators.iter().filter(|generator| generator.role != Role::Helper)
    }
}
