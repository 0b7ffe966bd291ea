//! The stems that name a scenario's results.

use std::collections::HashSet;
use std::path::Path;

use crate::error::{Diagnostic, brief};

/// Room for what is added to a stem, within the 255 bytes that a file's name may have.
const STEM_BYTES: usize = 120;

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Refuses a stem that is a path, or that some system cannot name a file.
pub fn check_stem(stem: &str) -> Result<(), Diagnostic> {
    let refuse = |why: &str, hint: &str| {
        Err(Diagnostic::error(format!("`{}` cannot name a file: {why}", brief(stem))).hint(hint))
    };
    let plain = "use letters, digits, `-` and `_`, as in `odds-by-level`";
    let device = stem.split('.').next().unwrap_or_default().to_lowercase();
    let port = device.strip_prefix("com").or(device.strip_prefix("lpt"));
    let is_port = port.is_some_and(|number| matches!(number.as_bytes(), [b'1'..=b'9']));
    if stem.contains(['/', '\\']) || stem == ".." {
        refuse("it is a path", plain)
    } else if stem.is_empty() || stem.starts_with(['.', ' ']) || stem.ends_with(['.', ' ']) {
        refuse("it is empty, or has a dot or a space at one end", plain)
    } else if stem.contains(|c: char| c.is_control() || "<>:\"|?*".contains(c)) {
        refuse("some systems forbid a character in it", plain)
    } else if is_port || ["con", "prn", "aux", "nul"].contains(&device.as_str()) {
        refuse("Windows keeps it for a device", "add a word to it")
    } else if stem.len() > STEM_BYTES {
        refuse(&format!("it is longer than {STEM_BYTES} bytes, the limit"), "shorten it")
    } else {
        Ok(())
    }
}

/// Numbers a stem if it is taken, and takes it. Many disks ignore letter case.
pub fn free_stem(stem: &mut String, taken: &mut HashSet<String>) {
    *stem = first_free(stem, "", |stem| taken.insert(stem.to_lowercase()));
}

/// The first free one of a file's name and that with `-2`, `-3` and so on before its ending.
pub fn first_free(stem: &str, ending: &str, is_free: impl FnMut(&String) -> bool) -> String {
    let numbered = (2..).map(|number: usize| format!("{stem}-{number}{ending}"));
    [format!("{stem}{ending}")].into_iter().chain(numbered).find(is_free).expect("numbers do not run out")
}

/// The first free name of those that `named` makes from no ending, from ` (2)`, from ` (3)` and so on.
pub fn free_name(named: impl Fn(&str) -> String, is_free: impl FnMut(&String) -> bool) -> String {
    let endings = [String::new()].into_iter().chain((2..).map(|n: usize| format!(" ({n})")));
    endings.map(|ending| named(&ending)).find(is_free).expect("numbers do not run out")
}

/// A stem made from any text, such as a rule typed on the command line.
pub fn stem_from(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let stem = words.join("-");
    if stem.len() <= 40 && check_stem(&stem).is_ok() { stem } else { "odds".into() }
}
