//! The session layer: all that the player in the browser knows of puzzles.
//!
//! The page holds a puzzle's text, a board and the numbers of the steps played, and asks here what
//! they come to. The local server and the WebAssembly worker both only pass its requests on.

mod canvas;
mod controls;
mod deal;
mod position;
mod progress;
mod scene;
mod session;
mod site;
mod workshop;

pub use position::Position;
pub use progress::{Progress, Unfinished, seal};
pub use scene::Scene;
pub use session::Session;
pub use site::Site;

/// Tells apart builds from different sources. See `build.rs`.
pub const SOURCES: &str = env!("MOVESPACE_SOURCES");
