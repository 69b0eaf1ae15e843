//! The dense store: bitmaps over a perfect ranking, moved a whole word at a time.
//!
//! Merging a few kinds of piece into one leaves a much smaller puzzle. Each board of that puzzle
//! is a *block* of real boards, which differ only in the order of the merged pieces (or in their
//! twists). Two such *factors* give a block its rows and columns. A move takes a whole block to
//! another, permuting its rows and its columns, so the sweep never ranks a single board.
//!
//! `layout` chooses the factors, `blocks` works out the small puzzle, and `table` sweeps it
//! with the kernel in `narrow` or in `wide`.

mod blocks;
mod classes;
mod factor;
mod layout;
mod narrow;
mod subsets;
mod table;
mod wide;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use layout::Layout;
pub(crate) use table::Table;

/// A block that leads to the one being worked on.
#[derive(Clone, Copy)]
struct Source<'a> {
    /// The bitmap from this block's first word to the end of the plane, which has slack.
    words: &'a [u64],
    /// How many boards this block has in that plane.
    count: u64,
    /// The number of the action on the columns.
    columns: usize,
    /// For each row of the block being worked on, the row of this one that leads to it.
    rows: &'a [u32],
}

/// The numbers of the set bits of `word`, lowest first.
#[inline(always)]
fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
