//! Commands that have no peer.

use std::path::Path;
use std::process::Command;

use crate::Options;
use crate::process::measure;

/// A first word with `=` sets a variable of the environment.
const LINES: [&str; 25] = [
    "census tactile:6 --paths",
    "census tactile:6 --up-to-symmetry",
    "census tactile:7 --symmetry off",
    "MOVESPACE_INSTRUCTIONS=avx2 census topspin:12",
    "MOVESPACE_INSTRUCTIONS=avx2 census tactile:7",
    "MOVESPACE_INSTRUCTIONS=portable census topspin:12",
    "MOVESPACE_INSTRUCTIONS=portable census tactile:7",
    "census english",
    "census topspin:12 --memory 48M --work-dir work",
    "census tactile:7 --symmetry off --memory 48M --work-dir work",
    "census tiles:4x4 --max-depth 24 --memory 48M --work-dir work",
    "census english --memory 48M --work-dir work",
    "census pancake:13 --memory 512M --work-dir work",
    "solve english --metric multi",
    "solve french",
    "rate english",
    "components hex-triangle:6,holes=4",
    "components tiles:100x100",
    "components megaminx",
    "graphs --vertices 3..7",
    "graphs --vertices 3..7 --greedy",
    "graphs --vertices 8",
    "simulate tactile BGB/GGB/RGB/BGR/RRR --player no-loop --max-moves 12 --runs 10000000",
    "generate tiles:3x3 --depth 20 --count 10000",
    // This is last because its output swells the benchmark, whose peak memory a child process inherits.
    "graphs --vertices 9 --brief",
];

pub fn run(folder: &Path, options: &Options) -> Result<(), String> {
    if !"commands".contains(&options.only) {
        return Ok(());
    }
    println!("\n| Command | Seconds | Peak MB |\n|---|--:|--:|");
    for line in LINES {
        let run = measure(|| {
            // A finished work folder would give its table at once.
            let _ = std::fs::remove_dir_all(folder.join("work"));
            let (mut command, mut words) = (Command::new(env!("CARGO_BIN_EXE_movespace")), line.split(' ').peekable());
            command.envs(words.next_if(|word| word.contains('=')).and_then(|word| word.split_once('=')));
            command.args(words).args(["--json", "--threads", &options.threads.to_string()]).current_dir(folder);
            command
        })?;
        if run.was_ended() || run.output.contains("error:") {
            return Err(format!("`{line}` failed: {}", run.output));
        }
        println!("| `{line}` | {:.2} | {:.0} |", run.seconds, run.bytes.unwrap_or(0) as f64 / 1e6);
    }
    Ok(())
}
