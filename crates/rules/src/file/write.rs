//! Any puzzle as a puzzle file.

use task::{Goal, Lattice, Shape};
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

use crate::boards::{draw_picture, spell_goal};
use crate::definition::Grid;
use crate::{Definition, Marks, Metric};

pub fn write(puzzle: &Definition) -> String {
    let (legend, shape) = (&puzzle.legend, &puzzle.shape);
    let has_sets = !legend.sets[0].name.is_empty();
    let mut lines = vec![format!("format = {}", super::FORMAT)];
    lines.extend(puzzle.name.as_ref().map(|name| format!("name = {}", string(name))));
    lines.push(format!("rules = \"{}\"", puzzle.rules.id()));
    if puzzle.metric != Metric::Single {
        lines.push(format!("metric = \"{}\"", puzzle.metric));
    }
    if shape.lattice == Lattice::Hex {
        lines.push("lattice = \"hex\"".into());
    }
    let finish = |lines| {
        let (goals, looks) = (super::write_goals(&puzzle.named_goals), super::looks::write(&puzzle.styles));
        let faces = puzzle.faces.as_deref().map_or(Vec::new(), super::write_faces);
        [lines, puzzle.rules.write(puzzle), goals, looks, faces].concat().join("\n") + "\n"
    };
    if let Some(start) = puzzle.start.as_ref().filter(|_| puzzle.marks == Marks::Grid) {
        let text = match shape.lattice {
            Lattice::Hex => block(&staggered(shape, &start.pieces())),
            Lattice::Square if legend.is_xsb() => string(&start.to_string()),
            Lattice::Square => string(&Grid::of(start).to_string()),
        };
        lines.push(format!("start = {text}"));
        return finish(lines);
    }
    let picture = |marks: Vec<String>| block(&draw_picture(shape, marks.iter().filter_map(|mark| mark.chars().next())));
    if let Some(edges) = &shape.edges {
        lines.push(format!("edges = {edges:?}"));
        lines.extend(shape.layout.as_deref().map(super::layout::write));
    } else if !has_sets && puzzle.marks.pegs().is_none() && shape.rectangle().is_none_or(|(_, columns)| columns == 1) {
        lines.push(format!("board = {}", picture(vec!["o".into(); shape.len()])));
    }
    let board = |marks: Vec<String>| match puzzle.marks {
        Marks::Pegs(_) => picture(marks),
        _ => match legend.join(marks.into_iter()) {
            text if text.len() > 60 && text.contains('/') => {
                block(&text.split('/').map(str::to_owned).collect::<Vec<_>>())
            }
            text => string(&text),
        },
    };
    if !has_sets && legend.sets[0].twists > 1 {
        let key = if puzzle.marks == Marks::Lights { "lights" } else { "twists" };
        lines.push(format!("{key} = {}", legend.sets[0].twists));
    }
    if puzzle.goal != Goal::ONE_PEG {
        lines.push(format!("goal = {}", board(spell_goal(&puzzle.goal, legend))));
    }
    lines.extend(puzzle.start.as_ref().map(|start| format!("start = {}", board(start.pieces()))));
    finish(lines)
}

/// A puzzle file with another `board` under `key`. All else stays as it was typed.
pub fn with_board(text: &str, key: &str, board: &str) -> task::Result<String> {
    let document = super::parse(text)?;
    let (table, mut text) = (crate::fields::Table::root(&document), text.to_owned());
    let value =
        if board.contains('\n') { block(&Vec::from_iter(board.lines().map(str::to_owned))) } else { string(board) };
    match table.get(key) {
        Some(field) => text.replace_range(field.span(), &value),
        None => {
            let rules = table.require("rules", "say which, like rules = \"slide\"")?.span().end;
            let end = text[rules..].find('\n').map_or(text.len(), |length| rules + length);
            text.insert_str(end, &format!("\n{key} = {value}"));
        }
    }
    Ok(text)
}

/// Labels of any length on hexagons.
pub fn staggered(shape: &Shape, labels: &[String]) -> Vec<String> {
    let half = labels.iter().map(|label| label.chars().count() / 2 + 1).max().unwrap_or(1);
    let mut lines = vec![String::new(); shape.extent().0];
    for (&(row, column), label) in shape.places.iter().zip(labels) {
        lines[row as usize] = format!("{:1$}{label}", lines[row as usize], column as usize * half);
    }
    lines
}

pub fn string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

fn block(lines: &[String]) -> String {
    TomlStringBuilder::new(&(lines.join("\n") + "\n")).as_ml_basic().to_toml_value()
}

pub fn key(name: &str) -> String {
    let builder = TomlKeyBuilder::new(name);
    builder.as_unquoted().unwrap_or_else(|| builder.as_basic()).to_toml_key()
}
