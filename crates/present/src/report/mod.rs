//! One page about a puzzle, which needs nothing else to be shown.

mod charts;
mod levels;
mod measures;
mod net;
mod one_board;
mod page;
mod picture;
mod sections;

pub use charts::{WIDTHS, curve, histogram};
pub use measures::{describe_games, describe_rating, percent};
pub use page::Report;
pub use picture::Painter;

/// Text for HTML, SVG or XML, where it must stay text.
pub fn escape(text: &str) -> String {
    let is_unfit = |letter: char| (letter.is_control() && letter != '\n') || ['\u{fffe}', '\u{ffff}'].contains(&letter);
    text.replace(is_unfit, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
