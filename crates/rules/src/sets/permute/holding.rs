//! Moves that depend on how the puzzle is held.
//!
//! Boards are always seen with the puzzle held still. A cube has no cells for its centres, since face turns leave them
//! be. So `M` is `R L'` and a rotation, and each move after it is another than its name says.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use task::{Board, Goal, Kind, Legend, Piece, Result, Set, Shape, Transform};

use super::effects::rotation_in;
use super::generator::{Generator, Role};
use super::move_lists::out_of_play;
use crate::{Definition, Faces};

/// The single steps that some generators, each perhaps inverted, come to if the puzzle is never turned as a whole.
pub fn held_still(
    letters: Vec<(usize, bool)>,
    (generators, families): (&[Generator], &[Range<usize>]),
    puzzle: &Definition,
) -> Result<Vec<usize>> {
    let own =
        |(index, is_inverse): (usize, bool)| if is_inverse { families[index].end - 1 } else { families[index].start };
    if letters.iter().all(|&(index, _)| generators[index].role.is_in_play()) {
        return Ok(letters.into_iter().map(own).collect());
    }
    let (twists, still) = (&puzzle.legend.twists_by_cell(), [Transform::identity(puzzle.cells())]);
    // A turn of the half that holds the fixed piece is a turn of the other half, and a rotation.
    let mut known = FxHashMap::default();
    for rotation in puzzle.faces.as_ref().map_or(&still[..], |faces| &faces.rotations) {
        for (step, operator) in puzzle.operators().iter().enumerate() {
            let made = Transform::of_operator(operator, puzzle.cells()).then(rotation, twists);
            known.entry(made).or_insert((step, rotation));
        }
    }
    let (mut held, mut steps) = (still[0].clone(), Vec::new());
    for (index, is_inverse) in letters {
        let Generator { name, transform, role, .. } = &generators[index];
        let after = held.then(&if is_inverse { transform.inverse(twists) } else { transform.clone() }, twists);
        if *role == Role::Rotation {
            held = after;
            continue;
        }
        let unturned = known.get(&after.then(&held.inverse(twists), twists));
        let &(step, rotation) = unturned.ok_or_else(|| out_of_play(name, &puzzle.steps).about("after a rotation"))?;
        steps.push(step);
        held = rotation.then(&held, twists);
    }
    Ok(steps)
}

/// Gives the stickers that stayed put a set of cells, for moves like `M` that take them along.
pub fn add_centres(puzzle: &mut Definition, generators: &mut [Generator]) {
    let Some(before) = puzzle.faces.clone() else { return };
    let (twists, first) = (puzzle.legend.twists_by_cell(), puzzle.cells());
    let fixed: Vec<usize> = (0..before.stickers.len()).filter(|&it| before.stickers[it].place.is_none()).collect();
    let face = |index: usize| before.stickers[fixed[index]].face;
    let widened = |transform: &Transform, rotation: Option<&Transform>| {
        let brought = rotation.map(|rotation| before.turned(rotation, &twists));
        let source =
            |own: usize| (0..fixed.len()).find(|&it| brought.as_ref().is_some_and(|from| from[face(own)] == face(it)));
        let mut wider = transform.clone();
        wider.source.extend((0..fixed.len()).map(|own| (first + source(own).unwrap_or(own)) as u16));
        wider.twist.resize(wider.source.len(), 0);
        wider
    };
    for generator in generators {
        generator.transform = widened(&generator.transform, rotation_in(generator));
        generator.rotation = generator.rotation.as_ref().map(|rotation| widened(rotation, Some(rotation)));
    }

    let names: Vec<String> = (0..fixed.len()).map(|index| before.faces[face(index)].name.clone()).collect();
    let mut faces =
        Faces { rotations: before.rotations.iter().map(|it| widened(it, Some(it))).collect(), ..Faces::clone(&before) };
    for ((&sticker, name), cell) in fixed.iter().zip(&names).zip(first..) {
        faces.stickers[sticker].place = Some((cell, 0));
        faces.homes.push((name.clone(), 0, vec![sticker]));
    }
    let with_centres = |legend: &Legend, cells: &mut dyn FnMut(Piece)| {
        let (mut legend, set) = (legend.clone(), legend.sets.len());
        legend.sets.push(Set { name: "cores".into(), cells: first..first + names.len(), twists: 1 });
        legend.row_lengths.push(names.len());
        for name in &names {
            cells(Piece::plain(legend.kinds.len() as u16));
            legend.kinds.push(Kind { label: name.clone(), set, twists: 1 });
        }
        Arc::new(legend)
    };
    for Board { cells, legend } in puzzle.start.iter_mut().chain(&mut puzzle.first_goal) {
        *legend = with_centres(legend, &mut |piece| cells.push(piece));
    }
    let mut goal = puzzle.goal.pattern(first);
    puzzle.legend = with_centres(&puzzle.legend, &mut |piece| goal.push(Some(piece)));
    puzzle.shape = Shape::from_rows(puzzle.legend.row_lengths.iter().copied()).into();
    (puzzle.goal, puzzle.faces) = (Goal::Pattern(goal), Some(faces.into()));
}

/// Whether `add_centres` can tell the stickers that stay put apart, and has sets to put them beside.
pub fn has_centres(puzzle: &Definition) -> bool {
    let is_single = |faces: &Faces, face| faces.on(face).filter(|sticker| sticker.place.is_none()).count() == 1;
    let has_sets = !puzzle.legend.sets[0].name.is_empty();
    has_sets && puzzle.faces.as_ref().is_some_and(|faces| (0..faces.faces.len()).all(|face| is_single(faces, face)))
}
