//! The `[moves]` table.

use std::ops::Range;

use task::words::{listed, quoted, suggest};
use task::{Cell, Error, Legend, Result, Set, Transform};

use super::algorithm::{check_names, is_rotation};
use super::bandages::read_cells;
use super::effects::derive_sequences;
use super::generator::{Generator, Role, check_move_count};
use super::shorthands::{self, Rewrite};
use crate::Definition;
use crate::fields::{Field, Table};
use crate::file::{COMMON_KEYS, key, string};
use crate::sizes::check_cell_from;
use crate::text::span_of;

const MOVE_KEYS: [&str; 5] = ["inverse", "one-way", "helper", "holds", "button"];
/// Each way to say what a move does, with the further keys that it takes.
const FORMS: [(&str, &[&str]); 7] = [
    ("cycles", &["twist"]),
    ("shift", &["row", "column", "by", "twist"]),
    ("turn", &["row", "column", "block", "twist"]),
    ("mirror", &["row", "column", "block", "twist"]),
    ("reverse", &["twist"]),
    ("press", &["twist"]),
    ("sequence", &[]),
];

pub(super) fn read(field: &Field, puzzle: &Definition) -> Result<Vec<Generator>> {
    let (mut generators, mut origins) = (Vec::new(), Vec::new());
    for entry in field.table()?.fields() {
        generators.extend(read_entry(&entry, puzzle).map_err(|error| error.at(entry.span()))?);
        origins.resize(generators.len(), entry.clone());
        check_move_count(generators.len(), puzzle.cells()).map_err(|error| error.at(entry.span()))?;
    }
    if !generators.iter().any(|generator| generator.role.is_in_play()) {
        return Err(field.fault("there are no moves", "add a line like a = { cycles = [[0, 1, 2]] }"));
    }
    let twists = puzzle.legend.twists_by_cell();
    derive_sequences(&mut generators, &twists).map_err(|(index, error)| {
        origins[index].relocate(error, generators[index].sequence.as_deref().unwrap_or_default())
    })?;
    check_names(&generators, &twists).map_err(|(index, error)| error.at(origins[index].span()))?;
    Ok(generators)
}

/// One move, or the numbered family that `each`, `block` or `prefixes` makes.
fn read_entry(entry: &Field, puzzle: &Definition) -> Result<Vec<Generator>> {
    let Ok(table) = entry.table() else {
        let help = match entry.key {
            key if COMMON_KEYS.contains(&key) || super::KEYS.contains(&key) => {
                format!("move `{key}` above the line [moves]")
            }
            key => format!("write it like {key} = {{ cycles = [[0, 1, 2]] }}"),
        };
        return Err(entry.fault(format!("{} is not written as a move", quoted(entry.key)), help));
    };
    let Some((form, own_keys, field)) = FORMS.iter().find_map(|&(form, keys)| Some((form, keys, table.get(form)?)))
    else {
        table.allow_only(&[&FORMS.map(|form| form.0)[..], &MOVE_KEYS, FORMS[1].1, &["block"]].concat())?;
        return Err(entry.fault(
            format!("{} does not say what it does", quoted(entry.key)),
            format!("give one of {}", listed(FORMS.map(|form| form.0))),
        ));
    };
    if let Some(second) = FORMS.iter().filter(|other| other.0 != form).find_map(|other| table.get(other.0)) {
        return Err(second.fault(
            format!("a move has `{form}` or `{}`, not both", second.key),
            "define each part with helper = true, and join them with `sequence`",
        ));
    }
    table.allow_only(&[&[form], own_keys, &MOVE_KEYS].concat())?;

    let single = |rewrite| vec![(String::new(), rewrite)];
    let family = match form {
        "cycles" => single(cycles(&field, &puzzle.legend, puzzle.cells())?),
        "sequence" => single(Rewrite::new()),
        _ => shorthands::expand(&field, &table, &puzzle.shape)?,
    };
    let (role, inverse) = role_and_inverse(entry.key, &table)?;
    let sequence = table.get("sequence").map(|field| field.text().map(str::to_owned)).transpose()?;
    let twist = table.get("twist").map(|field| field.number()).transpose()?.unwrap_or((form == "press").into());
    let on_cell = |field: Field| match family.len() {
        1 => field.cell(puzzle.cells()),
        _ => Err(field.fault("one cell cannot be the button of a family of moves", "give each move a line of its own")),
    };
    let button = table.get("button").map(on_cell).transpose()?;
    let holds = table.get("holds").map_or(Ok(Vec::new()), |field| read_cells(&field, &puzzle.legend))?;
    let generator = |(number, rewrite): (String, Rewrite)| {
        Ok(Generator {
            name: format!("{}{number}", entry.key),
            inverse: inverse.map(|name| format!("{name}{number}")),
            transform: transform(&rewrite, twist, &puzzle.legend, puzzle.cells())?,
            role,
            sequence: sequence.clone(),
            rotation: None,
            holds: holds.clone(),
            button: if form == "press" { number.parse().ok() } else { button },
        })
    };
    let mut generators = family.into_iter().map(generator).collect::<Result<Vec<_>>>()?;
    if !["cycles", "sequence"].contains(&form) {
        // One of a family may do nothing: turning over one pancake only matters if it is burnt.
        let idle = Transform::identity(puzzle.cells());
        generators.retain(|generator| generator.transform != idle);
    }
    if generators.is_empty() {
        return Err(entry.fault(
            format!("{} moves nothing", quoted(entry.key)),
            "a `row` shifts left or right and a `column` up or down, and a `block` must lie wholly on the board",
        ));
    }
    Ok(generators)
}

fn role_and_inverse<'a>(name: &str, table: &Table<'a>) -> Result<(Role, Option<&'a str>)> {
    let is_set = |key| table.get(key).map_or(Ok(false), |field| field.flag());
    let role = match (is_set("helper")?, is_set("one-way")?) {
        (true, _) if is_rotation(name) => Role::Rotation,
        (true, _) => Role::Helper,
        (_, true) => Role::OneWay,
        _ => Role::TwoWay,
    };
    match table.get("inverse") {
        Some(field) if role == Role::OneWay => {
            Err(field.fault("a one-way move has no inverse", "remove `inverse` or `one-way`"))
        }
        field => Ok((role, field.map(|field| field.text()).transpose()?)),
    }
}

fn transform(rewrite: &Rewrite, extra_twist: usize, legend: &Legend, cells: usize) -> Result<Transform> {
    let mut transform = Transform::identity(cells);
    for &(from, to, twist) in rewrite {
        let set = &legend.sets[legend.set_of(to)];
        if !set.cells.contains(&from) {
            return Err(Error::input(format!(
                "this takes a piece from cell {from} to cell {to}, which is in another set"
            ))
            .with_help(format!(
                "pieces stay in their set; `{}` has the cells {} to {}",
                set.name,
                set.cells.start,
                set.cells.end - 1
            )));
        }
        if legend.sets.iter().all(|set| set.twists == 1) && twist + extra_twist > 0 {
            return Err(Error::input("this twists pieces that have no orientation")
                .with_help("say how many they have, like twists = 2 or lights = 2, above [moves]"));
        }
        transform.send(from, to);
        transform.twist[to] = ((twist + extra_twist) % usize::from(set.twists)) as u8;
    }
    Ok(transform)
}

/// Collects cycles, and refuses a cell that comes twice.
struct Cycles {
    rewrite: Rewrite,
    is_used: Vec<bool>,
    open: Vec<(Cell, usize)>,
    first_cell: usize,
}

impl Cycles {
    /// The `number` counts within `cells`.
    fn add(&mut self, number: usize, cells: &Range<Cell>, twist: usize) -> Result<()> {
        let cell = cells.start + check_cell_from(self.first_cell, number, cells.len())?;
        if std::mem::replace(&mut self.is_used[cell], true) {
            return Err(Error::input(format!("cell {number} comes twice in one move"))
                .with_help("a cell has one piece, which goes to one place: name it once"));
        }
        self.open.push((cell, twist));
        Ok(())
    }

    fn close(&mut self) {
        let cycle = std::mem::take(&mut self.open);
        let landings = cycle.iter().cycle().skip(1);
        self.rewrite.extend(cycle.iter().zip(landings).map(|(&(from, _), &(to, twist))| (from, to, twist)));
    }
}

fn cycles(field: &Field, legend: &Legend, cells: usize) -> Result<Rewrite> {
    let mut cycles =
        Cycles { rewrite: Rewrite::new(), is_used: vec![false; cells], open: Vec::new(), first_cell: field.first_cell };
    if !field.is_list() {
        field.read_text(|text| cycles_from_text(text, legend, &mut cycles))?;
        return Ok(cycles.rewrite);
    }
    for cycle in field.list()? {
        let list = cycle.list().map_err(|error| {
            error.with_help("it is a list of cycles, so even one has two pairs of brackets: [[0, 1, 2]]")
        })?;
        for cell in list {
            cycles.add(cell.number()?, &(0..cells), 0).map_err(|error| error.at(cell.span()))?;
        }
        cycles.close();
    }
    Ok(cycles.rewrite)
}

/// `(0 1 2)(3 4)`. A cell may be followed by `+TWIST`, and a set's name numbers the cells after it afresh.
fn cycles_from_text(text: &str, legend: &Legend, cycles: &mut Cycles) -> Result<()> {
    let malformed = |part: &str| {
        Error::input(format!("{} is not cycle notation", quoted(part.trim())))
            .with_help("write it like \"(0 1 2)(3 4)\"")
            .at(span_of(part.trim(), text))
    };
    let mut cells = 0..cycles.is_used.len();
    for part in text.split_inclusive(')').filter(|part| !part.trim().is_empty()) {
        let (name, inside) =
            part.strip_suffix(')').and_then(|part| part.split_once('(')).ok_or_else(|| malformed(part))?;
        let name = name.trim_matches(|letter: char| letter.is_whitespace() || letter == ',');
        if !name.is_empty() {
            let names = legend.sets.iter().map(|set| set.name.as_str());
            let set =
                legend.sets.iter().find(|set| set.name == name).ok_or_else(|| match legend.sets[0].name.as_str() {
                    "" => malformed(part),
                    _ => Error::input(format!("there is no set {}", quoted(name)))
                        .with_help(suggest(name, names))
                        .at(span_of(name, text)),
                })?;
            cells = set.cells.clone();
        }
        for word in inside.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty())
        {
            let (cell, twist) = word.split_once('+').unwrap_or((word, "0"));
            let (Ok(cell), Ok(twist)) = (cell.parse(), twist.parse::<u8>()) else { return Err(malformed(word)) };
            cycles.add(cell, &cells, twist.into()).map_err(|error| error.at(span_of(word, text)))?;
        }
        cycles.close();
    }
    Ok(())
}

pub(super) fn write(generators: &[Generator], legend: &Legend) -> Vec<String> {
    ["\n[moves]".into()].into_iter().chain(generators.iter().map(|generator| move_line(generator, legend))).collect()
}

fn move_line(generator: &Generator, legend: &Legend) -> String {
    let mut parts = vec![match &generator.sequence {
        Some(sequence) => format!("sequence = {}", string(sequence)),
        None => format!("cycles = {}", string(&spell_cycles(&generator.transform, &legend.sets))),
    }];
    parts.extend(generator.inverse.as_ref().map(|name| format!("inverse = {}", string(name))));
    parts.extend((!generator.holds.is_empty()).then(|| format!("holds = {:?}", generator.holds)));
    parts.extend(generator.button.map(|cell| format!("button = {cell}")));
    match generator.role {
        Role::TwoWay => {}
        Role::OneWay => parts.push("one-way = true".into()),
        Role::Helper | Role::Rotation => parts.push("helper = true".into()),
    }
    format!("{} = {{ {} }}", key(&generator.name), parts.join(", "))
}

pub fn spell_cycles(transform: &Transform, sets: &[Set]) -> String {
    let mut text = String::new();
    let mut named = None;
    for cycle in transform.cycles() {
        let set = &sets[sets.partition_point(|set| set.cells.end <= cycle[0])];
        if named.replace(&set.name) != Some(&set.name) {
            text += &format!(" {}", set.name);
        }
        let spell = |&cell: &usize| match transform.twist[cell] {
            0 => (cell - set.cells.start).to_string(),
            twist => format!("{}+{twist}", cell - set.cells.start),
        };
        text += &format!("({})", cycle.iter().map(spell).collect::<Vec<_>>().join(" "));
    }
    text.trim_start().to_owned()
}
