//! A view as files that stand by themselves, for a link to hold.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::cautions::drop_outdated_words;
use super::files::{FONTS, Root};
use super::picking::picked;
use super::saving::{rule_of, whole};
use super::view::View;
use crate::error::Result;
use crate::limits::SHEET_BYTES;
use crate::scenario::ending;

/// The scenario that Save would write, and all that it reads but fonts, which are large and are licensed.
pub fn share(root: &Root, view: &View) -> Result<Value> {
    let (original, edited) = (picked(root, &view.source)?, view.edited(root)?);
    let (mut texts, mut draft, _) = whole(root, view, &original, &edited)?;
    // The reader cannot know that a title is about other settings.
    drop_outdated_words(root, view, &mut draft)?;
    let scenario = texts.last_mut().expect("the scenario comes last");
    scenario.1 = draft.to_toml();

    let name = |path: &_| root.name_of(&draft.files.identity(path));
    let open = name(&draft.folder.join(&scenario.0));
    let mut files = Map::new();
    for path in draft.paths() {
        if draft.path.as_ref() != Some(&path)
            && !FONTS.contains(&&*ending(&path))
            && let Ok(bytes) = draft.files.bytes(&path, SHEET_BYTES)
        {
            let content = String::from_utf8(bytes).map_or_else(
                |other| json!({ "base64": BASE64_STANDARD.encode(other.as_bytes()) }),
                Value::from,
            );
            files.insert(name(&path), content);
        }
    }
    for (file, text) in rule_of(view, &original, &edited).into_iter().chain(texts) {
        files.insert(name(&draft.folder.join(file)), text.into());
    }
    Ok(json!({ "files": files, "open": open, "fonts": !draft.fonts().is_empty() }))
}
