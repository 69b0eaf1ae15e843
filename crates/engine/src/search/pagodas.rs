//! Pagoda functions, which tell that a peg board is lost long before its last jump.
//!
//! A pagoda function gives each hole a weight, such that no jump raises the weight of the pegs. A board that weighs less
//! than the goal can never reach it. Good weights are found by linear programs for boards from random games. Floats
//! only suggest them: they are rounded, and then checked against every jump.

use std::sync::Arc;

use task::{PEG, Piece, Task};

use crate::machine::Budget;
use crate::sweep::{Filter, Keys};

/// So many are weighed at once, as one vector.
const PAGODAS: usize = 32;
const GAMES: usize = 1_000;
const PROGRAMS: usize = 200;
/// On fewer holes, the whole search takes less time than the programs.
const LEAST_HOLES: usize = 28;
/// The programs' weights lie between -1 and 1, and most are multiples of its inverse.
const SCALE: f64 = 60.0;
const TINY: f64 = 1e-7;

/// A number for each hole.
type Row = Vec<i16>;

fn pegs(board: &[Piece]) -> Row {
    board.iter().map(|&piece| (piece == PEG).into()).collect()
}

fn weight(weights: &Row, pegs: &Row) -> i16 {
    weights.iter().zip(pegs).map(|(weight, pegs)| weight * pegs).sum()
}

/// By the simplex method, the fractions of `jumps` whose sum is nearest to `wanted`. The dual solution is returned:
/// weights that no jump raises, and that `wanted` raises most.
fn separating(jumps: &[Row], wanted: &Row) -> Row {
    let (cells, first_slack) = (wanted.len(), jumps.len());
    let columns = first_slack + 2 * cells;
    let row = |cell: usize| {
        let slacks = (0..2 * cells).map(|slack| i16::from(slack == cell) - i16::from(slack == cells + cell));
        let entries = jumps.iter().map(|jump| jump[cell]).chain(slacks).chain([wanted[cell]]);
        Vec::from_iter(entries.map(|entry| f64::from(if wanted[cell] < 0 { -entry } else { entry })))
    };
    let mut rows = Vec::from_iter((0..cells).map(row));
    let cost = |column: usize| f64::from(column >= first_slack) - rows.iter().map(|row| row[column]).sum::<f64>();
    let mut costs = Vec::from_iter((0..columns).map(cost));
    for _ in 0..columns {
        let entering = (0..columns).filter(|&it| costs[it] < -TINY).min_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        let Some(entering) = entering else { break };
        let ratio = |cell: usize| rows[cell][columns] / rows[cell][entering];
        let leaving = (0..cells).filter(|&it| rows[it][entering] > TINY).min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)));
        let Some(leaving) = leaving else { break };
        let pivot = Vec::from_iter(rows[leaving].iter().map(|entry| entry / rows[leaving][entering]));
        for row in rows.iter_mut().chain([&mut costs]).filter(|row| row[entering] != 0.0) {
            let times = row[entering];
            row.iter_mut().zip(&pivot).for_each(|(entry, other)| *entry -= times * other);
        }
        rows[leaving] = pivot;
    }
    costs[first_slack..][..cells].iter().map(|cost| ((1.0 - cost).clamp(-1.0, 1.0) * SCALE).round() as i16).collect()
}

/// Where random games from `roots` end, after at most `depth` jumps. Only the boards that stand for keys are weighed.
fn samples(task: &Task, keys: &Keys, roots: &[Vec<Piece>], depth: usize) -> Vec<Row> {
    let mut rng = fastrand::Rng::with_seed(0);
    let game = |game: usize| {
        let mut board = roots[game % roots.len()].clone();
        for _ in 0..depth.saturating_sub(game % 4) {
            let Some(jump) = rng.choice(Vec::from_iter(task.operators.iter().filter(|it| it.is_legal(&board)))) else {
                break;
            };
            jump.play(&mut board, &task.twists_by_kind);
        }
        Some(pegs(&keys.board(&keys.key(&board)?)))
    };
    (0..GAMES).filter_map(game).collect()
}

/// Drops only boards from which the jumps of `task` reach none of the `ends`. It drops most about `depth` jumps from
/// the `roots`.
pub(super) fn filter(
    task: &Task,
    keys: &Keys,
    [roots, ends]: [&[Vec<Piece>]; 2],
    depth: usize,
    budget: &Budget,
) -> Option<Filter> {
    let cells = task.cells();
    if keys.words() > 1 || (cells < LEAST_HOLES && !budget.tuning().acts_large) {
        return None;
    }
    let change = |jump: &task::Operator| {
        let mut row = vec![0; cells];
        jump.filled_cells().for_each(|cell| row[cell] = -1);
        jump.empty_cells().for_each(|cell| row[cell] = 1);
        row
    };
    let (jumps, ends) =
        (Vec::from_iter(task.operators.iter().map(change)), Vec::from_iter(ends.iter().map(|it| pegs(it))));
    let mut samples = samples(task, keys, roots, depth);
    let pagoda = |(board, end): (&Row, &Row)| {
        let weights = separating(&jumps, &end.iter().zip(board).map(|(end, own)| end - own).collect());
        let least = ends.iter().map(|end| weight(&weights, end)).min()?;
        (weight(&weights, board) < least && jumps.iter().all(|jump| weight(&weights, jump) <= 0))
            .then_some((weights, least))
    };
    let found = Vec::from_iter(samples.iter().zip(ends.iter().cycle()).take(PROGRAMS).filter_map(pagoda));

    // For each byte of a key and each of its values, the weight under every pagoda.
    let (mut sums, mut leasts) = (vec![[[0i16; PAGODAS]; 256]; cells.div_ceil(8)], [0; PAGODAS]);
    let boards = Vec::from_iter((0..cells).map(|bit| pegs(&keys.board(&[1 << (63 - bit)]))));
    for (index, least) in leasts.iter_mut().enumerate() {
        let dropped = |(weights, least): &&(Row, i16)| samples.iter().filter(|it| weight(weights, it) < *least).count();
        let best = found.iter().max_by_key(dropped)?;
        samples.retain(|board| weight(&best.0, board) >= best.1);
        *least = best.1;
        for (bit, board) in boards.iter().enumerate() {
            let weight = weight(&best.0, board);
            let values = sums[bit / 8].iter_mut().enumerate().filter(|(value, _)| value << (bit % 8) & 128 != 0);
            values.for_each(|(_, sums)| sums[index] += weight);
        }
    }
    Some(Arc::new(move |key| {
        let mut missing = leasts;
        for (sums, byte) in sums.iter().zip(key[0].to_be_bytes()) {
            missing.iter_mut().zip(&sums[usize::from(byte)]).for_each(|(missing, sum)| *missing -= sum);
        }
        missing.into_iter().fold(0, i16::max) == 0
    }))
}
