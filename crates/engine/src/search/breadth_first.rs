//! The method that needs no facts: a sweep from the board, and one from the goal if its boards can be listed.
//!
//! Where the task only writes, both pass over the boards that are proved dead.

use std::sync::Arc;

use task::{Guard, Piece, Result, Statement};

use super::dead_ends::{DeadEnds, conserved};
use super::greedy::Greedy;
use super::meeting::nanoseconds_per_child;
use super::outward::Outward;
use super::{Attempt, Evidence, Meeting, Method, Miss, Route, Share, Shortest, Standing, Strength};
use crate::machine::Budget;
use crate::structure::Domains;
use crate::sweep::{Expander, Keys};

/// The most boards of an open goal, and cells in them all, for a sweep to go back from them.
const MOST_GOALS: (usize, usize) = (2_000, 2_000_000);
/// The part of the work for theory that goes into tables before any search.
const SHARE_FOR_TABLES: f64 = 0.01;
/// The boards of a quick search of the usual effort.
const QUICK_BOARDS: f64 = 3e5;
/// At first, a quick search takes a move that is left for so many that were made. Each solution halves that.
const FIRST_WEIGHT: usize = 64;

pub(super) struct BreadthFirst {
    statement: Arc<Statement>,
    case: Option<Case>,
}

/// What is known of the board that was last asked about.
struct Case {
    board: Vec<Piece>,
    /// With no symmetry. They are only made when first needed.
    keys: Option<Arc<Keys>>,
    dead_ends: Option<DeadEnds>,
    /// The search whose turn ran out.
    paused: Option<Sweeps>,
    weight: usize,
}

enum Sweeps {
    One(Box<Outward>),
    Two(Box<Meeting>),
}

/// Every solved board that `board` could reach, and perhaps others, unless those are many.
fn solved_boards(statement: &Statement, board: &[Piece], domains: &Domains) -> Option<Vec<Vec<Piece>>> {
    let (guards, mut boards) = (statement.goal.guards(), vec![board.to_vec()]);
    let spent: Vec<u16> =
        conserved(&statement.task, &guards, board).iter().filter(|it| it.1 == it.2).map(|it| it.0).collect();
    let mut by_cell: Vec<Vec<&Guard>> = vec![Vec::new(); board.len()];
    guards.iter().for_each(|guard| by_cell[guard.cell].push(guard));
    for (cell, guards) in by_cell.iter().enumerate() {
        let is_named = |kind: u16| guards.iter().any(|&guard| *guard == Guard::only(cell, kind));
        let fits = |piece: &&Piece| {
            guards.iter().all(|guard| guard.kinds.contains(piece.kind))
                && (!spent.contains(&piece.kind) || is_named(piece.kind))
        };
        let pieces: Vec<Piece> = domains.of(cell).iter().filter(fits).copied().collect();
        if pieces.is_empty() || boards.len() * pieces.len() > MOST_GOALS.0.min(MOST_GOALS.1 / board.len()) {
            return None;
        }
        let count = boards.len();
        (1..pieces.len()).for_each(|_| boards.extend_from_within(..count));
        boards.iter_mut().enumerate().for_each(|(index, board)| board[cell] = pieces[index / count]);
    }
    boards.retain(|board| statement.goal.accepts(board));
    Some(boards).filter(|boards| !boards.is_empty())
}

impl Case {
    fn new(statement: &Statement, board: &[Piece], budget: &Budget) -> Result<Self> {
        let Statement { task, goal, .. } = statement;
        let mut case = Self { board: board.to_vec(), keys: None, dead_ends: None, paused: None, weight: FIRST_WEIGHT };
        if task.only_writes() {
            case.dead_ends = DeadEnds::new(task, goal, board, &case.keys(statement), budget)?;
        }
        Ok(case)
    }

    fn new_keys(&self, statement: &Statement) -> Keys {
        Keys::new(&statement.task, statement.goal.only_board().iter().chain([&self.board]))
    }

    fn keys(&mut self, statement: &Statement) -> Arc<Keys> {
        let keys = self.keys.take().unwrap_or_else(|| self.new_keys(statement).into());
        Arc::clone(self.keys.insert(keys))
    }

    fn begin(&mut self, statement: &Statement, budget: &Budget) -> Result<Sweeps> {
        let Statement { task, goal, .. } = statement;
        // The image of a board that the start can reach need not be one, so the tables rule out symmetry.
        let keys = match self.dead_ends {
            Some(_) => self.keys(statement),
            None => self.new_keys(statement).with_symmetry_towards(goal, task, budget)?.into(),
        };
        let listed = || task.only_writes().then(|| solved_boards(statement, &self.board, keys.domains())).flatten();
        let goals = goal.only_board().map(|board| vec![board]).or_else(listed).filter(|_| !task.has_one_way_chains());
        let forwards = Expander::new(task.clone(), keys, budget)?;
        Ok(match goals {
            None => Sweeps::One(Outward::new(forwards, &self.board, goal, None, budget)?.into()),
            Some(goals) => Sweeps::Two(Meeting::new(forwards, &goals, budget)?.into()),
        })
    }

    /// Fails if the tables that so much `work` pays for show that the board is dead.
    fn rule_out(&mut self, work: f64, budget: &Budget) -> Result<(), Miss> {
        let Some(dead_ends) = &mut self.dead_ends else { return Ok(()) };
        dead_ends.deepen(work, budget)?;
        dead_ends.culprits().map_or(Ok(()), |evidence| Err(Miss::Unsolvable(evidence)))
    }
}

impl BreadthFirst {
    pub fn new(statement: &Arc<Statement>) -> Self {
        Self { statement: Arc::clone(statement), case: None }
    }

    fn case(&mut self, board: &[Piece], budget: &Budget) -> Result<(&mut Case, &Statement)> {
        let kept = self.case.take().filter(|case| case.board == board);
        let case = kept.map_or_else(|| Case::new(&self.statement, board, budget), Ok)?;
        Ok((self.case.insert(case), &self.statement))
    }
}

impl Method for BreadthFirst {
    fn judge(&mut self, board: &[Piece], work: f64, budget: &Budget) -> Result<Option<Evidence>, Miss> {
        let Statement { task, goal, .. } = &*self.statement;
        if goal.accepts(board) {
            return Ok(Some(Evidence::SolvedAlready));
        } else if !task.operators.iter().any(|operator| operator.is_legal(board)) {
            return Err(Miss::Unsolvable(Evidence::NoMove));
        }
        let guards = if task.only_writes() { goal.guards() } else { Vec::new() };
        if let Some(&(kind, wanted, copies)) = conserved(task, &guards, board).iter().find(|it| it.1 > it.2) {
            return Err(Miss::Unsolvable(Evidence::TooFew { kind, wanted, copies }));
        }
        self.case(board, budget)?.0.rule_out(work * SHARE_FOR_TABLES, budget).map(|()| None)
    }

    fn standing(&self) -> Standing {
        Standing { strength: Strength::Weak, work: 0.0 }
    }

    fn prove(&mut self, attempt: &mut Attempt, share: &Share, budget: &Budget) -> Result<Option<Shortest>, Miss> {
        let board = attempt.board;
        let (case, statement) = self.case(board, budget)?;
        case.rule_out(share.work, budget)?;
        let mut sweeps = case.paused.take().map_or_else(|| case.begin(statement, budget), Ok)?;
        let most = share.work / nanoseconds_per_child(board.len());
        attempt.work.method = "breadth-first search".into();
        if let Some(dead_ends) = &case.dead_ends {
            attempt.bound = attempt.bound.max(dead_ends.bound);
            attempt.work.method += " past dead boards";
            match (&mut sweeps, dead_ends.filters()) {
                (Sweeps::One(outward), [forwards, _]) => outward.set_filter(forwards),
                (Sweeps::Two(meeting), filters) => meeting.set_filters(filters.map(Some)),
            }
        }
        let dag = match &mut sweeps {
            Sweeps::One(outward) => outward.dag(attempt, most, budget),
            Sweeps::Two(meeting) => meeting.dag(attempt, None, |_, effort| effort < most, budget),
        }?;
        case.paused = dag.is_none().then_some(sweeps);
        Ok(dag.map(|dag| Shortest::Route(Route::through(dag, board))))
    }

    fn find(
        &mut self,
        attempt: &mut Attempt,
        effort: f64,
        budget: &Budget,
    ) -> Result<Option<(Vec<usize>, String)>, Miss> {
        // Single steps taken greedily would make far too many chains.
        if self.statement.task.is_chained() {
            return Ok(None);
        }
        let (case, statement) = self.case(attempt.board, budget)?;
        let (Statement { task, goal, .. }, keys) = (statement, &case.keys(statement));
        let (dead_ends, weight) = (case.dead_ends.as_ref(), case.weight);
        let guess = &|board: &[Piece]| weight * (2 * goal.unmet(board) + dead_ends.map_or(0, |it| it.needs(board))) / 2;
        let is_alive = dead_ends.map(|dead_ends| Arc::clone(&dead_ends.filters()[0]));
        let found =
            Greedy { task, goal, keys, is_alive, guess }.solve(attempt, (effort * QUICK_BOARDS) as usize, budget)?;
        case.weight = if found.is_some() { (weight / 2).max(1) } else { weight };
        Ok(found.map(|operators| (task.single_steps(&operators), "a greedy search".into())))
    }
}
