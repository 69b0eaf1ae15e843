//! The choices that have a name in files and on the command line are written and parsed by it.

use std::fmt;
use std::str::FromStr;

use crate::words::{quoted, suggest};
use crate::{Algorithm, Error, Heuristic, Metric, Player, Rules};

macro_rules! named {
    ($($choice:ty: $what:literal),*) => {$(
        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(Self::NAMES[*self as usize].0)
            }
        }

        impl FromStr for $choice {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
                found.map(|&(_, choice)| choice).ok_or_else(|| {
                    Error::input(format!("there is no {} {}", $what, quoted(name)))
                        .with_help(suggest(name, Self::NAMES.map(|(known, _)| known)))
                })
            }
        }
    )*};
}

named!(Algorithm: "algorithm", Heuristic: "heuristic", Metric: "metric", Player: "player", Rules: "rule set");
