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
    Bars,
    Scatter,
}

impl ChartKind {
    pub const ALL: [Self; 9] = [
        Self::Heatmap,
        Self::Line,
        Self::Distribution,
        Self::AtLeast,
        Self::AtMost,
        Self::Stacked,
        Self::Difference,
        Self::Bars,
        Self::Scatter,
    ];

    /// As a scenario writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Heatmap => "heatmap",
            Self::Line => "line",
            Self::Distribution => "distribution",
            Self::AtLeast => "at-least",
            Self::AtMost => "at-most",
            Self::Stacked => "stacked",
            Self::Difference => "difference",
            Self::Bars => "bars",
            Self::Scatter => "scatter",
        }
    }

    /// Whether it shows a whole output, and not a measure.
    pub fn shows_output(self) -> bool {
        matches!(self, Self::Distribution | Self::AtLeast | Self::AtMost | Self::Stacked)
    }

    /// Whether it has a key along the bottom, and not an output's values.
    pub(super) fn takes_x(self) -> bool {
        !self.shows_output() || self == Self::Stacked
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Measure(MeasureId),
    /// An output's name, for the kinds that show a whole one.
    Output(String),
}

/// What places a scatter chart's points from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Across {
    Key(KeyId),
    Measure(MeasureId),
}

/// A checked request. Its keys are all different, and suit its kind.
#[derive(Clone, Debug)]
pub struct Chart {
    /// The stem of its files.
    pub name: String,
    pub kind: ChartKind,
    /// Never empty, and all of one sort. Several are its series, or else its panels.
    pub subjects: Vec<Subject>,
    /// Left out, it is filled in from the axes. `None` for a distribution, at-least and at-most,
    /// which put the output there, and for a stacked chart or a difference with no axis to show.
    /// On a scatter chart it names the points, and what was typed as `x` is `across`.
    pub x: Option<KeyId>,
    /// Always there for a heatmap. A difference has this or `series`, or neither.
    pub y: Option<KeyId>,
    pub series: Option<KeyId>,
    pub facet: Option<KeyId>,
    pub across: Option<Across>,
    /// The keys that it shows if it is set as a table, in place of those above.
    pub tabled: Vec<KeyId>,
    /// The axes that each figure is the plain mean over.
    pub average: Vec<KeyId>,
    /// The cells that pass its `where` and have its subject: never empty. A difference leaves out
    /// those of `base`.
    pub cells: Vec<usize>,
    /// The cases left out for a blank in the column of numbers along the bottom.
    pub blanks: Vec<String>,
    /// The axes that it neither shows nor averages over: one file for each combination.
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

impl Chart {
    /// With nothing chosen yet but what it shows.
    pub fn new(kind: ChartKind, subjects: Vec<Subject>, style: Style) -> Self {
        Self {
            name: String::new(),
            kind,
            subjects,
            x: None,
            y: None,
            series: None,
            facet: None,
            across: None,
            tabled: Vec::new(),
            average: Vec::new(),
            cells: Vec::new(),
            blanks: Vec::new(),
            split: Vec::new(),
            title: None,
            caption: None,
            x_label: None,
            y_label: None,
            y_range: None,
            reference: None,
            style,
            span: None,
        }
    }

    pub fn shown(&self) -> impl Iterator<Item = KeyId> + use<> {
        [self.x, self.y, self.series, self.facet].into_iter().flatten().chain(self.tabled.clone())
    }

    /// Its subjects that are measures.
    pub fn measures(&self) -> impl Iterator<Item = MeasureId> {
        self.subjects
            .iter()
            .filter_map(|subject| if let Subject::Measure(id) = subject { Some(*id) } else { None })
    }

    /// The key along the bottom, which on a scatter chart is not the one that names the points.
    pub fn bottom(&self) -> Option<KeyId> {
        match self.across {
            Some(Across::Key(key)) => Some(key),
            Some(Across::Measure(_)) => None,
            None => self.x,
        }
    }

    /// Whether it has several subjects with a panel each, since its series are taken.
    pub fn subjects_are_panels(&self) -> bool {
        self.subjects.len() > 1 && (self.y.is_some() || self.kind == ChartKind::Stacked)
    }
}
