//! What a scenario asks to have set as a table, and the cells that go in it.

use itertools::Itertools;

use super::grid::Grid;
use super::names::LinkedFormula;
use super::rules::Rules;
use super::{Chart, KeyId, Measure, MeasureId, Role, Subject, column_name};
use crate::error::{Diagnostic, Result, brief};
use crate::lang::Kind;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TableFormat {
    Markdown,
    Csv,
    Html,
    Latex,
    Pdf,
}

impl TableFormat {
    pub const ALL: [Self; 5] = [Self::Markdown, Self::Csv, Self::Html, Self::Latex, Self::Pdf];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Csv => "csv",
            Self::Html => "html",
            Self::Latex => "tex",
            Self::Pdf => "pdf",
        }
    }
}

/// A checked request.
#[derive(Clone, Debug)]
pub struct Table {
    /// What it has in common with a chart: its name, words, subjects, cells, files and style.
    pub shows: Chart,
    /// Left out, they are all the axes that tell its cells apart.
    pub rows: Vec<KeyId>,
    pub columns: Option<KeyId>,
    pub sort: Vec<Sort>,
    /// One for each subject, with where it was typed. Empty leaves them to the figures' errors.
    pub decimals: Vec<(usize, Span)>,
    /// Names and values, each with the words to print for it.
    pub labels: Vec<(Span, String)>,
    pub formats: Vec<TableFormat>,
}

#[derive(Clone, Copy, Debug)]
pub struct Sort {
    pub by: SortBy,
    pub falling: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum SortBy {
    Key(KeyId),
    Measure(MeasureId),
}

impl Table {
    /// The words for a key. A column of the cases may be labelled by its header.
    pub fn heading(&self, key: &str) -> Option<&str> {
        let headed = self.labels.iter().find(|(known, _)| column_name(known.text()) == key);
        self.label(key).or(headed.map(|(_, words)| words.as_str()))
    }

    pub fn label(&self, name: &str) -> Option<&str> {
        self.labels.iter().find(|(known, _)| known.text() == name).map(|(_, words)| words.as_str())
    }
}

/// A table that has been read, and waits for its cells.
pub struct Request {
    pub table: Table,
    pub condition: Option<LinkedFormula>,
}

impl Request {
    pub(super) fn with_cells(self, grid: &Grid, rules: &Rules, figures: &[Measure]) -> Result<Table> {
        let Self { mut table, condition } = self;
        let shows = &mut table.shows;
        let has = |variant| shows.subjects.iter().any(|subject| subject.is_in(variant, rules, figures));
        shows.cells = grid.select(condition.as_ref(), has)?;

        let is_free = |key: &KeyId| {
            grid.keys[*key].is_axis() && !shows.tabled.contains(key) && !shows.average.contains(key)
        };
        let free = (0..grid.keys.len()).filter(is_free).filter(|&key| shows.count(grid, key) > 1);
        shows.split = shows.hidden(grid, free.collect());
        if table.rows.is_empty() {
            table.rows = std::mem::take(&mut shows.split);
            shows.tabled.splice(..0, table.rows.clone());
        }

        let column = shows.shown().map(|key| &grid.keys[key]).find(|key| key.role == Role::Column);
        if let Some(column) = column
            && shows.split.iter().any(|&key| grid.keys[key].role == Role::Case)
        {
            let name = brief(&column.name);
            let alike = format!("several cases have the same `{name}`, and so the same place in this table");
            let mistake = shows.mistake(alike).hint("to list each, add \"case\" to `rows`");
            return Err(mistake.hint("for their mean, add `average = [\"case\"]`").into());
        }
        // A command line may have taken away the value that a label was written for.
        if !grid.overridden {
            table.check_labels(grid, rules, figures)?;
        }
        Ok(table)
    }
}

impl Table {
    fn check_labels(&self, grid: &Grid, rules: &Rules, figures: &[Measure]) -> Result<(), Diagnostic> {
        let (mut names, mut values) = (Vec::new(), Vec::new());
        for key in &grid.keys {
            names.push(key.name.clone());
            values.extend(key.values.iter().filter(|value| value.real().is_none()).cloned());
        }
        for subject in &self.shows.subjects {
            match subject {
                Subject::Measure(id) => names.push(figures[*id].text.clone()),
                Subject::Output(name) => {
                    names.push(name.clone());
                    for rule in &rules.each {
                        let Ok(output) = rule.find_output(name).map(|index| &rule.outputs[index]) else {
                            continue;
                        };
                        let codes = if output.kind == Kind::Truth { &[0, 1] } else { &output.labels[..] };
                        values.extend(codes.iter().map(|&code| rule.decode(output.kind, code)));
                    }
                }
            }
        }
        names.extend(values.iter().map(ToString::to_string));
        let is_known = |name: &str| {
            names.iter().any(|known| known == name)
                || grid.keys.iter().any(|key| key.name == column_name(name))
        };
        match self.labels.iter().find(|(name, _)| !is_known(name.text())) {
            None => Ok(()),
            Some((name, _)) => Err(Diagnostic::about(name, "is nothing that this table shows")
                .suggest(name.text(), names.iter().unique())),
        }
    }
}
