//! From a name or a text to a puzzle, and back to text.

use std::path::Path;

use task::Result;

use crate::text::read_file;
use crate::{Definition, Marks, builtins, file, sets};

impl Definition {
    /// A built-in, or else a file.
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        // A stray file or folder called `tiles` must not change what the built-in means.
        if let Some(source) = builtins::source(&name) {
            let mut puzzle = Self::from_toml(&source?, &name)?;
            puzzle.notes.extend(builtins::note(&name));
            return Ok(puzzle);
        }
        if !path.exists() && !name.contains(['.', '/', '\\']) {
            return Err(builtins::unknown(&name));
        }
        let read = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("toml") => Self::from_toml,
            Some("tws") => Self::from_tws,
            Some("json") => Self::from_kpuzzle,
            _ => Self::from_any,
        };
        let mut puzzle = read(&read_file(path)?, &name)?;
        // Twizzle calls every puzzle that it makes so.
        if puzzle.name.as_deref() == Some("PuzzleGeometryPuzzle") {
            puzzle.name = path.file_stem().map(|stem| stem.to_string_lossy().into());
        }
        Ok(puzzle)
    }

    /// Tells the format by the text. Here and below, `text` is normalised, and errors call it `name`.
    pub fn from_any(text: &str, name: &str) -> Result<Self> {
        let has_line = |start| text.lines().any(|line| line.trim_start().starts_with(start));
        match text {
            _ if text.trim_start().starts_with('{') => Self::from_kpuzzle(text, name),
            _ if has_line("Set ") && !has_line("rules") => Self::from_tws(text, name),
            _ => Self::from_toml(text, name),
        }
    }

    pub fn from_toml(text: &str, name: &str) -> Result<Self> {
        located(sets::read_toml, text, name)
    }

    pub fn from_tws(text: &str, name: &str) -> Result<Self> {
        located(sets::read_tws, text, name)
    }

    pub fn from_kpuzzle(text: &str, name: &str) -> Result<Self> {
        located(sets::read_kpuzzle, text, name)
    }

    /// The text that it was read from, while that still describes it.
    pub fn to_toml(&self) -> String {
        self.source.clone().filter(|_| self.marks != Marks::REVERSED_PEGS).unwrap_or_else(|| file::write(self))
    }
}

fn located(read: fn(&str) -> Result<Definition>, text: &str, name: &str) -> Result<Definition> {
    read(text).map_err(|error| error.at(0..0).locate(name, text, 1))
}
