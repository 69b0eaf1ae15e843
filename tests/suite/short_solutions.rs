//! Phases, cosets, the gaps between neighbours, and `--at-most`, against exact searches that use none of them.

use engine::machine::{StoreChoice, Tuning};
use fastrand::Rng;
use movespace::{Algorithm, Board, Heuristic, Limits, Metric, Outcome, Puzzle, SolveOptions, Solver};

use crate::common::Folder;

const CORNERS: &str = "puzzles/cube-corners.toml";

fn scrambled(puzzle: &Puzzle, moves: usize, rng: &mut Rng) -> Board {
    let names: Vec<&str> = puzzle.moves().collect();
    puzzle.scramble(&Vec::from_iter((0..moves).map(|_| *rng.choice(&names).unwrap())).join(" ")).unwrap()
}

fn solver(puzzle: &Puzzle, options: SolveOptions) -> Solver {
    puzzle.solver(&Limits::default()).with_options(&options).unwrap()
}

#[test]
fn phases_never_prove_too_much() {
    let load = |name: &str| Puzzle::load(name).unwrap();
    let mut by_phases = 0;
    for puzzle in [
        load(CORNERS).with_metric(Metric::Multi).unwrap(),
        load(CORNERS).with_moves(&["U", "R", "F"]).unwrap().with_metric(Metric::Single).unwrap(),
        load("loopover:3x3").with_metric(Metric::Multi).unwrap(),
        load("loopover:3x4").with_goal("A A B B/C C D D/1 2 ? ?").unwrap(),
    ] {
        let (rng, mut exact) = (&mut Rng::with_seed(1), puzzle.solver(&Limits::default()));
        let (statement, budget) =
            (puzzle.statement(&puzzle.legend).unwrap().into(), engine::machine::Budget::new(&Limits::default()));
        let start = puzzle.goal().unwrap_or_else(|| puzzle.board("A A B B/C C D D/1 2 3 4").unwrap());
        let problem = engine::search::Problem::new(&statement, &start.cells).unwrap().into();
        let (mut quick, names) = (engine::search::Quick::new(&problem), Vec::from_iter(puzzle.moves()));
        for moves in [1, 2, 3, 5, 8, 30, 31, 32] {
            let text = Vec::from_iter((0..moves).map(|_| *rng.choice(&names).unwrap())).join(" ");
            let board = puzzle.replay(&start, &text).unwrap().boards.pop().unwrap();
            let (length, cells) = (
                exact.solve(&board).unwrap().length.unwrap(),
                engine::search::Problem::merged(&statement, &board.cells),
            );
            let mut attempt = engine::search::Attempt::new(&cells);
            let found = engine::search::Method::find(&mut quick, &mut attempt, 1.0, &budget);
            let Ok(Some((steps, method))) = found else { panic!("{text}") };
            assert!(puzzle.goal.accepts(&puzzle.play(&board, &steps).unwrap().cells), "{text}");
            assert!(attempt.bound <= length && statement.length(&steps) >= length, "{text}");
            by_phases += usize::from(method.contains("two phases") && attempt.bound == length);
        }
    }
    assert!(by_phases >= 12, "{by_phases}");
}

#[test]
fn the_cube_gets_kociembas_phases() {
    let (cube, rng) = (Puzzle::load("puzzles/cube.toml").unwrap(), &mut Rng::with_seed(2));
    let mut solver = solver(&cube, with!(SolveOptions::default(), at_most: Some(22)));
    for _ in 0..3 {
        let solution = solver.solve(&scrambled(&cube, 100, rng)).unwrap();
        assert!(solution.outcome == Outcome::Solved && solution.length <= Some(22) && !solution.optimal);
        assert_eq!(solution.work.unwrap().method, "two phases, of 2,217,093,120 and 19,508,428,800 boards");
    }
}

/// A Loopover with its cells in a random order. A row that shifts turns its pieces, if they have twists.
fn disguised_loopover(side: usize, twists: u8, goal: impl Fn(usize) -> String, rng: &mut Rng) -> String {
    let mut order = Vec::from_iter(0..side * side);
    rng.shuffle(&mut order);
    let mut text = String::new();
    for line in 0..2 * side {
        let twist = u8::from(line == 0 && twists > 1);
        let cell = |index: usize| order[if line < side { line * side + index } else { index * side + line - side }];
        let cycle =
            Vec::from_iter((0..side).map(|index| format!("{}+{}", cell(index), if index < 2 { twist } else { 0 })));
        text += &format!("m{line}x = {{ cycles = '({})' }}\n", cycle.join(" "));
    }
    let goal = Vec::from_iter((0..side * side).map(|cell| goal(order.iter().position(|&it| it == cell).unwrap())));
    format!("rules = 'permute'\ntwists = {twists}\ngoal = '{}'\n[moves]\n{text}", goal.join(" "))
}

#[test]
fn many_phases_serve_any_pieces_and_either_metric() {
    let rng = &mut Rng::with_seed(5);
    let distinct = disguised_loopover(5, 1, |cell| format!("p{cell}"), rng);
    let twisted = disguised_loopover(5, 2, |cell| format!("p{cell}"), rng);
    let twins = disguised_loopover(6, 1, |cell| format!("p{}", cell / 3), rng);
    for (text, metric, most) in
        [(distinct, Metric::Single, 40), (twisted, Metric::Multi, 70), (twins, Metric::Multi, 70)]
    {
        let puzzle = Puzzle::from_toml(&text).unwrap().with_metric(metric).unwrap();
        let solution =
            solver(&puzzle, with!(SolveOptions::default(), quick: true)).solve(&scrambled(&puzzle, 300, rng)).unwrap();
        assert!(solution.length.unwrap() <= most, "{solution:?}");
        assert!(solution.work.as_ref().unwrap().method.contains("phases, of about"), "{solution:?}");
    }
}

#[test]
fn cosets_never_overestimate() {
    let load = |name: &str| Puzzle::load(name).unwrap();
    for puzzle in [
        load(CORNERS).with_metric(Metric::Multi).unwrap(),
        load(CORNERS).with_moves(&["U", "R", "F"]).unwrap().with_metric(Metric::Single).unwrap(),
        load("loopover:3x3").with_metric(Metric::Multi).unwrap(),
    ] {
        let (rng, mut exact) = (&mut Rng::with_seed(6), puzzle.solver(&Limits::default()));
        let forced = |tier| {
            let tuning = Tuning { store: Some(StoreChoice::Guided(tier)), acts_large: true, ..Tuning::default() };
            let options = with!(SolveOptions::default(), algorithm: Algorithm::IdaStar, trace: true);
            let mut solver = puzzle.solver(&Limits { tuning, ..Limits::default() }).with_options(&options).unwrap();
            let work = solver.solve(&scrambled(&puzzle, 1, &mut Rng::with_seed(0))).unwrap().work.unwrap();
            work.method.contains("cosets").then_some(solver)
        };
        let mut cosets = (0..6).rev().find_map(forced).unwrap();
        for moves in (1..=9).cycle().take(45) {
            let board = scrambled(&puzzle, moves, rng);
            let solution = cosets.solve(&board).unwrap();
            assert_eq!(solution.moves, exact.solve(&board).unwrap().moves, "{board}");
            assert!(solution.trace.unwrap().iter().all(|step| Some(step.sum) <= solution.length), "{board}");
        }
    }
}

#[test]
fn gaps_never_overestimate() {
    // The same stack with its cells in another order, and with two equal pancakes.
    let order = [7, 2, 11, 0, 5, 9, 12, 3, 1, 10, 4, 8, 6];
    let flip = |size: usize| Vec::from_iter((0..size / 2).map(|cell| [order[cell], order[size - 1 - cell]]));
    let moves: String = (2..=13).map(|size| format!("f{size}x = {{ cycles = {:?} }}\n", flip(size))).collect();
    let disguised = format!("rules = 'permute'\ngoal = 'A B C D E F G H I J K L A'\n[moves]\n{moves}");
    for puzzle in [Puzzle::load("pancake:12"), Puzzle::load("burnt-pancake:11"), Puzzle::from_toml(&disguised)] {
        let (puzzle, rng) = (puzzle.unwrap(), &mut Rng::with_seed(3));
        let mut plain =
            solver(&puzzle, with!(SolveOptions::default(), algorithm: Algorithm::IdaStar, heuristic: Heuristic::Pdb));
        let mut gaps = solver(&puzzle, with!(SolveOptions::default(), trace: true));
        for moves in (1..=8).chain([9; 4]) {
            let board = scrambled(&puzzle, moves, rng);
            let solution = gaps.solve(&board).unwrap();
            assert_eq!(solution.moves, plain.solve(&board).unwrap().moves, "{board}");
            assert!(solution.work.unwrap().method.contains("gaps"), "{board}");
            assert!(solution.trace.unwrap().iter().all(|step| Some(step.sum) <= solution.length), "{board}");
        }
    }
}

#[test]
fn the_gaps_guide_a_quick_search() {
    let puzzle = Puzzle::load("pancake:100").unwrap();
    let board = scrambled(&puzzle, 1000, &mut Rng::with_seed(4));
    let solution = solver(&puzzle, with!(SolveOptions::default(), quick: true)).solve(&board).unwrap();
    assert!(solution.length.unwrap() <= solution.lower_bound.or(solution.length).unwrap() + 10, "{solution:?}");
}

#[test]
fn at_most_settles_or_proves() {
    let folder = Folder::new();
    let answer = |line: &str| {
        let done = folder.run(&format!("solve {line} --json"));
        let answer: serde_json::Value = serde_json::from_str(&done.stdout).unwrap();
        (
            done.code,
            answer["outcome"].as_str().unwrap().to_owned(),
            answer["length"].as_u64(),
            answer["lower_bound"].as_u64(),
        )
    };
    assert_eq!(answer("tiles 867/254/301 --at-most 30"), (1, "too-long".into(), None, Some(31)));
    assert_eq!(answer("tiles 867/254/301 --at-most 31").2, Some(31));
    assert_eq!(answer("tiles 213/456/780 --at-most 50").1, "unsolvable");
    assert_eq!(answer("tiles 123/456/780 --at-most 0").2, Some(0));
    assert_eq!(answer("golf-tee --at-most 12").1, "too-long");
    assert_eq!(answer("klotski --at-most 80"), (1, "too-long".into(), None, Some(81)));
    let scramble = "right1 down2 right3 down4 right5 down6 right7 down1 right2 down3 right4 down5 right6 down7";
    assert!(answer(&format!("loopover:7x7 --quick --scramble '{scramble}'")).2 <= Some(14));
}
