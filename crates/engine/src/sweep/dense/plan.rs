//! What is settled of a dense census before it takes any memory.

use task::{Piece, Rearranging, Result};

use super::blocks::Blocks;
use super::cosets::Cosets;
use super::geometry::Geometry;
use super::layout::{Division, Layout};
use crate::machine::Budget;
use crate::structure::Survey;
use crate::sweep::fingerprint;

/// The numbering of the boards, before any room is taken for them.
pub struct Plan(pub(super) Geometry);

impl Plan {
    /// `None` if the layout turns out not to fit or not to pay.
    pub fn new(
        layout: Layout,
        task: &Rearranging,
        roots: &[Vec<Piece>],
        survey: Survey,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let made = match layout.division {
            Division::Cosets(subgroups) => {
                Cosets::new(subgroups, task, budget).map(|it| Geometry::of_cosets(it, task, survey))
            }
            Division::Factors(factors) => match Blocks::new(factors, task, roots, budget)? {
                Some(blocks) => Geometry::new(blocks, task, roots, survey, budget),
                None => return Ok(None),
            },
        };
        made.map_or_else(|_| budget.check().map(|()| None), |made| Ok(Some(Self(made))))
    }

    /// One level's file, for all the ranks together.
    pub fn level_bytes(&self) -> f64 {
        self.0.blocks.len() as f64 * self.0.block_words as f64 * 8.0
    }

    pub fn symmetries(&self) -> usize {
        self.0.symmetries.len()
    }

    /// Differs if the bits stand for other boards.
    pub fn numbering(&self) -> u64 {
        let Geometry { blocks, block_words, row_bits, block_boards, .. } = &self.0;
        let last_row = (*block_boards as usize / self.0.width - 1) * row_bits;
        let places = (0..16)
            .map(|index| index * blocks.len() / 16 * block_words * 64 + index % 2 * last_row + index % self.0.width);
        let pieces = places
            .flat_map(|place| self.0.board(place))
            .map(|piece| u64::from(piece.kind) << 8 | u64::from(piece.twist));
        fingerprint(
            [blocks.len(), *block_words, *row_bits, self.symmetries()]
                .map(|number| number as u64)
                .into_iter()
                .chain(pieces),
        )
    }
}
