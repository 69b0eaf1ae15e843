//! Rearrangements of the whole board, with twists, that can be composed.

use num_integer::Integer;

use super::{Carry, Cell, Operator, Piece};

/// For each cell: where its new piece comes from, and how far that piece turns on the way.
///
/// Methods take `twists`, the number of orientations on each cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transform {
    pub source: Vec<u16>,
    pub twist: Vec<u8>,
}

impl Transform {
    pub fn identity(cells: usize) -> Self {
        Self { source: (0..cells as u16).collect(), twist: vec![0; cells] }
    }

    pub fn of_operator(step: &Operator, cells: usize) -> Self {
        let mut transform = Self::identity(cells);
        for carry in &step.carries {
            transform.send(carry.from, carry.to);
            transform.twist[carry.to] = carry.twist;
        }
        transform
    }

    /// The piece on `from` goes to `to`.
    pub fn send(&mut self, from: Cell, to: Cell) {
        self.source[to] = from as u16;
    }

    /// The board after it. Here `twists` has the number of orientations of each kind.
    pub fn apply(&self, board: &[Piece], twists: &[u8]) -> Vec<Piece> {
        let mut after = board.to_vec();
        self.apply_into(board, twists, &mut after);
        after
    }

    /// Like [`apply`](Self::apply), into a board that is there.
    #[inline]
    pub fn apply_into(&self, board: &[Piece], twists: &[u8], after: &mut [Piece]) {
        for ((piece, &source), &twist) in after.iter_mut().zip(&self.source).zip(&self.twist) {
            *piece = board[usize::from(source)].twisted(twist, twists);
        }
    }

    /// What it does among `cells`, which it keeps, with each numbered by its place in that rising list.
    pub fn within(&self, cells: &[Cell]) -> Self {
        let source = |&cell: &Cell| cells.partition_point(|&other| other < usize::from(self.source[cell])) as u16;
        Self { source: cells.iter().map(source).collect(), twist: cells.iter().map(|&cell| self.twist[cell]).collect() }
    }

    /// This and then `next`.
    pub fn then(&self, next: &Self, twists: &[u8]) -> Self {
        let mut result = next.clone();
        for (cell, &between) in next.source.iter().enumerate() {
            let sum = u16::from(self.twist[usize::from(between)]) + u16::from(next.twist[cell]);
            result.source[cell] = self.source[usize::from(between)];
            result.twist[cell] = sum.checked_sub(twists[cell].into()).unwrap_or(sum) as u8;
        }
        result
    }

    pub fn inverse(&self, twists: &[u8]) -> Self {
        let mut result = self.clone();
        for (cell, &source) in self.source.iter().enumerate() {
            result.send(cell, usize::from(source));
            result.twist[usize::from(source)] = (twists[cell] - self.twist[cell]) % twists[cell];
        }
        result
    }

    pub fn power(&self, exponent: i64, twists: &[u8]) -> Self {
        let mut square = if exponent < 0 { self.inverse(twists) } else { self.clone() };
        let mut result = Self::identity(self.source.len());
        let mut rest = exponent.unsigned_abs();
        while rest > 0 {
            if rest.is_odd() {
                result = result.then(&square, twists);
            }
            square = square.then(&square, twists);
            rest /= 2;
        }
        result
    }

    /// The cycles that move or twist anything. The piece on each cell goes to the next.
    pub fn cycles(&self) -> Vec<Vec<Cell>> {
        let mut is_listed = vec![false; self.source.len()];
        let mut cycles = Vec::new();
        for first in 0..self.source.len() {
            let (mut cycle, mut cell) = (Vec::new(), first);
            while !std::mem::replace(&mut is_listed[cell], true) {
                cycle.push(cell);
                cell = usize::from(self.source[cell]);
            }
            if cycle.len() > 1 || (cycle.len() == 1 && self.twist[first] != 0) {
                cycle[1..].reverse();
                cycles.push(cycle);
            }
        }
        cycles
    }

    /// How far a piece has turned when it has gone round a cycle.
    pub fn twist_round(&self, cycle: &[Cell], twists: &[u8]) -> u8 {
        (cycle.iter().map(|&cell| usize::from(self.twist[cell])).sum::<usize>() % usize::from(twists[cycle[0]])) as u8
    }

    /// For each cycle, how many repetitions restore it.
    pub fn periods(&self, twists: &[u8]) -> impl Iterator<Item = u64> {
        self.cycles().into_iter().map(move |cycle| {
            let all = twists[cycle[0]];
            cycle.len() as u64 * u64::from(all / self.twist_round(&cycle, twists).gcd(&all))
        })
    }

    /// How many repetitions restore every board, at most `u64::MAX`.
    pub fn order(&self, twists: &[u8]) -> u64 {
        self.periods(twists).fold(1, |order: u64, period| order.saturating_mul(period / period.gcd(&order)))
    }

    /// All that some `generators` can make, each with the fewest of them that do. The identity is first.
    /// `None` if those are more than `most`.
    pub fn group(generators: &[&Self], twists: &[u8], most: usize) -> Option<Vec<(Self, Vec<usize>)>> {
        let (mut all, mut next) = (vec![(Self::identity(twists.len()), Vec::new())], 0);
        while let Some((element, word)) = all.get(next).cloned() {
            for (index, product) in generators.iter().map(|generator| element.then(generator, twists)).enumerate() {
                if all.iter().all(|known| known.0 != product) {
                    (all.len() < most).then_some(())?;
                    all.push((product, [&word[..], &[index]].concat()));
                }
            }
            next += 1;
        }
        Some(all)
    }

    pub fn to_operator(&self) -> Operator {
        let carry = |to| Carry { from: usize::from(self.source[to]), to, twist: self.twist[to] };
        let carries = (0..self.source.len()).map(carry);
        Operator { carries: carries.filter(|c| c.from != c.to || c.twist != 0).collect(), ..Operator::default() }
    }
}
