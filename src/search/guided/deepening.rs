//! One round of IDA*: a depth-first search for a solution of a given length.
//!
//! It goes down with a batch of nodes at a time, but keeps them in move order, and so do the
//! threads. The solution that it finds is therefore the first, however it is run.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::estimator::{Brood, Candidate, Estimator};
use super::pruning::Pruning;
use crate::Result;
use crate::machine::Budget;
use crate::model::Piece;
use crate::search::problem::Problem;

/// About how many moves are tried in a batch. More hide the wait for memory, but run past the solution.
const BATCH: usize = 96;
/// Boards of many cells go down a few at a time, or the levels of a deep search would fill the memory.
const MOST_BATCH_WORDS: usize = 1 << 12;
const TASKS_PER_THREAD: usize = 256;
/// How long a thread works before it reports and looks at the limits.
const NANOSECONDS_PER_REPORT: f64 = 100_000.0;

/// How a round ended.
pub(super) enum Round {
    Found(Vec<usize>),
    /// No solution is shorter than this, if there is any at all.
    Missed(Option<usize>),
    /// It has tried as many moves as it was allowed to.
    Paused,
}

#[derive(Default)]
pub(super) struct Counters {
    pub expanded: AtomicU64,
    pub tried: AtomicU64,
    pub held: AtomicU64,
}

pub(super) struct Deepening<'a> {
    pub problem: &'a Problem,
    pub estimator: &'a dyn Estimator,
    pub pruning: &'a Pruning,
    pub board: &'a [Piece],
    /// No solution may be shorter.
    pub length: usize,
    pub most_tried: u64,
    pub counters: &'a Counters,
    pub budget: &'a Budget,
}

/// The nodes that a search holds at each depth, and how many of each it has gone down from.
#[derive(Clone, Default)]
struct Stack {
    levels: Vec<(Brood, usize)>,
    scratch: Vec<u64>,
    /// The least by which a node that was dropped is too far from the goal.
    excess: Option<usize>,
    /// Not yet reported.
    expanded: u64,
    tried: u64,
    held: u64,
}

impl Stack {
    fn exceeds_by(&mut self, excess: usize) {
        self.excess = Some(self.excess.map_or(excess, |least| least.min(excess)));
    }

    fn moves(&self, depth: usize, mut node: usize) -> Vec<usize> {
        let mut moves = vec![0; depth];
        for (step, (brood, _)) in moves.iter_mut().zip(&self.levels[1..]).rev() {
            (*step, node) = (brood.candidates[node].step as usize, brood.candidates[node].parent as usize);
        }
        moves
    }
}

impl Deepening<'_> {
    /// `node` is the estimator's for the board.
    pub fn run(&self, node: Vec<u64>, threads: usize) -> Result<Round> {
        let root = Candidate { parent: 0, step: 0, state: self.pruning.start(self.board).unwrap_or(0) };
        let mut top = Stack { levels: vec![(Brood { candidates: vec![root], nodes: node }, 0)], ..Stack::default() };
        let enough = self.budget.grain(TASKS_PER_THREAD).min(self.batch_nodes() * 8) * threads;
        let (mut depth, mut count) = (0, 1);
        while threads > 1 && depth < self.length && (1..enough).contains(&count) {
            count = self.expand(&mut top, depth, 0..count);
            depth += 1;
        }
        self.report(&mut top)?;
        let (next, solved) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let work = |_| {
            let mut stack = top.clone();
            let mut found = None;
            while let Some(task) =
                Some(next.fetch_add(1, Relaxed)).filter(|&task| task < count.min(solved.load(Relaxed)))
            {
                match self.descend(&mut stack, depth, task, || solved.load(Relaxed) < task)? {
                    Round::Missed(_) => continue,
                    round => found = Some((task, round)),
                }
                solved.fetch_min(task, Relaxed);
            }
            self.report(&mut stack)?;
            Ok((found, stack))
        };
        let (found, stacks): (Vec<_>, Vec<_>) = self.budget.map(0..threads, work)?.into_iter().unzip();
        self.counters.held.fetch_max(stacks.iter().map(|stack| stack.held).sum(), Relaxed);
        let excess = stacks.iter().filter_map(|stack| stack.excess).min();
        let first = found.into_iter().flatten().min_by_key(|(task, _)| *task);
        Ok(first.map_or(Round::Missed(excess.map(|excess| self.length + excess)), |(_, round)| round))
    }

    fn batch_nodes(&self) -> usize {
        (MOST_BATCH_WORDS / self.estimator.words()).max(1)
    }

    /// Searches below one node at depth `top`.
    fn descend(&self, stack: &mut Stack, top: usize, node: usize, is_overtaken: impl Fn() -> bool) -> Result<Round> {
        let (between_reports, batch_nodes) =
            ((NANOSECONDS_PER_REPORT / self.estimator.nanoseconds()) as u64, self.batch_nodes());
        let mut depth = top;
        stack.levels[top].1 = node;
        loop {
            let (brood, done) = &mut stack.levels[depth];
            let (first, end) = (*done, if depth == top { node + 1 } else { brood.candidates.len() });
            if first == end {
                if depth == top {
                    return Ok(Round::Missed(None));
                }
                depth -= 1;
            } else if depth == self.length {
                // An estimate of 0 proves nothing, so the plain rules have the last word.
                *done += 1;
                let moves = stack.moves(depth, first);
                if self.problem.puzzle.goal.accepts(&self.problem.play(self.board, &moves)) {
                    return Ok(Round::Found(moves));
                }
                stack.tried += depth as u64;
                stack.exceeds_by(1);
            } else {
                // A few nodes left over would make a poor batch, so they join this one.
                let size = (BATCH / self.pruning.choices(brood.candidates[first].state).len().max(3))
                    .clamp(1, batch_nodes)
                    .max(batch_nodes.min(24));
                *done = if end - first <= size * 3 / 2 { end } else { first + size };
                let batch = first..*done;
                depth += usize::from(self.expand(stack, depth, batch) > 0);
            }
            if stack.tried > between_reports {
                let held: usize = stack.levels[..=depth].iter().map(|(brood, _)| brood.candidates.len()).sum();
                stack.held = stack.held.max(held as u64);
                if self.report(stack)? > self.most_tried || is_overtaken() {
                    return Ok(Round::Paused);
                }
            }
        }
    }

    /// Fills the level below `depth` with the children of a batch, and counts them.
    fn expand(&self, stack: &mut Stack, depth: usize, batch: Range<usize>) -> usize {
        if stack.levels.len() == depth + 1 {
            stack.levels.push(Default::default());
            stack.held = stack.held.max(stack.levels.iter().map(|(brood, _)| brood.candidates.len() as u64).sum());
        }
        let (above, below) = stack.levels.split_at_mut(depth + 1);
        let (parents, (children, done)) = (&above[depth].0, &mut below[0]);
        children.candidates.clear();
        for parent in batch.clone() {
            let choices = self.pruning.choices(parents.candidates[parent].state).iter();
            children.candidates.extend(choices.map(|choice| Candidate {
                parent: parent as u32,
                step: choice.step,
                state: choice.state,
            }));
        }
        stack.expanded += batch.len() as u64;
        stack.tried += children.candidates.len() as u64 + 1;
        let most = self.length - depth - 1;
        let least = self.estimator.expand(&parents.nodes, most, children, &mut stack.scratch);
        let count = children.candidates.len();
        *done = 0;
        if least != usize::MAX {
            stack.exceeds_by(least - most);
        }
        count
    }

    /// Returns how many moves all the threads have tried.
    fn report(&self, stack: &mut Stack) -> Result<u64> {
        let (expanded, tried) = (std::mem::take(&mut stack.expanded), std::mem::take(&mut stack.tried));
        self.counters.expanded.fetch_add(expanded, Relaxed);
        self.budget.report(expanded);
        self.budget.check()?;
        Ok(self.counters.tried.fetch_add(tried, Relaxed) + tried)
    }
}
