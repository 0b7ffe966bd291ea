//! Goals: a measure, and where it should lie.

use super::MeasureId;

/// A goal, with its bounds worked out for each cell that it applies to.
#[derive(Clone, Debug)]
pub struct Target {
    /// The goal as typed.
    pub text: String,
    /// Its `where`, as typed.
    pub condition: Option<String>,
    pub measure: MeasureId,
    pub relation: Relation,
    /// Each cell that passes the `where` and has the measure, in rising order.
    pub cells: Vec<(usize, Bounds)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    AtLeast,
    AtMost,
    Within,
}

/// Where a figure should lie, ends included. Percentages are fractions of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Minus infinity for `<=`. For `=`, both ends are the number typed.
    pub low: f64,
    /// Infinity for `>=`.
    pub high: f64,
    /// For `=`, half of the last digit typed (0.005 for `60%`, 0.5 for `3`); otherwise 0.
    pub rounding: f64,
}
