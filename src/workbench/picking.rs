//! The rule or scenario that the page picked, and the house rule that lies beside it.

use std::path::Path;

use super::files::{Root, SHEETS};
use crate::error::{Diagnostic, Result, brief};
use crate::files::has_extension;
use crate::lang::bundled;
use crate::scenario::{Cases, Draft, ending};
use crate::source::Span;

/// The source that has no rule until one is typed, and what it starts with.
pub const NEW: &str = "new";
const STARTER: &str = "4d6kh3\n3d6\n";
/// The folder of bundled rules that open as if they had been typed.
pub const EXAMPLES: &str = "examples";

/// The variant that the editor holds.
pub const HOUSE: &str = "house";

/// The variant that the editor holds.
pub struct House {
    pub index: usize,
    /// As the scenario names it.
    pub file: String,
    pub text: String,
}

pub fn typed(text: impl Into<String>) -> Span {
    Span::typed("the workbench", text)
}

/// The rule or scenario that was picked, as it is on disk.
pub fn picked(root: &Root, source: &str) -> Result<Draft> {
    let draft = if source.ends_with(".toml") {
        root.scenario(source)?
    } else {
        let names = bundled::rules().into_iter().map(|rule| rule.name);
        let example = source.strip_prefix(EXAMPLES).and_then(|name| {
            let is_it =
                |it: &bundled::BundledFile| it.folder == EXAMPLES && name.strip_prefix('/') == Some(it.name);
            bundled::samples().into_iter().find(is_it)
        });
        let text = example.map(|example| example.text).or((source == NEW).then_some(STARTER));
        if has_extension(source, "rules") {
            root.find(source)?;
        } else if text.is_none() && !names.clone().any(|name| name == source) {
            let unknown = Diagnostic::error(format!("`{}` is not a rule or a scenario", brief(source)));
            return Err(unknown.suggest(source, names).into());
        }
        let mut draft = Draft::new(root.files(), typed(text.unwrap_or(source)));
        draft.folder.clone_from(&root.0);
        draft
    };
    check_cases(&draft)?;
    Ok(draft)
}

pub fn check_cases(draft: &Draft) -> Result<(), Diagnostic> {
    match &draft.cases {
        Cases::File(path) if !SHEETS.contains(&&*ending(Path::new(path.text()))) => {
            let refused =
                Diagnostic::error("the workbench reads cases only from a .csv, .tsv, .xlsx or .ods file");
            Err(refused.at(path).hint("save the sheet as one of those, and name that file"))
        }
        _ => Ok(()),
    }
}

/// The first line that is not blank or a comment.
pub fn first_line(rule: &str) -> Option<&str> {
    rule.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))
}

pub fn has_extends(rule: &str) -> bool {
    let rest = first_line(rule).and_then(|line| line.strip_prefix("extends"));
    rest.is_some_and(|rest| rest.starts_with([' ', '\t', '"']))
}

/// A house rule that lies beside the scenario, as the workbench saves one and `sortilege new` writes one.
pub fn house_of(root: &Root, draft: &Draft) -> Option<House> {
    let namesake = format!("{}.rules", draft.path.as_ref()?.file_stem()?.display());
    draft.variants.iter().enumerate().find_map(|(index, variant)| {
        let file = variant.rule.as_ref()?.text();
        let beside = has_extension(file, "rules") && !file.contains(['/', '\\']);
        if !(beside
            && draft.sets_as_base(variant)
            && variant.with.is_none()
            && (variant.name.text() == HOUSE || file == namesake))
        {
            return None;
        }
        let text = root.read(&draft.folder.join(file)).ok()?;
        has_extends(&text).then(|| House { index, file: file.into(), text })
    })
}

/// Whether some rule of the scenario, other than the editor's, is read from this file.
pub fn is_needed(root: &Root, draft: &Draft, file: &str) -> bool {
    let file = draft.folder.join(file);
    if !draft.files.has(&file) {
        return false;
    }
    let mut others = draft.clone();
    if let Some(house) = house_of(root, draft) {
        others.variants.remove(house.index);
    }
    others.paths().iter().any(|used| draft.files.identity(used) == draft.files.identity(&file))
}
