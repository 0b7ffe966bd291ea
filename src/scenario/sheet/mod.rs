//! Cases from a spreadsheet: a file to a [`Sheet`] of cells, and that to a [`Table`] with headers.

mod content;
mod csv;
mod dice;
mod filter;
mod headers;
mod ods;
mod outline;
mod separator;
mod settings;
mod table;
mod tidy;
mod workbook;
mod xlsx;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

pub use content::{Content, Stored};
pub use headers::Wanted;
pub use settings::Settings;
pub use table::{Heading, Table};
pub use tidy::{column_name, tidy};

use super::draft::{CaseDraft, Draft};
use crate::error::{Diagnostic, Result, brief};
use crate::limits::{SHEET_BYTES, SHEET_CELLS, SHEET_COLUMNS, SHEET_ROWS, grouped};
use crate::mistakes::Mistakes;
use crate::source::{Source, Span, cell_name};

/// The endings of the files that hold tabs.
const WORKBOOKS: [&str; 2] = ["xlsx", "ods"];

/// A tab of a workbook, or a CSV file. Rows and columns count from 0, at A1.
#[derive(Debug)]
pub struct Sheet {
    /// A row may stop short of the width, or run on with blanks.
    pub rows: Vec<Vec<Content>>,
    /// Up to the last column that holds anything.
    pub width: usize,
    /// Each cell's text, tidied, for messages to point into.
    source: Arc<Source>,
    merged: Vec<Merged>,
}

/// The first column of some merged cells, and their rows.
type Merged = (usize, Range<usize>);

/// The sheet that the cases came from, to be handed back with their results.
#[derive(Debug)]
pub struct CaseSheet {
    pub sheet: Sheet,
    /// The identity of its file, if it has one.
    pub path: Option<PathBuf>,
    pub header_row: usize,
    /// For each case.
    pub case_rows: Vec<usize>,
    /// The columns that name a case or set a parameter.
    pub inputs: Vec<usize>,
    /// What a command line put in place of a column, as in `plus=10`.
    pub overruled: Vec<String>,
}

impl Sheet {
    /// Reads the file that `cases` names.
    pub fn read(draft: &Draft, typed: &Span, wanted: &Wanted, mistakes: &mut Mistakes) -> Result<Self> {
        let path = draft.folder.join(typed.text());
        let ending = ending(&path);
        if WORKBOOKS.contains(&&*ending) {
            let read = workbook::read(draft, &path, ending == "ods", mistakes);
            return mistakes.need(read.map_err(|why| if why.span.is_some() { why } else { why.at(typed) }));
        }
        if ["xls", "xlsb", "xlsm", "numbers", "fods", "gsheet"].contains(&&*ending) {
            let other = Diagnostic::error(format!("cases cannot be read from a `.{ending}` file")).at(typed);
            let hint = "save it as .xlsx, .ods or \"CSV UTF-8\", and name that file here";
            return mistakes.need(Err(other.hint(hint)));
        }
        if let Some(name) = &draft.sheet.name {
            mistakes.add(Diagnostic::note("a CSV file has no tabs, so this name is passed over").at(name))?;
        }
        let source = mistakes.need(draft.files.text(&path).map_err(|why| why.at(typed)))?;
        csv::read(&source, wanted, mistakes)
    }

    /// Copies each value that is merged down a column to those of these rows that it covers.
    fn unmerged(mut self, rows: &[usize]) -> Result<Self, Diagnostic> {
        self.merged.retain(|(_, covered)| covered.len() > 1 && rows.binary_search(&covered.start).is_ok());
        if self.merged.is_empty() {
            return Ok(self);
        }
        let (empty, extent) = (
            Filling::new(&self.source.name, self.tab()),
            Extent { rows: self.rows.len(), columns: self.width },
        );
        let (mut filling, mut done) = (Filling { rows: self.rows, extent, ..empty }, (0, 0));
        self.merged.sort_by_key(|(column, covered)| (*column, covered.start));
        for (column, covered) in self.merged {
            // Only in a damaged file do they overlap.
            if (column, covered.start) < done {
                continue;
            }
            done = (column, covered.end);
            let value = filling.rows[covered.start].get(column).cloned().unwrap_or(Content::Blank);
            let below = &rows[rows.partition_point(|&row| row <= covered.start)..];
            for &row in below.iter().take_while(|row| covered.contains(row)) {
                filling.put(row, column, value.clone())?;
            }
        }
        Ok(filling.finish(workbook::SEPARATOR))
    }

    pub fn tab(&self) -> Option<&str> {
        self.source.tab()
    }

    /// A cell's text without the space round it, unless it is blank.
    pub fn cell(&self, row: usize, column: usize) -> Option<Span> {
        Span::of_cell(&self.source, row, column).filter(|cell| !cell.range.is_empty())
    }

    /// The cells of a row that are not blank, each with its column.
    fn filled(&self, row: usize) -> impl Iterator<Item = (usize, Span)> {
        (0..self.rows[row].len()).filter_map(move |column| Some((column, self.cell(row, column)?)))
    }

    /// As a message names it.
    pub fn name(&self) -> String {
        named(&self.source.name, self.tab())
    }
}

impl CaseSheet {
    /// The sheet that cases listed in a scenario would make.
    pub fn of_listed(cases: &[CaseDraft], draft: &Draft) -> Result<Self, Diagnostic> {
        let names = cases.iter().flat_map(|case| &case.set).map(|setting| setting.name.text());
        let headers: indexmap::IndexSet<_> = names.collect();
        let (mut filling, text) = (Filling::new("cases", None), |text: &str| Content::Text(text.into()));
        for (column, header) in ["case"].iter().chain(&headers).enumerate() {
            filling.put(0, column, text(header))?;
        }
        for (row, case) in (1..).zip(cases) {
            filling.put(row, 0, text(case.name.text()))?;
            for setting in &case.set {
                let column = 1 + headers.get_index_of(setting.name.text()).expect("it was collected");
                filling.put(row, column, text(&setting.values.iter().map(Span::text).join(",")))?;
            }
        }
        let case_rows = (1..=cases.len()).collect();
        let (inputs, overruled) =
            ((0..=headers.len()).collect(), draft.overruling(|name| headers.contains(name)));
        Ok(Self { sheet: filling.finish(","), path: None, header_row: 0, case_rows, inputs, overruled })
    }
}

pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn named(file: &str, tab: Option<&str>) -> String {
    tab.map_or_else(|| format!("`{file}`"), |tab| format!("the tab `{}` of `{file}`", brief(tab)))
}

/// How far a sheet reaches from A1.
#[derive(Clone, Copy, Default)]
struct Extent {
    rows: usize,
    columns: usize,
}

impl Extent {
    /// Takes in a cell, unless that would pass a limit. Other tabs have used up `spent` cells.
    fn reach(&mut self, row: usize, column: usize, spent: usize, sheet: &str) -> Result<(), Diagnostic> {
        self.rows = self.rows.max(row.saturating_add(1));
        self.columns = self.columns.max(column.saturating_add(1));
        let (limit, what) = match () {
            () if self.rows > SHEET_ROWS => (SHEET_ROWS, "rows"),
            () if self.columns > SHEET_COLUMNS => (SHEET_COLUMNS, "columns"),
            () if self.cells().saturating_add(spent) > SHEET_CELLS => (SHEET_CELLS, "cells"),
            () => return Ok(()),
        };
        let corner = cell_name(self.rows - 1, self.columns - 1);
        let message =
            format!("{sheet} reaches as far as {corner}, past the limit of {} {what}", grouped(limit));
        Err(Diagnostic::error(message)
            .hint("clear any stray cells far from the table, or copy the rows that you need to a new file"))
    }

    fn cells(self) -> usize {
        self.rows.saturating_mul(self.columns)
    }
}

/// A sheet as it is read, held to the limits at every cell.
struct Filling {
    file: String,
    tab: Option<String>,
    name: String,
    rows: Vec<Vec<Content>>,
    extent: Extent,
    text_bytes: u64,
    merged: Vec<Merged>,
}

impl Filling {
    fn new(file: &str, tab: Option<&str>) -> Self {
        let (name, tab) = (named(file, tab), tab.map(str::to_owned));
        Self {
            file: file.into(),
            tab,
            name,
            rows: Vec::new(),
            extent: Extent::default(),
            text_bytes: 0,
            merged: Vec::new(),
        }
    }

    fn put(&mut self, row: usize, column: usize, content: Content) -> Result<(), Diagnostic> {
        // A workbook can show one long text in any number of cells.
        self.text_bytes += content.bytes() as u64;
        if self.text_bytes > SHEET_BYTES {
            return Err(workbook::too_large(&format!("the text in {} is", self.name), SHEET_BYTES));
        }
        if content.is_blank() {
            return Ok(());
        }
        self.extent.reach(row, column, 0, &self.name)?;
        self.rows.resize_with(self.extent.rows, Vec::new);
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), Content::Blank);
        cells[column] = content;
        Ok(())
    }

    /// Gives a number or a date the format that it is shown in.
    fn format(&mut self, row: usize, column: usize, code: &Arc<str>) {
        let cell = self.rows.get_mut(row).and_then(|row| row.get_mut(column));
        if let Some(Content::Number(_, format) | Content::Date(_, format)) = cell {
            *format = Some(Arc::clone(code));
        }
    }

    fn finish(self, separator: &str) -> Sheet {
        let tidied = |cell: &Content| cell.text().trim().replace("\r\n", " ").replace(['\n', '\r'], " ");
        let texts = self.rows.iter().map(|row| row.iter().map(tidied));
        let source = Source::of_cells(self.file, self.tab, separator, texts);
        Sheet { rows: self.rows, width: self.extent.columns, source, merged: self.merged }
    }
}
