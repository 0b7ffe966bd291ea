//! Tables as CSV and Parquet, written through polars a batch of rows at a time.

use std::borrow::Cow;
use std::io::{self, Write};

use polars::io::{csv, parquet};
use polars::prelude::{
    CsvWriter, DataFrame, IntoColumn, NamedFrom, ParquetWriter, PolarsError, SerWriter, Series,
};

use super::table::{Column, Field, Holds};

pub struct Csv<'a, W: Write> {
    columns: &'a [Column],
    writer: csv::write::BatchedWriter<W>,
}

impl<'a, W: Write> Csv<'a, W> {
    /// Writes the header.
    pub fn start(columns: &'a [Column], out: W) -> io::Result<Self> {
        let empty = frame(columns, &[], shield)?;
        let mut writer = CsvWriter::new(out).n_threads(1).batched(empty.schema()).map_err(io_error)?;
        writer.write_batch(&empty).map_err(io_error)?;
        Ok(Self { columns, writer })
    }

    pub fn add(&mut self, rows: &[Vec<Field>]) -> io::Result<()> {
        self.writer.write_batch(&frame(self.columns, rows, shield)?).map_err(io_error)
    }
}

pub struct Parquet<'a, W: Write> {
    columns: &'a [Column],
    writer: parquet::write::BatchedWriter<W>,
}

impl<'a, W: Write> Parquet<'a, W> {
    pub fn start(columns: &'a [Column], out: W) -> io::Result<Self> {
        let empty = frame(columns, &[], |text| text.into())?;
        let writer = ParquetWriter::new(out).set_parallel(false).batched(empty.schema()).map_err(io_error)?;
        Ok(Self { columns, writer })
    }

    /// Writes one row group.
    pub fn add(&mut self, rows: &[Vec<Field>]) -> io::Result<()> {
        self.writer.write_batch(&frame(self.columns, rows, |text| text.into())?).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.finish().map(drop).map_err(io_error)
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub fn shield(text: &str) -> Cow<'_, str> {
    if needs_shield(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`shield`].
pub fn unshield(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_shield(rest)).unwrap_or(text)
}

fn needs_shield(text: &str) -> bool {
    let negative = text.strip_prefix('-').is_some_and(|digits| {
        let digits = digits.trim_end_matches('%');
        digits.starts_with(|first: char| first.is_ascii_digit()) && digits.parse::<f64>().is_ok()
    });
    // Looking past apostrophes keeps `=x` and `'=x` apart once both are shielded.
    !negative && text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

fn frame(columns: &[Column], rows: &[Vec<Field>], spell: fn(&str) -> Cow<str>) -> io::Result<DataFrame> {
    let series = columns.iter().enumerate().map(|(place, column)| {
        let name = spell(&column.name).as_ref().into();
        let fields = rows.iter().map(|row| &row[place]);
        let misfit = |field: &Field| unreachable!("{field:?} in {column:?}");
        match column.holds {
            Holds::Whole => Series::new(
                name,
                gather(fields, |field| match field {
                    Field::Whole(whole) => *whole,
                    other => misfit(other),
                }),
            ),
            Holds::Real => Series::new(
                name,
                gather(fields, |field| match field {
                    Field::Real(real) => *real,
                    Field::Whole(whole) => *whole as f64,
                    other => misfit(other) as f64,
                }),
            ),
            Holds::Truth => Series::new(name, gather(fields, |field| *field == Field::Truth(true))),
            Holds::Text => Series::new(
                name,
                gather(fields, |field| match field {
                    Field::Text(text) => spell(text),
                    other => other.to_string().into(),
                }),
            ),
        }
    });
    DataFrame::new(rows.len(), series.map(Series::into_column).collect()).map_err(io_error)
}

fn gather<'f, T>(fields: impl Iterator<Item = &'f Field>, read: impl Fn(&'f Field) -> T) -> Vec<Option<T>> {
    fields.map(|field| (*field != Field::Empty).then(|| read(field))).collect()
}

/// Keeps the kind of a failed write, by which callers know a closed pipe or a full disk.
fn io_error(error: PolarsError) -> io::Error {
    match error {
        PolarsError::IO { error, .. } => io::Error::new(error.kind(), error.to_string()),
        other => io::Error::other(other.to_string()),
    }
}
