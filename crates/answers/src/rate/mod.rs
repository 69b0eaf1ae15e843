//! How hard a board is, by several measures.

mod difficulty;
mod sequence;

use engine::Player;
use engine::search::{Miss, Planner};
use engine::structure::Survey;
use num_bigint::BigUint;
pub(crate) use sequence::Likeness;
pub use sequence::RatedLevel;
use serde::Serialize;
use task::{Board, ErrorKind, Result};

use crate::decimal::as_some_decimal;
use crate::roots::goal_boards;
use crate::{CensusOptions, Outcome, SimulateOptions, Simulation, Solution, Solver};

/// The largest puzzle whose census is taken for the percentile.
const MOST_BOARDS: f64 = 1e9;
/// The greedy player has a few games first. If it ends them all, it has as many as these moves allow.
const FIRST_GAMES: u64 = 20;
const MOST_GAMES: u64 = 1000;
const MOVES_PER_GAME: u64 = 100_000;
const MOVES_IN_ALL: f64 = 4e6;

/// The answer of [`Solver::rate`]. A measure is `None` where it does not apply, or was not reached.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// How the search ended.
    pub outcome: Outcome,
    /// Why there is no solution, or why it stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The length of a shortest solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// Rises with how hard people find a board: from about 1 for a single move to about 10 for a hard Sokoban level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<f64>,
    /// What makes it hard, in a sentence. The wording may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// How many in a hundred of the solvable boards need fewer moves, in a puzzle of up to a billion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percentile: Option<f64>,
    /// As in [`Count`](crate::Count).
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_some_decimal")]
    pub solutions: Option<BigUint>,
    /// The first moves that change the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_moves: Option<usize>,
    /// Those that begin a shortest solution, or for pegs any solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helpful_first_moves: Option<usize>,
    /// The fewest moves in any shortest solution that leave more pieces misplaced than before. Not for pegs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setbacks: Option<usize>,
    /// The fewest boards on any shortest solution at which just one of several moves keeps to a shortest solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bottlenecks: Option<usize>,
    /// The fewest moves beside any shortest solution that lead to a dead board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traps: Option<usize>,
    /// The same for traps that leave fewer pieces misplaced, and so look like progress.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lures: Option<usize>,
    /// The share of the boards within reach that cannot be solved, if there are up to 1.5 million or none is dead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dead_share: Option<f64>,
    /// A simulated player who plans a little and errs finds a shortest solution once in 2 to this power of games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surprise: Option<f64>,
    /// For pegs: the exact chance of winning by jumps that are drawn evenly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub random_win_chance: Option<f64>,
    /// For pegs: the first jump, counted from 1, that can lose the game. `None` if none can.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_losing_move: Option<usize>,
    /// How [`Player::Greedy`] fares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub greedy: Option<Simulation>,
}

/// The measures that take long, and that the difficulty does not need.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub percentile: bool,
    pub greedy: bool,
}

impl Solver {
    /// Measures how hard `board` is.
    ///
    /// ```
    /// use movespace::{Limits, Puzzle};
    ///
    /// let puzzle = Puzzle::load("golf-tee")?;
    /// let rating = puzzle.solver(&Limits::default()).rate(puzzle.start().unwrap())?;
    /// assert_eq!((rating.length, rating.first_moves), (Some(13), Some(2)));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn rate(&mut self, board: &Board) -> Result<Rating> {
        self.rate_with(board, Extras { percentile: true, greedy: true })
    }

    #[doc(hidden)]
    pub fn rate_with(&mut self, board: &Board, extras: Extras) -> Result<Rating> {
        self.check_for_all()?;
        self.puzzle.check_one_goal()?;
        let board = self.begin(board)?;
        let mut rating = Rating {
            outcome: Outcome::Solved,
            reason: None,
            length: None,
            difficulty: None,
            why: None,
            bottlenecks: None,
            traps: None,
            lures: None,
            dead_share: None,
            surprise: None,
            percentile: None,
            solutions: None,
            first_moves: None,
            helpful_first_moves: None,
            setbacks: None,
            random_win_chance: None,
            first_losing_move: None,
            greedy: None,
        };
        if let Err(miss) = self.measure(&board, extras, &mut rating) {
            Solution { outcome: rating.outcome, reason: rating.reason, .. } = Solution::missed(miss, &self.puzzle)?;
        }
        if rating.outcome == Outcome::Unsolvable {
            (rating.solutions, rating.random_win_chance) =
                (Some(BigUint::ZERO), self.puzzle.rules.is_solitaire().then_some(0.0));
        }
        Ok(rating)
    }

    fn measure(&mut self, board: &Board, extras: Extras, rating: &mut Rating) -> Result<(), Miss> {
        let (route, length) = self.ask(board, Planner::counted).0?;
        rating.length = Some(length);
        rating.solutions = Some(route.count(&self.budget)?);
        let is_pegs = self.puzzle.rules.is_solitaire();
        let outlook = route.outlook(&self.puzzle.goal, is_pegs, &self.budget)?;
        let ways = outlook.solutions;
        (rating.bottlenecks, rating.traps, rating.lures) = (Some(ways.bottlenecks), Some(ways.traps), Some(ways.lures));
        (rating.dead_share, rating.surprise) = (outlook.dead_share, Some(difficulty::rounded(ways.surprise)));
        rating.difficulty = Some(difficulty::difficulty(route.length, &outlook));
        rating.why =
            (length > 0).then(|| difficulty::why(route.length, if is_pegs { "jump" } else { "move" }, &outlook));
        // The route has merged the pieces that the goal does not name, but a move that swaps those is still a move.
        let cells = self.puzzle.rules.merged(&board.cells);
        let single = self.puzzle.single_task(&board.legend);
        let task = if is_pegs { single } else { self.puzzle.task(&board.legend)? };
        let first_moves = task.turns(&cells).iter().filter(|it| it.1 != cells).count();
        if !self.puzzle.goal.accepts(&board.cells) {
            (rating.first_moves, rating.helpful_first_moves) = (Some(first_moves), Some(outlook.helpful_first_moves));
        }
        if is_pegs {
            (rating.random_win_chance, rating.first_losing_move) = (Some(ways.chance), outlook.first_risk);
        } else {
            rating.setbacks = Some(ways.setbacks);
        }
        if extras.percentile && !is_pegs {
            rating.percentile = self.depths()?.map(|depths| {
                100.0 * depths.iter().take(route.length).sum::<u64>() as f64 / depths.iter().sum::<u64>() as f64
            });
        }
        if extras.greedy {
            rating.greedy = Some(self.puzzle.play_for_a_while(board, Player::Greedy, &self.budget)?);
        }
        Ok(())
    }

    /// The census, if the puzzle is small enough. It is taken once.
    fn depths(&mut self) -> Result<Option<&[u64]>> {
        if self.puzzle.single_task(&self.puzzle.legend).rearranging().is_none() {
            return Ok(None);
        }
        if self.depths.is_none() {
            let census = goal_boards(&self.puzzle, &self.budget).and_then(|(model, roots)| {
                let is_small = self
                    .puzzle
                    .single_task(&model.legend)
                    .rearranging()
                    .is_some_and(|task| Survey::new(&task, &roots.boards).most <= MOST_BOARDS);
                let options = CensusOptions { hardest: 0, ..CensusOptions::default() };
                is_small.then(|| self.puzzle.census_within(&options, &self.budget)).transpose()
            });
            self.budget.check()?;
            self.depths = Some(match census {
                Err(error) if error.kind() == ErrorKind::System => return Err(error),
                census => census.ok().flatten().filter(|census| census.complete).map(|census| census.depths),
            });
        }
        Ok(self.depths.as_ref().and_then(Option::as_deref))
    }
}

impl crate::Puzzle {
    /// Up to a thousand games, and fewer if they are long.
    #[doc(hidden)]
    pub fn play_for_a_while(
        &self,
        board: &Board,
        player: Player,
        budget: &engine::machine::Budget,
    ) -> Result<Simulation> {
        // A board of up to 16 cells fits in a word, and is far quicker to play.
        let slowness = match self.single_task(&self.legend).is_simple {
            true => (self.cells() + self.steps.len() / 16) as u64,
            false => {
                (self.cells() * self.steps.len()).div_ceil(if self.cells() <= 16 { 1000 } else { 20 }).max(1) as u64
            }
        };
        let options = SimulateOptions {
            player,
            runs: FIRST_GAMES,
            max_moves: (MOVES_PER_GAME / slowness).max(self.cells() as u64),
            seed: 0,
        };
        let play = |runs: u64| {
            let games = self.simulate_within(Some(board), &SimulateOptions { runs, ..options.clone() }, budget)?;
            games
                .stopped
                .clone()
                .map_or(Ok(Simulation { solutions_met: Vec::new(), ..games }), |reason| Err(task::Error::limit(reason)))
        };
        let first = play(FIRST_GAMES)?;
        let moves = if self.rules.is_solitaire() { self.cells() as f64 } else { first.mean_length() };
        match ((MOVES_IN_ALL
            / (if self.rules.is_solitaire() { slowness.div_ceil(10) } else { slowness }) as f64
            / moves.max(1.0)) as u64)
            .min(MOST_GAMES)
        {
            runs if runs > 2 * FIRST_GAMES => play(runs),
            _ => Ok(first),
        }
    }
}
