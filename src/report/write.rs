//! Writes a study's whole folder.

use super::{Folder, Listing, Table};
use crate::error::{Diagnostic, Result};
use crate::study::{Study, Watch};

/// What a command adds to the usual files.
#[derive(Default)]
pub struct Extras {
    /// Each is written as `NAME.csv`, in place of a usual table of that name.
    pub tables: Vec<(&'static str, Table)>,
    /// Sentences that open the report.
    pub findings: Vec<String>,
    /// Tables that follow them there.
    pub listings: Vec<Listing>,
    /// The command line that repeats the run, where `sortilege run` would not.
    pub command: Option<String>,
}

pub struct Written {
    /// Paths inside the folder, in order.
    pub files: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Replaces the results in a folder, on the current pool of threads. On an error, or once the
/// watch is cancelled, the folder is as it was.
pub fn write(_study: &Study, _folder: &Folder, _extras: Extras, _watch: &Watch) -> Result<Written> {
    todo!()
}
