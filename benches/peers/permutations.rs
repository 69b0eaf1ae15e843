//! Short and shortest solutions of large permutation puzzles.

use std::process::Command;

use fastrand::Rng;
use movespace::Puzzle;

use crate::process::{Run, measure_with_input};
use crate::solving::{Bench, Result, sum, text};

const CUBES: usize = 500;
const SAMPLES: [&str; 4] = ["kilominx", "FTO", "4x4x4obtm", "megaminx"];

/// So many turns of a cube, none of the axis of the last.
fn cube_scramble(turns: usize, random: &mut Rng) -> String {
    let mut axis = 0;
    let turn = |_| {
        axis = (axis + random.usize(1..3)) % 3;
        format!(
            "{}{} ",
            ["U", "R", "F", "D", "L", "B"][axis + 3 * random.usize(..2)],
            ["", "2", "'"][random.usize(..3)]
        )
    };
    (0..turns).map(turn).collect()
}

/// Writes `puzzle.toml` and `boards.txt`.
fn write_boards(bench: &Bench, puzzle: &Puzzle, scrambles: &[String]) -> Result<()> {
    let board = |scramble: &String| puzzle.scramble(scramble).map(|board| format!("{board}\n")).map_err(text);
    bench.file("boards.txt", &scrambles.iter().map(board).collect::<Result<String>>()?)?;
    bench.file("puzzle.toml", &puzzle.to_toml()).map(drop)
}

fn solve(bench: &Bench, flags: &[&str], is_cold: bool) -> Result<Run> {
    bench.ours(&[&["solve", "puzzle.toml", "--boards", "boards.txt"], flags].concat(), is_cold)
}

fn print_row(name: &str, boards: usize, ours: &Run, peer: Option<&Run>) {
    let each = |run: &Run| run.seconds / boards as f64;
    let peer =
        peer.map_or("– | –".into(), |peer| format!("{:.4} | {:.1}", each(peer), peer.seconds / ours.seconds));
    println!("| {name} | {boards} | {:.2} | {:.4} | {peer} |", sum(ours, "length") as f64 / boards as f64, each(ours));
}

fn cubes(bench: &Bench) -> Result<()> {
    let random = &mut Rng::with_seed(bench.options.seed);
    let cube = Puzzle::from_toml(include_str!("../../puzzles/cube.toml")).map_err(text)?;
    let scrambles: Vec<String> = (0..CUBES).map(|_| cube_scramble(100, random)).collect();
    write_boards(bench, &cube, &scrambles[..1])?;
    print_row("The first cube, `--at-most 20`, no tables", 1, &solve(bench, &["--at-most", "20"], true)?, None);

    write_boards(bench, &cube, &scrambles)?;
    let input = bench.folder.join(bench.file("scrambles.txt", &(scrambles.join("\n") + "\n"))?);
    let peer =
        bench.options.min2phase.as_ref().map(|program| measure_with_input(|| Command::new(program), Some(&input)));
    print_row("Cube, `--at-most 20`", CUBES, &solve(bench, &["--at-most", "20"], false)?, peer.transpose()?.as_ref());

    write_boards(bench, &cube, &scrambles[..40])?;
    print_row("Cube, `--quick`", 40, &solve(bench, &["--quick"], false)?, None);
    for (turns, count) in [(16, 4), (17, 2)] {
        write_boards(bench, &cube, &Vec::from_iter((0..count).map(|_| cube_scramble(turns, random))))?;
        print_row(&format!("Cube scrambled by {turns} moves, shortest"), count, &solve(bench, &[], false)?, None);
    }
    Ok(())
}

/// The first board builds the tables, and is not counted.
fn random_boards(bench: &Bench, name: &str, puzzle: &Puzzle, flags: &[&str]) -> Result<()> {
    let (random, moves) = (&mut Rng::with_seed(bench.options.seed), Vec::from_iter(puzzle.moves()));
    let mut scramble = |_| Vec::from_iter((0..3000).map(|_| moves[random.usize(..moves.len())])).join(" ");
    let scrambles = Vec::from_iter((0..6).map(&mut scramble));
    write_boards(bench, puzzle, &scrambles[..1])?;
    solve(bench, flags, false)?;
    write_boards(bench, puzzle, &scrambles[1..])?;
    print_row(
        &format!("{name}, {}", flags.first().map_or("shortest", |_| "`--quick`")),
        5,
        &solve(bench, flags, false)?,
        None,
    );
    Ok(())
}

pub fn run(bench: &Bench) -> Result<()> {
    if !bench.wants("solve permutations") {
        return Ok(());
    }
    println!("\n| Job | Boards | Mean moves | Seconds a board | Peer's | Ratio |\n|---|--:|--:|--:|--:|--:|");
    cubes(bench)?;
    for (name, folder) in SAMPLES.iter().filter_map(|name| Some((name, bench.options.samples.as_ref()?))) {
        random_boards(bench, name, &Puzzle::load(folder.join(format!("{name}.tws"))).map_err(text)?, &["--quick"])?;
    }
    for name in ["loopover:5x5", "loopover:6x6", "pancake:150"] {
        random_boards(bench, name, &Puzzle::load(name).map_err(text)?, &["--quick"])?;
    }
    random_boards(bench, "pancake:45", &Puzzle::load("pancake:45").map_err(text)?, &[])
}
