//! A checked scenario.

use std::sync::Arc;

use super::measure::find_measure;
use super::{
    BASE, CaseSheet, Cell, Chart, CheckedOptions, Draft, Key, KeyId, Measure, MeasureId, Style, Table, Target,
};
use crate::error::Diagnostic;
use crate::lang::{HiddenOutput, Rule, Value, split_name};
use crate::source::Span;

#[derive(Debug)]
pub struct Scenario {
    /// The name of its folder of results.
    pub stem: String,
    pub title: Option<String>,
    pub notes: Option<String>,
    pub options: CheckedOptions,
    /// Never empty: the first is the base.
    pub variants: Vec<Variant>,
    /// `variant` and `case` where there are any, then each swept name, then each derived one.
    pub keys: Vec<Key>,
    /// The columns that charts and tables show. Their ids go on from those of `keys`, and no result is filed under them.
    pub column_keys: Vec<Key>,
    /// Every combination of the axes, with the last axis changing fastest.
    pub cells: Vec<Cell>,
    /// The cases' columns that are read but set no parameter, with each case's entry as written.
    pub columns: Vec<(String, Vec<String>)>,
    /// The sheet that the cases came from, if there are any.
    pub sheet: Option<Arc<CaseSheet>>,
    /// The named measures, then those of targets and charts, then the usual ones of each output.
    pub measures: Vec<Measure>,
    pub targets: Vec<Target>,
    /// Empty when the scenario asks for none, and leaves the choice to the report.
    pub charts: Vec<Chart>,
    pub tables: Vec<Table>,
    pub style: Style,
    pub warnings: Vec<Diagnostic>,
    /// What it was made from.
    pub draft: Draft,
}

#[derive(Debug)]
pub struct Variant {
    pub name: String,
    pub rule: Arc<Rule>,
    /// What each of its cells tallies besides the outputs.
    pub hidden: Arc<[HiddenOutput]>,
    /// The hidden outputs from this index on serve only for intervals, so exact odds need none of them.
    pub first_joint: usize,
    /// The name of each of its cells' `inputs`.
    pub inputs: Vec<String>,
}

impl Scenario {
    /// The rule of `base`.
    pub fn rule(&self) -> &Rule {
        &self.variants[0].rule
    }

    /// What the base is called.
    pub fn base(&self) -> &str {
        &self.variants[0].name
    }

    /// The name that chooses a variant's dice. Naming the base changes none of its figures.
    pub fn stream_name(&self, variant: usize) -> &str {
        if variant == 0 { BASE } else { &self.variants[variant].name }
    }

    pub fn rule_of(&self, cell: usize) -> &Rule {
        &self.variants[self.cells[cell].variant].rule
    }

    /// Its own title, or its rule's, or else its rule's name.
    pub fn heading(&self) -> &str {
        let rule = self.rule();
        (self.title.as_ref().or(rule.title.as_ref())).unwrap_or(&rule.name)
    }

    pub fn key(&self, name: &str) -> Option<KeyId> {
        self.keys.iter().position(|key| key.name == name)
    }

    /// The keys that are axes. They come first among the keys.
    pub fn axes(&self) -> &[Key] {
        &self.keys[..self.keys.partition_point(Key::is_axis)]
    }

    /// One of `keys`, or of `column_keys`.
    pub fn key_at(&self, key: KeyId) -> &Key {
        self.keys.get(key).unwrap_or_else(|| &self.column_keys[key - self.keys.len()])
    }

    pub fn value(&self, cell: usize, key: KeyId) -> &Value {
        &self.key_at(key).values[self.cells[cell].indices[key]]
    }

    /// A parameter's value in a cell, if that cell's rule has the parameter.
    pub fn setting(&self, cell: usize, name: &str) -> Option<Value> {
        let rule = self.rule_of(cell);
        let index = rule.params.iter().position(|param| param.name == name)?;
        Some(self.cells[cell].settings[index].clone())
    }

    /// The cell that is like this one but for its value on one axis. With variants, the cell of `base` to
    /// compare with is `along(cell, 0, 0)`.
    pub fn along(&self, cell: usize, axis: KeyId, index: usize) -> usize {
        let later = &self.axes()[axis + 1..];
        let stride: usize = later.iter().map(|key| key.values.len()).product();
        cell - self.cells[cell].indices[axis] * stride + index * stride
    }

    /// A cell's value on each axis, as `name=value` with spaces between.
    pub fn describe(&self, cell: usize) -> String {
        self.cells[cell].describe(self.axes())
    }

    /// The number that a parameter, or an axis or column that a measure reads, has in a cell.
    pub fn number(&self, cell: &Cell, name: &str) -> Option<f64> {
        let variant = &self.variants[cell.variant];
        let names = variant.rule.params.iter().map(|param| &param.name).chain(&variant.inputs);
        names.zip(cell.settings.iter().chain(&cell.inputs)).find(|(known, _)| *known == name)?.1.real()
    }

    /// The measure that has this name, or was typed like this.
    pub fn measure(&self, text: &str) -> Option<MeasureId> {
        let name = || split_name(&Span::typed("measure", text)).1;
        find_measure(self.measures.iter(), text)
            .or_else(|| find_measure(self.measures.iter(), name()?.text()))
    }

    /// The measures in `measures`, in the order typed.
    pub fn named_measures(&self) -> impl Iterator<Item = MeasureId> {
        (0..self.measures.len()).filter(|&id| self.measures[id].named)
    }
}
