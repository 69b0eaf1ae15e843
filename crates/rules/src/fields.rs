//! TOML values that know where they stand, so that every complaint has a place.

use std::ops::Range;

use task::words::{quoted, suggest};
use task::{Cell, Error, Point, Result};
use toml_edit::{Document, Item, TableLike, Value};

use crate::sizes::check_cell_from;

pub struct Table<'a> {
    entries: &'a dyn TableLike,
    span: Range<usize>,
    file: &'a str,
    first_cell: usize,
}

#[derive(Clone)]
pub struct Field<'a> {
    pub key: &'a str,
    value: Option<&'a Value>,
    table: Option<&'a dyn TableLike>,
    /// Where it is written as `[[key]]`.
    sections: Option<&'a toml_edit::ArrayOfTables>,
    span: Range<usize>,
    file: &'a str,
    /// The number that the file gives to the first cell.
    pub first_cell: usize,
}

impl<'a> Table<'a> {
    pub fn root(document: &'a Document<&'a str>) -> Self {
        let first_cell = usize::from(document.get("count-from").and_then(Item::as_integer) == Some(1));
        Self { entries: document.as_table(), span: 0..0, file: document.raw(), first_cell }
    }

    fn key_span(&self, key: &str) -> Range<usize> {
        self.entries.key(key).and_then(|key| key.span()).unwrap_or(self.span.clone())
    }

    fn field(&self, key: &'a str, item: &'a Item) -> Field<'a> {
        let span = item.span().unwrap_or_else(|| self.key_span(key));
        Field {
            key,
            value: item.as_value(),
            table: item.as_table_like(),
            sections: item.as_array_of_tables(),
            span,
            file: self.file,
            first_cell: self.first_cell,
        }
    }

    pub fn get(&self, key: &'a str) -> Option<Field<'a>> {
        self.entries.get(key).map(|item| self.field(key, item))
    }

    pub fn fields(&self) -> Vec<Field<'a>> {
        self.entries.iter().map(|(key, item)| self.field(key, item)).collect()
    }

    pub fn require(&self, key: &'a str, help: &str) -> Result<Field<'a>> {
        self.get(key).ok_or_else(|| {
            // In TOML, everything below a [heading] belongs to it.
            let stray = self.fields().into_iter().find_map(|field| Some((field.key, field.table().ok()?.get(key)?)));
            match stray.filter(|(_, field)| field.table.is_none()) {
                Some((heading, field)) => {
                    field.fault(format!("`{key}` is inside [{heading}]"), format!("move it above the line [{heading}]"))
                }
                None => Error::input(format!("the key `{key}` is missing")).with_help(help).at(self.span.clone()),
            }
        })
    }

    pub fn allow_only(&self, keys: &[&str]) -> Result<()> {
        match self.entries.iter().find(|(key, _)| !keys.contains(key)) {
            Some((key, _)) => Err(Error::input(format!("unknown key {}", quoted(key)))
                .with_help(suggest(key, keys.iter().copied()))
                .at(self.key_span(key))),
            None => Ok(()),
        }
    }
}

impl<'a> Field<'a> {
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn fault(&self, message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::input(message).with_help(help).at(self.span())
    }

    fn expect<T>(&self, found: Option<T>, wanted: &str, example: &str) -> Result<T> {
        found.ok_or_else(|| {
            self.fault(format!("{} needs {wanted} here", quoted(self.key)), format!("write it like {example}"))
        })
    }

    pub fn as_text(&self) -> Option<&'a str> {
        self.value.and_then(Value::as_str)
    }

    pub fn is_list(&self) -> bool {
        self.value.is_some_and(Value::is_array)
    }

    pub fn text(&self) -> Result<&'a str> {
        self.expect(self.as_text(), "text", "\"this\", in quotes")
    }

    pub fn number(&self) -> Result<usize> {
        let number = self.value.and_then(Value::as_integer).and_then(|number| u32::try_from(number).ok());
        self.expect(number.map(|number| number as usize), "a whole number from 0 up", "3")
    }

    /// One of so many cells.
    pub fn cell(&self, cells: usize) -> Result<Cell> {
        check_cell_from(self.first_cell, self.number()?, cells).map_err(|error| error.at(self.span()))
    }

    pub fn real(&self) -> Result<f64> {
        let real = self.value.and_then(|value| value.as_float().or(value.as_integer().map(|number| number as f64)));
        self.expect(real.filter(|real| real.is_finite()), "a number", "0.866")
    }

    pub fn point(&self) -> Result<Point> {
        match self.list()?.iter().map(Field::real).collect::<Result<Vec<_>>>()?[..] {
            [x, y] => Ok((x, y)),
            _ => Err(self.fault("a point has two coordinates", "write it like [0.5, 0.866]")),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        self.expect(self.value.and_then(Value::as_bool), "true or false", "true, without quotes")
    }

    pub fn list(&self) -> Result<Vec<Field<'a>>> {
        let element = |value: &'a Value| Field {
            value: Some(value),
            table: value.as_inline_table().map(|table| table as &dyn TableLike),
            sections: None,
            span: value.span().unwrap_or(self.span()),
            ..self.clone()
        };
        let list = self.expect(self.value.and_then(Value::as_array), "a list", "[0, 1]")?;
        Ok(list.iter().map(element).collect())
    }

    /// A list of tables, written in either way.
    pub fn tables(&self) -> Result<Vec<Table<'a>>> {
        let section = |table: &'a toml_edit::Table| Table {
            entries: table,
            span: table.span().unwrap_or(self.span()),
            file: self.file,
            first_cell: self.first_cell,
        };
        self.sections.map_or_else(
            || self.list()?.iter().map(Field::table).collect(),
            |sections| Ok(sections.iter().map(section).collect()),
        )
    }

    pub fn table(&self) -> Result<Table<'a>> {
        let entries = self.expect(self.table, "a table", "{ key = value }")?;
        Ok(Table { entries, span: self.span(), file: self.file, first_cell: self.first_cell })
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.text()?;
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
        found.map(|&(_, value)| value).ok_or_else(|| {
            self.fault(
                format!("{} is not a choice for `{}`", quoted(word), self.key),
                suggest(word, choices.iter().map(|choice| choice.0)),
            )
        })
    }

    /// Runs a reader on this text, and moves the place of its error into the file.
    pub fn read_text<T>(&self, read: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        let text = self.text()?;
        read(text).map_err(|error| self.relocate(error, text))
    }

    /// Like `read_text`, for a board, which may also be written as nested lists.
    pub fn read_board<T>(&self, read: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        let text = self.board_text()?;
        read(text).map_err(|error| self.relocate(error, text))
    }

    fn board_text(&self) -> Result<&'a str> {
        if self.is_list() { Ok(&self.file[self.span()]) } else { self.text() }
    }

    /// For an error that may be marked in this board, and otherwise belongs elsewhere.
    pub fn relocate_marked(&self, error: Error) -> Error {
        self.move_mark(error, self.board_text().unwrap_or_default())
    }

    pub fn relocate(&self, error: Error, text: &str) -> Error {
        self.move_mark(error, text).at(self.span())
    }

    fn move_mark(&self, error: Error, text: &str) -> Error {
        // Text with escapes in it differs from the file, and gets the place of the whole value.
        let inside = self.file[self.span()].find(text).map(|offset| self.span.start + offset);
        error.map_span(|span| inside.map_or(self.span(), |start| start + span.start..start + span.end))
    }
}
