//! The examples in the README and the manual are true.
//!
//! A `toml` block whose first line is `# NAME.toml` is saved under that name. In a `console` block,
//! each `$ movespace` line is run, and the lines under it must appear in its output, in order.
//! `…` stands for any lines, or for the rest of one.

use std::path::{Path, PathBuf};

use crate::common::{Done, Folder};

fn check_page(path: &Path) -> usize {
    let (mut folder, mut commands) = (Folder::new(), 0);
    std::fs::create_dir(folder.0.path().join("puzzles")).unwrap();
    for file in std::fs::read_dir("puzzles").unwrap().map(|entry| entry.unwrap().path()) {
        folder = folder.with(file.to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    for block in std::fs::read_to_string(path).unwrap().split("```").skip(1).step_by(2) {
        if let Some(text) = block.strip_prefix("toml\n") {
            movespace::Puzzle::from_toml(text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        }
        if let Some((name, _)) = block
            .split_once("\n# ")
            .filter(|_| !block.starts_with("console"))
            .and_then(|(_, rest)| rest.split_once('\n'))
        {
            folder = if name.contains(' ') { folder } else { folder.with(name, block.split_once('\n').unwrap().1) };
        }
        for example in block.strip_prefix("console").unwrap_or_default().split("\n$ movespace ").skip(1) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            assert!(!line.split('"').skip(1).step_by(2).any(|it| it.contains('$')), "a shell would expand {line}");
            let Done { code, stdout, stderr } = folder.run_with_shared_tables(line);
            let output = stdout + &stderr;
            let mut lines = output.lines();
            for wanted in expected.lines().filter(|line| !line.is_empty() && *line != "…") {
                let fits =
                    |line: &str| wanted.strip_suffix('…').map_or(line == wanted, |start| line.starts_with(start));
                assert!(lines.any(fits), "{}: `{line}` did not print\n{wanted}\nbut\n{output}", path.display());
            }
            assert!(code < 2 || !expected.trim().is_empty(), "{}: `{line}` failed\n{output}", path.display());
            commands += 1;
        }
    }
    commands
}

fn pages() -> Vec<PathBuf> {
    let pages = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    pages.filter(|page| page.extension().unwrap() == "md").chain(["README.md".into()]).collect()
}

#[test]
fn the_examples_print_what_they_show() {
    assert!(pages().iter().map(|page| check_page(page)).sum::<usize>() > 100);
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |line: &str| {
        let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        Some(title.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', ""))
    };
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || std::fs::read_to_string(&target).unwrap().lines().filter_map(anchor).any(|own| own == wanted);
            assert!(target.exists() && (wanted.is_empty() || has_anchor()), "{}: {link}", page.display());
        }
    }
}

#[test]
fn every_command_has_a_row_in_the_manual_and_an_example_that_works() {
    let (folder, manual) = (Folder::new(), std::fs::read_to_string("docs/commands.md").unwrap());
    let help = folder.run("--help").stdout;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = Vec::from_iter(lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()));
    assert!(commands.len() > 20);
    for command in commands.into_iter().filter(|command| !["", "help"].contains(command)) {
        assert!(manual.contains(&format!("\n| [`{command}`](")), "{command}");
        let help = folder.run(&format!("{command} --help")).stdout;
        let examples = help.split_once("Examples:\n").unwrap().1.lines();
        // The first never ends, and the second needs a build with WebAssembly.
        for example in examples.filter(|_| !["play", "publish"].contains(&command)) {
            let done = folder.run(example.strip_prefix("  movespace ").unwrap());
            assert!(done.code < 2, "{example}: {}", done.stderr);
        }
    }
}
