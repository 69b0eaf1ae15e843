//! One census from beginning to end: its roots, the choice of a store, the sweep, and the samples.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use engine::Limits;
use engine::machine::{Budget, Reservation, StoreChoice};
use engine::search::{Attempt, Evidence, Miss, PegSearch, Planner, Route, symmetries_for_speed};
use engine::structure::{Automorphisms, Kept, Survey, Symmetry};
use engine::sweep::{BoardStore, Ends, Expander, Filter, Keys, Layers, Layout, Reach, Tallies, sweep};
use task::words::{bytes, counted, roughly};
use task::{Board, Error, ErrorKind, Jumping, Piece, Rearranging, Result, Setting, Statement, Task};

use super::{Census, CensusOptions};
use crate::Puzzle;
use crate::room::reserve_for_rules;
use crate::roots::Roots;

/// Fewer boards than this are swept before a table could be laid out.
const FEW_BOARDS: f64 = 2_000.0;
/// Children of so many cells in all are made in a moment.
const FEW_CELLS: u64 = 100_000_000;

pub(super) struct Run<'a> {
    pub puzzle: Cow<'a, Puzzle>,
    pub options: &'a CensusOptions,
    pub budget: &'a Budget,
    /// The board counted from. Without one the roots are the goals, and the moves are played backwards.
    pub from: Option<Board>,
    /// Some board with the right legend.
    pub model: Board,
    pub roots: Vec<Vec<Piece>>,
    /// Where the roots are only the goals that some board can reach.
    pub reach: Option<Reach>,
    /// The moves of the sweep.
    pub task: Task,
    pub statement: Arc<Statement>,
    pub census: Census,
    /// A way from the first of the hardest boards to a root, where the store could tell one.
    /// Chains that cannot be undone are not followed backwards, so with those it leads from the root to any of them.
    pub route: Option<Route>,
    _reservation: Reservation,
}

impl<'a> Run<'a> {
    pub fn new(puzzle: &'a Puzzle, options: &'a CensusOptions, budget: &'a Budget) -> Result<Self> {
        if options.paths && options.up_to_symmetry {
            return Err(Error::input("move sequences end on boards, not on classes of them")
                .with_advice("ask for {} or for {}, not both", [Setting::Paths, Setting::UpToSymmetry]));
        }
        let diameter = Error::input("a diameter is between any two boards of a whole component");
        if options.diameter && options.max_depth.is_some() {
            return Err(diameter.with_advice("leave out {}", [Setting::MaxDepth]));
        }
        if options.paths && options.team.size() > 1 {
            return Err(Error::input("move sequences are only counted in one process")
                .with_advice("leave out {}", [Setting::Paths]));
        }
        if options.paths && options.work_dir.is_some() {
            budget.note("move sequences are counted in memory, so the work folder is not used");
        }
        let roots = Roots::new(puzzle, options.from.as_ref(), budget)?;
        let single = roots.puzzle.single_task(&roots.model.legend);
        if options.diameter && (puzzle.rules.is_solitaire() || !(single.is_reversible() || single.is_group())) {
            return Err(diameter.with_help("these moves cannot be undone, so there is none"));
        }
        if options.to_goal && !roots.are_goals && options.up_to_symmetry {
            return Err(Error::input("symmetry is that of one board, and these are counted from all that are solved")
                .with_advice("ask for {} or for {}, not both", [Setting::ToGoal, Setting::UpToSymmetry]));
        }
        let roots = if options.to_goal { roots.to_goals(budget)? } else { roots };
        let Roots { puzzle, model, ends: Ends { boards: roots, reach }, are_goals } = roots;
        let from = (!are_goals).then(|| model.clone());
        let statement = Arc::new(puzzle.statement(&model.legend)?);
        let task = match statement.task.jumping().filter(|_| options.winning && statement.is_solitaire && !are_goals) {
            Some(jumps) => Task::clone(&jumps.ending_at(&puzzle.goal)),
            None => statement.task.clone(),
        };
        let task = if from.is_some() { task } else { task.reversed() };
        let _reservation = reserve_for_rules(task.operators.iter(), roots.len() * (4 * task.cells() + 48), budget)?;
        Ok(Self {
            puzzle,
            options,
            budget,
            from,
            model,
            roots,
            reach,
            task,
            statement,
            census: Census::empty(),
            route: None,
            _reservation,
        })
    }

    pub fn finish(&mut self) -> Result<Census> {
        let swept =
            match (self.statement.single.jumping().filter(|_| self.statement.is_solitaire), self.task.rearranging()) {
                _ if self.roots.is_empty() => self.nothing_wins(Miss::Unsolvable(Evidence::Exhausted)),
                _ if self.reach.is_some() => self.sweep_any(),
                (Some(jumps), _) => self.sweep_pegs(&jumps),
                (_, Some(task)) => self.sweep_arrangements(&task),
                _ => self.sweep_any(),
            };
        match swept {
            // A rank that stops must end the others.
            Err(error)
                if error.kind() == ErrorKind::Limit
                    && !self.census.depths.is_empty()
                    && self.options.team.size() == 1 =>
            {
                self.census.stopped = Some(error.message().to_owned())
            }
            other => other?,
        }
        // With `paths`, a layer is only finished once its sequences are counted.
        let depths = &mut self.census.depths;
        depths.truncate(self.census.minimal_trees.as_ref().map_or(usize::MAX, Vec::len));
        (self.census.states, self.census.max_depth) = (depths.iter().sum(), depths.len().saturating_sub(1));
        if self.options.to_goal && self.census.complete {
            self.census.dead = Some(self.reach.as_ref().map_or(0, |reach| reach.len - self.census.states));
        }
        self.census.fingerprint = format!("{:016x}", self.question());
        if self.options.team.leads() {
            self.census.path = self.sample_path()?;
        }
        Ok(std::mem::replace(&mut self.census, Census::empty()))
    }

    fn nothing_wins(&mut self, miss: Miss) -> Result<()> {
        if let Miss::Stopped(error, _) = miss {
            return Err(error);
        }
        self.census.complete = true;
        if self.options.paths {
            (self.census.minimal_trees, self.census.shortest_sequences) = (Some(Vec::new()), Some(Vec::new()));
        }
        Ok(())
    }

    /// It asks no fact of the task.
    fn sweep_any(&mut self) -> Result<()> {
        let (options, budget, task, root) = (self.options, self.budget, &self.task, &self.roots[0]);
        let keys = Keys::new(task, &self.roots);
        if options.up_to_symmetry && (self.reach.is_some() || self.roots.len() > 1) {
            return Err(several_roots());
        }
        if let Some(Reach { keys, filter, len }) = self.reach.clone() {
            return self.sweep_keys(keys, filter, len as f64);
        }
        let mut filter = None;
        if options.winning && self.from.is_some() {
            let ends = Ends::reached_from(root, task, &self.puzzle.goal, budget)?;
            if ends.boards.is_empty() {
                return self.nothing_wins(Miss::Unsolvable(Evidence::Exhausted));
            }
            filter = (!task.is_reversible()).then(|| ends.winning(task, budget)).transpose()?;
        }
        let keys = match (options.up_to_symmetry, &filter) {
            (true, Some(_)) => {
                return Err(Error::input("a symmetry of the start need not keep the boards that can be solved")
                    .with_advice("ask for {} or for {}, not both", [Setting::Winning, Setting::UpToSymmetry]));
            }
            (true, None) => {
                let group = Automorphisms::find(task, keys.domains(), Kept::Board(root), budget)?.whole_group()?;
                keys.with_classes(&group, task, budget)?
            }
            // A symmetry need not take a move that has two names to another that has.
            (false, None) if self.roots.len() == 1 && (task.is_simple || !options.paths) => {
                keys.with_symmetry_of(root, task, budget)?
            }
            _ => keys,
        };
        self.sweep_keys(Arc::new(keys), filter, f64::MAX)
    }

    /// `most` is a bound on the number of boards.
    fn sweep_keys(&mut self, keys: Arc<Keys>, filter: Option<Filter>, most: f64) -> Result<()> {
        if self.uses_files() {
            return self.open_shelf()?.map_or(Ok(()), |shelf| self.save_sparse(shelf, keys, filter, (0.0, most)));
        }
        self.sweep_sparse(keys, filter, u64::MAX).map(drop)
    }

    fn sweep_pegs(&mut self, jumps: &Jumping) -> Result<()> {
        let (budget, start, statement) = (self.budget, self.roots[0].clone(), Arc::clone(&self.statement));
        let search = PegSearch::new(&statement, jumps, &start, budget);
        let keys = match self.options.up_to_symmetry {
            true => {
                Arc::new(Keys::new(&self.task, &self.roots).with_classes(&search.symmetries(), &self.task, budget)?)
            }
            false => search.keys()?,
        };
        if self.options.winning && self.uses_files() {
            budget.note("the winning boards are first found in memory");
        }
        let filter = match self.options.winning.then(|| search.winning(&keys)) {
            Some(Ok(winning)) => Some(search.filter(Arc::new(winning))),
            Some(Err(miss)) => return self.nothing_wins(miss),
            None => None,
        };
        // Jumps keep the position class, and a board usually has 16.
        self.sweep_keys(keys, filter, 2f64.powi(self.puzzle.cells() as i32 - 4))
    }

    fn sweep_arrangements(&mut self, task: &Rearranging) -> Result<()> {
        let (options, budget) = (self.options, self.budget);
        // Repeating a move undoes it, so either every board from here wins or none does.
        if let Some(board) = self.from.as_ref().filter(|_| options.winning) {
            let mut planner = Planner::new(Arc::clone(&self.statement), &board.cells, &Default::default(), budget);
            if let Err(miss) = planner.check(&mut Attempt::new(&planner.simplified(&board.cells)), budget) {
                return self.nothing_wins(miss);
            }
        }
        let survey = Survey::new(task, &self.roots);
        let total = survey.total().filter(|_| !options.up_to_symmetry);
        if self.uses_files() { self.save_arrangements(task, survey) } else { self.sweep_in_memory(task, survey) }?;
        let total = total.or_else(|| self.total_by_components());
        match total.filter(|_| self.census.complete).map(|total| (total, self.census.depths.iter().sum::<u64>())) {
            Some((total, states)) if total != states => Err(Error::system(format!(
                "the census found {}, but the group has {}, so it is withheld",
                counted(states, "board"),
                roughly(total as f64)
            ))
            .with_help("this is a fault in movespace or in the machine's memory; please report it")),
            Some(_) if self.uses_files() => {
                budget.note("the total is the one that the group gives");
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// After a long census on disk, a second of group theory is worth trying where the survey gave up.
    fn total_by_components(&self) -> Option<u64> {
        let is_whole = self.census.complete && self.from.is_none() && !self.options.up_to_symmetry;
        let limits = (is_whole && self.uses_files() && self.options.team.size() == 1)
            .then(|| Limits::default().memory(self.budget.memory).threads(1).time(Duration::from_secs(1)))?;
        self.puzzle.components(&limits).ok()?.reachable?.try_into().ok()
    }

    /// A bound on the boards that the sweep will meet.
    pub fn most_boards(&self, survey: &Survey) -> f64 {
        let sequences = |depth| self.roots.len() as f64 * (self.task.operators.len() as f64).powf(depth as f64);
        survey.most.min(self.options.max_depth.map_or(f64::MAX, sequences))
    }

    fn sweep_in_memory(&mut self, task: &Rearranging, survey: Survey) -> Result<()> {
        let (options, budget, boards) = (self.options, self.budget, self.most_boards(&survey));
        let symmetries = self.symmetries(task, boards)?;
        let is_small = survey.most < FEW_BOARDS && budget.tuning().store.is_none();
        let layout = (!is_small).then(|| self.layout(task, &survey, &symmetries)).flatten();
        self.refuse_if_hopeless(&survey, layout.as_ref(), symmetries.len())?;
        let total = (options.max_depth.is_none() && !options.up_to_symmetry && survey.most < 1e18)
            .then_some(survey.most as u64);
        budget.expect(total);

        if let Some(layout) = layout.filter(|layout| layout.bytes <= budget.memory as f64) {
            // The first layers may be all that is asked for, and a table would cost far more than they do.
            if options.max_depth.is_some() && !matches!(budget.tuning().store, Some(StoreChoice::Dense(_))) {
                let keys = self.keys(task, &symmetries, Some(0.0))?;
                let worth =
                    layout.nanoseconds / 40.0 / self.task.operators.len().max(1) as f64 * keys.symmetries() as f64;
                if self.sweep_sparse(keys, None, worth as u64).or_else(|_| budget.check().map(|()| false))? {
                    return Ok(());
                }
            }
            budget.expect(total);
            if self.sweep_dense(layout, task, survey, &symmetries)? {
                return Ok(());
            }
        }
        let keys = self.keys(task, &symmetries, Some(boards))?;
        self.sweep_sparse(keys, None, u64::MAX).map(drop)
    }

    /// For a sweep of at most so many `boards`.
    pub fn symmetries(&self, task: &Rearranging, boards: f64) -> Result<Vec<Symmetry>> {
        if !self.options.up_to_symmetry {
            // A symmetry need not take a move that has two names to another that has.
            if self.options.paths && task.has_repeats() {
                return Ok(vec![Symmetry::identity(task)]);
            }
            return Ok(symmetries_for_speed(task, &self.roots, boards, self.budget));
        }
        let [root] = &self.roots[..] else { return Err(several_roots()) };
        Symmetry::all_of_moves(task, root)
    }

    fn refuse_if_hopeless(&self, survey: &Survey, layout: Option<&Layout>, symmetries: usize) -> Result<()> {
        let memory = self.budget.memory as f64;
        // Where no table fits, the sparse store needs this much unless there are hundreds of layers.
        let least_bytes = survey.least / symmetries as f64 * 0.75;
        if self.options.max_depth.is_some()
            || least_bytes <= memory
            || layout.is_some_and(|layout| layout.bytes <= memory)
        {
            return Ok(());
        }
        let at_least = if survey.most > survey.least * 1.000_001 { "at least " } else { "" };
        let (boards, need) = match layout {
            Some(layout) if at_least.is_empty() => (roughly(survey.least), format!("about {}", bytes(layout.bytes))),
            _ => (
                format!("{at_least}{}", roughly(survey.least)),
                format!(
                    "more than {}",
                    bytes(
                        layout
                            .map_or(least_bytes, |layout| least_bytes.min(layout.bytes * survey.least / survey.most))
                            .min(1e18)
                    )
                ),
            ),
        };
        Err(Error::limit(format!(
            "this puzzle has {boards} boards, which need {need} of memory; the limit is {}",
            bytes(memory)
        ))
        .with_advice(
            "count the first layers with {}, allow more with {}, or use the disk with {}",
            [Setting::MaxDepth, Setting::Memory, Setting::WorkDir],
        ))
    }

    /// `boards` is how many there may be in memory. It is `None` on disk.
    pub fn keys(&self, task: &Rearranging, symmetries: &[Symmetry], boards: Option<f64>) -> Result<Arc<Keys>> {
        let (budget, keys) = (self.budget, Keys::new(task, &self.roots));
        // Inversion halves the layers but not the moves made, so it only pays where memory may run out.
        let is_tight = boards.is_some_and(|boards| {
            boards / symmetries.len() as f64 * keys.words() as f64 * 16.0 > budget.memory as f64
                || budget.tuning().store.is_some()
        });
        let keys = match &self.roots[..] {
            _ if self.options.up_to_symmetry => keys.with_classes(symmetries, task, budget),
            [root] if is_tight && !self.options.paths && budget.uses_symmetry() => {
                keys.with_symmetry_and_inversion(symmetries, task, root, budget)
            }
            _ => keys.with_symmetry(symmetries, task, budget),
        };
        keys.map(Arc::new)
    }

    pub fn describe(&mut self, store: &str, symmetries: usize) {
        let symmetry = if symmetries > 1 { format!(", {symmetries}-fold symmetry") } else { String::new() };
        self.census.method = format!(
            "{store}{symmetry}, {}, {}",
            self.budget.instructions.name(),
            counted(self.budget.threads, "thread")
        );
        if self.options.team.size() > 1 {
            self.census.method += &format!(" on each of {} ranks", self.options.team.size());
        }
    }

    /// Samples the last layer. If `max_depth` ended the sweep where it may have been about to end
    /// anyway, looks one layer further to tell.
    pub fn conclude(&mut self, store: &mut impl BoardStore) -> Result<()> {
        let boards = store.sample(self.options.hardest, self.budget)?;
        self.conclude_with(boards, store)
    }

    pub fn conclude_with(&mut self, boards: Vec<Vec<Piece>>, store: &mut impl BoardStore) -> Result<()> {
        self.census.hardest = boards.into_iter().map(|cells| self.model.with_cells(cells)).collect();
        let may_be_last = match self.census.depths[..] {
            [.., before, last] => {
                last <= before.max(
                    (FEW_BOARDS as u64).min(FEW_CELLS / (self.task.operators.len() * self.task.cells()).max(1) as u64),
                )
            }
            _ => true,
        };
        if may_be_last && !self.census.complete {
            self.census.complete = match store.advance(self.budget) {
                Err(error) if error.kind() == ErrorKind::Limit && self.options.team.size() == 1 => false,
                count => count? == 0,
            };
        }
        Ok(())
    }

    /// Returns false if it gave up, on passing `most` boards.
    fn sweep_sparse(&mut self, keys: Arc<Keys>, filter: Option<Filter>, most: u64) -> Result<bool> {
        self.describe("hashed layers", keys.symmetries());
        let (budget, last) = (self.budget, self.options.max_depth.unwrap_or(usize::MAX));
        let expander = Expander::new(self.task.clone(), Arc::clone(&keys), budget)?;
        let backwards = self.options.paths.then(|| expander.reversed(budget)).transpose()?;
        let mut layers = Layers::new(expander, &self.roots, false, budget)?.with_filter(filter);
        let Census { depths, minimal_trees, shortest_sequences, complete, .. } = &mut self.census;
        (*depths, *minimal_trees, *shortest_sequences) = (vec![layers.last().boards(&keys, budget)?], None, None);
        let mut tallies: Option<Tallies> = None;
        let goes_on = |layers: &Layers, depths: &[u64]| {
            if let Some(backwards) = &backwards {
                let next = match &tallies {
                    Some(tallies) => {
                        tallies.pull(&layers.layers[layers.depth() - 1], layers.last(), backwards, |_| false, budget)?
                    }
                    None => Tallies::ones(layers.last(), &keys, budget)?,
                };
                minimal_trees.get_or_insert_default().push(next.links);
                shortest_sequences.get_or_insert_default().push(next.total.clone());
                tallies = Some(next);
            }
            Ok(depths.len() <= last && depths.iter().rev().take(64).sum::<u64>() <= most)
        };
        *complete = sweep(&mut layers, depths, budget, goes_on)?;
        let is_done = *complete || depths.len() > last;
        if is_done {
            self.conclude(&mut layers)?;
            layers.layers.truncate(self.census.depths.len());
            let board = self.census.hardest.first().filter(|_| layers.layers[0].len() > 0);
            self.route = board.and_then(|board| match self.task.has_one_way_chains() {
                true => Route::outwards(layers, &self.roots[0], budget).ok(),
                false => Route::back(layers, &board.cells, budget).ok(),
            });
        }
        Ok(is_done)
    }
}

fn several_roots() -> Error {
    Error::input("symmetry is that of one board, and this goal accepts several")
        .with_advice("name a board to count from, or leave out {}", [Setting::UpToSymmetry])
}
