//! The small puzzle whose boards are the blocks, with every move between them worked out.

use task::{HOLE, Operator, PEG, Piece, Rearranging, Result, Transform};

use super::Work;
use super::classes::{ClassSet, set_of};
use super::factor::{Factor, Varies};
use super::factors::Factors;
use super::graph::{Edge, Graph, Successor};
use super::layout::Purpose;
use crate::interner::Interner;
use crate::machine::{Budget, Reservation};
use crate::structure::Survey;

/// A board of the small puzzle has a code on each cell: a group of merged classes, and a twist
/// unless a factor holds it.
#[derive(Clone, Copy, Default)]
struct Code {
    /// The group's first class.
    class: u8,
    twist: u8,
    /// The number of codes that the group has.
    twists: u8,
    /// Whether the cell is a slot of the columns, and of the rows.
    is_slot: [bool; 2],
}

/// A symmetry, as it acts on blocks.
struct Mirror {
    /// For each cell, the one that its code comes from.
    sources: Vec<u8>,
    codes: [u8; 256],
    /// The new name of each digit of the columns, and of the rows.
    digits: [Vec<u8>; 2],
}

/// A board taken apart: its block, and its tuples for the columns and the rows.
pub(super) type Parts = (usize, [Vec<u8>; 2]);

pub(super) struct Blocks {
    pub layout: Factors,
    codes: [Code; 256],
    /// The first code of each class's group.
    first_codes: Vec<u8>,
    mirrors: Vec<Mirror>,
    /// Of each class of symmetric blocks, only the least is kept.
    keys: Interner<u8>,
    pub graph: Graph,
    pub actions: [Interner<u8>; 2],
    reservation: Option<Reservation>,
}

impl Blocks {
    /// `None` if there turn out to be too many.
    pub fn new(layout: Factors, task: &Rearranging, roots: &[Vec<Piece>], budget: &Budget) -> Result<Option<Self>> {
        let (codes, first_codes) = codes(&layout);
        let mut blocks = Self {
            mirrors: mirrors(&layout, task, &first_codes),
            codes,
            first_codes,
            keys: Interner::new(task.cells()),
            graph: Graph::default(),
            actions: [&layout.columns, &layout.rows].map(|factor| Interner::new(factor.action_length())),
            reservation: None,
            layout,
        };
        // With symmetry there is one root, which every symmetry keeps.
        for root in roots {
            let key = blocks.key_of(root).unwrap_or_default();
            blocks.add_block(&key);
        }
        Ok(blocks.explore(&task.reversed(), budget)?.then_some(blocks))
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    fn factors(&self) -> [&Factor; 2] {
        [&self.layout.columns, &self.layout.rows]
    }

    fn add_block(&mut self, key: &[u8]) -> usize {
        let (block, is_new) = self.keys.add(key);
        if is_new {
            let keeping = self.mirrors.iter().filter(|mirror| mirror.image(key).eq(key.iter().copied())).count();
            self.graph.weights.push((self.mirrors.len() / keeping) as u8);
        }
        block
    }

    /// The symmetry that makes the least key of `key`, which it leaves in `least`.
    fn least_image(&self, key: &[u8], least: &mut [u8]) -> usize {
        least.copy_from_slice(key);
        let mut best = 0;
        for (index, mirror) in self.mirrors.iter().enumerate().skip(1) {
            if mirror.image(key).lt(least.iter().copied()) {
                least.iter_mut().zip(mirror.image(key)).for_each(|(place, code)| *place = code);
                best = index;
            }
        }
        best
    }

    /// Finds every block by playing backwards, which also gives the edges that lead to each.
    fn explore(&mut self, backwards: &Rearranging, budget: &Budget) -> Result<bool> {
        let cells = backwards.cells();
        let moves: Vec<(&Operator, Transform)> =
            backwards.operators.iter().map(|step| (step, Transform::of_operator(step, cells))).collect();
        let (mut key, mut moved, mut least) = (vec![0; cells], vec![0; cells], vec![0; cells]);
        let (mut occupancy, mut slot_of, mut action, mut edges) = (Vec::new(), [[0; 256]; 2], Vec::new(), Vec::new());
        let mut block = 0;
        while block < self.len() {
            if block % 1024 == 0 && !self.account(budget)? {
                return Ok(false);
            }
            key.copy_from_slice(self.keys.get(block));
            occupancy.clear();
            let mut slots = [0; 2];
            for (cell, code) in key.iter().map(|&code| self.codes[usize::from(code)]).enumerate() {
                occupancy.push(if self.layout.classes.is_hole(code.class.into()) { HOLE } else { PEG });
                for side in 0..2 {
                    slot_of[side][cell] = slots[side];
                    slots[side] += u8::from(code.is_slot[side]);
                }
            }
            if self.layout.purpose == Purpose::Searches {
                self.graph.successors.resize((block + 1) * moves.len(), Successor::ILLEGAL);
            }
            for (index, (step, transform)) in
                moves.iter().enumerate().filter(|(_, (step, _))| step.is_legal(&occupancy))
            {
                moved.copy_from_slice(&key);
                step.carries.iter().for_each(|carry| moved[carry.to] = self.twisted(key[carry.from], carry.twist));
                let mirror = self.least_image(&moved, &mut least);
                let source = self.add_block(&least) as u32;
                let actions = [0, 1].map(|side| {
                    self.write_action(side, &least, (transform, &self.mirrors[mirror]), &slot_of[side], &mut action);
                    self.actions[side].add(&action).0 as u32
                });
                edges.push(Edge { source, actions, work: Work::ShuffleBits });
                if let Some(successor) = self.graph.successors.get_mut(block * moves.len() + index) {
                    *successor = Successor { block: source, actions };
                }
            }
            edges.sort_unstable();
            // Two moves that do the same are two ways all the same.
            edges.dedup_by(|a, b| a == b && self.layout.purpose != Purpose::Paths);
            self.graph.add_edges(&mut edges);
            block += 1;
        }
        self.graph.shrink_to_fit();
        self.account(budget)
    }

    /// Whether the blocks so far are few enough, and fit.
    fn account(&mut self, budget: &Budget) -> Result<bool> {
        budget.check()?;
        let interned = self.keys.bytes() + self.actions.iter().map(Interner::bytes).sum::<usize>();
        self.reservation = None;
        self.reservation = budget.reserve(interned + self.graph.bytes()).ok();
        Ok(self.reservation.is_some() && self.len() <= self.layout.most_blocks.min(u32::MAX as usize / 2))
    }

    #[inline]
    fn twisted(&self, code: u8, amount: u8) -> u8 {
        if amount == 0 {
            return code;
        }
        let Code { twist, twists, .. } = self.codes[usize::from(code)];
        code - twist + ((u16::from(twist) + u16::from(amount)) % u16::from(twists)) as u8
    }

    /// The action on one side, of a move and then a symmetry that end on the block `key`.
    fn write_action(
        &self,
        side: usize,
        key: &[u8],
        (step, mirror): (&Transform, &Mirror),
        slot_of: &[u8; 256],
        action: &mut Vec<u8>,
    ) {
        let factor = self.factors()[side];
        // Writing every cell and keeping only the slots spares a branch that cannot be predicted.
        action.resize(key.len() + 1, 0);
        let mut slots = 0;
        for (&code, &between) in key.iter().zip(&mirror.sources) {
            action[slots] = slot_of[usize::from(step.source[usize::from(between)] as u8)];
            slots += usize::from(self.codes[usize::from(code)].is_slot[side]);
        }
        action.truncate(slots);
        if factor.varies == Varies::Order {
            return action.extend(&mirror.digits[side]);
        }
        let slots = key.iter().zip(&step.twist).filter(|(code, _)| self.codes[usize::from(**code)].is_slot[side]);
        action.extend(slots.map(|(_, twist)| twist % factor.radix as u8));
    }

    fn key_of(&self, board: &[Piece]) -> Option<Vec<u8>> {
        let code = |(cell, piece): (usize, &Piece)| {
            Some(self.twisted(self.first_codes[self.layout.classes.of(cell, *piece)?], piece.twist))
        };
        board.iter().enumerate().map(code).collect()
    }

    /// The parts of `board`, or of a board symmetric to it. `None` if it cannot be reached.
    pub fn take_apart(&self, board: &[Piece], task: &Rearranging, survey: &Survey) -> Option<Parts> {
        let mut key = vec![0; board.len()];
        let mirror = self.least_image(&self.key_of(board)?, &mut key);
        let block = self.keys.find(&key)?;
        let board = self.layout.symmetries[mirror].apply(board, &task.twists_by_kind);
        if !self.layout.pairs.iter().all(|&(parity, _)| survey.keeps(&survey.parities[parity], &board)) {
            return None;
        }
        let tuple = |factor: &Factor| {
            let classes = board
                .iter()
                .enumerate()
                .filter_map(|(cell, piece)| Some((self.layout.classes.of(cell, *piece)?, piece.twist)));
            let digit = |(class, twist): (usize, u8)| {
                if factor.varies == Varies::Twist { twist } else { digit_of(class, factor.classes) }
            };
            classes.filter(|(class, _)| factor.classes >> class & 1 == 1).map(digit).collect()
        };
        Some((block, self.factors().map(tuple)))
    }

    pub fn put_together(&self, block: usize, tuples: [&[u8]; 2], survey: &Survey) -> Vec<Piece> {
        let classes = &self.layout.classes;
        let codes = || self.keys.get(block).iter().map(|&code| self.codes[usize::from(code)]);
        let mut board: Vec<Piece> =
            codes().map(|code| Piece { kind: classes.list[usize::from(code.class)].kind, twist: code.twist }).collect();
        for (side, factor) in self.factors().into_iter().enumerate() {
            let kinds: Vec<u16> = classes.members(factor.classes).map(|class| classes.list[class].kind).collect();
            let slots = board.iter_mut().zip(codes()).filter(|(_, code)| code.is_slot[side]);
            for ((piece, _), &digit) in slots.zip(tuples[side]) {
                match factor.varies {
                    Varies::Order => piece.kind = kinds[usize::from(digit)],
                    Varies::Twist => piece.twist = digit,
                }
            }
        }
        for &(parity, [first, second]) in &self.layout.pairs {
            let cells: Vec<usize> = codes()
                .enumerate()
                .filter(|(_, code)| usize::from(code.class) == first)
                .map(|(cell, _)| cell)
                .collect();
            board[cells[1]].kind = classes.list[second].kind;
            if !survey.keeps(&survey.parities[parity], &board) {
                (board[cells[0]].kind, board[cells[1]].kind) = (board[cells[1]].kind, board[cells[0]].kind);
            }
        }
        board
    }
}

impl Mirror {
    #[inline]
    fn image<'a>(&'a self, key: &'a [u8]) -> impl Iterator<Item = u8> {
        self.sources.iter().map(|&source| self.codes[usize::from(key[usize::from(source)])])
    }
}

fn digit_of(class: usize, set: ClassSet) -> u8 {
    (set & ((1 << class) - 1)).count_ones() as u8
}

/// What each code means, and the first code of each class's group.
fn codes(layout: &Factors) -> ([Code; 256], Vec<u8>) {
    let factors = [&layout.columns, &layout.rows];
    let orders = factors.iter().filter(|factor| factor.varies == Varies::Order).map(|factor| factor.classes);
    let groups: Vec<ClassSet> = orders.chain(layout.pairs.iter().map(|(_, pair)| set_of(*pair))).collect();
    let (mut codes, mut first_codes, mut used) = ([Code::default(); 256], Vec::new(), 0);
    for (index, class) in layout.classes.list.iter().enumerate() {
        let leader =
            groups.iter().find(|&group| group >> index & 1 == 1).map_or(index, |group| group.trailing_zeros() as usize);
        if leader < index {
            first_codes.push(first_codes[leader]);
            continue;
        }
        let is_slot = factors.map(|factor| factor.classes >> index & 1 == 1);
        let twists =
            if (0..2).any(|side| is_slot[side] && factors[side].varies == Varies::Twist) { 1 } else { class.twists };
        first_codes.push(used as u8);
        for twist in 0..twists {
            codes[used] = Code { class: index as u8, twist, twists, is_slot };
            used += 1;
        }
    }
    (codes, first_codes)
}

fn mirrors(layout: &Factors, task: &Rearranging, first_codes: &[u8]) -> Vec<Mirror> {
    let mirror = |symmetry| {
        let images = layout.classes.images(symmetry, task);
        let mut codes = std::array::from_fn(|code| code as u8);
        images
            .iter()
            .enumerate()
            .for_each(|(class, &image)| codes[usize::from(first_codes[class])] = first_codes[image]);
        let mut sources = vec![0; task.cells()];
        (0..task.cells()).for_each(|cell| sources[symmetry.image(cell, HOLE, &task.twists_by_kind).0] = cell as u8);
        let digits = |factor: &Factor| {
            layout.classes.members(factor.classes).map(|class| digit_of(images[class], factor.classes)).collect()
        };
        Mirror { sources, codes, digits: [&layout.columns, &layout.rows].map(digits) }
    };
    layout.symmetries.iter().map(mirror).collect()
}
