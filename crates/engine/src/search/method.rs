//! What the planner asks of a way to solve boards. Work is in nanoseconds of one thread, by rough models.

use task::{Error, Piece, Result};

use super::{Evidence, Route, Work};
use crate::machine::Budget;

/// A method is made only for a task with the facts that it needs, and offers whichever of these it can.
pub trait Method: Send + Sync {
    /// Why the board can be solved, if theory tells with so much `work`. If it cannot be, that is a `Miss`.
    fn judge(&mut self, _board: &[Piece], _work: f64, _: &Budget) -> Result<Option<Evidence>, Miss> {
        Ok(None)
    }

    fn standing(&self) -> Standing {
        Standing::default()
    }

    /// Goes on with the search for a shortest solution. `None` if that takes more than this turn.
    fn prove(&mut self, _: &mut Attempt, _: &Share, _: &Budget) -> Result<Option<Shortest>, Miss> {
        Ok(None)
    }

    /// The length of a shortest solution, if that is at most so many `moves`. It is asked of very many boards.
    fn distance(&mut self, _board: &[Piece], _moves: usize, _: &Budget) -> Result<Option<Option<usize>>> {
        Ok(None)
    }

    /// Some solution in single steps, and how it was found. `effort` is 1 as a rule, and more gives shorter ones.
    fn find(&mut self, _: &mut Attempt, _effort: f64, _: &Budget) -> Result<Option<(Vec<usize>, String)>, Miss> {
        Ok(None)
    }

    /// Every game that wins, however long, and the length of the shortest.
    fn games(&mut self, _board: &[Piece], _: &Budget) -> Result<Option<(Route, usize)>, Miss> {
        Ok(None)
    }

    /// The best that can be done on a board that has no solution.
    fn closest(&self, _board: &[Piece], _: &Budget) -> Option<Closest> {
        None
    }

    /// What its heuristic says of `board`.
    fn estimate(&self, _board: &[Piece]) -> Option<usize> {
        None
    }

    /// Builds the largest tables that fit, and says what they are.
    fn build_tables(&mut self, _: &Budget) -> Result<Option<String>> {
        Ok(None)
    }
}

/// How a method does at proofs.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub strength: Strength,
    /// Its work on all boards so far.
    pub work: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It has no proofs to offer, or no more.
    #[default]
    None,
    Weak,
    Strong,
}

/// One method's turn at a proof.
pub struct Share {
    /// About what each method may have spent on the board by the end of this turn, and by the end of the last.
    pub work: f64,
    pub most: f64,
    /// Whether no other method has raised the bound since this one did.
    pub leads: bool,
    /// The other methods together.
    pub rivals: Standing,
    /// Whether all the shortest solutions are wanted, and so a route.
    pub wants_all: bool,
}

pub enum Shortest {
    Route(Route),
    /// One solution, as operators of the task in the puzzle's metric.
    Operators(Vec<usize>),
}

/// The fewest pegs found, a way to leave them, and whether it is proved that none can do better.
pub type Closest = (usize, Route, bool);

/// The search for one board, which several methods may take turns at.
pub struct Attempt<'a> {
    pub board: &'a [Piece],
    /// It is proved that no solution is shorter.
    pub bound: usize,
    pub work: Work,
    /// A solution that is known beforehand, in single steps.
    pub known: Option<Vec<usize>>,
    /// Writes single steps from this board as the puzzle's players do.
    pub spell: &'a dyn Fn(&[usize]) -> String,
    /// Any solution of up to so many moves will do, and no other.
    pub(super) at_most: Option<usize>,
    /// Whether theory has shown that there is a solution.
    pub(super) is_solvable: bool,
    /// What heuristic search has cost.
    pub(super) nanoseconds: f64,
    /// What it expects its next round to cost, and what the last did.
    pub(super) forecast: (f64, f64),
    /// How many boards were asked about before this one, and about how many will be after it.
    pub(super) boards_before: usize,
    pub(super) boards_to_come: usize,
}

impl<'a> Attempt<'a> {
    pub fn new(board: &'a [Piece]) -> Self {
        Self {
            board,
            bound: 0,
            work: Work::default(),
            known: None,
            spell: &|_| String::new(),
            at_most: None,
            is_solvable: false,
            nanoseconds: 0.0,
            forecast: (0.0, 0.0),
            boards_before: 0,
            boards_to_come: 0,
        }
    }
}

/// Why a search has no route.
pub enum Miss {
    Unsolvable(Evidence),
    /// With a lower bound on the length.
    Stopped(Error, usize),
}

impl Miss {
    pub fn at_least(self, length: usize) -> Self {
        match self {
            Self::Stopped(error, bound) => Self::Stopped(error, bound.max(length)),
            unsolvable => unsolvable,
        }
    }

    /// Without its bound, which only holds in the metric that it was found in.
    pub fn in_another_metric(self) -> Self {
        match self {
            Self::Stopped(error, _) => error.into(),
            unsolvable => unsolvable,
        }
    }
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Stopped(error, 0)
    }
}

pub(super) const EXHAUSTED: Miss = Miss::Unsolvable(Evidence::Exhausted);
