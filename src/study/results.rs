//! A scenario's results, and the figures read from them.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::Strategy;
use crate::engine::{Basis, Distribution, Outcome};
use crate::error::{Diagnostic, brief};
use crate::lang::{Kind, Term, Value};
use crate::limits::grouped;
use crate::scenario::{Cell, MeasureId, Scenario, Tally};
use crate::stats::{self, BadDivisor, Estimate, Operands};

/// Cells are named by their index in `scenario.cells`.
#[derive(Debug)]
pub struct Study {
    pub scenario: Arc<Scenario>,
    /// One for each cell.
    pub outcomes: Vec<Outcome>,
    /// One for each cell, unless its rule has no choices or far too many situations to print.
    pub strategies: Vec<Option<Arc<Strategy>>>,
    /// What running it showed. Those from checking it are the scenario's.
    pub warnings: Vec<Diagnostic>,
}

/// One value of an output in one cell. Its chances are over all trials.
#[derive(Clone, Debug)]
pub struct ValueOdds {
    pub value: Value,
    /// `None` for an exact row.
    pub count: Option<u64>,
    /// Always has a value and an interval, as do the two below.
    pub chance: Estimate,
    /// Of this value or a later one: labels count in the rule's order.
    pub at_least: Estimate,
    pub at_most: Estimate,
}

impl Tally {
    pub(super) fn counts(self, outcome: &Outcome) -> &Distribution {
        match self {
            Self::Code(output, _) | Self::Output(output) => &outcome.outputs[output],
            Self::Hidden(hidden) => &outcome.hidden[hidden],
        }
    }
}

impl Study {
    /// `None` where the cell's variant lacks the measure.
    pub fn estimate(&self, cell: usize, measure: MeasureId) -> Option<Estimate> {
        self.estimate_from(&self.outcomes[cell], &self.scenario.cells[cell], measure)
    }

    /// The same for an outcome from [`Runner::play`](super::Runner::play).
    pub fn estimate_from(&self, outcome: &Outcome, cell: &Cell, measure: MeasureId) -> Option<Estimate> {
        self.work_out(outcome, cell, measure).map(|(estimate, _)| estimate)
    }

    /// The plain mean of a figure of each of these cells. Those with the same settings rolled the same dice.
    pub fn average(&self, figures: impl Iterator<Item = (usize, Estimate)>) -> Option<Estimate> {
        let figures = match figures.exactly_one() {
            Ok((_, only)) => return Some(only),
            Err(several) => several,
        };
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for (cell, figure) in figures {
            let Cell { variant, settings, .. } = &self.scenario.cells[cell];
            groups.entry((variant, settings)).or_default().push(figure);
        }
        stats::average(&groups.into_values().collect_vec())
    }

    fn work_out(
        &self,
        outcome: &Outcome,
        cell: &Cell,
        id: MeasureId,
    ) -> Option<(Estimate, Option<BadDivisor>)> {
        let (measure, basis) = (&self.scenario.measures[id], outcome.basis);
        let first_joint =
            self.scenario.variants[cell.variant].first_joint + measure.tallies[cell.variant].as_ref()?.joint;
        let counts = |(term, tally): (&Term, Tally)| (term.statistic, tally.counts(outcome));
        let estimate = |(term, tally): (&Term, Tally)| match tally {
            Tally::Code(_, code) => chance_of(tally.counts(outcome), basis, code),
            _ => stats::estimate(term.statistic, tally.counts(outcome), basis),
        };
        if measure.term().is_some() {
            return measure.terms_in(cell.variant).next().map(|term| (estimate(term), None));
        }
        let joints = outcome.hidden.get(first_joint..).unwrap_or_default().chunks(4);
        let pairs = measure.terms_in(cell.variant).map(counts).array_combinations().zip(joints);
        let operands = Operands {
            terms: &measure.terms_in(cell.variant).map(estimate).collect_vec(),
            correlations: &pairs.map(|(pair, joint)| stats::correlation(pair, joint)).collect_vec(),
            named: &|name| self.scenario.number(cell, name).expect("a measure's names are checked"),
        };
        Some(operands.combine(&measure.arithmetic))
    }

    /// A warning for each way in which each measure's divisor fails it.
    pub(super) fn divisor_warnings(&self) -> Vec<Diagnostic> {
        let (scenario, mut warnings) = (&self.scenario, Vec::new());
        for (id, measure) in
            scenario.measures.iter().enumerate().filter(|(_, measure)| measure.term().is_none())
        {
            let each = self.outcomes.iter().zip(&scenario.cells);
            let found = each.map(|(outcome, cell)| self.work_out(outcome, cell, id)?.1).collect_vec();
            for (bad, what, hint) in [
                (
                    BadDivisor::Zero,
                    "divides by zero, so it is left empty",
                    "give it something else to divide by, or leave those cells out",
                ),
                (
                    BadDivisor::NearZero,
                    "divides by what may be zero, so it has no interval",
                    "do not trust its figure there: play more trials, or use the exact engine",
                ),
            ] {
                let cells = found.iter().positions(|&found| found == Some(bad)).collect_vec();
                let Some(first) = cells.first().map(|&cell| scenario.describe(cell)) else { continue };
                let warning = Diagnostic::warning(format!("`{}` {what}", brief(&measure.text)));
                let warning = match cells.len() {
                    _ if first.is_empty() => warning,
                    1 => warning.hint(format!("this happened with {first}")),
                    all => warning
                        .hint(format!("this happened in {} cells, the first with {first}", grouped(all))),
                };
                warnings.push(warning.hint(hint));
            }
        }
        warnings
    }

    /// An output's values in order: each number that came up, or else every label or truth.
    /// `None` where the cell's variant lacks the output.
    pub fn distribution(&self, cell: usize, output: &str) -> Option<Vec<ValueOdds>> {
        let rule = self.scenario.rule_of(cell);
        let index = rule.outputs.iter().position(|o| o.name == output)?;
        let (output, outcome) = (&rule.outputs[index], &self.outcomes[cell]);
        let (tally, basis) = (&outcome.outputs[index], outcome.basis);
        let weigh = |codes: &[i32]| codes.iter().map(|&c| (c, tally.weight(c))).collect();
        let entries: Vec<(i32, f64)> = match output.kind {
            Kind::Label => weigh(&output.labels),
            Kind::Truth => weigh(&[0, 1]),
            _ => tally.entries.clone(),
        };
        // Each tail is added up from its own end, so that a rare one keeps its digits.
        let running = |sum: &mut f64, entry: &(i32, f64)| {
            *sum += entry.1;
            Some(*sum)
        };
        let at_most: Vec<f64> = entries.iter().scan(0.0, running).collect();
        let mut at_least: Vec<f64> = entries.iter().rev().scan(0.0, running).collect();
        at_least.reverse();
        let whole = stats::share(tally, basis) == 1.0;
        let last = entries.len().saturating_sub(1);
        let chance = |weight: f64, rest_is_empty: bool| match basis {
            Basis::Exact { .. } if whole && rest_is_empty => stats::certainty(basis),
            _ => stats::chance(weight, basis),
        };
        // A remainder holds the longest runs, so it has nothing below the first row.
        let tail = |weight: f64, rest_is_empty: bool, is_end: bool| match basis {
            Basis::Exact { .. } if whole && is_end => stats::certainty(stats::WHOLLY_EXACT),
            _ => chance(weight, rest_is_empty),
        };
        let rows = entries.iter().enumerate().map(|(i, &(code, weight))| {
            let none_below = i == 0 || at_most[i - 1] == 0.0;
            let none_above = i == last || at_least[i + 1] == 0.0;
            ValueOdds {
                value: rule.decode(output.kind, code),
                count: basis.trials().map(|_| weight as u64),
                chance: chance(weight, none_below && none_above),
                at_least: tail(at_least[i], none_below, i == 0),
                at_most: tail(at_most[i], none_above, i == last && output.kind != Kind::Number),
            }
        });
        Some(rows.collect())
    }

    /// The trials that a cell played: `None` if it was solved exactly.
    pub fn trials(&self, cell: usize) -> Option<u64> {
        self.outcomes[cell].basis.trials()
    }
}

/// The chance of a code, over all trials. A certainty is exactly 1.
fn chance_of(tally: &Distribution, basis: Basis, code: i32) -> Estimate {
    match (basis, tally.entries.as_slice()) {
        (Basis::Exact { .. }, [(only, _)]) if *only == code && stats::share(tally, basis) == 1.0 => {
            stats::certainty(basis)
        }
        _ => stats::chance(tally.weight(code), basis),
    }
}
