//! Prints a pack of levels for a new puzzle: `cargo run --release --example level_pack > levels.toml`

use movespace::{Difficulty, GenerateOptions, Limits, Pack, Puzzle, Section};

const PUZZLE: &str = r#"
name = "Rings"
rules = "permute"
goal = "AAB/ABB"

[moves]
turn = { turn = "clockwise", block = 2 }
"#;

fn main() -> movespace::Result<()> {
    let (puzzle, mut options) = (Puzzle::from_toml(PUZZLE)?, GenerateOptions::default());
    (options.difficulty, options.count, options.rising) = (Difficulty::Depths(2..=5), 6, true);
    let levels = puzzle.generate(&options, &Limits::default())?.levels;

    let mut pack = Pack::default();
    pack.puzzles.push(Section::new(puzzle, levels));
    print!("{}", pack.to_toml());
    Ok(())
}
