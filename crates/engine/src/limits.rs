//! What a job may use, and how it is watched and cancelled.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::machine::{Cache, Tuning};

type Teller = Arc<dyn Fn(&str) + Send + Sync>;

/// The resources of a job. They decide whether and how fast it ends. No table, count or proved solution depends on them.
///
/// ```
/// use std::time::Duration;
///
/// use movespace::{CensusOptions, ErrorKind, Limits, Puzzle};
///
/// let limits = Limits::default().threads(2).memory(64 << 20).time(Duration::from_secs(60));
/// let refusal = Puzzle::load("tiles:4x4")?.census(&CensusOptions::default(), &limits).unwrap_err();
/// assert_eq!(refusal.kind(), ErrorKind::Limit);
/// # Ok::<(), movespace::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Limits {
    #[doc(hidden)]
    pub threads: Option<usize>,
    #[doc(hidden)]
    pub memory: Option<u64>,
    #[doc(hidden)]
    pub time: Option<Duration>,
    /// A time limit that several jobs share, and the reading of the clock at which it is up.
    #[doc(hidden)]
    pub shared_time: Option<(Duration, Duration)>,
    #[doc(hidden)]
    pub ignores_symmetry: bool,
    #[doc(hidden)]
    pub cache: Option<Cache>,
    #[doc(hidden)]
    pub cancel: Option<Arc<AtomicBool>>,
    #[doc(hidden)]
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    #[doc(hidden)]
    pub notes: Option<Teller>,
    #[doc(hidden)]
    pub tuning: Tuning,
}

impl Limits {
    /// Uses this many threads. The default is every core that the process may use.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Keeps tables within this many bytes. The default is four fifths of the free memory.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops each question after this long. A search that would have settled for an unproved solution uses all of it.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Whether to save work by the puzzle's symmetry. The default is to.
    pub fn symmetry(self, is_used: bool) -> Self {
        Self { ignores_symmetry: !is_used, ..self }
    }

    /// Keeps large tables in `folder` for later jobs, at most `bytes` of them. The default is to keep none.
    ///
    /// The tables are mapped into memory. Other programs may delete them at any time, but must not write to them.
    pub fn cache(self, folder: impl Into<PathBuf>, bytes: u64) -> Self {
        Self { cache: Some(Cache { folder: folder.into(), most_bytes: bytes }), ..self }
    }

    /// Stops soon after `flag` is set.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Calls `report` often while a job runs, from any of its threads.
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(report)), ..self }
    }

    /// Calls `tell` with lines for people to read: what a census on disk will need, and each level as it ends.
    pub fn on_note(self, tell: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { notes: Some(Arc::new(tell)), ..self }
    }
}

impl Limits {
    /// The same, where the time limit starts now and is for all the jobs that get these limits together.
    #[doc(hidden)]
    pub fn shared(&self) -> Self {
        let shared_time = self.time.map(|time| (time, crate::machine::now().saturating_add(time)));
        Self { time: None, shared_time: shared_time.or(self.shared_time), ..self.clone() }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Limits");
        fields.field("threads", &self.threads).field("memory", &self.memory).field("time", &self.time);
        fields.field("symmetry", &!self.ignores_symmetry).field("cache", &self.cache).finish_non_exhaustive()
    }
}

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The depth being worked on.
    pub depth: usize,
    /// The boards met so far; in a simulation, the games.
    pub boards: u64,
    /// The most boards that it will meet, where the puzzle's structure tells.
    pub total: Option<u64>,
}
