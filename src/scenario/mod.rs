//! From a scenario file or a command line to plain, checked data.
//!
//! A [`Draft`] holds what the user wrote, unchecked, and is easy to build or change in code.
//! [`Draft::check`] turns it into a [`Scenario`], in which nothing is left to go wrong.

mod chart;
mod draft;
mod goal;
mod model;
mod options;
mod style;

pub use chart::{Chart, ChartKind, Subject};
pub use draft::{CaseDraft, Cases, Draft, Setting, TargetDraft, VariantDraft};
pub use goal::{Bounds, Relation, Target};
pub use model::{Cell, Figure, Key, KeyId, MeasureId, Reading, Role, Scenario, Variant};
pub use options::{EngineChoice, Flags, Options, parse_precision, parse_trials};
pub use style::{Format, Style, Theme};

use crate::error::Result;
use std::path::PathBuf;

/// The scenario files among these files and in these folders, subfolders too, in a fixed order.
/// Each path that is missing or empty, and each file whose stem another has, is an error of its own.
pub fn find(_paths: &[PathBuf]) -> Vec<(PathBuf, Result<()>)> {
    todo!()
}
