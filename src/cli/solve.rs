//! The `solve`, `count` and `replay` commands.

use std::rc::Rc;
use std::time::{Duration, Instant};

use console::style;

use super::drawing::{Game, key, title};
use super::inputs::{Job, Puzzles, Text, for_each_board, scrambled, start_of};
use super::output::{Done, Output};
use super::{Exit, arguments};
use crate::formats::TILE_GOALS;
use crate::structure::has_wrong_parity;
use crate::words::counted;
use crate::{Board, Error, Metric, Outcome, Puzzle, Rules, Solution, Solutions, Solver};

/// One solver for as long as the puzzle stays the same, so that its tables serve every board.
#[derive(Default)]
struct Solvers(Option<(Rc<Puzzle>, Solver)>);

impl Solvers {
    fn of(&mut self, job: &Job) -> &mut Solver {
        self.0.take_if(|(puzzle, _)| !Rc::ptr_eq(puzzle, job.puzzle));
        &mut self.0.get_or_insert_with(|| (Rc::clone(job.puzzle), job.puzzle.solver(&job.watch.limits))).1
    }
}

/// What a job's first line starts with.
fn heading(job: &Job) -> String {
    job.number.map_or_else(|| title(job.puzzle), |number| format!("{number}: "))
}

fn verdict(outcome: Outcome, reason: Option<&str>, lower_bound: Option<usize>) -> String {
    let reason = reason.unwrap_or_default();
    match (outcome, lower_bound.filter(|&bound| bound > 0)) {
        (Outcome::Unsolvable, _) => format!("no solution: {reason}"),
        (_, Some(bound)) => {
            format!("stopped without an answer: {reason}. Any solution has at least {}", counted(bound, "move"))
        }
        _ => format!("stopped without an answer: {reason}"),
    }
}

/// Adds to the reason why a board of tiles is unsolvable that one of the usual goals would suit it.
fn suggest_goals(puzzle: &Puzzle, board: &Board, outcome: Outcome, reason: &mut Option<String>) {
    // On a rectangle with room to turn, parity alone decides.
    let is_roomy = puzzle.shape.rectangle().is_some_and(|(rows, columns)| rows > 1 && columns > 1);
    let Some(reason) =
        reason.as_mut().filter(|_| outcome == Outcome::Unsolvable && is_roomy && puzzle.rules == Rules::Slide)
    else {
        return;
    };
    let suits = |name: &&str| {
        let Ok(other) = puzzle.clone().with_goal(name) else { return false };
        let game = other.single_game(&other.legend);
        other
            .adopt(board)
            .ok()
            .zip(other.goal())
            .is_some_and(|(board, goal)| !has_wrong_parity(&game, &board.cells, &goal.cells))
    };
    let options: Vec<String> = TILE_GOALS.into_iter().filter(suits).map(|name| format!("`--goal {name}`")).collect();
    if !options.is_empty() {
        *reason += &format!(". It can be solved with {}", options.join(" or "));
    }
}

pub(super) fn solve(arguments: &arguments::Solve, output: &mut Output) -> Done<Exit> {
    let mut solvers = Solvers::default();
    let most = arguments.limit.or(arguments.all.then_some(usize::MAX));
    for_each_board(&arguments.question, output, |job, output| {
        let (board, solver) = (job.board.map_or_else(|| start_of(job.puzzle), Ok)?, solvers.of(job));
        let mut solution = match most {
            None => job.watch.during(|| solver.solve(board))?,
            Some(most) => match job.watch.during(|| solver.solutions(board))? {
                solutions if solutions.first().outcome == Outcome::Solved => {
                    return stream(job, board, solutions, most, output);
                }
                solutions => solutions.first().clone(),
            },
        };
        suggest_goals(job.puzzle, board, solution.outcome, &mut solution.reason);
        if output.is_json {
            let sequences = most.map(|_| Vec::new());
            output.json(&Listed { solution: &solution, sequences })?;
        } else {
            print_solution(job, board, &solution, output)?;
        }
        Ok(solution.outcome.into())
    })
}

#[derive(serde::Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    solution: &'a Solution,
    #[serde(skip_serializing_if = "Option::is_none")]
    sequences: Option<Vec<()>>,
}

fn print_solution(job: &Job, board: &Board, solution: &Solution, output: &mut Output) -> Done {
    let headline = match solution.length {
        Some(0) => "already solved".to_owned(),
        Some(length) if job.number.is_some() => counted(length, "move"),
        // Every solution of a peg game has the same number of jumps.
        Some(length) if job.puzzle.rules == Rules::Jump && job.puzzle.metric == Metric::Single => {
            format!("solved in {}", counted(length, "jump"))
        }
        Some(length) => format!("solved in {}, the fewest possible", counted(length, "move")),
        None => verdict(solution.outcome, solution.reason.as_deref(), solution.lower_bound),
    };
    let closest = solution.closest.as_ref().map(|closest| match closest.optimal {
        true => format!("The fewest pegs that can be left is {}", closest.pegs),
        false => format!("{} can be left; fewer was not ruled out", counted(closest.pegs, "peg")),
    });
    let moves = solution.moves.as_ref().or(solution.closest.as_ref().map(|closest| &closest.moves));
    let game = moves.map(|moves| Game::new(job.puzzle, board, moves)).transpose()?;
    if let Some(number) = job.number {
        if let Some(key) = key(job.puzzle, board).filter(|_| number == 1) {
            super::output::note(key);
        }
        let notation = game.map(|game| game.notation()).filter(|notation| !notation.is_empty());
        let (closest, notation) = (
            closest.map_or(String::new(), |text| format!(". {text}")),
            notation.map_or(String::new(), |text| format!(": {text}")),
        );
        return output.line(format_args!("{number}: {headline}{closest}{notation}"));
    }
    output.line(style(heading(job) + &headline).bold())?;
    closest.map_or(Ok(()), |text| output.line(format_args!("\n{text}:")))?;
    game.map_or(Ok(()), |game| game.print(output))
}

/// Prints solutions as they come. What is only known at the end comes at the end, in JSON too.
fn stream(job: &Job, board: &Board, mut solutions: Solutions, most: usize, output: &mut Output) -> Done<Exit> {
    let mut summary = solutions.first().clone();
    let length = counted(summary.length.unwrap_or(0), "move");
    if output.is_json {
        output.write("{\"sequences\":[")?;
    } else {
        output.line(style(format!("{}the shortest solutions, of {length}", heading(job))).bold())?;
        key(job.puzzle, board).map_or(Ok(()), |key| output.line(style(key).dim()))?;
        output.line("")?;
    }
    let (mut count, mut flushed) = (0usize, None::<Instant>);
    for moves in solutions.by_ref().take(most) {
        match moves {
            Ok(moves) if output.is_json => {
                output.write(if count > 0 { "," } else { "" }).and_then(|()| output.value(&moves))?
            }
            Ok(moves) => output.line(Game::new(job.puzzle, board, &moves)?.notation())?,
            Err(error) if Exit::from(&error) == Exit::Stopped => {
                (summary.outcome, summary.reason, summary.lower_bound) =
                    (Outcome::Stopped, Some(error.message().into()), summary.length);
                break;
            }
            Err(error) => return Err(error.into()),
        }
        count += 1;
        if flushed.is_none_or(|time| time.elapsed() > Duration::from_millis(100)) {
            output.flush()?;
            flushed = Some(Instant::now());
        }
    }
    let is_complete = summary.outcome == Outcome::Solved && solutions.next().is_none();
    if output.is_json {
        let rest = serde_json::to_string(&summary).map_err(std::io::Error::from)?;
        output.line(format_args!("],\"complete\":{is_complete},{}", &rest[1..]))?;
    } else {
        let ending = summary.reason.as_deref().unwrap_or("there are more");
        let ending = if is_complete { String::new() } else { format!(" shown; {ending}") };
        output.line(format_args!("\n{}{ending}", counted(count, "solution")))?;
    }
    Ok(summary.outcome.into())
}

pub(super) fn count(question: &arguments::Question, output: &mut Output) -> Done<Exit> {
    let mut solvers = Solvers::default();
    for_each_board(question, output, |job, output| {
        let (board, solver) = (job.board.map_or_else(|| start_of(job.puzzle), Ok)?, solvers.of(job));
        let mut count = job.watch.during(|| solver.count(board))?;
        suggest_goals(job.puzzle, board, count.outcome, &mut count.reason);
        let text = match count.solutions.as_ref().zip(count.length) {
            Some((solutions, length)) if job.puzzle.rules == Rules::Jump => {
                format!("{}; the shortest has {}", counted(solutions, "solution"), counted(length, "move"))
            }
            Some((solutions, length)) => {
                format!("{} of {}", counted(solutions, "shortest solution"), counted(length, "move"))
            }
            None => verdict(count.outcome, count.reason.as_deref(), count.lower_bound),
        };
        if output.is_json { output.json(&count) } else { output.line(heading(job) + &text) }?;
        Ok(count.outcome.into())
    })
}

pub(super) fn replay(arguments: &arguments::Replay, output: &mut Output) -> Done<Exit> {
    let has_board = arguments.words.len() > 1 && arguments.scramble.is_none() && arguments.puzzle.empty.is_none();
    let (board, moves) = arguments.words.split_at(usize::from(has_board));
    let text = board.first().map(|board| Text::given(board, "board")).transpose()?;
    let puzzle = Puzzles::new(&arguments.puzzle)?.for_board(text.as_ref())?;
    let board = match (text, &arguments.scramble) {
        (Some(text), _) => text.read(|text| puzzle.read_one_board(text))?,
        (None, Some(moves)) => scrambled(&puzzle, moves)?,
        (None, None) => puzzle.start().cloned().ok_or_else(|| {
            Error::input("`replay` needs a board and then the moves")
                .with_help("like: movespace replay tactile RGB/RRR/GGG/BBB/RGB right")
        })?,
    };
    let replay = Text::given(&moves.join(" "), "moves")?.read(|text| puzzle.read_replay(&board, text))?;
    if output.is_json {
        output.json(&replay)?;
    } else {
        let verdict = if replay.solved { "solved" } else { "not solved" };
        output.line(style(format!("{}{verdict} after {}", title(&puzzle), counted(replay.length, "move"))).bold())?;
        Game::new(&puzzle, &board, &replay.moves)?.print(output)?;
    }
    Ok(if replay.solved { Exit::Answered } else { Exit::NoSolution })
}
