//! Text that a user wrote, and places in it.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::limits::{FILE_BYTES, grouped};

/// A file's text, or text typed on the command line.
#[derive(Debug)]
pub struct Source {
    /// What messages call it: a path, a bundled rule's name, or a flag.
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
        })
    }
}

/// Why a file could not be read. It converts to a `Diagnostic` or an `Error`.
#[derive(Debug)]
pub struct Unreadable {
    pub message: String,
    pub hint: &'static str,
}

/// Reads a user's text file, less any byte-order mark. The source is named by its path.
pub fn read(path: &Path) -> Result<Arc<Source>, Unreadable> {
    let name = path.display().to_string();
    let refuse = |why: String, hint| Unreadable {
        message: format!("`{name}` {why}"),
        hint,
    };
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => refuse("does not exist".into(), "check its name and its folder"),
        _ => refuse(
            format!("cannot be read: {error}"),
            "check its name, and that you may open it",
        ),
    };
    // Before it is opened, since opening a pipe waits for a writer.
    if !fs::metadata(path).map_err(failed)?.is_file() {
        return Err(refuse(
            "is not an ordinary file".into(),
            "name a text file, not a folder or a device",
        ));
    }
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(failed)?;
    file.take(FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    if bytes.len() as u64 > FILE_BYTES {
        let why = format!(
            "is larger than 1 MiB ({} bytes), the limit",
            grouped(FILE_BYTES)
        );
        return Err(refuse(
            why,
            "check that it is the file you meant, or split it up",
        ));
    }
    let text = String::from_utf8(bytes).map_err(|_| {
        refuse("is not UTF-8 text".into(), "save it again as UTF-8: it is under Encoding in Notepad's Save As, and is \"CSV UTF-8\" in Excel")
    })?;
    Ok(Source::new(
        &name,
        text.strip_prefix('\u{feff}').unwrap_or(&text),
    ))
}

/// A stretch of a source, in bytes.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self {
            source: Arc::clone(source),
            range,
        }
    }

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    /// All of a piece of text that stands in no file.
    pub fn typed(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::whole(&Source::new(name, text))
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// A part of it, by bytes counted from its own start.
    pub fn part(&self, range: Range<usize>) -> Self {
        let start = self.range.start;
        Self::new(&self.source, start + range.start..start + range.end)
    }

    /// Without the white space at its ends.
    pub fn trim(&self) -> Self {
        let text = self.text();
        let start = text.len() - text.trim_start().len();
        self.part(start..start + text.trim().len())
    }

    /// From its start to the end of a later span in the same source.
    pub fn to(&self, end: &Self) -> Self {
        Self::new(
            &self.source,
            self.range.start..end.range.end.max(self.range.end),
        )
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        1 + self.source.text[..self.range.start].matches('\n').count()
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}
