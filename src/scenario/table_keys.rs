//! The keys under a `[[tables]]` heading.

use itertools::Itertools;

use super::chart_keys::ChartKeys;
use super::check::Checker;
use super::spelling::{choose, misplaced, unknown};
use super::stem::stem_from;
use super::table::Request;
use super::{Chart, ChartKind, KeyId, Setting, Sort, SortBy, Style, Table, TableFormat, column_name};
use crate::error::{Diagnostic, Result, brief};
use crate::limits::DECIMALS;
use crate::source::Span;

pub const KEYS: [&str; 15] = [
    "name", "title", "caption", "measure", "measures", "output", "view", "rows", "columns", "average",
    "where", "sort", "decimals", "labels", "formats",
];
const LISTS: [&str; 6] = ["measures", "rows", "average", "sort", "decimals", "formats"];
/// The keys of `[style]` that a table can take for itself.
const STYLE_KEYS: [&str; 12] = [
    "from",
    "width",
    "font",
    "heading_font",
    "font_size",
    "theme",
    "colors",
    "ink",
    "background",
    "small_print",
    "min_line",
    "color_space",
];

impl Checker<'_> {
    pub(super) fn tables(&mut self, style: &Style) -> Result<Vec<Request>> {
        let drafts = &self.draft.tables;
        let each = drafts.iter().map(|draft| ChartKeys { all: &draft.keys, noun: "table" }).collect_vec();
        let (mut taken, mut requests) = (self.given_names(&each)?, Vec::new());
        for (typed, draft) in each.into_iter().zip(drafts) {
            if let Some(mut request) = self.table(typed, &draft.labels, style)? {
                taken.settle(typed, &mut request.table.shows.name);
                requests.push(request);
            }
        }
        Ok(requests)
    }

    /// `None` once its mistakes are recorded.
    fn table(&mut self, typed: ChartKeys, labels: &[Setting], style: &Style) -> Result<Option<Request>> {
        let style = self.table_style(typed, style)?;
        let condition = self.condition(typed.get("where"))?;
        let mut tabled = Vec::new();
        for name in typed.list("rows") {
            self.tabled(name, &mut tabled)?;
        }
        let rows = tabled.clone();
        typed.get("columns").map_or(Ok(()), |name| self.tabled(name, &mut tabled))?;
        let columns = tabled.get(rows.len()).copied();
        let (shown, mut average) = (tabled.iter().copied().map(Some).collect_vec(), Vec::new());
        for name in typed.list("average").iter().unique_by(|name| name.text()) {
            average.extend(self.mistakes.take(self.averaged(name, &shown, typed.noun))?);
        }

        let Some(kind) = self.mistakes.take(kind(typed))? else { return Ok(None) };
        let subjects = self.subjects(typed, kind)?;
        if subjects.is_empty() {
            return Ok(None);
        }
        let mut sort = Vec::new();
        for text in typed.list("sort") {
            sort.extend(self.sort(text, &[&average, columns.as_slice()].concat())?);
        }
        let mut worded = Vec::new();
        for label in labels {
            let words = self.mistakes.take(label.single())?;
            worded.extend(words.map(|words| (label.name.clone(), words.text().into())));
        }
        // A column that is asked for by its header keeps that.
        let asked = typed.list("rows").iter().chain(typed.get("columns"));
        let is_header =
            |name: &str| self.keys.iter().any(|key| key.name != name && key.name == column_name(name));
        let headers = asked.filter(|name| is_header(name.text()));
        worded.extend(headers.map(|header| (header.clone(), header.text().into())));
        let decimals = self.mistakes.take(decimals(typed, subjects.len()))?.unwrap_or_default();
        let formats = self.mistakes.take(formats(typed))?.unwrap_or_default();
        let told = subjects.iter().map(|subject| self.told(subject).0).join(" ");
        let shows = Chart {
            name: typed.text("name").unwrap_or_else(|| format!("{}-table", stem_from(&told))),
            title: typed.text("title"),
            caption: typed.text("caption"),
            span: typed.setting("rows").or(typed.all.first()).map(|key| key.name.clone()),
            tabled,
            average,
            ..Chart::new(kind, subjects, style)
        };
        let table = Table { shows, rows, columns, sort, decimals, labels: worded, formats };
        Ok(Some(Request { table, condition }))
    }

    /// Its style. Any key that is neither a style's nor a table's is a mistake.
    fn table_style(&mut self, typed: ChartKeys, style: &Style) -> Result<Style> {
        let (own, rest): (Vec<_>, Vec<_>) =
            typed.all.iter().cloned().partition(|setting| STYLE_KEYS.contains(&setting.name.text()));
        for setting in &rest {
            let key = setting.name.text();
            if !KEYS.contains(&key) {
                let mistake = unknown(&setting.name, "a key of a table", KEYS.iter().chain(&STYLE_KEYS));
                self.mistakes.add(misplaced(mistake, &setting.name))?;
            } else if !LISTS.contains(&key) && setting.values.len() != 1 {
                self.mistakes.add(Diagnostic::about(&setting.name, "takes one value, not a list").hint(
                    match key {
                        "measure" => "to show several, write `measures = [...]`",
                        "columns" => {
                            "it names one axis: list the others in `rows`, and any figures in `measures`"
                        }
                        _ => "to show several, add a `[[tables]]` for each",
                    },
                ))?;
            }
        }
        style.clone().with(&own, self.draft, &mut self.mistakes)
    }

    /// Adds a key to those that it shows.
    fn tabled(&mut self, name: &Span, shown: &mut Vec<KeyId>) -> Result<()> {
        match self.chart_key(name.text()) {
            None => self.mistakes.add(self.not_an_axis(name, "table")),
            Some(key) if shown.contains(&key) => {
                let twice = Diagnostic::error(format!("this table shows `{}` twice", brief(name.text())));
                self.mistakes.add(twice.at(name).hint("name each axis once, in `rows` or in `columns`"))
            }
            Some(key) => {
                shown.push(key);
                Ok(())
            }
        }
    }

    /// `across` are the keys of which one row has several values.
    fn sort(&mut self, typed: &Span, across: &[KeyId]) -> Result<Option<Sort>> {
        let typed = typed.trim();
        let rest = typed.text().strip_prefix(['-', '−', '–']);
        let falling = rest.is_some();
        let name =
            typed.part(typed.range.len() - rest.unwrap_or(typed.text()).len()..typed.range.len()).trim();
        let mistake = match self.chart_key(name.text()) {
            Some(key) if !across.contains(&key) => return Ok(Some(Sort { by: SortBy::Key(key), falling })),
            Some(_) => Diagnostic::about(&name, "has several values in each row, so it cannot order them")
                .hint("sort by a measure, or by something in `rows`"),
            None if name.text().contains('(') || self.is_measure(name.text()) => {
                return Ok(self.measure(&name)?.map(|id| Sort { by: SortBy::Measure(id), falling }));
            }
            None => {
                let known = self.key_names().chain(self.measures.all().map(|measure| &measure.text));
                unknown(&name, "a measure, an axis or a column to sort by", known)
            }
        };
        self.mistakes.add(mistake).map(|()| None)
    }
}

/// The kind of chart that would show the same figures.
fn kind(typed: ChartKeys) -> Result<ChartKind, Diagnostic> {
    let measure = typed.setting("measure").or(typed.setting("measures"));
    if let Some((measure, whole)) = measure.zip(typed.setting("output").or(typed.setting("view"))) {
        let both = format!("this table has both `{}` and `{}`", measure.name.text(), whole.name.text());
        let hint = "a table shows measures, or else the chance of each value of one `output`, in a `view`";
        return Err(Diagnostic::error(both).at(&whole.name).hint(hint));
    }
    let views = [
        ("exactly", ChartKind::Distribution),
        ("at-least", ChartKind::AtLeast),
        ("at-most", ChartKind::AtMost),
    ];
    match typed.get("view") {
        Some(view) => choose(view, "a view of an output", &views),
        None if typed.setting("output").is_some() => Ok(ChartKind::Distribution),
        None => Ok(ChartKind::Bars),
    }
}

fn decimals(typed: ChartKeys, subjects: usize) -> Result<Vec<(usize, Span)>, Diagnostic> {
    let Some(setting) = typed.setting("decimals") else { return Ok(Vec::new()) };
    if ![1, subjects].contains(&setting.values.len()) {
        return Err(Diagnostic::about(&setting.name, "does not match the table's measures")
            .hint("give one number for them all, or a list with one for each"));
    }
    let read = |typed: &Span| match typed.text().trim().parse() {
        Ok(decimals @ 0..=DECIMALS) => Ok((decimals, typed.clone())),
        _ => Err(Diagnostic::about(typed, "is not a number of decimals")
            .hint(format!("write a whole number from 0 to {DECIMALS}"))),
    };
    setting.values.iter().cycle().take(subjects).map(read).collect()
}

fn formats(typed: ChartKeys) -> Result<Vec<TableFormat>, Diagnostic> {
    let Some(setting) = typed.setting("formats") else { return Ok(TableFormat::ALL.into()) };
    if setting.values.is_empty() {
        return Err(
            Diagnostic::about(&setting.name, "is empty").hint("list some, or leave it out for all five")
        );
    }
    let known = TableFormat::ALL.map(|format| (format.extension(), format));
    let each = setting.values.iter().map(|typed| choose(typed, "a table format", &known));
    each.process_results(|formats| formats.unique().collect())
}
