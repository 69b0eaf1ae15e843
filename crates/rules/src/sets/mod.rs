//! The rule sets, one module each, and the table that a file's `rules` is looked up in.

mod blocks;
mod jump;
mod permute;
mod rewrite;
mod slide;
mod stack;

pub use permute::{read_kpuzzle, read_tws, spell_cycles};

use task::Result;
use task::words::listed;

use crate::fields::Table;
use crate::file::{COMMON_KEYS, check_format, parse, read_goals, read_looks};
use crate::{Definition, Metric, Rules};

struct Entry {
    /// The keys of a puzzle file that it has besides the common ones.
    keys: &'static [&'static str],
    /// A commented puzzle file to start from.
    starter: &'static str,
    /// Reads all but the name, the metric, the looks and the named goals.
    read: fn(&Table) -> Result<Definition>,
}

fn entry(rules: Rules) -> Entry {
    match rules {
        Rules::Permute => permute::ENTRY,
        Rules::Slide => slide::ENTRY,
        Rules::HexSlide => slide::HEX_ENTRY,
        Rules::Jump => jump::ENTRY,
        Rules::Blocks => blocks::ENTRY,
        Rules::Stack => stack::ENTRY,
        Rules::Rewrite => rewrite::ENTRY,
    }
}

pub fn starter(rules: Rules) -> &'static str {
    entry(rules).starter
}

/// Errors are marked but not located.
pub fn read_toml(text: &str) -> Result<Definition> {
    let document = parse(text)?;
    let table = Table::root(&document);
    check_format(&table)?;
    let rules = read_rules(&table)?;
    if let Some(field) = table.get("count-from").filter(|field| !matches!(field.number(), Ok(0 | 1))) {
        return Err(field.fault("the first cell is number 0 or number 1", "write count-from = 1, or remove the line"));
    }
    let mut puzzle = (entry(rules).read)(&table)?;
    puzzle.name = table.get("name").map(|field| field.text().map(str::to_owned)).transpose()?;
    if let Some(field) = table.get("metric") {
        puzzle = puzzle.with_metric(field.choice(&Metric::NAMES)?).map_err(|error| error.at(field.span()))?;
    }
    table.get("looks").map_or(Ok(()), |field| read_looks(&field, &mut puzzle))?;
    puzzle.named_goals = table.get("goals").map_or(Ok(Vec::new()), |field| read_goals(&field))?;
    puzzle.source = Some(text.to_owned());
    Ok(puzzle)
}

/// Also refuses the keys that the rule set does not have.
fn read_rules(table: &Table) -> Result<Rules> {
    let mut keys = COMMON_KEYS.to_vec();
    for &key in Rules::NAMES.iter().flat_map(|&(_, rules)| entry(rules).keys) {
        keys.extend((!keys.contains(&key)).then_some(key));
    }
    table.allow_only(&keys)?;
    let names = listed(Rules::NAMES.map(|(name, _)| format!("\"{name}\"")));
    let help = format!("say rules = one of {names}; `movespace new` writes an example");
    let rules = table.require("rules", &help)?.choice(&Rules::NAMES)?;
    let has = |rules: Rules, key: &str| COMMON_KEYS.contains(&key) || entry(rules).keys.contains(&key);
    let Some(stray) = table.fields().into_iter().find(|field| !has(rules, field.key)) else { return Ok(rules) };
    let owners = Rules::NAMES.iter().filter(|&&(_, owner)| has(owner, stray.key)).map(|(name, _)| format!("`{name}`"));
    let message = format!("`{}` is only for {} puzzles", stray.key, owners.collect::<Vec<_>>().join(" and "));
    Err(stray.fault(message, "remove it, or change `rules`"))
}
