//! Rules that users write: a move finds a pattern of labels on the board, and writes another there.

mod expansion;
mod goal;
mod layouts;
mod level;
mod notation;
mod rule;

use std::sync::Arc;

use goal::{Aim, XSB_LABELS};
use rule::Rule;
use task::words::{quoted, suggest};
use task::{Error, Lattice, Result, Shape};

use super::Entry;
use crate::boards::read_shape;
use crate::definition::{Grid, GridRules, Posed, Rows, Spelling, describe_rows};
use crate::fields::{Field, Table};
use crate::file::{read_grid, string};
use crate::{Definition, Marks};

pub(super) const ENTRY: Entry =
    Entry { keys: &["moves", "where", "boards", "player"], starter: include_str!("starter.toml"), read };

const STAGGER: &str = "draw each row on a line, evenly spaced, and shifted by half a cell from the one before";

#[derive(Clone, Debug)]
struct Rewrites {
    rules: Arc<[Rule]>,
    aim: Aim,
    /// The labels that the player can have, if the file says so.
    player: Vec<String>,
    /// The start's, if it has hexagons. The rows of a board do not say how they are staggered.
    hexagons: Option<Arc<Shape>>,
}

fn read(table: &Table) -> Result<Definition> {
    let lattices = [("square", Lattice::Square), ("hex", Lattice::Hex)];
    let lattice = table.get("lattice").map_or(Ok(Lattice::Square), |field| field.choice(&lattices))?;
    let moves =
        table.require("moves", "add a [moves] table, with lines like walk = { from = \"@ .\", to = \". @\" }")?;
    let mut rules = Rewrites {
        rules: rule::read(&moves, table, lattice)?.into(),
        aim: Aim::Targets,
        player: Vec::new(),
        hexagons: None,
    };
    if let Some(field) = table.get("player") {
        rules.player = field.text()?.split_whitespace().map(str::to_owned).collect();
        let has_player =
            |rule: &&Rule| rule.labels(&rule.from).any(|label| rules.player.iter().any(|own| own == label));
        if let Some(rule) = rules.rules.iter().find(|rule| !has_player(rule)) {
            let message = format!("the move {} has none of these labels in its `from`", quoted(&rule.name));
            return Err(
                field.fault(message, "list every label that the player can have, like \"@ &\", or remove `player`")
            );
        }
    }
    let boards = table.get("boards");
    boards.iter().try_for_each(|field| rules.check_xsb(field, lattice))?;
    if let Some(start) = table.get("start").filter(|_| lattice == Lattice::Hex) {
        let blank = |letter: char| if letter.is_whitespace() || letter == '/' { letter } else { 'o' };
        let shape = read_shape(&start.text()?.chars().map(blank).collect::<String>(), Marks::Labels, Some(lattice));
        rules.hexagons = Some(shape.map_err(|error| error.unmarked().with_help(STAGGER).at(start.span()))?.into());
    }
    let (spelling, moves_only) = (Spelling { is_xsb: boards.is_some(), ..rules.spelling() }, rules.clone());
    let puzzle = read_grid(table, (&spelling, "@$./..."), |goal, start| {
        if !spelling.is_xsb {
            rules.aim = Aim::read_field(goal, &spelling, start)?;
        }
        Ok(Box::new(rules))
    })?;
    puzzle.start.iter().try_for_each(|start| moves_only.check_spaces(&moves, &Grid::of(&start.shown())))?;
    Ok(puzzle)
}

impl Rewrites {
    fn labels(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().flat_map(|rule| rule.labels(&rule.from).chain(rule.labels(&rule.to)))
    }

    fn with_moves(&self, names: &[&str]) -> Result<Self> {
        let known = || self.rules.iter().map(|rule| rule.name.as_str());
        if let Some(name) =
            names.iter().chain(names.is_empty().then_some(&"")).find(|&&it| !known().any(|own| own == it))
        {
            return Err(Error::input(format!("there is no move {}", quoted(name))).with_help(suggest(name, known())));
        }
        let rules = self.rules.iter().filter(|rule| names.contains(&rule.name.as_str())).cloned().collect();
        Ok(Self { rules, ..self.clone() })
    }

    fn check_xsb(&self, field: &Field, lattice: Lattice) -> Result<()> {
        field.choice(&[("xsb", ())])?;
        let keeps_walls =
            |rule: &Rule| rule.from.marks.iter().zip(&rule.to.marks).all(|(old, new)| new != "#" || old == "#");
        match self.labels().find(|label| !XSB_LABELS.contains(label)) {
            None if lattice == Lattice::Square && self.rules.iter().all(keeps_walls) => Ok(()),
            None => Err(field.fault("XSB is for squares, with walls that stay", "remove `boards`, and give a `goal`")),
            Some(label) => Err(field.fault(
                format!("XSB has no mark for {}", quoted(label)),
                "in these moves, `@` is the player, `$` a box, `#` a wall, and `.` any empty cell",
            )),
        }
    }

    /// Refuses a pattern like `@.`, which was surely meant as two labels.
    fn check_spaces(&self, moves: &Field, start: &Grid) -> Result<()> {
        let is_on_start = |label: &str| label == "." || start.labels.iter().any(|own| own == label);
        let is_made = |label: &str| self.rules.iter().any(|rule| rule.labels(&rule.to).any(|own| own == label));
        for (rule, entry) in self.rules.iter().zip(moves.table()?.fields()) {
            let is_mark =
                |mark: &str| is_on_start(mark) || "?#*".contains(mark) || rule.labels(&rule.to).any(|it| it == mark);
            let is_joined = |label: &&str| {
                let has_parts = label.chars().count() > 1 && label.split_inclusive(|_| true).all(is_mark);
                has_parts && !is_on_start(label) && (!is_made(label) || label.contains('.'))
            };
            if let Some(label) = rule.labels(&rule.from).find(is_joined) {
                let apart = label.split_inclusive(|_| true).collect::<Vec<_>>().join(" ").replace(" *", "*");
                let message = format!("{} is read as one label, which the start does not have", quoted(label));
                return Err(entry.fault(message, format!("put spaces between labels: {}", quoted(&apart))));
            }
        }
        Ok(())
    }

    fn shape_of(&self, grid: &Grid) -> Result<Arc<Shape>> {
        let (rows, Some(own)) = (&grid.row_lengths, &self.hexagons) else { return Ok(grid.shape().into()) };
        if own.row_lengths() == *rows {
            return Ok(Arc::clone(own));
        } else if rows.windows(2).any(|pair| (pair[0] + pair[1]) % 2 == 0) {
            return Err(Error::input(format!("it is not clear how {} hexagons are staggered", describe_rows(rows)))
                .with_help("give the board the rows of the start, or rows that can be centred on each other"));
        }
        let centred = |(&length, row): (&usize, i32)| (0..length as i32).map(move |at| (row, 2 * at - length as i32));
        Ok(Shape::new(Lattice::Hex, rows.iter().zip(0..).flat_map(centred).collect()).into())
    }

    fn write(&self) -> Vec<String> {
        let player = (!self.player.is_empty()).then(|| format!("player = {}", string(&self.player.join(" "))));
        [self.aim.write()]
            .into_iter()
            .chain(player)
            .chain(["\n[moves]".into()])
            .chain(self.rules.iter().map(Rule::write))
            .collect()
    }
}

impl GridRules for Rewrites {
    fn pose(&self, grid: &Grid) -> Result<Posed> {
        level::pose(self, grid)
    }

    fn with_goal(&self, text: &str, start: &Grid) -> Result<Box<dyn GridRules>> {
        if matches!(self.aim, Aim::Targets) {
            return Err(Error::input("an XSB board has its own targets").with_help("move the `.` in the board instead"));
        }
        Ok(Box::new(Self { aim: Aim::read(text, &self.spelling(), start)?, ..self.clone() }))
    }

    fn example(&self) -> Option<Grid> {
        if let Aim::Picture(grid) = &self.aim { Some(grid.emptied()) } else { None }
    }

    fn spelling(&self) -> Spelling {
        let rows =
            if let Aim::Picture(grid) = &self.aim { Rows::Fixed(grid.row_lengths.clone()) } else { Rows::Unknown };
        let labels = self.labels().map(str::to_owned).collect();
        Spelling { labels, rows, is_xsb: matches!(self.aim, Aim::Targets), ..Spelling::default() }
    }

    fn varied(&self, grid: &Grid, first: &Grid, keeps_pieces: bool, random: &mut fastrand::Rng) -> Option<Grid> {
        layouts::varied(grid, first, (keeps_pieces, matches!(self.aim, Aim::Targets)), random)
    }

    fn thinned(&self, grid: &Grid, first: &Grid) -> Vec<Grid> {
        layouts::thinned(grid, first, matches!(self.aim, Aim::Targets))
    }

    fn identity(&self) -> String {
        let places = self.hexagons.as_ref().map_or(String::new(), |shape| format!("{:?}", shape.places));
        places + &self.write().join("\n")
    }
}
