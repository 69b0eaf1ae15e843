//! Boards with some pieces made alike, or some twists ignored.

use task::{Cell, Piece, Transform, arrangements};

use crate::structure::Orbits;

/// What each kind of piece looks like, on some cells that keep their pieces among themselves.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Colouring {
    pub cells: Vec<Cell>,
    /// By kind: the colour, and its twist, of an untwisted piece.
    pub images: Vec<Piece>,
    /// By colour: its orientations.
    pub twists: Vec<u8>,
}

impl Colouring {
    /// Each piece as itself. `twists` is by kind.
    pub fn finest(cells: Vec<Cell>, twists: &[u8]) -> Self {
        Self { cells, images: (0..twists.len() as u16).map(Piece::plain).collect(), twists: twists.to_vec() }
    }

    /// The finest colouring of `goal` that all the `generators` leave as it is.
    pub fn kept_by<'a>(generators: impl Iterator<Item = &'a Transform>, goal: &[Piece], twists: &[u8]) -> Self {
        let most = usize::from(twists.iter().copied().max().unwrap_or(1));
        let number = |piece: Piece| usize::from(piece.kind) * most + usize::from(piece.twist);
        let afters: Vec<Vec<Piece>> = generators.map(|generator| generator.apply(goal, twists)).collect();
        let pairs = afters.iter().flat_map(|after| after.iter().zip(goal)).flat_map(|(a, b)| {
            let turns = 0..twists[usize::from(a.kind)].max(twists[usize::from(b.kind)]);
            turns.map(|turn| (number(a.twisted(turn, twists)), number(b.twisted(turn, twists))))
        });
        let orbits = Orbits::joining(twists.len() * most, pairs);
        let image = |kind: usize| {
            let first = orbits.cells[orbits.of_cell[kind * most]][0];
            Piece { kind: (first / most) as u16, twist: (first % most) as u8 }
        };
        let period = |kind: usize| {
            let is_same = |&turn: &u8| orbits.of_cell[kind * most + usize::from(turn)] == orbits.of_cell[kind * most];
            (1..twists[kind]).find(is_same).unwrap_or(twists[kind])
        };
        let kinds = || 0..twists.len();
        Self {
            cells: (0..goal.len()).collect(),
            images: kinds().map(image).collect(),
            twists: kinds().map(period).collect(),
        }
    }

    pub fn of(&self, board: &[Piece]) -> impl Iterator<Item = Piece> {
        self.cells.iter().map(|&cell| self.image(board[cell]))
    }

    #[inline(always)]
    pub fn image(&self, piece: Piece) -> Piece {
        self.images[usize::from(piece.kind)].twisted(piece.twist, &self.twists)
    }

    pub fn on(&self, cells: &[Cell]) -> Self {
        Self { cells: cells.to_vec(), ..self.clone() }
    }

    /// The colours that `board` shows, each as often as it does, in order.
    fn colours(&self, board: &[Piece]) -> Vec<u16> {
        let mut colours: Vec<u16> = self.of(board).map(|piece| piece.kind).collect();
        colours.sort_unstable();
        colours
    }

    /// The most ways that boards with the pieces of `board` can look.
    pub fn most_looks(&self, board: &[Piece]) -> f64 {
        let colours = self.colours(board);
        let twists: f64 = colours.iter().map(|&colour| f64::from(self.twists[usize::from(colour)])).product();
        arrangements(colours.chunk_by(|a, b| a == b).map(<[_]>::len)) * twists
    }

    /// Two coarser colourings that tell together what this one does: the twists and the places, or else each half of
    /// the colours. `None` if there are none.
    pub fn halves(&self, board: &[Piece]) -> Option<[Self; 2]> {
        let mut colours = self.colours(board);
        colours.dedup();
        let twists = |colour: u16| self.twists[usize::from(colour)];
        let recoloured = |colour: &dyn Fn(u16) -> u16, twists: Vec<u8>| {
            let image = |piece: &Piece| Piece {
                kind: colour(piece.kind),
                twist: piece.twist % twists[usize::from(colour(piece.kind))],
            };
            Self { cells: self.cells.clone(), images: self.images.iter().map(image).collect(), twists: twists.clone() }
        };
        let untwisted = || vec![1; self.twists.len()];
        let alike =
            |colour: u16| colours.iter().copied().find(|&first| twists(first) == twists(colour)).unwrap_or(colour);
        if colours.iter().any(|&colour| twists(colour) > 1) {
            let is_coarser = colours.iter().any(|&colour| alike(colour) != colour);
            return is_coarser
                .then(|| [recoloured(&alike, self.twists.clone()), recoloured(&|colour| colour, untwisted())]);
        }
        let (first, second) = colours.split_at((colours.len() > 3).then_some(colours.len() / 2)?);
        let half = |own: &[u16], rest: u16| {
            recoloured(&|colour| if own.contains(&colour) { colour } else { rest }, untwisted())
        };
        Some([half(first, second[0]), half(second, first[0])])
    }
}
