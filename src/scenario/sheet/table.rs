//! A sheet with its headers found, and `[sheet]` applied to them.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Sheet, Stored, Wanted, column_name, headers, tidy};
use crate::error::{Diagnostic, Result, brief};
use crate::hint;
use crate::lang::Param;
use crate::mistakes::Mistakes;
use crate::scenario::column::Entry;
use crate::scenario::draft::SheetDraft;
use crate::source::{Span, column_letters};

pub struct Table {
    pub sheet: Sheet,
    pub header_row: usize,
    /// Those that hold cases.
    pub rows: Vec<usize>,
    /// By the name that the scenario knows each by.
    pub headings: IndexMap<String, Heading>,
    /// Headers whose name another column has taken.
    pub shadowed: Vec<Span>,
    /// The columns that name a case.
    pub naming: Vec<usize>,
}

pub struct Heading {
    pub column: usize,
    pub header: Span,
    /// Its key under `columns`, if it has one.
    pub renamed: Option<Span>,
}

impl Table {
    pub fn new(sheet: Sheet, asked: &SheetDraft, wanted: &Wanted, mistakes: &mut Mistakes) -> Result<Self> {
        let (header_row, rows) = headers::find(&sheet, wanted, mistakes)?;
        let sheet = mistakes.need(sheet.unmerged(&rows))?;
        let mut table = Self {
            sheet,
            header_row,
            rows,
            headings: IndexMap::new(),
            shadowed: Vec::new(),
            naming: Vec::new(),
        };
        let mut renamed = Vec::new();
        for setting in &asked.columns {
            let found = setting.single().and_then(|header| table.find(header));
            renamed.push(mistakes.take(found)?.map(|(column, header)| {
                (
                    setting.name.text().to_owned(),
                    Heading { column, header, renamed: Some(setting.name.clone()) },
                )
            }));
        }
        let mut naming = Vec::new();
        for header in &asked.names {
            let own = renamed.iter().flatten().find(|(name, _)| name == header.text());
            let found = table.find(header).map(|(column, _)| column);
            naming
                .push(mistakes.take(found.or_else(|unknown| own.map(|(_, own)| own.column).ok_or(unknown)))?);
        }
        let (Some(renamed), Some(naming)) =
            (renamed.into_iter().collect::<Option<_>>(), naming.into_iter().collect::<Option<_>>())
        else {
            return Err(mistakes.all());
        };
        (table.headings, table.naming) = (renamed, naming);
        table.head_the_rest(wanted, mistakes)?;
        if table.naming.is_empty() {
            table.name_by_the_first(mistakes)?;
        }
        table.check_headless(mistakes)?;
        Ok(table)
    }

    /// The one column that has this header, however it is spaced.
    fn find(&self, typed: &Span) -> Result<(usize, Span), Diagnostic> {
        let (headers, name) = (|| self.sheet.filled(self.header_row), column_name(typed.text()));
        match &headers().filter(|(_, header)| column_name(header.text()) == name).collect_vec()[..] {
            [only] => Ok(only.clone()),
            [_, (_, second), ..] => Err(twice(second)),
            [] => {
                let message = format!("{} has no column headed `{}`", self.sheet.name(), brief(typed.text()));
                let known = headers().map(|(_, header)| brief(header.text()));
                Err(Diagnostic::error(message).at(typed).suggest(typed.text(), known))
            }
        }
    }

    fn head_the_rest(&mut self, wanted: &Wanted, mistakes: &mut Mistakes) -> Result<()> {
        let taken: HashSet<_> = self.headings.values().map(|heading| heading.column).collect();
        for (column, header) in
            self.sheet.filled(self.header_row).filter(|(column, _)| !taken.contains(column))
        {
            let name = column_name(header.text());
            match self.headings.get(&name) {
                None => _ = self.headings.insert(name, Heading { column, header, renamed: None }),
                Some(first) if first.renamed.is_none() && wanted.has(&name) => {
                    mistakes.add(twice(&header))?
                }
                Some(_) => self.shadowed.push(header),
            }
        }
        self.headings.sort_by(|_, one, _, other| one.column.cmp(&other.column));
        Ok(())
    }

    /// A table need not start in the sheet's first column, and its own first column needs no header.
    fn name_by_the_first(&mut self, mistakes: &mut Mistakes) -> Result<()> {
        let is_first = |&column: &usize| {
            let filled = self.rows.iter().filter(|&&row| self.sheet.cell(row, column).is_some());
            self.sheet.cell(self.header_row, column).is_some() || 2 * filled.count() > self.rows.len()
        };
        let first = (0..self.sheet.width).find(is_first).unwrap_or(0);
        self.naming.push(first);
        let likelier = ["name", "case"].iter().filter_map(|&name| self.headings.get(name));
        for Heading { header, .. } in likelier.filter(|heading| heading.column != first) {
            let warning = Diagnostic::warning("cases are named by the first column, and not by this one");
            let hint = hint::Key::SheetNames.hint(format!(
                "to use this one, put `names = [\"{}\"]` under `[sheet]`",
                brief(header.text())
            ));
            mistakes.add(warning.at(header).hint(hint))?;
        }
        Ok(())
    }

    /// Entries under no header are remarks in the margin, unless a separator may have pushed them there.
    fn check_headless(&mut self, mistakes: &mut Mistakes) -> Result<()> {
        let (sheet, header_row) = (&self.sheet, self.header_row);
        let is_inside = |column| self.naming.contains(&column) || sheet.cell(header_row, column).is_some();
        let mut outside = IndexMap::new();
        for &row in &self.rows {
            for (column, cell) in sheet.filled(row).filter(|&(column, _)| !is_inside(column)) {
                if sheet.tab().is_none() && sheet.rows[row].len() != sheet.rows[header_row].len() {
                    let message = format!("`{}` stands in a column with no header", brief(cell.text()));
                    let hint =
                        "give the column a header; or, if a comma split a name or a number, put it in quotes";
                    return mistakes.need(Err(Diagnostic::error(message).at(&cell).hint(hint)));
                }
                outside.entry(column).or_insert(cell);
            }
        }
        if let Some((_, cell)) = outside.first() {
            let columns = outside.keys().sorted().map(|&column| column_letters(column)).join(", ");
            let warning =
                Diagnostic::warning("what stands in a column with no header is passed over").at(cell);
            mistakes.add(
                warning.hint(format!("to have it read, fill in row {} under {columns}", header_row + 1)),
            )?;
        }
        self.rows.retain(|&row| sheet.filled(row).any(|(column, _)| is_inside(column)));
        Ok(())
    }

    /// `Goblin`, or from several columns `Goblin (Monster Manual)`.
    pub fn name_of(&self, row: usize) -> Option<String> {
        let mut parts = self.naming.iter().filter_map(|&column| self.sheet.cell(row, column));
        let first = parts.next()?;
        Some(match parts.map(|part| part.text().to_owned()).join(", ") {
            rest if rest.is_empty() => first.text().into(),
            rest => format!("{} ({rest})", first.text()),
        })
    }

    /// What a message about a whole row points at.
    pub fn start_of(&self, row: usize) -> Span {
        let name = self.naming.iter().find_map(|&column| self.sheet.cell(row, column));
        name.or_else(|| Some(self.sheet.filled(row).next()?.1)).expect("a case's row is not blank")
    }

    /// A cell that is not blank, as this parameter or else a formula would read it.
    pub fn entry(&self, case: usize, row: usize, column: usize, param: Option<&Param>) -> Option<Entry> {
        let (typed, stored) = (self.sheet.cell(row, column)?, self.sheet.rows[row][column].stored());
        Some(Entry { case, text: tidy(typed.text(), stored == Stored::Number, param), typed, stored })
    }

    /// Rows that are likely a heading, a footnote or a sum, and are played all the same.
    pub fn doubtful_rows(&self) -> Vec<Diagnostic> {
        let remedy = hint::Key::SheetWhere
            .hint("if it is no case, delete it, or leave it out with `where` under `[sheet]`");
        let is_bare = |&&row: &&usize| self.headings.len() > 2 && self.sheet.filled(row).count() == 1;
        let bare = self.rows.iter().find(is_bare).map(|&row| {
            let warning =
                Diagnostic::warning("this row has only a name, and is played as a case like the others");
            warning.at(&self.start_of(row)).hint(remedy.clone())
        });
        let last = self.rows.last().map(|&row| self.start_of(row));
        let total = last.filter(|name| ["total", "sum"].contains(&&*column_name(name.text()))).map(|name| {
            Diagnostic::warning("this row is played as a case like the others").at(&name).hint(remedy)
        });
        total.into_iter().chain(bare).collect()
    }
}

fn twice(header: &Span) -> Diagnostic {
    let twice = Diagnostic::error(format!("two columns are headed `{}`", brief(header.text())));
    twice.at(header).hint("rename one, or delete it")
}
