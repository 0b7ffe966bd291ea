//! The `case` axis: what each case sets, and the columns that are not parameters.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::column::{Column, Entry, how_to_name};
use super::draft::{CaseDraft, Cases, Draft, Setting};
use super::names::words;
use super::rules::{Assignment, Rules};
use super::sheet::{CaseSheet, Settings, Sheet, Stored, Table, Wanted, tidy};
use crate::error::{Diagnostic, Result, brief};
use crate::hint::{self, Hint};
use crate::lang::{Kind, Param};
use crate::limits::{CELLS, SCENARIO_PARTS, grouped};
use crate::mistakes::Mistakes;
use crate::source::Span;

#[derive(Default)]
pub struct CaseList {
    pub names: Vec<Span>,
    /// The cases to play, in rising order: the values of the axis.
    pub picked: Vec<usize>,
    /// For each case, what a message about it points at.
    pub places: Vec<Span>,
    /// For each case.
    pub assignments: Vec<Vec<Assignment>>,
    pub columns: IndexMap<String, Column>,
    /// Each name that some case sets, and where it is first set.
    pub set: IndexMap<String, Span>,
    /// `None` if there are no cases.
    pub sheet: Option<Arc<CaseSheet>>,
    /// For a spreadsheet.
    headers: Option<Headers>,
}

/// What is needed to tell of the columns that nothing reads.
struct Headers {
    /// The name of every column, even of one that is blank or overruled.
    all: HashSet<String>,
    /// Those that name the cases or pick the rows.
    used: HashSet<String>,
    /// The keys of `columns`.
    renamed: Vec<Span>,
    shadowed: Vec<Span>,
}

impl CaseList {
    pub fn check(draft: &Draft, rules: &Rules, mistakes: &mut Mistakes) -> Result<Self> {
        let mut list = Self::default();
        match &draft.cases {
            Cases::File(typed) => list.read(typed, draft, rules, mistakes)?,
            Cases::Listed(cases) => {
                if let Some(heading) = &draft.sheet.heading {
                    let idle =
                        Diagnostic::error("`[sheet]` tells how to read a spreadsheet, but none is named");
                    let hint = "add a line such as `cases = \"bestiary.xlsx\"` above the first heading";
                    mistakes.add(idle.at(heading).hint(hint))?;
                }
                cases.iter().try_for_each(|case| list.add(case, draft, rules, mistakes))?;
                if !cases.is_empty() {
                    list.sheet = mistakes.take(CaseSheet::of_listed(cases, draft))?.map(Arc::new);
                }
            }
        }
        list.picked = (0..list.names.len()).collect();
        Ok(list)
    }

    /// Plays only those that `case=Axe,Club` names.
    pub fn pick(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let names = || self.names.iter().map(Span::text);
        let mut picked = BTreeSet::new();
        for value in &setting.values {
            let pieces = value.text().split(',').collect_vec();
            let mut rest = &pieces[..];
            while let [first, ..] = rest {
                // A name may have commas of its own.
                let starts = |(case, name): (usize, &str)| {
                    let count = name.split(',').count();
                    (rest.get(..count)?.join(",").trim() == name).then_some((count, case))
                };
                let Some((count, case)) = names().enumerate().filter_map(starts).max() else {
                    let unknown = Diagnostic::error(format!("no case is called `{}`", brief(first.trim())));
                    return Err(unknown.at(value).suggest(first.trim(), names()));
                };
                picked.insert(case);
                rest = &rest[count..];
            }
        }
        if picked.is_empty() {
            return Err(
                Diagnostic::about(&setting.name, "names no case").hint("name one, or delete the line")
            );
        }
        self.picked = picked.into_iter().collect();
        if let Some(sheet) = self.sheet.as_mut().and_then(Arc::get_mut) {
            sheet.case_rows = self.picked.iter().map(|&case| sheet.case_rows[case]).collect();
        }
        Ok(())
    }

    fn add(&mut self, case: &CaseDraft, draft: &Draft, rules: &Rules, mistakes: &mut Mistakes) -> Result<()> {
        if case.name.text().trim().is_empty() {
            mistakes.add(Diagnostic::error("this case has no name").at(&case.name).hint("give it one"))?;
        }
        let mut assignments = Vec::new();
        for setting in &case.set {
            let name = setting.name.text().to_owned();
            let Some(typed) = mistakes.take(setting.single())?.filter(|_| !draft.given.contains(&name))
            else {
                continue;
            };
            self.set.entry(name.clone()).or_insert_with(|| setting.name.clone());
            if rules.param(&name).is_some() {
                assignments.extend(mistakes.take(rules.read(setting, None))?.into_iter().flatten());
            } else {
                let column = || Column { header: setting.name.clone(), entries: Vec::new() };
                let (case, text) = (self.names.len(), typed.text().into());
                let entry = Entry { case, text, typed: typed.clone(), stored: Stored::Text };
                self.columns.entry(name).or_insert_with(column).entries.push(entry);
            }
        }
        self.names.push(case.name.clone());
        self.places.push(case.name.clone());
        self.assignments.push(assignments);
        Ok(())
    }

    fn read(&mut self, typed: &Span, draft: &Draft, rules: &Rules, mistakes: &mut Mistakes) -> Result<()> {
        let wanted = Wanted::new(draft, rules);
        let sheet = Sheet::read(draft, typed, &wanted, mistakes)?;
        let mut table = Table::new(sheet, &draft.sheet, &wanted, mistakes)?;
        table.filter(draft, rules, mistakes)?;
        if !(1..=CELLS).contains(&table.rows.len()) {
            let (sheet, rows, limit) = (table.sheet.name(), grouped(table.rows.len()), grouped(CELLS));
            let mistake =
                Diagnostic::error(format!("{sheet} has {rows} cases, and can have from 1 to {limit}"));
            let hint = hint::Key::SheetWhere
                .hint("each row under the headers is one, unless `where` under `[sheet]` leaves it out");
            return mistakes.need(Err(mistake.at(typed).hint(hint)));
        }
        table.doubtful_rows().into_iter().try_for_each(|warning| mistakes.add(warning))?;
        self.name_rows(&table, mistakes)?;

        let mut settings = Settings::new(&table, rules);
        self.assignments = vec![Vec::new(); table.rows.len()];
        let is_naming = |column| table.naming.contains(&column);
        for (name, heading) in &table.headings {
            if draft.given.contains(name) || (name == "case" && is_naming(heading.column)) {
                continue;
            }
            let rows = || table.rows.iter().copied().enumerate();
            let is_filled = rows().any(|(_, row)| table.sheet.cell(row, heading.column).is_some());
            if is_filled {
                self.set.insert(name.clone(), heading.header.clone());
            }
            if let Some(param) = rules.param(name) {
                rows().for_each(|(case, row)| {
                    self.assignments[case].extend(settings.read(row, heading, param))
                });
            } else if is_filled {
                let entries = rows().filter_map(|(case, row)| table.entry(case, row, heading.column, None));
                let column = Column { header: heading.header.clone(), entries: entries.collect() };
                self.columns.insert(name.clone(), column);
            }
        }
        settings.finish().into_iter().try_for_each(|remark| mistakes.add(remark))?;

        let naming = table.headings.iter().filter(|(_, heading)| is_naming(heading.column));
        let picking = draft.sheet.condition.iter().flat_map(|condition| words(condition.text()));
        self.headers = Some(Headers {
            all: table.headings.keys().cloned().collect(),
            used: naming.map(|(name, _)| name.as_str()).chain(picking).map(str::to_owned).collect(),
            renamed: table.headings.values().filter_map(|heading| heading.renamed.clone()).collect(),
            shadowed: table.shadowed,
        });
        let path = Some(draft.files.identity(&draft.folder.join(typed.text())));
        let overruled = draft.overruling(|name| table.headings.contains_key(name));
        let setting = table.headings.iter().filter(|(name, _)| rules.param(name).is_some());
        let inputs = setting.map(|(_, heading)| heading.column).chain(table.naming).collect();
        let Table { sheet, header_row, rows: case_rows, .. } = table;
        self.sheet = Some(Arc::new(CaseSheet { sheet, path, header_row, case_rows, inputs, overruled }));
        Ok(())
    }

    fn name_rows(&mut self, table: &Table, mistakes: &mut Mistakes) -> Result<()> {
        let mut seen = HashSet::new();
        for &row in &table.rows {
            let (place, name) = (table.start_of(row), table.name_of(row).unwrap_or_default());
            let parts = table.naming.iter().filter_map(|&column| table.entry(0, row, column, None));
            let mut broken = parts.filter(|part| matches!(part.stored, Stored::Error | Stored::Formula));
            if let Some(flaw) = broken.find_map(|part| part.stored.flaw(&part.typed)) {
                mistakes.add(flaw)?;
            } else if name.is_empty() {
                let hint = hint::Key::SheetNames
                    .hint("a case is named by the first column, or by the `names` under `[sheet]`");
                mistakes.add(Diagnostic::error("this row has no name").at(&place).hint(hint))?;
            } else if !seen.insert(name.clone()) {
                let twice = Diagnostic::error(format!("two cases are called `{}`", brief(&name))).at(&place);
                let hint = hint::Key::SheetNames.hint(
                    "give each its own name, or name them by several columns: \
                            `names = [\"Name\", \"Source\"]` under `[sheet]`",
                );
                mistakes.add(twice.hint(hint))?;
            }
            self.names.push(if name == place.text() { place.clone() } else { Span::typed("case", name) });
            self.places.push(place);
        }
        Ok(())
    }

    /// The columns that are wanted, each with an entry for every case, if only an empty one.
    pub fn entries(&self, wanted: impl Fn(&str) -> bool) -> Vec<(String, Vec<String>)> {
        let texts = |column: &Column| {
            let text = |case| column.entry(case).map(|entry| entry.text.clone()).unwrap_or_default();
            self.picked.iter().copied().map(text).collect()
        };
        let columns = self.columns.iter().filter(|(name, _)| wanted(name));
        columns.map(|(name, column)| (name.clone(), texts(column))).collect()
    }

    /// What a spreadsheet has to do with a name that is unknown.
    pub fn hint_for(&self, name: &str) -> Option<Hint> {
        Some(match self.headers.as_ref()?.all.contains(name) {
            true => {
                format!("the sheet has a column `{}`, but it is blank or names the cases", brief(name)).into()
            }
            false => how_to_name(name, self.columns.values().map(|column| &column.header)),
        })
    }

    /// What to say of the columns, once it is known which are read. A spreadsheet may well hold notes.
    pub fn review(&self, is_read: impl Fn(&str) -> bool, rules: &Rules) -> Vec<Diagnostic> {
        let (read, unread): (Vec<_>, Vec<_>) = self.columns.iter().partition(|(name, _)| is_read(name));
        let unknown = |name: &Span| {
            let hint = "a case's other names must be read by a formula, a goal, a measure or a chart";
            rules.unknown(name, None).hint(hint)
        };
        let texts = read.iter().filter(|(_, column)| column.kind() == Kind::Label);
        let mut remarks = texts.filter_map(|(_, column)| column.mixed_capitals()).collect_vec();
        let (Some(headers), Some(cases)) = (&self.headers, &self.sheet) else {
            remarks.extend(unread.iter().take(SCENARIO_PARTS).map(|(_, column)| unknown(&column.header)));
            return remarks;
        };
        remarks.extend(read.iter().filter_map(|(_, column)| column.flaw("")));
        let free = rules.params().filter(|param| !headers.all.contains(&param.name)).collect_vec();
        let mut passed_over = Vec::new();
        for (name, column) in unread.into_iter().filter(|(name, _)| !headers.used.contains(*name)) {
            match headers.renamed.iter().find(|key| key.text() == name) {
                Some(key) => remarks.push(unknown(key)),
                None => match free.iter().find(|param| is_slip(name, column, param)) {
                    Some(param) => remarks.push(slip(&column.header, param)),
                    None => passed_over.push(&column.header),
                },
            }
        }
        passed_over.extend(&headers.shadowed);
        if !passed_over.is_empty() {
            let listed = passed_over.iter().map(|header| format!("`{}`", brief(header.text()))).join(", ");
            let note = Diagnostic::note(format!("in {}, nothing reads {listed}", cases.sheet.name()));
            let hint = hint::Key::SheetColumns.hint("to set a parameter from a column, put `columns = { parameter = \"Header\" }` under `[sheet]`");
            remarks.push(if free.is_empty() { note } else { note.hint(hint) });
        }
        remarks
    }
}

/// Whether a column is likely this parameter, mistyped. Short names, such as `ac` and `dc`, differ by design.
fn is_slip(name: &str, column: &Column, param: &Param) -> bool {
    let (letters, first) = (name.chars().count(), &column.entries[0].typed);
    let allowed = match letters.max(param.name.chars().count()) {
        ..3 => 0,
        3 => usize::from(name.chars().sorted().eq(param.name.chars().sorted())),
        4..8 => 1,
        _ => 2,
    };
    letters <= 64
        && strsim::osa_distance(name, &param.name.to_lowercase()) <= allowed
        && param.parse(&Span::typed("", tidy(first.text(), false, Some(param)))).is_ok()
}

fn slip(header: &Span, param: &Param) -> Diagnostic {
    let (shown, meant) = (brief(header.text()), &param.name);
    Diagnostic::error(format!("the column `{shown}` is not a parameter, and nothing reads it"))
        .at(header)
        .hint(hint::Key::SheetColumns.hint(format!(
            "did you mean `{meant}`? Mend it, or put `columns = {{ {meant} = \"{shown}\" }}` under `[sheet]`"
        )))
        .hint("if not, give it a header less like that")
}
