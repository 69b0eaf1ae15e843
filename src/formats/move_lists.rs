//! Lists of moves, as `replay` and `--scramble` take them.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::algorithm::{Meaning, evaluate};
use super::effects::effect;
use super::text::{normalise, span_of};
use crate::model::{HOLE, Piece, Role};
use crate::words::quoted;
use crate::{Board, Error, Puzzle, Result, Rules};

const MOST_STEPS: usize = 10_000_000;
/// How many aliases may be defined one through the next.
const MOST_ALIASES: usize = 16;

impl Puzzle {
    /// The board that `moves` make from the goal.
    ///
    /// Rotations, and moves that [`with_moves`](Self::with_moves) left out, are allowed here.
    ///
    /// ```
    /// assert_eq!(movespace::Puzzle::load("tiles:2x2")?.scramble("R D")?.to_string(), "0 2/1 3");
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn scramble(&self, moves: &str) -> Result<Board> {
        let text = normalise(moves);
        self.read_scramble(&text).map_err(|error| error.locate("<scramble>", &text, 1))
    }

    pub(crate) fn read_scramble(&self, text: &str) -> Result<Board> {
        let Some(mut cells) = self.goal.only_board().filter(|_| self.rules != Rules::Jump) else {
            let why =
                if self.rules == Rules::Jump { "jumps only lead towards the goal" } else { "the goal has `?` in it" };
            return Err(
                Error::input(format!("this puzzle cannot be scrambled: {why}")).with_help("give the board itself")
            );
        };
        if self.rules == Rules::Permute {
            effect(&unlisted(text), &self.generators, &self.legend.twists_by_cell())?
                .to_move()
                .play(&mut cells, &self.legend.twists_by_kind());
        } else {
            self.play_words(text, &mut cells)?;
        }
        Ok(self.board_of(cells))
    }

    /// The single steps that `text` names, all legal in turn from `board`.
    pub(crate) fn read_steps(&self, text: &str, board: &Board) -> Result<Vec<usize>> {
        if self.rules != Rules::Permute {
            return self.play_words(text, &mut board.cells.clone());
        }
        let spelling = Spelling { puzzle: self, aliases: RefCell::default(), depth: 0.into(), written: 0.into() };
        let letters = evaluate(&unlisted(text), &self.generators, &spelling)?;
        let mut families = vec![&[][..]; self.generators.len()];
        let indices: Vec<usize> = (0..self.steps.len()).collect();
        for family in indices.chunk_by(|&a, &b| self.steps[a].generator == self.steps[b].generator) {
            families[self.steps[family[0]].generator.unwrap_or(0)] = family;
        }
        let step = |(index, is_inverse): (usize, bool)| {
            families[index][if is_inverse { families[index].len() - 1 } else { 0 }]
        };
        Ok(letters.into_iter().map(step).collect())
    }

    /// Plays slides or jumps written as `4-5`, `3-1-0` or, on tiles, `U`, `L2` and `ULDR`.
    fn play_words(&self, text: &str, cells: &mut [Piece]) -> Result<Vec<usize>> {
        let twists = self.legend.twists_by_kind();
        let uses_letters = self.uses_letters(cells);
        let mut steps = Vec::new();
        let mut hole = cells.iter().position(|&piece| piece == HOLE).unwrap_or(0);
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or(line));
        let words = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || ",;[]\"".contains(c)));
        for word in words.filter(|word| !word.is_empty()) {
            let mut play = |step: &dyn Fn(usize) -> Result<usize>| -> Result<()> {
                let step = step(hole).and_then(|step| self.check_legal(step, cells).map(|()| step));
                let step =
                    step.map_err(|error| error.about(&format!("move {}", steps.len() + 1)).at(span_of(word, text)))?;
                self.steps[step].action.play(cells, &twists);
                hole = self.steps[step].action.ends().0;
                steps.push(step);
                Ok(())
            };
            match spelt_letters(word).filter(|_| uses_letters) {
                Some(letters) => {
                    letters.into_iter().try_for_each(|letter| play(&|hole| self.lettered_step(letter, hole)))?
                }
                None => play(&|_| self.numbered_step(word, uses_letters))?,
            }
        }
        Ok(steps)
    }

    pub(crate) fn find_step(&self, ends: (usize, usize)) -> Option<usize> {
        self.steps.binary_search_by_key(&ends, |step| step.action.ends()).ok()
    }

    fn lettered_step(&self, letter: char, hole: usize) -> Result<usize> {
        let around = self.shape.lattice.directions().iter().filter_map(|&way| self.shape.ray(hole, way).next());
        around
            .filter_map(|from| self.find_step((from, hole)))
            .find(|&step| self.letter(step) == Some(letter))
            .ok_or_else(|| {
                Error::input(format!("no tile can move {letter} here"))
                    .with_help("a letter is the way that the tile moves, not the hole")
            })
    }

    fn numbered_step(&self, word: &str, uses_letters: bool) -> Result<usize> {
        let cells: Option<Vec<usize>> = word.split(['-', '–']).map(|cell| cell.parse().ok()).collect();
        let found = match cells.as_deref() {
            Some(&[from, to]) => self.find_step((from, to)),
            Some(&[from, over, to]) => {
                self.find_step((from, to)).filter(|&step| self.steps[step].action.toggles == Some(over))
            }
            _ => None,
        };
        found.ok_or_else(|| {
            let other = match self.rules {
                Rules::Jump => " or FROM-OVER-TO",
                _ if uses_letters => " or U, D, L and R",
                _ => "",
            };
            Error::input(format!("there is no move {} on this board", quoted(word)))
                .with_help(format!("write FROM-TO{other}; `movespace show PUZZLE --format picture` numbers the cells"))
        })
    }

    fn check_legal(&self, step: usize, cells: &[Piece]) -> Result<()> {
        let action = &self.steps[step].action;
        let obstacle = match action.needs_pieces.iter().find(|&&cell| cells[cell] == HOLE) {
            _ if action.is_legal(cells) => return Ok(()),
            Some(cell) => format!("cell {cell} is empty"),
            None if cells[action.ends().1] != HOLE => format!("cell {} is taken", action.ends().1),
            None => "no second hole touches both cells".into(),
        };
        Err(Error::input(format!("`{}` is not allowed: {obstacle}", self.steps[step].name))
            .with_help("replay the moves before it to see the board at that point"))
    }
}

/// The `moves` of a JSON answer are a list, which would read as a commutator.
fn unlisted(text: &str) -> String {
    let is_list = serde_json::from_str::<Vec<String>>(text).is_ok();
    if is_list { text.replace(['[', ']', ','], " ") } else { text.to_owned() }
}

/// `UL2` as `U`, `L`, `L`.
fn spelt_letters(word: &str) -> Option<Vec<char>> {
    let mut letters = Vec::new();
    let mut rest = word;
    while let Some(letter) = rest.chars().next() {
        let after = rest.strip_prefix(|letter: char| "UDLR".contains(letter.to_ascii_uppercase()))?;
        rest = after.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let count: u8 = if rest.len() == after.len() { 1 } else { after[..after.len() - rest.len()].parse().ok()? };
        letters.extend(std::iter::repeat_n(letter.to_ascii_uppercase(), count.into()));
    }
    Some(letters)
}

/// An algorithm written out as generators, each forwards or inverted.
struct Spelling<'a> {
    puzzle: &'a Puzzle,
    aliases: RefCell<FxHashMap<usize, Vec<(usize, bool)>>>,
    depth: Cell<usize>,
    /// All the moves so far, also those that a later `0` drops.
    written: Cell<usize>,
}

impl Meaning for Spelling<'_> {
    type Value = Vec<(usize, bool)>;

    fn nothing(&self) -> Self::Value {
        Vec::new()
    }

    fn generator(&self, index: usize) -> Result<Self::Value> {
        let generator = &self.puzzle.generators[index];
        if generator.role != Role::Helper {
            return Ok(vec![(index, false)]);
        }
        if let Some(known) = self.aliases.borrow().get(&index) {
            return Ok(known.clone());
        }
        let depth = self.depth.replace(self.depth.get() + 1);
        let text = generator.sequence.as_deref().filter(|_| depth < MOST_ALIASES);
        let letters = text.and_then(|text| evaluate(text, &self.puzzle.generators, self).ok());
        self.depth.set(depth);
        let letters = letters.ok_or_else(|| {
            let moves = crate::words::listed(self.puzzle.steps.iter().map(|step| &step.name));
            Error::input(format!("{} is not one of the moves in play", quoted(&generator.name)))
                .with_help(format!("those are {moves}"))
        })?;
        self.aliases.borrow_mut().insert(index, letters.clone());
        Ok(letters)
    }

    fn product(&self, mut first: Self::Value, second: &Self::Value) -> Result<Self::Value> {
        super::check_size(first.len() + second.len(), MOST_STEPS, "moves")?;
        first.extend(second);
        Ok(first)
    }

    fn power(&self, value: &Self::Value, exponent: i64) -> Result<Self::Value> {
        let count = if value.is_empty() { 0 } else { exponent.unsigned_abs() as usize };
        super::check_size(value.len().saturating_mul(count), MOST_STEPS, "moves")?;
        self.written.set(self.written.get() + value.len() * count.max(1));
        super::check_size(self.written.get() / 5, MOST_STEPS, "moves")?;
        if exponent >= 0 {
            return Ok(value.repeat(count));
        }
        let mut generators = value.iter().map(|&(index, _)| &self.puzzle.generators[index]);
        if let Some(one_way) = generators.find(|generator| generator.role == Role::OneWay) {
            return Err(Error::input(format!("{} only goes one way", quoted(&one_way.name)))
                .with_help("repeat it instead of undoing it"));
        }
        Ok(value.iter().rev().map(|&(index, is_inverse)| (index, !is_inverse)).collect::<Vec<_>>().repeat(count))
    }
}
