//! The level pack, format 1.

use std::ops::Range;

use super::fields::{Field, Table};
use super::write::string;
use crate::formats::builtins;
use crate::{Board, Error, Puzzle, Result};

const FORMAT: usize = 1;

/// A pack as its file has it, before any level is solved.
pub(crate) struct PackText {
    pub name: Option<String>,
    pub puzzles: Vec<(Puzzle, Vec<LevelText>)>,
}

pub(crate) struct LevelText {
    pub board: Board,
    pub par: Option<usize>,
    pub is_proved: bool,
    pub name: Option<String>,
    /// Where it is in the file.
    pub span: Range<usize>,
}

/// Errors are marked but not located.
pub(crate) fn read(text: &str) -> Result<PackText> {
    let document = super::parse(text)?;
    let table = Table::root(&document);
    let field =
        table.require("pack", "a pack starts with pack = 1; `movespace generate PUZZLE --pack FILE` writes one")?;
    if field.number()? != FORMAT {
        let help = format!("this movespace reads format {FORMAT}; a later format needs a later movespace");
        return Err(field.fault(format!("this pack is in format {}", field.number()?), help));
    }
    table.allow_only(&["pack", "name", "puzzles"])?;
    let puzzles = table.require("puzzles", "add a [[puzzles]] section, with `source` or `builtin`, and `levels`")?;
    Ok(PackText { name: name(&table)?, puzzles: puzzles.tables()?.iter().map(section).collect::<Result<_>>()? })
}

fn name(table: &Table) -> Result<Option<String>> {
    table.get("name").map(|field| field.text().map(str::to_owned)).transpose()
}

fn section(table: &Table) -> Result<(Puzzle, Vec<LevelText>)> {
    table.allow_only(&["source", "builtin", "levels"])?;
    let puzzle = match (table.get("source"), table.get("builtin")) {
        (Some(_), Some(field)) => return Err(field.fault("`builtin` stands beside `source`", "keep one of them")),
        (None, Some(field)) => {
            let source = builtins::source(field.text()?).unwrap_or_else(|| Err(builtins::unknown(field.text()?)));
            source.and_then(|source| Puzzle::from_toml(&source)).map_err(|error| error.at(field.span()))?
        }
        _ => table
            .require("source", "give the text of a puzzle file, or builtin = \"tactile\"")?
            .read_text(super::read_marked)?,
    };
    let level = |table: &Table| {
        table.allow_only(&["board", "par", "proved", "name"])?;
        let board = table.require("board", "write a level like { board = \"1 2/0 3\", par = 1 }")?;
        Ok(LevelText {
            board: board.read_board(|text| puzzle.read_one_board(text))?,
            par: table.get("par").as_ref().map(Field::number).transpose()?,
            is_proved: table.get("proved").as_ref().map_or(Ok(true), Field::flag)?,
            name: name(table)?,
            span: table.get("par").unwrap_or(board).span(),
        })
    };
    let field = table.require("levels", "add levels = [{ board = \"…\", par = 3 }]")?;
    let levels: Vec<LevelText> = field.tables()?.iter().map(level).collect::<Result<_>>()?;
    if levels.is_empty() {
        return Err(Error::input("this puzzle has no levels")
            .with_help("add one, or remove the puzzle")
            .at(field.span()));
    }
    Ok((puzzle, levels))
}

pub(crate) fn write_head(name: Option<&str>) -> String {
    format!("pack = {FORMAT}\n{}", name.map_or(String::new(), |name| format!("name = {}\n", string(name))))
}

/// Each level has its board, its par, whether that is proved, and its name.
pub(crate) fn write_section<'a>(
    puzzle: &Puzzle,
    levels: impl Iterator<Item = (&'a Board, usize, bool, Option<&'a str>)>,
) -> String {
    let source = format!("{}\n", puzzle.to_toml().trim_end());
    let is_literal =
        !source.contains("'''") && !source.contains(|letter: char| letter.is_control() && !"\n\t".contains(letter));
    let source = if is_literal { format!("'''\n{source}'''") } else { string(&source) };
    let line = |(board, par, is_proved, name): (&Board, usize, bool, Option<&str>)| {
        let (proved, name) = (
            if is_proved { "" } else { ", proved = false" },
            name.map_or(String::new(), |name| format!(", name = {}", string(name))),
        );
        format!("  {{ board = {}, par = {par}{proved}{name} }},\n", string(&board.to_string()))
    };
    format!("\n[[puzzles]]\nsource = {source}\nlevels = [\n{}]\n", levels.map(line).collect::<String>())
}
