//! A game so far: where its pieces are, and what can be done next.

use answers::Puzzle;
use rules::{Handling, Metric};
use serde::Serialize;
use task::{Board, Cell, Error, HOLE, Piece, Result, trips};

use crate::outlines::outlines;

/// Bounds the work of replaying a game.
const MOST_WORK: usize = 50_000_000;

#[derive(Serialize)]
pub struct Position {
    pub board: Board,
    /// By the cells that people see.
    pub pieces: Vec<Option<Standing>>,
    /// The moves that can be made.
    pub offers: Vec<Offer>,
    /// In the metric.
    pub length: usize,
    pub solved: bool,
}

#[derive(Serialize)]
pub struct Standing {
    /// The cell that it started from, which tells it from pieces that look the same. A block has that of its first cell.
    pub id: Cell,
    kind: u16,
    twist: u8,
    /// Whether the goal wants it here.
    home: bool,
}

/// What one gesture does.
#[derive(Serialize)]
pub struct Offer {
    pub steps: Vec<usize>,
    name: String,
    /// Where the piece in hand starts and lands, unless the move is a named one.
    pub ends: Option<(Cell, Cell)>,
    /// The cells that pick the piece up, and those that put it down.
    grips: Vec<Cell>,
    drops: Vec<Cell>,
}

impl Offer {
    fn new(puzzle: &Puzzle, board: &Board, steps: Vec<usize>) -> Self {
        let handling = puzzle.rules.handling(puzzle, board, &steps);
        let (ends, name) = (handling.as_ref().map(|it| it.ends), puzzle.steps[steps[steps.len() - 1]].clone());
        let Handling { grips, drops, .. } = handling.unwrap_or_default();
        Self { steps, name, ends, grips, drops }
    }

    /// The gestures that play a solution of `board`.
    pub fn each(puzzle: &Puzzle, board: &Board, moves: &[String]) -> Vec<Self> {
        let (steps, single) = (puzzle.steps_named(board, moves), puzzle.single_task(&board.legend));
        // Half a move of a block is no advice, and half a move of a bandaged puzzle may be forbidden.
        let is_by_steps = single.rearranging().is_some() || puzzle.rules.is_solitaire();
        let runs: Vec<&[usize]> =
            if is_by_steps { steps.chunks(1).collect() } else { puzzle.group_steps(&steps).collect() };
        let mut board = board.clone();
        let offer = |run: &[usize]| {
            let offer = Self::new(puzzle, &board, run.to_vec());
            run.iter().for_each(|&step| puzzle.operators()[step].play(&mut board.cells, &single.twists_by_kind));
            offer
        };
        runs.into_iter().map(offer).collect()
    }
}

impl Position {
    pub fn new(puzzle: &Puzzle, start: Board, steps: &[usize]) -> Result<Self> {
        let unknown = steps.iter().position(|&step| step >= puzzle.steps.len());
        let per_step = |&step: &usize| puzzle.operators().get(step).map_or(0, |operator| operator.carries.len());
        let shown = if start.legend.view.is_some() || puzzle.metric != Metric::Single {
            steps.len() * puzzle.cells()
        } else {
            0
        };
        if steps.iter().map(per_step).sum::<usize>() + shown > MOST_WORK {
            return Err(Error::limit("this game has grown too long").with_help("restart the level"));
        }
        let board = unknown.map_or_else(|| puzzle.play(&start, steps), |index| Err(index + 1)).map_err(|number| {
            Error::input(format!("move {number} of this game is against the rules")).with_help("restart the level")
        })?;
        let standing = |((piece, id), wanted): ((Piece, Cell), Option<Piece>)| {
            (piece != HOLE).then(|| Standing { id, kind: piece.kind, twist: piece.twist, home: wanted == Some(piece) })
        };
        let wanted = puzzle.rules.goal_picture(puzzle).unwrap_or_else(|| vec![None; puzzle.cells()]);
        let offer = |steps| Offer::new(puzzle, &board, steps);
        Ok(Self {
            length: length(puzzle, &start, steps),
            pieces: board
                .shown()
                .cells
                .into_iter()
                .zip(origins(puzzle, start, steps))
                .zip(wanted)
                .map(standing)
                .collect(),
            offers: puzzle.rules.gestures(puzzle, &board).into_iter().map(offer).collect(),
            solved: puzzle.is_solved(&board),
            board,
        })
    }
}

/// The moves of the metric, but for those whose steps undo each other, as `U U'` does.
fn length(puzzle: &Puzzle, start: &Board, steps: &[usize]) -> usize {
    if puzzle.metric == Metric::Single {
        return steps.len();
    }
    let (mut cells, twists) = (start.cells.clone(), start.legend.twists_by_kind());
    // For each move: the board before it, and its last step.
    let mut moves: Vec<(Vec<Piece>, usize)> = Vec::new();
    for &step in steps {
        match moves.last_mut().filter(|(_, last)| puzzle.group_steps(&[*last, step]).count() == 1) {
            Some((_, last)) => *last = step,
            None => moves.push((cells.clone(), step)),
        }
        puzzle.operators()[step].play(&mut cells, &twists);
        moves.pop_if(|(before, _)| *before == cells);
    }
    moves.len()
}

/// For each cell that people see after `steps`, the cell that its piece started from.
fn origins(puzzle: &Puzzle, mut board: Board, steps: &[usize]) -> Vec<Cell> {
    let (mut ids, twists, first) = (Vec::from_iter(0..puzzle.cells()), board.legend.twists_by_kind(), board.shown());
    let mut before = first.clone();
    for operator in steps.iter().map(|&step| &puzzle.operators()[step]) {
        operator.play(&mut board.cells, &twists);
        let trips: Vec<(Cell, Cell)> = match board.legend.view {
            None => operator.carries.iter().map(|carry| (carry.from, carry.to)).collect(),
            // The carries are not what people see.
            Some(_) => trips(&std::mem::replace(&mut before, board.shown()).cells, &before.cells),
        };
        let lifted: Vec<Cell> = trips.iter().map(|&(from, _)| ids[from]).collect();
        trips.iter().zip(lifted).for_each(|(&(_, to), id)| ids[to] = id);
    }
    for (_, kind) in outlines(puzzle).iter().zip(0..).filter(|(outline, _)| outline.is_joined) {
        let anchor = first.cells.iter().position(|piece| piece.kind == kind).unwrap_or(0);
        ids.iter_mut().zip(&before.cells).filter(|(_, piece)| piece.kind == kind).for_each(|(id, _)| *id = anchor);
    }
    ids
}
