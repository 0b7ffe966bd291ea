//! A view's tables for the book, to show and to download.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cautions;
use super::files::Root;
use super::problem::problems;
use super::results::attachment;
use super::salvage::salvaged;
use super::view::{Keys, View, drop_foreign_fonts, keys_of, settings, within_limits};
use crate::error::{Diagnostic, Result};
use crate::report::book_table::BookTable;
use crate::report::chart::Plan;
use crate::scenario::{Draft, OptionsDraft, TableDraft, TableFormat};
use crate::study::Runner;

/// One of `[[tables]]`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct TableView {
    keys: Keys,
    labels: Keys,
}

impl TableView {
    pub fn of(table: &TableDraft) -> Self {
        Self { keys: keys_of(&table.keys), labels: keys_of(&table.labels) }
    }

    pub fn draft(&self) -> TableDraft {
        TableDraft { keys: settings(&self.keys), labels: settings(&self.labels) }
    }
}

#[derive(Deserialize)]
pub struct TableRequest {
    /// Which of the view's tables, and which of the files that it is split into.
    index: usize,
    #[serde(default)]
    page: usize,
    /// The ending of a file to download, in place of its figures.
    format: Option<String>,
}

pub fn table(root: &Root, view: &View, asked: &TableRequest, runner: &Runner) -> Result<Value> {
    let mut draft = view.trimmed(root, |draft| {
        draft.charts.clear();
        draft.tables = Vec::from_iter(draft.tables.get(asked.index).cloned());
    })?;
    let mut warnings = Vec::from_iter(cautions::drop_outdated_words(root, view, &mut draft)?);
    warnings.extend(drop_foreign_fonts(&mut draft));
    let check = |draft: &Draft| {
        let scenario = within_limits(draft.check(&OptionsDraft::default())?)?;
        Plan::new(&scenario).map(|_| scenario)
    };
    let (mut scenario, _) = salvaged(view, draft.clone(), check)?;
    if scenario.tables.is_empty() {
        // The table itself was left out, and this says why.
        scenario = check(&draft)?;
    }
    let study = runner.run(scenario)?;
    let tables = BookTable::all(&study)?;
    let page = asked.page.min(tables.len().saturating_sub(1));
    let table = tables.get(page).ok_or_else(|| Diagnostic::error("this view has no such table"))?;
    if let Some(ending) = &asked.format {
        let format = TableFormat::ALL.into_iter().find(|format| format.extension() == ending);
        let format = format.ok_or_else(|| Diagnostic::error("a table has no such format"))?;
        return Ok(attachment(view, &format!("{}.{ending}", table.stem), &table.file(format)?));
    }
    warnings.extend(cautions::overruled_defaults(&study.scenario, "`"));
    let warnings =
        [warnings, study.warnings.clone(), table.warnings.clone(), table.font_warnings()?].concat();
    Ok(json!({
        "headings": Value::from_iter(tables.iter().map(|table| &*table.stem)),
        "page": page,
        "listing": table.listing(),
        "problems": problems(&warnings, view),
    }))
}
