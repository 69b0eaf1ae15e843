//! How a player who does not think ahead fares.

use engine::design::{Start, Tally, Trials, hardest_of_all};
use engine::machine::Budget;
use engine::structure::{Allowance, Survey, placements};
use engine::sweep::Ends;
use engine::{Limits, Player};
use serde::Serialize;
use task::{Board, Error, Goal, HOLE, Result, Task};

use crate::Puzzle;
use crate::roots::Roots;

/// The most boards that are swept to find the variations.
const MOST_BOARDS: f64 = 3e8;
/// A normal value is within this many deviations of its mean 95 times in 100.
const DEVIATIONS: f64 = 1.959_964;

/// What to simulate. Start from the default, and set what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulateOptions {
    /// Who plays.
    pub player: Player,
    /// How many games. The default is 1,000.
    pub runs: u64,
    /// A game is unfinished after this many moves. The default is 1,000,000.
    pub max_moves: u64,
    /// The same seed gives the same games.
    pub seed: u64,
}

impl Default for SimulateOptions {
    fn default() -> Self {
        Self { player: Player::default(), runs: 1000, max_moves: 1_000_000, seed: 0 }
    }
}

/// The answer of [`Puzzle::simulate`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The most moves in a game.
    pub max_moves: u64,
    /// The games that were played.
    pub runs: u64,
    /// Those that reached the goal.
    pub solved: u64,
    /// Those that [`Player::NoLoop`] gave up.
    pub looped: u64,
    /// Those that ran out of moves, or came to a dead end.
    pub unfinished: u64,
    /// The 95% interval for the chance that a game is solved, by Wilson's score.
    pub solved_interval: [f64; 2],
    /// The mean length of the solved games, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_moves: Option<f64>,
    /// Its 95% interval, if there are at least two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_moves_interval: Option<[f64; 2]>,
    /// The 20 shortest solutions that were met, if they have at most 100 moves.
    pub solutions_met: Vec<SolutionMet>,
    /// The limit that came before the last game did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    #[serde(skip)]
    pub(crate) endings: Vec<(u64, [u64; 2])>,
}

/// A solution that a player came upon.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolutionMet {
    /// Where it starts.
    pub board: Board,
    /// Its single steps.
    pub moves: Vec<String>,
    /// The player's moves.
    pub length: usize,
    /// In how many games.
    pub count: u64,
}

impl Simulation {
    /// What the same games come to if they are stopped after fewer moves.
    pub fn within(&self, max_moves: u64) -> Self {
        let max_moves = max_moves.min(self.max_moves);
        let endings = self.endings.iter().copied().take_while(|&(moves, _)| moves <= max_moves).collect();
        let solutions_met = self.solutions_met.iter().filter(|met| met.length as u64 <= max_moves).cloned().collect();
        Self::new(max_moves, self.runs, endings, solutions_met, self.stopped.clone())
    }

    /// Of all the games, with those that are unfinished at their most.
    pub(crate) fn mean_length(&self) -> f64 {
        let ended: f64 =
            self.endings.iter().map(|&(moves, [solved, looped])| moves as f64 * (solved + looped) as f64).sum();
        (ended + self.unfinished as f64 * self.max_moves as f64) / self.runs.max(1) as f64
    }

    fn new(
        max_moves: u64,
        runs: u64,
        endings: Vec<(u64, [u64; 2])>,
        solutions_met: Vec<SolutionMet>,
        stopped: Option<String>,
    ) -> Self {
        let [solved, looped] = [0, 1].map(|kind| endings.iter().map(|(_, counts)| counts[kind]).sum::<u64>());
        let average = |of: &dyn Fn(f64) -> f64| {
            endings.iter().map(|&(moves, [count, _])| of(moves as f64) * count as f64).sum::<f64>() / solved as f64
        };
        let mean = average(&|moves| moves);
        let margin = DEVIATIONS * (average(&|moves| (moves - mean).powi(2)) / (solved as f64 - 1.0)).sqrt();
        let (wins, games, square) = (solved as f64, runs as f64, DEVIATIONS * DEVIATIONS);
        let spread = DEVIATIONS * (wins * (games - wins) / games.max(1.0) + square / 4.0).sqrt();
        let [low, high] =
            [-spread, spread].map(|spread| ((wins + square / 2.0 + spread) / (games + square)).clamp(0.0, 1.0));
        Self {
            max_moves,
            runs,
            solved,
            looped,
            unfinished: runs - solved - looped,
            solved_interval: [if solved == 0 { 0.0 } else { low }, if solved == runs { 1.0 } else { high }],
            mean_moves: (solved > 0).then_some(mean),
            mean_moves_interval: (solved > 1).then_some([(mean - margin).max(0.0), mean + margin]),
            solutions_met,
            stopped,
            endings,
        }
    }
}

impl Puzzle {
    /// Plays many games from `board`. With none, each starts from one of the *variations*: the boards that
    /// are furthest from the goal, or with one hole and distinct tiles, from the goal with its hole in any place.
    ///
    /// A move is one in the puzzle's metric, except that each jump, and each step of a block, counts by itself.
    ///
    /// ```
    /// use movespace::{Limits, Player, Puzzle, SimulateOptions};
    ///
    /// let mut options = SimulateOptions::default();
    /// options.player = Player::Greedy;
    /// let games = Puzzle::load("tiles:2x2")?.simulate(None, &options, &Limits::default())?;
    /// assert_eq!((games.solved, games.mean_moves), (1000, Some(6.0)));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn simulate(&self, board: Option<&Board>, options: &SimulateOptions, limits: &Limits) -> Result<Simulation> {
        self.simulate_within(board, options, &Budget::new(limits))
    }

    pub(crate) fn simulate_within(
        &self,
        board: Option<&Board>,
        options: &SimulateOptions,
        budget: &Budget,
    ) -> Result<Simulation> {
        self.check_one_goal()?;
        let Roots { puzzle, model, mut ends, are_goals } = Roots::new(self, board, budget)?;
        let task = puzzle.unchained_task(&model.legend)?;
        let (goals, starts) = match are_goals {
            true => puzzle.variations(&task, &model, ends, budget)?,
            false => (vec![puzzle.goal.clone()], vec![Start { board: ends.boards.remove(0), goal: 0 }]),
        };
        let &SimulateOptions { player, runs, max_moves, seed } = options;
        let trials = Trials { task: &task, goals: &goals, starts: &starts, player, most_moves: max_moves, runs, seed };
        let Tally { runs, endings, solutions, stopped } = trials.run(budget)?;
        let met = |((length, start, moves), count): ((usize, usize, Vec<u32>), u64)| {
            let (Start { board, goal }, moves) =
                (&starts[start], moves.into_iter().map(|step| step as usize).collect::<Vec<_>>());
            let board = if are_goals { model.with_cells(board.clone()) } else { model.clone() };
            let moves = puzzle.confirm(&board, &task.single_steps(&moves), |end| goals[*goal].accepts(end))?;
            Ok(SolutionMet { board, moves, length, count })
        };
        // A variation for another place of the hole has a goal of its own, and would only puzzle the reader.
        let solutions =
            solutions.into_iter().filter(|((_, start, _), _)| goals[starts[*start].goal] == puzzle.goal).map(met);
        Ok(Simulation::new(
            max_moves,
            runs,
            endings.into_iter().collect(),
            solutions.collect::<Result<_>>()?,
            stopped.map(|error| error.message().into()),
        ))
    }

    fn variations(&self, task: &Task, model: &Board, ends: Ends, budget: &Budget) -> Result<(Vec<Goal>, Vec<Start>)> {
        let has_beads = self.goal().is_some() && model.count(HOLE) == 1 && model.legend.kinds.len() == self.cells();
        let beads = self.single_task(&model.legend).sliding().filter(|slides| has_beads && !slides.needs_second_hole());
        let too_large = || {
            Error::limit("the puzzle is too large to find its hardest boards").with_help("give a board to play from")
        };
        let least = task.rearranging().map_or(0.0, |task| Survey::new(&task, &ends.boards).least);
        if least * if beads.is_some() { self.cells() as f64 } else { 1.0 } > MOST_BOARDS {
            return Err(too_large());
        }
        let targets = match beads {
            Some(slides) => {
                let boards = placements(&slides, &ends.boards[0], &mut Allowance::new(f64::INFINITY, budget))?;
                boards.into_iter().map(|board| (Goal::exactly(&board), vec![board].into())).collect()
            }
            None => vec![(self.goal.clone(), ends)],
        };
        let (mut goals, mut starts, mut deepest) = (Vec::new(), Vec::new(), 0);
        for (goal, roots) in targets {
            let (depth, boards) = hardest_of_all(task, &roots, MOST_BOARDS as u64, budget)?.ok_or_else(too_large)?;
            if depth > deepest {
                (starts, deepest) = (Vec::new(), depth);
            }
            starts.extend(
                boards.into_iter().filter(|_| depth == deepest).map(|board| Start { board, goal: goals.len() }),
            );
            goals.push(goal);
        }
        Ok((goals, starts))
    }
}
