//! Changes to a puzzle that leave its file alone: another goal, fewer moves, other pegs.

use std::sync::Arc;

use task::words::{listed, quoted};
use task::{Error, Goal, HOLE, PEG, Result};

use crate::definition::Grid;
use crate::sizes::check_cell;
use crate::{Definition, boards};

/// The goals for numbered tiles that have a name.
pub const TILE_GOALS: [&str; 3] = ["standard", "snail", "blank-first"];

impl Definition {
    /// Errors are marked but not located.
    pub fn read_goal(self, text: &str) -> Result<Self> {
        let is_named = |(name, _): &&(String, _)| name.eq_ignore_ascii_case(&text.trim().replace(['_', ' '], "-"));
        let Some((_, goals)) = self.named_goals.iter().find(is_named) else {
            let names = listed(self.named_goals.iter().map(|(name, _)| name));
            let is_word = text.trim().chars().all(|letter| letter.is_alphanumeric() || letter == '-')
                && text.len() < 30
                && !names.is_empty();
            let advise = |_| {
                Error::input(format!("{} is neither the name of a goal nor a board", quoted(text.trim())))
                    .with_help(format!("the goals with a name are {names}"))
                    .at(0..text.len())
            };
            return self.read_one_goal(text).map_err(|error| if is_word { advise(error) } else { error });
        };
        let read = |goal: &String| {
            let mut puzzle = self.clone().read_one_goal(goal).map_err(|error| error.map_span(|_| 0..text.len()))?;
            let mut alone = self.named_goals.iter().filter(|(_, own)| own[..] == *std::slice::from_ref(goal));
            puzzle.goal_name = alone.clone().find(is_named).or(alone.next_back()).map(|(name, _)| name.clone());
            Ok(puzzle)
        };
        let goals = goals.iter().map(read).collect::<Result<_>>()?;
        Ok(self.with_any_of(goals))
    }

    /// The same puzzle, solved by the goal of any of some others that were made from it.
    pub fn with_any_of(self, puzzles: Vec<Self>) -> Self {
        let all: Vec<Self> = puzzles.iter().flat_map(Self::each_goal).cloned().collect();
        // A board that is read for one goal may lose what another needs to know of it.
        let suits_all =
            self.goal().is_some_and(|own| self.rules.grid().is_none() && all.iter().all(|it| it.adopt(&own).is_ok()));
        let [first, _, ..] = &all[..] else { return all.into_iter().next().unwrap_or(self) };
        let mut puzzle = if suits_all { self } else { first.clone() };
        (puzzle.alternatives, puzzle.source) = (all.into(), None);
        puzzle
    }

    fn read_one_goal(mut self, text: &str) -> Result<Self> {
        (self.alternatives, self.goal_name) = (Arc::default(), None);
        if let Some((rules, start)) = self.rules.grid().zip(self.start.as_ref().map(Grid::of)) {
            let rules = rules.with_goal(text, &start).map_err(|error| error.about("the goal"))?;
            // The file's start is only an example, and the goal may be meant for a board with other pieces.
            let posed = rules.pose(&start).map_err(|error| error.map_span(|_| 0..0));
            (self.unfit_start, self.source) = (posed.as_ref().err().cloned(), None);
            self.notes = posed.as_ref().map_or(Vec::new(), |posed| posed.notes.clone());
            let stand_in = |error| rules.example().and_then(|own| rules.pose(&own).ok()).ok_or(error);
            return self.with_posed(posed.or_else(stand_in)?);
        }
        let respelt = self.tile_goal(text.trim()).or_else(|| boards::respell_colours(&self, text));
        let read = match (respelt, self.rules.read_goal(&self, text)) {
            (Some(board), None) => {
                board.and_then(|it| boards::read_goal(&self, &it).map_err(|it| it.map_span(|_| 0..0)))
            }
            (_, Some(pattern)) => pattern,
            (None, None) => boards::read_goal(&self, text),
        };
        self.first_goal = self.first_goal.take().or_else(|| self.goal());
        (self.goal, self.legend) = read.map_err(|error| error.about("the goal"))?;
        self.source = None;
        self = Arc::clone(&self.rules).after_new_goal(self)?;
        if self.marks.pegs().is_none()
            && self.start.take().is_some_and(|start| self.adopt_start(&start.to_string()).is_err())
        {
            self.notes.push("the file's start does not have this goal's pieces, and is set aside".into());
        }
        Ok(self)
    }

    fn tile_goal(&self, name: &str) -> Option<Result<String>> {
        let name = name.to_lowercase().replace("hole", "blank").replace(['_', ' '], "-");
        let name = TILE_GOALS.into_iter().find(|&known| known == name)?;
        let Some((rows, columns)) = self.rectangle() else {
            return Some(Err(Error::input(format!("`{name}` is for a rectangle of sliding tiles"))
                .with_help("give the goal as a board")));
        };
        let cells = rows * columns;
        let mut tiles: Vec<usize> = (0..cells).collect();
        let order = if name == "snail" { spiral(rows, columns) } else { tiles.clone() };
        if name != "blank-first" {
            order.into_iter().enumerate().for_each(|(index, cell)| tiles[cell] = (index + 1) % cells);
        }
        Some(Ok(tiles.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")))
    }

    pub fn with_moves(mut self, names: &[&str]) -> Result<Self> {
        self.alternatives = self.alternatives.iter().map(|it| it.clone().with_moves(names)).collect::<Result<_>>()?;
        (self.source, self.notes) = (None, Vec::new());
        Arc::clone(&self.rules).with_moves(self, names)?.compile()
    }

    /// The same peg puzzle, starting full but for these cells.
    pub fn with_empty(mut self, cells: &[usize]) -> Result<Self> {
        let mut start = vec![PEG; self.cells()];
        for &cell in cells {
            start[self.peg_cell(cell)?] = HOLE;
        }
        (self.start, self.source) = (Some(self.board_of(start)), None);
        Ok(self)
    }

    /// The same peg puzzle, ending with one peg on this cell.
    pub fn with_finish(mut self, cell: usize) -> Result<Self> {
        let mut goal = vec![HOLE; self.cells()];
        goal[self.peg_cell(cell)?] = PEG;
        (self.goal, self.alternatives, self.source) = (Goal::exactly(&goal), Arc::default(), None);
        Ok(self)
    }

    fn peg_cell(&self, cell: usize) -> Result<usize> {
        if self.marks.pegs().is_none() {
            return Err(Error::input(format!(
                "empty and finishing holes are for `jump` puzzles, and this one is `{}`",
                self.rules.id()
            ))
            .with_help("give a board or a goal instead"));
        }
        check_cell(cell, self.cells())
    }
}

/// The cells of a rectangle, clockwise from the top left corner inwards.
fn spiral(rows: usize, columns: usize) -> Vec<usize> {
    let mut cells: Vec<usize> = (0..rows * columns).collect();
    cells.sort_by_key(|cell| {
        let (row, column) = (cell / columns, cell % columns);
        let distances = [row, columns - 1 - column, rows - 1 - row, column];
        let side = (0..4).min_by_key(|&side| distances[side]).unwrap_or(0);
        (distances[side], side, distances[(side + 3) % 4])
    });
    cells
}
