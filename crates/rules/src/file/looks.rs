//! The `[looks]` table.

use task::Result;
use task::words::{listed, quoted};

use super::{key, string};
use crate::Definition;
use crate::definition::{COLOURS, EMPTY, Figure, Rgb, Style, hex};
use crate::fields::Field;
use crate::sizes::check_size;

const KEYS: [&str; 5] = ["colour", "color", "shape", "emoji", "name"];
const MOST_STYLES: usize = 1_000;
/// A family takes seven characters.
const LONGEST_EMOJI: usize = 12;
const LONGEST_NAME: usize = 30;

pub fn read_looks(field: &Field, puzzle: &mut Definition) -> Result<()> {
    let entries = field.table()?.fields();
    check_size(entries.len(), MOST_STYLES, "looks").map_err(|error| error.at(field.span()))?;
    puzzle.styles = entries.iter().map(read_style).collect::<Result<_>>()?;
    let legend = puzzle.legend.shown();
    let is_known = |style: &&Style| {
        let label = style.piece.rsplit_once('+').map_or(&*style.piece, |(label, _)| label);
        let is_light = legend.piece("").is_some() && label.parse().is_ok_and(|state: u8| state < legend.sets[0].twists);
        is_light || legend.kinds[1..].iter().any(|kind| [label, &style.piece].contains(&&*kind.label))
    };
    let stray = puzzle.styles.iter().find(|style| !is_known(style));
    puzzle.notes.extend(stray.map(|style| match &*style.piece {
        EMPTY => "[looks] names `.`, but an empty cell has no piece to draw".into(),
        piece => format!("[looks] names {}, which is not one of this file's pieces", quoted(piece)),
    }));
    Ok(())
}

fn read_style(entry: &Field) -> Result<Style> {
    let table =
        entry.table().map_err(|error| error.with_help("write it like A = { colour = \"red\", shape = \"star\" }"))?;
    table.allow_only(&KEYS)?;
    let short = |key, most: usize| {
        let read = |field: Field| match field.text()?.trim() {
            text if (1..=most).contains(&text.chars().count()) && !text.contains(char::is_control) => Ok(text.into()),
            _ => Err(field.fault(format!("`{key}` must have from 1 to {most} characters"), "shorten it, or remove it")),
        };
        table.get(key).map(read).transpose()
    };
    Ok(Style {
        piece: entry.key.into(),
        colour: table.get("colour").or(table.get("color")).map(|field| read_colour(&field, &COLOURS)).transpose()?,
        figure: table.get("shape").map(|field| field.choice(&Figure::NAMES)).transpose()?,
        emoji: short("emoji", LONGEST_EMOJI)?,
        name: short("name", LONGEST_NAME)?,
    })
}

pub fn read_colour(field: &Field, names: &[(&str, Rgb)]) -> Result<Rgb> {
    let digits = field.text()?.strip_prefix('#').and_then(|rest| rest.chars().map(|it| it.to_digit(16)).collect());
    match digits.unwrap_or(Vec::new())[..] {
        [r, g, b] => Ok([r, g, b].map(|digit| 17 * digit as u8)),
        [a, b, c, d, e, f] => Ok([(a, b), (c, d), (e, f)].map(|(high, low)| (16 * high + low) as u8)),
        _ => field.choice(names).map_err(|error| {
            error.with_help(format!("write it like \"#3a7bd5\", or as one of {}", listed(names.iter().map(|it| it.0))))
        }),
    }
}

pub fn write(styles: &[Style]) -> Vec<String> {
    let line = |style: &Style| {
        let figure = style.figure.map(|figure| Figure::NAMES[figure as usize].0.to_owned());
        let values = [style.colour.map(hex), None, figure, style.emoji.clone(), style.name.clone()];
        let parts = KEYS.iter().zip(values).filter_map(|(key, value)| Some(format!("{key} = {}", string(&value?))));
        format!("{} = {{ {} }}", key(&style.piece), parts.collect::<Vec<_>>().join(", "))
    };
    (!styles.is_empty()).then(|| "\n[looks]".into()).into_iter().chain(styles.iter().map(line)).collect()
}
