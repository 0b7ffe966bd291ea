//! The folder that is served: what is in it, and saving to it.

use std::fs;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::view::{View, without_fonts};
use crate::error::{Diagnostic, Error, Result, brief};
use crate::lang::{self, bundled};
use crate::report::figures::words;
use crate::report::replace_file;
use crate::scenario::Flags;
use crate::source::{self, Span};

/// How far the search for rules and scenarios goes, in a folder that may be someone's whole disk.
const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 20_000;

/// The folder, past any links.
#[derive(Clone)]
pub struct Root(pub PathBuf);

#[derive(Serialize)]
pub struct Catalog {
    folder: String,
    groups: Vec<Group>,
}

#[derive(Serialize)]
struct Group {
    name: String,
    items: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    source: String,
    title: Option<String>,
}

#[derive(Deserialize)]
pub struct Saving {
    pub view: View,
    #[serde(default)]
    overwrite: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Saved {
    /// The scenario comes last.
    Written(Vec<String>),
    /// These are there already, and nothing was written.
    Exists(Vec<String>),
}

impl Root {
    pub fn new(folder: &Path) -> Result<Self> {
        let whole = Path::new(".").join(folder).canonicalize().ok().filter(|path| path.is_dir());
        whole.map(Self).ok_or_else(|| {
            Diagnostic::error(format!("`{}` is not a folder", folder.display()))
                .hint("name the folder that holds your rules and scenarios, or make it first")
                .into()
        })
    }

    /// Where a file that the page names is, if that is inside the folder.
    pub fn find(&self, name: &str) -> Result<PathBuf> {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Diagnostic::error(format!("`{}` is outside the workbench's folder", brief(name)))
                .hint("copy it into that folder, or serve the folder that holds it")
                .into());
        }
        let path = self.0.join(name);
        source::confine(&path, &self.0)?;
        Ok(path)
    }

    /// The name by which the page knows a path inside the folder.
    fn name_of(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.0).unwrap_or(path);
        inside.iter().map(|part| part.to_string_lossy()).join("/")
    }

    pub fn catalog(&self) -> Catalog {
        let mut groups = Vec::new();
        for (game, rules) in &bundled::rules().iter().chunk_by(|rule| rule.folder) {
            let loaded = rules.filter_map(|rule| lang::load(&Span::typed("", rule.name), &self.0).ok());
            // A rule comes before those that build on it.
            let items = loaded.sorted_by_key(|rule| rule.sources.len());
            let items = items.map(|rule| Item { source: rule.name, title: rule.title });
            let name = game
                .split(['-', '_'])
                .map(|word| if word == "of" { word.into() } else { words::capital(word) });
            groups.push(Group { name: name.collect_vec().join(" "), items: items.collect() });
        }
        let files = self.search();
        for (name, ending) in [("Your rules", ".rules"), ("Your scenarios", ".toml")] {
            let sources = files.iter().filter(|file| file.ends_with(ending)).sorted();
            let items: Vec<_> = sources.map(|source| Item { source: source.clone(), title: None }).collect();
            groups.extend((!items.is_empty()).then(|| Group { name: name.into(), items }));
        }
        Catalog { folder: self.0.display().to_string(), groups }
    }

    /// The rule and scenario files, nearest first. No link to a folder is followed.
    fn search(&self) -> Vec<String> {
        let (mut folders, mut found, mut room) = (vec![self.0.clone()], Vec::new(), MOST_ENTRIES);
        for _ in 0..DEEPEST {
            let entries = std::mem::take(&mut folders).into_iter().flat_map(fs::read_dir).flatten().flatten();
            for entry in entries.take(room) {
                room -= 1;
                let (path, name) = (entry.path(), self.name_of(&entry.path()));
                if entry.file_name().as_encoded_bytes().starts_with(b".") {
                    continue;
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if name.ends_with(".rules") && self.find(&name).is_ok()
                    || name.ends_with(".toml") && self.find(&name).is_ok() && is_scenario(&path)
                {
                    found.push(name);
                }
            }
        }
        found
    }

    /// Writes the view as a scenario, and its house rule beside it.
    pub fn save(&self, Saving { view, overwrite }: &Saving) -> Result<Saved> {
        let draft = view.draft(self)?;
        without_fonts(draft.clone()).check(&Flags::default())?;
        let house = view.house_text().map(|text| (view.house_file(), text.trim_end().to_owned() + "\n"));
        let files = house.into_iter().chain([(format!("{}.toml", view.name), draft.to_toml())]);
        let files: Vec<_> = files.map(|(name, text)| (draft.folder.join(name), text)).collect();

        let mut there = Vec::new();
        for (path, _) in &files {
            let (name, Ok(found)) = (self.name_of(path), fs::symlink_metadata(path)) else {
                continue;
            };
            if !found.is_file() || name.ends_with(".toml") && !is_scenario(path) {
                let message = format!("`{name}` is in the way, and is no rule or scenario file");
                return Err(Diagnostic::error(message).hint("choose another name").into());
            }
            there.push(name);
        }
        if !there.is_empty() && !overwrite {
            return Ok(Saved::Exists(there));
        }
        source::confine(&draft.folder, &self.0)?;
        for (path, text) in &files {
            replace_file(path, text.as_bytes()).map_err(|error| {
                let failed = Diagnostic::error(format!("could not write `{}`: {error}", self.name_of(path)));
                Error::system(
                    failed.hint("check that the folder takes new files, and that its disk has room"),
                )
            })?;
        }
        Ok(Saved::Written(files.iter().map(|(path, _)| self.name_of(path)).collect()))
    }
}

/// Other programs keep TOML files too. A scenario, sound or not, has a line that names its rule.
pub fn is_scenario(path: &Path) -> bool {
    let names_rule = |line: &str| {
        line.split_once('=').is_some_and(|(key, _)| key.trim().trim_matches(['"', '\'']) == "rule")
    };
    source::read(path).is_ok_and(|file| file.text.lines().any(names_rule))
}
