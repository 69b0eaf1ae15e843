//! The examples in the README and the manual are true.
//!
//! A `toml` block whose first line is `# NAME.toml` is saved under that name. In a `console` block,
//! each `$ movespace` line is run, and the lines under it must appear in its output, in order.
//! `…` stands for any lines, or for the rest of one.

use std::path::Path;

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

#[test]
fn the_readme() {
    assert!(check_page(Path::new("README.md")) > 0);
}

#[test]
fn the_manual() {
    let pages = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    assert!(pages.filter(|page| page.extension().unwrap() == "md").map(|page| check_page(&page)).sum::<usize>() > 10);
}
