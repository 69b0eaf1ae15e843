//! Every solution up to some length, the shortest first.
//!
//! It is a depth-first search that only goes on from a board if the goal is near enough to that.

use engine::search::Planner;
use engine::sweep::Explored;
use rustc_hash::{FxHashMap, FxHashSet};
use task::{Board, Child, Piece, Result, Task};

use super::Solver;
use super::aims::Variant;
use crate::{Outcome, Solution};

/// The most cells in all the boards whose distances are remembered.
const MOST_REMEMBERED_CELLS: usize = 10_000_000;

pub(super) struct Ways {
    variants: Vec<Variant>,
    /// The lengths that are left, the first of them with the variants from `next` on.
    lengths: std::ops::Range<usize>,
    next: usize,
    search: Option<Search>,
    /// Two goals may accept one board.
    listed: FxHashSet<Vec<String>>,
}

/// The solutions of one length, of one variant.
struct Search {
    board: Board,
    task: Task,
    length: usize,
    /// They are no counted moves at either end.
    free: Vec<usize>,
    /// Each board on the way, the steps that led to it, and its children that are left, the last first.
    stack: Vec<(Child, Vec<Child>)>,
    /// For a board: its distance, or else the most moves that are known to be too few.
    distances: FxHashMap<Vec<Piece>, Result<usize, usize>>,
    explored: Option<Explored>,
}

impl std::fmt::Debug for Ways {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ways").field("lengths", &self.lengths).finish_non_exhaustive()
    }
}

impl Ways {
    /// With a shortest solution, or the reason why there is none to list.
    pub fn new(solver: &mut Solver, board: &Board) -> Result<(Self, Solution)> {
        let mut first = solver.race(board)?;
        if first.outcome == Outcome::Solved && !first.optimal {
            (first.outcome, first.reason) = (Outcome::Stopped, Some("a proof of the shortest is out of reach".into()));
        }
        let count = solver.options.slack.unwrap_or(0).saturating_add(1);
        let lengths =
            first.length.filter(|_| first.outcome == Outcome::Solved).map_or(0..0, |it| it..it.saturating_add(count));
        Ok((
            Self { variants: solver.variants(board)?, lengths, next: 0, search: None, listed: FxHashSet::default() },
            first,
        ))
    }

    pub fn next(&mut self, solver: &mut Solver, board: &Board) -> Result<Option<Vec<String>>> {
        let free = solver.aims().map_or(Vec::new(), |aims| aims.free.concat());
        while !self.lengths.is_empty() {
            let (variant, length) = (&self.variants[self.next], self.lengths.start);
            let found = solver.with(variant, |solver| {
                let search =
                    self.search.take().map_or_else(|| Search::new(solver, &variant.board, length, &free), Ok)?;
                let (search, puzzle) = (self.search.insert(search), std::sync::Arc::clone(&solver.puzzle));
                let mut planner = solver.take_planner(&search.board)?;
                let steps = search.next(solver, &mut planner);
                solver.planner = Some(planner);
                steps?.map(|steps| puzzle.confirm(&search.board, &steps, |end| puzzle.goal.accepts(end))).transpose()
            })?;
            if let Some(moves) = found.map(|moves| solver.completed(board, variant, moves)).transpose()? {
                if self.variants.len() == 1 || self.listed.insert(moves.clone()) {
                    return Ok(Some(moves));
                }
            } else {
                (self.search, self.next) = (None, (self.next + 1) % self.variants.len());
                self.lengths.start += usize::from(self.next == 0);
            }
        }
        Ok(None)
    }
}

impl Search {
    fn new(solver: &mut Solver, board: &Board, length: usize, free: &[usize]) -> Result<Self> {
        let board = solver.begin(board)?;
        let (task, root) = (solver.puzzle.task(&board.legend)?, (Vec::new(), solver.puzzle.rules.merged(&board.cells)));
        // The first entry only holds the board itself.
        let stack = vec![((Vec::new(), Vec::new()), vec![root])];
        Ok(Self { board, task, length, free: free.to_vec(), stack, distances: FxHashMap::default(), explored: None })
    }

    fn is_within(&mut self, board: &[Piece], moves: usize, solver: &Solver, planner: &mut Planner) -> Result<bool> {
        if moves == 0 {
            return Ok(solver.puzzle.goal.accepts(board));
        }
        match (self.distances.get(board), &self.explored) {
            (_, Some(explored)) => return Ok(explored.distance(board).is_some_and(|distance| distance <= moves)),
            (Some(&Ok(distance)), _) => return Ok(distance <= moves),
            (Some(&Err(too_few)), _) if moves <= too_few => return Ok(false),
            _ => {}
        }
        let Some(distance) = planner.distance(board, moves, &solver.budget)? else {
            // This is the first board, since a planner that cannot tell of one cannot tell of any.
            self.explored =
                Some(Explored::new(&self.task, board, &solver.puzzle.goal, (moves, usize::MAX), &solver.budget)?);
            return self.is_within(board, moves, solver, planner);
        };
        if self.distances.len() * board.len() > MOST_REMEMBERED_CELLS {
            self.distances.clear();
        }
        self.distances.insert(board.to_vec(), distance.ok_or(moves));
        Ok(distance.is_some())
    }

    /// The single steps of the next solution.
    fn next(&mut self, solver: &Solver, planner: &mut Planner) -> Result<Option<Vec<usize>>> {
        while let Some(((last, _), children)) = self.stack.last_mut() {
            solver.budget.check()?;
            let (last, Some((turn, board))) = (last.last().copied(), children.pop()) else {
                self.stack.pop();
                continue;
            };
            let (depth, steps) = (self.stack.len() - 1, self.task.single_steps(&turn));
            let is_joined =
                last.zip(steps.first()).is_some_and(|(last, &next)| planner.statement.length(&[last, next]) == 1);
            let is_free = (depth == 1 || depth == self.length) && steps.iter().any(|step| self.free.contains(step));
            let is_met = self.stack.iter().any(|((_, earlier), _)| *earlier == board);
            if is_joined || is_free || is_met || !self.is_within(&board, self.length - depth, solver, planner)? {
                continue;
            }
            if depth == self.length {
                return Ok(Some(self.stack.iter().flat_map(|((steps, _), _)| steps).copied().chain(steps).collect()));
            }
            let children = self.task.turns(&board).into_iter().rev().collect();
            self.stack.push(((steps, board), children));
        }
        Ok(None)
    }
}
