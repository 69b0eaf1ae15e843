//! Levels that are chosen by their ratings, from more boards than were asked for.

use engine::Limits;
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use task::words::{counted, grouped};
use task::{Board, Error, ErrorKind, Piece, Result, Setting, Task};

use super::conditions::{Condition, field, value};
use super::{GenerateOptions, Level, Levels, MOST_LEVELS};
use crate::rate::{Extras, Likeness};
use crate::{Outcome, Puzzle, Solver};

/// So many boards are drawn for each level at first, and then so many times more each time.
const BOARDS_PER_LEVEL: usize = 6;
/// Without a time limit, no more boards than this are tried.
const MOST_TRIED: usize = 20_000;
/// The most cells in all the boards that are near the levels.
const MOST_NEAR_CELLS: usize = 100_000_000;

pub(super) fn applies(options: &GenerateOptions) -> bool {
    !options.conditions.is_empty() || options.sort.is_some() || options.apart.is_some() || options.curve
}

/// The boards near the levels so far. Two boards are near if the way out from one meets the way in to the other.
struct Surroundings {
    /// Outwards and inwards: the task, the moves to go, and the boards.
    halves: [(Task, usize, FxHashSet<Vec<Piece>>); 2],
}

impl Surroundings {
    fn new(task: Task, moves: usize) -> Self {
        let inwards = (task.reversed(), moves / 2, FxHashSet::default());
        Self { halves: [(task, moves.div_ceil(2), FxHashSet::default()), inwards] }
    }

    /// Whether `board` is far from all so far. If so, it is one of them from now on.
    fn admit(&mut self, board: Vec<Piece>, solver: &Solver) -> Result<bool> {
        let mut balls = [FxHashSet::from_iter([board.clone()]), FxHashSet::from_iter([board.clone()])];
        for (ball, (task, moves, known)) in balls.iter_mut().zip(&self.halves) {
            let mut layer = vec![board.clone()];
            for _ in 0..*moves {
                for parent in std::mem::take(&mut layer) {
                    layer.extend(task.turns(&parent).into_iter().map(|it| it.1).filter(|it| ball.insert(it.clone())));
                    if (ball.len() + known.len()) * (board.len() + 16) > MOST_NEAR_CELLS {
                        return Err(
                            Error::limit("too many boards are that near").with_help("ask for fewer moves apart")
                        );
                    }
                    solver.budget.check()?;
                }
                if layer.is_empty() {
                    break;
                }
            }
        }
        let is_far = balls[0].is_disjoint(&self.halves[1].2) && balls[1].is_disjoint(&self.halves[0].2);
        self.halves.iter_mut().zip(balls).filter(|_| is_far).for_each(|(half, ball)| half.2.extend(ball));
        Ok(is_far)
    }
}

struct Chooser<'a> {
    puzzle: &'a Puzzle,
    options: &'a GenerateOptions,
    conditions: Vec<Condition>,
    /// Those that the conditions and the order name.
    fields: Vec<&'static str>,
    solver: Solver,
    ratings: FxHashMap<Board, Value>,
}

pub(super) fn fill(puzzle: &Puzzle, options: &GenerateOptions, answer: &mut Levels, limits: &Limits) -> Result<()> {
    if options.discover && options.apart.is_some() {
        return Err(Error::input("no moves lead from one layout to another").with_help("leave `apart` out"));
    }
    let conditions = Condition::read_all(&options.conditions)?;
    let order = options.sort.as_deref().or(options.curve.then_some("difficulty"));
    let order =
        order.map(|name| Ok::<_, Error>((field(name.trim_start_matches('-'))?, name.starts_with('-')))).transpose()?;
    let fields =
        conditions.iter().map(|it| it.field).chain(order.map(|it| it.0)).chain(options.curve.then_some("difficulty"));
    // A search for layouts uses up its time, and its few levels are rated afterwards.
    let shared = if options.discover { Limits { time: None, cancel: None, ..limits.clone() } } else { limits.shared() };
    let (fields, solver, ratings) = (fields.collect(), puzzle.solver(&shared), FxHashMap::default());
    let mut chooser = Chooser { puzzle, options, conditions, fields, solver, ratings };
    let ending = chooser.draw(answer, if options.discover { limits } else { &shared });
    if let Some((field, is_falling)) = order {
        let key = |level: &Level| value(&chooser.ratings[&level.board], field).unwrap_or(f64::INFINITY);
        answer.levels.sort_by(|a, b| if is_falling { key(b).total_cmp(&key(a)) } else { key(a).total_cmp(&key(b)) });
    }
    ending
}

impl Chooser<'_> {
    fn draw(&mut self, answer: &mut Levels, limits: &Limits) -> Result<()> {
        let GenerateOptions { count, curve, discover, rising, apart, .. } = *self.options;
        let is_picky = !self.conditions.is_empty() || apart.is_some() || curve;
        let most = if limits.shared_time.is_some() { MOST_LEVELS } else { MOST_TRIED.max(count) };
        let mut plain =
            GenerateOptions { conditions: Vec::new(), sort: None, apart: None, curve: false, ..self.options.clone() };
        plain.rising = rising || curve;
        loop {
            plain.count = if is_picky { plain.count.saturating_mul(BOARDS_PER_LEVEL).min(most) } else { count };
            let mut drawn = self.puzzle.generate(&plain, limits)?;
            let tried = drawn.levels.len();
            Rng::with_seed(plain.seed).shuffle(&mut drawn.levels);
            let mut levels = Vec::new();
            let ending = self.choose(drawn.levels, &mut levels);
            if levels.len() >= answer.levels.len() {
                (answer.levels, answer.uniform) = (levels, drawn.uniform || curve);
            }
            ending?;
            let found = answer.levels.len();
            if found == count || (discover && found > 0) {
                return Ok(());
            } else if drawn.shortfall.is_some() && (found == 0 || (apart.is_none() && !curve)) {
                answer.shortfall = match found {
                    _ if tried == 0 => drawn.shortfall,
                    0 => Some(format!("there is no such level among the {}", counted(tried, "board"))),
                    _ => Some(format!(
                        "there {} only {}",
                        if found == 1 { "is" } else { "are" },
                        counted(found, "such level")
                    )),
                };
                return Ok(());
            } else if drawn.shortfall.is_some() {
                answer.shortfall =
                    Some(format!("found only {}: each further board is too like one of them", counted(found, "level")));
                return Ok(());
            } else if discover || drawn.stopped.is_some() || plain.count == most {
                let reason =
                    format!("{} of {} would do, though there may be more", grouped(found), counted(tried, "board"));
                return Err(
                    Error::limit(drawn.stopped.unwrap_or(reason)).with_help("ask for less, or give a time limit")
                );
            }
        }
    }

    /// Whether a level meets the conditions. It gets the fields that are used.
    fn passes(&mut self, level: &mut Level) -> Result<bool> {
        if self.fields.is_empty() {
            return Ok(true);
        } else if !level.optimal {
            return Err(Error::limit("these boards are too hard to rate").with_advice("ask for {}", [Setting::Depth]));
        } else if !self.ratings.contains_key(&level.board) {
            let extras = Extras { percentile: self.fields.contains(&"percentile"), greedy: false };
            let rating = self.solver.rate_with(&level.board, extras)?;
            if rating.outcome == Outcome::Stopped {
                return Err(Error::limit(rating.reason.unwrap_or_default()));
            }
            self.ratings.insert(level.board.clone(), json!(rating));
        }
        let rating = &self.ratings[&level.board];
        for &field in self.fields.iter().filter(|&&field| field != "length") {
            match rating.get(field) {
                Some(value) => _ = level.measures.insert(field.into(), value.clone()),
                None if ["dead_share", "first_losing_move"].contains(&field) || level.length == 0 => {}
                None => {
                    return Err(Error::input(format!("this puzzle's ratings have no `{field}`"))
                        .with_help("`rate` shows those that they have"));
                }
            }
        }
        Ok(self.conditions.iter().all(|condition| condition.is_met(rating)))
    }

    /// Levels that rise are as near as they can be to evenly spaced marks. Others are the first that will do.
    fn choose(&mut self, mut boards: Vec<Level>, chosen: &mut Vec<Level>) -> Result<()> {
        let GenerateOptions { count, curve, rising, apart, .. } = *self.options;
        // The difficulty is a sum of logarithms, so marks that were even in it would mostly be for trifles.
        let height = |level: &Level| match level.measures.get("difficulty").and_then(Value::as_f64) {
            Some(difficulty) if curve => (0.75 * difficulty).exp(),
            _ => level.length as f64,
        };
        let mut ending = Ok(());
        if curve || rising {
            boards.retain_mut(|level| {
                ending.is_ok()
                    && self.passes(level).unwrap_or_else(|error| {
                        ending = Err(error);
                        false
                    })
            });
        }
        if ending.as_ref().is_err_and(|error| error.kind() != ErrorKind::Limit) {
            return ending;
        }
        let (low, high) =
            boards.iter().map(height).fold((f64::MAX, f64::MIN), |ends, it| (ends.0.min(it), ends.1.max(it)));
        let (likeness, mut sights, mut near) = (curve.then(|| Likeness::new(self.puzzle)), Vec::<Vec<_>>::new(), None);
        while chosen.len() < count && !boards.is_empty() {
            // The hardest go first, since there are fewest of those.
            let mark = high - (high - low) * chosen.len() as f64 / (count - 1).max(1) as f64;
            let miss = |&index: &usize| (1e6 * (height(&boards[index]) - mark).abs()) as u64;
            let index =
                if curve || rising { (0..boards.len()).min_by_key(miss).unwrap_or(0) } else { boards.len() - 1 };
            let mut level = boards.remove(index);
            let seen = likeness.as_ref().map(|likeness| likeness.sights(&level.board));
            if seen.iter().any(|seen| sights.iter().any(|other| Likeness::are_alike(other, seen)))
                || !self.passes(&mut level)?
            {
                continue;
            }
            if let Some(moves) = apart {
                let model = chosen.first().map_or(&level.board, |first| &first.board);
                let cells = model.cells_of(&level.board).unwrap_or_else(|| level.board.cells.clone());
                let task = self.puzzle.task(&model.legend)?;
                let near = near.get_or_insert_with(|| Surroundings::new(task, moves));
                if !near.admit(self.puzzle.rules.merged(&cells), &self.solver)? {
                    continue;
                }
            }
            sights.extend(seen);
            chosen.push(level);
        }
        ending
    }
}
