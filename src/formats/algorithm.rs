//! Cubing notation: `R U' F2`, `(R U)3`, `[A: B]`, `[A, B]`.

use crate::model::Generator;
use crate::words::{quoted, suggest};
use crate::{Error, Result};

const MOST_NESTING: usize = 64;
/// Characters that the notation uses, and that a move's name therefore cannot.
const PUNCTUATION: &str = "()[],:;^\"";

pub(super) fn check_name(name: &str) -> Result<()> {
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

/// What an algorithm is evaluated to.
pub(super) trait Meaning {
    type Value: Clone;
    fn nothing(&self) -> Self::Value;
    fn generator(&self, index: usize) -> Result<Self::Value>;
    fn product(&self, first: Self::Value, second: &Self::Value) -> Result<Self::Value>;
    fn power(&self, value: &Self::Value, exponent: i64) -> Result<Self::Value>;
}

/// The generator that a word such as `R2'` names, and its exponent.
pub(super) fn resolve(word: &str, generators: &[Generator]) -> Result<(usize, i64)> {
    let named = |name: &str| {
        let forward = generators.iter().position(|generator| generator.name == name);
        let backward = || generators.iter().position(|generator| generator.inverse.as_deref() == Some(name));
        forward.map(|index| (index, 1)).or_else(|| backward().map(|index| (index, -1)))
    };
    let plain = word.replace(['’', '′'], "'");
    let (unprimed, sign) = plain.strip_suffix('\'').map_or((&*plain, 1), |stem| (stem, -1));
    // `up12` is a slip, not `up1` twice: a name that ends in a digit takes its power as `up1^2`.
    let stem = unprimed.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let with_power = || {
        let (index, direction) = named(stem)?;
        Some((index, direction * i64::from(unprimed[stem.len()..].parse::<u32>().ok()?)))
    };
    let primed = || named(unprimed).or_else(with_power).map(|(index, exponent)| (index, exponent * sign));
    named(word).or_else(primed).ok_or_else(|| {
        let names = generators.iter().flat_map(|generator| std::iter::once(&generator.name).chain(&generator.inverse));
        Error::input(format!("there is no move {}", quoted(word))).with_help(suggest(word, names.map(String::as_str)))
    })
}

pub(super) fn evaluate<M: Meaning>(text: &str, generators: &[Generator], meaning: &M) -> Result<M::Value> {
    let mut parser = Parser { text, at: 0, generators, meaning };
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
                Some('(' | '[') => self.group(depth),
                Some(_) => self.named(),
            };
            value =
                item.and_then(|item| self.meaning.product(value, &item)).map_err(|error| error.at(start..self.at))?;
        }
    }

    fn named(&mut self) -> Result<M::Value> {
        let word = self.take_while(|letter| !letter.is_whitespace() && !PUNCTUATION.contains(letter));
        let (index, exponent) = resolve(word, self.generators)?;
        let value = self.meaning.power(&self.meaning.generator(index)?, exponent)?;
        if self.text[self.at..].starts_with('^') { self.repeated(&value) } else { Ok(value) }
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
        self.repeated(&value)
    }

    /// Applies a suffix such as `3`, `2'` or `^2`.
    fn repeated(&mut self, value: &M::Value) -> Result<M::Value> {
        let is_negative = self.take('^') && self.take('-');
        let count = match self.take_while(|letter| letter.is_ascii_digit()) {
            "" => 1,
            digits => digits.parse::<u32>().map_err(|_| self.fault("too many repetitions".into()))?,
        };
        let is_inverse = self.take('\'') || self.take('’');
        self.meaning.power(value, if is_inverse != is_negative { -i64::from(count) } else { count.into() })
    }
}
