//! The `export` command: the state graph, written as it is found.

use clap::{Args, ValueEnum};

use super::Exit;
use super::arguments::Question;
use super::inputs::for_each_board;
use super::output::{Done, Output};
use super::tables::csv_field;
use crate::answers::roots::Roots;
use crate::error::printable;
use crate::machine::Budget;
use crate::model::{Game, HOLE};
use crate::report::escape;
use crate::structure::Survey;
use crate::sweep::StateGraph;
use crate::words::{bytes, roughly};
use crate::{Board, Error, Puzzle, Rules};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// For Graphviz
    Dot,
    /// For NetworkX, Gephi and yEd
    Graphml,
    /// A row for each move
    Csv,
    /// The text of Karpman and Roldán's script for hexagonal puzzles
    Slidehex,
}

#[derive(Args)]
pub(super) struct Arguments {
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Dot)]
    format: Format,
    /// Leave out the boards past this depth
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    #[command(flatten)]
    question: Question,
}

struct Export<'a> {
    puzzle: &'a Puzzle,
    /// Some board with the right legend.
    model: &'a Board,
    game: &'a Game,
    graph: StateGraph<'a>,
    /// Whether the sweep plays backwards from the goal, so that its moves are the arcs reversed.
    is_backwards: bool,
    most_depth: usize,
    budget: &'a Budget,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Done<Exit> {
    if output.is_json || arguments.question.boards.is_some() {
        return Err(Error::input("`export` writes one graph, in a format of its own")
            .with_help("choose one with `--format`, and leave out `--json` and `--boards`")
            .into());
    }
    for_each_board(&arguments.question, output, |job, output| {
        let (puzzle, budget) = (&**job.puzzle, &Budget::new(&job.watch.limits));
        let Roots { model, boards: roots, are_goals } = Roots::new(puzzle, job.board, budget)?;
        let game = puzzle.game(&model.legend)?;
        let is_backwards = are_goals && !game.is_reversible;
        let game = if is_backwards { game.reversed() } else { game };
        let boards = if arguments.max_depth.is_some() || puzzle.rules == Rules::Jump {
            0.0
        } else {
            Survey::new(&game, &roots).least
        };
        if boards * (6 * puzzle.cells() + 12) as f64 > budget.memory as f64 {
            let message = format!(
                "this graph has at least {} boards, which do not fit in {}",
                roughly(boards),
                bytes(budget.memory as f64)
            );
            return Err(Error::limit(message).with_help("export the first layers with `--max-depth N`").into());
        }
        let (graph, most_depth) = (StateGraph::new(&game, &roots), arguments.max_depth.unwrap_or(usize::MAX));
        let mut export = Export { puzzle, model: &model, game: &game, graph, is_backwards, most_depth, budget };
        job.watch.during(|| {
            if arguments.format == Format::Slidehex {
                export.slidehex(output)
            } else {
                export.stream(arguments.format, output)
            }
        })?;
        Ok(Exit::Answered)
    })
}

/// Within quotes, in a label, where a backslash would start an escape and `&` an entity.
fn dot_text(text: &str) -> String {
    printable(text.chars()).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

impl Export<'_> {
    fn board(&self, number: usize) -> Board {
        self.model.with_cells(self.graph.board(number).to_vec())
    }

    fn stream(&mut self, format: Format, output: &mut Output) -> Done {
        // A slide and its reverse are one edge. Named moves and jumps are arcs.
        let (is_directed, name) = (!self.puzzle.rules.slides(), self.puzzle.name().unwrap_or("puzzle"));
        match format {
            Format::Dot => output.line(format_args!("{}graph {{\n  label=\"{}\";\n  node [shape=box];", if is_directed { "di" } else { "" }, dot_text(name))),
            Format::Graphml => output.line(format_args!(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n\
                 <key id=\"name\" for=\"graph\" attr.name=\"name\" attr.type=\"string\"/>\n\
                 <key id=\"board\" for=\"node\" attr.name=\"board\" attr.type=\"string\"/>\n\
                 <key id=\"depth\" for=\"node\" attr.name=\"depth\" attr.type=\"int\"/>\n\
                 <key id=\"move\" for=\"edge\" attr.name=\"move\" attr.type=\"string\"/>\n\
                 <graph edgedefault=\"{}directed\">\n<data key=\"name\">{}</data>",
                if is_directed { "" } else { "un" },
                escape(name)
            )),
            _ => output.line("source,target,move,source_depth,target_depth,source_board,target_board"),
        }?;
        let (mut number, mut written) = (0, 0);
        while number < self.graph.len() {
            let turns = self.graph.follow(number, self.most_depth, self.budget)?;
            for new in std::mem::replace(&mut written, self.graph.len())..written {
                self.node(new, format, output)?;
            }
            if turns.is_empty() && format == Format::Csv && self.graph.depth(number) == 0 {
                output.line(format_args!("{number},,,0,,{},", csv_field(&self.board(number).to_string())))?;
            }
            for (turn, other) in turns.into_iter().filter(|&(_, other)| is_directed || other > number) {
                let steps = self.puzzle.step_names(&self.game.single_steps(&turn)).join(" ");
                self.edge(if self.is_backwards { [other, number] } else { [number, other] }, &steps, format, output)?;
            }
            number += 1;
        }
        match format {
            Format::Dot => output.line("}"),
            Format::Graphml => output.line("</graph>\n</graphml>"),
            _ => Ok(()),
        }
    }

    fn node(&self, number: usize, format: Format, output: &mut Output) -> Done {
        let (board, depth) = (|| self.board(number).to_string(), self.graph.depth(number));
        match format {
            Format::Dot => output.line(format_args!(
                "  {number} [label=\"{}\", depth={depth}];",
                dot_text(&board()).replace('/', "\\n")
            )),
            Format::Graphml => output.line(format_args!(
                "<node id=\"{number}\"><data key=\"board\">{}</data><data key=\"depth\">{depth}</data></node>",
                escape(&board())
            )),
            _ => Ok(()),
        }
    }

    fn edge(&self, [source, target]: [usize; 2], steps: &str, format: Format, output: &mut Output) -> Done {
        let arrow = if self.puzzle.rules.slides() { "--" } else { "->" };
        match format {
            Format::Dot => output.line(format_args!("  {source} {arrow} {target} [label=\"{}\"];", dot_text(steps))),
            Format::Graphml => output.line(format_args!(
                "<edge source=\"{source}\" target=\"{target}\"><data key=\"move\">{}</data></edge>",
                escape(steps)
            )),
            _ => {
                let ([from, to], [first, second]) = (
                    [source, target].map(|number| self.graph.depth(number)),
                    [source, target].map(|number| csv_field(&self.board(number).to_string())),
                );
                output.line(format_args!("{source},{target},{},{from},{to},{first},{second}", csv_field(steps)))
            }
        }
    }

    /// It starts with the number of boards, so they are all found first.
    fn slidehex(&mut self, output: &mut Output) -> Done {
        let mut count = 0;
        while count < self.graph.len() {
            self.graph.follow(count, self.most_depth, self.budget)?;
            count += 1;
        }
        let (name, holes) = (printable(self.puzzle.name().unwrap_or_default().chars()), self.model.count(HOLE));
        output.line(format_args!("board: {name}\nholes: {holes}\nWe found a sample component with {count} configurations \n\nconfigurations found:"))?;
        for number in 0..count {
            output.line(format_args!("Configuration {number}: ({})", self.board(number).pieces().join(", ")))?;
        }
        output.line("\nRelations in the graph:")?;
        for number in 0..count {
            let others: Vec<usize> =
                self.graph.follow(number, self.most_depth, self.budget)?.into_iter().map(|(_, other)| other).collect();
            output.line(format_args!("{number}: {others:?}"))?;
        }
        Ok(())
    }
}
