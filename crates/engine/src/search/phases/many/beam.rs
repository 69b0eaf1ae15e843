//! A beam search through one phase, from many partial solutions to many longer ones.
//!
//! It is told the length to reach, and keeps the boards that are likeliest to end the phase in the moves that are left,
//! and some others by luck. A beam that just kept the nearest would fill up with boards that look nearly done and are
//! not, such as a cube with two edges flipped.

use std::ops::Range;

use fastrand::Rng;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use task::{Piece, Result};

use super::odds::{HOPELESS, UNIT};
use super::tables::Places;
use super::{ManyPhases, Phase};
use crate::machine::Budget;
use crate::search::phases::turns::Set;

const NODES_PER_WORK_ITEM: usize = 256;
/// Half of the boards have so much taken off their score for each table, a quarter twice that, and so on.
const LUCK: f64 = 0.15 * UNIT;

/// A board, and the turns that have led to it.
pub struct Partial {
    pub board: Vec<Piece>,
    pub path: Vec<usize>,
    pub length: usize,
}

/// A board that may be kept: one that the phase starts from, or else the child of one that was kept.
#[derive(Clone, Copy)]
struct Node {
    score: u32,
    /// Its number among the starts, or that of its parent in its level.
    source: u32,
    /// Among the turns of the phase.
    turn: Option<u8>,
}

/// The boards with one number of moves left.
#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    places: Vec<Places>,
}

pub struct Beam<'a> {
    pub phases: &'a ManyPhases,
    pub phase: &'a Phase,
    pub starts: &'a [(Partial, Places)],
    pub width: usize,
    pub budget: &'a Budget,
}

impl Beam<'_> {
    /// The most bytes that it takes for each board of its width.
    pub fn bytes_per_board(phase: &Phase, places: &[u16]) -> usize {
        let node = size_of::<Node>();
        4 * phase.turns.len() * node + phase.odds.longest() * node + 4 * (size_of_val(places) + 40)
    }

    /// The turn that led to a node, among those of the puzzle.
    fn turn(&self, node: &Node) -> Option<usize> {
        node.turn.map(|turn| self.phase.turns[usize::from(turn)])
    }

    fn with_luck(&self, score: u32, random: &mut Rng) -> u32 {
        let (step, bits) = (LUCK as u32 * self.phase.tables.len() as u32, random.u32(..));
        score + step * (16 - bits.leading_zeros().min(16)) + step * (bits & 0xFF) / 256
    }

    /// The children of some `nodes` of a level, by the moves that they have left.
    fn children(&self, level: &Level, nodes: Range<usize>, left: usize, mut random: Rng) -> Vec<Vec<Node>> {
        let (Phase { turns: own, tables, odds, .. }, turns) = (self.phase, &self.phases.turns);
        let lefts: Vec<usize> = own.iter().map(|&turn| left.saturating_sub(turns.cost(turn))).collect();
        let fitting: Set = own.iter().filter(|&&turn| turns.cost(turn) <= left).map(|turn| 1 << turn).sum();
        let (mut scores, mut scratch, mut children) = (vec![0; own.len()], vec![0; own.len()], vec![Vec::new(); left]);
        for index in nodes {
            let node = &level.nodes[index];
            let last = self.turn(node).or_else(|| self.starts[node.source as usize].0.path.last().copied());
            let allowed = fitting & last.map_or(Set::MAX, |last| turns.all[last].followers);
            odds.scores_after(tables, &level.places[index], &lefts, &mut scores, &mut scratch);
            for (turn, &score) in scores.iter().enumerate() {
                if allowed >> own[turn] & 1 == 1 && score < HOPELESS {
                    let score = self.with_luck(score, &mut random);
                    children[lefts[turn]].push(Node { score, source: index as u32, turn: Some(turn as u8) });
                }
            }
        }
        children
    }

    /// Keeps the best nodes of a level, and works out their boards. Returns those that every table has at the end.
    fn settle(&self, levels: &mut [Level], left: usize) -> Result<Vec<usize>> {
        let (nodes, tables) = (&mut levels[left].nodes, &self.phase.tables);
        if nodes.len() > self.width {
            nodes.select_nth_unstable_by_key(self.width, |node| node.score);
            nodes.truncate(self.width);
            nodes.shrink_to_fit();
        }
        let places = |node: &Node| match node.turn.zip(self.turn(node)) {
            Some((own, turn)) => {
                let parent = &levels[left + self.phases.turns.cost(turn)].places[node.source as usize];
                tables.motion.after(parent, own.into())
            }
            None => self.starts[node.source as usize].1.clone(),
        };
        let judged = |places: Places| {
            let is_home = tables.distances(&places).all(|distance| distance == 0);
            (is_home, places)
        };
        let made = self.budget.map(levels[left].nodes.chunks(NODES_PER_WORK_ITEM), |nodes| {
            Ok(nodes.iter().map(places).map(judged).collect::<Vec<_>>())
        })?;
        let (are_home, places): (Vec<bool>, _) = made.into_iter().flatten().unzip();
        levels[left].places = places;
        let dearest = self.phase.turns.iter().map(|&turn| self.phases.turns.cost(turn)).max().unwrap_or(1);
        levels.iter_mut().skip(left + dearest).for_each(|level| level.places = Vec::new());
        Ok((0..are_home.len()).filter(|&index| are_home[index]).collect())
    }

    /// The board of a node and the way to it, if it has got into the next subgroup. The tables cannot always tell,
    /// since a few pieces do not show a parity.
    fn ending(&self, levels: &[Level], mut left: usize, index: usize) -> Option<(Vec<Piece>, Vec<usize>)> {
        let ManyPhases { problem, turns, .. } = self.phases;
        let (mut path, mut node) = (Vec::new(), &levels[left].nodes[index]);
        while let Some(turn) = self.turn(node) {
            path.insert(0, turn);
            left += turns.cost(turn);
            node = &levels[left].nodes[node.source as usize];
        }
        let start = &self.starts[node.source as usize].0;
        let board = turns.play(&start.board, &path, &problem.task.twists_by_kind);
        self.phase.ends.has(&board, self.budget).then(|| (board, [&start.path[..], &path].concat()))
    }

    /// Up to about so many `wanted` ways to end the phase within `length`, and the nodes expanded.
    pub fn run(&self, length: usize, wanted: usize) -> Result<(Vec<Partial>, u64)> {
        let (Phase { tables, odds, .. }, budget) = (self.phase, self.budget);
        let mut levels: Vec<Level> = (0..=odds.longest()).map(|_| Level::default()).collect();
        let mut random = Rng::with_seed((length + self.width) as u64);
        for (index, (start, places)) in self.starts.iter().enumerate() {
            if let Some(left) = length.checked_sub(start.length) {
                let score = self.with_luck(odds.score(tables, places, left), &mut random);
                levels[left].nodes.push(Node { score, source: index as u32, turn: None });
            }
        }
        let (mut endings, mut expanded) = (IndexMap::<_, _, FxBuildHasher>::default(), 0);
        for left in (0..levels.len()).rev() {
            for batch in self.settle(&mut levels, left)?.chunks(wanted.max(NODES_PER_WORK_ITEM)) {
                if endings.len() < wanted {
                    let ended = budget.map(batch.iter(), |&index| Ok(self.ending(&levels, left, index)))?;
                    ended.into_iter().flatten().for_each(|(board, path)| _ = endings.entry(board).or_insert(path));
                }
            }
            if endings.len() >= wanted {
                break;
            }
            let count = levels[left].nodes.len();
            let work_item = |first: usize| (first..count.min(first + NODES_PER_WORK_ITEM), random.fork());
            let work_items = (0..count).step_by(NODES_PER_WORK_ITEM).map(work_item);
            for by_left in
                budget.map(work_items, |(nodes, random)| Ok(self.children(&levels[left], nodes, left, random)))?
            {
                levels.iter_mut().zip(by_left).for_each(|(level, nodes)| level.nodes.extend(nodes));
            }
            expanded += count as u64;
            budget.report(count as u64);
        }
        let partial =
            |(board, path): (_, Vec<usize>)| Partial { board, length: self.phases.turns.operators(&path).len(), path };
        Ok((endings.into_iter().map(partial).collect(), expanded))
    }
}
