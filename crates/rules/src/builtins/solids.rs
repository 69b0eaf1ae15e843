//! The geometry and the notation of each twisty built-in.
//!
//! The moves in play leave the centres where they are, or else one corner. That is what makes a puzzle solved in any
//! orientation. Any other move is one of those and a rotation.

use std::f64::consts::TAU;

use super::twisty::{Marking, Solid, Turn};
use crate::geometry::{Vector, times, unit};

/// The opposite of each is three further on.
const CUBE_FACES: [(&str, &str, Vector, &str); 6] = [
    ("U", "white", [0.0, 1.0, 0.0], "F"),
    ("R", "red", [1.0, 0.0, 0.0], "F"),
    ("F", "green", [0.0, 0.0, 1.0], ""),
    ("D", "yellow", [0.0, -1.0, 0.0], "F"),
    ("L", "orange", [-1.0, 0.0, 0.0], "F"),
    ("B", "blue", [0.0, 0.0, -1.0], "R"),
];
/// The rotation that follows each of those.
const CUBE_ROTATIONS: [&str; 6] = ["y", "x", "z", "y'", "x'", "z'"];
/// Kociemba's.
const CUBE_ORDER: &str = "URF UFL ULB UBR DFR DLF DBL DRB UR UF UL UB DR DF DL DB FR FL BL BR";
/// Deep enough for the five cuts on a face to meet short of its edges.
const MEGAMINX_CUT: f64 = 0.74;

fn turn(name: impl Into<String>, axis: Vector, depth: Option<f64>, order: u8) -> Turn {
    Turn { name: name.into(), axis: unit(axis), depth, order }
}

/// So high above the equator, and so many turns round from the front to the right.
fn way(height: f64, turns: f64) -> Vector {
    let (radius, (sine, cosine)) = ((1.0 - height * height).sqrt(), (turns * TAU).sin_cos());
    [radius * sine, height, radius * cosine]
}

fn uncut_cube(name: String) -> Solid {
    let turns = [1, 0, 2].map(|face| turn(CUBE_ROTATIONS[face], CUBE_FACES[face].2, None, 4)).into();
    Solid {
        name,
        faces: CUBE_FACES.into(),
        turns,
        first_sides: &["U", "D", "F", "B"],
        order: CUBE_ORDER,
        ..Solid::default()
    }
}

pub fn cube(size: usize) -> Solid {
    let mut solid = uncut_cube(format!("{size}x{size}x{size} cube"));
    let block = |face: usize, layers: usize| match (CUBE_FACES[face].0, layers) {
        (_, 0) => String::new(),
        (name, 1) => name.to_owned(),
        (name, 2) => format!("{name}w"),
        (name, _) => format!("{layers}{name}w"),
    };
    let between = |face, first: usize, last| format!("{} {}'", block(face, last), block(face, first - 1));
    let (mut turns, mut aliases) = (Vec::new(), Vec::new());
    for layers in 1..=size {
        for (face, (name, _, axis, _)) in CUBE_FACES.into_iter().enumerate() {
            let is_in_play = if size % 2 == 1 { 2 * layers < size } else { face < 3 && layers < size };
            if is_in_play {
                turns.push(turn(block(face, layers), axis, Some(1.0 - 2.0 * layers as f64 / size as f64), 4));
            } else {
                let sequence = format!("{} {}", block((face + 3) % 6, size - layers), CUBE_ROTATIONS[face]);
                aliases.push((block(face, layers), sequence.trim().to_owned()));
            }
            let small = name.to_lowercase();
            if layers == 2 {
                aliases
                    .extend([small.clone(), format!("2{small}"), format!("2{name}w")].map(|it| (it, block(face, 2))));
            }
            aliases.extend((layers > 2).then(|| (format!("{layers}{small}"), block(face, layers))));
            aliases.extend(
                (1 < layers && layers < size).then(|| (format!("{layers}{name}"), between(face, layers, layers))),
            );
            for first in (2..layers).filter(|_| layers < size) {
                let names = [format!("{first}-{layers}{name}w"), format!("{first}-{layers}{small}")];
                aliases.extend(names.map(|name| (name, between(face, first, layers))));
            }
        }
    }
    for (name, face) in [("M", 4), ("E", 3), ("S", 2)].into_iter().filter(|_| size > 2) {
        aliases.push((name.into(), between(face, size.div_ceil(2), size / 2 + 1)));
    }
    solid.turns.splice(..0, turns);
    solid.aliases = aliases.into_iter().map(|(name, sequence)| (name, sequence, None)).collect();
    Solid { goals: if size == 3 { steps_of_a_solve() } else { Vec::new() }, ..solid }
}

fn steps_of_a_solve() -> Vec<(String, Vec<Marking>)> {
    let cross = |face: &'static str| -> Marking {
        Box::new(move |it| if it.len() == 2 && it.contains(face) { it } else { "?" })
    };
    let goals: Vec<(&str, Vec<Marking>)> = vec![
        ("cross", vec![cross("D")]),
        ("first-block", vec![Box::new(|it| if it.contains('L') && !it.contains('U') { it } else { "?" })]),
        ("f2l", vec![Box::new(|it| if it.contains('U') { "?" } else { it })]),
        ("eo", vec![Box::new(|it| if it.len() == 2 { "?+0" } else { "?" })]),
        ("oll", vec![Box::new(|it| if it.contains('U') { "?+0" } else { it })]),
    ];
    let crosses = CUBE_FACES.map(|(face, colour, ..)| (format!("{colour}-cross"), vec![cross(face)]));
    let any = ("any-cross".to_owned(), CUBE_FACES.map(|(face, ..)| cross(face)).into());
    goals.into_iter().map(|(name, goals)| (name.to_owned(), goals)).chain(crosses).chain([any]).collect()
}

/// In the notation of the WCA, which leaves the corner URF where it is.
pub fn skewb() -> Solid {
    let corners =
        [("U", [-1.0, 1.0, -1.0]), ("R", [1.0, -1.0, -1.0]), ("L", [-1.0, -1.0, 1.0]), ("B", [-1.0, -1.0, -1.0])];
    let mut solid = uncut_cube("Skewb".into());
    solid.turns.splice(..0, corners.map(|(name, axis)| turn(name, axis, Some(0.0), 3)));
    solid
}

pub fn pyraminx() -> Solid {
    let side = |turns: f64| way(1.0 / 3.0, turns);
    let faces = vec![
        ("F", "green", side(0.0), ""),
        ("R", "blue", side(1.0 / 3.0), "F"),
        ("L", "red", side(2.0 / 3.0), "F"),
        ("D", "yellow", way(-1.0, 0.0), "F"),
    ];
    let corners =
        [("U", 3), ("L", 1), ("R", 2), ("B", 0)].map(|(name, opposite)| (name, times(faces[opposite].2, -1.0)));
    let layers = corners.map(|(name, axis)| turn(name, axis, Some(1.0 / 3.0), 3));
    let tips = corners.map(|(name, axis)| turn(name.to_lowercase(), axis, Some(5.0 / 3.0), 3));
    let rotations = corners.map(|(name, axis)| turn(format!("{name}v"), axis, None, 3));
    let (turns, aliases) =
        ([layers, tips, rotations].into_iter().flatten().collect(), vec![("y".into(), "Uv".into(), None)]);
    Solid { name: "Pyraminx".into(), faces, turns, aliases, ..Solid::default() }
}

pub fn megaminx() -> Solid {
    let (upper, lower) =
        (|tenths: f64| way(0.2f64.sqrt(), tenths / 10.0), |tenths: f64| way(-0.2f64.sqrt(), tenths / 10.0));
    let faces = vec![
        ("U", "white", way(1.0, 0.0), "F"),
        ("F", "green", upper(0.0), ""),
        ("R", "red", upper(2.0), "F"),
        ("BR", "blue", upper(4.0), "R"),
        ("BL", "yellow", upper(6.0), "B"),
        ("L", "purple", upper(8.0), "F"),
        ("FR", "cream", lower(1.0), "F"),
        ("DR", "pink", lower(3.0), "B"),
        ("B", "lime", lower(5.0), "BR"),
        ("DL", "orange", lower(7.0), "B"),
        ("FL", "cyan", lower(9.0), "F"),
        ("D", "grey", way(-1.0, 0.0), "B"),
    ];
    let layers = faces.iter().map(|&(name, _, axis, _)| turn(name, axis, Some(MEGAMINX_CUT), 5));
    let turns = layers.chain(faces.iter().map(|&(name, _, axis, _)| turn(format!("{name}v"), axis, None, 5))).collect();
    // The WCA scrambles by turning all but one face.
    let aliases = [("y", "Uv", None), ("R++", "L2 Lv2'", Some("R--")), ("D++", "U2 Uv2'", Some("D--"))];
    let aliases = aliases.map(|(name, sequence, inverse)| (name.into(), sequence.into(), inverse)).into();
    Solid { name: "Megaminx".into(), faces, turns, aliases, first_sides: &["U", "D"], ..Solid::default() }
}
