//! A game so far: where its pieces are, and what can be done next.

use serde::Serialize;

use crate::model::{Cell, HOLE};
use crate::{Board, Error, Puzzle, Result, Rules};

/// Bounds the work of replaying a game.
const MOST_CARRIES: usize = 50_000_000;

#[derive(Serialize)]
pub(crate) struct Position {
    pub board: Board,
    /// By cell.
    pub pieces: Vec<Option<Standing>>,
    /// The slides and jumps that can be made. Named moves always can, and are the scene's controls.
    pub offers: Vec<Offer>,
    /// In the metric.
    pub length: usize,
    pub solved: bool,
}

#[derive(Serialize)]
pub(crate) struct Standing {
    /// The cell that it started from, which tells it from pieces that look the same.
    pub id: Cell,
    kind: u16,
    twist: u8,
    /// Whether the goal wants it here.
    home: bool,
}

/// What one gesture does.
#[derive(Serialize)]
pub(crate) struct Offer {
    pub steps: Vec<usize>,
    name: String,
    /// Where the piece in hand starts and lands, unless the move is a named one.
    pub ends: Option<(Cell, Cell)>,
}

impl Offer {
    pub fn new(puzzle: &Puzzle, steps: Vec<usize>) -> Self {
        let last = &puzzle.steps[steps[steps.len() - 1]];
        Self { name: last.name.clone(), ends: (puzzle.rules != Rules::Permute).then(|| last.action.ends()), steps }
    }

    /// One for each step of a solution.
    pub fn each(puzzle: &Puzzle, moves: &[String]) -> Vec<Self> {
        puzzle.steps_named(moves).into_iter().map(|step| Self::new(puzzle, vec![step])).collect()
    }
}

impl Position {
    pub fn new(puzzle: &Puzzle, mut board: Board, steps: &[usize]) -> Result<Self> {
        let (twists, mut ids): (_, Vec<Cell>) = (board.legend.twists_by_kind(), (0..puzzle.cells()).collect());
        let mut carries = 0;
        for (&step, number) in steps.iter().zip(1..) {
            let action = puzzle.steps.get(step).map(|step| &step.action).filter(|action| action.is_legal(&board.cells));
            let action = action.ok_or_else(|| {
                Error::input(format!("move {number} of this game is against the rules")).with_help("restart the level")
            })?;
            carries += action.carries.len();
            if carries > MOST_CARRIES {
                return Err(Error::limit("this game has grown too long").with_help("restart the level"));
            }
            action.play(&mut board.cells, &twists);
            let lifted: Vec<Cell> = action.carries.iter().map(|carry| ids[carry.from]).collect();
            action.carries.iter().zip(lifted).for_each(|(carry, id)| ids[carry.to] = id);
        }
        let standing = |((piece, id), wanted): ((&crate::model::Piece, Cell), Option<_>)| {
            (*piece != HOLE).then(|| Standing {
                id,
                kind: piece.kind,
                twist: piece.twist,
                home: wanted == Some(*piece),
            })
        };
        Ok(Self {
            pieces: board.cells.iter().zip(ids).zip(puzzle.goal.pattern(puzzle.cells())).map(standing).collect(),
            offers: offers(puzzle, &board),
            length: puzzle.group_steps(steps).count(),
            solved: puzzle.goal.accepts(&board.cells),
            board,
        })
    }
}

/// On a lattice, a tile may also push the line of tiles between it and a hole.
fn offers(puzzle: &Puzzle, board: &Board) -> Vec<Offer> {
    let (shape, mut offers) = (&puzzle.shape, Vec::new());
    let all = if puzzle.rules == Rules::Permute { &[][..] } else { &puzzle.steps };
    for (index, step) in all.iter().enumerate().filter(|(_, step)| step.action.is_legal(&board.cells)) {
        let mut steps = vec![index];
        offers.push(Offer::new(puzzle, steps.clone()));
        if puzzle.rules == Rules::Slide && shape.edges.is_none() {
            let (mut front, hole) = step.action.ends();
            for behind in shape.ray(front, shape.direction(hole, front)).take_while(|&cell| board.cells[cell] != HOLE) {
                steps.extend(puzzle.find_step((behind, std::mem::replace(&mut front, behind))));
                offers.push(Offer::new(puzzle, steps.clone()));
            }
        }
    }
    offers
}

impl Puzzle {
    /// The steps that a solution names.
    pub(super) fn steps_named(&self, names: &[String]) -> Vec<usize> {
        let numbers: rustc_hash::FxHashMap<&String, usize> =
            self.steps.iter().map(|step| &step.name).zip(0..).collect();
        names.iter().filter_map(|name| numbers.get(name).copied()).collect()
    }
}
