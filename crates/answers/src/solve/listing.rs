//! All the solutions of a board, or their number.

use engine::search::{Miss, Planner, Walk};
use num_bigint::BigUint;
use task::{Board, Error, ErrorKind, Result};

use super::Solver;
use super::slack::Ways;
use crate::solution::{Count, Outcome, Solution};

impl Solver {
    /// Every shortest solution, in move order, each worked out when it is asked for. With some
    /// [`slack`](engine::SolveOptions::slack), the longer ones follow.
    ///
    /// ```
    /// use movespace::{Limits, Puzzle};
    ///
    /// let puzzle = Puzzle::load("tiles:2x2")?;
    /// let mut solver = puzzle.solver(&Limits::default());
    /// let both: Vec<_> = solver.solutions(&puzzle.board("0 3/2 1")?)?.collect::<Result<_, _>>()?;
    /// assert_eq!((both.len(), both[0].len()), (2, 6));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn solutions(&mut self, board: &Board) -> Result<Solutions<'_>> {
        self.check_for_all()?;
        let board = self.begin(board)?;
        if self.has_aims()? {
            let (mut ways, mut first) = Ways::new(self, &board)?;
            let pending = match first.outcome {
                Outcome::Stopped => Some(Err(Error::limit(first.reason.clone().unwrap_or_default()))),
                _ => ways.next(self, &board).transpose(),
            };
            first.moves = pending.clone().and_then(Result::ok).or(first.moves);
            return Ok(Solutions { solver: self, board, pending, first, ways: Some(ways) });
        }
        let (route, work, _) = self.ask(&board, Planner::route);
        let first = match route {
            Ok(route) => {
                let mut walk = Walk::new(route);
                let moves = walk.next().unwrap_or_default();
                let first = Solution::solved(walk.route.length, self.confirm(&board, &walk, &moves)?);
                self.walk = Some(walk);
                first
            }
            Err(miss) => self.missed(miss, &board)?,
        };
        let pending = match first.outcome {
            Outcome::Stopped => Some(Err(Error::limit(first.reason.clone().unwrap_or_default()))),
            _ => first.moves.clone().map(Ok),
        };
        Ok(Solutions { solver: self, board, pending, first: Solution { work, ..first }, ways: None })
    }

    /// The number of shortest solutions; for pegs, of all solutions.
    pub fn count(&mut self, board: &Board) -> Result<Count> {
        self.check_for_all()?;
        let board = self.begin(board)?;
        if self.has_aims()? {
            return self.count_one_by_one(&board);
        }
        let counted = self.ask(&board, Planner::counted).0.and_then(|(route, length)| {
            let stopped = |error| Miss::Stopped(error, length);
            Ok((
                route.count(&self.budget).map_err(stopped)?,
                route.count_up_to_order(&self.budget).map_err(stopped)?,
                length,
            ))
        });
        match counted {
            Ok((solutions, solutions_up_to_order, length)) => Ok(Count {
                solutions_up_to_order,
                outcome: Outcome::Solved,
                solutions: Some(solutions),
                length: Some(length),
                reason: None,
                lower_bound: None,
            }),
            Err(miss) => {
                let Solution { outcome, reason, lower_bound, .. } = Solution::missed(miss, &self.puzzle)?;
                Ok(Count {
                    outcome,
                    solutions: (outcome == Outcome::Unsolvable).then(BigUint::default),
                    solutions_up_to_order: None,
                    length: None,
                    reason,
                    lower_bound,
                })
            }
        }
    }

    /// With several goals, a solution may lead to more than one.
    fn count_one_by_one(&mut self, board: &Board) -> Result<Count> {
        if self.puzzle.rules.is_solitaire() {
            self.puzzle.check_one_goal()?;
        }
        let mut solutions = self.solutions(board)?;
        let Solution { mut outcome, length, mut reason, mut lower_bound, .. } = solutions.first().clone();
        let solutions = match solutions.try_fold(0u64, |count, moves| moves.map(|_| count + 1)) {
            Err(error) if error.kind() == ErrorKind::Limit => {
                (outcome, reason, lower_bound) =
                    (Outcome::Stopped, Some(error.message().into()), lower_bound.or(length));
                None
            }
            count => Some(count?.into()),
        };
        let length = length.filter(|_| outcome == Outcome::Solved);
        Ok(Count { outcome, solutions, solutions_up_to_order: None, length, reason, lower_bound })
    }

    fn confirm(&self, board: &Board, walk: &Walk, moves: &[usize]) -> Result<Vec<String>> {
        self.puzzle.confirm(board, &walk.route.task.single_steps(moves), |end| self.puzzle.goal.accepts(end))
    }
}

/// The shortest solutions of one board, each in single steps. It ends with an error at a limit, so it is
/// only empty where there is proved to be no solution.
#[derive(Debug)]
pub struct Solutions<'a> {
    solver: &'a mut Solver,
    board: Board,
    first: Solution,
    pending: Option<Result<Vec<String>>>,
    /// Where they are not the walks along one route.
    ways: Option<Ways>,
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
            return Some(first);
        }
        if let Some(mut ways) = self.ways.take() {
            let next = ways.next(self.solver, &self.board).transpose()?;
            self.ways = next.is_ok().then_some(ways);
            return Some(next);
        }
        let mut walk = self.solver.walk.take()?;
        let moves = walk.next()?;
        let confirmed = self.solver.budget.check().and_then(|()| self.solver.confirm(&self.board, &walk, &moves));
        self.solver.walk = confirmed.is_ok().then_some(walk);
        Some(confirmed)
    }
}
