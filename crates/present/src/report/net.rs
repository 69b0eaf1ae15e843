//! A twisty puzzle with its faces unfolded, as SVG.

use std::sync::Arc;

use answers::Puzzle;
use rules::{Faces, hex};
use task::{Board, Point};

use super::picture::{INK, svg, text};

/// The area of a sticker, about.
const AREA: f64 = 900.0;
const MARGIN: f64 = 4.0;

pub(super) struct Net {
    faces: Arc<Faces>,
    outlines: Vec<Vec<Point>>,
    pub size: Point,
}

impl Net {
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let faces = puzzle.faces.clone()?;
        let (outlines, size) = crate::solid::net(&faces);
        let area: f64 =
            faces.stickers.iter().map(|it| rules::geometry::length(rules::geometry::area(&it.corners)) / 2.0).sum();
        let scale = (AREA * outlines.len() as f64 / area).sqrt();
        let placed =
            |corners: Vec<Point>| corners.into_iter().map(|(x, y)| (MARGIN + x * scale, MARGIN + y * scale)).collect();
        let size = (2.0 * MARGIN + size.0 * scale, 2.0 * MARGIN + size.1 * scale);
        Some(Self { faces, outlines: outlines.into_iter().map(placed).collect(), size })
    }

    fn stickers(&self, colours: &[usize]) -> String {
        let palette = self.faces.palette();
        let sticker = |(corners, &colour): (&Vec<Point>, &usize)| {
            let points: String = corners.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
            format!("<polygon points=\"{points}\" fill=\"{}\"/>", hex(palette[colour]))
        };
        let stickers: String = self.outlines.iter().zip(colours).map(sticker).collect();
        format!("<g stroke=\"{INK}\" stroke-width=\"2\" stroke-linejoin=\"round\">{stickers}</g>")
    }

    pub fn board(&self, puzzle: &Puzzle, board: &Board, title: &str) -> String {
        svg(self.size, title, &self.stickers(&self.faces.colours(puzzle, board)))
    }

    pub fn numbers(&self) -> String {
        let number = |(sticker, corners): (&rules::Sticker, &Vec<Point>)| {
            let share = 1.0 / corners.len() as f64;
            let middle = corners.iter().fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x * share, sum.1 + y * share));
            sticker.place.map(|(cell, _)| text(middle, 13.0, &cell.to_string(), INK))
        };
        let numbers: String = self.faces.stickers.iter().zip(&self.outlines).filter_map(number).collect();
        let plain = self.stickers(&vec![self.faces.faces.len(); self.outlines.len()]);
        svg(self.size, "The numbers of the cells", &(plain + &numbers))
    }
}
