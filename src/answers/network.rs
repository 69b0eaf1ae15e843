//! The boards of a puzzle and the moves between them, told as they are found.

use super::roots::Roots;
use crate::machine::Budget;
use crate::structure::Survey;
use crate::sweep::StateGraph;
use crate::words::{bytes, roughly};
use crate::{Board, Error, Puzzle, Result, Rules};

pub(crate) struct Network<'a> {
    pub puzzle: &'a Puzzle,
    /// Some board with the right legend.
    pub model: Board,
    graph: StateGraph,
    /// Whether the sweep plays backwards from the goal, so that its moves are the arcs reversed.
    is_backwards: bool,
    /// Whether a slide and its reverse are two arcs.
    pub has_both_ways: bool,
    most_depth: usize,
    budget: &'a Budget,
}

/// Boards go by their numbers.
pub(crate) enum Find {
    Board(usize),
    /// From a board, to a board, by these single steps.
    Move([usize; 2], String),
    /// A first board that has no move.
    Alone(usize),
}

impl<'a> Network<'a> {
    pub fn new(puzzle: &'a Puzzle, from: Option<&Board>, max_depth: Option<usize>, budget: &'a Budget) -> Result<Self> {
        let Roots { model, boards: roots, are_goals } = Roots::new(puzzle, from, budget)?;
        let game = puzzle.game(&model.legend)?;
        let is_backwards = are_goals && !game.is_reversible;
        let game = if is_backwards { game.reversed() } else { game };
        let boards =
            if max_depth.is_some() || puzzle.rules == Rules::Jump { 0.0 } else { Survey::new(&game, &roots).least };
        if boards * (6 * puzzle.cells() + 12) as f64 > budget.memory as f64 {
            let message = format!(
                "this graph has at least {} boards, which do not fit in {}",
                roughly(boards),
                bytes(budget.memory as f64)
            );
            return Err(Error::limit(message).with_help("take the first layers with `--max-depth N`"));
        }
        let (graph, most_depth) = (StateGraph::new(game, &roots), max_depth.unwrap_or(usize::MAX));
        Ok(Self { puzzle, model, graph, is_backwards, has_both_ways: false, most_depth, budget })
    }

    /// A slide and its reverse are usually one edge. Named moves and jumps are arcs.
    pub fn is_directed(&self) -> bool {
        self.has_both_ways || !self.puzzle.rules.slides()
    }

    /// The boards met so far.
    pub fn len(&self) -> usize {
        self.graph.len()
    }

    pub fn board(&self, number: usize) -> Board {
        self.model.with_cells(self.graph.board(number).to_vec())
    }

    pub fn depth(&self, number: usize) -> usize {
        self.graph.depth(number)
    }

    /// Where each move of the sweep leads. Boards must first be asked for in order.
    pub fn neighbours(&mut self, number: usize) -> Result<Vec<usize>> {
        Ok(self.graph.follow(number, self.most_depth, self.budget)?.into_iter().map(|(_, other)| other).collect())
    }

    /// A board is told before any move that it has a part in.
    pub fn explore<E: From<Error>>(&mut self, mut tell: impl FnMut(&Self, Find) -> Result<(), E>) -> Result<(), E> {
        let (mut number, mut told) = (0, 0);
        while number < self.len() {
            let turns = self.graph.follow(number, self.most_depth, self.budget)?;
            for new in std::mem::replace(&mut told, self.len())..told {
                tell(self, Find::Board(new))?;
            }
            if turns.is_empty() && self.depth(number) == 0 {
                tell(self, Find::Alone(number))?;
            }
            for (turn, other) in turns.into_iter().filter(|&(_, other)| self.is_directed() || other > number) {
                let steps = self.puzzle.step_names(&self.graph.game.single_steps(&turn)).join(" ");
                tell(self, Find::Move(if self.is_backwards { [other, number] } else { [number, other] }, steps))?;
            }
            number += 1;
        }
        Ok(())
    }
}
