//! The twisty built-ins, against published counts and well-known algorithms.

use fastrand::Rng;
use movespace::{Limits, Puzzle};
use serde_json::json;

use crate::common::Folder;
use crate::json::{answer, objects};

const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
const AFTER_R: &str = "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB";
const SCRAMBLE: &str = "D2 F' U2 L2 B' R2 F2 D2 L2 U2 F' L' D' B2 U' R F' L2 U B R'";

#[test]
fn the_built_ins_have_their_published_sizes() {
    for (name, size) in [
        ("cube:2", "3674160"),
        ("cube", "43252003274489856000"),
        ("cube:4", "7401196841564901869874093974498574336000000000"),
        ("cube:5", "282870942277741856536180333107150328293127731985672134721536000000000000000"),
        ("pyraminx", "75582720"),
        ("skewb", "3149280"),
        ("megaminx", "100669616553523347122516032313645505168688116411019768627200000000000"),
    ] {
        assert_eq!(answer(&format!("components {name}"), 0)["reachable"], size, "{name}");
    }
    assert_eq!(answer("census cube --max-depth 4", 0)["depths"], json!([1, 18, 243, 3240, 43239]));
    assert_eq!(answer("census cube:2", 0)["max_depth"], 11);
    assert_eq!(answer("census skewb", 0)["max_depth"], 11);
    assert_eq!(answer("census cube --goal cross", 0)["max_depth"], 8);
    assert_eq!(answer("census cube --goal eo", 0)["depths"], json!([1, 2, 25, 202, 620, 900, 285, 13]));
}

#[test]
fn wide_moves_slices_and_rotations_mean_what_they_do_to_a_cuber() {
    for (name, nothing) in [
        ("cube", "r R' M"),
        ("cube", "x L M R'"),
        ("cube", "y D E U'"),
        ("cube", "z B S' F'"),
        ("cube", "x U x' F'"),
        ("cube", "x y z2"),
        ("cube:2", "R L'"),
        ("cube:4", "Rw R' 2R'"),
        ("cube:4", "Rw Lw'"),
        ("cube:7", "3Rw r' 3R'"),
        ("pyraminx", "y R y' B'"),
        ("megaminx", "R++ R--"),
    ] {
        assert_eq!(answer(&format!("replay {name} \"{nothing}\""), 0)["solved"], true, "{name} {nothing}");
    }
    assert_eq!(answer("solve cube --scramble \"r U\"", 0)["moves"], json!(["U'", "L'"]));
}

#[test]
fn a_solution_is_for_the_puzzle_as_it_is_held() {
    let rng = &mut Rng::with_seed(1);
    for (name, moves) in [
        ("cube", "R U F' r M E2 S x y z'"),
        ("cube:2", "R U F L D B x y"),
        ("cube:4", "R Lw D 2U x z 3Fw"),
        ("pyraminx", "U L R' B u y"),
        ("skewb", "U L R' B x y"),
        ("megaminx", "U R++ D-- F"),
    ] {
        let moves = Vec::from_iter(moves.split(' '));
        for _ in 0..4 {
            let scramble = Vec::from_iter((0..3).map(|_| *rng.choice(&moves).unwrap())).join(" ");
            let solution = answer(&format!("solve {name} --scramble \"{scramble}\""), 0);
            let solution = solution["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
            answer(&format!("replay {name} \"{scramble} {}\"", Vec::from_iter(solution).join(" ")), 0);
        }
    }
}

#[test]
fn each_spelling_of_a_cube_is_the_same_board() {
    let cube = Puzzle::load("cube").unwrap();
    let recoloured = |letters: &str| -> String {
        AFTER_R.chars().map(|face| letters.chars().nth("URFDLB".find(face).unwrap()).unwrap()).collect()
    };
    let net = "    UUF\n    UUF\n    UUF\nLLL FFD RRR UBB\nLLL FFD RRR UBB\nLLL FFD RRR UBB\n    DDB\n    DDB\n    DDB";
    let reid = "UF FR UB UL DF BR DB DL DR FL UR BL FDR FRU UBL ULF BRD DFL DLB BUR";
    for text in [AFTER_R, &recoloured("wrgyob"), &recoloured("YOGWRB"), &recoloured("012345"), net, reid] {
        assert_eq!(cube.board(text).unwrap(), cube.scramble("R").unwrap(), "{text}");
    }
}

#[test]
fn a_cube_out_of_reach_of_some_moves_is_explained_by_its_places() {
    for (scramble, words) in [
        ("F", "piece DLF of the corners from UFL to DLF"),
        ("R U R' U' R' F R2 U' R' U' R U R' F'", "the corners at URF, UFL, ULB, UBR, DFR, DRB,"),
    ] {
        let done = Folder::new().run(&format!("check cube --moves R,U --scramble \"{scramble}\""));
        assert!(done.code == 1 && done.stdout.contains(words), "{}", done.stdout);
    }
}

#[test]
fn an_impossible_cube_is_explained() {
    let with = |changes: &[(usize, &str)]| {
        let mut text = SOLVED.to_owned();
        changes.iter().for_each(|&(at, face)| text.replace_range(at..=at, face));
        text
    };
    for (board, code, words) in [
        (with(&[(8, "R"), (9, "F"), (20, "U")]), 1, "the corner at URF is twisted anticlockwise"),
        (with(&[(7, "F"), (19, "U")]), 1, "the edge at UF is flipped"),
        (with(&[(10, "F"), (19, "R")]), 1, "swapped"),
        (with(&[(9, "U")]), 2, "`U` occurs 10 times instead of 9"),
        (with(&[(8, "F"), (20, "U")]), 2, "in the wrong order"),
        (SOLVED[1..].to_owned(), 2, "53 stickers, not 54"),
    ] {
        let done = Folder::new().run(&format!("check cube {board}"));
        let text = done.stdout + &done.stderr;
        assert!(done.code == code && text.contains(words), "{board}: {text}");
    }
}

#[test]
fn the_best_cross_is_that_of_some_colour() {
    let length =
        |goal: &str| answer(&format!("solve cube --scramble \"{SCRAMBLE}\" --goal {goal}"), 0)["length"].as_u64();
    let each = ["white", "red", "green", "yellow", "orange", "blue"].map(|colour| length(&format!("{colour}-cross")));
    assert_eq!(length("any-cross"), each.into_iter().min().unwrap());
    assert_eq!(length("red-cross --goal blue-cross"), each[1].min(each[5]));
    assert_eq!(length("cross"), each[3]);
}

#[test]
fn an_algorithm_has_its_order() {
    for (moves, order) in [("R U", "105"), ("R U R' U'", "6"), ("R U2 D' B D'", "1260")] {
        assert_eq!(answer(&format!("replay cube \"{moves}\""), 1)["order"], order);
    }
}

#[test]
fn a_scramble_makes_its_board() {
    for name in ["cube:2", "skewb", "tiles:3x3"] {
        let puzzle = Puzzle::load(name).unwrap();
        for level in objects(&Folder::new().run(&format!("generate {name} --scrambles --count 5 --json"))) {
            let scramble = level["scramble"].as_str().unwrap();
            assert_eq!(puzzle.scramble(scramble).unwrap().to_string(), level["board"].as_str().unwrap());
            assert!(!scramble.contains("2'"), "{scramble}");
        }
    }
}

#[test]
fn a_built_in_is_an_ordinary_file() {
    for name in ["cube:2", "cube", "cube:6", "pyraminx", "skewb", "megaminx"] {
        let puzzle = Puzzle::load(name).unwrap().with_metric(movespace::Metric::Single).unwrap();
        let copy = Puzzle::from_toml(&puzzle.to_toml()).unwrap();
        assert_eq!(copy.to_toml(), puzzle.to_toml());
        let board = copy.scramble("R U R'").unwrap();
        assert_eq!(copy.solver(&Limits::default()).solve(&board).unwrap().length, Some(3), "{name}");
    }
}

#[test]
fn a_slip_on_the_command_line_is_named() {
    for (line, words) in [("\"R U R'\"", "put `--scramble` before"), ("--scramble R --goal corss", "neither the name")]
    {
        let done = Folder::new().run(&format!("solve cube {line}"));
        assert!(done.code == 2 && done.stderr.contains(words), "{}", done.stderr);
    }
}
