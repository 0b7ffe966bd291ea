//! Holds simulated counts against exact odds.

use super::Runner;
use crate::error::{Diagnostic, Result};
use crate::scenario::Scenario;

#[derive(Debug)]
pub struct Verification {
    /// How many cells were solved and compared.
    pub checked: usize,
    /// The cells too large to solve, each with the reason.
    pub not_checked: Vec<(usize, Diagnostic)>,
    /// How many counts were compared.
    pub counts: usize,
    /// Trials a cell on the tuned engine, and die by die.
    pub trials: u64,
    pub traced_trials: u64,
    /// The smallest shift in an even chance that would be caught: in one cell, and in all at once.
    pub smallest_bias: f64,
    pub smallest_pooled_bias: f64,
    /// Worst first. Empty when it passes.
    pub disagreements: Vec<Disagreement>,
}

#[derive(Debug)]
pub struct Disagreement {
    /// `None` for the counts of all cells together.
    pub cell: Option<usize>,
    /// `simulate` or `trace`.
    pub engine: &'static str,
    /// What was counted, such as `result = bound`.
    pub subject: String,
    pub count: u64,
    pub trials: u64,
    /// The exact chance: 0 for a value that cannot happen.
    pub exact: f64,
}

impl Runner {
    pub fn verify(&self, _scenario: &Scenario) -> Result<Verification> {
        todo!()
    }
}
