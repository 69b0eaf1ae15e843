//! The first phase as a lower bound for proofs: no board is solved before it is in the subgroup.
//!
//! That holds for each view of the board, and of its inverse. If the views' subgroups have all the moves between them,
//! the last move of a solution is in one of them, and that view is done a move early.

use task::words::counted;
use task::{Piece, Result, Transform};

use super::FirstPhase;
use super::phase::{Distances, MOST_COORDINATES, Node, Phase};
use super::reduced::Reduced;
use super::views::{Inverter, MOST_VIEWS, View};
use crate::machine::{Budget, Instructions};
use crate::search::Problem;
use crate::search::guided::{Candidate, Estimator, Successors, room};
use crate::search::phases::turns::Turns;

/// Patterns do better than a first phase of fewer boards.
const FEWEST_BOARDS: f64 = 5e8;
/// The hashes of all coordinates in all views, for the inverse.
const LANES: usize = 12;
const NODE_WORDS: usize = MOST_COORDINATES / 4;

/// A search node has the phase's node in each view, and then a byte for each piece: its cell and its twist.
pub struct CosetBound {
    phase: Phase,
    table: Reduced,
    views: Vec<View>,
    /// For each operator: its turn in each view.
    turns: Vec<[usize; MOST_VIEWS]>,
    has_every_move: bool,
    inverse: Option<Inverse>,
    twists: Vec<u8>,
    instructions: Instructions,
}

/// Follows the pieces, to work out the coordinates of the inverse board.
struct Inverse {
    /// The cell and the twist that each byte stands for.
    points: Vec<(usize, u8)>,
    /// The goal's orbit and kind for each piece.
    pieces: Vec<(usize, u16)>,
    orbits: Vec<usize>,
    /// For each operator, what becomes of each byte.
    after: Vec<[u8; 256]>,
    /// For each piece and byte, what it adds to the hashes.
    shares: Vec<[u64; LANES]>,
}

impl Inverse {
    fn new(problem: &Problem, phase: &Phase, views: &[View]) -> Option<Self> {
        let (task, inverter, goal) = (&problem.task, Inverter::new(problem)?, &problem.sample);
        let points: Vec<_> =
            (0..goal.len()).flat_map(|cell| (0..task.twists_by_cell[cell]).map(move |twist| (cell, twist))).collect();
        (points.len() <= 256 && views.len() * phase.coordinates.len() <= LANES).then_some(())?;
        let after = task.operators.iter().map(|operator| {
            let undone = Transform::of_operator(operator, goal.len()).inverse(&task.twists_by_cell);
            let mut after = [0; 256];
            for (after, &(cell, twist)) in after.iter_mut().zip(&points) {
                let all = u16::from(task.twists_by_cell[cell]);
                let image = (
                    usize::from(undone.source[cell]),
                    ((u16::from(twist) + all - u16::from(undone.twist[cell])) % all) as u8,
                );
                *after = points.partition_point(|&point| point < image) as u8;
            }
            after
        });
        let orbits = &problem.orbits.of_cell;
        let share = |home: usize, (cell, twist): (usize, u8)| {
            let mut lanes = [0; LANES];
            let image =
                (orbits[cell] == orbits[home]).then(|| inverter.image(cell, Piece { twist, ..goal[home] }, problem));
            for (view, lanes) in views.iter().zip(lanes.chunks_mut(phase.coordinates.len())) {
                let seen = image.flatten().map(|(cell, piece)| view.symmetry.image(cell, piece, &task.twists_by_kind));
                for (lane, coordinate) in lanes.iter_mut().zip(&phase.coordinates) {
                    *lane = seen.map_or(0, |(cell, piece)| coordinate.share(cell, piece));
                }
            }
            lanes
        };
        let shares = (0..goal.len())
            .flat_map(|home| points.iter().map(move |&point| (home, point)))
            .map(|(home, point)| share(home, point));
        let pieces = orbits.iter().zip(goal).map(|(&orbit, piece)| (orbit, piece.kind)).collect();
        Some(Self { after: after.collect(), shares: shares.collect(), pieces, orbits: orbits.clone(), points })
    }

    fn bytes(&self, board: &[Piece]) -> Option<Vec<u8>> {
        let byte = |&(orbit, kind): &(usize, u16)| {
            let is_there =
                |&(cell, twist): &(usize, u8)| self.orbits[cell] == orbit && board[cell] == Piece { kind, twist };
            self.points.iter().position(is_there).map(|point| point as u8)
        };
        self.pieces.iter().map(byte).collect()
    }

    #[inline(always)]
    fn hashes(&self, bytes: &[u8]) -> [u64; LANES] {
        let mut sums = [0u64; LANES];
        for (shares, &byte) in self.shares.chunks_exact(self.points.len()).zip(bytes) {
            sums = std::array::from_fn(|lane| sums[lane].wrapping_add(shares[usize::from(byte)][lane]));
        }
        sums
    }
}

/// A child on its way through the views.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Probe {
    /// In each view: the row and the column in the table, and later the index in place of the row.
    entries: [[u32; 2]; MOST_VIEWS],
    candidate: u32,
    /// The least distance in the views so far.
    least: u32,
}

impl CosetBound {
    pub fn is_cached(problem: &Problem, budget: &Budget) -> bool {
        Reduced::is_cached(problem, budget)
    }

    /// `None` unless the puzzle has a large first phase whose every distance can be stored.
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Option<Self>> {
        let Some(turns) = Turns::of(problem) else { return Ok(None) };
        let fewest = if budget.tuning().acts_large { 0.0 } else { FEWEST_BOARDS };
        let Some(FirstPhase { phase, distances: Distances::Whole(table), views, subgroup }) =
            FirstPhase::new(problem, &turns, fewest, budget)?
        else {
            return Ok(None);
        };
        let in_views = |operator| {
            let turn = turns.find(&Transform::of_operator(operator, problem.cells()))?;
            Some(std::array::from_fn(|view| views[view % views.len()].turns[turn]))
        };
        let Some(turns) = problem.task.operators.iter().map(in_views).collect::<Option<Vec<[usize; MOST_VIEWS]>>>()
        else {
            return Ok(None);
        };
        let has_every_move = turns.iter().all(|turns| turns.iter().any(|turn| subgroup.turns >> turn & 1 == 1));
        let (inverse, twists) = (Inverse::new(problem, &phase, &views), problem.task.twists_by_kind.clone());
        Ok(Some(Self {
            phase,
            table,
            views,
            turns,
            has_every_move,
            inverse,
            twists,
            instructions: budget.instructions,
        }))
    }

    /// What the greatest and the least distance of the views prove.
    #[inline(always)]
    fn bound(&self, greatest: usize, least: usize) -> usize {
        greatest.max(least + usize::from(self.has_every_move && least > 0))
    }

    /// A child's coordinates in a view. Gathered in an array, they would stall the processor when they are read.
    #[inline(always)]
    fn child(
        &self,
        parents: &[u64],
        Candidate { parent, step, .. }: Candidate,
        view: usize,
    ) -> impl Iterator<Item = u16> {
        let values: &[u16] =
            bytemuck::cast_slice(&parents[parent as usize * self.words() + view * NODE_WORDS..][..NODE_WORDS]);
        let (turn, width) = (self.turns[step as usize][view], self.phase.width);
        values.iter().zip(&self.phase.coordinates).map(move |(&value, it)| it.after[usize::from(value) * width + turn])
    }

    #[inline(always)]
    fn expand_inline(
        &self,
        parents: &[u64],
        most: usize,
        Successors { candidates, nodes }: &mut Successors,
        scratch: &mut Vec<u64>,
    ) {
        let (words, views) = (self.words(), self.views.len());
        let mut probes: &mut [Probe] = room(scratch, candidates.len());
        for (probe, candidate) in probes.iter_mut().zip(0..) {
            (probe.candidate, probe.least) = (candidate, u32::MAX);
        }
        for view in 0..views {
            for probe in probes.iter_mut() {
                probe.entries[0] = self.table.locate(self.child(parents, candidates[probe.candidate as usize], view));
            }
            probes.iter_mut().for_each(|probe| probe.entries[0][0] = self.table.index(probe.entries[0]));
            let mut kept = 0;
            for index in 0..probes.len() {
                let distance = self.table.at(probes[index].entries[0][0] as usize);
                let least = probes[index].least.min(distance as u32);
                (probes[kept].candidate, probes[kept].least) = (probes[index].candidate, least);
                kept += usize::from(self.bound(distance, if view + 1 == views { least as usize } else { 0 }) <= most);
            }
            probes = &mut probes[..kept];
        }
        let is_inverted = self.inverse.is_some() && most <= self.table.usual + 1;
        nodes.clear();
        nodes.resize(probes.len() * words, 0);
        for (probe, node) in probes.iter_mut().zip(nodes.chunks_exact_mut(words)) {
            let candidate = candidates[probe.candidate as usize];
            let (own, bytes) = node.split_at_mut(views * NODE_WORDS);
            for (view, own) in own.chunks_exact_mut(NODE_WORDS).enumerate() {
                let values = bytemuck::cast_slice_mut::<_, u16>(own).iter_mut();
                values.zip(self.child(parents, candidate, view)).for_each(|(value, child)| *value = child);
            }
            let Some(inverse) = &self.inverse else { continue };
            let before: &[u8] =
                bytemuck::cast_slice(&parents[candidate.parent as usize * words + views * NODE_WORDS..]);
            let (bytes, after): (&mut [u8], _) =
                (bytemuck::cast_slice_mut(bytes), &inverse.after[candidate.step as usize]);
            bytes.iter_mut().zip(before).for_each(|(byte, &before)| *byte = after[usize::from(before)]);
            if is_inverted {
                let (hashes, coordinates) = (inverse.hashes(bytes), &self.phase.coordinates);
                for (entry, hashes) in probe.entries.iter_mut().zip(hashes.chunks(coordinates.len())).take(views) {
                    *entry = self
                        .table
                        .locate(coordinates.iter().zip(hashes).map(|(it, &hash)| it.of_hash(hash).unwrap_or(0)));
                }
            }
        }
        for probe in probes.iter_mut().filter(|_| is_inverted) {
            probe.entries[..views].iter_mut().for_each(|entry| entry[0] = self.table.index(*entry));
        }
        let mut kept = 0;
        for (index, probe) in probes.iter().enumerate() {
            let distances = || probe.entries[..views].iter().map(|entry| self.table.at(entry[0] as usize));
            if !is_inverted || self.bound(distances().max().unwrap_or(0), distances().min().unwrap_or(0)) <= most {
                nodes.copy_within(index * words..(index + 1) * words, kept * words);
                candidates[kept] = candidates[probe.candidate as usize];
                kept += 1;
            }
        }
        candidates.truncate(kept);
        nodes.truncate(kept * words);
    }
}

impl Estimator for CosetBound {
    fn name(&self) -> String {
        let inverse = if self.inverse.is_some() { ", of the board and of its inverse" } else { "" };
        format!("a table of cosets in {}{inverse}", counted(self.views.len(), "view"))
    }

    #[inline(always)]
    fn words(&self) -> usize {
        self.views.len() * NODE_WORDS + self.inverse.as_ref().map_or(0, |inverse| inverse.pieces.len().div_ceil(8))
    }

    fn nanoseconds(&self) -> f64 {
        15.0
    }

    fn node(&self, board: &[Piece]) -> Option<Vec<u64>> {
        let mut bytes = Vec::new();
        for view in &self.views {
            bytes.extend(bytemuck::cast_slice(&self.phase.node(&view.symmetry.apply(board, &self.twists))?));
        }
        bytes.extend(self.inverse.as_ref().map_or(Some(Vec::new()), |inverse| inverse.bytes(board))?);
        bytes.resize(8 * self.words(), 0);
        Some(bytes.chunks(8).map(bytemuck::pod_read_unaligned).collect())
    }

    fn estimate(&self, node: &[u64]) -> usize {
        let nodes: &[Node] = bytemuck::cast_slice(&node[..self.views.len() * NODE_WORDS]);
        let distances = || nodes.iter().map(|node| self.table.of(node));
        self.bound(distances().max().unwrap_or(0), distances().min().unwrap_or(0))
    }

    fn expand(&self, parents: &[u64], most: usize, successors: &mut Successors, scratch: &mut Vec<u64>) -> usize {
        let tried = successors.candidates.len();
        self.instructions.run(
            #[inline(always)]
            || self.expand_inline(parents, most, successors, scratch),
        );
        if successors.candidates.len() < tried { most + 1 } else { usize::MAX }
    }
}
