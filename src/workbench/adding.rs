//! A file that was dropped on the page, copied into the folder over nothing that is there.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::files::{FONTS, Root, SHEETS};
use super::picking::typed;
use super::view::setting;
use crate::error::{Diagnostic, Result, brief};
use crate::files::Memory;
use crate::report::font::Font;
use crate::scenario::{Draft, OptionsDraft, check_stem, ending};

const FILE_BYTES: usize = 16 << 20;
/// Room for the largest file, in base 64.
pub const REQUEST_BYTES: usize = FILE_BYTES / 2 * 3;

#[derive(Deserialize)]
pub struct AddRequest {
    name: String,
    base64: String,
}

pub fn add(root: &Root, AddRequest { name, base64, .. }: &AddRequest) -> Result<Value> {
    let refuse = |why: &str, hint: &str| Diagnostic::error(format!("`{}` {why}", brief(name))).hint(hint);
    check_stem(name)?;
    let ending = ending(Path::new(name));
    let kind = match &*ending {
        "rules" => "rule",
        ending if SHEETS.contains(&ending) => "sheet",
        ending if FONTS.contains(&ending) => "font",
        _ => {
            let hint = "save a spreadsheet as .xlsx, .ods or \"CSV UTF-8\"; a font must be .ttf or .otf";
            return Err(refuse("is no spreadsheet, font or rule that the workbench reads", hint).into());
        }
    };
    let bytes = BASE64_STANDARD.decode(base64).map_err(|_| refuse("did not arrive whole", "add it again"))?;
    if bytes.len() > FILE_BYTES {
        return Err(refuse("is larger than 16 MiB, the limit", "copy it into the folder yourself").into());
    }
    // What cannot be read would only litter the folder.
    let mut draft = Draft::new(Arc::new(Memory::default().with(name, &*bytes)), typed("d6"));
    match kind {
        "rule" => drop(draft.files.text(Path::new(name))?),
        "sheet" => drop(draft.outline(&typed(name))?),
        _ => {
            draft.style.push(setting("font", &[name]));
            Font::of(&draft.check(&OptionsDraft::default())?.style)?;
        }
    }
    let stem = &name[..name.rfind('.').unwrap_or_default()];
    Ok(json!({ "name": root.add(stem, &ending, &bytes)?, "kind": kind }))
}
