//! Which charts a scenario gets, and which cells go on each.

pub mod caption;
mod defaults;
mod fill;
mod output;
mod request;
mod scatter;
mod table;
mod wording;

use request::{File, Request, grouped_by, outputs};
pub use wording::in_points;

use std::collections::HashSet;

use itertools::Itertools;

use super::render::pixels;
use super::{ChanceOf, Chart, Form};
use crate::error::{Diagnostic, Result};
use crate::lang::{Kind, Value};
use crate::limits::{self, grouped};
use crate::report::font::Font;
use crate::scenario::{self, ChartKind, Format, KeyId, Role, Scenario, Subject, stem_from};
use crate::study::Study;

/// More panels than this go on to a further file.
const PANELS_A_FILE: usize = 24;
/// More cases than this are many: they are sorted, and a column that groups them gives files.
const MANY_CASES: usize = 40;
/// The most bytes in the part of a stem that names a file's settings.
const SUFFIX_BYTES: usize = 100;

/// The charts that a scenario gets.
pub struct Plan {
    pub warnings: Vec<Diagnostic>,
    requests: Vec<Request>,
}

impl Plan {
    /// Checks the panel and pixel limits and the fonts.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let asked = scenario.charts.iter().map(|asked| Request::new(scenario, asked.clone()));
        let (mut requests, warning) = match scenario.charts.is_empty() {
            true => defaults::requests(scenario),
            false => (asked.collect(), None),
        };
        Font::of(&scenario.style)?;
        table::check(scenario)?;
        let mut panels = 0;
        for request in &mut requests {
            let groups = request.groups(scenario);
            let each = if request.asked.subjects_are_panels() { request.asked.subjects.len() } else { 1 };
            panels += each * groups.iter().map(Vec::len).sum::<usize>();
            if panels > limits::PANELS {
                return Err(request.too_many_panels(scenario, panels).into());
            }
            request.files = groups.iter().flat_map(|panels| request.files_of(scenario, panels)).collect();
            request.check_style(scenario).map_err(|mut error| {
                for mistake in &mut error.diagnostics {
                    mistake.span = request.asked.span.clone();
                }
                error
            })?;
        }

        // A chart of one file keeps the name that it was given. Many disks ignore letter case.
        let mut taken = HashSet::new();
        let by_right = requests.iter_mut().sorted_by_key(|request| request.files.len() > 1);
        for file in by_right.flat_map(|request| &mut request.files) {
            scenario::free_stem(&mut file.stem, &mut taken);
        }
        Ok(Self { warnings: Vec::from_iter(warning), requests })
    }

    pub fn charts(&self, study: &Study) -> Vec<Chart> {
        let mut shown = HashSet::new();
        let charts = |request: &Request| {
            let new = request.asked.measures().filter(|&id| shown.insert(id)).collect_vec();
            let files = fill::charts(&study.scenario, Some(study), request).into_iter();
            files.map(move |chart| Chart { first_to_show: new.clone(), ..chart })
        };
        self.requests.iter().flat_map(charts).collect()
    }
}

impl Request {
    fn new(scenario: &Scenario, mut asked: scenario::Chart) -> Self {
        let numbers = |key: KeyId| scenario.key_at(key).kind == Kind::Number;
        let spread = |tally| match &asked.subjects[0] {
            Subject::Output(name) if outputs(scenario, name).all(|output| output.kind == Kind::Number) => {
                Form::Distribution(tally)
            }
            _ => Form::Bars,
        };
        let cases = |key: Option<KeyId>| {
            key.map(|key| scenario.key_at(key))
                .filter(|key| key.role == Role::Case)
                .map_or(0, |key| key.values.len())
        };
        let form = match asked.kind {
            ChartKind::Heatmap => Form::Heatmap,
            ChartKind::Line => Form::Lines,
            ChartKind::Distribution => spread(ChanceOf::Exactly),
            ChartKind::AtLeast => spread(ChanceOf::AtLeast),
            ChartKind::AtMost => spread(ChanceOf::AtMost),
            ChartKind::Stacked => Form::Stacked,
            ChartKind::Difference if asked.y.is_some() => Form::Heatmap,
            ChartKind::Difference if asked.x.is_some_and(numbers) => Form::Lines,
            ChartKind::Difference if cases(asked.x) > MANY_CASES => Form::Ranked,
            ChartKind::Difference => Form::Bars,
            ChartKind::Bars => Form::Ranked,
            ChartKind::Scatter => Form::Scatter,
        };
        // A stacked bar's parts are its series, so an axis given as that gets panels or files.
        if form == Form::Stacked {
            match asked.facet {
                None => asked.facet = asked.series.take(),
                Some(_) => asked.split.extend(asked.series.take()),
            }
        }
        // So many cases, with a row or a line each, would not go on one page.
        let by_column = asked.facet.is_some_and(|key| scenario.key_at(key).role == Role::Column);
        let many = [asked.x, asked.y, asked.series].into_iter().any(|key| cases(key) > MANY_CASES);
        if by_column && many && !matches!(form, Form::Ranked | Form::Scatter) {
            asked.split.extend(asked.facet.take());
        }
        // With no other axis, the variants themselves are the bars, and belong side by side.
        if asked.kind == ChartKind::Difference
            && asked.x.is_none()
            && asked.facet != Some(0)
            && !asked.average.contains(&0)
        {
            asked.x = Some(0);
            asked.split.retain(|&key| key != 0);
        }
        Self { asked, form, files: Vec::new() }
    }

    /// The key of a heatmap's rows, or of the series.
    fn rows(&self) -> Option<KeyId> {
        self.asked.y.or(self.asked.series)
    }

    fn shows(&self, key: KeyId) -> bool {
        self.asked.shown().contains(&key)
    }

    /// For each combination of the axes that it does not show, the cells of each panel.
    fn groups(&self, scenario: &Scenario) -> Vec<Vec<Vec<usize>>> {
        let files = grouped_by(scenario, &self.asked.cells, &self.asked.split);
        let panels = |cells: &Vec<usize>| grouped_by(scenario, cells, self.asked.facet.as_slice());
        files.iter().map(panels).collect()
    }

    fn files_of(&self, scenario: &Scenario, panels: &[Vec<usize>]) -> Vec<File> {
        let word = |&key: &KeyId| match scenario.value(panels[0][0], key) {
            Value::Label(label) => stem_from(&label[..label.floor_char_boundary(40)]).to_lowercase(),
            Value::Dice(dice) => {
                let spelt = dice.text().replace('-', " minus ").replace('+', " plus ");
                format!("{}-{}", scenario.keys[key].name, stem_from(&spelt[..spelt.floor_char_boundary(40)]))
            }
            Value::Number(number @ ..0) => {
                format!("{}-minus-{}", scenario.key_at(key).name, number.unsigned_abs())
            }
            value => format!("{}-{value}", scenario.key_at(key).name),
        };
        let suffix: String = self.asked.split.iter().map(|key| format!("-{}", word(key))).collect();
        let stem = self.asked.name.clone() + &suffix[..suffix.floor_char_boundary(SUFFIX_BYTES)];
        let parts = panels.len().div_ceil(PANELS_A_FILE);
        let file = |(part, panels): (usize, &[Vec<usize>])| File {
            stem: if parts > 1 { format!("{stem}-{}", part + 1) } else { stem.clone() },
            cells: panels.concat(),
            part: (parts > 1).then_some((part + 1, parts)),
        };
        panels.chunks(panels.len().div_ceil(parts)).enumerate().map(file).collect()
    }

    fn too_many_panels(&self, scenario: &Scenario, panels: usize) -> Diagnostic {
        let (name, panels, limit) = (&self.asked.name, grouped(panels), limits::PANELS);
        let message =
            format!("the chart `{name}` brings the run to {panels} panels, and the limit is {limit}");
        let keys = self.asked.facet.iter().chain(&self.asked.split);
        let keys = keys.map(|&key| format!("`{}`", scenario.key_at(key).name)).join(", ");
        let mut refusal = Diagnostic::error(message);
        refusal.span = self.asked.span.clone();
        match keys.is_empty() {
            true => refusal.hint("ask for fewer charts"),
            false => refusal
                .hint(format!("it has a panel for each value of {keys}"))
                .hint("choose some of those values with `where`, sweep fewer, or list the axis in `average`"),
        }
    }

    /// A free height is found by laying the chart out with no figures.
    fn check_style(&self, scenario: &Scenario) -> Result<()> {
        let style = &self.asked.style;
        Font::of(style)?;
        if !style.formats.contains(&Format::Png) {
            return Ok(());
        }
        pixels(style.width, style.height.unwrap_or(1.0), style.dpi)?;
        // That takes time, which is spared where even the tallest chart would pass.
        if pixels(style.width, 8000.0, style.dpi).is_err() {
            for chart in fill::charts(scenario, None, self) {
                // The figures add a line or two to the caption.
                let height = chart.draw()?.height;
                pixels(style.width, style.height.map_or(height + 20.0, |_| height), style.dpi)?;
            }
        }
        Ok(())
    }
}
