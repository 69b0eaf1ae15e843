//! Where the blocks must end: as a picture shows, or at an edge.

use task::words::{listed, quoted};
use task::{Board, Cell, Error, HOLE, Piece, Place, Result, Shape};

use crate::definition::{Grid, Rows, Spelling, describe_rows};
use crate::fields::Field;
use crate::file::{key, string};

const EDGES: [(&str, Place); 4] = [("top", (-1, 0)), ("bottom", (1, 0)), ("left", (0, -1)), ("right", (0, 1))];

#[derive(Clone, Debug)]
pub(super) enum Aim {
    Picture(Grid),
    /// Each of these blocks must touch its edge. If the start is a square, every board is.
    Edges {
        blocks: Vec<(String, Place)>,
        is_square: bool,
    },
}

/// What the goal asks of one board, in the kinds that people see.
pub(super) struct Wants {
    pub cells: Vec<Option<Piece>>,
    pub edges: Vec<(Piece, Place)>,
}

fn is_square(rows: &[usize]) -> bool {
    rows.iter().all(|&length| length == rows.len())
}

impl Aim {
    pub fn read_field(field: &Field, spelling: &Spelling, start: &Grid) -> Result<Self> {
        let Ok(table) = field.table() else { return field.read_board(|text| Self::read(text, spelling, start)) };
        let block = |field: Field| Ok((field.key.to_owned(), field.choice(&EDGES)?));
        let blocks = table.fields().into_iter().map(block).collect::<Result<Vec<_>>>()?;
        if blocks.is_empty() {
            return Err(field.fault("it names no block", "write it like { A = \"right\" }"));
        }
        Ok(Self::Edges { blocks, is_square: is_square(&start.row_lengths) })
    }

    pub fn read(text: &str, spelling: &Spelling, start: &Grid) -> Result<Self> {
        let spelling = Spelling { rows: Rows::Fixed(start.row_lengths.clone()), ..spelling.clone().knowing(start) };
        Ok(Self::Picture(spelling.read_goal(text)?.grid))
    }

    /// As a value in a puzzle file.
    pub fn write(&self) -> String {
        let edge = |way: Place| EDGES.iter().find(|edge| edge.1 == way).map_or("", |edge| edge.0);
        match self {
            Self::Picture(grid) => string(&grid.to_string()),
            Self::Edges { blocks, .. } => {
                let entries: Vec<_> =
                    blocks.iter().map(|(label, way)| format!("{} = \"{}\"", key(label), edge(*way))).collect();
                format!("{{ {} }}", entries.join(", "))
            }
        }
    }

    pub fn names(&self, label: &str) -> bool {
        match self {
            Self::Picture(grid) => grid.cells_with(label).next().is_some(),
            Self::Edges { blocks, .. } => blocks.iter().any(|(own, _)| own == label),
        }
    }

    pub fn example(&self) -> Option<Grid> {
        if let Self::Picture(grid) = self { Some(grid.emptied()) } else { None }
    }

    pub fn rows(&self) -> Rows {
        match self {
            Self::Picture(grid) => Rows::Fixed(grid.row_lengths.clone()),
            Self::Edges { is_square: true, .. } => Rows::Square,
            Self::Edges { .. } => Rows::Unknown,
        }
    }

    pub fn wants(&self, shown: &Board) -> Result<Wants> {
        let (legend, rows) = (&shown.legend, &shown.legend.row_lengths);
        let (blocks, must_be_square) = match self {
            Self::Picture(grid) => return Ok(Wants { cells: grid.pattern(shown, false)?, edges: Vec::new() }),
            Self::Edges { blocks, is_square } => (blocks, *is_square),
        };
        if rows.iter().any(|&length| length != rows[0]) || (must_be_square && !is_square(rows)) {
            let shape = if must_be_square { "square" } else { "rectangle" };
            return Err(Error::input(format!("the board has {}, and must be a {shape}", describe_rows(rows)))
                .with_help("look for a missing or a spare cell; `.` is an empty one"));
        }
        let edge = |(label, way): &(String, Place)| {
            let piece = legend.piece(label).filter(|&piece| piece != HOLE && label != crate::WALL).ok_or_else(|| {
                let others = listed(legend.kinds[1..].iter().map(|kind| &kind.label));
                Error::input(format!("the board has no block {}, which must get to the edge", quoted(label)))
                    .with_help(format!("give that block the label {}; the labels here are {others}", quoted(label)))
            });
            piece.map(|piece| (piece, *way))
        };
        Ok(Wants { cells: vec![None; shown.cells.len()], edges: blocks.iter().map(edge).collect::<Result<_>>()? })
    }
}

impl Wants {
    pub fn names(&self, block: Piece) -> bool {
        self.cells.contains(&Some(block)) || self.edges.iter().any(|&(piece, _)| piece == block)
    }

    /// A test of whether `block` may end on some cells.
    pub fn test(&self, block: Piece, shape: &Shape) -> impl Fn(&[Cell]) -> bool {
        let drawn = self.cells.iter().filter(|&&wanted| wanted == Some(block)).count();
        move |cells| {
            let touches = |way: Place| cells.iter().any(|&cell| shape.ray(cell, way).next().is_none());
            cells.iter().all(|&cell| self.cells[cell].is_none_or(|wanted| wanted == block))
                && cells.iter().filter(|&&cell| self.cells[cell].is_some()).count() == drawn
                && self.edges.iter().all(|&(piece, way)| piece != block || touches(way))
        }
    }
}
