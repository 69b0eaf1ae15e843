//! What a rule set must say. `sets` has one module for each.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use task::{Board, Cell, Error, Goal, Legend, Link, Operator, Piece, Result, Shape, Task, Transform};

use super::{Definition, GridRules, Metric, Position, Rules};

/// Is told each board that is found, and `None` now and then while there is none. An error ends the search.
pub type Visit<'a> = dyn FnMut(Option<&[Piece]>) -> Result<()> + 'a;

/// A rule set with whatever a file has told it, such as the named moves. Errors are marked but not located.
pub trait RuleSet: Debug + Send + Sync + RefUnwindSafe {
    fn id(&self) -> Rules;

    // Compiling

    /// The single steps in move order, each with its name in JSON.
    fn steps(&self, puzzle: &Definition) -> Vec<(String, Operator)>;

    fn metrics(&self) -> &'static [Metric] {
        &[Metric::Single, Metric::Multi]
    }

    /// For each single step, how `metric` joins it to others. Fails if that metric has no meaning on this board.
    fn links(&self, _: &Definition, _: Metric) -> Result<Vec<Link>> {
        Ok(Vec::new())
    }

    /// The task in which each run of linked steps of `single` costs 1.
    fn runs(&self, puzzle: &Definition, single: Task) -> Result<Task> {
        Ok(single.simple(puzzle.links.clone()))
    }

    /// Whether `run`, which is one move of the metric, can be made on `board`. If so, it is made.
    fn play_run(&self, puzzle: &Definition, run: &[usize], board: &mut [Piece], twists: &[u8]) -> bool {
        puzzle.play_steps(run, board, twists)
    }

    /// Where a board brings its own pieces and walls: the rules that pose the puzzle for another.
    fn grid(&self) -> Option<&dyn GridRules> {
        None
    }

    /// The shape of such a board, unless it is rows of squares.
    fn shape(&self) -> Option<Arc<Shape>> {
        None
    }

    /// `board` with one kind for the pieces that count as identical, though they keep their labels in a solution.
    fn merged(&self, board: &[Piece]) -> Vec<Piece> {
        board.to_vec()
    }

    /// Finds every [merged](Self::merged) solved board with the pieces of the start. False if it cannot list those.
    fn solved_boards(&self, _: &Definition, _: &mut Visit) -> Result<bool> {
        Ok(false)
    }

    /// Where levels are made by dealing the pieces of the start afresh: such a board.
    fn shuffled(&self, _: &Definition, _: &mut fastrand::Rng) -> Option<Vec<Piece>> {
        None
    }

    /// Whether a census counts from the start, and not from the goal.
    fn counts_from_start(&self) -> bool {
        self.grid().is_some()
    }

    /// See [`Statement::is_solitaire`](task::Statement::is_solitaire).
    fn is_solitaire(&self) -> bool {
        false
    }

    // Reading and writing

    /// The lines of a puzzle file that are this rule set's own, and come last.
    fn write(&self, _: &Definition) -> Vec<String> {
        Vec::new()
    }

    fn to_tws(&self, _: &Definition) -> Result<String, String> {
        Err(format!("`{}` rules, where the moves depend on the board", self.id()))
    }

    /// The boards of `text`, if that is in a format of this rule set's own.
    fn read_positions(&self, _: &Definition, _text: &str) -> Option<Vec<Result<Position>>> {
        None
    }

    /// The same for a goal.
    fn read_goal(&self, _: &Definition, _text: &str) -> Option<Result<(Goal, Arc<Legend>)>> {
        None
    }

    /// Refuses a board that the rules forbid, by a `cell_fault`.
    fn check_board(&self, _: &Board) -> Result<()> {
        Ok(())
    }

    /// Brings the puzzle in line with a new goal, whose pieces may be numbered in another way.
    fn after_new_goal(&self, puzzle: Definition) -> Result<Definition> {
        Ok(puzzle)
    }

    /// The same puzzle with only the moves of these names, still to be compiled.
    fn with_moves(&self, _: Definition, _names: &[&str]) -> Result<Definition> {
        Err(Error::input(format!("`{}` puzzles have no named moves to choose from", self.id()))
            .with_help("only a puzzle with a [moves] table takes a list of moves"))
    }

    /// How many cells it stores besides the steps.
    fn size(&self) -> usize {
        0
    }

    // Notation

    /// The single steps that `text` names, all legal in turn from `board`.
    fn read_steps(&self, puzzle: &Definition, text: &str, board: &Board) -> Result<Vec<usize>>;

    /// What the moves of `text` make of a solved board.
    fn scramble(&self, puzzle: &Definition, text: &str, solved: Board) -> Result<Position> {
        Ok(puzzle.after(&solved, &self.read_steps(puzzle, text, &solved)?).into())
    }

    /// Where moves do the same on every board: what those of `text` do, and what their rotations do by themselves.
    fn effect(&self, _: &Definition, _text: &str) -> Option<[Transform; 2]> {
        None
    }

    /// Each move of the metric that `steps` make from `board`, as people in the field write it.
    fn notation(&self, puzzle: &Definition, board: &Board, steps: &[usize]) -> Vec<String>;

    /// Those words as one text.
    fn join(&self, words: &[String]) -> String {
        words.join(" ")
    }

    /// What that notation means, where it needs saying.
    fn key(&self, _: &Definition, _: &Board) -> Option<&'static str> {
        None
    }

    // Presentation

    fn presentation(&self, puzzle: &Definition) -> Presentation;

    /// What the goal asks of each cell that people see, if it can be drawn.
    fn goal_picture(&self, puzzle: &Definition) -> Option<Vec<Option<Piece>>> {
        matches!(puzzle.goal, Goal::Pattern(_)).then(|| puzzle.goal.pattern(puzzle.cells()))
    }

    /// The goal in a sentence, where it cannot be drawn and the instructions do not tell it.
    fn aim(&self, _: &Definition) -> Option<String> {
        None
    }

    /// The moves as pictures of before and after, where they are given so.
    fn patterns(&self) -> Vec<Sketch> {
        Vec::new()
    }

    /// Whether one piece takes part in every move, so that a direction says what a player means.
    fn has_player(&self) -> bool {
        false
    }

    /// The cell that a player taps to make a step, in place of a button.
    fn button(&self, _step: usize) -> Option<Cell> {
        None
    }

    /// The moves that have names, without their inverses. Each step of such a puzzle gets a button.
    fn named_moves(&self) -> Vec<(String, Operator)> {
        Vec::new()
    }

    /// The runs of steps that a player can make by moving one piece of `board`.
    fn gestures(&self, puzzle: &Definition, board: &Board) -> Vec<Vec<usize>> {
        puzzle.legal_steps(&board.cells).map(|step| vec![step]).collect()
    }

    /// How a player makes one of those on `board`, unless it is by a button.
    fn handling(&self, puzzle: &Definition, _: &Board, steps: &[usize]) -> Option<Handling> {
        let ends = puzzle.operators()[*steps.last()?].ends();
        Some(Handling { ends, grips: vec![ends.0], drops: vec![ends.1] })
    }
}

/// A move as rows of marks, before it and after it.
#[derive(serde::Serialize)]
pub struct Sketch {
    pub name: String,
    pub from: Vec<Vec<String>>,
    pub to: Vec<Vec<String>>,
    /// Its variables and its directions, in words.
    pub remark: String,
}

/// Its cells are those that people see.
#[derive(Clone, Default)]
pub struct Handling {
    /// Where the piece in hand starts and lands.
    pub ends: (Cell, Cell),
    /// The cells that pick the piece up, and those that put it down.
    pub grips: Vec<Cell>,
    pub drops: Vec<Cell>,
}

/// How a puzzle is drawn and spoken of.
#[derive(Clone, Copy)]
pub struct Presentation {
    pub look: Look,
    /// Like "Sliding tiles".
    pub title: &'static str,
    /// What a piece is called.
    pub noun: &'static str,
    /// A sentence for the report, and one for the player.
    pub rule: &'static str,
    pub instructions: &'static str,
    /// For the player: what a metric other than `single` counts as one move.
    pub counting: &'static str,
    /// What a move takes, where it may not be plain why no piece can move.
    pub needs: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Square,
    Hexagon,
    Bead,
    Peg,
    /// The cells with one label are one shape.
    Block,
    /// Each row stands upright: as balls in a tube, as layers of liquid in a flask, or as a tower of discs.
    Tube,
    Flask,
    Tower,
}

impl Look {
    pub fn is_upright(self) -> bool {
        matches!(self, Self::Tube | Self::Flask | Self::Tower)
    }

    pub fn of(shape: &task::Shape) -> Self {
        match shape.lattice {
            _ if shape.edges.is_some() => Self::Bead,
            task::Lattice::Hex => Self::Hexagon,
            task::Lattice::Square => Self::Square,
        }
    }
}
