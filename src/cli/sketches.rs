//! Blocks as joined shapes, and stacks upright, in the terminal. The boards are those that people see.

use console::{Alignment, Style, measure_text_width, pad_str, style};
use rules::WALL;
use task::{ANY, Cell, HOLE, Piece, Shape};

use crate::Board;

/// By the sides that a cell is joined on: up, down, left and right are the bits from the lowest.
const JOINTS: [&str; 16] = ["", "╹", "╻", "┃", "╸", "┛", "┓", "┫", "╺", "┗", "┏", "┣", "━", "┻", "┳", "╋"];
/// The most that a disc juts out on each side of its number.
const WIDEST_DISC: usize = 10;

/// `look` gives the style of a cell, and `widest` is the width of the longest label.
pub(super) fn blocks(board: &Board, shape: &Shape, look: impl Fn(Cell) -> Style, widest: usize) -> Vec<String> {
    let mut lines = vec![String::new(); shape.extent().0];
    for (cell, &piece) in board.cells.iter().enumerate() {
        let label = board.legend.label(piece);
        let is_joined = |way| {
            piece != HOLE
                && ![WALL, ANY].contains(&label)
                && shape.ray(cell, way).next().is_some_and(|it| board.cells[it] == piece)
        };
        let [up, down, left, right] = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(is_joined);
        let joint = JOINTS[usize::from(up) + 2 * usize::from(down) + 4 * usize::from(left) + 8 * usize::from(right)];
        let mark = if up || left { joint } else { label };
        let gap = if right { "━" } else { " " }.repeat(widest + 1 - measure_text_width(mark));
        let (inside, outside) = if right { (&*gap, "") } else { ("", &*gap) };
        lines[shape.places[cell].0 as usize] += &format!("{}{outside}", look(cell).apply_to(format!("{mark}{inside}")));
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// Each row as a tube, or if `are_discs` as a peg, with its number under it.
pub(super) fn stacks(board: &Board, are_discs: bool, look: impl Fn(Cell) -> Style, widest: usize) -> Vec<String> {
    let (heights, discs) = (&board.legend.row_lengths, board.legend.kinds.len() - 1);
    let reach = |piece: Piece| (usize::from(piece.kind) * discs.min(WIDEST_DISC)).div_ceil(discs.max(1));
    let width = widest + 2 * if are_discs { discs.min(WIDEST_DISC) } else { 1 };
    let (tallest, mut first) = (heights.iter().copied().max().unwrap_or(0), 0);
    let mut lines = vec![String::new(); tallest + 2];
    for (number, &height) in heights.iter().enumerate() {
        let place = |cell: Cell| {
            let (piece, wall) = (board.cells[cell], style("│").dim());
            let label = if piece == HOLE { "" } else { board.legend.label(piece) };
            match are_discs {
                true if piece == HOLE => wall.to_string(),
                true => look(cell).apply_to(format!("{0}{label:━>widest$}{0}", "━".repeat(reach(piece)))).to_string(),
                false => format!(
                    "{wall}{}{wall}",
                    pad_str(&look(cell).apply_to(label).to_string(), widest, Alignment::Center, None)
                ),
            }
        };
        let foot = if are_discs { "▔".repeat(width) } else { format!("╰{}╯", "─".repeat(widest)) };
        let column = (0..tallest).rev().map(|level| if level < height { place(first + level) } else { String::new() });
        let column = column.chain([foot, number.to_string()].map(|text| style(text).dim().to_string()));
        lines
            .iter_mut()
            .zip(column)
            .for_each(|(line, text)| *line += &format!("{} ", pad_str(&text, width, Alignment::Center, None)));
        first += height;
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// The faces unfolded. Each sticker has the name of the face that it belongs on, so the text can be read back.
pub(super) fn net(faces: &rules::Faces, colours: &[usize]) -> Vec<String> {
    let ((places, width), palette) = (faces.grid(), faces.palette());
    let mut stickers: Vec<_> = places.into_iter().zip(colours).collect();
    stickers.sort_unstable();
    let mut lines = vec![(String::new(), 0); stickers.last().map_or(0, |((row, _), _)| row + 1)];
    for ((row, column), &colour) in stickers {
        let name =
            faces.faces.get(colour).map_or(if colour == faces.faces.len() { "." } else { "*" }, |face| &face.name);
        let style = Style::new().color256(16).on_color256(super::drawing::nearest_colour(palette[colour]));
        let (line, filled) = &mut lines[row];
        *line += &format!("{:1$}{2}", "", column.saturating_sub(*filled), style.apply_to(format!("{name:width$}")));
        *filled = column.max(*filled) + width;
    }
    lines.into_iter().map(|(line, _)| line).collect()
}
