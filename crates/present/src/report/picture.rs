//! Boards and moves as SVG.

use std::f64::consts::TAU;

use answers::Puzzle;
use rules::{Look, WALL};
use task::{Board, Cell, HOLE, Operator, Point};

use super::escape;
use super::net::Net;
use crate::faces::{Face, face};
use crate::look;
use crate::outlines::{Outline, ROUNDING, Stand, outlines};

/// The distance between neighbouring cells.
const PITCH: f64 = 44.0;
const MARGIN: f64 = 30.0;
pub(super) const INK: &str = "#1f2430";
const FRAME: &str = "#e9e6df";

pub(super) fn svg((width, height): Point, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width:.0} {height:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" \
         role=\"img\" font-family=\"system-ui, sans-serif\" text-anchor=\"middle\"><title>{}</title>{body}</svg>",
        escape(title)
    )
}

/// Smaller than `size` if it is long.
pub(super) fn text((x, y): Point, size: f64, text: &str, colour: &str) -> String {
    let text: String = text.chars().take(12).collect();
    let size = (50.0 / text.chars().count().max(1) as f64).min(size);
    format!(
        "<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{size:.1}\" font-weight=\"600\" fill=\"{colour}\">{}</text>",
        y + size * 0.35,
        escape(&text)
    )
}

/// For a path of `outlines`.
fn placed((x, y): Point) -> String {
    format!("transform=\"translate({x:.1} {y:.1}) scale({})\"", PITCH / 100.0)
}

pub struct Painter<'a> {
    puzzle: &'a Puzzle,
    look: Look,
    centres: Vec<Point>,
    pub size: Point,
    /// By kind.
    colours: Vec<String>,
    outlines: Vec<Outline>,
    stand: Option<Stand>,
    /// Where the first column of the first row is drawn.
    origin: Point,
    net: Option<Net>,
}

impl<'a> Painter<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let stand = Stand::of(puzzle);
        let origin = (stand.as_ref().map_or(MARGIN, |stand| MARGIN.max(stand.cell.0 * PITCH / 2.0)), MARGIN);
        let centres: Vec<Point> =
            look::centres(puzzle).into_iter().map(|(x, y)| (origin.0 + x * PITCH, origin.1 + y * PITCH)).collect();
        let below = if stand.is_some() { 1.6 * MARGIN } else { MARGIN };
        let size =
            centres.iter().fold((0.0f64, 0.0f64), |size, &(x, y)| (size.0.max(x + origin.0), size.1.max(y + below)));
        let colours = look::colours(puzzle, puzzle.legend.shown()).into_iter().map(|colour| colour.css).collect();
        let net = Net::of(puzzle);
        Self {
            puzzle,
            look: puzzle.presentation().look,
            centres,
            size: net.as_ref().map_or(size, |net| net.size),
            net,
            colours,
            outlines: outlines(puzzle),
            stand,
            origin,
        }
    }

    fn is_round(&self) -> bool {
        matches!(self.look, Look::Peg | Look::Bead)
    }

    fn tile(&self, cell: Cell, radius: f64, look: &str) -> String {
        let ((x, y), side) = (self.centres[cell], 2.0 * radius);
        if self.is_round() {
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{:.1}\" {look}/>", radius * 0.86)
        } else if self.look == Look::Hexagon {
            let corner = |corner: u8| (TAU * f64::from(corner) / 6.0).sin_cos();
            let points: String = (0..6)
                .map(corner)
                .map(|(sine, cosine)| format!("{:.1},{:.1} ", x + 1.155 * radius * sine, y - 1.155 * radius * cosine))
                .collect();
            format!("<polygon points=\"{points}\" stroke-linejoin=\"round\" {look}/>")
        } else {
            format!(
                "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{side:.1}\" height=\"{side:.1}\" rx=\"7\" {look}/>",
                x - radius,
                y - radius
            )
        }
    }

    fn label(&self, cell: Cell, label: &str, colour: &str) -> String {
        text(self.centres[cell], 17.0, label, colour)
    }

    /// The empty board.
    fn ground(&self) -> String {
        if let Some(stand) = &self.stand {
            let number = |(cell, number): (Cell, usize)| {
                let (x, y) = self.centres[cell];
                text((x, y + (0.5 * stand.cell.1 + 0.4) * PITCH), 12.0, &number.to_string(), "#7b8190")
            };
            let style = "fill=\"none\" stroke=\"#b9b4a8\" stroke-width=\"9\" stroke-linecap=\"round\"";
            let numbers: String = stand.feet().into_iter().zip(0..).map(number).collect();
            return format!("<path d=\"{}\" {style} {}/>{numbers}", stand.rails(), placed(self.origin));
        }
        let line = |&[a, b]: &[Cell; 2]| {
            let ((x1, y1), (x2, y2)) = (self.centres[a], self.centres[b]);
            format!("<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" stroke=\"#b9b4a8\" stroke-width=\"4\"/>")
        };
        let (edges, cells) = (self.puzzle.shape.edges.iter().flatten().map(line), || 0..self.centres.len());
        let radius = PITCH * if self.look == Look::Peg { 0.76 } else { 0.58 };
        let frame = cells().map(|cell| self.tile(cell, radius, &format!("fill=\"{FRAME}\"")));
        let sockets = cells()
            .map(|cell| self.tile(cell, PITCH * if self.look == Look::Peg { 0.18 } else { 0.42 }, "fill=\"#d3cec2\""));
        edges.chain(frame).chain(sockets).collect()
    }

    fn piece(&self, cell: Cell, board: &Board, is_marked: bool) -> String {
        let (piece, outline) = (
            board.cells[cell],
            if is_marked { format!("stroke=\"{INK}\" stroke-width=\"2.5\"") } else { "stroke=\"#0002\"".into() },
        );
        let colour = self.colours.get(usize::from(piece.kind)).map_or("#c9ccd4", String::as_str);
        let own = face(self.puzzle, &board.legend, piece, colour);
        if self.look == Look::Peg && own.is_none() {
            return self.tile(cell, PITCH * 0.42, &format!("fill=\"#e0793c\" {outline}"));
        }
        let label = own.as_ref().map_or(board.legend.label(piece), |face| &face.text);
        let ink = if own.as_ref().is_some_and(|face| face.is_dark) { "#fff" } else { INK };
        if let Some(Outline { path, label_at, .. }) = self.outlines.get(usize::from(piece.kind)) {
            let (x, y) = self.centres[cell];
            let layer = |colour: &str, width: f64| {
                format!("<path d=\"{path}\" fill=\"{colour}\" stroke=\"{colour}\" stroke-width=\"{width}\"/>")
            };
            let edge = if is_marked { layer(INK, ROUNDING + 8.0) } else { layer("#0003", ROUNDING + 3.0) };
            let size = if self.look == Look::Tower { 13.0 } else { 17.0 };
            let label = text((x + label_at.0 * PITCH, y + label_at.1 * PITCH), size, label, ink);
            return format!(
                "<g stroke-linejoin=\"round\" {}>{edge}{}</g>{label}",
                placed((x, y)),
                layer(colour, ROUNDING)
            );
        } else if !self.outlines.is_empty() {
            return self.label(cell, label, "#7b8190");
        }
        let (twists, (x, y)) = (board.legend.kinds[usize::from(piece.kind)].twists, self.centres[cell]);
        // A notch points the way that a piece is twisted.
        let notch = (twists > 1 && !own.as_ref().is_some_and(|face| face.shows_twist)).then(|| {
            let angle = 360.0 * f64::from(piece.twist) / f64::from(twists);
            format!("<path d=\"M0 -18l4.5 6h-9z\" fill=\"{INK}\" transform=\"translate({x:.1} {y:.1}) rotate({angle:.0})\"/>")
        });
        let tile = |colour: &str| self.tile(cell, PITCH * 0.46, &format!("fill=\"{colour}\" {outline}"));
        let body = match &own {
            Some(Face { colour: None, .. }) => return text((x, y), 28.0, label, ink),
            Some(Face { colour: Some(colour), path: Some(path), .. }) => {
                format!("<path d=\"{path}\" fill=\"{colour}\" {outline} {}/>", placed((x, y)))
            }
            Some(Face { colour: Some(colour), .. }) => tile(colour),
            None => tile(colour),
        };
        body + &notch.unwrap_or_default() + &self.label(cell, label, ink)
    }

    /// A dashed ring on each cell that the goal wants a piece on.
    fn targets(&self) -> String {
        let wanted = self.puzzle.rules.goal_picture(self.puzzle).filter(|_| look::marks_targets(self.puzzle));
        let ring = |(cell, piece): (Cell, &Option<task::Piece>)| {
            let piece = piece.filter(|&piece| piece != HOLE && self.puzzle.legend.shown().label(piece) != WALL)?;
            let colour = &self.colours[usize::from(piece.kind)];
            Some(self.tile(
                cell,
                PITCH * 0.45,
                &format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"3\" stroke-dasharray=\"5 3\""),
            ))
        };
        wanted.iter().flatten().enumerate().filter_map(ring).collect()
    }

    /// Pieces that differ from `before` are outlined.
    pub fn board(&self, board: &Board, before: Option<&Board>) -> String {
        if let Some(net) = &self.net {
            return net.board(self.puzzle, board, &board.to_string());
        }
        let (board, before) = (board.shown(), before.map(Board::shown));
        let is_joined = |kind: usize| self.outlines.get(kind).is_some_and(|outline| outline.is_joined);
        let mut is_drawn = vec![false; board.legend.kinds.len()];
        let piece = |cell: Cell| {
            let (piece, kind) = (board.cells[cell], usize::from(board.cells[cell].kind));
            let is_marked = before.as_ref().is_some_and(|before| match is_joined(kind) {
                true => before.cells.iter().position(|&other| other == piece) != Some(cell),
                false => before.cells[cell] != piece,
            });
            let is_shown = piece != HOLE && !(std::mem::replace(&mut is_drawn[kind], true) && is_joined(kind));
            is_shown.then(|| self.piece(cell, &board, is_marked))
        };
        let pieces: String = (0..board.cells.len()).filter_map(piece).collect();
        svg(self.size, &board.to_string(), &(self.ground() + &self.targets() + &pieces))
    }

    pub fn numbers(&self) -> String {
        if let Some(net) = &self.net {
            return net.numbers();
        }
        let numbers: String = (0..self.centres.len()).map(|cell| self.label(cell, &cell.to_string(), INK)).collect();
        svg(self.size, "The numbers of the cells", &(self.ground() + &numbers))
    }

    /// Arrows for where a move takes the pieces. A straight run bends where it passes other cells.
    pub fn action(&self, name: &str, action: &Operator) -> String {
        if let Some((net, goal)) = self.net.as_ref().zip(self.puzzle.drawn_goal()) {
            return net.board(
                self.puzzle,
                &goal.with_cells(action.apply(&goal.cells, &goal.legend.twists_by_kind())),
                name,
            );
        }
        let carries = || action.carries.iter().filter(|carry| action.empty_cells().all(|hole| hole != carry.from));
        let moved = carries()
            .map(|carry| carry.from)
            .chain(action.writes.iter().map(|write| write.cell))
            .map(|cell| self.tile(cell, PITCH * 0.42, "fill=\"#ffd9a8\""));
        let arrow = |carry: &task::Carry| {
            let ((x1, y1), (x2, y2)) = (self.centres[carry.from], self.centres[carry.to]);
            let length = (x2 - x1).hypot(y2 - y1);
            let twist = if carry.twist > 0 {
                format!(
                    "<text x=\"{:.1}\" y=\"{:.1}\" font-size=\"11\" fill=\"#a33\">+{}</text>",
                    x2 + 9.0,
                    y2 + 16.0,
                    carry.twist
                )
            } else {
                String::new()
            };
            if length == 0.0 {
                return twist;
            }
            let is_swap = action.carries.iter().any(|other| other.from == carry.to && other.to == carry.from)
                && action.is_unconditional();
            let bend = if (length > PITCH * 1.5 && self.puzzle.shape.edges.is_none()) || is_swap {
                (length * 0.3).min(MARGIN * 1.5)
            } else {
                0.0
            };
            let control = ((x1 + x2) / 2.0 + bend * (y2 - y1) / length, (y1 + y2) / 2.0 - bend * (x2 - x1) / length);
            let inset = |(x, y): Point| {
                let share = 8.0 / (control.0 - x).hypot(control.1 - y);
                (x + (control.0 - x) * share, y + (control.1 - y) * share)
            };
            let ((from_x, from_y), (to_x, to_y), (bend_x, bend_y)) = (inset((x1, y1)), inset((x2, y2)), control);
            let angle = (y2 - bend_y).atan2(x2 - bend_x).to_degrees();
            format!(
                "<path d=\"M{from_x:.1} {from_y:.1}Q{bend_x:.1} {bend_y:.1} {to_x:.1} {to_y:.1}\" fill=\"none\" stroke=\"{INK}\" stroke-width=\"2\"/>\
     <path d=\"M3 0l-9 -4.5v9z\" fill=\"{INK}\" transform=\"translate({to_x:.1} {to_y:.1}) rotate({angle:.0})\"/>{twist}"
            )
        };
        svg(self.size, name, &(self.ground() + &moved.chain(carries().map(arrow)).collect::<String>()))
    }
}
