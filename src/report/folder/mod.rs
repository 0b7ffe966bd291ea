//! A folder of results, which is replaced whole or not at all.
//!
//! Files are written into a hidden stage, which is then swapped with the folder in one step. A list in the
//! folder says which files a run wrote. All others are the user's, and stay.

mod index;
mod stage;
pub mod stored;
mod survey;

use std::path::{self, Path, PathBuf};
use std::{fs, io};

pub use index::Index;
pub use stage::{Stage, replace_file};
use survey::Survey;

use crate::error::{Diagnostic, Error, Result};
use crate::files::{HELD, is_held};

/// What every run writes, so a clash with a user's file is known before the work starts.
const ALWAYS: [&str; 9] = [
    "distributions.csv",
    "distributions.parquet",
    "summary.csv",
    "summary.parquet",
    "report.pdf",
    "tables.xlsx",
    "run.json",
    // Stand-ins for any file in these two.
    "charts/.",
    "tables/.",
];

/// A folder that results can be written to.
#[derive(Clone, Debug)]
pub struct Folder {
    /// As the user gave it.
    shown: PathBuf,
}

impl Folder {
    /// Makes sure that results can go here, and leaves nothing behind.
    pub fn check(path: &Path) -> Result<Self> {
        check_writable(path)?;
        if path.is_dir() {
            let survey = Survey::of(path).map_err(|error| unusable(path, &error))?;
            survey.check_room(ALWAYS.iter().copied(), path)?;
        }
        Ok(Self { shown: path.into() })
    }

    pub fn path(&self) -> &Path {
        &self.shown
    }

    /// Starts a new set of files. Nothing changes here until [`Stage::commit`], and never the file of `cases`.
    pub fn stage(&self, cases: Option<&Path>) -> Result<Stage> {
        Stage::new(&self.shown, cases).map_err(|error| failed(&self.shown, &error))
    }
}

/// Makes sure that this folder takes new files, or can be made.
pub fn check_writable(path: &Path) -> Result<()> {
    let whole = path::absolute(path).map_err(|error| unusable(path, &error))?;
    for ancestor in whole.ancestors() {
        match fs::symlink_metadata(ancestor) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
            Err(error) => return Err(unusable(path, &error)),
            Ok(_) if ancestor.is_dir() => {
                return tempfile::tempfile_in(ancestor).map(drop).map_err(|error| unusable(path, &error));
            }
            Ok(_) => {
                let what =
                    if ancestor.exists() { "a file, not a folder" } else { "a link that leads nowhere" };
                let name = ancestor.file_name().unwrap_or_default().display();
                return Err(unusable(path, &format!("`{name}` is {what}")));
            }
        }
    }
    Err(unusable(path, &"there is no such drive"))
}

fn unusable(path: &Path, why: &dyn std::fmt::Display) -> Error {
    Diagnostic::error(format!("results cannot be written to `{}`: {why}", path.display()))
        .hint("choose another folder with `--out`")
        .into()
}

pub fn in_the_way(path: &Path) -> Error {
    Diagnostic::error(format!(
        "`{}` is in the way of the results, and no earlier run wrote it",
        path.display()
    ))
    .hint("move or rename it, or choose another folder with `--out`")
    .into()
}

/// The error for a write that went wrong once the work was done.
pub fn failed(path: &Path, error: &io::Error) -> Error {
    if is_held(error) {
        let held = Diagnostic::error(format!("`{}` {HELD}, so it cannot be replaced", path.display()));
        return Error::system(held.hint("close it there, and run this again"));
    }
    let hint = match error.kind() {
        io::ErrorKind::PermissionDenied => {
            "close any program that has these files open, or choose another folder with `--out`"
        }
        _ => "free some space on that disk, or choose another folder with `--out`",
    };
    Error::system(Diagnostic::error(format!("could not write `{}`: {error}", path.display())).hint(hint))
}
