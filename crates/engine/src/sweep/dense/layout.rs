//! How to divide a puzzle's boards into blocks: by factors, or else by cosets.

use task::{Piece, Rearranging};

use super::cosets::Subgroups;
use super::factors::Factors;
use crate::machine::{Budget, StoreChoice};
use crate::structure::{Survey, Symmetry};

/// Cosets use no symmetry, and what they cost is the better known. They are only weighed where they may be so many times
/// quicker than factors.
const LEAST_GAIN: f64 = 2.0;

pub struct Layout {
    pub(super) division: Division,
    /// On one thread.
    pub nanoseconds: f64,
    pub bytes: f64,
}

pub(super) enum Division {
    Factors(Factors),
    Cosets(Subgroups),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Memory,
    /// In memory, and with the move sequences counted.
    Paths,
    /// A search will follow single boards through it.
    Searches,
    /// Only a few of its blocks are in memory at once.
    Disk,
}

/// The nanoseconds for the sparse store to make so many children.
pub(super) fn sparse_cost(children: f64, symmetries: f64) -> f64 {
    children * (25.0 / symmetries + 4.0)
}

impl Layout {
    /// The most symmetries that a layout can use.
    pub const MOST_SYMMETRIES: usize = 128;

    /// The fastest layout that fits in memory, or else the smallest. `None` if none beats the sparse store.
    pub fn choose(
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: &Survey,
        symmetries: &[Symmetry],
        budget: &Budget,
    ) -> Option<Self> {
        Self::best(task, roots, survey, symmetries, Purpose::Memory, (None, 1), budget)
    }

    /// Like `choose`, for a table that [counts paths](super::Table::count_paths).
    pub fn for_paths(
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: &Survey,
        symmetries: &[Symmetry],
        budget: &Budget,
    ) -> Option<Self> {
        Self::best(task, roots, survey, symmetries, Purpose::Paths, (None, 1), budget)
    }

    /// Like `choose`, for bitmaps on disk. `saved` has the `id` of the layout to find again, and the number of ranks.
    pub fn for_disk(
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: &Survey,
        symmetries: &[Symmetry],
        saved: (Option<u64>, usize),
        budget: &Budget,
    ) -> Option<Self> {
        Self::best(task, roots, survey, symmetries, Purpose::Disk, saved, budget)
    }

    pub fn id(&self) -> u64 {
        match &self.division {
            Division::Factors(factors) => factors.id(),
            Division::Cosets(subgroups) => subgroups.id(),
        }
    }

    /// How many boards a bit stands for, at most.
    pub fn symmetries(&self) -> usize {
        if let Division::Factors(factors) = &self.division { factors.symmetries.len() } else { 1 }
    }

    /// For people.
    pub fn name(&self) -> &'static str {
        if matches!(self.division, Division::Cosets(_)) { "ranked cosets" } else { "ranked bitmaps" }
    }

    fn best(
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: &Survey,
        symmetries: &[Symmetry],
        purpose: Purpose,
        saved: (Option<u64>, usize),
        budget: &Budget,
    ) -> Option<Self> {
        let factors = Factors::best(task, roots, survey, symmetries, purpose, saved, budget).map(|it| Self {
            nanoseconds: it.nanoseconds,
            bytes: it.bytes,
            division: Division::Factors(it),
        });
        let sparse = sparse_cost(survey.most * task.operators.len() as f64, symmetries.len() as f64);
        let most = match (budget.tuning().store, &factors) {
            (_, Some(_)) if saved.0.is_some() => 0.0,
            _ if saved.0.is_some() => f64::MAX,
            (Some(StoreChoice::Dense(number)), _) if number % 3 == 2 => f64::MAX,
            (Some(_), _) => 0.0,
            (_, Some(factors)) if factors.bytes <= budget.free_memory() as f64 => factors.nanoseconds / LEAST_GAIN,
            _ => sparse,
        };
        let cosets = Subgroups::best(task, roots, survey, (most, purpose, saved.0), budget);
        let is_roomier =
            |own: &Self| factors.as_ref().is_none_or(|it| own.bytes <= it.bytes.max(budget.free_memory() as f64));
        cosets.filter(is_roomier).or(factors)
    }
}
