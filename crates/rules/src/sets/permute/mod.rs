//! Permutation puzzles: named moves rearrange and twist the pieces.

mod algorithm;
mod bandages;
mod choice;
mod effects;
mod generator;
mod holding;
mod move_lists;
mod moves;
mod scrambles;
mod sets;
mod shorthands;
mod square_one;
mod twisty;

use std::ops::Range;
use std::sync::Arc;

use bandages::Bandages;
use generator::{Generator, Role};
pub use moves::spell_cycles;
use rustc_hash::FxHashMap;
use task::words::quoted;
use task::{Board, Cell, Error, Goal, Legend, Link, Operator, Piece, Result, Set, Shape, Task, Transform};

use super::Entry;
use crate::fields::Table;
use crate::{Definition, Handling, Look, Marks, Metric, Position, Presentation, RuleSet, Rules, file};

const KEYS: &[&str] = &["twists", "lights", "sets", "moves", "glued", "forbidden", "faces", "count-from"];
pub(super) const ENTRY: Entry = Entry { keys: KEYS, starter: include_str!("starter.toml"), read };
/// A button repeats its move at most so often, to find a power that the bandages allow.
const MOST_REPEATS: usize = 64;

#[derive(Debug)]
struct Permute {
    generators: Vec<Generator>,
    /// The single steps of each.
    families: Vec<Range<usize>>,
    bandages: Bandages,
}

impl Permute {
    fn new(generators: Vec<Generator>, bandages: Bandages) -> Arc<Self> {
        let families = generator::families(&generators, &bandages.legend().twists_by_cell());
        Arc::new(Self { generators, families, bandages })
    }

    fn spelt_steps(&self, puzzle: &Definition, text: &str) -> Result<Vec<usize>> {
        let letters = move_lists::spell(text, &self.generators, &puzzle.steps)?;
        holding::held_still(letters, (&self.generators, &self.families), puzzle)
            .map_err(|error| error.at(0..text.len()))
    }

    fn check_steps(&self, puzzle: &Definition, board: &Board, steps: &[usize]) -> Result<()> {
        let Some(number) = (!self.bandages.is_empty()).then(|| puzzle.play(board, steps).err()).flatten() else {
            return Ok(());
        };
        let name = quoted(&self.spell(puzzle, puzzle.group_steps(steps).nth(number - 1).unwrap_or(steps)));
        Err(Error::input(format!("move {number}: the bandages do not allow {name} here"))
            .with_help(crate::from_to::SEE_THE_BOARD))
    }

    /// One move of the metric.
    fn spell(&self, puzzle: &Definition, run: &[usize]) -> String {
        match run.iter().all(|&step| step == run[0]) {
            true => algorithm::write_power(&puzzle.steps[run[0]], run.len(), &self.generators),
            false => puzzle.step_names(run).join(" "),
        }
    }

    /// The top, the bottom and the slice, if this is a Square-1.
    fn square_one(&self) -> Option<[usize; 3]> {
        (!self.bandages.is_empty()).then(|| square_one::moves(&self.generators))?
    }
}

fn blank(sets: Vec<Set>, shape: Shape) -> Definition {
    let none = Bandages::none(&Legend::plain([], Vec::new()).into());
    Definition::blank(Permute::new(Vec::new(), none), Marks::Labels, sets, shape)
}

fn read(table: &Table) -> Result<Definition> {
    table.require("goal", "give the solved board, like goal = \"1 2 3/4 5 6\"")?;
    let (sets, twists) = sets::read(table)?;
    let rows = sets.as_ref().map(|sets| Shape::from_rows(sets.iter().map(|set| set.cells.len())));
    let marks = if table.get("lights").is_some() { Marks::Lights } else { Marks::Labels };
    let of_shape = |shape: Shape| {
        let mut puzzle = blank(sets.clone().unwrap_or_else(|| file::one_set(&shape, twists)), shape);
        puzzle.marks = marks;
        puzzle
    };
    let mut puzzle = file::read_boards(table, file::read_shape(table, of_shape, None, rows)?)?;
    let moves = table.require("moves", "add a [moves] table, with lines like a = { cycles = [[0, 1, 2]] }")?;
    let generators = moves::read(&moves, &puzzle)?;
    let rotations: Vec<_> = generators.iter().filter(|it| it.role == Role::Rotation).map(|it| &it.transform).collect();
    puzzle.faces =
        table.get("faces").map(|field| file::read_faces(&field, &puzzle, &rotations)).transpose()?.map(Arc::new);
    with_generators(generators, Bandages::read(table, &puzzle.legend)?, puzzle)
}

pub fn read_tws(text: &str) -> Result<Definition> {
    of_draft(twisty::read_tws(text)?)
}

pub fn read_kpuzzle(text: &str) -> Result<Definition> {
    of_draft(twisty::read_kpuzzle(text)?)
}

fn of_draft(draft: twisty::Draft) -> Result<Definition> {
    let (puzzle, generators, bandages) = draft.finish(blank)?;
    with_generators(generators, bandages, puzzle)
}

fn with_generators(generators: Vec<Generator>, bandages: Bandages, mut puzzle: Definition) -> Result<Definition> {
    bandages.check_size(generators.len())?;
    check_own(puzzle.goal(), "the goal", &bandages)?;
    check_own(puzzle.start.clone(), "the start", &bandages)?;
    puzzle.rules = Permute::new(generators, bandages);
    let mut puzzle = puzzle.compile()?;
    puzzle.notes.extend(repeated_moves(&puzzle));
    Ok(puzzle)
}

fn check_own(board: Option<Board>, name: &str, bandages: &Bandages) -> Result<()> {
    board.map_or(Ok(()), |board| bandages.check_board(&board)).map_err(|error| error.about(name).map_span(|_| 0..0))
}

/// A remark on moves that do the same, since each multiplies the number of solutions.
fn repeated_moves(puzzle: &Definition) -> Option<String> {
    let (mut first_names, mut steps) = (FxHashMap::default(), puzzle.operators().iter().zip(&*puzzle.steps));
    let (first, second) = steps.find_map(|(operator, name)| Some((first_names.insert(operator, name)?, name)))?;
    Some(format!("{} does the same as {}, and solutions count both", quoted(second), quoted(first)))
}

impl RuleSet for Permute {
    fn id(&self) -> Rules {
        Rules::Permute
    }

    fn steps(&self, puzzle: &Definition) -> Vec<(String, Operator)> {
        let (twists, mut steps) = (puzzle.legend.twists_by_cell(), Vec::new());
        for generator @ Generator { name, transform, role, .. } in &self.generators {
            let operator = |transform: &Transform| self.bandages.guard(transform.to_operator(), generator);
            steps.extend(role.is_in_play().then(|| (name.clone(), operator(transform))));
            steps.extend(generator.inverse_name(&twists).map(|name| (name, operator(&transform.inverse(&twists)))));
        }
        steps
    }

    /// A move goes on with itself or its inverse.
    fn links(&self, _: &Definition, _: Metric) -> Result<Vec<Link>> {
        let links = |family: &Range<usize>| {
            vec![Link { enters: family.start as u64, leaves: family.start as u64 }; family.len()]
        };
        Ok(self.families.iter().flat_map(links).collect())
    }

    /// Each generator's powers: `M`, `M2`, …, `M2'`, `M'`.
    fn runs(&self, puzzle: &Definition, single: Task) -> Result<Task> {
        let (twists, mut powers, mut carries) = (&single.twists_by_cell, Vec::new(), 0u64);
        for (generator @ Generator { transform, .. }, family) in
            self.generators.iter().zip(&self.families).filter(|it| !it.1.is_empty())
        {
            let order = transform.order(twists);
            let step = &puzzle.operators()[family.start];
            let size = puzzle.cells() + step.guards.len() + step.clause_guards().count();
            carries = carries.saturating_add(order.saturating_mul(order.saturating_add(size as u64)));
            puzzle.check_carries(carries)?;
            let mut power = transform.clone();
            for exponent in 1..order as usize {
                let back = order as usize - exponent;
                let goes_back = family.len() == 2 && back < exponent;
                let steps = if goes_back { vec![family.start + 1; back] } else { vec![family.start; exponent] };
                powers.push((self.bandages.guard(power.to_operator(), generator), steps));
                power = power.then(transform, twists);
            }
        }
        Ok(single.of_runs(powers))
    }

    /// A power is one move, so the boards on its way need not be allowed.
    fn play_run(&self, puzzle: &Definition, run: &[usize], board: &mut [Piece], twists: &[u8]) -> bool {
        let is_free = run.first().is_none_or(|&step| puzzle.operators()[step].meets_clauses(|cell| board[cell]));
        run.iter().for_each(|&step| puzzle.operators()[step].play(board, twists));
        is_free && self.bandages.forbidden_cell(board).is_none()
    }

    fn check_board(&self, board: &Board) -> Result<()> {
        self.bandages.check_board(board)
    }

    fn after_new_goal(&self, mut puzzle: Definition) -> Result<Definition> {
        if self.bandages.is_empty() {
            return Ok(puzzle);
        }
        let bandages = self.bandages.renumbered(&puzzle.legend, puzzle.goal().is_none())?;
        check_own(puzzle.goal(), "the goal", &bandages)?;
        puzzle.legend = Arc::clone(bandages.legend());
        puzzle.rules = Self::new(self.generators.clone(), bandages);
        puzzle.compile()
    }

    fn write(&self, puzzle: &Definition) -> Vec<String> {
        [self.bandages.write(), sets::write(&puzzle.legend), moves::write(&self.generators, &puzzle.legend)].concat()
    }

    fn to_tws(&self, puzzle: &Definition) -> Result<String, String> {
        twisty::write_tws(puzzle, &self.generators, &self.bandages)
    }

    fn read_positions(&self, puzzle: &Definition, text: &str) -> Option<Vec<Result<Position>>> {
        twisty::read_positions(puzzle, text)
    }

    fn read_goal(&self, puzzle: &Definition, text: &str) -> Option<Result<(Goal, Arc<Legend>)>> {
        twisty::read_goal(puzzle, text)
    }

    fn with_moves(&self, mut puzzle: Definition, names: &[&str]) -> Result<Definition> {
        let (names, mut generators) = (choice::unbracketed(names.to_vec(), &self.generators), self.generators.clone());
        let mut bandages = self.bandages.clone();
        let named = names.iter().filter_map(|name| algorithm::resolve(name, &self.generators).ok());
        if named.into_iter().any(|(index, _)| effects::rotation_in(&generators[index]).is_some())
            && holding::has_centres(&puzzle)
        {
            holding::add_centres(&mut puzzle, &mut generators);
            bandages = bandages.renumbered(&puzzle.legend, false)?;
        }
        puzzle.rules = Self::new(choice::choose(&generators, &names, &puzzle.legend.twists_by_cell())?, bandages);
        Ok(puzzle)
    }

    fn size(&self) -> usize {
        self.generators.iter().map(|generator| generator.transform.source.len()).sum()
    }

    fn read_steps(&self, puzzle: &Definition, text: &str, board: &Board) -> Result<Vec<usize>> {
        let steps = self.spelt_steps(puzzle, text)?;
        self.check_steps(puzzle, board, &steps).map(|()| steps)
    }

    fn scramble(&self, puzzle: &Definition, text: &str, solved: Board) -> Result<Position> {
        // Moves that are out of play have no guards, so with those only the last board can be checked.
        if let Some(Ok(steps)) = (!self.bandages.is_empty()).then(|| self.spelt_steps(puzzle, text)) {
            self.check_steps(puzzle, &solved, &steps)?;
        }
        let position = scrambles::scramble(puzzle, &self.generators, text, solved)?;
        self.check_board(&position.board).map_err(|error| error.map_span(|_| 0..text.len())).map(|()| position)
    }

    fn effect(&self, puzzle: &Definition, text: &str) -> Option<[Transform; 2]> {
        effects::effect(&move_lists::unlisted(text), &self.generators, &puzzle.legend.twists_by_cell()).ok()
    }

    fn notation(&self, puzzle: &Definition, _: &Board, steps: &[usize]) -> Vec<String> {
        let Some(moves) = self.square_one() else {
            return puzzle.group_steps(steps).map(|run| self.spell(puzzle, run)).collect();
        };
        let power = |run: &[usize]| {
            let kind = moves.iter().position(|&index| self.families[index].contains(&run[0])).unwrap_or(0);
            (kind, run.iter().map(|&step| if step == self.families[moves[kind]].start { 1 } else { -1 }).sum())
        };
        square_one::write(&puzzle.group_steps(steps).map(power).collect::<Vec<_>>())
    }

    fn key(&self, _: &Definition, _: &Board) -> Option<&'static str> {
        self.square_one()
            .map(|_| "(1, -2) turns the top by 1 and the bottom back by 2, each as a move; / is the slice.")
    }

    fn presentation(&self, puzzle: &Definition) -> Presentation {
        Presentation {
            look: Look::of(&puzzle.shape),
            title: "A permutation puzzle",
            noun: "piece",
            rule: match puzzle.faces {
                Some(_) => "Each move turns some of the pieces.",
                None => "Each move takes pieces along its arrows.",
            },
            instructions: match self.generators.iter().all(|generator| generator.button.is_some()) {
                _ if puzzle.faces.is_some() => {
                    "Drag a sticker to turn its layer, and drag beside the puzzle to look round it."
                }
                true => "Tap the cells until the board looks like the goal.",
                false => "Drag the pieces or press the buttons until the board looks like the goal.",
            },
            counting: "Repeating a move is free.",
            needs: None,
        }
    }

    fn button(&self, step: usize) -> Option<Cell> {
        self.generators.iter().zip(&self.families).find(|(_, steps)| steps.start == step && !steps.is_empty())?.0.button
    }

    fn named_moves(&self) -> Vec<(String, Operator)> {
        let in_play = self.generators.iter().filter(|generator| generator.role.is_in_play());
        in_play.map(|generator| (generator.name.clone(), generator.transform.to_operator())).collect()
    }

    /// Each button makes the least power of its move that is allowed.
    fn gestures(&self, puzzle: &Definition, board: &Board) -> Vec<Vec<usize>> {
        let most = if puzzle.metric == Metric::Multi { MOST_REPEATS } else { 1 };
        let is_allowed = |run: &Vec<usize>| self.bandages.is_empty() || puzzle.play(board, run).is_ok();
        let least = |step: usize| (1..=most).map(|count| vec![step; count]).find(is_allowed);
        (0..puzzle.steps.len()).filter_map(least).collect()
    }

    fn handling(&self, _: &Definition, _: &Board, _: &[usize]) -> Option<Handling> {
        None
    }
}
