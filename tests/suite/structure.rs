//! `check`, `components`, `tabulate`, `graphs` and `export`, as a user meets them.

use serde_json::json;

use crate::common::Folder;
use crate::json::{answer, objects};

const CUBE: &str = include_str!("../../puzzles/cube.toml");
const CUBE_EDGES: &str = "UR UF UL UB DR DF DL DB FR FL BL BR";

#[test]
fn a_reason_names_what_is_wrong() {
    let bridge =
        "rules = 'slide'\nedges = [[0, 1], [1, 2], [0, 2], [2, 3], [3, 4], [4, 5], [3, 5]]\ngoal = '0 1 2 3 4 5'";
    let folder = Folder::new().with("cube.toml", CUBE).with("bridge.toml", bridge);
    for (question, words) in [
        ("tiles '1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0'", "tiles 14 and 15 are swapped: odd parity"),
        (
            "tiles:4x4 '2 1 3 4/5 6 7 8/9 10 11 12/13 14 15 0' --goal '1 2 3 4/5 6 7 8/9 10 11 12/13 14 15 ?'",
            "odd parity",
        ),
        (&format!("cube.toml 'URF+1 UFL ULB UBR DFR DLF DBL DRB {CUBE_EDGES}'"), "one of the corners is twisted, URF"),
        ("bridge.toml '0 5 2 3 4 1'", "cannot pass the others at the bridge"),
        ("hex-triangle:4 '0 0 1 8 3 4 5 6 7 2'", "tight corner"),
        ("hex-triangle:4 '0 1 0 2 3 4 5 6 7 8'", "two holes side by side"),
        ("beads:7AA= '0 2 1 3 4'", "round their ring"),
        ("nautilus '0 2 1 3 4 5 6'", "Wilson's exceptional graph"),
        ("french --empty 18", "position class"),
    ] {
        for command in ["check", "solve"] {
            let done = folder.run(&format!("{command} {question}"));
            assert!(done.code == 1 && done.stdout.contains(words), "{question}: {}{}", done.stdout, done.stderr);
        }
    }
}

#[test]
fn identical_pieces_can_hide_a_parity() {
    let (odd, twins) = ("'2 1 3/4 5 6/7 8 9'", "'2 1 3/4 5 6/7 8 8' --goal '1 2 3/4 5 6/7 8 8'");
    assert_eq!(answer(&format!("check loopover:3x3 {odd}"), 1)["solvable"], false);
    assert_eq!(answer(&format!("check loopover:3x3 {twins}"), 0)["solvable"], true);
}

#[test]
fn huge_puzzles_have_exact_components() {
    let hexagons = answer("components hex-triangle:6", 0);
    assert_eq!(hexagons["components"], json!([{"size": "470762772480000", "count": "11628"}]));
    assert_eq!(answer("components tactile:11", 0)["reachable"], "136526995463040");
    for (puzzle, name) in
        [("tiles:30x30", "A899"), ("pancake:300", "S300"), ("beads:7AA=", "C4"), ("nautilus", "PGL(2,5)")]
    {
        assert_eq!(answer(&format!("components {puzzle}"), 0)["group"]["name"], name);
    }
    let cube = objects(&Folder::new().with("cube.toml", CUBE).run("components cube.toml --json")).remove(0);
    assert_eq!(cube["components"], json!([{"size": "43252003274489856000", "count": "12"}]));
    assert_eq!(Folder::new().run("components english").code, 2);
}

#[test]
fn a_family_is_tabulated_and_a_bad_member_does_not_stop_it() {
    let done = Folder::new().run("tabulate hex-triangle:2..3,holes=2..3 --diameter --format csv");
    let lines: Vec<&str> = done.stdout.lines().collect();
    assert_eq!((done.code, lines.len()), (2, 5), "{}", done.stderr);
    assert_eq!(lines[3], "\"hex-triangle:3,holes=2\",6,360,144,24,9,trivial,3,3,2");
}

#[test]
fn the_catalogue_reads_what_it_writes() {
    let folder = Folder::new();
    let listed = objects(&folder.run("graphs --vertices 3..6 --json"));
    assert_eq!(listed.len(), 1 + 3 + 11 + 61);
    let sun = listed.iter().find(|graph| graph["id"] == "cQ0=").unwrap();
    assert_eq!((&sun["states"], &sun["diameter"]), (&json!(720), &json!(34)));
    assert_eq!(sun["edges"], json!([[0, 1], [1, 3], [2, 3], [0, 4], [2, 4], [0, 5], [1, 5]]));
    let lines: String = listed.iter().map(|graph| format!("{}\n", graph["graph6"].as_str().unwrap())).collect();
    assert_eq!(objects(&folder.run_with_input("graphs - --json", &lines)), listed);
    assert_eq!(
        answer(&format!("census 'beads:graph6={}' --diameter", sun["graph6"].as_str().unwrap()), 0)["diameter"],
        34
    );
    assert_eq!(objects(&folder.run("graphs --vertices 6 --two-connected --brief --json")).len(), 56);

    let lively = objects(&folder.run("graphs --vertices 6 --no-dull --json"));
    assert!((2..61).contains(&lively.len()) && !lively.contains(sun));
    let done = folder.run_with_input("graphs - --json", "Bw\nnot a graph\nC~\n");
    assert!(done.code == 2 && objects(&done).len() == 2 && done.stderr.contains("<stdin>:2"), "{}", done.stderr);
}

#[test]
fn names_stay_text_in_every_export() {
    let puzzle = "name = 'a\"b\\ <c> &amp;'\nrules = 'permute'\ngoal = '=A <B>'\n[moves]\n'@m' = { cycles = [[0, 1]] }";
    let folder = Folder::new().with("p.toml", puzzle);
    let export = |format| folder.run(&format!("export p.toml --format {format}"));
    assert!(export("dot").stdout.contains(r#"label="a\"b\\ <c> &amp;amp;";"#), "{}", export("dot").stderr);
    assert!(export("graphml").stdout.contains(">=A &lt;B&gt;<"));
    assert_eq!(export("csv").stdout.lines().nth(1), Some("0,1,'@m,0,1,'=A <B>,<B> =A"));
}

#[test]
fn an_export_has_each_slide_once() {
    let csv = Folder::new().run("export tiles:2x3 --format csv").stdout;
    assert_eq!(csv.lines().count() - 1, 360 * 7 / 6);
    assert_eq!(Folder::new().run("export tiles:4x4").code, 3);
    assert_eq!(Folder::new().run("export tiles:4x4 --max-depth 2").stdout.matches("depth=").count(), 7);
}

#[test]
fn centres_keep_their_order() {
    let file = |centres| format!("rules = 'hex-slide'\ncentres = {centres}\ngoal = '0 0 1 2 3 4'");
    let by_rows = "[[0, 0], [1, 0], [2, 0], [0.5, 0.87], [1.5, 0.87], [1, 1.73]]";
    let in_no_order = "[[0, 0], [1, 0], [1, 1.73], [2, 0], [0.5, 0.87], [1.5, 0.87]]";
    let folder = Folder::new().with("rows.toml", file(by_rows)).with("other.toml", file(in_no_order));
    let export = |name| folder.run(&format!("export {name} --format csv")).stdout;
    assert_eq!(export("rows.toml"), export("hex-triangle:3"));
    assert_eq!(objects(&folder.run("census other.toml --json"))[0]["states"], 9);
    assert!(export("other.toml").contains("0,1,4-0,"));
}
