//! Sliding tiles: a piece moves to a neighbouring hole. Under `hex-slide`, a second hole must touch both cells.

use std::sync::Arc;

use task::{Board, Cell, Clause, Error, Guard, HOLE, Lattice, Link, Operator, Result, Setting, Shape, Task};

use super::Entry;
use crate::fields::Table;
use crate::{Definition, Look, Marks, Metric, Presentation, RuleSet, Rules, file, from_to};

const KEYS: &[&str] = &["edges", "centres", "count-from"];
pub(super) const ENTRY: Entry = Entry {
    keys: KEYS,
    starter: include_str!("slide.toml"),
    read: |table| read(table, Slide { needs_second_hole: false }),
};
pub(super) const HEX_ENTRY: Entry = Entry {
    keys: KEYS,
    starter: include_str!("hex-slide.toml"),
    read: |table| read(table, Slide { needs_second_hole: true }),
};

#[derive(Clone, Copy, Debug)]
struct Slide {
    needs_second_hole: bool,
}

fn read(table: &Table, rules: Slide) -> Result<Definition> {
    table.require("goal", "give the solved board, like goal = \"1 2 3/4 5 6\"")?;
    let squares = table.get("lattice").filter(|field| field.choice(&[("square", ())]).is_ok());
    if let Some(field) = squares.filter(|_| rules.needs_second_hole) {
        return Err(field.fault("`hex-slide` needs hexagons", "remove `lattice`, or use rules = \"slide\""));
    }
    let blank = |shape: Shape| Definition::blank(Arc::new(rules), Marks::Tiles, file::one_set(&shape, 1), shape);
    let lattice = rules.needs_second_hole.then_some(Lattice::Hex);
    file::read_boards(table, file::read_shape(table, blank, lattice, None)?)?.compile()
}

/// The slide `step`, and then the slide of each tile behind it into the cell that the last has left.
fn line_of_slides(puzzle: &Definition, step: usize) -> impl Iterator<Item = (Cell, usize)> {
    let ((first, hole), shape) = (puzzle.operators()[step].ends(), &puzzle.shape);
    let mut front = first;
    let behind = shape.ray(first, shape.direction(hole, first));
    let others = behind
        .map_while(move |cell| Some((cell, from_to::find_step(puzzle, (cell, std::mem::replace(&mut front, cell)))?)));
    std::iter::once((first, step)).chain(others)
}

impl RuleSet for Slide {
    fn id(&self) -> Rules {
        if self.needs_second_hole { Rules::HexSlide } else { Rules::Slide }
    }

    fn steps(&self, puzzle: &Definition) -> Vec<(String, Operator)> {
        let neighbours = &puzzle.shape.neighbours();
        let slide = |from: Cell, to: Cell| {
            let beside = neighbours[from].iter().filter(|cell| self.needs_second_hole && neighbours[to].contains(cell));
            let second_hole: Clause = beside.map(|&cell| vec![Guard::empty(cell)]).collect();
            let clauses = Vec::from_iter((!second_hole.is_empty()).then_some(second_hole));
            (clauses.is_empty() != self.needs_second_hole)
                .then(|| from_to::named(Operator { clauses, ..Operator::push(&[from, to]) }))
        };
        (0..puzzle.cells()).flat_map(|from| neighbours[from].iter().filter_map(move |&to| slide(from, to))).collect()
    }

    /// A tile follows the one in front of it.
    fn links(&self, puzzle: &Definition, metric: Metric) -> Result<Vec<Link>> {
        let shape = &puzzle.shape;
        let obstacle = match shape.edges {
            _ if self.needs_second_hole => "under `hex-slide`, where a tile needs a hole beside it to move",
            Some(_) => "on a graph, which has no straight lines",
            None => {
                let link = |(from, to)| {
                    let way = shape.lattice.directions().iter().position(|&way| way == shape.direction(from, to));
                    let port = |cell: Cell| (cell * 8 + way.unwrap_or(0)) as u64;
                    Link { enters: port(to), leaves: port(from) }
                };
                return Ok(puzzle.operators().iter().map(Operator::ends).map(link).collect());
            }
        };
        Err(Error::input(format!("the `{metric}` metric has no clear meaning {obstacle}"))
            .with_advice("use {}", [Setting::SingleMetric]))
    }

    /// Each straight line of tiles with a hole at its end.
    fn runs(&self, puzzle: &Definition, single: Task) -> Result<Task> {
        let (mut pushes, mut carries) = (Vec::new(), 0);
        for (first, slide) in puzzle.operators().iter().enumerate() {
            let (mut line, mut steps) = (vec![slide.ends().1], Vec::new());
            for (cell, step) in line_of_slides(puzzle, first) {
                line.insert(0, cell);
                steps.push(step);
                pushes.push((Operator::push(&line), steps.clone()));
                carries += if step == first { 0 } else { line.len() as u64 };
                puzzle.check_carries(carries)?;
            }
        }
        Ok(single.of_runs(pushes))
    }

    fn read_steps(&self, puzzle: &Definition, text: &str, board: &Board) -> Result<Vec<usize>> {
        from_to::read_steps(puzzle, text, board)
    }

    /// Like `U3`, or `4-5,3-4`.
    fn notation(&self, puzzle: &Definition, board: &Board, steps: &[usize]) -> Vec<String> {
        let uses_letters = puzzle.uses_letters(&board.cells);
        let spell = |line: &[usize]| match from_to::letter(puzzle, line[0], puzzle.letters).filter(|_| uses_letters) {
            Some(letter) if line.len() > 1 => format!("{letter}{}", line.len()),
            Some(letter) => letter.into(),
            None => puzzle.step_names(line).join(","),
        };
        puzzle.group_steps(steps).map(spell).collect()
    }

    fn key(&self, puzzle: &Definition, board: &Board) -> Option<&'static str> {
        let numbers = "A slide is FROM-TO. Cells are numbered from 0 in reading order.";
        Some(if puzzle.uses_letters(&board.cells) { puzzle.letters.key() } else { numbers })
    }

    fn presentation(&self, puzzle: &Definition) -> Presentation {
        let tiles = Presentation {
            look: Look::of(&puzzle.shape),
            title: "Sliding tiles",
            noun: "tile",
            rule: "A piece slides into a hole next to it.",
            instructions: "Slide tiles into a gap until the board looks like the goal.",
            counting: "Pushing a line of tiles is one move.",
            needs: None,
        };
        match tiles.look {
            _ if self.needs_second_hole => Presentation {
                title: "Sliding hexagons",
                rule: "A tile slides into a hole next to it, but only where a second hole touches both cells.",
                instructions: "Make the board look like the goal. A tile only slides where a second gap gives it room.",
                needs: Some("two holes side by side, and a tile that touches both"),
                ..tiles
            },
            Look::Bead => Presentation {
                title: "Beads that slide on a graph",
                noun: "bead",
                instructions: "Slide beads along the lines into the gap, until each is beside its own mark.",
                ..tiles
            },
            _ => tiles,
        }
    }

    /// On a lattice, a tile may also push the line of tiles between it and a hole.
    fn gestures(&self, puzzle: &Definition, board: &Board) -> Vec<Vec<usize>> {
        let longest = if self.needs_second_hole || puzzle.shape.edges.is_some() { 1 } else { usize::MAX };
        let pushes = |first: usize| {
            let line = line_of_slides(puzzle, first).take(longest).take_while(|&(cell, _)| board.cells[cell] != HOLE);
            let steps: Vec<usize> = line.map(|(_, step)| step).collect();
            (1..=steps.len()).map(move |count| steps[..count].to_vec())
        };
        puzzle.legal_steps(&board.cells).flat_map(pushes).collect()
    }
}
