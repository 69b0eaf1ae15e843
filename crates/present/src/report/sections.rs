//! What the report says. A section that is too much work says so, and the others go on.

use std::time::Duration;

use answers::roots::Roots;
use answers::{Census, CensusOptions, GenerateOptions, Puzzle};
use engine::Limits;
use engine::machine::{Budget, now};
use engine::sweep::StateGraph;
use num_bigint::BigUint;
use rules::Metric;
use task::words::{counted, grouped};
use task::{Board, Error, ErrorKind, Result};

use super::charts::{histogram, state_graph};
use super::page::{Html, Page, Report, paragraph, row, table};
use super::picture::Painter;

/// For each section, unless the user gives a limit for them all.
const USUAL_TIME: Duration = Duration::from_secs(30);
/// A larger puzzle has only its first layers counted, up to about the second number.
const MOST_BOARDS: (u64, u64) = (3_000_000_000, 1_000_000);
const MOST_BOARDS_IN_A_GRAPH: u64 = 1_000;
pub(super) const MOST_CELLS_DRAWN: usize = 2_500;
pub(super) const MOST_FIGURES: usize = 48;
const MOST_SIZES: usize = 12;

pub(super) struct Writer<'a> {
    pub puzzle: &'a Puzzle,
    pub limits: Limits,
    pub painter: Painter<'a>,
    pub page: Page,
}

pub(super) fn large(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= 21 {
        grouped(digits)
    } else {
        format!("about {}.{}e{}", &digits[..1], &digits[1..3], digits.len() - 1)
    }
}

/// A sentence for a list of which only the first are shown.
pub(super) fn left_out(shown: usize, all: usize) -> String {
    if shown < all { format!(" Only the first {} are shown.", grouped(shown)) } else { String::new() }
}

impl Report {
    /// `board` is the one to solve and to play. Without it, that is the start or one of the hardest.
    pub fn new(puzzle: &Puzzle, board: Option<&Board>, limits: &Limits) -> Result<Self> {
        match board.or(puzzle.start().filter(|_| puzzle.rules.grid().is_some())).map(|board| puzzle.pose(board)) {
            Some(posed) => posed.and_then(|(puzzle, board)| Self::of_posed(&puzzle, Some(&board), limits)),
            None => Self::of_posed(puzzle, None, limits),
        }
    }

    fn of_posed(puzzle: &Puzzle, board: Option<&Board>, limits: &Limits) -> Result<Self> {
        puzzle.check_one_goal()?;
        if puzzle.cells() > MOST_CELLS_DRAWN {
            return Err(Error::limit(format!("a report draws boards of up to {} cells", grouped(MOST_CELLS_DRAWN)))
                .with_help("try a smaller one of its kind"));
        }
        let limits = limits.shared().time(limits.time.unwrap_or(USUAL_TIME));
        let mut writer = Writer { puzzle, limits, painter: Painter::new(puzzle), page: Page::default() };
        writer.rules(board.or(puzzle.start()));
        let from = board.filter(|_| puzzle.rules.counts_from_start());
        let census = writer.attempt("How far the boards are", |writer| writer.census(from))?;
        let hardest = census.as_ref().filter(|census| census.complete).and_then(|census| census.hardest.first());
        let known = board.or(puzzle.start()).or(hardest).cloned();
        let solved = writer.attempt("A solution", |writer| {
            let Some(board) = known.map_or_else(|| writer.any_board(), |board| Ok(Some(board)))? else {
                return Ok(None);
            };
            Ok(writer
                .solution(&board, hardest.is_some() || puzzle.rules.grid().is_some())?
                .map(|is_proved| (board, is_proved)))
        })?;
        if let Some((board, is_proved)) = solved.flatten() {
            writer.attempt("How hard that board is", |writer| writer.difficulty(&board, is_proved))?;
        }
        if puzzle.single_task(&puzzle.legend).rearranging().is_some() {
            writer.attempt("Components", Writer::components)?;
        }
        if census.is_some_and(|census| census.complete && census.states <= MOST_BOARDS_IN_A_GRAPH) {
            writer.attempt("Every board", |writer| writer.graph(from))?;
        }
        let kind = puzzle.presentation().title;
        let metric = if puzzle.metric == Metric::Single { "" } else { puzzle.presentation().counting };
        Ok(writer.page.finish(
            puzzle.name().unwrap_or("A puzzle"),
            format!("{kind}, on {}. {metric}", counted(puzzle.cells(), "cell")).trim_end(),
            &puzzle.to_toml(),
        ))
    }
}

impl Writer<'_> {
    fn attempt<T>(&mut self, heading: &str, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        // Ctrl-C ends the report, while the time limit only leaves sections out.
        Budget::new(&Limits { shared_time: None, ..self.limits.clone() }).check()?;
        write(self).map(Some).or_else(|error| {
            self.page.section(heading, [paragraph(&format!("This is left out: {}.", error.message()))]);
            if error.kind() == ErrorKind::System { Err(error) } else { Ok(None) }
        })
    }

    /// A drawing of the board, at `scale` times its own size, or less if it is large.
    pub fn figure(&mut self, file: &str, caption: &str, scale: f64, drawing: String) -> Html {
        let (width, height) = self.painter.size;
        self.page.figure(
            file,
            caption,
            Some((width * scale).min(scale * if width > 2.5 * height { 620.0 } else { 340.0 })),
            drawing,
        )
    }

    /// Under a time limit of its own, the search for its par would use all of that.
    fn any_board(&self) -> Result<Option<Board>> {
        let shared_time = self.limits.shared_time.or(Some((USUAL_TIME, now() + USUAL_TIME)));
        let limits = Limits { time: None, shared_time, ..self.limits.clone() };
        let mut options = GenerateOptions::default();
        options.count = 1;
        let mut drawn = self.puzzle.generate(&options, &limits)?;
        Ok(drawn.levels.pop().map(|level| level.board))
    }

    fn rules(&mut self, start: Option<&Board>) {
        let puzzle = self.puzzle;
        let boards = [("start", "The start", start.cloned()), ("goal", "The goal", puzzle.drawn_goal())];
        let mut figures: Vec<Html> = Vec::new();
        for (file, caption, board) in
            boards.into_iter().filter_map(|(file, caption, board)| Some((file, caption, board?)))
        {
            figures.push(self.figure(file, caption, 1.15, self.painter.board(&board, None)));
        }
        if !puzzle.presentation().look.is_upright() {
            figures.push(self.figure("cells", "Cell numbers", 1.15, self.painter.numbers()));
        }
        let goal = puzzle.rules.aim(puzzle).map_or(String::new(), |aim| format!(" {aim}"));
        let rule = puzzle.presentation().rule;
        self.page.section("The board", [paragraph(&format!("{rule}{goal}")), row(figures)]);
        match start.filter(|_| puzzle.rules.grid().is_some()) {
            Some(start) => self.first_moves(start),
            None => self.moves(start),
        }
    }

    /// Each as the board that it leads to.
    fn first_moves(&mut self, start: &Board) {
        let puzzle = self.puzzle;
        let turns = puzzle.task(&start.legend).map_or(Vec::new(), |task| task.turns(&start.cells));
        let mut figures = Vec::new();
        for ((steps, after), number) in turns.iter().take(MOST_FIGURES / 2).zip(1..) {
            let name = puzzle.rules.notation(puzzle, start, steps).join(" ");
            let drawing = self.painter.board(&start.with_cells(after.clone()), Some(start));
            figures.push(self.figure(&format!("move-{number}"), &name, 0.62, drawing));
        }
        let text = format!(
            "{} can be made from the start.{}",
            counted(turns.len(), "move"),
            left_out(figures.len(), turns.len())
        );
        self.page.section("The moves", [paragraph(&text), row(figures)]);
    }

    fn moves(&mut self, start: Option<&Board>) {
        let puzzle = self.puzzle;
        let shown = start.cloned().or_else(|| puzzle.goal());
        let named = puzzle.rules.named_moves();
        let has_names = !named.is_empty();
        // As the solution writes them.
        let step = |step: usize| {
            let name = shown.as_ref().map(|board| puzzle.rules.notation(puzzle, board, &[step]).concat());
            (name.unwrap_or_else(|| puzzle.steps[step].clone()), puzzle.operators()[step].clone())
        };
        let is_shown =
            |&step: &usize| shown.as_ref().is_none_or(|board| puzzle.operators()[step].is_legal(&board.cells));
        let moves = if has_names { named } else { (0..puzzle.steps.len()).filter(is_shown).map(step).collect() };
        let figures: Vec<Html> = moves
            .iter()
            .take(MOST_FIGURES / 2)
            .zip(1..)
            .map(|((name, action), number)| {
                self.figure(&format!("move-{number}"), name, 0.85, self.painter.action(name, action))
            })
            .collect();
        let text = match has_names {
            true if puzzle.single_task(&puzzle.legend).is_reversible() => {
                format!("{}, and each can be made backwards too.", counted(moves.len(), "move"))
            }
            true => format!("{}, not all of which can be made backwards.", counted(moves.len(), "move")),
            _ => format!(
                "{} can be made from the {}.",
                counted(moves.len(), "move"),
                if start.is_some() { "start" } else { "goal" }
            ),
        };
        self.page.section("The moves", [paragraph(&(text + &left_out(figures.len(), moves.len()))), row(figures)]);
    }

    fn census(&mut self, from: Option<&Board>) -> Result<Census> {
        let (puzzle, is_pegs) = (self.puzzle, self.puzzle.rules.is_solitaire());
        let take = |max_depth| {
            let mut options = CensusOptions::default();
            (options.from, options.max_depth) = (from.cloned(), max_depth);
            puzzle.census(&options, &self.limits)
        };
        let reachable = puzzle.components(&self.limits).ok().and_then(|components| components.reachable);
        let is_small = if is_pegs {
            puzzle.cells() <= 33
        } else {
            reachable.as_ref().is_some_and(|boards| *boards <= MOST_BOARDS.0.into())
        };
        let mut census = take((!is_small).then_some(1))?;
        while !is_small
            && !census.complete
            && census.stopped.is_none()
            && census.states * (puzzle.cells() as u64).div_ceil(20) < MOST_BOARDS.1
        {
            census = take(Some(census.max_depth + 1 + census.max_depth / 16))?;
        }
        let is_outward = puzzle.rules.counts_from_start();
        let origin = if is_outward { "the start" } else { "the goal" };
        let boards = census.complete.then(|| census.states.into()).or(reachable);
        self.page.headlines.extend(
            boards.map(|boards| (large(&boards), if is_outward { "boards can be reached" } else { "solvable boards" })),
        );
        let text = if census.complete {
            let mean =
                census.depths.iter().zip(0..).map(|(&count, depth)| count as f64 * f64::from(depth)).sum::<f64>()
                    / census.states as f64;
            if !is_outward {
                self.page.headlines.extend([
                    (grouped(census.max_depth), "moves for the hardest"),
                    (format!("{mean:.1}"), "moves on average"),
                ]);
            }
            format!("The boards by their fewest moves from {origin}.")
        } else {
            format!(
                "The puzzle is too large to count whole. These are the {} within {} of {origin}.",
                counted(census.states, "board"),
                counted(census.max_depth, "move")
            )
        };
        let chart =
            self.page.chart("depths", &format!("Moves from {origin}"), |width| histogram(&census.depths, width));
        self.page.section("How far the boards are", [paragraph(&text), chart]);
        if census.complete && census.max_depth > 0 {
            let figures: Vec<Html> = census
                .hardest
                .iter()
                .zip(1..)
                .map(|(board, number)| {
                    self.figure(&format!("hardest-{number}"), "", 0.85, self.painter.board(board, None))
                })
                .collect();
            let (count, moves) = (counted(census.depths[census.max_depth], "board"), counted(census.max_depth, "move"));
            let text = format!(
                "The furthest from {origin}: {count} at {moves}{}.",
                if census.depths[census.max_depth] > figures.len() as u64 { ", among them these" } else { "" }
            );
            self.page.section(
                match (is_pegs, is_outward) {
                    (true, _) => "Where the longest games end",
                    (_, true) => "The farthest boards",
                    _ => "The hardest boards",
                },
                [paragraph(&text), row(figures)],
            );
        }
        Ok(census)
    }

    fn components(&mut self) -> Result<()> {
        let answer = self.puzzle.components(&self.limits)?;
        let (Some(sizes), Some(isolated)) = (&answer.components, &answer.isolated) else {
            return Err(Error::limit(answer.stopped.unwrap_or_default()));
        };
        let count = sizes.iter().map(|size| &size.count).sum::<BigUint>() + isolated;
        let group = answer.group.map_or(String::new(), |group| {
            group.name.map_or_else(
                || format!(" The goal's group has order {}.", large(&group.order)),
                |name| format!(" The goal's group is {name}."),
            )
        });
        let text = match count == 1u8.into() {
            true => format!("Every arrangement of the pieces can be solved.{group}"),
            false => format!(
                "The {} arrangements of the pieces fall into {} sets, with no moves between them.{group}",
                large(&answer.configurations),
                large(&count)
            ),
        };
        let lone = (*isolated != BigUint::ZERO).then(|| vec![large(isolated), "1: nothing can move".into()]);
        let lines = sizes.iter().take(MOST_SIZES).map(|size| vec![large(&size.count), large(&size.size)]).chain(lone);
        self.page.section(
            "Components",
            [paragraph(&(text + &left_out(MOST_SIZES, sizes.len())))]
                .into_iter()
                .chain((count != 1u8.into()).then(|| table(&["Sets", "Boards in each"], lines))),
        );
        Ok(())
    }

    fn graph(&mut self, from: Option<&Board>) -> Result<()> {
        let (puzzle, budget) = (self.puzzle, &Budget::new(&self.limits));
        let Roots { model, ends, are_goals, .. } = Roots::new(puzzle, from, budget)?;
        let task = if are_goals { puzzle.task(&model.legend)?.reversed() } else { puzzle.task(&model.legend)? };
        let (mut graph, mut neighbours, mut boards) =
            (StateGraph::new(task.clone(), &ends.boards), Vec::new(), Vec::new());
        while boards.len() < graph.len() {
            let number = boards.len();
            for (_, other) in graph.follow(number, usize::MAX, budget)? {
                neighbours.resize(graph.len(), Vec::new());
                if other != number && !neighbours[number].contains(&other) {
                    neighbours[number].push(other);
                    neighbours[other].push(number);
                }
            }
            boards.push((model.with_cells(graph.board(number).to_vec()).to_string(), graph.depth(number)));
        }
        neighbours.resize(graph.len(), Vec::new());
        let text = format!(
            "A dot is a board and a line is a move. The large dot is the {}, and colours are depths as above.",
            if are_goals { "goal" } else { "start" }
        );
        let figure = self.page.figure("graph", "", None, state_graph(&boards, &neighbours));
        self.page.section("Every board", [paragraph(&text), figure]);
        Ok(())
    }
}
