//! A table that a scenario asks for, and its file in each format.
//!
//! [`BookTable::of`] fills one from a study, and [`BookTable::file`] gives its bytes.

mod html;
mod latex;

use itertools::Itertools;

use super::chart::caption::with_full_stop;
use super::emphasis::Emphasised;
use super::figures::words;
use super::font::Font;
use super::grid::Entry;
use super::tables::{corner, text_csv};
use super::{Listing, markdown, pdf};
use crate::error::{Diagnostic, Result};
use crate::lang::Value;
use crate::scenario::{Style, TableFormat};

#[derive(Clone, Debug)]
pub struct BookTable {
    /// The name of its files without the extension.
    pub stem: String,
    /// May be empty.
    pub title: String,
    /// Its title, or the usual one if that is empty.
    pub name_in_report: String,
    /// Of the columns that say what a row is. There is at least one.
    pub heads: Vec<String>,
    /// What the other columns are values of.
    pub over: Option<String>,
    pub columns: Vec<Value>,
    pub rows: Vec<BookRow>,
    /// The user's own words, to go under it.
    pub caption: Emphasised,
    /// The small print: how its figures were found.
    pub method: String,
    pub formats: Vec<TableFormat>,
    pub style: Style,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct BookRow {
    /// One for each head.
    pub labels: Vec<Value>,
    /// One for each column.
    pub entries: Vec<Entry>,
}

impl BookTable {
    /// Its words and figures, as they go on the page.
    pub fn listing(&self) -> Listing {
        self.listed(&self.title, self.style.small_print)
    }

    /// The same with a title and the small print, whatever its style.
    pub fn in_report(&self) -> Listing {
        self.listed(&self.name_in_report, true)
    }

    fn listed(&self, title: &str, small_print: bool) -> Listing {
        let row = |row: &BookRow| {
            row.labels.iter().map(words::value).chain(row.entries.iter().map(Entry::shown)).collect()
        };
        let (labels, caption) = (self.heads.len(), &self.caption.plain);
        Listing {
            title: title.into(),
            note: match small_print {
                true => format!("{} {}", with_full_stop(caption.into()), self.method).trim().into(),
                false => caption.into(),
            },
            caption: self.caption.clone(),
            over: self.over.clone(),
            header: self.heads.iter().cloned().chain(self.columns.iter().map(words::value)).collect(),
            labels,
            figures: (0..labels + self.columns.len()).map(|column| column >= labels).collect(),
            rows: self.rows.iter().map(row).collect(),
            ..Listing::default()
        }
    }

    pub fn file(&self, format: TableFormat) -> Result<Vec<u8>> {
        Ok(match format {
            TableFormat::Markdown => self.markdown().into_bytes(),
            TableFormat::Csv => self.csv(),
            TableFormat::Html => html::table(&self.listing()).into_bytes(),
            TableFormat::Latex => latex::table(&self.listing()).into_bytes(),
            TableFormat::Pdf => pdf::to_place(self)?,
        })
    }

    /// Its title is no heading, since it goes among a chapter's own.
    pub fn markdown(&self) -> String {
        let listing = self.listing();
        let note = (!listing.note.is_empty()).then(|| markdown::paragraph(&listing.emphasised_note()));
        let Listing { title, mut header, figures, rows, .. } = listing;
        self.name_both_ways(&mut header);
        let title = (!title.is_empty()).then(|| format!("**{}**\n", markdown::escape(&title)));
        title.into_iter().chain([markdown::table(&header, &figures, &rows)]).chain(note).join("\n")
    }

    fn csv(&self) -> Vec<u8> {
        let mut header =
            self.heads.iter().cloned().chain(self.columns.iter().map(Value::to_string)).collect_vec();
        self.name_both_ways(&mut header);
        let row = |row: &BookRow| {
            row.labels
                .iter()
                .map(Value::to_string)
                .chain(row.entries.iter().map(|entry| entry.text.plain()))
                .collect()
        };
        text_csv(&[header].into_iter().chain(self.rows.iter().map(row)).collect_vec())
    }

    fn name_both_ways(&self, header: &mut [String]) {
        let last = &mut header[self.heads.len() - 1];
        *last = corner(last, &self.over);
    }

    /// Of the characters in its PDF that its fonts lack.
    pub fn font_warnings(&self) -> Result<Vec<Diagnostic>> {
        if !self.formats.contains(&TableFormat::Pdf) {
            return Ok(Vec::new());
        }
        let (font, listing) = (Font::of(&self.style)?, self.listing());
        let heads = || listing.header.iter().chain(&listing.over).chain([&listing.title]).map(String::as_str);
        let body = listing.rows.iter().flatten().chain([&listing.note]).map(String::as_str);
        let text = body.chain(heads().filter(|_| self.style.heading_font.is_none()));
        Ok(font.warning(text).into_iter().chain(font.heading_warning(heads())).collect())
    }
}
