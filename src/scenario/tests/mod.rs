mod charts;
mod meaning;
mod mistakes;
mod mutations;
mod schema;
mod spreadsheets;
mod styles;
mod workbooks;

use std::path::Path;
use std::sync::Arc;

use super::{Draft, OptionsDraft, Scenario};
use crate::error::Result;
use crate::files::Memory;

/// Reads a scenario, held as `study.toml` beside other files.
fn draft_with(text: impl Into<Vec<u8>>, files: &[(&str, &[u8])]) -> Result<Draft> {
    let others = files.iter().fold(Memory::default(), |memory, &(path, bytes)| memory.with(path, bytes));
    Draft::read(Arc::new(others.with("study.toml", text)), Path::new("study.toml"))
}

pub fn draft(text: &str) -> Result<Draft> {
    draft_with(text, &[])
}

pub fn check_with(text: &str, files: &[(&str, &[u8])]) -> Result<Scenario> {
    draft_with(text, files)?.check(&OptionsDraft::default())
}

#[track_caller]
pub fn checked(text: &str) -> Scenario {
    check_with(text, &[]).unwrap()
}

/// One parameter's value in each cell, with spaces between.
fn settings(scenario: &Scenario, name: &str) -> String {
    let value = |cell| scenario.setting(cell, name).map_or("-".into(), |value| value.to_string());
    (0..scenario.cells.len()).map(value).collect::<Vec<_>>().join(" ")
}

/// The warnings and notes, as a terminal shows them.
fn remarks(scenario: &Scenario) -> String {
    scenario.warnings.iter().map(|remark| remark.render(false) + "\n").collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_refused(result: Result<Scenario>, parts: &[&str]) {
    let message = result.map(|scenario| scenario.cells.len()).expect_err(parts[0]).to_string();
    assert_has(&message, parts);
}
