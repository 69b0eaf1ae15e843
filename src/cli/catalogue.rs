//! The `list`, `show` and `new` commands.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use console::{Alignment, measure_text_width, pad_str, style};
use rules::{FAMILIES, Sketch, starter};
use serde_json::json;
use task::words::{counted, listed};

use super::drawing::{Artist, Panel, lay_out, side_by_side, title};
use super::exit::Exit;
use super::inputs::Puzzles;
use super::options::{PuzzleOptions, named};
use super::output::{Done, Output};
use crate::{Error, Puzzle, Rules};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A puzzle file
    Toml,
    /// A twsearch definition
    Tws,
    /// The moves as permutations for GAP
    Gap,
    /// The cell numbers, the goal and what each move does
    Picture,
}

#[derive(Args)]
pub(super) struct Show {
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Toml)]
    format: Format,
    #[command(flatten)]
    puzzle: PuzzleOptions,
}

#[derive(Args)]
pub(super) struct New {
    /// The file to write; it must not exist [default: standard output]
    file: Option<PathBuf>,
    /// The kind of puzzle
    #[arg(long, default_value = "permute", value_parser = named(&Rules::NAMES))]
    rules: Rules,
}

pub(super) fn list(output: &mut Output) -> Done<Exit> {
    for family in &FAMILIES {
        if output.is_json {
            output.json(&family.describe())?;
        } else {
            output.line(format_args!("{:<32}{}", style(family.with(family.default)).bold(), family.summary))?;
        }
    }
    if !output.is_json {
        output.line("\nThe numbers are defaults; change them as in tiles:3x4 or hex-flower:3,holes=3,trimmed.")?;
        output.line("`movespace show NAME` prints the puzzle file of a built-in.")?;
    }
    Ok(Exit::Answered)
}

pub(super) fn show(arguments: &Show, output: &mut Output) -> Done<Exit> {
    let puzzle = Puzzles::whole(&arguments.puzzle)?;
    puzzle.check_one_goal()?;
    match arguments.format {
        Format::Toml => output.file(&puzzle.to_toml()),
        Format::Tws => output.file(&puzzle.to_tws()?),
        Format::Gap => output.file(&rules::to_gap(&puzzle)?),
        Format::Picture if output.is_json => {
            Err(Error::input("a picture is for people").with_help("leave out `--json` or `--format picture`").into())
        }
        Format::Picture => picture(&puzzle, output),
    }?;
    Ok(Exit::Answered)
}

fn picture(puzzle: &Puzzle, output: &mut Output) -> Done {
    let (cells, moves) = (counted(puzzle.cells(), "cell"), counted(puzzle.moves().count(), "move"));
    output.line(style(format!("{}{}, {cells}, {moves}", title(puzzle), puzzle.rules())).bold())?;
    let numbers: Vec<String> = (0..puzzle.cells()).map(|cell| cell.to_string()).collect();
    let widest = numbers[numbers.len() - 1].len();
    let goal = if puzzle.rules.grid().is_some() { puzzle.drawn_goal() } else { puzzle.goal() };
    let goal = goal.filter(|_| !puzzle.legend.is_xsb());
    let boards = [("start", puzzle.start()), ("goal", goal.as_ref())]
        .into_iter()
        .filter_map(|(caption, board)| Some((caption.to_owned(), board?)));
    let numbered = || Panel { caption: "cells".into(), lines: lay_out(puzzle, &numbers, widest) };
    let mut panels =
        Vec::from_iter((!puzzle.presentation().look.is_upright() && puzzle.faces.is_none()).then(numbered));
    panels.extend(Artist::new(puzzle).panels(&boards.collect::<Vec<_>>(), false));
    side_by_side(&panels, output)?;
    if let Some(edges) = &puzzle.shape.edges {
        output.line(format_args!("\nEdges: {}", listed(edges.iter().map(|[a, b]| format!("{a}-{b}")))))?;
    }
    let aim = puzzle.rules.aim(puzzle).filter(|_| puzzle.rules.grid().is_some());
    aim.map_or(Ok(()), |aim| output.line(format_args!("\n{}", task::printable(aim.chars()))))?;
    for sketch in puzzle.rules.patterns() {
        print_sketch(&sketch, output)?;
    }
    let named = puzzle.rules.named_moves();
    if named.is_empty() {
        return Ok(());
    }
    if !puzzle.named_goals.is_empty() {
        let names = Vec::from_iter(puzzle.named_goals.iter().map(|(name, _)| task::printable(name.chars())));
        output.line(format_args!("\nGoals with a name: {}", names.join(", ")))?;
    }
    if let Some(goal) = goal.filter(|_| puzzle.faces.is_some()) {
        let after = |(name, operator): &(String, task::Operator)| {
            (name.clone(), goal.with_cells(operator.apply(&goal.cells, &goal.legend.twists_by_kind())))
        };
        let boards = Vec::from_iter(named.iter().map(after));
        output.line("\nAfter each move:")?;
        let panels =
            Artist::new(puzzle).panels(&Vec::from_iter(boards.iter().map(|(name, it)| (name.clone(), it))), false);
        return side_by_side(&panels, output);
    }
    output.line("\nAfter each move, the cell that each piece came from:")?;
    let arrivals = |operator: &task::Operator| -> Vec<String> {
        let transform = task::Transform::of_operator(operator, puzzle.cells());
        let mark = |cell: usize| match (usize::from(transform.source[cell]), transform.twist[cell]) {
            (source, 0) if source == cell => ".".into(),
            (source, 0) => source.to_string(),
            (source, twist) => format!("{source}+{twist}"),
        };
        (0..puzzle.cells()).map(mark).collect()
    };
    let marks: Vec<_> = named.into_iter().map(|(name, operator)| (name, arrivals(&operator))).collect();
    let widest = marks.iter().flat_map(|(_, marks)| marks).map(String::len).max().unwrap_or(1);
    side_by_side(
        &marks
            .into_iter()
            .map(|(caption, marks)| Panel { caption, lines: lay_out(puzzle, &marks, widest) })
            .collect::<Vec<_>>(),
        output,
    )
}

fn print_sketch(Sketch { name, from, to, remark }: &Sketch, output: &mut Output) -> Done {
    let remark = if remark.is_empty() { String::new() } else { format!(" ({remark})") };
    output.line(format_args!("\n{}{}", style(name).bold(), style(remark).dim()))?;
    let widest = from.iter().chain(to).flatten().map(|mark| measure_text_width(mark)).max().unwrap_or(1);
    let line = |row: &Vec<String>| -> String {
        row.iter().map(|mark| format!("{} ", pad_str(mark, widest, Alignment::Left, None))).collect()
    };
    for (index, (before, after)) in from.iter().zip(to).enumerate() {
        let arrow = if index == (from.len() - 1) / 2 { "→" } else { " " };
        output.line(format_args!("  {} {arrow}  {}", line(before), line(after).trim_end()))?;
    }
    Ok(())
}

pub(super) fn new(arguments: &New, output: &mut Output) -> Done<Exit> {
    let text = starter(arguments.rules);
    let Some(path) = arguments.file.as_ref().filter(|path| path.as_os_str() != "-") else {
        return output.file(text).map(|()| Exit::Answered);
    };
    // A bare name might be a built-in's, which would hide the file.
    let path = if path.extension().is_none() { &path.with_extension("toml") } else { path };
    let name = task::printable(path.to_string_lossy().chars());
    let text = text.replace("THIS-FILE", &name);
    let written = std::fs::File::create_new(path)
        .and_then(|mut file| file.write_all(text.as_bytes()).inspect_err(|_| drop(std::fs::remove_file(path))));
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Error::input(format!("{name} already exists, and is left as it is")).with_help("choose another name")
        }
        ErrorKind::NotFound => Error::input(format!("the folder of {name} does not exist")).with_help("make it first"),
        _ => Error::system(format!("cannot write {name}: {error}")),
    })?;
    match output.is_json {
        true => output.json(&json!({ "file": name, "text": text })),
        false => {
            output.line(format_args!("Wrote {name}. Edit it, then try `movespace census` and `movespace solve` on it."))
        }
    }?;
    Ok(Exit::Answered)
}
