//! Rows of named values, as aligned text, CSV or JSON.

use clap::ValueEnum;
use console::{measure_text_width, style};
use serde_json::Value;
use task::printable;

use super::output::{Done, Output};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum TableFormat {
    /// Aligned columns
    Text,
    /// Comma-separated values
    Csv,
}

/// Text is aligned this many rows at a time, so that a long table starts at once.
const ROWS_PER_PAGE: usize = 1000;

/// A field of a CSV file. A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
pub(super) fn csv_field(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.contains([',', '"', '\n', '\r']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

pub(super) struct Table {
    format: TableFormat,
    columns: Vec<String>,
    widths: Vec<usize>,
    /// Those not yet written.
    rows: Vec<Vec<String>>,
    has_begun: bool,
    is_right_aligned: bool,
}

fn plain(value: &Value) -> String {
    let pair = |value: &Value| {
        value.as_array().map_or_else(|| plain(value), |ends| ends.iter().map(plain).collect::<Vec<_>>().join("-"))
    };
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(pair).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

impl Table {
    pub fn new(format: TableFormat, columns: Vec<impl Into<String>>) -> Self {
        let columns: Vec<String> = columns.into_iter().map(Into::into).collect();
        Self {
            format,
            widths: vec![0; columns.len()],
            rows: vec![columns.clone()],
            columns,
            has_begun: false,
            is_right_aligned: false,
        }
    }

    pub fn aligned_right(self) -> Self {
        Self { is_right_aligned: true, ..self }
    }

    /// A value for each column. In JSON, one that is null is left out.
    pub fn add(&mut self, values: Vec<Value>, output: &mut Output) -> Done {
        if output.is_json {
            let fields = self.columns.iter().zip(&values).filter(|(_, value)| !value.is_null());
            return output.json(&fields.collect::<indexmap::IndexMap<_, _>>());
        }
        self.rows.push(values.iter().map(plain).collect());
        if self.format == TableFormat::Csv || self.rows.len() >= ROWS_PER_PAGE { self.flush(output) } else { Ok(()) }
    }

    pub fn has_rows(&self) -> bool {
        self.has_begun || self.rows.len() > 1
    }

    pub fn flush(&mut self, output: &mut Output) -> Done {
        for row in &self.rows {
            self.widths.iter_mut().zip(row).for_each(|(width, text)| *width = measure_text_width(text).max(*width));
        }
        for row in std::mem::take(&mut self.rows).into_iter().filter(|_| !output.is_json).collect::<Vec<_>>() {
            let is_heading = !std::mem::replace(&mut self.has_begun, true);
            if self.format == TableFormat::Csv {
                output.line(row.iter().map(|text| csv_field(text)).collect::<Vec<_>>().join(","))?;
                continue;
            }
            let padded = |(text, &width): (&String, &usize)| {
                let (text, room) = (printable(text.chars()), " ".repeat(width - measure_text_width(text)));
                if self.is_right_aligned { format!("  {room}{text} ") } else { format!("{text}{room}  ") }
            };
            let line: String = row.iter().zip(&self.widths).map(padded).collect();
            output.line(if is_heading { style(line.trim_end()).dim() } else { style(line.trim_end()) })?;
        }
        Ok(())
    }
}
