//! One page about a puzzle, which needs nothing else to be shown.

mod charts;
mod measures;
mod one_board;
mod page;
mod picture;
mod sections;

pub(crate) use charts::histogram;
pub(crate) use measures::{describe_games, describe_rating, percent};
pub(crate) use page::Report;
pub(crate) use picture::Painter;

/// Text for HTML, SVG or XML, where it must stay text.
pub(crate) fn escape(text: &str) -> String {
    let is_unfit = |letter: char| (letter.is_control() && letter != '\n') || ['\u{fffe}', '\u{ffff}'].contains(&letter);
    text.replace(is_unfit, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
