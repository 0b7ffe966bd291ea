//! Finds a rule's text, and that of all that it extends.

use std::path::{Path, PathBuf};

use super::rule::Rule;
use crate::error::Result;
use crate::source::Span;

/// Loads a bundled name, a path ending in `.rules` (relative to `folder`), or else source text.
pub fn load(reference: &Span, folder: &Path) -> Result<Rule> {
    Loader::new(folder).load(reference)
}

/// Loads rules relative to a folder, and remembers the files that it looked for.
pub struct Loader {
    folder: PathBuf,
    fence: Option<PathBuf>,
    /// Every path tried, whether or not the rule loaded: what `--watch` watches.
    pub files: Vec<PathBuf>,
}

impl Loader {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            fence: None,
            files: Vec::new(),
        }
    }

    /// Refuses any file that is not inside this folder once links are followed.
    pub fn confined_to(mut self, fence: &Path) -> Self {
        self.fence = Some(fence.into());
        self
    }

    /// Loads a bundled name, a path ending in `.rules`, or else source text.
    pub fn load(&mut self, _reference: &Span) -> Result<Rule> {
        todo!()
    }

    /// Loads text as if it were saved at this path (relative to the folder), which need not exist.
    pub fn load_unsaved(&mut self, _path: &Path, _text: &str) -> Result<Rule> {
        todo!()
    }
}
