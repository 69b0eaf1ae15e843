//! Ratings and games in words, for the terminal and for the page.

use answers::{Outcome, Puzzle, Rating, Simulation};
use task::words::{counted, grouped};

/// With three digits that count, however small the share is.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".into(),
        100.0 => "100%".into(),
        percent if percent < 1e-4 => format!("1 in {}", grouped((1.0 / share).round() as u128)),
        percent if percent > 99.95 => format!("{:.4}%", (percent * 1e4).floor() / 1e4),
        percent => format!("{percent:.*}%", (2 - percent.log10().floor() as i32).clamp(1, 5) as usize),
    }
}

/// The mean length of the solved games, with its margin.
pub(super) fn mean(games: &Simulation) -> Option<String> {
    let mean = games.mean_moves?;
    let number = |value: f64| if mean < 1000.0 { format!("{value:.1}") } else { grouped(value.round()) };
    Some(
        number(mean)
            + &games.mean_moves_interval.map_or(String::new(), |[_, high]| format!(" ± {}", number(high - mean))),
    )
}

/// What follows "the player".
pub fn describe_games(games: &Simulation) -> String {
    let [low, high] = games.solved_interval.map(percent);
    let length = mean(games).map_or(String::new(), |mean| format!(", and then takes {mean} moves on average"));
    format!("solves it with a chance of {low} to {high}{length} (95% confidence)")
}

/// Each measure's name, its value, and what it means.
pub fn describe_rating(puzzle: &Puzzle, rating: &Rating) -> Vec<(&'static str, String, String)> {
    let (is_pegs, mut lines) = (puzzle.rules.is_solitaire(), Vec::new());
    if rating.outcome == Outcome::Unsolvable || rating.length == Some(0) {
        return lines;
    }
    let mut add =
        |name, value: Option<String>, meaning: &str| lines.extend(value.map(|value| (name, value, meaning.to_owned())));
    add(
        "Difficulty",
        rating.difficulty.map(|it| format!("{it:.1}")),
        "from about 1 for a single move to about 10 for a hard Sokoban level",
    );
    add("Length", rating.length.map(grouped), "the moves in a shortest solution");
    add(
        "Percentile",
        rating.percentile.map(|percentile| percent(percentile / 100.0)),
        "the share of solvable boards that need fewer",
    );
    add(
        "Solutions",
        rating.solutions.as_ref().map(grouped),
        if is_pegs { "the sequences of jumps that win" } else { "the move sequences of that length" },
    );
    let helpful =
        rating.helpful_first_moves.zip(rating.first_moves).map(|(helpful, all)| format!("{helpful} of {all}"));
    add(
        "Helpful first moves",
        helpful,
        if is_pegs { "those after which the game can still be won" } else { "those that bring the goal nearer" },
    );
    add("Setbacks", rating.setbacks.map(grouped), "how often the board must look worse on the way");
    add("Bottlenecks", rating.bottlenecks.map(grouped), "the boards on the way at which only one move will do");
    if rating.dead_share != Some(0.0) {
        add("Traps", rating.traps.map(grouped), "the moves beside the way that lose the game");
        add("Lures", rating.lures.filter(|_| !is_pegs).map(grouped), "the traps that look like progress");
        add("Dead boards", rating.dead_share.map(percent), "those within reach that cannot be solved");
    }
    let odds = |chance: f64| {
        if chance < 0.01 { format!("1 in {}", task::words::roughly(1.0 / chance)) } else { percent(chance) }
    };
    add("Chance at random", rating.random_win_chance.map(odds), "of winning with every jump drawn evenly; exact");
    let risk = rating
        .random_win_chance
        .map(|_| rating.first_losing_move.map_or("none".into(), |number| format!("jump {number}")));
    add("First losing move", risk, "the earliest at which a wrong choice loses the game");
    if let Some(games) = &rating.greedy {
        let played = counted(games.runs, "game");
        let is_by_steps = !is_pegs && puzzle.task(&puzzle.legend).is_ok_and(|task| task.is_chained());
        let played = if is_by_steps { format!("{played} of single steps") } else { played };
        match mean(games).filter(|_| games.solved == games.runs && !is_pegs) {
            Some(mean) => add(
                "Greedy player",
                Some(mean),
                &format!("the mean moves without thinking ahead, in {played} (95% confidence)"),
            ),
            None => {
                let within =
                    if is_pegs { String::new() } else { format!(" within {}", counted(games.max_moves, "move")) };
                let mean =
                    mean(games).filter(|_| !is_pegs).map_or(String::new(), |mean| format!(", in {mean} on average"));
                add(
                    "Greedy player",
                    Some(format!("{} of {}", grouped(games.solved), grouped(games.runs))),
                    &format!("the games that it wins{within} without thinking ahead{mean}"),
                );
            }
        }
    }
    lines
}
