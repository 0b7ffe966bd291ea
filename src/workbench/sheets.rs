//! A view's spreadsheet of cases, and which column goes with which parameter.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::picking::typed;
use super::view::setting;
use crate::error::brief;
use crate::lang::Param;
use crate::scenario::{Cases, Draft, Setting, column_name, reads};
use crate::source::Span;

/// `cases` and `[sheet]`, as a scenario has them. With no file, the cases are those that it lists.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct SheetView {
    file: String,
    tab: String,
    names: Vec<String>,
    condition: String,
    /// The header that goes with each parameter, or name of the user's own.
    columns: IndexMap<String, String>,
}

#[derive(Default, Serialize)]
pub struct Matching {
    tabs: Vec<String>,
    tab: Option<String>,
    pub columns: Vec<Column>,
}

#[derive(Serialize)]
pub struct Column {
    header: String,
    /// The first few.
    entries: Vec<String>,
    /// The name that it goes by, which may be a parameter's. `None` if another column has taken that.
    pub name: Option<String>,
    /// The name that its header alone would give it.
    plain: String,
    names_cases: bool,
}

impl SheetView {
    pub fn of(draft: &Draft) -> Self {
        let Cases::File(file) = &draft.cases else { return Self::default() };
        let (sheet, text) = (&draft.sheet, |span: &Span| span.text().to_owned());
        let columns = sheet.columns.iter().filter_map(|it| Some((text(&it.name), text(it.values.first()?))));
        Self {
            file: text(file),
            tab: sheet.name.iter().map(text).collect(),
            names: sheet.names.iter().map(text).collect(),
            condition: sheet.condition.iter().map(text).collect(),
            columns: columns.collect(),
        }
    }

    pub fn apply(&self, draft: &mut Draft) {
        if *self == Self::of(draft) {
            return;
        }
        let given = |text: &str| (!text.trim().is_empty()).then(|| typed(text));
        draft.cases = given(&self.file).map_or(Cases::Listed(Vec::new()), Cases::File);
        let (sheet, wanted) = (&mut draft.sheet, if self.file.is_empty() { &Self::default() } else { self });
        (sheet.heading, sheet.name, sheet.condition) = (None, given(&wanted.tab), given(&wanted.condition));
        sheet.names = wanted.names.iter().map(typed).collect();
        sheet.columns = wanted.columns.iter().map(|(name, header)| setting(name, &[header])).collect();
    }
}

/// A scenario refuses a column's name that nothing reads, but on the page the name comes before its use.
pub fn drop_unread_names(draft: &mut Draft, is_param: impl Fn(&str) -> bool) {
    let columns = std::mem::take(&mut draft.sheet.columns).into_iter();
    let is_used = |column: &Setting| is_param(column.name.text()) || is_read(draft, column.name.text());
    draft.sheet.columns = columns.filter(is_used).collect();
}

pub fn is_read(draft: &Draft, name: &str) -> bool {
    let settings = draft.derive.iter().chain(draft.displays().flatten()).flat_map(|key| &key.values);
    let goals = draft.targets.iter().flat_map(|target| [&target.goal].into_iter().chain(&target.condition));
    let texts = settings.chain(goals).chain(&draft.measures).chain(&draft.sheet.condition);
    texts.chain(&draft.sheet.names).any(|text| reads(text, name))
}

/// `None` with no spreadsheet. One that cannot be read has no columns; the odds say why.
pub fn matching(draft: &Draft) -> Option<Matching> {
    let Cases::File(file) = &draft.cases else { return None };
    let Ok(outline) = draft.outline(file) else { return Some(Matching::default()) };
    let view = SheetView::of(draft);
    let column = |(index, (header, entries)): (usize, (String, Vec<String>))| {
        let plain = column_name(&header);
        let given = view.columns.iter().find(|(_, wanted)| column_name(wanted) == plain);
        let name =
            given.map(|(name, _)| name).or(Some(&plain).filter(|name| !view.columns.contains_key(*name)));
        let is_listed = view.names.iter().any(|listed| column_name(listed) == plain || Some(listed) == name);
        Column {
            entries: entries.iter().map(|entry| brief(entry)).collect(),
            name: name.cloned(),
            names_cases: is_listed || view.names.is_empty() && index == 0,
            header,
            plain,
        }
    };
    let columns = outline.columns.into_iter().enumerate().map(column).collect();
    Some(Matching { tabs: outline.tabs, tab: outline.tab, columns })
}

impl Matching {
    pub fn sets(&self, param: &Param) -> bool {
        self.columns
            .iter()
            .any(|column| column.name.as_ref() == Some(&param.name) && !column.entries.is_empty())
    }
}
