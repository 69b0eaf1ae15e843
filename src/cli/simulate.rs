//! The `simulate` command.

use std::ops::RangeInclusive;

use clap::Args;
use console::style;
use present::report::{describe_games, percent};
use task::words::{counted, grouped};

use super::drawing::Game;
use super::exit::Exit;
use super::inputs::{Job, for_each_board, start_of};
use super::options::{Question, named, positive, span};
use super::output::{Done, Output};
use super::solve::heading;
use super::tables::{Table, TableFormat};
use crate::{Error, Player, SimulateOptions, Simulation};

const MOST_LENGTHS: usize = 10_000;
const PATIENCE_WITH_CHECK: std::time::Duration = std::time::Duration::from_millis(500);

#[derive(Args)]
pub(super) struct Arguments {
    /// Who plays. With no board, greedy starts from the hardest
    #[arg(long, default_value = "random", value_parser = named(&Player::NAMES))]
    player: Player,
    /// How many games
    #[arg(long, value_name = "N", default_value = "1000", value_parser = positive)]
    runs: usize,
    /// A game is unfinished after this many moves; a range like 3..12 gives a row for each
    #[arg(long, value_name = "M", default_value = "1000000", value_parser = span)]
    max_moves: RangeInclusive<usize>,
    /// The same seed gives the same games
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    question: Question,
}

pub(super) fn simulate(arguments: &Arguments, output: &mut Output) -> Done<Exit> {
    let (&Arguments { player, runs, seed, .. }, lengths) = (arguments, &arguments.max_moves);
    if lengths.end() - lengths.start() >= MOST_LENGTHS {
        return Err(Error::input(format!("that is more than {} rows", grouped(MOST_LENGTHS)))
            .with_help("give `--max-moves` one number, or a shorter range")
            .into());
    }
    let mut options = SimulateOptions::default();
    (options.player, options.runs, options.max_moves, options.seed) =
        (player, runs as u64, *lengths.end() as u64, seed);
    for_each_board(&arguments.question, output, |job, output| {
        let board = match job.board.or(job.puzzle.start()) {
            None if player != Player::Greedy => Some(start_of(job.puzzle)?),
            board => board,
        };
        // A player cannot know, but the user should. This is not worth a search.
        let check = board
            .filter(|_| !job.puzzle.rules.is_solitaire())
            .map(|board| job.puzzle.solver(&job.watch.limits.clone().time(PATIENCE_WITH_CHECK)).check(board));
        if let Some(check) = check.and_then(Result::ok).filter(|check| check.solvable == Some(false)) {
            super::output::note(&format!("this board has no solution: {}", check.reason));
        }
        let games = job.watch.during(|| job.puzzle.simulate(board, &options, &job.watch.limits))?;
        let rows: Vec<Simulation> = lengths.clone().map(|length| games.within(length as u64)).collect();
        if output.is_json {
            rows.iter().try_for_each(|row| output.json(row))?;
        } else {
            let name = Player::NAMES[player as usize].0;
            let origin = if board.is_some() { "" } else { ", from the hardest boards" };
            output.line(
                style(format!("{}{} of the {name} player{origin}", heading(job), counted(games.runs, "game"))).bold(),
            )?;
            print(job, &rows, &games, output)?;
        }
        output.flush()?;
        games
            .stopped
            .inspect(|reason| {
                super::output::complain(
                    &Error::limit(reason)
                        .with_help("the figures are for the games that ended, which favours short ones"),
                )
            })
            .map_or(Ok(Exit::Answered), |_| Ok(Exit::Stopped))
    })
}

fn print(job: &Job, rows: &[Simulation], games: &Simulation, output: &mut Output) -> Done {
    let mut table = Table::new(TableFormat::Text, vec!["moves", "solved", "looped", "unfinished"]).aligned_right();
    for row in rows {
        let share = |count: u64| {
            format!("{} {:>10}", grouped(count), format!("({})", percent(count as f64 / row.runs.max(1) as f64))).into()
        };
        table.add(
            vec![grouped(row.max_moves).into(), share(row.solved), share(row.looped), share(row.unfinished)],
            output,
        )?;
    }
    output.line("")?;
    table.flush(output)?;
    output.line(format_args!("\nThe player {}.", describe_games(games)))?;
    if !games.solutions_met.is_empty() && job.number.is_none() {
        output.line("\nThe shortest solutions that it met:")?;
    }
    for met in games.solutions_met.iter().filter(|_| job.number.is_none()) {
        let from =
            if job.board.or(job.puzzle.start()).is_some() { String::new() } else { format!("from {}: ", met.board) };
        let notation = Game::new(job.puzzle, &met.board, &met.moves).notation();
        output.line(format_args!(
            "  {}, {}: {from}{notation}",
            counted(met.length, "move"),
            counted(met.count, "time")
        ))?;
    }
    Ok(())
}
