//! What researchers paste in, and take away.

use serde_json::json;

use crate::common::Folder;
use crate::json::{answer, objects};

const M11: &str = "rules = 'permute'\ncount-from = 1\ngoal = 'a b c d e f g h i j k'\n[moves]\n\
    a.cycles = '(1,2,3,4,5,6,7,8,9,10,11)'\nb.cycles = [[3, 7, 11, 8], [4, 10, 5, 6]]\n";

#[test]
fn generators_from_gap_go_back_to_gap() {
    let folder = Folder::new().with("m11.toml", M11);
    assert_eq!(objects(&folder.run("census m11.toml --json"))[0]["states"], 7920);
    let written = folder.run("show m11.toml --format gap").stdout;
    assert!(written.contains("(1,2,3,4,5,6,7,8,9,10,11),") && written.contains("(3,7,11,8)(4,10,5,6)"), "{written}");
    assert_eq!(folder.run("show tiles:2x2 --format gap").code, 2);
}

#[test]
fn a_twisted_piece_has_a_point_for_each_twist() {
    let folder =
        Folder::new().with("p.toml", "rules = 'permute'\ntwists = 3\ngoal = 'a b'\nmoves.m.cycles = '(0 1+1)'");
    assert!(folder.run("show p.toml --format gap").stdout.contains("(1,5,2,6,3,4)"));
}

#[test]
fn every_cell_of_a_file_counts_from_the_same_number() {
    let files = |first: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|cell| cell + first);
        [
            format!("rules = 'slide'\ngoal = '1 2 3 0'\nedges = [[{a}, {b}], [{b}, {c}], [{c}, {a}], [{c}, {d}]]\nlayout = [{d}, {c}, {b}, {a}]"),
            format!("rules = 'permute'\ngoal = 'a b c d'\nforbidden = [{{ cells = [{a}], pieces = 'd' }}]\nmoves.r.reverse = [{b}, {d}]\nmoves.s = {{ cycles = '({a} {c})({b} {d})', button = {d} }}"),
        ]
        .map(|text| {
            let puzzle = movespace::Puzzle::from_toml(&format!("count-from = {first}\n{text}")).unwrap();
            let census = puzzle.census(&Default::default(), &Default::default()).unwrap();
            (census.fingerprint, puzzle.shape.layout.clone())
        })
    };
    assert_eq!(files(0), files(1));
}

#[test]
fn counting_from_the_wrong_number_is_named() {
    for (text, words) in [
        (M11.replace("count-from = 1", ""), "say count-from = 1"),
        (M11.replace("(1,2", "(0,2"), "remove `count-from`"),
        (M11.replace("from = 1", "from = 2"), "number 0 or number 1"),
        ("rules = 'slide'\ncount-from = 1\ngoal = '1 0'\nedges = [[0, 1]]".into(), "remove `count-from`"),
    ] {
        let done = Folder::new().with("p.toml", text).run("census p.toml");
        assert!(done.code == 2 && done.stderr.contains(words) && done.stderr.contains("p.toml:"), "{}", done.stderr);
    }
}

#[test]
fn a_family_with_no_components_still_has_its_depths() {
    assert_eq!(answer("tabulate hanoi:4 --depth", 0)["max_depth"], 15);
}

#[test]
fn tables_of_a_family() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("census pancake:2..3 --format csv").stdout.replace('\r', ""),
        "puzzle,depth,boards\npancake:2,0,1\npancake:2,1,1\npancake:3,0,1\npancake:3,1,2\npancake:3,2,2\npancake:3,3,1\n"
    );
    assert_eq!(folder.run("census pancake:4 --format b-file").stdout, "0 1\n1 3\n2 6\n3 11\n4 3\n");
    assert_eq!(folder.run("census pancake:2..3 --format b-file").stdout, "1 1\n2 1\n3 1\n4 2\n5 2\n6 1\n");
}

#[test]
fn a_census_says_what_it_counted_and_how() {
    let census = |line: &str| answer(&format!("census {line}"), 0);
    let first = census("pancake:7 --verify --hardest all");
    assert_eq!((&first["verified"], first["hardest"].as_array().unwrap().len()), (&json!(true), 35));
    assert_eq!((&first["version"], &first["method"]), (&json!(env!("CARGO_PKG_VERSION")), &json!("ranked bitmaps")));
    assert_eq!(first["fingerprint"], census("pancake:7 --threads 1 --symmetry off")["fingerprint"]);
    assert_ne!(first["fingerprint"], census("burnt-pancake:4")["fingerprint"]);
}

#[test]
fn the_evidence_against_the_swapped_tiles() {
    let check = answer("check tiles '2 1/3 0'", 1);
    let invariant = &check["evidence"][0];
    assert_eq!((&invariant["inversions_among"], &invariant["cycles"]), (&json!([0, 1, 2, 3]), &json!([[0, 1]])));
    assert_ne!(invariant["board"], invariant["goal"]);
}
