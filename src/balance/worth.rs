//! What one step of each parameter does to a measure.

use super::noise::{Change, Noise};
use super::units::{Ladder, Units};
use crate::error::{Cause, Diagnostic, Result};
use crate::lang::{Allowed, Param, Statistic, Value};
use crate::limits::{self, grouped};
use crate::scenario::{Cell, MeasureId, Scenario};
use crate::stats::Estimate;
use crate::study::{Runner, Study};

/// The steps from one cell of `base`.
#[derive(Debug)]
pub struct Worth {
    pub cell: usize,
    pub measure: MeasureId,
    pub base: Estimate,
    /// The parameter in which [`Step::units`] counts.
    pub unit: Option<String>,
    /// Largest first.
    pub steps: Vec<Step>,
    /// One for each step that was left out because the rule fails there.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Step {
    /// A parameter, or `variant` for the step from `base` to one of the scenario's variants.
    pub name: String,
    pub from: Value,
    pub to: Value,
    pub change: Change,
    pub units: Option<Units>,
}

/// The worth of each step, from each cell of `base`. `unit` is the place of a numeric parameter.
pub fn worth(study: &Study, measure: MeasureId, unit: Option<usize>, runner: &Runner) -> Result<Vec<Worth>> {
    let scenario = &study.scenario;
    let cells = (0..scenario.cells.len()).filter(|&cell| scenario.cells[cell].variant == 0);
    let comparisons = cells.clone().count() * (moves(scenario, 0).len() + scenario.variants.len());
    if comparisons > limits::CELLS {
        let (asked, limit) = (grouped(comparisons), grouped(limits::CELLS));
        let message = format!("the steps make {asked} cells, and the limit is {limit}");
        return Err(Diagnostic::error(message).hint("sweep fewer values").into());
    }
    let gauge = Gauge { study, runner, measure, noise: Noise::among(comparisons) };
    cells.map(|cell| gauge.worth(cell, unit)).collect()
}

/// Reads one measure at any settings of the rule of `base`.
pub(super) struct Gauge<'a> {
    pub study: &'a Study,
    runner: &'a Runner,
    measure: MeasureId,
    noise: Noise,
}

impl Gauge<'_> {
    fn worth(&self, cell: usize, unit: Option<usize>) -> Result<Worth> {
        let scenario = &self.study.scenario;
        let rule = scenario.rule();
        let base = self.study.estimate(cell, self.measure).ok_or_else(|| {
            let text = &scenario.measures[self.measure].text;
            Diagnostic::error(format!("the rule of `base` cannot give `{text}`"))
                .hint("choose a measure of the outputs that it has")
        })?;
        let step = |name: &str, from, to, estimate| Step {
            name: name.into(),
            from,
            to,
            change: self.compare(base, estimate),
            units: None,
        };

        let (mut steps, mut warnings) = (Vec::new(), Vec::new());
        for variant in 1..scenario.variants.len() {
            let name = |variant: usize| Value::Label(scenario.variants[variant].name.clone());
            let estimate = self.study.estimate(scenario.along(cell, 0, variant), self.measure);
            steps.extend(estimate.map(|after| step("variant", name(0), name(variant), after)));
        }
        let mut moves = moves(scenario, cell);
        moves.retain(|&step| !is_a_variant(scenario, cell, step));
        for (&(place, code), reading) in moves.iter().zip(self.read(cell, &moves)?) {
            let Param { name, kind, .. } = &rule.params[place];
            let from = rule.decode(*kind, scenario.cells[cell].settings[place]);
            let to = rule.decode(*kind, code);
            match reading {
                Ok(estimate) => steps.push(step(name, from, to, estimate)),
                Err(fault) => {
                    let message = format!("`{name}={to}` is left out: {}", fault.message);
                    warnings.push(Diagnostic { span: fault.span, ..Diagnostic::warning(message) });
                }
            }
        }
        steps.sort_by(|a, b| b.change.size().total_cmp(&a.change.size()));

        if let Some(unit) = unit {
            let mut ladder = Ladder::new(self, cell, unit, base);
            for step in &mut steps {
                step.units = Some(ladder.units(&step.change)?);
            }
        }
        Ok(Worth {
            cell,
            measure: self.measure,
            base,
            unit: unit.map(|unit| rule.params[unit].name.clone()),
            steps,
            warnings,
        })
    }

    pub fn compare(&self, before: Estimate, after: Estimate) -> Change {
        let statistic = self.study.scenario.measures[self.measure].statistic;
        self.noise.compare(before, after, statistic == Statistic::Chance)
    }

    /// The measure with each of these parameters, one at a time, given this code; or else the
    /// error that the rule runs into there.
    pub fn read(&self, cell: usize, moves: &[(usize, i32)]) -> Result<Vec<Result<Estimate, Diagnostic>>> {
        let scenario = &self.study.scenario;
        let moved = |&(place, code): &(usize, i32)| {
            let mut moved = scenario.cells[cell].clone();
            moved.settings[place] = code;
            moved
        };
        let cells: Vec<Cell> = moves.iter().map(moved).collect();
        match self.runner.play(scenario, &cells, None) {
            Ok(outcomes) => {
                let estimate = |outcome| self.study.estimate_from(outcome, 0, self.measure);
                Ok(outcomes.iter().filter_map(estimate).map(Ok).collect())
            }
            Err(error) if error.cause != Cause::Input => Err(error),
            Err(mut error) if moves.len() == 1 => Ok(vec![Err(error.diagnostics.remove(0))]),
            Err(_) => {
                let (first, rest) = moves.split_at(moves.len() / 2);
                let mut readings = self.read(cell, first)?;
                readings.extend(self.read(cell, rest)?);
                Ok(readings)
            }
        }
    }
}

/// Each step from a cell, as a parameter's place and its new code: a number up one, or down at
/// its limit; a truth flipped; each other label.
fn moves(scenario: &Scenario, cell: usize) -> Vec<(usize, i32)> {
    let rule = scenario.rule();
    let mut moves = Vec::new();
    for (place, param) in rule.params.iter().enumerate() {
        let code = scenario.cells[cell].settings[place];
        let codes: Vec<i32> = match (&param.default, &param.allowed) {
            (Value::Number(_), _) => {
                let next = next(param, code, true).or(next(param, code, false));
                next.into_iter().collect()
            }
            (_, Allowed::List(values)) => values.iter().filter_map(|v| rule.encode(v)).collect(),
            _ => vec![0, 1],
        };
        let others = codes.into_iter().filter(|&other| other != code);
        moves.extend(others.map(|other| (place, other)));
    }
    moves
}

/// Whether a variant takes just this step, and so has already given it a name.
fn is_a_variant(scenario: &Scenario, cell: usize, (place, code): (usize, i32)) -> bool {
    let mut settings = scenario.cells[cell].settings.clone();
    settings[place] = code;
    let same_rule = |&variant: &usize| scenario.draft.variants[variant - 1].rule.is_none();
    let mut variants = (1..scenario.variants.len()).filter(same_rule);
    variants.any(|variant| scenario.cells[scenario.along(cell, 0, variant)].settings == settings)
}

/// The next number that a parameter allows, above or below this one.
pub(super) fn next(param: &Param, from: i32, up: bool) -> Option<i32> {
    let adjacent = from.checked_add(if up { 1 } else { -1 });
    match &param.allowed {
        Allowed::Any => adjacent,
        Allowed::Range(range) => adjacent.filter(|number| range.contains(number)),
        Allowed::List(values) => {
            let numbers = values.iter().filter_map(|value| match value {
                Value::Number(number) if *number != from && (*number > from) == up => Some(*number),
                _ => None,
            });
            numbers.min_by_key(|number| number.abs_diff(from))
        }
    }
}
