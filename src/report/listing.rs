//! A table for people to read: its figures are already rounded and spelt out.

use std::ops::Range;

use serde::Serialize;

use super::emphasis::Emphasised;
use crate::balance::Verdict;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Listing {
    /// May be empty, as may the note.
    pub title: String,
    /// Small print to go under it.
    pub note: String,
    /// The user's own words, where the note starts with them.
    #[serde(skip)]
    pub caption: Emphasised,
    /// What the headers after the labels are values of.
    pub over: Option<String>,
    pub header: Vec<String>,
    /// How many of the first columns say what a row is. They repeat when the table is split.
    pub labels: usize,
    /// For each column, whether it holds figures, which are set to the right.
    pub figures: Vec<bool>,
    pub rows: Vec<Vec<String>>,
    /// The rows that call for attention.
    pub flagged: Vec<usize>,
    /// One for each row, if the last column gives its verdict.
    #[serde(skip)]
    pub verdicts: Vec<Verdict>,
}

impl Listing {
    /// One with no rows yet. Each column is its header and whether it holds figures, and the first says what a row is.
    pub fn new(title: impl Into<String>, columns: &[(&str, bool)]) -> Self {
        Self {
            title: title.into(),
            header: columns.iter().map(|&(header, _)| header.into()).collect(),
            figures: columns.iter().map(|&(_, figures)| figures).collect(),
            labels: 1,
            ..Self::default()
        }
    }

    pub fn emphasised_note(&self) -> Emphasised {
        self.caption.opening(&self.note)
    }

    /// Without the columns that have nothing in them.
    pub fn compact(mut self) -> Self {
        for column in (self.labels..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.header.remove(column);
                self.figures.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }
}

/// Cuts a table's columns into runs that each fit the page, or else are one column.
pub fn parts(columns: Range<usize>, fits: impl Fn(Range<usize>) -> bool) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), columns.start);
    for column in columns.clone().skip(1) {
        if !fits(start..column + 1) {
            parts.push(std::mem::replace(&mut start, column)..column);
        }
    }
    parts.push(start..columns.end);
    parts
}
