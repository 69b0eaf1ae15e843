//! Chooses the subgroups that a large puzzle is solved through.
//!
//! They are grown from the trivial one, a move or a power of one at a time. Each is priced by the moves that the best
//! phases from it down would take, and only the best few of about one size are grown further.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use task::Result;

use super::points::Points;
use crate::machine::Budget;
use crate::search::Problem;
use crate::search::phases::turns::{Set, Turns, members};
use crate::structure::Sampled;

/// Sizes are in decimal digits. A phase of this size is priced at twice its moves. The second holds for one that only
/// puts pieces home, which its tables see best.
const HARD_DIGITS: [f64; 2] = [8.5, 14.0];
/// A beam is lost in a larger phase.
const MOST_DIGITS: f64 = 14.5;
/// The moves that are lost by ending a phase exactly, and the price of a digit that its tables do not see.
const MOVES_PER_PHASE: f64 = 1.0;
const HIDDEN_PRICE: f64 = 4.0;
/// The subgroups are sorted into so many ranges of sizes. Of each, so many over the square of the points are grown further.
const RANGES: f64 = 24.0;
const GROWN_POINTS: usize = 100_000;
const GROWN: std::ops::RangeInclusive<usize> = 2..=16;

/// Powers make for shorter solutions. But their subgroups can have rules that no table sees, and a beam is lost there.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    ByPowers,
    ByWholeMoves,
}

/// One phase: from the subgroup of some turns into that of fewer.
pub struct Step {
    pub from: Set,
    pub into: Set,
    pub digits: f64,
    /// About the fewest that it takes.
    pub moves: f64,
}

#[derive(Clone, Copy, Default)]
struct Subgroup {
    turns: Set,
    digits: f64,
    hidden_digits: f64,
    /// The cells that it moves, and the digits of the places that a piece on one can get to, on average.
    moved: (f64, f64),
    /// The digits that one move is worth in it.
    pace: f64,
    /// What it was grown from, and where its first phase leads, among those that were grown further.
    parent: Option<usize>,
    next: Option<usize>,
    price: f64,
}

impl Subgroup {
    fn generated(set: Set, turns: &Turns, points: &Points, problem: &Problem) -> Self {
        let group = Sampled::new(turns.transforms(turns.generators(set)), &problem.task, &problem.sample);
        let is_in = |&turn: &usize| set >> turn & 1 == 1 || group.contains(&turns.all[turn].transform);
        let set: Set = members(turns.every()).filter(is_in).map(|turn| 1 << turn).sum();
        let (digits, hidden_digits, pace) = (group.digits(), group.hidden_digits(), turns.growth(set).log10());
        let orbits = points.orbits(set);
        let firsts = (0..points.len()).filter(|&point| points.places[point].1 == 0);
        let sizes: Vec<f64> =
            firsts.map(|it| orbits.cells[orbits.of_cell[it]].len() as f64).filter(|&it| it > 1.0).collect();
        let moved =
            (sizes.len() as f64, sizes.iter().map(|size| size.log10()).sum::<f64>() / sizes.len().max(1) as f64);
        Self { turns: set, digits, hidden_digits, moved, pace, ..Self::default() }
    }

    fn step_into(&self, lower: &Self) -> Step {
        let digits = (self.digits - lower.digits).max(0.0);
        Step { from: self.turns, into: lower.turns, digits, moves: digits / self.pace }
    }

    /// With the cheapest way down, through one of the `lower` ones.
    fn priced(self, lower: impl Iterator<Item = usize>, grown: &[Self]) -> Self {
        let price = |next: usize| {
            let Step { digits, moves, .. } = self.step_into(&grown[next]);
            let hidden = (grown[next].hidden_digits - self.hidden_digits).max(0.0);
            let homing = ((self.moved.0 - grown[next].moved.0) * self.moved.1 / digits.max(1.0)).min(1.0);
            let hard = HARD_DIGITS[0] + homing * (HARD_DIGITS[1] - HARD_DIGITS[0]);
            let own = MOVES_PER_PHASE + moves * (1.0 + (digits / hard).powi(4)) + HIDDEN_PRICE * hidden * hidden;
            grown[next].price + if digits > MOST_DIGITS { f64::INFINITY } else { own }
        };
        let next = lower.min_by(|&a, &b| price(a).total_cmp(&price(b)));
        Self { next, price: next.map_or(0.0, price), ..self }
    }
}

/// The same for two sets of turns that a symmetry exchanges, and seldom for others.
fn shape(set: Set, points: &Points) -> Vec<(usize, usize)> {
    let orbits = points.orbits(set);
    let of = |point: usize| {
        let movers = members(set).filter(|&turn| usize::from(points.images[turn][point]) != point);
        (orbits.cells[orbits.of_cell[point]].len(), movers.count())
    };
    let mut shape: Vec<_> = (0..points.len()).map(of).collect();
    shape.sort_unstable();
    shape
}

/// The phases, from the first. `None` if one would be too large.
pub fn choose(
    problem: &Problem,
    turns: &Turns,
    points: &Points,
    growth: Growth,
    budget: &Budget,
) -> Result<Option<Vec<Step>>> {
    let whole = Subgroup::generated(turns.every(), turns, points, problem);
    let per_range = (GROWN_POINTS / points.len().pow(2)).clamp(*GROWN.start(), *GROWN.end());
    let range = |subgroup: &Subgroup| (subgroup.digits * RANGES / whole.digits.max(1.0)) as usize;
    // The moves that it takes beyond what a good chain would for so many boards.
    let waste = |subgroup: &Subgroup| subgroup.price - 1.5 * subgroup.digits / whole.pace;
    let order = |a: &Subgroup, b: &Subgroup| range(a).cmp(&range(b)).then(waste(a).total_cmp(&waste(b)));
    let (mut open, mut grown) = (vec![Subgroup::default()], Vec::new());
    let (mut shapes, mut known) = (FxHashSet::default(), FxHashMap::<Set, Subgroup>::default());
    while let Some(index) = (0..open.len()).min_by(|&a, &b| order(&open[a], &open[b])) {
        let subgroup = open.remove(index);
        if !shapes.insert(shape(subgroup.turns, points)) {
            continue;
        }
        let parent = Some(grown.len());
        grown.push(subgroup);
        let kinds = if growth == Growth::ByWholeMoves { 1 } else { usize::MAX };
        let larger =
            turns.cyclic_subgroups().flat_map(|it| it.into_iter().take(kinds)).map(|more| subgroup.turns | more);
        let larger: IndexMap<_, Set> =
            larger.filter(|&set| set != subgroup.turns).map(|set| (shape(set, points), set)).collect();
        let new: Vec<Set> = larger.values().copied().filter(|set| !known.contains_key(set)).collect();
        known.extend(budget.map(new.into_iter(), |set| Ok((set, Subgroup::generated(set, turns, points, problem))))?);
        for larger in larger.values().map(|set| known[set]).filter(|larger| larger.turns != whole.turns) {
            let ancestors = std::iter::successors(parent, |&index| grown[index].parent);
            open.push(Subgroup { parent, ..larger }.priced(ancestors, &grown));
        }
        let is_full = grown.iter().filter(|other| range(other) == range(&subgroup)).count() >= per_range;
        open.retain(|other| other.price.is_finite() && range(other) >= range(&subgroup) + usize::from(is_full));
    }
    let whole = whole.priced(0..grown.len(), &grown);
    let chain: Vec<Subgroup> = std::iter::successors(Some(whole), |it| it.next.map(|next| grown[next])).collect();
    Ok(whole.price.is_finite().then(|| chain.windows(2).map(|pair| pair[0].step_into(&pair[1])).collect()))
}
