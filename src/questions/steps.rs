//! What each step is worth, as a table and as a chart.

use itertools::Itertools;

use super::figure::{Engines, fixed, largest_error, remarks, share_note};
use crate::balance::{self, Step, Units};
use crate::lang::{Statistic, Value};
use crate::report::chart::{Chart, Datum, Ranking, caption};
use crate::report::figures::{self, Rounding, words};
use crate::report::{Listing, describe_cell};
use crate::scenario::{Measure, Scenario};

/// The steps from one cell, for people.
pub struct Steps<'a> {
    pub scenario: &'a Scenario,
    pub worth: &'a balance::Worth,
    pub engines: Engines,
}

impl Steps<'_> {
    fn measure(&self) -> &Measure {
        &self.scenario.measures[self.worth.measure]
    }

    /// ` at presence=8`, in a sweep.
    fn at_cell(&self) -> String {
        let cell = describe_cell(self.scenario, self.worth.cell);
        if cell.is_empty() { cell } else { format!(" at {cell}") }
    }

    pub fn listing(&self) -> Listing {
        let (statistic, base) = (self.measure().statistic, &self.worth.base);
        let (moving, idle): (Vec<_>, Vec<_>) = self.worth.steps.iter().partition(|step| step.change.real);
        let rounding = Rounding::of(statistic, moving.iter().map(|step| &step.change.after).chain([base]));
        let differences = moving.iter().map(|step| step.change.difference).collect_vec();
        let by = Rounding::of_changes(statistic, &differences);
        let row = |step: &&Step| {
            let after = self.engines.figure(&step.change.after, rounding)
                + &figures::bracketed_share(&step.change.after);
            let cells = [name(step, str::to_owned), after, self.engines.figure(&step.change.difference, by)];
            cells.into_iter().chain(step.units.map(in_units)).collect()
        };

        let mut notes = Vec::new();
        notes.extend(
            largest_error(&differences, statistic).map(|error| format!("Each change is within {error}.")),
        );
        notes.extend(share_note(moving.iter().map(|step| &step.change.after)));
        if !idle.is_empty() {
            let exact = idle.iter().all(|step| step.change.difference.is_exact());
            let noise = if exact { "" } else { " beyond noise" };
            notes.push(format!(
                "No change{noise}: {}.",
                idle.iter().map(|step| name(step, str::to_owned)).join("; ")
            ));
        }
        let is_unsure = self.worth.steps.iter().any(|step| step.units == Some(Units::Unsure));
        notes.extend(self.worth.unit.iter().filter(|_| is_unsure).map(|unit| {
            format!("The worth in {unit} is unsure where the effect of {unit} itself is within noise.")
        }));
        let remarks = Some(remarks(base, statistic)).filter(|remarks| !remarks.is_empty());
        let remarks = remarks.map_or(String::new(), |remarks| format!(" ({remarks})"));
        let change = if by.chance { "change, in points" } else { "change" };
        let in_unit = self.worth.unit.as_ref().map(|unit| format!("worth in {unit}"));
        let mut columns = vec![("step", false), ("gives", true), (change, true)];
        columns.extend(in_unit.as_deref().map(|header| (header, true)));
        let start = self.engines.figure(base, rounding);
        let title = format!("{}{} is {start}{remarks}", self.measure().text, self.at_cell());
        Listing {
            note: notes.join(" "),
            rows: moving.iter().map(row).collect(),
            ..Listing::new(title, &columns)
        }
    }

    pub fn chart(&self, index: usize, all: usize) -> Option<Chart> {
        let bar = |step: &Step| {
            let units = step.units.zip(self.worth.unit.as_ref()).filter(|_| step.change.real);
            let units = units.map(|(units, unit)| format!(" ({} {})", in_units(units), words::name(unit)));
            let datum = Datum { estimate: step.change.difference, noise: !step.change.real };
            (words::capital(&name(step, words::name)) + &units.unwrap_or_default(), datum)
        };
        let measure = words::measure(self.scenario, self.worth.measure);
        let ranking = Ranking {
            stem: if all == 1 { "worth".into() } else { format!("worth-{}", index + 1) },
            title: format!("What one step is worth{}", self.at_cell()),
            subject: format!("Change in the {}", words::uncapital(&measure)),
            caption: self.caption(&measure),
            statistic: self.measure().statistic,
            bars: self.worth.steps.iter().map(bar).collect(),
            style: self.scenario.style.clone(),
        };
        (!ranking.bars.is_empty()).then(|| ranking.into())
    }

    fn caption(&self, measure: &str) -> String {
        let (rule, statistic) = (self.scenario.rule(), self.measure().statistic);
        let title = rule.title.as_ref().unwrap_or(&rule.name);
        let start = format!(
            "{title}{}. {measure} before any step: {}.",
            fixed(self.scenario),
            figures::figure(&self.worth.base, statistic)
        );
        let differences = || self.worth.steps.iter().map(|step| &step.change.difference);
        let basis = caption::basis(differences(), statistic, self.worth.steps.len());
        let covered = caption::covered(differences().map(|difference| difference.share));
        [Some(start), basis, covered].into_iter().flatten().join(" ")
    }
}

/// `pool 10 → 11`, `reroll_ones on`, or a variant's name, with names spelt by `spell`.
fn name(step: &Step, spell: fn(&str) -> String) -> String {
    let name = spell(&step.name);
    match &step.to {
        variant if step.name == "variant" => variant.to_string(),
        Value::Truth(on) => format!("{name} {}", if *on { "on" } else { "off" }),
        to => format!("{name} {} → {}", words::value(&step.from), words::value(to)),
    }
}

pub fn in_units(units: Units) -> String {
    let rounding = Rounding { chance: false, bounded: false, signed: true, decimals: 1, terse: true };
    match units {
        Units::About(about) => {
            let error = figures::error(&about, Statistic::Mean).unwrap_or_default();
            let matters = about.error().is_some_and(|error| error >= 0.05);
            [rounding.show(&about)].into_iter().chain(matters.then_some(error)).join(" ")
        }
        Units::Beyond(0) => "past its limit".into(),
        Units::Beyond(most) => format!("beyond {}", rounding.given(most as f64)),
        Units::Unsure => "unsure".into(),
    }
}
