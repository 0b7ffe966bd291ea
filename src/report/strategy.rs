//! Best play in words and tables.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::figures::{self, POINTS};
use super::{Field, FieldType, Listing, Table};
use crate::error::brief;
use crate::lang::tree::Side;
use crate::lang::{Aim, Statistic};
use crate::scenario::Scenario;
use crate::source::Span;
use crate::stats::Estimate;
use crate::study::{Strategy, Study, Tactic};

/// Rows of strategy that a report has room for.
const SHORT: usize = 40;

pub struct Told {
    /// Sentences on the aim, and on what best play makes of it.
    pub lead: String,
    /// One for each choice.
    pub listings: Vec<Listing>,
    /// All of them, at full precision.
    pub table: Table,
}

/// `value` is the mean of the aim.
pub fn tell(aim: &Aim, value: Option<f64>, strategy: &Strategy) -> Told {
    let statistic = if aim.is_chance { Statistic::Chance } else { Statistic::Mean };
    let exact = |value| Estimate {
        value: Some(value),
        interval: Some((value, value)),
        share: 1.0,
        trials: None,
        settled: false,
    };
    let reached = value.map(|value| format!(" That is {}.", figures::figure(&exact(value), statistic)));
    let idle = if strategy.tactics.is_empty() {
        " No choice with two options arises at these settings."
    } else {
        ""
    };
    let lead = format!("Best play is for {}.{}{idle}", goal(aim), reached.unwrap_or_default());
    Told { lead, listings: listings(aim, strategy), table: table(strategy) }
}

/// As in "the highest chance of `won`".
fn goal(aim: &Aim) -> String {
    let most = if aim.is_highest { "highest" } else { "lowest" };
    format!("the {most} {} of {}", if aim.is_chance { "chance" } else { "mean" }, brief(aim.span.text()))
}

/// A sentence that says so, if any figure assumes best play.
pub fn assumed(scenario: &Scenario) -> Option<String> {
    let choosing = scenario.variants.iter().filter(|variant| variant.rule.has_choices()).collect_vec();
    let goals =
        choosing.iter().filter_map(|variant| variant.rule.aim.as_ref()).map(goal).unique().join(", or ");
    let names = choosing.iter().map(|variant| variant.name.clone()).collect_vec();
    match choosing.len() {
        0 => None,
        all if all == scenario.variants.len() => Some(format!("Figures assume best play, for {goals}.")),
        some => {
            let (plural, names) = (if some > 1 { "s" } else { "" }, figures::words::list(&names));
            Some(format!("Figures for the variant{plural} {names} assume best play, for {goals}."))
        }
    }
}

/// For a report: every cell's strategy if they are short, or else one cell's if that is.
pub fn in_short(study: &Study) -> Vec<Listing> {
    let scenario = &*study.scenario;
    let chooses = |&cell: &usize| scenario.rule_of(cell).has_choices();
    let rows = |cell: usize| study.strategies[cell].as_ref().map_or(SHORT + 1, |strategy| strategy.rows());
    let mut cells = (0..scenario.cells.len()).filter(chooses).collect_vec();
    if cells.iter().map(|&cell| rows(cell)).sum::<usize>() > SHORT {
        cells = cells
            .into_iter()
            .filter(|&cell| rows(cell) <= SHORT)
            .max_by_key(|&cell| rows(cell))
            .into_iter()
            .collect();
    }
    let of_cell = |cell: usize| {
        let (aim, strategy) = (scenario.rule_of(cell).aim.as_ref()?, study.strategies[cell].as_ref()?);
        let which = if scenario.cells.len() > 1 {
            format!(", with {}", scenario.describe(cell))
        } else {
            String::new()
        };
        Some(listings(aim, strategy).into_iter().map(move |it| Listing { title: it.title + &which, ..it }))
    };
    cells.into_iter().filter_map(of_cell).flatten().collect()
}

fn title(tactic: &Tactic) -> String {
    let site = &tactic.site;
    let called = |call: &Span| match Arc::ptr_eq(&call.source, &site.span.source) {
        true => format!(", called from line {}", call.line()),
        false => format!(", called from line {} of {}", call.line(), call.source.name),
    };
    let calls = site.calls.iter().rev().map(called);
    let whose = if site.side == Side::Player { "Best play" } else { "The opponent's best play" };
    format!("{whose} at {} on line {}{}", brief(site.span.text()), site.span.line(), calls.format(""))
}

fn listings(aim: &Aim, strategy: &Strategy) -> Vec<Listing> {
    let loss = |loss: f64| {
        let loss = if aim.is_chance { 100.0 * loss } else { loss };
        match loss {
            0.0 => "0".into(),
            ..0.005 => "<0.01".into(),
            _ => figures::number(loss, 2),
        }
    };
    let listing = |tactic: &Tactic| {
        let factors = tactic.factors.iter().map(|name| (&**name, false));
        let columns = factors.chain([("Best option", false), ("Next best loses", true)]).collect_vec();
        let rows = tactic.advice.iter().map(|advice| {
            let losses = [advice.loss.0, advice.loss.1].map(loss).into_iter().dedup().join(" to ");
            let losses = losses + if aim.is_chance { POINTS } else { "" };
            advice.situation.iter().cloned().chain([advice.best.clone(), losses]).collect()
        });
        Listing {
            rows: rows.collect(),
            labels: tactic.factors.len().max(1),
            ..Listing::new(title(tactic), &columns)
        }
    };
    strategy.tactics.iter().map(listing).collect()
}

/// It has a column for each factor of any choice, which is empty in the rows of the others.
fn table(strategy: &Strategy) -> Table {
    let factors: IndexSet<&String> = strategy.tactics.iter().flat_map(|tactic| &tactic.factors).collect();
    let mut rows = Vec::new();
    for (number, tactic) in (1_u64..).zip(&strategy.tactics) {
        let places =
            factors.iter().map(|name| tactic.factors.iter().position(|own| own == *name)).collect_vec();
        let (site, line) = (&tactic.site, tactic.site.span.line() as u64);
        let side = if site.side == Side::Player { "player" } else { "opponent" };
        for advice in &tactic.advice {
            let situation = places.iter().map(|place| place.map(|place| &*advice.situation[place]).into());
            let which: [Field; 4] = [number.into(), line.into(), brief(site.span.text()).into(), side.into()];
            let best = [advice.best.as_str().into(), advice.loss.0.into(), advice.loss.1.into()];
            rows.push(chain!(situation, which, best).collect());
        }
    }
    let (whole, text, real) = (FieldType::Whole, FieldType::Text, FieldType::Real);
    let own = [
        ("choice", whole),
        ("line", whole),
        ("text", text),
        ("side", text),
        ("best", text),
        ("loss_low", real),
        ("loss_high", real),
    ];
    Table::new(factors.into_iter().map(|name| (name, text)), &own).with_rows(rows)
}
