//! The command as one process of a cluster's job.

use std::sync::Arc;
use std::time::Duration;

use crate::Limits;
use crate::machine::{Budget, Team, Transport};

/// One of the processes that take a census together.
pub struct Member {
    /// The way to the others.
    pub transport: Arc<dyn Transport>,
    /// How many of them, this one included, are on this machine.
    pub neighbours: usize,
}

impl Member {
    pub(super) fn team(&self) -> Team {
        Team::new(Arc::clone(&self.transport))
    }

    pub(super) fn leads(&self) -> bool {
        self.transport.rank() == 0
    }

    /// By default, the ranks on a machine share its memory. Only the first of all reports.
    pub(super) fn limits(&self, limits: &Limits) -> Limits {
        let memory = limits.memory.unwrap_or_else(|| Budget::new(limits).memory / self.neighbours.max(1) as u64);
        let limits = limits.clone().memory(memory);
        if self.leads() { limits } else { Limits { notes: None, progress: None, ..limits } }
    }

    /// An error that every rank has is printed once, since the first rank ends the job before the others wake.
    pub(super) fn let_the_leader_speak(&self) {
        if !self.leads() {
            std::thread::sleep(Duration::from_secs(2));
        }
    }
}
