//! Puzzles as people write them: the rule sets, and the formats of puzzles, boards, moves and packs.
//!
//! A [`Definition`] is a puzzle as it was read. Its [`RuleSet`] compiles it to a [`task::Task`], and knows how its
//! moves are written and shown. Each module knows only those above it in this list.
//!
//! This is a part of [movespace](https://docs.rs/movespace), and no promise covers its interface.

mod sizes;

mod fields;
pub mod geometry;
mod graph_codes;
mod run_lengths;
mod text;

mod definition;

mod boards;

mod file;
mod from_to;
mod positions;

mod sets;

mod builtins;
mod overrides;

mod gap;
mod load;

pub mod pack;

pub use boards::{ListReader, spell_goal, tile_size};
pub use builtins::FAMILIES;
pub use definition::{
    COLOURS, Definition, Face, Faces, Figure, Grid, GridRules, Handling, Letters, Look, Marks, Metric, Position,
    Presentation, Renaming, Rgb, Rows, RuleSet, Rules, Sketch, Sticker, Style, WALL, hex,
};
pub use file::{staggered, with_board};
pub use gap::to_gap;
pub use graph_codes::{GRAPH6_HEADER, pairs, read_graph6, write_graph6, write_id};
pub use overrides::TILE_GOALS;
pub use sets::starter;
pub use text::{normalise, read_file, read_stream};
