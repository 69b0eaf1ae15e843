//! Sliding blocks: the cells with one label are one rigid block, which slides through empty cells.

mod arrangements;
mod goal;
mod layouts;
mod notation;
mod tray;

use std::sync::Arc;

use goal::Aim;
use task::{Board, Link, Operator, Piece, Result};
use tray::Tray;

use super::Entry;
use crate::definition::{EMPTY, Grid, GridRules, Posed, Spelling, Visit, WALL};
use crate::fields::{Field, Table};
use crate::file::{read_grid, string};
use crate::{Definition, Handling, Look, Metric, Presentation, RuleSet, Rules};

pub(super) const ENTRY: Entry = Entry { keys: &["lengthwise", "legend"], starter: include_str!("starter.toml"), read };
const LEGEND_KEYS: [(&str, &str); 2] = [("hole", EMPTY), ("wall", WALL)];

#[derive(Clone, Debug)]
struct Blocks {
    is_lengthwise: bool,
    aliases: Vec<(String, &'static str)>,
    aim: Aim,
}

fn read(table: &Table) -> Result<Definition> {
    let is_lengthwise = table.get("lengthwise").map_or(Ok(false), |field| field.flag())?;
    let aliases = table.get("legend").map_or(Ok(Vec::new()), |field| read_legend(&field))?;
    let spelling = Spelling { aliases: aliases.clone(), ..Spelling::default() };
    read_grid(table, (&spelling, "AAB/C.B"), |goal, start| {
        Ok(Box::new(Blocks { is_lengthwise, aliases, aim: Aim::read_field(goal, &spelling, start)? }))
    })
}

fn read_legend(field: &Field) -> Result<Vec<(String, &'static str)>> {
    let (table, mut aliases) = (field.table()?, Vec::new());
    table.allow_only(&LEGEND_KEYS.map(|(key, _)| key))?;
    for (field, meaning) in LEGEND_KEYS.into_iter().filter_map(|(key, meaning)| Some((table.get(key)?, meaning))) {
        let mark = field.text()?;
        let is_taken = [EMPTY, WALL, "?", "/"].contains(&mark) || aliases.iter().any(|(other, _)| other == mark);
        if mark != meaning && (mark.trim().chars().count() != 1 || is_taken) {
            return Err(field.fault("this must be one character that means nothing else", "write it like \"o\""));
        }
        aliases.push((mark.to_owned(), meaning));
    }
    Ok(aliases)
}

impl GridRules for Blocks {
    fn pose(&self, grid: &Grid) -> Result<Posed> {
        let (tray, start, goal) = Tray::new(self, grid)?;
        Ok(Posed { rules: Arc::new(tray), start, goal, notes: Vec::new() })
    }

    fn with_goal(&self, text: &str, start: &Grid) -> Result<Box<dyn GridRules>> {
        Ok(Box::new(Self { aim: Aim::read(text, &self.spelling(), start)?, ..self.clone() }))
    }

    fn example(&self) -> Option<Grid> {
        self.aim.example()
    }

    fn spelling(&self) -> Spelling {
        Spelling { aliases: self.aliases.clone(), rows: self.aim.rows(), ..Spelling::default() }
    }

    fn varied(&self, grid: &Grid, first: &Grid, keeps_pieces: bool, random: &mut fastrand::Rng) -> Option<Grid> {
        layouts::varied(grid, first, (&self.aim, keeps_pieces), random)
    }

    fn thinned(&self, grid: &Grid, _: &Grid) -> Vec<Grid> {
        layouts::thinned(grid)
    }

    fn identity(&self) -> String {
        format!("{} {}", self.is_lengthwise, self.aim.write())
    }
}

impl RuleSet for Tray {
    fn id(&self) -> Rules {
        Rules::Blocks
    }

    fn steps(&self, _: &Definition) -> Vec<(String, Operator)> {
        self.slides.iter().map(|slide| (format!("{}-{}", slide.from, slide.to), self.operator(slide))).collect()
    }

    fn metrics(&self) -> &'static [Metric] {
        &[Metric::Single, Metric::Multi, Metric::Piece]
    }

    /// A block goes on from where it stands: under `multi`, only in the same direction.
    fn links(&self, _: &Definition, metric: Metric) -> Result<Vec<Link>> {
        let link = |slide: &tray::Slide| {
            let (down, right) = if metric == Metric::Multi { slide.way } else { (0, 0) };
            let port = |cell: usize| (slide.class as u64) << 32 | (cell as u64) << 4 | (3 * down + right + 4) as u64;
            Link { enters: port(slide.from), leaves: port(slide.to) }
        };
        Ok(self.slides.iter().map(link).collect())
    }

    fn grid(&self) -> Option<&dyn GridRules> {
        Some(&self.rules)
    }

    fn merged(&self, board: &[Piece]) -> Vec<Piece> {
        board.iter().map(|piece| Piece::plain(self.alike[usize::from(piece.kind)])).collect()
    }

    fn solved_boards(&self, puzzle: &Definition, visit: &mut Visit) -> Result<bool> {
        arrangements::solved(self, &puzzle.goal, visit).map(|()| true)
    }

    fn write(&self, _: &Definition) -> Vec<String> {
        let Blocks { is_lengthwise, aliases, aim } = &self.rules;
        let key = |meaning| LEGEND_KEYS.iter().find(|key| key.1 == meaning).map_or("", |key| key.0);
        let legend: Vec<_> =
            aliases.iter().map(|(mark, meaning)| format!("{} = {}", key(*meaning), string(mark))).collect();
        let mut lines = vec![format!("goal = {}", aim.write())];
        lines.extend(is_lengthwise.then(|| "lengthwise = true".into()));
        lines.extend((!legend.is_empty()).then(|| format!("legend = {{ {} }}", legend.join(", "))));
        lines
    }

    fn read_steps(&self, puzzle: &Definition, text: &str, board: &Board) -> Result<Vec<usize>> {
        crate::from_to::play_words(puzzle, text, board, |word, board| self.read_move(puzzle, word, board))
    }

    fn notation(&self, puzzle: &Definition, board: &Board, steps: &[usize]) -> Vec<String> {
        puzzle
            .boards_along(board, steps)
            .zip(puzzle.group_steps(steps))
            .map(|(board, run)| self.spell(&board, run))
            .collect()
    }

    fn key(&self, _: &Definition, _: &Board) -> Option<&'static str> {
        Some(match self.rules.is_lengthwise {
            true => "A+2 moves block A two cells right or down, and A-2 two cells left or up.",
            false => "A:DL moves block A down and then left.",
        })
    }

    fn presentation(&self, puzzle: &Definition) -> Presentation {
        let (rule, instructions) = match self.rules.is_lengthwise {
            true => (
                "A block slides through empty cells, and a straight bar only along its length.",
                "Slide the blocks along their length until the marked one is on its outline.",
            ),
            false => ("A block slides through empty cells.", "Drag the blocks until the board looks like the goal."),
        };
        let counting = match puzzle.metric {
            Metric::Piece => "Taking one block any distance, also round corners, is one move.",
            _ => "Sliding one block any distance in a straight line is one move.",
        };
        Presentation {
            look: Look::Block,
            title: "Sliding blocks",
            noun: "block",
            rule,
            instructions,
            counting,
            needs: None,
        }
    }

    fn goal_picture(&self, _: &Definition) -> Option<Vec<Option<Piece>>> {
        Some(self.picture.clone())
    }

    fn gestures(&self, puzzle: &Definition, board: &Board) -> Vec<Vec<usize>> {
        let mut anchors: Vec<_> = puzzle.legal_steps(&board.cells).map(|step| self.slides[step].from).collect();
        anchors.dedup();
        anchors.into_iter().flat_map(|anchor| self.paths(puzzle, board, anchor)).collect()
    }

    fn handling(&self, _: &Definition, _: &Board, steps: &[usize]) -> Option<Handling> {
        let (first, last) = (&self.slides[*steps.first()?], &self.slides[*steps.last()?]);
        let (grips, mut drops) = (self.footprint(first.class, first.from)?, self.footprint(last.class, last.to)?);
        drops.retain(|cell| !grips.contains(cell));
        Some(Handling { ends: (first.from, last.to), grips, drops })
    }
}
