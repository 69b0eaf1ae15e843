//! Chooses a few markers at a time, whose places say most about how far a phase is from its end.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::markers::Marker;
use super::points::Points;
use crate::structure::Orbits;

/// The most ways to place the markers of a tuple.
const MOST_ENTRIES: usize = 400_000;
/// Each marker that matters is in about so many tuples, as long as there are not too many.
const COVER: f64 = 3.0;
const MOST_TUPLES: usize = 24;
/// The worth of a marker that says nothing alone or in a pair. With several others it still may.
const LEAST_WORTH: f64 = 0.02;
/// A marker matters if it has this share of the best one's worth.
const WORTH_THAT_MATTERS: f64 = 1.0 / 16.0;

/// How many members the `orbits` of these `starts` have together.
fn reach(orbits: &Orbits, starts: impl Iterator<Item = usize>) -> f64 {
    let mut met: Vec<usize> = starts.map(|start| orbits.of_cell[start]).collect();
    met.sort_unstable();
    met.dedup();
    met.iter().map(|&orbit| orbits.cells[orbit].len()).sum::<usize>() as f64
}

/// For two markers, the logarithm of their places in the phase over those at its end. For one, it is on the diagonal.
/// Two say more than each alone where the next subgroup keeps them together, as it may the halves of a big cube's edge.
///
/// `generators` has those of the phase and of the next subgroup, numbered among the phase's `width` turns.
fn information(markers: &[Marker], points: &Points, generators: &[Vec<usize>; 2], width: usize) -> Vec<Vec<f64>> {
    let mut known = FxHashMap::default();
    let mut of = |first: &Marker, second: Option<&Marker>| {
        let columns = second.map_or(1, Marker::size);
        if first.size() * columns > MOST_ENTRIES {
            return 0.0;
        }
        let after = |marker: &Marker, place: usize, turn: usize| marker.space.after[place * width + turn] as usize;
        let step = |index: usize, turn: usize| {
            after(first, index / columns, turn) * columns + second.map_or(0, |it| after(it, index % columns, turn))
        };
        let orbits = |turns: &Vec<usize>| {
            let steps = turns.iter().flat_map(|&turn| (0..first.size() * columns).map(move |it| (it, step(it, turn))));
            Orbits::joining(first.size() * columns, steps)
        };
        let spaces = (Arc::as_ptr(&first.space), second.map(|it| Arc::as_ptr(&it.space)));
        let [from, into] = known.entry(spaces).or_insert_with(|| generators.each_ref().map(orbits));
        let with = |home: usize| {
            let claim = first.claim(home, points);
            let is_free =
                move |&&other: &&usize| claim.is_none() || second.and_then(|it| it.claim(other, points)) != claim;
            second.map_or(&[0][..], |it| &it.homes).iter().filter(is_free).map(move |other| home * columns + other)
        };
        let starts = || first.homes.iter().flat_map(|&home| with(home));
        (reach(from, starts()) / reach(into, starts())).ln()
    };
    let mut all = vec![vec![0.0; markers.len()]; markers.len()];
    for (a, b) in (0..markers.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
        all[a][b] = of(&markers[a], (a != b).then(|| &markers[b]));
        all[b][a] = all[a][b];
    }
    all
}

/// Tuples of markers, each in rising order.
pub fn choose(markers: &[Marker], points: &Points, generators: &[Vec<usize>; 2], width: usize) -> Vec<Vec<usize>> {
    let (information, mut random) = (information(markers, points, generators, width), Rng::with_seed(0));
    let (mut tuples, mut uses) = (Vec::new(), vec![0.0; markers.len()]);
    let gain = |marker: usize, other: usize| information[marker][other] - information[other][other];
    let alone = |marker: usize| information[marker][marker];
    let worth = |marker: usize| (0..markers.len()).map(|other| gain(marker, other)).fold(alone(marker), f64::max);
    let worths: Vec<f64> = (0..markers.len()).map(worth).collect();
    let enough = worths.iter().copied().fold(0.0, f64::max) * WORTH_THAT_MATTERS;
    for _ in 0..MOST_TUPLES {
        if worths.iter().zip(&uses).all(|(&worth, &uses)| worth < enough || uses >= COVER) {
            break;
        }
        let (mut tuple, mut entries) = (Vec::<usize>::new(), 1);
        loop {
            let mut appeal = |marker: usize| {
                let with = |pick: fn(f64, f64) -> f64| {
                    tuple.iter().map(|&other| gain(marker, other)).fold(alone(marker), pick)
                };
                // What another marker already says of it counts against it.
                let gain =
                    if tuple.is_empty() { worths[marker] } else { with(f64::max) + with(f64::min) - alone(marker) };
                let size = (markers[marker].size() as f64).ln();
                (gain.max(0.0) + LEAST_WORTH) / size * (1.0 + random.f64() * 0.5) / (1.0 + uses[marker])
            };
            let fits = |marker: &usize| !tuple.contains(marker) && entries * markers[*marker].size() <= MOST_ENTRIES;
            let best = (0..markers.len()).filter(fits).map(|it| (appeal(it), it)).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, marker)) = best else { break };
            tuple.push(marker);
            (entries, uses[marker]) = (entries * markers[marker].size(), uses[marker] + 1.0);
        }
        tuple.sort_unstable();
        tuples.extend((!tuples.contains(&tuple)).then_some(tuple));
    }
    tuples
}
