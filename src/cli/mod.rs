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
    Census(census::Arguments),
    /// Find a shortest solution, or with --quick a short one
    Solve(solve::Arguments),
    /// Count the shortest solutions; for pegs, all solutions
    Count(Question),
    /// Play moves from a board, and show each board on the way
    Replay(replay::Arguments),
    /// Say whether a board can be solved, and why
    Check(Question),
    /// Count the sets of boards that can reach each other, and name the group
    Components(Whole),
    /// Tabulate several puzzles, or a whole family: their components, or how they play
    Tabulate(tabulate::Arguments),
    /// Tabulate how several algorithms and heuristics fare on a list of boards
    Compare(compare::Arguments),
    /// List the puzzles with one hole on small graphs
    Graphs(graphs::Arguments),
    /// Write the graph of boards and moves as DOT, GraphML, CSV or text
    Export(export::Arguments),
    /// Let a player who does not think ahead play many games
    Simulate(simulate::Arguments),
    /// Measure how hard a board is, or each level of a pack
    Rate(Question),
    /// Draw solvable levels, and write a pack of them
    Generate(generate::Generate),
    /// Check every level of a pack, and list them
    Pack(generate::Check),
    /// Write one web page about a puzzle or a pack
    Report(report::Arguments),
    /// Play a puzzle or a pack in the browser
    Play(play::Play),
    /// Write a puzzle or a pack as a static site
    Publish(play::Publish),
    /// List the built-in puzzles
    List,
    /// Print a puzzle as a puzzle file, for twsearch or GAP, or as a picture
    Show(catalogue::Show),
    /// Write a commented puzzle file to start from
    New(catalogue::New),
    /// List, build or clear the tables that are kept on disk
    Cache(cache::Arguments),
    /// Solve and generate sliding-tile files in the manner of dolovnyak/n-puzzle
    Npuzzle(npuzzle::Arguments),
    /// Print the script that completes these commands in a shell
    Completions(manual::Completions),
    /// Print the manual page, for `man -l -`
    Manual,
    /// Print the JSON Schema of a puzzle file, for editors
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
