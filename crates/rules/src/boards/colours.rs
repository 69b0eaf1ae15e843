//! Twisty puzzles by their colours: sticker by sticker, as a net, or piece by piece.

use rustc_hash::FxHashSet;
use task::words::{counted, listed, quoted};
use task::{Board, Cell, Error, Result};

use crate::text::span_of;
use crate::{Definition, Faces};

/// The order in which Michael Reid's programs list a cube's pieces.
const REID: &str = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR";
/// A text with so many stickers too many or too few is still taken to be meant as stickers.
const MOST_SLIPS: usize = 3;

struct Reader<'a> {
    puzzle: &'a Definition,
    faces: &'a Faces,
    text: &'a str,
}

/// The board of `text` in labels and twists, if it is written by colours.
pub fn respell_colours(puzzle: &Definition, text: &str) -> Option<Result<String>> {
    let reader = Reader { puzzle, faces: puzzle.faces.as_ref()?, text };
    let is_gap = |letter: char| letter.is_whitespace() || ",;/|[]()\"'".contains(letter);
    let words =
        |line| Vec::from_iter(str::split(line, is_gap).filter(|word| !word.chars().all(|it| "+-=".contains(it))));
    let uncommented = |line| str::split(line, '#').next()?.split("//").next();
    let lines: Vec<Vec<&str>> = text.lines().filter_map(uncommented).map(words).filter(|it| !it.is_empty()).collect();
    let (words, centres) = (lines.concat(), reader.added_centres());
    let board = match reader.cubies(&words) {
        Some(colours) => colours.and_then(|colours| reader.pieces(&colours)),
        None if !centres.is_empty() && words.len() + centres.len() == puzzle.cells() => {
            Ok(puzzle.legend.join(words.iter().map(|&word| word.to_owned()).chain(centres)))
        }
        None if words.len() == puzzle.cells() || puzzle.cells() == reader.faces.stickers.len() => return None,
        None => reader.facelets(&lines)?.and_then(|colours| reader.pieces(&colours)),
    };
    Some(board.map_err(|error| error.at(0..text.len())))
}

impl Definition {
    /// Like `read_board`, but a twisty puzzle may be given by its colours, and held in any way.
    pub(crate) fn read_as_held(&self, text: &str) -> Result<Board> {
        let own = |respelt: String| self.read_board(&respelt).map_err(|error| error.map_span(|_| 0..text.len()));
        let board = respell_colours(self, text).map_or_else(|| self.read_board(text), |respelt| own(respelt?))?;
        let Some(faces) = &self.faces else { return Ok(board) };
        let (reader, colours) = (Reader { puzzle: self, faces, text }, faces.colours(self, &board));
        let is_known = colours.iter().all(|&colour| colour < faces.faces.len());
        if is_known && reader.as_held(&colours) != colours { own(reader.pieces(&colours)?) } else { Ok(board) }
    }
}

impl Reader<'_> {
    /// The labels of the last set, if that has one piece for each face and none of them can be told by a twist.
    fn added_centres(&self) -> Vec<String> {
        let last = &self.faces.homes[self.puzzle.legend.sets.last().map_or(0, |set| set.cells.start)..];
        let is_centres = last.iter().map(|home| &home.0).eq(self.faces.faces.iter().map(|face| &face.name));
        last.iter().filter(|_| is_centres).map(|home| home.0.clone()).collect()
    }

    /// The face that has this name, or whose colour has.
    fn colour(&self, mark: &str) -> Option<usize> {
        let faces = || self.faces.faces.iter();
        let initial = || {
            let mut starting =
                faces().enumerate().filter(|(_, it)| it.word.is_some_and(|it| it[..1].eq_ignore_ascii_case(mark)));
            starting.next().filter(|_| starting.next().is_none()).map(|(colour, _)| colour)
        };
        let is_named = |face: &crate::definition::Face| {
            [Some(&*face.name), face.word].into_iter().flatten().any(|it| it.eq_ignore_ascii_case(mark))
        };
        faces().position(is_named).or_else(initial)
    }

    fn word(&self, colour: usize) -> &str {
        self.faces.faces[colour].word.unwrap_or(&self.faces.faces[colour].name)
    }

    /// If each word is a piece, spelt as its stickers read: the colour of each sticker.
    fn cubies(&self, words: &[&str]) -> Option<Result<Vec<usize>>> {
        let Faces { homes, stickers, .. } = self.faces;
        homes.iter().all(|(label, _, sides)| *label == self.faces.spell(sides) || sides.len() == 1).then_some(())?;
        let find = |name: &str| {
            let on = |sides: &Vec<usize>, letter: char| {
                sides.iter().copied().find(|&it| self.faces.spell(&[it]) == letter.to_string())
            };
            let mut alike = homes.iter().filter(|home| home.2.len() == name.len());
            alike.find_map(|home| name.chars().map(|letter| on(&home.2, letter)).collect::<Option<Vec<usize>>>())
        };
        let own: Vec<Vec<usize>> = homes.iter().map(|home| home.2.clone()).collect();
        let fits = |order: &Vec<Vec<usize>>| {
            let is_spelt = |(word, sides): (&&str, &Vec<usize>)| {
                word.len() == sides.len() && word.bytes().all(|it| it.is_ascii_alphabetic())
            };
            let is_whole = [0, self.added_centres().len()].contains(&own.len().wrapping_sub(words.len()));
            is_whole && words.len() <= order.len() && words.iter().zip(order).all(is_spelt)
        };
        let order = [Some(own.clone()), REID.split(' ').map(find).collect()].into_iter().flatten().find(fits)?;
        let mut colours: Vec<usize> = stickers.iter().map(|sticker| sticker.face).collect();
        for (word, sides) in words.iter().zip(order) {
            for (letter, sticker) in word.split_inclusive(|_| true).zip(sides) {
                let Some(colour) = self.colour(letter) else { return Some(Err(self.unknown(letter))) };
                colours[sticker] = colour;
            }
        }
        Some(Ok(colours))
    }

    fn unknown(&self, mark: &str) -> Error {
        let (names, words) =
            (self.faces.faces.iter().map(|face| &face.name), (0..self.faces.faces.len()).map(|it| self.word(it)));
        Error::input(format!("{} is neither a face nor a colour", quoted(mark)))
            .with_help(format!("the faces are {}, and their colours {}", listed(names), listed(words)))
            .at(span_of(mark, self.text))
    }

    /// If there is about one mark for each sticker: the colour of each.
    fn facelets(&self, lines: &[Vec<&str>]) -> Option<Result<Vec<usize>>> {
        let Faces { faces, stickers, .. } = self.faces;
        let is_near = |count: usize| count.abs_diff(stickers.len()) <= MOST_SLIPS;
        // An emoji may come with a mark that asks for its coloured form.
        let letters = |word| str::split_inclusive(word, |_| true).filter(|&letter| letter != "\u{fe0f}");
        let rows: Vec<Vec<&str>> = match is_near(lines.iter().map(Vec::len).sum()) {
            true => lines.to_vec(),
            false => lines.iter().map(|words| words.iter().copied().flat_map(letters).collect()).collect(),
        };
        let marks = rows.concat();
        (is_near(marks.len()) && !marks.iter().any(|mark| mark.contains(['?', '+']))).then_some(())?;
        if marks.len() != stickers.len() {
            let names = listed(faces.iter().map(|face| &face.name));
            return Some(Err(Error::input(format!(
                "this has {}, not {}",
                counted(marks.len(), "sticker"),
                stickers.len()
            ))
            .with_help(format!("give the faces in the order {names}, each row by row; or draw the net"))));
        }
        Some(self.in_order(&rows).and_then(|marks| self.colours(&marks)))
    }

    /// The marks face by face, where the rows may be those of the net.
    fn in_order<'m>(&self, rows: &[Vec<&'m str>]) -> Result<Vec<&'m str>> {
        let (marks, places) = (rows.concat(), self.faces.grid().0);
        let mut order: Vec<usize> = (0..marks.len()).collect();
        order.sort_by_key(|&sticker| places[sticker]);
        let lengths: Vec<usize> = order.chunk_by(|&a, &b| places[a].0 == places[b].0).map(<[_]>::len).collect();
        if rows.iter().map(Vec::len).eq(lengths.iter().copied()) {
            let mut sorted = marks.clone();
            order.into_iter().zip(marks).for_each(|(sticker, mark)| sorted[sticker] = mark);
            return Ok(sorted);
        }
        // A text that was only wrapped has rows of one length, but for the last.
        if rows[..rows.len() - 1].iter().all(|row| row.len() == rows[0].len()) {
            return Ok(marks);
        }
        Err(Error::input("these rows are not those of the puzzle's net").with_help(format!(
            "its rows have {} stickers; `movespace show PUZZLE --format picture` draws it",
            listed(lengths)
        )))
    }

    /// Where each face has a centre that stays put, any marks will do.
    fn colours(&self, marks: &[&str]) -> Result<Vec<usize>> {
        let Faces { faces, stickers, .. } = self.faces;
        let is_case_kept = marks.iter().collect::<FxHashSet<_>>().len() <= faces.len();
        let is_same = |a: &str, b: &str| a == b || (!is_case_kept && a.eq_ignore_ascii_case(b));
        let centre = |face| Some(marks[stickers.iter().position(|it| it.face == face && it.place.is_none())?]);
        let centres: Option<Vec<&str>> = (0..faces.len()).map(centre).collect();
        let colour = |&mark: &&str| match &centres {
            Some(centres) => centres.iter().position(|centre| is_same(centre, mark)).ok_or_else(|| {
                Error::input(format!("no centre has the colour {}", quoted(mark)))
                    .with_help(format!("the centres are {}, and each must have a colour of its own", listed(centres)))
                    .at(span_of(mark, self.text))
            }),
            None => self.colour(mark).ok_or_else(|| self.unknown(mark)),
        };
        let colours: Vec<usize> = marks.iter().map(colour).collect::<Result<_>>()?;
        let miscounted = (0..faces.len()).filter_map(|colour| {
            let (count, wanted) = (colours.iter().filter(|&&it| it == colour).count(), self.faces.on(colour).count());
            let mark = colours.iter().position(|&it| it == colour).map_or(self.word(colour), |sticker| marks[sticker]);
            let is_initial = |mark: &str, colour| {
                self.word(colour).get(..mark.len()).is_some_and(|it| it.eq_ignore_ascii_case(mark))
            };
            let is_plain = marks.iter().zip(&colours).all(|(mark, &colour)| is_initial(mark, colour));
            let name = if is_plain { self.word(colour).to_owned() } else { format!("the colour {}", quoted(mark)) };
            (count != wanted).then(|| format!("{name} occurs {} instead of {wanted}", counted(count, "time")))
        });
        match miscounted.collect::<Vec<_>>().join(", and ") {
            faults if faults.is_empty() => Ok(colours),
            faults => Err(Error::input(faults).with_help("look for a sticker that was misread")),
        }
    }

    /// The same puzzle with its colours called after the faces where they now belong.
    fn as_held(&self, colours: &[usize]) -> Vec<usize> {
        let (fits, twists) = (self.faces.fitting(self.puzzle), self.puzzle.legend.twists_by_cell());
        let renamed = |rotation| {
            let names = self.faces.turned(rotation, &twists);
            Vec::from_iter(colours.iter().map(|&colour| names[colour]))
        };
        self.faces.rotations.iter().map(renamed).find(|colours| fits(colours)).unwrap_or_else(|| colours.to_vec())
    }

    /// Like "the corner at URF".
    fn at(&self, cell: Cell) -> String {
        format!("the {} at {}", self.puzzle.noun_on(cell), self.faces.spell(&self.faces.homes[cell].2))
    }

    /// The board with these colours, in labels and twists.
    fn pieces(&self, given: &[usize]) -> Result<String> {
        let (Faces { homes, stickers, .. }, legend, colours) = (self.faces, &self.puzzle.legend, self.as_held(given));
        let (mut marks, mut taken) = (Vec::new(), vec![None; homes.len()]);
        for (cell, (_, _, sides)) in homes.iter().enumerate() {
            let set = &legend.sets[legend.set_of(cell)];
            let shown: Vec<usize> = sides.iter().map(|&sticker| colours[sticker]).collect();
            let own = |home: Cell| Vec::from_iter(homes[home].2.iter().map(|&sticker| stickers[sticker].face));
            let twist_of = |home: Cell| {
                let turning = usize::from(set.twists).min(shown.len()).min(own(home).len());
                let shows = |&twist: &usize| {
                    let mut turned = own(home);
                    turned[..turning].rotate_right(twist);
                    turned == shown
                };
                (0..turning.max(1))
                    .find(shows)
                    .map(|twist| (home, (twist + usize::from(homes[home].1)) % usize::from(set.twists)))
            };
            let alike: Vec<(Cell, usize)> = set.cells.clone().filter_map(twist_of).collect();
            let Some(&(home, twist)) = alike.iter().find(|(home, _)| taken[*home].is_none()) else {
                let words = listed(sides.iter().map(|&sticker| self.word(given[sticker])));
                let is_mirrored =
                    |home| own(home).len() == shown.len() && own(home).iter().all(|it| shown.contains(it));
                let fault = match alike.first().and_then(|&(home, _)| taken[home]) {
                    Some(first) => format!("and so has {}", self.at(first)),
                    None if set.cells.clone().any(is_mirrored) => "in the wrong order: two of them are swapped".into(),
                    None => format!("which no {} has", self.puzzle.noun_on(cell)),
                };
                return Err(Error::input(format!("{} has the colours {words}, {fault}", self.at(cell)))
                    .with_help("look for a sticker that was misread, or a face that was held the wrong way up"));
            };
            taken[home] = Some(cell);
            marks.push(if twist == 0 { homes[home].0.clone() } else { format!("{}+{twist}", homes[home].0) });
        }
        Ok(legend.join(marks.into_iter()))
    }
}
