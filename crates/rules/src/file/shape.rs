//! The shape of the board, from whichever key gives it.

use task::{Error, Lattice, MOST_CELLS, Result, Set, Shape};

use super::{centres, layout};
use crate::boards::{self, read_goal, read_picture};
use crate::fields::{Field, Table};
use crate::sizes::check_size;
use crate::{Definition, Marks};

const LATTICES: [(&str, Lattice); 2] = [("square", Lattice::Square), ("hex", Lattice::Hex)];
/// The second key of each pair gives the whole shape.
const CLASHES: [(&str, &str); 6] = [
    ("board", "edges"),
    ("lattice", "edges"),
    ("board", "sets"),
    ("lattice", "sets"),
    ("board", "centres"),
    ("edges", "centres"),
];

/// `blank` makes a puzzle of a shape. `usual` is the lattice if the file names none, and `given` is the shape if a
/// key of the rule set's own has settled it.
pub fn read_shape(
    table: &Table,
    blank: impl Fn(Shape) -> Definition,
    usual: Option<Lattice>,
    given: Option<Shape>,
) -> Result<Definition> {
    let lattice = table.get("lattice").map(|field| field.choice(&LATTICES)).transpose()?.or(usual);
    for (key, other) in CLASHES {
        if let (Some(field), Some(_)) = (table.get(key), table.get(other)) {
            return Err(field.fault(format!("`{other}` already gives the shape"), format!("remove `{key}`")));
        }
    }
    let mut shape = given.map_or_else(|| drawn(table, &blank, lattice), Ok)?;
    if let Some(field) = table.get("layout") {
        shape.layout = Some(layout::read(&field, &shape)?);
    }
    Ok(blank(shape))
}

fn drawn(table: &Table, blank: impl Fn(Shape) -> Definition, lattice: Option<Lattice>) -> Result<Shape> {
    let marks: Marks = blank(Shape::from_rows([1])).marks;
    if let Some(field) = table.get("centres") {
        return centres::read(&field);
    }
    if let Some(field) = table.get("board") {
        return field.read_text(|text| read_picture(text, lattice));
    }
    let shown = |key| Some(table.get(key)?.read_board(|text| boards::read_shape(text, marks, lattice)));
    if let Some(field) = table.get("edges") {
        return graph(&field, blank, table.get("goal").zip(shown("goal").and_then(Result::ok)));
    }
    // A board written on one line says less about the shape than one drawn in rows.
    let has_rows = |shape: &Result<Shape>| shape.as_ref().is_ok_and(|shape| shape.extent().0 > 1);
    let (main, other) = if marks.pegs().is_some() { ("start", "goal") } else { ("goal", "start") };
    match (shown(main), shown(other)) {
        (Some(Ok(flat)), Some(drawn)) if flat.extent().0 == 1 && has_rows(&drawn) => drawn,
        (Some(Err(_)), Some(drawn)) if has_rows(&drawn) && marks.pegs().is_none() => drawn,
        (main, _) => main.unwrap_or_else(|| Err(Error::input("nothing shows the shape of the board"))),
    }
}

/// The goal, with the shape that it shows by itself, tells of last vertices that have no edge.
fn graph(field: &Field, blank: impl Fn(Shape) -> Definition, goal: Option<(Field, Shape)>) -> Result<Shape> {
    let mut edges = Vec::new();
    for edge in field.list()? {
        match edge.list()?.iter().map(Field::number).collect::<Result<Vec<_>>>()?[..] {
            [a, b] if a != b => {
                check_size(a.max(b) + 1 - field.first_cell, MOST_CELLS, "cells")
                    .map_err(|error| error.at(edge.span()))?;
                let ends = edge.list()?;
                edges.push([ends[0].cell(MOST_CELLS)?, ends[1].cell(MOST_CELLS)?]);
            }
            _ => return Err(edge.fault("an edge joins two different cells", "write it like [0, 1]")),
        }
    }
    let Some(&last) = edges.as_flattened().iter().max() else {
        return Err(field.fault("the graph has no edges", "write them like edges = [[0, 1], [1, 2]]"));
    };
    let does_not_fit = |(goal, _): &(Field, Shape)| {
        let puzzle = blank(Shape::from_rows([last + 1]));
        goal.read_board(|text| read_goal(&puzzle, text)).is_err()
    };
    match goal.filter(does_not_fit).map_or(0, |(_, shown)| shown.len()) {
        pieces if field.first_cell == 0 && pieces == last && !edges.as_flattened().contains(&0) => Err(field.fault(
            format!("the goal has {pieces} pieces, and the edges name cells 1 to {last}"),
            "cells are numbered from 0, unless the file says count-from = 1",
        )),
        pieces => Ok(Shape::graph(pieces.max(last + 1), edges)),
    }
}

pub fn one_set(shape: &Shape, twists: u8) -> Vec<Set> {
    vec![Set { name: String::new(), cells: 0..shape.len(), twists }]
}
