//! A twisty puzzle's file, from its geometry: the faces of a solid, and the planes that cut it.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use indexmap::IndexMap;
use task::{Set, Transform};

use super::header;
use crate::definition::{Face, Faces, Sticker, orbits};
use crate::file::{FACE_COLOURS, key, string, write_faces, write_goals};
use crate::geometry::{
    CLOSE, Vector, along, area, bearings, beyond, cross, dot, length, middle, minus, rotated, times,
};
use crate::sets::spell_cycles;

/// Its faces are 1 from the origin.
#[derive(Default)]
pub struct Solid {
    pub name: String,
    /// The name of each, its colour, the way that it faces, and the face that it is unfolded from.
    pub faces: Vec<(&'static str, &'static str, Vector, &'static str)>,
    pub turns: Vec<Turn>,
    /// The name of each further move, what it stands for, and the name of its inverse if it has one.
    pub aliases: Vec<(String, String, Option<&'static str>)>,
    /// A piece's first side is on the earliest of these faces that it has.
    pub first_sides: &'static [&'static str],
    /// The pieces that have a customary order.
    pub order: &'static str,
    /// For each name, its goals. Each is the mark that it has for the piece with a label.
    pub goals: Vec<(String, Vec<Marking>)>,
}

pub type Marking = Box<dyn Fn(&str) -> &str>;

/// Turns all that lies beyond a plane clockwise, or without a `depth` the whole puzzle.
pub struct Turn {
    pub name: String,
    pub axis: Vector,
    pub depth: Option<f64>,
    pub order: u8,
}

impl Solid {
    fn stickers(&self, face: usize) -> Vec<Sticker> {
        let normal = self.faces[face].2;
        let [right, up] = bearings(normal);
        let square =
            [(-9.0, 9.0), (9.0, 9.0), (9.0, -9.0), (-9.0, -9.0)].map(|(x, y)| along(along(normal, right, x), up, y));
        let whole =
            self.faces.iter().fold(square.to_vec(), |polygon, other| beyond(&polygon, times(other.2, -1.0), -1.0));
        let mut parts = vec![whole];
        for (axis, depth) in self.turns.iter().filter_map(|turn| Some((turn.axis, turn.depth?))) {
            let halves = |part: &Vec<Vector>| [1.0, -1.0].map(|sign| beyond(part, times(axis, sign), depth * sign));
            parts = parts.iter().flat_map(halves).filter(|part| length(area(part)) > CLOSE).collect();
        }
        parts.into_iter().map(|corners| Sticker { face, place: None, corners }).collect()
    }

    /// With the stickers of each face row by row, as they lie in the net.
    fn faces(&self) -> Faces {
        let face = |(&(name, word, _, hinge), shows): (&(&str, &'static str, _, &str), usize)| Face {
            name: name.into(),
            colour: FACE_COLOURS.iter().find(|known| known.0 == word).map_or([0; 3], |known| known.1),
            word: Some(word),
            hinge: self.faces.iter().position(|other| other.0 == hinge),
            shows,
        };
        let stickers = (0..self.faces.len()).flat_map(|face| self.stickers(face)).collect();
        let mut faces = Faces { faces: self.faces.iter().zip(0..).map(face).collect(), stickers, ..Faces::default() };
        // The triangles of a row point up and down by turns, so a row is told by its middle height.
        let place = |corners: &Vec<(f64, f64)>| {
            let span = |part: fn(&(f64, f64)) -> f64| {
                let (least, most) =
                    corners.iter().map(part).fold((f64::MAX, f64::MIN), |it, own| (it.0.min(own), it.1.max(own)));
                ((least + most) / CLOSE + 0.25).round() as i64
            };
            (span(|corner| corner.1), span(|corner| corner.0))
        };
        let mut placed: Vec<_> = faces.net().iter().map(place).zip(std::mem::take(&mut faces.stickers)).collect();
        placed.sort_by_key(|(place, sticker)| (sticker.face, *place));
        Faces { stickers: placed.into_iter().map(|(_, sticker)| sticker).collect(), ..faces }
    }

    /// The stickers of each piece that some turn displaces, from its first side on; and the sets of those pieces.
    fn pieces(&self, faces: &Faces, middles: &[Vector], images: &[Vec<usize>]) -> (Vec<Vec<usize>>, Vec<Set>) {
        let mut by_layers = IndexMap::<Vec<bool>, Vec<usize>>::new();
        for (sticker, &point) in middles.iter().enumerate() {
            by_layers.entry(self.turns.iter().map(|turn| turn.takes(point)).collect()).or_default().push(sticker);
        }
        let is_moved = |&sticker: &usize| {
            self.turns.iter().zip(images).any(|(turn, it)| turn.depth.is_some() && it[sticker] != sticker)
        };
        let orbits = orbits(middles.len(), images);
        // On a puzzle whose corner stays put, that corner is a piece all the same.
        let is_centre = |stickers: &Vec<usize>| {
            stickers.len() == 1 && !(0..orbits.len()).any(|it| orbits[it] == orbits[stickers[0]] && is_moved(&it))
        };
        let mut by_orbit = IndexMap::<usize, Vec<Vec<usize>>>::new();
        for mut sides in by_layers.into_values().filter(|stickers| !is_centre(stickers)) {
            let rank = |&sticker: &usize| {
                let name = self.faces[faces.stickers[sticker].face].0;
                (orbits[sticker], self.first_sides.iter().position(|&it| it == name).unwrap_or(usize::MAX), sticker)
            };
            sides.sort_by_key(rank);
            let out = middle(&Vec::from_iter(sides.iter().map(|&sticker| middles[sticker])));
            if sides.len() == 3 && dot(cross(minus(middles[sides[0]], out), minus(middles[sides[1]], out)), out) > 0.0 {
                sides.swap(1, 2);
            }
            by_orbit.entry(orbits[sides[0]]).or_default().push(sides);
        }
        let twists = |sides: &Vec<usize>| sides.iter().filter(|&&sticker| orbits[sticker] == orbits[sides[0]]).count();
        let mut kinds: Vec<Vec<Vec<usize>>> = by_orbit.into_values().collect();
        kinds.sort_by_key(|it| (Reverse((it[0].len(), twists(&it[0]))), (length(middles[it[0][0]]) / CLOSE) as u32));
        let mut sets: Vec<Set> = Vec::new();
        for pieces in &mut kinds {
            pieces.sort_by_key(|sides| self.order.split(' ').position(|name| name == faces.spell(sides)));
            let noun = match (pieces[0].len(), twists(&pieces[0])) {
                (1, _) => "centres",
                (2, 1) => "wings",
                (2, _) => "edges",
                _ if sets.is_empty() => "corners",
                _ => "tips",
            };
            let name = match sets.iter().filter(|set| set.name.starts_with(noun)).count() {
                0 => noun.to_owned(),
                before => format!("{noun}{}", before + 1),
            };
            let first = sets.last().map_or(0, |set| set.cells.end);
            sets.push(Set { name, cells: first..first + pieces.len(), twists: twists(&pieces[0]) as u8 });
        }
        (kinds.concat(), sets)
    }

    pub fn write(&self) -> String {
        let mut faces = self.faces();
        let middles: Vec<Vector> = faces.stickers.iter().map(|sticker| middle(&sticker.corners)).collect();
        let images: Vec<Vec<usize>> = self.turns.iter().map(|turn| turn.images(&middles)).collect();
        let (pieces, sets) = self.pieces(&faces, &middles, &images);
        for (cell, sides) in pieces.iter().enumerate() {
            sides.iter().enumerate().for_each(|(side, &sticker)| faces.stickers[sticker].place = Some((cell, side)));
        }
        let labels: Vec<String> = pieces.iter().map(|sides| faces.spell(sides)).collect();
        let rows = |mark: &dyn Fn(&str) -> &str| {
            Vec::from_iter(
                sets.iter().map(|set| Vec::from_iter(labels[set.cells.clone()].iter().map(|it| mark(it))).join(" ")),
            )
        };
        let goal = rows(&|label| label).join("\n");
        let mut lines = vec![
            header(&self.name, "permute") + &format!("metric = \"multi\"\ngoal = \"\"\"\n{goal}\n\"\"\"\n\n[sets]"),
        ];
        lines.extend(
            sets.iter().map(|set| format!("{} = {{ cells = {}, twists = {} }}", set.name, set.cells.len(), set.twists)),
        );
        lines.push("\n[moves]".into());
        for (turn, images) in self.turns.iter().zip(&images) {
            let mut transform = Transform::identity(pieces.len());
            for (from, sides) in pieces.iter().enumerate() {
                let (to, side) = faces.stickers[images[sides[0]]].place.unwrap_or((from, 0));
                transform.send(from, to);
                transform.twist[to] = side as u8;
            }
            let role = if turn.depth.is_none() { ", helper = true" } else { "" };
            lines.push(format!(
                "{} = {{ cycles = {}{role} }}",
                key(&turn.name),
                string(&spell_cycles(&transform, &sets))
            ));
        }
        for (name, sequence, inverse) in &self.aliases {
            let inverse = inverse.map_or(String::new(), |name| format!(", inverse = {}", string(name)));
            lines.push(format!("{} = {{ sequence = {}{inverse}, helper = true }}", key(name), string(sequence)));
        }
        let boards = |marks: &Vec<Marking>| marks.iter().map(|mark| rows(mark).join("/")).collect();
        let goals = Vec::from_iter(self.goals.iter().map(|(name, marks)| (name.clone(), boards(marks))));
        [lines, write_goals(&goals), write_faces(&faces)].concat().join("\n") + "\n"
    }
}

impl Turn {
    fn takes(&self, point: Vector) -> bool {
        self.depth.is_none_or(|depth| dot(point, self.axis) > depth)
    }

    /// Where it takes each sticker, given their `middles`.
    fn images(&self, middles: &[Vector]) -> Vec<usize> {
        let image = |(sticker, &point): (usize, &Vector)| {
            let there = self.takes(point).then(|| rotated(point, self.axis, -TAU / f64::from(self.order)));
            there
                .and_then(|there| middles.iter().position(|&other| length(minus(other, there)) < CLOSE))
                .unwrap_or(sticker)
        };
        middles.iter().enumerate().map(image).collect()
    }
}
