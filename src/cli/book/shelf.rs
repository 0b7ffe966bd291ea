//! The folder of copies. A list in it says which files `book` wrote, and which figures they hold.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::answers::Figures;
use super::{Chapter, Filled};
use crate::cli::creating::is_taken;
use crate::error::{Diagnostic, Result};
use crate::report::{check_writable, failed, replace_file};
use crate::source::Span;

const LIST: &str = ".sortilege-book.json";

/// What was written for one chapter.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Written {
    /// Each file's checksum.
    files: BTreeMap<String, u32>,
    /// For each reference, as it was typed.
    figures: BTreeMap<String, Figures>,
}

pub struct Shelf {
    /// As the user gave it.
    shown: PathBuf,
    folder: PathBuf,
    /// The chapters, past any links.
    originals: Vec<PathBuf>,
    /// By the name of each copy.
    list: BTreeMap<String, Written>,
}

/// How a file on the shelf stands to the one that would be written there.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Absent,
    Same,
    /// As it was written.
    Intact,
    Edited,
    Foreign,
}

/// The path past any links, as it will be once its missing folders are made.
fn resolved(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or_else(|_| path.into());
    whole.components().fold(PathBuf::new(), |so_far, part| match part {
        Component::ParentDir => so_far.parent().unwrap_or(&so_far).into(),
        part => dunce::canonicalize(so_far.join(part)).unwrap_or_else(|_| so_far.join(part)),
    })
}

impl Shelf {
    /// Refuses chapters whose copies would land on an original, or on each other.
    pub fn open(shown: &Path, chapters: &[PathBuf]) -> Result<Self> {
        let (folder, originals) = (resolved(shown), chapters.iter().map(|path| resolved(path)).collect_vec());
        let mut names = HashMap::new();
        for (chapter, original) in chapters.iter().zip(&originals).filter(|(_, original)| original.is_file())
        {
            let name = chapter.file_name().unwrap_or_default();
            if originals.contains(&resolved(&folder.join(name))) {
                let message = format!("the copy of `{}` would land on an original", chapter.display());
                return Err(Diagnostic::error(message).hint("choose another folder with `--out`").into());
            }
            // Many disks ignore letter case.
            if let Some((other, _)) = (names
                .insert(name.to_string_lossy().to_lowercase(), (chapter, original)))
            .filter(|(_, other)| *other != original)
            {
                let message =
                    format!("`{}` and `{}` would have one copy", other.display(), chapter.display());
                return Err(Diagnostic::error(message)
                    .hint("rename one, or give each its own `--out`")
                    .into());
            }
        }
        // Without its list, no file here counts as ours.
        let list = fs::read(folder.join(LIST)).ok().and_then(|list| serde_json::from_slice(&list).ok());
        Ok(Self { shown: shown.into(), folder, originals, list: list.unwrap_or_default() })
    }

    pub fn check_writable(&self) -> Result<()> {
        check_writable(&self.shown)
    }

    pub fn copy_of(&self, chapter: &Chapter) -> PathBuf {
        self.shown.join(&chapter.name)
    }

    fn standing(&self, chapter: &Chapter, name: &str, new: Option<&[u8]>) -> Standing {
        let path = self.folder.join(name);
        let listed = self.list.get(&chapter.name).and_then(|written| written.files.get(name));
        match (fs::read(&path), listed) {
            _ if !is_taken(&path) => Standing::Absent,
            _ if self.originals.contains(&resolved(&path)) => Standing::Foreign,
            (Ok(old), _) if Some(&old[..]) == new => Standing::Same,
            (Ok(old), Some(&sum)) if crc32fast::hash(&old) == sum => Standing::Intact,
            (Ok(_), Some(_)) => Standing::Edited,
            _ => Standing::Foreign,
        }
    }

    /// Writes nothing unless every file has its place. It gives a warning for each edited file that it set aside.
    pub fn write(&mut self, chapters: &[Chapter]) -> Result<Vec<Diagnostic>> {
        let (mut seen, mut changed, mut warnings) = (HashMap::new(), Vec::new(), Vec::new());
        for chapter in chapters {
            for (name, bytes) in chapter.files() {
                let refuse = |why: &str, hint: &str| {
                    Err(Diagnostic::error(format!("`{}` {why}", self.shown.join(name).display()))
                        .hint(hint)
                        .into())
                };
                match (seen.insert(name.to_lowercase(), bytes), self.standing(chapter, name, Some(bytes))) {
                    (Some(other), _) if other != bytes => {
                        return refuse(
                            "would be two different charts",
                            "rename one of the charts or their scenarios",
                        );
                    }
                    (_, Standing::Foreign) => {
                        let hint = "move or rename it, or choose another folder with `--out`";
                        return refuse("is in the way, and `book` did not write it", hint);
                    }
                    (Some(_), _) | (_, Standing::Same) => {}
                    (None, standing) => changed.push((name, bytes, standing)),
                }
            }
        }
        for (name, bytes, standing) in changed {
            if standing == Standing::Edited {
                warnings.push(self.set_aside(name)?);
            }
            self.put(name, bytes)?;
        }
        for chapter in chapters {
            // The list is not trusted to name anything outside the folder.
            let old = self.list.get(&chapter.name).into_iter().flat_map(|written| written.files.keys());
            for name in old
                .filter(|name| !name.contains(['/', '\\', ':']) && !seen.contains_key(&name.to_lowercase()))
            {
                if self.standing(chapter, name, None) == Standing::Intact {
                    fs::remove_file(self.folder.join(name))
                        .map_err(|error| failed(&self.shown.join(name), &error))?;
                }
            }
            let figures = |filled: &Filled| (key(&filled.reference), filled.answer.figures.clone());
            let files = chapter.files().map(|(name, bytes)| (name.into(), crc32fast::hash(bytes))).collect();
            self.list.insert(
                chapter.name.clone(),
                Written { files, figures: chapter.filled.iter().map(figures).collect() },
            );
        }
        self.put(LIST, &serde_json::to_vec(&self.list).expect("its keys are all text"))?;
        Ok(warnings)
    }

    fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        replace_file(&self.folder.join(name), bytes).map_err(|error| failed(&self.shown.join(name), &error))
    }

    fn set_aside(&self, name: &str) -> Result<Diagnostic> {
        let mut names = (1..).map(|number| format!("edited-{number}-{name}"));
        let aside = names.find(|name| !is_taken(&self.folder.join(name))).expect("numbers do not run out");
        let shown = self.shown.join(name);
        fs::rename(self.folder.join(name), self.folder.join(&aside))
            .map_err(|error| failed(&shown, &error))?;
        let warning =
            Diagnostic::warning(format!("`{}` had been edited, and is kept as `{aside}`", shown.display()));
        Ok(warning.hint("make those changes in the original, since a copy is written anew each time"))
    }

    /// Whether writing would change nothing.
    pub fn is_current(&self, chapter: &Chapter) -> bool {
        chapter.files().all(|(name, bytes)| self.standing(chapter, name, Some(bytes)) == Standing::Same)
    }

    /// Each reference that the copy has otherwise, with a line for each figure. `None` if there is no copy.
    pub fn differences<'c>(&self, chapter: &'c Chapter) -> Option<Vec<(&'c Span, Vec<String>)>> {
        if self.is_current(chapter) {
            return Some(Vec::new());
        }
        let old = fs::read(self.folder.join(&chapter.name)).ok()?;
        let old = String::from_utf8_lossy(&old);
        let (old_lines, new_lines) = (old.lines().counts(), chapter.copy.lines().counts());
        let is_as_listed = self.standing(chapter, &chapter.name, None) == Standing::Intact;

        let of_reference = |Filled { reference, answer, range }: &'c Filled| {
            let listed =
                self.list.get(&chapter.name).and_then(|written| written.figures.get(&key(reference)));
            let mut told = listed.map_or_else(Vec::new, |old| moved(old, &answer.figures));
            let now = if let [(_, figure)] = &answer.figures[..] {
                format!("; it is {figure}")
            } else {
                String::new()
            };
            // Where the list cannot speak for the copy, the lines themselves are looked for.
            let start = chapter.copy[..range.start].rfind('\n').map_or(0, |at| at + 1);
            let count = chapter.copy[start..range.end].lines().count();
            let mut lines = chapter.copy[start..].lines().take(count).filter(|line| !line.trim().is_empty());
            if is_as_listed && listed.is_none() {
                told.push(format!("is not in the copy yet{now}"));
            } else if !is_as_listed
                && told.is_empty()
                && lines.any(|line| old_lines.get(line) < new_lines.get(line))
            {
                told.push(format!("the copy reads otherwise here{now}"));
            }
            for (name, bytes) in &answer.files {
                if ![Standing::Same, Standing::Intact].contains(&self.standing(chapter, name, Some(bytes))) {
                    told.push(format!("`{name}` is missing, or is another picture"));
                }
            }
            (!told.is_empty()).then_some((reference, told))
        };
        Some(chapter.filled.iter().filter_map(of_reference).collect())
    }
}

/// A reference's text, however its lines are broken.
fn key(reference: &Span) -> String {
    reference.text().split_whitespace().join(" ")
}

fn moved(old: &Figures, new: &Figures) -> Vec<String> {
    let (before, after): (HashMap<_, _>, HashMap<_, _>) =
        (old.iter().cloned().collect(), new.iter().cloned().collect());
    let kept: HashSet<_> = old.iter().collect();
    let told =
        |place: &str, words: String| if place.is_empty() { words } else { format!("{place}: {words}") };
    let changed =
        new.iter().filter(|figure| !kept.contains(figure)).map(|(place, now)| match before.get(place) {
            Some(was) => told(place, format!("was {was}, is {now}")),
            None => told(place, format!("is new, at {now}")),
        });
    let gone = old.iter().filter(|(place, _)| !after.contains_key(place));
    changed.chain(gone.map(|(place, was)| told(place, format!("was {was}, is gone")))).collect()
}
