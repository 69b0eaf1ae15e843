//! The sections about one board: a solution, and how hard it is.

use answers::Outcome;
use engine::machine::Budget;
use engine::{Limits, Player};
use task::words::{counted, grouped, roughly};
use task::{Board, Result};

use super::measures::{describe_rating, mean, percent};
use super::page::{code, paragraph, row, table};
use super::sections::{MOST_CELLS_DRAWN, MOST_FIGURES, Writer, large, left_out};

const MOST_WORDS: usize = 2000;

impl Writer<'_> {
    /// Returns whether it is proved shortest, or `None` if the board has no solution.
    pub fn solution(&mut self, board: &Board, is_small: bool) -> Result<Option<bool>> {
        let puzzle = self.puzzle;
        let limits = Limits { time: self.limits.time.filter(|_| is_small), ..self.limits.clone() };
        let mut solver = puzzle.solver(&limits);
        solver.set_quick(!is_small);
        let solution = solver.solve(board)?;
        let first = self.figure("solution-0", "Start", 0.62, self.painter.board(board, None));
        let Some((moves, length)) = solution.moves.zip(solution.length) else {
            let (is_open, reason) = (solution.outcome == Outcome::Stopped, solution.reason.unwrap_or_default());
            let verdict = if is_open { "The search stopped without one" } else { "This board has no solution" };
            self.page.section("A solution", [paragraph(&format!("{verdict}: {reason}.")), first]);
            return Ok(is_open.then_some(false));
        };
        let (steps, mut figures) = (puzzle.steps_named(board, &moves), vec![first]);
        let mut words = puzzle.rules.notation(puzzle, board, &steps);
        words.truncate(MOST_WORDS);
        if length <= MOST_FIGURES && length * puzzle.cells() <= MOST_CELLS_DRAWN {
            let boards: Vec<Board> = puzzle.boards_along(board, &steps).collect();
            for ((pair, word), number) in boards.windows(2).zip(&words).zip(1..) {
                let drawing = self.painter.board(&pair[1], Some(&pair[0]));
                figures.push(self.figure(&format!("solution-{number}"), &format!("{number}. {word}"), 0.62, drawing));
            }
        }
        words.extend((words.len() < length).then(|| "…".into()));
        let key = puzzle.rules.key(puzzle, board).map_or(String::new(), |key| format!(" {key}"));
        let undrawn = if figures.len() <= length { " There are too many boards on the way to draw them." } else { "" };
        let unwritten = left_out(MOST_WORDS, length);
        let text = format!(
            "{}, {}.{key}{undrawn}{unwritten}",
            counted(length, "move"),
            if solution.optimal { "the fewest possible" } else { "not proved shortest" }
        );
        self.page.section("A solution", [paragraph(&text), code(&words.join(" ")), row(figures)]);
        Ok(Some(solution.optimal && (is_small || !puzzle.rules.is_solitaire())))
    }

    pub fn difficulty(&mut self, board: &Board, is_in_reach: bool) -> Result<()> {
        let mut parts = Vec::new();
        if is_in_reach && !self.puzzle.goal.accepts(&board.cells) {
            let rating = self.puzzle.solver(&self.limits).rate(board)?;
            if self.puzzle.rules.is_solitaire() {
                self.page
                    .headlines
                    .extend(rating.solutions.as_ref().map(|solutions| (large(solutions), "ways to win")));
                self.page.headlines.extend(
                    rating
                        .random_win_chance
                        .filter(|&chance| chance > 0.0)
                        .map(|chance| (format!("1 in {}", roughly(1.0 / chance)), "random games win")),
                );
            }
            let lines = describe_rating(self.puzzle, &rating).into_iter().filter(|line| line.0 != "Greedy player");
            parts.extend([
                paragraph(rating.why.as_deref().unwrap_or_default()),
                table(
                    &["Measure", "Value", "Meaning"],
                    lines.map(|(name, value, meaning)| vec![name.into(), value, meaning]),
                ),
                paragraph(""),
            ]);
        }
        let players = [
            (Player::Random, "Random"),
            (Player::NoLoop, "Random, until a board repeats"),
            (Player::Greedy, "Greedy: tidies up, never looks ahead"),
        ];
        let mut most = 0;
        let line = |(player, name): (Player, &str)| {
            let games = self.puzzle.play_for_a_while(board, player, &Budget::new(&self.limits))?;
            most = games.max_moves;
            Ok(vec![
                name.into(),
                grouped(games.runs),
                percent(games.solved as f64 / games.runs as f64),
                mean(&games).unwrap_or_else(|| "–".into()),
            ])
        };
        // No peg board comes twice.
        let lines = players
            .into_iter()
            .filter(|(player, _)| *player != Player::NoLoop || !self.puzzle.rules.is_solitaire())
            .map(line);
        parts.push(table(&["Player", "Games", "Solved", "Mean moves (95%)"], lines.collect::<Result<Vec<_>>>()?));
        parts.extend(
            (!self.puzzle.rules.is_solitaire())
                .then(|| paragraph(&format!("Each game is given up after {}.", counted(most, "move")))),
        );
        self.page.section("How hard that board is", parts);
        Ok(())
    }
}
