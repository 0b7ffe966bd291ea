//! The picked rule's own text, where the page may edit it: a file's, or else what was typed.

use itertools::Itertools;

use super::picking::typed;
use super::view::with_unsaved;
use crate::error::{Diagnostic, Result};
use crate::files::check_size;
use crate::lang::{AIMS, bundled, split_name};
use crate::limits::SCENARIO_PARTS;
use crate::scenario::{BASE, Draft, VariantDraft, stem_from};
use crate::source::Span;

/// A line that starts with one of these is a statement, so the text is a whole rule.
const STATEMENTS: [&str; 9] =
    ["extends", "fn", "for", "let", "output", "override", "param", "title", "while"];

pub fn is_file(rule: &Span) -> bool {
    !rule.text().contains('\n') && rule.text().trim().to_lowercase().ends_with(".rules")
}

/// Whether it is a rule's text, and not its name.
pub fn is_typed(rule: &Span) -> bool {
    !is_file(rule) && !bundled::rules().iter().any(|shipped| shipped.name == rule.text().trim())
}

/// `None` for a bundled rule, and for variants that say more than a line each can.
pub fn text(draft: &Draft) -> Option<String> {
    if is_file(&draft.rule) {
        let source = draft.files.text(&draft.folder.join(draft.rule.text().trim())).ok()?;
        return Some(source.text.replace("\r\n", "\n"));
    }
    if !is_typed(&draft.rule) {
        return None;
    }
    if draft.base.rule.is_none() {
        return draft.variants.is_empty().then(|| draft.rule.text().into());
    }
    let line = |side: &VariantDraft| {
        let (rule, name) = (side.rule.as_ref()?.text(), side.name.text());
        let fits = side.set.is_empty() && side.with.is_none() && !rule.contains(['\n', '#']);
        fits.then(|| if name == rule { format!("{rule}\n") } else { format!("{rule} as {name}\n") })
    };
    draft.sides().map(line).collect()
}

/// The draft with `edited` in place of that text. A whole rule that has no file yet goes by `file`.
pub fn with_text(mut draft: Draft, edited: &str, file: &str) -> Result<Draft> {
    let Some(before) = text(&draft) else { return Ok(draft) };
    if is_file(&draft.rule) {
        let file = draft.rule.text().trim().to_owned();
        return Ok(with_unsaved(draft, &file, edited.into()));
    }
    if draft.path.is_some() && before.trim() == edited.trim() {
        return Ok(draft);
    }
    let whole = typed(edited);
    check_size(&whole)?;
    (draft.base, draft.variants) = (VariantDraft::named(typed(BASE)), Vec::new());
    let lines = mechanics(&draft, &whole);
    let [(first, name), rest @ ..] = &lines[..] else {
        if lines_of(&whole).next().is_none() {
            let hint = "type some dice, such as `4d6kh3`, or a whole rule";
            return Err(Diagnostic::error("there is nothing to roll yet").hint(hint).into());
        }
        draft.rule = typed(file);
        return Ok(with_unsaved(draft, file, edited.into()));
    };
    draft.rule = first.clone();
    if rest.is_empty() && name.is_none() {
        return Ok(draft);
    }
    draft.base = VariantDraft { rule: Some(first.clone()), ..VariantDraft::named(name_of(first, name)) };
    for (rule, name) in rest {
        let variant = draft.like_base(name_of(rule, name).text());
        draft.variants.push(VariantDraft { rule: Some(rule.clone()), ..variant });
    }
    Ok(draft)
}

fn name_of(rule: &Span, name: &Option<Span>) -> Span {
    let long = || typed(stem_from(rule.text()));
    name.clone().unwrap_or_else(|| if rule.text().len() <= 60 { rule.clone() } else { long() })
}

/// Each line that says anything, less its comment.
fn lines_of(whole: &Span) -> impl Iterator<Item = Span> {
    let starts = whole.text().split('\n').scan(0, |start, line| {
        let is_bare = |&at: &usize| line[..at].matches('"').count() % 2 == 0;
        let length = line.find('#').filter(is_bare).unwrap_or(line.len());
        let range = *start..*start + length;
        *start += line.len() + 1;
        Some(range)
    });
    starts.map(|range| whole.part(range).trim()).filter(|line| !line.range.is_empty())
}

/// Each line's dice and any name after its `as`, or none if the text is one whole rule.
fn mechanics(draft: &Draft, whole: &Span) -> Vec<(Span, Option<Span>)> {
    let is_statement = |line: Span| {
        let first = line.text().split(|c: char| !c.is_alphanumeric() && c != '_').next();
        first.is_some_and(|word| STATEMENTS.contains(&word) || AIMS.contains(&word))
    };
    // More than the limit are refused as variants.
    let lines = lines_of(whole).take(SCENARIO_PARTS + 2).collect_vec();
    if lines_of(whole).any(is_statement) || lines.len() > 1 && draft.loader().load(whole).is_ok() {
        return Vec::new();
    }
    lines.iter().map(split_name).collect()
}
