//! What `check` says of an unsolvable board is true of every board that can be reached from it.

use std::collections::BTreeSet;

use fastrand::Rng;
use movespace::{Board, Invariant, Limits};
use task::{HOLE, Piece, Task, holes};

use super::reference::search;
use super::{for_puzzles, puzzles, skip};

/// The numbers in the list that follows `words`.
fn numbers_after(reason: &str, words: &str) -> Option<Vec<usize>> {
    let list = reason.split_once(words)?.1.trim_start_matches(['s', ' ']);
    Some(list.split([',', ' ']).filter(|word| !word.is_empty()).map_while(|word| word.parse().ok()).collect())
}

pub fn check(reason: &str, board: &Board, goal: &[Piece], task: &Task) {
    let reached = search(task, std::slice::from_ref(&board.cells), |_| false).unwrap();
    let never = |holds: &dyn Fn(&[Piece]) -> bool| !reached.keys().any(|board| holds(board));
    let wrong: Vec<usize> = (0..goal.len()).filter(|&cell| board.cells[cell] != goal[cell]).collect();
    let says = |words: &str| reason.contains(words);
    let named_cells = numbers_after(reason, " on cell");
    let is_true = if says("no piece can move") {
        reached.len() == 1
    } else if says("holes can never") {
        never(&|board| holes(board) == holes(goal))
    } else if says("turn it back alone") {
        named_cells == Some(wrong)
    } else if says("no move turns it") {
        wrong.iter().any(|&cell| never(&|other| other[cell] != board.cells[cell]))
    } else if says("are swapped") {
        matches!(wrong[..], [a, b] if board.cells[a].kind == goal[b].kind && board.cells[b].kind == goal[a].kind)
    } else if says("odd parity") {
        never(&|board| board.iter().zip(goal).all(|(piece, wanted)| piece.kind == wanted.kind))
    } else if says("do not add up") || says("whatever happens to the other pieces") {
        let sets = board.legend.sets.iter().filter(|set| says(&format!("the {}", set.name)));
        let cells = named_cells.unwrap_or_else(|| sets.flat_map(|set| set.cells.clone()).collect());
        never(&|board| holes(board) == holes(goal) && cells.iter().all(|&cell| board[cell] == goal[cell]))
    } else if says("while the holes are") {
        let cell = named_cells.unwrap()[0];
        never(&|board| board[cell] == goal[cell] && holes(board) == holes(goal))
    } else if says("no moves take") || says("bridge") {
        let (_, to) = reason.rsplit_once("cell ").unwrap();
        let to: usize = to.parse().unwrap();
        goal[to] != HOLE
            && never(&|board| board[to].kind == goal[to].kind && (!says("bridge") || holes(board) == holes(goal)))
    } else {
        // The rest say no more than that the goal is not reached.
        never(&|board| board == goal)
    };
    assert!(is_true, "{board}: {reason}");
}

/// Each cell is an orbit of its own, and every move ties several together.
#[test]
fn lights_that_switch_together() {
    let lights = |rng: &mut Rng| {
        let cells = rng.usize(3..=6);
        let mut text =
            format!("rules = 'permute'\ntwists = {}\ngoal = '{}'\n[moves]\n", rng.u8(2..=4), "o ".repeat(cells));
        for name in 0..rng.usize(2..cells) {
            let switched: String =
                (0..cells).filter(|&cell| cell == name || rng.bool()).map(|cell| format!("({cell}+1)")).collect();
            text += &format!("m{name} = {{ cycles = '{switched}' }}\n");
        }
        text
    };
    for_puzzles(60, lights, |puzzle, rng| {
        let (goal, mut solver) = (puzzle.goal().unwrap(), puzzle.solver(&Limits::default()));
        let mut board = goal.clone();
        for _ in 0..4 {
            board.cells[rng.usize(..goal.cells.len())].twist = 1;
            let answer = solver.check(&board).unwrap();
            if answer.solvable == Some(false) {
                check(&answer.reason, &board, &goal.cells, &puzzle.single_task(&puzzle.legend));
            }
        }
    });
}

/// An invariant's value, as the manual defines it.
fn value(invariant: &Invariant, board: &Board, goal: &[Piece]) -> usize {
    let counted = |piece: Piece| match invariant.counts {
        "twists" => usize::from(piece.twist),
        "holes" => usize::from(piece == HOLE),
        "pegs" => usize::from(piece != HOLE),
        _ => usize::from(Some(board.legend.label(piece)) == invariant.label.as_deref()),
    };
    let home =
        |&cell: &usize| invariant.inversions_among.iter().position(|&it| goal[it].kind == board.cells[cell].kind);
    let homes = Vec::from_iter(invariant.inversions_among.iter().map(home));
    let inversions: usize = (0..homes.len()).map(|at| homes[..at].iter().filter(|&&it| it > homes[at]).count()).sum();
    let sum: usize = board.cells.iter().zip(&invariant.weights).map(|(&piece, weight)| counted(piece) * weight).sum();
    (sum + inversions) % invariant.modulus
}

#[test]
fn no_move_changes_the_evidence() {
    let mut kinds = BTreeSet::new();
    for_puzzles(300, puzzles::any, |puzzle, rng| {
        let Some(goal) = puzzle.goal() else { return skip() };
        let mut board = puzzle.start().unwrap_or(&goal).clone();
        puzzle.legend.sets.iter().for_each(|set| rng.shuffle(&mut board.cells[set.cells.clone()]));
        for piece in &mut board.cells {
            piece.twist = rng.u8(..puzzle.legend.kinds[usize::from(piece.kind)].twists);
        }
        let task = puzzle.single_task(&puzzle.legend);
        let Some(reached) = search(&task, std::slice::from_ref(&board.cells), |_| false) else { return skip() };
        for invariant in puzzle.solver(&Limits::default()).check(&board).unwrap().evidence {
            assert_ne!(invariant.board, invariant.goal);
            assert_eq!(value(&invariant, &goal, &goal.cells), invariant.goal, "{invariant:?}");
            for other in reached.keys() {
                assert_eq!(
                    value(&invariant, &board.with_cells(other.clone()), &goal.cells),
                    invariant.board,
                    "{invariant:?}"
                );
            }
            kinds.insert((invariant.counts, !invariant.inversions_among.is_empty()));
        }
    });
    assert_eq!(Vec::from_iter(kinds), [("holes", true), ("pegs", false), ("pieces", false), ("twists", false)]);
}
