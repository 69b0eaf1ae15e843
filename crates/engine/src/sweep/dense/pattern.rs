//! Pattern tables: the depth of every board of a simpler puzzle, in a form that a search can follow
//! from move to move without ever looking at a board.

use task::{Abstraction, Piece, Result};
use twox_hash::XxHash3_64;

use super::Table;
use super::blocks::Blocks;
use super::factors::Factors;
use super::geometry::{Columns, Geometry};
use super::graph::Successor;
use super::layout::Purpose;
use crate::machine::{Budget, Stored, TableName, Words, prefetch};
use crate::structure::{Survey, Symmetry};
use crate::sweep::sweep;

/// A board of the simpler puzzle: its block, its row, its column and its depth, in one word.
#[derive(Clone, Copy)]
pub struct PatternState(pub u64);

impl PatternState {
    const MOST_BLOCKS: usize = 1 << 26;
    const MOST_DEPTH: usize = (1 << 10) - 1;

    #[inline(always)]
    fn new(block: usize, row: usize, column: usize, depth: usize) -> Self {
        Self((block as u64) << 38 | (row as u64) << 17 | (column as u64) << 10 | depth as u64)
    }

    #[inline(always)]
    fn parts(self) -> (usize, usize, usize) {
        ((self.0 >> 38) as usize, (self.0 >> 17) as usize & ((1 << 21) - 1), (self.0 >> 10) as usize & 127)
    }

    #[inline(always)]
    pub fn depth(self) -> usize {
        self.0 as usize & Self::MOST_DEPTH
    }

    #[inline(always)]
    fn with_depth(self, depth: usize) -> Self {
        Self(self.0 & !(Self::MOST_DEPTH as u64) | depth as u64)
    }
}

pub struct PatternTable {
    geometry: Geometry,
    /// For each word of a plane, a pair: the low and the high bit of the depth modulo three, or 3 if there is none.
    depths: Stored,
}

impl PatternTable {
    pub fn name(pattern: &Abstraction) -> TableName {
        let (cells, moves) = (pattern.task.cells(), pattern.task.operators.len());
        TableName {
            rules: [vec![1], pattern.fingerprint()].concat(),
            title: format!("a pattern of a puzzle of {cells} cells and {moves} moves"),
        }
    }

    /// `None` if the boards have no suitable layout.
    pub fn new(pattern: &Abstraction, budget: &Budget) -> Result<Option<Self>> {
        let (task, goals) = (&pattern.task, &pattern.goals[..]);
        let survey = Survey::new(task, goals);
        let layout =
            Factors::best(task, goals, &survey, &[Symmetry::identity(task)], Purpose::Searches, (None, 1), budget);
        let Some(layout) = layout.filter(|layout| layout.bytes * 2.0 <= budget.free_memory() as f64) else {
            return Ok(None);
        };
        let backwards = task.reversed();
        let blocks = Blocks::new(layout, &backwards, goals, budget)?;
        let Some(blocks) = blocks.filter(|blocks| blocks.len() <= PatternState::MOST_BLOCKS) else { return Ok(None) };
        let total = survey.most as u64;
        let geometry = Geometry::new(blocks, &backwards, goals, survey, budget)?;
        let length = 2 * geometry.blocks.len() * geometry.block_words;
        let identity = (fingerprint(&geometry, goals), length);
        // The sweep needs to own the geometry, and hands it back.
        let mut spare = Some(geometry);
        let depths = budget.table(&Self::name(pattern), identity, || {
            let mut table = Table::with_roots(spare.take().expect("a table is built once"), goals, budget)?;
            budget.expect(Some(total));
            let mut layers = vec![goals.len() as u64];
            if !sweep(&mut table, &mut layers, budget, |_, layers| Ok(layers.len() < PatternState::MOST_DEPTH))? {
                return Err(task::Error::limit("a pattern table is too deep"));
            }
            let (geometry, [zero, one, two]) = table.into_planes();
            let mut depths = Words::zeroed(length, budget)?;
            for (pair, ((zero, one), two)) in depths.as_chunks_mut().0.iter_mut().zip(zero.iter().zip(&*one).zip(&*two))
            {
                *pair = [!(zero | two), !(zero | one)];
            }
            spare = Some(geometry);
            Ok(depths)
        })?;
        Ok(spare.map(|geometry| Self { geometry, depths }))
    }

    /// `None` if `board` cannot reach a goal.
    pub fn state(&self, board: &[Piece]) -> Option<PatternState> {
        let Geometry { block_words, row_bits, task, .. } = &self.geometry;
        let place = self.geometry.place(board)?;
        let inside = place % (block_words * 64);
        let start = PatternState::new(place / (block_words * 64), inside / row_bits, inside % row_bits, 0);
        let residue = |state| self.residue(self.locate(state));
        let (mut state, mut depth) = (start, 0);
        while let Some(next) = (0..task.operators.len())
            .filter_map(|step| self.after(state, step))
            .find(|&next| residue(next) == (residue(state) + 2) % 3)
        {
            (state, depth) = (next, depth + 1);
        }
        (residue(start) < 3).then_some(start.with_depth(depth))
    }

    #[inline(always)]
    fn residue(&self, bit: usize) -> usize {
        let [low, high] = self.depths.as_chunks::<2>().0[bit / 64];
        (low >> (bit % 64) & 1 | (high >> (bit % 64) & 1) << 1) as usize
    }

    #[inline(always)]
    fn successors(&self, state: PatternState) -> usize {
        state.parts().0 * self.geometry.task.operators.len()
    }

    /// Asks for the memory that `after` will read.
    #[inline(always)]
    pub fn prepare(&self, state: PatternState, step: usize) {
        prefetch(&self.geometry.blocks.successors, self.successors(state) + step);
    }

    /// The state after a move, if that is legal. The depth is still the old one.
    #[inline(always)]
    pub fn after(&self, state: PatternState, step: usize) -> Option<PatternState> {
        let Columns::Narrow(narrow) = &self.geometry.columns else { return None };
        let Successor { block, actions } = self.geometry.blocks.successors[self.successors(state) + step];
        let (_, row, column) = state.parts();
        (block != Successor::ILLEGAL.block).then(
            #[inline(always)]
            || {
                let row = self.geometry.row_maps.get(actions[1] as usize)[row];
                let column = narrow.shuffles[actions[0] as usize][column];
                PatternState::new(block as usize, row as usize, column.into(), state.depth())
            },
        )
    }

    /// Where the depth of `state` is. It asks for that memory.
    #[inline(always)]
    pub fn locate(&self, state: PatternState) -> usize {
        let (block, row, column) = state.parts();
        let bit = block * self.geometry.block_words * 64 + row * self.geometry.row_bits + column;
        prefetch(&self.depths, bit / 64 * 2);
        bit
    }

    /// `state`, from `after`, with its own depth.
    #[inline(always)]
    pub fn settle(&self, state: PatternState, bit: usize) -> PatternState {
        let further = state.depth() as u32 + 1;
        state.with_depth((further - (further + 3 - self.residue(bit) as u32) % 3) as usize)
    }
}

/// Two geometries with the same moves between their bits, and the same goals, have the same table.
fn fingerprint(geometry: &Geometry, goals: &[Vec<Piece>]) -> u64 {
    let mut parts = vec![geometry.block_words as u64, geometry.row_bits as u64];
    parts.extend(goals.iter().filter_map(|goal| geometry.place(goal)).map(|place| place as u64));
    parts.push(XxHash3_64::oneshot(bytemuck::cast_slice(&geometry.blocks.successors)));
    parts.push(XxHash3_64::oneshot(bytemuck::cast_slice(geometry.row_maps.as_flattened())));
    if let Columns::Narrow(narrow) = &geometry.columns {
        parts.push(XxHash3_64::oneshot(narrow.shuffles.as_flattened()));
    }
    XxHash3_64::oneshot(bytemuck::cast_slice(&parts))
}
