//! Rules that users write, Sokoban, lights and looks, as people type them.

use movespace::{CensusOptions, Limits, Puzzle};

use crate::common::Folder;

const ROOM: &str = "--####|###--#|#@$.-#|######";
const WALKING: &str = "rules = 'rewrite'\nstart = '@..'\ngoal = '..@'\n";

fn reason(puzzle: &Puzzle, board: &str) -> String {
    puzzle.solver(&Limits::default()).check(&puzzle.board(board).unwrap()).unwrap().reason
}

#[test]
fn some_of_the_moves_are_the_puzzle_without_the_others() {
    let start = "rules = 'rewrite'\nstart = '..../.$@./....'\ngoal = '$???/????/????'\n[moves]\n\
        walk = { from = '@ .', to = '. @' }\npush = { from = '@ $ .', to = '. @ $' }\n";
    let all = Puzzle::from_toml(&format!("{start}pull = {{ from = '$ @ .', to = '. $ @' }}")).unwrap();
    let depths = |puzzle: &Puzzle| puzzle.census(&CensusOptions::default(), &Limits::default()).unwrap().depths;
    let (chosen, written) = (all.clone().with_moves(&["push", "walk"]).unwrap(), Puzzle::from_toml(start).unwrap());
    assert_eq!(
        (depths(&chosen), chosen.to_toml()),
        (depths(&written), written.with_moves(&["walk", "push"]).unwrap().to_toml())
    );
    assert_ne!(depths(&chosen), depths(&all));
    assert!(all.with_moves(&["wlak"]).unwrap_err().to_string().contains("`walk`"));
    let idle = Puzzle::from_toml(&format!("{start}fly = {{ from = 'W .', to = '. W' }}")).unwrap();
    assert!(idle.with_moves(&["walk", "fly"]).unwrap().notes()[0].contains("`fly` can never apply"));
    let walking = Puzzle::load("sokoban").unwrap().with_moves(&["walk"]).unwrap();
    assert_eq!(reason(&walking, ROOM), "no piece can move");
}

#[test]
fn xsb_in_every_spelling() {
    let sokoban = Puzzle::load("sokoban").unwrap();
    for text in [
        ROOM,
        "  ####\n###  #\n#@$. #\n######\n",
        "; 1\r\n\r\n      ####  \r\n    ###  #\r\n    #@$. #  ; here\r\n    ######\r\nTitle: #1\r\nAuthor: B\r\n",
        "Level 1\n__####\n###__#\n#pb._#\n######\nComment:\n####\n#@*#\nComment-End:\n",
        "2-4#|3#2-#|#@$.-#|3(##)",
        "#1\n########\n\n\t  ####\n\t###  #\n\t#@$. #\n\t######",
    ] {
        assert_eq!(sokoban.board(text).map(|board| board.to_string()).map_err(|it| it.to_string()), Ok(ROOM.into()));
    }
    for (text, words) in [
        ("#####\n#@$x#\n#.  #\n#####", "`x` is not a mark"),
        ("#####\n#@$.#\n#\t#\n#####", "a tab"),
        ("#@$$.#", "2 boxes and 1 target"),
        ("#$.#", "no player"),
        ("#@$.@#", "second player"),
        ("#@$.#\n\n#@$.#", "2 boards"),
        ("99999#@$.#", "more than"),
    ] {
        let error = sokoban.board(text).unwrap_err();
        assert!(error.message().contains(words) && error.help().is_some(), "{error}");
    }
}

#[test]
fn collections_and_lurd() {
    let levels = "Two levels\nby a model\n\n; 1\n#####\n#@$.#\n#####\n; 2\n#######\n#@-$-.#\n#######\nTitle: 2\n";
    let done = Folder::new().with("two.sok", levels).run("solve sokoban --boards two.sok");
    assert_eq!(done.stdout, "1: 1 move: R\n2: 3 moves: rRR\n", "{}", done.stderr);
    let sokoban = Puzzle::load("sokoban").unwrap();
    let board = sokoban.board("#@-$-.#").unwrap();
    for moves in ["rRR", "rrr", "r2R", "r\nR R", "walk@1:right RR", "2(rl)3r"] {
        assert_eq!(sokoban.replay(&board, moves).unwrap().boards.last().unwrap().to_string(), "#---@*#");
    }
    assert!(sokoban.replay(&board, "rRu").unwrap_err().message().contains("letter 3: the player cannot go `u`"));
}

#[test]
fn dead_boards_are_explained() {
    let sokoban = Puzzle::load("sokoban").unwrap();
    assert_eq!(reason(&sokoban, "######|#--$-#|#@---#|#--.-#|######"), "the box on cell 9 can never reach a target");
    assert!(reason(&sokoban, "########|#.-$$-.#|#@-----#|########").contains("cells 11, 12 are in each other's way"));
    let file = "rules = 'rewrite'\nstart = '@x..'\ngoal = '??xx'\n[moves]\npush = { from = '@ x .', to = '. @ x' }";
    assert!(reason(&Puzzle::from_toml(file).unwrap(), "@x..").contains("on 2 cells, but the board has 1"));
}

#[test]
fn bad_moves_get_their_place() {
    for (moves, words, place) in [
        ("from = '@ .', to = '. . @'", "1 row of 2", "'. . @'"),
        ("from = '@ ./.', to = '. @/.'", "differ in length", "'@ ./.'"),
        ("from = '@ .*', to = '. @'", "only one of", "'. @'"),
        ("from = '@* .*', to = '.* @*'", "has only one", "'@* .*'"),
        ("from = '@ .', to = '. a', where = { a = '@ x' }", "variable `a`", "'. a'"),
        ("from = '@ .', to = '. @', directions = ['north']", "`north`", "'north'"),
        ("from = '@.', to = '.@'", "read as one label", "{ from = '@.', to = '.@' }"),
    ] {
        let error = Puzzle::from_toml(&format!("{WALKING}[moves]\nm = {{ {moves} }}")).unwrap_err();
        assert!(error.message().contains(words) && error.help().is_some(), "{error}");
        assert_eq!(error.excerpt().map(|excerpt| excerpt.1), Some(place), "{error}");
    }
    let (open, filled) = ("? ".repeat(30), ". ".repeat(30));
    let error =
        Puzzle::from_toml(&format!("{WALKING}[moves]\nm = {{ from = '{open}', to = '{filled}' }}")).unwrap_err();
    assert!(error.message().contains("more than 2,000,000 cells"), "{error}");
}

#[test]
fn notes_tell_of_what_can_never_happen() {
    let moves = "[moves]\nwalk = { from = '@ .', to = '. @' }\neat = { from = '@ k', to = '. @' }\nfar = { from = '@ . . .', to = '. . . @' }";
    let puzzle = Puzzle::from_toml(&format!("{}{moves}", WALKING.replace("..@", "K?@"))).unwrap();
    let words = ["`eat` can never apply: it needs `k`", "`far` can never apply", "the goal needs `K`"];
    assert_eq!(puzzle.notes().len(), 3);
    assert!(puzzle.notes().iter().zip(words).all(|(note, words)| note.contains(words)), "{:?}", puzzle.notes());
}

#[test]
fn hexagons_have_six_directions() {
    let file = "rules = 'rewrite'\nlattice = 'hex'\nstart = \"\"\"\n  .   .\n.   me  #\n  .   .\n\"\"\"\ngoal = { me = 0 }\n\
                [moves]\ngo = { from = 'me .', to = '. me' }";
    let puzzle = Puzzle::from_toml(file).unwrap();
    assert_eq!(puzzle.census(&CensusOptions::default(), &Limits::default()).unwrap().depths, [1, 5]);
    let replay = puzzle.replay(puzzle.start().unwrap(), "go@3:up-right go@1:left go@0:down-left").unwrap();
    assert_eq!(replay.boards[3].to_string(), ". ./me . #/. .");
}

#[test]
fn files_are_written_back_whole() {
    let depths = |puzzle: &Puzzle| {
        puzzle.census(&with!(CensusOptions::default(), max_depth: Some(4)), &Limits::default()).unwrap().depths
    };
    for name in ["sokoban", "lights-out:3x4", "puzzles/keys.toml", "puzzles/merge.toml", "puzzles/penguins.toml"] {
        let mut puzzle = Puzzle::load(name).unwrap();
        assert!(puzzle.notes().is_empty(), "{name}");
        puzzle.0.source = None;
        let mut again = Puzzle::from_toml(&puzzle.to_toml()).unwrap_or_else(|error| panic!("{name}: {error}"));
        again.0.source = None;
        assert_eq!((again.to_toml(), depths(&again)), (puzzle.to_toml(), depths(&puzzle)), "{name}");
    }
}

/// Anderson and Feil, "Turning lights out with linear algebra" (1998), and OEIS A075464.
#[test]
fn lights_out() {
    for (side, length, sets) in [(3, 5, 1u8), (4, 4, 2), (5, 15, 4), (10, 44, 1)] {
        let puzzle = Puzzle::load(format!("lights-out:{side}x{side}")).unwrap();
        let count = puzzle.solver(&Limits::default()).count(&puzzle.board(&"1".repeat(side * side)).unwrap()).unwrap();
        assert_eq!((count.length, count.solutions_up_to_order), (Some(length), Some(sets.into())));
    }
    let puzzle = Puzzle::load("lights-out").unwrap();
    assert!(reason(&puzzle, "10000/00000/00000/00000/00000").contains("1 in 4"));
    assert!(puzzle.board("20000/00000/00000/00000/00000").unwrap_err().message().contains("state of a light"));
}

#[test]
fn looks_stay_text() {
    let file = "rules = 'slide'\ngoal = '1 2/3 0'\nstart = '1 2/0 3'\n[looks]\n1 = { emoji = '<b>&' }\n2 = { colour = '#123' }";
    let folder = Folder::new().with("p.toml", file).with("bad.toml", file.replace("#123", "red\"/><script"));
    assert_eq!(folder.run("report p.toml -o page.html").code, 0);
    let page = std::fs::read_to_string(folder.0.path().join("page.html")).unwrap();
    assert!(page.contains("&lt;b&gt;&amp;") && page.contains("#112233") && !page.contains("<b>&"));
    assert!(folder.run("show bad.toml").stderr.contains("bad.toml:6"));
}
