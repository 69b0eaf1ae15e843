//! The boards that a sweep starts from.

use std::borrow::Cow;

use engine::machine::Budget;
use engine::sweep::Ends;
use rules::Marks;
use task::{Board, Error, HOLE, Piece, Result, Setting};

use crate::Puzzle;

/// The most cells in all the boards of a partial goal together.
const MOST_ROOT_CELLS: usize = 50_000_000;

pub struct Roots<'a> {
    pub puzzle: Cow<'a, Puzzle>,
    /// The board to play on from. For goals, some board with the right legend.
    pub model: Board,
    /// With identical pieces merged.
    pub ends: Ends,
    /// Whether they are the goals. Otherwise there is one, to play on from.
    pub are_goals: bool,
}

impl<'a> Roots<'a> {
    /// `from`, or else the start where the rule set counts from that, or else the goals.
    pub fn new(puzzle: &'a Puzzle, from: Option<&Board>, budget: &Budget) -> Result<Self> {
        let Some(from) = from.or(puzzle.start().filter(|_| puzzle.rules.counts_from_start())) else {
            puzzle.check_room(budget)?;
            let (model, ends) = goal_boards(puzzle, budget)?;
            return Ok(Self { puzzle: Cow::Borrowed(puzzle), model, ends, are_goals: true });
        };
        puzzle.check_one_goal()?;
        let (puzzle, model) = puzzle.pose(from)?;
        puzzle.check_room(budget)?;
        Ok(Self { ends: vec![puzzle.rules.merged(&model.cells)].into(), puzzle, model, are_goals: false })
    }

    /// The solved boards that these can reach, unless they are goals already.
    pub fn to_goals(self, budget: &Budget) -> Result<Self> {
        if self.are_goals {
            return Ok(self);
        }
        let task = self.puzzle.task(&self.model.legend)?;
        if task.has_one_way_chains() {
            return Err(Error::input("chains of moves that cannot be undone are not followed back from the goal")
                .with_advice("use {}, or leave out {}", [Setting::SingleMetric, Setting::ToGoal]));
        }
        let ends = Ends::reached_from(&self.ends.boards[0], &task, &self.puzzle.goal, budget)?;
        Ok(Self { ends, are_goals: true, ..self })
    }
}

/// A board with the pieces that a census takes.
pub fn model_board(puzzle: &Puzzle) -> Result<Board> {
    // Where moves depend on the pieces, those that the goal leaves open cannot be made identical.
    let first = || puzzle.solved_board().ok().filter(|it| puzzle.single_task(&it.legend).rearranging().is_none());
    let model =
        puzzle.goal().or_else(|| puzzle.start.clone()).or_else(first).unwrap_or_else(|| puzzle.goal_with_unnamed());
    if puzzle.marks == Marks::Tiles && puzzle.goal().is_none() && model.count(HOLE) == 0 {
        return Err(Error::input("neither the goal nor a start says how many holes there are")
            .with_help("put `0` in the goal, give the puzzle a `start`, or name a board to count from"));
    }
    Ok(model)
}

/// So many boards of `model`'s size can be listed.
pub(crate) fn affordable(model: &Board, budget: &Budget) -> usize {
    (budget.memory / 2 / (4 * model.cells.len() as u64 + 128)).try_into().unwrap_or(usize::MAX)
}

/// That board, and every arrangement of its pieces that the goal accepts. If they have no list: those that it can reach.
pub fn goal_boards(puzzle: &Puzzle, budget: &Budget) -> Result<(Board, Ends)> {
    let model = model_board(puzzle)?;
    let mut goals = puzzle.each_goal().to_vec();
    goals.extend(puzzle.other_holds().into_iter().flat_map(|hold| puzzle.turned(hold).each_goal().to_vec()));
    let whole: Option<Vec<Board>> = goals.iter().map(|own| puzzle.adopt(&own.goal()?).ok()).collect();
    if let Some(boards) = whole.filter(|boards| boards.len() > 1) {
        let mut boards: Vec<_> = boards.into_iter().map(|board| board.cells).collect();
        boards.sort_unstable();
        boards.dedup();
        return Ok((model, boards.into()));
    }
    puzzle.check_one_goal()?;
    let is_listed = puzzle.single_task(&model.legend).rearranging().is_some() && puzzle.goal.is_made_of(&model.cells);
    if !is_listed && puzzle.goal().is_none() {
        return solved_from(puzzle, &model, budget).map(|boards| (model, boards));
    }
    let most = (MOST_ROOT_CELLS / model.cells.len()).min(affordable(&model, budget)).max(1);
    match puzzle.goal.boards(&model.cells, &model.legend, most) {
        Some(roots) => Ok((model, roots.into())),
        None => Err(Error::limit("too many boards fit this goal to count from them all")
            .with_help("give the pieces that the goal does not name one label in `start`")),
    }
}

fn solved_from(puzzle: &Puzzle, start: &Board, budget: &Budget) -> Result<Ends> {
    let (task, start) = (puzzle.unchained_task(&start.legend)?, puzzle.rules.merged(&start.cells));
    let ends = Ends::reached_from(&start, &task, &puzzle.goal, budget)?;
    if ends.boards.is_empty() {
        return Err(
            Error::input("no board that the start can reach is solved").with_help("check the moves and the goal")
        );
    }
    Ok(ends)
}

/// Every solved board with the pieces of the start, if the rule set can list them. It fails past `most`.
pub(crate) fn all_solved(puzzle: &Puzzle, most: usize, budget: &Budget) -> Result<Option<Vec<Vec<Piece>>>> {
    // Dead ends count too, or a tray with few arrangements could take for ever.
    let (mut boards, mut visits) = (Vec::new(), 0usize);
    let is_listed = puzzle.rules.solved_boards(puzzle, &mut |board| {
        boards.extend(board.map(<[Piece]>::to_vec));
        visits += 1;
        if boards.len() > most || visits / 100 > most {
            return Err(Error::limit("these pieces have too many arrangements to go through them all")
                .with_advice("allow more with {}, or ask for {}", [Setting::Memory, Setting::Depth]));
        }
        if visits.is_multiple_of(4096) { budget.check() } else { Ok(()) }
    })?;
    Ok(is_listed.then_some(boards))
}
