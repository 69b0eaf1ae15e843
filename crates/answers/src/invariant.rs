//! Evidence that a board has no solution, as data that anyone can check: a number that no move changes.
//!
//! Each move changes such a number by an amount that is linear in its weights. So the weights are found by elimination,
//! with no help from the engine, and are then tried on every move by the plain rules.

use engine::structure::{Homes, Orbits, is_odd};
use serde::Serialize;
use task::{Board, Cell, Goal, HOLE, Operator, PEG, Piece, Task};

use crate::Puzzle;

/// Longer evidence is not given.
const MOST_CELLS: usize = 400;
const MOST_STEPS: usize = 4_000;

/// A number that no move changes: the sum over the cells of a weight times what is counted there, plus the inversions
/// among some cells, modulo a number.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Invariant {
    /// What is counted on a cell: `pegs`, `holes`, `twists`, or the `pieces` that have the `label`.
    pub counts: &'static str,
    /// Which pieces are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// For each cell.
    pub weights: Vec<usize>,
    /// An inversion is a pair of these cells whose pieces belong the other way round in the goal. A hole is a piece here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inversions_among: Vec<Cell>,
    /// On those cells, each piece of the board belongs on the next cell of its cycle.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cycles: Vec<Vec<Cell>>,
    /// The sum is taken modulo this.
    pub modulus: usize,
    /// Its value on the board.
    pub board: usize,
    /// Its value on the goal. Where any single peg is a goal: on those that this invariant rules out.
    pub goal: usize,
    #[serde(skip)]
    kind: u16,
}

struct Case<'a> {
    task: Task,
    board: &'a [Piece],
    goal: &'a [Piece],
    orbits: Orbits,
}

/// Weights that give each of the `rows` a sum of 0 modulo a prime, and give `other` another sum.
fn separating(rows: Vec<Vec<usize>>, other: Vec<usize>, prime: usize) -> Option<Vec<usize>> {
    let subtract = |row: &mut Vec<usize>, (lead, pivot): &(usize, Vec<usize>)| {
        let times = prime - row[*lead] % prime;
        row.iter_mut()
            .zip(pivot)
            .filter(|_| times < prime)
            .for_each(|(own, other)| *own = (*own + times * other) % prime);
    };
    let reduced = |mut row: Vec<usize>, pivots: &[_]| {
        pivots.iter().for_each(|pivot| subtract(&mut row, pivot));
        Some((row.iter().position(|&it| it % prime != 0)?, row))
    };
    let (mut pivots, mut weights) = (Vec::new(), vec![0; other.len()]);
    for row in rows {
        let Some((lead, row)) = reduced(row, &pivots) else { continue };
        let inverse = (1..prime).find(|times| times * row[lead] % prime == 1)?;
        pivots.push((lead, row.into_iter().map(|it| it * inverse % prime).collect()));
    }
    weights[reduced(other, &pivots)?.0] = 1;
    for (lead, row) in pivots.iter().rev() {
        weights[*lead] = (prime - row.iter().zip(&weights).map(|(a, b)| a * b).sum::<usize>() % prime) % prime;
    }
    Some(weights)
}

impl Invariant {
    fn new(counts: &'static str, weights: Vec<usize>, modulus: usize) -> Self {
        let (inversions_among, cycles) = Default::default();
        Self { counts, label: None, weights, inversions_among, cycles, modulus, board: 0, goal: 0, kind: 0 }
    }

    /// The cell where the goal has each piece of `cells`.
    fn homes(&self, board: &[Piece], homes: &Homes) -> Option<Vec<Cell>> {
        self.inversions_among.iter().map(|&cell| homes.of(cell, board[cell])).collect()
    }

    fn value(&self, board: &[Piece], homes: &Homes) -> Option<usize> {
        let count = |piece: &Piece| match self.counts {
            "twists" => usize::from(piece.twist),
            _ => usize::from(piece.kind == self.kind),
        };
        let homes = self.homes(board, homes)?;
        let inversions: usize =
            (0..homes.len()).map(|at| homes[..at].iter().filter(|&&it| it > homes[at]).count()).sum();
        Some(
            (board.iter().zip(&self.weights).map(|(piece, weight)| count(piece) * weight).sum::<usize>() + inversions)
                % self.modulus,
        )
    }
}

impl Case<'_> {
    /// For each orbit.
    fn sums(&self, twist_on: impl Fn(Cell) -> usize) -> Vec<usize> {
        self.orbits.cells.iter().map(|cells| cells.iter().map(|&cell| twist_on(cell)).sum()).collect()
    }

    fn by_cell(&self, weights: &[usize]) -> Vec<usize> {
        self.orbits.of_cell.iter().map(|&orbit| weights[orbit]).collect()
    }

    /// A jump changes three cells.
    fn pegs(&self) -> Option<Invariant> {
        let jumps = self.task.jumping()?;
        let rows = jumps.lines().map(|line| (0..self.board.len()).map(|cell| line.contains(&cell).into()).collect());
        let differences = self.board.iter().zip(self.goal).map(|(own, wanted)| usize::from(own != wanted));
        Some(Invariant {
            kind: PEG.kind,
            ..Invariant::new("pegs", separating(rows.collect(), differences.collect(), 2)?, 2)
        })
    }

    /// An orbit keeps its pieces.
    fn surplus(&self) -> Option<Invariant> {
        let (own, wanted) = (self.orbits.contents(self.board), self.orbits.contents(self.goal));
        let &(orbit, kind) =
            own.iter().zip(&wanted).find(|(own, wanted)| own != wanted).map(|(own, wanted)| own.min(wanted))?;
        let weights = self.orbits.of_cell.iter().map(|&own| usize::from(own == orbit)).collect();
        Some(Invariant { kind, ..Invariant::new("pieces", weights, self.orbits.cells[orbit].len() + 1) })
    }

    fn twists(&self, prime: usize) -> Option<Invariant> {
        let is_seen =
            |cell: Cell| usize::from(self.task.twists_by_kind[usize::from(self.goal[cell].kind)]) % prime == 0;
        let counts = self.sums(|cell| (!is_seen(cell)).into()).into_iter().map(|unseen| usize::from(unseen == 0));
        let counts = self.by_cell(&Vec::from_iter(counts));
        let row = |step: &Operator| {
            let mut row = vec![0; self.orbits.cells.len()];
            step.carries.iter().for_each(|it| row[self.orbits.of_cell[it.to]] += counts[it.to] * usize::from(it.twist));
            row
        };
        let differences = self.sums(|cell| {
            counts[cell] * (usize::from(self.board[cell].twist) + (prime - 1) * usize::from(self.goal[cell].twist))
        });
        let weights = separating(self.task.operators.iter().map(row).collect(), differences, prime)?;
        Some(Invariant::new("twists", self.by_cell(&weights), prime))
    }

    /// The unknowns are whether each orbit takes part, and then the weight of the hole on each cell.
    fn parity(&self, homes: &Homes) -> Option<Invariant> {
        let (cells, orbits) = (self.board.len(), &self.orbits.cells);
        let row = |board: &[Piece], other: &[Piece]| {
            let is_odd = |board: &[Piece], orbit: &Vec<Cell>| {
                let home = |cell: Cell| homes.of(cell, board[cell]);
                orbit.iter().all(|&cell| home(cell).is_some())
                    && is_odd(orbit, cells, |cell| home(cell).unwrap_or(cell))
            };
            let parities = orbits.iter().map(|orbit| is_odd(board, orbit) != is_odd(other, orbit));
            Vec::from_iter(
                parities.chain((0..cells).map(|cell| (board[cell] == HOLE) != (other[cell] == HOLE))).map(usize::from),
            )
        };
        let rows =
            self.task.operators.iter().filter_map(|step| self.tried(step)).map(|[before, after]| row(&before, &after));
        let weights = separating(rows.collect(), row(self.board, self.goal), 2)?;
        let inversions_among = (0..cells).filter(|&cell| weights[self.orbits.of_cell[cell]] == 1).collect();
        let mut invariant =
            Invariant { inversions_among, ..Invariant::new("holes", weights[orbits.len()..].to_vec(), 2) };
        let mut next = task::Transform::identity(cells);
        invariant
            .inversions_among
            .iter()
            .zip(invariant.homes(self.board, homes)?)
            .for_each(|(&cell, home)| next.send(cell, home));
        invariant.cycles = next.cycles();
        Some(invariant)
    }

    /// A board on which a step is legal, and the board after it. `None` if there is none within reach.
    fn tried(&self, step: &Operator) -> Option<[Vec<Piece>; 2]> {
        let mut board = self.goal.to_vec();
        if self.task.jumping().is_some() {
            step.filled_cells().for_each(|cell| board[cell] = PEG);
            step.empty_cells().for_each(|cell| board[cell] = HOLE);
        } else if let Some(cell) = step.empty_cells().last() {
            let hole = self.orbits.cells[self.orbits.of_cell[cell]].iter().copied().find(|&it| board[it] == HOLE)?;
            board.swap(cell, hole);
        }
        let after = step.apply(&board, &self.task.twists_by_kind);
        Some([board, after])
    }

    /// The checker. What a step adds to an invariant is the same on every board, if it carries each piece that may be
    /// counted to a cell of the same weight, or else moves known pieces. So one board is enough to try it on.
    fn is_kept(&self, invariant: &Invariant, homes: &Homes) -> bool {
        let holes = self.goal.iter().filter(|&&piece| piece == HOLE).count();
        let moves_known_pieces = invariant.counts == "pegs" || (invariant.counts == "holes" && holes <= 1);
        let is_among = |cell: Cell| invariant.inversions_among.binary_search(&cell).is_ok();
        let is_even = |step: &Operator| {
            let is_level =
                |from: Cell, to: Cell| moves_known_pieces || invariant.weights[from] == invariant.weights[to];
            step.carries.iter().all(|it| is_level(it.from, it.to) && is_among(it.from) == is_among(it.to))
        };
        let is_same = |[before, after]: [Vec<Piece>; 2]| {
            invariant.value(&before, homes).is_some_and(|it| Some(it) == invariant.value(&after, homes))
        };
        self.task.operators.iter().all(|step| is_even(step) && self.tried(step).is_none_or(is_same))
    }

    fn invariant(&self) -> Option<Invariant> {
        let homes = Homes::new(&self.orbits, self.goal);
        let found = self.pegs().or_else(|| {
            self.task.rearranging()?;
            let is_prime = |&number: &usize| (2..number).all(|other| number % other != 0);
            let most = self.task.twists_by_kind.iter().copied().max().unwrap_or(1).into();
            let twists = || (2..=most).filter(is_prime).find_map(|prime| self.twists(prime));
            self.surplus().or_else(twists).or_else(|| self.parity(&homes))
        })?;
        let (board, goal) = (found.value(self.board, &homes)?, found.value(self.goal, &homes)?);
        (board != goal && self.is_kept(&found, &homes)).then_some(Invariant { board, goal, ..found })
    }
}

/// Invariants that together rule out every goal, or none.
pub(crate) fn evidence(puzzle: &Puzzle, board: &Board) -> Vec<Invariant> {
    let (task, cells) = (puzzle.single_task(&board.legend), board.cells.len());
    let is_short = cells <= MOST_CELLS && task.operators.len() <= MOST_STEPS && puzzle.rules.grid().is_none();
    let goals = match &puzzle.goal {
        _ if !is_short => None,
        goal if *goal == Goal::ONE_PEG => goal.peg_boards(cells),
        goal => goal.only_board().map(|only| vec![only]),
    };
    let (mut goals, mut all) = (goals.unwrap_or_default(), Vec::new());
    while let Some(goal) = goals.last() {
        let case = Case { orbits: Orbits::of(&task), task: task.clone(), board: &board.cells, goal };
        let Some(mut invariant) = case.invariant() else { return Vec::new() };
        let homes = Homes::new(&case.orbits, goal);
        invariant.label =
            (invariant.counts == "pieces").then(|| board.legend.label(Piece::plain(invariant.kind)).into());
        goals.retain(|goal| invariant.value(goal, &homes) == Some(invariant.board));
        all.push(invariant);
    }
    all
}
