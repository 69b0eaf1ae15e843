//! Figures for comparing puzzles, and for comparing searches.

use engine::{Limits, SolveOptions};
use serde::Serialize;
use task::{Board, Error, Result};

use crate::rate::Extras;
use crate::{CensusOptions, GenerateOptions, Outcome, Puzzle};

/// The levels that are drawn and rated.
const SAMPLE: usize = 200;

/// What a designer wants to know of a mechanic.
#[derive(Serialize)]
pub struct Profile {
    /// Those that can be solved.
    pub boards: u64,
    pub mean_depth: f64,
    pub max_depth: usize,
    pub dead_share: f64,
    /// These are of a sample. A tenth of it is below the low difficulty, and a tenth above the high one.
    pub one_solution_share: Option<f64>,
    pub low_difficulty: Option<f64>,
    pub median_difficulty: Option<f64>,
    pub high_difficulty: Option<f64>,
}

/// How one search fares on a list of boards. The means are over those that it solved.
#[derive(Serialize)]
pub struct Trial {
    pub method: String,
    pub solved: usize,
    pub mean_length: Option<f64>,
    pub mean_nodes: Option<f64>,
    pub most_held: u64,
    pub seconds: f64,
}

fn rounded(number: f64, digits: i32) -> f64 {
    (number * 10f64.powi(digits)).round() / 10f64.powi(digits) + 0.0
}

#[doc(hidden)]
impl Puzzle {
    pub fn profile(&self, limits: &Limits) -> Result<Profile> {
        let limits = &limits.shared();
        let options = CensusOptions { to_goal: self.rules.counts_from_start(), hardest: 0, ..CensusOptions::default() };
        let census = self.census(&options, limits)?;
        census.stopped.map_or(Ok(()), |reason| Err(Error::limit(reason)))?;
        let moves: f64 = census.depths.iter().zip(0..).map(|(&count, depth)| count as f64 * f64::from(depth)).sum();
        let (dead, mut solver) = (census.dead.unwrap_or(0), self.solver(limits));
        let (mut difficulties, mut single) = (Vec::new(), 0);
        let options = GenerateOptions { count: SAMPLE, ..GenerateOptions::default() };
        for level in if census.max_depth > 0 { self.generate(&options, limits)?.levels } else { Vec::new() } {
            let rating = solver.rate_with(&level.board, Extras::default())?;
            difficulties.push(rating.difficulty.ok_or_else(|| Error::limit(rating.reason.unwrap_or_default()))?);
            single += usize::from(rating.solutions == Some(1u8.into()));
        }
        difficulties.sort_by(f64::total_cmp);
        let at_tenth = |tenth: usize| difficulties.get(difficulties.len() * tenth / 10).copied();
        Ok(Profile {
            boards: census.states,
            mean_depth: rounded(moves / census.states.max(1) as f64, 2),
            max_depth: census.max_depth,
            dead_share: rounded(dead as f64 / (dead + census.states).max(1) as f64, 3),
            one_solution_share: at_tenth(0).map(|_| rounded(single as f64 / difficulties.len() as f64, 3)),
            low_difficulty: at_tenth(1),
            median_difficulty: at_tenth(5),
            high_difficulty: at_tenth(9),
        })
    }

    /// Every board gets the same tables, and the time to build them is not counted.
    pub fn trial(&self, boards: &[Board], options: &SolveOptions, limits: &Limits) -> Result<Trial> {
        let mut options = options.clone();
        options.fixes_tables = true;
        let mut solver = self.solver(limits).with_options(&options)?;
        if options.heuristic == engine::Heuristic::Pdb {
            boards.first().map(|board| solver.solve(board)).transpose()?;
        }
        let (began, mut method, mut held) = (engine::machine::now(), String::new(), 0);
        let (mut solved, mut moves, mut nodes) = (0, 0, 0);
        for board in boards {
            let solution = solver.solve(board)?;
            let work = solution.work.unwrap_or_default();
            held = work.most_nodes_held.max(held);
            if let Some(length) = solution.length.filter(|_| solution.outcome == Outcome::Solved) {
                (solved, moves, nodes) = (solved + 1, moves + length, nodes + work.nodes_expanded);
                method = if length > 0 { work.method } else { method };
            }
        }
        let mean = |sum: f64| (solved > 0).then(|| rounded(sum / solved as f64, 2));
        let seconds = rounded((engine::machine::now() - began).as_secs_f64(), 3);
        Ok(Trial {
            method,
            solved,
            mean_length: mean(moves as f64),
            mean_nodes: mean(nodes as f64),
            most_held: held,
            seconds,
        })
    }
}
