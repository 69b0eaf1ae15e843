//! The engine's evidence in words.

use engine::search::{Evidence, Fault, Freedom, Obstruction, Stranding};
use rules::Definition;
use task::words::{counted, grouped, listed, quoted};
use task::{Cell, Goal, HOLE, Piece};

pub fn reason(evidence: &Evidence, puzzle: &Definition) -> String {
    match evidence {
        Evidence::SolvedAlready => "it is solved already".into(),
        Evidence::InGroup(freedom, name) => in_group(*freedom, name.as_deref()),
        Evidence::Solution { steps, .. } if puzzle.rules.is_solitaire() => {
            format!("a search found a solution of {}", counted(steps, "jump"))
        }
        Evidence::Solution { length, .. } => format!("a search found a solution of {}", counted(length, "move")),
        Evidence::NoMove => match puzzle.presentation().needs {
            Some(needs) => format!("no piece can move: that takes {needs}"),
            None => "no piece can move".into(),
        },
        Evidence::GoalOutOfReach => "the pieces that the goal names cannot all get to their cells".into(),
        Evidence::HolesOutOfReach => "the holes can never get to where the goal has them".into(),
        Evidence::PatternUnsolvable => "some of the pieces cannot get to their places, wherever the others go".into(),
        Evidence::NotInGroup(obstruction) => {
            let reason = Teller { puzzle, noun: puzzle.presentation().noun, obstruction }.fault();
            match obstruction.goals {
                1 => reason,
                goals => {
                    format!("none of the {} boards that fit the goal can be reached. For one, {reason}", grouped(goals))
                }
            }
        }
        // Such a kind stands for the place of a piece.
        Evidence::Stuck(kind, _) | Evidence::TooFew { kind, .. }
            if usize::from(*kind) >= puzzle.legend.shown().kinds.len() =>
        {
            reason(&Evidence::GoalOutOfReach, puzzle)
        }
        Evidence::Stuck(kind, cells) => match cells[..] {
            [cell] => format!("the {} on cell {cell} can never reach a target", noun(puzzle, *kind)),
            _ => format!(
                "the pieces on cells {} are in each other's way, and can never all reach targets",
                listed(cells)
            ),
        },
        Evidence::TooFew { kind, wanted, copies } => {
            format!(
                "the goal wants a {} on {}, but the board has {copies}, and no move makes one",
                noun(puzzle, *kind),
                counted(wanted, "cell")
            )
        }
        Evidence::Sum => "some set of the moves, made in any order, solves it".into(),
        Evidence::NoSum(boards) => {
            format!("no set of the moves solves it: only 1 in {} such boards can be solved", grouped(boards))
        }
        Evidence::TooFewPegs => "the goal has more pegs than the start".into(),
        Evidence::PositionClass => {
            let what = if puzzle.goal == Goal::ONE_PEG { "no single peg is" } else { "the goal is not" };
            format!("{what} in the position class of the start, which jumps never change")
        }
        Evidence::Exhausted => "a complete search found no way to the goal".into(),
    }
}

/// What the file calls a piece, or else its label.
fn noun(puzzle: &Definition, kind: u16) -> String {
    let label = puzzle.legend.label(Piece::plain(kind));
    let name = puzzle.styles.iter().find(|style| style.piece == label).and_then(|style| style.name.clone());
    name.unwrap_or_else(|| format!("piece {}", quoted(label)))
}

fn in_group(freedom: Freedom, name: Option<&str>) -> String {
    let name = name.map_or(String::new(), |name| format!(" (the group is {name})"));
    let rest = match freedom {
        Freedom::None => return "the pieces are in the right order, and only need to slide".into(),
        Freedom::Some => return format!("the rearrangement that it needs is one that the moves can make{name}"),
        Freedom::Any => "they can be put in any order",
        Freedom::ButForParityAndTwists => "the parities and twists are right, and nothing else matters",
        Freedom::ButForParity => "the parity is right, and nothing else matters",
    };
    format!("each piece can get to its place, and {rest}{name}")
}

struct Teller<'a> {
    puzzle: &'a Definition,
    noun: &'static str,
    obstruction: &'a Obstruction,
}

impl Teller<'_> {
    fn label(&self, kind: u16) -> String {
        let label = self.puzzle.legend.kinds.get(usize::from(kind)).map_or("?", |kind| &kind.label);
        if label.len() < 8 && label.chars().all(char::is_alphanumeric) { label.into() } else { quoted(label) }
    }

    fn set(&self, cell: Cell) -> &task::Set {
        &self.puzzle.legend.sets[self.puzzle.legend.set_of(cell)]
    }

    /// What the pieces of a cell's set are called.
    fn pieces_like(&self, cell: Cell) -> String {
        let name = &self.set(cell).name;
        if name.is_empty() { format!("{}s", self.noun) } else { name.to_lowercase() }
    }

    /// The pieces of one orbit. What holds for them need not hold for the rest of their set.
    fn pieces_of(&self, cells: &[Cell]) -> String {
        let pieces = self.pieces_like(cells[0]);
        match cells.len() {
            count if count == self.set(cells[0]).cells.len() => pieces,
            _ => format!("{pieces} {}", self.on(cells)),
        }
    }

    /// A cuber's name for a cell, like `URF`, if no other cell has that name.
    fn name(&self, cell: Cell) -> Option<String> {
        let faces = self.puzzle.faces.as_ref()?;
        let name = faces.spell(&faces.homes[cell].2);
        (faces.homes.iter().filter(|home| faces.spell(&home.2) == name).count() == 1).then_some(name)
    }

    fn on(&self, cells: &[Cell]) -> String {
        match cells.iter().map(|&cell| self.name(cell)).collect::<Option<Vec<_>>>() {
            Some(names) => format!("at {}", listed(names)),
            None => format!("on cell{} {}", if cells.len() == 1 { "" } else { "s" }, listed(cells)),
        }
    }

    fn turned(&self, cell: Cell) -> &'static str {
        if self.set(cell).twists == 2 { "flipped" } else { "twisted" }
    }

    fn holes(&self) -> usize {
        self.obstruction.board.iter().filter(|&&piece| piece == HOLE).count()
    }

    fn fault(&self) -> String {
        let (noun, Obstruction { fault, board, goal, .. }) = (self.noun, self.obstruction);
        let wrong: Vec<Cell> = (0..board.len()).filter(|&cell| board[cell] != goal[cell]).collect();
        let label = |piece: Piece| self.label(piece.kind);
        let labels = |kinds: &[u16]| listed(kinds.iter().map(|&kind| self.label(kind)));
        if let Some(reason) = self.puzzle.faces.as_ref().and_then(|faces| self.for_cubers(faces, &wrong)) {
            return reason;
        }
        match (fault, &wrong[..]) {
            (&Fault::Surplus(kind, cell), _) => format!(
                "cell {cell} is in a part of the board that no {noun} can enter or leave, and that part has more of {} than the goal has there",
                self.label(kind)
            ),
            (&Fault::Stranded(kind, ends, why), _) => self.stranded(&self.label(kind), ends, why),
            (&Fault::Unturned(cell), _) => format!("{noun} {} is twisted, and no move turns it", label(board[cell])),
            (_, &[cell]) => format!(
                "one of the {} is {}, {} on cell {cell}, and no moves turn it back alone",
                self.pieces_like(cell),
                self.turned(cell),
                label(board[cell])
            ),
            (Fault::Parity(_), &[a, b]) if board[a].kind != goal[a].kind && ![board[a], board[b]].contains(&HOLE) => {
                format!("{noun}s {} and {} are swapped: odd parity", label(goal[a]), label(goal[b]))
            }
            (Fault::Parity(cells), _) => {
                format!("odd parity: at best, the moves leave two {} swapped", self.pieces_like(cells[0]))
            }
            (Fault::Twist(cells), _) => format!(
                "the twists of the {} do not add up: one would have to be {} alone",
                self.pieces_of(cells),
                self.turned(cells[0])
            ),
            (Fault::Tied(cells), _) => format!(
                "the {} can be put right, but only by leaving two other pieces swapped, or one twisted",
                self.pieces_of(cells)
            ),
            (Fault::Orbit(cells), _) => self.orbit(cells, &wrong),
            (Fault::Ring(kinds), _) => {
                format!("{noun}s {} can only go round their ring, and their order round it is wrong", labels(kinds))
            }
            (Fault::Wilson(kinds), _) => format!(
                "this is Wilson's exceptional graph: only 120 of the 720 orders of {noun}s {} can be made, and this is not one",
                labels(kinds)
            ),
            (Fault::Other(order), _) => format!(
                "the moves can rearrange the {noun}s in only {}, and none is the one that is needed",
                counted(order, "way")
            ),
        }
    }

    /// Where the places have names, and it is plain which way round is clockwise.
    fn for_cubers(&self, faces: &rules::Faces, wrong: &[Cell]) -> Option<String> {
        let Obstruction { fault, board, goal, .. } = self.obstruction;
        let place = |cell: Cell| faces.spell(&faces.homes[cell].2);
        let turned = |cells: &[Cell]| {
            let (twists, sum) = (usize::from(self.set(cells[0]).twists), |board: &[Piece]| {
                cells.iter().map(|&it| usize::from(board[it].twist)).sum::<usize>()
            });
            match (twists, (sum(board) + sum(goal) * (twists - 1)) % twists) {
                (3, 1) => "twisted clockwise",
                (3, 2) => "twisted anticlockwise",
                _ => self.turned(cells[0]),
            }
        };
        Some(match (fault, wrong) {
            (_, &[cell]) => format!(
                "the {} at {} is {}, and no moves turn it back alone",
                self.puzzle.noun_on(cell),
                place(cell),
                turned(wrong)
            ),
            (Fault::Twist(cells), _) => format!(
                "one {0} is {1}. Which one cannot be told in a scramble: turning back any {0}, such as the one at {2}, mends it",
                self.puzzle.noun_on(cells[0]),
                turned(cells),
                place(cells[0])
            ),
            (Fault::Parity(_) | Fault::Tied(_), &[a, b]) if board[a].kind != goal[a].kind => {
                format!(
                    "the {} at {} and {} are swapped, and no moves swap two alone",
                    self.pieces_like(a),
                    place(a),
                    place(b)
                )
            }
            _ => return None,
        })
    }

    fn orbit(&self, cells: &[Cell], wrong: &[Cell]) -> String {
        let (pieces, few): (_, Vec<_>) =
            (self.pieces_like(cells[0]), wrong.iter().copied().filter(|cell| cells.contains(cell)).collect());
        match few.len() {
            1..=8 if self.holes() == 0 && few.len() == wrong.len() => format!(
                "only the {pieces} {} are wrong, and no sequence of moves mends those and leaves the others in place",
                self.on(&few)
            ),
            _ => format!(
                "no sequence of moves solves all the {}, whatever happens to the other pieces",
                self.pieces_of(cells)
            ),
        }
    }

    fn stranded(&self, label: &str, [from, to]: [Cell; 2], why: Stranding) -> String {
        let noun = self.noun;
        let never = format!("{noun} {label} can never be on cell {to} while the holes are where the goal has them");
        match why {
            Stranding::Bridge(cut) => format!(
                "with {}, {noun} {label} cannot pass the others at the bridge at cell {cut}, on its way from cell {from} to cell {to}",
                counted(self.holes(), "hole")
            ),
            Stranding::TightCorner(corner) => format!("{never}: cell {corner} is a tight corner"),
            Stranding::Holes => never,
            Stranding::NoWay => {
                let [start, end] = [from, to].map(|cell| self.name(cell).unwrap_or_else(|| format!("cell {cell}")));
                match self.puzzle.legend.sets.len() {
                    1 => format!("no moves take {noun} {label} from {start} to {end}"),
                    _ => {
                        format!("no moves take {noun} {label} of the {} from {start} to {end}", self.pieces_like(from))
                    }
                }
            }
        }
    }
}
