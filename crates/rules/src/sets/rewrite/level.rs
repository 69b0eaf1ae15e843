//! The rules, compiled for one board.

use std::sync::Arc;

use task::words::quoted;
use task::{Board, Goal, Lattice, Legend, Operator, Piece, Result, Shape, Tokens, View, Write};

use super::Rewrites;
use super::expansion::{Expansion, expand};
use super::goal::{Aim, split_xsb, xsb_mark};
use crate::definition::{EMPTY, Grid, GridRules, Posed, Visit, WALL};
use crate::{Definition, Handling, Look, Metric, Presentation, RuleSet, Rules, Sketch};

/// With more, levels are boards that the start can reach.
const MOST_SOLVED_CELLS: usize = 5_000_000;

#[derive(Debug)]
pub(super) struct Level {
    rules: Rewrites,
    pub shape: Arc<Shape>,
    names: Vec<String>,
    /// These, the start and the goal are on the cells that people see.
    pub moves: Vec<Vec<Write>>,
    start: Board,
    goal: Goal,
    can_walls_change: bool,
    tokens: Tokens,
    /// The kinds that the one piece which takes part in every move can be. Empty if there is no such piece.
    pub player: Vec<u16>,
    /// Whether it only goes up, down, left and right.
    is_steered: bool,
}

pub(super) fn pose(rules: &Rewrites, grid: &Grid) -> Result<Posed> {
    let xsb = matches!(rules.aim, Aim::Targets).then(|| split_xsb(grid)).transpose()?;
    let (pieces, aim) = xsb.as_ref().map_or((grid, &rules.aim), |(pieces, aim)| (pieces, aim));
    let (start, shape) = (pieces.board_with(rules.labels().chain(aim.wanted()).chain([WALL])), rules.shape_of(grid)?);
    let expansion = expand(&rules.rules, &start, &shape)?;
    let notes = notes(rules, aim, &start.legend, &expansion);
    let Expansion { names, moves, can_walls_change, lone, .. } = expansion;
    let goal = aim.goal(&start, can_walls_change)?;

    let is_in_all = |kind: &u16| moves.iter().all(|writes| writes.iter().any(|write| write.old.kind == *kind));
    let moves_itself =
        |kind: &u16| moves.iter().flatten().any(|write| write.old.kind == *kind && write.old != write.new);
    let player = lone.iter().copied().filter(moves_itself).find(is_in_all);
    // Other pieces are better left on the board, where the engine follows them beside the player.
    let lone = player.map_or(lone, |player| vec![player]);
    let named: Vec<u16> = rules.player.iter().filter_map(|label| Some(start.legend.piece(label)?.kind)).collect();
    let is_alone = start.cells.iter().filter(|piece| named.contains(&piece.kind)).count() == 1;
    let player = if is_alone { named } else { Vec::from_iter(player) };
    let (cells, shown) = (start.cells.len(), &start.legend);
    let tokens = Tokens::new(lone, &goal, cells, shown.kinds.len());

    let decoder = tokens.clone();
    let mut view = View::new(shown, Arc::new(move |cells| decoder.decode(cells)));
    if xsb.is_some() {
        let (legend, first) = (Arc::clone(shown), grid.labels.clone());
        view.xsb = Some(Arc::new(move |cell, piece| xsb_mark(legend.label(piece), &first[cell])));
    }
    let places = (0..if tokens.kinds().is_empty() { 0 } else { cells }).map(|cell| format!("@{cell}"));
    let labels = shown.kinds.iter().map(|kind| kind.label.clone()).chain(places);
    let legend = Legend { view: Some(view), ..Legend::plain(labels, vec![cells + tokens.kinds().len()]) };
    let (board, task_goal) = (Board { cells: tokens.encode(&start.cells), legend: legend.into() }, tokens.goal(&goal));
    let mut level = Level {
        rules: rules.clone(),
        shape,
        names,
        moves,
        start,
        goal,
        can_walls_change,
        tokens,
        player,
        is_steered: false,
    };
    let is_straight = |(from, to)| matches!(level.shape.direction(from, to), (0, far) | (far, 0) if far != 0);
    level.is_steered = !level.player.is_empty()
        && level.shape.lattice == Lattice::Square
        && (0..level.moves.len()).map(|step| level.ends(step)).all(is_straight);
    Ok(Posed { rules: Arc::new(level), start: board, goal: task_goal, notes })
}

fn notes(rules: &Rewrites, aim: &Aim, legend: &Legend, expansion: &Expansion) -> Vec<String> {
    let is_missing = |label: &&str| legend.piece(label).is_some_and(|it| !expansion.is_available[usize::from(it.kind)]);
    let nothing_makes = |label: &str| format!("{}, which the start does not have and no move makes", quoted(label));
    let mut notes = Vec::new();
    for (rule, _) in rules.rules.iter().zip(&expansion.is_used).filter(|(_, is_used)| !**is_used) {
        let plain = rule.from.marks.iter().map(String::as_str).filter(|&mark| mark != WALL);
        let why = match plain.filter(|mark| rule.variables.iter().all(|it| it.0 != *mark)).find(is_missing) {
            Some(label) => format!("it needs {}", nothing_makes(label)),
            None => "there is no place on the start where it would change anything".into(),
        };
        notes.push(format!("the move {} can never apply: {why}", quoted(&rule.name)));
    }
    notes.extend(
        aim.wanted().into_iter().find(is_missing).map(|label| format!("the goal needs {}", nothing_makes(label))),
    );
    notes
}

impl Level {
    /// What the goal asks of each cell, and the walls that stay.
    fn picture(&self) -> Option<Vec<Option<Piece>>> {
        let Goal::Pattern(wanted) = &self.goal else { return None };
        let wall = self.start.legend.piece(WALL).filter(|_| !self.can_walls_change);
        Some(
            wanted
                .iter()
                .zip(&self.start.cells)
                .map(|(wanted, &piece)| wanted.or(wall.filter(|&it| it == piece)))
                .collect(),
        )
    }
}

impl RuleSet for Level {
    fn id(&self) -> Rules {
        Rules::Rewrite
    }

    fn steps(&self, _: &Definition) -> Vec<(String, Operator)> {
        self.names.iter().cloned().zip(self.moves.iter().map(|writes| self.tokens.operator(writes))).collect()
    }

    fn metrics(&self) -> &'static [Metric] {
        &[Metric::Single]
    }

    fn grid(&self) -> Option<&dyn GridRules> {
        Some(&self.rules)
    }

    fn with_moves(&self, mut puzzle: Definition, names: &[&str]) -> Result<Definition> {
        let posed = self.rules.with_moves(names)?.pose(&Grid::of(puzzle.start.as_ref().unwrap_or(&self.start)))?;
        puzzle.notes = posed.notes.clone();
        puzzle.with_posed(posed)
    }

    fn shape(&self) -> Option<Arc<Shape>> {
        Some(Arc::clone(&self.shape))
    }

    /// Where the moves only rearrange the pieces, those that the goal does not place may stand anywhere.
    fn solved_boards(&self, _: &Definition, visit: &mut Visit) -> Result<bool> {
        let only_rearranges =
            |writes: &Vec<Write>| writes.iter().all(|write| task::is_conserved(write.old.kind, writes));
        let goal = self.picture().map(Goal::Pattern).filter(|goal| goal.is_made_of(&self.start.cells));
        let boards = goal.filter(|_| self.moves.iter().all(only_rearranges)).and_then(|goal| {
            goal.boards(&self.start.cells, &self.start.legend, MOST_SOLVED_CELLS / self.start.cells.len())
        });
        boards.iter().flatten().try_for_each(|board| visit(Some(&self.tokens.encode(board))))?;
        Ok(boards.is_some())
    }

    fn write(&self, _: &Definition) -> Vec<String> {
        self.rules.write()
    }

    fn read_steps(&self, puzzle: &Definition, text: &str, board: &Board) -> Result<Vec<usize>> {
        crate::from_to::play_words(puzzle, text, board, |word, board| self.read_move(puzzle, word, board))
    }

    fn notation(&self, puzzle: &Definition, board: &Board, steps: &[usize]) -> Vec<String> {
        self.letters(puzzle, board, steps).unwrap_or_else(|| puzzle.step_names(steps))
    }

    fn join(&self, words: &[String]) -> String {
        words.join(if words.iter().all(|word| word.len() == 1) { "" } else { " " })
    }

    fn key(&self, _: &Definition, _: &Board) -> Option<&'static str> {
        Some(match self.has_player() {
            true => "l, u, r and d are the way that the player goes. A capital moves or changes something else too.",
            false => "A move is NAME@CELL:DIRECTION, where CELL has the first mark of the pattern.",
        })
    }

    fn presentation(&self, _: &Definition) -> Presentation {
        let instructions = match (self.has_player(), &self.rules.aim) {
            (true, Aim::Targets) => "Swipe, or use the arrow keys. Push a box onto every target.",
            (true, _) => "Swipe, or use the arrow keys.",
            _ => "Tap a piece, and then where it goes.",
        };
        Presentation {
            look: Look::of(&self.shape),
            title: "Rewriting rules",
            noun: "piece",
            rule: "A move finds a pattern on the board, and writes another there.",
            instructions,
            counting: "",
            needs: None,
        }
    }

    fn goal_picture(&self, _: &Definition) -> Option<Vec<Option<Piece>>> {
        self.picture()
    }

    fn aim(&self, puzzle: &Definition) -> Option<String> {
        self.rules.aim.in_words(|label| {
            let style = puzzle.styles.iter().find(|style| style.piece == label);
            let name = style.and_then(|style| style.name.clone().or(style.emoji.clone()));
            name.unwrap_or_else(|| if label == EMPTY { "empty cell" } else { label }.into())
        })
    }

    fn patterns(&self) -> Vec<Sketch> {
        self.rules.rules.iter().map(super::Rule::sketch).collect()
    }

    fn has_player(&self) -> bool {
        self.is_steered
    }

    /// Moves that do the same, such as a swap seen from either end, are offered once from each end.
    fn gestures(&self, puzzle: &Definition, board: &Board) -> Vec<Vec<usize>> {
        let mut met = rustc_hash::FxHashSet::default();
        let is_new = |&step: &usize| met.insert((self.ends(step), puzzle.after(board, &[step]).cells));
        puzzle.legal_steps(&board.cells).filter(is_new).map(|step| vec![step]).collect()
    }

    fn handling(&self, _: &Definition, _: &Board, steps: &[usize]) -> Option<Handling> {
        let ends = self.ends(*steps.first()?);
        Some(Handling { ends, grips: vec![ends.0], drops: vec![ends.1] })
    }
}
