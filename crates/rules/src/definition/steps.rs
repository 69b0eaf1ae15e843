//! A puzzle's single steps, its tasks, and games played by the plain rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use task::words::{grouped, listed};
use task::{Board, Error, Legend, Operator, Piece, Result, Setting, Statement, Task, Transform, group_steps};

use super::{Definition, Metric};

/// Bounds the cells named by all the moves of a metric together.
const MOST_CARRIES: u64 = 4_000_000;

impl Definition {
    /// Works out the steps. Call it whenever the rule set or the shape changes.
    pub fn compile(mut self) -> Result<Self> {
        let (names, operators): (Vec<_>, Vec<_>) = self.rules.steps(&self).into_iter().unzip();
        let single = Task::new(operators, &self.legend);
        self.single = if self.rules.grid().is_some() { single.simple(None) } else { single };
        self.steps = names.into();
        let metric = self.metric;
        self.with_metric(metric)
    }

    pub fn with_metric(mut self, metric: Metric) -> Result<Self> {
        if !self.rules.metrics().contains(&metric) {
            return Err(Error::input(format!("`{}` puzzles have no `{metric}` metric", self.rules.id()))
                .with_help(format!("the choices are {}", listed(self.rules.metrics()))));
        }
        self.links = (metric != Metric::Single).then(|| self.rules.links(&self, metric)).transpose()?.map(Arc::from);
        self.alternatives = self.alternatives.iter().map(|it| it.clone().with_metric(metric)).collect::<Result<_>>()?;
        if metric != self.metric {
            (self.metric, self.source) = (metric, None);
        }
        Ok(self)
    }

    /// What each single step does.
    pub fn operators(&self) -> &[Operator] {
        &self.single.operators
    }

    /// The task of single steps, whatever the metric, for boards with the pieces of `legend`.
    pub fn single_task(&self, legend: &Legend) -> Task {
        self.single.with_legend(legend)
    }

    /// The task in the puzzle's metric, for boards with the pieces of `legend`.
    pub fn task(&self, legend: &Legend) -> Result<Task> {
        let single = self.single_task(legend);
        if self.metric == Metric::Single { Ok(single) } else { self.rules.runs(self, single) }
    }

    /// The task in which a player chooses: that of the metric, but the steps of a chain are chosen singly.
    pub fn unchained_task(&self, legend: &Legend) -> Result<Task> {
        let task = if self.rules.is_solitaire() { self.single_task(legend) } else { self.task(legend)? };
        Ok(if task.is_chained() { self.single_task(legend) } else { task })
    }

    pub fn statement(&self, legend: &Arc<Legend>) -> Result<Statement> {
        Ok(Statement {
            task: self.task(legend)?,
            single: self.single_task(legend),
            links: self.links.clone(),
            goal: self.goal.clone(),
            legend: Arc::clone(legend),
            is_solitaire: self.rules.is_solitaire(),
            shape: Arc::clone(&self.shape),
        })
    }

    /// Single steps, grouped into what costs 1 in the metric.
    pub fn group_steps<'a>(&self, steps: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
        group_steps(self.links.as_deref(), steps)
    }

    pub fn legal_steps(&self, board: &[Piece]) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|&step| self.operators()[step].is_legal(board))
    }

    pub fn step_names(&self, steps: &[usize]) -> Vec<String> {
        steps.iter().map(|&step| self.steps[step].clone()).collect()
    }

    /// The steps that an answer for `board` names. Where several steps have one name, it is the one that is legal.
    pub fn steps_named(&self, board: &Board, names: &[String]) -> Vec<usize> {
        let mut numbers: FxHashMap<&String, Vec<usize>> = FxHashMap::default();
        self.steps.iter().zip(0..).for_each(|(name, step)| numbers.entry(name).or_default().push(step));
        let (mut cells, twists) = (board.cells.clone(), board.legend.twists_by_kind());
        let step = |name: &String| {
            let steps = numbers.get(name)?;
            let step = *steps.iter().find(|&&step| steps.len() == 1 || self.operators()[step].is_legal(&cells))?;
            self.operators()[step].play(&mut cells, &twists);
            Some(step)
        };
        names.iter().map_while(step).collect()
    }

    /// The steps that undo `steps`, if each can be undone.
    pub fn undoing(&self, steps: &[usize]) -> Option<Vec<usize>> {
        let (operators, twists) = (self.operators(), self.legend.twists_by_cell());
        let numbers: FxHashMap<_, _> = operators.iter().map(|it| it.clone().sorted()).zip(0..).collect();
        let undoing: Vec<_> = operators.iter().map(|it| numbers.get(&it.reversed(&twists).sorted())).collect();
        let undo = |run: &[usize]| {
            // A half turn undoes itself, and is written so.
            let twice = Transform::of_operator(&operators[run[0]], twists.len()).power(2 * run.len() as i64, &twists);
            let is_half = run.len() > 1 && twice == Transform::identity(twists.len());
            undoing[run[0]].map(|&step| vec![if is_half { run[0] } else { step }; run.len()])
        };
        Some(steps.chunk_by(|a, b| a == b).rev().map(undo).collect::<Option<Vec<_>>>()?.concat())
    }

    /// Plays single steps for as long as they are legal, and says whether all were.
    pub fn play_steps(&self, steps: &[usize], board: &mut [Piece], twists: &[u8]) -> bool {
        let play = |operator: &Operator| operator.is_legal(board).then(|| operator.play(board, twists));
        steps.iter().map(|&step| &self.operators()[step]).try_for_each(play).is_some()
    }

    /// The board after `steps`, or else the number of the first move of the metric that is against the rules.
    pub fn play(&self, board: &Board, steps: &[usize]) -> Result<Board, usize> {
        let (mut after, twists) = (board.clone(), board.legend.twists_by_kind());
        match self.group_steps(steps).position(|run| !self.rules.play_run(self, run, &mut after.cells, &twists)) {
            Some(index) => Err(index + 1),
            None => Ok(after),
        }
    }

    /// The board after some steps, which must be legal.
    pub fn after(&self, board: &Board, steps: &[usize]) -> Board {
        let (mut board, twists) = (board.clone(), board.legend.twists_by_kind());
        steps.iter().for_each(|&step| self.operators()[step].play(&mut board.cells, &twists));
        board
    }

    /// `board`, and the board after each move of the metric that `steps` make.
    pub fn boards_along(&self, board: &Board, steps: &[usize]) -> impl Iterator<Item = Board> {
        let mut moves = self.group_steps(steps);
        std::iter::successors(Some(board.clone()), move |board| Some(self.after(board, moves.next()?)))
    }

    /// The names of `steps`, once the plain rules confirm that they lead from `board` to one that `accepts`.
    pub fn confirm(&self, board: &Board, steps: &[usize], accepts: impl Fn(&[Piece]) -> bool) -> Result<Vec<String>> {
        if self.play(board, steps).is_ok_and(|end| accepts(&end.cells)) {
            return Ok(self.step_names(steps));
        }
        Err(Error::system("a solution failed its replay, so it is withheld")
            .with_help("this is a fault in movespace or in the machine's memory; please report it"))
    }

    /// Refuses a metric whose moves have named so many cells.
    pub fn check_carries(&self, carries: u64) -> Result<()> {
        if carries <= MOST_CARRIES {
            return Ok(());
        }
        let (metric, most) = (self.metric, grouped(MOST_CARRIES));
        Err(Error::limit(format!("the moves of the `{metric}` metric would name more than {most} cells"))
            .with_advice("use {}", [Setting::SingleMetric]))
    }
}
