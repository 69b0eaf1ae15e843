//! What the puzzle files of all rule sets have in common. This is format 1.

mod centres;
mod faces;
mod goals;
mod grid;
mod layout;
mod looks;
mod shape;
mod write;

pub use faces::{COLOURS as FACE_COLOURS, read_faces, write_faces};
pub use goals::{read_goals, write_goals};
pub use grid::read_grid;
pub use looks::read_looks;
pub use shape::{one_set, read_shape};
pub use write::{key, staggered, string, with_board, write};

use task::{Error, Result};

use crate::Definition;
use crate::boards::{comment_note, read_goal};
use crate::fields::Table;
use crate::sizes::check_size;

const FORMAT: usize = 1;
/// The parser needs some hundreds of bytes for each.
const MOST_TOKENS: usize = 3_000_000;
pub const COMMON_KEYS: [&str; 11] =
    ["format", "name", "rules", "lattice", "board", "layout", "goal", "goals", "start", "metric", "looks"];

pub fn parse(text: &str) -> Result<toml_edit::Document<&str>> {
    if text.len() > MOST_TOKENS {
        let tokens = toml_parser::Source::new(text)
            .lex()
            .filter(|token| token.kind() != toml_parser::lexer::TokenKind::Whitespace);
        check_size(tokens.take(MOST_TOKENS + 1).count(), MOST_TOKENS, "keys, values and signs for one TOML file")?;
    }
    toml_edit::Document::parse(text).map_err(|error| {
        let help = "text goes in \"quotes\", or between \"\"\" for several lines; `movespace new` writes an example";
        Error::input(format!("this is not valid TOML: {}", error.message().trim().replace('\n', "; ")))
            .with_help(help)
            .at(error.span().unwrap_or(0..0))
    })
}

/// A later format may have keys that this one does not know, so this is checked first.
pub fn check_format(table: &Table) -> Result<()> {
    if let Some(field) = table.get("pack") {
        return Err(field.fault(
            "this is a pack of levels, and not a puzzle",
            "`movespace play FILE` plays it, and `movespace pack FILE` lists its levels",
        ));
    }
    if let Some(field) = table.get("format") {
        let format = field.number()?;
        if format != FORMAT {
            return Err(field.fault(
                format!("this file is in format {format}"),
                format!("this movespace reads format {FORMAT}; a later format needs a later movespace"),
            ));
        }
    }
    Ok(())
}

/// Gives a puzzle that has its shape the file's goal and start.
pub fn read_boards(table: &Table, mut puzzle: Definition) -> Result<Definition> {
    if let Some(cell) =
        puzzle.shape.edges.as_ref().and_then(|_| puzzle.shape.neighbours().iter().position(Vec::is_empty))
    {
        puzzle.notes.push(format!("cell {cell} has no edge, so its piece cannot move; cells are numbered from 0"));
    }
    let pictures = ["board", "goal", "start"].into_iter().filter_map(|key| table.get(key)?.as_text());
    puzzle.notes.extend(pictures.filter_map(|text| comment_note(text, puzzle.marks)));
    if let Some(field) = table.get("goal") {
        (puzzle.goal, puzzle.legend) =
            field.read_board(|text| read_goal(&puzzle, text).map_err(|error| error.about("the goal")))?;
    }
    if let Some(field) = table.get("start") {
        field.read_board(|text| puzzle.adopt_start(text).map_err(|error| error.about("the start")))?;
    }
    Ok(puzzle)
}
