//! From a scenario file or a command line to plain, checked data.
//!
//! A [`Draft`] holds what the user wrote, unchecked, and is easy to build or change in code.
//! [`Draft::check`] turns it into a [`Scenario`], in which nothing is left to go wrong.

// Text to a draft, and back.
mod draft;
mod read;
mod rewrite;
mod stem;
mod syntax;
mod write;

// A draft to a scenario.
mod amount;
mod cases;
mod chart;
mod chart_axes;
mod chart_cells;
mod chart_keys;
mod chart_subjects;
mod check;
mod colour;
mod column;
mod derive;
mod goal;
mod grid;
mod key;
mod measure;
mod measures;
mod model;
mod names;
mod options;
mod rules;
mod sheet;
mod spelling;
mod style;
mod style_file;
mod sweep;
mod table;
mod table_keys;

#[cfg(test)]
pub mod tests;

pub use chart::{Across, Chart, ChartKind, Subject};
pub use chart_axes::BLANK;
pub use colour::{Colour, ColourSpace};
pub use draft::{BASE, Cases, Draft, Setting, TableDraft, TargetDraft, VariantDraft};
pub use goal::{Bounds, Relation, Target};
pub use key::{Cell, Key, KeyId, Role};
pub use measure::{Measure, MeasureId, Tally};
pub use model::{Scenario, Variant};
pub use names::reads;
pub use options::{CheckedOptions, EngineChoice, OptionsDraft, parse_precision, parse_trials};
pub use sheet::{CaseSheet, Content, column_name, ending};
pub use stem::{check_stem, first_free, free_name, free_stem, stem_from, stem_of};
pub use style::{FontFile, Format, POINTS_PER_MM, Style, Theme};
pub use style_file::is_style_file;
pub use table::{Sort, SortBy, Table, TableFormat};
