//! From a rule and one cell's parameters to distributions.

#[cfg(test)]
mod agreement;
mod exact;
mod formula;
mod job;
mod machine;
mod mean;
mod outcome;
mod plan;
pub mod policy;
mod simulate;
mod stream;
pub mod trace;
mod vector;

use std::sync::Arc;

pub use formula::evaluate;
pub use job::{Job, Progress};
pub use outcome::{Basis, Distribution, Outcome, Solution};
pub use policy::Policy;
pub use stream::{BLOCK, Stream};

use crate::error::Result;
use crate::fault::Fault;
use crate::limits::EXACT_STEPS;

/// Refuses a job that could not be played, whatever the dice.
pub fn check(job: Job) -> Result<()> {
    plan::Plan::new(job, plan::Purpose::Simulate, false).map(drop)
}

/// Finds best play, which is empty for a rule with no choice. A rule too large to solve is an error.
pub fn best_play(job: Job, progress: &Progress) -> Result<Policy> {
    if job.rule.has_choices() { exact::best_play(job, EXACT_STEPS, progress) } else { Ok(Policy::default()) }
}

/// Runs jobs, from any number of threads, and shares dice tables between them.
pub struct Engine {
    progress: Arc<Progress>,
    tables: Option<simulate::TableCache>,
}

impl Engine {
    pub fn new(progress: Arc<Progress>) -> Self {
        Self { progress, tables: Some(simulate::TableCache::default()) }
    }

    /// Turns the tabulation of dice off, so that every pool is rolled die by die.
    #[cfg(test)]
    pub fn without_tables(self) -> Self {
        Self { tables: None, ..self }
    }

    /// Works out the exact odds in at most this many steps.
    pub fn exact(&self, job: Job, steps: u64) -> Result<Solution> {
        exact::solve(job, steps, self.tables.is_some(), &self.progress)
    }
}

#[cfg(test)]
mod tests;
