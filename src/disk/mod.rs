//! The disk, as the front ends hand it to the core, and the search for scenarios on it.

mod find;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use find::{find, visible_in};

use crate::error::Diagnostic;
use crate::files::{Files, ReadError};

#[derive(Debug)]
pub struct Disk {
    fence: Option<PathBuf>,
}

impl Disk {
    pub fn whole() -> Arc<dyn Files> {
        Arc::new(Self { fence: None })
    }

    /// Only the files that [`confine`] allows.
    pub fn inside(fence: &Path) -> Arc<dyn Files> {
        Arc::new(Self { fence: Some(fence.into()) })
    }
}

impl Files for Disk {
    fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.fence.iter().try_for_each(|fence| confine(path, fence)).map_err(ReadError::Fenced)?;
        // Before it is opened, since opening a pipe waits for a writer.
        if !fs::metadata(path).map_err(ReadError::Io)?.is_file() {
            return Err(ReadError::NotAFile);
        }
        let mut bytes = Vec::new();
        let file = File::open(path).map_err(ReadError::Io)?;
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(ReadError::Io)?;
        if bytes.len() as u64 > limit { Err(ReadError::TooLarge) } else { Ok(bytes) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        dunce::canonicalize(path).unwrap_or_else(|_| path.into())
    }
}

/// Refuses a file that is outside a folder, or of another type, once links are followed.
///
/// A missing file is judged by the nearest folder that exists, so as to tell nothing of the outside.
pub fn confine(path: &Path, fence: &Path) -> Result<(), Diagnostic> {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let nearest = path.ancestors().find(|part| Path::new(".").join(part).symlink_metadata().is_ok());
    let is_inside =
        (nearest.and_then(real).zip(real(fence))).is_some_and(|(path, fence)| path.starts_with(fence));
    let ending = |path: &Path| path.extension().map(|ending| ending.to_ascii_lowercase());
    let (why, hint) = if !is_inside {
        ("is outside the folder that is open", "copy the file into that folder")
    } else if real(path).is_some_and(|target| ending(&target) != ending(path)) {
        ("is a link to another type of file", "put the file itself there, in place of the link")
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("`{}` {why}", path.display())).hint(hint))
}
