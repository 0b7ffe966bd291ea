//! `cases.xlsx` and `cases.csv`: the user's own sheet, with the results in more columns.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use rust_xlsxwriter::{ExcelDateTime, Format, FormatAlign, FormatBorder, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::contents::Contents;
use super::csv::escape_formula;
use super::figures::Rounding;
use super::table::Field;
use super::tables::for_spreadsheet;
use super::workbook::{self, SHEET_COLUMNS, TEXT_LENGTH, column_width};
use crate::error::{Diagnostic, Result};
use crate::limits::{SHEET_CELLS, grouped};
use crate::scenario::{CaseSheet, Content, MeasureId, Role, Scenario, column_name, free_name};
use crate::stats::{self, Estimate};

/// A column that a run adds to the sheet.
pub struct Added {
    header: String,
    /// For each case.
    fields: Vec<Field>,
    /// How its numbers show.
    rounding: Option<Rounding>,
}

impl Added {
    /// The fields of these cells, in a column for each combination of the first `axes` axes but `case`.
    pub fn spread(
        scenario: &Scenario,
        axes: usize,
        title: &str,
        rounding: Option<Rounding>,
        fields: impl IntoIterator<Item = (usize, Field)>,
    ) -> Vec<Self> {
        let Some(case) = scenario.keys.iter().position(|key| key.role == Role::Case) else {
            return Vec::new();
        };
        let others = || (0..axes).filter(|&axis| axis != case);
        let mut columns = BTreeMap::new();
        for (cell, field) in fields {
            let indices = &scenario.cells[cell].indices;
            let column =
                columns.entry(others().map(|axis| indices[axis]).collect_vec()).or_insert_with(|| {
                    let at = others()
                        .map(|axis| format!(", {}={}", scenario.keys[axis].name, scenario.value(cell, axis)));
                    let overruled = scenario.sheet.iter().flat_map(|cases| &cases.overruled);
                    let at = overruled.map(|setting| format!(", {setting}")).chain(at).unique();
                    let fields = vec![Field::Empty; scenario.keys[case].values.len()];
                    Self { header: format!("{title}{}", at.format("")), fields, rounding }
                });
            column.fields[indices[case]] = field;
        }
        columns.into_values().collect()
    }

    fn format(&self, field: &Field) -> Format {
        let format = match (field, self.rounding) {
            (&Field::Real(value), Some(rounding)) => {
                let figure = Estimate { settled: value == 0.0 || value == 1.0, ..stats::given(value) };
                workbook::format_of(&super::grid::entry(&Some(figure.into()), rounding))
            }
            _ => Format::new(),
        };
        format.set_align(FormatAlign::Right)
    }
}

/// The measures that were asked for, or with none named the usual ones too, and then the verdicts.
fn results<'c>(contents: &'c Contents) -> impl Iterator<Item = Added> + 'c {
    let (study, scenario) = (contents.study, &*contents.study.scenario);
    let axes = scenario.axes().len();
    let is_wanted = move |&id: &MeasureId| {
        let is_asked = scenario.measures[id].named || !scenario.measures[id].usual;
        is_asked
            || scenario.targets.iter().any(|target| target.measure == id)
            || scenario.named_measures().next().is_none()
    };
    let figures = (0..scenario.measures.len()).filter(is_wanted).flat_map(move |id| {
        let estimates = (0..scenario.cells.len()).filter_map(|cell| Some((cell, study.estimate(cell, id)?)));
        let (estimates, measure) = (estimates.collect_vec(), &scenario.measures[id]);
        let rounding = Rounding::of(measure.statistic, estimates.iter().map(|(_, estimate)| estimate));
        let fields = estimates.iter().map(|(cell, estimate)| (*cell, estimate.value.into()));
        Added::spread(scenario, axes, &measure.text, Some(rounding), fields)
    });
    let verdicts = scenario.targets.iter().enumerate().flat_map(move |(index, target)| {
        let checks = contents.checks.iter().filter(|check| check.target == index);
        let title = [&target.text].into_iter().chain(&target.condition).join(" where ");
        Added::spread(
            scenario,
            axes,
            &title,
            None,
            checks.map(|check| (check.cell, check.verdict.name().into())),
        )
    });
    figures.chain(verdicts)
}

/// A sheet, and the columns that go to its right.
pub struct Returned<'c> {
    cases: &'c CaseSheet,
    added: Vec<Added>,
    pub warnings: Vec<Diagnostic>,
}

impl<'c> Returned<'c> {
    /// `given` stands in for the usual columns. `None` if there are no cases.
    pub fn of(contents: &'c Contents, given: Option<Vec<Added>>) -> Option<Self> {
        let cases = contents.study.scenario.sheet.as_deref()?;
        let sheet = &cases.sheet;
        let room = (SHEET_COLUMNS - sheet.width).min(SHEET_CELLS / sheet.rows.len());
        let mut added = given.unwrap_or_else(|| results(contents).take(room + 1).collect());
        let warning = (added.len() > room).then(|| {
            let message = format!(
                "the sheet of cases has room for only the first {} columns of results",
                grouped(room)
            );
            Diagnostic::warning(message).hint("`summary.csv` and `targets.csv` have them all")
        });
        added.truncate(room);
        // A sheet that has been here before has these headers already.
        let mut taken: HashSet<_> =
            sheet.rows[cases.header_row].iter().map(|cell| column_name(&cell.text())).collect();
        let others = (0..sheet.width).filter(|column| !cases.inputs.contains(column));
        let others: HashSet<_> = others
            .filter_map(|column| Some(column_name(sheet.cell(cases.header_row, column)?.text())))
            .collect();
        let mut moved = Vec::new();
        for column in &mut added {
            let free =
                free_name(|number| column.header.clone() + number, |name| taken.insert(column_name(name)));
            let usual = std::mem::replace(&mut column.header, free);
            if others.contains(&column_name(&usual)) {
                moved.push(format!("`{usual}` is old; this run's is `{}`", column.header));
            }
        }
        // They may as well be the user's own figures, so they are not written over.
        let stale = (!moved.is_empty()).then(|| {
            let message =
                format!("{} already has columns of results, which come back unchanged", sheet.name());
            let stale = moved.into_iter().take(20).fold(Diagnostic::warning(message), Diagnostic::hint);
            stale.hint("delete the old columns from your sheet, or rename them")
        });
        Some(Self { cases, added, warnings: warning.into_iter().chain(stale).collect() })
    }

    /// What a row gains, unless it is neither the headers nor a case.
    fn additions(&self, row: usize) -> impl Iterator<Item = Cow<'_, Field>> {
        let case = self.cases.case_rows.binary_search(&row);
        self.added.iter().map(move |column| match case {
            Ok(case) => Cow::Borrowed(&column.fields[case]),
            Err(_) if row == self.cases.header_row => Cow::Owned(column.header.as_str().into()),
            Err(_) => Cow::Owned(Field::Empty),
        })
    }

    pub fn csv(&self) -> Vec<u8> {
        let sheet = &self.cases.sheet;
        let mut csv = csv::Writer::from_writer(Vec::new());
        for (row, cells) in sheet.rows.iter().enumerate() {
            let own = (0..sheet.width).map(|column| match cells.get(column).unwrap_or(&Content::Blank) {
                cell if cell.is_numeral() => cell.text().into_owned(),
                cell => escape_formula(&cell.text()).into_owned(),
            });
            let added = self.additions(row).map(|field| match &*field {
                Field::Text(text) => escape_formula(text).into_owned(),
                other => other.to_string(),
            });
            csv.write_record(own.chain(added))
                .expect("the rows are of one length, and memory takes any write");
        }
        for_spreadsheet(csv)
    }

    pub fn xlsx(&self) -> Result<Vec<u8>> {
        workbook::make("cases.xlsx", |book| {
            let name = self.cases.sheet.tab().unwrap_or("Cases");
            let name = workbook::sheet_name(name, &mut HashSet::from(["history".into()]));
            self.fill(book.add_worksheet().set_name(name)?)
        })
    }

    fn fill(&self, tab: &mut Worksheet) -> Result<(), XlsxError> {
        let CaseSheet { sheet, header_row, .. } = self.cases;
        let (plain, heading) =
            (Format::new(), Format::new().set_bold().set_border_bottom(FormatBorder::Thin));
        let added_heading = heading.clone().set_text_wrap().set_align(FormatAlign::Right);
        let mut widths = vec![0; sheet.width];
        for (row, cells) in sheet.rows.iter().enumerate() {
            let is_header = row == *header_row;
            for (column, cell) in cells.iter().enumerate().take(sheet.width) {
                // In a workbook, what is text was meant as text.
                let number = sheet.tab().is_none().then(|| cell.as_number()).flatten();
                let (at, format) = ((row as u32, column as u16), if is_header { &heading } else { &plain });
                put(tab, at, number.as_ref().unwrap_or(cell), format)?;
                if row >= *header_row {
                    widths[column] = cell.text().width().max(widths[column]);
                }
            }
            for ((column, field), added) in (sheet.width as u16..).zip(self.additions(row)).zip(&self.added) {
                let format = &added.format(&field);
                let content = match &*field {
                    Field::Empty => continue,
                    Field::Whole(whole) => Content::Number(*whole as f64, None),
                    Field::Real(real) => Content::Number(*real, None),
                    Field::Truth(truth) => Content::Truth(*truth),
                    Field::Text(text) => Content::Text(text.as_str().into()),
                };
                put(tab, (row as u32, column), &content, if is_header { &added_heading } else { format })?;
            }
        }
        let added = self.added.iter().map(|column| column.header.width().min(24));
        for (column, letters) in (0..).zip(widths.into_iter().chain(added)) {
            tab.set_column_width(column, column_width(letters))?;
        }
        tab.set_freeze_panes(*header_row as u32 + 1, 1).map(drop)
    }
}

/// Text is always stored as text, so a leading `=` is no formula and a leading zero stays.
fn put(
    tab: &mut Worksheet,
    (row, column): (u32, u16),
    content: &Content,
    format: &Format,
) -> Result<(), XlsxError> {
    let shown_as = |code: &str| format.clone().set_num_format(code);
    match content {
        Content::Blank => return Ok(()),
        Content::Number(number, None) => tab.write_number_with_format(row, column, *number, format),
        Content::Number(number, Some(code)) => {
            tab.write_number_with_format(row, column, *number, &shown_as(code))
        }
        Content::Truth(truth) => tab.write_boolean_with_format(row, column, *truth, format),
        Content::Date(text, code) if let Ok(date) = ExcelDateTime::parse_from_str(text) => {
            let usual = if text.contains(':') { "yyyy-mm-dd hh:mm:ss" } else { "yyyy-mm-dd" };
            tab.write_datetime_with_format(row, column, date, &shown_as(code.as_deref().unwrap_or(usual)))
        }
        other => {
            tab.write_string_with_format(row, column, workbook::fitted(&other.text(), TEXT_LENGTH), format)
        }
    }
    .map(drop)
}
