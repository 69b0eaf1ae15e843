//! A census that keeps its levels in files: what it needs, where it resumes, and what it leaves.

use std::sync::Arc;

use engine::search::symmetries_for_speed;
use engine::structure::Survey;
use engine::sweep::{Bands, Buckets, Expander, Filter, Keys, Layout, Plan, SavedStore, Shelf, fingerprint, sweep};
use task::words::{bytes, counted, quoted};
use task::{Error, Piece, Rearranging, Result, Setting};

use super::needs::Needs;
use super::run::Run;

impl Run<'_> {
    pub(super) fn uses_files(&self) -> bool {
        (self.options.work_dir.is_some() || self.options.team.size() > 1) && !self.options.paths
    }

    /// All that the table depends on.
    pub(super) fn question(&self) -> u64 {
        let (task, options) = (&self.task, self.options);
        let (cells, goal) = (task.cells(), &self.puzzle.goal);
        let mut words = vec![cells as u64, task.is_chained().into(), options.up_to_symmetry.into()];
        words.extend(task.fingerprint());
        words.extend(self.roots.iter().flatten().map(|piece| piece.fingerprint()));
        // Here the goal decides which boards win and which symmetries count.
        if task.rearranging().is_none() {
            words.extend(goal.pattern(cells).iter().map(|wanted| wanted.map_or(1, Piece::fingerprint)));
            words.push(options.winning.into());
            words.extend(goal.fingerprint());
            words.extend(task.ending.as_ref().map(|_| 1));
        }
        // The sweep keeps to what the model can reach.
        if self.reach.is_some() {
            words.extend(self.model.cells.iter().map(|piece| piece.fingerprint()));
        }
        fingerprint(words)
    }

    /// `None` if the folder already has the whole answer, which is then the census.
    pub(super) fn open_shelf(&mut self) -> Result<Option<Shelf>> {
        let mut shelf = Shelf::open(self.options.work_dir.as_deref(), self.options.team.clone())?;
        let (question, symmetry, folder) = (self.question(), self.budget.uses_symmetry(), shelf.path());
        let record = &mut shelf.record;
        if record.depths.is_empty() {
            (record.puzzle, record.question) = (self.puzzle.name().unwrap_or("a puzzle with no name").into(), question);
            record.symmetry = symmetry;
            return Ok(Some(shelf));
        }
        if record.question != question {
            return Err(Error::input(format!(
                "{} holds the census of another puzzle or question: {}",
                folder.display(),
                quoted(&record.puzzle)
            ))
            .with_help("name another folder, or remove that one"));
        }
        let wanted = self.options.max_depth.map_or(usize::MAX, |depth| depth.saturating_add(1));
        if record.hardest.is_none() && record.depths.len() <= wanted {
            if record.symmetry == symmetry {
                return Ok(Some(shelf));
            }
            let (switch, setting) =
                if record.symmetry { ("on", Setting::SymmetryOn) } else { ("off", Setting::SymmetryOff) };
            return Err(Error::input(format!("the census in {} was begun with symmetry {switch}", folder.display()))
                .with_advice("go on with {}, or name another folder", [setting]));
        }
        self.budget.note(&format!("the table was already in {}", folder.display()));
        let fits = |cells: &&Vec<(u16, u8)>| {
            cells.len() == self.task.cells()
                && cells.iter().all(|&(kind, _)| usize::from(kind) < self.model.legend.kinds.len())
        };
        let board = |cells: &Vec<(u16, u8)>| {
            self.model.with_cells(cells.iter().map(|&(kind, twist)| Piece { kind, twist }).collect())
        };
        self.census.complete = record.depths.len() <= wanted;
        let hardest = record.hardest.iter().flatten().filter(fits).take(if self.census.complete {
            self.options.hardest
        } else {
            0
        });
        self.census.hardest = hardest.map(board).collect();
        let last = record.depths.last().map_or(0, |&last| last.min(self.options.hardest as u64));
        if self.census.complete && (self.census.hardest.len() as u64) < last {
            self.budget.note("the folder lists no more of the hardest boards than were first asked for");
        }
        self.census.depths = record.depths.iter().copied().take(wanted).collect();
        self.census.method = "read from the work folder".into();
        Ok(None)
    }

    pub(super) fn save_arrangements(&mut self, task: &Rearranging, survey: Survey) -> Result<()> {
        let Some(mut shelf) = self.open_shelf()? else { return Ok(()) };
        let (options, budget) = (self.options, self.budget);
        // A later run may go deeper, and must find the same ones.
        let symmetries = match options.up_to_symmetry {
            true => self.symmetries(task, survey.most)?,
            false => symmetries_for_speed(task, &self.roots, survey.most, budget),
        };
        let (bounds, saved) = ((survey.least, survey.most), shelf.record.layout);
        let is_whole = !options.up_to_symmetry && self.most_boards(&survey) >= survey.most;
        let layout = (is_whole || saved.is_some())
            .then(|| Layout::for_disk(task, &self.roots, &survey, &symmetries, (saved, options.team.size()), budget));
        let mut layout =
            layout.flatten().filter(|layout| saved.is_some() || layout.bytes <= budget.free_memory() as f64);
        if !shelf.is_new() && saved.is_none() && layout.take().is_some() {
            budget.note("this folder was begun with lists of boards; a new one would get bitmaps, which take far less");
        }
        shelf.record.layout = layout.as_ref().map(Layout::id);
        let name = layout.as_ref().map_or("", Layout::name);
        if let Some(layout) = layout.as_ref().filter(|_| shelf.is_new()) {
            // The plan of a huge census takes minutes, so a disk that is plainly too small is refused before it.
            self.check_room(3.0 / 8.0 * survey.least / layout.symmetries() as f64, "more than ", &shelf)?;
        }
        let plan = layout.map(|layout| Plan::new(layout, task, &self.roots, survey, budget)).transpose()?.flatten();
        budget.expect(
            (options.max_depth.is_none() && !options.up_to_symmetry && bounds.1 < 1e18)
                .then_some((bounds.1 / options.team.size() as f64) as u64),
        );
        if let Some(plan) = plan {
            self.describe(&format!("{name} on disk"), plan.symmetries());
            check_numbering(&mut shelf, plan.numbering())?;
            let disk = 3.0 * plan.level_bytes().max(4096.0);
            let store = Bands::new(plan, shelf, budget)?;
            self.announce(Needs { memory: budget.used_memory() as f64, least_disk: disk, disk }, store.shelf())?;
            return self.sweep_saved(store);
        }
        if saved.is_some() {
            return Err(Error::limit(format!("the census in {} was begun with more memory", shelf.path().display()))
                .with_advice("allow as much with {}", [Setting::Memory]));
        }
        shelf.record.layout = None;
        self.save_sparse(shelf, self.keys(task, &symmetries, None)?, None, bounds)
    }

    /// `bounds` are on the number of boards.
    pub(super) fn save_sparse(
        &mut self,
        mut shelf: Shelf,
        keys: Arc<Keys>,
        filter: Option<Filter>,
        bounds: (f64, f64),
    ) -> Result<()> {
        self.describe("hashed layers on disk", keys.symmetries());
        let expander = Expander::new(self.task.clone(), keys, self.budget)?;
        check_numbering(&mut shelf, Buckets::numbering(&expander, &self.roots[0]))?;
        self.announce(Needs::of_keys(&expander, &self.roots, bounds, self.options.max_depth, self.budget)?, &shelf)?;
        self.sweep_saved(Buckets::new(expander, filter, shelf))
    }

    /// `bound` says how the `disk` that is needed is meant.
    fn check_room(&self, disk: f64, bound: &str, shelf: &Shelf) -> Result<()> {
        // Temporary files are on each rank's own machine.
        let share = if self.options.work_dir.is_some() { 1.0 } else { 1.0 / self.options.team.size() as f64 };
        let Some(room) = shelf.room().filter(|&room| disk * share > room as f64) else { return Ok(()) };
        let (need, folder, room) = (bytes(disk.min(1e18)), shelf.path(), bytes(room as f64));
        Err(Error::limit(format!("this census needs {bound}{need} of disk, and {} has {room}", folder.display()))
            .with_advice(
                "make room, name another {}, or count the first layers with {}",
                [Setting::WorkDir, Setting::MaxDepth],
            ))
    }

    fn announce(&self, Needs { memory, least_disk, disk }: Needs, shelf: &Shelf) -> Result<()> {
        self.check_room(least_disk, if least_disk < disk { "more than " } else { "" }, shelf)?;
        let (folder, ranks) = (shelf.path(), self.options.team.size());
        let need = match (least_disk < disk, disk < 1e18) {
            (false, _) => bytes(disk),
            (true, true) => format!("up to about {}", bytes(disk)),
            (true, false) => format!("more than {}", bytes(least_disk.min(1e18))),
        };
        let each = if ranks > 1 { format!(" on each of {ranks} ranks") } else { String::new() };
        let room = shelf.room().map_or(String::new(), |room| format!(", which has {}", bytes(room as f64)));
        self.budget.note(&format!(
            "this census expects to need {} of memory{each}, and {need} of disk in {}{room}",
            bytes(memory),
            folder.display()
        ));
        Ok(())
    }

    fn sweep_saved(&mut self, mut store: impl SavedStore) -> Result<()> {
        let (budget, last) = (self.budget, self.options.max_depth.unwrap_or(usize::MAX));
        let (saved, boards) = (store.shelf().record.depths.clone(), store.begin(&self.roots, budget)?);
        if let Some(&count) = saved.last() {
            if count != boards {
                return Err(Error::system(format!(
                    "the files in {} do not agree with each other",
                    store.shelf().path().display()
                ))
                .with_help("remove the folder to start again"));
            }
            budget.note(&format!("going on from depth {}", saved.len() - 1));
            budget.report(saved.iter().sum::<u64>() / self.options.team.size() as u64);
        }
        self.census.depths = if saved.is_empty() { vec![boards] } else { saved.clone() };
        let goes_on = |store: &_, depths: &[u64]| {
            if depths.len() > saved.len() {
                SavedStore::shelf(store).save(depths, None)?;
                budget.note(&format!("depth {}: {}", depths.len() - 1, counted(depths[depths.len() - 1], "board")));
            }
            Ok(depths.len() <= last)
        };
        self.census.complete = sweep(&mut store, &mut self.census.depths, budget, goes_on)?;
        self.conclude(&mut store)?;
        if self.options.team.size() > 1 {
            budget.note(&format!("the ranks exchanged {}", counted(self.options.team.traffic(), "byte")));
        }
        if !self.census.complete {
            return Ok(());
        }
        let cells = |board: &task::Board| board.cells.iter().map(|piece| (piece.kind, piece.twist)).collect();
        store.shelf().save(&self.census.depths, Some(self.census.hardest.iter().map(cells).collect()))
    }
}

fn check_numbering(shelf: &mut Shelf, numbering: u64) -> Result<()> {
    if std::mem::replace(&mut shelf.record.numbering, numbering) == numbering || shelf.is_new() {
        return Ok(());
    }
    Err(Error::input(format!("the census in {} numbers its boards in another way", shelf.path().display()))
        .with_advice("go on with the {} that began it, or name another folder", [Setting::Memory]))
}
