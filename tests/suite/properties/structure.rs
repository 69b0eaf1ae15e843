//! Theory against brute force: `components`, `check` and the diameter agree with going through every board.

use std::collections::BTreeMap;
use std::sync::Arc;

use answers::roots::goal_boards;
use engine::machine::Budget;
use engine::search::{Method, Miss, Problem, Theory};
use fastrand::Rng;
use movespace::{Board, CensusOptions, Limits, Puzzle};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use task::{Piece, next_arrangement};

use super::reference::search;
use super::{for_puzzles, puzzles, skip};

const MOST_ARRANGEMENTS: usize = 21_000;

/// Every arrangement of each set's pieces, in every orientation.
fn arrangements(model: &Board) -> Option<Vec<Vec<Piece>>> {
    let mut all = vec![Vec::new()];
    for set in &model.legend.sets {
        let mut kinds: Vec<u16> = model.cells[set.cells.clone()].iter().map(|piece| piece.kind).collect();
        kinds.sort_unstable();
        let before = std::mem::take(&mut all);
        loop {
            let mut boards = before.clone();
            for &kind in &kinds {
                let turned = |board: &Vec<Piece>| {
                    (0..model.legend.kinds[usize::from(kind)].twists)
                        .map(|twist| [board, &[Piece { kind, twist }][..]].concat())
                        .collect::<Vec<_>>()
                };
                boards = boards.iter().flat_map(turned).collect();
            }
            all.extend(boards);
            if all.len() > MOST_ARRANGEMENTS {
                return None;
            }
            if !next_arrangement(&mut kinds) {
                break;
            }
        }
    }
    Some(all)
}

fn check(puzzle: &Puzzle, rng: &mut Rng) {
    let (limits, budget) = (Limits::default().threads(1), Budget::new(&Limits::default()));
    let (model, engine::sweep::Ends { boards: goals, .. }) = goal_boards(puzzle, &budget).unwrap();
    let Some(all) = arrangements(&model) else { return skip() };
    let (task, mut is_winning, mut sizes) =
        (puzzle.task(&model.legend).unwrap(), FxHashMap::default(), BTreeMap::<usize, usize>::new());
    for board in &all {
        if !is_winning.contains_key(board) {
            let component = search(&task, std::slice::from_ref(board), |_| false).unwrap();
            let wins = component.keys().any(|board| puzzle.goal.accepts(board));
            *sizes.entry(component.len()).or_default() += 1;
            is_winning.extend(component.into_keys().map(|board| (board, wins)));
        }
    }
    let (answer, number) = (puzzle.components(&limits).unwrap(), |number: &BigUint| usize::try_from(number).unwrap());
    assert_eq!((number(&answer.configurations), &answer.stopped), (all.len(), &None));
    assert_eq!(answer.reachable.as_ref().map(number), Some(is_winning.values().filter(|&&wins| wins).count()));
    assert_eq!(answer.isolated.as_ref().map(number), Some(sizes.remove(&1).unwrap_or(0)));
    let listed: Vec<_> =
        answer.components.unwrap().iter().map(|size| (number(&size.size), number(&size.count))).collect();
    assert_eq!(listed, sizes.into_iter().rev().collect::<Vec<_>>());

    // Theory alone must answer, and not the search behind it.
    let (shared, winners) = (
        Arc::new(puzzle.statement(&puzzle.legend).unwrap()),
        all.iter().filter(|board| is_winning[*board]).collect::<Vec<_>>(),
    );
    let mut known: Option<(Arc<Problem>, Theory)> = None;
    for round in 0..24 {
        let board = if round % 3 == 0 { winners[rng.usize(..winners.len())] } else { &all[rng.usize(..all.len())] };
        known.take_if(|(problem, _)| !problem.serves(board));
        let (_, theory) = known.get_or_insert_with(|| {
            let problem = Arc::new(Problem::new(&shared, board).unwrap());
            (Arc::clone(&problem), Theory::new(&problem))
        });
        let (is_solvable, evidence) = match theory.judge(&Problem::merged(&shared, board), 1e9, &budget) {
            Ok(Some(evidence)) => (true, evidence),
            Err(Miss::Unsolvable(evidence)) => (false, evidence),
            _ => panic!("theory says nothing of {board:?}"),
        };
        let reason = answers::reason(&evidence, puzzle);
        assert_eq!(is_solvable, is_winning[board], "{board:?}: {reason}");
        if !is_solvable && goals.len() == 1 {
            super::reasons::check(&reason, &model.with_cells(board.clone()), &goals[0], &task);
        }
    }

    let boards = search(&task, &goals, |_| false).unwrap();
    if boards.len() <= 130 {
        let depth =
            |board: &Vec<Piece>| search(&task, std::slice::from_ref(board), |_| false).unwrap().last().unwrap().1.depth;
        let census = puzzle.census(&with!(CensusOptions::default(), diameter: true), &limits).unwrap();
        assert_eq!(census.diameter, boards.keys().map(depth).max());
    }
}

#[test]
fn permutations() {
    for_puzzles(150, puzzles::permute, check);
    for_puzzles(100, puzzles::symmetric, check);
    for_puzzles(200, puzzles::twisty, check);
    for_puzzles(10, puzzles::two_colours, check);
}

#[test]
fn slides() {
    for_puzzles(100, puzzles::slide, check);
    for_puzzles(100, puzzles::graph, check);
    for_puzzles(60, puzzles::hex_slide, check);
}

/// Sparse graphs have the long corridors and small blocks that the theorems turn on.
#[test]
fn trees_with_a_few_more_edges() {
    let sparse = |rng: &mut Rng| {
        let cells = rng.usize(7..=12);
        let mut edges: Vec<[usize; 2]> =
            (1..cells).map(|cell| [rng.usize(cell.saturating_sub(2)..cell), cell]).collect();
        edges.extend(
            (0..rng.usize(..3))
                .map(|_| rng.usize(..cells - 4))
                .collect::<Vec<_>>()
                .into_iter()
                .map(|cell| [cell, cell + rng.usize(2..=4)]),
        );
        let holes = rng.usize(1..cells - 2);
        // Few tiles are told apart, so that there are not too many boards.
        let label = |cell: usize| {
            if cell < holes { "0".into() } else { format!("p{}", (cell - holes).min(if cells > 8 { 2 } else { 9 })) }
        };
        format!(
            "rules = \"slide\"\nedges = {edges:?}\ngoal = \"{}\"\n",
            (0..cells).map(label).collect::<Vec<String>>().join(" ")
        )
    };
    for_puzzles(120, sparse, check);
}

/// Jordan's theorem only applies from eight cells an orbit, so it is compared with the chain.
#[test]
fn large_groups_have_the_order_of_their_chain() {
    let several_orbits = |rng: &mut Rng| {
        let (size, is_diagonal) = (rng.usize(8..=12), rng.bool());
        let mut text = format!(
            "rules = \"permute\"\ngoal = \"{}\"\n[moves]\n",
            (1..=2 * size).map(|piece| format!("{piece} ")).collect::<String>()
        );
        for name in ["a", "b"] {
            let mut cycle: Vec<usize> = (0..size).collect();
            rng.shuffle(&mut cycle);
            cycle.truncate(size - rng.usize(..3));
            let mut other: Vec<usize> = cycle.iter().map(|cell| cell + size).collect();
            rng.shuffle(&mut other[..if is_diagonal { 0 } else { 5 }]);
            text += &format!("{name} = {{ cycles = [{cycle:?}, {other:?}] }}\n");
        }
        text
    };
    for_puzzles(40, several_orbits, |puzzle, _| {
        let survey = engine::structure::Survey::new(
            &puzzle.single_task(&puzzle.legend).rearranging().unwrap(),
            &[puzzle.goal().unwrap().cells],
        );
        let order: f64 =
            puzzle.components(&Limits::default()).unwrap().group.unwrap().order.to_string().parse().unwrap();
        assert!((order / survey.least - 1.0).abs() < 1e-9, "{order} {}", survey.least);
    });
}

mod catalogue {
    use super::*;
    use answers::graphs::{Catalogue, Graph, all_connected};

    fn graphs(vertices: usize) -> impl Iterator<Item = Graph> {
        all_connected(vertices, 1, &Budget::new(&Limits::default()))
            .unwrap()
            .into_iter()
            .map(move |bits| Graph { vertices, bits })
    }

    fn puzzle(graph: Graph, goal: impl Fn(usize) -> usize) -> Puzzle {
        let goal: String = (0..graph.vertices).map(|vertex| format!("{} ", goal(vertex))).collect();
        Puzzle::from_toml(&format!(
            "rules = \"slide\"\nedges = {:?}\ngoal = \"{goal}\"",
            graph.edges().collect::<Vec<_>>()
        ))
        .unwrap()
    }

    #[test]
    fn every_connected_graph_up_to_six_vertices_at_every_hole_count() {
        for graph in (2..=6).flat_map(graphs) {
            for holes in 1..graph.vertices {
                check(&puzzle(graph, |vertex| (vertex + 1).saturating_sub(holes)), &mut Rng::with_seed(graph.bits));
            }
        }
    }

    #[test]
    fn graphs_are_listed_once_each_by_their_least_labelling() {
        assert_eq!(
            (2..=8).map(|vertices| graphs(vertices).count()).collect::<Vec<_>>(),
            [1, 2, 6, 21, 112, 853, 11_117]
        );
        for graph in graphs(6) {
            let mut labels: Vec<usize> = (0..6).collect();
            while next_arrangement(&mut labels) {
                let other = Graph::new(6, graph.edges().map(|edge| edge.map(|end| labels[end])));
                assert!(graph <= other && other.canonical() == graph);
            }
        }
    }

    #[test]
    fn levels_agree_with_a_plain_search_from_each_hole() {
        let budget = Budget::new(&Limits::default());
        let catalogue = Catalogue::new(&budget);
        for graph in (2..=5).flat_map(graphs).chain(graphs(7).step_by(97)) {
            let mut depths = Vec::new();
            for hole in 0..graph.vertices {
                let puzzle = puzzle(graph, |vertex| if vertex == hole { 0 } else { vertex + 1 });
                let boards =
                    search(&puzzle.single_task(&puzzle.legend), &[puzzle.goal().unwrap().cells], |_| false).unwrap();
                depths.extend(boards.values().map(|reached| reached.depth));
            }
            let (level, diameter) = (catalogue.level(graph).unwrap(), *depths.iter().max().unwrap());
            let variations = depths.iter().filter(|&&depth| depth == diameter).count();
            assert_eq!(
                (level.states as usize * graph.vertices, level.diameter, level.variations as usize),
                (depths.len(), diameter, variations)
            );
        }
    }
}

/// The chain of random elements, which guides the phases.
#[test]
fn sampled_chains_know_what_can_be_reached() {
    let check = |puzzle: &Puzzle, rng: &mut Rng| {
        let Some((goal, all)) = puzzle.goal().and_then(|goal| arrangements(&goal).map(|all| (goal, all))) else {
            return skip();
        };
        let (task, budget) = (puzzle.single_task(&goal.legend), Budget::new(&Limits::default()));
        let moves = Vec::from_iter(task.operators.iter().map(|it| task::Transform::of_operator(it, puzzle.cells())));
        let reachable = engine::structure::Sampled::new(moves.iter(), &task, &goal.cells).reachable(&task);
        let reached = search(&task, std::slice::from_ref(&goal.cells), |_| false).unwrap();
        for board in (0..50).map(|_| rng.choice(&all).unwrap()).chain(reached.keys().rev().take(10)) {
            assert_eq!(reachable.has(board, &budget), reached.contains_key(board), "{board:?}");
        }
    };
    for_puzzles(60, puzzles::permute, check);
    for_puzzles(60, puzzles::twisty, check);
}
