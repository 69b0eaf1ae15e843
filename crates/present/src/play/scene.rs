//! All of a puzzle that stays put while it is played.

use std::sync::Arc;

use answers::Puzzle;
use rules::{Metric, Presentation, Sketch};
use serde::Serialize;
use task::words::grouped;
use task::{Board, Cell, Error, HOLE, Legend, Piece, Point, Result};

use super::controls::{Control, controls};
use crate::faces::{Face, face};
use crate::look;
use crate::outlines::{Outline, Stand, outlines};
use crate::solid::Solid;

/// More would be too small to hit, and too slow to draw.
const MOST_CELLS: usize = 2_500;
const MOST_CARRIES: usize = 200_000;

/// The kind and the twist on each cell.
pub(super) type Picture = Vec<Option<(u16, u8)>>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    name: Option<String>,
    shape: rules::Look,
    centres: Vec<Point>,
    edges: Vec<[Cell; 2]>,
    /// The name of each set of pieces, and its first cell.
    sets: Vec<(String, Cell)>,
    kinds: Vec<Look>,
    /// Where each row is a stack that stands upright.
    stacks: Option<Stacks>,
    /// Where the file says how its stickers lie in space.
    solid: Option<Solid>,
    /// `None` if it cannot be drawn. A cell that accepts anything is `None`, and a hole is kind 0.
    goal: Option<Picture>,
    pub controls: Vec<Control>,
    /// What the goal is and how to move, for the player.
    instructions: String,
    /// Whether an arrow key says all there is to say about a move.
    arrows_slide: bool,
    /// Whether one piece does the moving, so that a swipe anywhere moves it.
    has_player: bool,
    /// Whether the cells that the goal asks for are marked on the board.
    marks_targets: bool,
    /// The moves as before and after.
    patterns: Vec<Sketch>,
    /// Whether a move can lose the game.
    can_be_lost: bool,
}

#[derive(Serialize)]
struct Stacks {
    /// The width and the height of a cell.
    cell: Point,
    rails: String,
    /// The lowest cell of each.
    feet: Vec<Cell>,
}

#[derive(Serialize)]
struct Look {
    label: String,
    colour: String,
    /// Where pieces are colours: the number of a symbol that tells them apart without.
    symbol: Option<usize>,
    twists: u8,
    outline: Option<Outline>,
    /// By twist.
    faces: Vec<Option<Face>>,
}

pub(super) fn check_size(puzzle: &Puzzle) -> Result<()> {
    puzzle.check_one_goal()?;
    let carries: usize = puzzle.operators().iter().map(|step| step.carries.len()).sum();
    // The moves of other puzzles are drawn, each with its button.
    let carries = if puzzle.rules.grid().is_some() { 0 } else { carries };
    if puzzle.cells() <= MOST_CELLS && carries <= MOST_CARRIES {
        return Ok(());
    }
    let (cells, carries) = (grouped(MOST_CELLS), grouped(MOST_CARRIES));
    Err(Error::limit("this puzzle is too large to play")
        .with_help(format!("the limits are {cells} cells, and {carries} cells in all the moves together")))
}

pub(super) fn picture(board: &Board) -> Picture {
    board.shown().cells.iter().map(|&piece| (piece != HOLE).then_some((piece.kind, piece.twist))).collect()
}

impl Scene {
    pub fn new(puzzle: &Puzzle, legend: &Arc<Legend>) -> Self {
        let (centres, single, legend) = (look::centres(puzzle), puzzle.single_task(legend), legend.shown());
        let mut outlines = outlines(puzzle).into_iter();
        let look = |((kind, colour), number): ((&task::Kind, look::Colour), u16)| Look {
            faces: (0..kind.twists)
                .map(|twist| face(puzzle, legend, Piece { kind: number, twist }, &colour.css))
                .collect(),
            outline: outlines.next(),
            label: colour.named.map_or_else(|| kind.label.clone(), |(_, name)| name.into()),
            colour: colour.css,
            symbol: colour.named.map(|(symbol, _)| symbol),
            twists: kind.twists,
        };
        let wanted = |piece: &Option<Piece>| piece.map(|piece| (piece.kind, piece.twist));
        let named_sets = legend.sets.iter().filter(|set| !set.name.is_empty());
        let Presentation { look: shape, instructions, counting, .. } = puzzle.presentation();
        let some_board = puzzle.goal().or_else(|| puzzle.start().cloned());
        let aim = puzzle.rules.aim(puzzle).filter(|_| !puzzle.rules.is_solitaire());
        let sentences = [Some(instructions), (puzzle.metric != Metric::Single).then_some(counting), aim.as_deref()];
        Self {
            name: puzzle.name.clone(),
            shape,
            edges: puzzle.shape.edges.clone().unwrap_or_default(),
            sets: named_sets.map(|set| (set.name.clone(), set.cells.start)).collect(),
            kinds: legend.kinds.iter().zip(look::colours(puzzle, legend)).zip(0..).map(look).collect(),
            stacks: Stand::of(puzzle).map(|it| Stacks { cell: it.cell, rails: it.rails(), feet: it.feet() }),
            solid: Solid::of(puzzle, legend),
            goal: puzzle.rules.goal_picture(puzzle).map(|picture| picture.iter().map(wanted).collect()),
            can_be_lost: !single.is_reversible() && !single.is_group(),
            controls: controls(puzzle, &centres),
            instructions: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
            has_player: puzzle.rules.has_player(),
            marks_targets: look::marks_targets(puzzle),
            patterns: puzzle.rules.patterns(),
            arrows_slide: puzzle.rules.has_player()
                || some_board.is_some_and(|board| puzzle.uses_letters(&board.cells)),
            centres,
        }
    }
}
