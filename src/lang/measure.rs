//! Measures: the figures that users ask of a rule's outputs.

use super::rule::Rule;
use super::tree::Function;
use crate::error::{Diagnostic, Result};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Chance,
    Mean,
    Sd,
    /// From 0 to 100. A median is 50.
    Percentile(f64),
}

#[derive(Clone, Debug)]
pub struct Measure {
    /// As typed.
    pub text: String,
    pub statistic: Statistic,
    pub probe: Probe,
    /// What is measured, as typed: `turns`, or `result == "bound"`.
    pub subject: String,
    /// The condition after `given`, as typed.
    pub given: Option<String>,
    /// The output, when the subject is just its name or `name == "label"`. With no `given`, that
    /// output's distribution (and the trial count, for a chance) says all that the probe would.
    pub output: Option<usize>,
    /// The label in `name == "label"`.
    pub label: Option<String>,
    /// Every output that the subject reads, in rising order.
    pub reads: Vec<usize>,
    pub warnings: Vec<Diagnostic>,
    pub span: Span,
}

impl Measure {
    /// Reads `chance(...)`, `mean(...)`, `sd(...)`, `median(...)`, `percentile(..., 90)` or a bare output.
    pub fn parse(_rule: &Rule, _text: &Span) -> Result<Self> {
        todo!()
    }

    /// The usual measures of an output: `chance(result == "bound")` for each label,
    /// `chance(success)`, or `mean(turns)`, `sd(turns)` and `median(turns)`.
    pub fn usual(_rule: &Rule, _output: usize) -> Vec<Self> {
        todo!()
    }
}

/// What a measure looks at in each trial: a hidden output, worked out from the others.
///
/// Both parts are dice-free, take no arguments and call no other function. They read the trial
/// through `Op::Output` and `Op::Recorded`, and never read an output that was not recorded.
#[derive(Clone, Debug)]
pub struct Probe {
    /// Returns whether the measure covers this trial.
    pub covers: Function,
    /// Returns the number or truth to tally. It runs only in the trials covered.
    pub value: Function,
}
