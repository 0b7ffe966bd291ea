//! The cells under parameters, and what there is to say of them once all are read.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::{Heading, Stored, Table, dice};
use crate::error::{Diagnostic, brief};
use crate::hint::{Hint, Key};
use crate::lang::{Kind, Param};
use crate::limits::grouped;
use crate::scenario::Setting;
use crate::scenario::column::Entry;
use crate::scenario::rules::{Assignment, Rules};
use crate::source::{Span, cell_name};

/// Lines in the message on refused cells, and cells in one line.
const MOST_LINES: usize = 200;
const LINE_CELLS: usize = 50;

pub struct Settings<'a> {
    table: &'a Table,
    rules: &'a Rules,
    /// What each parameter made of each text, since most recur.
    known: HashMap<(&'a str, String, Stored), Result<Vec<Assignment>, Diagnostic>>,
    /// The first refusal with each message, and the row and column of every cell that drew it.
    refused: IndexMap<String, (Diagnostic, Vec<(usize, usize)>)>,
    /// The rows that leave each parameter blank.
    blanks: IndexMap<&'a str, Vec<usize>>,
    /// For each dice parameter whose cells hold more than dice: an example, and the words that were dropped.
    trimmed: IndexMap<&'a str, (String, IndexSet<String>)>,
}

impl<'a> Settings<'a> {
    pub fn new(table: &'a Table, rules: &'a Rules) -> Self {
        Self {
            table,
            rules,
            known: HashMap::new(),
            refused: IndexMap::new(),
            blanks: IndexMap::new(),
            trimmed: IndexMap::new(),
        }
    }

    /// What a row's cell sets: nothing if it is blank or refused.
    pub fn read(&mut self, row: usize, heading: &Heading, param: &'a Param) -> Vec<Assignment> {
        let Some(entry) = self.table.entry(0, row, heading.column, Some(param)) else {
            self.blanks.entry(&param.name).or_default().push(row);
            return Vec::new();
        };
        let flaw = entry.stored.flaw(&entry.typed);
        let read =
            self.known.entry((&param.name, entry.typed.text().into(), entry.stored)).or_insert_with(|| {
                if param.kind == Kind::Dice {
                    // As dice, a date would be a subtraction.
                    flaw.clone().map_or(Ok(()), Err)?;
                    if let Some(read) =
                        dice::read(entry.typed.text())?.filter(|read| read.had_mean || !read.words.is_empty())
                    {
                        let example =
                            format!("`{}` is read as `{}`", brief(entry.typed.text()), read.dice.text());
                        let (_, words) =
                            self.trimmed.entry(&param.name).or_insert((example, IndexSet::new()));
                        words.extend((!read.words.is_empty()).then(|| brief(read.words)));
                    }
                }
                let (name, value) = (Span::typed("", &param.name), Span::typed("", &entry.text));
                self.rules.read(&Setting { name, values: vec![value] }, None)
            });
        read.clone().unwrap_or_else(|refusal| {
            let refusal = flaw.unwrap_or_else(|| in_cell(refusal, &entry));
            let (_, cells) = self.refused.entry(refusal.message.clone()).or_insert((refusal, Vec::new()));
            cells.push((row, heading.column));
            Vec::new()
        })
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let trimmed = self.trimmed.iter().map(|(name, (example, words))| {
            let note = Diagnostic::note(format!("`{name}` takes only the dice from its column: {example}"));
            let dropped = (!words.is_empty())
                .then(|| format!("these words are passed over: {}", words.iter().join("; ")));
            dropped.into_iter().fold(note, Diagnostic::hint)
        });
        self.refusal().into_iter().chain(trimmed).chain(self.blanks()).collect()
    }

    /// One message for all the cells that were refused.
    fn refusal(&self) -> Option<Diagnostic> {
        let (_, (first, cells)) = self.refused.first()?;
        let (row, count) = (cells[0].0, self.refused.values().map(|(_, cells)| cells.len()).sum::<usize>());
        let name = brief(&self.table.name_of(row).unwrap_or_default());
        let example = format!("as in `where = 'case != \"{name}\"'` under `[sheet]`");
        if count == 1 {
            let refusal = first.clone().hint(format!("this is row {}, `{name}`", row + 1));
            return Some(
                refusal.hint(Key::SheetWhere.hint(format!("the row can also be left out, {example}"))),
            );
        }
        let lines = self.refused.iter().flat_map(|(message, (_, cells))| {
            cells.chunks(LINE_CELLS).map(move |cells| {
                let names = cells.iter().map(|&(row, column)| cell_name(row, column));
                (cells.len(), format!("{}: {message}", names.format(", ")))
            })
        });
        let (counts, mut hints): (Vec<_>, Vec<_>) = lines.take(MOST_LINES).unzip();
        let unlisted = count - counts.iter().sum::<usize>();
        hints.extend((unlisted > 0).then(|| format!("and {} more", grouped(unlisted))));
        let remedies = self.refused.values().flat_map(|(refusal, _)| &refusal.hints).map(Hint::to_string);
        hints.extend(remedies.unique().take(10));
        let message = format!("{} cells in {} cannot be read", grouped(count), self.table.sheet.name());
        let all = Diagnostic { span: first.span.clone(), ..Diagnostic::error(message) };
        let all = hints.into_iter().fold(all, Diagnostic::hint);
        Some(all.hint(Key::SheetWhere.hint(format!("rows can also be left out, {example}"))))
    }

    fn blanks(&self) -> Option<Diagnostic> {
        let each = self.blanks.iter().map(|(name, rows)| format!("`{name}` in {}", listed(rows)));
        let message = format!(
            "blanks in {} leave a parameter at its default, or as it is set",
            self.table.sheet.name()
        );
        (!self.blanks.is_empty()).then(|| each.fold(Diagnostic::note(message), Diagnostic::hint))
    }
}

fn in_cell(mut refusal: Diagnostic, entry: &Entry) -> Diagnostic {
    refusal.hints.retain(|hint| *hint != Hint::Sweep);
    let (text, digits) = (entry.typed.text(), |c: char| c.is_ascii_digit() || ",.".contains(c));
    if text.contains([',', '.']) && text.chars().all(digits) {
        refusal = refusal.hint("write a whole number, with no mark for decimals or thousands");
    }
    refusal.at(&entry.typed)
}

/// `row 4`, or `rows 2, 7 to 9`.
fn listed(rows: &[usize]) -> String {
    const MOST_RUNS: usize = 40;
    let mut runs = rows.chunk_by(|row, next| row + 1 == *next);
    let run = |rows: &[usize]| match rows {
        [first, _, .., last] => format!("{} to {}", first + 1, last + 1),
        _ => rows.iter().map(|row| row + 1).join(", "),
    };
    let shown = runs.by_ref().take(MOST_RUNS).map(run).join(", ");
    match runs.map(<[_]>::len).sum() {
        0 if rows.len() == 1 => format!("row {shown}"),
        0_usize => format!("rows {shown}"),
        more => format!("rows {shown} and {} more", grouped(more)),
    }
}
