//! What a user wrote, before it is checked. Every piece is text that knows its place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Flags, Scenario};
use crate::error::Result;
use crate::source::{Source, Span};

/// An unchecked scenario. Make its pieces in code with [`Span::typed`].
#[derive(Clone, Debug)]
pub struct Draft {
    /// The name of its folder of results; without one, the rule gives it.
    pub stem: Option<String>,
    /// The file that it was read from.
    pub path: Option<PathBuf>,
    /// What its paths are relative to.
    pub folder: PathBuf,
    pub title: Option<String>,
    pub notes: Option<String>,
    pub rule: Span,
    /// The trials, precision, seed and engine that it asks for.
    pub options: Flags,
    pub measures: Vec<Span>,
    pub set: Vec<Setting>,
    pub sweep: Vec<Setting>,
    /// Each has one value: a formula.
    pub derive: Vec<Setting>,
    pub cases: Cases,
    pub variants: Vec<VariantDraft>,
    pub targets: Vec<TargetDraft>,
    /// Each chart's keys.
    pub charts: Vec<Vec<Setting>>,
    pub style: Vec<Setting>,
}

/// A name and its value or values. Under `sweep`, each may be a range or a list with commas.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: Span,
    pub values: Vec<Span>,
}

#[derive(Clone, Debug)]
pub enum Cases {
    Listed(Vec<CaseDraft>),
    /// The path of a spreadsheet's export.
    File(Span),
}

#[derive(Clone, Debug)]
pub struct CaseDraft {
    pub name: Span,
    pub set: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub struct VariantDraft {
    pub name: Span,
    /// `None` keeps the rule of `base`.
    pub rule: Option<Span>,
    pub set: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub struct TargetDraft {
    pub goal: Span,
    pub condition: Option<Span>,
}

impl Setting {
    /// Splits `name=value`, `name=4..8` or `name=1,3,5`.
    pub fn parse(_setting: &Span) -> Result<Self> {
        todo!()
    }
}

impl Draft {
    /// A rule with nothing set. Paths are relative to the working folder.
    pub fn new(rule: Span) -> Self {
        Self {
            stem: None,
            path: None,
            folder: PathBuf::new(),
            title: None,
            notes: None,
            rule,
            options: Flags::default(),
            measures: Vec::new(),
            set: Vec::new(),
            sweep: Vec::new(),
            derive: Vec::new(),
            cases: Cases::Listed(Vec::new()),
            variants: Vec::new(),
            targets: Vec::new(),
            charts: Vec::new(),
            style: Vec::new(),
        }
    }

    /// Reads a scenario file.
    pub fn read(_path: &Path) -> Result<Self> {
        todo!()
    }

    /// Reads a scenario's text, whose paths are relative to `folder`.
    pub fn parse(_source: &Arc<Source>, _folder: &Path) -> Result<Self> {
        todo!()
    }

    /// Adds settings from a command line: one value is set, and a range or list is swept.
    /// Each takes the place of whatever the file sets or sweeps under that name.
    pub fn apply(&mut self, _settings: &[Span]) -> Result<()> {
        todo!()
    }

    /// Adds settings as the last axes, even those of one value.
    pub fn vary(&mut self, _settings: &[Span]) -> Result<()> {
        todo!()
    }

    /// Loads the rules and cases, and reports every mistake that it can find.
    pub fn check(&self, _flags: &Flags) -> Result<Scenario> {
        todo!()
    }

    /// The files that it names, mistakes or none: what to watch while it fails its check.
    pub fn files(&self) -> Vec<PathBuf> {
        todo!()
    }

    /// A scenario file that says the same.
    pub fn to_toml(&self) -> String {
        todo!()
    }
}
