//! Stacks: the top piece of one moves to another that has room.

mod discs;
mod piles;
mod slots;

use std::sync::Arc;

use piles::Piles;
use task::words::{counted, quoted};
use task::{Board, Error, HOLE, Operator, Piece, Result};

use super::Entry;
use crate::definition::{Grid, GridRules, Posed, Rows, Spelling};
use crate::fields::Table;
use crate::file::{read_grid, string};
use crate::from_to::{SEE_THE_BOARD, ends, play_words};
use crate::{Definition, Handling, Look, Metric, Presentation, RuleSet, Rules};

pub(super) const ENTRY: Entry = Entry { keys: &["onto", "pour"], starter: include_str!("starter.toml"), read };
const ONTO: [(&str, Onto); 3] = [("any", Onto::Any), ("same", Onto::Same), ("larger", Onto::Larger)];
const SORTED: &str = "sorted";

/// On what a piece may rest, beside an empty stack.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Onto {
    Any,
    Same,
    Larger,
}

#[derive(Clone, Debug)]
struct Stack {
    onto: Onto,
    pours: bool,
    /// `None` for each label in a stack of its own.
    goal: Option<Grid>,
}

/// The stacks of one board.
#[derive(Debug)]
struct Stacks {
    rules: Stack,
    piles: Piles,
    /// Whether the task has a cell for each disc, and not for each place in a stack.
    is_by_disc: bool,
}

fn read(table: &Table) -> Result<Definition> {
    let onto = table.get("onto").map_or(Ok(Onto::Any), |field| field.choice(&ONTO))?;
    let pours = table.get("pour").map_or(Ok(false), |field| field.flag())?;
    read_grid(table, (&Spelling::default(), "RGB/GBR/..."), |goal, start| {
        goal.read_board(|text| Stack { onto, pours, goal: None }.with_goal(text, start))
    })
}

impl Stack {
    fn written_goal(&self) -> String {
        self.goal.as_ref().map_or(SORTED.into(), Grid::to_string)
    }
}

impl GridRules for Stack {
    fn pose(&self, grid: &Grid) -> Result<Posed> {
        let piles = Piles::new(self, grid)?;
        let by_disc = discs::compile(self, &piles);
        let is_by_disc = by_disc.is_some();
        let (start, goal) = by_disc.map_or_else(|| slots::compile(self, &piles), Ok)?;
        Ok(Posed { rules: Arc::new(Stacks { rules: self.clone(), piles, is_by_disc }), start, goal, notes: Vec::new() })
    }

    fn with_goal(&self, text: &str, start: &Grid) -> Result<Box<dyn GridRules>> {
        let spelling = Spelling { rows: Rows::Fixed(start.row_lengths.clone()), ..Spelling::default().knowing(start) };
        let goal = (!text.trim().eq_ignore_ascii_case(SORTED)).then(|| spelling.read_goal(text)).transpose()?;
        goal.as_ref().map_or(Ok(()), |goal| goal.check(|grid| piles::check(self, grid)))?;
        Ok(Box::new(Self { goal: goal.map(|goal| goal.grid), ..self.clone() }))
    }

    fn example(&self) -> Option<Grid> {
        self.goal.as_ref().map(Grid::emptied)
    }

    fn spelling(&self) -> Spelling {
        let rows = self.goal.as_ref().map_or(Rows::Unknown, |goal| Rows::Fixed(goal.row_lengths.clone()));
        Spelling { rows, ..Spelling::default() }
    }

    /// Two pieces change places, or one goes to the top of another stack.
    fn varied(&self, grid: &Grid, _: &Grid, _: bool, random: &mut fastrand::Rng) -> Option<Grid> {
        let swapped = grid.with_swap(&Vec::from_iter(0..grid.labels.len()), random)?;
        let settled = |row: &[String]| {
            let mut row = row.to_vec();
            row.sort_by_key(|label| (label != crate::WALL, label == crate::definition::EMPTY));
            row
        };
        Some(Grid { labels: swapped.rows().flat_map(settled).collect(), row_lengths: grid.row_lengths.clone() })
    }

    /// Without each empty stack.
    fn thinned(&self, grid: &Grid, _: &Grid) -> Vec<Grid> {
        let without = |index: usize| {
            let rows = || grid.rows().enumerate().filter(|it| it.0 != index).map(|(_, row)| row);
            Grid { labels: rows().flatten().cloned().collect(), row_lengths: rows().map(<[_]>::len).collect() }
        };
        let empty =
            grid.rows().enumerate().filter(|(_, row)| row.iter().all(|label| label == crate::definition::EMPTY));
        empty.map(|(index, _)| without(index)).collect()
    }

    fn identity(&self) -> String {
        format!("{} {} {}", ONTO[self.onto as usize].0, self.pours, self.written_goal())
    }
}

impl Stacks {
    fn read_move(&self, puzzle: &Definition, word: &str, board: &Board) -> Result<Vec<usize>> {
        let count = self.piles.stacks.len();
        let (from, to) = ends(word).filter(|&(from, to)| from != to && from.max(to) < count).ok_or_else(|| {
            Error::input(format!("there is no move {} on this board", quoted(word)))
                .with_help(format!("write FROM-TO; the {} are numbered from 0", counted(count, "stack")))
        })?;
        let name = format!("{from}-{to}");
        if let Some(step) = puzzle.legal_steps(&board.cells).find(|&step| puzzle.steps[step] == name) {
            return Ok(vec![step]);
        }
        let shown = board.shown();
        let top =
            |stack: usize| self.piles.pile(&shown.cells, stack).last().map(|&piece| quoted(shown.legend.label(piece)));
        let obstacle = match (top(from), top(to)) {
            (None, _) => format!("stack {from} is empty"),
            (Some(piece), Some(under)) if shown.cells[self.piles.stacks[to].end - 1] == HOLE => {
                format!("{piece} may not rest on {under}")
            }
            _ => format!("stack {to} is full"),
        };
        Err(Error::input(format!("`{name}` is not allowed: {obstacle}")).with_help(SEE_THE_BOARD))
    }
}

impl RuleSet for Stacks {
    fn id(&self) -> Rules {
        Rules::Stack
    }

    fn steps(&self, _: &Definition) -> Vec<(String, Operator)> {
        let moves = if self.is_by_disc { discs::moves(&self.piles) } else { slots::moves(&self.rules, &self.piles) };
        moves.into_iter().map(|(from, to, operator)| (format!("{from}-{to}"), operator)).collect()
    }

    fn metrics(&self) -> &'static [Metric] {
        &[Metric::Single]
    }

    fn grid(&self) -> Option<&dyn GridRules> {
        Some(&self.rules)
    }

    /// Levels of a sorting game have their stacks as full as the start has.
    fn shuffled(&self, _: &Definition, random: &mut fastrand::Rng) -> Option<Vec<Piece>> {
        if self.rules.goal.is_some() || self.rules.onto == Onto::Larger {
            return None;
        }
        let mut cells = self.piles.shown.cells.clone();
        let filled: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] != HOLE).collect();
        (1..filled.len()).for_each(|last| cells.swap(filled[last], filled[random.u32(..=last as u32) as usize]));
        Some(slots::turned_over(&self.piles.stacks, &cells))
    }

    fn write(&self, _: &Definition) -> Vec<String> {
        let Stack { onto, pours, .. } = self.rules;
        let mut lines = vec![format!("goal = {}", string(&self.rules.written_goal()))];
        lines.extend((onto != Onto::Any).then(|| format!("onto = \"{}\"", ONTO[onto as usize].0)));
        lines.extend(pours.then(|| "pour = true".into()));
        lines
    }

    fn read_steps(&self, puzzle: &Definition, text: &str, board: &Board) -> Result<Vec<usize>> {
        play_words(puzzle, text, board, |word, board| self.read_move(puzzle, word, board))
    }

    fn notation(&self, puzzle: &Definition, _: &Board, steps: &[usize]) -> Vec<String> {
        puzzle.step_names(steps)
    }

    fn key(&self, _: &Definition, _: &Board) -> Option<&'static str> {
        Some("A move is FROM-TO. Stacks are numbered from 0.")
    }

    fn presentation(&self, _: &Definition) -> Presentation {
        let (look, noun, rule) = match self.rules {
            Stack { onto: Onto::Larger, .. } => {
                (Look::Tower, "disc", "The top disc of a stack moves onto a larger disc, or to an empty stack.")
            }
            Stack { onto: Onto::Same, pours: true, .. } => {
                (Look::Flask, "layer", "The top colour of a stack pours onto the same colour, or into an empty stack.")
            }
            Stack { pours: true, .. } => {
                (Look::Flask, "layer", "The top colour of a stack pours into any that has room.")
            }
            Stack { onto: Onto::Same, .. } => {
                (Look::Tube, "ball", "The top ball of a stack moves onto one like it, or to an empty stack.")
            }
            _ => (Look::Tube, "ball", "The top ball of a stack moves to any that has room."),
        };
        let instructions = match (self.rules.goal.is_some(), self.rules.onto) {
            (_, Onto::Larger) => "Tap a stack and then another to move its top disc, never onto a smaller one.",
            (false, Onto::Same) => "Give each colour a stack of its own. Tap a stack, then an empty or a matching one.",
            (false, _) => "Give each colour a stack of its own. Tap a stack and then another to move its top.",
            (true, Onto::Same) => "Make the stacks look like the goal. Tap a stack, then an empty or a matching one.",
            (true, _) => "Make the stacks look like the goal. Tap a stack and then another to move its top.",
        };
        let needs = Some("a stack with room, on which the top of another may rest");
        Presentation { look, title: "Stacks", noun, rule, instructions, counting: "", needs }
    }

    fn goal_picture(&self, _: &Definition) -> Option<Vec<Option<Piece>>> {
        self.piles.wanted.clone()
    }

    fn handling(&self, puzzle: &Definition, board: &Board, steps: &[usize]) -> Option<Handling> {
        let ((from, to), shown) = (ends(&puzzle.steps[*steps.first()?])?, board.shown());
        let above = |stack: usize| self.piles.stacks[stack].start + self.piles.pile(&shown.cells, stack).len();
        let [grips, drops] = [from, to].map(|stack| self.piles.stacks[stack].clone().collect());
        Some(Handling { ends: (above(from).checked_sub(1)?, above(to)), grips, drops })
    }
}
