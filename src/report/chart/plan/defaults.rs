//! The charts for a scenario that asks for none.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{MANY_CASES, Request};
use crate::error::Diagnostic;
use crate::hint;
use crate::lang::{Kind, Measured, Output, Statistic, Value};
use crate::report::chart::Form;
use crate::scenario::{self, ChartKind, KeyId, MeasureId, Role, Scenario, Subject, stem_from};

/// The most measures, and the most outputs, that are drawn.
const MOST_SUBJECTS: usize = 6;
/// More lines than this read better as a heatmap.
const MOST_LINES: usize = 8;
/// Past so many panels on a chart, or files of it, an axis is held at one value.
const MOST_PANELS: usize = 9;
const MOST_FILES: usize = 4;

/// With a warning if they leave some cells out.
pub fn requests(scenario: &Scenario) -> (Vec<Request>, Option<Diagnostic>) {
    let length = |key: KeyId| scenario.keys[key].values.len();
    let variant = (scenario.variants.len() > 1).then_some(0);
    let case = scenario.axes().iter().position(|axis| axis.role == Role::Case);
    // So many cases get sorted bars, and the other charts their mean.
    let many = case.filter(|&key| length(key) > MANY_CASES);
    // Long rows of numbers first, and of two alike the later, which is how a heatmap is filled in.
    let axes: Vec<KeyId> = (0..scenario.axes().len())
        .filter(|&key| length(key) > 1 && scenario.keys[key].role != Role::Variant && Some(key) != many)
        .sorted_by_key(|&key| {
            let numbers = scenario.keys[key].kind == Kind::Number;
            Reverse((length(key) > MOST_PANELS, numbers, length(key), key))
        })
        .collect();
    let with_variant: Vec<KeyId> = axes.iter().copied().chain(variant).collect();
    let mut chooser = Chooser { scenario, many, requests: Vec::new(), held: Vec::new() };

    for (index, id) in measures(scenario).into_iter().enumerate() {
        let subject = || Subject::Measure(id);
        if many.is_some() {
            chooser.add(ChartKind::Bars, subject(), many, None);
            if variant.is_some() {
                chooser.add(ChartKind::Difference, subject(), many, None);
            }
        }
        match with_variant[..] {
            _ if many.is_some() && axes.is_empty() => {}
            [] => {}
            [x] if Some(x) == case && length(x) > 2 * MOST_LINES => {
                chooser.add(ChartKind::Bars, subject(), Some(x), None);
            }
            [x] => chooser.add(ChartKind::Line, subject(), Some(x), None),
            [x, other, ..] => {
                let lines = length(other) <= MOST_LINES;
                if !lines || (index == 0 && length(other) > 3) {
                    chooser.add(ChartKind::Heatmap, subject(), Some(x), Some(other));
                }
                if lines {
                    chooser.add(ChartKind::Line, subject(), Some(x), Some(other));
                }
            }
        }
        if variant.is_some() && !axes.is_empty() {
            let several = variant.filter(|_| scenario.variants.len() > 2);
            chooser.add(ChartKind::Difference, subject(), Some(axes[0]), axes.get(1).copied().or(several));
        }
    }

    let outputs = || scenario.rule().outputs.iter();
    let whole = |output: &Output| Subject::Output(output.name.clone());
    let only_truths = outputs().all(|output| output.kind == Kind::Truth);
    let series = with_variant.first().copied();
    for output in outputs().filter(|output| only_truths || output.kind != Kind::Truth).take(MOST_SUBJECTS) {
        match (output.kind, series) {
            (Kind::Number, _)
                if many.is_some()
                    || with_variant.len() > 1
                    || series.is_some_and(|key| length(key) > 2 * MOST_LINES) => {}
            (Kind::Number, _) => {
                chooser.add(ChartKind::Distribution, whole(output), None, series);
                chooser.add(ChartKind::AtLeast, whole(output), None, series);
            }
            (_, None) => chooser.add(ChartKind::Distribution, whole(output), None, None),
            (Kind::Label, x) => chooser.add(ChartKind::Stacked, whole(output), x, None),
            _ => {}
        }
    }
    let held = chooser.held.iter().unique().join(", ");
    let warning =
        Diagnostic::warning(format!("some of the charts show only {held}"))
            .hint(hint::Key::Charts.hint(
                "the sweep has more axes than they can show; add `[[charts]]` to choose what is drawn",
            ));
    (chooser.requests, (!held.is_empty()).then_some(warning))
}

/// The named ones, or else each truth's chance and each number's mean. Labels get stacked bars.
fn measures(scenario: &Scenario) -> Vec<MeasureId> {
    let plain = |&id: &MeasureId| {
        let measure = &scenario.measures[id];
        let is_plain = matches!(measure.statistic, Statistic::Chance | Statistic::Mean);
        measure.usual && is_plain && measure.is_in(0) && matches!(measure.terms[0].of, Measured::Output(_))
    };
    let named: Vec<_> = scenario.named_measures().take(MOST_SUBJECTS).collect();
    match named.is_empty() {
        true => (0..scenario.measures.len()).filter(plain).take(MOST_SUBJECTS).collect(),
        false => named,
    }
}

struct Chooser<'s> {
    scenario: &'s Scenario,
    /// The axis of cases, if there are too many to set against another.
    many: Option<KeyId>,
    requests: Vec<Request>,
    /// Each axis that a chart holds at one value, as `name=value`.
    held: Vec<String>,
}

impl Chooser<'_> {
    /// The axes left over become panels, then files, and then are held at one value.
    fn add(&mut self, kind: ChartKind, subject: Subject, x: Option<KeyId>, rows: Option<KeyId>) {
        let scenario = self.scenario;
        let difference = kind == ChartKind::Difference;
        let has_subject = |&cell: &usize| {
            let variant = scenario.cells[cell].variant;
            match &subject {
                &Subject::Measure(id) => {
                    let measure = &scenario.measures[id];
                    measure.is_in(variant) && (!difference || (variant > 0 && measure.is_in(0)))
                }
                Subject::Output(name) => scenario.rule_of(cell).outputs.iter().any(|o| o.name == *name),
            }
        };
        let mut cells: Vec<usize> = (0..scenario.cells.len()).filter(has_subject).collect();
        let (mut facet, mut split, mut files) = (None, Vec::new(), 1);
        let is_list = x.is_some() && x == self.many;
        let average = Vec::from_iter(self.many.filter(|_| !is_list));
        for key in (0..scenario.axes().len()).filter(|&key| ![x, rows, self.many].contains(&Some(key))) {
            let index = |cell: &usize| scenario.cells[*cell].indices[key];
            let indices: Vec<usize> = cells.iter().map(index).unique().collect();
            match indices.len() {
                ..=1 => {}
                ..=MOST_PANELS if facet.is_none() && !is_list => facet = Some(key),
                count if files * count <= MOST_FILES => {
                    files *= count;
                    split.push(key);
                }
                _ => {
                    let held = self.typical(key, &indices);
                    cells.retain(|cell| index(cell) == held);
                    let key = &scenario.keys[key];
                    self.held.push(format!("`{}={}`", key.name, key.values[held]));
                }
            }
        }
        if cells.is_empty() {
            return;
        }
        let shows = match &subject {
            &Subject::Measure(id) => &scenario.measures[id].text,
            Subject::Output(name) => name,
        };
        let name = format!("{}-{}", stem_from(shows), kind.name());
        let grid = kind == ChartKind::Heatmap
            || (difference && rows.is_some_and(|key| scenario.keys[key].values.len() > 3));
        let asked = scenario::Chart {
            name,
            x,
            y: rows.filter(|_| grid),
            series: rows.filter(|_| !grid),
            facet,
            average,
            cells,
            split,
            ..scenario::Chart::new(kind, vec![subject], scenario.style.clone())
        };
        let mut request = Request::new(scenario, asked);
        if kind == ChartKind::Line && x.is_some_and(|key| scenario.keys[key].kind != Kind::Number) {
            request.form = Form::Bars;
            request.asked.name = request.asked.name.trim_end_matches(kind.name()).to_owned() + "bars";
        }
        if !request.asked.average.is_empty() {
            request.asked.name += "-averaged";
        }
        // Charts that nobody asked for never bring a run to its limit.
        let panels = |request: &Request| request.groups(scenario).iter().map(Vec::len).sum::<usize>();
        if self.requests.iter().chain([&request]).map(panels).sum::<usize>() <= crate::limits::PANELS {
            self.requests.push(request);
        }
    }

    /// The index of the parameter's default if that is swept, or else the middle one.
    fn typical(&self, key: KeyId, indices: &[usize]) -> usize {
        let key = &self.scenario.keys[key];
        if key.role == Role::Variant && self.many.is_some() {
            return indices[0];
        }
        let param = self.scenario.rule().params.iter().find(|param| param.name == key.name);
        let default: Option<&Value> = param.map(|param| &param.default);
        let found = indices.iter().find(|&&index| Some(&key.values[index]) == default);
        *found.unwrap_or(&indices[indices.len() / 2])
    }
}
