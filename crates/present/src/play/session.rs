//! The requests, and their answers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use answers::roots::model_board;
use answers::{Extras, Level, Outcome, Puzzle, Solution, Solver};
use engine::Limits;
use serde::Deserialize;
use serde_json::{Value, json};
use task::{Board, Error, Result};

use super::canvas::Canvas;
use super::deal::{Grade, deal};
use super::position::{Offer, Position};
use super::progress::Progress;
use super::scene::{Scene, check_size, picture};
use super::site::level_id;
use super::workshop;

/// How long a shortest solution is looked for, and then any solution.
const SEARCHES: [(bool, Duration); 3] =
    [(false, Duration::from_secs(4)), (true, Duration::from_secs(3)), (true, Duration::from_secs(20))];
const LONG: Duration = Duration::from_secs(20);
const CENSUS_TIME: Duration = Duration::from_secs(5);
const MEASURE_TIME: Duration = Duration::from_secs(3);
const DISCOVERY_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Deserialize, PartialEq)]
struct Source {
    source: String,
    goal: Option<String>,
}

#[derive(Deserialize)]
struct Game {
    puzzle: Source,
    board: String,
    #[serde(default)]
    steps: Vec<usize>,
}

/// `web/app/types.d.ts` describes the same, and the answers.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Version {},
    /// With no board: the start, or else the goal.
    Open {
        puzzle: Source,
        board: Option<String>,
    },
    /// The board that a text is, or else that its moves make.
    Read {
        puzzle: Source,
        text: String,
    },
    Position(Game),
    Solve(Game),
    Check(Game),
    Deal {
        puzzle: Source,
        /// Where boards bring their own pieces: one with those to deal.
        board: Option<String>,
        grade: Grade,
        seed: u64,
    },
    Census {
        puzzle: Source,
    },
    Measure(Game),
    Discover {
        puzzle: Source,
        seed: u64,
    },
    Canvas {
        puzzle: Source,
    },
    Paint {
        source: String,
        boards: BTreeMap<String, String>,
    },
    Pack {
        name: String,
        levels: Vec<workshop::Collected>,
    },
    Save {
        progress: Progress,
    },
    /// Adds what a code holds to what there is.
    Restore {
        code: String,
        progress: Progress,
    },
}

/// Answers requests, and keeps the last puzzle's tables for the next.
pub struct Session {
    limits: Limits,
    last: Option<(Source, Arc<Puzzle>)>,
    solver: Option<Solver>,
}

impl Session {
    /// Each request has a time limit of its own.
    pub fn new(limits: Limits) -> Self {
        Self { limits, last: None, solver: None }
    }

    /// JSON for JSON. A failure is an object with `error`.
    pub fn answer(&mut self, request: &[u8], cancel: Option<Arc<AtomicBool>>) -> String {
        self.limits.cancel = cancel;
        let request = serde_json::from_slice(request)
            .map_err(|error| Error::input(format!("this is not a request: {error}")).with_help("reload the page"));
        request.and_then(|request| self.dispatch(request)).unwrap_or_else(|error| failure(&error)).to_string()
    }

    fn dispatch(&mut self, request: Request) -> Result<Value> {
        Ok(match request {
            Request::Version {} => json!({ "sources": super::SOURCES }),
            Request::Open { puzzle, board } => {
                let puzzle = self.puzzle(puzzle)?;
                let board = match board {
                    Some(board) => puzzle.board(&board)?,
                    None => puzzle.start().cloned().map_or_else(|| model_board(&puzzle), Ok)?,
                };
                let (puzzle, board) = pose(&puzzle, &board)?;
                let (scene, id) = (Scene::new(&puzzle, &board.legend), level_id(&puzzle, &board));
                json!({ "scene": scene, "id": id, "board": board, "picture": picture(&board), "notes": puzzle.notes(),
                    "solved": puzzle.goal.accepts(&board.cells), "canDiscover": puzzle.rules.grid().is_some() })
            }
            Request::Read { puzzle, text } => json!({ "board": read(&*self.puzzle(puzzle)?, &text)? }),
            Request::Position(game) => json!(self.position(game)?.1),
            Request::Solve(game) => {
                let (puzzle, position) = self.position(game)?;
                let solution = self.solve(&puzzle, &position.board)?;
                let moves = Offer::each(&puzzle, &position.board, solution.moves.as_deref().unwrap_or_default());
                let outcome = if solution.moves.is_some() { Outcome::Solved } else { solution.outcome };
                json!({ "outcome": outcome, "length": solution.length, "optimal": solution.optimal, "moves": moves,
                    "reason": solution.reason })
            }
            Request::Check(game) => {
                let (puzzle, position) = self.position(game)?;
                json!(self.solver(&puzzle, LONG).check(&position.board)?)
            }
            Request::Deal { puzzle, board, grade, seed } => {
                let mut puzzle = self.puzzle(puzzle)?;
                if let Some(board) = board.filter(|_| puzzle.rules.grid().is_some()) {
                    puzzle = pose(&puzzle, &puzzle.board(&board)?)?.0;
                }
                let Level { board, length, optimal, moves, .. } = deal(&puzzle, grade, seed, &self.alone(LONG))?;
                let moves = Offer::each(&puzzle, &board, &moves);
                json!({ "board": board, "length": length, "optimal": optimal, "moves": moves })
            }
            Request::Census { puzzle } => self.census(puzzle)?,
            Request::Measure(game) => {
                let (puzzle, position) = self.position(game)?;
                let solver = self.solver(&puzzle, MEASURE_TIME);
                solver.set_quick(false);
                json!(solver.rate_with(&position.board, Extras::default())?)
            }
            Request::Discover { puzzle, seed } => {
                let (own, limits) = (self.puzzle(puzzle.clone())?, self.alone(DISCOVERY_TIME));
                json!({ "source": workshop::discover(&own, &puzzle.source, seed, &limits)? })
            }
            Request::Canvas { puzzle } => json!(Canvas::new(&*self.puzzle(puzzle)?)?),
            Request::Paint { source, boards } => json!({ "source": workshop::paint(source, &boards)? }),
            Request::Pack { name, levels } => json!({ "text": workshop::pack(name, levels)? }),
            Request::Save { progress } => json!({ "code": progress.to_code() }),
            Request::Restore { code, progress } => json!(progress.merged(Progress::from_code(&code)?)),
        })
    }

    fn puzzle(&mut self, definition: Source) -> Result<Arc<Puzzle>> {
        if let Some((_, puzzle)) = self.last.as_ref().filter(|(last, _)| *last == definition) {
            return Ok(Arc::clone(puzzle));
        }
        let puzzle = Puzzle::from_toml(&definition.source)?;
        let puzzle = Arc::new(if let Some(goal) = &definition.goal { puzzle.with_goal(goal)? } else { puzzle });
        check_size(&puzzle)?;
        (self.last, self.solver) = (Some((definition, Arc::clone(&puzzle))), None);
        Ok(puzzle)
    }

    fn position(&mut self, Game { puzzle, board, steps }: Game) -> Result<(Arc<Puzzle>, Position)> {
        let puzzle = self.puzzle(puzzle)?;
        let (puzzle, board) = pose(&puzzle, &puzzle.board(&board)?)?;
        let position = Position::new(&puzzle, board, &steps)?;
        Ok((puzzle, position))
    }

    fn solver(&mut self, puzzle: &Puzzle, time: Duration) -> &mut Solver {
        let solver = self.solver.get_or_insert_with(|| puzzle.solver(&self.limits));
        solver.budget.renew(time, self.limits.cancel.clone());
        solver
    }

    /// Limits for a job that gets all the memory.
    fn alone(&mut self, time: Duration) -> Limits {
        self.solver = None;
        self.limits.clone().time(time)
    }

    fn solve(&mut self, puzzle: &Puzzle, board: &Board) -> Result<Solution> {
        let mut search = |(is_quick, time)| {
            let solver = self.solver(puzzle, time);
            solver.set_quick(is_quick);
            solver.solve(board)
        };
        let mut solution = search(SEARCHES[0])?;
        for next in &SEARCHES[1..] {
            if solution.outcome == Outcome::Stopped && solution.moves.is_none() {
                solution = search(*next)?;
            }
        }
        // The time for a proof is too short to build the tables of phases in, which give far shorter solutions.
        let is_group = || puzzle.single_task(&puzzle.legend).rearranging().is_some_and(|task| task.is_group());
        if solution.outcome == Outcome::Stopped && solution.moves.is_some() && is_group() {
            let solver = self.solver(puzzle, LONG);
            solver.set_time_limit(None);
            solver.set_quick(true);
            let quick = solver.solve(board)?;
            if quick.moves.is_some() && quick.length < solution.length {
                return Ok(quick);
            }
        }
        Ok(solution)
    }

    /// Of a puzzle that is too large, the first depths.
    fn census(&mut self, definition: Source) -> Result<Value> {
        let (puzzle, limits) = (self.puzzle(definition)?, self.alone(CENSUS_TIME));
        let census = super::deal::census(&puzzle, None, &limits).or_else(|error| match error.kind() {
            task::ErrorKind::Limit => super::deal::first_layers(&puzzle, &limits),
            _ => Err(error),
        })?;
        Ok(json!({ "states": census.states, "depths": census.depths, "complete": census.complete,
            "fromStart": puzzle.rules.counts_from_start() }))
    }
}

/// The colours of a cube read as moves too, so a board comes first. Its error stands unless the text is far too short.
fn read(puzzle: &Puzzle, text: &str) -> Result<Board> {
    puzzle.board(text).or_else(|error| {
        let is_board = puzzle.faces.as_ref().map_or(text.contains('/'), |faces| {
            let letters = text.chars().filter(|letter| !letter.is_whitespace());
            letters.clone().all(char::is_alphabetic) && letters.count() * 4 > faces.stickers.len() * 3
        });
        if is_board { Err(error) } else { puzzle.scramble(text) }
    })
}

fn pose(puzzle: &Arc<Puzzle>, board: &Board) -> Result<(Arc<Puzzle>, Board)> {
    let Some(posed) = puzzle.posed(board)? else { return Ok((Arc::clone(puzzle), board.clone())) };
    let (start, posed) = (posed.start.clone().unwrap_or_else(|| board.clone()), Puzzle(posed));
    check_size(&posed).map(|()| (Arc::new(posed), start))
}

fn failure(error: &Error) -> Value {
    let (line, excerpt) =
        (error.place().filter(|(file, _)| *file == "<puzzle>").map(|(_, line)| line), error.excerpt());
    json!({ "error": { "message": error.message(), "help": error.help(), "line": line, "excerpt": excerpt } })
}
