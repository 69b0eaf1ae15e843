//! The integration tests. They are one binary, because each binary links the whole library again.

// Signals and resource limits have no safe interface.
#![allow(unsafe_code)]

#[macro_use]
mod options;

#[cfg(feature = "cli")]
mod common;
#[cfg(feature = "cli")]
mod json;

mod fuzzing;
mod inputs;
mod known_answers;
mod limits;
mod properties;
mod released_library;
mod simulators;

#[cfg(feature = "cli")]
mod blocks_and_stacks;
#[cfg(feature = "cli")]
mod choosing;
#[cfg(feature = "cli")]
mod command_line;
#[cfg(feature = "cli")]
mod cubing;
#[cfg(feature = "cli")]
mod design;
#[cfg(feature = "cli")]
mod docs;
#[cfg(feature = "cli")]
mod every_command;
#[cfg(all(feature = "cli", unix))]
mod on_disk;
#[cfg(feature = "cli")]
mod playing;
#[cfg(feature = "cli")]
mod real_files;
#[cfg(feature = "cli")]
mod released;
#[cfg(feature = "cli")]
mod research;
#[cfg(feature = "cli")]
mod rewriting;
#[cfg(feature = "cli")]
mod short_solutions;
#[cfg(feature = "cli")]
mod solving;
#[cfg(feature = "cli")]
mod structure;
