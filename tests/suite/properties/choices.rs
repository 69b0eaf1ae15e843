//! Longer solutions, several goals and free moves, against trying every sequence.

use std::collections::BTreeSet;

use fastrand::Rng;
use movespace::{Board, Limits, Metric, Puzzle, SolveOptions};
use task::{Piece, Task};

use super::reference::{search, shortest};
use super::solve::random_board;
use super::{for_puzzles, puzzles, skip};

const MOST_SEQUENCES: f64 = 2e4;

fn length_of(puzzle: &Puzzle, board: &Board) -> Option<Option<usize>> {
    let boards = search(&puzzle.task(&board.legend).unwrap(), std::slice::from_ref(&board.cells), |_| false)?;
    Some(shortest(&boards, &puzzle.goal).map(|(length, _)| length))
}

/// Adds each way on from `path` to the goal that meets no board twice, and in which no two moves are one.
fn every_way(
    (puzzle, task): (&Puzzle, &Task),
    path: &mut Vec<(Vec<usize>, Vec<Piece>)>,
    most: usize,
    found: &mut BTreeSet<(usize, Vec<String>)>,
) {
    let (last, board) = path[path.len() - 1].clone();
    if puzzle.goal.accepts(&board) {
        found.insert((path.len() - 1, path.iter().flat_map(|(steps, _)| puzzle.step_names(steps)).collect()));
    }
    for (turn, child) in if path.len() > most { Vec::new() } else { task.turns(&board) } {
        let steps = task.single_steps(&turn);
        let is_joined = last.last().is_some_and(|&last| puzzle.group_steps(&[last, steps[0]]).count() == 1);
        if !is_joined && path.iter().all(|(_, earlier)| *earlier != child) {
            path.push((steps, child));
            every_way((puzzle, task), path, most, found);
            path.pop();
        }
    }
}

/// A few moves from the goal, if that is a board.
fn near_board(puzzle: &Puzzle, rng: &mut Rng) -> Board {
    let Some(mut board) = puzzle.goal() else { return random_board(puzzle, rng) };
    for _ in 0..rng.usize(..4) {
        let turns = puzzle.single_task(&board.legend).turns(&board.cells);
        board.cells = rng.choice(turns).map_or(board.cells, |(_, child)| child);
    }
    board
}

#[test]
fn slack_lists_every_longer_solution() {
    let check = |puzzle: &Puzzle, rng: &mut Rng| {
        let (board, slack) = (near_board(puzzle, rng), rng.usize(..3));
        let (task, mut expected) = (puzzle.task(&board.legend).unwrap(), BTreeSet::new());
        let Some(Some(length)) = length_of(puzzle, &board) else { return skip() };
        if (task.turns(&board.cells).len() as f64).powi((length + slack) as i32) > MOST_SEQUENCES {
            return skip();
        }
        every_way((puzzle, &task), &mut vec![(Vec::new(), board.cells.clone())], length + slack, &mut expected);
        let options = with!(SolveOptions::default(), slack: Some(slack));
        let mut solver = puzzle.solver(&Limits::default()).with_options(&options).unwrap();
        let with_length = |moves: Vec<String>| (puzzle.replay(&board, &moves.join(" ")).unwrap().length, moves);
        let listed = Vec::from_iter(solver.solutions(&board).unwrap().map(Result::unwrap).map(with_length));
        assert!(listed.is_sorted_by_key(|(length, _)| length), "{board}");
        assert_eq!((listed.len(), BTreeSet::from_iter(listed)), (expected.len(), expected), "{board} {slack}");
    };
    for make in [puzzles::permute, puzzles::twisty, puzzles::slide, puzzles::graph] {
        for_puzzles(30, make, check);
    }
}

#[test]
fn the_nearest_of_several_goals_is_taken() {
    let check = |puzzle: &Puzzle, rng: &mut Rng| {
        let board = random_board(puzzle, rng);
        let goals = [(); 3].map(|()| random_board(puzzle, rng).to_string());
        let alone = |goal: &String| {
            let own = puzzle.clone().with_goal(goal).ok()?;
            length_of(&own, &own.board(&board.to_string()).ok()?)
        };
        let Some(lengths) = goals.iter().map(alone).collect::<Option<Vec<_>>>() else { return skip() };
        let several = puzzle.clone().with_goals(&goals).unwrap();
        let board = several.board(&board.to_string()).unwrap();
        let solution = several.solver(&Limits::default()).solve(&board).unwrap();
        assert_eq!(solution.length, lengths.into_iter().flatten().min(), "{board} {goals:?}");
        assert!(solution.moves.is_none_or(|moves| several.replay(&board, &moves.join(" ")).unwrap().solved));
    };
    for make in [puzzles::permute, puzzles::twisty, puzzles::slide] {
        for_puzzles(25, make, check);
    }
}

#[test]
fn free_moves_cost_nothing_at_either_end() {
    let check = |puzzle: &Puzzle, rng: &mut Rng| {
        let puzzle = puzzle.clone().with_metric(if rng.bool() { Metric::Multi } else { Metric::Single }).unwrap();
        let board = random_board(&puzzle, rng);
        let task = puzzle.task(&board.legend).unwrap();
        let powers = |board: &Board| {
            let next = |last: &Board| puzzle.play(last, &[0]).ok().filter(|next| next != board);
            Vec::from_iter(std::iter::successors(Some(board.clone()), next).map(|board| board.cells))
        };
        let Some(boards) = search(&task, &powers(&board), |_| false).filter(|_| task.is_group()) else { return skip() };
        let is_end =
            |cells: &Vec<Piece>| powers(&board.with_cells(cells.clone())).iter().any(|it| puzzle.goal.accepts(it));
        let expected = boards.iter().find(|(cells, _)| is_end(cells)).map(|(_, reached)| reached.depth);
        let options = with!(SolveOptions::default(), free: vec![puzzle.steps[0].clone()]);
        let solution = puzzle.solver(&Limits::default()).with_options(&options).unwrap().solve(&board).unwrap();
        assert_eq!(solution.length, expected, "{board}");
        assert!(solution.moves.is_none_or(|moves| puzzle.replay(&board, &moves.join(" ")).unwrap().solved));
    };
    for make in [puzzles::permute, puzzles::twisty] {
        for_puzzles(40, make, check);
    }
}
