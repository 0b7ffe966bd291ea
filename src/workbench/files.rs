//! The folder that is served. The rest of the workbench reaches the disk only through this, or a draft's files.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::picking::EXAMPLES;
use crate::disk::{Disk, confine};
use crate::error::{Diagnostic, Error, Result, brief};
use crate::files::{Files, ReadError};
use crate::lang::{self, bundled};
use crate::limits::SHEET_BYTES;
use crate::report::figures::words;
use crate::scenario;
use crate::scenario::{Draft, is_style_file};
use crate::source::Span;

/// How far the search for rules and scenarios goes, in a folder that may be someone's whole disk.
const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 20_000;

pub const SHEETS: [&str; 4] = ["csv", "tsv", "xlsx", "ods"];
pub const FONTS: [&str; 2] = ["ttf", "otf"];

fn is_material(path: &Path) -> bool {
    SHEETS.iter().chain(&FONTS).any(|&known| scenario::ending(path) == known)
}

/// The folder's rules, scenarios, spreadsheets and fonts, and no other file.
#[derive(Debug)]
struct Fenced(Arc<dyn Files>);

impl Files for Fenced {
    fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        // Whether a file is there may be asked of any, as it is to find a rule that Notepad renamed.
        if limit > 0 && !is_material(path) && !["rules", "toml"].contains(&&*scenario::ending(path)) {
            let why = Diagnostic::error(format!("the workbench does not read `{}`", path.display()));
            return Err(ReadError::Fenced(
                why.hint("it reads only rules, scenarios, spreadsheets and fonts"),
            ));
        }
        self.0.bytes(path, limit)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.0.identity(path)
    }
}

/// The folder, past any links.
#[derive(Clone)]
pub struct Root(pub PathBuf);

/// For each file's name, a hash of its text, which changes when the file does.
pub type Stamps = IndexMap<String, String>;

impl Root {
    pub fn new(folder: &Path) -> Result<Self, Diagnostic> {
        let whole = Path::new(".").join(folder).canonicalize().ok().filter(|path| path.is_dir());
        whole.map(Self).ok_or_else(|| {
            Diagnostic::error(format!("`{}` is not a folder", folder.display()))
                .hint("name the folder that holds your rules and scenarios, or make it first")
        })
    }

    pub fn files(&self) -> Arc<dyn Files> {
        Arc::new(Fenced(Disk::inside(&self.0)))
    }

    /// Where a file that the page names is, if that is inside the folder.
    pub fn find(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Diagnostic::error(format!("`{}` is outside the workbench's folder", brief(name)))
                .hint("copy it into that folder, or serve the folder that holds it"));
        }
        let path = self.0.join(name);
        confine(&path, &self.0)?;
        Ok(path)
    }

    /// The name by which the page knows a path inside the folder.
    pub fn name_of(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.0).unwrap_or(path);
        inside.iter().map(|part| part.to_string_lossy()).join("/")
    }

    pub fn catalog(&self) -> Value {
        let mut groups = Vec::new();
        for (game, rules) in &bundled::rules().iter().chunk_by(|rule| rule.folder) {
            let loaded =
                rules.filter_map(|rule| lang::load(&*self.files(), &Span::typed("", rule.name)).ok());
            // A rule comes before those that build on it.
            let items = loaded.sorted_by_key(|rule| rule.sources.len());
            let items = items.map(|rule| json!({ "source": rule.name, "title": rule.title }));
            let name = game
                .split(['-', '_'])
                .map(|word| if word == "of" { word.into() } else { words::capital(word) });
            groups.push(json!({ "name": name.collect_vec().join(" "), "items": items.collect_vec() }));
        }
        let is_style =
            |file: &String| file.ends_with(".toml") && is_style_file(&*self.files(), &self.0.join(file));
        let (styles, files): (Vec<_>, Vec<_>) = self.search().into_iter().sorted().partition(is_style);
        for (name, ending) in [("Your rules", ".rules"), ("Your scenarios", ".toml")] {
            let sources = files.iter().filter(|file| file.ends_with(ending));
            let items: Vec<_> = sources.map(|source| json!({ "source": source, "title": null })).collect();
            groups.extend((!items.is_empty()).then(|| json!({ "name": name, "items": items })));
        }
        let examples = bundled::samples().into_iter().filter(|sample| sample.folder == EXAMPLES).map(|sample| {
            let rule = lang::load(&*self.files(), &Span::typed(sample.name, sample.text));
            json!({ "source": format!("{EXAMPLES}/{}", sample.name), "title": rule.ok().and_then(|rule| rule.title) })
        });
        let having = |endings: &[&str]| {
            files.iter().filter(|file| endings.contains(&&*scenario::ending(Path::new(file)))).collect_vec()
        };
        json!({
            "folder": self.0.display().to_string(),
            "groups": groups,
            "examples": examples.collect_vec(),
            "sheets": having(&SHEETS),
            "fonts": having(&FONTS),
            "styles": styles,
        })
    }

    /// The files that the workbench reads, nearest first. No link to a folder is followed.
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
                } else if (name.ends_with(".rules") || is_material(&path)) && self.find(&name).is_ok()
                    || name.ends_with(".toml")
                        && self
                            .read(&path)
                            .is_ok_and(|text| is_scenario(&text) || is_style_file(&*self.files(), &path))
                {
                    found.push(name);
                }
            }
        }
        found
    }

    /// The text of a file inside the folder, with Unix line ends.
    pub fn read(&self, path: &Path) -> Result<String> {
        Ok(self.files().text(path)?.text.replace("\r\n", "\n"))
    }

    pub fn scenario(&self, name: &str) -> Result<Draft> {
        let path = self.find(name)?;
        if !is_scenario(&self.read(&path)?) {
            let message = format!("`{}` is not a scenario: it names no rule", brief(name));
            return Err(Diagnostic::error(message)
                .hint("a scenario has a line such as `rule = \"ritual\"`")
                .into());
        }
        Draft::read(self.files(), &path)
    }

    /// The text of the rule or scenario that saving to this path would replace, if there is one.
    pub fn replaced(&self, path: &Path) -> Result<Option<String>> {
        let Ok(found) = fs::symlink_metadata(path) else {
            return Ok(None);
        };
        let name = self.name_of(path);
        let text = found.is_file().then(|| self.read(path)).transpose()?;
        let text = text.filter(|text| !name.ends_with(".toml") || is_scenario(text));
        text.map(Some).ok_or_else(|| {
            let message = format!("`{name}` is in the way, and is no rule or scenario file");
            Diagnostic::error(message).hint("choose another name").into()
        })
    }

    pub fn stamps(&self, paths: impl IntoIterator<Item = PathBuf>) -> Stamps {
        paths.into_iter().map(|path| (self.name_of(&path), self.stamp(&path))).collect()
    }

    /// A file that is missing, or is not one that the workbench reads, has the empty stamp.
    pub fn stamp(&self, path: &Path) -> String {
        let found = match &*scenario::ending(path) {
            "rules" | "toml" | "csv" | "tsv" => self.read(path).ok().map(|text| stamp(&text)),
            _ => self.files().bytes(path, SHEET_BYTES).ok().map(|bytes| stamp(&bytes)),
        };
        found.unwrap_or_default()
    }

    fn failed(&self, path: &Path, error: io::Error) -> Error {
        let failed = Diagnostic::error(format!("could not write `{}`: {error}", self.name_of(path)));
        Error::system(failed.hint("check that you may change it and its folder, and that the disk has room"))
    }

    /// Gives the name of a file that has these bytes. It is numbered if another file has the name.
    pub fn add(&self, stem: &str, ending: &str, bytes: &[u8]) -> Result<String> {
        let numbered = (2..).map(|number: usize| format!("{stem}-{number}.{ending}"));
        let is_free = |name: &String| fs::symlink_metadata(self.0.join(name)).is_err();
        let is_same =
            |name: &String| self.files().bytes(&self.0.join(name), SHEET_BYTES).is_ok_and(|old| old == bytes);
        let name = [format!("{stem}.{ending}")]
            .into_iter()
            .chain(numbered)
            .find(|name| is_free(name) || is_same(name));
        let name = name.expect("some number is free");
        if is_free(&name) {
            let path = self.find(&name)?;
            let written = filled(&path, bytes).and_then(|file| Ok(file.persist_noclobber(&path)?));
            written.map_err(|error| self.failed(&path, error))?;
        }
        Ok(name)
    }

    /// Replaces no file until all are written out, so that a full disk leaves them as they were.
    pub fn write(&self, files: &[(&Path, &str)]) -> Result<()> {
        let failed = |path: &Path, error| self.failed(path, error);
        let mut staged = Vec::new();
        for &(path, text) in files {
            confine(path, &self.0)?;
            staged.push((path, stage(path, text).map_err(|error| failed(path, error))?));
        }
        staged
            .into_iter()
            .try_for_each(|(path, file)| file.persist(path).map(drop).map_err(|why| failed(path, why.error)))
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

/// The same for a text, which takes the line ends and byte-order mark of what is there.
fn stage(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut text = text.to_owned();
    if path.exists() {
        let old = fs::read(path)?;
        if old.windows(2).any(|pair| pair == b"\r\n") {
            text = text.replace('\n', "\r\n");
        }
        if old.starts_with("\u{feff}".as_bytes()) {
            text.insert(0, '\u{feff}');
        }
    }
    filled(path, text.as_bytes())
}

pub fn stamp(contents: &(impl Hash + ?Sized)) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(contents))
}

/// Other programs keep TOML files too. A scenario, sound or not, has a line that names its rule.
fn is_scenario(text: &str) -> bool {
    let mut keys = text.lines().filter_map(|line| line.split_once('='));
    keys.any(|(key, _)| key.trim().trim_matches(['"', '\'']) == "rule")
}
