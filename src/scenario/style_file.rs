//! A style that several scenarios share: a TOML file of the keys of `[style]`, which `from` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::read::{HEADINGS, setting};
use super::spelling::PLAIN_KEYS;
use super::syntax::{self, Node, TomlTable};
use super::{Draft, Setting, Style, style};
use crate::error::{Diagnostic, Result};
use crate::files::{Files, has_extension};
use crate::mistakes::Mistakes;
use crate::source::Span;

/// A key of a style, with the folder that a path in it starts from.
pub struct Placed {
    pub setting: Setting,
    pub folder: PathBuf,
}

/// Whether this file holds a style and no scenario.
pub fn is_style_file(files: &dyn Files, path: &Path) -> bool {
    files.text(path).is_ok_and(|source| syntax::parse(&source).is_ok_and(|table| is_style(&table)))
}

pub(super) fn is_style(table: &TomlTable) -> bool {
    let keys = || table.iter().map(|(key, _)| key.text());
    keys().any(|key| key == "style" || style::KEYS.contains(&key))
        && !keys().any(|key| key != "style" && (HEADINGS.contains(&key) || PLAIN_KEYS.contains(&key)))
}

impl Style {
    /// A style file on its own, and any warnings.
    pub fn read(files: Arc<dyn Files>, path: &Path) -> Result<(Self, Vec<Diagnostic>)> {
        let typed = |text: &str| Span::typed("", text);
        let from = Setting { name: typed("from"), values: vec![typed(&path.to_string_lossy())] };
        let mut mistakes = Mistakes::default();
        let style = Self::default().with(&[from], &Draft::new(files, typed("")), &mut mistakes)?;
        Ok((style, mistakes.finish()?))
    }
}

impl Draft {
    /// These keys, after those of the file that their `from` names, so that the later ones win.
    pub(super) fn with_shared(&self, own: &[Setting], mistakes: &mut Mistakes) -> Result<Vec<Placed>> {
        let (mut all, mut seen) = (Vec::new(), Vec::new());
        let mut next = Some((own.to_vec(), self.folder.clone()));
        while let Some((settings, folder)) = next.take() {
            if let Some(from) = settings.iter().find(|setting| setting.name.text() == "from")
                && let Some(typed) = mistakes.take(from.single())?
            {
                let path = folder.join(typed.text());
                let shared = self.shared(typed, &path, &mut seen, mistakes);
                let folder = path.parent().unwrap_or(&folder).to_owned();
                next = mistakes.take(shared)?.map(|settings| (settings, folder));
            }
            all.splice(..0, settings.into_iter().map(|setting| Placed { setting, folder: folder.clone() }));
        }
        Ok(all)
    }

    fn shared(
        &self,
        typed: &Span,
        path: &Path,
        seen: &mut Vec<PathBuf>,
        mistakes: &mut Mistakes,
    ) -> Result<Vec<Setting>> {
        let refuse = |why: &str, hint: &str| Err(Diagnostic::about(typed, why).hint(hint).into());
        if !has_extension(path, "toml") {
            return refuse("is not a style file", "give the path of a .toml file, as in \"house.toml\"");
        }
        let identity = self.files.identity(path);
        if seen.contains(&identity) {
            return refuse("leads back to a style that builds on it", "take out this `from`");
        }
        seen.push(identity);
        let table = syntax::parse(&self.files.text(path).map_err(|mistake| mistake.at(typed))?)?;
        if table.iter().any(|(key, _)| ["rule", "variants"].contains(&key.text())) {
            let hint = "move its `[style]` to a file of its own, and name that in both scenarios";
            return refuse("is a scenario, not a style", hint);
        }
        let mut settings = Vec::new();
        for entry in &table {
            // The keys may have been copied from a scenario with their heading.
            let entries = match entry {
                (key, Node::Table(inner)) if key.text() == "style" => inner,
                _ => std::slice::from_ref(entry),
            };
            for (key, node) in entries {
                settings.extend(mistakes.take(setting(key, node))?);
            }
        }
        Ok(settings)
    }

    /// The files that these keys name, in the scenario's style, a chart's or a table's, mistakes or none.
    pub(super) fn style_paths(&self, keys: &[&str]) -> Vec<PathBuf> {
        let gathered =
            |own: &Vec<Setting>| self.with_shared(own, &mut Mistakes::default()).unwrap_or_default();
        let all = self.displays().chain([&self.style]).flat_map(gathered);
        let named = all.filter(|placed| keys.contains(&placed.setting.name.text()));
        named.filter_map(|placed| Some(placed.folder.join(placed.setting.single().ok()?.text()))).collect()
    }

    /// The font files of all its styles.
    pub fn fonts(&self) -> Vec<PathBuf> {
        self.style_paths(&style::FONT_KEYS)
    }
}
