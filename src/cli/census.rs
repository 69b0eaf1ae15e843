//! The `census` command.

use std::time::Instant;

use clap::{Args, ValueEnum};
use console::style;
use serde_json::json;
use task::words::{counted, grouped};

use super::drawing::{Artist, Game, side_by_side, title};
use super::exit::Exit;
use super::inputs::for_each_board;
use super::member::Member;
use super::options::Question;
use super::output::{Done, Output, complain};
use super::tables::{Table, TableFormat};
use crate::{Census, CensusOptions, Error, Puzzle};

const LONGEST_BAR: usize = 48;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

#[derive(Args)]
pub(super) struct Arguments {
    /// Also count the shortest move sequences at each depth
    #[arg(long)]
    paths: bool,
    /// Stop after this depth
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// Count the same boards by the moves that they still need
    #[arg(long)]
    to_goal: bool,
    /// Count classes of symmetric boards
    #[arg(long)]
    up_to_symmetry: bool,
    /// Keep only the boards that can still reach the goal
    #[arg(long)]
    winning: bool,
    /// Also find the greatest distance between any two boards
    #[arg(long, conflicts_with = "max_depth")]
    diameter: bool,
    /// List this many boards of the last depth, or `all` [default: 5]
    #[arg(long, value_name = "N", value_parser = how_many)]
    hardest: Option<usize>,
    /// Count again by another method, and fail if the two differ
    #[arg(long)]
    verify: bool,
    /// Print only the counts. In the name of a built-in, 4..11 stands for each of those numbers
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    question: Question,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A row for each puzzle and depth
    Csv,
    /// The boards at each depth, numbered as the OEIS wants them; for a family, row after row from 1
    BFile,
}

/// More boards than this are listed one a line, and not drawn.
const MOST_CELLS_DRAWN: usize = 2_000;

fn how_many(text: &str) -> Result<usize, &'static str> {
    if text == "all" { Ok(usize::MAX) } else { text.parse().map_err(|_| "write a whole number, or `all`") }
}

/// The counts of one census after another.
struct Counts {
    format: Format,
    table: Table,
    /// The number of a b-file's next line.
    index: usize,
}

impl Counts {
    fn add(&mut self, name: &str, census: &Census, output: &mut Output) -> Done {
        for (depth, boards) in census.depths.iter().enumerate() {
            let paths = census.minimal_trees.as_ref().zip(census.shortest_sequences.as_ref());
            let paths = paths.into_iter().flat_map(|(trees, all)| [json!(trees[depth]), json!(all[depth].to_string())]);
            match self.format {
                Format::Csv => self
                    .table
                    .add([json!(name), json!(depth), json!(boards)].into_iter().chain(paths).collect(), output),
                Format::BFile => output.line(format_args!("{} {boards}", self.index)),
            }?;
            self.index += 1;
        }
        Ok(())
    }
}

pub(super) fn run(arguments: &Arguments, member: Option<&Member>, output: &mut Output) -> Done<Exit> {
    let mut names = Vec::new();
    super::tabulate::expand(&arguments.question.puzzle.puzzle, &mut names)?;
    if arguments.format.is_some() && (output.is_json || arguments.question.boards.is_some()) {
        return Err(Error::input("`--format` gives one table, of whole puzzles")
            .with_help("leave out `--json` and `--boards`")
            .into());
    } else if names.len() > 1 && (member.is_some() || arguments.question.resources.work_dir.is_some()) {
        return Err(Error::input("a work folder, like a job of several ranks, holds one census")
            .with_help("name one puzzle")
            .into());
    }
    let columns = ["puzzle", "depth", "boards", "minimal_trees", "shortest_sequences"];
    let table = || Table::new(TableFormat::Csv, columns[..if arguments.paths { 5 } else { 3 }].into());
    let mut counts =
        arguments.format.map(|format| Counts { format, table: table(), index: usize::from(names.len() > 1) });
    for name in names {
        let mut question = arguments.question.clone();
        question.puzzle.puzzle = name;
        // A row that is cut short would shift all that follow it.
        match of_one(arguments, &question, member, counts.as_mut(), output)? {
            Exit::Answered => output.flush()?,
            exit => return Ok(exit),
        }
    }
    Ok(Exit::Answered)
}

fn of_one(
    arguments: &Arguments,
    question: &Question,
    member: Option<&Member>,
    mut counts: Option<&mut Counts>,
    output: &mut Output,
) -> Done<Exit> {
    let (work_dir, team) = (&arguments.question.resources.work_dir, member.map(Member::team).unwrap_or_default());
    let &Arguments { paths, max_depth, up_to_symmetry, winning, diameter, to_goal, .. } = arguments;
    // Only the first rank has standard input, and one that went on to the next board would lose step with the others.
    if team.size() > 1
        && (question.boards.is_some() || question.board.iter().chain(&question.puzzle.goal).any(|name| name == "-"))
    {
        return Err(Error::input("several ranks take neither a list of boards nor standard input")
            .with_help("name one board, or its file")
            .into());
    }
    for_each_board(question, output, |job, output| {
        if job.number.is_some() && (work_dir.is_some() || team.size() > 1) {
            return Err(Error::input("a work folder, like a job of several ranks, holds one census")
                .with_help("name one board")
                .into());
        }
        let mut options = CensusOptions::default();
        (options.work_dir, options.team, options.from) = (work_dir.clone(), team.clone(), job.board.cloned());
        (options.paths, options.up_to_symmetry, options.winning) = (paths, up_to_symmetry, winning);
        (options.max_depth, options.diameter, options.to_goal) = (max_depth, diameter, to_goal);
        (options.hardest, options.verify) = (arguments.hardest.unwrap_or(options.hardest), arguments.verify);
        let began = Instant::now();
        let limits = member.map_or_else(|| job.watch.limits.clone(), |member| member.limits(&job.watch.limits));
        let census = job.watch.during(|| job.puzzle.census(&options, &limits))?;
        if !team.leads() {
            return Ok(Exit::Answered);
        }
        let seconds = began.elapsed().as_secs_f64();
        if let Some(counts) = &mut counts {
            counts.add(&question.puzzle.puzzle, &census, output)?;
        } else if output.is_json {
            output.json(&census)?;
        } else {
            job.number.map_or(Ok(()), |number| {
                output.write(format_args!("{}{number}: ", if number > 1 { "\n" } else { "" }))
            })?;
            print(job.puzzle, (&options, arguments.hardest.is_some()), &census, seconds, output)?;
        }
        let Some(reason) = &census.stopped else { return Ok(Exit::Answered) };
        output.flush()?;
        let cure = match work_dir {
            Some(_) if !paths => "the same command goes on from there",
            _ => "allow more with `--memory`, `--work-dir` or `--time-limit`, or ask for less with `--max-depth`",
        };
        let help = match census.complete {
            true => format!(
                "the table is whole, and only the {} is missing",
                if diameter && census.diameter.is_none() { "diameter" } else { "second count" }
            ),
            false => format!("the table is exact up to depth {}; {cure}", census.max_depth),
        };
        complain(&Error::limit(reason.clone()).with_help(help));
        Ok(Exit::Stopped)
    })
}

fn print(
    puzzle: &Puzzle,
    (options, wants_list): (&CensusOptions, bool),
    census: &Census,
    seconds: f64,
    output: &mut Output,
) -> Done {
    if census.states == 0 {
        return output.line(format_args!("{}no board from here can reach the goal", title(puzzle)));
    }
    let noun = if options.winning { "winning board" } else { "board" };
    let boards = counted(census.states, noun) + if options.up_to_symmetry { " up to symmetry" } else { "" };
    let moves = counted(census.max_depth, "move");
    let is_outward = !options.to_goal && (options.from.is_some() || puzzle.rules.counts_from_start());
    let origin = if is_outward { "the start" } else { "the goal" };
    let headline = match census.complete {
        true => format!("{boards}, at most {moves} from {origin}"),
        false => format!("{boards} within {moves} of {origin}; there may be more beyond"),
    };
    output.line(style(format!("{}{headline}", title(puzzle))).bold())?;
    if let Some(dead) = census.dead.filter(|&dead| dead > 0) {
        output.line(format_args!("{} can be reached, but not solved.", counted(dead, "further board")))?;
    }
    if let Some(diameter) = census.diameter {
        output.line(format_args!("The diameter is {diameter}: no board is further than that from any other."))?;
    }
    if census.verified == Some(true) {
        output.line("A second count, by another method, agrees.")?;
    }
    table(census, output)?;

    let is_drawn = census.hardest.len() * puzzle.cells() <= MOST_CELLS_DRAWN && census.hardest.len() <= 12;
    if !census.hardest.is_empty() && (is_drawn || wants_list) {
        let count = census.depths[census.max_depth];
        let which = if census.complete && !is_outward { "The hardest" } else { "The farthest" };
        let shown = if count > census.hardest.len() as u64 {
            format!("{} of {}", census.hardest.len(), counted(count, "board"))
        } else {
            counted(count, "board")
        };
        output.line(format_args!("\n{which}: {shown} at depth {}", census.max_depth))?;
        let boards: Vec<_> = census.hardest.iter().map(|board| (String::new(), board)).collect();
        match is_drawn {
            true => side_by_side(&Artist::new(puzzle).panels(&boards, false), output),
            false => census.hardest.iter().try_for_each(|board| output.line(board)),
        }?;
    }
    if let Some(path) = census.path.as_ref().filter(|path| !path.moves.is_empty()) {
        output.line(if is_outward {
            "\nA shortest way to that depth:"
        } else {
            "\nA shortest solution of the first:"
        })?;
        Game::new(puzzle, &path.board, &path.moves).print(output)?;
    }
    output.line(style(format!("\n{seconds:.2} s: {}", census.method)).dim())
}

fn table(census: &Census, output: &mut Output) -> Done {
    let mut columns: Vec<(&str, Vec<String>)> = vec![
        ("depth", (0..census.depths.len()).map(|depth| depth.to_string()).collect()),
        ("boards", census.depths.iter().map(grouped).collect()),
    ];
    columns.extend(census.minimal_trees.as_ref().map(|counts| ("minimal trees", counts.iter().map(grouped).collect())));
    columns.extend(
        census.shortest_sequences.as_ref().map(|counts| ("shortest sequences", counts.iter().map(grouped).collect())),
    );
    let widths: Vec<usize> = columns
        .iter()
        .map(|(heading, cells)| cells.iter().map(String::len).fold(heading.len(), usize::max) + 2)
        .collect();
    let row =
        |cells: Vec<&str>| cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect::<String>();
    output.line(format_args!("\n{}", style(row(columns.iter().map(|column| column.0).collect())).dim()))?;

    let room = output.width.saturating_sub(widths.iter().sum::<usize>() + 3).clamp(1, LONGEST_BAR);
    let most = census.depths.iter().copied().max().unwrap_or(1) as f64;
    for (depth, &count) in census.depths.iter().enumerate() {
        let eighths = (count as f64 / most * (8 * room) as f64).ceil() as usize;
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        output.line(format_args!(
            "{}  {}",
            row(columns.iter().map(|column| column.1[depth].as_str()).collect()),
            style(bar).cyan()
        ))?;
    }
    Ok(())
}
