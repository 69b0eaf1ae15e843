//! Level packs.

use std::path::Path;

use crate::formats::pack::{self, LevelText, SectionText};
use crate::formats::{normalise, read_file};
use crate::words::counted;
use crate::{Error, Level, Limits, Outcome, Puzzle, Result, SolveOptions, Solver};

/// One or several puzzles, each with its levels in the order that they are played.
///
/// ```
/// let text = r#"
///     pack = 1
///     [[puzzles]]
///     builtin = "tiles:2x2"
///     levels = [{ board = "1 2/0 3", par = 1 }]
/// "#;
/// let pack = movespace::Pack::from_toml(text, &movespace::Limits::default())?;
/// assert_eq!(pack.puzzles[0].levels[0].length, 1);
/// # Ok::<(), movespace::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pack {
    /// Its title.
    pub name: Option<String>,
    /// A sentence or two for the player.
    pub about: Option<String>,
    /// The puzzles, and the levels of each.
    pub puzzles: Vec<Section>,
}

/// One puzzle of a pack.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Its levels.
    pub levels: Vec<Level>,
    /// A heading that it shares with the puzzles next to it.
    pub group: Option<String>,
    /// The mean moves of a player who does not think ahead. Loading does not check it.
    pub greedy_mean: Option<f64>,
}

impl Section {
    /// A puzzle with these levels, in no group.
    pub fn new(puzzle: Puzzle, levels: Vec<Level>) -> Self {
        Self { puzzle, levels, group: None, greedy_mean: None }
    }
}

impl Pack {
    /// Opens a pack, and checks that every level can be solved and has the right par.
    pub fn load(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        Self::read(&read_file(path.as_ref())?, &path.as_ref().to_string_lossy(), limits)
    }

    /// Like [`load`](Self::load), from the text of a pack.
    pub fn from_toml(text: &str, limits: &Limits) -> Result<Self> {
        Self::read(&normalise(text), "<pack>", limits)
    }

    fn read(text: &str, file: &str, limits: &Limits) -> Result<Self> {
        let check_all = |puzzle: &Puzzle, levels: Vec<LevelText>| {
            let options = SolveOptions { expected_boards: levels.len(), ..SolveOptions::default() };
            let mut solver = puzzle.solver(limits).with_options(&options)?;
            let one = |level: LevelText| match &level.goal {
                Some(goal) => puzzle.clone().with_goal(goal).and_then(|own| check(level, &mut own.solver(limits))),
                None => check(level, &mut solver),
            };
            levels.into_iter().map(one).collect()
        };
        Self::read_with(text, check_all).map_err(|error| error.at(0..0).locate(file, text, 1))
    }

    /// For a pack whose levels the tests check.
    pub(crate) fn trusted(text: &str) -> Result<Self> {
        let level = |LevelText { board, par, is_proved, name, goal, .. }| Level {
            name,
            goal,
            ..Level::new(board, par.unwrap_or(0), is_proved)
        };
        Self::read_with(text, |_, levels| Ok(levels.into_iter().map(level).collect()))
    }

    fn read_with(text: &str, finish: impl Fn(&Puzzle, Vec<LevelText>) -> Result<Vec<Level>>) -> Result<Self> {
        let section = |SectionText { puzzle, levels, group, greedy_mean }| {
            Ok(Section { levels: finish(&puzzle, levels)?, puzzle, group, greedy_mean })
        };
        let pack::PackText { name, about, puzzles } = pack::read(text)?;
        Ok(Self { name, about, puzzles: puzzles.into_iter().map(section).collect::<Result<_>>()? })
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        pack::write_head(self.name.as_deref(), self.about.as_deref()) + &self.sections()
    }

    pub(crate) fn sections(&self) -> String {
        let level = |level: &Level| LevelText {
            board: level.board.clone(),
            par: Some(level.length),
            is_proved: level.optimal,
            name: level.name.clone(),
            goal: level.goal.clone(),
            span: 0..0,
        };
        let section = |Section { puzzle, levels, group, greedy_mean }: &Section| SectionText {
            puzzle: puzzle.clone(),
            levels: levels.iter().map(level).collect(),
            group: group.clone(),
            greedy_mean: *greedy_mean,
        };
        self.puzzles.iter().map(section).map(|section| pack::write_section(&section)).collect()
    }
}

fn check(LevelText { board, par, is_proved, name, goal, span }: LevelText, solver: &mut Solver) -> Result<Level> {
    let fault = |message: String, help: String| Err(Error::input(message).with_help(help).at(span.clone()));
    // A par that is not proved is the designer's word, so long as nothing speaks against it.
    let (outcome, reason, shortest) = if is_proved || par.is_none() {
        let solution = solver.solve(&board)?;
        (solution.outcome, solution.reason, solution.length.map(|length| (length, solution.optimal)))
    } else {
        let check = solver.check(&board)?;
        (
            check.solvable.map_or(Outcome::Stopped, |is| if is { Outcome::Solved } else { Outcome::Unsolvable }),
            Some(check.reason),
            None,
        )
    };
    let (reason, loosen) = (reason.unwrap_or_default(), "allow more, or give the level a `par` and proved = false");
    let (length, optimal) = match (outcome, par, shortest) {
        (Outcome::Unsolvable, ..) => {
            return fault(
                format!("this level has no solution: {reason}"),
                "change the board, or remove the level".into(),
            );
        }
        (Outcome::Stopped, ..) => {
            return Err(Error::limit(format!("this level could not be checked: {reason}")).with_help(loosen).at(span));
        }
        (_, Some(par), Some((length, true))) if par != length => {
            return fault(
                format!("the par is {par}, but the shortest solution has {}", counted(length, "move")),
                format!("write par = {length}, or leave `par` out"),
            );
        }
        (_, Some(_), Some((_, false))) => {
            return fault("this par is more than the solver can prove".into(), "add proved = false".into());
        }
        (_, Some(par), None) => match solver.least_length(&board)? {
            least if least > par => {
                return fault(
                    format!("the par is {par}, but no solution has fewer than {}", counted(least, "move")),
                    "raise it".into(),
                );
            }
            _ => (par, false),
        },
        (_, _, shortest) => shortest.unwrap_or_default(),
    };
    Ok(Level { name, goal, ..Level::new(board, length, optimal) })
}
