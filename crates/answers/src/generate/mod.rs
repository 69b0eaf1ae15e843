//! Levels: solvable boards of a chosen difficulty, drawn at random.

mod choosing;
mod conditions;
mod dealing;
mod discovery;
mod scramble;
mod unsolvable;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use engine::Limits;
use engine::design::Lottery;
use engine::machine::Budget;
use engine::structure::{Automorphisms, Kept, PositionClasses, Survey, Symmetry};
use engine::sweep::{Ends, Keys, Reach};
use rules::Metric;
use rustc_hash::FxHashSet;
use scramble::Scrambler;
use serde::Serialize;
use task::words::{counted, grouped};
use task::{Board, Error, ErrorKind, Jumping, PEG, Piece, Result, Setting, Task};

use crate::roots::{affordable, all_solved, goal_boards};
use crate::{CensusOptions, Puzzle, Solution};

/// A puzzle of up to so many boards is swept whole if need be. Of any other, only the first layers are.
const MOST_BOARDS: f64 = 3e8;
const MOST_IN_FIRST_LAYERS: f64 = 2e7;
const MOST_IN_HASTE: f64 = 1e5;
/// In haste, a puzzle of more boards is not swept whole.
pub const FEW_BOARDS: f64 = 2e7;
/// With more solved arrangements, only the hardest levels are worth a sweep from them all.
const FEW_SOLVED: usize = 100_000;
const MOST_LEVELS: usize = 1_000_000;
/// The most boards that a census lists.
const MOST_HARDEST: usize = 100_000;

/// Which boards may be levels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// Any that can be solved and are not solved already.
    #[default]
    Any,
    /// Those whose shortest solution has one of these lengths. For pegs it is counted in jumps.
    Depths(RangeInclusive<usize>),
    /// Those furthest from the goal.
    Hardest,
    /// Peg boards with one of these numbers of pegs.
    Pegs(RangeInclusive<usize>),
    /// Those that are proved to have no solution. Each level has a `reason`, and a `length` of 0.
    Unsolvable,
}

/// What to generate. Start from the default, and set what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// Which boards.
    pub difficulty: Difficulty,
    /// How many. The default is 10.
    pub count: usize,
    /// Spread the levels evenly over the depths, instead of drawing evenly among all the boards.
    pub rising: bool,
    /// Only boards with a single shortest solution.
    pub one_solution: bool,
    /// No two levels that a symmetry of the puzzle makes of each other.
    pub up_to_symmetry: bool,
    /// Give each level with moves that make it from the goal, and keep them in the order that they were drawn.
    pub scrambles: bool,
    /// What the [`Rating`](crate::Rating) of each level must meet, like `setbacks>=2`.
    pub conditions: Vec<String>,
    /// The field of the rating to order the levels by. With a minus sign before it, the greatest comes first.
    pub sort: Option<String>,
    /// No two levels within so many moves of each other.
    pub apart: Option<usize>,
    /// Choose levels whose difficulty rises steadily, and of which no two look alike.
    pub curve: bool,
    /// Search for the layouts too: the pieces and the walls. It uses up the time limit, or else half a minute.
    pub discover: bool,
    /// The same seed gives the same levels.
    pub seed: u64,
    /// A player waits: sweep only what takes no time, walk to the other levels, and keep the moves of unproved pars.
    #[doc(hidden)]
    pub is_for_game: bool,
    /// Boards that must not be drawn, since a pack has them already.
    #[doc(hidden)]
    pub excluded: Vec<Board>,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self {
            difficulty: Difficulty::Any,
            count: 10,
            rising: false,
            one_solution: false,
            up_to_symmetry: false,
            scrambles: false,
            conditions: Vec::new(),
            sort: None,
            apart: None,
            curve: false,
            discover: false,
            seed: 0,
            is_for_game: false,
            excluded: Vec::new(),
        }
    }
}

/// A board to solve.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Level {
    /// The board.
    pub board: Board,
    /// The length of a solution: its par.
    pub length: usize,
    /// Whether it is proved that none is shorter.
    pub optimal: bool,
    /// What a pack calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its goal, where a pack gives it one of its own. See [`Puzzle::with_goal`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<String>,
    /// If they were asked for: `length` moves that make it from the goal, as people write them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scramble: Option<String>,
    /// Why it has no solution, where such boards were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The fields of its rating that it was chosen or ordered by.
    #[serde(flatten)]
    #[doc(hidden)]
    pub measures: serde_json::Map<String, serde_json::Value>,
    /// The moves behind an unproved par, which no later search is sure to match. Only the game keeps them.
    #[serde(skip)]
    #[doc(hidden)]
    pub moves: Vec<String>,
}

impl Level {
    /// A level with no name, and with its puzzle's goal.
    pub fn new(board: Board, length: usize, optimal: bool) -> Self {
        let (measures, moves) = Default::default();
        Self { board, length, optimal, name: None, goal: None, scramble: None, reason: None, measures, moves }
    }

    /// With the par of `solution`, or 0 if that has no moves.
    #[doc(hidden)]
    pub fn solved_by(board: Board, solution: Solution) -> Self {
        let moves = solution.moves.filter(|_| !solution.optimal).unwrap_or_default();
        Self { moves, ..Self::new(board, solution.length.unwrap_or(0), solution.optimal) }
    }
}

/// The answer of [`Puzzle::generate`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Levels {
    /// All different, the shortest first unless they are scrambles or another order was asked for.
    pub levels: Vec<Level>,
    /// Whether each board that fits had the same chance as any other of its depth.
    pub uniform: bool,
    /// If it is proved that there are fewer than were asked for: how many, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<String>,
    /// The limit that came before the last level did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
}

/// One request for levels, worked out as far as is common to all the ways of drawing them.
struct Request<'a> {
    pub puzzle: &'a Puzzle,
    pub options: &'a GenerateOptions,
    /// Some board with the right legend.
    pub model: Board,
    /// For pegs, in single jumps.
    pub task: Task,
    pub jumps: Option<Jumping>,
    pub goals: Vec<Vec<Piece>>,
    pub reach: Option<Reach>,
    pub symmetries: Vec<Symmetry>,
    /// The boards of the options, and what the symmetries make of them.
    pub excluded: FxHashSet<Vec<Piece>>,
    pub depths: RangeInclusive<usize>,
    pub boards: f64,
}

impl Puzzle {
    /// Draws distinct solvable boards. A time limit is for all of them together.
    ///
    /// ```
    /// use movespace::{Difficulty, GenerateOptions, Limits, Puzzle};
    ///
    /// let mut options = GenerateOptions::default();
    /// options.difficulty = Difficulty::Hardest;
    /// let drawn = Puzzle::load("tiles:3x3")?.generate(&options, &Limits::default())?;
    /// assert_eq!((drawn.levels.len(), drawn.levels[0].length), (2, 31));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn generate(&self, options: &GenerateOptions, limits: &Limits) -> Result<Levels> {
        let budget = Budget::new(limits);
        if options.count > MOST_LEVELS {
            return Err(Error::input(format!("at most {} levels are drawn at once", grouped(MOST_LEVELS)))
                .with_help("ask for fewer"));
        }
        self.check_room(&budget)?;
        self.check_one_goal()?;
        if options.scrambles
            && (self.goal() != Some(self.solved_board()?) || !self.single_task(&self.legend).is_reversible())
        {
            return Err(Error::input("scrambles need one solved board, and moves that can be undone")
                .with_help("use the puzzle's own goal, or ask for boards in place of scrambles"));
        }
        let mut answer = Levels { levels: Vec::new(), uniform: true, shortfall: None, stopped: None };
        let ending = match options.difficulty {
            Difficulty::Unsolvable => unsolvable::fill(self, options, &mut answer, limits),
            _ if choosing::applies(options) => choosing::fill(self, options, &mut answer, limits),
            _ if options.discover => discovery::fill(self, options, &mut answer, limits),
            _ if dealing::applies(self, options) => dealing::fill(self, options, &mut answer, budget),
            _ => Request::new(self, options, &budget)?.fill(&mut answer, budget),
        };
        match ending {
            Err(error) if error.kind() == ErrorKind::Limit && !answer.levels.is_empty() => {
                answer.stopped = Some(error.message().into())
            }
            ending => ending?,
        }
        if !options.scrambles && !options.curve && options.sort.is_none() {
            answer.levels.sort_by_key(|level| level.length);
        }
        Ok(answer)
    }
}

impl<'a> Request<'a> {
    fn new(puzzle: &'a Puzzle, options: &'a GenerateOptions, budget: &Budget) -> Result<Self> {
        let jumps = puzzle.single_task(&puzzle.legend).jumping().filter(|_| puzzle.rules.is_solitaire());
        let is_pegs = jumps.is_some();
        let (model, Ends { boards: goals, reach }) = match is_pegs
            .then(|| (puzzle.cells() <= 2_000).then(|| puzzle.goal.peg_boards(puzzle.cells())).flatten())
        {
            None => solved_boards(puzzle, options, budget)?,
            Some(Some(goals)) => (puzzle.board_of(goals[0].clone()), goals.into()),
            Some(None) => {
                return Err(Error::input("peg levels need a goal with no `?`, on up to 2,000 holes")
                    .with_advice("name one with {} or {}", [Setting::Goal, Setting::Finish]));
            }
        };
        let task = if is_pegs { puzzle.single_task(&model.legend) } else { puzzle.task(&model.legend)? };
        let asymmetric = |message| Err(Error::input(message).with_advice("leave out {}", [Setting::UpToSymmetry]));
        let symmetries = match (&jumps, task.rearranging(), &goals[..]) {
            _ if !options.up_to_symmetry => Vec::new(),
            (Some(jumps), ..) => Symmetry::of_picture(jumps, &puzzle.shape, &[puzzle.goal.pattern(puzzle.cells())]),
            (_, Some(task), [goal]) => Symmetry::all_of_moves(&task, goal)?,
            (_, Some(_), _) => return asymmetric("symmetry is that of one board, and this goal accepts several"),
            _ => {
                let keys =
                    reach.as_ref().map_or_else(|| Keys::new(&task, &goals).into(), |reach| Arc::clone(&reach.keys));
                Automorphisms::find(&task, keys.domains(), Kept::Goal(&puzzle.goal), budget)?.whole_group()?
            }
        };
        let left = model.count(PEG);
        let depths = match &options.difficulty {
            Difficulty::Depths(depths) => depths.clone(),
            Difficulty::Pegs(pegs) if is_pegs && *pegs.end() >= left => {
                pegs.start().saturating_sub(left)..=pegs.end() - left
            }
            Difficulty::Pegs(_) if is_pegs => {
                return Err(Error::input(format!("the goal has {}", counted(left, "peg")))
                    .with_help("ask for at least as many"));
            }
            Difficulty::Pegs(_) => {
                return Err(Error::input("this puzzle has no pegs").with_help("ask for a depth instead"));
            }
            _ => 1..=usize::MAX,
        };
        let boards = match task.rearranging() {
            _ if is_pegs => 2f64.powi(puzzle.cells() as i32),
            Some(task) => Survey::new(&task, &goals).most,
            // Only a sweep can tell.
            None => MOST_BOARDS,
        };
        let mut excluded = FxHashSet::default();
        for cells in options.excluded.iter().filter_map(|board| model.cells_of(board)) {
            let cells = puzzle.rules.merged(&cells);
            excluded.extend(symmetries.iter().map(|symmetry| symmetry.apply(&cells, &task.twists_by_kind)));
            excluded.insert(cells);
        }
        Ok(Self { puzzle, options, model, task, jumps, goals, reach, symmetries, excluded, depths, boards })
    }

    /// The greatest depth and all its boards, if a census can list them. It is far quicker than the lottery's sweep.
    fn last_layer(&self, budget: &Budget) -> Result<Option<(usize, Vec<Vec<Piece>>)>> {
        let GenerateOptions { difficulty, one_solution, is_for_game, .. } = self.options;
        if *difficulty != Difficulty::Hardest
            || *one_solution
            || *is_for_game
            || self.task.rearranging().is_none()
            || self.jumps.is_some()
        {
            return Ok(None);
        }
        let options = CensusOptions { hardest: MOST_HARDEST, ..CensusOptions::default() };
        let census = match self.puzzle.census_within(&options, budget) {
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            census => census.ok().filter(|census| census.complete),
        };
        budget.check()?;
        let census = census.filter(|census| census.depths.last() == Some(&(census.hardest.len() as u64)));
        Ok(census.map(|census| (census.max_depth, census.hardest.into_iter().map(|board| board.cells).collect())))
    }

    /// The layers of a peg game are kept apart by position class.
    fn sets_of_roots(&self) -> Vec<Ends> {
        let (classes, mut sets) = (self.jumps.as_ref().map(PositionClasses::new), BTreeMap::<_, Vec<_>>::new());
        self.goals.iter().for_each(|goal| {
            sets.entry(classes.as_ref().map(|classes| classes.of(goal))).or_default().push(goal.clone())
        });
        sets.into_values().map(|boards| Ends { boards, reach: self.reach.clone() }).collect()
    }

    fn fill(&self, answer: &mut Levels, budget: Budget) -> Result<()> {
        let GenerateOptions { difficulty, count, rising, one_solution, seed, .. } = self.options.clone();
        let is_plain = difficulty == Difficulty::Any && !rising && !one_solution;
        let single = self.puzzle.single_task(&self.model.legend).rearranging();
        if let Some(single) = single.filter(|_| is_plain && self.boards > MOST_IN_FIRST_LAYERS && self.jumps.is_none())
        {
            return Scrambler::new(self, budget).draw_any(&single, answer);
        }
        let too_large = || {
            Error::limit("the puzzle is too large to find its hardest boards")
                .with_advice("ask for {}, or for boards of any depth", [Setting::Depth])
        };
        let last_layer = self.last_layer(&budget)?;
        if difficulty == Difficulty::Hardest && last_layer.is_none() && self.boards > MOST_BOARDS {
            return Err(too_large());
        }
        let is_unknown = self.task.rearranging().is_none() && self.jumps.is_none();
        let most_boards = if is_unknown && difficulty == Difficulty::Hardest && !self.options.is_for_game {
            f64::INFINITY
        } else if is_unknown {
            if self.options.is_for_game { 10.0 * MOST_IN_HASTE } else { MOST_IN_FIRST_LAYERS }
        } else if self.options.is_for_game && self.boards > FEW_BOARDS {
            MOST_IN_HASTE / (self.puzzle.cells() as f64 / 20.0).max(1.0)
        } else if self.boards <= MOST_BOARDS {
            f64::INFINITY
        } else {
            MOST_IN_FIRST_LAYERS / (self.puzzle.cells() as f64 / 20.0).max(1.0)
        };
        let lottery = Lottery {
            task: &self.task,
            depths: self.depths.clone(),
            count,
            seed,
            wants_one_solution: one_solution,
            symmetries: &self.symmetries,
            excluded: &self.excluded,
            most_boards,
        };
        let draw = match last_layer {
            Some((depth, boards)) => lottery.draw_among(&boards, depth, &self.goals, &budget)?,
            None => lottery.draw(&self.sets_of_roots(), &budget)?,
        };
        if difficulty == Difficulty::Hardest && !draw.is_complete && is_unknown {
            return Err(too_large());
        }
        let (mut winners, mut scrambler) = (draw.winners, Scrambler::new(self, budget));
        let swept = winners.len() - 1;
        // With no depth named, the layers that could be swept will do.
        if !draw.is_complete && *self.depths.end() > swept && (difficulty != Difficulty::Any || swept == 0) {
            return scrambler.draw_at_depths(winners, answer);
        }
        answer.uniform = draw.is_complete || difficulty != Difficulty::Any || rising;
        // Boards that a pack has already are still the hardest, and no easier ones take their place.
        let deepest = winners.iter().rposition(|winners| !winners.is_empty()).unwrap_or(0);
        let deepest = if self.excluded.is_empty() || one_solution { deepest } else { swept };
        if difficulty == Difficulty::Hardest {
            winners[..deepest].fill(Vec::new());
        }
        let chosen = if rising { spread(winners, count) } else { lowest(winners, count) };
        if chosen.len() < count && (draw.is_complete || difficulty != Difficulty::Any) {
            let furthest = if draw.is_complete {
                format!("; the hardest board needs {}", counted(swept, "move"))
            } else {
                String::new()
            };
            let such = if self.excluded.is_empty() { "such" } else { "further such" };
            answer.shortfall = Some(match chosen.len() {
                0 => format!("there is no {such} level{furthest}"),
                1 => format!("there is only 1 {such} level"),
                count => format!("there are only {} {such} levels", grouped(count)),
            });
        } else if chosen.len() < count {
            answer.stopped = Some(format!("only the first {} could be searched", counted(swept, "layer")));
        }
        chosen
            .into_iter()
            .try_for_each(|(depth, cells)| scrambler.level(cells, depth).map(|level| answer.levels.push(level)))
    }

    /// Whether a level's length is not its depth.
    pub fn chains_jumps(&self) -> bool {
        self.jumps.is_some() && self.puzzle.metric != Metric::Single
    }
}

/// The boards to go back from: every solved arrangement of the pieces, or if those are too many, the start's own.
fn solved_boards(puzzle: &Puzzle, options: &GenerateOptions, budget: &Budget) -> Result<(Board, Ends)> {
    let Some(start) = puzzle.start().filter(|_| puzzle.rules.grid().is_some()) else {
        return goal_boards(puzzle, budget);
    };
    puzzle.pose(start)?;
    let needs_all = options.difficulty == Difficulty::Hardest && !options.is_for_game;
    let most = if needs_all { affordable(start, budget) } else { FEW_SOLVED };
    match all_solved(puzzle, most, budget) {
        Ok(Some(boards)) if boards.is_empty() => {
            Err(Error::input("no arrangement of these pieces is solved").with_help("check the start and the goal"))
        }
        Ok(Some(boards)) => Ok((start.clone(), boards.into())),
        Err(error) if needs_all || budget.check().is_err() => Err(error),
        Err(_) => {
            budget.note("these pieces have very many arrangements, so the levels are boards that the start can reach");
            goal_boards(puzzle, budget)
        }
        Ok(None) => goal_boards(puzzle, budget),
    }
}

/// Boards by their tickets, for each depth.
type Winners = Vec<Vec<(u64, Vec<Piece>)>>;

fn lowest(winners: Winners, count: usize) -> Vec<(usize, Vec<Piece>)> {
    let entries = winners
        .into_iter()
        .enumerate()
        .flat_map(|(depth, winners)| winners.into_iter().map(move |(ticket, board)| (ticket, depth, board)));
    let mut all: Vec<_> = entries.collect();
    all.sort_unstable();
    all.into_iter().take(count).map(|(_, depth, board)| (depth, board)).collect()
}

/// The depth of each of so many levels that rise evenly through `depths`.
fn curve(depths: RangeInclusive<usize>, count: usize) -> impl Iterator<Item = usize> {
    let (first, rise) = (*depths.start(), depths.end().saturating_sub(*depths.start()) as f64);
    (0..count)
        .map(move |index| first.saturating_add((rise * index as f64 / (count - 1).max(1) as f64).round() as usize))
}

/// Where a depth has too few boards, the nearest that has some stands in.
fn spread(mut winners: Winners, count: usize) -> Vec<(usize, Vec<Piece>)> {
    winners.iter_mut().for_each(|winners| winners.reverse());
    let has_some = |winners: &Vec<_>| !winners.is_empty();
    let Some((first, last)) = winners.iter().position(has_some).zip(winners.iter().rposition(has_some)) else {
        return Vec::new();
    };
    let take = |target: usize| {
        let depth =
            (first..=last).filter(|&depth| has_some(&winners[depth])).min_by_key(|depth| depth.abs_diff(target))?;
        Some((depth, winners[depth].pop()?.1))
    };
    curve(first..=last, count).map_while(take).collect()
}
