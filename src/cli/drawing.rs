//! Boards in their own shape, side by side.

use std::borrow::Cow;

use console::{Style, measure_text_width, style};
use rules::Definition;
use rules::{Look, Rgb, WALL};
use task::{Cell, HOLE, Lattice, Transform};

use super::output::{Done, Output};
use super::sketches;
use crate::{Board, Puzzle};

/// Terminal colours that read on light and on dark, for labels that name a colour.
const NAMED_COLOURS: [(&str, u8); 9] = [
    ("red", 196),
    ("green", 34),
    ("blue", 33),
    ("yellow", 178),
    ("orange", 208),
    ("purple", 135),
    ("magenta", 201),
    ("cyan", 37),
    ("white", 250),
];
const PALETTE: [u8; 8] = [196, 208, 178, 34, 37, 33, 135, 201];
const GAP: usize = 4;
/// Boards with more cells than this between them would be a wall of text.
const MOST_CELLS_DRAWN: usize = 10_000;
/// Past so many stickers, only the first net and the last are drawn.
const MOST_STICKERS_DRAWN: usize = 500;

/// In the terminal's cube of 6 by 6 by 6 colours.
pub(super) fn nearest_colour(colour: Rgb) -> u8 {
    16 + colour.iter().fold(0, |number, part| 6 * number + part.saturating_sub(35) / 40)
}

/// A drawing with a caption over it.
pub(super) struct Panel {
    pub caption: String,
    pub lines: Vec<String>,
}

/// One styled mark for each cell, laid out in the puzzle's shape.
pub(super) fn lay_out(puzzle: &Puzzle, marks: &[String], widest: usize) -> Vec<String> {
    let is_hex = puzzle.shape.lattice == Lattice::Hex;
    let step = if is_hex { (widest + 1).div_ceil(2) } else { widest + 1 };
    let mut lines = vec![(String::new(), 0); puzzle.shape.extent().0];
    for (&(row, column), mark) in puzzle.shape.places.iter().zip(marks) {
        let (line, filled) = &mut lines[row as usize];
        let end = column as usize * step + widest;
        *line += &" ".repeat(end - *filled - measure_text_width(mark));
        *line += mark;
        *filled = end;
    }
    lines.into_iter().map(|(line, _)| line).collect()
}

pub(super) struct Artist<'a> {
    puzzle: &'a Puzzle,
    /// By kind.
    colours: Vec<Option<u8>>,
}

impl<'a> Artist<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let kinds = &puzzle.legend.shown().kinds;
        let named = |label: &str| {
            let label = label.to_lowercase();
            NAMED_COLOURS.iter().find(|(name, _)| label == *name || label == name[..1]).map(|&(_, colour)| colour)
        };
        let mut colours: Vec<_> = kinds.iter().map(|kind| named(&kind.label)).collect();
        if puzzle.rules.grid().is_some() && (colours[1..].contains(&None) || puzzle.presentation().look == Look::Block)
        {
            let colour = |(kind, index): (&task::Kind, usize)| {
                (kind.label != WALL).then_some(PALETTE[index * 3 % PALETTE.len()])
            };
            colours = [None].into_iter().chain(kinds[1..].iter().zip(0..).map(colour)).collect();
        } else if colours[1..].contains(&None) {
            // Many distinct tiles are easiest to follow by the row that they belong in.
            let (rows, _) = puzzle.shape.extent();
            for (cell, piece) in puzzle.goal.pattern(puzzle.cells()).into_iter().enumerate() {
                let Some(kind) = piece.map(|piece| usize::from(piece.kind)) else { continue };
                let is_by_row = kinds.len() > PALETTE.len() && rows > 1 && puzzle.legend.sets.len() == 1;
                let (index, count) = if is_by_row {
                    (puzzle.shape.places[cell].0 as usize, rows)
                } else {
                    (kind.saturating_sub(1), (kinds.len() - 1).max(1))
                };
                colours[kind] = Some(PALETTE[index * PALETTE.len() / count]);
            }
        }
        Self { puzzle, colours }
    }

    /// The pieces that differ from `before` are underlined.
    pub fn draw(&self, board: &Board, before: Option<&Board>, widest: usize) -> Vec<String> {
        if let Some(faces) = &self.puzzle.faces {
            return sketches::net(faces, &faces.colours(self.puzzle, board));
        }
        let (marks, is_xsb) = (board.pieces(), board.legend.is_xsb());
        let (board, before, look) = (board.shown(), before.map(Board::shown), self.puzzle.presentation().look);
        let style = |cell: Cell| {
            let piece = board.cells[cell];
            let own = self.puzzle.style(&board.legend, piece).and_then(|style| style.colour).map(nearest_colour);
            let style = match self.colours.get(usize::from(piece.kind)).copied().flatten() {
                _ if piece == HOLE && is_xsb && marks[cell] != "-" => Style::new().bold(),
                _ if piece == HOLE => Style::new().dim(),
                _ if own.is_some() => Style::new().color256(own.unwrap_or_default()).bold(),
                _ if board.legend.label(piece).is_empty() && piece.twist == 0 => Style::new().dim(),
                _ if look == Look::Peg => Style::new().color256(PALETTE[1]).bold(),
                Some(colour) => Style::new().color256(colour).bold(),
                None => Style::new(),
            };
            let is_new = before.as_ref().is_some_and(|before| before.cells[cell] != piece);
            if is_new && look != Look::Block && (piece != HOLE || look == Look::Peg) {
                style.underlined()
            } else {
                style
            }
        };
        let mark = |cell: Cell| match board.cells[cell] {
            HOLE if !is_xsb => style(cell).apply_to(".").to_string(),
            _ => style(cell).apply_to(&marks[cell]).to_string(),
        };
        match look {
            Look::Block => sketches::blocks(&board, &self.puzzle.shape, style, widest),
            _ if look.is_upright() => sketches::stacks(&board, look == Look::Tower, style, widest),
            _ => lay_out(self.puzzle, &(0..board.cells.len()).map(mark).collect::<Vec<_>>(), widest),
        }
    }

    /// Boards with their captions. With `is_sequence`, each shows how it differs from the one before.
    pub fn panels(&self, boards: &[(String, &Board)], is_sequence: bool) -> Vec<Panel> {
        let widest = boards
            .iter()
            .flat_map(|(_, board)| board.pieces())
            .map(|mark| measure_text_width(&mark))
            .max()
            .unwrap_or(1);
        let panel = |(index, (caption, board)): (usize, &(String, &Board))| {
            let before = index.checked_sub(1).filter(|_| is_sequence).map(|index| boards[index].1);
            Panel { caption: caption.clone(), lines: self.draw(board, before, widest) }
        };
        boards.iter().enumerate().map(panel).collect()
    }
}

pub(super) fn side_by_side(panels: &[Panel], output: &mut Output) -> Done {
    let width = |panel: &Panel| {
        panel.lines.iter().chain([&panel.caption]).map(|line| measure_text_width(line)).max().unwrap_or(0)
    };
    let widest = panels.iter().map(width).max().unwrap_or(0);
    for band in panels.chunks(((output.width + GAP).saturating_sub(2) / (widest + GAP)).max(1)) {
        let row = |texts: Vec<String>| {
            let padded: String = texts
                .iter()
                .map(|text| format!("{text}{}", " ".repeat(widest + GAP - measure_text_width(text))))
                .collect();
            format!("  {padded}").trim_end().to_owned()
        };
        output.line("")?;
        if band.iter().any(|panel| !panel.caption.is_empty()) {
            output.line(row(band.iter().map(|panel| style(&panel.caption).dim().to_string()).collect()))?;
        }
        for line in 0..band.iter().map(|panel| panel.lines.len()).max().unwrap_or(0) {
            output.line(row(band.iter().map(|panel| panel.lines.get(line).cloned().unwrap_or_default()).collect()))?;
        }
    }
    Ok(())
}

/// Single steps from a board, as people read them.
pub(super) struct Game<'a> {
    puzzle: Cow<'a, Puzzle>,
    board: Board,
    steps: Vec<usize>,
    /// How many moves at the beginning and at the end cost nothing.
    free: [usize; 2],
}

impl<'a> Game<'a> {
    pub fn new(puzzle: &'a Puzzle, board: &Board, moves: &[String]) -> Self {
        let posed = puzzle.rules.grid().and_then(|_| puzzle.pose(board).ok());
        let (puzzle, board) = posed.unwrap_or_else(|| (Cow::Borrowed(puzzle), board.clone()));
        Self { steps: puzzle.steps_named(&board, moves), puzzle, board, free: [0; 2] }
    }

    /// The same game, where the moves of these names are free at both ends.
    pub fn with_free(self, names: &[String]) -> Self {
        let free = self.puzzle.rules.read_steps(&self.puzzle, &names.join(" "), &self.board).unwrap_or_default();
        let free = [self.puzzle.undoing(&free).unwrap_or_default(), free].concat();
        let are_free = Vec::from_iter(self.puzzle.group_steps(&self.steps).map(|run| free.contains(&run[0])));
        let first = are_free.iter().take_while(|&&is_free| is_free).count();
        Self { free: [first, are_free[first..].iter().rev().take_while(|&&is_free| is_free).count()], ..self }
    }

    pub fn length(&self) -> usize {
        self.puzzle.group_steps(&self.steps).count() - self.free[0] - self.free[1]
    }

    /// The same for all games that differ only in the order of moves that commute.
    pub fn normal_form(&self) -> Vec<usize> {
        let (puzzle, twists) = (&self.puzzle, self.puzzle.legend.twists_by_cell());
        let transform = |step: usize| Transform::of_operator(&puzzle.operators()[step], twists.len());
        let commute =
            |a, b| a != b && transform(a).then(&transform(b), &twists) == transform(b).then(&transform(a), &twists);
        let (mut rest, mut sorted, is_group) =
            (self.steps.clone(), Vec::new(), puzzle.single_task(&puzzle.legend).is_group());
        let can_lead =
            |rest: &[usize], index: usize| rest[..index].iter().all(|&other| is_group && commute(other, rest[index]));
        while let Some(index) = (0..rest.len()).filter(|&index| can_lead(&rest, index)).min_by_key(|&index| rest[index])
        {
            sorted.push(rest.remove(index));
        }
        sorted
    }

    fn words(&self) -> Vec<String> {
        let mut words = self.puzzle.rules.notation(&self.puzzle, &self.board, &self.steps);
        let counted = self.free[0]..words.len().saturating_sub(self.free[1]);
        words
            .iter_mut()
            .enumerate()
            .filter(|it| !counted.contains(&it.0))
            .for_each(|(_, word)| *word = format!("({word})"));
        words
    }

    pub fn notation(&self) -> String {
        self.puzzle.rules.join(&self.words())
    }

    /// The moves, and what their notation means.
    pub fn print_moves(&self, output: &mut Output) -> Done {
        if !self.steps.is_empty() {
            output.line(format_args!("\n  {}", style(self.notation()).bold()))?;
            self.puzzle
                .rules
                .key(&self.puzzle, &self.board)
                .map_or(Ok(()), |key| output.line(format_args!("  {}", style(key).dim())))?;
        }
        self.goal_reached().map_or(Ok(()), |name| output.line(format_args!("  This makes {name}.")))
    }

    /// Where there are several.
    pub fn goal_reached(&self) -> Option<String> {
        let end = self.puzzle.after(&self.board, &self.steps);
        let accepts = |own: &Definition| own.adopt(&end).is_ok_and(|end| own.goal.accepts(&end.cells));
        let index = self.puzzle.alternatives.iter().position(accepts)?;
        let name = self.puzzle.alternatives[index].goal_name.as_ref();
        Some(name.map_or_else(|| format!("goal {}", index + 1), |name| task::printable(name.chars())))
    }

    /// The moves, and the board after each.
    pub fn print(&self, output: &mut Output) -> Done {
        self.print_moves(output)?;
        if (self.puzzle.group_steps(&self.steps).count() + 1) * self.puzzle.cells() > MOST_CELLS_DRAWN {
            return Ok(());
        }
        let boards: Vec<Board> = self.puzzle.boards_along(&self.board, &self.steps).collect();
        let captions = std::iter::once("start".to_owned()).chain(self.words());
        let mut shown: Vec<_> = captions.zip(&boards).collect();
        if shown.len() > 2
            && self.puzzle.faces.as_ref().is_some_and(|it| it.stickers.len() * shown.len() > MOST_STICKERS_DRAWN)
        {
            shown = vec![shown.remove(0), ("end".into(), &boards[boards.len() - 1])];
        }
        side_by_side(&Artist::new(&self.puzzle).panels(&shown, true), output)
    }
}

/// The puzzle's name, ready to start a line with.
pub(super) fn title(puzzle: &Puzzle) -> String {
    puzzle.name().map_or(String::new(), |name| format!("{}: ", task::printable(name.chars())))
}
