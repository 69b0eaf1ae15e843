//! The command line: arguments in, text or JSON out.

mod arguments;
mod assets;
mod cache;
mod catalogue;
mod census;
mod drawing;
mod export;
mod files;
mod generate;
mod graphs;
mod inputs;
mod manual;
mod member;
mod npuzzle;
mod output;
mod play;
mod replay;
mod report;
mod server;
mod simulate;
mod solve;
mod structure;
mod tables;
mod watch;

use std::ffi::OsString;

use clap::Parser;

pub use crate::machine::Transport;
use crate::{Error, ErrorKind, Outcome};
pub(crate) use arguments::size;
use arguments::{Arguments, Command};
pub(crate) use cache::configured as usual_cache;
pub use member::Member;
use output::{Failure, Output};

/// Exit codes. With several boards, the highest is given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Answered = 0,
    NoSolution = 1,
    BadInput = 2,
    Stopped = 3,
    SystemFailed = 4,
    /// What shells give a command that Ctrl-C ended.
    Interrupted = 130,
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Input => Self::BadInput,
            ErrorKind::Limit => Self::Stopped,
            ErrorKind::System => Self::SystemFailed,
        }
    }
}

impl From<Outcome> for Exit {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Solved => Self::Answered,
            Outcome::Unsolvable => Self::NoSolution,
            Outcome::Stopped => Self::Stopped,
        }
    }
}

/// Runs the command with these arguments, the program's name first, and gives its exit code.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    run_as(arguments.into_iter().collect(), None)
}

/// Like `run`, as one of several processes. After any code but 0, the caller must end the others.
pub fn run_as(arguments: Vec<OsString>, member: Option<&Member>) -> u8 {
    let leads = member.is_none_or(Member::leads);
    let arguments = match Arguments::try_parse_from(arguments.into_iter().map(arguments::shield_board)) {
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
        Command::Tabulate(arguments) => structure::tabulate(arguments, &mut output),
        Command::Graphs(arguments) => graphs::run(arguments, &mut output),
        Command::Export(arguments) => export::run(arguments, &mut output),
        Command::Simulate(arguments) => simulate::simulate(arguments, &mut output),
        Command::Rate(arguments) => simulate::rate(arguments, &mut output),
        Command::Generate(arguments) => generate::generate(arguments, &mut output),
        Command::Pack(arguments) => generate::check(arguments, &mut output),
        Command::Report(arguments) => report::run(arguments, &mut output),
        Command::Play(arguments) => play::play(arguments, &mut output),
        Command::Publish(arguments) => play::publish(arguments, &mut output),
        Command::Completions(arguments) => manual::completions(arguments, &mut output),
        Command::Manual => manual::page(&mut output),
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
