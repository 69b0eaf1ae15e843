//! A twisty puzzle as people see it: faces, and the stickers on them.
//!
//! A *colour* is the number of the face that it belongs on. The two after the last are for stickers that the goal does
//! not care about.

use task::{ANY, Board, Cell, Kind, Legend, Point, Transform};

use super::{Definition, Rgb};
use crate::geometry::{CLOSE, Vector, along, area, bearings, cross, dot, length, middle, minus, rotated, times, unit};

const UNKNOWN: [Rgb; 2] = [[0x9a, 0x9f, 0xad], [0x55, 0x5a, 0x68]];
/// A grid is spread out by so much more at a time, until no two stickers meet.
const ZOOM_STEP: f64 = 0.125;

#[derive(Clone, Debug)]
pub struct Face {
    pub name: String,
    pub colour: Rgb,
    /// What its colour is called, if anything.
    pub word: Option<&'static str>,
    /// The face that it is unfolded from.
    pub hinge: Option<usize>,
    /// The colour of its stickers that have no cell. It is its own, unless a scramble has turned the goal.
    pub shows: usize,
}

#[derive(Clone, Debug)]
pub struct Sticker {
    pub face: usize,
    /// Its cell, and which side of that. A piece's first side is on the side that its twist names.
    pub place: Option<(Cell, usize)>,
    pub corners: Vec<Vector>,
}

#[derive(Clone, Debug, Default)]
pub struct Faces {
    pub faces: Vec<Face>,
    /// Face by face, in the order that they are written as text.
    pub stickers: Vec<Sticker>,
    /// For each cell: the label of the piece that belongs there, its twist there, and the sticker on each side.
    pub homes: Vec<(String, u8, Vec<usize>)>,
    /// Every way to hold the puzzle, the usual one first.
    pub rotations: Vec<Transform>,
}

impl Faces {
    pub fn palette(&self) -> Vec<Rgb> {
        self.faces.iter().map(|face| face.colour).chain(UNKNOWN).collect()
    }

    pub fn on(&self, face: usize) -> impl Iterator<Item = &Sticker> {
        self.stickers.iter().filter(move |sticker| sticker.face == face)
    }

    /// Whether some stickers, such as a cube's centres, say how the puzzle is held.
    pub fn has_fixed(&self) -> bool {
        self.stickers.iter().any(|sticker| sticker.place.is_none())
    }

    /// The names of the faces of some stickers, as one word.
    pub fn spell(&self, stickers: &[usize]) -> String {
        let names: Vec<&str> = stickers.iter().map(|&it| &*self.faces[self.stickers[it].face].name).collect();
        names.join(if self.faces.iter().any(|face| face.name.chars().count() > 1) { "_" } else { "" })
    }

    /// For each face: its middle, and the way out of the puzzle.
    pub fn planes(&self) -> Vec<(Vector, Vector)> {
        let middles = |face| Vec::from_iter(self.on(face).map(|sticker| middle(&sticker.corners)));
        let centres: Vec<Vector> = (0..self.faces.len()).map(|face| middle(&middles(face))).collect();
        let plane = |(face, &centre): (usize, &Vector)| {
            let normal = unit(self.on(face).next().map_or([0.0, 0.0, 1.0], |sticker| area(&sticker.corners)));
            let outwards = Some(dot(normal, minus(centre, middle(&centres)))).filter(|it| it.abs() > CLOSE);
            (centre, times(normal, outwards.unwrap_or(normal[2]).signum()))
        };
        centres.iter().enumerate().map(plane).collect()
    }

    /// The corners of each sticker when the faces are unfolded, with y downwards.
    pub fn net(&self) -> Vec<Vec<Point>> {
        let planes = self.planes();
        let flat = |mut face: usize, mut point: Vector| {
            while let Some(hinge) = self.faces[face].hinge {
                let ((here, normal), (there, other)) = (planes[face], planes[hinge]);
                let axis = cross(normal, other);
                if length(axis) > CLOSE {
                    let across = cross(axis, normal);
                    let on_edge = along(here, across, dot(minus(there, here), other) / dot(across, other));
                    let angle = length(axis).atan2(dot(normal, other));
                    point = along(on_edge, rotated(minus(point, on_edge), unit(axis), angle), 1.0);
                }
                face = hinge;
            }
            let [right, up] = bearings(planes[face].1);
            (dot(point, right), -dot(point, up))
        };
        self.stickers.iter().map(|it| it.corners.iter().map(|&corner| flat(it.face, corner)).collect()).collect()
    }

    /// The row and the column of each sticker in a net of text, and the columns that one takes.
    pub fn grid(&self) -> (Vec<(usize, usize)>, usize) {
        let width = self.faces.iter().map(|face| face.name.chars().count() + 1).max().unwrap_or(2);
        let flat = |corners: &Vec<Point>| middle(&Vec::from_iter(corners.iter().map(|&(x, y)| [x, y, 0.0])));
        let points: Vec<Vector> = self.net().iter().map(flat).collect();
        let of =
            |face| Vec::from_iter(self.stickers.iter().zip(&points).filter(|it| it.0.face == face).map(|it| *it.1));
        let centres: Vec<Vector> = (0..self.faces.len()).map(|face| middle(&of(face))).collect();
        let nearest = |points: &[Vector]| {
            let gaps = crate::pairs(points.len()).map(|[a, b]| length(minus(points[a], points[b])));
            gaps.fold(f64::MAX, f64::min).max(CLOSE)
        };
        let (spacing, pitch) = (nearest(&points), nearest(&centres));
        let placed = |zoom: usize| {
            let scale = (1.0 + ZOOM_STEP * zoom as f64) / spacing;
            let place = |(sticker, &point): (&Sticker, &Vector)| {
                let (centre, own) = (minus(centres[sticker.face], centres[0]), minus(point, centres[sticker.face]));
                let step = |far: f64, scale: f64| (far * scale + 0.6).floor() as i64;
                let across = scale * width as f64;
                // Faces stand a little apart.
                (
                    step(own[1], scale) + step(centre[1], scale),
                    step(own[0], across) + step(centre[0], across + 2.0 / pitch),
                )
            };
            Vec::from_iter(self.stickers.iter().zip(&points).map(place))
        };
        let is_clear = |places: &Vec<(i64, i64)>| {
            let mut sorted = places.clone();
            sorted.sort_unstable();
            sorted.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[1].1 - pair[0].1 >= width as i64)
        };
        let places = (0..24).map(placed).find(is_clear).unwrap_or_else(|| placed(0));
        let (top, left) = places.iter().fold((i64::MAX, i64::MAX), |least, it| (least.0.min(it.0), least.1.min(it.1)));
        (places.iter().map(|&(row, column)| ((row - top) as usize, (column - left) as usize)).collect(), width)
    }

    /// For each sticker, the one that `transform` brings there.
    pub fn sources(&self, transform: &Transform, twists: &[u8]) -> Vec<usize> {
        let source = |(index, sticker): (usize, &Sticker)| {
            let from = |(cell, side)| {
                self.homes[usize::from(transform.source[cell])].2.get(own_side(
                    side,
                    transform.twist[cell],
                    twists[cell],
                ))
            };
            sticker.place.and_then(from).copied().unwrap_or(index)
        };
        self.stickers.iter().enumerate().map(source).collect()
    }

    /// The colours that `transform` makes of the solved puzzle.
    pub fn after(&self, transform: &Transform, twists: &[u8]) -> Vec<usize> {
        self.sources(transform, twists).into_iter().map(|source| self.stickers[source].face).collect()
    }

    /// For each face, the colour that a `rotation` brings there.
    pub fn turned(&self, rotation: &Transform, twists: &[u8]) -> Vec<usize> {
        let colours = self.after(rotation, twists);
        let moving = |face| self.stickers.iter().position(|it| it.face == face && it.place.is_some());
        (0..self.faces.len()).map(|face| moving(face).map_or(face, |sticker| colours[sticker])).collect()
    }

    /// The colours on the sides of a kind of piece.
    pub fn sides(&self, puzzle: &Definition, legend: &Legend, kind: usize) -> Vec<usize> {
        let (Kind { label, set, twists }, unknown) = (&legend.kinds[kind], self.faces.len());
        let (set, homes) = (&legend.sets[*set], &self.homes);
        let count = set.cells.clone().map(|cell| homes[cell].2.len()).max().unwrap_or(0);
        let on = |cell: Cell, twist: u8, side: usize| {
            let sticker = homes[cell].2.get(own_side(side, set.twists - twist, set.twists));
            sticker.map_or(unknown, |&sticker| self.stickers[sticker].face)
        };
        let home = set.cells.clone().find(|&cell| homes[cell].0 == *label);
        let goal = puzzle.goal.pattern(puzzle.cells());
        let colour = |side: usize| match home {
            _ if *twists != set.twists => unknown,
            Some(cell) => on(cell, homes[cell].1, side),
            // Where only its twist counts, a side has the colour that all its cells want there.
            None if label == ANY && *twists > 1 => {
                let wanted = set
                    .cells
                    .clone()
                    .filter_map(|cell| Some((cell, goal[cell].filter(|it| usize::from(it.kind) == kind)?)));
                let mut colours = wanted.map(|(cell, piece)| on(cell, piece.twist, side));
                let common = colours.next().filter(|&first| colours.all(|other| other == first));
                common.map_or(unknown + usize::from(side == 0), |face| self.faces[face.min(unknown - 1)].shows)
            }
            None => unknown,
        };
        (0..count).map(colour).collect()
    }

    /// The colour of each sticker of a board.
    pub fn colours(&self, puzzle: &Definition, board: &Board) -> Vec<usize> {
        let (legend, twists) = (&board.legend, board.legend.twists_by_cell());
        let sides: Vec<_> = (0..legend.kinds.len()).map(|kind| self.sides(puzzle, legend, kind)).collect();
        let colour = |sticker: &Sticker| match sticker.place.map(|(cell, side)| (board.cells[cell], twists[cell], side))
        {
            Some((piece, twists, side)) => {
                let colour = sides[usize::from(piece.kind)].get(own_side(side, piece.twist, twists));
                colour.copied().unwrap_or(self.faces.len())
            }
            None => self.faces[sticker.face].shows,
        };
        self.stickers.iter().map(colour).collect()
    }

    /// A test of colours: whether each is among the stickers that the moves in play can take it home from.
    /// Of the ways to hold a puzzle, only those that pass it can be solved.
    pub fn fitting(&self, puzzle: &Definition) -> impl Fn(&[usize]) -> bool {
        let twists = puzzle.legend.twists_by_cell();
        let moves =
            puzzle.operators().iter().map(|it| self.sources(&Transform::of_operator(it, twists.len()), &twists));
        let orbits = orbits(self.stickers.len(), &moves.collect::<Vec<_>>());
        let contents = move |colours: &[usize]| {
            let mut contents: Vec<(usize, usize)> = orbits.iter().copied().zip(colours.iter().copied()).collect();
            contents.sort_unstable();
            contents
        };
        let wanted = contents(&Vec::from_iter(self.stickers.iter().map(|sticker| sticker.face)));
        move |colours| contents(colours) == wanted
    }
}

/// The side of a piece with this `twist` that lies on a `side` of its cell. Sides past the twists do not turn.
fn own_side(side: usize, twist: u8, twists: u8) -> usize {
    if side < twists.into() { (side + usize::from(twists) - usize::from(twist)) % usize::from(twists) } else { side }
}

/// For each of so many points, the least that some permutations can take it to.
pub fn orbits(count: usize, permutations: &[Vec<usize>]) -> Vec<usize> {
    let mut least = vec![usize::MAX; count];
    for first in 0..count {
        let mut open = vec![first];
        while let Some(point) = open.pop() {
            if least[point] == usize::MAX {
                least[point] = first;
                open.extend(permutations.iter().map(|images| images[point]));
            }
        }
    }
    least
}
