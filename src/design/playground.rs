//! Any puzzle as a playground, with boards that are cheap to copy where they are small.

use std::hash::Hash;
use std::marker::PhantomData;

use super::players::Playground;
use crate::model::{Cell, Game, Goal, HOLE, PEG, Piece};

/// With more moves, their tables would not stay in the cache.
const MOST_TABLES: usize = 128;

/// A code for the piece on each cell. The hole's is 0.
pub(super) trait Codes: Clone + Eq + Hash + Send + Sync {
    fn holes(cells: usize) -> Self;
    fn get(&self, cell: Cell) -> usize;
    fn set(&mut self, cell: Cell, code: usize);

    /// The word that it is, if it is one.
    fn word(&mut self) -> Option<&mut u64> {
        None
    }
}

/// So many bits for each cell.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Word<const BITS: usize>(u64);

impl<const BITS: usize> Codes for Word<BITS> {
    fn holes(_: usize) -> Self {
        Self(0)
    }

    #[inline(always)]
    fn word(&mut self) -> Option<&mut u64> {
        Some(&mut self.0)
    }

    #[inline(always)]
    fn get(&self, cell: Cell) -> usize {
        (self.0 >> (cell * BITS % 64) & ((1 << BITS) - 1)) as usize
    }

    #[inline(always)]
    fn set(&mut self, cell: Cell, code: usize) {
        self.0 ^= ((self.get(cell) ^ code) as u64) << (cell * BITS % 64);
    }
}

impl Codes for Vec<u32> {
    fn holes(cells: usize) -> Self {
        vec![0; cells]
    }

    fn get(&self, cell: Cell) -> usize {
        self[cell] as usize
    }

    fn set(&mut self, cell: Cell, code: usize) {
        self[cell] = code as u32;
    }
}

/// What is the same for every goal.
pub(super) struct Rulebook<'a, Board> {
    game: &'a Game,
    /// The piece that each code stands for, and each kind's first code.
    pieces: Vec<Piece>,
    first_codes: Vec<usize>,
    has_guards: bool,
    /// For a board in one word, by move and by byte: what each value of that byte adds to the next board.
    images: Vec<Vec<[u64; 256]>>,
    board: PhantomData<Board>,
}

pub(super) fn code_count(game: &Game) -> usize {
    game.twists_by_kind.iter().map(|&twists| usize::from(twists)).sum()
}

impl<'a, Board: Codes> Rulebook<'a, Board> {
    pub fn new(game: &'a Game) -> Self {
        let (mut pieces, mut first_codes) = (Vec::new(), Vec::new());
        for (&twists, kind) in game.twists_by_kind.iter().zip(0..) {
            first_codes.push(pieces.len());
            pieces.extend((0..twists).map(|twist| Piece { kind, twist }));
        }
        let mut rules =
            Self { game, pieces, first_codes, has_guards: game.has_guards(), images: Vec::new(), board: PhantomData };
        rules.images = (0..game.moves.len() as u32)
            .map_while(|step| rules.image(step).filter(|_| game.moves.len() <= MOST_TABLES))
            .collect();
        rules
    }

    /// A move takes each cell's code to one cell, so the bytes of a word can be moved one by one.
    fn image(&self, step: u32) -> Option<Vec<[u64; 256]>> {
        let (cells, mut probe) = (self.game.cells(), Board::holes(self.game.cells()));
        probe.set(cells - 1, 1);
        let bytes = probe.word()?.ilog2() as usize / 8 + 1;
        let mut after = |word: u64| {
            *probe.word()? = word;
            (0..cells)
                .all(|cell| probe.get(cell) < self.pieces.len())
                .then(|| self.carry(&probe, step).word().copied())?
        };
        // What a jump does to an empty board goes into the first byte alone.
        let empty = after(0)?;
        Some(
            (0..bytes)
                .map(|byte| {
                    std::array::from_fn(|value| {
                        after((value as u64) << (8 * byte)).unwrap_or(0) ^ if byte == 0 { 0 } else { empty }
                    })
                })
                .collect(),
        )
    }

    fn code(&self, piece: Piece) -> usize {
        self.first_codes[usize::from(piece.kind)] + usize::from(piece.twist)
    }

    pub fn pack(&self, board: &[Piece]) -> Board {
        let mut codes = Board::holes(board.len());
        board.iter().enumerate().for_each(|(cell, &piece)| codes.set(cell, self.code(piece)));
        codes
    }

    #[inline(always)]
    fn after(&self, board: &Board, step: u32) -> Board {
        let Some(images) = self.images.get(step as usize) else { return self.carry(board, step) };
        let mut next = board.clone();
        if let Some(word) = next.word() {
            *word =
                images.iter().zip(word.to_le_bytes()).fold(0, |next, (image, byte)| next ^ image[usize::from(byte)]);
        }
        next
    }

    fn carry(&self, board: &Board, step: u32) -> Board {
        let (step, mut next) = (&self.game.moves[step as usize], board.clone());
        for carry in &step.carries {
            let code = board.get(carry.from);
            next.set(
                carry.to,
                if carry.twist == 0 {
                    code
                } else {
                    self.code(self.pieces[code].twisted(carry.twist, &self.game.twists_by_kind))
                },
            );
        }
        step.toggles.inspect(|&cell| next.set(cell, self.code(if board.get(cell) == 0 { PEG } else { HOLE })));
        next
    }

    pub fn with_goal(&'a self, goal: &Goal) -> Court<'a, Board> {
        let wanted: Vec<(Cell, usize)> = goal
            .pattern(self.game.cells())
            .into_iter()
            .enumerate()
            .filter_map(|(cell, piece)| Some((cell, self.code(piece?))))
            .collect();
        Court {
            rules: self,
            only_goal: goal.only_board().map(|board| self.pack(&board)),
            wanted,
            wants_one_peg: *goal == Goal::OnePeg,
        }
    }
}

/// The rules, and one goal.
pub(super) struct Court<'a, Board> {
    rules: &'a Rulebook<'a, Board>,
    only_goal: Option<Board>,
    wanted: Vec<(Cell, usize)>,
    wants_one_peg: bool,
}

impl<Board: Codes> Playground for Court<'_, Board> {
    type Board = Board;

    #[inline(always)]
    fn list_moves(&self, board: &Board, moves: &mut Vec<u32>) {
        if self.rules.has_guards || moves.is_empty() {
            let legal = self
                .rules
                .game
                .moves
                .iter()
                .zip(0..)
                .filter(|(step, _)| step.is_legal_where(|cell| board.get(cell) == 0));
            moves.clear();
            moves.extend(legal.map(|(_, index)| index));
        }
    }

    #[inline(always)]
    fn after(&self, board: &Board, step: u32) -> Board {
        self.rules.after(board, step)
    }

    fn misplaced(&self, board: &Board) -> usize {
        match self.wants_one_peg {
            true => (0..self.rules.game.cells()).filter(|&cell| board.get(cell) != 0).count().saturating_sub(1),
            false => self.wanted.iter().filter(|&&(cell, code)| ![0, code].contains(&board.get(cell))).count(),
        }
    }

    #[inline(always)]
    fn is_solved(&self, board: &Board) -> bool {
        match &self.only_goal {
            Some(goal) => goal == board,
            None if self.wants_one_peg => {
                (0..self.rules.game.cells()).filter(|&cell| board.get(cell) != 0).take(2).count() == 1
            }
            None => self.wanted.iter().all(|&(cell, code)| board.get(cell) == code),
        }
    }

    fn board_bytes(&self) -> usize {
        if size_of::<Board>() == 8 { 8 } else { 4 * self.rules.game.cells() }
    }
}
