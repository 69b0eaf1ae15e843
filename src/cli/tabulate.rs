//! The `tabulate` command.

use std::path::PathBuf;

use clap::Args;
use num_bigint::BigUint;
use present::report::{WIDTHS, curve};
use rules::{FAMILIES, read_file};
use serde_json::{Map, Value, json};
use task::words::{grouped, quoted};

use super::exit::Exit;
use super::files::save;
use super::options::{Resources, named, names, span};
use super::output::{Done, Output, complain, note};
use super::structure::count;
use super::tables::{Table, TableFormat};
use super::watch::{Watch, is_interrupted};
use crate::{CensusOptions, Error, Metric, Puzzle, Result};

const MOST_PUZZLES: usize = 10_000;
const STRUCTURE: [&str; 5] = ["configurations", "isolated", "component_count", "reachable", "group_name"];
const DESIGN: [&str; 8] = [
    "boards",
    "mean_depth",
    "max_depth",
    "dead_share",
    "one_solution_share",
    "low_difficulty",
    "median_difficulty",
    "high_difficulty",
];

#[derive(Args)]
pub(super) struct Arguments {
    /// Files or built-ins. In a built-in, 3..6 stands for each of those numbers
    #[arg(required = true)]
    puzzles: Vec<String>,
    /// In place of the components: the depths, the dead boards, the share with one solution, and the difficulty
    #[arg(long)]
    design: bool,
    /// Also take a census of each, for its greatest depth
    #[arg(long, conflicts_with = "design")]
    depth: bool,
    /// Also find the diameter of the goal's component
    #[arg(long)]
    diameter: bool,
    /// Allow only these moves, like U,R; if it is repeated, each choice gets a row
    #[arg(long, value_name = "MOVES")]
    moves: Vec<String>,
    /// What costs 1
    #[arg(long, value_parser = named(&Metric::NAMES))]
    metric: Option<Metric>,
    /// Draw one column as a curve, in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// The column to draw [default: median_difficulty, diameter, max_depth or reachable]
    #[arg(long, value_name = "NAME", requires = "plot")]
    column: Option<String>,
    /// How to print the table
    #[arg(long, value_enum, default_value_t = TableFormat::Text)]
    format: TableFormat,
    #[command(flatten)]
    resources: Resources,
}

/// Every name that the ranges in a built-in's name make, the last range changing fastest.
pub(super) fn expand(name: &str, names: &mut Vec<String>) -> Result<()> {
    let is_builtin = name
        .split_once(':')
        .is_some_and(|(family, _)| FAMILIES.iter().any(|known| known.name.eq_ignore_ascii_case(family)));
    let Some((before, after)) = name.split_once("..").filter(|_| is_builtin) else {
        names.push(name.into());
        let too_many = || {
            Error::input(format!("that is more than {} puzzles", grouped(MOST_PUZZLES)))
                .with_help("ask for smaller ranges")
        };
        return if names.len() > MOST_PUZZLES { Err(too_many()) } else { Ok(()) };
    };
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (head, tail) = (before.trim_end_matches(is_digit), after.trim_start_matches(is_digit));
    let numbers = span(&name[head.len()..name.len() - tail.len()])
        .map_err(|help| Error::input(format!("{} has a faulty range", quoted(name))).with_help(help))?;
    numbers.into_iter().try_for_each(|number| expand(&format!("{head}{number}{tail}"), names))
}

/// The numbers in a built-in's name, as its usage calls them: `tiles:3x4` has 3 `rows` and 4 `columns`.
fn parameters(name: &str) -> Vec<(String, u64)> {
    let (family, given) = name.split_once(':').unwrap_or_default();
    let Some(family) = FAMILIES.iter().find(|known| known.name.eq_ignore_ascii_case(family)) else { return Vec::new() };
    let (usage, mut parts) = (family.arguments.split('[').next().unwrap_or_default(), given.split(','));
    let sizes = usage.split('x').zip(parts.next().unwrap_or_default().split(['x', 'X']));
    let named = given.split(',').filter_map(|part| part.split_once('='));
    let number = |(name, text): (&str, &str)| Some((name.to_lowercase(), text.trim().parse().ok()?));
    sizes.chain(named).filter(|(name, _)| !name.contains(['|', '6'])).filter_map(number).collect()
}

impl Arguments {
    fn columns(&self, puzzles: &[String]) -> Vec<String> {
        let figures = if self.design { &DESIGN[..] } else { &STRUCTURE[..] };
        let options =
            [(self.depth, "max_depth"), (self.diameter, "diameter")].map(|(is_on, name)| is_on.then_some(name));
        let first = [Some("puzzle"), (!self.moves.is_empty()).then_some("moves"), Some("cells")].into_iter().flatten();
        let columns = first.chain(figures.iter().copied()).chain(options.into_iter().flatten()).map(str::to_owned);
        let parameters = puzzles.iter().flat_map(|name| parameters(name)).map(|(name, _)| name);
        indexmap::IndexSet::<String>::from_iter(columns.chain(parameters)).into_iter().collect()
    }

    /// Adds to `row` all that can be had.
    fn fill(&self, row: &mut Map<String, Value>, (name, moves): (&str, Option<&String>), watch: &Watch) -> Result<()> {
        let puzzle =
            moves.iter().try_fold(Puzzle::load(name)?, |it, moves| it.with_moves(&Vec::from_iter(names(moves))))?;
        let puzzle = self.metric.into_iter().try_fold(puzzle, Puzzle::with_metric)?;
        let mut add = |fields: Value| row.extend(fields.as_object().cloned().unwrap_or_default());
        add(json!({ "cells": puzzle.cells() }));
        let mut stopped = None;
        if self.design {
            add(json!(puzzle.profile(&watch.limits)?));
        } else if !((self.depth || self.diameter) && puzzle.rules.counts_from_start()) {
            // Those that count from a start have no components, but they do have depths.
            let (answer, decimal) =
                (puzzle.components(&watch.limits)?, |it: Option<&BigUint>| it.map(BigUint::to_string));
            add(
                json!({ "configurations": answer.configurations.to_string(), "isolated": decimal(answer.isolated.as_ref()),
                "component_count": decimal(count(&answer).as_ref()), "reachable": decimal(answer.reachable.as_ref()),
                "group_name": answer.group.and_then(|group| group.name) }),
            );
            stopped = answer.stopped;
        }
        if self.depth || self.diameter {
            let mut options = CensusOptions::default();
            (options.diameter, options.hardest) = (self.diameter, 0);
            let census = puzzle.census(&options, &watch.limits)?;
            add(json!({ "diameter": census.diameter }));
            add(if self.depth {
                json!({ "max_depth": census.complete.then_some(census.max_depth) })
            } else {
                json!({})
            });
            stopped = stopped.or(census.stopped);
        }
        stopped.map_or(Ok(()), |reason| Err(Error::limit(reason)))
    }

    /// It fails before any work is done.
    fn plotted<'a>(&'a self, columns: &'a [String]) -> Result<&'a str> {
        let is_foreign =
            |file: &&PathBuf| file.exists() && !read_file(file).is_ok_and(|text| text.contains("<polyline points"));
        if let Some(file) = self.plot.as_ref().filter(is_foreign) {
            return Err(
                Error::input(format!("{} exists, and is not a plot", file.display())).with_help("choose another name")
            );
        }
        let usual = ["median_difficulty", "diameter", "max_depth", "reachable"];
        let mut wanted = self.column.as_deref().into_iter().chain(usual.into_iter().filter(|_| self.column.is_none()));
        wanted.find(|name| columns.iter().any(|column| column == name)).ok_or_else(|| {
            let name = self.column.as_deref().unwrap_or_default();
            Error::input(format!("the table has no column {}", quoted(name)))
                .with_help(task::words::suggest(name, columns.iter().map(String::as_str)))
        })
    }
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Done<Exit> {
    let (mut puzzles, watch) = (Vec::new(), Watch::new(&arguments.resources)?);
    arguments.puzzles.iter().try_for_each(|name| expand(name, &mut puzzles))?;
    let columns = arguments.columns(&puzzles);
    let (plotted, mut points) = (arguments.plotted(&columns)?, Vec::new());
    let (mut table, mut exit) = (Table::new(arguments.format, columns.clone()), Exit::Answered);
    let choices = if arguments.moves.is_empty() { vec![None] } else { arguments.moves.iter().map(Some).collect() };
    let variants = puzzles.iter().flat_map(|name| choices.iter().map(move |&moves| (&**name, moves)));
    for (name, moves) in variants.take_while(|_| !is_interrupted()) {
        let mut row = Map::from_iter(parameters(name).into_iter().map(|(name, number)| (name, json!(number))));
        row.extend([("puzzle".into(), json!(name)), ("moves".into(), json!(moves))]);
        if let Err(error) = watch.during(|| arguments.fill(&mut row, (name, moves), &watch)) {
            exit = exit.max(Exit::from(&error));
            complain(&if error.message().contains(name) { error } else { error.about(name) });
        }
        let value = row.get(plotted).and_then(|value| value.as_f64().or_else(|| value.as_str()?.parse().ok()));
        let label = match moves {
            Some(moves) if puzzles.len() == 1 => moves.clone(),
            moves => moves.map_or(name.into(), |moves| format!("{name} {moves}")),
        };
        points.push((label, value.filter(|it| it.is_finite()), String::new()));
        table.add(columns.iter().map(|column| row.remove(column).unwrap_or_default()).collect(), output)?;
        output.flush()?;
    }
    table.flush(output)?;
    if let Some(file) = &arguments.plot {
        save(file, curve(plotted, &points, WIDTHS[0]), true)?;
        note(&format!("wrote {}", file.display()));
    }
    Ok(exit)
}
