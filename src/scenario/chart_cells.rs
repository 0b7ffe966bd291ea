//! Gives a chart its cells, and with them the keys that it left out.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::chart_axes::BLANK;
use super::chart_keys::Request;
use super::grid::Grid;
use super::rules::Rules;
use super::{Across, Chart, ChartKind, KeyId, Measure, Role, Subject};
use crate::error::{Diagnostic, Result, brief};
use crate::lang::{Kind, Value};
use crate::limits::{self, grouped};

impl Subject {
    /// Whether this variant's rule can give it.
    pub(super) fn is_in(&self, variant: usize, rules: &Rules, figures: &[Measure]) -> bool {
        match self {
            Self::Measure(measure) => figures[*measure].is_in(variant),
            Self::Output(name) => rules.each[rules.of_variant[variant]].find_output(name).is_ok(),
        }
    }
}

impl Request {
    pub(super) fn with_cells(self, grid: &Grid, rules: &Rules, figures: &[Measure]) -> Result<Chart> {
        let Self { mut chart, condition } = self;
        let has = |subject: &Subject, variant: usize| subject.is_in(variant, rules, figures);
        let compared = chart.kind == ChartKind::Difference;
        let shown = |variant| {
            let placed = !matches!(chart.across, Some(Across::Measure(id)) if !figures[id].is_in(variant));
            let drawn = |subject| has(subject, variant) && (!compared || (variant > 0 && has(subject, 0)));
            placed && chart.subjects.iter().any(drawn)
        };
        if !(0..rules.of_variant.len()).any(shown) {
            return Err(match compared {
                true => chart.mistake("no variant shares this chart's measure with the base"),
                false => chart.mistake("no variant has both of this chart's measures"),
            }
            .hint("choose one that both rules can give")
            .into());
        }
        chart.cells = grid.select(condition.as_ref(), shown)?;
        chart.drop_blanks(grid)?;
        chart.arrange(grid)?;
        chart.check_crowding(grid)?;
        Ok(chart)
    }
}

impl Chart {
    pub(crate) fn mistake(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: self.span.clone(), ..Diagnostic::error(message.into()) }
    }

    pub(super) fn count(&self, grid: &Grid, key: KeyId) -> usize {
        self.cells.iter().map(|&cell| grid.cells[cell].indices[key]).unique().count()
    }

    /// A blank has no place on a line of numbers, and a scatter chart takes nothing else but numbers.
    fn drop_blanks(&mut self, grid: &Grid) -> Result<(), Diagnostic> {
        let Some(id) = self.bottom().filter(|_| self.kind != ChartKind::Bars) else { return Ok(()) };
        let (key, index) = (&grid.keys[id], |cell: usize| grid.cells[cell].indices[id]);
        let (numbers, others): (Vec<usize>, Vec<usize>) =
            self.cells.iter().partition(|&&cell| key.number(index(cell)).is_some());
        let is_blank =
            |cell: usize| key.role == Role::Column && key.values[index(cell)] == Value::Label(BLANK.into());
        let odd = others.iter().find(|&&cell| numbers.is_empty() || !is_blank(cell));
        let Some(&odd) = odd else {
            let cases = others.iter().map(|&cell| grid.case_of(cell)).unique();
            self.blanks = cases.map(|case| grid.cases.names[case].text().into()).collect();
            self.cells = numbers;
            return Ok(());
        };
        if self.kind != ChartKind::Scatter {
            return Ok(());
        }
        let (name, value) = (brief(&key.name), brief(&key.values[index(odd)].to_string()));
        let mistake =
            self.mistake(format!("a scatter chart needs numbers for `x`, and `{name}` holds `{value}`"));
        Err(grid.blame(mistake, odd).hint(match numbers.is_empty() {
            true => "give `x` a column of plain numbers, with no units, or a measure; text can be a `series`",
            false => "write a plain number there, or leave it blank, or leave that case out with `where`",
        }))
    }

    /// Fills in the keys left out, and finds the axes that it does not show.
    fn arrange(&mut self, grid: &Grid) -> Result<(), Diagnostic> {
        let counts: Vec<_> = (0..grid.keys.len()).map(|key| self.count(grid, key)).collect();
        // With the cases averaged away, a column's own values are the points.
        if self.average.iter().any(|&key| grid.keys[key].role == Role::Case) {
            self.x = self.x.or(self.bottom());
        }
        let taken = |key: KeyId| self.shown().contains(&key) || self.average.contains(&key);
        let mut free =
            (0..grid.keys.len()).filter(|&key| grid.keys[key].is_axis() && !taken(key)).collect_vec();
        let hidden = self.hidden(grid, free.iter().copied().filter(|&key| counts[key] > 1).collect());

        // The best last: one that the chart would otherwise be split by, for a line a long row of numbers,
        // and the cases for a chart that names each.
        let names_each = matches!(self.kind, ChartKind::Bars | ChartKind::Scatter);
        free.sort_by_key(|&key| {
            let numbers = self.kind == ChartKind::Line && grid.keys[key].kind == Kind::Number;
            let cases = names_each && grid.keys[key].role == Role::Case;
            (hidden.contains(&key), cases, if numbers { counts[key] } else { 0 })
        });
        let needed = matches!(self.kind, ChartKind::Heatmap | ChartKind::Line);
        let compared =
            |key: KeyId| self.kind == ChartKind::Difference && grid.keys[key].role == Role::Variant;
        free.retain(|&key| needed || (hidden.contains(&key) && !compared(key)));
        let bare_difference = self.kind == ChartKind::Difference && self.x.or(self.series).is_none();
        if self.kind.takes_x() {
            self.x = self.x.or_else(|| free.pop());
        }
        if self.kind == ChartKind::Heatmap || (bare_difference && self.subjects.len() == 1) {
            self.y = self.y.or_else(|| free.pop());
        }
        if self.x.is_none() && self.kind.takes_x() && !needed {
            self.x = self.y.take().or_else(|| self.series.take());
        }
        let lone = names_each && self.subjects.len() == 1 && !grid.keys.iter().any(|key| key.is_axis());
        if lone || (needed && (self.x.is_none() || (self.kind == ChartKind::Heatmap && self.y.is_none()))) {
            return Err(self.too_few_axes());
        }
        self.split =
            self.hidden(grid, hidden.into_iter().filter(|key| !self.shown().contains(key)).collect());
        Ok(())
    }

    /// Those of these axes that are needed to tell its cells apart. One that follows from the keys
    /// shown, as an axis may from a name derived from it, is not.
    pub(super) fn hidden(&self, grid: &Grid, mut axes: Vec<KeyId>) -> Vec<KeyId> {
        for axis in axes.clone().into_iter().rev() {
            let others = axes.iter().chain(&self.average).copied().filter(|&other| other != axis);
            let keys: Vec<_> = self.shown().chain(others).collect();
            let spot =
                |cell: usize| keys.iter().map(|&key| grid.cells[cell].indices[key]).collect::<Vec<_>>();
            let mut spots = FxHashSet::default();
            if self.cells.iter().all(|&cell| spots.insert(spot(cell))) {
                axes.retain(|&other| other != axis);
            }
        }
        axes
    }

    fn too_few_axes(&self) -> Diagnostic {
        let (message, hint) = match self.kind {
            ChartKind::Heatmap => (
                "a heatmap needs two axes, one for `x` and one for `y`",
                "sweep another name, or use `kind = \"line\"` for one axis",
            ),
            ChartKind::Line => (
                "a line chart needs an axis for `x`",
                "sweep a name, or show a whole output with `kind = \"distribution\"`",
            ),
            _ => {
                ("this chart has only one figure to show", "give the scenario some `cases`, or sweep a name")
            }
        };
        let averaged = "an axis in `average` cannot be shown, though a column of the cases can";
        let mistake = self.mistake(message).hint(hint);
        if self.average.is_empty() { mistake } else { mistake.hint(averaged) }
    }

    /// Refuses what would come out as a file for each case, or as more series than can be told apart.
    fn check_crowding(&self, grid: &Grid) -> Result<(), Diagnostic> {
        let column = self.shown().map(|key| &grid.keys[key]).find(|key| key.role == Role::Column);
        if let Some(column) =
            column.filter(|_| self.split.iter().any(|&key| grid.keys[key].role == Role::Case))
        {
            let message = format!(
                "several cases have the same `{}`, and so the same place on this chart",
                brief(&column.name)
            );
            return Err(self
                .mistake(message)
                .hint("to draw their mean, add `average = [\"case\"]`")
                .hint("to draw each, use `kind = \"scatter\"`, or give `case` to `x`, `series` or `facet`"));
        }
        let series = self.series.filter(|_| matches!(self.kind, ChartKind::Bars | ChartKind::Scatter));
        match series.map(|key| (brief(&grid.keys[key].name), self.count(grid, key))) {
            Some((name, count)) if count > limits::SERIES => {
                let (count, limit) = (grouped(count), limits::SERIES);
                let message =
                    format!("`{name}` makes {count} series, and the limit for this kind is {limit}");
                Err(self
                    .mistake(message)
                    .hint("give it to `facet`, or choose some of its values with `where`"))
            }
            _ => Ok(()),
        }
    }
}
