//! Level packs.

use std::path::Path;

use crate::formats::{LevelText, normalise, pack, read_file};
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
/// assert_eq!(pack.puzzles[0].1[0].length, 1);
/// # Ok::<(), movespace::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pack {
    /// Its title.
    pub name: Option<String>,
    /// The puzzles, and the levels of each.
    pub puzzles: Vec<(Puzzle, Vec<Level>)>,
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
        let checked = pack::read(text).and_then(|pack| {
            let section = |(puzzle, levels): (Puzzle, Vec<LevelText>)| {
                let mut solver = puzzle
                    .solver(limits)
                    .with_options(&SolveOptions { boards: levels.len(), ..SolveOptions::default() })?;
                Ok((puzzle, levels.into_iter().map(|level| check(level, &mut solver)).collect::<Result<_>>()?))
            };
            Ok(Self { name: pack.name, puzzles: pack.puzzles.into_iter().map(section).collect::<Result<_>>()? })
        });
        checked.map_err(|error| error.at(0..0).locate(file, text, 1))
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        pack::write_head(self.name.as_deref()) + &self.sections()
    }

    pub(crate) fn sections(&self) -> String {
        let section = |(puzzle, levels): &(Puzzle, Vec<Level>)| {
            pack::write_section(
                puzzle,
                levels.iter().map(|level| (&level.board, level.length, level.optimal, level.name.as_deref())),
            )
        };
        self.puzzles.iter().map(section).collect()
    }
}

fn check(LevelText { board, par, is_proved, name, span }: LevelText, solver: &mut Solver) -> Result<Level> {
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
    Ok(Level { board, length, optimal, name })
}
