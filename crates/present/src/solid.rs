//! A twisty puzzle as a body in space: its stickers, and the axis that each move turns some of them round.

use answers::Puzzle;
use rules::geometry::{CLOSE, Vector, along, cross, dot, length, middle, minus, rotated, times, unit};
use rules::{Faces, hex};
use serde::Serialize;
use task::{Cell, Legend, Point, Transform};

/// The faces of a net are drawn so much smaller, so that each stands apart.
const FACE_SIZE: f64 = 0.95;

/// It fits in a ball of radius 1 round the origin.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Solid {
    faces: Vec<Face>,
    palette: Vec<String>,
    stickers: Vec<Sticker>,
    /// For each kind: the colour of each side.
    sides: Vec<Vec<usize>>,
    net_size: Point,
    /// For each step, unless it is no turn of one block.
    turns: Vec<Option<Turn>>,
    is_flat: bool,
}

#[derive(Serialize)]
struct Face {
    name: String,
    word: Option<&'static str>,
    centre: Vector,
    normal: Vector,
    /// The colour of its stickers that have no cell.
    shows: usize,
}

#[derive(Serialize)]
struct Sticker {
    face: usize,
    /// Its cell, its side, and the twists of that cell.
    place: Option<(Cell, usize, u8)>,
    corners: Vec<Vector>,
    net: Vec<Point>,
}

#[derive(Serialize)]
struct Turn {
    /// It points into the block.
    axis: Vector,
    /// Anticlockwise.
    angle: f64,
    stickers: Vec<usize>,
}

fn round(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

/// The outline of each sticker, from the top left, and the size of them all.
pub fn net(faces: &Faces) -> (Vec<Vec<Point>>, Point) {
    let mut outlines = faces.net();
    for face in 0..faces.faces.len() {
        let own = faces.stickers.iter().zip(&mut outlines).filter(|(sticker, _)| sticker.face == face);
        let points: Vec<&mut Point> = own.flat_map(|(_, corners)| corners).collect();
        let [x, y, _] = middle(&Vec::from_iter(points.iter().map(|point| [point.0, point.1, 0.0])));
        points.into_iter().for_each(|point| *point = (x + (point.0 - x) * FACE_SIZE, y + (point.1 - y) * FACE_SIZE));
    }
    let (left, top) =
        outlines.iter().flatten().fold((f64::MAX, f64::MAX), |least, &(x, y)| (least.0.min(x), least.1.min(y)));
    outlines.iter_mut().flatten().for_each(|point| *point = (round(point.0 - left), round(point.1 - top)));
    let size = outlines.iter().flatten().fold((0.0f64, 0.0f64), |most, &(x, y)| (most.0.max(x), most.1.max(y)));
    (outlines, size)
}

impl Turn {
    /// The turn that takes each of the `sources` to its sticker, if there is one.
    fn fitting(sources: &[usize], middles: &[Vector]) -> Option<Self> {
        let moved = Vec::from_iter((0..sources.len()).filter(|&sticker| sources[sticker] != sticker));
        let trips = || moved.iter().map(|&sticker| (middles[sources[sticker]], middles[sticker]));
        let spin = trips().fold([0.0; 3], |sum, (from, to)| along(sum, cross(from, to), 1.0));
        let centre = middle(&Vec::from_iter(trips().map(|(from, _)| from)));
        // The middle of a block is on its axis. For a slice through the middle of the puzzle, only the spin tells.
        let axis = unit(if length(centre) > CLOSE { centre } else { spin });
        let (from, to) = trips()
            .map(|(from, to)| (cross(axis, from), cross(axis, to)))
            .max_by(|a, b| length(a.0).total_cmp(&length(b.0)))?;
        let angle = dot(cross(from, to), axis).atan2(dot(from, to));
        trips().all(|(from, to)| length(minus(rotated(from, axis, angle), to)) < 2.0 * CLOSE).then_some(())?;
        // A centre on the axis turns with its face.
        let heights = || trips().map(|(from, _)| dot(from, axis));
        let layers = heights().fold(f64::MAX, f64::min) - CLOSE..heights().fold(f64::MIN, f64::max) + CLOSE;
        let turns = |&sticker: &usize| {
            let is_on_axis = length(cross(middles[sticker], axis)) < CLOSE;
            sources[sticker] != sticker || (is_on_axis && layers.contains(&dot(middles[sticker], axis)))
        };
        Some(Self { axis, angle, stickers: (0..sources.len()).filter(turns).collect() })
    }
}

impl Solid {
    pub fn of(puzzle: &Puzzle, legend: &Legend) -> Option<Self> {
        let (faces, twists) = (puzzle.faces.as_ref()?, legend.twists_by_cell());
        let (planes, (outlines, net_size)) = (faces.planes(), net(faces));
        let centre = middle(&Vec::from_iter(planes.iter().map(|plane| plane.0)));
        let radius =
            faces.stickers.iter().flat_map(|it| &it.corners).map(|&it| length(minus(it, centre))).fold(CLOSE, f64::max);
        let placed = |point: Vector| times(minus(point, centre), 1.0 / radius).map(round);
        let face = |(face, &(centre, normal)): (&rules::Face, &(Vector, Vector))| Face {
            name: face.name.clone(),
            word: face.word,
            centre: placed(centre),
            normal: normal.map(round),
            shows: face.shows,
        };
        let sticker = |(sticker, net): (&rules::Sticker, Vec<Point>)| Sticker {
            face: sticker.face,
            place: sticker.place.map(|(cell, side)| (cell, side, twists[cell])),
            corners: sticker.corners.iter().copied().map(placed).collect(),
            net,
        };
        let stickers: Vec<Sticker> = faces.stickers.iter().zip(outlines).map(sticker).collect();
        let middles = Vec::from_iter(stickers.iter().map(|sticker| middle(&sticker.corners)));
        let turn = |step| Turn::fitting(&faces.sources(&Transform::of_operator(step, twists.len()), &twists), &middles);
        Some(Self {
            faces: faces.faces.iter().zip(&planes).map(face).collect(),
            palette: faces.palette().into_iter().map(hex).collect(),
            sides: (0..legend.kinds.len()).map(|kind| faces.sides(puzzle, legend, kind)).collect(),
            turns: puzzle.operators().iter().map(turn).collect(),
            is_flat: planes.iter().all(|plane| dot(plane.1, planes[0].1) > 1.0 - CLOSE),
            stickers,
            net_size,
        })
    }
}
