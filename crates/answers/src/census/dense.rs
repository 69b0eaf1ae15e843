//! A census in bitmaps, with its paths or its classes.

use std::sync::Arc;

use engine::search::{Route, symmetries_for_speed};
use engine::structure::{Survey, Symmetry, fixed_boards};
use engine::sweep::{BoardStore, Layout, Table, sweep};
use task::{Piece, Rearranging, Result};

use super::run::Run;

/// The work that the boards which a symmetry keeps may take: so much, and this share of all the boards.
const WORK_FOR_CLASSES: (f64, f64) = (1e6, 0.25);
const MOST_WORK_FOR_CLASSES: f64 = 1e9;

impl Run<'_> {
    pub(super) fn layout(&self, task: &Rearranging, survey: &Survey, symmetries: &[Symmetry]) -> Option<Layout> {
        let (roots, budget) = (&self.roots, self.budget);
        match (self.options.paths, self.options.up_to_symmetry) {
            // A table counts every operator as a move of its own.
            (true, _) => Layout::for_paths(task, roots, survey, symmetries, budget).filter(|_| !task.is_simple),
            (_, true) => {
                Layout::choose(task, roots, survey, &symmetries_for_speed(task, roots, survey.most, budget), budget)
            }
            _ => Layout::choose(task, roots, survey, symmetries, budget),
        }
    }

    /// Returns false if a table turns out not to serve.
    pub(super) fn sweep_dense(
        &mut self,
        layout: Layout,
        task: &Rearranging,
        survey: Survey,
        symmetries: &[Symmetry],
    ) -> Result<bool> {
        let (options, budget, name) = (self.options, self.budget, layout.name());
        let work = (WORK_FOR_CLASSES.0 + WORK_FOR_CLASSES.1 * survey.most).min(MOST_WORK_FOR_CLASSES) as usize;
        let Some(mut table) = Table::new(layout, task, &self.roots, survey, budget)? else { return Ok(false) };
        let (group, mut fixed) = (if options.up_to_symmetry { symmetries } else { &symmetries[..1] }, Vec::new());
        if !fixed_boards(group, (task, &self.roots[0]), work, |board| fixed.extend(table.place(board)))
            || (options.paths && table.count_paths(budget).is_err())
        {
            return budget.check().map(|()| false);
        }
        // Of each class only the least board is listed.
        let wanted = options.hardest.saturating_mul(group.len());
        table.listed = wanted;
        self.describe(name, table.symmetries());

        let (census, last) = (&mut self.census, options.max_depth.unwrap_or(usize::MAX));
        census.depths.clear();
        (census.minimal_trees, census.shortest_sequences) = (None, None);
        let goes_on = |table: &Table, boards: &[u64]| {
            let before = fixed.len();
            fixed.retain(|&place| table.residue(place).is_none());
            census.depths.push((boards[boards.len() - 1] + (before - fixed.len()) as u64) / group.len() as u64);
            if let Some(paths) = table.paths() {
                census.minimal_trees.get_or_insert_default().push(paths.links);
                census.shortest_sequences.get_or_insert_default().push(paths.sequences.into());
            }
            Ok(boards.len() <= last && table.paths().is_none_or(|paths| !paths.has_overflowed))
        };
        self.census.complete = sweep(&mut table, &mut vec![self.roots.len() as u64], budget, goes_on)?;
        if table.paths().is_some_and(|paths| paths.has_overflowed) {
            return Ok(false);
        }

        let least = |board: Vec<Piece>| group.iter().map(|it| it.apply(&board, &task.twists_by_kind)).min();
        let mut boards = Vec::from_iter(table.sample(wanted, budget)?.into_iter().filter_map(least));
        boards.sort_unstable();
        boards.dedup();
        boards.truncate(options.hardest);
        self.conclude_with(boards, &mut table)?;
        if let Some(board) = self.census.hardest.first().filter(|_| self.task.is_reversible()) {
            self.route = Some(Route::down(Arc::new(table), Arc::new(self.task.reversed()), &board.cells));
        }
        Ok(true)
    }
}
