//! Chooses how to solve the boards of a puzzle that removes no pieces.
//!
//! It starts by meeting in the middle, which is quick for easy boards. Once that has cost as much as
//! a table of every board would, it builds the table, and all further boards are answered from it.

use std::sync::Arc;

use super::meeting::sweep_to_goal;
use super::{EXHAUSTED, Meeting, Miss, Route};
use crate::Result;
use crate::machine::{Budget, StoreChoice};
use crate::model::{Game, Goal, Legend, Piece};
use crate::structure::{Obstacles, Orbits, Survey, Symmetry};
use crate::sweep::{Expander, Keys, Layout, Table, sweep};

/// The most cells in all the boards of a partial goal together, for them to be swept from.
const MOST_GOAL_CELLS: usize = 4_000_000;
const NANOSECONDS_PER_CHILD: f64 = 60.0;
/// Effort below which a table is not worth a thought.
const TRIVIAL_EFFORT: f64 = 10_000.0;

/// The symmetries that are worth finding for a sweep from `roots`, which has at most `boards` boards.
pub(crate) fn symmetries_for_speed(game: &Game, roots: &[Vec<Piece>], boards: f64, budget: &Budget) -> Vec<Symmetry> {
    // The search may take a hundredth of the time that it could save.
    let effort =
        if budget.tuning().store.is_some() { 1e6 } else { (boards * game.moves.len() as f64 / 500.0).min(2e6) };
    match roots {
        [root] if budget.uses_symmetry() && effort > 1000.0 => {
            Symmetry::of_moves(game, root, Layout::MOST_SYMMETRIES, effort as usize).0
        }
        _ => vec![Symmetry::identity(game)],
    }
}

pub(crate) struct Planner {
    game: Arc<Game>,
    goal: Goal,
    orbits: Orbits,
    /// The pieces in each orbit, of every board that this can solve.
    contents: Vec<(usize, u16)>,
    goals: Option<Vec<Vec<Piece>>>,
    obstacles: Option<(Obstacles, Game)>,
    meeting: Option<Meeting>,
    /// `None` until it is first asked for.
    layout: Option<Option<(Layout, Survey)>>,
    table: Option<Swept>,
}

struct Swept {
    table: Arc<Table>,
    depths: Vec<u64>,
    total: u64,
}

impl Planner {
    /// For boards with the pieces of `board`. `single` is `game` in single steps.
    pub fn new(game: Game, single: Game, goal: &Goal, board: &[Piece], legend: &Legend) -> Self {
        let orbits = Orbits::of(&game);
        let contents = orbits.contents(&goal.only_board().unwrap_or_else(|| board.to_vec()));
        let mut goals = goal.boards(board, legend, MOST_GOAL_CELLS / board.len());
        goals.iter_mut().for_each(|goals| goals.retain(|goal| orbits.contents(goal) == contents));
        let obstacles = goal.only_board().map(|goal| (Obstacles::new(&single, goal), single));
        Self {
            game: Arc::new(game),
            goal: goal.clone(),
            orbits,
            contents,
            goals,
            obstacles,
            meeting: None,
            layout: None,
            table: None,
        }
    }

    /// Whether its goals are the right ones for `board`.
    pub fn serves(&self, board: &[Piece]) -> bool {
        self.obstacles.is_some() || self.orbits.contents(board) == self.contents
    }

    pub fn route(&mut self, board: &[Piece], budget: &Budget) -> Result<Route, Miss> {
        if let Some(reason) = self.obstacles.as_ref().and_then(|(obstacles, single)| obstacles.find(single, board)) {
            return Err(Miss::Unsolvable(reason));
        }
        let forwards = |boards: &[Vec<Piece>]| {
            Expander::new(Game::clone(&self.game), Arc::new(Keys::new(&self.game, boards)), budget)
        };
        let goals = match &self.goals {
            None => {
                return Ok(Route::through(
                    sweep_to_goal(&forwards(&[board.to_vec()])?, board, &self.goal, None, budget)?,
                    board,
                ));
            }
            Some(goals) if goals.is_empty() => {
                return Err(Miss::Unsolvable("the pieces that the goal names cannot all get to their cells"));
            }
            Some(goals) => goals,
        };
        while self.table.is_none() {
            let meeting = match &mut self.meeting {
                Some(meeting) => meeting,
                empty => empty.insert(Meeting::new(forwards(&goals[..1])?, goals, budget)?),
            };
            let (game, layout) = (&*self.game, &mut self.layout);
            let is_forced = matches!(budget.tuning().store, Some(StoreChoice::Dense(_)));
            let goes_on = |effort: f64| {
                (effort < TRIVIAL_EFFORT && !is_forced)
                    || (layout.get_or_insert_with(|| plan_table(game, goals, budget)).as_ref())
                        .is_none_or(|(layout, _)| !is_forced && effort * NANOSECONDS_PER_CHILD < layout.nanoseconds)
            };
            let miss = match meeting.corridor(board, None, goes_on, budget) {
                Ok(Some(corridor)) => return Ok(Route::through(corridor, board)),
                Ok(None) => None,
                Err(miss @ Miss::Unsolvable(_)) => return Err(miss),
                Err(miss) => Some(miss),
            };
            // Out of memory, the table may still fit where the layers did not.
            self.meeting = None;
            if miss.is_some() && layout.as_ref().is_none_or(Option::is_some) {
                *layout = Some(plan_table(game, goals, budget));
            }
            if let Err(error) = budget.check() {
                return Err(miss.unwrap_or(error.into()));
            }
            match (layout.replace(None).flatten(), miss) {
                (Some((layout, survey)), _) => {
                    let total = survey.most as u64;
                    let table = Table::new(layout, &game.reversed(), goals, survey, budget)
                        .inspect_err(|_| self.layout = None)?;
                    self.table =
                        table.map(|table| Swept { table: Arc::new(table), depths: vec![goals.len() as u64], total });
                }
                (None, Some(miss)) => return Err(miss),
                (None, None) => {}
            }
        }
        self.table.as_mut().ok_or(EXHAUSTED)?.route(&self.game, board, budget).inspect_err(|miss| {
            // A layer that was cut short leaves the table unfit for later boards.
            if matches!(miss, Miss::Stopped(..)) {
                (self.table, self.layout) = (None, None);
            }
        })
    }
}

fn plan_table(game: &Game, goals: &[Vec<Piece>], budget: &Budget) -> Option<(Layout, Survey)> {
    let survey = game.is_reversible.then(|| Survey::new(game, goals))?;
    let symmetries = symmetries_for_speed(game, goals, if survey.most < 1e18 { survey.most } else { 0.0 }, budget);
    let layout = Layout::choose(game, goals, &survey, &symmetries, budget)
        .filter(|layout| layout.bytes <= budget.memory as f64)?;
    Some((layout, survey))
}

impl Swept {
    /// Sweeps on until `board` is met.
    fn route(&mut self, game: &Arc<Game>, board: &[Piece], budget: &Budget) -> Result<Route, Miss> {
        if self.table.depth_modulo_three(board).is_none() {
            let table = Arc::get_mut(&mut self.table)
                .ok_or_else(|| crate::Error::limit("an earlier answer still uses the table"))?;
            budget.expect(Some(self.total));
            budget.report(self.depths.iter().sum());
            let has_ended =
                sweep(table, &mut self.depths, budget, |table, _| Ok(table.depth_modulo_three(board).is_none()));
            if has_ended.map_err(|error| Miss::Stopped(error, self.depths.len()))? {
                return Err(EXHAUSTED);
            }
        }
        Ok(Route::down(Arc::clone(&self.table), Arc::clone(game), board))
    }
}
