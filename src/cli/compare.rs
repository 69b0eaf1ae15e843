//! The `compare` command.

use std::rc::Rc;

use clap::Args;
use serde_json::json;

use super::exit::Exit;
use super::inputs::{for_each_board, start_of};
use super::options::{Question, named};
use super::output::{Done, Output};
use super::tables::{Table, TableFormat};
use super::watch::{Watch, is_interrupted};
use crate::{Algorithm, Error, Heuristic, Puzzle, SolveOptions};

const COLUMNS: [&str; 9] =
    ["algorithm", "heuristic", "weight", "solved", "mean_length", "mean_nodes", "most_held", "seconds", "method"];
/// For each board, unless the user gives a limit. A weak search may never end.
const USUAL_TIME: std::time::Duration = std::time::Duration::from_secs(10);

#[derive(Args)]
pub(super) struct Arguments {
    /// The searches to compare
    #[arg(long, value_delimiter = ',', default_value = "a-star,ida-star,weighted-a-star,greedy", value_parser = named(&Algorithm::NAMES[1..]))]
    algorithm: Vec<Algorithm>,
    /// What guides them [default: all that suit the puzzle]
    #[arg(long, value_delimiter = ',', value_parser = named(&Heuristic::NAMES[1..]))]
    heuristic: Vec<Heuristic>,
    /// For weighted-a-star: how many times the estimate counts
    #[arg(long, value_name = "W", value_delimiter = ',', default_value = "2")]
    weight: Vec<f64>,
    /// How to print the table
    #[arg(long, value_enum, default_value_t = TableFormat::Text)]
    format: TableFormat,
    #[command(flatten)]
    question: Question,
}

impl Arguments {
    fn searches(&self, puzzle: &Puzzle) -> Vec<SolveOptions> {
        let usual = [Heuristic::Hamming, Heuristic::Manhattan, Heuristic::LinearConflict, Heuristic::Pdb];
        let usual = usual.into_iter().filter(|&it| it != Heuristic::LinearConflict || puzzle.rectangle().is_some());
        let heuristics = if self.heuristic.is_empty() { usual.collect() } else { self.heuristic.clone() };
        let mut searches = Vec::new();
        for &algorithm in &self.algorithm {
            let weights = if algorithm == Algorithm::WeightedAStar {
                self.weight.iter().copied().map(Some).collect()
            } else {
                vec![None]
            };
            for &heuristic in if algorithm == Algorithm::Uniform { &[Heuristic::Auto] } else { &heuristics[..] } {
                for &weight in &weights {
                    let mut options = SolveOptions::default();
                    (options.algorithm, options.heuristic, options.weight) = (algorithm, heuristic, weight);
                    searches.push(options);
                }
            }
        }
        searches
    }
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Done<Exit> {
    let (mut puzzle, mut boards) = (None::<Rc<Puzzle>>, Vec::new());
    let exit = for_each_board(&arguments.question, output, |job, _| {
        if job.puzzle.cells() != puzzle.get_or_insert_with(|| Rc::clone(job.puzzle)).cells() {
            return Err(Error::input("this board has another size than the first")
                .with_help("compare each size by itself")
                .into());
        }
        boards.push(job.board.map_or_else(|| start_of(job.puzzle), Ok)?.clone());
        Ok(Exit::Answered)
    })?;
    let (Some(puzzle), watch) = (puzzle, Watch::new(&arguments.question.resources)?) else { return Ok(exit) };
    let limits = watch.limits.clone().time(watch.limits.time.unwrap_or(USUAL_TIME));
    let (searches, mut table) = (arguments.searches(&puzzle), Table::new(arguments.format, COLUMNS.into()));
    searches.iter().try_for_each(|options| puzzle.solver(&limits).with_options(options).map(drop))?;
    for options in searches.iter().take_while(|_| !is_interrupted()) {
        let mut row = json!(watch.during(|| puzzle.trial(&boards, options, &limits))?);
        let heuristic = (options.heuristic != Heuristic::Auto).then(|| options.heuristic.to_string());
        (row["algorithm"], row["heuristic"], row["weight"]) =
            (json!(options.algorithm.to_string()), json!(heuristic), json!(options.weight));
        table.add(COLUMNS.map(|column| row[column].take()).into(), output)?;
        output.flush()?;
    }
    table.flush(output).map(|()| exit)
}
