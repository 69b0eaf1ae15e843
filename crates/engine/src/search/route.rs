//! From the boards on shortest solutions to the solutions themselves.

use std::sync::Arc;

use num_bigint::BigUint;
use task::{Child, Piece, Result, Task, Turn};

use super::commuting::Sums;
use super::solution_dag::SolutionDag;
use crate::machine::Budget;
use crate::sweep::{Keys, Layers, Table};

/// Knows which boards are so many moves along a shortest solution from `start`.
pub struct Route {
    pub task: Arc<Task>,
    pub(super) start: Vec<Piece>,
    pub length: usize,
    guide: Guide,
}

type Onward = (Option<Vec<u64>>, Vec<Piece>);

enum Guide {
    Dag(Arc<SolutionDag>),
    /// A sweep from the goal, of a task whose moves can be undone.
    Table(Arc<Table>),
    Sums(Arc<Sums>),
}

impl Route {
    pub fn through(dag: impl Into<Arc<SolutionDag>>, start: &[Piece]) -> Self {
        let dag = dag.into();
        Self {
            task: Arc::clone(&dag.forwards.task),
            start: start.to_vec(),
            length: dag.layers.len() - 1,
            guide: Guide::Dag(dag),
        }
    }

    /// The way back through a sweep that still has all its layers, from a board of the last.
    pub fn back(mut sweep: Layers, start: &[Piece], budget: &Budget) -> Result<Self> {
        // Other boards in these layers do no harm: each has a move into the next.
        sweep.layers.reverse();
        Ok(Self::through(
            SolutionDag { forwards: sweep.expander.reversed(budget)?, layers: sweep.layers, early_goal: None },
            start,
        ))
    }

    /// The ways from the root of a sweep that still has all its layers to any board of the last.
    pub fn outwards(mut sweep: Layers, root: &[Piece], budget: &Budget) -> Result<Self> {
        let last = sweep.layers.pop().unwrap_or_default();
        Ok(Self::through(SolutionDag::leading_to(last, &sweep.layers, &sweep.expander, budget)?, root))
    }

    /// The way down a table to its roots, from a board that it has met.
    pub fn down(table: Arc<Table>, task: Arc<Task>, start: &[Piece]) -> Self {
        let (mut board, mut length) = (start.to_vec(), 0);
        // Neighbours are at most one move nearer or further, so the residue tells which.
        while let Some(nearer) = table.depth_modulo_three(&board).map(|residue| Some((residue + 2) % 3)) {
            match task.turns(&board).into_iter().find(|(_, child)| table.depth_modulo_three(child) == nearer) {
                Some((_, child)) => (board, length) = (child, length + 1),
                None => break,
            }
        }
        Self { task, start: start.to_vec(), length, guide: Guide::Table(table) }
    }

    pub(super) fn of_sums(sums: Arc<Sums>, task: &Task, start: &[Piece], length: usize) -> Self {
        Self { task: Arc::new(task.clone()), start: start.to_vec(), length, guide: Guide::Sums(sums) }
    }

    /// Whether `board`, a child of a board on the route, is on it too, `depth` moves from the start.
    pub(super) fn holds(&self, depth: usize, board: &[Piece]) -> bool {
        match &self.guide {
            Guide::Dag(dag) => dag.contains(depth, board),
            Guide::Table(table) => table.depth_modulo_three(board) == Some((self.length - depth) % 3),
            Guide::Sums(sums) => sums.is_within(board, self.length - depth),
        }
    }

    /// Each move that changes a board at `depth`: the child's key among the route's `keys` if it stays on the route, and
    /// the child. Where no child is wanted, the kernel can make the keys alone, and then the children are empty.
    pub(super) fn onward(
        &self,
        depth: usize,
        board: &[Piece],
        keys: &Keys,
        wants_children: bool,
    ) -> Result<Vec<Onward>> {
        if let (Guide::Dag(dag), Some(key)) = (&self.guide, (!wants_children).then(|| keys.key(board)).flatten()) {
            let onward = |child: &[u64]| (dag.layers[depth + 1].contains(child).then(|| child.to_vec()), Vec::new());
            return Ok(dag.forwards.children(&key)?.chunks(key.len()).map(onward).collect());
        }
        let children = self.task.turns(board).into_iter().map(|(_, child)| child).filter(|child| child != board);
        Ok(children.map(|child| (self.holds(depth + 1, &child).then(|| keys.key(&child)).flatten(), child)).collect())
    }

    /// Keys for its boards, under which symmetric ones may be the same.
    pub(super) fn keys(&self) -> Arc<Keys> {
        match &self.guide {
            Guide::Dag(dag) => Arc::clone(&dag.forwards.keys),
            Guide::Table(_) | Guide::Sums(_) => Arc::new(Keys::new(&self.task, [&self.start])),
        }
    }

    /// Where the moves commute: the solutions that differ in more than their order.
    pub fn count_up_to_order(&self, budget: &Budget) -> Result<Option<BigUint>> {
        let Guide::Sums(sums) = &self.guide else { return Ok(None) };
        sums.count(&self.start, self.length, budget).map(|[_, sets]| Some(sets))
    }

    pub fn count(&self, budget: &Budget) -> Result<BigUint> {
        let table = match &self.guide {
            Guide::Dag(dag) => return dag.count(budget),
            Guide::Sums(sums) => return sums.count(&self.start, self.length, budget).map(|[all, _]| all),
            Guide::Table(table) => table,
        };
        let mut dag = SolutionDag::at(&self.task, &self.start, budget)?;
        let keys = Arc::clone(&dag.forwards.keys);
        for depth in (0..self.length).rev() {
            dag.extend(|key| table.depth_modulo_three(&keys.board(key)) == Some(depth % 3), budget)?;
        }
        dag.count(budget)
    }
}

/// Every solution along a route, in move order, each as operators of the route's task.
pub struct Walk {
    pub route: Route,
    /// For each depth reached: the turns not yet tried, last first, and the one in hand.
    stack: Vec<(Vec<Child>, Turn)>,
}

impl Walk {
    pub fn new(route: Route) -> Self {
        Self { stack: vec![(vec![(Turn::new(), route.start.clone())], Turn::new())], route }
    }
}

impl Iterator for Walk {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        loop {
            let depth = self.stack.len().checked_sub(1)?;
            let Some((turn, board)) = self.stack[depth].0.pop() else {
                self.stack.pop();
                continue;
            };
            self.stack[depth].1 = turn;
            if depth == self.route.length {
                return Some(self.stack.iter().flat_map(|(_, turn)| turn.iter().copied()).collect());
            }
            let mut turns = self.route.task.turns(&board);
            turns.retain(|(_, child)| self.route.holds(depth + 1, child));
            turns.reverse();
            self.stack.push((turns, Turn::new()));
        }
    }
}
