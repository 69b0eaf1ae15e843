//! Every store, kernel, instruction set and number of threads takes the same census.

use fastrand::Rng;
use movespace::{Board, CensusOptions, Puzzle};
use task::{Piece, next_arrangement};

use super::reference::{Boards, by_depth, search};
use super::{for_puzzles, puzzles, skip, ways};

/// Some arrangement of the pieces that a census of the puzzle takes.
pub fn pieces(puzzle: &Puzzle) -> Board {
    puzzle.start().cloned().or_else(|| puzzle.goal()).unwrap_or_else(|| {
        let marks = puzzle
            .goal
            .pattern(puzzle.cells())
            .into_iter()
            .map(|piece| piece.map_or("?".into(), |piece| puzzle.legend.spell(piece)));
        puzzle.board(&marks.collect::<Vec<String>>().join(" ")).unwrap()
    })
}

/// The boards with the pieces of `model` that the goal accepts, found by trying every one.
fn goals(puzzle: &Puzzle, model: &Board) -> Vec<Vec<Piece>> {
    if let Some(goal) = puzzle.goal.only_board() {
        return vec![goal];
    }
    let mut boards = vec![Vec::new()];
    for set in &model.legend.sets {
        let mut kinds: Vec<u16> = model.cells[set.cells.clone()].iter().map(|piece| piece.kind).collect();
        kinds.sort_unstable();
        let earlier = std::mem::take(&mut boards);
        loop {
            let mut extended = earlier.clone();
            for &kind in &kinds {
                let twists = model.legend.kinds[usize::from(kind)].twists;
                extended = extended
                    .iter()
                    .flat_map(|board| (0..twists).map(move |twist| [&board[..], &[Piece { kind, twist }]].concat()))
                    .collect();
                extended.retain(|board| puzzle.goal.accepts(board));
            }
            boards.extend(extended);
            if !next_arrangement(&mut kinds) {
                break;
            }
        }
    }
    boards
}

fn reference(puzzle: &Puzzle, from: Option<&Board>) -> Option<Boards> {
    if let Some(board) = from {
        return search(&puzzle.task(&board.legend).unwrap(), std::slice::from_ref(&board.cells), |_| false);
    }
    let mut model = pieces(puzzle);
    if puzzle.start().is_none() && puzzle.goal().is_none() {
        // The pieces under `?` are identical, whatever their twist.
        model = puzzle.goal_with_unnamed();
    }
    search(&puzzle.task(&model.legend).unwrap().reversed(), &goals(puzzle, &model), |_| false)
}

/// Returns how each census was worked out.
pub fn check(puzzle: &Puzzle, rng: &mut Rng) -> Vec<String> {
    let from = (puzzle.rules.counts_from_start() || rng.u8(..5) == 0).then(|| pieces(puzzle));
    let Some(boards) = reference(puzzle, from.as_ref()) else {
        skip();
        return Vec::new();
    };
    let all_depths = by_depth(&boards, |_| 1u64);
    let ways = ways(rng);
    let check_way = |(limits, way)| {
        let max_depth = (rng.u8(..5) == 0).then(|| rng.usize(..=all_depths.len()));
        let options = with!(CensusOptions::default(), from: from.clone(),
            max_depth,
            hardest: [0, 5, usize::MAX][rng.usize(..3)],
            verify: rng.u8(..6) == 0,
            // Backwards, the chains on a large empty board are too many to count.
            paths: rng.u8(..4) == 0 && (puzzle.cells() <= 64 || puzzle.metric == movespace::Metric::Single));
        let census = puzzle.census(&options, &limits).unwrap();
        let count = max_depth.map_or(all_depths.len(), |depth| all_depths.len().min(depth + 1));
        assert_eq!(census.depths, all_depths[..count], "{way} {options:?}");
        assert_eq!(census.verified, options.verify.then_some(true), "{way}");
        let is_whole = count == all_depths.len();
        assert!(
            census.complete == is_whole || (is_whole && max_depth == Some(count - 1) && all_depths[count - 1] > 2_000),
            "{way}"
        );
        if options.paths {
            assert_eq!(
                census.minimal_trees.unwrap(),
                by_depth(&boards, |reached| reached.last_moves)[..count],
                "{way}"
            );
            assert_eq!(
                census.shortest_sequences.unwrap(),
                by_depth(&boards, |reached| reached.sequences.clone())[..count],
                "{way}"
            );
        }
        let mut last: Vec<_> =
            boards.iter().filter(|(_, reached)| reached.depth + 1 == count).map(|(board, _)| board).collect();
        last.sort();
        last.truncate(options.hardest);
        assert_eq!(census.hardest.iter().map(|board| &board.cells).collect::<Vec<_>>(), last, "{way}");
        assert!(census.path.is_some() || options.hardest == 0, "{way}");
        if let Some(path) = census.path {
            assert_eq!(puzzle.replay(&path.board, &path.moves.join(" ")).unwrap().length, count - 1, "{way}");
        }
        census.method
    };
    ways.into_iter().map(check_way).collect()
}

/// Checks puzzles from `make`, and that each of `methods` was among the ways they went.
fn check_family(count: u64, make: impl Fn(&mut Rng) -> String, methods: &[&str]) {
    let mut used = Vec::new();
    for_puzzles(count, make, |puzzle, rng| used.extend(check(puzzle, rng)));
    for method in methods {
        assert!(used.iter().any(|used| used.starts_with(method)), "no census went by {method}");
    }
}

const STORES: [&str; 2] = ["ranked bitmaps", "hashed layers"];
const SYMMETRIC: [&str; 2] = ["ranked bitmaps, 2-fold", "hashed layers, 2-fold"];

#[test]
fn permutations() {
    check_family(120, puzzles::permute, &[STORES[0], STORES[1], "ranked cosets"]);
}

/// Moves that keep blocks of cells together reach few of the arrangements.
#[test]
fn wreath_products() {
    let wreath = |rng: &mut Rng| {
        let (blocks, size) = [(2, 3), (2, 4), (3, 2), (3, 3), (4, 2), (5, 2)][rng.usize(..6)];
        let shuffled = |rng: &mut Rng, count: usize| {
            let mut items = Vec::from_iter(0..count);
            rng.shuffle(&mut items);
            items
        };
        let cells = shuffled(rng, blocks * size);
        let goal = Vec::from_iter((0..cells.len()).map(|cell| format!("p{cell}"))).join(" ");
        let mut text =
            format!("rules = 'permute'\ngoal = '{goal}'\nmetric = '{}'\n", ["single", "multi"][rng.usize(..2)]);
        for name in 0..rng.usize(2..=3) {
            let mut step = task::Transform::identity(cells.len());
            for (from, to) in shuffled(rng, blocks).into_iter().enumerate() {
                for (own, other) in shuffled(rng, size).into_iter().enumerate() {
                    step.send(cells[from * size + own], cells[to * size + other]);
                }
            }
            text += &format!("moves.m{name}.cycles = {:?}\n", step.cycles());
        }
        text + &format!("moves.swap.cycles = [{:?}]", &cells[..2])
    };
    check_family(20, wreath, &["ranked cosets"]);
}

#[test]
fn oriented_sets() {
    check_family(120, puzzles::twisty, &[STORES[0], STORES[1], "ranked cosets"]);
}

#[test]
fn identical_pieces_that_twist_in_different_orbits() {
    let text = "rules = 'permute'\ntwists = 3\ngoal = 'a+0 a+2'\nmoves = { p.cycles = '(0+1)', q.cycles = '(1+1)' }";
    check_family(5, |_| text.into(), &["hashed layers, 16-fold"]);
}

#[test]
fn puzzles_built_to_be_symmetric() {
    check_family(150, puzzles::symmetric, &SYMMETRIC);
}

#[test]
fn long_rows_of_two_colours() {
    check_family(40, puzzles::two_colours, &SYMMETRIC);
}

#[test]
fn small_groups_on_many_cells() {
    check_family(15, puzzles::many_cells, &STORES[1..]);
}

#[test]
fn sliding_on_lattices() {
    check_family(80, puzzles::slide, &SYMMETRIC);
}

#[test]
fn sliding_on_graphs() {
    check_family(80, puzzles::graph, &SYMMETRIC);
}

#[test]
fn sliding_hexagons() {
    check_family(60, puzzles::hex_slide, &STORES);
}

#[test]
fn pegs() {
    check_family(80, puzzles::jump, &SYMMETRIC[1..]);
}

#[test]
fn a_move_and_its_reverse_undo_each_other() {
    for_puzzles(200, puzzles::any, |puzzle, rng| {
        let model = pieces(puzzle);
        let task = puzzle.task(&model.legend).unwrap();
        let (backwards, mut board) = (task.reversed(), model.cells);
        for _ in 0..10 {
            let Some((turn, child)) = rng.choice(task.turns(&board)) else { break };
            let mut undone = child.clone();
            for step in turn.into_iter().rev().map(|index| &backwards.operators[index]) {
                assert!(step.is_legal(&undone));
                step.play(&mut undone, &task.twists_by_kind);
            }
            assert_eq!(undone, board);
            board = child;
        }
    });
}
