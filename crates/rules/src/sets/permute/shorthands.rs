//! Moves described by what they look like: `shift`, `turn`, `mirror`, `reverse` and `press`.

use std::ops::RangeInclusive;

use task::{Cell, Error, Lattice, Place, Result, Shape};

use super::generator::check_move_count;
use crate::fields::{Field, Table};

/// Each piece that a move takes hold of: where from, where to, and its twist on landing.
pub(super) type Rewrite = Vec<(Cell, Cell, usize)>;
type Span = RangeInclusive<i32>;

/// Where a place in a block goes, given the block's last row and column.
type Motion = fn(Place, Place) -> Place;

const SHIFTS: [(&str, Place); 4] = [("up", (-1, 0)), ("down", (1, 0)), ("left", (0, -1)), ("right", (0, 1))];
const ANTICLOCKWISE: Motion = |(row, column), (_, right)| (right - column, row);
const TURNS: [(&str, Motion); 4] = [
    ("clockwise", |(row, column), (bottom, _)| (column, bottom - row)),
    ("anticlockwise", ANTICLOCKWISE),
    ("counterclockwise", ANTICLOCKWISE),
    ("half", |(row, column), (bottom, right)| (bottom - row, right - column)),
];
const MIRRORS: [(&str, Motion); 2] = [
    ("left-right", |(row, column), (_, right)| (row, right - column)),
    ("top-bottom", |(row, column), (bottom, _)| (bottom - row, column)),
];

/// The moves that a shorthand makes, each with the number that follows its name, if any.
pub(super) fn expand(form: &Field, table: &Table, shape: &Shape) -> Result<Vec<(String, Rewrite)>> {
    if form.key == "reverse" {
        return reversals(form, shape.len());
    } else if form.key == "press" {
        return presses(form, shape);
    }
    if shape.lattice == Lattice::Hex {
        return Err(
            form.fault(format!("`{}` needs rows and columns of squares", form.key), "on hexagons, give `cycles`")
        );
    }
    let (blocks, is_family) = blocks(table, shape)?;
    let by = table.get("by").map(|field| field.number()).transpose()?.unwrap_or(1);
    let mut moves = Vec::new();
    for (rows, columns) in blocks {
        let inside = |&cell: &Cell| rows.contains(&shape.places[cell].0) && columns.contains(&shape.places[cell].1);
        let cells: Vec<Cell> = (0..shape.len()).filter(inside).collect();
        let rewrite = match form.key {
            "shift" => shift(cells, form.choice(&SHIFTS)?, by, shape),
            "turn" => moved(&cells, form.choice(&TURNS)?, (&rows, &columns), shape)?,
            _ => moved(&cells, form.choice(&MIRRORS)?, (&rows, &columns), shape)?,
        };
        moves.push((if is_family { (moves.len() + 1).to_string() } else { String::new() }, rewrite));
    }
    Ok(moves)
}

fn reversals(field: &Field, cells: usize) -> Result<Vec<(String, Rewrite)>> {
    let reversed = |first: Cell, last: Cell| (first..=last).map(|cell| (cell, first + last - cell, 0)).collect();
    if field.as_text().is_some() {
        field.choice(&[("prefixes", ())])?;
        // The first turns over one piece, which is no move unless it twists.
        check_move_count(cells - 1, cells)?;
        return Ok((0..cells).map(|last| ((last + 1).to_string(), reversed(0, last))).collect());
    }
    let (first, last) = first_and_last(field, |end| end.cell(cells))?;
    Ok(vec![(String::new(), reversed(first, last))])
}

/// For each cell, a move that takes hold of it and some others, and leaves them where they are.
fn presses(field: &Field, shape: &Shape) -> Result<Vec<(String, Rewrite)>> {
    let reach = field.choice(&[("neighbours", 1), ("neighbors", 1), ("lines", usize::MAX)])?;
    check_move_count(shape.len(), shape.len())?;
    let press = |cell: Cell| {
        let others = shape.lattice.directions().iter().flat_map(|&way| shape.ray(cell, way).take(reach));
        (cell.to_string(), others.chain([cell]).map(|cell| (cell, cell, 0)).collect())
    };
    Ok((0..shape.len()).map(press).collect())
}

fn first_and_last<'a>(field: &Field<'a>, read: impl Fn(&Field<'a>) -> Result<usize>) -> Result<(usize, usize)> {
    let help = "write the first and the last, like [1, 3]";
    let ends = field.list().map_err(|error| error.with_help(help))?;
    match ends.iter().map(read).collect::<Result<Vec<_>>>()?[..] {
        [first, last] if first <= last => Ok((first, last)),
        _ => Err(field.fault(format!("`{}` is not a span", field.key), help)),
    }
}

/// The rectangles that a move covers, and whether they make a numbered family.
fn blocks(table: &Table, shape: &Shape) -> Result<(Vec<(Span, Span)>, bool)> {
    let (height, width) = shape.extent();
    let size = table.get("block").map(|field| field.number()).transpose()?;
    let mut is_family = size.is_some();
    let mut spans = |key, extent: usize| -> Result<Vec<Span>> {
        let field = table.get(key);
        let (first, last, window) = match &field {
            None => (0, extent - 1, size),
            Some(field) if field.as_text().is_some() => {
                (0, extent - 1, Some(field.choice(&[("each", size.unwrap_or(1))])?))
            }
            Some(field) if field.is_list() => {
                first_and_last(field, Field::number).map(|(first, last)| (first, last, size))?
            }
            Some(field) => field.number().map(|only| (only, only, size))?,
        };
        if let Some(field) = field.filter(|_| last >= extent) {
            return Err(field
                .fault(format!("there is no {key} {last}"), format!("{key}s are numbered from 0 to {}", extent - 1)));
        }
        is_family |= window.is_some();
        let window = window.unwrap_or(last - first + 1);
        if window == 0 || window > last - first + 1 {
            return Err(Error::input(format!("a block of {window} does not fit"))
                .with_help(format!("there are {} {key}s to put it in", last - first + 1)));
        }
        Ok((first..=last + 1 - window).map(|start| start as i32..=(start + window - 1) as i32).collect())
    };
    let (rows, columns) = (spans("row", height)?, spans("column", width)?);
    check_move_count(rows.len() * columns.len(), shape.len())?;
    let mut blocks: Vec<_> =
        rows.iter().flat_map(|rows| columns.iter().map(|columns| (rows.clone(), columns.clone()))).collect();
    if size.is_some() {
        // On an irregular board, only the blocks that lie wholly on it.
        let is_whole = |(rows, columns): &(Span, Span)| {
            rows.clone().all(|row| columns.clone().all(|column| shape.cell_at((row, column)).is_some()))
        };
        blocks.retain(is_whole);
    }
    Ok((blocks, is_family))
}

/// Moves each line of `cells` along itself, wrapping round and passing over gaps.
fn shift(mut cells: Vec<Cell>, (down, right): Place, by: usize, shape: &Shape) -> Rewrite {
    let line = |cell: Cell| if down == 0 { shape.places[cell].0 } else { shape.places[cell].1 };
    cells.sort_by_key(|&cell| (line(cell), shape.places[cell].0 * down + shape.places[cell].1 * right));
    let rotated = |line: &[Cell]| {
        (0..line.len()).map(|index| (line[index], line[(index + by) % line.len()], 0)).collect::<Vec<_>>()
    };
    cells.chunk_by(|&a, &b| line(a) == line(b)).flat_map(rotated).collect()
}

fn moved(cells: &[Cell], motion: Motion, (rows, columns): (&Span, &Span), shape: &Shape) -> Result<Rewrite> {
    let (top, left) = (*rows.start(), *columns.start());
    let corner = (rows.end() - top, columns.end() - left);
    let send = |&cell: &Cell| {
        let (row, column) = motion((shape.places[cell].0 - top, shape.places[cell].1 - left), corner);
        let target = shape.cell_at((top + row, left + column)).filter(|_| row <= corner.0 && column <= corner.1);
        target.map(|target| (cell, target, 0)).ok_or_else(|| {
            Error::input(format!(
                "this would take the piece on cell {cell} out of its block of {} by {}",
                corner.0 + 1,
                corner.1 + 1
            ))
            .with_help("a quarter turn needs a square block: choose one like row = [0, 1], column = [0, 1]")
        })
    };
    cells.iter().map(send).collect()
}
