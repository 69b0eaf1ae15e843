//! Levels that are chosen by their ratings or searched for, and the tables that compare.

use movespace::{Limits, Puzzle};
use serde_json::{Value, json};

use crate::common::Folder;
use crate::json::{answer, objects};

fn lines(line: &str) -> Vec<Value> {
    let done = Folder::new().run(&format!("{line} --json"));
    assert_eq!(done.code, 0, "{line}: {}", done.stderr);
    objects(&done)
}

fn numbers(levels: &[Value], field: &str) -> Vec<f64> {
    levels.iter().map(|level| level[field].as_f64().unwrap()).collect()
}

fn board(level: &Value) -> &str {
    level["board"].as_str().unwrap()
}

#[test]
fn levels_meet_their_conditions_and_keep_their_distance() {
    for (name, apart) in [("tactile:4", 5), ("tiles:3x3", 8), ("hanoi:5", 4)] {
        let line =
            format!("generate {name} --where 'bottlenecks>=3, length<14' --sort -difficulty --apart {apart} --count 4");
        let (levels, puzzle) = (lines(&line), Puzzle::load(name).unwrap());
        assert_eq!(levels, lines(&format!("{line} --threads 1 --symmetry off")));
        assert!(levels.len() == 4 && numbers(&levels, "difficulty").iter().rev().is_sorted());
        for (index, level) in levels.iter().enumerate() {
            let rating = puzzle.solver(&Limits::default()).rate(&puzzle.board(board(level)).unwrap()).unwrap();
            assert!(rating.bottlenecks >= Some(3) && rating.length < Some(14));
            assert_eq!(
                (json!(rating.difficulty), json!(rating.bottlenecks)),
                (level["difficulty"].clone(), level["bottlenecks"].clone())
            );
            for other in &levels[..index] {
                let between = answer(&format!("solve {name} '{}' --goal '{}'", board(level), board(other)), 0);
                assert!(between["length"].as_u64() > Some(apart), "{line}");
            }
        }
    }
}

#[test]
fn a_condition_that_nothing_meets_is_proved_so_or_refused() {
    for (flags, code) in [("length>9", 1), ("setback>1", 2), ("setbacks", 2), ("random-win-chance>0", 2)] {
        assert_eq!(Folder::new().run(&format!("generate pancake:4 --where '{flags}'")).code, code, "{flags}");
    }
}

#[test]
fn a_curve_rises_and_a_pack_that_does_not_is_told_so() {
    let folder = Folder::new();
    assert_eq!(folder.run("generate tactile:4 --curve --count 12 --pack rising.toml").code, 0);
    let rated = objects(&folder.run("rate rising.toml --json"));
    assert!(rated.len() == 12 && numbers(&rated, "difficulty").is_sorted());
    assert!(rated.iter().all(|level| level["dip"] == false && level["looks_like"].is_null()));

    let boards =
        ["8 6 7/2 5 4/3 0 1", "1 2 3/4 5 6/0 7 8", "8 6 7/2 5 4/0 3 1"].map(|it| format!("{{ board = '{it}' }}"));
    let pack = format!("pack = 1\n[[puzzles]]\nbuiltin = 'tiles:3x3'\nlevels = [{}]", boards.join(","));
    let folder = folder.with("uneven.toml", pack);
    let rated = objects(&folder.run("rate uneven.toml --json"));
    assert_eq!((&rated[1]["dip"], &rated[2]["dip"], &rated[2]["looks_like"]), (&json!(true), &json!(false), &json!(1)));
    assert!(folder.run("report uneven.toml").stdout.contains("; looks like 1"));
}

#[test]
fn unsolvable_levels_have_no_solution() {
    for name in ["tiles:3x3", "cube:2", "golf-tee", "rush-hour", "sokoban"] {
        for level in lines(&format!("generate {name} --unsolvable --count 2")) {
            assert_eq!(answer(&format!("check {name} '{}'", board(&level)), 1)["solvable"], false);
        }
    }
    assert_eq!(Folder::new().run("generate pancake:4 --unsolvable").code, 1);
}

#[test]
fn discovered_levels_have_their_length_and_nothing_spare() {
    for (name, start, depth) in
        [("rush-hour", "..B../..BC./AA.C./...../.....", 9), ("sokoban", "", 25), ("ball-sort", "RGB/GBR/BRG/...", 8)]
    {
        let flags = format!("--discover --depth {depth} --count 2 --time-limit 100");
        for level in lines(&format!("generate {name} {start} {flags}")) {
            let length = |board: &str| objects(&Folder::new().run(&format!("solve {name} '{board}' --json"))).pop();
            assert_eq!(length(board(&level)).unwrap()["length"], depth, "{level}");
            for label in ('B'..='M').filter(|&label| name == "rush-hour" && board(&level).contains(label)) {
                assert_ne!(length(&board(&level).replace(label, ".")).unwrap()["length"], depth, "{level} {label}");
            }
        }
    }
    assert_eq!(Folder::new().run("generate tactile --discover").code, 2);
}

#[test]
fn a_table_has_the_designers_figures_and_the_familys_numbers() {
    let rows = lines("tabulate tiles:2x2..3 sokoban --design");
    assert_eq!([&rows[1]["rows"], &rows[1]["columns"], &rows[1]["boards"], &rows[1]["max_depth"]], [2, 3, 360, 21]);
    // The 2x2 tiles are a ring of twelve boards, and only the one opposite the goal has two solutions.
    assert_eq!([&rows[0]["mean_depth"], &rows[0]["one_solution_share"]], [3.0, 0.909]);
    let census = answer("census sokoban --to-goal", 0);
    let [dead, live] = ["dead", "states"].map(|field| census[field].as_f64().unwrap());
    assert!((rows[2]["dead_share"].as_f64().unwrap() - dead / (dead + live)).abs() < 1e-3);
    let folder = Folder::new().with("mine.svg", "<svg/>");
    assert_eq!(folder.run("tabulate pancake:3..5 --plot mine.svg").code, 2);
    let rows = objects(&folder.run("tabulate cube:2 --moves R,U --moves R2,U2 --plot plot.svg --json"));
    assert_eq!([&rows[0]["reachable"], &rows[1]["reachable"]], ["29160", "6"]);
    assert_eq!(std::fs::read_to_string(folder.0.path().join("plot.svg")).unwrap().matches("<circle").count(), 2);
}

#[test]
fn searches_are_compared_on_equal_terms() {
    let folder = Folder::new();
    let boards = folder.run("generate tiles:3x3 --count 6").stdout;
    let line = "compare tiles:3x3 --boards boards.txt --algorithm a-star,weighted-a-star --weight 1,3 --heuristic manhattan --json";
    let rows = objects(&folder.with("boards.txt", boards).run(line));
    let (lengths, nodes) = (numbers(&rows, "mean_length"), numbers(&rows, "mean_nodes"));
    assert!(
        lengths[0] == lengths[1] && lengths[0] < lengths[2] && lengths[2] <= 3.0 * lengths[0] && nodes[2] < nodes[0]
    );
    let weighted = answer("solve tiles '8 6 7/2 5 4/3 0 1' --algorithm weighted-a-star --weight 5", 0);
    assert!(weighted["optimal"] == false && weighted["lower_bound"].as_u64() <= Some(31));
}
