//! The formats of twisty-puzzle programs: twsearch's `.tws` and KPuzzle JSON.
//!
//! Both list sets, a solved state and moves, with pieces as numbers. Their readers produce
//! those, and this module makes a puzzle of them.

mod kpuzzle;
mod scramble_file;
mod tws;
mod write;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use task::words::{listed, quoted, suggest};
use task::{ANY, Board, Cell, Error, Goal, Legend, MOST_CELLS, Result, Set, Shape, Transform};

use super::algorithm::{check_names, is_rotation};
use super::bandages::Bandages;
use super::effects::derive_sequences;
use super::generator::{Generator, MOST_SETS, Role, check_move_count};
use crate::boards::{PieceReader, goal_from_marks, spell_goal};
use crate::sizes::check_size;
use crate::{Definition, Metric, Position};

pub(super) use kpuzzle::read_kpuzzle;
pub(super) use tws::read_tws;
pub(super) use write::write_tws;

/// More than the most moves on the most cells take. They are counted first, since each costs memory to read.
const MOST_WORDS: usize = 20_000_000;

/// The label of the identical pieces that a `.tws` file writes as `?`.
const ANONYMOUS: &str = "_";

/// What a state says about one cell.
#[derive(Clone, Copy)]
struct Numbered {
    /// Counted from 1. `None` for an anonymous piece.
    piece: Option<usize>,
    twist: u8,
    /// How many of its orientations can be told apart, if not all.
    modulus: Option<u8>,
}

impl Numbered {
    fn mark(self, label: &str, set: &Set) -> String {
        match self.modulus {
            _ if set.twists == 1 => label.to_owned(),
            Some(modulus) => format!("{label}+{}%{modulus}", self.twist),
            None => format!("{label}+{}", self.twist),
        }
    }
}

/// A state, by set. A set that it leaves out is solved.
type State = Vec<Option<Vec<Numbered>>>;

/// A piece that a bandage names: its set, its number, and its place in the file.
type Named = (usize, usize, Range<usize>);

#[derive(Default)]
pub(super) struct Draft {
    name: Option<String>,
    sets: Vec<Set>,
    solved: State,
    solved_span: Range<usize>,
    /// Each move with its place in the file.
    moves: Vec<(Generator, Range<usize>)>,
    /// Whether a move that is given by a sequence and repeats an earlier one is only another name for it.
    has_implicit_aliases: bool,
    forbidden: Vec<(Cell, Named)>,
    glued: Vec<Vec<Named>>,
    notes: Vec<String>,
}

impl Draft {
    fn cells(&self) -> usize {
        self.sets.last().map_or(0, |set| set.cells.end)
    }

    fn add_set(&mut self, name: &str, count: usize, twists: usize) -> Result<()> {
        let first = self.cells();
        check_size(first.saturating_add(count), MOST_CELLS, "pieces")?;
        check_size(self.sets.len() + 1, MOST_SETS, "sets")?;
        check_size(twists, u8::MAX.into(), "orientations")?;
        if count == 0 || twists == 0 || !Set::is_name(name) || self.sets.iter().any(|set| set.name == name) {
            return Err(Error::input(format!("{} cannot be a set", quoted(name)))
                .with_help("a set needs a one-word name of its own, at least one piece and at least one orientation"));
        }
        self.sets.push(Set { name: name.into(), cells: first..first + count, twists: twists as u8 });
        Ok(())
    }

    /// Adds a move given by `transform`, or else by `sequence`.
    fn add_move(
        &mut self,
        name: &str,
        transform: Option<Transform>,
        sequence: Option<String>,
        span: Range<usize>,
    ) -> Result<()> {
        check_move_count(self.moves.len() + 1, self.cells()).map_err(|error| error.at(span.clone()))?;
        let role = if is_rotation(name) { Role::Rotation } else { Role::TwoWay };
        let (transform, holds) = (transform.unwrap_or_else(|| Transform::identity(self.cells())), Vec::new());
        self.moves.push((
            Generator {
                name: name.into(),
                inverse: None,
                transform,
                role,
                sequence,
                rotation: None,
                holds,
                button: None,
            },
            span,
        ));
        Ok(())
    }

    /// The puzzle without its moves, and those, and what holds them back.
    pub fn finish(self, blank: fn(Vec<Set>, Shape) -> Definition) -> Result<(Definition, Vec<Generator>, Bandages)> {
        let shape = Shape::from_rows(self.sets.iter().map(|set| set.cells.len()));
        let mut puzzle = blank(self.sets, shape);
        (puzzle.goal, puzzle.legend) =
            goal_of(&puzzle, &self.solved).map_err(|error| error.map_span(|_| self.solved_span))?;
        let (mut generators, spans): (Vec<_>, Vec<_>) = self.moves.into_iter().unzip();
        let twists = puzzle.legend.twists_by_cell();
        let placed = |(index, error): (usize, Error)| error.map_span(|_| spans[index].clone()).at(spans[index].clone());
        derive_sequences(&mut generators, &twists).map_err(placed)?;
        if self.has_implicit_aliases {
            demote_aliases(&mut generators, &twists);
        }
        check_names(&generators, &twists).map_err(placed)?;
        if !generators.iter().any(|generator| generator.role.is_in_play()) {
            return Err(Error::input("there are no moves")
                .with_help("x, y, z and names like Uv are rotations of the whole puzzle, not moves"));
        }
        let rotations = listed(generators.iter().filter(|it| it.role == Role::Rotation).map(|it| &it.name));
        puzzle.notes = self.notes;
        if !rotations.is_empty() {
            puzzle.notes.push(format!("set aside as rotations of the whole puzzle, not moves: {rotations}"));
        }
        (puzzle.name, puzzle.metric) = (self.name, Metric::Multi);
        let mut bandages = Bandages::none(&puzzle.legend);
        let kind = |(set, number, span): Named| bandages.kind(set, &number.to_string()).map_err(|error| error.at(span));
        let forbidden = self.forbidden.into_iter().map(|(cell, piece)| Ok((cell, kind(piece)?))).collect::<Result<_>>();
        let glued = self.glued.into_iter().map(|block| block.into_iter().map(kind).collect()).collect::<Result<_>>();
        (bandages.forbidden, bandages.glued) = (forbidden?, glued?);
        Ok((puzzle, generators, bandages))
    }
}

/// Takes out of play each derived move that equals an earlier move or its inverse, as `Rw` does beside `r`.
fn demote_aliases(generators: &mut [Generator], twists: &[u8]) {
    let mut earlier: FxHashMap<Transform, (usize, &str)> = FxHashMap::default();
    for index in 0..generators.len() {
        let Generator { transform, sequence, role, .. } = generators[index].clone();
        match earlier.get(&transform) {
            Some(&(first, prime)) if sequence.is_some() && role.is_in_play() => {
                let original = &mut generators[first];
                // The original may have been defined through its alias.
                original.sequence = None;
                let role = if original.role == Role::Rotation { Role::Rotation } else { Role::Helper };
                let sequence = Some(format!("{}{prime}", original.name));
                (generators[index].sequence, generators[index].role) = (sequence, role);
            }
            Some(_) => {}
            None => earlier.extend([(transform.inverse(twists), (index, "'")), (transform, (index, ""))]),
        }
    }
}

/// The name of a set in these formats, which have no unnamed ones.
fn set_name(set: &Set) -> &str {
    if set.name.is_empty() { "PIECES" } else { &set.name }
}

fn find_set(sets: &[Set], name: &str) -> Result<usize> {
    sets.iter().position(|set| set_name(set) == name).ok_or_else(|| {
        Error::input(format!("there is no set {}", quoted(name))).with_help(suggest(name, sets.iter().map(set_name)))
    })
}

/// Finds the first entry that keeps `sources`, counted from 0, from being a permutation.
fn misplaced(sources: &[usize]) -> Option<usize> {
    let mut is_used = vec![false; sources.len()];
    sources.iter().position(|&source| is_used.get_mut(source).is_none_or(|is_used| std::mem::replace(is_used, true)))
}

/// The number of each kind of piece: its label where the labels of its set are numbers from 1, else its turn.
fn kind_numbers(legend: &Legend) -> Vec<Option<usize>> {
    let own = |label: &str| label.parse().ok().filter(|&number: &usize| number > 0 && number.to_string() == label);
    let mut numbers = vec![None; legend.kinds.len()];
    for set in 0..legend.sets.len() {
        let kinds = || {
            (1..legend.kinds.len()).filter(|&kind| {
                legend.kinds[kind].set == set && ![ANONYMOUS, ANY].contains(&&*legend.kinds[kind].label)
            })
        };
        let is_numbered = kinds().all(|kind| own(&legend.kinds[kind].label).is_some());
        for (turn, kind) in kinds().enumerate() {
            numbers[kind] = if is_numbered { own(&legend.kinds[kind].label) } else { Some(turn + 1) };
        }
    }
    numbers
}

/// One mark for each cell, in the labels of `puzzle`.
fn marks_of(puzzle: &Definition, state: &State) -> Vec<String> {
    let legend = &puzzle.legend;
    let numbers = kind_numbers(legend);
    let labels: FxHashMap<_, _> =
        legend.kinds.iter().zip(numbers).skip(1).map(|(kind, number)| ((kind.set, number), &kind.label)).collect();
    let solved = (legend.kinds.len() > 1).then(|| spell_goal(&puzzle.goal, legend));
    let mut marks = Vec::new();
    for (index, set) in legend.sets.iter().enumerate() {
        let mark = |cell: &Numbered| match (labels.get(&(index, cell.piece)), cell.piece) {
            (Some(label), _) => cell.mark(label, set),
            (None, Some(number)) => cell.mark(&number.to_string(), set),
            (None, None) => cell.mark(ANONYMOUS, set),
        };
        match (state.get(index).and_then(Option::as_ref), &solved) {
            (Some(cells), _) => marks.extend(cells.iter().map(mark)),
            (None, Some(solved)) => marks.extend_from_slice(&solved[set.cells.clone()]),
            (None, None) => marks.extend((1..=set.cells.len()).map(|number| number.to_string())),
        }
    }
    marks
}

fn goal_of(puzzle: &Definition, state: &State) -> Result<(Goal, Arc<Legend>)> {
    goal_from_marks(puzzle, &marks_of(puzzle, state).iter().map(String::as_str).collect::<Vec<_>>(), "")
}

fn board_of(puzzle: &Definition, state: &State) -> Result<Board> {
    PieceReader::new(puzzle).board(&marks_of(puzzle, state).iter().map(String::as_str).collect::<Vec<_>>(), "")
}

/// The boards of a scramble file or a pattern file, if `text` is one.
pub(super) fn read_positions(puzzle: &Definition, text: &str) -> Option<Vec<Result<Position>>> {
    match kpuzzle::read_pattern(&puzzle.legend.sets, text) {
        Some(state) => Some(vec![state.and_then(|state| board_of(puzzle, &state)).map(Position::from)]),
        None => scramble_file::read_scrambles(puzzle, text),
    }
}

/// The goal of a pattern file or of a scramble file with one entry, if `text` is one.
pub(super) fn read_goal(puzzle: &Definition, text: &str) -> Option<Result<(Goal, Arc<Legend>)>> {
    let sets = &puzzle.legend.sets;
    if let Some(state) = kpuzzle::read_pattern(sets, text).or_else(|| scramble_file::read_state(sets, text).map(Ok)) {
        return Some(state.and_then(|state| goal_of(puzzle, &state)));
    }
    let boards = scramble_file::read_scrambles(puzzle, text)?.into_iter().map(|position| position?.into_board());
    Some(boards.collect::<Result<Vec<_>>>().and_then(|boards| match &boards[..] {
        [board] => Ok((Goal::exactly(&board.cells), Arc::clone(&board.legend))),
        _ => Err(Error::input(format!("the file holds {} scrambles", boards.len())).with_help("a goal is one board")),
    }))
}
