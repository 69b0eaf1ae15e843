//! Boards with several ways to begin or to end: several goals, any way to hold the puzzle, and free moves.
//!
//! Each pair of a beginning and an end is a plain question of its own. They take turns with ever more work, so a hard
//! one does not hold up an easy one.

use engine::machine::Budget;
use engine::{Algorithm, Heuristic, Limits, SolveOptions};
use rules::Renaming;
use task::words::quoted;
use task::{Board, Error, Result, Transform};

use super::Solver;
use crate::roots::model_board;
use crate::{Check, Outcome, Puzzle, Solution};

const MOST_FREE: usize = 64;
/// The work of each turn, in nanoseconds: the first, the last before a quick search, and the last with no time limit.
const FIRST_TURN: f64 = 1e6;
const BEFORE_QUICK: f64 = 2e7;
const PATIENCE: f64 = 1e11;

pub(super) struct Aims {
    /// One for each goal, unless that is another with its pieces renamed.
    solvers: Vec<Solver>,
    ends: Vec<End>,
    /// The steps of all that the free moves can make.
    pub free: Vec<Vec<usize>>,
}

struct End {
    solver: usize,
    renaming: Renaming,
    /// The free steps that finish from there.
    closing: Vec<usize>,
}

/// One plain question.
#[derive(Clone, Debug)]
pub(super) struct Variant {
    pub solver: usize,
    pub board: Board,
    /// The free steps before its solution, and after it.
    free: [Vec<usize>; 2],
}

/// What the moves of these names can make, each with its steps.
fn free_moves(puzzle: &Puzzle, names: &[String]) -> Result<Vec<(Transform, Vec<usize>)>> {
    let twists = puzzle.legend.twists_by_cell();
    if !names.is_empty() && !puzzle.single_task(&puzzle.legend).is_group() {
        return Err(Error::input("only a move that can be made on every board can be free")
            .with_help("that takes a `permute` puzzle with no bandages"));
    }
    let mut moves = Vec::new();
    for name in names {
        let steps = puzzle.rules.read_steps(puzzle, name, &model_board(puzzle)?).map_err(Error::unmarked)?;
        let still = Transform::identity(twists.len());
        if puzzle.rules.effect(puzzle, name).is_some_and(|[_, rotation]| rotation != still) {
            return Err(Error::input(format!("{} turns the whole puzzle, so it cannot be free", quoted(name)))
                .with_help("give each way to hold the goal as a goal of its own"));
        }
        for steps in [Some(steps.clone()), puzzle.undoing(&steps)].into_iter().flatten() {
            let each = steps.iter().map(|&step| Transform::of_operator(&puzzle.operators()[step], twists.len()));
            moves.push((each.fold(still.clone(), |all, next| all.then(&next, &twists)), steps));
        }
    }
    let group =
        Transform::group(&Vec::from_iter(moves.iter().map(|it| &it.0)), &twists, MOST_FREE).ok_or_else(|| {
            Error::input(format!("the free moves can make more than {MOST_FREE} boards of one"))
                .with_help("name one move, or a few that commute, like U,D")
        })?;
    let steps = |word: Vec<usize>| word.into_iter().flat_map(|index| moves[index].1.clone()).collect();
    Ok(group.into_iter().map(|(transform, word)| (transform, steps(word))).collect())
}

impl Aims {
    /// `None` if the question is a plain one.
    fn new(puzzle: &Puzzle, options: &SolveOptions) -> Result<Option<Self>> {
        let holds = puzzle.other_holds();
        if puzzle.alternatives.is_empty() && holds.is_empty() && options.free.is_empty() && options.slack.is_none() {
            return Ok(None);
        }
        let (free, twists) = (free_moves(puzzle, &options.free)?, puzzle.legend.twists_by_cell());
        let mut this =
            Self { solvers: Vec::new(), ends: Vec::new(), free: free.iter().map(|it| it.1.clone()).collect() };
        for own in puzzle.each_goal() {
            let (first, mut goals) = (this.solvers.len(), vec![own.goal.clone()]);
            this.add_end(own.clone(), this.solvers.len(), &[], options);
            for hold in [&free[0].0].into_iter().chain(holds.iter().copied()) {
                for (transform, closing) in free.iter().filter(|it| hold != &free[0].0 || !it.1.is_empty()) {
                    let turned = own.turned(&hold.then(&transform.inverse(&twists), &twists));
                    if !goals.contains(&turned.goal) {
                        goals.push(turned.goal.clone());
                        this.add_end(turned, first, closing, options);
                    }
                }
            }
        }
        Ok(Some(this))
    }

    /// The solvers from the `first` on have the pieces of `puzzle`.
    fn add_end(&mut self, puzzle: rules::Definition, first: usize, closing: &[usize], options: &SolveOptions) {
        let renaming = |solver: usize| Some((solver, self.solvers[solver].original.renaming(&puzzle.goal)?));
        let is_group = puzzle.single_task(&puzzle.legend).is_group();
        let (solver, renaming) =
            (first..self.solvers.len()).filter(|_| is_group).find_map(renaming).unwrap_or_else(|| {
                // It borrows the budget of the whole question when it is its turn.
                let mut solver = Puzzle(puzzle).solver_within(Budget::new(&Limits::default().memory(0)));
                (solver.options, solver.aims) = (options.clone(), Some(None));
                self.solvers.push(solver);
                (self.solvers.len() - 1, Renaming::default())
            });
        self.ends.push(End { solver, renaming, closing: closing.to_vec() });
    }

    pub fn variants(&self, board: &Board) -> Result<Vec<Variant>> {
        let mut variants: Vec<Variant> = Vec::new();
        for End { solver, renaming, closing } in &self.ends {
            let (puzzle, own) = self.solvers[*solver].original.pose(board)?;
            for opening in &self.free {
                let (mut board, twists) = (puzzle.after(&own, opening), own.legend.twists_by_kind());
                for piece in &mut board.cells {
                    *piece = renaming.get(&piece.kind).map_or(*piece, |name| name.twisted(piece.twist, &twists));
                }
                if variants.iter().all(|other| (other.solver, &other.board.cells) != (*solver, &board.cells)) {
                    variants.push(Variant { solver: *solver, board, free: [opening.clone(), closing.clone()] });
                }
            }
        }
        Ok(variants)
    }
}

impl Solver {
    pub(super) fn has_aims(&mut self) -> Result<bool> {
        if self.aims.is_none() {
            self.aims = Some(Aims::new(&self.original, &self.options)?);
        }
        Ok(self.aims().is_some())
    }

    pub(super) fn aims(&self) -> Option<&Aims> {
        self.aims.as_ref()?.as_ref()
    }

    pub(super) fn variants(&self, board: &Board) -> Result<Vec<Variant>> {
        self.aims().map_or(Ok(Vec::new()), |aims| aims.variants(board))
    }

    /// Lets the solver of a variant work within this one's budget.
    pub(super) fn with<T>(&mut self, variant: &Variant, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(Some(aims)) = &mut self.aims else { return work(self) };
        let other = &mut aims.solvers[variant.solver];
        std::mem::swap(&mut self.budget, &mut other.budget);
        let answer = work(other);
        std::mem::swap(&mut self.budget, &mut other.budget);
        answer
    }

    /// The solution of a variant as one of `board`.
    pub(super) fn completed(&self, board: &Board, variant: &Variant, moves: Vec<String>) -> Result<Vec<String>> {
        let (puzzle, [opening, closing]) = (&self.puzzle, &variant.free);
        // Only in a group can the variant be another board, and the others were replayed as they are.
        if !puzzle.single_task(&puzzle.legend).is_group() {
            return Ok(moves);
        }
        let steps = [&opening[..], &puzzle.steps_named(board, &moves), closing].concat();
        puzzle.confirm(board, &steps, |end| puzzle.is_solved(&board.with_cells(end.to_vec())))
    }

    /// A shortest solution of the variant, or a reason, if so much `work` finds one. Otherwise a lower bound.
    fn take_turn(&mut self, board: &Board, work: f64) -> Result<Result<Solution, usize>> {
        let board = self.begin(board)?;
        let (found, work, bound) =
            self.ask(&board, |planner, attempt, budget| planner.within_work(attempt, work, budget));
        let solution = match found {
            Ok(None) => return Ok(Err(bound)),
            Ok(Some(found)) => self.describe(&board, found, bound)?,
            Err(miss) => Solution::missed(miss, &self.puzzle)?,
        };
        Ok(Ok(Solution { work, ..solution }))
    }

    /// The best solution of any variant.
    pub(super) fn race(&mut self, board: &Board) -> Result<Solution> {
        let SolveOptions { algorithm, heuristic, quick, at_most, .. } = self.options;
        let is_raced = algorithm == Algorithm::Auto && heuristic == Heuristic::Auto && at_most.is_none();
        let patience = if self.budget.time_left().is_some() { f64::INFINITY } else { PATIENCE };
        let (variants, last_turn) = (self.variants(board)?, if quick { BEFORE_QUICK } else { patience });
        let (mut states, mut work): (Vec<Result<Solution, usize>>, _) = (vec![Err(0); variants.len()], FIRST_TURN);
        let best = |states: &[Result<Solution, usize>]| {
            (0..states.len()).filter_map(|index| Some((states[index].as_ref().ok()?.length?, index))).min()
        };
        let is_open = |states: &[Result<Solution, usize>], index: usize| {
            let may_win = |&bound: &usize| best(states).is_none_or(|best| at_most.is_none() && (bound, index) < best);
            states[index].as_ref().is_err_and(may_win)
        };
        while (0..states.len()).any(|index| is_open(&states, index)) {
            for (index, variant) in variants.iter().enumerate() {
                if !is_open(&states, index) {
                    continue;
                }
                states[index] = self.with(variant, |solver| {
                    solver.set_quick(quick || (is_raced && work > last_turn));
                    match is_raced && work <= last_turn {
                        true => solver.take_turn(&variant.board, work),
                        false => solver.solve(&variant.board).map(Ok),
                    }
                })?;
            }
            work *= 4.0;
        }
        let bound = |state: &Result<Solution, usize>| {
            state.as_ref().map_or_else(|&bound| Some(bound), |solution| solution.lower_bound.or(solution.length))
        };
        let (bound, solutions) = (states.iter().filter_map(bound).min(), || states.iter().flatten());
        let stopped = solutions().find(|solution| solution.outcome == Outcome::Stopped);
        let Some((length, index)) = best(&states) else {
            let telling = stopped.or(solutions().find(|it| it.outcome == Outcome::TooLong)).or(solutions().next());
            let solution = telling.cloned().ok_or_else(|| Error::input("there is no goal"))?;
            return Ok(Solution {
                lower_bound: bound,
                reason: solution.reason.map(|it| self.of_all(it, solution.outcome)),
                ..solution
            });
        };
        let mut solution = states[index].clone().map_err(|_| Error::input("there is no goal"))?;
        solution.moves = solution.moves.map(|moves| self.completed(board, &variants[index], moves)).transpose()?;
        (solution.optimal, solution.lower_bound) = (bound >= Some(length), bound.filter(|&bound| bound < length));
        if let Some(stopped) = stopped.filter(|_| !solution.optimal && !quick && at_most.is_none()) {
            (solution.outcome, solution.reason) = (Outcome::Stopped, stopped.reason.clone());
        }
        Ok(solution)
    }

    /// The reason why the first variant has no solution, as one for them all.
    fn of_all(&self, reason: String, outcome: Outcome) -> String {
        match self.puzzle.alternatives.len() {
            goals @ 2.. if outcome == Outcome::Unsolvable => {
                format!("none of the {goals} goals can be reached. For the first, {reason}")
            }
            _ => reason,
        }
    }

    pub(super) fn check_each(&mut self, board: &Board) -> Result<Check> {
        let mut checks = Vec::new();
        for variant in self.variants(board)? {
            match self.with(&variant, |solver| solver.check(&variant.board))? {
                check if check.solvable == Some(true) => return Ok(check),
                check => checks.push(check),
            }
        }
        Ok(match checks.iter().position(|check| check.solvable.is_none()) {
            Some(open) => checks.swap_remove(open),
            None => Check {
                solvable: Some(false),
                reason: self.of_all(checks.swap_remove(0).reason, Outcome::Unsolvable),
                evidence: Vec::new(),
            },
        })
    }
}
