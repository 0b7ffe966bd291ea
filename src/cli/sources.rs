//! The rules and scenarios that the paths on a command line stand for.

use std::path::{Path, PathBuf};

use super::flags::{is_bundled, typed};
use crate::disk::{self, Disk, visible_in};
use crate::error::Result;
use crate::files::has_extension;
use crate::scenario::Draft;

pub fn is_rule(path: &Path) -> bool {
    has_extension(path, "rules") || !path.exists() && is_bundled(&path.to_string_lossy())
}

/// Each rule named, as a scenario of one cell, and then each scenario named or in a folder.
pub fn drafts(paths: &[PathBuf]) -> Vec<(PathBuf, Result<Draft>)> {
    let (rules, others): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| is_rule(path));
    let rules = rules.into_iter().map(|path| {
        let draft = Draft::new(Disk::whole(), typed(&path.to_string_lossy()));
        (path, Ok(draft))
    });
    let scenarios = disk::find(&others).into_iter().map(|(path, found)| {
        let draft = found.and_then(|()| Draft::read(Disk::whole(), &path));
        (path, draft)
    });
    rules.chain(scenarios).collect()
}

/// The rule files in a folder and its subfolders, less hidden ones.
pub fn rules_in(folder: &Path) -> Vec<PathBuf> {
    let mut rules = Vec::new();
    for path in visible_in(folder) {
        // A link to a folder can loop.
        if path.is_dir() && !path.is_symlink() {
            rules.append(&mut rules_in(&path));
        } else if has_extension(&path, "rules") {
            rules.push(path);
        }
    }
    rules
}
