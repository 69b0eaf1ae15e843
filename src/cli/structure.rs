//! The `components` command.

use console::style;
use num_bigint::BigUint;
use task::words::{counted, grouped};

use super::drawing::title;
use super::exit::Exit;
use super::inputs::Puzzles;
use super::options::Whole;
use super::output::{Done, Output};
use super::watch::Watch;
use crate::{Components, Error, Puzzle};

const MOST_SIZES_SHOWN: usize = 40;

pub(super) fn components(arguments: &Whole, output: &mut Output) -> Done<Exit> {
    let (puzzle, watch) = (Puzzles::whole(&arguments.puzzle)?, Watch::new(&arguments.resources)?);
    let answer = watch.during(|| puzzle.components(&watch.limits))?;
    if output.is_json { output.json(&answer) } else { print(&puzzle, &answer, output) }?;
    output.flush()?;
    answer.stopped.map_or(Ok(Exit::Answered), |reason| Err(Error::limit(reason).into()))
}

pub(super) fn count(answer: &Components) -> Option<BigUint> {
    answer.components.as_ref().map(|sizes| sizes.iter().map(|size| &size.count).sum())
}

fn print(puzzle: &Puzzle, answer: &Components, output: &mut Output) -> Done {
    let all = count(answer)
        .zip(answer.isolated.as_ref())
        .map(|(count, isolated)| format!(" in {}", counted(count + isolated, "component")));
    output.line(
        style(format!(
            "{}{}{}",
            title(puzzle),
            counted(&answer.configurations, "arrangement"),
            all.unwrap_or_default()
        ))
        .bold(),
    )?;
    output.line("")?;
    let sizes = answer.components.as_deref().unwrap_or_default();
    for size in sizes.iter().take(MOST_SIZES_SHOWN) {
        output.line(format_args!(
            "  {} of {}{}",
            counted(&size.count, "component"),
            counted(&size.size, "board"),
            if size.count.bits() > 1 { " each" } else { "" }
        ))?;
    }
    if sizes.len() > MOST_SIZES_SHOWN {
        output
            .line(format_args!("  and {} more, which --json lists", counted(sizes.len() - MOST_SIZES_SHOWN, "size")))?;
    }
    if let Some(isolated) = answer.isolated.as_ref().filter(|&isolated| *isolated != BigUint::ZERO) {
        output.line(format_args!("  {}", counted(isolated, "isolated board")))?;
    }
    output.write(if answer.components.is_some() { "\n" } else { "" })?;
    if let Some(reachable) = &answer.reachable {
        let share = match (
            &answer.configurations / reachable.max(&1u8.into()),
            &answer.configurations % reachable.max(&1u8.into()),
        ) {
            _ if *reachable == answer.configurations => ": all of them".into(),
            (times, rest) if rest == BigUint::ZERO && reachable.bits() > 1 => format!(": 1 in {}", grouped(times)),
            _ => String::new(),
        };
        output.line(format_args!("{} can reach the goal{share}.", counted(reachable, "board")))?;
    }
    let Some(group) = &answer.group else { return Ok(()) };
    let family = |name: &str| match name.as_bytes() {
        _ if name.contains(' ') => "",
        [b'S', ..] => "the symmetric group ",
        [b'A', ..] => "the alternating group ",
        [b'C', ..] => "the cyclic group ",
        [b'P', ..] => "Wilson's exception ",
        _ => "",
    };
    match &group.name {
        Some(name) => output.line(format_args!("The goal's group is {}{name}.", family(name))),
        None => output.line(format_args!("The goal's group has order {}.", grouped(&group.order))),
    }
}
