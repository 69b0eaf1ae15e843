//! The `[goals]` table, which gives names to other goals.

use task::Result;
use task::words::{quoted, suggest};

use super::{key, string};
use crate::fields::Field;
use crate::sizes::check_size;

const MOST_GOALS: usize = 1_000;

/// A goal is a board, or a list of boards and of names that came before it.
pub fn read_goals(field: &Field) -> Result<Vec<(String, Vec<String>)>> {
    let mut goals: Vec<(String, Vec<String>)> = Vec::new();
    for entry in field.table()?.fields() {
        let mut boards = Vec::new();
        for part in if entry.is_list() { entry.list()? } else { vec![entry.clone()] } {
            let text = part.text()?;
            match goals.iter().find(|(name, _)| name == text) {
                Some((_, named)) => boards.extend_from_slice(named),
                None if text.contains('-') && !text.contains([' ', '/']) => {
                    let help = suggest(text, goals.iter().map(|(name, _)| &**name));
                    return Err(part.fault(format!("no goal above is called {}", quoted(text)), help));
                }
                None => boards.push(text.to_owned()),
            }
            check_size(boards.len().max(goals.len() + 1), MOST_GOALS, "goals")
                .map_err(|error| error.at(part.span()))?;
        }
        if boards.is_empty() {
            return Err(entry.fault("this list has no goal", "give it one, or remove it"));
        }
        goals.push((entry.key.replace(['_', ' '], "-"), boards));
    }
    Ok(goals)
}

pub fn write_goals(goals: &[(String, Vec<String>)]) -> Vec<String> {
    let line = |(index, (name, boards)): (usize, &(String, Vec<String>))| {
        let earlier = |board: &String| goals[..index].iter().find(|(_, own)| own[..] == *std::slice::from_ref(board));
        let parts: Vec<String> = boards.iter().map(|it| string(earlier(it).map_or(it, |(name, _)| name))).collect();
        format!(
            "{} = {}",
            key(name),
            if let [only] = &parts[..] { only.clone() } else { format!("[{}]", parts.join(", ")) }
        )
    };
    (!goals.is_empty()).then(|| "\n[goals]".into()).into_iter().chain(goals.iter().enumerate().map(line)).collect()
}
