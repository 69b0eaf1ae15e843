//! Numbers the boards of a group whose pieces all differ, through its stabiliser chain.
//!
//! An element is known by where it takes the base points. Its number has a digit for each level, the first level's the
//! highest. So the stabiliser of the first few base points has the lowest numbers, and each of its cosets is a run.

use task::{Cell, Piece, Rearranging, Transform};

use super::{Chain, Permutation, follow_with};
use crate::structure::{Homes, Orbits};

/// More would make a group too large to number.
const MOST_LEVELS: usize = 56;

/// Where an element takes each base point.
pub type Images = [u16; MOST_LEVELS];

pub struct Ranking {
    chain: Chain,
    /// By level: the place of each point in its orbit.
    digits: Vec<Vec<u16>>,
    /// The cell of each point, and its orientation.
    points: Vec<(Cell, u8)>,
    root: Vec<Piece>,
    homes: Homes,
}

impl Ranking {
    /// `None` unless each board that can be made of `root` is one element, and the group is soon worked out.
    pub fn new(task: &Rearranging, root: &[Piece]) -> Option<Self> {
        let homes = Homes::new(&Orbits::of(task), root);
        homes.of_board(root).filter(|_| task.shows_whole_group(root))?;
        let generators = Vec::from_iter(task.operators.iter().map(|it| Transform::of_operator(it, root.len())));
        let chain = Chain::new(&generators, &task.twists_by_cell, 1e15);
        (chain.is_complete && chain.order() < usize::MAX as f64 / 64.0 && chain.levels.len() <= MOST_LEVELS)
            .then_some(())?;
        let mut points = vec![(0, 0); chain.points];
        for (cell, first) in chain.first_points.iter().enumerate().filter_map(|(cell, first)| Some((cell, (*first)?))) {
            (0..chain.twists[cell]).for_each(|twist| points[usize::from(first) + usize::from(twist)] = (cell, twist));
        }
        let mut digits = vec![vec![0; chain.points]; chain.levels.len()];
        for (digits, level) in digits.iter_mut().zip(&chain.levels) {
            level.orbit.iter().zip(0..).for_each(|(&point, digit)| digits[usize::from(point)] = digit);
        }
        Some(Self { chain, digits, points, root: root.to_vec(), homes })
    }

    /// The order of the stabiliser of the base points before `level`.
    pub fn order(&self, level: usize) -> usize {
        self.chain.levels[level..].iter().map(|level| level.orbit.len()).product()
    }

    pub fn levels(&self) -> usize {
        self.chain.levels.len()
    }

    /// What a move does to the points.
    pub fn on_points(&self, transform: &Transform) -> Permutation {
        self.chain.on_points(transform).unwrap_or_default()
    }

    /// The permutations that an element is made of, the first to be made first.
    fn ways(&self, mut number: usize) -> impl Iterator<Item = &Permutation> {
        self.chain.levels.iter().rev().filter_map(move |level| {
            let digit = number % level.orbit.len();
            number /= level.orbit.len();
            level.ways[usize::from(level.orbit[digit])].as_ref().filter(|_| digit > 0).map(|ways| &ways[0])
        })
    }

    pub fn images(&self, number: usize) -> Images {
        let mut images = [0; MOST_LEVELS];
        images.iter_mut().zip(&self.chain.levels).for_each(|(image, level)| *image = level.base);
        self.ways(number).for_each(|way| follow_with(&mut images[..self.levels()], way));
        images
    }

    pub fn permutation(&self, number: usize) -> Permutation {
        let mut permutation: Permutation = (0..self.chain.points as u16).collect();
        self.ways(number).for_each(|way| follow_with(&mut permutation, way));
        permutation
    }

    /// The number of one element followed by another. Both keep the base points before `level`.
    pub fn product(&self, mut first: Images, second: &[u16], level: usize) -> usize {
        follow_with(&mut first[level..self.levels()], second);
        self.number(first, level).unwrap_or(0)
    }

    fn number(&self, mut images: Images, first: usize) -> Option<usize> {
        let mut number = 0;
        for (index, level) in self.chain.levels.iter().enumerate().skip(first) {
            let point = usize::from(images[index]);
            number = number * level.orbit.len() + usize::from(self.digits[index][point]);
            follow_with(&mut images[index + 1..self.levels()], &level.ways[point].as_ref()?[1]);
        }
        Some(number)
    }

    pub fn board(&self, number: usize) -> Vec<Piece> {
        let mut board = self.root.clone();
        for (&(from, _), to) in self.points.iter().zip(self.permutation(number)).filter(|it| it.0.1 == 0) {
            let ((to, twist), piece) = (self.points[usize::from(to)], self.root[from]);
            let twist = (u16::from(piece.twist) + u16::from(twist)) % u16::from(self.chain.twists[to]);
            board[to] = Piece { twist: twist as u8, ..piece };
        }
        board
    }

    /// `None` if the moves cannot make `board`.
    pub fn number_of(&self, board: &[Piece]) -> Option<usize> {
        let (mut places, mut images) = (vec![0; board.len()], [0; MOST_LEVELS]);
        self.homes.of_board(board)?.into_iter().enumerate().for_each(|(cell, home)| places[home] = cell);
        for (image, level) in images.iter_mut().zip(&self.chain.levels) {
            let (home, twist) = self.points[usize::from(level.base)];
            let (cell, all) = (places[home], u16::from(self.chain.twists[home]));
            let turn = u16::from(twist) + u16::from(board[cell].twist) + all - u16::from(self.root[home].twist);
            *image = self.chain.first_points[cell]? + turn % all;
        }
        self.number(images, 0).filter(|&number| self.board(number) == board)
    }
}
