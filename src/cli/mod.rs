//! The `movespace` command, for programs that carry it: arguments in, text or JSON out.

mod assets;
mod cache;
mod catalogue;
mod census;
mod compare;
mod drawing;
mod evidence;
mod exit;
mod export;
mod files;
mod generate;
mod graphs;
mod inputs;
mod manual;
mod member;
mod npuzzle;
mod options;
mod output;
mod play;
mod rate;
mod replay;
mod report;
mod server;
mod simulate;
mod sketches;
mod solve;
mod structure;
mod tables;
mod tabulate;
mod watch;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use exit::Exit;
use options::{Question, Whole};
use output::{Failure, Output};

use crate::{Error, Limits, Result};

pub use engine::machine::Transport;
pub use member::Member;

const EXAMPLES: &str = "\
Examples:
  movespace census tactile
  movespace solve tiles \"8 6 7/2 5 4/3 0 1\"
  movespace count golf-tee --empty 3
  movespace new mine.toml
  movespace play

Exit codes: 0 answered, 1 no solution, 2 bad input, 3 at a limit, 4 the system failed, 130 Ctrl-C.";

fn examples(lines: &[&str]) -> String {
    lines.iter().fold("Examples:".into(), |text, line| format!("{text}\n  movespace {line}"))
}

/// Exact answers for move puzzles: twisty puzzles, sliding tiles and blocks, stacks and peg solitaire.
#[derive(Parser)]
#[command(name = "movespace", version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line, one for each board
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Count the boards at each distance, and show the hardest
    #[command(after_help = examples(&["census tactile", "census pancake:4..8 --format csv"]))]
    Census(census::Arguments),
    /// Find a shortest solution, or with --quick a short one
    #[command(after_help = examples(&["solve tiles \"8 6 7/2 5 4/3 0 1\"", "solve cube --scramble \"R U F2 L\""]))]
    Solve(solve::Arguments),
    /// Count the shortest solutions; for pegs, all solutions
    #[command(after_help = examples(&["count golf-tee --empty 3"]))]
    Count(Question),
    /// Play moves from a board, and show each board on the way
    #[command(after_help = examples(&["replay tiles \"1 2 3/4 0 6/7 5 8\" \"U L\""]))]
    Replay(replay::Arguments),
    /// Say whether a board can be solved, and why
    #[command(after_help = examples(&["check tiles \"1 2 3/4 5 6/8 7 0\""]))]
    Check(Question),
    /// Count the sets of boards that can reach each other, and name the group
    #[command(after_help = examples(&["components tiles:4x4"]))]
    Components(Whole),
    /// Tabulate several puzzles, or a whole family: their components, or how they play
    #[command(after_help = examples(&["tabulate pancake:3..7 --depth", "tabulate hanoi:3..5 --design"]))]
    Tabulate(tabulate::Arguments),
    /// Tabulate how several algorithms and heuristics fare on a list of boards
    #[command(after_help = examples(&["compare tiles \"0 1 3/4 2 5/7 8 6\" --algorithm a-star,greedy"]))]
    Compare(compare::Arguments),
    /// List the puzzles with one hole on small graphs
    #[command(after_help = examples(&["graphs --vertices 3..5"]))]
    Graphs(graphs::Arguments),
    /// Write the graph of boards and moves as DOT, GraphML, CSV or text
    #[command(after_help = examples(&["export tiles:2x2 --format dot"]))]
    Export(export::Arguments),
    /// Let a player who does not think ahead play many games
    #[command(after_help = examples(&["simulate golf-tee --runs 10000"]))]
    Simulate(simulate::Arguments),
    /// Measure how hard a board is, or each level of a pack that is named in place of the puzzle
    #[command(after_help = examples(&["rate klotski", "rate tiles \"8 6 7/2 5 4/3 0 1\""]))]
    Rate(Question),
    /// Draw solvable levels, and write a pack of them
    #[command(after_help = examples(&["generate tiles:3x3 --depth 12 --count 5", "generate hanoi:4 --curve --count 8 --pack levels.toml"]))]
    Generate(generate::Generate),
    /// Check every level of a pack, and list them
    #[command(after_help = examples(&["pack levels.toml"]))]
    Pack(generate::Check),
    /// Write one web page about a puzzle or a pack
    #[command(after_help = examples(&["report tiles:2x3 -o report.html"]))]
    Report(report::Arguments),
    /// Play a puzzle or a pack in the browser
    #[command(after_help = examples(&["play", "play mine.toml"]))]
    Play(play::Play),
    /// Write a puzzle or a pack as a static site
    #[command(after_help = examples(&["publish levels.toml -o site"]))]
    Publish(play::Publish),
    /// List the built-in puzzles
    #[command(after_help = examples(&["list"]))]
    List,
    /// Print a puzzle as a puzzle file, for twsearch or GAP, or as a picture
    #[command(after_help = examples(&["show tactile", "show tactile --format picture"]))]
    Show(catalogue::Show),
    /// Write a commented puzzle file to start from
    #[command(after_help = examples(&["new mine.toml --rules blocks"]))]
    New(catalogue::New),
    /// List, build or clear the tables that are kept on disk
    ///
    /// MOVESPACE_CACHE names their folder, and MOVESPACE_CACHE_SIZE the most that it holds [default: 4G].
    #[command(after_help = examples(&["cache list"]))]
    Cache(cache::Arguments),
    /// Solve and generate sliding-tile files in the manner of dolovnyak/n-puzzle
    #[command(after_help = examples(&["npuzzle --generate 3"]))]
    Npuzzle(npuzzle::Arguments),
    /// Print the script that completes these commands in a shell
    ///
    /// Load it when the shell starts, as with: source <(movespace completions bash)
    #[command(after_help = examples(&["completions bash"]))]
    Completions(manual::Completions),
    /// Print the manual page, for `man -l -`
    #[command(after_help = examples(&["manual"]))]
    Manual,
    /// Print the JSON Schema of a puzzle file, for editors
    #[command(after_help = examples(&["schema"]))]
    Schema,
}

/// The limits that the command has when no flag is given. Unlike the library's, they keep tables in the user's cache.
pub fn usual_limits() -> Result<Limits> {
    Ok(Limits { cache: watch::usual_cache()?, ..Limits::default() })
}

/// Runs the command with these arguments, the program's name first, and gives its exit code.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    run_as(arguments.into_iter().collect(), None)
}

/// Like `run`, as one of several processes. After any code but 0, the caller must end the others.
pub fn run_as(arguments: Vec<OsString>, member: Option<&Member>) -> u8 {
    let leads = member.is_none_or(Member::leads);
    let arguments = match Arguments::try_parse_from(arguments.into_iter().map(options::shield_board)) {
        Ok(arguments) => arguments,
        Err(error) => {
            let _ = leads.then(|| error.print());
            return if leads { error.exit_code() as u8 } else { 0 };
        }
    };
    let mut output = Output::new(arguments.json);
    let result = match &arguments.command {
        Command::Census(arguments) => census::run(arguments, member, &mut output),
        _ if member.is_some() => Err(Error::input("only `census` runs on several machines")
            .with_help("use `movespace` for the other commands")
            .into()),
        Command::Solve(arguments) => solve::solve(arguments, &mut output),
        Command::Count(arguments) => solve::count(arguments, &mut output),
        Command::Replay(arguments) => replay::run(arguments, &mut output),
        Command::Cache(arguments) => cache::run(arguments, &mut output),
        Command::Npuzzle(arguments) => npuzzle::run(arguments, &mut output),
        Command::Check(arguments) => solve::check(arguments, &mut output),
        Command::Components(arguments) => structure::components(arguments, &mut output),
        Command::Tabulate(arguments) => tabulate::run(arguments, &mut output),
        Command::Compare(arguments) => compare::run(arguments, &mut output),
        Command::Graphs(arguments) => graphs::run(arguments, &mut output),
        Command::Export(arguments) => export::run(arguments, &mut output),
        Command::Simulate(arguments) => simulate::simulate(arguments, &mut output),
        Command::Rate(arguments) => rate::rate(arguments, &mut output),
        Command::Generate(arguments) => generate::generate(arguments, &mut output),
        Command::Pack(arguments) => generate::check(arguments, &mut output),
        Command::Report(arguments) => report::run(arguments, &mut output),
        Command::Play(arguments) => play::play(arguments, &mut output),
        Command::Publish(arguments) => play::publish(arguments, &mut output),
        Command::Completions(arguments) => manual::completions(arguments, Arguments::command(), &mut output),
        Command::Manual => manual::page(Arguments::command(), &mut output),
        Command::Schema => manual::schema(&mut output),
        Command::List => catalogue::list(&mut output),
        Command::Show(arguments) => catalogue::show(arguments, &mut output),
        Command::New(arguments) => catalogue::new(arguments, &mut output),
    };
    let exit = match result.and_then(|exit| output.flush().map(|()| exit)) {
        Ok(exit) => exit,
        // Whoever was reading has all that they want.
        Err(Failure::PipeClosed) => Exit::Answered,
        Err(Failure::Error(error)) => {
            member.inspect(|member| member.let_the_leader_speak());
            output::complain(&error);
            Exit::from(&error)
        }
    };
    (if watch::is_interrupted() { Exit::Interrupted } else { exit }) as u8
}
