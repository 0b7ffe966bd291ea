//! A chart's `x`, `y`, `series`, `facet` and `average`, and the columns of the cases that serve as keys.

use indexmap::IndexMap;
use itertools::Itertools;

use super::chart_keys::ChartKeys;
use super::check::Checker;
use super::grid::Grid;
use super::measure::find_measure;
use super::names::{Name, Origin, words};
use super::sheet::column_name;
use super::spelling::unknown;
use super::sweep::plain_value;
use super::{Across, Chart, ChartKind, Key, KeyId, Role};
use crate::error::{Diagnostic, Result, brief};
use crate::hint;
use crate::lang::{Kind, Value};
use crate::source::Span;

/// A column's value for the cases that leave it empty.
pub const BLANK: &str = "(blank)";

impl Checker<'_> {
    pub(super) fn chart_axes(&mut self, typed: ChartKeys, chart: &mut Chart) -> Result<()> {
        let mut axes = [None; 4];
        for (index, role) in ["x", "y", "series", "facet"].into_iter().enumerate() {
            let Some(name) = typed.get(role) else {
                continue;
            };
            let key = self.chart_key(name.text());
            if chart.kind == ChartKind::Scatter && role == "x" {
                chart.across = self.across(name, key)?;
            } else if key.is_none() {
                self.mistakes.add(self.not_an_axis(name, typed.noun))?;
            } else if axes.contains(&key) {
                let twice = Diagnostic::error(format!("this chart shows `{}` twice", brief(name.text())));
                self.mistakes
                    .add(twice.at(name).hint("give `x`, `y`, `series` and `facet` different axes"))?;
            }
            axes[index] = key;
        }
        for name in typed.list("average") {
            chart.average.extend(self.mistakes.take(self.averaged(name, &axes, typed.noun))?);
        }
        chart.average = chart.average.iter().copied().unique().collect();
        [chart.x, chart.y, chart.series, chart.facet] = axes;
        chart.x = chart.x.filter(|_| chart.kind != ChartKind::Scatter);
        Ok(())
    }

    /// A column of the cases becomes a key when a chart first names it.
    pub(super) fn chart_key(&mut self, typed: &str) -> Option<KeyId> {
        let columns = &self.names.cases.set;
        let headed = || columns.iter().find(|(_, header)| column_name(header.text()) == column_name(typed));
        let column = columns.get_key_value(typed).or_else(headed).map(|(name, _)| name.clone());
        let find = |name: &str| self.keys.iter().position(|key| key.name == name);
        let id = find(typed).or_else(|| find(column.as_ref()?)).or_else(|| {
            let name = column?;
            self.keys.push(Key::new(&name, Role::Column, self.rules.param(&name)));
            Some(self.keys.len() - 1)
        })?;
        // Showing a derived name or a column is a use for it, but an axis must also change something.
        if !self.keys[id].is_axis() {
            self.names.read(&self.keys[id].name);
        }
        Some(id)
    }

    /// Where each key from this one on finds its values.
    pub(super) fn charted_columns(&mut self, first: KeyId) -> Vec<Name> {
        let name = |key: &Key| self.names.read(&key.name).expect("every column has a name").clone();
        self.keys[first..].iter().map(name).collect()
    }

    pub(super) fn key_names(&self) -> impl Iterator<Item = &String> {
        self.keys.iter().map(|key| &key.name).chain(self.names.cases.set.keys()).unique()
    }

    pub(super) fn not_an_axis(&self, name: &Span, noun: &str) -> Diagnostic {
        let what = match self.names.cases.set.is_empty() {
            true => "an axis of this scenario",
            false => "an axis of this scenario, or a column of its cases",
        };
        let mistake = unknown(name, what, self.key_names());
        if self.outputs().any(|output| output.name == name.text()) {
            mistake.hint(format!("it is an output, which a {noun} shows with `measure` or `output`"))
        } else if self.is_measure(name.text()) && noun == "table" {
            mistake.hint("it is a measure, which goes in `measure` or `measures`")
        } else if self.is_measure(name.text()) {
            mistake.hint("it is a measure, which only `kind = \"scatter\"` takes for `x`")
        } else if self.rules.param(name.text()).is_some() || self.keys.is_empty() {
            mistake.hint(hint::Key::Sweep.hint(format!(
                "a {noun}'s axes are the names under `[sweep]` and `[derive]`: give it several values there"
            )))
        } else {
            mistake
        }
    }

    /// Whether it is a measure's name, or reads an output.
    pub(super) fn is_measure(&self, text: &str) -> bool {
        find_measure(self.measures.all().collect_vec().into_iter(), text).is_some()
            || self.measures.names().any(|name| name == text.trim())
            || words(text).any(|word| self.outputs().any(|output| output.name == word))
    }

    /// A scatter chart's `x`, which may be this key. `None` once its mistake is recorded.
    fn across(&mut self, text: &Span, key: Option<KeyId>) -> Result<Option<Across>> {
        let mistake = match key {
            Some(key) if !self.keys[key].is_axis() => return Ok(Some(Across::Key(key))),
            Some(_) => Diagnostic::error("a scatter chart's `x` is a column or a measure, not an axis")
                .at(text)
                .hint("for figures along an axis, use `kind = \"line\"` or `kind = \"bars\"`"),
            None if text.text().contains('(') || self.is_measure(text.text()) => {
                return Ok(self.measure(text)?.map(Across::Measure));
            }
            None => {
                let measures = self.measures.all().map(|measure| &measure.text);
                let known = self.key_names().chain(measures).chain(self.outputs().map(|output| &output.name));
                let known =
                    known.filter(|&name| !self.keys.iter().any(|key| key.is_axis() && key.name == *name));
                let mistake = format!("`{}` is not a column of the cases, or a measure", brief(text.text()));
                Diagnostic::error(mistake).at(text).suggest(text.text(), known.unique())
            }
        };
        self.mistakes.add(mistake).map(|()| None)
    }

    pub(super) fn averaged(
        &self,
        name: &Span,
        shown: &[Option<KeyId>],
        noun: &str,
    ) -> Result<KeyId, Diagnostic> {
        let axes = || self.keys.iter().filter(|key| key.is_axis()).map(|key| &key.name);
        match axes().position(|axis| axis == name.text()) {
            Some(key) if shown.contains(&Some(key)) => {
                let message = format!("this {noun} both shows `{}` and averages over it", brief(name.text()));
                Err(Diagnostic::error(message).at(name).hint("keep just one of the two"))
            }
            Some(key) => Ok(key),
            None => Err(unknown(name, "an axis to average over", axes()).hint(
                "list the axes that should vanish into the mean: `case`, `variant`, or names under `[sweep]`",
            )),
        }
    }
}

impl Grid<'_> {
    /// Fills in a column's key: its numbers rising, then its text in the order of the cases.
    pub(super) fn fill_column(&mut self, key: KeyId, name: &Name) -> Result<(), Diagnostic> {
        // `1/2` and `0.5`, or `TRUE` and `true`, are one value, spelt as it first was.
        let (mut found, mut of_cell) = (IndexMap::new(), Vec::new());
        for cell in 0..self.cells.len() {
            let (value, number) = match name.origin {
                Origin::Column(column) => match self.entry(column, cell) {
                    Ok(entry) => (Value::Label(entry.text.as_str().into()), entry.number()),
                    Err(_) => (Value::Label(BLANK.into()), None),
                },
                _ => self.value(name, cell).map(|value| (value.clone(), value.real()))?,
            };
            let same = match (number, &value) {
                (Some(number), _) => Value::from_real(number),
                (_, Value::Label(text)) if plain_value(text).kind() == Kind::Truth => {
                    Value::Label(text.to_lowercase().into())
                }
                _ => value.clone(),
            };
            found.entry(same.clone()).or_insert(value);
            of_cell.push(same);
        }
        let blank = Value::Label(BLANK.into());
        let rank =
            |same: &Value| same.real().unwrap_or(if *same == blank { f64::INFINITY } else { f64::MAX });
        found.sort_by(|a, _, b, _| rank(a).total_cmp(&rank(b)));
        for (cell, same) in self.cells.iter_mut().zip(&of_cell) {
            cell.indices[key] = found.get_index_of(same).unwrap_or_default();
        }
        let key = &mut self.keys[key];
        key.numbers = found.keys().map(Value::real).collect();
        if found.keys().all(|same| same.kind() == Kind::Number || *same == blank) {
            key.kind = Kind::Number;
        }
        // A fraction, or a code such as `007`, shows as it was typed.
        let is_spelt = |(same, typed): (&Value, &Value)| {
            matches!(same, Value::Fraction(_))
                || same.number().is_some_and(|whole| {
                    typed.to_string().starts_with('0') && typed.to_string() != whole.to_string()
                })
        };
        key.values = match found.iter().any(is_spelt) {
            true => found.into_values().collect(),
            false => found.into_keys().collect(),
        };
        Ok(())
    }
}
