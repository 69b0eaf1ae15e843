//! Lists of moves, written out as single steps.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use task::words::quoted;
use task::{Error, Result};

use super::algorithm::{Meaning, evaluate};
use super::generator::{Generator, Role};
use crate::sizes::check_size;

const MOST_STEPS: usize = 10_000_000;
/// How many aliases may be defined one through the next.
const MOST_ALIASES: usize = 16;

/// The moves in play and the rotations that `text` comes to, each with whether it is inverted. `steps` are the names of
/// those in play.
pub fn spell(text: &str, generators: &[Generator], steps: &[String]) -> Result<Vec<(usize, bool)>> {
    let spelling = Spelling { generators, steps, aliases: RefCell::default(), depth: 0.into(), written: 0.into() };
    evaluate(&unlisted(text), generators, &spelling)
}

pub fn out_of_play(name: &str, steps: &[String]) -> Error {
    Error::input(format!("{} is not one of the moves in play", quoted(name)))
        .with_help(format!("those are {}", task::words::listed(steps)))
}

/// The `moves` of a JSON answer are a list, which would read as a commutator.
pub(super) fn unlisted(text: &str) -> String {
    let is_list = serde_json::from_str::<Vec<String>>(text).is_ok();
    if is_list { text.replace(['[', ']', ','], " ") } else { text.to_owned() }
}

/// An algorithm written out as generators, each forwards or inverted.
struct Spelling<'a> {
    generators: &'a [Generator],
    steps: &'a [String],
    aliases: RefCell<FxHashMap<usize, Vec<(usize, bool)>>>,
    depth: Cell<usize>,
    /// All the moves so far, also those that a later `0` drops.
    written: Cell<usize>,
}

impl Meaning for Spelling<'_> {
    type Value = Vec<(usize, bool)>;

    fn nothing(&self) -> Self::Value {
        Vec::new()
    }

    fn generator(&self, index: usize) -> Result<Self::Value> {
        let generator = &self.generators[index];
        if generator.role != Role::Helper {
            return Ok(vec![(index, false)]);
        }
        if let Some(known) = self.aliases.borrow().get(&index) {
            return Ok(known.clone());
        }
        let depth = self.depth.replace(self.depth.get() + 1);
        let text = generator.sequence.as_deref().filter(|_| depth < MOST_ALIASES);
        let letters = text.and_then(|text| evaluate(text, self.generators, self).ok());
        self.depth.set(depth);
        let letters = letters.ok_or_else(|| out_of_play(&generator.name, self.steps))?;
        self.aliases.borrow_mut().insert(index, letters.clone());
        Ok(letters)
    }

    fn product(&self, mut first: Self::Value, second: &Self::Value) -> Result<Self::Value> {
        check_size(first.len() + second.len(), MOST_STEPS, "moves")?;
        first.extend(second);
        Ok(first)
    }

    fn power(&self, value: &Self::Value, exponent: i64) -> Result<Self::Value> {
        let count = if value.is_empty() { 0 } else { exponent.unsigned_abs() as usize };
        check_size(value.len().saturating_mul(count), MOST_STEPS, "moves")?;
        self.written.set(self.written.get() + value.len() * count.max(1));
        check_size(self.written.get() / 5, MOST_STEPS, "moves")?;
        if exponent >= 0 {
            return Ok(value.repeat(count));
        }
        let mut generators = value.iter().map(|&(index, _)| &self.generators[index]);
        if let Some(one_way) = generators.find(|generator| generator.role == Role::OneWay) {
            return Err(Error::input(format!("{} only goes one way", quoted(&one_way.name)))
                .with_help("repeat it instead of undoing it"));
        }
        Ok(value.iter().rev().map(|&(index, is_inverse)| (index, !is_inverse)).collect::<Vec<_>>().repeat(count))
    }
}
