//! What a phase follows of a board: where a piece is, or where several are that it need not tell apart.

use std::sync::Arc;

use indexmap::IndexMap;
use task::{Cell, Piece, Task, arrangements};

use super::points::Points;
use super::series::Step;
use crate::interner::Interner;
use crate::search::phases::turns::{Set, members};
use crate::structure::Orbits;

const MOST_PLACES: usize = 1 << 16;

/// Numbers the sets of points that a phase can make of one.
pub struct Space {
    pub places: Interner<u16>,
    /// For each place, and each of the phase's turns.
    pub after: Vec<u32>,
    pub fingerprint: u64,
}

pub struct Marker {
    pub space: Arc<Space>,
    /// It is on those points of an orbit that show one of some colours.
    orbit: Vec<usize>,
    colours: Vec<Piece>,
    /// Where the goal has it. There are several if it is just one of many identical pieces, told apart at random.
    pub homes: Vec<usize>,
}

impl Space {
    /// `None` if there are too many.
    fn new(first: &[u16], points: &Points, set: Set) -> Option<Self> {
        let (mut places, mut after, mut image) = (Interner::new(first.len()), Vec::new(), Vec::new());
        places.add(first);
        for place in 0..MOST_PLACES {
            for turn in members(set) {
                image.clear();
                image.extend(places.get(place).iter().map(|&point| points.images[turn][usize::from(point)]));
                image.sort_unstable();
                after.push(places.add(&image).0 as u32);
            }
            if place + 1 == places.len() {
                return Some(Self {
                    places,
                    fingerprint: twox_hash::XxHash3_64::oneshot(bytemuck::cast_slice(&after)),
                    after,
                });
            }
        }
        None
    }
}

/// The cells of some points in rising order.
fn cells(own: &[usize], points: &Points) -> Vec<Cell> {
    let mut cells: Vec<Cell> = own.iter().map(|&point| points.places[point].0).collect();
    cells.dedup();
    cells
}

/// A marker for each kind of piece, and for each set of pieces that the next subgroup keeps among themselves. For a
/// cube, one such set shows how all the edges are flipped.
pub fn choose(points: &Points, step: &Step, goal: &[Piece], task: &Task) -> Vec<Marker> {
    let (orbits, colour) = (points.orbits(step.from), |point: usize| points.colour(point, goal, task));
    let mut alike = IndexMap::<_, Vec<usize>>::new();
    (0..points.len()).for_each(|point| alike.entry((orbits.of_cell[point], colour(point))).or_default().push(point));
    let inner = points.orbits(step.into).cells;
    let pairs = alike.values().chain(&inner).flat_map(|set| set.iter().map(|&point| (set[0], point)));
    let kept = Orbits::joining(points.len(), pairs).cells;

    let (mut markers, mut known) = (Vec::<Marker>::new(), Vec::new());
    for (index, own) in alike.values().chain(&kept).enumerate() {
        let (orbit, own_cells) = (&orbits.cells[orbits.of_cell[own[0]]], cells(own, points));
        // The other orientations of the same pieces say the same.
        if own.len() == orbit.len() || known.contains(&(own_cells.clone(), own.len())) {
            continue;
        }
        known.push((own_cells.clone(), own.len()));
        let space_of = |first: &[u16], markers: &[Marker]| {
            let has =
                |it: &&Marker| it.space.places.get(0).len() == first.len() && it.space.places.find(first).is_some();
            let known = markers.iter().find(has).map(|marker| Arc::clone(&marker.space));
            known.or_else(|| Space::new(first, points, step.from).map(Arc::new))
        };
        let marker = |space: Arc<Space>, homes: &[Vec<u16>]| Marker {
            homes: homes.iter().filter_map(|home| space.places.find(home)).collect(),
            space,
            orbit: orbit.clone(),
            colours: own.iter().map(|&point| colour(point)).collect(),
        };
        let (all_cells, whole) =
            (cells(orbit, points).len(), own.iter().map(|&point| point as u16).collect::<Vec<_>>());
        let turned = (orbit.len() * own_cells.len() / (all_cells * own.len())) as f64;
        let most =
            arrangements([own_cells.len(), all_cells - own_cells.len()]) * turned.powi(own_cells.len() as i32 - 1);
        if let Some(space) = (most <= MOST_PLACES as f64).then(|| space_of(&whole, &markers)).flatten() {
            markers.push(marker(space, &[whole]));
        } else if let Some(space) = space_of(&whole[..1], &markers).filter(|_| index < alike.len()) {
            let homes: Vec<Vec<u16>> = whole.iter().map(|&point| vec![point]).collect();
            markers.extend(own_cells.iter().map(|_| marker(Arc::clone(&space), &homes)));
        }
    }
    markers
}

impl Marker {
    pub fn size(&self) -> usize {
        self.space.places.len()
    }

    /// The cell that it takes from the other identical pieces at a `place`, if it is just one of them.
    pub fn claim(&self, place: usize, points: &Points) -> Option<Cell> {
        (self.homes.len() > 1).then(|| points.places[usize::from(self.space.places.get(place)[0])].0)
    }

    /// Its place on `board`, but on none of the `claimed` cells, to which it adds its own.
    pub fn place(&self, board: &[Piece], claimed: &mut Vec<Cell>, points: &Points, task: &Task) -> Option<usize> {
        let shows = |&&point: &&usize| self.colours.contains(&points.colour(point, board, task));
        let mut own: Vec<u16> = self.orbit.iter().filter(shows).map(|&point| point as u16).collect();
        if self.homes.len() > 1 {
            own = vec![own.into_iter().find(|&point| !claimed.contains(&points.places[usize::from(point)].0))?];
        }
        let place = self.space.places.find(&own)?;
        claimed.extend(self.claim(place, points));
        Some(place)
    }
}
