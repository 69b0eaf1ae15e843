//! The session layer: all that the player in the browser knows of puzzles.
//!
//! The page holds a puzzle's text, a board and the numbers of the steps played, and asks here what
//! they come to. The local server and the WebAssembly worker both only pass its requests on.

mod controls;
mod deal;
mod engine;
mod position;
mod progress;
mod scene;
mod site;

pub use engine::Engine;
#[cfg(any(test, fuzzing))]
pub(crate) use progress::{Progress, seal};
pub(crate) use site::Site;
#[cfg(test)]
pub(crate) use {position::Position, progress::Unfinished, scene::Scene};

/// Tells apart builds from different sources. See `build.rs`.
pub(crate) const SOURCES: &str = env!("MOVESPACE_SOURCES");
