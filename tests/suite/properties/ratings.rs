//! The counts of a rating, against going through every board.

use movespace::{Limits, Puzzle};
use task::Piece;

use super::reference::search_within;
use super::{for_puzzles, skip};

/// A room of Sokoban, whose player is never on a target.
fn room(rng: &mut fastrand::Rng) -> String {
    let mut marks: Vec<char> = "@$$..#".chars().chain(std::iter::repeat_n('-', 14)).collect();
    rng.shuffle(&mut marks);
    let rows = Vec::from_iter(marks.chunks(5).map(|row| format!("#{}#", String::from_iter(row))));
    let moves = "walk = { from = '@ .', to = '. @' }\npush = { from = '@ $ .', to = '. @ $' }";
    format!("rules = 'rewrite'\nboards = 'xsb'\nstart = '#######|{}|#######'\n[moves]\n{moves}", rows.join("|"))
}

#[test]
fn traps_and_bottlenecks_are_the_fewest_of_any_shortest_solution() {
    let check = |puzzle: &Puzzle, rng: &mut fastrand::Rng| {
        let task = puzzle.task(&puzzle.legend).unwrap();
        // Most rooms have no solution, so the start is some moves back from a solved board.
        let mut cells = Vec::new();
        let keep = &mut |board: Option<&[Piece]>| {
            cells.extend(board.map(<[_]>::to_vec));
            Ok(())
        };
        assert!(puzzle.rules.solved_boards(puzzle, keep).unwrap());
        let live = search_within(&task.reversed(), &cells, |_| false, 9999).unwrap();
        let (start, length) =
            live.get_index(rng.usize(live.len() / 2..live.len())).map(|it| (it.0, it.1.depth)).unwrap();
        if length == 0 {
            return skip();
        }
        let mut fewest: Vec<[usize; 3]> = Vec::new();
        for (board, reached) in &live {
            let children = Vec::from_iter(task.turns(board).into_iter().map(|(_, child)| child));
            let nearer = Vec::from_iter(
                children.iter().filter_map(|it| live.get_full(it)).filter(|it| it.2.depth < reached.depth),
            );
            let traps = || children.iter().filter(|child| !live.contains_key(*child));
            let lures = traps().filter(|child| puzzle.goal.unmet(child) < puzzle.goal.unmet(board)).count();
            let own = [traps().count(), lures, usize::from(nearer.len() == 1 && children.len() > 1)];
            let least = |index: usize| nearer.iter().map(|it| fewest[it.0][index] + own[index]).min().unwrap_or(0);
            fewest.push([0, 1, 2].map(least));
        }
        let reached = search_within(&task, std::slice::from_ref(start), |_| false, 9999).unwrap();
        let dead = reached.keys().filter(|board| !live.contains_key(*board)).count() as f64 / reached.len() as f64;
        for symmetry in [true, false] {
            let rating =
                puzzle.solver(&Limits::default().symmetry(symmetry)).rate(&puzzle.board_of(start.clone())).unwrap();
            assert_eq!(
                [rating.traps, rating.lures, rating.bottlenecks],
                fewest[live.get_index_of(start).unwrap()].map(Some)
            );
            assert_eq!((rating.length, rating.dead_share), (Some(length), Some(dead)));
        }
    };
    for_puzzles(25, room, check);
}
