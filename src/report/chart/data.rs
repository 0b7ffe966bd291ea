//! A chart as plain data: all of its words and numbers, and nothing of where they go.

use std::borrow::Cow;

use itertools::Itertools;

use crate::lang::{Statistic, Value};
use crate::report::emphasis::Emphasised;
use crate::report::figures::Rounding;
use crate::scenario::{MeasureId, Style};
use crate::source::Span;
use crate::stats::{Estimate, Trend};

const MOST_BARS_A_GROUP: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `x` across and `series` down.
    Heatmap,
    Lines,
    /// An output's numbers: columns for one series, and lines for several.
    Distribution(ChanceOf),
    /// `series` holds the parts of each bar.
    Stacked,
    /// A bar for each value of `x`, running across the page.
    Bars,
    /// The same from the highest figure down, as a list that may run on in columns.
    Ranked,
    /// A point for each value of `x`, placed by the chart's `bottom` scale.
    Scatter,
}

/// Which chance a distribution shows at each value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChanceOf {
    Exactly,
    AtLeast,
    AtMost,
}

/// One file's worth of chart.
#[derive(Clone, Debug)]
pub struct Chart {
    /// The name of its files without the extension: safe in a path, and unique within the run.
    pub stem: String,
    pub title: String,
    /// What tells it from the other files of its request, if any.
    pub subtitle: String,
    /// The user's words, then the settings, trials, error and share that a reader needs.
    pub caption: String,
    /// The user's words alone.
    pub note: Emphasised,
    /// Whether the title is drawn. It still names the chart in a report.
    pub titled: bool,
    /// What the figures are: `Chance of success`.
    pub subject: String,
    /// The words on the scale of the figures. Empty where the title has said them.
    pub scale_label: String,
    /// The measures that no earlier request has shown. A report opens with the charts that have any.
    pub first_to_show: Vec<MeasureId>,
    pub form: Form,
    /// For an output that is only ever 0 or 1, the title of what is drawn in its place.
    pub either_or: Option<String>,
    pub x: Axis,
    pub series: Axis,
    /// Only a scatter chart has one.
    pub bottom: Option<BottomScale>,
    /// What the panels are values of.
    pub facet: Option<String>,
    /// Never empty.
    pub panels: Vec<Panel>,
    pub rounding: Rounding,
    /// The ends of the scale, where the user set them.
    pub range: Option<(f64, f64)>,
    /// Figures that the scale must reach besides its own, so that a request's files share one.
    pub reach: Option<(f64, f64)>,
    pub reference: Option<f64>,
    pub style: Style,
    /// Where it was asked for.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Axis {
    /// Short, for a table's heading. Empty for an axis that is not there, which has one blank value.
    pub name: String,
    /// For the side of a chart.
    pub label: String,
    pub values: Vec<Value>,
    /// The numbers that its values stand for, where they are written like `1/4`.
    pub fractions: Option<Vec<f64>>,
    /// Whether its values are steps of a scale, which shades of colour can follow.
    pub in_order: bool,
}

/// The scale that places a scatter chart's points from left to right.
#[derive(Clone, Debug)]
pub struct BottomScale {
    pub name: String,
    pub label: String,
    pub rounding: Rounding,
    /// The least and the greatest figure, in all the files of its request.
    pub ends: (f64, f64),
    /// If it is logarithmic, what is first added to each figure, to give zero a place.
    pub logarithmic: Option<f64>,
    /// A column's numbers as they are written, where some are like `1/8`.
    pub spellings: Vec<(f64, String)>,
}

/// The points of a scatter chart that share a trend.
#[derive(Clone, Debug, Default)]
pub struct Cloud {
    /// From the furthest above the trend to the furthest below.
    pub dots: Vec<Dot>,
    /// Over distances along the bottom scale.
    pub trend: Option<Trend>,
}

#[derive(Clone, Copy, Debug)]
pub struct Dot {
    /// Its row in the panel, and its index in that.
    pub series: usize,
    pub index: usize,
    pub across: Estimate,
    pub up: f64,
    /// How far it lies above the trend.
    pub above: f64,
    pub outlier: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Panel {
    /// Its value of the facet, and its title.
    pub name: Option<(Value, String)>,
    /// For each series, a figure for each `x`.
    pub rows: Vec<Vec<Option<Datum>>>,
    /// For a distribution of numbers, each series' mean. Otherwise empty.
    pub means: Vec<Option<Datum>>,
    /// Only a scatter chart has any.
    pub clouds: Vec<Cloud>,
}

#[derive(Clone, Copy, Debug)]
pub struct Datum {
    pub estimate: Estimate,
    /// A difference too small to tell from noise.
    pub noise: bool,
}

impl From<Estimate> for Datum {
    fn from(estimate: Estimate) -> Self {
        Self { estimate, noise: false }
    }
}

impl Axis {
    /// One whose values say for themselves what they are.
    pub fn of_names(name: &str, names: impl IntoIterator<Item = String>) -> Self {
        let values = names.into_iter().map(|name| Value::Label(name.into())).collect();
        Self { name: name.into(), label: String::new(), values, fractions: None, in_order: false }
    }

    pub fn absent() -> Self {
        Self::of_names("", [String::new()])
    }

    pub fn is_absent(&self) -> bool {
        self.name.is_empty()
    }

    /// Whether a line may join its values: they are numbers, or dice such as `d4`, `d6` and `d8`.
    pub fn is_joined(&self) -> bool {
        self.in_order || matches!(self.values.first(), Some(Value::Dice(_)))
    }

    /// Of its values, just these.
    pub fn only(&self, indices: &[usize]) -> Self {
        Self {
            values: indices.iter().map(|&index| self.values[index].clone()).collect(),
            fractions: self.fractions.as_ref().map(|all| indices.iter().map(|&index| all[index]).collect()),
            ..self.clone()
        }
    }

    /// The indices that a panel keeps room for: all of a scale's, and the names that it has a figure for.
    fn held(&self, has: impl Fn(usize) -> bool) -> Vec<usize> {
        let all = 0..self.values.len();
        let own = all.clone().filter(|&index| self.in_order || has(index)).collect_vec();
        if own.is_empty() { all.collect() } else { own }
    }

    /// Its values, if they are all numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let number = |value: &Value| match value {
            Value::Number(number) => Some(f64::from(*number)),
            _ => None,
        };
        self.fractions.clone().or_else(|| self.values.iter().map(number).collect())
    }
}

impl BottomScale {
    pub fn spelling(&self, dot: &Dot) -> Option<String> {
        self.spellings
            .iter()
            .find(|(number, _)| dot.across.value == Some(*number))
            .map(|(_, text)| text.clone())
    }

    /// How far along it a figure lies, in units of its own.
    pub fn distance(&self, figure: f64) -> f64 {
        self.logarithmic.map_or(figure, |shift| libm::log(figure + shift))
    }
}

impl Cloud {
    /// An outlier lies more than so many standard deviations from the trend.
    pub const USUAL: f64 = 2.0;
}

impl Panel {
    pub fn data(&self) -> impl Iterator<Item = &Datum> {
        self.rows.iter().flatten().flatten()
    }

    /// Each series that has a figure at this index of `x`.
    pub fn at(&self, index: usize) -> impl Iterator<Item = (usize, &Datum)> {
        self.rows.iter().enumerate().filter_map(move |(series, row)| Some((series, row[index].as_ref()?)))
    }

    /// The indices of `x` that it has a figure for, from the highest down by the first series of each.
    pub fn ranked(&self) -> Vec<usize> {
        let first = |index| Some((index, self.at(index).next()?.1.estimate.value.unwrap_or(f64::MIN)));
        let figures = (0..self.rows[0].len()).filter_map(first);
        figures.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(index, _)| index).collect()
    }

    pub fn dots(&self) -> impl Iterator<Item = &Dot> {
        self.clouds.iter().flat_map(|cloud| &cloud.dots)
    }
}

impl Datum {
    /// Its value, and the ends of its interval.
    pub fn extent(&self) -> impl Iterator<Item = f64> + use<> {
        let Estimate { value, .. } = self.estimate;
        [value, self.estimate.low(), self.estimate.high()].into_iter().flatten()
    }
}

impl Chart {
    pub fn data(&self) -> impl Iterator<Item = &Datum> {
        self.panels.iter().flat_map(Panel::data)
    }

    /// For each panel, the indices of `x` that it keeps room for.
    pub fn held_across(&self) -> Vec<Vec<usize>> {
        self.panels.iter().map(|panel| self.x.held(|index| panel.at(index).next().is_some())).collect()
    }

    /// The same of its series.
    pub fn held_series(&self) -> Vec<Vec<usize>> {
        let held = |panel: &Panel| self.series.held(|series| panel.rows[series].iter().any(Option::is_some));
        self.panels.iter().map(held).collect()
    }

    /// The chart in the form that says no more than its figures do. Its table keeps the form that was asked for.
    pub(super) fn as_drawn(&self) -> Cow<'_, Self> {
        let mut chart = Cow::Borrowed(self);
        if let Some(title) = &self.either_or {
            // The other value's chance is the rest, or else certain.
            let index = usize::from(self.form != Form::Distribution(ChanceOf::AtMost));
            let turned = |panel: &Panel| Panel {
                name: panel.name.clone(),
                rows: vec![panel.rows.iter().map(|row| row[index]).collect()],
                ..Panel::default()
            };
            chart = Cow::Owned(Self {
                title: title.clone(),
                form: Form::Lines,
                x: self.series.clone(),
                series: Axis::absent(),
                panels: self.panels.iter().map(turned).collect(),
                ..self.clone()
            });
        }
        // A line would suggest that names lie on a scale. Bars in groups of many are left as points.
        let few = chart.series.values.len() <= MOST_BARS_A_GROUP || chart.series_are_groups();
        let is_ragged = || chart.held_across().iter().any(|held| held.len() < chart.x.values.len());
        if chart.form == Form::Lines && !chart.x.is_joined() && (few || is_ragged()) {
            chart.to_mut().form = Form::Bars;
        }
        chart
    }

    /// Whether its series only sort the values of `x` into groups, as a column does the cases.
    pub fn series_are_groups(&self) -> bool {
        let once = |panel: &Panel| (0..self.x.values.len()).all(|index| panel.at(index).count() <= 1);
        self.panels.iter().all(once)
    }

    pub fn mean_rounding(&self) -> Rounding {
        let means = self.panels.iter().flat_map(|panel| &panel.means).flatten();
        let rounding = Rounding::of(Statistic::Mean, means.map(|mean| &mean.estimate));
        Rounding { decimals: rounding.decimals.min(2), ..rounding }
    }

    /// The title with what sets it apart, for a list of charts.
    pub fn heading(&self) -> String {
        match self.subtitle.is_empty() {
            true => self.title.clone(),
            false => format!("{} ({})", self.title, self.subtitle),
        }
    }
}
