//! Levels whose layout is searched for too, by simulated annealing.
//!
//! A layout is worth as many moves as the hardest board of its component. Each climb makes one small change after
//! another, keeps those that are worth more or only a little less, and ends when it has long found nothing better.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use engine::Limits;
use engine::design::mix;
use engine::machine::{Budget, lock};
use engine::sweep::Explored;
use fastrand::Rng;
use rules::{Grid, GridRules};
use task::words::{counted, grouped};
use task::{Error, Result, Setting};

use super::{Difficulty, GenerateOptions, Level, Levels};
use crate::Puzzle;
use crate::roots::all_solved;

const USUAL_TIME: Duration = Duration::from_secs(30);
/// A layout may have so many boards, or so many times those of the first.
const MOST_BOARDS: (usize, usize) = (60_000, 2);
const MOST_BOARDS_AT_FIRST: usize = 3_000_000;
/// With more solved boards, only those that a layout's start can reach are looked at.
const MOST_SOLVED: usize = 200;
/// The changes in a row that may bring nothing better.
const PATIENCE: usize = 2500;
/// A change that loses this share of the moves is kept about one time in three.
const TEMPERATURE: f64 = 0.05;

/// A board, with the length of its shortest solution.
type Found = (usize, Grid);

struct Search<'a> {
    puzzle: &'a Puzzle,
    rules: &'a dyn GridRules,
    first: Grid,
    depths: RangeInclusive<usize>,
    most_boards: usize,
}

impl Search<'_> {
    /// The boards round `grid`, with their distances. `None` if it is no board.
    fn explore(&self, grid: &Grid, goes_back: bool, budget: &Budget) -> Result<Option<(Puzzle, Explored)>> {
        let Ok(posed) = self.puzzle.posed_by(self.rules, grid).map(Puzzle) else { return Ok(None) };
        let Some(start) = posed.start() else { return Ok(None) };
        let task = posed.task(&start.legend)?;
        // Where moves cannot be undone, the hardest boards lie before the start and not after it.
        let solved =
            (goes_back && !task.is_reversible()).then(|| all_solved(&posed, MOST_SOLVED, budget).ok()?).flatten();
        let explored = match solved.filter(|boards| !boards.is_empty()) {
            Some(solved) => Explored::leading_to(&task, &solved, self.most_boards, budget),
            None => Explored::new(
                &task,
                &posed.rules.merged(&start.cells),
                &posed.goal,
                (usize::MAX, self.most_boards),
                budget,
            ),
        }?;
        Ok(Some((posed, explored)))
    }

    /// The hardest board of a layout, within the depths.
    fn best_start(&self, grid: &Grid, budget: &Budget) -> Result<Option<Found>> {
        let Some((posed, explored)) = self.explore(grid, true, budget)?.filter(|it| it.1.is_whole()) else {
            return Ok(None);
        };
        let fits =
            |&(&distance, _): &(&u32, usize)| distance != Explored::FAR && distance as usize <= *self.depths.end();
        let best = explored.distances.iter().zip(0..).filter(fits).max();
        Ok(best.map(|(&length, board)| (length as usize, Grid::of(&posed.board_of(explored.board(board))))))
    }

    /// Keeps the best so far in `best`, so that a limit loses nothing.
    fn climb(&self, best: &mut Found, random: &mut Rng, record: &AtomicU64, budget: &Budget) -> Result<()> {
        let (mut current, mut waited) = ((0, self.first.clone()), 0);
        while waited < PATIENCE && best.0 < *self.depths.end() {
            budget.check()?;
            waited += 1;
            let vary = |grid: Grid, random: &mut Rng| self.rules.varied(&grid, &self.first, false, random);
            let grid = vary(current.1.clone(), random);
            let grid = if random.u8(..3) == 0 { grid.and_then(|grid| vary(grid, random)) } else { grid };
            let Some(next) = grid.map_or(Ok(None), |grid| self.best_start(&grid, budget))? else { continue };
            let loss = current.0 as f64 - next.0 as f64;
            if loss <= 0.0 || random.f64() < (-loss / (TEMPERATURE * current.0 as f64 + 0.3)).exp() {
                current = next;
            }
            if current.0 > best.0 {
                (*best, waited) = (current.clone(), 0);
            }
            budget.enter_depth(record.fetch_max(best.0 as u64, Relaxed) as usize);
            budget.report(1);
        }
        Ok(())
    }

    /// Without the pieces and walls that make no difference to the length.
    fn thinned(&self, (length, mut grid): Found, budget: &Budget) -> Grid {
        let is_as_long = |grid: &Grid| {
            let explored = self.explore(grid, false, budget).ok().flatten();
            explored.is_some_and(|(_, explored)| explored.distances[0] as usize == length)
        };
        while let Some(thinner) = self.rules.thinned(&grid, &self.first).into_iter().find(is_as_long) {
            grid = thinner;
        }
        grid
    }
}

pub(super) fn fill(puzzle: &Puzzle, options: &GenerateOptions, answer: &mut Levels, limits: &Limits) -> Result<()> {
    let Some((rules, start)) = puzzle.rules.grid().zip(puzzle.start()) else {
        return Err(Error::input("this puzzle has only one layout")
            .with_help("only `blocks`, `stack` and `rewrite` puzzles have pieces and walls to search for"));
    };
    let depths = match &options.difficulty {
        _ if options.one_solution || options.up_to_symmetry || options.scrambles => None,
        Difficulty::Any | Difficulty::Hardest => Some(1..=usize::MAX),
        Difficulty::Depths(depths) => Some(depths.clone()),
        _ => None,
    };
    let depths = depths.ok_or_else(|| {
        Error::input("a search for layouts goes by their length alone")
            .with_advice("ask for {}, or for a condition like \"solutions=1\"", [Setting::Depth])
    })?;
    let budget = &Budget::new(&limits.clone().time(limits.time.unwrap_or(USUAL_TIME)));
    let mut search = Search { puzzle, rules, first: Grid::of(start), depths, most_boards: MOST_BOARDS_AT_FIRST };
    let Some((_, own)) = search.explore(&search.first, true, budget)?.filter(|it| it.1.is_whole()) else {
        return Err(Error::limit(format!("a layout like this has over {} boards", grouped(MOST_BOARDS_AT_FIRST)))
            .with_help("start from a smaller board, or from one with less room"));
    };
    search.most_boards = MOST_BOARDS.0.max(MOST_BOARDS.1 * own.len());
    drop(own);

    let (found, climbs, record) = (Mutex::new(Vec::<Found>::new()), AtomicU64::new(0), AtomicU64::new(0));
    let is_enough = || *search.depths.end() < usize::MAX && lock(&found).len() >= options.count;
    let work = |_| {
        while !is_enough() {
            let random = &mut Rng::with_seed(mix(options.seed, climbs.fetch_add(1, Relaxed)));
            let mut best = (0, search.first.clone());
            let ending = search.climb(&mut best, random, &record, budget);
            let mut found = lock(&found);
            if search.depths.contains(&best.0) && !found.contains(&best) {
                found.push(best);
            }
            ending?;
        }
        Ok(())
    };
    let ending = budget.map(0..budget.threads, work);
    if budget.check().is_ok() {
        ending?;
    }

    let mut found = std::mem::take(&mut *lock(&found));
    found.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
    found.truncate(options.count);
    // What is left of a level is explored from its start, and dead boards come with that.
    search.most_boards *= 8;
    let afterwards = &budget.afterwards(Duration::from_secs(3));
    for (length, grid) in found {
        let board = puzzle.posed_by(rules, &search.thinned((length, grid), afterwards))?.start;
        let is_new =
            |board: &_| answer.levels.iter().all(|level| level.board != *board) && !options.excluded.contains(board);
        answer.levels.extend(board.filter(is_new).map(|board| Level::new(board, length, true)));
    }
    if answer.levels.is_empty() {
        let least = counted(search.depths.start(), "move");
        return Err(Error::limit(format!("no layout that needs {least} was found in the time")).with_help("allow more"));
    }
    Ok(())
}
