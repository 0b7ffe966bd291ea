//! Whether figures meet their goals.

use crate::scenario::Bounds;
use crate::stats::Estimate;
use crate::study::Study;

/// How far past a bound an exact figure may lie by rounding alone.
const TOLERANCE: f64 = 1e-12;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Met,
    /// Only from `tune`: of the values that meet the other goals, the one with the highest or lowest figure.
    Best,
    /// The interval straddles a bound, or there are too few trials to give one.
    Unsure,
    /// Only from `tune`: no value meets an `=`, and this one comes nearest.
    Nearest,
    Missed,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Best => "best",
            Self::Unsure => "unsure",
            Self::Nearest => "nearest",
            Self::Missed => "missed",
        }
    }

    /// The verdict of this name.
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Met, Self::Best, Self::Unsure, Self::Nearest, Self::Missed];
        all.into_iter().find(|verdict| verdict.name() == name)
    }

    /// A measure that covers no trial meets no goal.
    pub fn of(estimate: &Estimate, bounds: Bounds) -> Self {
        let room = bounds.rounding + TOLERANCE;
        let (least, most) = (bounds.low - room, bounds.high + room);
        match (estimate.value, estimate.interval) {
            (None, _) => Self::Missed,
            (_, Some((low, high))) if least <= low && high <= most => Self::Met,
            (_, Some((low, high))) if high < least || most < low => Self::Missed,
            _ => Self::Unsure,
        }
    }

    /// Whether a target with this verdict fails a run.
    pub fn fails(self, strict: bool) -> bool {
        self == Self::Missed || strict && self == Self::Unsure
    }
}

/// One goal in one cell: a row of `targets.csv`.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// An index in the scenario's targets.
    pub target: usize,
    pub cell: usize,
    pub bounds: Bounds,
    pub estimate: Estimate,
    pub verdict: Verdict,
}

impl Check {
    /// How far the figure lies outside its bounds: negative below them, and 0 within.
    pub fn gap(&self) -> Option<f64> {
        let value = self.estimate.value?;
        Some((value - self.bounds.low).min(0.0) + (value - self.bounds.high).max(0.0))
    }

    /// `too high` or `too low`, if it is missed and has a figure.
    pub fn way_missed(&self) -> Option<&'static str> {
        let gap = self.gap().filter(|_| self.verdict == Verdict::Missed)?;
        Some(if gap > 0.0 { "too high" } else { "too low" })
    }
}

/// Each target in each cell that it applies to, by target and then by cell.
pub fn targets(study: &Study) -> Vec<Check> {
    let mut checks = Vec::new();
    for (index, target) in study.scenario.targets.iter().enumerate() {
        checks.extend(target.cells.iter().filter_map(|&(cell, bounds)| {
            let estimate = study.estimate(cell, target.measure)?;
            Some(Check { target: index, cell, bounds, estimate, verdict: Verdict::of(&estimate, bounds) })
        }));
    }
    checks
}
