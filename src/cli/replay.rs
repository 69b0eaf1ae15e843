//! The `replay` command.

use std::rc::Rc;

use clap::Args;
use console::style;
use task::words::{counted, grouped};

use super::drawing::{Game, title};
use super::exit::Exit;
use super::inputs::{Puzzles, Text};
use super::options::PuzzleOptions;
use super::output::{Done, Output};
use crate::{Cycle, Error, Puzzle, Replay};

const MOST_CELLS_NAMED: usize = 300;

#[derive(Args)]
pub(super) struct Arguments {
    /// Start from the board that these moves make from the goal
    #[arg(long, value_name = "MOVES")]
    scramble: Option<String>,
    #[command(flatten)]
    puzzle: PuzzleOptions,
    /// The board, then the moves; each may be a file or -. The moves alone play from the start, or else the goal
    #[arg(value_name = "[BOARD] MOVES", required = true)]
    words: Vec<String>,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Done<Exit> {
    let has_board = arguments.words.len() > 1 && arguments.scramble.is_none() && arguments.puzzle.empty.is_none();
    let (board, moves) = arguments.words.split_at(usize::from(has_board));
    let text = board.first().map(|board| Text::given(board, "board")).transpose()?;
    let mut puzzles = Puzzles::new(&arguments.puzzle)?;
    let puzzle = puzzles.for_board(text.as_ref())?;
    let (puzzle, board) = match (text, &arguments.scramble) {
        (Some(text), _) => (Rc::clone(&puzzle), text.read(|text| puzzle.read_one_board(text))?),
        (None, Some(moves)) => puzzles.scrambled(&Text::given(moves, "scramble")?)?,
        (None, None) => {
            let board = puzzle.start().cloned().or_else(|| puzzle.solved_board().ok()).ok_or_else(|| {
                Error::input("this goal has `?` in it, so `replay` needs a board and then the moves")
                    .with_help("like: movespace replay tactile RGB/RRR/GGG/BBB/RGB right")
            })?;
            (puzzle, board)
        }
    };
    let moves = Text::given(&moves.join(" "), "moves")?;
    let replay = moves.read(|text| puzzle.read_replay(&board, text))?;
    let still = task::Transform::identity(puzzle.cells());
    if !output.is_json && puzzle.rules.effect(&puzzle, &moves.text).is_some_and(|[_, rotation]| rotation != still) {
        super::output::note("these moves turn the whole puzzle; they are shown as they are with the puzzle held still");
    }
    if output.is_json {
        output.json(&replay)?;
    } else {
        let verdict = if replay.solved { "solved" } else { "not solved" };
        output.line(style(format!("{}{verdict} after {}", title(&puzzle), counted(replay.length, "move"))).bold())?;
        Game::new(&puzzle, &board, &replay.moves).print(output)?;
        print_effect(&puzzle, &replay, output)?;
    }
    Ok(if replay.solved { Exit::Answered } else { Exit::NoSolution })
}

/// The order of the moves, and their cycles set by set.
fn print_effect(puzzle: &Puzzle, replay: &Replay, output: &mut Output) -> Done {
    let Some((order, cycles)) = replay.order.as_ref().zip(replay.cycles.as_ref()).filter(|it| !it.1.is_empty()) else {
        return Ok(());
    };
    output.line(format_args!("\nOrder {0}: made {0} times, these moves change nothing.", grouped(order)))?;
    if cycles.iter().map(|cycle| cycle.cells.len()).sum::<usize>() > MOST_CELLS_NAMED {
        return Ok(());
    }
    let (legend, faces) = (&puzzle.legend, puzzle.faces.as_ref());
    let place = |&cell: &usize| faces.map_or_else(|| cell.to_string(), |faces| faces.spell(&faces.homes[cell].2));
    let spell = |Cycle { cells, twist, .. }: &Cycle| {
        let twist = if *twist > 0 { format!("+{twist}") } else { String::new() };
        format!("({}){twist}", Vec::from_iter(cells.iter().map(place)).join(" "))
    };
    for cycles in cycles.chunk_by(|a, b| legend.set_of(a.cells[0]) == legend.set_of(b.cells[0])) {
        let name = &legend.sets[legend.set_of(cycles[0].cells[0])].name;
        let name = if name.is_empty() { "cells" } else { name };
        output.line(format_args!("  {name}: {}", Vec::from_iter(cycles.iter().map(spell)).join(" ")))?;
    }
    Ok(())
}
