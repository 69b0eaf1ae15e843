//! All of a puzzle that stays put while it is played.

use serde::Serialize;

use super::controls::{Control, controls};
use crate::model::{Cell, Goal, HOLE, Lattice, Legend, Piece, Point};
use crate::words::grouped;
use crate::{Board, Error, Metric, Puzzle, Result, Rules, look};

/// More would be too small to hit, and too slow to draw.
const MOST_CELLS: usize = 2_500;
const MOST_CARRIES: usize = 200_000;

/// The kind and the twist on each cell.
pub(super) type Picture = Vec<Option<(u16, u8)>>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scene {
    name: Option<String>,
    rules: &'static str,
    /// `square`, `hexagon`, `bead` or `peg`.
    shape: &'static str,
    centres: Vec<Point>,
    edges: Vec<[Cell; 2]>,
    /// The name of each set of pieces, and its first cell.
    sets: Vec<(String, Cell)>,
    kinds: Vec<Look>,
    /// `None` for any one peg. A cell that accepts anything is `None`, and a hole is kind 0.
    goal: Option<Picture>,
    pub controls: Vec<Control>,
    /// What the goal is and how to move, for the player.
    instructions: String,
    /// Whether an arrow key says all there is to say about a move.
    arrows_slide: bool,
}

#[derive(Serialize)]
struct Look {
    label: String,
    colour: String,
    /// Where pieces are colours: the number of a symbol that tells them apart without.
    symbol: Option<usize>,
    twists: u8,
}

pub(super) fn check_size(puzzle: &Puzzle) -> Result<()> {
    let carries: usize = puzzle.steps.iter().map(|step| step.action.carries.len()).sum();
    if puzzle.cells() <= MOST_CELLS && carries <= MOST_CARRIES {
        return Ok(());
    }
    let (cells, carries) = (grouped(MOST_CELLS), grouped(MOST_CARRIES));
    Err(Error::limit("this puzzle is too large to play")
        .with_help(format!("the limits are {cells} cells, and {carries} cells in all the moves together")))
}

pub(super) fn picture(board: &Board) -> Picture {
    board.cells.iter().map(|&piece| (piece != HOLE).then_some((piece.kind, piece.twist))).collect()
}

impl Scene {
    pub fn new(puzzle: &Puzzle, legend: &Legend) -> Self {
        let centres = look::centres(puzzle);
        let look = |(kind, colour): (&crate::model::Kind, look::Colour)| Look {
            label: colour.named.map_or_else(|| kind.label.clone(), |(_, name)| name.into()),
            colour: colour.css,
            symbol: colour.named.map(|(symbol, _)| symbol),
            twists: kind.twists,
        };
        let wanted = |piece: &Option<Piece>| piece.map(|piece| (piece.kind, piece.twist));
        let named_sets = legend.sets.iter().filter(|set| !set.name.is_empty());
        let some_board = puzzle.goal().or_else(|| puzzle.start().cloned());
        Self {
            name: puzzle.name.clone(),
            rules: puzzle.rules.name(),
            shape: match puzzle.shape.lattice {
                _ if puzzle.rules == Rules::Jump => "peg",
                _ if puzzle.shape.edges.is_some() => "bead",
                Lattice::Hex => "hexagon",
                Lattice::Square => "square",
            },
            edges: puzzle.shape.edges.clone().unwrap_or_default(),
            sets: named_sets.map(|set| (set.name.clone(), set.cells.start)).collect(),
            kinds: legend.kinds.iter().zip(look::colours(legend)).map(look).collect(),
            goal: match &puzzle.goal {
                Goal::Pattern(pattern) => Some(pattern.iter().map(wanted).collect()),
                Goal::OnePeg => None,
            },
            controls: controls(puzzle, &centres),
            instructions: instructions(puzzle),
            arrows_slide: some_board.is_some_and(|board| puzzle.uses_letters(&board.cells)),
            centres,
        }
    }
}

fn instructions(puzzle: &Puzzle) -> String {
    let (moves, counting) = match puzzle.rules {
        Rules::Permute => {
            ("Drag the pieces or press the buttons until the board looks like the goal.", "Repeating a move is free.")
        }
        Rules::Slide if puzzle.shape.edges.is_some() => {
            ("Slide beads along the lines into the gap, until each is beside its own mark.", "")
        }
        Rules::Slide => {
            ("Slide tiles into a gap until the board looks like the goal.", "Pushing a line of tiles is one move.")
        }
        Rules::HexSlide => {
            ("Make the board look like the goal. A tile only slides where a second gap gives it room.", "")
        }
        Rules::Jump if puzzle.goal == Goal::OnePeg => (
            "Jump a peg over a neighbour into a hole to take that neighbour. Leave one peg.",
            "A chain of jumps is one move.",
        ),
        Rules::Jump => (
            "Jump a peg over a neighbour into a hole to take that neighbour. End as the goal shows.",
            "A chain of jumps is one move.",
        ),
    };
    if puzzle.metric == Metric::Multi { format!("{moves} {counting}") } else { moves.into() }
}
