//! The `[faces]` table: where the stickers of a twisty puzzle are.

use task::words::{quoted, suggest};
use task::{ANY, Result, Transform};

use super::looks::read_colour;
use super::{key, string};
use crate::Definition;
use crate::definition::{Face, Faces, Rgb, Sticker, hex};
use crate::fields::Field;
use crate::geometry::{CLOSE, Vector, area, length};
use crate::sizes::check_size;

/// Stronger than those of tiles, since nothing is written on a sticker.
pub const COLOURS: [(&str, Rgb); 14] = [
    ("white", [0xff, 0xff, 0xff]),
    ("red", [0xd9, 0x26, 0x2e]),
    ("green", [0x10, 0xa0, 0x4a]),
    ("yellow", [0xff, 0xdd, 0x22]),
    ("orange", [0xff, 0x8a, 0x1c]),
    ("blue", [0x1e, 0x62, 0xd8]),
    ("purple", [0x86, 0x3c, 0xc8]),
    ("pink", [0xff, 0x9c, 0xd0]),
    ("lime", [0x9c, 0xec, 0x5a]),
    ("cream", [0xf2, 0xe4, 0xb0]),
    ("cyan", [0x78, 0xd8, 0xf8]),
    ("grey", [0x80, 0x84, 0x8c]),
    ("brown", [0x8a, 0x55, 0x2a]),
    ("black", [0x18, 0x18, 0x1c]),
];
const MOST_FACES: usize = 100;
const MOST_STICKERS: usize = 2_500;
const MOST_ROTATIONS: usize = 120;
const MOST_CORNERS: usize = 64;
const FURTHEST: f64 = 100.0;
const STICKER_HELP: &str = "write a sticker like { cell = 0, side = 1, at = [[0, 0, 1], [1, 0, 1], [1, 1, 1]] }";

/// `rotations` are the moves that turn the whole puzzle.
pub fn read_faces(field: &Field, puzzle: &Definition, rotations: &[&Transform]) -> Result<Faces> {
    let (entries, mut all) = (field.table()?.fields(), Faces::default());
    check_size(entries.len(), MOST_FACES, "faces").map_err(|error| error.at(field.span()))?;
    let mut sides = vec![Vec::new(); puzzle.cells()];
    for (face, entry) in entries.iter().enumerate() {
        let table = entry.table()?;
        table.allow_only(&["colour", "color", "hinge", "stickers"])?;
        let colour = table.get("color").map_or_else(|| table.require("colour", "say colour = \"red\""), Ok)?;
        let colour = read_colour(&colour, &COLOURS)?;
        let find = |field: Field| {
            let name = field.text()?;
            let help = suggest(name, entries.iter().map(|other| other.key));
            entries
                .iter()
                .position(|other| other.key == name)
                .ok_or_else(|| field.fault(format!("there is no face {}", quoted(name)), help))
        };
        if !entry.key.chars().all(char::is_alphanumeric) || !(1..=4).contains(&entry.key.chars().count()) {
            return Err(entry.fault("a face's name has one to four letters or digits", "call it like U or BL"));
        }
        let (hinge, word) =
            (table.get("hinge").map(find).transpose()?, COLOURS.iter().find(|it| it.1 == colour).map(|it| it.0));
        all.faces.push(Face { name: entry.key.into(), colour, word, hinge, shows: face });
        let stickers = table.require("stickers", STICKER_HELP)?;
        for field in stickers.list()? {
            check_size(all.stickers.len() + 1, MOST_STICKERS, "stickers").map_err(|error| error.at(field.span()))?;
            let sticker = read_sticker(&field, face, puzzle.cells())?;
            sticker.place.inspect(|&(cell, side)| sides[cell].push((side, all.stickers.len(), field.clone())));
            all.stickers.push(sticker);
        }
        if all.on(face).next().is_none() {
            return Err(stickers.fault("this face has no stickers", STICKER_HELP));
        }
    }
    let is_endless =
        |&face: &usize| std::iter::successors(Some(face), |&it| all.faces[it].hinge).nth(entries.len()).is_some();
    if let Some(face) = (0..entries.len()).find(is_endless) {
        return Err(
            entries[face].fault("the hinges go round in a circle", "leave the middle face of the net without one")
        );
    }
    for (cell, sides) in sides.iter_mut().enumerate() {
        sides.sort_by_key(|&(side, sticker, _)| (side, sticker));
        let help = "number the stickers of each cell by `side`, from 0 and clockwise";
        match sides.iter().zip(0..).find(|(it, expected)| it.0 != *expected) {
            Some(((.., at), expected)) => {
                return Err(at.fault(format!("the next side of cell {cell} is {expected}"), help));
            }
            None if sides.is_empty() => return Err(field.fault(format!("cell {cell} has no sticker"), STICKER_HELP)),
            None => all.homes.push((String::new(), 0, sides.iter().map(|it| it.1).collect())),
        }
    }
    name_homes(&mut all, puzzle);
    let group = Transform::group(rotations, &puzzle.legend.twists_by_cell(), MOST_ROTATIONS).ok_or_else(|| {
        field.fault(
            "the rotations make more ways to hold the puzzle than any solid has",
            "check x, y, z and those like Uv",
        )
    })?;
    Ok(Faces { rotations: group.into_iter().map(|(rotation, _)| rotation).collect(), ..all })
}

/// Pieces that are named after their faces belong there, whatever the goal. Others belong where the goal has them.
fn name_homes(faces: &mut Faces, puzzle: &Definition) {
    let (goal, legend) = (puzzle.goal.pattern(puzzle.cells()), &puzzle.legend);
    let names: Vec<String> = faces.homes.iter().map(|home| faces.spell(&home.2)).collect();
    let is_by_faces = goal
        .iter()
        .flatten()
        .map(|&piece| legend.label(piece))
        .all(|it| it == ANY || names.iter().any(|name| name == it));
    for ((home, name), wanted) in faces.homes.iter_mut().zip(names).zip(goal) {
        (home.0, home.1) =
            wanted.filter(|_| !is_by_faces).map_or((name, 0), |piece| (legend.label(piece).into(), piece.twist));
    }
}

fn read_sticker(field: &Field, face: usize, cells: usize) -> Result<Sticker> {
    let table = field.table().map_err(|error| error.with_help(STICKER_HELP))?;
    table.allow_only(&["cell", "side", "at"])?;
    let cell = table.get("cell").map(|field| field.cell(cells));
    let side = table.get("side").map_or(Ok(0), |field| field.number())?;
    let corner = |field: &Field| match field.list()?.iter().map(Field::real).collect::<Result<Vec<_>>>()?[..] {
        ref parts if parts.iter().any(|part| part.abs() > FURTHEST) => {
            Err(field.fault("this point is too far away", "use smaller units"))
        }
        [x, y] => Ok([x, y, 0.0]),
        [x, y, z] => Ok([x, y, z]),
        _ => Err(field.fault("a point has two or three coordinates", STICKER_HELP)),
    };
    let at = table.require("at", STICKER_HELP)?;
    let corners: Vec<Vector> = at.list()?.iter().map(corner).collect::<Result<_>>()?;
    check_size(corners.len(), MOST_CORNERS, "corners").map_err(|error| error.at(at.span()))?;
    if length(area(&corners)) < CLOSE {
        return Err(at.fault(
            "this sticker has next to no area",
            "give its corners in their order round it, or use larger units",
        ));
    }
    Ok(Sticker { face, place: cell.transpose()?.map(|cell| (cell, side)), corners })
}

pub fn write_faces(all: &Faces) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, face) in all.faces.iter().enumerate() {
        lines.push(format!("\n[faces.{}]", key(&face.name)));
        lines.push(format!("colour = {}", string(&face.word.map_or_else(|| hex(face.colour), str::to_owned))));
        lines.extend(face.hinge.map(|hinge| format!("hinge = {}", string(&all.faces[hinge].name))));
        lines.push("stickers = [".into());
        for Sticker { place, corners, .. } in all.on(index) {
            let point = |point: &Vector| {
                format!("[{}]", point.map(|it| ((it * 1e3).round() / 1e3 + 0.0).to_string()).join(", "))
            };
            let place = place.map_or(String::new(), |(cell, side)| format!("cell = {cell}, side = {side}, "));
            lines.push(format!("  {{ {place}at = [{}] }},", Vec::from_iter(corners.iter().map(point)).join(", ")));
        }
        lines.push("]".into());
    }
    lines
}
