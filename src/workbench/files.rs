//! The workbench's folder. The rest of the workbench reaches it only through this, or a draft's files.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::picking::EXAMPLES;
use crate::error::{Diagnostic, Error, Result, brief};
use crate::files::{Files, HELD, ReadError, decoded, has_extension, is_held};
use crate::lang::{self, bundled};
use crate::limits::{FILE_BYTES, SHEET_BYTES};
use crate::report::figures::words;
use crate::scenario;
use crate::scenario::{Draft, first_free, is_style_file};
use crate::source::Span;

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

/// Where the folder's files are kept: on disk, or in the browser.
pub trait Store: Send + Sync {
    /// Those inside the folder, and no others.
    fn files(&self) -> Arc<dyn Files>;

    /// Refuses a path that leads out of the folder by a link.
    fn confine(&self, path: &Path) -> Result<(), Diagnostic>;

    /// The files to offer.
    fn paths(&self) -> Vec<PathBuf>;

    /// Whether what has this path is an ordinary file, if anything has it.
    fn is_file(&self, path: &Path) -> Option<bool>;

    /// Replaces nothing.
    fn add(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Replaces no file until all are written out, so that a full disk leaves them as they were.
    fn replace<'p>(&self, files: &[(&'p Path, String)]) -> Result<(), (&'p Path, io::Error)>;
}

/// The folder's path, past any links, and its files.
#[derive(Clone)]
pub struct Root(pub PathBuf, pub Arc<dyn Store>);

/// For each file's name, a hash of its text, which changes when the file does.
pub type Stamps = IndexMap<String, String>;

impl Root {
    pub fn files(&self) -> Arc<dyn Files> {
        Arc::new(Fenced(self.1.files()))
    }

    /// Where a file that the page names is, if that is inside the folder.
    pub fn find(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Diagnostic::error(format!("`{}` is outside the workbench's folder", brief(name)))
                .hint("copy it into that folder, or serve the folder that holds it"));
        }
        let path = self.0.join(name);
        self.1.confine(&path)?;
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

    /// The files that the workbench reads.
    fn search(&self) -> Vec<String> {
        let is_read = |(name, path): &(String, PathBuf)| {
            (has_extension(name, "rules") || is_material(path)) && self.find(name).is_ok()
                || name.ends_with(".toml")
                    && self
                        .read(path)
                        .is_ok_and(|text| is_scenario(&text) || is_style_file(&*self.files(), path))
        };
        let named = self.1.paths().into_iter().map(|path| (self.name_of(&path), path));
        named.filter(is_read).map(|(name, _)| name).collect()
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
        let Some(is_file) = self.1.is_file(path) else {
            return Ok(None);
        };
        let name = self.name_of(path);
        let text = is_file.then(|| self.read(path)).transpose()?;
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
        if is_held(&error) {
            let held = Diagnostic::error(format!("`{}` {HELD}", self.name_of(path)));
            return Error::system(held.hint("close it there, and try again"));
        }
        let failed = Diagnostic::error(format!("could not write `{}`: {error}", self.name_of(path)));
        Error::system(failed.hint("check that you may change it and its folder, and that the disk has room"))
    }

    /// Gives the name of a file that has these bytes. It is numbered if another file has the name.
    pub fn add(&self, stem: &str, ending: &str, bytes: &[u8]) -> Result<String> {
        let is_free = |name: &String| self.1.is_file(&self.0.join(name)).is_none();
        let is_same =
            |name: &String| self.files().bytes(&self.0.join(name), SHEET_BYTES).is_ok_and(|old| old == bytes);
        let name = first_free(stem, &format!(".{ending}"), |name| is_free(name) || is_same(name));
        if is_free(&name) {
            let path = self.find(&name)?;
            self.1.add(&path, bytes).map_err(|error| self.failed(&path, error))?;
        }
        Ok(name)
    }

    /// Writes all the texts or none. Each takes the line ends of what is there, and a byte-order mark if that has one.
    pub fn write(&self, files: &[(&Path, &str)]) -> Result<()> {
        let mut texts = Vec::new();
        for &(path, text) in files {
            self.1.confine(path)?;
            let old = self.files().bytes(path, FILE_BYTES).unwrap_or_default();
            let mark = if encoding_rs::Encoding::for_bom(&old).is_some() { "\u{feff}" } else { "" };
            let end = if decoded(&old).is_some_and(|old| old.contains("\r\n")) { "\r\n" } else { "\n" };
            texts.push((path, format!("{mark}{}", text.replace('\n', end))));
        }
        self.1.replace(&texts).map_err(|(path, error)| self.failed(path, error))
    }
}

pub fn stamp(contents: &(impl Hash + ?Sized)) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(contents))
}

/// Other programs keep TOML files too. A scenario, sound or not, has a line that names its rule.
fn is_scenario(text: &str) -> bool {
    let mut keys = text.lines().filter_map(|line| line.split_once('='));
    keys.any(|(key, _)| key.trim().trim_matches(['"', '\'']) == "rule")
}
