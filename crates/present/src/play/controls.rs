//! The buttons of named moves. What a move does to the picture decides how its button looks and where it goes.

use std::f64::consts::PI;

use answers::Puzzle;
use serde::Serialize;
use task::{Carry, Cell, Point, distance};

const CLOSE: f64 = 1e-6;
/// From a cell to a button beside it, and from a button to the next.
const REACH: f64 = 0.98;
const SPACING: f64 = 0.78;
/// A button that would be further out than so many goes under the board.
const MOST_STACKED: usize = 3;

#[derive(Serialize)]
pub struct Control {
    pub step: usize,
    name: String,
    motion: Motion,
    /// `None` for a plain button under the board.
    pub at: Option<Point>,
    /// The cell that is its button, in place of any other.
    on: Option<Cell>,
    /// Whether it sits between cells.
    small: bool,
    /// Each cell that it changes, and the way to drag that cell's piece to make the move.
    pulls: Vec<(Cell, Point)>,
    /// Where the picture does not show how it works: the cell that each of those pieces goes to, and its twist.
    trips: Vec<(Cell, Cell, u8)>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Motion {
    /// A line moves one cell along itself, and wraps round.
    Shift {
        way: Point,
    },
    /// A block turns as one, clockwise by this angle.
    Turn {
        centre: Point,
        angle: f64,
    },
    /// A line is reversed.
    Flip {
        centre: Point,
        way: Point,
    },
    Other,
}

fn minus(a: Point, b: Point) -> Point {
    (a.0 - b.0, a.1 - b.1)
}

fn along(point: Point, way: Point, far: f64) -> Point {
    (point.0 + way.0 * far, point.1 + way.1 * far)
}

fn unit(way: Point) -> Point {
    along((0.0, 0.0), way, 1.0 / way.0.hypot(way.1).max(CLOSE))
}

fn cross(a: Point, b: Point) -> f64 {
    a.0 * b.1 - a.1 * b.0
}

fn dot(a: Point, b: Point) -> f64 {
    a.0 * b.0 + a.1 * b.1
}

/// `trips` go from a point to another.
fn motion(trips: &[(Point, Point)]) -> Motion {
    if let [(centre, _)] = *trips {
        return Motion::Flip { centre, way: (1.0, 0.0) };
    }
    let Some(&(first, next)) = trips.iter().find(|(from, to)| from != to) else { return Motion::Other };
    let centre = trips.iter().fold((0.0, 0.0), |sum, trip| along(sum, trip.0, 1.0 / trips.len() as f64));
    let line = unit(minus(next, first));
    let (from, to) = (minus(first, centre), minus(next, centre));
    let angle = cross(from, to).atan2(dot(from, to));
    let turned = |point: Point| {
        let ((x, y), (sine, cosine)) = (minus(point, centre), angle.sin_cos());
        (centre.0 + x * cosine - y * sine, centre.1 + x * sine + y * cosine)
    };
    let is_rigid = trips.iter().all(|&(from, to)| distance(turned(from), to) < CLOSE);
    if trips.iter().any(|trip| cross(minus(trip.0, first), line).abs() > CLOSE) {
        return if is_rigid { Motion::Turn { centre, angle } } else { Motion::Other };
    }
    let go = |way: Point| trips.iter().filter(|&&(from, to)| distance(along(from, way, 1.0), to) < CLOSE).count();
    let way = if line.0 + line.1 * 2.0 > 0.0 { line } else { minus((0.0, 0.0), line) };
    match [way, minus((0.0, 0.0), way)].into_iter().find(|&way| go(way) + 1 == trips.len()) {
        _ if is_rigid => Motion::Flip { centre, way },
        Some(way) => Motion::Shift { way },
        None => Motion::Other,
    }
}

/// The board, and the buttons that have a place so far.
struct Room<'a> {
    cells: &'a [Point],
    buttons: Vec<Point>,
}

impl Room<'_> {
    /// The first free place on the way out from `point`, past the last cell there.
    fn outside(&self, point: Point, way: Point) -> Option<(usize, Point)> {
        let in_line = self.cells.iter().map(|&cell| minus(cell, point)).filter(|&cell| cross(cell, way).abs() < 0.6);
        let edge = in_line.map(|cell| dot(cell, way)).fold(0.0, f64::max);
        let places = (0..MOST_STACKED).map(|rank| (rank, along(point, way, edge + REACH + SPACING * rank as f64)));
        places.into_iter().find(|&(_, place)| self.buttons.iter().all(|&other| distance(other, place) > SPACING - 0.01))
    }

    /// The place, and whether it is between cells.
    fn find(&self, motion: Motion, trips: &[(Point, Point)], flips_share_an_end: bool) -> Option<(Point, bool)> {
        let nearest = |point: Point, ways: &[Point]| {
            let places = ways.iter().filter_map(|&way| self.outside(point, way));
            places.min_by_key(|&(rank, _)| rank).map(|(_, place)| (place, false))
        };
        match motion {
            Motion::Shift { way } => nearest(trips[0].0, &[way]),
            Motion::Flip { centre, way } => {
                let far = trips.iter().map(|trip| dot(minus(trip.0, centre), way)).fold(0.0, f64::max);
                let point = if flips_share_an_end { along(centre, way, far) } else { centre };
                nearest(point, &[(-way.1, way.0), (way.1, -way.0)])
            }
            Motion::Turn { centre, angle } => {
                let side = if angle > 0.0 { 1.0 } else { -1.0 };
                if self.cells.iter().any(|&cell| distance(cell, centre) < 0.55) {
                    return nearest(centre, &[(side, 0.0), (-side, 0.0), (0.0, 1.0)]);
                }
                let place = along(centre, (side, 0.0), if PI - angle.abs() < CLOSE { 0.0 } else { 0.2 });
                self.buttons.iter().all(|&other| distance(other, place) > 0.39).then_some((place, true))
            }
            Motion::Other => None,
        }
    }
}

pub(super) fn controls(puzzle: &Puzzle, centres: &[Point]) -> Vec<Control> {
    let steps = if puzzle.rules.named_moves().is_empty() { &[] } else { puzzle.operators() };
    let trips = |step: usize| -> Vec<(Point, Point)> {
        steps[step].carries.iter().map(|carry| (centres[carry.from], centres[carry.to])).collect()
    };
    // Rows of sets are a list of the pieces, and no picture of the puzzle.
    let has_picture = puzzle.legend.sets.len() == 1;
    let motions: Vec<Motion> =
        (0..steps.len()).map(|step| if has_picture { motion(&trips(step)) } else { Motion::Other }).collect();
    let first_cells = |step: usize| steps[step].carries.iter().map(|carry| carry.from).min();
    let flips = || (0..steps.len()).filter(|&step| matches!(motions[step], Motion::Flip { .. }));
    let flips_share_an_end = flips().count() > 1 && flips().all(|step| first_cells(step) == Some(0));

    let control = |(step, &motion): (usize, &Motion)| {
        let pull = |carry: &Carry| {
            let (from, to) = (centres[carry.from], centres[carry.to]);
            let way = match motion {
                Motion::Shift { way } => way,
                Motion::Turn { centre, angle } => along((0.0, 0.0), (centre.1 - from.1, from.0 - centre.0), angle),
                _ => minus(to, from),
            };
            (carry.from, unit(way))
        };
        let pulls = steps[step].carries.iter().map(pull).collect();
        Control {
            step,
            name: puzzle.steps[step].clone(),
            motion,
            at: None,
            on: puzzle.rules.button(step),
            small: false,
            pulls,
            trips: match motion {
                Motion::Other if puzzle.rules.button(step).is_none() => {
                    steps[step].carries.iter().map(|it| (it.from, it.to, it.twist)).collect()
                }
                _ => Vec::new(),
            },
        }
    };
    let mut controls: Vec<Control> = motions.iter().enumerate().map(control).collect();
    // A line's button can only be at its end, so those choose first.
    let mut order: Vec<usize> = (0..steps.len()).collect();
    order.sort_by_key(|&step| !matches!(motions[step], Motion::Shift { .. }));
    let mut room = Room { cells: centres, buttons: Vec::new() };
    for step in order.into_iter().filter(|&step| puzzle.rules.button(step).is_none()) {
        if let Some((place, is_small)) = room.find(motions[step], &trips(step), flips_share_an_end) {
            room.buttons.push(place);
            (controls[step].at, controls[step].small) = (Some(place), is_small);
        }
    }
    controls
}
