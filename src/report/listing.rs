//! A table for people to read: its figures are already rounded and spelt out.

#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// May be empty, as may the note.
    pub title: String,
    /// Small print to go under it.
    pub note: String,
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
}
