//! The greatest distance between any two boards that some roots can reach.

use rustc_hash::FxHashSet;

use super::census_run::Run;
use crate::machine::Budget;
use crate::model::{Game, HOLE, Piece};
use crate::structure::{Allowance, placements};
use crate::sweep::StateGraph;
use crate::words::roughly;
use crate::{Board, CensusOptions, Error, Puzzle, Result};

/// The boards that one pass sweeps from, a bit for each.
const WORDS: usize = 4;
type Sources = [u64; WORDS];
/// The most boards times boards times moves. It takes about a quarter of an hour on one core.
const MOST_WORK: f64 = 1e13;

/// `depth` is that of the census from `roots`, which has `boards` boards. `model` has their legend.
pub(super) fn diameter(
    puzzle: &Puzzle,
    model: &Board,
    roots: &[Vec<Piece>],
    (depth, boards): (usize, u64),
    budget: &Budget,
) -> Result<usize> {
    let game = puzzle.game(&model.legend)?;
    let contents = crate::structure::Orbits::of(&game).contents(&roots[0]);
    let is_distinct = contents.windows(2).all(|pair| pair[0] != pair[1] || pair[0].1 == HOLE.kind);
    if !(is_distinct && game.shows_every_twist(&roots[0]) && roots.len() == 1) {
        return from_every_board(&game, roots, boards, budget);
    }
    // Distinct pieces can be renamed, so only the places of the holes tell one board from another.
    let neighbours = if puzzle.rules.slides() { puzzle.shape.neighbours() } else { Vec::new() };
    let mut maps = puzzle.shape.turns_and_mirrors();
    maps.retain(|map| {
        neighbours
            .iter()
            .zip(map)
            .all(|(around, &cell)| around.iter().all(|&other| neighbours[cell].contains(&map[other])))
    });
    let (mut seen, mut most) = (FxHashSet::default(), depth);
    for board in placements(&puzzle.single_game(&model.legend), &roots[0], &mut Allowance::new(f64::INFINITY, budget))?
    {
        let holes = |map: &Vec<usize>| map.iter().map(|&cell| board[cell] == HOLE).collect::<Vec<bool>>();
        if seen.insert(maps.iter().map(holes).min()) && seen.len() > 1 {
            let options = CensusOptions { from: Some(model.with_cells(board)), hardest: 0, ..CensusOptions::default() };
            let census = Run::new(puzzle, &options, budget)?.finish()?;
            most = census.stopped.map_or(Ok(most.max(census.max_depth)), |reason| Err(Error::limit(reason)))?;
        }
    }
    Ok(most)
}

fn from_every_board(game: &Game, roots: &[Vec<Piece>], boards: u64, budget: &Budget) -> Result<usize> {
    if (boards as f64).powi(2) * game.turns(&roots[0]).len().max(2) as f64 > MOST_WORK {
        let boards = roughly(boards as f64);
        return Err(Error::limit(format!(
            "with identical pieces or several goals, the diameter takes a sweep from each of {boards} boards"
        )));
    }
    let (mut graph, mut targets, mut ends) = (StateGraph::new(game.clone(), roots), Vec::new(), vec![0]);
    while ends.len() <= graph.len() {
        targets.extend(graph.follow(ends.len() - 1, usize::MAX, budget)?.into_iter().map(|(_, target)| target as u32));
        ends.push(targets.len());
    }
    let (count, _reservation) = (graph.len(), budget.reserve(targets.len() * 4 + ends.len() * 8)?);
    drop(graph);
    budget.expect(Some(count as u64));
    let pass = |first: usize| {
        let _reservation = budget.reserve(count * 2 * size_of::<Sources>())?;
        let mut reached = vec![Sources::default(); count];
        reached[first..]
            .iter_mut()
            .take(64 * WORDS)
            .enumerate()
            .for_each(|(bit, sources)| sources[bit / 64] = 1 << (bit % 64));
        let (mut next, mut depth) = (reached.clone(), 0);
        loop {
            for (sources, ends) in next.iter_mut().zip(ends.windows(2)) {
                for &target in &targets[ends[0]..ends[1]] {
                    sources.iter_mut().zip(reached[target as usize]).for_each(|(own, other)| *own |= other);
                }
            }
            if next == reached {
                budget.report(64 * WORDS as u64);
                return Ok(depth);
            }
            budget.check()?;
            reached.copy_from_slice(&next);
            depth += 1;
        }
    };
    Ok(budget.map((0..count).step_by(64 * WORDS), pass)?.into_iter().max().unwrap_or(0))
}
