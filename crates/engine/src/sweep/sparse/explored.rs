//! The boards near one board with every move between them, and how far each is from the goal.

use std::sync::Arc;

use task::{Goal, Piece, Result, Task};

use super::expander::Children;
use super::{Expander, GoalTest, Keys};
use crate::interner::Interner;
use crate::machine::{Budget, Reservation};

/// Boards are numbered by their distance from the first, which is 0.
pub struct Explored {
    keys: Arc<Keys>,
    boards: Interner<u64>,
    /// For each board that was expanded, where its children end.
    ends: Vec<u32>,
    children: Vec<u32>,
    /// For each board: the fewest moves to the goal among these, or `Self::FAR`.
    pub distances: Vec<u32>,
    _reservation: Option<Reservation>,
}

impl Explored {
    pub const FAR: u32 = u32::MAX;

    /// Expands the boards that are fewer than `depth` moves from `root`, or as many as make `most` boards.
    pub fn new(
        task: &Task,
        root: &[Piece],
        goal: &Goal,
        (depth, most): (usize, usize),
        budget: &Budget,
    ) -> Result<Self> {
        let mut this = Self::around(task, &[root.to_vec()], (depth, most), budget)?;
        this.measure(&GoalTest::new(goal, &this.keys));
        Ok(this)
    }

    /// Up to about `most` of the boards that lead to any of the `solved` ones, which come first.
    pub fn leading_to(task: &Task, solved: &[Vec<Piece>], most: usize, budget: &Budget) -> Result<Self> {
        Self::around(&task.reversed(), solved, (usize::MAX, most), budget)
    }

    /// With the distances from the roots.
    fn around(task: &Task, roots: &[Vec<Piece>], (depth, most): (usize, usize), budget: &Budget) -> Result<Self> {
        let keys = Arc::new(Keys::new(task, roots));
        let (expander, words) = (Expander::new(task.clone(), Arc::clone(&keys), budget)?, keys.words());
        let mut boards = Interner::new(words);
        roots.iter().filter_map(|root| keys.key(root)).for_each(|key| _ = boards.add(&key));
        let mut this =
            Self { keys, boards, ends: Vec::new(), children: Vec::new(), distances: Vec::new(), _reservation: None };
        let (mut made, mut parents) = (Children::distinct(), Vec::new());
        for done in 0..=depth {
            this.distances.resize(this.len(), done as u32);
            let layer = this.ends.len()..this.len();
            if layer.is_empty() || this.len() >= most || done == depth {
                break;
            }
            for first in layer.clone().step_by(expander.batch()) {
                parents.clear();
                (first..layer.end.min(first + expander.batch())).for_each(|it| parents.extend(this.boards.get(it)));
                expander.expand(&parents, &mut made)?;
                let before = this.children.len();
                this.children.extend(made.keys.chunks_exact(words).map(|key| this.boards.add(key).0 as u32));
                this.ends.extend(made.ends.iter().map(|end| (before + end) as u32));
                budget.check()?;
                this._reservation = None;
                // The moves are stored backwards too, for a while, and lists grow by doubling.
                let bytes = 2 * this.boards.bytes() + 12 * this.children.len() + 20 * this.len();
                let is_numbered = this.children.len() < u32::MAX as usize / 2;
                this._reservation = Some(budget.reserve(if is_numbered { bytes } else { usize::MAX })?);
                if this.len() >= most {
                    break;
                }
            }
        }
        Ok(this)
    }

    /// A breadth-first search back from the solved boards.
    fn measure(&mut self, goal: &GoalTest) {
        let mut starts = vec![0; self.len() + 1];
        self.children.iter().for_each(|&child| starts[child as usize] += 1);
        (0..self.len()).for_each(|board| starts[board + 1] += starts[board]);
        let mut parents = vec![0; self.children.len()];
        for board in 0..self.ends.len() {
            for &child in self.children(board) {
                starts[child as usize] -= 1u32;
                parents[starts[child as usize] as usize] = board as u32;
            }
        }
        let mut queue: Vec<u32> =
            (0..self.len() as u32).filter(|&it| goal.accepts(self.boards.get(it as usize))).collect();
        self.distances = vec![Self::FAR; self.len()];
        queue.iter().for_each(|&board| self.distances[board as usize] = 0);
        let mut next = 0;
        while let Some(board) = queue.get(next).map(|&board| board as usize) {
            for &parent in &parents[starts[board] as usize..starts[board + 1] as usize] {
                if self.distances[parent as usize] == Self::FAR {
                    self.distances[parent as usize] = self.distances[board] + 1;
                    queue.push(parent);
                }
            }
            next += 1;
        }
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }

    /// Whether there is no further board.
    pub fn is_whole(&self) -> bool {
        self.ends.len() == self.len()
    }

    pub fn board(&self, number: usize) -> Vec<Piece> {
        self.keys.board(self.boards.get(number))
    }

    /// None for a board that was not expanded.
    fn children(&self, board: usize) -> &[u32] {
        let start = || board.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        self.ends.get(board).map_or(&[], |&end| &self.children[start()..end as usize])
    }

    pub fn distance(&self, board: &[Piece]) -> Option<usize> {
        let distance = self.distances[self.boards.find(&self.keys.key(board)?)?];
        (distance != Self::FAR).then_some(distance as usize)
    }
}
