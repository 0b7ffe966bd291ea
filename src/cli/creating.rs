//! Writes starter files, and never over one that is there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Diagnostic, Error, Result};

/// Whether anything has this name, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// Makes the file, and the folders on the way to it.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let failure =
        |error: io::Error| Diagnostic::error(format!("could not write `{}`: {error}", path.display()));
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    let mut file = folders
        .and_then(|()| File::create_new(path))
        .map_err(|error| failure(error).hint("choose a name in a folder that you may write to"))?;
    file.write_all(contents).map_err(|error| {
        // Half a file would be kept for good, since nothing is overwritten.
        let _ = fs::remove_file(path);
        Error::system(failure(error))
    })
}
