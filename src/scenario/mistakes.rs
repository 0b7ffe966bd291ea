//! Gathers a scenario's mistakes, so that one check reports them all.

use crate::error::{Diagnostic, Error, Result, Severity, brief};
use crate::source::Span;

/// More than a reader will mend in one go, and few enough to report at once.
const MOST: usize = 25;

#[derive(Default)]
pub struct Mistakes {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Mistakes {
    /// Records a mistake. Fails with them all once there are too many to go on.
    pub fn add(&mut self, mistake: impl Into<Error>) -> Result<()> {
        for diagnostic in mistake.into().diagnostics {
            let list = match diagnostic.severity {
                Severity::Error => &mut self.errors,
                Severity::Warning => &mut self.warnings,
            };
            if list.len() < MOST && !list.iter().any(|known| same(known, &diagnostic)) {
                list.push(diagnostic);
            }
        }
        if self.errors.len() >= MOST {
            return Err(self.all());
        }
        Ok(())
    }

    /// The value, or `None` once its mistake is recorded.
    pub fn take<T>(&mut self, result: Result<T, impl Into<Error>>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(mistake) => self.add(mistake).map(|()| None),
        }
    }

    /// The value, or every mistake so far when checking cannot go on without it.
    pub fn need<T>(&mut self, result: Result<T, impl Into<Error>>) -> Result<T> {
        self.take(result)?.ok_or_else(|| self.all())
    }

    pub fn any(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Every mistake, each file's from the top down.
    pub fn all(&self) -> Error {
        let mut errors = self.errors.clone();
        let file = |mistake: &Diagnostic| mistake.span.as_ref().map(|s| s.source.name.clone());
        errors.sort_by_cached_key(|mistake| {
            let first = (self.errors.iter()).position(|other| file(other) == file(mistake));
            (first, mistake.span.as_ref().map(Span::line))
        });
        Error::input(errors)
    }
}

fn same(a: &Diagnostic, b: &Diagnostic) -> bool {
    let place = |span: &Span| (span.source.name.clone(), span.range.clone());
    a.message == b.message && a.span.as_ref().map(place) == b.span.as_ref().map(place)
}

/// A name that is none of the known ones. `what` is like `a key of [style]`.
pub fn unknown<S: AsRef<str>>(name: &Span, what: &str, known: impl IntoIterator<Item = S>) -> Diagnostic {
    let mistake = Diagnostic::error(format!("`{}` is not {what}", brief(name.text())));
    with_spelling_hint(mistake.at(name).suggest(name.text(), known), name.text())
}

/// Names a capital or a curly quote, which are easy to overlook.
pub fn with_spelling_hint(mistake: Diagnostic, typed: &str) -> Diagnostic {
    if has_curly_quotes(typed) {
        mistake.hint(CURLY_QUOTES)
    } else if typed.contains(char::is_uppercase) {
        mistake.hint("names are lower case: this one has a capital")
    } else {
        mistake
    }
}

pub const CURLY_QUOTES: &str =
    "these are curly quotes, as a word processor types them: use straight ones, \" or '";

pub fn has_curly_quotes(text: &str) -> bool {
    text.contains(['“', '”', '‘', '’', '„', '«', '»'])
}

/// One of a few words.
pub fn choose<T: Copy>(typed: &Span, what: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
    let found = choices.iter().find(|(word, _)| *word == typed.text().trim());
    let words = choices.iter().map(|(word, _)| word);
    found.map(|&(_, choice)| choice).ok_or_else(|| unknown(typed, what, words))
}
