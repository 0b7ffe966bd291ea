//! What an evaluator is asked, and how it is stopped.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Fault, Policy};
use crate::error::{Diagnostic, Error, Result};
use crate::lang::{HiddenOutput, Rule, Value};
use crate::source::Span;

/// One cell's question.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub rule: &'a Rule,
    /// The value of each parameter.
    pub settings: &'a [Value],
    /// The value of each other name that the hidden outputs read.
    pub inputs: &'a [Value],
    /// What to tally besides the outputs. Hidden outputs never change which dice a stream rolls.
    pub hidden: &'a [HiddenOutput],
    /// Best play at these settings. A rule with choices cannot be played without it.
    pub policy: Option<&'a Policy>,
}

impl<'a> Job<'a> {
    /// With no hidden outputs.
    pub fn new(rule: &'a Rule, settings: &'a [Value]) -> Self {
        Self { rule, settings, inputs: &[], hidden: &[], policy: None }
    }

    pub fn following(self, policy: &'a Policy) -> Self {
        Self { policy: Some(policy), ..self }
    }

    /// The parameters that differ from their defaults, as `name=value`, sorted by name.
    pub(super) fn changed_settings(&self) -> Vec<String> {
        let mut changed: Vec<_> = (self.rule.params.iter().zip(self.settings))
            .filter(|(param, value)| **value != param.default)
            .map(|(param, value)| format!("{}={value}", param.name))
            .collect();
        changed.sort();
        changed
    }

    /// Adds to a diagnostic which cell it is about.
    pub(super) fn naming_cell(&self, diagnostic: Diagnostic) -> Diagnostic {
        let changed = self.changed_settings();
        match (self.rule.params.is_empty(), changed.is_empty()) {
            (true, _) => diagnostic,
            (false, true) => diagnostic.hint("this happened with every parameter at its default"),
            (false, false) => diagnostic.hint(format!("this happened with {}", changed.join(" "))),
        }
    }
}

impl Fault {
    /// The error for this fault at a span, naming the cell in which it happened.
    pub fn at(self, span: &Span, job: Job) -> Error {
        job.naming_cell(self.diagnostic().at(span)).into()
    }
}

/// How another thread follows and stops the work.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    all: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn start(&self, cells: usize, trials: u64) {
        self.done.store(0, Relaxed);
        self.all.store(trials.saturating_mul(cells as u64), Relaxed);
    }

    /// Counts trials as done: played, or spared by solving their cell.
    pub fn add(&self, trials: u64) {
        self.done.fetch_add(trials, Relaxed);
        // There, no other thread can look.
        #[cfg(target_family = "wasm")]
        crate::host::advanced(self.part());
    }

    pub fn expect_more(&self, trials: u64) {
        self.all.fetch_add(trials, Relaxed);
    }

    /// Trials done and trials in all, for the call in hand.
    pub fn trials(&self) -> (u64, u64) {
        let all = self.all.load(Relaxed);
        (self.done.load(Relaxed).min(all), all)
    }

    /// The part done, from 0 to 1.
    pub fn part(&self) -> f64 {
        let (done, all) = self.trials();
        done as f64 / all.max(1) as f64
    }

    /// Makes the work in hand, and all later work, fail with `Cause::Cancelled`.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails once the work has been cancelled.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::cancelled()) } else { Ok(()) }
    }
}
