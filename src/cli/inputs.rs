//! From arguments to a puzzle and its boards.

use std::path::Path;
use std::rc::Rc;

use rules::{ListReader, Position, TILE_GOALS, normalise, read_file, read_stream, tile_size};

use super::exit::Exit;
use super::options::{PuzzleOptions, Question, names};
use super::output::{Done, Failure, Output, complain, flag, note};
use super::watch::{Watch, is_interrupted};
use crate::{Board, Error, Pack, Puzzle, Result};

/// The length of a list only guides the size of the tables, so a longer one is not read twice.
const MOST_BOARDS_COUNTED: usize = 1_000_000;

/// Text that the user gave, with a name for errors to point into.
#[derive(Clone)]
pub(super) struct Text {
    name: String,
    pub text: String,
    first_line: usize,
}

impl Text {
    pub fn typed(text: &str, what: &str) -> Self {
        Self { name: format!("<{what}>"), text: normalise(text), first_line: 1 }
    }

    pub fn file(name: &str) -> Result<Self> {
        let (name, text) = match name {
            "-" => ("<stdin>", read_stream(std::io::stdin(), "standard input")?),
            _ => (name, read_file(name.as_ref())?),
        };
        Ok(Self { name: name.into(), text, first_line: 1 })
    }

    /// An argument that is either the text itself or where to find it.
    pub fn given(argument: &str, what: &str) -> Result<Self> {
        let path = Path::new(argument);
        let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default().to_lowercase();
        let is_file = argument == "-"
            || (path.exists() && (!path.is_dir() || path.has_root()))
            || ["txt", "csv", "tsv", "json", "scr", "tws", "toml", "xsb", "sok"].contains(&&*extension);
        if is_file && !TILE_GOALS.contains(&argument) { Self::file(argument) } else { Ok(Self::typed(argument, what)) }
    }

    /// Runs a reader whose errors are marked in this text.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(&self.text).map_err(|error| error.at(0..0).locate(&self.name, &self.text, self.first_line))
    }

    /// One at a time, since a line costs far more as a `Text` than it does in the file.
    fn boards<'t>(&'t self, reader: &'t ListReader) -> impl Iterator<Item = Self> {
        let part = |(text, first_line): (&str, usize)| Self { name: self.name.clone(), text: text.into(), first_line };
        reader.boards(&self.text).map(part)
    }
}

/// A file of Sokoban levels stands for the built-in with those boards.
fn is_collection(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case("xsb") || it.eq_ignore_ascii_case("sok"))
}

/// Makes the puzzle that the options describe. Plain `tiles` is another puzzle for each size of board.
pub(super) struct Puzzles<'a> {
    options: &'a PuzzleOptions,
    goals: Vec<Text>,
    last: Option<(String, Rc<Puzzle>)>,
    /// The last puzzle as a position changed it, so that the next positions can share its solver.
    changed: Option<Rc<Puzzle>>,
}

impl<'a> Puzzles<'a> {
    pub fn new(options: &'a PuzzleOptions) -> Result<Self> {
        let goals = options.goal.iter().map(|goal| Text::given(goal, "goal")).collect::<Result<_>>()?;
        Ok(Self { options, goals, last: None, changed: None })
    }

    fn takes_any_size(&self) -> bool {
        self.options.puzzle.eq_ignore_ascii_case("tiles")
    }

    /// For a question about the puzzle as a whole.
    pub fn whole(options: &PuzzleOptions) -> Result<Rc<Puzzle>> {
        if is_collection(&options.puzzle) {
            return Err(Error::input("this is a file of Sokoban levels, and not a puzzle")
                .with_help("`solve`, `rate` and `check` take such a file; here, name the puzzle `sokoban`"));
        }
        Puzzles::new(options)?.for_board(None)
    }

    pub fn for_board(&mut self, board: Option<&Text>) -> Result<Rc<Puzzle>> {
        let name = match board.or(self.goals.iter().find(|goal| !TILE_GOALS.contains(&goal.text.trim()))) {
            _ if !self.takes_any_size() => self.options.puzzle.clone(),
            Some(text) => text.read(tile_size).map(|(rows, columns)| format!("tiles:{rows}x{columns}"))?,
            None => {
                return Err(Error::input("`tiles` takes its size from a board, and none is given")
                    .with_help("give one, or a size as in `tiles:3x4`"));
            }
        };
        match &self.last {
            Some((last, puzzle)) if *last == name => Ok(Rc::clone(puzzle)),
            _ => Ok(Rc::clone(&self.last.insert((name.clone(), Rc::new(self.load(&name)?))).1)),
        }
    }

    fn load(&self, name: &str) -> Result<Puzzle> {
        let PuzzleOptions { empty, finish, metric, moves, letters, .. } = self.options;
        let mut puzzle = Puzzle::load(if is_collection(name) { "sokoban" } else { name })?;
        if let Some(moves) = moves {
            puzzle = puzzle.with_moves(&Vec::from_iter(names(moves))).map_err(|error| error.about("--moves"))?;
        }
        let each =
            self.goals.iter().map(|goal| goal.read(|text| puzzle.0.clone().read_goal(text))).collect::<Result<_>>()?;
        puzzle = Puzzle(puzzle.0.with_any_of(each));
        if let Some(cells) = empty {
            puzzle = puzzle.with_empty(cells).map_err(|error| error.about("--empty"))?;
        }
        if let Some(cell) = *finish {
            puzzle = puzzle.with_finish(cell).map_err(|error| error.about("--finish"))?;
        }
        if let Some(metric) = *metric {
            puzzle = puzzle.with_metric(metric)?;
        }
        puzzle.0.letters = letters.unwrap_or_default();
        puzzle.notes().iter().for_each(|text| note(text));
        Ok(puzzle)
    }

    /// The board of `position`, and the puzzle to solve it in. `--metric` wins over a scramble file.
    fn pose(&mut self, puzzle: &Rc<Puzzle>, mut position: Position) -> Result<(Rc<Puzzle>, Board)> {
        position.notes.iter().for_each(|text| note(text));
        position.metric = self.options.metric.or(position.metric);
        if let Some(posed) = puzzle.posed(&position.board)? {
            let start = posed.start.clone().unwrap_or(position.board);
            return Ok((Puzzle(posed).into(), start));
        }
        let Some(changed) = position.changed(puzzle)? else { return Ok((Rc::clone(puzzle), position.board)) };
        let last = self.changed.take().filter(|last| last.metric == changed.metric && last.goal == changed.goal);
        Ok((Rc::clone(self.changed.insert(last.unwrap_or_else(|| Puzzle(changed).into()))), position.board))
    }

    pub fn scrambled(&mut self, moves: &Text) -> Result<(Rc<Puzzle>, Board)> {
        let puzzle = self.for_board(None)?;
        let position = moves.read(|text| puzzle.read_scramble(text))?;
        self.pose(&puzzle, position)
    }
}

/// The pack that the options name in place of a puzzle, if they do.
pub(super) fn named_pack(options: &PuzzleOptions, watch: &Watch) -> Result<Option<Pack>> {
    let path = Path::new(&options.puzzle);
    if !path.is_file() || !rules::pack::is_pack(&read_file(path)?) {
        return Ok(None);
    } else if options.changes_anything() {
        return Err(Error::input("the puzzles of a pack cannot be changed").with_help("leave those options out"));
    }
    watch.during(|| Pack::load(path, &watch.limits)).map(Some)
}

/// The same, for a question that may name boards.
pub(super) fn asked_pack(question: &Question) -> Result<Option<(Pack, Watch)>> {
    let watch = Watch::new(&question.resources)?;
    let pack = named_pack(&question.puzzle, &watch)?;
    if pack.is_some() && (question.board.is_some() || question.boards.is_some() || question.scramble.is_some()) {
        return Err(Error::input("a pack has its own boards").with_help("give only its file"));
    }
    Ok(pack.map(|pack| (pack, watch)))
}

pub(super) fn start_of(puzzle: &Puzzle) -> Result<&Board> {
    puzzle.start().ok_or_else(|| {
        let example = puzzle
            .goal()
            .filter(|_| puzzle.cells() <= 25)
            .map_or(String::new(), |goal| format!(" (the goal is written \"{goal}\")"));
        Error::input("no board is given, and the puzzle has no `start`")
            .with_help(format!("write one after the puzzle{example}, or use `--scramble` or `--boards`"))
    })
}

/// One board to answer for.
pub(super) struct Job<'a> {
    pub puzzle: &'a Rc<Puzzle>,
    /// `None` where the command names none.
    pub board: Option<&'a Board>,
    /// The moves that made the board, where it was given so.
    pub scramble: Option<&'a str>,
    /// Its number, counted from 1, where it is one of a list.
    pub number: Option<usize>,
    /// About how many boards there are from this one on.
    pub boards: usize,
    pub watch: &'a Watch,
}

/// Calls `answer` for each board of the question. In a list, a bad board is reported in its place.
pub(super) fn for_each_board(
    question: &Question,
    output: &mut Output,
    mut answer: impl FnMut(&Job, &mut Output) -> Done<Exit>,
) -> Done<Exit> {
    if question.puzzle.goal.iter().any(|goal| goal == "-")
        && [&question.board, &question.boards].iter().any(|name| name.as_deref() == Some("-"))
    {
        return Err(Error::input("the goal and the board cannot both come from standard input")
            .with_help("put one of them in a file")
            .into());
    }
    let mut puzzles = Puzzles::new(&question.puzzle)?;
    let is_bare = question.board.is_none() && question.boards.is_none() && question.scramble.is_none();
    let collection = Some(&question.puzzle.puzzle).filter(|name| is_bare && is_collection(name));
    let list = question.boards.as_ref().or(collection);
    // A fault in the puzzle is reported once, and before anything waits for standard input.
    let puzzle = (!puzzles.takes_any_size()).then(|| puzzles.for_board(None)).transpose()?;
    let whole = match (&question.board, list) {
        (Some(board), _) => Text::given(board, "board")?,
        (_, Some(file)) => Text::file(file)?,
        (None, None) => {
            let moves = question.scramble.as_deref().map(|moves| Text::given(moves, "scramble")).transpose()?;
            let (puzzle, board) = match &moves {
                Some(moves) => puzzles.scrambled(moves).map(|(puzzle, board)| (puzzle, Some(board)))?,
                None => (puzzles.for_board(None)?, None),
            };
            let watch = &Watch::new(&question.resources)?;
            let scramble = moves.as_ref().map(|moves| &*moves.text);
            return answer(
                &Job { puzzle: &puzzle, board: board.as_ref(), scramble, number: None, boards: 1, watch },
                output,
            );
        }
    };
    let puzzle = puzzle.as_deref();
    let reader = &ListReader::new(puzzle.map(|puzzle| &puzzle.0));
    let is_one_text = question.board.is_some() || puzzle.is_some_and(|puzzle| puzzle.holds_positions(&whole.text));
    let (count, texts): (_, Box<dyn Iterator<Item = Text>>) = match is_one_text {
        true => (1, Box::new(std::iter::once(whole))),
        false => (whole.boards(reader).take(MOST_BOARDS_COUNTED).count(), Box::new(whole.boards(reader))),
    };
    if count == 0 {
        return Err(Error::input(format!("{} has no boards", list.map_or("", String::as_str)))
            .with_help("write one board a line")
            .into());
    }
    let watch = &Watch::new(&question.resources)?;
    let (mut exit, mut number) = (Exit::Answered, 0);
    for text in texts.take_while(|_| !is_interrupted()) {
        let mut locate = Error::locator(&text.name, &text.text, text.first_line);
        let boards: Vec<Result<_>> = match puzzles.for_board(Some(&text)) {
            Ok(puzzle) => puzzle
                .read_positions(&text.text)
                .into_iter()
                .map(|position| {
                    Ok((Rc::clone(&puzzle), position.map_err(|error| locate(advise(&puzzle, &text, error).at(0..0)))?))
                })
                .collect(),
            Err(error) => vec![Err(error)],
        };
        let (is_list, all) = (list.is_some() || boards.len() > 1, count.max(boards.len()));
        for entry in boards.into_iter().take_while(|_| !is_interrupted()) {
            number += 1;
            let scramble = entry.as_ref().ok().and_then(|(_, position)| position.scramble.clone());
            let entry = entry.and_then(|(puzzle, position)| puzzles.pose(&puzzle, position));
            let job = entry.as_ref().map_err(Error::clone).map(|(puzzle, board)| Job {
                puzzle,
                board: Some(board),
                scramble: scramble.as_deref(),
                number: is_list.then_some(number),
                boards: all.saturating_sub(number) + 1,
                watch,
            });
            exit = exit.max(match job.map_err(Failure::from).and_then(|job| answer(&job, output)) {
                Err(Failure::Error(error)) if is_list && Exit::from(&error) != Exit::SystemFailed => {
                    report_in_place(&error, number, output)?
                }
                result => result?,
            });
            output.flush()?;
        }
    }
    Ok(exit)
}

/// For a board that cannot be read. Moves in its place are the likeliest slip.
fn advise(puzzle: &Puzzle, text: &Text, error: Error) -> Error {
    // A cube's facelets would read as moves too, but they are many, and have no primes or powers.
    let is_unlike_board = text.text.contains(['\'', '2']) || text.text.len() < puzzle.cells();
    let is_moves = is_unlike_board && text.text.len() < 1000 && puzzle.rules.effect(puzzle, &text.text).is_some();
    if is_moves { error.with_help("these are moves, and not a board: put `--scramble` before them") } else { error }
}

fn report_in_place(error: &Error, number: usize, output: &mut Output) -> Done<Exit> {
    complain(error);
    let place = error.place().map_or(String::new(), |(file, line)| format!("{file}:{line}: "));
    let message = place + &error.clone().worded(flag).on_one_line();
    match output.is_json {
        true => output.json(&serde_json::json!({ "error": message }))?,
        false => output.line(format_args!("{number}: error"))?,
    }
    Ok(error.into())
}
