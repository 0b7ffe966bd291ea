//! Which row of a sheet holds the headers.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;

use super::separator::{self, SEPARATORS};
use super::{Sheet, column_name};
use crate::error::{Diagnostic, Result};
use crate::hint;
use crate::lang::{Allowed, Kind};
use crate::mistakes::Mistakes;
use crate::scenario::Draft;
use crate::scenario::amount::Amount;
use crate::scenario::names::words;
use crate::scenario::rules::Rules;
use crate::source::Span;

/// The headers are looked for in this many rows, not counting blank ones.
pub const TOP_ROWS: usize = 30;

/// What a scenario could be looking for in a sheet, each as a column's name.
pub struct Wanted {
    headers: HashSet<String>,
    /// Those that the parameters allow.
    labels: HashSet<String>,
}

impl Wanted {
    pub fn new(draft: &Draft, rules: &Rules) -> Self {
        let sheet = &draft.sheet;
        let shown = ["x", "y", "series", "facet", "measure", "measures", "where", "rows", "columns", "sort"];
        let charts = draft.displays().flatten().filter(|key| shown.contains(&key.name.text()));
        let values = charts.chain(&draft.derive).chain(&sheet.columns).flat_map(|setting| &setting.values);
        let goals =
            draft.targets.iter().flat_map(|target| [&target.goal].into_iter().chain(&target.condition));
        let texts = values.chain(goals).chain(&draft.measures).chain(&sheet.names).chain(&sheet.condition);
        let mentioned = texts.flat_map(|text| words(text.text()).chain([text.text()]));
        let params = rules.params().map(|param| param.name.as_str());
        let labels = rules.params().filter_map(|param| match &param.allowed {
            Allowed::List(labels) if param.kind == Kind::Label => Some(labels),
            _ => None,
        });
        Self {
            headers: mentioned.chain(params).chain(["name", "case"]).map(column_name).collect(),
            labels: labels.flatten().map(|label| column_name(&label.to_string())).collect(),
        }
    }

    pub fn has(&self, header: &str) -> bool {
        self.headers.contains(&column_name(header))
    }
}

/// The row of the headers, and the rows below it that are not blank.
pub fn find(sheet: &Sheet, wanted: &Wanted, mistakes: &mut Mistakes) -> Result<(usize, Vec<usize>)> {
    let filled = (0..sheet.rows.len()).filter(|&row| sheet.filled(row).next().is_some()).collect_vec();
    let known = |row: usize| sheet.filled(row).filter(|(_, cell)| wanted.has(cell.text())).count();
    let mut last_rows = vec![None; sheet.width];
    for &row in &filled {
        sheet.filled(row).for_each(|(column, _)| last_rows[column] = Some(row));
    }
    // Whether it has a cell above every column that goes on below it. The first needs none.
    let covers = |&row: &usize| {
        let used = last_rows.iter().positions(|&last| last >= Some(row));
        used.skip(1).all(|column| sheet.cell(row, column).is_some())
    };
    let top = || filled.iter().copied().take(TOP_ROWS);
    let rank = |&row: &usize| {
        let has_values = sheet.filled(row).any(|(_, cell)| shape(cell.text()).is_some());
        (has_values, Reverse((known(row), sheet.filled(row).count())))
    };
    let best = || top().filter(|&row| known(row) > 0).min_by_key(rank);
    let past_titles = || top().find(|row| covers(row) || sheet.filled(*row).count() > 1);
    let found = (top().take(1).find(|row| known(*row) > 0 && covers(row))).or_else(best).or_else(past_titles);
    let header_row = found.or(filled.first().copied()).unwrap_or(0);
    let (above, rest) = filled.split_at(filled.partition_point(|&row| row < header_row));
    let Some(below) = rest.get(1..).filter(|below| !below.is_empty()) else {
        let empty = Diagnostic::error(format!("{} has no cases", sheet.name()));
        let empty = empty.hint("it needs a row of headers, then one row for each case");
        let other = sheet
            .tab()
            .map(|_| hint::Key::SheetTab.hint("to read another tab, give its `name` under `[sheet]`"));
        return mistakes.need(Err(other.into_iter().fold(empty, Diagnostic::hint)));
    };

    let headers = sheet.filled(header_row).collect_vec();
    mistakes.need(check_above(sheet, above, &headers))?;
    mistakes.need(check_split(sheet, &headers, below))?;
    if !above.is_empty() {
        let (row, sheet) = (header_row + 1, sheet.name());
        let note = format!("the headers of {sheet} are in row {row}; what stands above them is passed over");
        mistakes.add(Diagnostic::note(note))?;
    }
    let remedy = "add a row of headers above it, such as `name,cost`";
    let number = headers.iter().map(|(_, cell)| cell).find(|cell| Amount::parse(cell.text()).is_some());
    let is_entry = |(column, cell): &&(usize, Span)| {
        let mut others = below.iter().filter_map(|&row| sheet.cell(row, *column));
        let is_alike = |other: Span| other.text() == cell.text() || shape(other.text()) == shape(cell.text());
        !wanted.has(cell.text())
            && (wanted.labels.contains(&column_name(cell.text())) || shape(cell.text()).is_some())
            && (known(header_row) == 0 || others.any(is_alike))
    };
    let like_a_case = "this looks like a case's entry, where a header should be";
    match (known(header_row), number, headers.iter().find(is_entry)) {
        (0 | 1, Some(number), _) => {
            let headless = Diagnostic::error("the first row holds a number, where a header should be");
            return mistakes.need(Err(headless.at(number).hint(remedy)));
        }
        (0, _, Some((_, cell))) => {
            return mistakes.need(Err(Diagnostic::error(like_a_case).at(cell).hint(remedy)));
        }
        (1, _, Some((_, cell))) => mistakes.add(Diagnostic::warning(like_a_case).at(cell).hint(remedy))?,
        (0, ..) => {
            let doubt =
                Diagnostic::warning("this row is taken for the headers, though nothing reads any of them");
            mistakes.add(doubt.at(&headers[0].1).hint(format!("if it is a case, {remedy}")))?;
        }
        _ => {}
    }
    Ok((header_row, below.into()))
}

/// A row that is as full as a case, with values in it, is no title.
fn check_above(sheet: &Sheet, above: &[usize], headers: &[(usize, Span)]) -> Result<(), Diagnostic> {
    for &row in above {
        let cells = headers.iter().filter_map(|&(column, _)| sheet.cell(row, column)).collect_vec();
        let has_value = cells.iter().skip(1).any(|cell| shape(cell.text()).is_some());
        if has_value && 2 * cells.len() > headers.len() {
            let message = format!(
                "this row looks like a case, but the headers seem to be in row {}",
                headers[0].1.line()
            );
            let hint = "put a row of headers above every case; if this is a title, keep it to one cell";
            return Err(Diagnostic::error(message).at(&cells[0]).hint(hint));
        }
    }
    Ok(())
}

/// A table of one column that holds separators is a wider table whose columns were not told apart.
fn check_split(sheet: &Sheet, headers: &[(usize, Span)], rows: &[usize]) -> Result<(), Diagnostic> {
    let [(_, header)] = headers else { return Ok(()) };
    for separator in SEPARATORS {
        let holds = |cell: &Span| cell.text().contains(separator);
        let cells = rows.iter().filter_map(|&row| sheet.filled(row).map(|(_, cell)| cell).find(holds));
        let cells = cells.collect_vec();
        let in_most_rows = cells.first().filter(|_| 2 * cells.len() > rows.len());
        if let Some(cell) = Some(header).filter(|header| holds(header)).or(in_most_rows) {
            let message =
                format!("this table has one column, whose text holds {}", separator::name(separator));
            let hint = "give each entry its own column in the spreadsheet, and save it again";
            return Err(Diagnostic::error(message).at(cell).hint(hint));
        }
    }
    Ok(())
}

#[derive(PartialEq)]
enum Shape {
    Number,
    Truth,
    Dice,
}

/// The sort of value that a text looks like, if any.
fn shape(text: &str) -> Option<Shape> {
    let text = text.to_lowercase();
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_dice = |word: &str| {
        word.split_once('d')
            .is_some_and(|(count, sides)| is_digits(count) && sides.starts_with(char::is_numeric))
    };
    let mut words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    match &*text {
        "true" | "false" | "yes" => Some(Shape::Truth),
        _ if Amount::parse_any(&text.replace(',', ".")).is_some() => Some(Shape::Number),
        _ => words.find(|word| !is_digits(word)).is_some_and(is_dice).then_some(Shape::Dice),
    }
}
