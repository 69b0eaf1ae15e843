//! What people look at: drawings of boards, the report, and the session behind the game in the browser.
//!
//! This is a part of [movespace](https://docs.rs/movespace), and no promise covers its interface.

pub mod faces;
mod outlines;

mod look;
mod solid;

pub mod play;
pub mod report;
