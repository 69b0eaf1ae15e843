//! A search through a chain for an element that gives each point a colour.

use task::{Piece, Result};

use super::{Chain, Permutation};
use crate::structure::{Allowance, Orbits};

pub(super) struct Matching {
    pub wanted: Vec<Piece>,
    /// For each level, the orbit of each point under the group from there on.
    orbits: Vec<Orbits>,
}

impl Matching {
    pub fn new(chain: &Chain, wanted: Vec<Piece>) -> Self {
        let orbits = |generators: &[Permutation]| {
            let pairs =
                generators.iter().flat_map(|generator| generator.iter().map(|&point| usize::from(point)).enumerate());
            Orbits::joining(chain.points, pairs)
        };
        Self { wanted, orbits: chain.levels.iter().map(|level| orbits(&level.generators)).collect() }
    }

    /// What becomes of `colours` by each way of a level that gives its base the right one.
    pub fn choices(&self, chain: &Chain, depth: usize, colours: &[Piece]) -> impl Iterator<Item = Vec<Piece>> {
        let level = &chain.levels[depth];
        let ways = self.sources(chain, depth, colours).filter_map(move |point| level.ways[point].as_ref());
        ways.map(move |ways| ways[0].iter().map(|&point| colours[usize::from(point)]).collect())
    }

    fn sources(&self, chain: &Chain, depth: usize, colours: &[Piece]) -> impl Iterator<Item = usize> {
        let level = &chain.levels[depth];
        let wanted = self.wanted[usize::from(level.base)];
        level.orbit.iter().map(|&point| usize::from(point)).filter(move |&point| colours[point] == wanted)
    }

    /// Whether each orbit has the right colours. A sum of their hashes tells nearly as well as sorting.
    fn is_balanced(&self, depth: usize, colours: &[Piece]) -> bool {
        let hash = |colour: Piece| {
            (u64::from(colour.kind) << 8 | u64::from(colour.twist))
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                .rotate_left(31)
                .wrapping_pow(3)
        };
        let add =
            |sum: u64, &point: &usize| sum.wrapping_add(hash(colours[point])).wrapping_sub(hash(self.wanted[point]));
        self.orbits[depth].cells.iter().all(|orbit| orbit.iter().fold(0, add) == 0)
    }

    pub fn completes(&self, chain: &Chain, depth: usize, colours: &[Piece], allowance: &mut Allowance) -> Result<bool> {
        allowance.spend(100 + 10 * colours.len())?;
        if depth == chain.levels.len() {
            return Ok(colours == self.wanted);
        }
        // The balance is only worth checking where the search would branch.
        if self.sources(chain, depth, colours).nth(1).is_some() && !self.is_balanced(depth, colours) {
            return Ok(false);
        }
        for colours in self.choices(chain, depth, colours) {
            if self.completes(chain, depth + 1, &colours, allowance)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
