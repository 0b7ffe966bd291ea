//! Measures: the figures that users ask of a rule's outputs.

use super::tree::Function;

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
