//! From source text to a checked [`Rule`].

mod measure;
mod rule;
pub mod tree;

pub use measure::{Measure, Probe, Statistic};
pub use rule::{Allowed, Kind, Output, Param, Rule, Value};

use crate::error::Result;
use crate::source::Span;
use std::path::Path;

/// Loads a bundled name, a path ending in `.rules` (relative to `folder`), or else source text.
pub fn load(_reference: &Span, _folder: &Path) -> Result<Rule> {
    todo!()
}
