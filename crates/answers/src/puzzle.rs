//! A puzzle as programs know it.

use std::borrow::Cow;
use std::ops::Deref;
use std::path::Path;

use rules::{Definition, Metric, Position, Rules, normalise};
use task::{Board, Error, Result};

/// A puzzle, ready to be asked questions.
///
/// ```
/// use movespace::{CensusOptions, Limits, Puzzle};
///
/// let puzzle = Puzzle::from_toml(r#"
///     rules = "permute"
///     goal = "1 2 3 4 5"
///     [moves]
///     flip = { reverse = "prefixes" }
/// "#)?;
/// let census = puzzle.census(&CensusOptions::default(), &Limits::default())?;
/// assert_eq!(census.depths, [1, 4, 12, 35, 48, 20]);
/// # Ok::<(), movespace::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle(#[doc(hidden)] pub Definition);

#[doc(hidden)]
impl Deref for Puzzle {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.0
    }
}

/// Runs a reader on a text that a program gave, and places its error there.
pub(crate) fn read_given<T>(text: &str, name: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let text = normalise(text);
    read(&text).map_err(|error| error.locate(name, &text, 1))
}

impl Puzzle {
    /// The puzzle that `board` is played in, and `board` as one of its boards. It is this puzzle, unless a board
    /// brings its own pieces.
    #[doc(hidden)]
    pub fn pose(&self, board: &Board) -> Result<(Cow<'_, Self>, Board)> {
        Ok(match self.posed(board)?.and_then(|posed| Some((posed.start.clone()?, posed))) {
            Some((start, posed)) => (Cow::Owned(Self(posed)), start),
            None => (Cow::Borrowed(self), self.adopt(board)?),
        })
    }

    /// Whether `board` is at any of the goals, however the puzzle is held.
    #[doc(hidden)]
    pub fn is_solved(&self, board: &Board) -> bool {
        let is_at = |own: &Definition| Self(own.clone()).pose(board).is_ok_and(|(own, board)| own.is_solved(&board));
        if !self.alternatives.is_empty() {
            return self.alternatives.iter().any(is_at);
        }
        self.goal.accepts(&board.cells)
            || self.other_holds().iter().any(|hold| self.turned(hold).goal.accepts(&board.cells))
    }

    /// Opens a `.toml`, `.tws` or KPuzzle `.json` file, or a built-in such as `tiles:3x4`.
    /// A built-in without a size, `tiles` included, gets the one that `movespace list` shows.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        Definition::load(name.as_ref()).map(Self)
    }

    /// Reads the text of a puzzle file.
    pub fn from_toml(text: &str) -> Result<Self> {
        Definition::from_toml(&normalise(text), "<puzzle>").map(Self)
    }

    /// Reads a twsearch or ksolve definition.
    pub fn from_tws(text: &str) -> Result<Self> {
        Definition::from_tws(&normalise(text), "<puzzle>").map(Self)
    }

    /// Reads a KPuzzle definition.
    pub fn from_kpuzzle(text: &str) -> Result<Self> {
        Definition::from_kpuzzle(&normalise(text), "<puzzle>").map(Self)
    }

    /// The puzzle file for this puzzle: the text it was read from, while that still describes it.
    pub fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    /// This puzzle as a twsearch definition. Fails where that format cannot express it.
    pub fn to_tws(&self) -> Result<String> {
        self.rules.to_tws(self).map_err(|what| {
            Error::input(format!("a .tws file cannot express {what}")).with_help("a puzzle file in TOML can")
        })
    }

    /// The name that its file gives it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its rule set.
    pub fn rules(&self) -> Rules {
        self.rules.id()
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// How many cells it has. They are numbered from 0 in reading order.
    pub fn cells(&self) -> usize {
        self.0.cells()
    }

    /// Every single move, in move order, as solutions name it. All but named moves are `FROM-TO`.
    ///
    /// ```
    /// let puzzle = movespace::Puzzle::load("tiles:1x3")?;
    /// assert_eq!(puzzle.moves().collect::<Vec<_>>(), ["0-1", "1-0", "1-2", "2-1"]);
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        let mut met = rustc_hash::FxHashSet::default();
        self.steps.iter().map(String::as_str).filter(move |&name| met.insert(name))
    }

    /// The board to use when none is named.
    pub fn start(&self) -> Option<&Board> {
        self.start.as_ref()
    }

    /// The solved board, where the goal accepts only one.
    pub fn goal(&self) -> Option<Board> {
        self.0.goal()
    }

    /// Remarks from reading the file, such as rotations that were set aside.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Reads a board: pieces in reading order, a twsearch scramble, or a KPuzzle pattern.
    ///
    /// ```
    /// let puzzle = movespace::Puzzle::load("tiles:2x3")?;
    /// assert_eq!(puzzle.board("[[1,2,_],[4,5,3]]")?.to_string(), "1 2 0/4 5 3");
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn board(&self, text: &str) -> Result<Board> {
        read_given(text, "<board>", |text| self.read_one_board(text))
    }

    /// The board that `moves` make from the goal. Where [`with_goal`](Self::with_goal) has put a goal with `?`
    /// in its place, they start from the puzzle's own.
    ///
    /// Moves that [`with_moves`](Self::with_moves) left out are allowed here. A rotation only changes how the
    /// puzzle is held, so a solution of the board is one for the puzzle as it is held at the end.
    ///
    /// ```
    /// assert_eq!(movespace::Puzzle::load("tiles:2x2")?.scramble("R D")?.to_string(), "0 2/1 3");
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn scramble(&self, moves: &str) -> Result<Board> {
        read_given(moves, "<scramble>", |text| self.read_scramble(text).and_then(Position::into_board))
    }

    /// The same puzzle in another metric.
    ///
    /// Fails where the metric has no clear meaning, as [`Metric::Multi`] has none on a graph.
    pub fn with_metric(self, metric: Metric) -> Result<Self> {
        self.0.with_metric(metric).map(Self)
    }

    /// The same puzzle with another goal: a board, in which `?` accepts anything; a KPuzzle
    /// pattern; a name from the file's `[goals]`; or for a rectangle of tiles `standard`, `snail` or `blank-first`.
    ///
    /// ```
    /// let puzzle = movespace::Puzzle::load("tiles:3x3")?.with_goal("snail")?;
    /// assert_eq!(puzzle.goal(), Some(puzzle.board("1 2 3/8 0 4/7 6 5")?));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn with_goal(self, goal: &str) -> Result<Self> {
        read_given(goal, "<goal>", |text| self.0.read_goal(text)).map(Self)
    }

    /// The same puzzle, solved by any one of these goals. It can be asked to solve, count, check and replay.
    ///
    /// ```
    /// let puzzle = movespace::Puzzle::load("tiles:3x3")?.with_goals(&["standard", "snail"])?;
    /// let solution = puzzle.solver(&Default::default()).solve(&puzzle.board("1 2 3/8 4 0/7 6 5")?)?;
    /// assert_eq!(solution.length, Some(1));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn with_goals(self, goals: &[impl AsRef<str>]) -> Result<Self> {
        let each = goals.iter().map(|goal| Ok(self.clone().with_goal(goal.as_ref())?.0)).collect::<Result<_>>()?;
        Ok(Self(self.0.with_any_of(each)))
    }

    /// The same puzzle with only these moves, each with its inverse and powers.
    ///
    /// A name may be a power, such as `R2`, or a rotation that the file set aside.
    pub fn with_moves(self, names: &[impl AsRef<str>]) -> Result<Self> {
        self.0.with_moves(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>()).map(Self)
    }

    /// The same peg puzzle, starting full but for these cells.
    pub fn with_empty(self, cells: &[usize]) -> Result<Self> {
        self.0.with_empty(cells).map(Self)
    }

    /// The same peg puzzle, ending with one peg on this cell.
    pub fn with_finish(self, cell: usize) -> Result<Self> {
        self.0.with_finish(cell).map(Self)
    }
}
