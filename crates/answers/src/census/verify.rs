//! A second count, by a method that shares no kernel with the first.

use engine::Limits;
use engine::machine::{Budget, StoreChoice};
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};
use task::{Error, Piece, Result, Setting};

use super::run::Run;
use super::{Census, CensusOptions};
use crate::Puzzle;

pub(super) fn check_options(options: &CensusOptions) -> Result<()> {
    if options.winning || options.up_to_symmetry || options.to_goal || options.team.size() > 1 {
        return Err(Error::input("only a census of all the boards, in one process, can be verified")
            .with_advice("leave out {}, {} and {}", [Setting::Winning, Setting::UpToSymmetry, Setting::ToGoal]));
    }
    Ok(())
}

/// Bitmaps are checked by lists of boards, and those by the plain rules. Neither check uses symmetry.
pub(super) fn verify(puzzle: &Puzzle, first: &Census, options: &CensusOptions, limits: &Limits) -> Result<()> {
    let mut limits = limits.clone().symmetry(false);
    limits.tuning.store = Some(StoreChoice::Sparse);
    let options = CensusOptions { hardest: 0, work_dir: None, ..options.clone() };
    let budget = Budget::new(&limits);
    let mut run = Run::new(puzzle, &options, &budget)?;
    let second = if first.method.starts_with("ranked") { run.finish()? } else { by_plain_rules(&run)? };
    second.stopped.map_or(Ok(()), |reason| Err(Error::limit(reason)))?;
    if (&first.depths, &first.minimal_trees, &first.shortest_sequences)
        == (&second.depths, &second.minimal_trees, &second.shortest_sequences)
    {
        return Ok(());
    }
    Err(Error::system(format!("two counts differ, so both are withheld: {:?} and {:?}", first.depths, second.depths))
        .with_help("this is a fault in movespace or in the machine's memory; please report it"))
}

fn by_plain_rules(Run { task, roots, options, budget, .. }: &Run) -> Result<Census> {
    let (mut census, mut seen) = (Census::empty(), FxHashSet::<Vec<Piece>>::default());
    // With the last moves and the sequences that end on each board.
    let mut layer = FxHashMap::from_iter(roots.iter().map(|root| (root.clone(), (1, BigUint::from(1u8)))));
    while !layer.is_empty() {
        census.depths.push(layer.len() as u64);
        if options.paths {
            census.minimal_trees.get_or_insert_default().push(layer.values().map(|ends| ends.0).sum());
            census.shortest_sequences.get_or_insert_default().push(layer.values().map(|ends| &ends.1).sum());
        }
        if options.max_depth.is_some_and(|most| census.depths.len() > most) {
            break;
        }
        budget.enter_depth(census.depths.len());
        seen.extend(layer.keys().cloned());
        for (board, (_, sequences)) in std::mem::take(&mut layer) {
            for (_, child) in task.turns(&board).into_iter().filter(|(_, child)| !seen.contains(child)) {
                let ends = layer.entry(child).or_default();
                *ends = (ends.0 + 1, &ends.1 + &sequences);
            }
            budget.reserve((seen.len() + 3 * layer.len()).saturating_mul(size_of_val(&board[..]) + 90))?;
            budget.check()?;
            budget.report(1);
        }
    }
    Ok(census)
}
