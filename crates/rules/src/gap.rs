//! A permutation puzzle as a group, in the language of GAP.

use std::collections::BTreeSet;

use task::{Error, Result, Transform, printable};

use crate::Definition;

/// Points are numbered from 1. A cell has one for each orientation of its pieces.
pub fn to_gap(puzzle: &Definition) -> Result<String> {
    let (moves, twists) = (puzzle.rules.named_moves(), puzzle.legend.twists_by_cell());
    if moves.is_empty() || !puzzle.single_task(&puzzle.legend).is_group() {
        return Err(Error::input("these moves are no group, since they depend on the board")
            .with_help("only a `permute` puzzle without bandages can be written for GAP"));
    }
    let firsts =
        Vec::from_iter(twists.iter().scan(1, |next, &count| Some(std::mem::replace(next, *next + usize::from(count)))));
    let mut text = format!("# {}\n", printable(puzzle.name.as_deref().unwrap_or("A puzzle").chars()));
    text += match twists.iter().any(|&count| count > 1) {
        true => "# Each cell has a point for each twist, in order.\n",
        false => "# The points are the cells, counted from 1.\n",
    };
    text += "G := Group([\n";
    for (index, (name, operator)) in moves.iter().enumerate() {
        let (transform, mut cycles) = (Transform::of_operator(operator, twists.len()), String::new());
        for cycle in transform.cycles() {
            let count = usize::from(twists[cycle[0]]);
            let mut unmet = BTreeSet::from_iter(0..count);
            while let Some(mut twist) = unmet.first().copied() {
                let mut points = Vec::new();
                // The points go round the cells until their twist comes back too.
                while unmet.remove(&twist) {
                    for (&cell, &next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                        points.push((firsts[cell] + twist).to_string());
                        twist = (twist + usize::from(transform.twist[next])) % count;
                    }
                }
                cycles.extend((points.len() > 1).then(|| format!("({})", points.join(","))));
            }
        }
        let (cycles, comma) =
            (if cycles.is_empty() { "()" } else { &cycles }, if index + 1 < moves.len() { "," } else { "" });
        text += &format!("  {cycles}{comma}  # {}\n", printable(name.chars()));
    }
    Ok(text + "]);\n")
}
