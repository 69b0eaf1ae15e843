//! What holds moves back: pieces that are glued together, and pieces that are forbidden on some cells.

use std::collections::BTreeSet;
use std::sync::Arc;

use task::words::{listed, quoted};
use task::{Board, Cell, Clause, Error, Guard, Kinds, Legend, Operator, Piece, Result};

use super::generator::Generator;
use crate::definition::cell_fault;
use crate::fields::{Field, Table};
use crate::file::string;
use crate::sizes::check_size;

/// Bounds the guards of all the moves together.
const MOST_GUARDS: usize = 4_000_000;

#[derive(Clone, Debug)]
pub struct Bandages {
    /// It numbers the kinds.
    legend: Arc<Legend>,
    pub forbidden: BTreeSet<(Cell, u16)>,
    /// A move must take hold of all the pieces of such a block, or of none.
    pub glued: Vec<Vec<u16>>,
}

impl Bandages {
    pub fn none(legend: &Arc<Legend>) -> Self {
        Self { legend: Arc::clone(legend), forbidden: BTreeSet::new(), glued: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.forbidden.is_empty() && self.glued.is_empty()
    }

    /// The kind with this label in one set.
    pub fn kind(&self, set: usize, label: &str) -> Result<u16> {
        let kinds = || self.legend.kinds.iter().zip(0..).skip(1).filter(|(kind, _)| kind.set == set);
        kinds().find(|(kind, _)| kind.label == label).map(|(_, number)| number).ok_or_else(|| {
            Error::input(format!("there is no piece {}", quoted(label)))
                .with_help(format!("the pieces here are {}", listed(kinds().map(|(kind, _)| &kind.label))))
        })
    }

    pub fn check_size(&self, moves: usize) -> Result<()> {
        let guards = 2 * self.forbidden.len()
            + self.glued.iter().flatten().map(|&kind| self.cells_of(kind).len()).sum::<usize>();
        check_size(guards.saturating_mul(moves), MOST_GUARDS, "bandages for so many moves")
    }

    fn cells_of(&self, kind: u16) -> std::ops::Range<Cell> {
        self.legend.sets[self.legend.kinds[usize::from(kind)].set].cells.clone()
    }

    /// `operator`, which is a power of `generator`, with the guards that the bandages ask for.
    pub fn guard(&self, mut operator: Operator, generator: &Generator) -> Operator {
        if self.is_empty() {
            return operator;
        }
        // No board has a forbidden piece before a move either. Saying so lets the inverse undo it exactly.
        let source =
            |cell: Cell| operator.carries.iter().find(|carry| carry.to == cell).map_or(cell, |carry| carry.from);
        let banned: BTreeSet<_> =
            self.forbidden.iter().flat_map(|&(cell, kind)| [(cell, kind), (source(cell), kind)]).collect();
        operator.guards = banned.into_iter().map(|(cell, kind)| Guard { cell, kinds: Kinds::AllBut(kind) }).collect();
        let held = generator.held();
        let clause = |block: &Vec<u16>| -> Clause {
            let guards = block
                .iter()
                .flat_map(|&kind| self.cells_of(kind).map(move |cell| Guard { cell, kinds: Kinds::AllBut(kind) }));
            <[Vec<Guard>; 2]>::from(guards.partition(|guard| held.contains(&guard.cell))).into()
        };
        operator.clauses = self.glued.iter().map(clause).filter(|clause| !clause.contains(&Vec::new())).collect();
        operator
    }

    pub fn forbidden_cell(&self, board: &[Piece]) -> Option<Cell> {
        self.forbidden.iter().find(|&&(cell, kind)| board[cell].kind == kind).map(|&(cell, _)| cell)
    }

    pub fn check_board(&self, board: &Board) -> Result<()> {
        self.forbidden_cell(&board.cells).map_or(Ok(()), |cell| {
            let label = quoted(board.legend.label(board.cells[cell]));
            Err(cell_fault(cell, format!("piece {label} is forbidden on cell {cell}"), "no move leads to such a board"))
        })
    }

    /// The same bandages under another legend. If its goal `is_open`, the legend gets the pieces that it lacks.
    pub fn renumbered(&self, legend: &Legend, is_open: bool) -> Result<Self> {
        let mut legend = legend.clone();
        let named = self.forbidden.iter().map(|&(_, kind)| kind).chain(self.glued.concat());
        for old in named.filter(|_| is_open).map(|kind| &self.legend.kinds[usize::from(kind)]) {
            if legend.kinds[1..].iter().all(|kind| (kind.set, &kind.label) != (old.set, &old.label)) {
                legend.kinds.push(old.clone());
            }
        }
        let new = Self::none(&legend.into());
        let kind = |&kind: &u16| {
            let old = &self.legend.kinds[usize::from(kind)];
            new.kind(old.set, &old.label).map_err(|error| error.about("the bandages need a piece that this goal lacks"))
        };
        let forbidden = self.forbidden.iter().map(|(cell, old)| Ok((*cell, kind(old)?))).collect::<Result<_>>()?;
        let glued = self.glued.iter().map(|block| block.iter().map(kind).collect()).collect::<Result<_>>()?;
        Ok(Self { forbidden, glued, ..new })
    }

    pub fn legend(&self) -> &Arc<Legend> {
        &self.legend
    }

    /// The keys `glued` and `forbidden`.
    pub fn read(table: &Table, legend: &Arc<Legend>) -> Result<Self> {
        let mut bandages = Self::none(legend);
        for block in table.get("glued").map_or(Ok(Vec::new()), |field| field.list())? {
            let pieces = block.read_text(|text| text.split_whitespace().map(|word| bandages.piece(word)).collect());
            bandages.glued.push(pieces?);
        }
        for entry in table.get("forbidden").map_or(Ok(Vec::new()), |field| field.tables())? {
            const HELP: &str = "write it like { cells = [2, 8], pieces = \"A B\" }";
            entry.allow_only(&["cells", "pieces"])?;
            let (cells, pieces) = (entry.require("cells", HELP)?, entry.require("pieces", HELP)?);
            for cell in read_cells(&cells, legend)? {
                let kinds =
                    |text: &str| text.split_whitespace().map(|it| bandages.kind(legend.set_of(cell), it)).collect();
                let kinds: Vec<u16> = pieces.read_text(kinds)?;
                bandages.forbidden.extend(kinds.into_iter().map(|kind| (cell, kind)));
            }
        }
        Ok(bandages)
    }

    /// `LABEL`, or with several sets `SET:LABEL`.
    fn piece(&self, word: &str) -> Result<u16> {
        let sets = &self.legend.sets;
        let in_set =
            |(set, index): (&task::Set, usize)| Some((index, word.strip_prefix(&set.name)?.strip_prefix(':')?));
        match sets.iter().zip(0..).find_map(in_set) {
            Some((set, label)) => self.kind(set, label),
            None if sets.len() == 1 => self.kind(0, word),
            None => Err(Error::input(format!("{} does not say its set", quoted(word)))
                .with_help(format!("write it like `{}:1`", sets[0].name))),
        }
    }

    pub fn write(&self) -> Vec<String> {
        let piece = |&kind: &u16| {
            let kind = &self.legend.kinds[usize::from(kind)];
            let set =
                if self.legend.sets.len() > 1 { format!("{}:", self.legend.sets[kind.set].name) } else { "".into() };
            set + &kind.label
        };
        let block = |block: &Vec<u16>| string(&block.iter().map(piece).collect::<Vec<_>>().join(" "));
        let kinds: BTreeSet<u16> = self.forbidden.iter().map(|&(_, kind)| kind).collect();
        let ban = |kind: u16| {
            let cells: Vec<Cell> = self.forbidden.iter().filter(|it| it.1 == kind).map(|it| it.0).collect();
            format!("{{ cells = {cells:?}, pieces = {} }}", string(self.legend.label(Piece::plain(kind))))
        };
        let lists: [(_, Vec<String>); 2] =
            [("glued", self.glued.iter().map(block).collect()), ("forbidden", kinds.into_iter().map(ban).collect())];
        let line = |(key, items): (&str, Vec<String>)| format!("{key} = [\n  {},\n]", items.join(",\n  "));
        lists.into_iter().filter(|(_, items)| !items.is_empty()).map(line).collect()
    }
}

pub fn read_cells(field: &Field, legend: &Legend) -> Result<Vec<Cell>> {
    let count = legend.row_lengths.iter().sum();
    field.list()?.iter().map(|cell| cell.cell(count)).collect()
}
