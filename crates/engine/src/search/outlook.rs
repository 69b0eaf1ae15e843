//! What a player meets along the shortest solutions of a board, or for pegs along all of them.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use task::{Goal, HOLE, Piece, Result};

use super::Route;
use crate::machine::Budget;
use crate::sweep::{Explored, Keys};

/// The most boards that are gone through to tell which are dead, and the most cells in them all.
const MOST_EXPLORED: (usize, usize) = (1_500_000, 200_000_000);
/// For each piece that a move puts in its place, the simulated player likes it so many times better.
const LIKING: f64 = 3.0;
const MOST_PIECES_NOTICED: f64 = 3.0;

pub struct Outlook {
    /// The moves from the first board that stay on the route.
    pub helpful_first_moves: usize,
    /// The first move, counted from 1, at which one can leave the route.
    pub first_risk: Option<usize>,
    /// Of the boards that can be reached, if those were all gone through.
    pub dead_share: Option<f64>,
    pub solutions: Ways,
}

/// Some ways along the route. Each count is the least that any of them has.
#[derive(Clone, Copy, Default)]
pub struct Ways {
    /// That a player who draws evenly among the legal moves goes one of them.
    pub chance: f64,
    /// The same for a player who likes tidy boards and may see the last few moves ahead, in bits: -log2 of the chance.
    pub surprise: f64,
    /// Moves that leave more pieces misplaced than before.
    pub setbacks: usize,
    /// Boards at which just one of several moves stays on the route.
    pub bottlenecks: usize,
    /// Moves beside the way that lead to a dead board, and those of them that leave fewer pieces misplaced.
    pub traps: usize,
    pub lures: usize,
}

impl Ways {
    /// `next` is one of so many `moves`.
    fn then(self, next: Self, moves: usize) -> Self {
        Self {
            chance: self.chance / moves as f64,
            surprise: self.surprise + next.surprise,
            setbacks: self.setbacks + next.setbacks,
            bottlenecks: self.bottlenecks + next.bottlenecks,
            traps: self.traps + next.traps,
            lures: self.lures + next.lures,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            chance: self.chance + other.chance,
            surprise: self.surprise.min(other.surprise)
                - (1.0 + (-(self.surprise - other.surprise).abs()).exp2()).log2(),
            setbacks: self.setbacks.min(other.setbacks),
            bottlenecks: self.bottlenecks.min(other.bottlenecks),
            traps: self.traps.min(other.traps),
            lures: self.lures.min(other.lures),
        }
    }
}

/// How to tell that a move which leaves the route loses the game.
enum Deaths {
    Never,
    /// The route has every solution.
    Always,
    Known(Box<Explored>),
    /// With too many boards to know, a move counts as a trap if no move takes it back.
    Guessed,
}

struct Guide<'a> {
    route: &'a Route,
    keys: &'a Keys,
    goal: &'a Goal,
    wanted: Vec<Option<Piece>>,
    deaths: Deaths,
}

/// A board, and the ways to it. Symmetric boards may share a key, and then the first stands for all.
type Arrival = (Vec<Piece>, Ways);
type Key = Vec<u64>;

impl Guide<'_> {
    fn misplaced(&self, board: &[Piece]) -> f64 {
        let is_misplaced =
            |&(&piece, wanted): &(&Piece, &Option<Piece>)| piece != HOLE && wanted.is_some_and(|it| it != piece);
        match self.deaths {
            // Every jump takes one peg, so none looks better than another.
            Deaths::Always => 0.0,
            _ if self.route.task.is_simple => self.goal.unmet(board) as f64,
            _ => board.iter().zip(&self.wanted).filter(is_misplaced).count() as f64,
        }
    }

    fn is_trap(&self, board: &[Piece], child: &[Piece]) -> bool {
        match &self.deaths {
            Deaths::Never => false,
            Deaths::Always => true,
            Deaths::Known(explored) => explored.distance(child).is_none(),
            Deaths::Guessed => self.route.task.turns(child).iter().all(|(_, next)| next != board),
        }
    }

    /// The moves from a board at `depth` that stay on the route, each with its key, and whether any leaves it.
    fn follow(&self, depth: usize, (board, ways): &Arrival) -> Result<(Vec<(Key, Arrival)>, bool)> {
        let (before, mut staying, mut beside) = (self.misplaced(board), Vec::new(), Ways::default());
        let (mut moves, mut likings) = (0, 0.0);
        for (key, child) in self.route.onward(depth, board, self.keys, !matches!(self.deaths, Deaths::Always))? {
            let gain = (before - self.misplaced(&child)).clamp(-MOST_PIECES_NOTICED, MOST_PIECES_NOTICED);
            (moves, likings) = (moves + 1, likings + LIKING.powi(gain as i32));
            match key {
                Some(key) => staying.push((key, child, gain)),
                None if self.is_trap(board, &child) => {
                    (beside.traps, beside.lures) = (beside.traps + 1, beside.lures + usize::from(gain > 0.0))
                }
                None => {}
            }
        }
        // The chance to see all the rest of a solution halves with each move that it has.
        let (good, foresight) = (staying.len(), 0.5f64.powi((self.route.length - depth) as i32));
        let arrival = |(key, child, gain): (_, _, f64)| {
            let chance = foresight / good as f64 + (1.0 - foresight) * LIKING.powi(gain as i32) / likings;
            let (setbacks, bottlenecks) = (usize::from(gain < 0.0), usize::from(good == 1 && moves > 1));
            let step = Ways { surprise: -chance.log2(), setbacks, bottlenecks, ..beside };
            (key, (child, ways.then(step, moves)))
        };
        Ok((staying.into_iter().map(arrival).collect(), good < moves))
    }
}

impl Route {
    fn deaths(&self, goal: &Goal, has_every_solution: bool, budget: &Budget) -> Result<(Deaths, Option<f64>)> {
        if self.task.is_reversible() || self.task.is_group() {
            return Ok((Deaths::Never, Some(0.0)));
        }
        let most = MOST_EXPLORED.0.min(MOST_EXPLORED.1 / self.start.len().max(1));
        let explored = Explored::new(&self.task, &self.start, goal, (usize::MAX, most), budget)?;
        let dead = explored.distances.iter().filter(|&&distance| distance == Explored::FAR).count();
        let share = explored.is_whole().then(|| dead as f64 / explored.len() as f64);
        Ok(match explored.distance(&self.start) {
            _ if has_every_solution => (Deaths::Always, share),
            Some(_) => (Deaths::Known(explored.into()), share),
            None => (Deaths::Guessed, share),
        })
    }

    pub fn outlook(&self, goal: &Goal, has_every_solution: bool, budget: &Budget) -> Result<Outlook> {
        let ((deaths, dead_share), keys) = (self.deaths(goal, has_every_solution, budget)?, self.keys());
        let guide = Guide { route: self, keys: &keys, goal, wanted: goal.pattern(self.start.len()), deaths };
        let (mut helpful_first_moves, mut first_risk, mut solutions) = (0, None, None::<Ways>);
        let mut layer = vec![(self.start.clone(), Ways { chance: 1.0, ..Ways::default() })];
        for depth in 0..=self.length {
            let _reservation = budget.reserve(layer.len() * 4 * (16 * keys.words() + 4 * self.start.len() + 160))?;
            let solved = layer.extract_if(.., |(board, _)| goal.accepts(board)).map(|(.., ways)| ways);
            solutions = solutions.into_iter().chain(solved).reduce(Ways::or);
            // In order, so that the chances are added up in the same way on any threads.
            let mut next = FxHashMap::<Key, Arrival>::default();
            for batch in layer.chunks(1 << 12).filter(|_| depth < self.length) {
                let follow =
                    |boards: &[Arrival]| boards.iter().map(|it| guide.follow(depth, it)).collect::<Result<Vec<_>>>();
                for (arrivals, can_leave) in budget.map(batch.chunks(64), follow)?.into_iter().flatten() {
                    helpful_first_moves = if depth == 0 { arrivals.len() } else { helpful_first_moves };
                    first_risk = first_risk.or(can_leave.then_some(depth + 1));
                    for (key, (board, ways)) in arrivals {
                        match next.entry(key) {
                            Entry::Occupied(mut place) => place.get_mut().1 = place.get().1.or(ways),
                            Entry::Vacant(place) => _ = place.insert((board, ways)),
                        }
                    }
                }
            }
            let mut next = Vec::from_iter(next);
            next.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            let unpacked =
                |(key, (board, ways)): (Key, Arrival)| (if board.is_empty() { keys.board(&key) } else { board }, ways);
            layer = next.into_iter().map(unpacked).collect();
        }
        Ok(Outlook { helpful_first_moves, first_risk, dead_share, solutions: solutions.unwrap_or_default() })
    }
}
