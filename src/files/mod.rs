//! The one way by which the core reads rules, scenarios, cases and fonts.

mod memory;

use std::fmt::Debug;
use std::io;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use memory::Memory;

use crate::error::Diagnostic;
use crate::limits::{FILE_BYTES, grouped};
use crate::source::{Source, Span};

/// The remedy for a file that was saved as `name.rules.txt`.
pub const TXT_ADDED: &str = "Notepad added `.txt` to the file's name, and Windows may hide it: rename the file, or save it again with the type \"All files\"";

/// What is said of a file that [`is_held`].
pub const HELD: &str = "is open in another program";

pub trait Files: Debug + Send + Sync + RefUnwindSafe {
    /// A whole file, if it has no more than `limit` bytes.
    fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError>;

    /// The same for every spelling of one file's path.
    fn identity(&self, path: &Path) -> PathBuf;

    fn has(&self, path: &Path) -> bool {
        matches!(self.bytes(path, 0), Ok(_) | Err(ReadError::TooLarge))
    }

    fn has_txt_added(&self, path: &Path) -> bool {
        self.has(&path.with_added_extension("txt"))
    }

    /// Why a file could not be read, and the remedy.
    fn explain(&self, path: &Path, error: ReadError) -> Diagnostic {
        let name = path.display().to_string();
        let refuse = |why: &str, hint: &str| Diagnostic::error(format!("`{name}` {why}")).hint(hint);
        match error {
            ReadError::Io(error) if is_held(&error) => refuse(HELD, "close it there, and try again"),
            ReadError::Io(error) if error.kind() != io::ErrorKind::NotFound => {
                refuse(&format!("cannot be read: {error}"), "check its name, and that you may open it")
            }
            ReadError::Io(_) if self.has_txt_added(path) => {
                refuse(&format!("does not exist, but `{name}.txt` does"), TXT_ADDED)
            }
            ReadError::Io(_) => refuse("does not exist", "check its name and its folder"),
            ReadError::NotAFile => refuse("is not an ordinary file", "name a file, not a folder or a device"),
            ReadError::TooLarge => too_large(&name),
            ReadError::Fenced(why) => why,
        }
    }

    /// A user's text file, less any byte-order mark. The source is named by its path.
    fn text(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let name = path.display().to_string();
        let bytes = self.bytes(path, FILE_BYTES).map_err(|error| self.explain(path, error))?;
        let text = decoded(&bytes).ok_or_else(|| {
            Diagnostic::error(format!("`{name}` is not UTF-8 text")).hint("save it again as UTF-8: it is under Encoding in Notepad's Save As, and is \"CSV UTF-8\" in Excel")
        })?;
        Ok(Source::new(&name, text))
    }
}

/// Text in UTF-8, or in the UTF-16 that a byte-order mark declares, as Windows PowerShell's `>` writes it.
pub fn decoded(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed).then(|| text.into_owned())
}

/// Whether another program holds the file, as Excel does on Windows with any that it has open.
pub fn is_held(error: &io::Error) -> bool {
    const SHARING_OR_LOCK_VIOLATION: [Option<i32>; 2] = [Some(32), Some(33)];
    error.kind() == io::ErrorKind::ResourceBusy
        || cfg!(windows) && SHARING_OR_LOCK_VIOLATION.contains(&error.raw_os_error())
}

/// The reader words it, since the remedy depends on what the file was for.
#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    NotAFile,
    TooLarge,
    Fenced(Diagnostic),
}

/// In any letter case.
pub fn has_extension(path: impl AsRef<Path>, wanted: &str) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Holds text that came from no file to the same limit.
pub fn check_size(text: &Span) -> Result<(), Diagnostic> {
    if text.range.len() as u64 > FILE_BYTES { Err(too_large(&text.source.name)) } else { Ok(()) }
}

fn too_large(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is larger than 1 MiB ({} bytes), the limit", grouped(FILE_BYTES)))
        .hint("check that it is the file you meant, or split it up")
}
