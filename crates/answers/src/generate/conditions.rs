//! Conditions on the fields of a rating, like `setbacks>=2`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use serde_json::Value;
use task::words::{quoted, suggest};
use task::{Error, Result};

const FIELDS: [&str; 14] = [
    "difficulty",
    "length",
    "solutions",
    "first_moves",
    "helpful_first_moves",
    "setbacks",
    "bottlenecks",
    "traps",
    "lures",
    "dead_share",
    "surprise",
    "percentile",
    "random_win_chance",
    "first_losing_move",
];
const SIGNS: [(&str, &[Ordering]); 10] = [
    (">=", &[Greater, Equal]),
    ("≥", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("≤", &[Less, Equal]),
    ("!=", &[Less, Greater]),
    ("≠", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
];

pub(super) fn field(name: &str) -> Result<&'static str> {
    let name = name.trim().to_lowercase().replace(['-', ' '], "_");
    FIELDS.into_iter().find(|&known| known == name).ok_or_else(|| {
        Error::input(format!("a rating has no number called {}", quoted(&name))).with_help(suggest(&name, FIELDS))
    })
}

/// Of a rating as JSON, where large counts are text.
pub(super) fn value(rating: &Value, field: &str) -> Option<f64> {
    rating[field].as_f64().or_else(|| rating[field].as_str()?.parse().ok())
}

pub(super) struct Condition {
    pub field: &'static str,
    accepted: &'static [Ordering],
    number: f64,
}

impl Condition {
    /// A text may have several, with commas or `and` between them.
    pub fn read_all(texts: &[String]) -> Result<Vec<Self>> {
        texts.iter().flat_map(|text| text.split(',')).flat_map(|text| text.split(" and ")).map(Self::read).collect()
    }

    fn read(text: &str) -> Result<Self> {
        let parts = SIGNS.into_iter().find_map(|(sign, accepted)| Some((text.split_once(sign)?, accepted)));
        let parts =
            parts.and_then(|((name, number), accepted)| Some((name, accepted, number.trim().parse::<f64>().ok()?)));
        let (name, accepted, number) = parts.filter(|parts| parts.2.is_finite()).ok_or_else(|| {
            Error::input(format!("{} is not a condition", quoted(text)))
                .with_help("write a field, a sign and a number, like \"setbacks>=2\", in quotes if a shell reads it")
        })?;
        Ok(Self { field: field(name)?, accepted, number })
    }

    pub fn is_met(&self, rating: &Value) -> bool {
        let order = value(rating, self.field).and_then(|own| own.partial_cmp(&self.number));
        order.is_some_and(|order| self.accepted.contains(&order))
    }
}
