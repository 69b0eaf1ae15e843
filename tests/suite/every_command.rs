//! Each command on each rule set gives an answer, or says why the question does not apply.

use crate::common::Folder;

/// The rule set, a puzzle and a board that can be solved, but is not yet.
const PUZZLES: [(&str, &str, &str); 11] = [
    ("permute", "pancake:4", "'2 1 4 3'"),
    ("permute", "burnt-pancake:3", "'2+1 1 3'"),
    ("slide", "tiles:2x3", "'4 1 2/0 5 3'"),
    ("graph", "nautilus", "'0 6 1 3 4 2 5'"),
    ("hex-slide", "hex-parallelogram:2x3", "'2 0 1/3 0 4'"),
    ("jump", "peg-triangle:4", "'x/. x/x x x/x x x x'"),
    ("blocks", "klotski", "'.BB./.BB./A..C/..../....'"),
    ("stack", "hanoi:3", "'31./2../...'"),
    ("sorting", "water-sort", "'RG/GR/../..'"),
    ("rewrite", "sokoban", "'#####|#@$.#|#---#|#####'"),
    ("permute", "lights-out:3x3", "110/101/000"),
];

/// `@` is the puzzle and `%` the board. Then come the rule sets that it is refused for.
const QUESTIONS: [(&str, &str); 52] = [
    ("census @", ""),
    ("census @ %", ""),
    ("census @ --paths", ""),
    ("census @ --winning", ""),
    ("census @ % --to-goal", ""),
    ("census @ --up-to-symmetry", ""),
    ("census @ % --diameter", "jump sorting rewrite"),
    ("census @ --work-dir work", ""),
    ("census @ --metric multi", "graph hex-slide stack sorting rewrite"),
    ("solve @ %", ""),
    ("solve @ % --all", ""),
    ("solve @ % --slack 1", ""),
    ("solve @ % --quick", ""),
    ("solve @ % --at-most 99", ""),
    ("solve @ % --trace", "jump blocks stack sorting rewrite"),
    ("solve @ % --algorithm a-star --heuristic hamming", "jump blocks stack sorting rewrite"),
    ("solve @ % --algorithm ida-star --heuristic pdb", "jump blocks stack sorting rewrite"),
    ("solve @ % --algorithm greedy --heuristic manhattan", "jump blocks stack sorting rewrite"),
    ("solve @ % --algorithm uniform", "jump blocks stack sorting rewrite"),
    ("solve @ % --heuristic linear-conflict", "permute graph hex-slide jump blocks stack sorting rewrite"),
    ("solve @ --scramble ''", "jump blocks stack sorting rewrite"),
    ("solve @ --empty 1", "permute slide graph hex-slide blocks stack sorting rewrite"),
    ("solve @ --boards boards.txt", ""),
    ("count @ %", ""),
    ("replay @ % ''", ""),
    ("check @ %", ""),
    ("components @", "jump blocks stack sorting rewrite"),
    ("tabulate @", "jump blocks stack sorting rewrite"),
    ("export @ --format dot", ""),
    ("export @ --format graphml", ""),
    ("export @ --format csv", ""),
    ("export @ --format slidehex", ""),
    ("simulate @ % --runs 5 --max-moves 99", ""),
    ("simulate @ % --runs 5 --player no-loop", ""),
    ("simulate @ --runs 5 --player greedy --max-moves 9999", ""),
    ("rate @ %", ""),
    ("generate @", ""),
    ("generate @ --hardest", ""),
    ("generate @ --scrambles", "jump blocks stack sorting rewrite"),
    ("generate @ --pegs 4", "permute slide graph hex-slide blocks stack sorting rewrite"),
    ("generate @ --depth 1..2 --pack levels.toml", ""),
    ("pack levels.toml", ""),
    ("rate levels.toml", ""),
    ("report levels.toml -o levels.html", ""),
    ("generate @ --depth 1..3 --count 2 --where length>0 --sort difficulty --apart 1", ""),
    ("compare @ % --algorithm a-star,weighted-a-star", "jump blocks stack sorting rewrite"),
    ("report @ -o page.html", ""),
    ("show @", ""),
    ("show @ --format picture", ""),
    ("show @ --format tws", "slide graph hex-slide jump blocks stack sorting rewrite"),
    ("cache build @", "jump blocks stack sorting rewrite"),
    ("cache list", ""),
];

#[test]
fn every_pair_is_answered_or_explained() {
    let mut faults = Vec::new();
    for (rules, puzzle, board) in PUZZLES {
        let folder = Folder::new().with("boards.txt", board.trim_matches('\''));
        for (question, refused) in QUESTIONS {
            let line = question.replace('@', puzzle).replace('%', board);
            let done = folder.run(&line);
            // A replay of no moves misses the goal.
            let code = i32::from(question.starts_with("replay"));
            let is_right = match refused.split(' ').any(|name| name == rules) {
                true => done.code == 2 && done.stderr.contains("\nhelp: "),
                false => done.code == code && !(done.stdout + &done.stderr).is_empty(),
            };
            faults.extend((!is_right).then(|| format!("{line}: exit {}: {}", done.code, done.stderr)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_manual_page_and_the_completions_have_every_command() {
    let folder = Folder::new();
    let (help, page) = (folder.run("--help").stdout, folder.run("manual").stdout);
    let commands = help.split("\n\n").find(|part| part.starts_with("Commands:")).unwrap().lines().skip(1);
    let commands: Vec<_> =
        commands.filter_map(|line| line[2..].split(' ').next()).filter(|name| name.len() > 3).collect();
    assert!(commands.len() > 20);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.run(&format!("completions {shell}")).stdout;
        assert!(commands.iter().chain(&["work-dir"]).all(|name| script.contains(name)), "{shell}");
    }
    for name in commands.iter().filter(|&&name| name != "help") {
        assert!(page.contains(&format!(".SH {}\n", name.to_uppercase())), "{name}");
    }
}
