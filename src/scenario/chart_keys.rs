//! The keys under a `[[charts]]` heading.

use std::collections::HashSet;

use itertools::Itertools;

use super::amount::{Amount, ends};
use super::check::Checker;
use super::names::LinkedFormula;
use super::spelling::{choose, misplaced, unknown};
use super::stem::{check_stem, free_stem, stem_from};
use super::{Chart, ChartKind, Setting, Style, style};
use crate::error::{Diagnostic, Result, brief};
use crate::lang::Statistic;
use crate::source::Span;

/// A chart also takes those of `[style]`.
pub const KEYS: [&str; 18] = [
    "name",
    "kind",
    "measure",
    "measures",
    "output",
    "outputs",
    "x",
    "y",
    "series",
    "facet",
    "average",
    "where",
    "title",
    "caption",
    "x_label",
    "y_label",
    "y_range",
    "reference",
];

/// A chart that has been read, and waits for its cells.
pub struct Request {
    pub chart: Chart,
    pub condition: Option<LinkedFormula>,
}

/// One chart's keys, or one table's.
#[derive(Clone, Copy)]
pub struct ChartKeys<'a> {
    pub all: &'a [Setting],
    /// `chart` or `table`, for messages.
    pub noun: &'static str,
}

impl<'a> ChartKeys<'a> {
    pub fn setting(self, key: &str) -> Option<&'a Setting> {
        self.all.iter().find(|setting| setting.name.text() == key)
    }

    pub fn get(self, key: &str) -> Option<&'a Span> {
        self.setting(key)?.single().ok()
    }

    pub fn list(self, key: &str) -> &'a [Span] {
        self.setting(key).map_or(&[], |setting| &setting.values)
    }

    pub fn text(self, key: &str) -> Option<String> {
        self.get(key).map(|text| text.text().into())
    }
}

/// The names that the charts have so far, or the tables. Many disks do not tell capitals from small letters.
pub struct Taken(HashSet<String>);

impl Taken {
    /// Numbers the name of one that was given none, if it must.
    pub fn settle(&mut self, typed: ChartKeys, stem: &mut String) {
        if typed.get("name").is_none() {
            free_stem(stem, &mut self.0);
        }
    }
}

impl Checker<'_> {
    pub(super) fn charts(&mut self, style: &Style) -> Result<Vec<Request>> {
        let each = self.draft.charts.iter().map(|all| ChartKeys { all, noun: "chart" }).collect_vec();
        let (mut taken, mut requests) = (self.given_names(&each)?, Vec::new());
        for typed in each {
            if let Some(mut request) = self.chart(typed, style)? {
                taken.settle(typed, &mut request.chart.name);
                requests.push(request);
            }
        }
        Ok(requests)
    }

    pub(super) fn given_names(&mut self, each: &[ChartKeys]) -> Result<Taken> {
        let mut taken = HashSet::new();
        for (name, noun) in each.iter().filter_map(|typed| Some((typed.get("name")?, typed.noun))) {
            self.mistakes.take(check_stem(name.text()).map_err(|mistake| mistake.at(name)))?;
            if !taken.insert(name.text().to_lowercase()) {
                let twice = Diagnostic::error(format!("two {noun}s are called `{}`", brief(name.text())));
                let hint = format!("a {noun}'s name is the stem of its files: rename one");
                self.mistakes.add(twice.at(name).hint(hint))?;
            }
        }
        Ok(Taken(taken))
    }

    /// `None` once its mistakes are recorded.
    fn chart(&mut self, typed: ChartKeys, style: &Style) -> Result<Option<Request>> {
        let style = self.chart_style(typed, style)?;
        let condition = self.condition(typed.get("where"))?;
        let kind = self.mistakes.take(kind(typed))?;
        let mut chart = Chart::new(kind.unwrap_or(ChartKind::Line), Vec::new(), style);
        self.chart_axes(typed, &mut chart)?;
        let Some(kind) = kind else {
            return Ok(None);
        };
        for mistake in unsuited(typed, kind, !self.draft.variants.is_empty()) {
            self.mistakes.add(mistake)?;
        }
        chart.subjects = self.subjects(typed, kind)?;
        let Some((_, statistic)) = chart.subjects.first().map(|first| self.told(first)) else {
            return Ok(None);
        };
        let shows = chart.subjects.iter().map(|subject| self.told(subject).0).join(" ");
        let y_range = typed.setting("y_range").map(|setting| y_range(setting, statistic));
        let reference = typed.get("reference").map(|text| level(text, statistic));
        let chart = Chart {
            name: typed.text("name").unwrap_or_else(|| format!("{}-{}", stem_from(&shows), kind.name())),
            title: typed.text("title"),
            caption: typed.text("caption"),
            x_label: typed.text("x_label"),
            y_label: typed.text("y_label"),
            y_range: self.mistakes.take(y_range.transpose())?.flatten(),
            reference: self.mistakes.take(reference.transpose())?.flatten(),
            span: typed.get("kind").or(typed.all.first().map(|first| &first.name)).cloned(),
            ..chart
        };
        // On a grid of cells the reference is an outline, which need not be on the scale.
        if let (Some((low, high)), Some(reference), Some(text)) =
            (chart.y_range, chart.reference, typed.get("reference"))
            && !(low..=high).contains(&reference)
            && kind != ChartKind::Heatmap
            && chart.y.is_none()
        {
            let hidden = Diagnostic::warning("this `reference` lies outside `y_range`, so it is not drawn");
            self.mistakes.add(hidden.at(text).hint("widen `y_range`, or leave one of them out"))?;
        }
        Ok(Some(Request { chart, condition }))
    }

    /// Its style. Any key that is neither a style's nor a chart's is a mistake.
    fn chart_style(&mut self, typed: ChartKeys, style: &Style) -> Result<Style> {
        let mut own = Vec::new();
        for setting in typed.all {
            let checked = match setting.name.text() {
                "y_range" | "measures" | "outputs" | "average" => Ok(()),
                key if KEYS.contains(&key) => setting.single().map(drop).map_err(|mut list| {
                    list.hints = vec!["to show several, add a `[[charts]]` for each".into()];
                    if ["measure", "output"].contains(&key) {
                        list = list.hint(format!("or, to show them on one chart, write `{key}s = [...]`"));
                    }
                    list
                }),
                key if style::KEYS.contains(&key) => {
                    own.push(setting.clone());
                    Ok(())
                }
                _ => {
                    let mistake = unknown(&setting.name, "a key of a chart", KEYS.iter().chain(&style::KEYS));
                    Err(misplaced(mistake, &setting.name))
                }
            };
            self.mistakes.take(checked)?;
        }
        style.clone().with(&own, self.draft, &mut self.mistakes)
    }
}

fn kind(typed: ChartKeys) -> Result<ChartKind, Diagnostic> {
    let whole = typed.get("output").is_some() || typed.setting("outputs").is_some();
    match typed.get("kind") {
        Some(kind) => choose(kind, "a kind of chart", &ChartKind::ALL.map(|kind| (kind.name(), kind))),
        None if whole && typed.get("x").is_some() => Ok(ChartKind::Stacked),
        None if whole => Ok(ChartKind::Distribution),
        None if typed.get("y").is_some() => Ok(ChartKind::Heatmap),
        None => Ok(ChartKind::Line),
    }
}

/// A mistake for each key that this kind of chart has no use for.
fn unsuited(typed: ChartKeys, kind: ChartKind, has_variants: bool) -> Vec<Diagnostic> {
    let difference = kind == ChartKind::Difference;
    let rows = kind == ChartKind::Heatmap || (difference && typed.get("series").is_none());
    let listed = typed.list("measures").len().max(typed.list("outputs").len()) > 1;
    let unwanted = [
        (
            "measure",
            kind.shows_output(),
            "it shows a whole output: write `output = \"...\"` with an output's name",
        ),
        ("output", !kind.shows_output(), "it shows one figure a cell: write `measure = \"...\"`"),
        ("measures", kind.shows_output(), "it shows whole outputs: write `outputs = [...]` with their names"),
        ("outputs", !kind.shows_output(), "it shows one figure a cell: write `measures = [...]`"),
        ("x", !kind.takes_x(), "its output runs along the bottom: give an axis to `series` or `facet`"),
        ("y", !rows, "give a second axis to `series`, and a third to `facet`"),
        ("series", kind == ChartKind::Heatmap, "give its second axis to `y`, and a third to `facet`"),
        (
            "series",
            listed && kind != ChartKind::Heatmap,
            "what it lists takes the place of its series: give this axis to `facet`, or leave it out",
        ),
        (
            "facet",
            listed && (kind == ChartKind::Heatmap || kind == ChartKind::Stacked || typed.get("y").is_some()),
            "what it lists gets the panels: leave this out, for a file for each value",
        ),
    ];
    let refuse = |(key, unwanted, hint): (&str, bool, &str)| {
        let setting = typed.setting(key).filter(|_| unwanted)?;
        let message = format!("this `{}` chart takes no `{key}`", kind.name());
        Some(Diagnostic::error(message).at(&setting.name).hint(hint))
    };
    let alone = typed.get("kind").filter(|_| difference && !has_variants).map(|kind| {
        Diagnostic::error("a difference chart needs a variant to compare with the base")
            .at(kind)
            .hint("add one, as in `[variants.capped]` with `rule = \"capped.rules\"`")
    });
    let unplaced = typed.get("kind").filter(|_| kind == ChartKind::Scatter && typed.setting("x").is_none());
    let unplaced = unplaced.map(|kind| {
        Diagnostic::error("a scatter chart needs an `x`")
            .at(kind)
            .hint("name a column of the cases, as in `x = \"cost\"`, or a second measure")
    });
    unwanted.into_iter().filter_map(refuse).chain(alone).chain(unplaced).collect()
}

/// A height on the chart's scale.
fn level(typed: &Span, statistic: Statistic) -> Result<f64, Diagnostic> {
    let amount = Amount::read(typed)?.suit(statistic, typed.text());
    amount.map(|amount| amount.value).map_err(|mistake| mistake.at(typed))
}

fn y_range(setting: &Setting, statistic: Statistic) -> Result<(f64, f64), Diagnostic> {
    let refuse = |why: &str| {
        let hint = "write its low and high ends, as in \"0%..100%\" or [0, 10]";
        Diagnostic::error(format!("`y_range` {why}")).at(&setting.name).hint(hint)
    };
    let (low, high) = match setting.values.as_slice() {
        [range] => ends(range)?,
        [low, high] => (low.clone(), high.clone()),
        _ => return Err(refuse("needs two ends")),
    };
    let (low, high) = (level(&low, statistic)?, level(&high, statistic)?);
    if low < high { Ok((low, high)) } else { Err(refuse("is empty")) }
}
