//! Finds the subgroups that split a puzzle into two phases of about one size.
//!
//! A candidate keeps each move only at some power, as a cube does with `U, D, R2, L2, F2, B2`. The pieces that it can
//! exchange get one colour. The first phase is then to bring the colours home, and the second to finish with the
//! candidate's moves. That works if every board that looks solved is one that those moves can make.

use indexmap::IndexSet;
use task::{Piece, Rearranging, Result, Transform};

use super::colouring::Colouring;
use crate::machine::Budget;
use crate::search::phases::turns::{Set, Turns, those};
use crate::structure::{Allowance, Orbits, count_looks};

const MOST_CANDIDATES: usize = 5_000;
/// The best are looked at more closely, each with so much work for each group.
const MOST_EXAMINED: usize = 12;
const WORK_FOR_GROUP: f64 = 5e7;
/// A larger phase takes too long with tables of a few megabytes.
const MOST_BOARDS: f64 = 3e11;
/// The best of so many usable ones is taken.
const MOST_COMPARED: usize = 3;

pub(super) struct Subgroup {
    pub turns: Set,
    pub colouring: Colouring,
    /// The boards of each phase.
    pub sizes: [f64; 2],
}

/// Each choice of a power for each family. A family may be left out too.
fn candidates(turns: &Turns) -> Option<Vec<Set>> {
    let mut choices = vec![0];
    for kept in turns.cyclic_subgroups() {
        (choices.len() * (kept.len() + 1) <= MOST_CANDIDATES).then_some(())?;
        choices
            .extend(choices.iter().flat_map(|choice| kept.iter().map(move |more| choice | more)).collect::<Vec<_>>());
    }
    Some(choices)
}

pub(super) fn choose(task: &Rearranging, turns: &Turns, goal: &[Piece], budget: &Budget) -> Result<Option<Subgroup>> {
    let (twists, orbits) = (&task.twists_by_kind, Orbits::of(task));
    // A count that takes too much work only rules that candidate out.
    let count = |set: Set, board: &[Piece], twists: &[u8]| {
        let generators: Vec<Transform> = turns.transforms(turns.generators(set)).cloned().collect();
        let looks = count_looks(&generators, task, (board, twists), &mut Allowance::new(WORK_FOR_GROUP, budget));
        budget.check().map(|()| looks.ok())
    };
    let Some(choices) = candidates(turns) else { return Ok(None) };
    let Some(all) = count(turns.every(), goal, twists)?.filter(|&all| all <= MOST_BOARDS.powi(2)) else {
        return Ok(None);
    };
    let colouring = |&choice: &Set| Colouring::kept_by(turns.transforms(turns.generators(choice)), goal, twists);
    let guess = |colouring: Colouring| {
        let first: f64 = orbits.cells.iter().map(|cells| colouring.on(cells).most_looks(goal)).product();
        (first.max(all / first), colouring)
    };
    let mut ranked: Vec<_> = choices.iter().map(colouring).collect::<IndexSet<_>>().into_iter().map(guess).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut found, larger) = (Vec::new(), |it: &Subgroup| it.sizes[0].max(it.sizes[1]));
    // Parities and sums of twists make a guess too large, but seldom by this much.
    for (_, colouring) in ranked.into_iter().take_while(|it| it.0 <= 100.0 * MOST_BOARDS).take(MOST_EXAMINED) {
        let solved: Vec<Piece> = colouring.of(goal).collect();
        let kept = those(turns.every(), |turn| turns.all[turn].transform.apply(&solved, &colouring.twists) == solved);
        let sizes = count(turns.every(), &solved, &colouring.twists)?.zip(count(kept, goal, twists)?);
        let is_usable =
            |&(first, second): &(f64, f64)| first.min(second) > 1.0 && (first * second / all - 1.0).abs() < 1e-9;
        found.extend(sizes.filter(is_usable).map(|sizes| Subgroup { turns: kept, colouring, sizes: sizes.into() }));
        if found.len() == MOST_COMPARED {
            break;
        }
    }
    Ok(found.into_iter().min_by(|a, b| larger(a).total_cmp(&larger(b))).filter(|it| larger(it) <= MOST_BOARDS))
}
