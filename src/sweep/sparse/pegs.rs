//! Jumps on a board of at most 64 holes, with one bit for each.
//!
//! A jump flips three bits, and so it does in every image of the board. The images of a parent are
//! therefore worked out once, and each child costs one exclusive or for each symmetry.

use super::Keys;
use crate::model::{Cell, Game};

/// A picture has at most this many turns and mirrors.
const MOST_IMAGES: usize = 12;

/// A key's images. Where there are fewer, they repeat.
type Images = [u64; MOST_IMAGES];

pub(super) struct Pegs {
    /// For each jump: its three bits, and which of them must be pegs.
    lines: Vec<u64>,
    pegs: Vec<u64>,
    flips: Vec<Images>,
    followers: Vec<Vec<usize>>,
}

impl Pegs {
    pub fn new(game: &Game, keys: &Keys) -> Self {
        let bits = |cells: &[Cell]| cells.iter().fold(0, |bits, &cell| bits | keys.packing.fields[cell].mask());
        let lines: Vec<u64> =
            game.moves.iter().map(|jump| bits(&jump.needs_pieces) | bits(&jump.needs_holes)).collect();
        let mut scratch = keys.scratch();
        let flips = lines.iter().map(|&line| images::<MOST_IMAGES>(line, keys, &mut scratch)).collect();
        Self {
            lines,
            pegs: game.moves.iter().map(|jump| bits(&jump.needs_pieces)).collect(),
            flips,
            followers: game.followers(),
        }
    }

    #[inline(always)]
    pub fn expand(
        &self,
        parents: &[u64],
        keys: &Keys,
        scratch: &mut [u64],
        children: &mut Vec<u64>,
        ends: &mut Vec<usize>,
    ) {
        match keys.symmetries() {
            1 => self.expand_as::<1>(parents, keys, scratch, children, ends),
            2..=4 => self.expand_as::<4>(parents, keys, scratch, children, ends),
            5..=8 => self.expand_as::<8>(parents, keys, scratch, children, ends),
            _ => self.expand_as::<MOST_IMAGES>(parents, keys, scratch, children, ends),
        }
    }

    #[inline(always)]
    fn expand_as<const IMAGES: usize>(
        &self,
        parents: &[u64],
        keys: &Keys,
        scratch: &mut [u64],
        children: &mut Vec<u64>,
        ends: &mut Vec<usize>,
    ) {
        for &parent in parents {
            let images = images::<IMAGES>(parent, keys, scratch);
            for (batch, (lines, pegs)) in self.lines.chunks(64).zip(self.pegs.chunks(64)).enumerate() {
                let tests = lines.iter().zip(pegs).enumerate();
                let mut legal =
                    tests.fold(0u64, |legal, (index, (line, &pegs))| legal | u64::from(parent & line == pegs) << index);
                while legal != 0 {
                    let jump = batch * 64 + legal.trailing_zeros() as usize;
                    legal &= legal - 1;
                    let child = self.play(jump, images, children);
                    if !self.followers.is_empty() {
                        self.add_chains(jump, child, children);
                    }
                }
            }
            ends.push(children.len());
        }
    }

    #[inline(always)]
    fn play<const IMAGES: usize>(&self, jump: usize, parent: [u64; IMAGES], children: &mut Vec<u64>) -> [u64; IMAGES] {
        let flips = &self.flips[jump];
        let child: [u64; IMAGES] = std::array::from_fn(|image| parent[image] ^ flips[image]);
        children.push(child.into_iter().fold(u64::MAX, u64::min));
        child
    }

    fn add_chains<const IMAGES: usize>(&self, last_jump: usize, board: [u64; IMAGES], children: &mut Vec<u64>) {
        for &jump in self.followers[last_jump].iter().filter(|&&jump| board[0] & self.lines[jump] == self.pegs[jump]) {
            let child = self.play(jump, board, children);
            self.add_chains(jump, child, children);
        }
    }
}

#[inline(always)]
fn images<const IMAGES: usize>(key: u64, keys: &Keys, scratch: &mut [u64]) -> [u64; IMAGES] {
    let Some(maps) = &keys.images else { return [key; IMAGES] };
    maps.apply(&[key], scratch);
    std::array::from_fn(|image| if image < maps.count { scratch[image] } else { key })
}
