//! Chooses the rows and columns of the blocks, by a rough model of what each choice costs.

use std::collections::BTreeSet;

use task::{Piece, Rearranging, arrangements};

use super::classes::{ClassSet, Classes, set_of};
use super::factor::{Factor, MOST_TUPLES, Varies};
use super::layout::{Purpose, sparse_cost};
use super::{narrow, short, subsets};
use crate::machine::{Budget, StoreChoice};
use crate::structure::{Survey, Symmetry};

/// One block's bitmap should stay in a core's own cache.
const MOST_BLOCK_BYTES: f64 = 256.0 * 1024.0;
/// What the tables beside the bitmaps may take before a layout is marked down for it.
const FREE_OVERHEAD: f64 = 40e6;

/// The factors of a puzzle's blocks, with what they are expected to cost.
#[derive(Clone)]
pub(super) struct Factors {
    pub classes: Classes,
    pub columns: Factor,
    pub rows: Factor,
    /// For each of the survey's parities, two classes that are merged because it tells their order.
    pub pairs: Vec<(usize, [usize; 2])>,
    /// Those that keep the factors and the pairs. The identity is first.
    pub symmetries: Vec<Symmetry>,
    /// Past this many blocks, they are too empty for the sparse store to be any worse.
    pub most_blocks: usize,
    pub purpose: Purpose,
    /// On one thread.
    pub nanoseconds: f64,
    pub bytes: f64,
}

struct Candidate {
    factor: Factor,
    /// About how many of its tuples can be reached in one block.
    filled: f64,
    /// Those that keep it, as a bit mask.
    symmetries: u128,
}

impl Factors {
    pub fn id(&self) -> u64 {
        id(&self.columns, &self.rows)
    }

    /// `wanted` is the `id` of those to find again.
    pub fn best(
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: &Survey,
        symmetries: &[Symmetry],
        purpose: Purpose,
        (wanted, ranks): (Option<u64>, usize),
        budget: &Budget,
    ) -> Option<Self> {
        let is_for_searches = purpose == Purpose::Searches;
        let contents = survey.orbits.contents(&roots[0]);
        let is_possible = survey.most < 1e18 && roots.iter().all(|root| survey.orbits.contents(root) == contents);
        let classes = Classes::new(task, &roots[0], survey)
            .filter(|_| is_possible && budget.tuning().store != Some(StoreChoice::Sparse))?;
        let all_symmetries = symmetries.len() as f64;
        // A relabelling twists each piece in its own way, which would tie the factors together.
        let symmetries = if task.has_twists() { &symmetries[..1] } else { symmetries };
        let images: Vec<_> = symmetries.iter().map(|symmetry| classes.images(symmetry, task)).collect();
        let keeping = |set: ClassSet| {
            set_of(
                (0..images.len())
                    .filter(|&index| set_of(classes.members(set).map(|class| images[index][class])) == set),
            )
        };

        let pairs = pairs(&classes, survey);
        let paired = set_of(pairs.iter().flat_map(|(_, pair)| *pair));
        let usable = pairs.iter().fold(keeping(0), |usable, (_, pair)| usable & keeping(set_of(*pair)));
        let fullness = |factor: &Factor| {
            let parts: BTreeSet<usize> =
                classes.members(factor.classes).map(|class| survey.mixing.of_cell[classes.list[class].home]).collect();
            parts
                .into_iter()
                .map(|part| survey.fullness[part][usize::from(factor.varies == Varies::Twist)])
                .product::<f64>()
        };
        let candidate = |factor: Factor| Candidate {
            filled: (factor.size * fullness(&factor)).max(1.0),
            symmetries: usable & keeping(factor.classes),
            factor,
        };
        let candidates: Vec<_> = factors(&classes, survey, paired).into_iter().map(candidate).collect();

        let model = Model {
            all_symmetries,
            boards: survey.most,
            moves: moves_per_board(task, &roots[0]),
            cells: task.cells() as f64,
            distinct_moves: task.operators.len() as f64,
        };
        let mut options = Vec::new();
        for columns in candidates.iter().filter(|columns| !is_for_searches || columns.factor.is_narrow()) {
            for rows in candidates.iter().filter(|rows| rows.factor.is_independent_of(&columns.factor)) {
                let usable = columns.symmetries & rows.symmetries;
                options
                    .extend(model.cost(columns, rows, usable.count_ones()).map(|cost| (cost, columns, rows, usable)));
            }
        }
        let free = budget.free_memory() as f64;
        if purpose == Purpose::Disk {
            options.iter_mut().for_each(|option| option.0.move_to_disk(free, ranks as f64, budget.threads as f64));
        }
        let badness = |cost: &Cost| if cost.bytes > free { 1e30 * cost.bytes } else { cost.nanoseconds * cost.waste };
        let (cost, columns, rows, usable) = match budget.tuning().store {
            _ if wanted.is_some() => {
                options.iter().find(|option| wanted == Some(id(&option.1.factor, &option.2.factor)))?
            }
            Some(StoreChoice::Dense(number)) => options.get(number % options.len().max(1))?,
            _ => options
                .iter()
                .filter(|option| is_for_searches || option.0.nanoseconds < model.sparse_cost())
                .min_by(|a, b| badness(&a.0).total_cmp(&badness(&b.0)))?,
        };
        let most_blocks = if budget.tuning().store.is_some() || wanted.is_some() {
            usize::MAX
        } else {
            (cost.blocks * (model.sparse_cost() / cost.nanoseconds).max(if is_for_searches { 4.0 } else { 1.0 }))
                as usize
                + 64
        };
        let usable: Vec<_> = (0..symmetries.len())
            .filter(|index| usable >> index & 1 == 1)
            .map(|index| symmetries[index].clone())
            .collect();
        Some(Self {
            columns: columns.factor.clone(),
            rows: rows.factor.clone(),
            symmetries: Symmetry::subgroup_within(&usable),
            classes,
            pairs,
            most_blocks,
            purpose,
            nanoseconds: cost.nanoseconds,
            bytes: cost.bytes,
        })
    }
}

fn id(columns: &Factor, rows: &Factor) -> u64 {
    let words = |factor: &Factor| [factor.varies as u64, factor.classes as u64, (factor.classes >> 64) as u64];
    crate::sweep::fingerprint([columns, rows].into_iter().flat_map(words))
}

fn pairs(classes: &Classes, survey: &Survey) -> Vec<(usize, [usize; 2])> {
    let pair = |part: usize| {
        let inside: Vec<usize> =
            (0..classes.list.len()).filter(|&class| survey.mixing.of_cell[classes.list[class].home] == part).collect();
        inside
            .windows(2)
            .rev()
            .map(|pair| [pair[0], pair[1]])
            .find(|&[a, b]| classes.list[a].twists == classes.list[b].twists)
    };
    survey.parities.iter().enumerate().filter_map(|(index, parity)| Some((index, pair(parity.part)?))).collect()
}

/// The factors worth weighing, the empty one included.
fn factors(classes: &Classes, survey: &Survey, paired: ClassSet) -> Vec<Factor> {
    let list = &classes.list;
    let mut sets = vec![0];
    // Only pieces that can take each other's places are worth merging. Holes stay, for the guards.
    let mut mergeable: Vec<usize> = classes.members(!paired).filter(|&class| !classes.is_hole(class)).collect();
    let family = |class: usize| (survey.mixing.of_cell[list[class].home], list[class].twists);
    mergeable.sort_by_key(|&class| (family(class), list[class].count));
    for family in mergeable.chunk_by(|&a, &b| family(a) == family(b)) {
        if family.len() <= 6 {
            let subset = |mask: usize| {
                set_of((0..family.len()).filter(|index| mask >> index & 1 == 1).map(|index| family[index]))
            };
            sets.extend((0..1usize << family.len()).filter(|mask| mask.count_ones() > 1).map(subset));
        } else {
            // Among many alike, any will do: a few from each end leave room for two factors.
            let is_near_an_end = |&(start, window): &(usize, &[usize])| {
                family.len() <= 12 || start == 0 || start + window.len() == family.len()
            };
            let windows = (2..=7).flat_map(|length| family.windows(length).enumerate()).filter(is_near_an_end);
            sets.extend(windows.map(|(_, window)| set_of(window.iter().copied())));
        }
    }
    let mut factors: Vec<Factor> =
        sets.into_iter().take(400).map(|set| Factor::new(Varies::Order, set, classes)).collect();

    // Twists go by whole orbits: each alone, and runs of them, for puzzles of many small orbits.
    let mut twisted: Vec<usize> = (0..list.len()).filter(|&class| list[class].twists > 1).collect();
    twisted.sort_by_key(|&class| (list[class].twists, list[class].orbit));
    for alike in twisted.chunk_by(|&a, &b| list[a].twists == list[b].twists) {
        let orbits: Vec<ClassSet> = alike
            .chunk_by(|&a, &b| list[a].orbit == list[b].orbit)
            .map(|orbit| set_of(orbit.iter().copied()))
            .collect();
        let runs = (1..=orbits.len().min(21)).flat_map(|length| orbits.windows(length)).take(200);
        factors.extend(runs.map(|run| Factor::new(Varies::Twist, run.iter().fold(0, |all, set| all | set), classes)));
    }
    factors
}

/// Roughly how many moves are legal on a board.
fn moves_per_board(task: &Rearranging, root: &[Piece]) -> f64 {
    let holes = root.iter().filter(|&&piece| piece == task::HOLE).count() as f64;
    (task.operators.len() as f64 * if task.is_group() { 1.0 } else { holes / root.len() as f64 }).max(1.0)
}

struct Model {
    /// The sparse store can use every one.
    all_symmetries: f64,
    boards: f64,
    moves: f64,
    distinct_moves: f64,
    cells: f64,
}

struct Cost {
    blocks: f64,
    nanoseconds: f64,
    bytes: f64,
    /// Above 1 where the layout takes more than three bits a board.
    waste: f64,
    block_bytes: f64,
    /// What it takes beside the bitmaps, at most.
    overhead: f64,
}

impl Cost {
    /// Every rank has all the tables. What memory is left decides how often the sources are read for each level.
    fn move_to_disk(&mut self, free: f64, ranks: f64, threads: f64) {
        let (level, tables) = (self.blocks * self.block_bytes, 0.75 * self.overhead);
        self.bytes = tables + (8.0 + 2.0 * threads) * self.block_bytes;
        let readings = (2.0 * level / ranks / (free - tables).max(self.block_bytes)).max(1.0);
        self.nanoseconds += level * Model::LAYERS * (1.0 + 0.3 * readings) + tables * 4.0 * (ranks - 1.0);
        self.waste = 1.0;
    }
}

/// The constants are nanoseconds, fitted to profiles. Only their proportions matter.
impl Model {
    /// How many layers a block typically takes part in.
    const LAYERS: f64 = 12.0;

    fn sparse_cost(&self) -> f64 {
        sparse_cost(self.boards * self.moves, self.all_symmetries)
    }

    fn cost(&self, columns: &Candidate, rows: &Candidate, symmetries: u32) -> Option<Cost> {
        let (filled, columns, rows) = (columns.filled * rows.filled, &columns.factor, &rows.factor);
        let is_narrow = columns.is_narrow();
        let row_bytes = if is_narrow { (columns.size / 8.0).ceil() } else { (columns.size / 64.0).ceil() * 8.0 };
        let block_bytes = (rows.size * row_bytes / 8.0).ceil() * 8.0;
        let is_binary = columns.varies == Varies::Order && columns.radix == 2 && columns.slots <= subsets::MOST_SLOTS;
        if !(is_narrow || is_binary)
            || rows.tuples() > MOST_TUPLES
            || (rows.size > 1.0 && block_bytes > MOST_BLOCK_BYTES)
        {
            return None;
        }
        let boards = self.boards / f64::from(symmetries);
        let blocks = (boards / filled).max(1.0);
        let edges = blocks * self.moves;
        let actions = |factor: &Factor| match factor.varies {
            Varies::Order => edges.min(arrangements(vec![1; factor.slots]) * f64::from(symmetries)),
            Varies::Twist => self.distinct_moves,
        };
        let entries =
            actions(rows) * rows.size + if is_narrow { actions(columns) * narrow::WIDEST as f64 } else { 0.0 };
        let setup = edges * (60.0 + self.cells * 3.0 + f64::from(symmetries) * 4.0) + entries * 4.0;
        let sweep = match is_narrow {
            true => edges * Self::LAYERS * (10.0 + rows.size * 0.7),
            false => {
                edges * Self::LAYERS * (50.0 + block_bytes * 0.3)
                    + boards
                        * self.moves
                        * if columns.slots <= short::MOST_SLOTS { 0.5 } else { columns.slots as f64 * 0.1 }
            }
        };
        let overhead = edges * 24.0
            + blocks * (self.cells + 70.0)
            + entries * 4.0
            + actions(columns) * (columns.slots as f64 + 8.0);
        let bytes = 3.0 * blocks * block_bytes + block_bytes + overhead;
        let waste = (bytes / (self.boards * 3.0 / 8.0 + FREE_OVERHEAD)).max(1.0).powi(4);
        (blocks < f64::from(u32::MAX) / 2.0).then_some(Cost {
            blocks,
            nanoseconds: setup + sweep,
            bytes,
            waste,
            block_bytes,
            overhead,
        })
    }
}
