//! Ever larger tables for one problem, and what each would cost.

use task::Result;

use super::additive::Additive;
use super::estimator::Estimator;
use super::partition::Partition;
use super::patterns::Patterns;
use super::selection::{Selection, Selector};
use crate::machine::Budget;
use crate::search::phases::CosetBound;
use crate::search::problem::Problem;
use crate::structure::Survey;
use crate::sweep::{PatternTable, TileTable};

const MOST_TABLE_BYTES: f64 = 1e9;
const FEWEST_TILES: usize = 3;
/// The most boards in a pattern of each tier.
const PATTERN_SIZES: [f64; 5] = [6e4, 6e5, 6e6, 1e8, 1.2e9];
/// The boards of a puzzle in which a table of cosets may do better than any patterns.
const COSET_BOARDS: std::ops::Range<f64> = 1e17..1e25;
/// To map a cached byte and check it.
const NANOSECONDS_PER_BYTE: f64 = 0.3;

enum Plan {
    Tiles(Partition),
    Patterns(Selection),
    Cosets,
}

pub(super) struct Tier {
    plan: Plan,
    /// On one thread. A table that is on disk costs little.
    pub nanoseconds: f64,
    pub is_cached: bool,
}

impl Tier {
    /// Those that fit in memory, the smallest first.
    pub fn all(problem: &Problem, budget: &Budget) -> Vec<Self> {
        let acts_large = budget.tuning().acts_large;
        let mut tiers: Vec<(Self, f64)> = match Partition::tiles(problem) {
            Some((slides, homes)) => {
                let fewest = if acts_large { 1 } else { FEWEST_TILES.min(homes.len()) };
                let tier = |size| Self::of_tiles(Partition::new(problem, &slides, &homes, size), budget);
                (fewest..=TileTable::MOST_TILES.min(homes.len())).map_while(tier).collect()
            }
            None => Selector::new(problem, budget).map_or(Vec::new(), |selector| {
                let mut last = 0.0;
                let sizes = if acts_large { [8.0, 30.0, 120.0, 1e3, 1e4] } else { PATTERN_SIZES };
                let is_larger = |selection: &Selection| {
                    let size: f64 = selection.patterns.iter().map(|pattern| pattern.size).fold(0.0, f64::max);
                    size > std::mem::replace(&mut last, size)
                };
                let selections = sizes.into_iter().map(|size| selector.select(problem, size)).filter(is_larger);
                selections.map(|selection| Self::of_patterns(selection, budget)).collect()
            }),
        };
        tiers.extend(Self::of_cosets(problem, budget));
        tiers.into_iter().filter(|&(_, bytes)| bytes <= budget.memory as f64 * 0.8).map(|(tier, _)| tier).collect()
    }

    /// With the most bytes that it takes at any time.
    fn of_tiles(partition: Partition, budget: &Budget) -> Option<(Self, f64)> {
        let (mut nanoseconds, mut bytes, mut for_building) = (0.0, 0.0, 0.0f64);
        let is_cached = partition
            .goals()
            .iter()
            .max_by_key(|goal| goal.tiles())
            .is_some_and(|goal| budget.has_table(&goal.name(&partition.graph)));
        for goal in partition.goals() {
            let (size, time) = Some(goal.cost(&partition.graph)).filter(|&(size, _)| size <= MOST_TABLE_BYTES)?;
            let is_cached = budget.has_table(&goal.name(&partition.graph));
            nanoseconds += if is_cached {
                size * NANOSECONDS_PER_BYTE + partition.graph.blocks(goal.tiles()) * 40.0
            } else {
                time
            };
            (bytes, for_building) = (bytes + size, for_building.max(if is_cached { 0.0 } else { size }));
        }
        Some((Self { plan: Plan::Tiles(partition), nanoseconds, is_cached }, bytes + for_building))
    }

    fn of_patterns(selection: Selection, budget: &Budget) -> (Self, f64) {
        let (mut nanoseconds, mut bytes) = (0.0, 0.0);
        for pattern in &selection.patterns {
            let is_cached = budget.has_table(&PatternTable::name(&pattern.abstraction));
            let moves = pattern.abstraction.task.operators.len() as f64;
            nanoseconds +=
                2e6 + moves * (pattern.size.powf(0.7) * 40.0 + if is_cached { 0.0 } else { pattern.size * 0.3 });
            bytes += pattern.size;
        }
        (Self { plan: Plan::Patterns(selection), nanoseconds, is_cached: false }, bytes)
    }

    /// Whether the puzzle has a subgroup that suits is only found out when it is built, so these are a cube's figures.
    fn of_cosets(problem: &Problem, budget: &Budget) -> Option<(Self, f64)> {
        let boards = || Survey::new(&problem.task, std::slice::from_ref(&problem.sample)).most;
        (problem.task.is_group() && (budget.tuning().acts_large || COSET_BOARDS.contains(&boards()))).then_some(())?;
        let is_cached = CosetBound::is_cached(problem, budget);
        Some((Self { plan: Plan::Cosets, nanoseconds: if is_cached { 1e8 } else { 3e9 }, is_cached }, 0.0))
    }

    /// `None` if its tables turn out not to suit the puzzle or not to fit.
    pub fn build(&self, problem: &Problem, budget: &Budget) -> Result<Option<Box<dyn Estimator>>> {
        let built = match &self.plan {
            Plan::Tiles(partition) => {
                Additive::new(problem, partition, budget).map(|tables| Some(Box::new(tables) as Box<dyn Estimator>))
            }
            Plan::Patterns(selection) => Patterns::new(&problem.task, selection, budget)
                .map(|tables| tables.map(|tables| Box::new(tables) as Box<dyn Estimator>)),
            Plan::Cosets => CosetBound::new(problem, budget).map(|it| it.map(|it| Box::new(it) as Box<dyn Estimator>)),
        };
        // Out of memory, but not out of time: the search goes on with what it has.
        built.or_else(|_| budget.check().map(|()| None))
    }
}
