//! The `generate` and `pack` commands.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::Args;
use console::style;
use rules::{pack, read_file};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use task::printable;
use task::words::counted;

use super::exit::Exit;
use super::files::{lock, save};
use super::inputs::{Puzzles, Text};
use super::options::{Resources, Whole, positive, seed, span};
use super::output::{Done, Output, note};
use super::watch::Watch;
use crate::{Board, Difficulty, Error, GenerateOptions, Level, Pack, Puzzle, Result, Section};

const LEVELS_IN_A_PACK: usize = 20;

#[derive(Args)]
pub(super) struct Generate {
    /// The length of the shortest solution, or a range like 4..10 [default: any]
    #[arg(long, value_name = "D", value_parser = span, conflicts_with_all = ["hardest", "pegs"])]
    depth: Option<RangeInclusive<usize>>,
    /// The boards that are furthest from the goal
    #[arg(long, conflicts_with = "pegs")]
    hardest: bool,
    /// For pegs: how many a level has, or a range
    #[arg(long, value_name = "N", value_parser = span)]
    pegs: Option<RangeInclusive<usize>>,
    /// How many levels [default: 10, and 20 for a pack]
    #[arg(long, value_name = "N", value_parser = positive)]
    count: Option<usize>,
    /// Spread the levels evenly over the depths, as a pack does
    #[arg(long)]
    rising: bool,
    /// Only boards with a single shortest solution
    #[arg(long)]
    one_solution: bool,
    /// No two levels that are turned, mirrored or recoloured copies
    #[arg(long)]
    up_to_symmetry: bool,
    /// Only levels whose rating meets this, like "setbacks>=2"; it may be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    /// Order the levels by this field of their rating, like difficulty; with a minus sign, the greatest first
    #[arg(long, value_name = "FIELD", allow_hyphen_values = true)]
    sort: Option<String>,
    /// No two levels within N moves of each other
    #[arg(long, value_name = "N")]
    apart: Option<usize>,
    /// Choose levels whose difficulty rises steadily, and of which no two look alike
    #[arg(long)]
    curve: bool,
    /// For blocks, stacks and rewrites: search for the pieces and walls too, until --time-limit [default: 30 s]
    #[arg(long)]
    discover: bool,
    /// Boards that are proved to have no solution, each with the reason
    #[arg(long, conflicts_with_all = ["depth", "hardest", "pegs", "pack"])]
    unsolvable: bool,
    /// Print moves that make each board from the goal; every board is as likely as any other
    #[arg(long, conflicts_with = "pack")]
    scrambles: bool,
    /// The same seed gives the same levels; `random` takes a fresh one
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = seed)]
    seed: u64,
    /// Write the levels to a new pack
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// Add them to the end of that pack, which exists
    #[arg(long, requires = "pack")]
    append: bool,
    #[command(flatten)]
    whole: Whole,
    /// For blocks and stacks: a board whose pieces the levels have [default: the start]
    #[arg(help_heading = None::<&str>)]
    board: Option<String>,
}

#[derive(Args)]
pub(super) struct Check {
    /// The pack
    file: PathBuf,
    #[command(flatten)]
    resources: Resources,
}

fn describe(level: &Level) -> String {
    let measure = |(name, value): (&String, &Value)| format!(", {name} {}", value.to_string().trim_matches('"'));
    let (doubt, measures) =
        (if level.optimal { "" } else { ", not proved" }, String::from_iter(level.measures.iter().map(measure)));
    level.reason.clone().unwrap_or_else(|| format!("{}{doubt}{measures}", counted(level.length, "move")))
}

pub(super) fn generate(arguments: &Generate, output: &mut Output) -> Done<Exit> {
    let (mut puzzle, watch) = (Puzzles::whole(&arguments.whole.puzzle)?, Watch::new(&arguments.whole.resources)?);
    if let Some(board) = &arguments.board {
        if puzzle.rules.grid().is_none() {
            return Err(Error::input("every level of this puzzle has the same pieces")
                .with_help("leave the board out")
                .into());
        }
        let board = Text::given(board, "board")?.read(|text| puzzle.read_one_board(text))?;
        puzzle = puzzle.pose(&board)?.0.into_owned().into();
    }
    let mut options = GenerateOptions::default();
    options.difficulty = match (arguments.depth.clone(), arguments.pegs.clone()) {
        (Some(depths), _) => Difficulty::Depths(depths),
        (_, Some(pegs)) => Difficulty::Pegs(pegs),
        _ if arguments.unsolvable => Difficulty::Unsolvable,
        _ if arguments.hardest => Difficulty::Hardest,
        _ => Difficulty::Any,
    };
    options.count = arguments.count.unwrap_or(if arguments.pack.is_some() { LEVELS_IN_A_PACK } else { options.count });
    (options.rising, options.seed) = (arguments.rising || arguments.pack.is_some(), arguments.seed);
    (options.one_solution, options.up_to_symmetry) = (arguments.one_solution, arguments.up_to_symmetry);
    (options.scrambles, options.curve, options.discover) = (arguments.scrambles, arguments.curve, arguments.discover);
    (options.conditions, options.sort, options.apart) =
        (arguments.conditions.clone(), arguments.sort.clone(), arguments.apart);
    let advise = |error: Error| match error.help() {
        None if error.kind() == crate::ErrorKind::Limit => {
            error.with_help("allow more, or ask for a smaller `--depth`")
        }
        _ => error,
    };
    let draw = |options: &GenerateOptions| watch.during(|| puzzle.generate(options, &watch.limits)).map_err(advise);
    let drawn = loop {
        let Some(file) = &arguments.pack else { break draw(&options)? };
        options.excluded = levels_in(&text_before(file, arguments.append, None)?, &puzzle);
        let drawn = draw(&options)?;
        // The pack may have changed since it was read.
        let _lock = arguments.append.then(|| lock(file)).transpose()?;
        let before = text_before(file, arguments.append, puzzle.name())?;
        let present = levels_in(&before, &puzzle);
        let is_changed = present.len() != options.excluded.len();
        let present: FxHashSet<Board> = present.into_iter().collect();
        if is_changed && drawn.levels.iter().any(|level| present.contains(&level.board)) {
            continue;
        }
        if !drawn.levels.is_empty() {
            let pack = Pack::of_sections(vec![Section::new((*puzzle).clone(), drawn.levels.clone())]);
            save_pack(file, before, &pack, arguments.append)?;
            note(&format!("wrote {} to {}", counted(drawn.levels.len(), "level"), file.display()));
        }
        break drawn;
    };
    let is_empty = drawn.levels.is_empty();
    for level in &drawn.levels {
        // With its length as a comment, a line is a board that `--boards` reads.
        if output.is_json && arguments.unsolvable {
            output.json(&json!({ "board": level.board, "reason": level.reason }))
        } else if output.is_json {
            output.json(level)
        } else if let Some(scramble) = &level.scramble {
            output.line(scramble)
        } else {
            let comment = if puzzle.rules.grid().is_some() { "//" } else { "#" };
            output.line(format_args!("{}  {}", level.board, style(format!("{comment} {}", describe(level))).dim()))
        }?;
    }
    output.flush()?;
    if arguments.scrambles {
        note(&format!("these are the scrambles of `--seed {}`; `--seed random` draws fresh ones", arguments.seed));
    }
    drawn.shortfall.inspect(|shortfall| note(shortfall));
    if !drawn.uniform {
        note("the puzzle is too large to draw these levels evenly, so some boards were likelier than others");
    }
    drawn
        .stopped
        .map_or(Ok(if is_empty { Exit::NoSolution } else { Exit::Answered }), |reason| Err(Error::limit(reason).into()))
}

/// The boards that a pack has for this puzzle and its goal.
fn levels_in(text: &str, puzzle: &Puzzle) -> Vec<Board> {
    let (sections, identity) = (pack::read(text).map_or(Vec::new(), |pack| pack.puzzles), puzzle.identity());
    let levels = sections.into_iter().filter(|section| section.puzzle.identity() == identity).flat_map(|it| it.levels);
    levels.filter(|level| level.goal.is_none()).map(|level| level.board).collect()
}

/// A pack that could not be opened again is not written.
pub(super) fn save_pack(file: &Path, before: String, pack: &Pack, replaces: bool) -> Result<()> {
    let text = before + &pack.sections();
    pack::read(&text).map_err(|error| {
        Error::input(format!("the pack would have {}", error.message())).with_help("put fewer levels in each pack")
    })?;
    save(file, text, replaces)
}

/// What goes before the new levels. It fails before any work is done on them.
pub(super) fn text_before(file: &Path, appends: bool, name: Option<&str>) -> Result<String> {
    if appends {
        let text = read_file(file)?;
        pack::read(&text).map_err(|error| error.at(0..0).locate(&file.to_string_lossy(), &text, 1))?;
        return Ok(format!("{}\n", text.trim_end()));
    }
    if file.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Error::input(format!("the folder of {} does not exist", file.display())).with_help("make it first"));
    }
    match file.exists() {
        true => Err(Error::input(format!("{} exists already", file.display()))
            .with_help("choose another name, or add to it with `--append`")),
        false => Ok(pack::write_head(name, None)),
    }
}

pub(super) fn check(arguments: &Check, output: &mut Output) -> Done<Exit> {
    let watch = Watch::new(&arguments.resources)?;
    let pack = watch.during(|| Pack::load(&arguments.file, &watch.limits))?;
    if output.is_json {
        let puzzles: Vec<_> = pack
            .puzzles
            .iter()
            .map(|Section { puzzle, levels, .. }| json!({ "name": puzzle.name(), "levels": levels }))
            .collect();
        return output.json(&json!({ "name": pack.name, "puzzles": puzzles })).map(|()| Exit::Answered);
    }
    let (name, count) = (
        pack.name.unwrap_or_else(|| arguments.file.display().to_string()),
        pack.puzzles.iter().map(|section| section.levels.len()).sum::<usize>(),
    );
    output.line(style(format!("{}: {}, all checked", printable(name.chars()), counted(count, "level"))).bold())?;
    for Section { puzzle, levels, .. } in &pack.puzzles {
        let width = levels.iter().map(|level| describe(level).len()).max().unwrap_or(0);
        output.line(format_args!("\n{}", printable(puzzle.name().unwrap_or("A puzzle with no name").chars())))?;
        for (level, number) in levels.iter().zip(1..) {
            let name = level.name.as_ref().map_or(String::new(), |name| format!("  {}", printable(name.chars())));
            let goal = level.goal.as_ref().map_or(String::new(), |goal| format!("  to {}", printable(goal.chars())));
            output.line(format_args!("{number:>4}  {:<width$}  {}{goal}{name}", describe(level), level.board))?;
        }
    }
    Ok(Exit::Answered)
}
