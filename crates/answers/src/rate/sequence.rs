//! Levels in the order that they are played: where the difficulty dips, and which look alike.

use engine::Limits;
use engine::structure::Symmetry;
use rules::{Look, WALL};
use serde::Serialize;
use task::{Board, HOLE, Result};

use super::{Extras, Rating};
use crate::{Level, Pack, Puzzle, Section};

/// A smaller fall in the difficulty is no dip.
const LEAST_DIP: f64 = 0.15;
/// Two boards look alike if this share of the pieces that are out of place stand alike.
const LEAST_LIKENESS: f64 = 0.75;
const MOST_SYMMETRIES: usize = 96;

/// What a board looks like: a mark for each cell that has something on it, and whether a player would notice that.
type Sight = Vec<Option<(String, bool)>>;

pub(crate) struct Likeness<'a> {
    puzzle: &'a Puzzle,
    symmetries: Vec<Symmetry>,
}

impl<'a> Likeness<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let (single, goal) = (puzzle.single_task(&puzzle.legend), puzzle.goal.pattern(puzzle.cells()));
        let symmetries = match (single.jumping(), single.rearranging().zip(puzzle.goal())) {
            _ if puzzle.rules.grid().is_some() => None,
            (Some(jumps), _) if puzzle.rules.is_solitaire() => {
                Some(Symmetry::of_picture(&jumps, &puzzle.shape, &[goal]))
            }
            (_, Some((task, goal))) => Symmetry::all_of_moves(&task, &goal.cells).ok(),
            _ => None,
        };
        Self { puzzle, symmetries: symmetries.filter(|all| all.len() <= MOST_SYMMETRIES).unwrap_or_default() }
    }

    fn sight(&self, board: &Board) -> Sight {
        let Board { cells, legend } = board.shown();
        let wanted =
            if self.puzzle.rules.grid().is_some() { Vec::new() } else { self.puzzle.goal.pattern(cells.len()) };
        let is_blocks = self.puzzle.presentation().look == Look::Block;
        let mark = |cell: usize| {
            let (piece, is_wall) = (cells[cell], legend.label(cells[cell]) == WALL);
            // A block is known by its shape, since its letter is a matter of chance.
            let shape = || Vec::from_iter((0..cells.len()).filter(|&it| cells[it] == piece));
            let mark = if is_blocks && !is_wall { format!("{:?}", shape()) } else { legend.spell(piece) };
            (piece != HOLE).then(|| (mark, !is_wall && wanted.get(cell) != Some(&Some(piece))))
        };
        (0..cells.len()).map(mark).collect()
    }

    /// The board as it is, and as each symmetry makes it.
    pub fn sights(&self, board: &Board) -> Vec<Sight> {
        let (twists, is_own) = (board.legend.twists_by_kind(), board.legend.kinds == self.puzzle.legend.kinds);
        let images =
            self.symmetries.iter().filter(|_| is_own).map(|it| board.with_cells(it.apply(&board.cells, &twists)));
        std::iter::once(board.clone()).chain(images).map(|image| self.sight(&image)).collect()
    }

    pub fn are_alike(first: &[Sight], second: &[Sight]) -> bool {
        let is_like = |other: &Sight| {
            let counts = |(own, other): &(&Option<(String, bool)>, &Option<_>)| {
                own.as_ref().is_some_and(|it| it.1 || own != other)
            };
            let noticed = |a: &Sight, b: &Sight| a.iter().zip(b).filter(counts).count();
            let same = first[0].iter().zip(other).filter(counts).filter(|(own, other)| own == other).count();
            let most = noticed(&first[0], other).max(noticed(other, &first[0]));
            first[0].len() == other.len() && same as f64 >= LEAST_LIKENESS * most as f64
        };
        second.iter().any(is_like)
    }
}

/// A level of a pack with its rating.
#[derive(Serialize)]
pub struct RatedLevel {
    /// From 1, through the whole pack.
    pub level: usize,
    pub board: Board,
    #[serde(flatten)]
    pub rating: Rating,
    /// Whether it is plainly easier than the level before.
    pub dip: bool,
    /// The first earlier level that it looks like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub looks_like: Option<usize>,
}

impl RatedLevel {
    pub fn remarks(&self) -> String {
        let like = self.looks_like.map(|other| format!("looks like {other}"));
        Vec::from_iter(self.dip.then(|| "a dip".to_owned()).into_iter().chain(like)).join(", ")
    }
}

impl Pack {
    /// A time limit is for each level. Only levels of one puzzle, in a row, are compared.
    #[doc(hidden)]
    pub fn rate(&self, limits: &Limits) -> Result<Vec<RatedLevel>> {
        let mut rated: Vec<RatedLevel> = Vec::new();
        for run in self.puzzles.chunk_by(|a, b| a.puzzle.identity() == b.puzzle.identity()) {
            let (first, likeness, mut sights) = (rated.len(), Likeness::new(&run[0].puzzle), Vec::<Vec<Sight>>::new());
            for Section { puzzle, levels, .. } in run {
                let mut solver = puzzle.solver(limits);
                for Level { board, goal, optimal, .. } in levels {
                    let own = goal.as_ref().map(|goal| puzzle.clone().with_goal(goal)).transpose()?;
                    let mut own = own.map(|own| own.solver(limits));
                    let solver = own.as_mut().unwrap_or(&mut solver);
                    // Its par is the designer's word, because a proof takes too long.
                    solver.set_time_limit(limits.time.or((!optimal).then_some(std::time::Duration::from_secs(5))));
                    let (rating, seen) = (solver.rate_with(board, Extras::default())?, likeness.sights(board));
                    let before = rated[first..].last().and_then(|last| last.rating.difficulty);
                    let dip = before.zip(rating.difficulty).is_some_and(|(before, own)| own < before - LEAST_DIP);
                    let like = sights.iter().position(|other| Likeness::are_alike(other, &seen));
                    let (level, looks_like) = (rated.len() + 1, like.map(|index| first + index + 1));
                    rated.push(RatedLevel { level, board: board.clone(), rating, dip, looks_like });
                    sights.push(seen);
                }
            }
        }
        Ok(rated)
    }
}
