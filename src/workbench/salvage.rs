//! Leaves out the charts, tables, measures and targets that a view's changes have broken, so that the rest still show.

use std::sync::Arc;

use itertools::Itertools;

use super::charting::{names_no_subject, value};
use super::sheets::is_read;
use super::view::{SAVED, View};
use crate::error::{Diagnostic, Result, Severity, brief};
use crate::scenario::{Draft, Setting, TableDraft};
use crate::source::Span;

/// What `ask` makes of the view's draft, with a warning for each part that it lost on the way.
/// A chart that the page itself asked for is the whole question, and is never left out.
pub fn salvaged<T>(
    view: &View,
    mut draft: Draft,
    ask: impl Fn(&Draft) -> Result<T>,
) -> Result<(T, Vec<Diagnostic>)> {
    let (mut warnings, mut first) = (Vec::new(), None);
    loop {
        let error = match ask(&draft) {
            Ok(answer) => return Ok((answer, merged(warnings))),
            Err(error) => error,
        };
        let (before, charts) = (warnings.len(), draft.charts.len());
        for mistake in error.diagnostics.iter().filter(|mistake| mistake.is_error()) {
            warnings.extend(drop_blamed(&mut draft, mistake).into_iter().map(|part| (part, mistake.clone())));
        }
        // A column's name goes with the last thing that read it.
        let is_orphan = |column: &Setting| {
            let name = column.name.text();
            !is_read(&draft, name) && error.diagnostics.iter().any(|it| points_into(it, &column.name))
        };
        let orphan = draft.sheet.columns.iter().position(is_orphan).filter(|_| first.is_some());
        if let Some(orphan) = orphan {
            draft.sheet.columns.remove(orphan);
        }
        // Later mistakes may be of this function's own making.
        let first = first.get_or_insert(error);
        if warnings.len() == before && orphan.is_none() || view.kind != SAVED && draft.charts.len() < charts {
            return Err(first.clone());
        }
    }
}

/// One warning for each cause.
fn merged(lost: Vec<(String, Diagnostic)>) -> Vec<Diagnostic> {
    let causes = lost.iter().map(|(_, mistake)| mistake).unique_by(|mistake| &mistake.message);
    let warning = |cause: &Diagnostic| {
        let parts = lost.iter().filter(|(_, mistake)| mistake.message == cause.message);
        let message =
            format!("{}, so this leaves out {}", cause.message, parts.map(|(part, _)| part).join(", "));
        Diagnostic { severity: Severity::Warning, message, ..cause.clone() }
    };
    causes.map(warning).collect()
}

pub fn points_into(mistake: &Diagnostic, span: &Span) -> bool {
    mistake.span.as_ref().is_some_and(|at| {
        Arc::ptr_eq(&at.source, &span.source)
            && span.range.start <= at.range.start
            && at.range.end <= span.range.end
    })
}

/// Takes out whatever the mistake points into, and names it.
fn drop_blamed(draft: &mut Draft, mistake: &Diagnostic) -> Vec<String> {
    let holds = |span: &Span| points_into(mistake, span);
    let loses_first = draft.measures.first().is_some_and(holds);
    let is_blamed = |chart: &[Setting]| {
        chart.iter().any(|key| holds(&key.name) || key.values.iter().any(holds))
            // It would draw the next measure under the same title.
            || loses_first && names_no_subject(chart)
    };
    let charts = draft
        .charts
        .extract_if(.., |chart| is_blamed(chart))
        .map(|chart| format!("the chart `{}`", name(&chart)));
    let mut lost = charts.collect_vec();
    let has_label = |table: &TableDraft| table.labels.iter().any(|label| holds(&label.name));
    let tables = draft.tables.extract_if(.., |table| is_blamed(&table.keys) || has_label(table));
    lost.extend(tables.map(|table| format!("the table `{}`", name(&table.keys))));
    let measures = draft.measures.extract_if(.., |measure| holds(measure));
    lost.extend(measures.map(|measure| format!("the measure `{}`", brief(measure.text()))));
    let targets = draft.targets.extract_if(.., |it| holds(&it.goal) || it.condition.iter().any(holds));
    lost.extend(targets.map(|target| format!("the target `{}`", brief(target.goal.text()))));
    lost
}

pub fn name(chart: &[Setting]) -> String {
    brief(["name", "title", "kind"].iter().find_map(|key| value(chart, key)).unwrap_or("unnamed"))
}
