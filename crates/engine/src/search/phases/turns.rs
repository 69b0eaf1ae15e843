//! The moves of a group as phases make them: every power of every move, each with its cost in the metric.

use task::{Piece, Rearranging, Transform};

use crate::search::Problem;

/// A set of turns.
pub(super) type Set = u128;
pub(super) const MOST_TURNS: usize = Set::BITS as usize;
/// The most orientations of all cells together.
const MOST_POINTS: usize = 200;

pub(super) struct Turn {
    pub transform: Transform,
    /// The fewest operators of its family that make it.
    pub operators: Vec<usize>,
    pub inverse: usize,
    /// The turns worth making after it: none of its own family, and of two that commute only one order.
    pub followers: Set,
}

pub(super) struct Turns {
    pub all: Vec<Turn>,
    /// A *family* is the powers of one move, from the first.
    pub families: Vec<std::ops::Range<usize>>,
}

pub(super) fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

/// The turns of `set` that pass a test. It does not branch on the results, so slow tests overlap.
#[inline(always)]
pub(super) fn those(set: Set, passes: impl Fn(usize) -> bool) -> Set {
    let half = |mut rest: u64, first: usize| {
        let mut kept = 0;
        while rest != 0 {
            kept |= u64::from(passes(first + rest.trailing_zeros() as usize)) << rest.trailing_zeros();
            rest &= rest - 1;
        }
        Set::from(kept)
    };
    half(set as u64, 0) | half((set >> 64) as u64, 64) << 64
}

impl Turns {
    /// `None` unless the puzzle is a group with one solved board, of a size that phases suit.
    pub fn of(problem: &Problem) -> Option<Self> {
        let task = &problem.task;
        let points: usize = task.twists_by_cell.iter().map(|&twists| usize::from(twists)).sum();
        let has_one_goal = problem.goals.as_ref().is_some_and(|goals| goals.len() == 1);
        (task.is_group() && task.is_reversible() && has_one_goal && points <= MOST_POINTS).then(|| Self::new(task))?
    }

    /// `None` if there are too many, or if two families overlap.
    fn new(task: &Rearranging) -> Option<Self> {
        let twists = &task.twists_by_cell;
        (task.operators.len() <= MOST_TURNS).then_some(())?;
        let moves: Vec<Transform> = task.operators.iter().map(|it| Transform::of_operator(it, task.cells())).collect();
        let mut by_order: Vec<(u64, &Transform)> = moves.iter().map(|it| (it.order(twists), it)).collect();
        by_order.sort_by_key(|&(order, _)| std::cmp::Reverse(order));
        let (mut all, mut families) = (Vec::<Turn>::new(), Vec::new());
        for (order, generator) in by_order {
            let is_known = |transform: &Transform| all.iter().any(|turn| turn.transform == *transform);
            if order == 1 || is_known(generator) {
                continue;
            }
            let (first, order) =
                (all.len(), usize::try_from(order).ok().filter(|order| order - 1 <= MOST_TURNS - all.len())?);
            let powers: Vec<Transform> = (0..order).map(|power| generator.power(power as i64, twists)).collect();
            (!powers.iter().any(is_known)).then_some(())?;
            let own = moves
                .iter()
                .enumerate()
                .filter_map(|(index, it)| Some((index, powers.iter().position(|power| power == it)?)));
            let (own, mut words, mut next): (Vec<_>, _, _) = (own.collect(), vec![(0, Vec::new())], 0);
            while let Some((power, word)) = words.get(next).cloned() {
                for &(operator, more) in &own {
                    let sum = (power + more) % order;
                    words.extend(
                        words.iter().all(|known| known.0 != sum).then(|| (sum, [&word[..], &[operator]].concat())),
                    );
                }
                next += 1;
            }
            words.sort_unstable();
            let turn = |((power, operators), transform)| Turn {
                transform,
                operators,
                inverse: first + order - power - 1,
                followers: 0,
            };
            all.extend(words.into_iter().zip(powers).skip(1).map(turn));
            families.push(first..all.len());
        }
        for (own, other) in families.iter().flat_map(|own| families.iter().map(move |other| (own, other))) {
            let (a, b) = (&all[own.start].transform, &all[other.start].transform);
            if other.start > own.start || a.then(b, twists) != b.then(a, twists) {
                all[own.clone()].iter_mut().for_each(|turn| other.clone().for_each(|next| turn.followers |= 1 << next));
            }
        }
        Some(Self { all, families })
    }

    pub fn find(&self, transform: &Transform) -> Option<usize> {
        self.all.iter().position(|turn| turn.transform == *transform)
    }

    pub fn cost(&self, turn: usize) -> usize {
        self.all[turn].operators.len()
    }

    pub fn transforms(&self, set: Set) -> impl Iterator<Item = &Transform> {
        members(set).map(|turn| &self.all[turn].transform)
    }

    /// Enough turns to make the subgroup of a `set` that has every power of its turns.
    pub fn generators(&self, set: Set) -> Set {
        let first = |family: &std::ops::Range<usize>| family.clone().find(|&turn| set >> turn & 1 == 1);
        self.families.iter().filter_map(first).map(|turn| 1 << turn).sum()
    }

    /// `twists` is by kind.
    pub fn play(&self, board: &[Piece], path: &[usize], twists: &[u8]) -> Vec<Piece> {
        path.iter().fold(board.to_vec(), |board, &turn| self.all[turn].transform.apply(&board, twists))
    }

    pub fn operators(&self, path: &[usize]) -> Vec<usize> {
        path.iter().flat_map(|&turn| &self.all[turn].operators).copied().collect()
    }

    /// For each family, its subgroups but the trivial one, the largest first: a move, its square, and so on.
    pub fn cyclic_subgroups(&self) -> impl Iterator<Item = Vec<Set>> {
        self.families.iter().map(|family| {
            let order = family.len() + 1;
            let multiples = |power: usize| family.clone().skip(power - 1).step_by(power).map(|turn| 1 << turn).sum();
            (1..order).filter(|&power| order.is_multiple_of(power)).map(multiples).collect()
        })
    }

    /// How many times as many sequences of these turns there are for each further move.
    pub fn growth(&self, set: Set) -> f64 {
        let pairs = members(set).flat_map(|turn| members(self.all[turn].followers & set));
        let costs: Vec<i32> = pairs.map(|next| self.cost(next) as i32).collect();
        let is_below =
            |growth: f64| costs.iter().map(|&cost| growth.powi(-cost)).sum::<f64>() > set.count_ones().into();
        let halve = |(low, high): (f64, f64), _| {
            let middle = (low * high).sqrt();
            if is_below(middle) { (middle, high) } else { (low, middle) }
        };
        (0..8).fold((1.5, MOST_TURNS as f64), halve).0
    }

    pub fn every(&self) -> Set {
        Set::MAX.checked_shr((MOST_TURNS - self.all.len()) as u32).unwrap_or(0)
    }
}
