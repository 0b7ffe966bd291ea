//! The outputs of one cell, or of a few side by side, as bars.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Engines, largest_error};
use crate::cli::columns::Columns;
use crate::cli::terminal::Terminal;
use crate::cli::text::{Text, accent, faint, strong};
use crate::engine::{Basis, Distribution};
use crate::lang::{Kind, Output, Statistic, Value};
use crate::report::figures::{self, Rounding, rarity, words};
use crate::stats::{self, Estimate};
use crate::study::{Study, ValueOdds};

/// With more values than this, the ends that together are as rare as [`TAIL`] become a row each.
const ROWS_IN_FULL: usize = 60;
const TAIL: f64 = 0.0005;
/// The same for a shorter list whose ends trail off: one that is simulated, or has no last value.
const FAR_TAIL: f64 = 0.00005;
/// With more than this left, as many as a d% has, neighbours share a row.
const MOST_ROWS: usize = 102;
const LONGEST_BAR: usize = 40;

/// One output in one cell.
struct Side<'s> {
    /// Empty where it stands alone.
    name: &'s str,
    tally: &'s Distribution,
    basis: Basis,
    rows: Vec<ValueOdds>,
}

/// A value, or several in a row.
struct Bar {
    chance: Estimate,
    at_least: Estimate,
}

/// Each cell is that of one variant.
pub fn bars(terminal: &Terminal, study: &Study) {
    let variants = &study.scenario.variants;
    let all = variants.iter().flat_map(|variant| &variant.rule.outputs);
    let outputs = all.unique_by(|output| (&output.name, output.kind.described())).collect_vec();
    for output in &outputs {
        terminal.gap();
        if outputs.len() > 1 || output.description.is_some() {
            let about = output.description.iter().map(|text| format!("  {text}"));
            terminal.say(strong(&output.name).then(faint(about.collect::<String>())));
        }
        let sides =
            variants.iter().zip(&study.outcomes).enumerate().filter_map(|(cell, (variant, outcome))| {
                let is_it = |own: &Output| own.name == output.name && own.kind == output.kind;
                Some(Side {
                    name: if variants.len() > 1 { &variant.name } else { "" },
                    tally: &outcome.outputs[variant.rule.outputs.iter().position(is_it)?],
                    basis: outcome.basis,
                    rows: study.distribution(cell, &output.name)?,
                })
            });
        let all = sides.collect_vec();
        let sides = all.iter().filter(|side| !side.tally.entries.is_empty()).collect_vec();
        let stretches = stretches(output.kind, &sides);
        let bars = sides.iter().map(|side| side.bars(&stretches)).collect_vec();
        let sheet = Sheet {
            kind: output.kind,
            sides: &sides,
            stretches: &stretches,
            bars: &bars,
            engines: Engines::of(study),
        };
        if !sides.is_empty() {
            terminal.table(&sheet.table(terminal.width), 1);
        }
        for side in &all {
            let name = if side.name.is_empty() { String::new() } else { format!("{}: ", side.name) };
            side.summary(output.kind)
                .into_iter()
                .for_each(|summary| terminal.say_under(format!("{name}{summary}")));
        }
        let chances = bars.iter().flatten().flatten().map(|bar| &bar.chance);
        if let Some(error) = largest_error(chances, Statistic::Chance) {
            terminal.say_under(faint(format!("The largest error in a chance is {error}.")));
        }
    }
}

impl Side<'_> {
    fn summary(&self, kind: Kind) -> Option<String> {
        if self.tally.entries.is_empty() {
            return Some("No trial recorded it.".into());
        }
        let figure = |statistic| stats::estimate(statistic, self.tally, self.basis);
        let share = figures::share(figure(Statistic::Mean).share);
        if kind != Kind::Number {
            return share.map(|share| format!("recorded in {share} of trials"));
        }
        let summary =
            [("mean", Statistic::Mean), ("sd", Statistic::Sd), ("median", Statistic::Percentile(50.0))];
        let summary = summary.map(|(name, statistic)| {
            let estimate = figure(statistic);
            let error =
                largest_error([&estimate], statistic).map_or(String::new(), |error| format!(" {error}"));
            format!("{name} {}{error}", figures::figure(&estimate, statistic))
        });
        let over = share.iter().map(|share| format!(", over the {share} of trials that record it"));
        Some(summary.join(", ") + &over.collect::<String>())
    }

    /// One for each stretch in which it has a value.
    fn bars(&self, stretches: &[(String, Vec<Value>)]) -> Vec<Option<Bar>> {
        let by_value: HashMap<_, _> = self.rows.iter().map(|row| (&row.value, row)).collect();
        let weight =
            |row: &&ValueOdds| row.count.map_or(row.chance.value.unwrap_or(0.0), |count| count as f64);
        let bar = |(_, values): &(_, Vec<Value>)| {
            let rows = values.iter().filter_map(|value| by_value.get(value).copied()).collect_vec();
            let chance = match rows[..] {
                [only] => only.chance,
                _ => stats::chance(rows.iter().map(weight).sum(), self.basis),
            };
            Some(Bar { chance, at_least: rows.first()?.at_least })
        };
        stretches.iter().map(bar).collect()
    }

    /// Its numbers, less the tail at this end.
    fn common(&self, tail: fn(&ValueOdds) -> Estimate) -> impl Iterator<Item = &Value> {
        let rare = match self.basis {
            _ if self.rows.len() > ROWS_IN_FULL => TAIL,
            Basis::Exact { remainder: 0.0 } => 0.0,
            _ => FAR_TAIL,
        };
        let recorded = self.rows[0].at_least.value.unwrap_or(1.0);
        let is_common =
            move |row: &&ValueOdds| tail(row).value.is_none_or(|chance| chance >= rare * recorded);
        self.rows.iter().filter(is_common).map(|row| &row.value)
    }
}

/// The label and the values of each row of the table.
fn stretches(kind: Kind, sides: &[&Side]) -> Vec<(String, Vec<Value>)> {
    let mut values =
        sides.iter().flat_map(|side| &side.rows).map(|row| row.value.clone()).unique().collect_vec();
    let stretch = |values: &[Value]| match values {
        [first, .., last] => (format!("{} to {}", words::value(first), words::value(last)), values.into()),
        _ => (words::value(&values[0]), values.to_vec()),
    };
    if kind != Kind::Number {
        return values.chunks(1).map(stretch).collect();
    }
    values.sort();
    let least = sides.iter().flat_map(|side| side.common(|row| row.at_most)).min();
    let most = sides.iter().flat_map(|side| side.common(|row| row.at_least)).max();
    let tail = |length: usize| if length > 1 { length } else { 0 };
    let below = tail(values.iter().take_while(|&value| Some(value) < least).count());
    let above = tail(values.iter().rev().take_while(|&value| Some(value) > most).count());
    let (low, rest) = values.split_at(below);
    let (body, high) = rest.split_at(rest.len() - above);

    let mut all =
        Vec::from_iter(low.last().map(|end| (format!("{} or less", words::value(end)), low.into())));
    let width = group_width(body);
    // Counting from 1 makes whole groups of a die's faces.
    let group = |value: &Value| (number(value) - 1).div_euclid(width);
    all.extend(body.chunk_by(|a, b| group(a) == group(b)).map(stretch));
    all.extend(high.first().map(|start| (format!("{} or more", words::value(start)), high.into())));
    all
}

fn number(value: &Value) -> i64 {
    value.number().unwrap_or(0).into()
}

/// How many neighbouring values share a row: 1, or else a round number that leaves a screenful.
fn group_width(rows: &[Value]) -> i64 {
    let span = match rows {
        [first, .., last] if rows.len() > MOST_ROWS => number(last) - number(first),
        _ => return 1,
    };
    let round = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    round.into_iter().find(|width| span / width < ROWS_IN_FULL as i64 / 2).unwrap_or(span)
}

/// One output's table.
struct Sheet<'s> {
    kind: Kind,
    sides: &'s [&'s Side<'s>],
    stretches: &'s [(String, Vec<Value>)],
    /// For each side, and then each stretch.
    bars: &'s [Vec<Option<Bar>>],
    engines: Engines,
}

impl Sheet<'_> {
    fn table(&self, width: usize) -> Columns {
        let room = width.saturating_sub(self.with_bars_of(0).width()) / self.sides.len();
        self.with_bars_of(room.saturating_sub(2).min(LONGEST_BAR))
    }

    fn with_bars_of(&self, room: usize) -> Columns {
        let (is_number, all) = (self.kind == Kind::Number, || self.bars.iter().flatten().flatten());
        let rounding = Rounding::of(Statistic::Chance, all().map(|bar| &bar.chance));
        let chance = |bar: &Bar| bar.chance.value.unwrap_or(0.0);
        let tallest = if is_number { all().map(chance).fold(0.0, f64::max) } else { 1.0 };
        let first = Columns::default().column("", is_number);
        let mut table = self.sides.iter().fold(first, |table, side| {
            let head = if is_number && side.name.is_empty() { "chance" } else { side.name };
            table.right(head).right(if is_number { "at least" } else { "" }).left("").right("")
        });
        let entries = |bar: &Bar| {
            let rare = rarity(&bar.chance, Statistic::Chance).filter(|_| self.sides.len() == 1);
            [
                self.engines.figure(&bar.chance, rounding).into(),
                if is_number { self.engines.figure(&bar.at_least, rounding).into() } else { Text::default() },
                accent(drawn(chance(bar) / tallest, room)),
                faint(rare.unwrap_or_default()),
            ]
        };
        for (row, (label, _)) in self.stretches.iter().enumerate() {
            let each = self.bars.iter().flat_map(|bars| bars[row].as_ref().map(entries).unwrap_or_default());
            table.push([Text::from(label)].into_iter().chain(each));
        }
        table
    }
}

/// A part of some room, to the nearest eighth of a character.
fn drawn(part: f64, room: usize) -> String {
    let eighths = (part * room as f64 * 8.0).round() as usize;
    let end = (eighths % 8).checked_sub(1).and_then(|index| "▏▎▍▌▋▊▉".chars().nth(index));
    "█".repeat(eighths / 8) + &end.into_iter().join("")
}
