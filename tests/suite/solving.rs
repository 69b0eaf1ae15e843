//! Puzzles too large to enumerate, and the tables that they keep on disk.

use std::path::PathBuf;

use serde_json::Value;

use crate::common::Folder;
use crate::json::{answer, objects};

const CUBE: &str = include_str!("../../puzzles/cube.toml");
/// It needs 42 moves, in only one way.
const FIFTEEN: &str = "tiles '2 8 7 11/5 0 4 15/13 9 14 3/1 10 6 12'";
/// Memory for tables of six tiles, which are large enough to be kept and quick to build.
const BUILD: &str = "cache build tiles:4x4 --memory 16M";

fn random_tiles(size: usize, seed: u64) -> String {
    Folder::new().run(&format!("npuzzle --generate {size} --seed {seed}")).stdout
}

fn tables(folder: &Folder) -> Vec<PathBuf> {
    let listed = objects(&folder.run("cache --json")).remove(0);
    let path = |table: &Value| folder.0.path().join("cache").join(table["file"].as_str().unwrap());
    listed["tables"].as_array().unwrap().iter().map(path).collect()
}

#[test]
fn a_large_puzzle_has_all_its_solutions_counted() {
    let all = answer(&format!("solve {FIFTEEN} --all"), 0);
    assert_eq!((all["length"].as_u64(), all["sequences"].as_array().unwrap().len()), (Some(42), 1));
    assert_eq!(all["moves"], answer(&format!("solve {FIFTEEN} --threads 3"), 0)["moves"]);
    // Each pair of opposite faces can turn in either order.
    let done = Folder::new().with("cube.toml", CUBE).run("count cube.toml --scramble 'U D R L2 F B U R F' --json");
    assert_eq!((&objects(&done)[0]["solutions"], &objects(&done)[0]["length"]), (&"8".into(), &9.into()));
}

#[test]
fn a_hopeless_board_gets_a_short_solution_and_no_claim() {
    let folder = Folder::new().with("board.txt", random_tiles(12, 1));
    for (options, code, outcome) in
        [("", 0, "solved"), ("--quick", 0, "solved"), ("--quick --time-limit 3", 0, "solved")]
    {
        let done = folder.run(&format!("solve tiles board.txt --goal snail --json {options}"));
        let solution = objects(&done).remove(0);
        assert_eq!((done.code, &solution["outcome"], &solution["optimal"]), (code, &outcome.into(), &false.into()));
        let (length, bound) = (solution["length"].as_u64().unwrap(), solution["lower_bound"].as_u64().unwrap());
        assert!(bound < length && length < 3 * bound, "{options}: {bound} {length}");
    }
}

#[test]
fn a_scrambled_cube_is_solved_in_no_more_moves() {
    let line = "solve cube --quick --json --scramble \"R U2 F' L D B2 R' U F2 D' L2 B U' R2 F D2 L' B' U R\"";
    let solution = objects(&Folder::new().run_with_shared_tables(line)).remove(0);
    assert!(solution["length"].as_u64().unwrap() <= 20, "{solution}");
}

#[test]
fn options_that_do_not_suit_are_refused() {
    for line in [
        "solve golf-tee --algorithm a-star",
        "solve pancake:4 '2 1 4 3' --heuristic linear-conflict",
        "solve tiles '1 2/0 3' --all --algorithm greedy",
        "solve tiles '1 2/0 3' --quick --all",
        "cache build english",
    ] {
        assert_eq!(Folder::new().run(line).code, 2, "{line}");
    }
}

#[test]
fn generated_files_are_what_they_say() {
    for (size, seed) in (2..4).flat_map(|size| (0..8).map(move |seed| (size, seed))) {
        let folder = Folder::new();
        for (flag, code) in [("", 0), ("--unsolvable", 1)] {
            let file = folder.run(&format!("npuzzle --generate {size} --seed {seed} {flag}")).stdout;
            assert_eq!(folder.run_with_input("npuzzle -", &file).code, code, "{file}");
        }
    }
}

#[test]
fn a_damaged_table_is_built_again() {
    let folder = Folder::new();
    assert_eq!(folder.run(BUILD).code, 0);
    let file = tables(&folder).remove(0);
    let whole = std::fs::read(&file).unwrap();
    let flipped = |place: usize| [&whole[..place], &[!whole[place]], &whole[place + 1..]].concat();
    let foreign = std::fs::read(tables(&folder).remove(1)).unwrap();
    let cut = [0, 70, whole.len() - 8].map(|length| whole[..length].to_vec());
    for damaged in
        [3, 16, 31, 39, 55, 60, 70, 130, whole.len() / 2].map(flipped).into_iter().chain(cut).chain([foreign])
    {
        std::fs::write(&file, damaged).unwrap();
        assert_eq!((folder.run("cache").code, folder.run(BUILD).code), (0, 0));
        assert!(std::fs::read(&file).unwrap() == whole);
    }
}

#[test]
fn processes_share_the_folder_and_leave_other_files_alone() {
    let folder = Folder::new();
    let children = [(); 3].map(|()| folder.command(BUILD).spawn().unwrap());
    assert!(children.into_iter().all(|child| child.wait_with_output().unwrap().status.success()));
    let folder = folder.with("cache/notes.table", "mine");
    let solution = objects(&folder.run(&format!("solve {FIFTEEN} --json"))).remove(0);
    assert!(solution["length"] == 42 && solution["method"].as_str().unwrap().contains("6+6+3"), "{solution}");
    assert_eq!(folder.run("cache clear").code, 0);
    assert_eq!(std::fs::read_dir(folder.0.path().join("cache")).unwrap().count(), 1);
}

#[test]
fn the_cache_keeps_to_its_size() {
    let folder = Folder::new();
    assert!(folder.command(BUILD).env("MOVESPACE_CACHE_SIZE", "2M").output().unwrap().status.success());
    assert_eq!(tables(&folder).len(), 1);
}

#[test]
fn a_folder_that_cannot_be_written_only_costs_time() {
    let folder = Folder::new().with("cache", "a file in its place").with("cube.toml", CUBE);
    let done = folder.run("solve cube.toml --heuristic pdb --scramble 'U R F D L B U2 R2 F2 D L' --json");
    assert_eq!((done.code, &objects(&done)[0]["length"]), (0, &11.into()));
    assert_eq!(folder.run(BUILD).code, 4);
}
