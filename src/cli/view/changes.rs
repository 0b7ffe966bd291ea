//! Variants against `base`.

use std::collections::HashMap;

use itertools::Itertools;

use super::figure::small_print;
use super::grid::{grid, key_values, keyed, telling, telling_axes};
use super::measures::{footnote, short_name};
use super::{Engines, share_note};
use crate::balance::Difference;
use crate::cli::columns::Columns;
use crate::cli::terminal::Terminal;
use crate::cli::text::{Text, faint, strong};
use crate::lang::Statistic;
use crate::questions::headline;
use crate::report::figures::{self, MISSING, Rounding, bracketed_share};
use crate::scenario::{BASE, MeasureId, Scenario};
use crate::stats::Change;
use crate::study::Study;

/// In a grid, for a difference that luck could have made.
const NOISE: &str = "≈0";

pub fn changes(terminal: &Terminal, study: &Study, differences: &[Difference]) {
    let scenario = &*study.scenario;
    let cells: Vec<_> = (0..scenario.cells.len()).filter(|&cell| scenario.cells[cell].variant > 0).collect();
    let axes = telling_axes(scenario, &cells).len();
    let view = View { terminal, scenario, engines: Engines::of(study) };
    let by_measure = differences.iter().into_group_map_by(|row| row.measure);
    let measures = headline(scenario, axes > 0).into_iter().filter_map(|id| Some((id, by_measure.get(&id)?)));
    if axes == 0 {
        return view.one_cell(measures.flat_map(|(_, rows)| rows).copied());
    }
    for (measure, rows) in measures {
        terminal.gap();
        match axes {
            1 => view.list(measure, rows, &cells),
            _ => view.spread(measure, rows, &cells),
        }
    }
}

/// The figure before, the figure after, the difference, and a remark on that.
pub fn before_and_after(change: &Change, statistic: Statistic, engines: Engines) -> [Text; 4] {
    let rounding = Rounding::of(statistic, [&change.before, &change.after]);
    let side = |estimate| engines.entry(Some(estimate), rounding);
    let by = figures::change(&change.difference, statistic);
    let error =
        figures::margin(&change.difference, statistic).filter(|_| change.difference.error() > Some(0.0));
    // The change beside it is in points already.
    let error = error.map(|(size, _)| format!("±{size}"));
    let (by, remark) = match (change.real, change.difference.value) {
        (_, None) => (MISSING.into(), String::new()),
        (true, _) => (strong(by), error.unwrap_or_default()),
        (false, _) if change.share_moved => (faint(by), "but its share moved".into()),
        (false, _) if change.difference.is_exact() => (faint("no change"), String::new()),
        (false, _) => (faint(by), error.into_iter().chain(["within noise".into()]).join(", ")),
    };
    [side(&change.before), side(&change.after), by, faint(remark)]
}

struct View<'a> {
    terminal: &'a Terminal,
    scenario: &'a Scenario,
    engines: Engines,
}

impl View<'_> {
    fn with_sides(&self, table: Columns) -> Columns {
        let second = match &self.scenario.variants[1..] {
            [only] if only.name.len() <= 16 => &only.name,
            _ => "variant",
        };
        let first = Some(self.scenario.base()).filter(|name| name.len() <= 16);
        table.right(first.unwrap_or(BASE)).right(second).right("change").left("")
    }

    fn figures(&self, row: &Difference) -> [Text; 4] {
        before_and_after(&row.change, self.scenario.measures[row.measure].statistic, self.engines)
    }

    fn one_cell<'d>(&self, rows: impl Iterator<Item = &'d Difference>) {
        let (mut table, mut shown) = (self.with_sides(Columns::default().left("")), Vec::new());
        for row in rows {
            let name = Text::from(short_name(self.scenario, row.measure));
            table.push([name].into_iter().chain(self.figures(row)));
            shown.extend([row.change.before, row.change.after]);
        }
        if !table.is_empty() {
            self.terminal.gap();
            self.terminal.table(&table, 1);
            footnote(self.terminal, share_note(&shown));
        }
    }

    fn list(&self, measure: MeasureId, rows: &[&Difference], cells: &[usize]) {
        let keys = telling(self.scenario, cells);
        let mut table = self.with_sides(keyed(self.scenario, &keys));
        for row in rows {
            table.push(key_values(self.scenario, &keys, row.cell).into_iter().chain(self.figures(row)));
        }
        self.terminal.say(strong(&self.scenario.measures[measure].text));
        self.terminal.table(&table, keys.len());
        footnote(
            self.terminal,
            share_note(rows.iter().flat_map(|row| [&row.change.before, &row.change.after])),
        );
    }

    fn spread(&self, measure: MeasureId, rows: &[&Difference], cells: &[usize]) {
        let figure = &self.scenario.measures[measure];
        let differences = rows.iter().map(|row| row.change.difference).collect_vec();
        let rounding = Rounding::of_changes(figure.statistic, &differences);
        let by_cell: HashMap<_, _> = rows.iter().map(|row| (row.cell, &row.change)).collect();
        let is_noise = |change: &Change| {
            !change.real && !change.difference.is_exact() && change.difference.value.is_some()
        };
        let unit = if rounding.chance { ", in points" } else { "" };
        self.terminal.say(strong(format!("Change in {}", figure.text)).then(unit));
        grid(self.terminal, self.scenario, cells, |cell| match by_cell.get(&cell) {
            Some(change) if is_noise(change) => {
                faint(format!("{NOISE}{}", bracketed_share(&change.difference)))
            }
            change => self.engines.entry(change.map(|change| &change.difference), rounding),
        });
        let noise = rows.iter().any(|row| is_noise(&row.change)).then(|| format!("{NOISE} is within noise."));
        footnote(self.terminal, noise.into_iter().chain(small_print(&differences, figure.statistic)));
    }
}
