//! Notices when a scenario or a chapter, or a file that it reads, has changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, SystemTime};

use super::flags::typed;
use super::terminal::Terminal;
use super::text::faint;
use crate::disk::{self, Disk};
use crate::engine::Progress;
use crate::error::Result;
use crate::files::{Files, ReadError};
use crate::scenario::Draft;

/// Polling works on every disk, shared folders included, and a scenario has only a few files.
const PAUSE: Duration = Duration::from_millis(150);

/// When a file was last written, and its length. `None` if it is not there.
type Stamp = Option<(SystemTime, u64)>;

pub type Found = Vec<(PathBuf, Result<()>)>;

pub struct Watcher {
    /// The house rules that every scenario is tried with.
    houses: Vec<String>,
    /// For each scenario, whether it was found sound, and the files that its last run read.
    seen: HashMap<PathBuf, (bool, Vec<(PathBuf, Stamp)>)>,
}

impl Watcher {
    pub fn new(houses: &[String]) -> Self {
        Self { houses: houses.into(), seen: HashMap::new() }
    }

    /// Waits until some scenarios are new or have changed, and gives those. Ctrl-C gives `None`.
    pub fn next(&mut self, paths: &[PathBuf], interrupt: &Progress) -> Option<Found> {
        // An editor may empty a file before it fills it, so a change is given a pause to settle.
        let mut settled = self.seen.is_empty();
        loop {
            let mut found = disk::find(paths);
            found.retain(|(path, found)| self.has_changed(path, found.is_ok()));
            if settled && !found.is_empty() {
                found.iter().for_each(|(path, found)| self.remember(path, found.is_ok()));
                return Some(found);
            }
            settled = !found.is_empty();
            thread::sleep(PAUSE);
            interrupt.check().ok()?;
        }
    }

    fn has_changed(&self, path: &Path, sound: bool) -> bool {
        self.seen.get(path).is_none_or(|(was_sound, files)| {
            sound != *was_sound || files.iter().any(|(file, was)| stamp(file) != *was)
        })
    }

    /// Stamps are taken before the run reads the files, so a change made meanwhile is not missed.
    fn remember(&mut self, path: &Path, sound: bool) {
        let mut files = vec![(path.to_owned(), stamp(path))];
        let named = Draft::read(Disk::whole(), path).map(|draft| draft.paths()).unwrap_or_default();
        let houses = self.houses.iter().flat_map(|house| Draft::new(Disk::whole(), typed(house)).paths());
        files.extend(named.into_iter().chain(houses).map(|file| (file.clone(), stamp(&file))));
        self.seen.insert(path.to_owned(), (sound, files));
    }
}

/// The disk, which remembers each file that it is asked for, as it was when first asked.
#[derive(Debug, Default)]
pub struct Watched(Mutex<HashMap<PathBuf, Stamp>>);

impl Watched {
    fn seen(&self) -> MutexGuard<'_, HashMap<PathBuf, Stamp>> {
        self.0.lock().expect("stamping does not panic")
    }

    pub fn has_changed(&self) -> bool {
        self.seen().iter().any(|(file, was)| stamp(file) != *was)
    }
}

impl Files for Watched {
    fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.seen().entry(path.into()).or_insert_with(|| stamp(path));
        Disk::whole().bytes(path, limit)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk::whole().identity(path)
    }
}

/// Waits for a change, and then a pause for it to settle. Ctrl-C is an error.
pub fn wait(has_changed: impl Fn() -> bool, interrupt: &Progress) -> Result<()> {
    let mut settled = false;
    while !settled {
        settled = has_changed();
        thread::sleep(PAUSE);
        interrupt.check()?;
    }
    Ok(())
}

pub fn announce(terminal: &Terminal) {
    terminal.note(faint("Watching for changes. Ctrl-C stops."));
    terminal.note("");
}

fn stamp(file: &Path) -> Stamp {
    let about = file.metadata().ok().filter(|about| about.is_file())?;
    Some((about.modified().ok()?, about.len()))
}
