//! How well the difficulty foretells how often people give up on a Sokoban level.

use std::process::Command;

use serde_json::Value;

use crate::Options;
use crate::solving::{Result, text};

const FOLDS: usize = 10;
const TERMS: usize = 5;

/// What the difficulty is a weighted sum of, and a constant.
fn terms(rating: &Value) -> Option<[f64; TERMS]> {
    let (number, dead) = (|name: &str| rating[name].as_f64(), rating["dead_share"].as_f64().unwrap_or(0.99));
    let measures = [number("length")? + number("surprise")?, number("traps")?, number("lures")?, dead / (1.0 - dead)];
    Some(std::array::from_fn(|index| measures.get(index).map_or(1.0, |measure| measure.ln_1p())))
}

/// Least squares, by elimination on the normal equations.
fn fit(rows: &[&([f64; TERMS], f64)]) -> [f64; TERMS] {
    let sum = |a: usize, b: usize| rows.iter().map(|(terms, value)| terms[a] * terms.get(b).unwrap_or(value)).sum();
    let mut equations: [[f64; TERMS + 1]; TERMS] = std::array::from_fn(|a| std::array::from_fn(|b| sum(a, b)));
    for index in 0..TERMS {
        let pivot = equations[index].map(|number| number / equations[index][index]);
        equations = equations.map(|row| std::array::from_fn(|column| row[column] - row[index] * pivot[column]));
        equations[index] = pivot;
    }
    equations.map(|row| row[TERMS])
}

/// Spearman's, where equal values share their mean rank.
fn rank_correlation(first: &[f64], second: &[f64]) -> f64 {
    let ranks = |all: &[f64]| {
        Vec::from_iter(all.iter().map(|own| all.iter().map(|other| f64::from(own.total_cmp(other) as i8)).sum::<f64>()))
    };
    let (first, second) = (ranks(first), ranks(second));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt()
}

pub fn run(options: &Options) -> Result<()> {
    let Some(folder) = options.people.as_ref().filter(|_| "people".contains(&options.only)) else { return Ok(()) };
    let mut command = Command::new(env!("CARGO_BIN_EXE_movespace"));
    command.args(["rate", "--json", "--time-limit", "60"]).arg(folder.join("sokoban-people.xsb"));
    let output = String::from_utf8(command.output().map_err(text)?.stdout).map_err(text)?;
    let table = std::fs::read_to_string(folder.join("sokoban-people.tsv")).map_err(text)?;
    let (mut rows, mut lengths, mut difficulties) = (Vec::new(), Vec::new(), Vec::new());
    for (line, counts) in output.lines().zip(table.lines().skip(1)) {
        let rating: Value = serde_json::from_str(line).map_err(text)?;
        let counts = Vec::from_iter(counts.split('\t').filter_map(|count| count.parse::<f64>().ok()));
        let (Some(terms), [_, played, solved, length]) = (terms(&rating), &counts[..]) else { continue };
        rows.push((terms, ((played - solved) / solved).ln()));
        lengths.push(*length);
        difficulties.extend(rating["difficulty"].as_f64());
    }
    let held_out = |index: usize| {
        let others = rows.iter().enumerate().filter(|it| it.0 % FOLDS != index % FOLDS).map(|it| it.1);
        fit(&Vec::from_iter(others)).iter().zip(rows[index].0).map(|(weight, term)| weight * term).sum()
    };
    let (foretold, giving_up) =
        (Vec::from_iter((0..rows.len()).map(held_out)), Vec::from_iter(rows.iter().map(|it| it.1)));
    println!("\n| Measure of {} levels | Rank correlation |\n|---|--:|", rows.len());
    for (name, values) in [("Length", lengths), ("Difficulty", difficulties), ("Difficulty, cross-validated", foretold)]
    {
        println!("| {name} | {:.3} |", rank_correlation(&values, &giving_up));
    }
    let weights = fit(&Vec::from_iter(&rows));
    println!(
        "\nThe weights that fit best: {:.2?}",
        Vec::from_iter(weights[..TERMS - 1].iter().map(|it| it / weights[0]))
    );
    Ok(())
}
