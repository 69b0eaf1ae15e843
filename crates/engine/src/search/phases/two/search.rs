//! Every solution in two phases whose first has one length and one first turn, in turn order.

use task::Piece;

use super::TwoPhases;
use super::phase::Node;
use crate::search::phases::turns::{Set, members};

/// Looking at a board between the phases costs as much as so many tries.
const TRIES_PER_BOARD: u64 = 12;

pub struct Search<'a> {
    phases: &'a TwoPhases,
    /// Only shorter solutions are of interest.
    shorter_than: usize,
    /// Whether the first of those will do.
    pub settles: bool,
    longest_second: usize,
    pub tries_left: u64,
    path: Vec<usize>,
    /// The board after each of the first turns of the path, as far as it is `known`.
    boards: Vec<Piece>,
    known: usize,
    pub best: Option<Vec<usize>>,
    /// Whether it has missed no solution with such a first phase.
    pub is_complete: bool,
}

impl<'a> Search<'a> {
    pub fn new(phases: &'a TwoPhases, board: &[Piece], moves: usize, shorter_than: usize, tries_left: u64) -> Self {
        // Long second phases cost more than the further first phases that make up for them.
        let longest_second = phases.distances[1].reach() + moves.saturating_sub(phases.distances[0].reach() + 2);
        let (path, boards) = (Vec::new(), board.repeat(moves + 1));
        Self {
            phases,
            shorter_than,
            settles: false,
            longest_second,
            tries_left,
            path,
            boards,
            known: 0,
            best: None,
            is_complete: true,
        }
    }

    /// Goes on by each of the `allowed` turns of a phase, to end it in just so many `moves`, of `total` in all.
    pub fn descend<const PHASE: usize>(&mut self, node: &Node, allowed: Set, moves: usize, total: usize) {
        let TwoPhases { turns, phases, distances, .. } = self.phases;
        let (phase, allowed) = (&phases[PHASE], allowed & phases[PHASE].turns);
        self.tries_left = self.tries_left.saturating_sub(allowed.count_ones().into());
        for turn in members(distances[PHASE].near(phase, turns, node, allowed, moves)) {
            if self.tries_left == 0 || total >= self.shorter_than {
                return;
            }
            self.known = self.known.min(self.path.len());
            self.path.push(turn);
            match (moves - turns.cost(turn), PHASE) {
                // A first phase that ends within the subgroup has ended before.
                (0, 0) if phases[1].turns >> turn & 1 == 1 => {}
                (0, 0) => self.finish(total),
                (0, _) => self.keep(total),
                (left, _) => self.descend::<PHASE>(&phase.after(node, turn), turns.all[turn].followers, left, total),
            }
            self.path.pop();
        }
    }

    fn keep(&mut self, moves: usize) {
        (self.best, self.shorter_than) = (Some(self.path.clone()), if self.settles { 0 } else { moves });
        self.is_complete &= !self.settles;
    }

    /// The second phase, after a first of so many `moves`.
    pub fn finish(&mut self, moves: usize) {
        let TwoPhases { problem, turns, phases, distances, .. } = self.phases;
        let cells = problem.cells();
        self.tries_left = self.tries_left.saturating_sub(TRIES_PER_BOARD);
        for (depth, &turn) in self.path.iter().enumerate().skip(self.known) {
            let (before, after) = self.boards[depth * cells..].split_at_mut(cells);
            turns.all[turn].transform.apply_into(before, &problem.task.twists_by_kind, after);
        }
        self.known = self.path.len();
        let Some(node) = phases[1].node(&self.boards[self.known * cells..][..cells]) else { return };
        if node == Node::default() {
            self.keep(moves);
        }
        let allowed = self.path.last().map_or(Set::MAX, |&last| turns.all[last].followers);
        for more in distances[1].of(&node).max(1)..=self.longest_second {
            if moves + more >= self.shorter_than {
                break;
            }
            self.descend::<1>(&node, allowed, more, moves + more);
        }
        self.is_complete &= moves + self.longest_second + 1 >= self.shorter_than;
    }
}
