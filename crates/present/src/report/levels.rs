//! The report on a pack: its curve of difficulty, and its levels.

use answers::{Pack, RatedLevel};
use engine::Limits;
use task::Result;
use task::words::{counted, grouped};

use super::charts::curve;
use super::page::{Page, Report, paragraph, row, table};
use super::picture::Painter;
use super::sections::{MOST_CELLS_DRAWN, left_out};

const MOST_DRAWN: usize = 300;

impl Report {
    pub fn of_pack(pack: &Pack, limits: &Limits) -> Result<Self> {
        let (rated, mut page) = (pack.rate(limits)?, Page::default());
        let count = |is_so: fn(&&RatedLevel) -> bool| grouped(rated.iter().filter(is_so).count());
        page.headlines = vec![
            (grouped(rated.len()), "levels"),
            (count(|level| level.dip), "dips"),
            (count(|level| level.looks_like.is_some()), "look-alikes"),
        ];
        let points = Vec::from_iter(rated.iter().map(|it| (it.level.to_string(), it.rating.difficulty, it.remarks())));
        let chart = page.chart("curve", "", |width| curve("Difficulty by level", &points, width));
        let key = "A red ring marks a dip, which is plainly easier than the level before, or a level that looks like an earlier one.";
        page.section("The curve", [paragraph(key), chart]);

        let difficulty = |level: &RatedLevel| level.rating.difficulty.map_or("?".into(), |it| format!("{it:.1}"));
        let puzzles =
            pack.puzzles.iter().flat_map(|it| it.levels.iter().map(|level| (&it.puzzle, level.goal.as_ref())));
        let mut figures = Vec::new();
        for (level, (puzzle, goal)) in rated.iter().zip(puzzles).take(MOST_DRAWN) {
            let own = goal.map(|goal| puzzle.clone().with_goal(goal)).transpose()?;
            let (posed, board) = own.as_ref().unwrap_or(puzzle).pose(&level.board)?;
            if posed.cells() > MOST_CELLS_DRAWN {
                break;
            }
            let (painter, remarks) = (Painter::new(&posed), level.remarks());
            let caption = format!(
                "{}. Difficulty {}{}{remarks}",
                level.level,
                difficulty(level),
                if remarks.is_empty() { "" } else { "; " }
            );
            let width = Some((0.6 * painter.size.0).clamp(100.0, 160.0));
            figures.push(page.figure(&format!("level-{}", level.level), &caption, width, painter.board(&board, None)));
        }
        let text = format!("In the order that they are played.{}", left_out(figures.len(), rated.len()));
        page.section("The levels", [paragraph(&text), row(figures)]);

        let line = |level: &RatedLevel| {
            let why = level.rating.why.as_ref().or(level.rating.reason.as_ref());
            vec![level.level.to_string(), difficulty(level), why.cloned().unwrap_or_default()]
        };
        page.section("What makes each hard", [table(&["Level", "Difficulty", "Why"], rated.iter().map(line))]);
        let about = pack.about.clone().unwrap_or_else(|| format!("A pack of {}.", counted(rated.len(), "level")));
        Ok(page.finish(pack.name.as_deref().unwrap_or("A pack"), &about, &pack.to_toml()))
    }
}
