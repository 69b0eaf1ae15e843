//! An invariant, in words and as a picture of its weights.

use console::style;
use task::words::{listed, quoted};

use super::drawing::lay_out;
use super::output::{Done, Output};
use crate::{Invariant, Puzzle};

pub(super) fn print(puzzle: &Puzzle, invariant: &Invariant, output: &mut Output) -> Done {
    let Invariant { counts, label, weights, inversions_among: cells, modulus, board, goal, .. } = invariant;
    let is_weighted = weights.iter().any(|&weight| weight > 0);
    let sum = match (*counts, label) {
        ("twists", _) => "each twist times the weight of its cell".into(),
        (_, Some(label)) => format!("the weights under the pieces {}", quoted(label)),
        ("holes", _) => "the weight that the picture gives to the hole's cell".into(),
        _ => "the weights under the pegs".into(),
    };
    let among = if cells.len() == weights.len() { String::new() } else { format!(" on cells {}", listed(cells)) };
    let pairs =
        (!cells.is_empty()).then(|| format!("the number of pairs of pieces{among} that are in the wrong order"));
    let terms = Vec::from_iter(is_weighted.then_some(sum).into_iter().chain(pairs)).join(", and ");
    output.line(format_args!("\nAdd up {terms}."))?;
    output.line(format_args!(
        "No move changes that sum modulo {modulus}. It is {board} on this board, and {goal} on the goal."
    ))?;
    let weights = Vec::from_iter(weights.iter().map(usize::to_string));
    let lines = lay_out(puzzle, &weights, weights.iter().map(String::len).max().unwrap_or(1));
    lines.iter().filter(|_| is_weighted).try_for_each(|line| output.line(style(format!("  {}", line.trim_end())).dim()))
}
