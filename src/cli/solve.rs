//! The `solve`, `count` and `check` commands.

use std::rc::Rc;
use std::time::{Duration, Instant};

use clap::Args;
use console::style;
use engine::structure::has_wrong_parity;
use rules::TILE_GOALS;
use rustc_hash::FxHashSet;
use task::words::{counted, grouped};

use super::drawing::{Artist, Game, side_by_side, title};
use super::exit::Exit;
use super::inputs::{Job, for_each_board, start_of};
use super::options::{Question, named, names, positive};
use super::output::{Done, Output};
use crate::{Algorithm, Board, Heuristic, Metric, Outcome, Puzzle, Result, Solution, Solutions, SolveOptions, Solver};

#[derive(Args)]
pub(super) struct Arguments {
    /// Print every shortest solution, each as it is found
    #[arg(long)]
    all: bool,
    /// Like --all, but stop after this many
    #[arg(long, value_name = "N", value_parser = positive)]
    limit: Option<usize>,
    /// Like --all, and then the solutions that are up to K moves longer
    #[arg(long, value_name = "K", conflicts_with_all = ["quick", "at_most", "trace"])]
    slack: Option<usize>,
    /// Let these moves cost nothing before the first counted move and after the last, like U
    #[arg(long, value_name = "MOVES", conflicts_with = "trace")]
    free: Option<String>,
    /// Settle for a short solution, soon; with --time-limit, improve it until then
    #[arg(long, conflicts_with_all = ["all", "limit", "algorithm", "heuristic"])]
    quick: bool,
    /// Settle for the first solution of at most N moves, or prove that there is none
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "limit", "algorithm", "heuristic"])]
    at_most: Option<usize>,
    /// The search to use; greedy and weighted-a-star need not find a shortest solution
    #[arg(long, default_value = "auto", value_parser = named(&Algorithm::NAMES))]
    algorithm: Algorithm,
    /// For weighted-a-star: how many times the estimate counts [default: 2]
    #[arg(long, value_name = "W")]
    weight: Option<f64>,
    /// What guides the search; pdb is pattern databases
    #[arg(long, default_value = "auto", value_parser = named(&Heuristic::NAMES))]
    heuristic: Heuristic,
    /// Show each board with its heuristic, its depth and their sum
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    trace: bool,
    #[command(flatten)]
    question: Question,
}

/// One solver for as long as the puzzle stays the same, so that its tables serve every board.
#[derive(Default)]
pub(super) struct Solvers(Option<(Rc<Puzzle>, Solver)>);

impl Solvers {
    pub fn of(&mut self, job: &Job, options: &SolveOptions) -> Result<&mut Solver> {
        let solver = match self.0.take() {
            Some((puzzle, solver)) if Rc::ptr_eq(&puzzle, job.puzzle) => solver,
            last => {
                let mut options = options.clone();
                options.expected_boards = job.boards;
                let new = || job.puzzle.solver(&job.watch.limits);
                last.map_or_else(new, |(_, solver)| solver.for_puzzle(job.puzzle)).with_options(&options)?
            }
        };
        Ok(&mut self.0.insert((Rc::clone(job.puzzle), solver)).1)
    }
}

/// What a job's first line starts with.
pub(super) fn heading(job: &Job) -> String {
    job.number.map_or_else(|| title(job.puzzle), |number| format!("{number}: "))
}

pub(super) fn verdict(outcome: Outcome, reason: Option<&str>, lower_bound: Option<usize>) -> String {
    let reason = reason.unwrap_or_default();
    match (outcome, lower_bound.filter(|&bound| bound > 0)) {
        (Outcome::Unsolvable, _) => format!("no solution: {reason}"),
        (Outcome::TooLong, Some(bound)) => format!("{reason}. Any has at least {}", grouped(bound)),
        (_, Some(bound)) => {
            format!("stopped without an answer: {reason}. Any solution has at least {}", counted(bound, "move"))
        }
        _ => format!("stopped without an answer: {reason}"),
    }
}

/// Adds to the reason why a board of tiles is unsolvable that one of the usual goals would suit it.
fn suggest_goals(puzzle: &Puzzle, board: &Board, outcome: Outcome, reason: Option<&mut String>) {
    // On a rectangle with room to turn, parity alone decides.
    let is_roomy =
        puzzle.alternatives.is_empty() && puzzle.rectangle().is_some_and(|(rows, columns)| rows > 1 && columns > 1);
    let Some(reason) = reason.filter(|_| outcome == Outcome::Unsolvable && is_roomy) else {
        return;
    };
    let suits = |name: &&str| {
        let Ok(other) = puzzle.clone().with_goal(name) else { return false };
        let (slides, ends) = (other.single_task(&other.legend).sliding(), other.adopt(board).ok().zip(other.goal()));
        slides.zip(ends).is_some_and(|(slides, (board, goal))| !has_wrong_parity(&slides, &board.cells, &goal.cells))
    };
    let options: Vec<String> = TILE_GOALS.into_iter().filter(suits).map(|name| format!("`--goal {name}`")).collect();
    if !options.is_empty() {
        *reason += &format!(". It can be solved with {}", options.join(" or "));
    }
}

pub(super) fn solve(arguments: &Arguments, output: &mut Output) -> Done<Exit> {
    let mut solvers = Solvers::default();
    let most = arguments.limit.or((arguments.all || arguments.slack.is_some()).then_some(usize::MAX));
    let Arguments { algorithm, heuristic, quick, trace, .. } = *arguments;
    let mut options = SolveOptions::default();
    (options.algorithm, options.heuristic, options.quick, options.trace) = (algorithm, heuristic, quick, trace);
    (options.at_most, options.slack, options.weight) = (arguments.at_most, arguments.slack, arguments.weight);
    options.free = arguments.free.iter().flat_map(|text| names(text)).map(str::to_owned).collect();
    for_each_board(&arguments.question, output, |job, output| {
        let (board, solver) = (job.board.map_or_else(|| start_of(job.puzzle), Ok)?, solvers.of(job, &options)?);
        job.scramble.inspect(|scramble| solver.remember(scramble));
        let began = Instant::now();
        let mut solution = match most {
            None => job.watch.during(|| solver.solve(board))?,
            Some(most) => match job.watch.during(|| solver.solutions(board))? {
                solutions if solutions.first().outcome == Outcome::Solved => {
                    return stream(job, board, solutions, (most, began, &options), output);
                }
                solutions => solutions.first().clone(),
            },
        };
        suggest_goals(job.puzzle, board, solution.outcome, solution.reason.as_mut());
        if output.is_json {
            let sequences = most.map(|_| Vec::new());
            output.json(&Listed { solution: &solution, sequences, seconds: seconds(began) })?;
        } else {
            // A list stays one short line a board, unless the search itself is what is being looked at.
            let shows_work = job.number.is_none() || algorithm != Algorithm::Auto || heuristic != Heuristic::Auto;
            let game = solution.moves.as_ref().or(solution.closest.as_ref().map(|closest| &closest.moves));
            let game = game.map(|moves| Game::new(job.puzzle, board, moves).with_free(&options.free));
            print_solution(
                job,
                (board, game),
                &solution,
                describe_work(&solution, began).filter(|_| shows_work),
                output,
            )?;
        }
        Ok(solution.outcome.into())
    })
}

#[derive(serde::Serialize)]
pub(super) struct Listed<'a> {
    #[serde(flatten)]
    pub solution: &'a Solution,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequences: Option<Vec<()>>,
    pub seconds: f64,
}

pub(super) fn seconds(began: Instant) -> f64 {
    began.elapsed().as_micros() as f64 / 1e6
}

fn describe_work(solution: &Solution, began: Instant) -> Option<String> {
    let work = solution.work.as_ref().filter(|work| !work.method.is_empty() && solution.length != Some(0))?;
    let (expanded, held) = (counted(work.nodes_expanded, "node"), grouped(work.most_nodes_held));
    Some(format!("By {}: {expanded} expanded, at most {held} held, {:.3} s", work.method, seconds(began)))
}

fn print_solution(
    job: &Job,
    (board, game): (&Board, Option<Game>),
    solution: &Solution,
    work: Option<String>,
    output: &mut Output,
) -> Done {
    let (reason, least) =
        (solution.reason.as_deref().unwrap_or_default(), solution.lower_bound.map_or(String::new(), grouped));
    let headline = match solution.length {
        Some(length) if solution.outcome == Outcome::Stopped => {
            format!(
                "stopped: {reason}. The best solution so far has {}, and none has fewer than {least}",
                counted(length, "move")
            )
        }
        Some(length) if !solution.optimal && job.number.is_some() => {
            format!("{}, not proved shortest", counted(length, "move"))
        }
        Some(length) if !solution.optimal => {
            let reason = if reason.is_empty() { "not proved shortest" } else { reason };
            format!("solved in {}; {reason}. No solution has fewer than {least}", counted(length, "move"))
        }
        Some(0) if solution.moves.as_ref().is_none_or(Vec::is_empty) => "already solved".to_owned(),
        Some(length) if job.number.is_some() => counted(length, "move"),
        // Every solution of a peg game has the same number of jumps.
        Some(length) if job.puzzle.rules.is_solitaire() && job.puzzle.metric == Metric::Single => {
            format!("solved in {}", counted(length, "jump"))
        }
        Some(length) => format!("solved in {}, the fewest possible", counted(length, "move")),
        None => verdict(solution.outcome, solution.reason.as_deref(), solution.lower_bound),
    };
    let closest = solution.closest.as_ref().map(|closest| match closest.optimal {
        true => format!("The fewest pegs that can be left is {}", closest.pegs),
        false => format!("{} can be left; fewer was not ruled out", counted(closest.pegs, "peg")),
    });
    if let Some(number) = job.number {
        if let Some(key) = job.puzzle.rules.key(job.puzzle, board).filter(|_| number == 1) {
            super::output::note(key);
        }
        let notation = game.as_ref().map(Game::notation).filter(|notation| !notation.is_empty());
        let (closest, notation) = (
            closest.map_or(String::new(), |text| format!(". {text}")),
            notation.map_or(String::new(), |text| format!(": {text}")),
        );
        let goal = game.and_then(|game| game.goal_reached()).map_or(String::new(), |name| format!(" ({name})"));
        output.line(format_args!("{number}: {headline}{closest}{notation}{goal}"))?;
    } else {
        output.line(style(heading(job) + &headline).bold())?;
        closest.map_or(Ok(()), |text| output.line(format_args!("\n{text}:")))?;
        game.map_or(
            Ok(()),
            |game| if solution.trace.is_some() { game.print_moves(output) } else { game.print(output) },
        )?;
    }
    if let Some(trace) = &solution.trace {
        let boards: Vec<_> = trace
            .iter()
            .map(|step| (format!("h: {}, d: {}, s: {}", step.heuristic, step.depth, step.sum), &step.board))
            .collect();
        side_by_side(&Artist::new(job.puzzle).panels(&boards, true), output)?;
    }
    let margin = if job.number.is_some() { "  " } else { "\n" };
    work.map_or(Ok(()), |work| output.line(format_args!("{margin}{}", style(work).dim())))
}

/// Prints solutions as they come. What is only known at the end comes at the end, in JSON too.
fn stream(
    job: &Job,
    board: &Board,
    mut solutions: Solutions,
    (most, began, options): (usize, Instant, &SolveOptions),
    output: &mut Output,
) -> Done<Exit> {
    let mut summary = solutions.first().clone();
    let length = counted(summary.length.unwrap_or(0), "move");
    if output.is_json {
        output.write("{\"sequences\":[")?;
    } else {
        let longer = options.slack.map_or(String::new(), |slack| format!(", and those up to {slack} longer"));
        output.line(style(format!("{}the shortest solutions, of {length}{longer}", heading(job))).bold())?;
        job.puzzle.rules.key(job.puzzle, board).map_or(Ok(()), |key| output.line(style(key).dim()))?;
        output.line("")?;
    }
    let (mut count, mut flushed) = (0usize, None::<Instant>);
    let mut shown = FxHashSet::default();
    for moves in solutions.by_ref().take(most) {
        match moves {
            Ok(moves) if output.is_json => {
                output.write(if count > 0 { "," } else { "" }).and_then(|()| output.value(&moves))?
            }
            Ok(moves) => match Game::new(job.puzzle, board, &moves).with_free(&options.free) {
                game if options.slack.is_none() => output.line(game.notation())?,
                game if shown.insert(game.normal_form()) => {
                    output.line(format_args!("{:>3}  {}", game.length(), game.notation()))?
                }
                _ => {}
            },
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
        let rest = serde_json::to_string(&Listed { solution: &summary, sequences: None, seconds: seconds(began) })
            .map_err(std::io::Error::from)?;
        output.line(format_args!("],\"complete\":{is_complete},{}", &rest[1..]))?;
    } else {
        let ending = summary.reason.as_deref().unwrap_or("there are more");
        let ending = if is_complete { String::new() } else { format!(" shown; {ending}") };
        let orders = match shown.len() {
            shown if shown == 0 || shown == count => String::new(),
            shown => {
                format!("\nThey come to these {} when the order of moves that commute is ignored.", grouped(shown))
            }
        };
        output.line(format_args!("\n{}{ending}{orders}", counted(count, "solution")))?;
    }
    Ok(summary.outcome.into())
}

pub(super) fn count(question: &Question, output: &mut Output) -> Done<Exit> {
    let mut solvers = Solvers::default();
    for_each_board(question, output, |job, output| {
        let (board, solver) =
            (job.board.map_or_else(|| start_of(job.puzzle), Ok)?, solvers.of(job, &SolveOptions::default())?);
        let mut count = job.watch.during(|| solver.count(board))?;
        suggest_goals(job.puzzle, board, count.outcome, count.reason.as_mut());
        let text = match count.solutions.as_ref().zip(count.length) {
            Some((solutions, length)) if job.puzzle.rules.is_solitaire() => {
                format!("{}; the shortest has {}", counted(solutions, "solution"), counted(length, "move"))
            }
            Some((solutions, length)) => {
                let sets =
                    count.solutions_up_to_order.as_ref().map(|sets| format!(", or {} up to order", grouped(sets)));
                format!(
                    "{} of {}{}",
                    counted(solutions, "shortest solution"),
                    counted(length, "move"),
                    sets.unwrap_or_default()
                )
            }
            None => verdict(count.outcome, count.reason.as_deref(), count.lower_bound),
        };
        if output.is_json { output.json(&count) } else { output.line(heading(job) + &text) }?;
        Ok(count.outcome.into())
    })
}

pub(super) fn check(question: &Question, output: &mut Output) -> Done<Exit> {
    let mut solvers = Solvers::default();
    for_each_board(question, output, |job, output| {
        let (board, solver) =
            (job.board.map_or_else(|| start_of(job.puzzle), Ok)?, solvers.of(job, &SolveOptions::default())?);
        let mut check = job.watch.during(|| solver.check(board))?;
        let (outcome, verdict) = match check.solvable {
            Some(true) => (Outcome::Solved, "solvable"),
            Some(false) => (Outcome::Unsolvable, "no solution"),
            None => (Outcome::Stopped, "stopped without an answer"),
        };
        suggest_goals(job.puzzle, board, outcome, Some(&mut check.reason));
        if output.is_json {
            output.json(&check)
        } else {
            output.line(format_args!("{}{verdict}: {}", heading(job), check.reason))?;
            let mut evidence = check.evidence.iter().filter(|_| job.number.is_none());
            evidence.try_for_each(|invariant| super::evidence::print(job.puzzle, invariant, output))
        }?;
        Ok(outcome.into())
    })
}
