//! One number for how hard people find a board, and a sentence for why.
//!
//! The weights are a least-squares fit to how often people gave up on 221 Sokoban levels. The benchmark `people` fits
//! them again, and measures them under cross-validation.

use engine::search::Outlook;
use task::words::{counted, grouped};

/// For the way's length and surprise, its traps, its lures, and the dead boards for each live one.
const WEIGHTS: [f64; 4] = [1.0, 0.6, 0.53, 0.17];
/// Where there are too many boards to know, as in the largest of those levels that were gone through.
const USUAL_DEAD_SHARE: f64 = 0.99;

pub(super) fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

pub(super) fn difficulty(length: usize, Outlook { solutions: ways, dead_share, .. }: &Outlook) -> f64 {
    let dead = if length == 0 { 0.0 } else { dead_share.unwrap_or(USUAL_DEAD_SHARE) };
    let measures = [length as f64 + ways.surprise, ways.traps as f64, ways.lures as f64, dead / (1.0 - dead)];
    rounded(measures.iter().zip(WEIGHTS).map(|(measure, weight)| weight * measure.ln_1p()).sum())
}

/// `noun` is what a move is called.
pub(super) fn why(length: usize, noun: &str, Outlook { solutions: ways, .. }: &Outlook) -> String {
    let lures = match ways.lures {
        0 => String::new(),
        1 => ", 1 of which looks like progress".into(),
        lures => format!(", {} of which look like progress", grouped(lures)),
    };
    let times = |count: usize| ["once", "twice"].get(count - 1).map_or_else(|| counted(count, "time"), |&it| it.into());
    let is_narrow = ways.bottlenecks > 1 && 2 * ways.bottlenecks >= length;
    let hardships = [
        (ways.setbacks > 0).then(|| format!("make the board look worse {}", times(ways.setbacks))),
        (ways.traps > 0).then(|| format!("pass {}{lures}", counted(ways.traps, "trap"))),
        (is_narrow && ways.traps == 0).then(|| format!("find the only right move {}", times(ways.bottlenecks))),
    ];
    let (moves, hardships) = (counted(length, noun), Vec::from_iter(hardships.into_iter().flatten()));
    match hardships.join(" and ") {
        _ if length == 1 => format!("It takes a single {noun}."),
        text if text.is_empty() => {
            format!("It takes {moves}, with no trap or setback, and often a choice of good moves.")
        }
        text => format!("In {moves}, a player must {text}."),
    }
}
