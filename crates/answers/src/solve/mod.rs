//! A solver, and its search for one solution.

mod aims;
mod listing;
mod slack;

use std::borrow::Cow;
use std::sync::Arc;

use aims::Aims;
use engine::machine::Budget;
use engine::search::{Attempt, Doubt, Found, Miss, Planner, Walk};
use engine::{Algorithm, Heuristic, Limits, SolveOptions, Work};
pub use listing::Solutions;
use task::words::counted;
use task::{Board, Error, HOLE, Legend, Result, Setting};

use crate::Puzzle;
use crate::invariant::evidence;
use crate::reasons::reason;
use crate::solution::{Check, Closest, Outcome, Solution, TraceStep};

/// The most cells in all the boards of a trace together.
const MOST_TRACED_CELLS: usize = 10_000_000;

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
    /// As it is posed for the board in hand.
    pub(crate) puzzle: Arc<Puzzle>,
    original: Arc<Puzzle>,
    #[doc(hidden)]
    pub budget: Budget,
    pub(crate) options: SolveOptions,
    /// Whether the time limit is for all the questions together.
    shares_its_time: bool,
    /// The census, for ratings. `None` until it is first asked for.
    pub(crate) depths: Option<Option<Vec<u64>>>,

    /// How many boards have been asked about.
    asked: usize,
    /// The moves that made the next board.
    scramble: Option<String>,
    planner: Option<Planner>,
    /// The solutions being listed. It shares the planner's table, so the next question drops it.
    walk: Option<Walk>,
    /// Where there are several boards to start from or to end on. `None` until it is first asked for.
    aims: Option<Option<Aims>>,
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").field("puzzle", &self.puzzle.name).finish_non_exhaustive()
    }
}

impl Puzzle {
    /// A solver for this puzzle. A time limit applies to each question afresh.
    pub fn solver(&self, limits: &Limits) -> Solver {
        Solver { shares_its_time: false, ..self.solver_within(Budget::new(limits)) }
    }

    /// A solver whose questions share what is left of `budget`.
    pub(crate) fn solver_within(&self, budget: Budget) -> Solver {
        let original = Arc::new(self.clone());
        Solver {
            puzzle: Arc::clone(&original),
            original,
            budget,
            shares_its_time: true,
            depths: None,
            options: SolveOptions::default(),
            asked: 0,
            scramble: None,
            planner: None,
            walk: None,
            aims: None,
        }
    }
}

impl Solver {
    /// The same solver with other options. Fails if they do not suit the puzzle or each other.
    ///
    /// ```
    /// use movespace::{Algorithm, Heuristic, Limits, Puzzle, SolveOptions};
    ///
    /// let puzzle = Puzzle::load("tiles:3x3")?;
    /// let mut options = SolveOptions::default();
    /// (options.algorithm, options.heuristic) = (Algorithm::AStar, Heuristic::LinearConflict);
    /// let mut solver = puzzle.solver(&Limits::default()).with_options(&options)?;
    /// assert_eq!(solver.solve(&puzzle.board("7 8 0/6 5 4/1 2 3")?)?.length, Some(26));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn with_options(self, options: &SolveOptions) -> Result<Self> {
        let is_chosen = options.algorithm != Algorithm::Auto || options.heuristic != Heuristic::Auto;
        let is_rectangle = self.puzzle.rectangle().is_some();
        let has_heuristics =
            self.puzzle.single_task(&self.puzzle.legend).rearranging().is_some() && !self.puzzle.rules.is_solitaire();
        let (message, help) = if !has_heuristics && (is_chosen || options.trace) {
            ("this puzzle has a search of its own, with no heuristic to choose or trace", "leave those options out")
        } else if (options.quick || options.at_most.is_some()) && is_chosen {
            ("a quick search chooses its own algorithm and heuristic", "ask for one or the other")
        } else if options.weight.is_some() && options.algorithm != Algorithm::WeightedAStar {
            ("a weight is only for weighted A*", "ask for the algorithm `weighted-a-star`")
        } else if options.weight.is_some_and(|weight| !(1.0..=100.0).contains(&weight)) {
            ("a weight is from 1 to 100", "try 1.5 or 2")
        } else if options.heuristic == Heuristic::LinearConflict && !is_rectangle {
            ("linear conflict is for tiles that slide on a rectangle", "use `manhattan`, `hamming` or `pdb`")
        } else {
            let mut solver = Self { options: options.clone(), asked: 0, planner: None, walk: None, aims: None, ..self };
            return solver.has_aims().map(|_| solver);
        };
        Err(Error::input(message).with_help(help))
    }

    /// A solution: a shortest, unless [`optimal`](Solution::optimal) says that this is not proved.
    /// With the default options, a board always gets the same shortest one.
    ///
    /// Where there is no time limit and a proof is out of reach, it settles for a short solution.
    pub fn solve(&mut self, board: &Board) -> Result<Solution> {
        let board = self.begin(board)?;
        if self.has_aims()? {
            return self.race(&board);
        }
        let (found, work, bound) = self.ask(&board, Planner::first);
        let solution = match found {
            Ok(found) => self.describe(&board, found, bound)?,
            Err(miss) => self.missed(miss, &board)?,
        };
        Ok(match self.options.at_most.filter(|&most| solution.outcome == Outcome::Stopped && bound > most) {
            Some(most) => {
                let reason = Some(format!("no solution has {} or fewer", counted(most, "move")));
                Solution { outcome: Outcome::TooLong, reason, length: None, moves: None, work, ..solution }
            }
            None => Solution { work, ..solution },
        })
    }

    /// Makes sure that the next quick solution is no longer than undoing `scramble`, if that solves its board.
    #[doc(hidden)]
    pub fn remember(&mut self, scramble: &str) {
        self.scramble = Some(scramble.into());
    }

    /// The single steps that undo the scramble, where all its moves are in play and can be undone.
    fn way_back(&mut self, board: &Board) -> Option<Vec<usize>> {
        let scramble = self.scramble.take().filter(|_| self.options.quick || self.options.at_most.is_some())?;
        let puzzle = &self.puzzle;
        let back = puzzle.undoing(&puzzle.rules.read_steps(puzzle, &scramble, &puzzle.solved_board().ok()?).ok()?)?;
        puzzle.play(board, &back).is_ok_and(|end| puzzle.goal.accepts(&end.cells)).then_some(back)
    }

    /// Whether a board can be solved, and why: by group theory or invariants where they tell, and else by search.
    ///
    /// ```
    /// use movespace::{Limits, Puzzle};
    ///
    /// let puzzle = Puzzle::load("tiles:3x3")?;
    /// let check = puzzle.solver(&Limits::default()).check(&puzzle.board("1 2 3/4 5 6/8 7 0")?)?;
    /// assert_eq!((check.solvable, &*check.reason), (Some(false), "tiles 7 and 8 are swapped: odd parity"));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn check(&mut self, board: &Board) -> Result<Check> {
        let board = self.begin(board)?;
        if self.has_aims()? {
            return self.check_each(&board);
        }
        match self.ask(&board, Planner::check).0 {
            Ok(evidence) => {
                Ok(Check { solvable: Some(true), reason: reason(&evidence, &self.puzzle), evidence: Vec::new() })
            }
            Err(miss) => Solution::missed(miss, &self.puzzle).map(|Solution { outcome, reason, .. }| Check {
                solvable: (outcome == Outcome::Unsolvable).then_some(false),
                reason: reason.unwrap_or_default(),
                evidence: if outcome == Outcome::Unsolvable { evidence(&self.puzzle, &board) } else { Vec::new() },
            }),
        }
    }

    /// The same solver for another puzzle. Finding the memory and starting the threads costs as much as a small board.
    #[doc(hidden)]
    pub fn for_puzzle(self, puzzle: &Puzzle) -> Self {
        Self { shares_its_time: self.shares_its_time, ..puzzle.solver_within(self.budget) }
    }

    /// Gives the next questions another time limit, or none, and keeps the tables.
    pub fn set_time_limit(&mut self, time: Option<std::time::Duration>) {
        self.budget.set_time(time);
    }

    /// Changes [`SolveOptions::quick`], and keeps the tables.
    pub fn set_quick(&mut self, is_quick: bool) {
        self.options.quick = is_quick;
        self.planner.iter_mut().for_each(|planner| planner.options.quick = is_quick);
    }

    pub(crate) fn begin(&mut self, board: &Board) -> Result<Board> {
        if !self.shares_its_time {
            self.budget.restart_clock();
        }
        (self.walk, self.asked) = (None, self.asked + 1);
        let (posed, board) = self.original.pose(board)?;
        self.puzzle = match posed {
            Cow::Borrowed(_) => Arc::clone(&self.original),
            Cow::Owned(posed) => Arc::new(posed),
        };
        Ok(board)
    }

    /// A lower bound that takes little work, for a board that can be solved.
    pub(crate) fn least_length(&mut self, board: &Board) -> Result<usize> {
        let board = self.begin(board)?;
        let bound = self.ask(&board, Planner::least_length).0.unwrap_or(0);
        Ok(bound.max((!self.puzzle.goal.accepts(&board.cells)).into()))
    }

    pub(crate) fn check_for_all(&self) -> Result<()> {
        if matches!(self.options.algorithm, Algorithm::Auto | Algorithm::IdaStar)
            && !self.options.quick
            && self.options.at_most.is_none()
            && !self.options.trace
        {
            return Ok(());
        }
        Err(Error::input(
            "only `auto` and `ida-star` find every shortest solution, and neither quickly nor with a trace",
        )
        .with_help("ask for one solution, or leave the other options out"))
    }

    fn new_planner(&self, board: &Board) -> Result<Planner> {
        self.puzzle.check_room(&self.budget)?;
        Ok(Planner::new(
            self.puzzle.statement(self.legend_for(board))?.into(),
            &board.cells,
            &self.options,
            &self.budget,
        ))
    }

    /// The pieces that only a board names are merged where moves do not depend on them, and so need no kinds.
    fn legend_for<'a>(&'a self, board: &'a Board) -> &'a Arc<Legend> {
        let own = &self.puzzle.legend;
        if Arc::ptr_eq(own, &board.legend) || self.puzzle.single_task(own).rearranging().is_some() {
            own
        } else {
            &board.legend
        }
    }

    /// The last planner if that serves `board`, or else a new one.
    fn take_planner(&mut self, board: &Board) -> Result<Planner> {
        let kept = self.planner.take().filter(|planner| {
            Arc::ptr_eq(&planner.statement.legend, self.legend_for(board)) && planner.serves(&board.cells)
        });
        kept.map_or_else(|| self.new_planner(board), Ok)
    }

    /// The planner's answer, what that took, and the bound that it proved.
    pub(crate) fn ask<T>(
        &mut self,
        board: &Board,
        question: impl FnOnce(&mut Planner, &mut Attempt, &Budget) -> Result<T, Miss>,
    ) -> (Result<T, Miss>, Option<Work>, usize) {
        let known = self.way_back(board);
        let planner = match self.take_planner(board) {
            Ok(planner) => self.planner.insert(planner),
            Err(error) => return (Err(error.into()), Some(Work::default()), 0),
        };
        let merged = self.puzzle.rules.merged(&board.cells);
        let cells = planner.simplified(&merged);
        let (puzzle, rules) = (&self.puzzle, &self.puzzle.rules);
        let spell = |steps: &[usize]| rules.join(&rules.notation(puzzle, board, steps));
        let mut attempt = planner.attempt(&cells, self.asked - 1);
        (attempt.known, attempt.spell) = (known, &spell);
        let answer = question(planner, &mut attempt, &self.budget).map_err(|miss| miss.at_least(attempt.bound));
        (answer, (!planner.statement.is_solitaire).then_some(attempt.work), attempt.bound)
    }

    /// Builds the largest tables that fit, for boards with the pieces of `board`, and says what they are.
    #[doc(hidden)]
    pub fn build_tables(&self, board: &Board) -> Result<Option<String>> {
        let built = self.new_planner(board)?.build_tables(&self.budget)?;
        let help = "make room, raise {}, or build smaller tables with {}";
        self.budget.unsaved.get().map_or(Ok(built), |error| {
            Err(Error::system(format!("the tables could not be kept: {error}"))
                .with_advice(help, [Setting::CacheSize, Setting::Memory]))
        })
    }

    fn describe(&self, board: &Board, Found { steps, length, doubt }: Found, bound: usize) -> Result<Solution> {
        let moves = self.puzzle.confirm(board, &steps, |end| self.puzzle.goal.accepts(end))?;
        let trace = self.options.trace.then(|| self.trace(board, &steps)).transpose()?;
        let solved = Solution { trace, ..Solution::solved(length, moves) };
        let (outcome, reason) = match doubt {
            None => return Ok(solved),
            Some(Doubt::Asked) => (Outcome::Solved, None),
            Some(Doubt::OutOfReach) => (Outcome::Solved, Some("a proof of the shortest is out of reach".into())),
            Some(Doubt::Stopped(error)) => (Outcome::Stopped, Some(error.message().into())),
        };
        Ok(Solution { outcome, reason, optimal: false, lower_bound: Some(bound), ..solved })
    }

    fn trace(&self, board: &Board, steps: &[usize]) -> Result<Vec<TraceStep>> {
        if steps.len().saturating_mul(self.puzzle.cells()) > MOST_TRACED_CELLS {
            return Err(Error::limit("the solution has too many boards to trace").with_help("leave the trace out"));
        }
        let step = |(depth, board): (usize, Board)| {
            let heuristic = self.planner.as_ref().map_or(0, |planner| planner.estimate(&board.cells));
            TraceStep { board, heuristic, depth, sum: heuristic + depth }
        };
        Ok(self.puzzle.boards_along(board, steps).enumerate().map(step).collect())
    }

    fn missed(&self, miss: Miss, board: &Board) -> Result<Solution> {
        let missed = Solution::missed(miss, &self.puzzle)?;
        if missed.outcome != Outcome::Unsolvable {
            return Ok(missed);
        }
        Ok(Solution { closest: self.closest(board)?, evidence: evidence(&self.puzzle, board), ..missed })
    }

    fn closest(&self, board: &Board) -> Result<Option<Closest>> {
        let Some((pegs, route, optimal)) =
            self.planner.as_ref().and_then(|planner| planner.closest(&board.cells, &self.budget))
        else {
            return Ok(None);
        };
        let jumps = Walk::new(route).next().unwrap_or_default();
        let moves =
            self.puzzle.confirm(board, &jumps, |end| end.iter().filter(|&&piece| piece != HOLE).count() == pegs)?;
        Ok(Some(Closest { pegs, moves, optimal }))
    }
}
