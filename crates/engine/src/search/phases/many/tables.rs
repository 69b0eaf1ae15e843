//! For each of some tuples of markers, the fewest moves that bring it to where the phase may end.

use task::{Piece, Result, Task};

use super::markers::{self, Marker};
use super::points::Points;
use super::series::Step;
use super::tuples;
use crate::machine::{Budget, Stored, TableName, Words};
use crate::search::Problem;
use crate::search::phases::turns::{Turns, members};

pub const FAR: u8 = u8::MAX;

/// Where each marker is.
pub type Places = Box<[u16]>;

struct Tuple {
    /// Each marker, and what its place counts for in an index.
    strides: Vec<(usize, u32)>,
    /// Where its table is among the others.
    span: std::ops::Range<usize>,
}

/// How the markers move. Turns are numbered among the `width` turns of the phase.
pub struct Motion {
    markers: Vec<Marker>,
    width: usize,
}

pub struct Tables {
    pub motion: Motion,
    tuples: Vec<Tuple>,
    distances: Stored,
}

impl Motion {
    /// `None` if the phase's turns cannot solve `board`.
    pub fn places(&self, board: &[Piece], points: &Points, task: &Task) -> Option<Places> {
        let mut claimed = Vec::new();
        self.markers.iter().map(|marker| Some(marker.place(board, &mut claimed, points, task)? as u16)).collect()
    }

    pub fn after(&self, places: &[u16], turn: usize) -> Places {
        let after =
            |(&place, marker): (&u16, &Marker)| marker.space.after[usize::from(place) * self.width + turn] as u16;
        places.iter().zip(&self.markers).map(after).collect()
    }

    /// A tuple's index after each turn.
    #[inline(always)]
    fn indices(&self, tuple: &Tuple, places: &[u16], indices: &mut [u32]) {
        indices.fill(0);
        for &(marker, stride) in &tuple.strides {
            let after = &self.markers[marker].space.after[usize::from(places[marker]) * self.width..][..self.width];
            indices.iter_mut().zip(after).for_each(|(index, place)| *index += place * stride);
        }
    }

    /// The indices that the goal may have.
    fn solved(&self, tuple: &Tuple, points: &Points) -> Vec<u32> {
        let mut partial = vec![(0, Vec::new())];
        for &(marker, stride) in &tuple.strides {
            let (marker, shorter) = (&self.markers[marker], std::mem::take(&mut partial));
            for ((index, claimed), &home) in
                shorter.iter().flat_map(|it| marker.homes.iter().map(move |home| (it, home)))
            {
                let claim = marker.claim(home, points);
                if claim.is_none_or(|cell| !claimed.contains(&cell)) {
                    partial.push((index + home as u32 * stride, [&claimed[..], claim.as_slice()].concat()));
                }
            }
        }
        partial.into_iter().map(|(index, _)| index).collect()
    }

    /// Dijkstra's search from the solved indices. `costs` has each turn's cost at distance 0, and elsewhere.
    fn fill(&self, tuple: &Tuple, points: &Points, costs: &[[u8; 2]], table: &mut [u8]) {
        let (mut places, mut indices) = (vec![0; self.markers.len()], vec![0; self.width]);
        let mut queues = vec![Vec::new(); usize::from(FAR)];
        table.fill(FAR);
        queues[0] = self.solved(tuple, points);
        queues[0].iter().for_each(|&index| table[index as usize] = 0);
        for distance in 0..FAR {
            while let Some(index) = queues[usize::from(distance)].pop() {
                if table[index as usize] != distance {
                    continue;
                }
                let mut rest = index;
                for &(marker, stride) in tuple.strides.iter().rev() {
                    (places[marker], rest) = ((rest / stride) as u16, rest % stride);
                }
                self.indices(tuple, &places, &mut indices);
                for (&next, costs) in indices.iter().zip(costs) {
                    let further = distance.saturating_add(costs[usize::from(distance > 0)]);
                    if further < table[next as usize] {
                        table[next as usize] = further;
                        queues[usize::from(further)].push(next);
                    }
                }
            }
        }
    }
}

impl Tables {
    pub fn new(problem: &Problem, turns: &Turns, points: &Points, step: &Step, budget: &Budget) -> Result<Self> {
        let (task, own): (_, Vec<usize>) = (&problem.task, members(step.from).collect());
        let motion = Motion { markers: markers::choose(points, step, &problem.sample, task), width: own.len() };
        let number = |turn: usize| own.partition_point(|&other| other < turn);
        let generators = [step.from, step.into].map(|set| members(turns.generators(set)).map(number).collect());
        // The turns of the next subgroup are free where the phase has ended, which makes all of that subgroup its end.
        let costs = own.iter().map(|&turn| (step.into >> turn & 1 == 1, turns.cost(turn) as u8));
        let costs: Vec<[u8; 2]> = costs.map(|(is_free, cost)| [if is_free { 0 } else { cost }, cost]).collect();

        let mut rules: Vec<u64> =
            costs.as_flattened().iter().map(|&cost| cost.into()).chain(task.fingerprint()).collect();
        let (mut tuples, mut bytes) = (Vec::new(), 0);
        for chosen in tuples::choose(&motion.markers, points, &generators, own.len()) {
            let (mut strides, mut entries) = (Vec::new(), 1);
            for index in chosen {
                let marker = &motion.markers[index];
                strides.push((index, entries as u32));
                entries *= marker.size();
                rules.extend(marker.homes.iter().map(|&home| home as u64).chain([marker.space.fingerprint]));
            }
            tuples.push(Tuple { strides, span: bytes..bytes + entries });
            bytes += entries;
        }
        let build = || {
            let mut words = Words::zeroed(bytes.div_ceil(8), budget)?;
            let mut rest: &mut [u8] = bytemuck::cast_slice_mut(&mut words[..]);
            let tables: Vec<_> =
                tuples.iter().filter_map(|it| Some((it, rest.split_off_mut(..it.span.len())?))).collect();
            budget.map(tables.into_iter(), |(tuple, table)| {
                // Its queues may come to hold every index.
                let _reservation = budget.reserve(8 * table.len())?;
                motion.fill(tuple, points, &costs, table);
                budget.report(table.len() as u64);
                Ok(())
            })?;
            Ok(words)
        };
        let name = TableName { rules, title: format!("a phase, in {} tuples of pieces", tuples.len()) };
        let distances = budget.table(&name, (0, bytes.div_ceil(8)), build)?;
        Ok(Self { motion, tuples, distances })
    }

    pub fn len(&self) -> usize {
        self.tuples.len()
    }

    #[inline(always)]
    pub fn table(&self, number: usize) -> &[u8] {
        &bytemuck::cast_slice(&self.distances)[self.tuples[number].span.clone()]
    }

    pub fn distances(&self, places: &[u16]) -> impl Iterator<Item = u8> {
        self.tuples.iter().enumerate().map(move |(number, tuple)| {
            let index: u32 = tuple.strides.iter().map(|&(marker, stride)| u32::from(places[marker]) * stride).sum();
            self.table(number)[index as usize]
        })
    }

    /// What one table says after each turn. `scratch` has a place for each.
    #[inline(always)]
    pub fn distances_after<'a>(
        &'a self,
        number: usize,
        places: &[u16],
        scratch: &'a mut [u32],
    ) -> impl Iterator<Item = u8> + 'a {
        self.motion.indices(&self.tuples[number], places, scratch);
        let table = self.table(number);
        scratch.iter().map(move |&index| table[index as usize])
    }
}
