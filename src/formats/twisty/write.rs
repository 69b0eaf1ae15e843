//! A puzzle as a twsearch definition.

use super::{is_rotation, kind_numbers, set_name};
use crate::model::{Generator, Piece, Role};
use crate::words::quoted;
use crate::{Error, Metric, Puzzle, Result, Rules};

pub(in crate::formats) fn write_tws(puzzle: &Puzzle) -> Result<String> {
    let goal = expressible_goal(puzzle).map_err(|what| {
        Error::input(format!("a .tws file cannot express {what}")).with_help("a puzzle file in TOML can")
    })?;
    let legend = &puzzle.legend;
    let mut lines = Vec::new();
    if puzzle.metric == Metric::Single {
        lines.push("# The file cannot say its metric. Use twsearch -q, or movespace --metric single.".into());
    }
    let one_word = |name: &str| name.replace(|letter: char| !letter.is_alphanumeric(), "_");
    lines.push(format!("Name {}", one_word(puzzle.name().filter(|name| !name.is_empty()).unwrap_or("puzzle"))));
    lines.extend(legend.sets.iter().map(|set| format!("Set {} {} {}", set_name(set), set.cells.len(), set.twists)));

    let mut block = |heading: String, piece: &dyn Fn(usize, usize) -> String, twist: &dyn Fn(usize) -> String| {
        lines.push(format!("\n{heading}"));
        for set in &legend.sets {
            lines.push(set_name(set).into());
            lines.push(set.cells.clone().map(|cell| piece(cell, set.cells.start)).collect::<Vec<_>>().join(" "));
            lines.extend((set.twists > 1).then(|| set.cells.clone().map(twist).collect::<Vec<_>>().join(" ")));
        }
        lines.push("End".into());
    };
    let numbers = kind_numbers(legend);
    let kind = |cell: usize| usize::from(goal[cell].kind);
    block("Solved".into(), &|cell, _| numbers[kind(cell)].map_or("?".into(), |number| number.to_string()), &|cell| {
        if legend.kinds[kind(cell)].twists == 1 { "?".into() } else { goal[cell].twist.to_string() }
    });
    let is_written = |generator: &&Generator| generator.role != Role::Helper || is_rotation(&generator.name);
    let mut taken: Vec<String> = puzzle.generators.iter().map(|generator| generator.name.clone()).collect();
    for generator in puzzle.generators.iter().filter(is_written) {
        let mut name = generator.name.clone();
        // Such names would read as rotations, as comments or as powers of other moves.
        if generator.role != Role::Helper && (is_rotation(&name) || name.contains(['#', '\''])) {
            name = one_word(&name);
            while taken.contains(&name) {
                name.push('_');
            }
            taken.push(name.clone());
        }
        let transform = &generator.transform;
        block(
            format!("MoveTransformation {name}"),
            &|cell, first| (usize::from(transform.source[cell]) - first).to_string(),
            &|cell| transform.twist[cell].to_string(),
        );
    }
    Ok(lines.join("\n") + "\n")
}

/// The solved board, or what the format lacks.
fn expressible_goal(puzzle: &Puzzle) -> Result<Vec<Piece>, String> {
    let legend = &puzzle.legend;
    if puzzle.rules != Rules::Permute {
        return Err(format!("`{}` rules, where the moves depend on the board", puzzle.rules.name()));
    }
    if let Some(generator) = puzzle.generators.iter().find(|generator| generator.role == Role::OneWay) {
        return Err(format!("the one-way move {}", quoted(&generator.name)));
    }
    if legend.kinds.iter().any(|kind| ![1, legend.sets[kind.set].twists].contains(&kind.twists)) {
        return Err("an orientation that only partly counts".into());
    }
    puzzle.goal.only_board().ok_or_else(|| "a goal with `?` in it".into())
}
