//! How a file wants some pieces to look. It changes no answer.

use task::{Legend, Piece};

use super::Definition;

/// The colours that have names. As labels, they and their first letters are drawn in that colour too.
pub const COLOURS: [(&str, Rgb); 13] = [
    ("red", [0xf0, 0x77, 0x6c]),
    ("green", [0x6f, 0xcf, 0x97]),
    ("blue", [0x6f, 0xa8, 0xf5]),
    ("yellow", [0xf6, 0xd5, 0x5c]),
    ("orange", [0xf7, 0xa8, 0x57]),
    ("purple", [0xb9, 0x9a, 0xf0]),
    ("magenta", [0xf0, 0x8f, 0xd0]),
    ("cyan", [0x6f, 0xd8, 0xe0]),
    ("white", [0xff, 0xff, 0xff]),
    ("brown", [0xc0, 0x8a, 0x55]),
    ("grey", [0x9a, 0x9f, 0xad]),
    ("gray", [0x9a, 0x9f, 0xad]),
    ("black", [0x2a, 0x2e, 0x3a]),
];

pub type Rgb = [u8; 3];

pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Square,
    Circle,
    Dot,
    Diamond,
    Triangle,
    Star,
}

impl Figure {
    pub const NAMES: [(&str, Self); 6] = [
        ("square", Self::Square),
        ("circle", Self::Circle),
        ("dot", Self::Dot),
        ("diamond", Self::Diamond),
        ("triangle", Self::Triangle),
        ("star", Self::Star),
    ];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    /// A label, or a piece with its twist as boards spell it.
    pub piece: String,
    pub colour: Option<Rgb>,
    pub figure: Option<Figure>,
    pub emoji: Option<String>,
    /// What such a piece is called in sentences.
    pub name: Option<String>,
}

impl Definition {
    /// For a piece that people see.
    pub fn style(&self, legend: &Legend, piece: Piece) -> Option<&Style> {
        let find = |name: &str| self.styles.iter().find(|style| style.piece == name);
        (!self.styles.is_empty()).then(|| find(&legend.spell(piece)).or_else(|| find(legend.label(piece))))?
    }
}
