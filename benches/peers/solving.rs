//! Shortest and quick solutions of puzzles that are too large for a census.

use std::cell::Cell;
use std::path::Path;
use std::process::Command;

use movespace::{Metric, Puzzle};
use serde_json::Value;

use crate::Options;
use crate::process::{Run, measure, measure_with_input};

pub type Result<T> = std::result::Result<T, String>;

const CUBE_SCRAMBLE: &str = "L' U' L2 F R B L2 U2 F' U B' R B2";
const LOOPOVER_BOARD: &str = "10 3 14 12 2 11 16 6 8 1 7 4 15 13 9 5";
/// The 24-puzzles that took Korf and Felner the fewest nodes.
const EASIEST: [&str; 5] = ["38", "40", "25", "32", "44"];

pub struct Bench<'a> {
    pub folder: &'a Path,
    pub options: &'a Options,
    runs: Cell<usize>,
}

pub fn text(error: impl ToString) -> String {
    error.to_string()
}

pub fn sum(run: &Run, field: &str) -> u64 {
    run.output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()?[field].as_u64()).sum()
}

pub fn print_row(name: &str, ours: &Run, peer: Option<&Run>) {
    let peer =
        peer.map_or("– | –".into(), |peer| format!("{:.1} | {:.1}", peer.seconds, peer.seconds / ours.seconds));
    println!("| {name} | {:.2} | {} | {peer} |", ours.seconds, sum(ours, "nodes_expanded"));
}

impl Bench<'_> {
    pub fn wants(&self, name: &str) -> bool {
        name.contains(&self.options.only)
    }

    pub fn file(&self, name: &str, contents: &str) -> Result<String> {
        std::fs::write(self.folder.join(name), contents).map_err(text)?;
        Ok(name.into())
    }

    /// A cache folder that no run has used.
    fn empty_cache(&self) -> std::path::PathBuf {
        let cache = |run: usize| self.folder.join(format!("cache{run}"));
        let _ = std::fs::remove_dir_all(cache(self.runs.replace(self.runs.get() + 1)));
        cache(self.runs.get())
    }

    /// With `is_cold`, each run starts with no tables. Otherwise it has those of the last.
    pub fn ours(&self, arguments: &[&str], is_cold: bool) -> Result<Run> {
        measure(|| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_movespace"));
            let cache =
                if is_cold { self.empty_cache() } else { self.folder.join(format!("cache{}", self.runs.get())) };
            command.args(arguments).args(["--json", "--threads", &self.options.threads.to_string()]);
            command.env("MOVESPACE_CACHE", cache).current_dir(self.folder);
            command
        })
    }

    /// Writes the boards of one of Korf's files that `keeps` to `boards.txt`, and gives them and their total length.
    fn korf(&self, folder: &Path, name: &str, keeps: impl Fn(&str) -> bool) -> Result<(Vec<String>, u64)> {
        let table = std::fs::read_to_string(folder.join(name)).map_err(text)?;
        let row = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
            [number, tiles, length, ..] if keeps(number) => Some((tiles.to_owned(), length.parse::<u64>().ok()?)),
            _ => None,
        };
        let (boards, lengths): (Vec<_>, Vec<_>) = table.lines().filter_map(row).unzip();
        self.file("boards.txt", &boards.join("\n"))?;
        Ok((boards, lengths.into_iter().sum()))
    }

    fn solve_korf(&self, name: &str, length: u64, is_cold: bool, peer: Option<&Run>) -> Result<()> {
        let ours = self.ours(&["solve", "tiles", "--boards", "boards.txt", "--goal", "blank-first"], is_cold)?;
        print_row(name, &ours, peer);
        if sum(&ours, "length") == length { Ok(()) } else { Err(format!("{name}: the lengths are not Korf's")) }
    }

    fn tiles(&self, folder: &Path) -> Result<()> {
        if self.wants("solve Korf's 100") {
            let (boards, length) = self.korf(folder, "korf100.tsv", |_| true)?;
            // slidy wants the hole last, which is the same board turned half round.
            let turned = |board: &String| {
                let tiles: Vec<String> = board
                    .split(' ')
                    .rev()
                    .flat_map(str::parse::<u8>)
                    .map(|tile| ((16 - tile) % 16).to_string())
                    .collect();
                tiles.chunks(4).map(|row| row.join(" ")).collect::<Vec<_>>().join("/") + "\n"
            };
            let input = self.folder.join(self.file("slidy.txt", &boards.iter().map(turned).collect::<String>())?);
            let slidy = |program| {
                let mut command = Command::new(program);
                command.arg("solve").env("XDG_CACHE_HOME", self.empty_cache());
                command
            };
            let peer = self
                .options
                .slidy
                .as_ref()
                .map(|program| measure_with_input(|| slidy(program), Some(&input)))
                .transpose()?;
            self.solve_korf("Korf's 100, no tables", length, true, peer.as_ref())?;
            print_row(
                "Building the 8+7 tables",
                &self.ours(&["cache", "build", "tiles:4x4", "--goal", "blank-first"], true)?,
                None,
            );
            self.solve_korf("Korf's 100, with those", length, false, peer.as_ref())?;
        }
        if self.wants("solve 24-puzzles") {
            let (_, length) = self.korf(folder, "korf50-24.tsv", |number| EASIEST.contains(&number))?;
            self.solve_korf("The five easiest 24-puzzles, no tables", length, true, None)?;
        }
        Ok(())
    }

    /// `scramble` is the board as twsearch reads it.
    fn beside_twsearch(&self, name: &str, puzzle: &Puzzle, scramble: impl Fn(&str) -> String) -> Result<()> {
        if !self.wants(&format!("solve {name}")) {
            return Ok(());
        }
        let definition = puzzle.to_tws().map_err(text)?;
        let set = definition.lines().find_map(|line| line.strip_prefix("Set ")?.split(' ').next()).unwrap_or_default();
        let files = [self.file("puzzle.tws", &definition)?, self.file("board.scr", &scramble(set))?];
        let is_single = puzzle.metric() == Metric::Single;
        let ours =
            self.ours(&["solve", &files[0], &files[1], "--metric", if is_single { "single" } else { "multi" }], true)?;
        let twsearch = |program| {
            let mut command = Command::new(program);
            // With its default of 8G, it spends most of its time on getting the memory.
            command.args(["--nowrite", "-M", "512", "-t", &self.options.threads.to_string()]);
            command.args(is_single.then_some("-q")).args(&files).current_dir(self.folder);
            command
        };
        let peer = self.options.twsearch.as_ref().map(|program| measure(|| twsearch(program))).transpose()?;
        print_row(&format!("{name}, no tables"), &ours, peer.as_ref());
        match peer
            .filter(|peer| !peer.output.contains(&format!("Found 1 solution max depth {} ", sum(&ours, "length"))))
        {
            Some(peer) => {
                Err(format!("the lengths differ: ours is {}\nand twsearch printed\n{}", ours.output, peer.output))
            }
            None => Ok(()),
        }
    }

    fn quick(&self, side: usize, count: usize) -> Result<()> {
        let (mut random, mut manhattan) = (fastrand::Rng::with_seed(self.options.seed), 0);
        let mut board = |_| {
            let mut tiles: Vec<usize> = (0..side * side).collect();
            // An even number of swaps that leave the hole at home keeps the board solvable.
            for _ in 0..20 * tiles.len() {
                let (first, further) = (random.usize(..tiles.len() - 1), random.usize(1..tiles.len() - 1));
                tiles.swap(first, (first + further) % (side * side - 1));
            }
            let distance = |(cell, &home): (usize, &usize)| {
                (cell / side).abs_diff(home / side) + (cell % side).abs_diff(home % side)
            };
            manhattan += tiles.iter().enumerate().map(distance).sum::<usize>();
            tiles.iter().map(|home| format!("{} ", (home + 1) % tiles.len())).collect::<String>() + "\n"
        };
        let file = self.file("boards.txt", &(0..count).map(&mut board).collect::<String>())?;
        let ours = self.ours(&["solve", "tiles", "--boards", &file, "--quick"], true)?;
        println!(
            "| {side}x{side} | {count} | {:.2} | {:.2} |",
            sum(&ours, "length") as f64 / manhattan as f64,
            ours.seconds / count as f64
        );
        Ok(())
    }
}

pub fn run(folder: &Path, options: &Options) -> Result<()> {
    let bench = Bench { folder, options, runs: Cell::new(0) };
    println!("\n| Job | Seconds | Nodes expanded | Peer's seconds | Ratio |\n|---|--:|--:|--:|--:|");
    options.korf.as_deref().map_or(Ok(()), |folder| bench.tiles(folder))?;
    let cube = Puzzle::from_toml(include_str!("../../puzzles/cube.toml")).map_err(text)?;
    bench.beside_twsearch("Cube in 13", &cube, |_| format!("ScrambleAlg cube\n{CUBE_SCRAMBLE}\nEnd\n"))?;
    let loopover = Puzzle::load("loopover:4x4").map_err(text)?;
    bench.beside_twsearch("Loopover 4x4 in 15", &loopover, |set| {
        format!("Scramble board\n{set}\n{LOOPOVER_BOARD}\nEnd\n")
    })?;
    crate::permutations::run(&bench)?;
    if bench.wants("solve quickly") {
        println!("\n| Tiles | Boards | Moves over the Manhattan sum | Seconds a board |\n|---|--:|--:|--:|");
        [(5, 50), (10, 20), (20, 10), (50, 3), (100, 1)]
            .into_iter()
            .try_for_each(|(side, count)| bench.quick(side, count))?;
    }
    Ok(())
}
