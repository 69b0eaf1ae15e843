//! Heuristic and quick searches agree with the plain search, and no heuristic ever says too much.

use std::sync::Arc;
use std::time::Duration;

use engine::machine::{Budget, Instructions, StoreChoice, Tuning};
use engine::search::{Attempt, Guided, Method, Problem, Quick, Share, Standing};
use fastrand::Rng;
use movespace::{Algorithm, Board, Heuristic, Limits, Outcome, Puzzle, SolveOptions};
use num_bigint::BigUint;

use super::solve::{Expected, cases};
use super::{for_puzzles, puzzles};

/// IDA* with a poor heuristic takes for ever on long solutions, however few the boards.
const LONGEST: usize = 9;

fn limits(tier: usize, rng: &mut Rng) -> Limits {
    let instructions = rng.choice(Instructions::available());
    let tuning = Tuning { instructions, store: Some(StoreChoice::Guided(tier)), acts_large: true };
    Limits { tuning, ..Limits::default() }.memory(1 << 30).threads(rng.usize(1..=3)).symmetry(rng.u8(..4) > 0)
}

fn assert_solves(puzzle: &Puzzle, board: &Board, moves: &[String], length: usize) {
    let replay = puzzle.replay(board, &moves.join(" ")).unwrap();
    assert_eq!((replay.solved, replay.length), (true, length), "{board}");
}

fn check(puzzle: &Puzzle, rng: &mut Rng) {
    let cases = cases(puzzle, rng);
    let mut plain = puzzle.solver(&Limits::default());
    for heuristic in
        [Heuristic::Pdb, Heuristic::Pdb, Heuristic::Manhattan, Heuristic::Hamming, Heuristic::LinearConflict]
    {
        for algorithm in [Algorithm::IdaStar, Algorithm::AStar, [Algorithm::Uniform, Algorithm::Greedy][rng.usize(..2)]]
        {
            let (limits, options) = (limits(rng.usize(..), rng), with!(SolveOptions::default(), algorithm, heuristic));
            if heuristic == Heuristic::LinearConflict && puzzle.rectangle().is_none() {
                continue;
            }
            let mut solver = puzzle.solver(&limits).with_options(&options).unwrap();
            for Expected { board, shortest, .. } in &cases {
                let way = format!("{board} {options:?} {limits:?} {:?}", limits.tuning);
                if algorithm == Algorithm::IdaStar && shortest.as_ref().is_none_or(|shortest| shortest.0 > LONGEST) {
                    continue;
                }
                let solution = solver.solve(board).unwrap();
                let Some((length, number)) = shortest else {
                    assert_eq!(solution.outcome, Outcome::Unsolvable, "{way}");
                    continue;
                };
                assert_solves(puzzle, board, solution.moves.as_ref().unwrap(), solution.length.unwrap());
                assert!(solution.optimal || algorithm == Algorithm::Greedy, "{way}");
                assert!(
                    if solution.optimal {
                        solution.length == Some(*length)
                    } else {
                        solution.lower_bound <= Some(*length)
                    },
                    "{way}"
                );
                if algorithm == Algorithm::IdaStar {
                    assert_eq!(solution.moves, plain.solve(board).unwrap().moves, "{way}");
                }
                if algorithm == Algorithm::IdaStar && *number < BigUint::from(100u8) {
                    assert_eq!(solver.count(board).unwrap().solutions.as_ref(), Some(number), "{way}");
                }
            }
        }
    }
    for Expected { board, shortest, .. } in &cases {
        check_quick(puzzle, board, shortest.is_some(), 1);
    }
}

/// Without the exact search that would answer for a board this small, and with rising effort. Returns the length.
fn check_quick(puzzle: &Puzzle, board: &Board, is_solvable: bool, rounds: i32) -> usize {
    let statement = Arc::new(puzzle.statement(&puzzle.legend).unwrap());
    let (cells, problem) =
        (Problem::merged(&statement, &board.cells), Arc::new(Problem::new(&statement, &board.cells).unwrap()));
    if !is_solvable && problem.orbits.contents(&cells) != problem.orbits.contents(&problem.sample) {
        return 0;
    }
    let budget = Budget::new(&Limits::default().time(Duration::from_secs(100)));
    let (mut quick, mut efforts) = (Quick::new(&problem), (0..rounds).map(|round| 0.02 * 3f64.powi(round)));
    let found = efforts.find_map(|effort| quick.find(&mut Attempt::new(&cells), effort, &budget).ok().flatten());
    assert_eq!(found.is_some(), is_solvable, "{board}");
    found.map_or(0, |(steps, _)| puzzle.confirm(board, &steps, |end| puzzle.goal.accepts(end)).unwrap().len())
}

#[test]
fn permutations() {
    for_puzzles(60, puzzles::permute, check);
    for_puzzles(40, puzzles::symmetric, check);
    for_puzzles(60, puzzles::twisty, check);
}

#[test]
fn slides() {
    for_puzzles(60, puzzles::slide, check);
    for_puzzles(60, puzzles::graph, check);
    for_puzzles(30, puzzles::hex_slide, check);
}

/// Any size and any goal, with twins, further holes and cells that the goal leaves open.
#[test]
fn quick_rectangles() {
    let rectangle = |rng: &mut Rng| {
        let (rows, columns) = (rng.usize(2..=11), rng.usize(2..=11));
        let holes = if rng.u8(..4) == 0 { rng.usize(1..=3) } else { 1 };
        let board = vec!["o".repeat(columns); rows].join("\n");
        format!("rules = \"slide\"\nboard = \"\"\"\n{board}\"\"\"\n{}", puzzles::tiles(rng, rows * columns, holes))
    };
    for_puzzles(100, rectangle, |puzzle, rng| {
        assert!(check_quick(puzzle, &mixed(puzzle, rng), true, 1) <= 20 * puzzle.cells() * puzzle.cells().isqrt());
    });
}

/// Too large for weighted A*, and with the same variety of goals.
#[test]
fn quick_hexagons_and_odd_shapes() {
    let shape = |rng: &mut Rng| {
        let (is_hex, side) = (rng.bool(), rng.usize(6..=7));
        // A parallelogram or a square, less one corner.
        let row =
            |row| format!("{}{}", " ".repeat(row * usize::from(is_hex)), "o ".repeat(side - 2 * usize::from(row < 2)));
        let board = (0..side).map(row).collect::<Vec<_>>().join("\n");
        let (rules, holes) = if is_hex { ("hex-slide", rng.usize(2..=5)) } else { ("slide", rng.usize(1..=3)) };
        format!("rules = \"{rules}\"\nboard = \"\"\"\n{board}\"\"\"\n{}", puzzles::tiles(rng, side * side - 4, holes))
    };
    for_puzzles(12, shape, |puzzle, rng| {
        assert!(check_quick(puzzle, &mixed(puzzle, rng), true, 6) <= 20 * puzzle.cells() * puzzle.cells().isqrt());
    });
}

/// A long walk away from a goal.
fn mixed(puzzle: &Puzzle, rng: &mut Rng) -> Board {
    let (mut board, task) = (super::census::pieces(puzzle), puzzle.single_task(&puzzle.legend.with_unnamed()));
    for _ in 0..1000 * task.operators.len() {
        let step = &task.operators[rng.usize(..task.operators.len())];
        if step.is_legal(&board.cells) {
            step.play(&mut board.cells, &task.twists_by_kind);
        }
    }
    board
}

/// Every board of the 3x3 against its true distance, for each heuristic and each size of table.
#[test]
fn no_heuristic_overestimates_on_the_eight_puzzle() {
    for goal in ["standard", "snail", "5 0 2/8 1 7/3 6 4"] {
        let puzzle = Puzzle::load("tiles:3x3").unwrap().with_goal(goal).unwrap();
        let goal = puzzle.goal().unwrap().cells;
        let problem = Arc::new(Problem::new(&puzzle.statement(&puzzle.legend).unwrap().into(), &goal).unwrap());
        let boards =
            super::reference::search_within(&problem.task, std::slice::from_ref(&goal), |_| false, usize::MAX).unwrap();
        assert_eq!(boards.len(), 181_440);
        let plain =
            [Heuristic::Hamming, Heuristic::Manhattan, Heuristic::LinearConflict].map(|heuristic| (heuristic, 0));
        let mut sums = Vec::new();
        for (heuristic, tier) in plain.into_iter().chain([2, 3, 5, 7].map(|tier| (Heuristic::Pdb, tier))) {
            let (mut guided, budget) = (
                Guided::new(
                    &problem,
                    &with!(movespace::SolveOptions::default(), algorithm: Algorithm::IdaStar, heuristic: heuristic),
                ),
                Budget::new(&limits(tier, &mut Rng::with_seed(tier as u64))),
            );
            let share = Share {
                work: f64::INFINITY,
                most: f64::INFINITY,
                leads: true,
                rivals: Standing::default(),
                wants_all: false,
            };
            assert!(guided.prove(&mut Attempt::new(&goal), &share, &budget).is_ok());
            let estimate = |(board, reached): (&Vec<_>, &super::reference::Reached)| {
                let estimate = guided.estimate(board).unwrap();
                assert!(estimate <= reached.depth, "{heuristic:?} {tier} says {estimate} of {board:?}");
                estimate
            };
            sums.push(boards.iter().map(estimate).sum::<usize>());
        }
        // Each is stronger than the last, and a table of all eight tiles is exact.
        assert!(sums.is_sorted_by(|a, b| a < b), "{sums:?}");
        assert_eq!(sums.last(), Some(&boards.values().map(|reached| reached.depth).sum()));
    }
}
