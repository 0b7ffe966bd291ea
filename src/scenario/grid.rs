//! Every combination of the axes, and the value of any name or formula in each.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cases::CaseList;
use super::column::Entry;
use super::names::{LinkedFormula, Name, Origin};
use super::rules::{Assignment, Rules, assign};
use super::{Cell, Key, KeyId, Role};
use crate::engine;
use crate::error::{Diagnostic, Error, Result, brief};
use crate::hint;
use crate::lang::{Kind, Value};

pub struct Grid<'a> {
    pub keys: Vec<Key>,
    pub cells: Vec<Cell>,
    /// Whether a command line has changed the axes that each `where` was written for.
    pub overridden: bool,
    rules: &'a Rules,
    pub cases: &'a CaseList,
}

impl<'a> Grid<'a> {
    /// `fixed` comes first. `steps` holds, for each axis, what each of its values sets.
    pub fn new(
        keys: Vec<Key>,
        fixed: &[Assignment],
        steps: &[Vec<Vec<Assignment>>],
        rules: &'a Rules,
        cases: &'a CaseList,
    ) -> Self {
        let mut starts: Vec<_> = rules.each.iter().map(|rule| rule.defaults()).collect();
        (starts.iter_mut().enumerate()).for_each(|(rule, settings)| assign(fixed, rule, settings));
        let has_variants = keys.first().is_some_and(|key| key.role == Role::Variant);
        let cell = |mut number: usize| {
            let mut indices = vec![0; keys.len()];
            for (index, values) in indices.iter_mut().zip(steps).rev() {
                (number, *index) = (number / values.len(), number % values.len());
            }
            let variant = if has_variants { indices[0] } else { 0 };
            let rule = rules.of_variant[variant];
            let mut settings = starts[rule].clone();
            // From the last axis to the first, so that the variant beats the case.
            for (&index, values) in indices.iter().zip(steps).rev() {
                assign(&values[index], rule, &mut settings);
            }
            Cell { variant, indices, settings, inputs: Vec::new() }
        };
        let cells = (0..steps.iter().map(Vec::len).product()).map(cell).collect();
        Self { keys, cells, overridden: false, rules, cases }
    }

    /// Fills in a derived key, and the parameter of that name.
    pub fn derive(&mut self, key: KeyId, linked: &LinkedFormula) -> Result<()> {
        let all: Vec<_> = (0..self.cells.len()).collect();
        let answers = self.answers(linked, &all)?;
        let name = &self.keys[key].name;
        if let Some(cell) = answers.iter().position(|answer| matches!(answer, Value::Fraction(_))) {
            let message = format!("`{name}` comes to {}, and a derived number must be whole", answers[cell]);
            let mistake = Diagnostic::error(message).at(&linked.formula.span);
            return Err(self
                .blame(mistake.hint("scale it up, or round it up with `div_up(x, 1)`"), cell)
                .into());
        }
        let mut values: Vec<&Value> = answers.iter().unique().collect();
        match self.rules.param(name).map(|param| &param.allowed) {
            Some(crate::lang::Allowed::List(order)) if linked.formula.kind == Kind::Label => {
                values.sort_by_key(|value| order.iter().position(|label| label == *value));
            }
            _ if linked.formula.kind == Kind::Label => {}
            _ => values.sort(),
        }
        let indices: FxHashMap<&Value, usize> = values.iter().copied().zip(0..).collect();
        let mut steps = vec![None; values.len()];
        for (cell, value) in answers.iter().enumerate() {
            let index = indices[value];
            if steps[index].is_none() {
                let refused = |refusal: Diagnostic| self.blame(refusal.at(&linked.formula.span), cell);
                steps[index] = Some(self.rules.assignments(name, value).map_err(refused)?);
            }
            let cell = &mut self.cells[cell];
            cell.indices[key] = index;
            let step = steps[index].as_deref().unwrap_or_default();
            assign(step, self.rules.of_variant[cell.variant], &mut cell.settings);
        }
        self.keys[key].values = values.into_iter().cloned().collect();
        Ok(())
    }

    /// Gives each cell the values of the names that its rule's measures read.
    pub fn fill_inputs(&mut self, inputs: &[Vec<Name>]) -> Result<()> {
        for cell in 0..self.cells.len() {
            let names = &inputs[self.rules.of_variant[self.cells[cell].variant]];
            self.cells[cell].inputs = self.values(names, cell)?;
        }
        Ok(())
    }

    /// The cells of the variants that pass a test, in which any condition holds.
    pub fn select(
        &self,
        condition: Option<&LinkedFormula>,
        has: impl Fn(usize) -> bool,
    ) -> Result<Vec<usize>> {
        let cells: Vec<_> = (0..self.cells.len()).filter(|&cell| has(self.cells[cell].variant)).collect();
        let Some(condition) = condition else {
            return Ok(cells);
        };
        let answers = self.answers(condition, &cells)?.into_iter().zip(cells);
        let passing: Vec<_> =
            answers.filter(|(holds, _)| *holds == Value::Truth(true)).map(|(_, cell)| cell).collect();
        if !passing.is_empty() {
            return Ok(passing);
        }
        let nowhere = match self.overridden {
            true => Diagnostic::warning(
                "with the settings given, this `where` holds in no cell, so it is left out",
            ),
            false => Diagnostic::error("this `where` holds in no cell"),
        };
        let mut nowhere = nowhere.at(&condition.formula.span);
        for name in &condition.names {
            let values = (0..self.cells.len()).filter_map(|cell| self.value(name, cell).ok());
            let shown = values.unique().take(20).join(", ");
            nowhere = nowhere.hint(format!("`{}` takes these values: {shown}", name.input.name));
        }
        Err(nowhere.into())
    }

    /// A formula's value in each of these cells. It is worked out once for each set of inputs.
    pub fn answers(&self, linked: &LinkedFormula, cells: &[usize]) -> Result<Vec<Value>> {
        let mut known: FxHashMap<Vec<Value>, Value> = FxHashMap::default();
        let answer = |&cell: &usize| {
            let inputs = self.values(&linked.names, cell)?;
            if let Some(value) = known.get(&inputs) {
                return Ok(value.clone());
            }
            let value = engine::evaluate(&linked.formula, &inputs)?;
            known.insert(inputs, value.clone());
            Ok(value)
        };
        cells.iter().map(answer).collect::<Result<_, Error>>()
    }

    fn values(&self, names: &[Name], cell: usize) -> Result<Vec<Value>, Diagnostic> {
        names.iter().map(|name| self.value(name, cell)).collect()
    }

    pub fn value(&self, name: &Name, cell: usize) -> Result<Value, Diagnostic> {
        let Cell { variant, indices, settings, .. } = &self.cells[cell];
        match name.origin {
            Origin::Key(key) => Ok(self.keys[key].values[indices[key]].clone()),
            Origin::Column(column) => Ok(self.entry(column, cell)?.value(&name.input)),
            Origin::Param => {
                let (name, kind, rule) = (&name.input.name, name.input.kind, self.rules.of_variant[*variant]);
                let index = self.rules.param_index(name, rule);
                let rule = &self.rules.each[rule];
                let index = index.filter(|&index| rule.params[index].kind == kind).ok_or_else(|| {
                    let message = format!(
                        "a formula reads `{name}`, which is not a parameter of `{}`",
                        brief(&rule.name)
                    );
                    Diagnostic::error(message).hint(
                        hint::Key::Sweep
                            .hint("put it under `[sweep]`, even with one value: then every cell has it"),
                    )
                })?;
                Ok(settings[index].clone())
            }
        }
    }

    pub fn case_of(&self, cell: usize) -> usize {
        let key = self.keys.iter().position(|key| key.role == Role::Case);
        key.map_or(0, |key| self.cases.picked[self.cells[cell].indices[key]])
    }

    /// What a cell's case has in a column.
    pub fn entry(&self, column: usize, cell: usize) -> Result<&Entry, Diagnostic> {
        let (column, case) = (&self.cases.columns[column], self.case_of(cell));
        column.entry(case).ok_or_else(|| {
            let (name, header) = (&self.cases.names[case], brief(column.header.text()));
            Diagnostic::error(format!("the case `{}` has no `{header}`", brief(name.text())))
                .at(&self.cases.places[case])
                .hint("a formula, goal or measure reads it, so fill it in")
        })
    }

    /// Says in which cell a mistake came to light.
    pub fn blame(&self, mistake: Diagnostic, cell: usize) -> Diagnostic {
        match &self.keys[..self.keys.partition_point(Key::is_axis)] {
            [] => mistake,
            axes => mistake.hint(format!("this happened with {}", self.cells[cell].describe(axes))),
        }
    }
}
