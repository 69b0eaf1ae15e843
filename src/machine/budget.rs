//! [`Limits`] at work: the memory in use, the deadline, the threads and the progress of one job.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::{Cache, Instructions, Tuning, memory};
use crate::words::bytes;
use crate::{Error, Limits, Progress, Result};

/// More threads than any machine has cores would only use memory.
const MOST_THREADS: usize = 1024;

pub(crate) struct Budget {
    limits: Limits,
    pub threads: usize,
    pub memory: u64,
    pub instructions: Instructions,
    /// The threads beside the caller's, started when there is first work for them.
    helpers: OnceLock<Option<rayon::ThreadPool>>,
    used: Arc<AtomicU64>,
    /// Why a table could not be kept on disk.
    pub unsaved: OnceLock<std::io::Error>,
    deadline: Option<Instant>,
    depth: AtomicUsize,
    boards: AtomicU64,
    total: AtomicU64,
}

/// Memory that counts as used until this is dropped.
pub(crate) struct Reservation {
    used: Arc<AtomicU64>,
    bytes: u64,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let mut budget = Self {
            limits: limits.clone(),
            threads: limits.threads.unwrap_or_else(cores).clamp(1, MOST_THREADS),
            memory: limits.memory.unwrap_or_else(memory::default_limit),
            instructions: limits.tuning.instructions.unwrap_or_else(Instructions::best),
            helpers: OnceLock::new(),
            used: Arc::default(),
            unsaved: OnceLock::new(),
            deadline: None,
            depth: 0.into(),
            boards: 0.into(),
            total: 0.into(),
        };
        budget.restart_clock();
        budget
    }

    /// Gives the next question the whole time limit.
    pub fn restart_clock(&mut self) {
        self.deadline = self.limits.time.and_then(|time| Instant::now().checked_add(time));
        self.expect(None);
    }

    pub fn tuning(&self) -> Tuning {
        self.limits.tuning
    }

    /// `usual`, or a tiny size where a test wants small puzzles to be divided up like large ones.
    pub fn grain(&self, usual: usize) -> usize {
        if self.limits.tuning.acts_large { usual.min(8) } else { usual }
    }

    pub fn uses_symmetry(&self) -> bool {
        !self.limits.ignores_symmetry
    }

    pub fn cache(&self) -> Option<&Cache> {
        self.limits.cache.as_ref()
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A budget for a last, short piece of work after this one's time is up or its job was cancelled.
    pub fn afterwards(&self, time: Duration) -> Self {
        let limits =
            Limits { time: Some(time), memory: Some(self.memory), cancel: None, progress: None, ..self.limits.clone() };
        Self { used: Arc::clone(&self.used), ..Self::new(&limits) }
    }

    /// Fails once the time is up or the job is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Error::limit("interrupted"));
        }
        match self.limits.time.zip(self.deadline) {
            Some((time, deadline)) if Instant::now() >= deadline => {
                Err(Error::limit(format!("the time limit of {} s is up", time.as_secs_f64())))
            }
            _ => Ok(()),
        }
    }

    pub fn used_memory(&self) -> u64 {
        self.used.load(Relaxed)
    }

    pub fn free_memory(&self) -> u64 {
        self.memory.saturating_sub(self.used_memory())
    }

    pub fn reserve(&self, size: usize) -> Result<Reservation> {
        let add = |used: u64| used.checked_add(size as u64).filter(|&sum| sum <= self.memory);
        match self.used.fetch_update(Relaxed, Relaxed, add) {
            Ok(_) => Ok(Reservation { used: Arc::clone(&self.used), bytes: size as u64 }),
            Err(_) => Err(Error::limit(format!("the memory limit of {} is reached", bytes(self.memory as f64)))),
        }
    }

    /// Starts the count of boards again, towards `total` if that is known.
    pub fn expect(&self, total: Option<u64>) {
        self.boards.store(0, Relaxed);
        self.total.store(total.unwrap_or(0), Relaxed);
    }

    pub fn enter_depth(&self, depth: usize) {
        self.depth.store(depth, Relaxed);
    }

    pub fn report(&self, new_boards: u64) {
        if let Some(report) = &self.limits.progress {
            let boards = self.boards.fetch_add(new_boards, Relaxed) + new_boards;
            let total = Some(self.total.load(Relaxed)).filter(|&total| total > 0);
            report(Progress { depth: self.depth.load(Relaxed), boards, total });
        }
    }

    /// Deals `tasks` out to the threads, each with a state of its own, and returns those states.
    pub fn share<Task: Send, State: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = Task> + Send,
        new_state: impl Fn() -> Result<State> + Sync,
        work: impl Fn(&mut State, Task) -> Result<()> + Sync,
    ) -> Result<Vec<State>> {
        self.share_among(self.threads, tasks, new_state, work)
    }

    /// Like `share`, with at most `threads` threads.
    pub fn share_among<Task: Send, State: Send>(
        &self,
        threads: usize,
        mut tasks: impl ExactSizeIterator<Item = Task> + Send,
        new_state: impl Fn() -> Result<State> + Sync,
        work: impl Fn(&mut State, Task) -> Result<()> + Sync,
    ) -> Result<Vec<State>> {
        let (count, workers) = (tasks.len(), threads.min(tasks.len()).max(1));
        // Each thread starts on the same stretch of tasks every time, whose memory its cache may
        // still hold. Then it helps the others from their far ends.
        let stretch = |_| Mutex::new(tasks.by_ref().take(count.div_ceil(workers)).collect::<VecDeque<Task>>());
        let (queues, has_failed): (Vec<_>, _) = ((0..workers).map(stretch).collect(), AtomicBool::new(false));
        let queue = |index: usize| queues[index % workers].lock().unwrap_or_else(PoisonError::into_inner);
        let run = |own: usize| {
            let mut state = new_state()?;
            for other in own..own + workers {
                let next = || if other == own { queue(own).pop_front() } else { queue(other).pop_back() };
                while let Some(task) = next().filter(|_| !has_failed.load(Relaxed)) {
                    self.check()?;
                    work(&mut state, task)?;
                }
            }
            Ok(state)
        };
        let worker = &|own| run(own).inspect_err(|_| has_failed.store(true, Relaxed));
        // If the system gives no threads, this one takes all the tasks.
        let start = || rayon::ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
        let Some(pool) = (workers > 1).then(|| self.helpers.get_or_init(start).as_ref()).flatten() else {
            return Ok(vec![worker(0)?]);
        };
        let mut results: Vec<Option<Result<State>>> = (1..workers).map(|_| None).collect();
        let own = pool.in_place_scope(|scope| {
            results.iter_mut().zip(1..).for_each(|(result, own)| scope.spawn(move |_| *result = Some(worker(own))));
            worker(0)
        });
        std::iter::once(own).chain(results.into_iter().flatten()).collect()
    }

    /// `work` for each task, on all threads, with the results in the order of the tasks.
    pub fn map<Task: Send, Out: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = Task> + Send,
        work: impl Fn(Task) -> Result<Out> + Sync,
    ) -> Result<Vec<Out>> {
        let states = self.share(
            tasks.enumerate(),
            || Ok(Vec::new()),
            |results, (index, task)| {
                results.push((index, work(task)?));
                Ok(())
            },
        )?;
        let mut results: Vec<_> = states.into_iter().flatten().collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
