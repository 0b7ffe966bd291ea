//! The workbench's folder, where that is on disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::files::{Root, Store};
use crate::disk::{Disk, confine};
use crate::error::Diagnostic;
use crate::files::Files;

/// How far the search for rules and scenarios goes, in a folder that may be someone's whole disk.
const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 20_000;

struct Served(PathBuf);

pub fn root(folder: &Path) -> Result<Root, Diagnostic> {
    let whole = dunce::canonicalize(Path::new(".").join(folder)).ok().filter(|path| path.is_dir());
    whole.map(|whole| Root(whole.clone(), Arc::new(Served(whole)))).ok_or_else(|| {
        Diagnostic::error(format!("`{}` is not a folder", folder.display()))
            .hint("name the folder that holds your rules and scenarios, or make it first")
    })
}

impl Store for Served {
    fn files(&self) -> Arc<dyn Files> {
        Disk::inside(&self.0)
    }

    fn confine(&self, path: &Path) -> Result<(), Diagnostic> {
        confine(path, &self.0)
    }

    /// Nearest first. No link to a folder is followed.
    fn paths(&self) -> Vec<PathBuf> {
        let (mut folders, mut found, mut room) = (vec![self.0.clone()], Vec::new(), MOST_ENTRIES);
        for _ in 0..DEEPEST {
            let entries = std::mem::take(&mut folders).into_iter().flat_map(fs::read_dir).flatten().flatten();
            for entry in entries.take(room) {
                room -= 1;
                if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                    let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                    if is_folder { &mut folders } else { &mut found }.push(entry.path());
                }
            }
        }
        found
    }

    fn is_file(&self, path: &Path) -> Option<bool> {
        fs::symlink_metadata(path).ok().map(|found| found.is_file())
    }

    fn add(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        filled(path, bytes)?.persist_noclobber(path).map(drop).map_err(|why| why.error)
    }

    fn replace<'p>(&self, files: &[(&'p Path, String)]) -> Result<(), (&'p Path, io::Error)> {
        let mut staged = Vec::new();
        for &(path, ref text) in files {
            staged.push((path, filled(path, text.as_bytes()).map_err(|error| (path, error))?));
        }
        staged
            .into_iter()
            .try_for_each(|(path, file)| file.persist(path).map(drop).map_err(|why| (path, why.error)))
    }
}

/// A hidden file beside `path`, with the permissions of what is there.
fn filled(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(found) = fs::metadata(path) {
        if found.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        file.as_file().set_permissions(found.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
