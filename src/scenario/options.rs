//! How hard to work, and with which engine.

use std::str::FromStr;

use crate::error::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineChoice {
    Simulate,
    Exact,
    /// Exact where that is little work, cell by cell.
    Auto,
}

impl EngineChoice {
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulate => "simulate",
            Self::Exact => "exact",
            Self::Auto => "auto",
        }
    }
}

impl FromStr for EngineChoice {
    type Err = Diagnostic;

    fn from_str(_text: &str) -> Result<Self, Diagnostic> {
        todo!()
    }
}

/// What a command line or a file asks for. A command line's beat a file's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    pub trials: Option<u64>,
    /// As a fraction of 1.
    pub precision: Option<f64>,
    pub seed: Option<u64>,
    pub engine: Option<EngineChoice>,
    /// For every command but `run` and `verify`: where nothing names an engine, and these flags
    /// give no trials or precision, use `auto`.
    pub prefer_auto: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// For each cell. With a precision, a `given` may make a cell play more.
    pub trials: u64,
    pub precision: Option<f64>,
    pub seed: u64,
    pub engine: EngineChoice,
}

/// Reads `1000000`, `1_000_000`, `1e6` or `1M`.
pub fn parse_trials(_text: &str) -> Result<u64, Diagnostic> {
    todo!()
}

/// Reads `0.05%` or `0.0005`.
pub fn parse_precision(_text: &str) -> Result<f64, Diagnostic> {
    todo!()
}
