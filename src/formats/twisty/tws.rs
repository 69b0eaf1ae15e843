//! twsearch and ksolve definitions, and their scramble files.

use std::iter::Peekable;
use std::ops::Range;

use super::super::check_size;
use super::super::text::span_of;
use super::{Definition, MOST_WORDS, Numbered, State, board_of, find_set, misplaced};
use crate::model::{Role, Set, Transform};
use crate::words::{counted, quoted, suggest};
use crate::{Board, Error, Puzzle, Result};

/// A line of moves stands for a whole board.
const MOST_SCRAMBLED_CELLS: usize = 200_000_000;
const MOST_SCRAMBLES: usize = 1_000_000;
const KEYWORDS: [&str; 8] =
    ["Name", "Set", "Solved", "StartState", "Move", "MoveTransformation", "MoveSequence", "MoveAlias"];
const SCRAMBLE_KEYWORDS: [&str; 3] = ["Scramble", "ScrambleState", "ScrambleAlg"];
/// Keywords that change the answers, so that skipping them would be wrong.
const REFUSED: [(&str, &str); 6] = [
    ("Illegal", "forbids some boards"),
    ("Block", "joins pieces into blocks"),
    ("Ignore", "ignores pieces; write `?` in the Solved block instead"),
    ("ForbiddenPairs", "forbids pairs of moves"),
    ("ForbiddenGroups", "forbids groups of moves"),
    ("MoveLimits", "limits how often a move is made"),
];

struct Lines<'t> {
    text: &'t str,
    rest: Peekable<Words<'t>>,
}

/// The words of each line that has any.
#[derive(Clone)]
struct Words<'t>(std::str::Lines<'t>);

impl<'t> Iterator for Words<'t> {
    type Item = Vec<&'t str>;

    fn next(&mut self) -> Option<Self::Item> {
        // A line that is cut short is still too long for any set.
        self.0.by_ref().map(|line| words(line).take(MOST_WORDS).collect::<Vec<_>>()).find(|words| !words.is_empty())
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split('#').next().unwrap_or(line).split_whitespace()
}

/// What a block says about one set: the words for its pieces, then those for their orientations.
type Rows<'t> = Option<(Vec<&'t str>, Vec<&'t str>)>;

impl<'t> Lines<'t> {
    fn new(text: &'t str) -> Self {
        Self { text, rest: Words(text.lines()).peekable() }
    }

    fn span(&self, words: &[&str]) -> Range<usize> {
        span_of(words[0], self.text).start..span_of(words[words.len() - 1], self.text).end
    }

    fn fault(&self, words: &[&str], message: impl Into<String>, help: impl Into<String>) -> Error {
        Error::input(message).with_help(help).at(self.span(words))
    }

    fn number(&self, word: &str, range: Range<usize>, what: &str) -> Result<usize> {
        word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let last = if range.end == usize::MAX { "up".into() } else { format!("to {}", range.end - 1) };
            self.fault(
                &[word],
                format!("{} cannot be {what}", quoted(word)),
                format!("it is a number from {} {last}", range.start),
            )
        })
    }

    fn unknown(&self, keyword: &str, known: &[&str]) -> Error {
        match REFUSED.iter().find(|(name, _)| *name == keyword) {
            Some((_, what)) => self.fault(
                &[keyword],
                format!("`{keyword}` is not supported"),
                format!("it {what}, and leaving it out would change the answers"),
            ),
            None => self.fault(
                &[keyword],
                format!("unknown keyword {}", quoted(keyword)),
                suggest(keyword, known.iter().copied()),
            ),
        }
    }

    fn unclosed(&self, heading: &[&str]) -> Error {
        self.fault(heading, "this block has no `End`", "close it with a line that says End")
    }

    /// Reads up to `End`.
    fn block(&mut self, heading: &[&str], sets: &[Set]) -> Result<Vec<Rows<'t>>> {
        let mut block = vec![None; sets.len()];
        loop {
            let line = self.rest.next().ok_or_else(|| self.unclosed(heading))?;
            let index = match find_set(sets, line[0]) {
                Ok(index) if line.len() == 1 && block[index].is_none() => index,
                Ok(_) => {
                    return Err(self.fault(
                        &line,
                        "a set's name stands once in a block, on a line of its own",
                        "its pieces follow on the next line",
                    ));
                }
                Err(_) if line == ["End"] => return Ok(block),
                Err(_) if KEYWORDS.contains(&line[0]) || SCRAMBLE_KEYWORDS.contains(&line[0]) => {
                    return Err(self.unclosed(heading));
                }
                Err(error) => return Err(error.at(self.span(&line[..1]))),
            };
            let count = sets[index].cells.len();
            let is_row = |words: &Vec<&str>| {
                words[0].starts_with(|c: char| c.is_ascii_digit() || "?-".contains(c))
                    && (words.len() > 1 || sets.iter().all(|set| set.name != words[0]))
            };
            let (mut words, mut odd_line) = (Vec::new(), None);
            while words.len() < MOST_WORDS
                && let Some(row) = self.rest.next_if(is_row)
            {
                words.extend(&row);
                odd_line = odd_line.or((row.len() != count).then_some(row));
            }
            if words.len() != count && words.len() != 2 * count {
                let help = format!("give {count} pieces, and then {count} orientations or none");
                let at_least = if words.len() >= MOST_WORDS { "at least " } else { "" };
                let message = format!("{} has {at_least}{} here", line[0], counted(words.len(), "number"));
                return Err(self.fault(&odd_line.unwrap_or(line), message, help));
            }
            let twists = words.split_off(count);
            block[index] = Some((words, twists));
        }
    }

    /// A state whose pieces are numbered from `base`.
    fn state(&mut self, heading: &[&str], sets: &[Set], base: usize) -> Result<State> {
        let mut state = State::new();
        for (rows, set) in self.block(heading, sets)?.into_iter().zip(sets) {
            let read = |(pieces, twists): (Vec<&str>, Vec<&str>)| {
                let cell = |(index, &word): (usize, &&str)| {
                    let piece = (word != "?").then(|| self.number(word, base..usize::MAX, "a piece")).transpose()?;
                    let (twist, modulus) = match twists.get(index) {
                        Some(&"?") => (0, Some(1)),
                        Some(word) => (self.number(word, 0..set.twists.into(), "an orientation")?, None),
                        None => (0, None),
                    };
                    Ok(Numbered { piece: piece.map(|piece| piece + 1 - base), twist: twist as u8, modulus })
                };
                pieces.iter().enumerate().map(cell).collect::<Result<Vec<_>>>()
            };
            state.push(rows.map(read).transpose()?);
        }
        Ok(state)
    }

    fn scramble(&mut self, heading: &[&str], puzzle: &Puzzle) -> Result<Board> {
        let span = self.span(heading);
        match heading[0] {
            "Scramble" | "ScrambleState" => {
                let state = self.state(heading, &puzzle.legend.sets, usize::from(heading[0] == "Scramble"))?;
                board_of(puzzle, &state).map_err(|error| error.map_span(|_| span))
            }
            "ScrambleAlg" if heading.len() > 2 => {
                Err(self.fault(&heading[2..], "only a name follows `ScrambleAlg`", "put the moves on the next line"))
            }
            "ScrambleAlg" => {
                let end = self.rest.find(|line| line[0] == "End").ok_or_else(|| self.unclosed(heading))?;
                let board = puzzle.read_scramble(&self.text[span.end..self.span(&end).start]);
                board.map_err(|error| error.map_span(|inner| span.end + inner.start..span.end + inner.end))
            }
            keyword => Err(self.unknown(keyword, &SCRAMBLE_KEYWORDS)),
        }
    }

    fn transform(&mut self, heading: &[&str], definition: &Definition) -> Result<Transform> {
        // `Move` counts from 1 and gives twists by source; `MoveTransformation` from 0, by destination.
        let base = usize::from(heading[0] == "Move");
        let mut transform = Transform::identity(definition.cells());
        for (rows, set) in self.block(heading, &definition.sets)?.into_iter().zip(&definition.sets) {
            let Some((pieces, twists)) = rows else { continue };
            let source = |word: &&str| Ok(self.number(word, base..base + pieces.len(), "a piece of this move")? - base);
            let sources = pieces.iter().map(source).collect::<Result<Vec<_>>>()?;
            if let Some(index) = misplaced(&sources) {
                let help = format!("a move lists each of {base} to {} once", base + pieces.len() - 1);
                return Err(self.fault(
                    &[pieces[index]],
                    format!("{} comes twice, so this is no permutation", pieces[index]),
                    help,
                ));
            }
            for (index, &source) in sources.iter().enumerate() {
                transform.send(set.cells.start + source, set.cells.start + index);
                if let Some(word) = twists.get(if base == 1 { source } else { index }) {
                    transform.twist[set.cells.start + index] =
                        self.number(word, 0..set.twists.into(), "an orientation")? as u8;
                }
            }
        }
        Ok(transform)
    }
}

pub(in crate::formats) fn read_tws(text: &str, file: &str) -> Result<Puzzle> {
    definition(text).and_then(Definition::into_puzzle).map_err(|error| error.at(0..0).locate(file, text, 1))
}

fn definition(text: &str) -> Result<Definition> {
    check_size(text.lines().flat_map(words).take(MOST_WORDS + 1).count(), MOST_WORDS, "words in this definition")?;
    let mut lines = Lines::new(text);
    let mut definition = Definition::default();
    while let Some(line) = lines.rest.next() {
        let span = lines.span(&line);
        let is_solved = !definition.solved.is_empty();
        let misordered = || {
            lines.fault(
                &line,
                format!("`{}` is out of place", line[0]),
                "the order is: the sets, one Solved block, the moves",
            )
        };
        match line[..] {
            ["Name", ref name @ ..] => definition.name = Some(name.join(" ")),
            ["Set", ..] if is_solved => return Err(misordered()),
            ["Set", name, count, twists] => {
                let count = lines.number(count, 1..usize::MAX, "a number of pieces")?;
                let twists = lines.number(twists, 1..256, "a number of orientations")?;
                definition.add_set(name, count, twists).map_err(|error| error.at(span))?;
            }
            ["Set", ..] => {
                return Err(lines.fault(&line, "a set has a name and two numbers", "write it like Set CORNER 8 3"));
            }
            ["Solved" | "StartState"] if is_solved || definition.sets.is_empty() => return Err(misordered()),
            [keyword @ ("Solved" | "StartState")] => {
                definition.solved = lines.state(&line, &definition.sets, usize::from(keyword == "Solved"))?;
                definition.solved_span = span;
            }
            ["Move" | "MoveTransformation" | "MoveSequence" | "MoveAlias", ..] if !is_solved => {
                return Err(misordered());
            }
            ["Move" | "MoveTransformation", name] => {
                let transform = lines.transform(&line, &definition)?;
                definition.add_move(name, Some(transform), None, span)?;
            }
            [keyword @ ("MoveSequence" | "MoveAlias"), name, ref moves @ ..] if !moves.is_empty() => {
                definition.add_move(name, None, Some(moves.join(" ")), span)?;
                if let Some((alias, _)) = definition.moves.last_mut().filter(|_| keyword == "MoveAlias") {
                    alias.role = Role::Helper;
                }
            }
            [keyword, ..] if KEYWORDS.contains(&keyword) => {
                let help =
                    "Solved stands alone, Move takes a name, and MoveSequence and MoveAlias take a name and moves";
                return Err(lines.fault(&line, format!("`{keyword}` has the wrong number of words after it"), help));
            }
            _ => return Err(lines.unknown(line[0], &KEYWORDS)),
        }
    }
    if definition.solved.is_empty() {
        return Err(Error::input("there is no Solved block")
            .with_help("a .tws file has Set lines, a Solved block and Move blocks"));
    }
    Ok(definition)
}

/// The state in a scramble file, if `text` is one that holds nothing else.
pub(super) fn read_state(sets: &[Set], text: &str) -> Option<State> {
    text.find("Scramble")?;
    let mut lines = Lines::new(text);
    let heading = lines.rest.next().filter(|line| ["Scramble", "ScrambleState"].contains(&line[0]))?;
    lines.state(&heading, sets, usize::from(heading[0] == "Scramble")).ok().filter(|_| lines.rest.peek().is_none())
}

/// A board for each block of a scramble file, if `text` is one. A bad block does not spoil the others.
pub(super) fn read_scrambles(puzzle: &Puzzle, text: &str) -> Option<Vec<Result<Board>>> {
    text.find("Scramble")?;
    let mut lines = Lines::new(text);
    let is_heading = |line: &Vec<&str>| SCRAMBLE_KEYWORDS.contains(&line[0]);
    // A board with a title such as "Scramble 3" has no End.
    lines
        .rest
        .clone()
        .skip_while(|line| !is_heading(line))
        .find(|line| line[0] == "End" || line[0] == "ScrambleAlg")?;
    let mut boards = Vec::new();
    while let Some(heading) = lines.rest.next() {
        let count = boards.len() + 1;
        if let Err(error) = check_size(count, MOST_SCRAMBLES, "scrambles in one file")
            .and_then(|()| check_size(count * puzzle.cells(), MOST_SCRAMBLED_CELLS, "cells in these scrambles"))
        {
            return Some(vec![Err(error.at(lines.span(&heading)))]);
        }
        let board = lines.scramble(&heading, puzzle);
        while board.is_err() && lines.rest.next_if(|line| !is_heading(line)).is_some() {}
        boards.push(board);
    }
    Some(boards)
}
