//! Numbers that are out of range.

use task::words::{counted, grouped};
use task::{Cell, Error, Result};

/// Refuses a size that only a mistake would ask for, before anything is allocated for it.
pub fn check_size(count: usize, most: usize, what: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::input(format!("too many {what}")).with_help(format!("the limit is {}", grouped(most))))
}

pub fn check_cell(number: usize, cells: usize) -> Result<Cell> {
    check_cell_from(0, number, cells)
}

/// The cell that has this number, where the first cell has the number `first`.
pub fn check_cell_from(first: usize, number: usize, cells: usize) -> Result<Cell> {
    if (first..first + cells).contains(&number) {
        return Ok(number - first);
    }
    let slip = match first {
        0 if number == cells => {
            "; if you counted from 1, take 1 off each number, or in a puzzle file say count-from = 1"
        }
        1 if number == 0 => "; if you counted from 0, remove `count-from`",
        _ => "",
    };
    Err(Error::input(format!("there is no cell {number}")).with_help(format!(
        "the board has {}, numbered from {first} to {} in reading order{slip}",
        counted(cells, "cell"),
        first + cells - 1
    )))
}
