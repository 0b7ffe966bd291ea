//! Text that a user wrote, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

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
