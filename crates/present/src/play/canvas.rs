//! The boards of a puzzle file, as marks for the workshop to paint over.

use answers::Puzzle;
use answers::roots::model_board;
use rules::{Look, Marks, Rows, Rules, WALL, spell_goal};
use serde::Serialize;
use task::{ANY, Cell, Goal, HOLE, Kind, Lattice, Legend, Piece, Place, Point, Result, Shape};

use crate::faces::face;
use crate::look;

/// The marks of a Sokoban board: each with its name, what is drawn, and its colour.
const XSB: [(&str, &str, &str, Option<&str>); 7] = [
    ("-", "floor", "", None),
    ("#", "wall", "", Some("#6b7080")),
    ("$", "box", "", Some("#c9945c")),
    (".", "target", "◎", None),
    ("@", "player", "☺", Some("#7db4f5")),
    ("*", "box on a target", "◎", Some("#c9945c")),
    ("+", "player on a target", "◎", Some("#7db4f5")),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Canvas {
    layout: &'static str,
    places: Vec<Place>,
    centres: Vec<Point>,
    edges: Vec<[Cell; 2]>,
    start: Vec<String>,
    goal: Option<Vec<String>>,
    brushes: Vec<Brush>,
    has_start: bool,
    is_goal_drawn: bool,
    keeps_pieces: bool,
    is_resizable: bool,
    is_packed: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Brush {
    mark: String,
    piece: usize,
    name: String,
    text: String,
    colour: Option<String>,
    is_dark: bool,
}

impl Brush {
    fn new((mark, name, text, colour): (&str, &str, &str, Option<&str>), piece: usize) -> Self {
        let (mark, name, text, colour) = (mark.into(), name.into(), text.into(), colour.map(str::to_owned));
        Self { mark, piece, name, text, colour, is_dark: false }
    }
}

/// With kinds for the labels that the rules know, a wall, and a piece that is new, where those make sense.
fn with_spare_kinds(puzzle: &Puzzle, legend: &Legend) -> Legend {
    let mut legend = legend.clone();
    let mut labels = puzzle.rules.grid().map_or(Vec::new(), |rules| rules.spelling().labels);
    labels.extend(matches!(puzzle.rules(), Rules::Blocks | Rules::Rewrite).then(|| WALL.into()));
    let is_numbered = legend.kinds[1..].iter().all(|kind| kind.label.parse::<u32>().is_ok());
    let fresh: Vec<String> = match puzzle.presentation().look {
        _ if is_numbered => (1..=legend.kinds.len()).map(|number| number.to_string()).collect(),
        Look::Block => ('A'..='Z').map(String::from).collect(),
        _ => "RGBYOPMCW".chars().map(String::from).collect(),
    };
    let takes_more =
        matches!(puzzle.marks, Marks::Labels | Marks::Tiles | Marks::Grid) && puzzle.rules() != Rules::Rewrite;
    labels
        .extend(fresh.into_iter().find(|label| takes_more && legend.sets.len() == 1 && legend.piece(label).is_none()));
    for label in labels.into_iter().filter(|label| label != ANY) {
        if legend.piece(&label).is_none() {
            legend.kinds.push(Kind { label, set: 0, twists: legend.sets[0].twists });
        }
    }
    legend
}

impl Canvas {
    pub fn new(puzzle: &Puzzle) -> Result<Self> {
        let board = puzzle.start().cloned().map_or_else(|| model_board(puzzle), Ok)?;
        let (shown, grid, pegs) = (board.legend.shown(), puzzle.rules.grid(), puzzle.marks.pegs());
        let (legend, is_xsb) = (with_spare_kinds(puzzle, shown), board.legend.is_xsb());
        let own = |mark: String| match pegs.filter(|_| mark != ANY) {
            Some([peg, hole]) => String::from(if mark == "x" { peg } else { hole }),
            None => mark,
        };
        let colours = look::colours(puzzle, &legend);
        let brush = |piece: Piece| {
            let (mark, usual) = (own(legend.spell(piece)), &colours[usize::from(piece.kind)].css);
            let plain = match pegs {
                _ if piece == HOLE => (&*mark, "empty", "", None),
                Some(_) => (&*mark, "peg", "", Some("#e8793a")),
                None => (&*mark, if mark == WALL { "wall" } else { &*mark }, &*mark, Some(&**usual)),
            };
            let plain = Brush::new(plain, piece.kind.into());
            match face(puzzle, &legend, piece, usual).filter(|_| piece != HOLE) {
                Some(face) => {
                    let text = if face.text.is_empty() && face.path.is_some() { mark } else { face.text };
                    Brush {
                        name: face.name.unwrap_or(plain.name),
                        text,
                        colour: face.colour,
                        is_dark: face.is_dark,
                        ..plain
                    }
                }
                None => plain,
            }
        };
        let has_holes = !matches!(puzzle.marks, Marks::Labels | Marks::Lights);
        let kinds = legend.kinds.iter().zip(0..).skip(usize::from(!has_holes)).filter(|(kind, _)| kind.label != ANY);
        let pieces = kinds.flat_map(|(own, kind)| (0..own.twists).map(move |twist| Piece { kind, twist }));
        let anything = Brush::new((ANY, "anything", ANY, None), legend.kinds.len());
        let blank = pegs.map(|_| HOLE);
        let wanted = puzzle.rules.goal_picture(puzzle).unwrap_or_else(|| vec![blank; puzzle.cells()]);
        let goal = spell_goal(&Goal::Pattern(wanted), shown).into_iter().map(own).collect();
        let layout = match puzzle.shape.lattice {
            _ if puzzle.shape.edges.is_some() => "graph",
            _ if puzzle.presentation().look.is_upright() => "upright",
            Lattice::Hex => "hex",
            Lattice::Square => "square",
        };
        let rows = || Shape::from_rows(shown.row_lengths.iter().copied()).places;
        Ok(Self {
            layout,
            places: if layout == "graph" { rows() } else { puzzle.shape.places.clone() },
            centres: look::centres(puzzle),
            edges: puzzle.shape.edges.clone().unwrap_or_default(),
            start: board.pieces().into_iter().map(own).collect(),
            goal: (!is_xsb).then_some(goal),
            brushes: match is_xsb {
                true => XSB.into_iter().zip(0..).map(|(brush, piece)| Brush::new(brush, piece)).collect(),
                false => pieces.map(brush).chain([anything]).collect(),
            },
            has_start: puzzle.start().is_some(),
            is_goal_drawn: grid.is_some_and(|rules| matches!(rules.spelling().rows, Rows::Fixed(_))),
            keeps_pieces: grid.is_none() && pegs.is_none(),
            is_resizable: grid.is_some() && layout != "hex",
            is_packed: is_xsb,
        })
    }
}
