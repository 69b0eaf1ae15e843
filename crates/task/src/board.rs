//! Pieces, their labels, and boards.

use std::fmt;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cell;

/// What stands on a cell. Pieces of one kind are identical.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub kind: u16,
    pub twist: u8,
}

/// Kind 0 is the empty cell, also in a puzzle that never has one.
pub const HOLE: Piece = Piece::plain(0);
/// The only piece of a task of jumps.
pub const PEG: Piece = Piece::plain(1);

/// The label of the pieces that a goal does not name. They count as identical.
pub const ANY: &str = "?";

impl Piece {
    pub const fn plain(kind: u16) -> Self {
        Self { kind, twist: 0 }
    }

    /// This piece turned by `amount`. `twists` has the number of orientations of each kind.
    #[inline]
    pub fn twisted(self, amount: u8, twists: &[u8]) -> Self {
        if amount == 0 {
            return self;
        }
        let sum = u16::from(self.twist) + u16::from(amount);
        Self { twist: (sum % u16::from(twists[usize::from(self.kind)])) as u8, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kind {
    pub label: String,
    pub set: usize,
    /// Orientations that can be told apart. It divides the set's; 1 means the twist is ignored.
    pub twists: u8,
}

/// Consecutive cells whose pieces share labels and a number of orientations.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub name: String,
    pub cells: Range<Cell>,
    pub twists: u8,
}

impl Set {
    /// Whether `name` can stand in front of a cycle, as in `corners(0 1 2)`.
    pub fn is_name(name: &str) -> bool {
        !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || c.is_control() || "(),".contains(c))
    }
}

pub fn holes(board: &[Piece]) -> Vec<bool> {
    board.iter().map(|&piece| piece == HOLE).collect()
}

/// Where each piece has gone between two boards, as far as their looks tell. It is a permutation of the cells that
/// differ: a piece that turned into another is paired with what is left over.
pub fn trips(before: &[Piece], after: &[Piece]) -> Vec<(Cell, Cell)> {
    let mut leaving: Vec<Cell> = (0..before.len()).filter(|&cell| before[cell] != after[cell]).collect();
    let (mut arriving, mut trips) = (leaving.clone(), Vec::new());
    let tests: [&dyn Fn(Cell, Cell) -> bool; 3] =
        [&|from, to| before[from] == after[to] && after[to] != HOLE, &|from, to| from == to, &|_, _| true];
    for is_same in tests {
        arriving.retain(|&to| {
            let from = leaving.iter().rposition(|&from| is_same(from, to)).map(|index| leaving.remove(index));
            trips.extend(from.map(|from| (from, to)));
            from.is_none()
        });
    }
    trips
}

/// All that is needed to spell a board.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    pub kinds: Vec<Kind>,
    pub sets: Vec<Set>,
    pub row_lengths: Vec<usize>,
    /// Where the task's cells and kinds are not the ones that people see.
    pub view: Option<View>,
}

/// Turns a task's board into the one that people see. A task may give a cell to each disc, to hold its peg.
#[derive(Clone)]
pub struct View {
    pub legend: Arc<Legend>,
    pub show: Arc<Show>,
    /// Where a board is written in Sokoban's XSB, which has its targets too: the mark for a piece on a cell.
    pub xsb: Option<Arc<Xsb>>,
}

impl View {
    pub fn new(legend: &Arc<Legend>, show: Arc<Show>) -> Self {
        Self { legend: Arc::clone(legend), show, xsb: None }
    }
}

type Xsb = dyn Fn(Cell, Piece) -> char + Send + Sync + RefUnwindSafe;
type Show = dyn Fn(&[Piece]) -> Vec<Piece> + Send + Sync + RefUnwindSafe;

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.legend.fmt(f)
    }
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.show, &other.show)
    }
}

impl Legend {
    /// For one set of pieces with no twists. The first label is the hole's.
    pub fn plain(labels: impl IntoIterator<Item = String>, row_lengths: Vec<usize>) -> Self {
        let kinds = labels.into_iter().map(|label| Kind { label, set: 0, twists: 1 }).collect();
        let sets = vec![Set { name: String::new(), cells: 0..row_lengths.iter().sum(), twists: 1 }];
        Self { kinds, sets, row_lengths, view: None }
    }

    /// The legend of the boards that people see.
    pub fn shown(self: &Arc<Self>) -> &Arc<Self> {
        self.view.as_ref().map_or(self, |view| &view.legend)
    }

    pub fn is_xsb(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.xsb.is_some())
    }

    pub fn set_of(&self, cell: Cell) -> usize {
        self.sets.partition_point(|set| set.cells.end <= cell)
    }

    pub fn twists_by_kind(&self) -> Vec<u8> {
        self.kinds.iter().map(|kind| kind.twists).collect()
    }

    pub fn twists_by_cell(&self) -> Vec<u8> {
        self.sets.iter().flat_map(|set| set.cells.clone().map(|_| set.twists)).collect()
    }

    /// With one more kind for each set, which stands for any piece that a goal does not name.
    pub fn with_unnamed(&self) -> Self {
        let mut legend = self.clone();
        legend.kinds.extend((0..self.sets.len()).map(|set| Kind { label: ANY.into(), set, twists: 1 }));
        legend
    }

    /// That piece of [`with_unnamed`](Self::with_unnamed) for the set of `cell`.
    pub fn unnamed_piece(&self, cell: Cell) -> Piece {
        Piece::plain((self.kinds.len() + self.set_of(cell)) as u16)
    }

    /// The first piece with this label.
    pub fn piece(&self, label: &str) -> Option<Piece> {
        self.kinds.iter().position(|kind| kind.label == label).map(|kind| Piece::plain(kind as u16))
    }

    pub fn label(&self, piece: Piece) -> &str {
        &self.kinds[usize::from(piece.kind)].label
    }

    /// The label, followed by `+N` where the piece is twisted. A light has no label, and is written as its twist.
    pub fn spell(&self, piece: Piece) -> String {
        match piece.twist {
            twist if self.label(piece).is_empty() => twist.to_string(),
            0 => self.label(piece).to_owned(),
            twist => format!("{}+{twist}", self.label(piece)),
        }
    }

    /// One mark for each cell, with spaces between marks and `/` between rows.
    pub fn join(&self, mut marks: impl Iterator<Item = String>) -> String {
        let row = |&length| marks.by_ref().take(length).collect::<Vec<_>>().join(" ");
        self.row_lengths.iter().map(row).collect::<Vec<_>>().join("/")
    }
}

/// Which piece is on each cell.
///
/// `Display` writes it as `R G B/R G B`, which `Puzzle::board` reads back.
/// Pegs are always `x` and holes `.`, so that fails only for a file whose `legend` swaps those two.
#[derive(Clone)]
pub struct Board {
    #[doc(hidden)]
    pub cells: Vec<Piece>,
    /// The puzzle's legend, extended where a partial goal lets a board bring labels of its own.
    #[doc(hidden)]
    pub legend: Arc<Legend>,
}

impl Board {
    /// The piece on each cell in reading order, as it is written.
    pub fn pieces(&self) -> Vec<String> {
        let shown = self.shown();
        match self.legend.view.as_ref().and_then(|view| view.xsb.as_ref()) {
            Some(mark) => shown.cells.iter().enumerate().map(|(cell, &piece)| mark(cell, piece).into()).collect(),
            None => shown.cells.iter().map(|&piece| shown.legend.spell(piece)).collect(),
        }
    }
}

/// For the crates of movespace.
#[doc(hidden)]
impl Board {
    /// Another arrangement of this board's pieces.
    pub fn with_cells(&self, cells: Vec<Piece>) -> Self {
        Self { cells, legend: Arc::clone(&self.legend) }
    }

    /// The board as people see it, with a piece for each cell of the puzzle's shape.
    pub fn shown(&self) -> Self {
        let cells = self.legend.view.as_ref().map_or_else(|| self.cells.clone(), |view| (view.show)(&self.cells));
        Self { cells, legend: Arc::clone(self.legend.shown()) }
    }

    /// The cells of `other` in this board's legend, if that has all its labels.
    pub fn cells_of(&self, other: &Self) -> Option<Vec<Piece>> {
        // Under a view, a label does not tell a kind.
        if self.legend.view.is_some() {
            let is_same = self.legend.kinds == other.legend.kinds && self.legend.shown() == other.legend.shown();
            return is_same.then(|| other.cells.clone());
        }
        let kinds: FxHashMap<_, _> = self.legend.kinds.iter().map(|kind| (kind.set, &kind.label)).zip(0..).collect();
        let own = |piece: &Piece| {
            let Kind { set, label, .. } = &other.legend.kinds[usize::from(piece.kind)];
            Some(Piece { kind: *kinds.get(&(*set, label))?, ..*piece })
        };
        other.cells.iter().map(own).collect()
    }

    pub fn count(&self, piece: Piece) -> usize {
        self.cells.iter().filter(|&&other| other == piece).count()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.legend.shown().join(self.pieces().into_iter());
        f.write_str(&if self.legend.is_xsb() { text.replace(' ', "").replace('/', "|") } else { text })
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        if Arc::ptr_eq(&self.legend, &other.legend) && self.legend.view.is_none() {
            self.cells == other.cells
        } else {
            self.to_string() == other.to_string()
        }
    }
}

impl Eq for Board {}

impl std::hash::Hash for Board {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let shown = self.shown();
        shown.cells.iter().for_each(|&piece| (shown.legend.label(piece), piece.twist).hash(state));
    }
}

impl serde::Serialize for Board {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
