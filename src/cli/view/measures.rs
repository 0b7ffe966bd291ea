//! Measures, in one cell or over a sweep.

use itertools::Itertools;

use super::figure::small_print;
use super::grid::{grid, key_values, keyed, telling, telling_axes};
use super::{Engines, largest_error, remarks, share_note};
use crate::cli::columns::Columns;
use crate::cli::terminal::Terminal;
use crate::cli::text::{faint, strong};
use crate::lang::{Kind, Measured, Statistic};
use crate::questions::headline;
use crate::report::figures::{Rounding, rarity};
use crate::report::{Pivot, extent};
use crate::scenario::{MeasureId, Scenario};
use crate::stats::Estimate;
use crate::study::Study;

/// Figures that differ by less than this, one in a million, are the same at the table.
const FLAT: f64 = 1e-6;

/// A measure as it was typed, or for a label's chance that nobody typed, the label.
pub fn short_name(scenario: &Scenario, measure: MeasureId) -> String {
    let figure = &scenario.measures[measure];
    label(scenario, measure).filter(|_| !figure.named).unwrap_or_else(|| figure.text.clone())
}

/// The label whose chance a measure is, with its output's name if another output has labels too.
fn label(scenario: &Scenario, measure: MeasureId) -> Option<String> {
    let term = Some(&scenario.measures[measure]).filter(|measure| measure.text == measure.formula)?.term()?;
    let (Some(output), Measured::Label(_, label)) = (term.output(), &term.of) else {
        return None;
    };
    let outputs = scenario.variants.iter().flat_map(|variant| &variant.rule.outputs);
    let labelled = outputs.filter(|output| output.kind == Kind::Label).unique_by(|output| &output.name);
    Some(match labelled.count() {
        1 => label.clone(),
        _ => format!("{output}: {label}"),
    })
}

/// One measure in every cell.
struct Series<'s> {
    name: &'s str,
    statistic: Statistic,
    by_cell: Vec<Option<Estimate>>,
    present: Vec<Estimate>,
    rounding: Rounding,
}

impl<'s> Series<'s> {
    fn of(study: &'s Study, measure: MeasureId) -> Self {
        let figure = &study.scenario.measures[measure];
        let by_cell = (0..study.scenario.cells.len()).map(|cell| study.estimate(cell, measure)).collect_vec();
        let present = by_cell.iter().flatten().copied().collect_vec();
        Self {
            name: &figure.text,
            statistic: figure.statistic,
            rounding: Rounding::of(figure.statistic, &present),
            by_cell,
            present,
        }
    }

    fn values(&self) -> impl Iterator<Item = (usize, &Estimate, f64)> {
        let cells = self.by_cell.iter().enumerate();
        cells.filter_map(|(cell, estimate)| Some((cell, estimate.as_ref()?, (*estimate)?.value?)))
    }

    /// What every cell shows, or `about` that, if a grid of them would tell the reader nothing.
    fn flat(&self, engines: Engines) -> Option<String> {
        let ((_, low), (_, high)) = self.lowest(1.0).zip(self.lowest(-1.0))?;
        let whole = self.by_cell.iter().all(|figure| figure.is_some_and(|figure| figure.share == 1.0));
        let spread = high.value? - low.value?;
        let rounding = Rounding::of(self.statistic, [low]);
        let about = if spread > 0.0 && rounding.numeral(low).bound.is_empty() { "about " } else { "" };
        (whole && spread < FLAT).then(|| format!("{about}{}", engines.figure(low, rounding)))
    }

    /// The first cell with the lowest figure, or with a `sign` of −1 the highest.
    fn lowest(&self, sign: f64) -> Option<(usize, &Estimate)> {
        let least = self.values().map(|(.., value)| value * sign).reduce(f64::min)?;
        let found = self.values().find(|(.., value)| value * sign <= least + least.abs() * 1e-12);
        found.map(|(cell, estimate, _)| (cell, estimate))
    }
}

/// The same as [`measures`], unless the cells are too many to take in.
pub fn answer(terminal: &Terminal, study: &Study) {
    let scenario = &*study.scenario;
    if Pivot::at_a_glance(scenario).is_some() {
        return measures(terminal, study);
    }
    let mut table = Columns::default().left("").left("");
    for measure in headline(scenario, true) {
        table.push([strong(&scenario.measures[measure].text), extent(study, measure).into()]);
    }
    terminal.gap();
    terminal.table(&table, 1);
    footnote(terminal, ["There are too many cells to list: see the charts, or summary.csv.".into()]);
}

/// Every figure of the headline measures.
pub fn measures(terminal: &Terminal, study: &Study) {
    let scenario = &*study.scenario;
    let cells: Vec<_> = (0..scenario.cells.len()).collect();
    match telling_axes(scenario, &cells).len() {
        0 => {
            terminal.gap();
            one_cell(terminal, study);
        }
        1 => list(terminal, study, &cells),
        _ => {
            headline(scenario, true).into_iter().for_each(|measure| spread(terminal, study, &cells, measure))
        }
    }
}

/// A row for each cell, and a column for each measure.
fn list(terminal: &Terminal, study: &Study, cells: &[usize]) {
    let (scenario, engines) = (&*study.scenario, Engines::of(study));
    let (keys, measures) = (telling(scenario, cells), headline(scenario, false));
    let all = measures.iter().map(|&measure| Series::of(study, measure)).collect_vec();
    let heads = measures.iter().map(|&measure| short_name(scenario, measure)).collect_vec();
    // With many measures there is no room to spell out the rare ones.
    let spelt_out = all.len() <= 2;
    let add = |table: Columns, head| table.right(head).right("");
    let mut table = heads.iter().fold(keyed(scenario, &keys), add);
    for &cell in cells {
        let entries = all.iter().flat_map(|series| {
            let estimate = series.by_cell[cell].as_ref();
            let rare = estimate.filter(|_| spelt_out).and_then(|estimate| rarity(estimate, series.statistic));
            [engines.entry(estimate, series.rounding), faint(rare.unwrap_or_default())]
        });
        table.push(key_values(scenario, &keys, cell).into_iter().chain(entries));
    }
    terminal.gap();
    terminal.table(&table, keys.len());

    let chances = all.iter().filter(|series| series.statistic == Statistic::Chance);
    let of_chances = largest_error(chances.flat_map(|series| &series.present), Statistic::Chance);
    let others = all.iter().filter(|series| series.statistic != Statistic::Chance);
    let of_others = others.filter_map(|series| {
        Some(format!("{} in {}", largest_error(&series.present, series.statistic)?, series.name))
    });
    let errors =
        of_chances.map(|error| format!("{error} in a chance")).into_iter().chain(of_others).join(", ");
    let errors = (!errors.is_empty()).then(|| format!("The largest error is {errors}."));
    footnote(terminal, errors.into_iter().chain(share_note(all.iter().flat_map(|series| &series.present))));
}

/// One measure over two or more axes.
fn spread(terminal: &Terminal, study: &Study, cells: &[usize], measure: MeasureId) {
    let (scenario, series) = (&*study.scenario, Series::of(study, measure));
    let engines = Engines::of(study);
    terminal.gap();
    if let Some(flat) = series.flat(engines).filter(|_| !scenario.measures[measure].named) {
        return terminal.say(strong(series.name).then(format!(" is {flat} in every cell.")));
    }
    terminal.say(strong(series.name));
    grid(terminal, scenario, cells, |cell| engines.entry(series.by_cell[cell].as_ref(), series.rounding));
    let rarest = series.lowest(1.0).and_then(|(cell, estimate)| {
        let (rarity, (_, most)) = (rarity(estimate, series.statistic)?, estimate.interval?);
        // Among simulated cells that cannot be told apart, the lowest is only the luckiest.
        let may_tie = |(other, figure, _): (usize, &Estimate, f64)| {
            other != cell && !figure.is_exact() && figure.interval.is_none_or(|(least, _)| least <= most)
        };
        let at = if series.values().any(may_tie) {
            String::new()
        } else {
            format!(", at {}", scenario.describe(cell))
        };
        Some(format!("The rarest is {rarity}{at}."))
    });
    footnote(terminal, rarest.into_iter().chain(small_print(&series.present, series.statistic)));
}

pub fn footnote(terminal: &Terminal, sentences: impl IntoIterator<Item = String>) {
    let text = sentences.into_iter().join(" ");
    if !text.is_empty() {
        terminal.say_under(faint(text));
    }
}

/// Each headline measure, where there is one cell.
fn one_cell(terminal: &Terminal, study: &Study) {
    let (scenario, engines) = (&*study.scenario, Engines::of(study));
    let mut table = Columns::default().left("").right("").left("");
    for id in headline(scenario, false) {
        let (measure, Some(estimate)) = (&scenario.measures[id], study.estimate(0, id)) else { continue };
        let figure = engines.figure(&estimate, Rounding::of(measure.statistic, [&estimate]));
        table.push([
            measure.text.as_str().into(),
            strong(figure),
            faint(remarks(&estimate, measure.statistic)),
        ]);
    }
    terminal.table(&table, 1);
}
