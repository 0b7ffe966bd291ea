//! Diagnostics as the page takes them.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::advice::worded;
use super::view::View;
use crate::error::{Diagnostic, Severity};
use crate::source::Span;

/// Offsets count UTF-16 units from the start of the text, as JavaScript does.
#[derive(Debug, PartialEq, Serialize)]
struct Mark {
    line: usize,
    start: usize,
    end: usize,
}

pub fn problems<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>, view: &View) -> Vec<Value> {
    let whole = view.house_text();
    let place = |span: &Span| {
        format!(
            "{}, {}",
            span.source.file_name(),
            span.cell().unwrap_or_else(|| format!("line {}", span.line()))
        )
    };
    let said = |text: &str| clipped(&text.replace(&format!("`{}", view.folder), "`"));
    let problem = |diagnostic: &Diagnostic| {
        let span = diagnostic.span.as_ref();
        let in_editor = span.and_then(|span| {
            let holds = |text: &Option<String>| text.as_ref() == Some(&span.source.text);
            let house = holds(&whole).then(|| ("house", mark(span, &view.house)));
            house.or_else(|| holds(&view.more.text).then(|| ("text", mark(span, &span.source.text))))
        });
        let in_file = span.filter(|span| in_editor.is_none() && span.source.text.contains('\n'));
        json!({
            "warning": !diagnostic.is_error(),
            "note": diagnostic.severity == Severity::Note,
            "message": said(&diagnostic.message),
            "hints": Value::from_iter(diagnostic.hints.iter().filter_map(worded).unique().map(said)),
            // Where it is in which editor, or else in which file.
            "editor": in_editor.as_ref().map(|(editor, _)| editor),
            "mark": in_editor.as_ref().map(|(_, mark)| mark),
            "place": in_file.map(place),
        })
    };
    diagnostics.into_iter().map(problem).collect()
}

fn clipped(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(800)];
    start.to_owned() + if start.len() < text.len() { "…" } else { "" }
}

/// The span's source ends in what was typed, after any `extends` line that was added.
fn mark(span: &Span, typed: &str) -> Mark {
    let added = span.source.text.len() - typed.len();
    let [start, end] = [span.range.start, span.range.end].map(|at| &typed[..at.saturating_sub(added)]);
    Mark {
        line: 1 + start.matches('\n').count(),
        start: start.encode_utf16().count(),
        end: end.encode_utf16().count(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn a_mark_counts_as_the_editor_does() {
        let typed = "# é🎲\nlet x";
        let source = Source::new("house", format!("extends \"a\"\n{typed}"));
        let end = source.text.len();
        assert_eq!(mark(&Span::new(&source, end - 1..end), typed), Mark { line: 2, start: 10, end: 11 });
        assert_eq!(mark(&Span::new(&source, 8..11), typed), Mark { line: 1, start: 0, end: 0 });
    }
}
