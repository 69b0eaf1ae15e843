//! What can be known about a puzzle without searching it.

mod group;
mod loops;
mod obstacles;
mod orbits;
mod position_class;
mod survey;
mod symmetry;
mod symmetry_search;

pub(crate) use obstacles::Obstacles;
#[cfg(feature = "cli")]
pub(crate) use obstacles::has_wrong_parity;
pub(crate) use orbits::{Homes, Orbits, is_odd};
pub(crate) use position_class::PositionClasses;
pub(crate) use survey::Survey;
pub(crate) use symmetry::Symmetry;
