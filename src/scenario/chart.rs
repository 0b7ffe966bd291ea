//! What a scenario asks to have drawn.

use super::{KeyId, MeasureId, Style};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartKind {
    Heatmap,
    Line,
    Distribution,
    AtLeast,
    AtMost,
    Stacked,
    Difference,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// For a heatmap, a line or a difference.
    Measure(MeasureId),
    /// An output's name, for the other kinds.
    Output(String),
}

/// A checked request. Its keys are all different, and suit its kind.
#[derive(Clone, Debug)]
pub struct Chart {
    /// The stem of its files.
    pub name: String,
    pub kind: ChartKind,
    pub subject: Subject,
    /// Left out, it is filled in from the axes. `None` for a distribution, at-least and at-most,
    /// which put the output there, and for a stacked chart or a difference with no axis to show.
    pub x: Option<KeyId>,
    /// Always there for a heatmap. A difference has this or `series`, or neither.
    pub y: Option<KeyId>,
    pub series: Option<KeyId>,
    pub facet: Option<KeyId>,
    /// The cells that pass its `where` and have its subject: never empty. A difference leaves out
    /// those of `base`.
    pub cells: Vec<usize>,
    /// The axes that it does not show but must not average over: one file for each combination.
    pub split: Vec<KeyId>,
    pub title: Option<String>,
    pub caption: Option<String>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    /// Percentages are fractions of 1.
    pub y_range: Option<(f64, f64)>,
    pub reference: Option<f64>,
    /// The scenario's, with this chart's own keys on top.
    pub style: Style,
    /// Where it was asked for.
    pub span: Option<Span>,
}
