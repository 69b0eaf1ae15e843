//! The options that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rules::Letters;
use task::words::parse_bytes;

use crate::Metric;

#[derive(Args, Clone)]
pub(super) struct PuzzleOptions {
    /// A .toml, .tws or KPuzzle .json file, or a built-in (see `movespace list`)
    pub puzzle: String,
    /// Another goal: a board, a file, or a name like cross or snail; if it is repeated, any one will do
    #[arg(long, value_name = "GOAL", help_heading = "Changing the puzzle")]
    pub goal: Vec<String>,
    /// For pegs: start full but for these holes, like 0,4
    #[arg(long, value_name = "CELLS", value_delimiter = ',', value_parser = cell, help_heading = "Changing the puzzle")]
    pub empty: Option<Vec<usize>>,
    /// For pegs: end with one peg here
    #[arg(long, value_name = "CELL", value_parser = cell, conflicts_with = "goal", help_heading = "Changing the puzzle")]
    pub finish: Option<usize>,
    /// What counts as one move. single: each step. multi: a turn of any amount, a straight push or a chain of jumps.
    /// piece: any path of one block
    #[arg(long, value_parser = named(&Metric::NAMES), help_heading = "Changing the puzzle")]
    pub metric: Option<Metric>,
    /// Allow only these moves, each with its inverse and powers, like U,R,F2
    #[arg(long, value_name = "MOVES", help_heading = "Changing the puzzle")]
    pub moves: Option<String>,
    /// Whether U, D, L and R are the way that the tile moves, or the hole [default: tile]
    #[arg(long, value_name = "WHOSE", value_parser = named(&Letters::NAMES), help_heading = "Changing the puzzle")]
    pub letters: Option<Letters>,
}

impl PuzzleOptions {
    pub fn changes_anything(&self) -> bool {
        let Self { puzzle: _, letters: _, goal, empty, finish, metric, moves } = self;
        !goal.is_empty() || empty.is_some() || finish.is_some() || metric.is_some() || moves.is_some()
    }
}

/// What every question about boards takes.
#[derive(Args, Clone)]
pub(super) struct Question {
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
    /// A board, a file with one, or - for standard input
    #[arg(conflicts_with_all = ["boards", "scramble", "empty"])]
    pub board: Option<String>,
    /// A file of boards, one after another, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scramble", "empty"])]
    pub boards: Option<String>,
    /// Take the board that these moves make from the goal
    #[arg(long, value_name = "MOVES")]
    pub scramble: Option<String>,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Resources (no count or proved solution depends on them)")]
pub(super) struct Resources {
    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = positive)]
    pub threads: Option<usize>,
    /// The most memory for tables, like 512M or 8G [default: four fifths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// Stop work on each board after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Whether to save work by the puzzle's symmetry
    #[arg(long, value_name = "SWITCH", default_value = "on", action = clap::ArgAction::Set, value_parser = named(&[("on", true), ("off", false)]))]
    pub symmetry: bool,
    /// For a census: keep its boards here, so that it may be larger than memory and can be resumed
    #[arg(long, value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
}

/// What a question about a whole puzzle takes.
#[derive(Args)]
pub(super) struct Whole {
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
    #[command(flatten)]
    pub resources: Resources,
}

/// A board that starts with a dash for its hole must not be taken for an option.
pub(super) fn shield_board(argument: OsString) -> OsString {
    let rest = argument.to_str().and_then(|text| text.strip_prefix('-'));
    match rest.filter(|rest| rest.len() > 2 && !rest.trim_start_matches('-').starts_with(char::is_alphabetic)) {
        Some(rest) => format!(" -{rest}").into(),
        None => argument,
    }
}

pub(super) fn named<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let value =
        |name: String| choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(&name)).unwrap_or(&choices[0]).1;
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(value)
}

fn cell(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "cells are numbered from 0 in reading order")
}

pub(super) fn span(text: &str) -> Result<std::ops::RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
    let ends = first.parse().ok().zip(last.parse().ok()).filter(|(first, last)| first <= last);
    ends.map(|(first, last)| first..=last).ok_or("write a number, or a rising range like 3..6")
}

/// Names with commas or spaces between them.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|name| !name.is_empty())
}

pub(super) fn seed(text: &str) -> Result<u64, &'static str> {
    match text {
        "random" => Ok(fastrand::u32(..).into()),
        _ => text.parse().map_err(|_| "write a whole number, or `random`"),
    }
}

pub(super) fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("write a whole number from 1 up")
}

pub(super) fn size(text: &str) -> Result<u64, &'static str> {
    parse_bytes(text).ok_or("write a size with its unit, like 512M or 8G")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(1e12)))
        .ok_or("write a number of seconds above 0, like 30 or 0.5")
}
