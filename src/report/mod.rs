//! All that a run writes: tables, charts, documents, and the folder that holds them.

pub mod book_table;
pub mod chart;
pub mod emphasis;
pub mod figures;
pub mod font;
pub mod grid;
pub mod markdown;
#[cfg(not(target_family = "wasm"))]
pub mod moved;
pub mod strategy;

mod about;
mod answer;
mod cases;
mod contents;
mod csv;
mod data;
mod findings;
#[cfg(not(target_family = "wasm"))]
mod folder;
mod impact;
mod listing;
#[cfg(not(target_family = "wasm"))]
mod parquet;
mod pdf;
mod record;
mod table;
mod tables;
mod typefaces;
mod workbook;
#[cfg(not(target_family = "wasm"))]
mod write;

pub use about::{SHARES, covered, introduced, method, wanted};
pub use answer::{Pivot, extent};
pub use cases::Added;
pub use contents::{Extras, document};
pub use data::{differences, distributions, keyed, keyed_row, summary, targets, with_interval};
pub use findings::{describe_cell, findings};
#[cfg(not(target_family = "wasm"))]
pub use folder::{Folder, Index, check_writable, failed, replace_file, stored};
pub use impact::{Impact, Ranking};
pub use listing::{Listing, parts};
pub use table::{Column, Field, FieldType, Row, RowSource, Table};
pub use tables::{grid_csv, listings, text_csv};
#[cfg(not(target_family = "wasm"))]
pub use write::write;

/// A user's notes as paragraphs. A blank line parts two, and so does a line that starts like a list's item.
fn paragraphs(notes: &str) -> Vec<String> {
    let mut paragraphs = vec![String::new()];
    for line in notes.lines().map(str::trim) {
        let after_number = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let numbered = after_number.len() < line.len() && after_number.starts_with(". ");
        let item = numbered || ["- ", "* ", "• "].iter().any(|mark| line.starts_with(mark));
        match paragraphs.last_mut() {
            Some(last) if !(line.is_empty() || item || last.is_empty()) => last.extend([" ", line]),
            _ => paragraphs.push(line.into()),
        }
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}
