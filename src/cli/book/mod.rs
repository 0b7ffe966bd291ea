//! A chapter's copy: its own text, with what each reference stands for in that reference's place.

mod answers;
mod references;
mod shelf;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub use answers::Answers;
pub use shelf::Shelf;

use self::answers::Answer;
use self::references::{Kind, Reference};
use super::flags::COMMAND_LINE;
use crate::error::{Cause, Diagnostic, Error, Result, brief};
use crate::files::{Files, ReadError};
use crate::limits::{CHAPTER_BYTES, grouped};
use crate::mistakes::Mistakes;
use crate::source::{Source, Span};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Chapter {
    pub path: PathBuf,
    /// Of its copy.
    name: String,
    copy: String,
    pub filled: Vec<Filled>,
}

pub struct Filled {
    reference: Span,
    answer: Answer,
    /// Where it stands in the copy.
    range: Range<usize>,
}

impl Chapter {
    /// `None` once its mistakes are recorded.
    pub fn fill(
        files: &dyn Files,
        path: &Path,
        answers: &mut Answers,
        mistakes: &mut Mistakes,
    ) -> Result<Option<Self>> {
        let Some(whole) = mistakes.take(read(files, path))? else { return Ok(None) };
        let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&whole);
        let (mut copy, mut filled, mut done) = (whole[..whole.len() - text.len()].to_owned(), Vec::new(), 0);
        for reference in references::find(&Source::new(path.display().to_string(), text), mistakes)? {
            let (answer, warnings) = match answers.answer(&reference, path) {
                Ok(answered) => answered,
                Err(error) if error.cause != Cause::Input => return Err(error),
                Err(error) => {
                    let each = error.diagnostics.into_iter().map(|mistake| located(mistake, &reference.span));
                    mistakes.add(Error::input(each.collect()))?;
                    continue;
                }
            };
            warnings.into_iter().try_for_each(|warning| mistakes.add(located(warning, &reference.span)))?;
            copy += &text[done..reference.span.range.start];
            done = reference.span.range.end;
            let start = copy.len();
            copy += &fitted(&answer.text, &reference);
            filled.push(Filled { reference: reference.span, answer, range: start..copy.len() });
        }
        copy += &text[done..];
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Some(Self { path: path.into(), name, copy, filled }))
    }

    /// Its charts' files, and then its copy.
    fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let charts = self.filled.iter().flat_map(|filled| &filled.answer.files);
        charts
            .map(|(name, bytes)| (name.as_str(), &bytes[..]))
            .chain([(self.name.as_str(), self.copy.as_bytes())])
    }
}

fn read(files: &dyn Files, path: &Path) -> Result<String, Diagnostic> {
    let name = path.display();
    let bytes = files.bytes(path, CHAPTER_BYTES).map_err(|error| match error {
        ReadError::TooLarge => {
            Diagnostic::error(format!("`{name}` is larger than {} bytes, the limit", grouped(CHAPTER_BYTES)))
                .hint("split it into chapters")
        }
        other => files.explain(path, other),
    })?;
    // UTF-16 with no mark at its start passes for UTF-8, and would hide every reference.
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(|| {
        Diagnostic::error(format!("`{name}` is not UTF-8 text"))
            .hint("save it as Markdown or plain text, in UTF-8")
    })
}

/// Points a message at the chapter, unless it points at another file: then it names the chapter's line.
fn located(mistake: Diagnostic, reference: &Span) -> Diagnostic {
    match &mistake.span {
        Some(span) if span.source.name != COMMAND_LINE => {
            let (text, file, line) = (brief(reference.text()), &reference.source.name, reference.line());
            mistake.hint(format!("`{text}` at {file}:{line} needs this"))
        }
        Some(word) if let Some(start) = reference.text().find(&word.source.text) => {
            let marked = reference.part(start + word.range.start..start + word.range.end);
            mistake.at(&marked)
        }
        _ => mistake.at(reference),
    }
}

/// An answer as it must be written to mean the same where the reference stands.
fn fitted(answer: &str, reference: &Reference) -> String {
    let (before, text, range) = (reference.before(), &reference.span.source.text, &reference.span.range);
    if reference.kind != Kind::Table {
        // `>99%` would start a quotation.
        let starts_line = before.chars().all(|mark| mark.is_ascii_digit() || " \t>-+*.)".contains(mark));
        return format!("{}{answer}", if starts_line && answer.starts_with('>') { "\\" } else { "" });
    }
    // A table is a block, with a blank line on each side. It stays within any quotation or list.
    let is_blank = |line: Option<&str>| line.is_none_or(references::is_margin);
    let above = !is_blank(text[..range.start - before.len()].lines().next_back());
    let below = !is_blank(text[range.end..].lines().nth(1));
    let lines: Vec<_> =
        above.then_some("").into_iter().chain(answer.lines()).chain(below.then_some("")).collect();
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    lines.join(&format!("{end}{before}"))
}
