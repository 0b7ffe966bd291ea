//! Charts of made-up figures, in every form and in shapes that strain a layout.

use crate::engine::Basis;
use crate::lang::{Statistic, Value};
use crate::report::chart::{Axis, ChanceOf, Chart, Datum, Form, Panel};
use crate::report::figures::Rounding;
use crate::scenario::Style;
use crate::stats::{self, Estimate};

/// A form, and whether its figures are differences.
pub const KINDS: [(&str, Form, bool); 10] = [
    ("heatmap", Form::Heatmap, false),
    ("line", Form::Lines, false),
    ("distribution", Form::Distribution(ChanceOf::Exactly), false),
    ("at-least", Form::Distribution(ChanceOf::AtLeast), false),
    ("at-most", Form::Distribution(ChanceOf::AtMost), false),
    ("stacked", Form::Stacked, false),
    ("difference-grid", Form::Heatmap, true),
    ("difference-line", Form::Lines, true),
    ("bars", Form::Bars, true),
    ("ranked", Form::Ranked, false),
];

#[derive(Clone, Copy)]
pub struct Strain {
    pub name: &'static str,
    pub across: usize,
    pub series: usize,
    pub panels: usize,
    /// Whether the axes hold long names, and not numbers.
    pub wordy: bool,
    /// The one value of every figure.
    pub flat: Option<f64>,
    pub trials: u64,
}

pub const PLAIN: Strain =
    Strain { name: "plain", across: 9, series: 4, panels: 1, wordy: false, flat: None, trials: 1_000_000 };

pub const STRAINS: [Strain; 13] = [
    PLAIN,
    Strain { name: "single", across: 16, series: 1, ..PLAIN },
    Strain { name: "one", across: 1, series: 1, ..PLAIN },
    Strain { name: "forty", across: 40, series: 1, ..PLAIN },
    Strain { name: "forty-square", across: 40, series: 40, ..PLAIN },
    Strain { name: "twelve", across: 16, series: 12, ..PLAIN },
    Strain { name: "wordy", across: 5, series: 3, panels: 2, wordy: true, ..PLAIN },
    Strain { name: "wordy-many", across: 40, series: 12, wordy: true, ..PLAIN },
    Strain { name: "panels", series: 3, panels: 5, ..PLAIN },
    Strain { name: "rough", series: 3, trials: 300, ..PLAIN },
    Strain { name: "dense", across: 120, series: 1, ..PLAIN },
    Strain { name: "flat", flat: Some(0.25), ..PLAIN },
    Strain { name: "zero", flat: Some(0.0), ..PLAIN },
];

const NAMES: [&str; 5] = [
    "Invulnerable Skin of Bronze",
    "Flight",
    "The Unconquerable Self, cast at dusk by a wounded apprentice",
    "Cirrus Skiff",
    "Summoning of the Lesser Minions",
];

fn axis(name: &str, count: usize, first: i32, wordy: bool) -> Axis {
    let value = |index: usize| match wordy {
        true => Value::Label(format!("{} {}", NAMES[index % NAMES.len()], index + 1).into()),
        false => Value::Number(first + index as i32),
    };
    Axis {
        name: name.to_lowercase(),
        label: if wordy { format!("{name}, as the storyteller's long list has it") } else { name.into() },
        values: (0..count).map(value).collect(),
        fractions: None,
        in_order: !wordy,
    }
}

fn chance(value: f64, trials: u64) -> Estimate {
    stats::chance((value * trials as f64).round(), Basis::Trials(trials))
}

pub fn sample(form: Form, signed: bool, strain: Strain) -> Chart {
    let Strain { across, series, wordy, trials, .. } = strain;
    let peak =
        |row: usize, panel: usize| 0.25 + 0.5 * (row as f64 + 0.5) / series as f64 + 0.03 * panel as f64;
    // An S-shaped curve for each series, each a little to the right of the last.
    let curve =
        |x: f64, row: usize, panel: usize| 1.0 / (1.0 + (9.0 * (x / across as f64 - peak(row, panel))).exp());
    let datum = |column: usize, row: usize, panel: usize| {
        let x = column as f64;
        let above = |row: usize| {
            if row == 0 {
                0.0
            } else if row == series {
                1.0
            } else {
                curve(x, row, panel)
            }
        };
        let value = strain.flat.unwrap_or(match form {
            Form::Distribution(ChanceOf::Exactly) => curve(x, row, panel) - curve(x + 1.0, row, panel),
            Form::Distribution(ChanceOf::AtMost) => 1.0 - curve(x + 1.0, row, panel),
            Form::Stacked => above(row + 1) - above(row),
            _ => curve(x, row, panel),
        });
        if !signed {
            return Some(Datum::from(chance(value, trials)));
        }
        let base =
            if strain.flat.is_some() { 0.0 } else { curve(x * 0.8 + 0.1 * across as f64, series / 2, 0) };
        let estimate = stats::difference(&chance(base, trials), &chance(value, trials));
        let noise = (value - base).abs() <= 2.0 * estimate.error().unwrap();
        Some(Datum { estimate, noise })
    };
    let mean = |row: usize, panel: usize| {
        let value = 2.5 + peak(row, panel) * across as f64;
        let estimate = Estimate {
            value: Some(value),
            interval: Some((value - 0.01, value + 0.01)),
            share: 1.0,
            trials: Some(trials),
            settled: false,
        };
        Some(estimate.into())
    };
    let facet = axis("Equilibrium", strain.panels, 4, wordy);
    let panel = |(panel, value): (usize, &Value)| Panel {
        name: (strain.panels > 1).then(|| (value.clone(), format!("Equilibrium {value}"))),
        rows: (0..series).map(|row| (0..across).map(|column| datum(column, row, panel)).collect()).collect(),
        means: (0..series)
            .filter(|_| form == Form::Distribution(ChanceOf::Exactly))
            .map(|row| mean(row, panel))
            .collect(),
        clouds: Vec::new(),
    };
    let panels: Vec<_> = facet.values.iter().enumerate().map(panel).collect();
    let figures = panels.iter().flat_map(Panel::data).map(|datum| &datum.estimate);
    let (subject, rounding) = match signed {
        true => (
            "Change in the chance of success, in percentage points",
            Rounding::of_changes(Statistic::Chance, figures),
        ),
        false => ("Chance of success", Rounding::of(Statistic::Chance, figures)),
    };
    // Over names, lines become bars or points.
    let has_names = wordy && !matches!(form, Form::Distribution(_)) && (form != Form::Lines || across >= 40);
    let needs_series = series > 1 || matches!(form, Form::Heatmap | Form::Stacked);
    Chart {
        stem: strain.name.into(),
        title: match wordy {
            true => "What becomes of a sorcerer who will not read the instructions to the end, and other questions".into(),
            false => "Does preparation matter?".into(),
        },
        subtitle: if wordy { "Training: specialty".into() } else { String::new() },
        caption: "Binding a celestial. Components 6; ties: celestial. 1,000,000 trials a setting.".into(),
        note: Default::default(),
        titled: true,
        subject: subject.into(),
        scale_label: subject.into(),
        form,
        either_or: None,
        first_to_show: Vec::new(),
        x: axis("Aspect", across, 3, has_names),
        series: if needs_series { axis("Presence", series, 4, wordy) } else { Axis::absent() },
        bottom: None,
        facet: (strain.panels > 1).then(|| "Equilibrium".into()),
        panels,
        rounding,
        range: None,
        reach: None,
        reference: (trials < 1000).then_some(if signed { 0.1 } else { 0.48 }),
        style: Style::default(),
        span: None,
    }
}
