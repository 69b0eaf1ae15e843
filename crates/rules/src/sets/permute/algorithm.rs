//! Cubing notation: `R U' F2`, `(R U)3`, `[A: B]`, `[A, B]`.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use task::words::{quoted, suggest};
use task::{Error, Result};

use super::generator::Generator;
use super::square_one;

const MOST_NESTING: usize = 64;
/// Characters that the notation uses, and that a move's name therefore cannot.
const PUNCTUATION: &str = "()[],:;^\"";
/// The prime, and what phones, word processors and chat programs make of it.
pub(super) const PRIMES: [char; 9] = ['\'', '’', '‘', '′', 'ʼ', 'ʹ', '`', '´', '＇'];
/// The most bytes of moves with no space between them.
const LONGEST_RUN: usize = 100_000;

/// `x`, `y`, `z` and names like `Uv` turn the whole puzzle.
pub(super) fn is_rotation(name: &str) -> bool {
    let is_capitals =
        |stem: &str| !stem.is_empty() && stem.chars().all(|letter| letter.is_ascii_uppercase() || letter == '_');
    matches!(name.trim_end_matches(['2', '\'']), "x" | "y" | "z") || name.strip_suffix('v').is_some_and(is_capitals)
}

fn check_name(name: &str) -> Result<()> {
    if name.is_empty()
        || name.contains(|c: char| c.is_whitespace() || c.is_control() || PUNCTUATION.contains(c))
        || name.contains("//")
        || name.starts_with(['#', '\''])
    {
        return Err(Error::input(format!("{} cannot be the name of a move", quoted(name)))
            .with_help(format!("a name is one word, without any of {PUNCTUATION}")));
    }
    Ok(())
}

/// Finds a name that two moves share, counting the names of inverses.
pub fn check_names(generators: &[Generator], twists: &[u8]) -> Result<(), (usize, Error)> {
    let mut taken = FxHashSet::default();
    for (index, generator) in generators.iter().enumerate() {
        for name in std::iter::once(generator.name.clone()).chain(generator.inverse_name(twists)) {
            check_name(&name).map_err(|error| (index, error))?;
            if !taken.insert(name.clone()) {
                let help =
                    "each move brings its own inverse, so an inverse needs no entry: remove or rename one of the two";
                return Err((index, Error::input(format!("two moves are called {}", quoted(&name))).with_help(help)));
            }
        }
    }
    Ok(())
}

/// The move `name` so many times, like `R2` or `R2'`.
pub(super) fn write_power(name: &str, count: usize, generators: &[Generator]) -> String {
    let stem = name.trim_end_matches('\'');
    if count == 1 {
        return name.into();
    }
    // `R2` must not read as a move that has this name.
    let is_taken = names(generators).any(|(other, _)| other.trim_end_matches('\'') == format!("{stem}{count}"));
    let caret = if is_taken || stem.ends_with(|last: char| last.is_ascii_digit()) { "^" } else { "" };
    format!("{stem}{caret}{count}{}", &name[stem.len()..])
}

/// What an algorithm is evaluated to.
pub(super) trait Meaning {
    type Value: Clone;
    fn nothing(&self) -> Self::Value;
    fn generator(&self, index: usize) -> Result<Self::Value>;
    fn product(&self, first: Self::Value, second: &Self::Value) -> Result<Self::Value>;
    fn power(&self, value: &Self::Value, exponent: i64) -> Result<Self::Value>;
}

/// A generator, and its exponent.
type Power = (usize, i64);

/// Each name of a move, the inverses' last.
fn names(generators: &[Generator]) -> impl Iterator<Item = (&str, Power)> {
    let numbered = || generators.iter().enumerate();
    let inverses = numbered().filter_map(|(index, generator)| Some((generator.inverse.as_deref()?, (index, -1))));
    numbered().map(|(index, generator)| (generator.name.as_str(), (index, 1))).chain(inverses)
}

/// Each move that `text` may start with, as a name, a number and a prime, and what is left after it.
fn leading<'t>(text: &'t str, generators: &[Generator]) -> Vec<(Power, &'t str)> {
    let mut found = Vec::new();
    for (name, (index, direction)) in names(generators) {
        let Some(suffix) = text.strip_prefix(name) else { continue };
        let digits = suffix.bytes().take_while(u8::is_ascii_digit).count();
        // `up12` is a slip, not `up1` twice: a name that ends in a digit takes its power as `up1^2`.
        if digits > 0 && name.ends_with(|last: char| last.is_ascii_digit()) {
            continue;
        }
        // The next name may start with a digit, as `2R` does.
        for (number, rest) in (0..=digits.min(10)).map(|length| suffix.split_at(length)) {
            let Ok(count) = (if number.is_empty() { Ok(1) } else { number.parse::<u32>() }) else { continue };
            let exponent = direction * i64::from(count);
            found.push(((index, exponent), rest));
            found.extend(rest.strip_prefix(PRIMES).map(|rest| ((index, -exponent), rest)));
        }
    }
    found
}

/// The move that a word such as `R2'` names. A name as it stands wins over a power of another.
pub(super) fn resolve(word: &str, generators: &[Generator]) -> Result<Power> {
    let plain = word.replace(PRIMES, "'");
    let named = |wanted: &str| names(generators).find(|(name, _)| *name == wanted).map(|(_, power)| power);
    let primed = || named(plain.strip_suffix('\'')?).map(|(index, exponent)| (index, -exponent));
    let powered = || leading(&plain, generators).into_iter().find(|(_, rest)| rest.is_empty()).map(|(power, _)| power);
    named(word).or_else(|| named(&plain)).or_else(primed).or_else(powered).ok_or_else(|| {
        Error::input(format!("there is no move {}", quoted(word)))
            .with_help(suggest(word, names(generators).map(|(name, _)| name)))
    })
}

/// The moves of a word: one, or else several with no space between them, where `.` is a pause.
fn resolve_run(word: &str, generators: &[Generator]) -> Result<Vec<Power>> {
    let unknown = match resolve(word, generators) {
        Ok(power) => return Ok(vec![power]),
        Err(error) if word.len() > LONGEST_RUN => return Err(error),
        Err(error) => error,
    };
    // For each place in the word: the move that ends there, where that starts, and whether there is another way.
    let mut ways = vec![None; word.len() + 1];
    ways[0] = Some((None, 0, false));
    for start in 0..word.len() {
        let Some((_, _, is_ambiguous)) = ways[start] else { continue };
        // Whoever writes `U2R` means `U2 R`, unless `2R` is a move in play.
        let is_meant = |&((index, _), _): &(Power, _)| {
            let follows_a_letter = word[..start].ends_with(char::is_alphabetic);
            generators[index].role.is_in_play() || !follows_a_letter || !word[start..].starts_with(char::is_numeric)
        };
        let moves =
            leading(&word[start..], generators).into_iter().filter(is_meant).map(|(power, rest)| (Some(power), rest));
        for (power, rest) in moves.chain(word[start..].strip_prefix(['.', '…']).map(|rest| (None, rest))) {
            let (_, first_start, has_another) = ways[word.len() - rest.len()].get_or_insert_with(|| {
                (
                    power.map(|power| resolve(&word[start..word.len() - rest.len()], generators).unwrap_or(power)),
                    start,
                    false,
                )
            });
            *has_another |= is_ambiguous || *first_start != start;
        }
    }
    let (mut moves, mut end) = (Vec::new(), word.len());
    while end > 0 {
        let Some((power, start, is_ambiguous)) = ways[end] else { return Err(unknown) };
        if is_ambiguous {
            return Err(Error::input(format!("{} can be cut into moves in two ways", quoted(word)))
                .with_help("put spaces between the moves"));
        }
        moves.extend(power);
        end = start;
    }
    moves.reverse();
    Ok(moves)
}

pub(super) fn evaluate<M: Meaning>(text: &str, generators: &[Generator], meaning: &M) -> Result<M::Value> {
    let mut parser = Parser { text, at: 0, generators, meaning, square_one: OnceCell::new() };
    let value = parser.sequence(0, true)?;
    match parser.peek() {
        None => Ok(value),
        Some(stray) => Err(parser.fault(format!("`{stray}` has nothing to close or join here"))),
    }
}

struct Parser<'a, M> {
    text: &'a str,
    at: usize,
    generators: &'a [Generator],
    meaning: &'a M,
    square_one: OnceCell<Option<[usize; 3]>>,
}

impl<'a, M: Meaning> Parser<'a, M> {
    fn fault(&self, message: String) -> Error {
        Error::input(message).with_help("write moves like R U' F2, (R U)3, [R, U] or [F: R U]").at(self.at..self.at + 1)
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|letter| !accepts(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn take(&mut self, letter: char) -> bool {
        let is_next = self.text[self.at..].starts_with(letter);
        self.at += if is_next { letter.len_utf8() } else { 0 };
        is_next
    }

    /// The next character that is not space or a comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take_while(|letter| letter.is_whitespace() || letter == ';' || letter == '"');
            let rest = &self.text[self.at..];
            if !rest.starts_with("//") && !rest.starts_with('#') {
                return rest.chars().next();
            }
            self.take_while(|letter| letter != '\n');
        }
    }

    fn sequence(&mut self, depth: usize, skips_commas: bool) -> Result<M::Value> {
        if depth > MOST_NESTING {
            return Err(self.fault(format!("brackets are nested more than {MOST_NESTING} deep")));
        }
        let mut value = self.meaning.nothing();
        loop {
            let next = self.peek();
            let start = self.at;
            let item = match next {
                Some(',') if skips_commas && self.take(',') => continue,
                None | Some(')' | ']' | ',' | ':' | '^') => return Ok(value),
                Some('(' | '[') => self.square_one().unwrap_or_else(|| self.group(depth)),
                Some(_) => self.square_one().unwrap_or_else(|| self.named()),
            };
            value =
                item.and_then(|item| self.meaning.product(value, &item)).map_err(|error| error.at(start..self.at))?;
        }
    }

    /// A turn like `(1, 0)` or the slice `/`, if one is next and the puzzle has such moves.
    fn square_one(&mut self) -> Option<Result<M::Value>> {
        let (rest, meaning) = (&self.text[self.at..], self.meaning);
        let turn = square_one::turn(rest);
        let is_taken =
            || names(self.generators).any(|(name, _)| name.starts_with(|c: char| c == '/' || c.is_ascii_digit()));
        let moves = || square_one::moves(self.generators).filter(|_| !is_taken());
        let [top, bottom, slice] =
            (turn.is_some() || rest.starts_with('/')).then(|| *self.square_one.get_or_init(moves))??;
        self.at += turn.map_or(1, |(_, length)| length);
        let power = |index, exponent| meaning.power(&meaning.generator(index)?, exponent);
        Some(match turn {
            Some(([up, down], _)) => power(top, up).and_then(|first| meaning.product(first, &power(bottom, down)?)),
            None => meaning.generator(slice),
        })
    }

    fn named(&mut self) -> Result<M::Value> {
        let word = self.take_while(|letter| !letter.is_whitespace() && !PUNCTUATION.contains(letter));
        let meaning = self.meaning;
        let value = |(index, exponent): Power| meaning.power(&meaning.generator(index)?, exponent);
        let mut moves = resolve_run(word, self.generators)?;
        // A caret belongs to the last move of a run.
        let last = moves.pop().map_or_else(|| Ok(meaning.nothing()), value)?;
        let last = if self.text[self.at..].starts_with('^') { self.repeated(&last)? } else { last };
        if moves.is_empty() {
            return Ok(last);
        }
        let before = moves.into_iter().try_fold(meaning.nothing(), |all, next| meaning.product(all, &value(next)?))?;
        meaning.product(before, &last)
    }

    fn group(&mut self, depth: usize) -> Result<M::Value> {
        let meaning = self.meaning;
        let is_round = self.take('(') || !self.take('[');
        let mut value = self.sequence(depth + 1, is_round)?;
        let is_commutator = !is_round && self.take(',');
        if is_commutator || (!is_round && self.take(':')) {
            let second = self.sequence(depth + 1, false)?;
            let undo = meaning.power(&value, -1)?;
            value = meaning.product(meaning.product(value, &second)?, &undo)?;
            if is_commutator {
                value = meaning.product(value, &meaning.power(&second, -1)?)?;
            }
        }
        let closer = if is_round { ')' } else { ']' };
        if !self.take(closer) {
            return Err(self.fault(format!("a `{closer}` is missing")));
        }
        let times = self.text[self.at..].strip_prefix(['x', 'X', '×', '*']);
        if times.is_some_and(|count| count.starts_with(|digit: char| digit.is_ascii_digit())) {
            return Err(Error::input("after a bracket, this could be a repeat or another move")
                .with_help("write a repeat like (R U)2, or put a space before a move")
                .at(self.at..self.at + 2));
        }
        self.repeated(&value)
    }

    /// Applies a suffix such as `3`, `2'` or `^2`.
    fn repeated(&mut self, value: &M::Value) -> Result<M::Value> {
        let is_negative = self.take('^') && self.take('-');
        let count = match self.take_while(|letter| letter.is_ascii_digit()) {
            "" => 1,
            digits => digits.parse::<u32>().map_err(|_| self.fault("too many repetitions".into()))?,
        };
        let is_inverse = PRIMES.into_iter().any(|prime| self.take(prime));
        self.meaning.power(value, if is_inverse != is_negative { -i64::from(count) } else { count.into() })
    }
}
