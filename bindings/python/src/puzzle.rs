//! Puzzles and solvers. A board crosses over as the text that answers write.

use std::path::PathBuf;
use std::sync::Mutex;

use movespace::{
    Board, CensusOptions, Difficulty, GenerateOptions, Level, Pack, Section, SimulateOptions, SolveOptions,
};
use pyo3::prelude::*;
use serde_json::json;

use crate::watch::{Watch, lock};
use crate::{Outcome, bridge};

fn text(answer: impl serde::Serialize) -> String {
    json!(answer).to_string()
}

#[pyclass(frozen, module = "movespace._native")]
pub struct Puzzle(movespace::Puzzle);

impl Puzzle {
    fn written(&self, board: Option<&str>) -> movespace::Result<Option<Board>> {
        board.map(|board| bridge::written_board(&self.0, board)).transpose()
    }
}

#[pymethods]
impl Puzzle {
    #[staticmethod]
    fn load(py: Python<'_>, name: PathBuf) -> Outcome<Self> {
        Ok(Self(py.detach(|| movespace::Puzzle::load(name))?))
    }

    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> Outcome<Self> {
        Ok(Self(py.detach(|| bridge::parse(text))?))
    }

    fn changed(
        &self,
        moves: Option<Vec<String>>,
        goals: Vec<String>,
        empty: Option<Vec<usize>>,
        finish: Option<usize>,
        metric: Option<&str>,
    ) -> Outcome<Self> {
        let puzzle = self.0.clone();
        let puzzle = moves.iter().try_fold(puzzle, |puzzle, moves| puzzle.with_moves(moves))?;
        let puzzle = puzzle.with_goals(&goals)?;
        let puzzle = empty.iter().try_fold(puzzle, |puzzle, cells| puzzle.with_empty(cells))?;
        let puzzle = finish.into_iter().try_fold(puzzle, movespace::Puzzle::with_finish)?;
        Ok(Self(metric.into_iter().try_fold(puzzle, |puzzle, metric| puzzle.with_metric(metric.parse()?))?))
    }

    fn describe(&self) -> String {
        text(bridge::describe(&self.0))
    }

    fn to_toml(&self) -> Outcome<String> {
        Ok(self.0.check_one_goal().map(|()| self.0.to_toml())?)
    }

    fn to_tws(&self) -> Outcome<String> {
        Ok(self.0.to_tws()?)
    }

    fn board(&self, text: &str) -> Outcome<String> {
        Ok(self.0.board(text)?.to_string())
    }

    fn scramble(&self, py: Python<'_>, moves: &str) -> Outcome<String> {
        Ok(py.detach(|| self.0.scramble(moves))?.to_string())
    }

    fn replay(&self, py: Python<'_>, board: &str, moves: &str) -> Outcome<String> {
        Ok(py.detach(|| self.0.replay(&bridge::written_board(&self.0, board)?, moves).map(text))?)
    }

    fn picture(&self, board: Option<&str>) -> Outcome<String> {
        Ok(bridge::picture(&self.0, self.written(board)?.as_ref())?)
    }

    fn census(
        &self,
        py: Python<'_>,
        watch: &Watch,
        board: Option<&str>,
        switches: [bool; 6],
        numbers: (Option<usize>, usize),
        work_dir: Option<PathBuf>,
    ) -> Outcome<String> {
        let mut options = CensusOptions::default();
        [options.paths, options.up_to_symmetry, options.winning, options.diameter, options.to_goal, options.verify] =
            switches;
        (options.max_depth, options.hardest) = numbers;
        (options.from, options.work_dir) = (self.written(board)?, work_dir);
        watch.run(py, || self.0.census(&options, &watch.limits).map(text))
    }

    fn components(&self, py: Python<'_>, watch: &Watch) -> Outcome<String> {
        watch.run(py, || self.0.components(&watch.limits).map(text))
    }

    fn network(&self, py: Python<'_>, watch: &Watch, board: Option<&str>, max_depth: Option<usize>) -> Outcome<String> {
        let board = self.written(board)?;
        watch.run(py, || Ok(bridge::network(&self.0, board.as_ref(), max_depth, &watch.limits)?.to_string()))
    }

    fn simulate(
        &self,
        py: Python<'_>,
        watch: &Watch,
        board: Option<&str>,
        player: &str,
        numbers: [u64; 3],
    ) -> Outcome<String> {
        let (board, mut options) = (self.written(board)?, SimulateOptions::default());
        (options.player, [options.runs, options.max_moves, options.seed]) = (player.parse()?, numbers);
        watch.run(py, || self.0.simulate(board.as_ref(), &options, &watch.limits).map(text))
    }

    fn generate(
        &self,
        py: Python<'_>,
        watch: &Watch,
        difficulty: (String, usize, usize),
        switches: [bool; 6],
        choice: (Vec<String>, Option<String>, Option<usize>),
        numbers: (usize, u64),
    ) -> Outcome<String> {
        let (mut options, (kind, first, last)) = (GenerateOptions::default(), difficulty);
        options.difficulty = match &*kind {
            "depth" => Difficulty::Depths(first..=last),
            "pegs" => Difficulty::Pegs(first..=last),
            "hardest" => Difficulty::Hardest,
            "unsolvable" => Difficulty::Unsolvable,
            _ => Difficulty::Any,
        };
        [
            options.rising,
            options.one_solution,
            options.up_to_symmetry,
            options.scrambles,
            options.curve,
            options.discover,
        ] = switches;
        ((options.conditions, options.sort, options.apart), (options.count, options.seed)) = (choice, numbers);
        watch.run(py, || self.0.generate(&options, &watch.limits).map(text))
    }

    fn profile(&self, py: Python<'_>, watch: &Watch) -> Outcome<String> {
        watch.run(py, || self.0.profile(&watch.limits).map(text))
    }

    fn trial(&self, py: Python<'_>, watch: &Watch, boards: Vec<String>, search: Search) -> Outcome<String> {
        let boards = boards.iter().map(|board| bridge::written_board(&self.0, board)).collect::<Result<Vec<_>, _>>()?;
        let options = solve_options(search)?;
        watch.run(py, || self.0.trial(&boards, &options, &watch.limits).map(text))
    }
}

type Search = (String, String, bool, bool, Option<usize>, Option<usize>, Vec<String>, Option<f64>);

fn solve_options((algorithm, heuristic, quick, trace, at_most, slack, free, weight): Search) -> Outcome<SolveOptions> {
    let mut options = SolveOptions::default();
    (options.algorithm, options.heuristic, options.weight) = (algorithm.parse()?, heuristic.parse()?, weight);
    (options.quick, options.trace, options.at_most, options.slack, options.free) = (quick, trace, at_most, slack, free);
    Ok(options)
}

/// `source` is the text of a pack, or else its path.
#[pyfunction]
pub fn rate_pack(py: Python<'_>, watch: &Watch, source: &str) -> Outcome<String> {
    let limits = &watch.limits;
    let read = || if source.contains('\n') { Pack::from_toml(source, limits) } else { Pack::load(source, limits) };
    watch.run(py, || read()?.rate(limits).map(text))
}

/// A level is its puzzle, its board, its length and whether that is proved.
#[pyfunction]
pub fn pack(name: Option<String>, levels: Vec<(Py<Puzzle>, String, usize, bool)>) -> Outcome<String> {
    let mut pack = Pack::default();
    pack.name = name;
    for run in levels.chunk_by(|a, b| a.0.is(&b.0)) {
        let puzzle = &run[0].0.get().0;
        let level = |(_, board, length, optimal): &(_, String, _, _)| {
            bridge::written_board(puzzle, board).map(|board| Level::new(board, *length, *optimal))
        };
        pack.puzzles.push(Section::new(puzzle.clone(), run.iter().map(level).collect::<Result<_, _>>()?));
    }
    Ok(pack.to_toml())
}

#[pyclass(frozen, module = "movespace._native")]
pub struct Solver {
    puzzle: Py<Puzzle>,
    #[pyo3(get)]
    watch: Py<Watch>,
    solver: Mutex<movespace::Solver>,
}

impl Solver {
    fn ask<T: serde::Serialize>(
        &self,
        py: Python<'_>,
        board: &str,
        question: impl FnOnce(&mut movespace::Solver, &Board) -> movespace::Result<T> + Send,
    ) -> Outcome<String> {
        let board = bridge::written_board(&self.puzzle.get().0, board)?;
        self.watch.get().run(py, || question(&mut lock(&self.solver), &board).map(text))
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new(puzzle: Py<Puzzle>, watch: Py<Watch>, search: Search) -> Outcome<Self> {
        let solver = puzzle.get().0.solver(&watch.get().limits).with_options(&solve_options(search)?)?.into();
        Ok(Self { puzzle, watch, solver })
    }

    fn set_time_limit(&self, seconds: Option<f64>) {
        lock(&self.solver)
            .set_time_limit(seconds.and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok()));
    }

    fn solve(&self, py: Python<'_>, board: &str, limit: Option<usize>) -> Outcome<String> {
        let Some(limit) = limit else { return self.ask(py, board, movespace::Solver::solve) };
        self.ask(py, board, |solver, board| {
            let mut solutions = solver.solutions(board)?;
            let (mut answer, mut sequences) = (json!(solutions.first()), Vec::new());
            let is_complete = loop {
                match solutions.next() {
                    Some(Ok(moves)) if sequences.len() < limit => sequences.push(moves.join(" ")),
                    Some(Err(error)) if error.kind() != movespace::ErrorKind::Limit => return Err(error),
                    last => break last.is_none(),
                }
            };
            (answer["sequences"], answer["complete"]) = (sequences.into(), is_complete.into());
            Ok(answer)
        })
    }

    fn count(&self, py: Python<'_>, board: &str) -> Outcome<String> {
        self.ask(py, board, movespace::Solver::count)
    }

    fn check(&self, py: Python<'_>, board: &str) -> Outcome<String> {
        self.ask(py, board, movespace::Solver::check)
    }

    fn rate(&self, py: Python<'_>, board: &str) -> Outcome<String> {
        self.ask(py, board, movespace::Solver::rate)
    }
}
