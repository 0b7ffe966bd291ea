//! The chart of what each step is worth.

use super::plan::in_points;
use super::{Axis, Chart, Datum, Form, Panel};
use crate::lang::Statistic;
use crate::report::emphasis::Emphasised;
use crate::report::figures::Rounding;
use crate::scenario::Style;

/// Signed figures as bars, in the order given.
pub struct Ranking {
    pub stem: String,
    pub title: String,
    /// What the bars are: `Change in the chance of success`. "points" is added for chances.
    pub subject: String,
    pub caption: String,
    /// Of the measure that changed.
    pub statistic: Statistic,
    pub bars: Vec<(String, Datum)>,
    pub style: Style,
}

impl From<Ranking> for Chart {
    fn from(ranking: Ranking) -> Self {
        let changes = ranking.bars.iter().map(|(_, bar)| &bar.estimate);
        let rounding = Rounding::of_changes(ranking.statistic, changes);
        let (names, row): (Vec<_>, _) = ranking.bars.into_iter().map(|(name, bar)| (name, Some(bar))).unzip();
        let subject = in_points(ranking.subject, ranking.statistic);
        Self {
            stem: ranking.stem,
            title: ranking.title,
            subtitle: String::new(),
            caption: ranking.caption,
            note: Emphasised::default(),
            titled: true,
            scale_label: subject.clone(),
            subject,
            form: Form::Bars,
            either_or: None,
            first_to_show: Vec::new(),
            x: Axis::of_names("step", names),
            bottom: None,
            series: Axis::absent(),
            facet: None,
            panels: vec![Panel { rows: vec![row], ..Panel::default() }],
            rounding,
            range: None,
            reach: None,
            reference: None,
            style: ranking.style,
            span: None,
        }
    }
}
