//! Plays or solves cells on a pool of threads.

use std::sync::Arc;

use super::Study;
use crate::engine::Outcome;
use crate::error::Result;
use crate::scenario::{Cell, Scenario};

/// How another thread follows and stops a runner's work.
#[derive(Debug, Default)]
pub struct Watch {}

impl Watch {
    /// Makes the work in hand, and all later work, fail with `Cause::Cancelled`.
    pub fn cancel(&self) {}

    /// Work done and work in all, in trials, for the call in hand. A solved cell counts as played.
    pub fn progress(&self) -> (u64, u64) {
        todo!()
    }
}

/// A pool of threads and an engine. Cloning it shares both.
#[derive(Clone)]
pub struct Runner {}

impl Runner {
    /// `None` is one thread a processor.
    pub fn new(_threads: Option<usize>) -> Result<Self> {
        todo!()
    }

    /// The same threads, with a watch of its own: for a request that may be cancelled alone.
    pub fn fresh(&self) -> Self {
        todo!()
    }

    pub fn watch(&self) -> Arc<Watch> {
        todo!()
    }

    /// Does any work on the pool, whose threads have the stack that walking a rule needs.
    pub fn install<T: Send>(&self, _work: impl FnOnce() -> T + Send) -> T {
        todo!()
    }

    /// Runs every cell. Of several errors, the first cell's is the one reported.
    pub fn run(&self, _scenario: Arc<Scenario>) -> Result<Study> {
        todo!()
    }

    /// Runs any cells with the scenario's rules, measures and options: copies of its own, or with
    /// `settings` changed. With a `fork`, they roll a fresh stream of that name.
    pub fn play(
        &self,
        _scenario: &Scenario,
        _cells: &[Cell],
        _fork: Option<&str>,
    ) -> Result<Vec<Outcome>> {
        todo!()
    }
}
