//! What the package asks that the public interface does not answer. Answers are JSON or SVG.

use std::ops::RangeInclusive;

use answers::graphs::{Catalogue, Graph, Listing, all_connected};
use answers::network::{Find, Network};
use engine::machine::Budget;
use movespace::{Board, Error, Limits, Puzzle, Result};
use present::report::{self, Painter};
use rules::{Definition, FAMILIES, normalise};
use serde_json::{Value, json};
use task::words::parse_bytes;
use task::{HOLE, PEG};

/// What NetworkX takes for a board or a move, beside the board's text.
const BYTES_PER_FIND: usize = 800;
const FINDS_PER_RESERVATION: usize = 1024;
const GRAPHS_PER_BATCH: usize = 4096;

/// Limits with the command's cache, and a `memory` like `512M`.
pub fn limits(memory: Option<&str>) -> Result<Limits> {
    let unfit = || Error::input("`memory` is not a size of 1K or more").with_help("give bytes, or text like \"512M\"");
    let memory = memory.map(|text| parse_bytes(text).ok_or_else(unfit)).transpose()?;
    Ok(Limits { memory, ..movespace::cli::usual_limits()? })
}

/// A puzzle from text in any of the formats.
pub fn parse(text: &str) -> Result<Puzzle> {
    Definition::from_any(&normalise(text), "<puzzle>").map(Puzzle)
}

/// The built-ins, each with its usual arguments.
pub fn builtins() -> Value {
    FAMILIES.iter().map(|family| family.describe()).collect()
}

/// What is known without a search.
pub fn describe(puzzle: &Puzzle) -> Value {
    let has_neighbours = puzzle.rules.named_moves().is_empty() && !puzzle.presentation().look.is_upright();
    let neighbours = if has_neighbours { puzzle.shape.neighbours() } else { Vec::new() };
    let edges = neighbours.iter().enumerate().flat_map(|(a, others)| others.iter().map(move |&b| [a, b]));

    json!({ "name": puzzle.name(), "rules": puzzle.rules().to_string(), "metric": puzzle.metric.to_string(),
        "cells": puzzle.cells(), "edges": edges.filter(|[a, b]| a < b).collect::<Vec<_>>(),
        "moves": puzzle.moves().collect::<Vec<_>>(), "goal": puzzle.goal(), "start": puzzle.start(),
        "notes": puzzle.notes(), "xsb": puzzle.legend.is_xsb() })
}

/// Reads a board as answers write it, where pegs are `x` and `.` whatever the file's legend.
pub fn written_board(puzzle: &Puzzle, text: &str) -> Result<Board> {
    let cells: Vec<_> = text.split([' ', '/']).map(|mark| if mark == "x" { PEG } else { HOLE }).collect();
    if puzzle.marks.pegs().is_some() && cells.len() == puzzle.cells() {
        return Ok(puzzle.board_of(cells));
    }
    puzzle.board(text)
}

/// A board of `puzzle`, or else the numbers of its cells.
pub fn picture(puzzle: &Puzzle, board: Option<&Board>) -> Result<String> {
    let Some(board) = board else { return Ok(Painter::new(puzzle).numbers()) };
    let (puzzle, board) = puzzle.pose(board)?;
    Ok(Painter::new(&puzzle).board(&board, None))
}

/// A bar for each depth.
pub fn histogram(depths: &[u64]) -> String {
    report::histogram(depths, report::WIDTHS[0])
}

/// The boards with their depths, and the moves between their numbers.
pub fn network(puzzle: &Puzzle, from: Option<&Board>, max_depth: Option<usize>, limits: &Limits) -> Result<Value> {
    let budget = &Budget::new(limits);
    let (mut network, mut reservations) = (Network::new(puzzle, from, max_depth, budget)?, Vec::new());
    network.is_directed = true;
    let (mut boards, mut moves) = (Vec::new(), Vec::new());
    network.explore(|network, find| {
        if (boards.len() + moves.len()) % FINDS_PER_RESERVATION == 0 {
            reservations.push(budget.reserve(FINDS_PER_RESERVATION * (BYTES_PER_FIND + 4 * puzzle.cells()))?);
        }
        match find {
            Find::Board(number) => boards.push(json!([network.board(number), network.depth(number)])),
            Find::Move([from, to], steps) => moves.push(json!([from, to, steps])),
            Find::Alone(_) => {}
        }
        Ok::<_, Error>(())
    })?;
    Ok(Value::from(vec![Value::from(boards), Value::from(moves)]))
}

/// A line of JSON for each of these graphs, and of all with so many `vertices`, that the `options` list.
pub fn graphs(
    graph6: &[String],
    vertices: Option<RangeInclusive<usize>>,
    options: &str,
    limits: &Limits,
) -> Result<Vec<String>> {
    let listing: Listing = serde_json::from_str(options).map_err(|error| Error::input(error.to_string()))?;
    let (budget, columns) = (&Budget::new(limits), listing.columns());
    let read = |(line, number): (&String, _)| {
        Listing::read_line(line).map_err(|error| error.at(0..line.len()).locate("<graphs>", line, number))
    };
    let mut graphs = graph6.iter().zip(1..).map(|line| Ok(read(line)?.0)).collect::<Result<Vec<_>>>()?;
    vertices.iter().try_for_each(Listing::check_vertices)?;
    for vertices in vertices.into_iter().flatten() {
        let all = all_connected(vertices, listing.min_degree, budget)?;
        graphs.extend(all.into_iter().map(|bits| Graph { vertices, bits }));
    }
    let (catalogue, mut lines, mut reservations) = (Catalogue::new(budget), Vec::new(), Vec::new());
    for batch in graphs.chunks(GRAPHS_PER_BATCH) {
        let line = |&graph| {
            budget.check()?;
            let row = listing.row(graph, &catalogue)?;
            Ok(row.map(|row| Value::from_iter(columns.iter().copied().zip(row)).to_string()))
        };
        let before = lines.len();
        lines.extend(budget.map(batch.iter(), line)?.into_iter().flatten());
        reservations.push(budget.reserve((lines.len() - before) * 3 * BYTES_PER_FIND)?);
        budget.report(batch.len() as u64);
    }
    Ok(lines)
}
