//! Finds scenario files in folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Disk;
use crate::error::{Diagnostic, Result};
use crate::files::{TXT_ADDED, has_extension};
use crate::scenario::{is_style_file, stem_of};

/// Other tools' files, which a folder of rules may well hold.
const NOT_SCENARIOS: [&str; 2] = ["Cargo.toml", "pyproject.toml"];

/// The scenario files among these files and in these folders, subfolders too, in a fixed order.
/// Each path that is missing or empty, and each file whose stem another has, is an error of its own.
pub fn find(paths: &[PathBuf]) -> Vec<(PathBuf, Result<()>)> {
    let mut found: Vec<(PathBuf, Result<()>)> = Vec::new();
    let mut stems: HashMap<String, PathBuf> = HashMap::new();
    for path in paths {
        let files = match files_at(path) {
            Ok(files) => files,
            Err(mistake) => {
                found.push((path.clone(), Err(mistake.into())));
                continue;
            }
        };
        for file in files {
            // Many disks do not tell capitals from small letters.
            let stem = stem_of(&file).to_lowercase();
            match stems.get(&stem) {
                Some(first) if first.canonicalize().ok() == file.canonicalize().ok() => {}
                Some(first) => {
                    let clash = Diagnostic::error(format!(
                        "`{}` and `{}` would write to the same folder",
                        first.display(),
                        file.display()
                    ));
                    let hint = "results are named by the file's stem, so rename one of them";
                    found.push((file, Err(clash.hint(hint).into())));
                }
                None => {
                    stems.insert(stem, file.clone());
                    found.push((file, Ok(())));
                }
            }
        }
    }
    found
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let name = path.display();
    if !path.exists() && Disk::whole().has_txt_added(path) {
        let renamed = Diagnostic::error(format!("`{name}` does not exist, but `{name}.txt` does"));
        return Err(renamed.hint(TXT_ADDED));
    }
    if !path.exists() {
        let siblings = path.parent().map(|folder| entries(&Path::new(".").join(folder)));
        let siblings = siblings.and_then(Result::ok).unwrap_or_default();
        let names = siblings.iter().filter(|path| path.is_dir() || has_extension(path, "toml"));
        let names: Vec<_> = names.filter_map(|path| path.file_name()?.to_str()).collect();
        let typed = path.file_name().unwrap_or_default().to_string_lossy();
        let near = |typed: &str| crate::error::nearest(typed, names.iter().copied());
        let hint = match near(&typed).or_else(|| near(&format!("{typed}.toml"))) {
            Some(near) => format!("did you mean `{}`?", path.with_file_name(near).display()),
            None => "name a scenario file or a folder of them; `sortilege examples` writes some".into(),
        };
        return Err(Diagnostic::error(format!("`{name}` does not exist")).hint(hint));
    }
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    walk(path, &mut files).map_err(|error| {
        Diagnostic::error(format!("`{name}` cannot be read: {error}"))
            .hint("check that you may open it, and each folder in it")
    })?;
    if files.is_empty() {
        return Err(Diagnostic::error(format!("`{name}` holds no scenario"))
            .hint("a scenario's file name ends in `.toml`; `sortilege examples` writes some"));
    }
    Ok(files)
}

/// A folder's own files, then its subfolders'. Links to folders are left alone, since they can loop.
fn walk(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let (folders, others): (Vec<_>, Vec<_>) = entries(folder)?.into_iter().partition(|path| path.is_dir());
    let is_scenario = |path: &PathBuf| has_extension(path, "toml") && !is_style_file(&*Disk::whole(), path);
    files.extend(others.into_iter().filter(is_scenario));
    let mut real = folders.iter().filter(|folder| !folder.is_symlink());
    real.try_for_each(|folder| walk(folder, files))
}

/// The same as [`entries`], with nothing for what is no readable folder.
pub fn visible_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder).unwrap_or_default()
}

/// What a folder holds, in order, less hidden files and editors' scratch copies.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if !name.starts_with(['.', '~']) && !NOT_SCENARIOS.contains(&&*name) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
