//! Other boards that are just as far from the goal: the images of a board under symmetries, and its inverse.

use task::{Cell, Piece, Transform};

use crate::search::Problem;
use crate::search::phases::turns::{Set, Turns, members};
use crate::structure::{Homes, Symmetry};

/// The most ways that a subgroup is turned. A cube's has one for each axis.
pub const MOST_VIEWS: usize = 3;
const MOST_SYMMETRIES: usize = 240;
const SYMMETRY_EFFORT: usize = 2_000_000;

/// A symmetry of the moves and the goal.
pub struct View {
    pub symmetry: Symmetry,
    /// What each turn becomes.
    pub turns: Vec<usize>,
}

impl View {
    /// The identity first.
    pub fn all(problem: &Problem, turns: &Turns) -> Vec<Self> {
        let task = &problem.task;
        let view = |symmetry: Symmetry| {
            let operators = symmetry.move_images(task)?;
            let image = |turn: usize| {
                let moves = turns.all[turn].operators.iter().map(|&operator| &task.operators[operators[operator]]);
                let moves = moves.map(|operator| Transform::of_operator(operator, task.cells()));
                turns.find(&moves.reduce(|first, next| first.then(&next, &task.twists_by_cell))?)
            };
            Some(Self { turns: (0..turns.all.len()).map(image).collect::<Option<_>>()?, symmetry })
        };
        let all = Symmetry::of_moves(task, &problem.sample, MOST_SYMMETRIES, SYMMETRY_EFFORT).0;
        // Those that keep a subgroup must be a group themselves, so it is all or none.
        let identity = || vec![Self { symmetry: Symmetry::identity(task), turns: (0..turns.all.len()).collect() }];
        all.into_iter().map(view).collect::<Option<_>>().unwrap_or_else(identity)
    }

    /// The turns that become those of `set`.
    pub fn sources(&self, set: Set) -> Set {
        (0..self.turns.len()).filter(|&turn| set >> self.turns[turn] & 1 == 1).map(|turn| 1 << turn).sum()
    }

    /// Up to a few that each take other turns into a `subgroup`, and as many turns as they can together.
    pub fn choose(mut all: Vec<Self>, subgroup: Set) -> Vec<Self> {
        let (mut chosen, mut covered): (Vec<Self>, Set) = (Vec::new(), 0);
        let news = |view: &Self, covered: Set| std::cmp::Reverse(members(view.sources(subgroup) & !covered).count());
        while let Some(index) =
            (0..all.len()).min_by_key(|&index| news(&all[index], covered)).filter(|_| chosen.len() < MOST_VIEWS)
        {
            let view = all.remove(index);
            all.retain(|other| other.sources(subgroup) != view.sources(subgroup));
            covered |= view.sources(subgroup);
            chosen.push(view);
        }
        chosen
    }
}

/// Undoes boards, where every piece and twist can be told.
pub struct Inverter(Homes);

impl Inverter {
    pub fn new(problem: &Problem) -> Option<Self> {
        let (homes, goal) = (Homes::new(&problem.orbits, &problem.sample), &problem.sample);
        (homes.of_board(goal).is_some() && problem.task.shows_whole_group(goal)).then_some(Self(homes))
    }

    /// What a `piece` on `cell` means for the inverse board: a cell of that, and its piece.
    pub fn image(&self, cell: Cell, piece: Piece, problem: &Problem) -> Option<(Cell, Piece)> {
        let (home, goal, twists) = (self.0.of(cell, piece)?, &problem.sample, &problem.task.twists_by_kind);
        let undone = goal[home].twisted(problem.task.twists_by_cell[cell] - piece.twist, twists).twist;
        Some((home, goal[cell].twisted(undone, twists)))
    }

    /// The board that the same rearrangement makes backwards.
    pub fn of(&self, board: &[Piece], problem: &Problem) -> Option<Vec<Piece>> {
        let mut inverse = board.to_vec();
        for (cell, &piece) in board.iter().enumerate() {
            let (cell, piece) = self.image(cell, piece, problem)?;
            inverse[cell] = piece;
        }
        Some(inverse)
    }
}
