//! New results, hidden until they are complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;

use super::failed;
use super::survey::{CASES, FOLDERS, LIST, Listed, STAGE, Survey, fingerprint};
use crate::error::{Diagnostic, Result};
use crate::scenario::first_free;

/// A file in each stage, locked for as long as its run lives.
const LOCK: &str = "lock";
/// The folder for a run that could not replace the last.
const KEPT: &str = "kept-run";

/// Dropping a stage removes it.
pub struct Stage {
    shown: PathBuf,
    /// The folder to replace, past any links.
    target: PathBuf,
    /// The file that the cases were read from, past any links.
    cases: Option<PathBuf>,
    written: Mutex<Vec<String>>,
    _lock: File,
    hidden: TempDir,
}

impl Stage {
    pub(super) fn new(shown: &Path, cases: Option<&Path>) -> io::Result<Self> {
        let target = resolve(shown)?;
        let outside = target.parent().filter(|parent| !target.exists() || can_swap(&target, parent));
        let (lock, hidden) = match outside.map(hide_in) {
            Some(Err(error)) if !target.exists() => return Err(error),
            Some(Ok(stage)) => {
                sweep(&target);
                stage
            }
            _ => hide_in(&target)?,
        };
        let cases = cases.map(Path::to_owned);
        let stage =
            Self { shown: shown.into(), target, cases, written: Mutex::default(), _lock: lock, hidden };
        fs::create_dir(stage.files())?;
        Ok(stage)
    }

    fn files(&self) -> PathBuf {
        self.hidden.path().join("files")
    }

    /// What is in the folder now. The file of cases is the user's, even if a run wrote it.
    fn survey(&self) -> io::Result<Survey> {
        let mut survey = Survey::of(&self.target)?;
        let inside = self.cases.as_ref().and_then(|cases| cases.strip_prefix(&self.target).ok());
        inside.into_iter().for_each(|cases| survey.disown(cases));
        Ok(survey)
    }

    /// `cases.ENDING`, or with a note `cases-2.ENDING` and so on, where the user has a file of that name.
    pub fn name_for_cases(&self, ending: &str) -> Result<(String, Option<Diagnostic>)> {
        let old = self.target.exists().then(|| self.survey()).transpose();
        let old = old.map_err(|error| failed(&self.shown, &error))?.unwrap_or_default();
        let usual = format!("{CASES}.{ending}");
        let mut names =
            [usual.clone()].into_iter().chain((2..).map(|number| format!("{CASES}-{number}.{ending}")));
        let name = names.find(|name| old.check_room([name.as_str()].into_iter(), &self.shown).is_ok());
        let name = name.expect("numbers do not run out");
        let note = (name != usual).then(|| {
            let own = self.shown.join(&usual);
            Diagnostic::note(format!(
                "`{}` is yours and stays as it is; the results are in `{name}`",
                own.display()
            ))
        });
        Ok((name, note))
    }

    /// Starts a file, named as in `charts/odds.pdf`. Flush it when done.
    pub fn create(&self, name: &str) -> Result<BufWriter<File>> {
        let path = self.files().join(name);
        let folder = path.parent().expect("it is inside the stage");
        let file = fs::create_dir_all(folder).and_then(|()| File::create_new(&path));
        self.written.lock().expect("pushing does not panic").push(name.into());
        file.map(BufWriter::new).map_err(|error| self.failed(name, &error))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut file = self.create(name)?;
        file.write_all(bytes.as_ref()).and_then(|()| file.flush()).map_err(|error| self.failed(name, &error))
    }

    pub fn failed(&self, name: &str, error: &io::Error) -> crate::Error {
        let mut error = failed(&self.shown.join(name), error);
        error.diagnostics[0].hints.push("any earlier results there are as they were".into());
        error
    }

    /// Replaces the old files with the new, and names them in order.
    pub fn commit(self) -> Result<Vec<String>> {
        let unwritten = |error| failed(&self.shown, &error);
        let new = self.list().map_err(unwritten)?;
        let _turn = lock_folder(self.target.parent().unwrap_or(&self.target));
        if self.target.exists() {
            let old = self.survey().map_err(unwritten)?;
            if let Some(name) = new.keys().find(|name| self.cases == Some(self.target.join(name))) {
                let message = format!("the results would replace `{name}`, from which the cases are read");
                return Err(Diagnostic::error(message)
                    .hint("copy it out of the folder, and name the copy")
                    .into());
            }
            old.check_room(new.keys().map(String::as_str), &self.shown)?;
            if self.swap(&old, &new).is_ok() {
                self.bring_back();
            } else {
                self.move_each(&old, &new)?;
            }
        } else {
            fs::rename(self.files(), &self.target).map_err(unwritten)?;
        }
        Ok(new.into_keys().collect())
    }

    fn list(&self) -> io::Result<Listed> {
        let written = self.written.lock().expect("pushing does not panic");
        let entry = |name: &String| Ok((name.clone(), fingerprint(&self.files().join(name))?));
        let listed = written.iter().map(entry).collect::<io::Result<Listed>>()?;
        fs::write(self.files().join(LIST), serde_json::to_vec_pretty(&listed)?)?;
        Ok(listed)
    }

    /// Hard-links all that is the user's among the new files, so that it is never missing, and swaps the
    /// two folders.
    fn swap(&self, old: &Survey, new: &Listed) -> io::Result<()> {
        if self.hidden.path().starts_with(&self.target) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        for path in old.kept(new) {
            let link = self.files().join(path);
            fs::create_dir_all(link.parent().expect("it is inside the stage"))?;
            mirror(&self.target.join(path), &link)?;
        }
        fs::set_permissions(self.files(), fs::metadata(&self.target)?.permissions())?;
        exchange(&self.files(), &self.target)
    }

    /// Replaces the mirrors with the user's own folders and files, with whatever was saved since those
    /// were made. Programs that have such a folder open keep their hold on it.
    fn bring_back(&self) {
        for path in Survey::of(&self.files()).unwrap_or_default().theirs {
            let (own, home) = (self.files().join(&path), self.target.join(&path));
            let _ = exchange(&own, &home).or_else(|_| fs::rename(&own, &home));
        }
    }

    /// For a folder that cannot be swapped. All the old files leave before a new one comes, and `run.json`
    /// is the first out and the last in, so two runs never mix and half of one never passes for whole.
    fn move_each(&self, old: &Survey, new: &Listed) -> Result<()> {
        let (files, aside) = (self.files(), self.hidden.path().join("old"));
        let both: Listed = new.clone().into_iter().chain(old.ours.clone()).collect();
        let list = self.hidden.path().join(LIST);
        let json = serde_json::to_vec_pretty(&both).expect("names and numbers are JSON");
        let listed = fs::write(&list, json).and_then(|()| fs::rename(list, self.target.join(LIST)));
        listed.map_err(|error| self.keep(LIST, &error))?;

        let replaced = old.ours.keys().filter(|name| new.contains_key(*name));
        let mut leaving: Vec<_> = replaced.chain(old.stale(new)).collect();
        leaving.sort_by_key(|name| *name != "run.json");
        let mut coming: Vec<_> = new.keys().collect();
        coming.sort_by_key(|name| *name == "run.json");
        let moves: Vec<_> = (leaving.iter().map(|name| (name.as_str(), &self.target, &aside)))
            .chain(
                coming
                    .iter()
                    .map(|name| name.as_str())
                    .chain([LIST])
                    .map(|name| (name, &files, &self.target)),
            )
            .collect();

        let moved = moves.iter().enumerate().try_for_each(|(done, &(name, from, to))| {
            let to = to.join(name);
            let folder = to.parent().expect("it is inside a folder");
            fs::create_dir_all(folder).and_then(|()| fs::rename(from.join(name), &to)).map_err(|error| {
                for (name, from, to) in moves[..done].iter().rev() {
                    let _ = fs::rename(to.join(name), from.join(name));
                }
                self.keep(name, &error)
            })
        });
        // Only those that hold nothing can be removed.
        FOLDERS.iter().for_each(|name| _ = fs::remove_dir(self.target.join(name)));
        moved
    }

    /// Gives a finished run a folder of its own, since this file of the last one would not make way.
    fn keep(&self, name: &str, error: &io::Error) -> crate::Error {
        let mut error = self.failed(name, error);
        let folder = first_free(KEPT, "", |folder| self.target.join(folder).symlink_metadata().is_err());
        if fs::rename(self.files(), self.target.join(&folder)).is_ok() {
            let kept =
                format!("this run is finished, and is kept in `{}`", self.shown.join(folder).display());
            error.diagnostics[0].hints.insert(0, kept.into());
        }
        error
    }
}

/// Links a file, or makes a folder of links to all that is in one. No bytes are copied.
fn mirror(original: &Path, link: &Path) -> io::Result<()> {
    let about = fs::symlink_metadata(original)?;
    if !about.is_dir() {
        return fs::hard_link(original, link);
    }
    // Neither a read-only folder nor another disk could be brought back after the swap.
    if about.permissions().readonly() || disk(original) != link.parent().and_then(disk) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    fs::create_dir(link)?;
    fs::set_permissions(link, about.permissions())?;
    fs::read_dir(original)?.try_for_each(|entry| {
        let name = entry?.file_name();
        mirror(&original.join(&name), &link.join(&name))
    })
}

/// Writes one file, whole or not at all.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = resolve_parent(path)?;
    let (lock, hidden) = hide_in(path.parent().expect("it was resolved"))?;
    let new = hidden.path().join("file");
    let replaced = fs::write(&new, bytes).and_then(|()| fs::rename(new, path));
    drop(lock);
    replaced
}

/// The path past any links, with all but its last part made.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match path.file_name() {
        Some(_) if !path.exists() => resolve_parent(path),
        _ => fs::create_dir_all(path).and_then(|()| dunce::canonicalize(path)),
    }
}

fn resolve_parent(path: &Path) -> io::Result<PathBuf> {
    let whole = std::path::absolute(path)?;
    let (parent, name) = whole.parent().zip(whole.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(parent)?;
    Ok(dunce::canonicalize(parent)?.join(name))
}

/// Whether a folder can be swapped: it is no mount point, and the working folder is not one that would be
/// replaced.
fn can_swap(folder: &Path, parent: &Path) -> bool {
    let is_replaced = |here: PathBuf| here == folder || FOLDERS.iter().any(|name| here == folder.join(name));
    let stood_in = dunce::canonicalize(".").is_ok_and(is_replaced);
    cfg!(any(target_os = "linux", target_vendor = "apple")) && !stood_in && disk(folder) == disk(parent)
}

/// Makes a locked stage in a folder, and clears away those that killed runs left there.
fn hide_in(folder: &Path) -> io::Result<(File, TempDir)> {
    let _turn = sweep(folder);
    let hidden = tempfile::Builder::new().prefix(STAGE).tempdir_in(folder)?;
    let lock = File::create(hidden.path().join(LOCK))?;
    // On a disk without locks nobody can tell that a stage is dead, and so none is removed.
    let _ = lock.lock();
    Ok((lock, hidden))
}

/// Removes the dead stages in a folder, and hands on its lock.
fn sweep(folder: &Path) -> Option<File> {
    let turn = lock_folder(folder);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let dead = || match File::open(entry.path().join(LOCK)) {
            Ok(lock) => lock.try_lock().is_ok(),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        if entry.file_name().to_string_lossy().starts_with(STAGE) && dead() {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    turn
}

/// Keeps other runs out of a folder until dropped, where the system can lock one.
fn lock_folder(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(unix)]
fn disk(path: &Path) -> Option<u64> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|found| found.dev())
}

#[cfg(not(unix))]
fn disk(_: &Path) -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn staged(target: &Path, text: &str) -> Stage {
        let stage = Stage::new(target, None).unwrap();
        ["run.json", "charts/odds.svg"].iter().for_each(|name| stage.write(name, text).unwrap());
        stage
    }

    fn texts(folder: &Path) -> [String; 2] {
        ["run.json", "charts/odds.svg"].map(|name| fs::read_to_string(folder.join(name)).unwrap())
    }

    #[test]
    fn a_file_that_will_not_move_is_named_and_both_runs_are_kept() {
        let scratch = tempfile::tempdir().unwrap();
        let target = scratch.path().join("study");
        staged(&target, "old").commit().unwrap();
        for (text, kept) in [("new", "kept-run"), ("newer", "kept-run-2")] {
            let stage = staged(&target, text);
            // No system moves a file over a folder.
            fs::create_dir_all(stage.hidden.path().join("old/charts/odds.svg/in")).unwrap();
            let error = stage.move_each(&stage.survey().unwrap(), &stage.list().unwrap()).unwrap_err();
            drop(stage);
            let said = error.to_string();
            assert!(said.contains("odds.svg`") && said.contains(&format!("{kept}`")), "{said}");
            assert_eq!([texts(&target), texts(&target.join(kept))], [["old"; 2], [text; 2]]);
        }
    }

    #[test]
    fn a_file_that_is_open_elsewhere_is_not_taken_for_a_full_disk() {
        let held = match cfg!(windows) {
            true => io::Error::from_raw_os_error(32),
            false => io::ErrorKind::ResourceBusy.into(),
        };
        let said = failed(Path::new("summary.csv"), &held).to_string();
        assert!(
            said.contains("`summary.csv` is open in another program") && !said.contains("space"),
            "{said}"
        );
    }

    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    #[test]
    fn a_folder_is_whole_from_the_moment_of_the_swap() {
        let scratch = tempfile::tempdir().unwrap();
        let target = scratch.path().join("study");
        staged(&target, "old").commit().unwrap();
        fs::create_dir_all(target.join("charts/drafts/deep")).unwrap();
        fs::write(target.join("charts/drafts/deep/notes.txt"), "mine").unwrap();

        // Dropping the stage here does what the next run does after a kill.
        let stage = staged(&target, "new");
        stage.swap(&Survey::of(&target).unwrap(), &stage.list().unwrap()).unwrap();
        drop(stage);
        let found = ["run.json", "charts/odds.svg", "charts/drafts/deep/notes.txt"];
        assert_eq!(found.map(|name| fs::read_to_string(target.join(name)).unwrap()), ["new", "new", "mine"]);
    }
}
