//! Cases from a spreadsheet's export: a row of headers, then one case a row.

use std::collections::HashSet;
use std::sync::Arc;

use super::amount::Amount;
use super::draft::{CaseDraft, Setting};
use super::mistakes::Mistakes;
use crate::error::{Diagnostic, Result, brief};
use crate::lang::{Allowed, Kind, Param};
use crate::source::{Source, Span};

/// A cell's text without the space round it, or `None` when it is blank.
type Row = Vec<Option<Span>>;

/// Each row that is not blank, with its first column among its settings.
pub fn cases(source: &Arc<Source>, mistakes: &mut Mistakes) -> Result<Vec<CaseDraft>> {
    let rows = mistakes.need(rows(source))?;
    let Some((headers, rows)) = rows.split_first().filter(|(_, rows)| !rows.is_empty()) else {
        let empty = Diagnostic::error(format!("`{}` has no cases", source.name))
            .hint("it needs a row of headers, then one row for each case");
        return mistakes.need(Err(empty));
    };
    // A table need not start in the sheet's first column.
    let start_of = |row: &Row| row.iter().position(Option::is_some);
    let first = rows
        .iter()
        .chain([headers])
        .filter_map(start_of)
        .min()
        .unwrap_or(0);
    let mut seen = HashSet::new();
    for header in headers.iter().flatten() {
        if !seen.insert(column_name(header.text())) {
            let twice = format!("two columns are headed `{}`", brief(header.text()));
            mistakes.add(
                Diagnostic::error(twice)
                    .at(header)
                    .hint("rename one, or delete it"),
            )?;
        }
    }
    let mut cases = Vec::new();
    for row in rows {
        let mut set = Vec::new();
        for (column, cell) in row
            .iter()
            .enumerate()
            .filter_map(|(i, cell)| Some((i, cell.as_ref()?)))
        {
            match headers.get(column).cloned().flatten() {
                Some(name) => set.push(Setting {
                    name,
                    values: vec![cell.clone()],
                }),
                None if column == first => {}
                None => return mistakes.need(Err(headless(cell, seen.len()))),
            }
        }
        match (row.get(first).cloned().flatten(), set.first()) {
            (Some(name), _) => cases.push(CaseDraft { name, set }),
            (None, cell) => mistakes.add(Diagnostic {
                span: cell.map(|cell| cell.values[0].clone()),
                ..Diagnostic::error("this row has no name")
                    .hint("a case is named by the first column")
            })?,
        }
    }
    Ok(cases)
}

fn headless(cell: &Span, headers: usize) -> Diagnostic {
    Diagnostic::error(format!(
        "`{}` stands in a column with no header",
        brief(cell.text())
    ))
    .at(cell)
    .hint(match headers {
        1 => "the headers must be the first row: delete any title above them",
        _ => "give the column a header; or, if a comma split a name or a number, put it in quotes",
    })
}

fn rows(source: &Arc<Source>) -> Result<Vec<Row>, Diagnostic> {
    let (body, delimiter) = delimiter(&Span::whole(source));
    let text = body.text();
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let mut start = 0;
    let unreadable =
        |error| Diagnostic::error(format!("`{}` cannot be read: {error}", source.name));
    while reader.read_record(&mut record).map_err(unreadable)? {
        let end = reader.position().byte() as usize;
        let line = body.part(start..end);
        start = end;
        // A quote that is never closed would swallow the rows below it.
        let swallowed = record.iter().any(|cell| cell.contains(['\n', '\r']));
        if swallowed && line.text().matches('"').count() % 2 == 1 {
            return Err(Diagnostic::error("a quote in this row is never closed")
                .at(&line.trim())
                .hint("close it, or save the file from the spreadsheet again"));
        }
        let row = locate(&record, &line);
        if row.iter().any(Option::is_some) {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// The text after any `sep=;` line, and what parts its columns: whichever the headers have most of.
fn delimiter(file: &Span) -> (Span, u8) {
    let text = file.text();
    if let [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] = text.as_bytes() {
        return (file.part(5..text.len()), *delimiter);
    }
    let candidates = *b"|\t;,";
    let lines = text
        .split(['\n', '\r'])
        .filter(|line| line.contains(char::is_alphanumeric));
    let most_in = |line: &str| {
        let unquoted: String = line.split('"').step_by(2).collect();
        let count = |delimiter: &u8| unquoted.matches(char::from(*delimiter)).count();
        candidates
            .into_iter()
            .max_by_key(count)
            .filter(|best| count(best) > 0)
    };
    (
        file.clone(),
        lines.take(1).find_map(most_in).unwrap_or(b','),
    )
}

/// Where each cell stands in its line, for messages.
fn locate(record: &csv::StringRecord, line: &Span) -> Row {
    let mut from = 0;
    let place = |cell: &str| {
        let cell = cell.trim();
        if cell.is_empty() {
            return None;
        }
        // A cell with a quote in it is written with two, and so is not there letter for letter.
        let found = (!cell.contains('"'))
            .then(|| line.text()[from..].find(cell))
            .flatten();
        Some(match found {
            Some(at) => {
                from += at + cell.len();
                line.part(from - cell.len()..from)
            }
            None => Span::typed(&line.source.name, cell),
        })
    };
    record.iter().map(place).collect()
}

/// The name that formulas know a column by: `Mote Cost` is `mote_cost`.
pub fn column_name(header: &str) -> String {
    let words = header
        .split(|c: char| c.is_whitespace() || c == '-')
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// A cell as a scenario would write it, where a spreadsheet's way of writing it is beyond doubt.
pub fn tidy(cell: &str, param: Option<&Param>) -> String {
    let number = cell.replace('−', "-").replace(',', ".");
    let decimals = number
        .trim_end_matches('%')
        .trim_end()
        .split_once('.')
        .map(|(_, decimals)| decimals);
    // Three digits after the mark may be thousands.
    let in_doubt =
        decimals.is_some_and(|decimals| decimals.len() == 3) && !number.starts_with("0.");
    let amount = Amount::parse(&number).filter(|_| !in_doubt);
    match (param.map(|param| (param.kind, &param.allowed)), amount) {
        (Some((Kind::Label, Allowed::List(labels))), _) => {
            let labels = labels.iter().map(ToString::to_string);
            let alike: Vec<_> = labels
                .filter(|label| column_name(label) == column_name(cell))
                .collect();
            <[String; 1]>::try_from(alike).map_or_else(|_| cell.into(), |[label]| label)
        }
        (Some((Kind::Truth, _)), _) => match cell.to_lowercase().as_str() {
            "yes" | "1" => "true".into(),
            "no" | "0" => "false".into(),
            _ => cell.into(),
        },
        (_, Some(amount)) if !amount.percent && amount.value.fract() == 0.0 => {
            amount.value.to_string()
        }
        (None, Some(_)) => number,
        _ => cell.into(),
    }
}
