//! A few plain sentences on what each variant changes, and where it changes most.

use itertools::Itertools;

use super::figures;
use crate::balance::Difference;
use crate::lang::{Kind, Statistic};
use crate::limits::grouped;
use crate::scenario::{MeasureId, Role, Scenario};
use crate::stats::Estimate;

/// How many measures are told for a variant, when the scenario names none.
const MOST_TOLD: usize = 3;

/// One short paragraph for each measure that a variant moves, or one to say that it moves none.
pub fn findings(scenario: &Scenario, differences: &[Difference]) -> Vec<String> {
    let group = |row: &&Difference| (scenario.cells[row.cell].variant, row.measure);
    let mut rows = differences.iter().into_group_map_by(group);
    let mut sentences = Vec::new();
    for (variant, named) in scenario.variants.iter().enumerate().skip(1) {
        let effect = |measure| {
            Some(Effect { scenario, variant: &named.name, measure, rows: rows.remove(&(variant, measure))? })
        };
        let effects: Vec<_> = (0..scenario.measures.len()).filter_map(effect).collect();
        sentences.extend(tell(&named.name, scenario.base(), &effects));
    }
    sentences
}

/// A cell's value on each axis but `variant`, as `name=value`.
pub fn describe_cell(scenario: &Scenario, cell: usize) -> String {
    let axes = scenario.axes().iter().enumerate();
    axes.filter(|(_, axis)| axis.role != Role::Variant)
        .map(|(key, axis)| format!("{}={}", axis.name, scenario.value(cell, key)))
        .join(" ")
}

fn tell(variant: &str, base: &str, effects: &[Effect]) -> Vec<String> {
    if effects.is_empty() {
        return vec![format!("{variant} shares no measure with {base}.")];
    }
    if !effects.iter().any(Effect::moves) {
        let all = effects.iter().flat_map(|effect| &effect.rows);
        return vec![format!("{variant}: {}.", no_change(all, "any measure"))];
    }
    let is_named = |effect: &&Effect| effect.scenario.measures[effect.measure].named;
    let mut told: Vec<_> = effects.iter().filter(is_named).collect();
    if !told.iter().any(|effect| effect.moves()) {
        told.extend(most_telling(effects));
    }
    told.into_iter().map(Effect::sentence).collect()
}

/// Of the measures that moved, one for each output: truths first, then labels, then numbers.
fn most_telling<'a>(effects: &'a [Effect<'a>]) -> impl Iterator<Item = &'a Effect<'a>> {
    let rank = |effect: &Effect| match effect.output() {
        Some((_, Kind::Truth)) => (0, -effect.largest()),
        Some((_, Kind::Label)) => (1, -effect.largest()),
        _ => (2, 0.0),
    };
    let moved = effects.iter().filter(|effect| effect.moves());
    moved
        .sorted_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)))
        .unique_by(|effect| effect.output())
        .take(MOST_TOLD)
}

fn no_change<'a>(mut rows: impl Iterator<Item = &'a &'a Difference>, subject: &str) -> String {
    if rows.all(|row| row.change.difference.is_exact()) {
        format!("no change in {subject}")
    } else {
        format!("no change beyond noise in {subject}")
    }
}

/// What to add to the largest of some changes, so that it does not pass for the only one of its size.
fn ties(peak: &Difference, moved: &[&&Difference], verb: &str) -> String {
    let error = |row: &Difference| row.change.difference.error().unwrap_or(0.0);
    let is_tied = |row: &Difference| {
        row.cell != peak.cell
            && peak.change.size() - row.change.size() <= error(peak).hypot(error(row)) + 1e-12
    };
    let tied = moved.iter().filter(|row| is_tied(row)).collect_vec();
    let about = if error(peak) > 0.0 || tied.iter().any(|row| error(row) > 0.0) { " about" } else { "" };
    match tied.len() {
        0 => String::new(),
        1 => format!(" One other cell {verb}s{about} as far."),
        count => format!(" {} other cells {verb}{about} as far.", grouped(count)),
    }
}

/// One variant's effect on one measure, over all cells.
struct Effect<'a> {
    scenario: &'a Scenario,
    variant: &'a str,
    measure: MeasureId,
    rows: Vec<&'a Difference>,
}

impl Effect<'_> {
    fn moves(&self) -> bool {
        self.rows.iter().any(|row| row.change.moved())
    }

    fn largest(&self) -> f64 {
        let sizes = self.rows.iter().map(|row| row.change.size());
        sizes.fold(0.0, f64::max)
    }

    fn output(&self) -> Option<(usize, Kind)> {
        let rule = self.scenario.rule();
        let output = rule.find_output(self.scenario.measures[self.measure].term()?.output()?).ok()?;
        Some((output, rule.outputs[output].kind))
    }

    fn sentence(&self) -> String {
        let (variant, measure) = (self.variant, &self.scenario.measures[self.measure].text);
        if !self.moves() {
            return format!("{variant}: {}.", no_change(self.rows.iter(), measure));
        }
        let ways = [("raises", "rise", 1.0), ("lowers", "fall", -1.0)];
        let (mut counts, mut peaks) = (Vec::new(), Vec::new());
        for (verb, noun, sign) in ways {
            let goes = |row: &&&Difference| {
                row.change.real && row.change.difference.value.is_some_and(|by| by * sign > 0.0)
            };
            let moved: Vec<_> = self.rows.iter().filter(goes).collect();
            // Of equal changes, the first: rounding must not pick among them.
            let top = moved.iter().map(|row| row.change.size()).fold(0.0, f64::max);
            let Some(peak) = moved.iter().find(|row| row.change.size() >= top - 1e-12) else {
                continue;
            };
            if self.rows.len() == 1 {
                return format!("{variant} {verb} {measure} {}.", self.span(peak));
            }
            let subject = if counts.is_empty() { measure } else { "it" };
            // In the other cells it may well move too, by less than the trials can show.
            let unseen = |row: &&Difference| !row.change.real && !row.change.difference.is_exact();
            let surely = if self.rows.iter().any(unseen) { " beyond noise" } else { "" };
            counts.push(format!("{verb} {subject}{surely} in {}", self.part(moved.len())));
            let (at, span) = (describe_cell(self.scenario, peak.cell), self.span(peak));
            peaks.push(format!(" The largest {noun} is at {at}: {span}.{}", ties(peak, &moved, noun)));
        }
        if counts.is_empty() {
            return self.share_sentence();
        }
        format!("{variant} {}.{}", counts.join(" and "), peaks.concat())
    }

    /// For a measure that stays the same, or that one side has no value for.
    fn share_sentence(&self) -> String {
        let (variant, measure) = (self.variant, &self.scenario.measures[self.measure].text);
        let extent = match self.rows.as_slice() {
            [only] => {
                let shown = |side: &Estimate| figures::figure(&side.coverage(), Statistic::Chance);
                format!("from {} to {}", shown(&only.change.before), shown(&only.change.after))
            }
            rows => format!("in {}", self.part(rows.iter().filter(|row| row.change.share_moved).count())),
        };
        format!("{variant} changes the share of trials that {measure} covers, {extent}.")
    }

    fn part(&self, cells: usize) -> String {
        match self.rows.len() {
            all if all == cells => "every cell".into(),
            all => format!("{} of {} cells", grouped(cells), grouped(all)),
        }
    }

    fn span(&self, row: &Difference) -> String {
        let statistic = self.scenario.measures[self.measure].statistic;
        let figure = |estimate| figures::figure(estimate, statistic);
        let (from, to) = (figure(&row.change.before), figure(&row.change.after));
        let by = figures::change_with_error(&row.change.difference, statistic);
        format!("from {from} to {to} ({by})")
    }
}
