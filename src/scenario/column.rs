//! A column of the cases that sets no parameter.

use indexmap::IndexMap;
use itertools::Itertools;

use super::amount::Amount;
use super::sheet::{Stored, column_name};
use super::sweep::plain_value;
use crate::error::{Diagnostic, Severity, brief, nearest};
use crate::hint::{self, Hint};
use crate::lang::{Input, Kind, Value};
use crate::source::Span;

/// What the cases give under a name that is no parameter.
pub struct Column {
    pub header: Span,
    /// The cases that fill it in, in rising order.
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub case: usize,
    /// As a scenario would write it.
    pub text: String,
    pub typed: Span,
    pub stored: Stored,
}

impl Column {
    pub fn entry(&self, case: usize) -> Option<&Entry> {
        let found = self.entries.binary_search_by_key(&case, |entry| entry.case);
        found.ok().map(|index| &self.entries[index])
    }

    /// Labels, unless all are whole numbers or all are truths.
    pub fn kind(&self) -> Kind {
        let mut kinds = self.entries.iter().map(|entry| plain_value(&entry.text).kind());
        let first = kinds.next().unwrap_or(Kind::Label);
        if kinds.all(|kind| kind == first) { first } else { Kind::Label }
    }

    /// Whether all are numbers, and not all whole.
    pub fn has_fractions(&self) -> bool {
        self.kind() == Kind::Label && self.entries.iter().all(|entry| entry.number().is_some())
    }

    /// The kind that it would have but for its odd entries, if it has any numbers or truths, or spoilt ones.
    pub fn meant(&self) -> Option<Kind> {
        let spoilt = || self.entries.iter().find_map(Entry::complaint).map(|_| Kind::Number);
        self.entries.iter().map(Entry::kind).find(|&kind| kind != Kind::Label).or_else(spoilt)
    }

    /// The mistake in a column that holds numbers or truths but for some entry.
    pub fn odd_entry(&self, name: &str) -> Option<Diagnostic> {
        let usual = self.meant()?;
        let spoilt = self.entries.iter().find(|entry| entry.complaint().is_some());
        let odd = spoilt.or_else(|| self.entries.iter().find(|entry| entry.kind() != usual))?;
        let (shown, wanted, name) = (brief(odd.typed.text()), usual.described(), brief(name));
        let message = match odd.text.is_empty() {
            true => format!("this row has nothing under `{name}`"),
            false => format!("`{shown}` is not {wanted}, as others under `{name}` are"),
        };
        let unlike = Diagnostic::error(message).at(&odd.typed);
        let unlike = unlike.hint("a formula reads this column, so its entries must be alike");
        odd.complaint().or(Some(unlike))
    }

    /// The warning for text that is spelt both `Swarm` and `swarm`.
    pub fn mixed_capitals(&self) -> Option<Diagnostic> {
        const MOST: usize = 10;
        let mut groups = IndexMap::<_, IndexMap<_, Vec<_>>>::new();
        for Entry { text, typed, .. } in &self.entries {
            groups.entry(text.to_lowercase()).or_default().entry(text).or_default().push(typed);
        }
        groups.retain(|_, spellings| spellings.len() > 1);
        let header = brief(self.header.text());
        let message = format!("entries under `{header}` differ only in capitals, and so count as different");
        let warning = Diagnostic::warning(message).at(groups.first()?.1[1][0]);
        let placed = |(text, cells): (&&String, &Vec<&Span>)| {
            let first = cells[0].cell().unwrap_or_else(|| format!("line {}", cells[0].line()));
            let more = if cells.len() > 1 { format!(" and {} more", cells.len() - 1) } else { String::new() };
            format!("`{}` in {first}{more}", brief(text))
        };
        let lines = groups.values().take(MOST).map(|group| group.iter().take(MOST).map(placed).join("; "));
        Some(lines.fold(warning, Diagnostic::hint).hint("if they mean the same, spell them alike"))
    }

    /// The first error, bare formula or date among numbers, unless the formula that reads it spells it out.
    /// Text that only looks like one draws a warning.
    pub fn flaw(&self, formula: &str) -> Option<Diagnostic> {
        let has_numbers = self.entries.iter().any(|entry| entry.number().is_some());
        let counts = |entry: &&Entry| has_numbers || entry.stored.apparent(&entry.text) != Stored::Date;
        self.entries.iter().filter(counts).filter(|entry| !formula.contains(&entry.text)).find_map(|entry| {
            let severity = if entry.stored == Stored::Text { Severity::Warning } else { Severity::Error };
            Some(Diagnostic { severity, ..entry.stored.flaw(&entry.typed)? })
        })
    }
}

/// How to have one of these columns go by a name that is unknown.
pub fn how_to_name<'h>(name: &str, headers: impl Iterator<Item = &'h Span>) -> Hint {
    let headers: IndexMap<_, _> = headers.map(|header| (column_name(header.text()), header)).collect();
    let known = || headers.keys().map(String::as_str);
    let has_it = |header: &&str| header.split(|c: char| !c.is_alphanumeric()).contains(name);
    let begins = |header: &&str| header.starts_with(name) && name.len() > 2;
    let near = nearest(name, known()).or_else(|| known().find(has_it)).or_else(|| known().find(begins));
    let (column, header) = match near.map(|near| brief(headers[near].text())) {
        Some(header) => (format!("the column `{header}`"), header),
        None => ("a column".into(), "Header".into()),
    };
    let name = brief(name);
    hint::Key::SheetColumns
        .hint(format!("if `{name}` is {column}, put `columns = {{ {name} = \"{header}\" }}` under `[sheet]`"))
}

impl Entry {
    /// As a formula or a measure reads it.
    pub fn value(&self, input: &Input) -> Value {
        match (input.kind, self.number()) {
            (Kind::Label, _) => Value::Label(self.text.as_str().into()),
            (_, Some(number)) => Value::from_real(number),
            _ => plain_value(&self.text),
        }
    }

    /// Its number, whole or not. The text `1.200` has none, since it could be either.
    pub fn number(&self) -> Option<f64> {
        let in_doubt = self.stored == Stored::Text && Amount::may_be_thousands(&self.text);
        Amount::parse_any(&self.text).filter(|_| !in_doubt).map(|amount| amount.value)
    }

    fn kind(&self) -> Kind {
        self.number().map_or(plain_value(&self.text).kind(), |_| Kind::Number)
    }

    /// Why it is no number, where it may have been meant as one.
    pub fn complaint(&self) -> Option<Diagnostic> {
        self.stored.flaw(&self.typed).or_else(|| self.doubt())
    }

    /// The mistake in text such as `1.200` or `1,200`.
    pub fn doubt(&self) -> Option<Diagnostic> {
        let text = self.text.replace(',', ".");
        let in_doubt = self.stored == Stored::Text && Amount::may_be_thousands(&text);
        Amount::parse(&text).filter(|_| in_doubt).map(|_| {
            Diagnostic::error(format!("`{}` could be thousands or decimals", self.text))
                .at(&self.typed)
                .hint(format!("write `{}` or `{text}0`", text.replace('.', "")))
        })
    }
}
