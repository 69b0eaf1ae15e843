//! Shortest solutions: one, all, or their number.

use std::sync::Arc;

use num_bigint::BigUint;
use serde::Serialize;

use super::Decimal;
use crate::machine::Budget;
use crate::model::{HOLE, Kind, Legend, Piece};
use crate::search::{Miss, PegSearch, Planner, Route, Walk};
use crate::{Board, ErrorKind, Limits, Puzzle, Result, Rules};

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// There is a solution.
    Solved,
    /// It is proved that there is none.
    Unsolvable,
    /// A limit was reached first. The board may or may not have a solution.
    Stopped,
}

/// The answer of [`Solver::solve`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// How the search ended.
    pub outcome: Outcome,
    /// The length of the solution in the puzzle's metric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// The solution in single steps: names under `permute`, and otherwise `FROM-TO`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<String>>,
    /// Whether it is proved that no solution is shorter.
    pub optimal: bool,
    /// Why there is no solution, or why the search stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When stopped: no solution is shorter than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
    /// For a peg board with no solution: the fewest pegs that can be left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closest: Option<Closest>,
}

/// The best that can be done on a peg board with no solution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Closest {
    /// The pegs that `moves` leave.
    pub pegs: usize,
    /// The jumps, as `FROM-TO`.
    pub moves: Vec<String>,
    /// Whether it is proved that no game leaves fewer.
    pub optimal: bool,
}

/// The answer of [`Solver::count`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// How the search ended.
    pub outcome: Outcome,
    /// The number of shortest move sequences; under `jump`, of all that reach the goal. `None` when stopped.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_decimal")]
    pub solutions: Option<BigUint>,
    /// The length of the shortest, in the puzzle's metric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// Why there is no solution, or why the search stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When stopped: no solution is shorter than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
}

fn as_decimal<S: serde::Serializer>(number: &Option<BigUint>, serializer: S) -> Result<S::Ok, S::Error> {
    number.as_ref().map(Decimal).serialize(serializer)
}

impl Solution {
    fn solved(length: usize, moves: Vec<String>) -> Self {
        Self {
            outcome: Outcome::Solved,
            length: Some(length),
            moves: Some(moves),
            optimal: true,
            reason: None,
            lower_bound: None,
            closest: None,
        }
    }

    fn missed(miss: Miss) -> Result<Self> {
        let (outcome, reason, lower_bound) = match miss {
            Miss::Unsolvable(reason) => (Outcome::Unsolvable, reason.to_owned(), None),
            Miss::Stopped(error, bound) if error.kind() == ErrorKind::Limit => {
                (Outcome::Stopped, error.message().to_owned(), Some(bound))
            }
            Miss::Stopped(error, _) => return Err(error),
        };
        Ok(Self {
            outcome,
            length: None,
            moves: None,
            optimal: false,
            reason: Some(reason),
            lower_bound,
            closest: None,
        })
    }
}

/// Answers questions about boards of one puzzle, and keeps what it learns for the next board.
///
/// ```
/// use movespace::{Limits, Puzzle};
///
/// let puzzle = Puzzle::load("tactile")?;
/// let board = puzzle.board("BGB/GGB/RGB/BGR/RRR")?;
/// let mut solver = puzzle.solver(&Limits::default());
/// assert_eq!(solver.solve(&board)?.length, Some(8));
/// assert_eq!(solver.count(&board)?.solutions, Some(6u8.into()));
/// # Ok::<(), movespace::Error>(())
/// ```
pub struct Solver {
    puzzle: Arc<Puzzle>,
    budget: Budget,
    planner: Option<Planner>,
    /// The solutions being listed. It shares the planner's table, so the next question drops it.
    walk: Option<Walk>,
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").field("puzzle", &self.puzzle.name).finish_non_exhaustive()
    }
}

impl Puzzle {
    /// A solver for this puzzle. A time limit applies to each question afresh.
    pub fn solver(&self, limits: &Limits) -> Solver {
        Solver { puzzle: Arc::new(self.clone()), budget: Budget::new(limits), planner: None, walk: None }
    }

    /// The legend with one more kind for each set, which stands for any piece that the goal does not name.
    pub(crate) fn legend_with_unnamed(&self) -> Legend {
        let mut legend = Legend::clone(&self.legend);
        legend.kinds.extend((0..legend.sets.len()).map(|set| Kind { label: "?".into(), set, twists: 1 }));
        legend
    }

    pub(crate) fn unnamed_piece(&self, cell: usize) -> Piece {
        Piece::plain((self.legend.kinds.len() + self.legend.set_of(cell)) as u16)
    }
}

impl Solver {
    /// A shortest solution. The same board always gets the same one.
    pub fn solve(&mut self, board: &Board) -> Result<Solution> {
        let board = self.begin(board)?;
        let route = match self.puzzle.rules {
            Rules::Jump => PegSearch::new(&self.puzzle, &board.cells, &self.budget).first(),
            _ => self.route(&board),
        };
        Ok(self.solutions_along(route, board)?.first)
    }

    /// Every shortest solution, in move order, each worked out when it is asked for.
    pub fn solutions(&mut self, board: &Board) -> Result<Solutions<'_>> {
        let board = self.begin(board)?;
        let route = self.route(&board);
        self.solutions_along(route, board)
    }

    /// The number of shortest solutions; under `jump`, of all solutions.
    pub fn count(&mut self, board: &Board) -> Result<Count> {
        let board = self.begin(board)?;
        let counted = match self.puzzle.rules {
            Rules::Jump => self.count_jumps(&board),
            _ => self.route(&board).and_then(|route| {
                Ok((route.count(&self.budget).map_err(|error| Miss::Stopped(error, route.length))?, route.length))
            }),
        };
        match counted {
            Ok((solutions, length)) => Ok(Count {
                outcome: Outcome::Solved,
                solutions: Some(solutions),
                length: Some(length),
                reason: None,
                lower_bound: None,
            }),
            Err(miss) => {
                let Solution { outcome, reason, lower_bound, .. } = Solution::missed(miss)?;
                Ok(Count {
                    outcome,
                    solutions: (outcome == Outcome::Unsolvable).then(BigUint::default),
                    length: None,
                    reason,
                    lower_bound,
                })
            }
        }
    }

    fn begin(&mut self, board: &Board) -> Result<Board> {
        self.budget.restart_clock();
        self.walk = None;
        self.puzzle.adopt(board)
    }

    fn count_jumps(&self, board: &Board) -> Result<(BigUint, usize), Miss> {
        let search = PegSearch::new(&self.puzzle, &board.cells, &self.budget);
        let winning = search.winning(&search.keys()?)?;
        Ok((winning.count(&self.budget)?, search.shortest(Some(winning))?.length))
    }

    fn route(&mut self, board: &Board) -> Result<Route, Miss> {
        route(&self.puzzle, &mut self.planner, board, &self.budget)
    }

    fn solutions_along(&mut self, route: Result<Route, Miss>, board: Board) -> Result<Solutions<'_>> {
        let (walk, first) = match route {
            Ok(route) => {
                let mut walk = Walk::new(route);
                let moves = walk.next().unwrap_or_default();
                let first = Solution::solved(walk.route.length, self.confirm(&board, &walk, &moves)?);
                (Some(walk), first)
            }
            Err(miss) => (None, Solution::missed(miss)?),
        };
        let is_lost = first.outcome == Outcome::Unsolvable && self.puzzle.rules == Rules::Jump;
        let closest = if is_lost { self.closest(&board)? } else { None };
        self.walk = walk;
        Ok(Solutions { solver: self, board, pending: first.moves.clone(), first: Solution { closest, ..first } })
    }

    fn confirm(&self, board: &Board, walk: &Walk, moves: &[usize]) -> Result<Vec<String>> {
        self.puzzle.confirm(board, &walk.route.game.single_steps(moves), |end| self.puzzle.goal.accepts(end))
    }

    fn closest(&self, board: &Board) -> Result<Option<Closest>> {
        let Some((pegs, route, optimal)) = PegSearch::new(&self.puzzle, &board.cells, &self.budget).closest() else {
            return Ok(None);
        };
        let jumps = Walk::new(route).next().unwrap_or_default();
        let moves =
            self.puzzle.confirm(board, &jumps, |end| end.iter().filter(|&&piece| piece != HOLE).count() == pegs)?;
        Ok(Some(Closest { pegs, moves, optimal }))
    }
}

/// Every shortest solution of `board`. `planner` is kept from board to board while it serves.
pub(super) fn route(
    puzzle: &Puzzle,
    planner: &mut Option<Planner>,
    board: &Board,
    budget: &Budget,
) -> Result<Route, Miss> {
    if puzzle.rules == Rules::Jump {
        return PegSearch::new(puzzle, &board.cells, budget).shortest(None);
    }
    // Pieces that the goal does not name might as well be identical, which leaves far fewer boards.
    let mut is_named = vec![false; board.legend.kinds.len()];
    puzzle
        .goal
        .pattern(puzzle.cells())
        .into_iter()
        .flatten()
        .chain([HOLE])
        .for_each(|piece| is_named[usize::from(piece.kind)] = true);
    let merged = |(cell, &piece): (usize, &Piece)| {
        if is_named[usize::from(piece.kind)] { piece } else { puzzle.unnamed_piece(cell) }
    };
    let cells: Vec<Piece> = board.cells.iter().enumerate().map(merged).collect();
    match planner {
        Some(planner) if planner.serves(&cells) => planner.route(&cells, budget),
        _ => {
            let legend = puzzle.legend_with_unnamed();
            planner
                .insert(Planner::new(puzzle.game(&legend)?, puzzle.single_game(&legend), &puzzle.goal, &cells, &legend))
                .route(&cells, budget)
        }
    }
}

/// The shortest solutions of one board, each in single steps. It ends with an error at the time limit.
#[derive(Debug)]
pub struct Solutions<'a> {
    solver: &'a mut Solver,
    board: Board,
    first: Solution,
    pending: Option<Vec<String>>,
}

impl Solutions<'_> {
    /// The outcome, the length and the first solution.
    pub fn first(&self) -> &Solution {
        &self.first
    }
}

impl Iterator for Solutions<'_> {
    type Item = Result<Vec<String>>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(first) = self.pending.take() {
            return Some(Ok(first));
        }
        let mut walk = self.solver.walk.take()?;
        let moves = walk.next()?;
        let confirmed = self.solver.budget.check().and_then(|()| self.solver.confirm(&self.board, &walk, &moves));
        self.solver.walk = confirmed.is_ok().then_some(walk);
        Some(confirmed)
    }
}
