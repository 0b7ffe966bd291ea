//! What a spreadsheet holds, for a front end that helps to match its columns.

use std::io::Cursor;

use calamine::{Ods, Reader, SheetType, Xlsx};

use super::{Sheet, Wanted, ending, headers};
use crate::error::Result;
use crate::limits::SHEET_BYTES;
use crate::mistakes::Mistakes;
use crate::scenario::Draft;
use crate::scenario::rules::Rules;
use crate::source::Span;

#[derive(Default)]
pub struct Outline {
    /// Empty for a CSV file.
    pub tabs: Vec<String>,
    /// The one that is read.
    pub tab: Option<String>,
    /// Each header, with the first entries under it. Empty if the headers cannot be found.
    pub columns: Vec<(String, Vec<String>)>,
}

impl Draft {
    /// `file` is a spreadsheet, as `cases` would name it.
    pub fn outline(&self, file: &Span) -> Result<Outline> {
        let mistakes = &mut Mistakes::default();
        let wanted = Wanted::new(self, &Rules::load(self, mistakes)?);
        let sheet = Sheet::read(self, file, &wanted, mistakes)?;
        let (header_row, rows) = headers::find(&sheet, &wanted, mistakes).unwrap_or((0, Vec::new()));
        let columns =
            rows.first().into_iter().flat_map(|_| sheet.filled(header_row)).map(|(column, header)| {
                let entries = rows.iter().filter_map(|&row| sheet.cell(row, column)).take(3);
                (header.text().into(), entries.map(|entry| entry.text().into()).collect())
            });
        let tabs = sheet.tab().and_then(|_| self.tabs(file)).unwrap_or_default();
        Ok(Outline { tabs, tab: sheet.tab().map(Into::into), columns: columns.collect() })
    }

    /// Only for a workbook that has been read, and so is within the limits.
    fn tabs(&self, file: &Span) -> Option<Vec<String>> {
        let path = self.folder.join(file.text());
        let bytes = Cursor::new(self.files.bytes(&path, SHEET_BYTES).ok()?);
        let tabs = match &*ending(&path) {
            "ods" => Ods::new(bytes).ok()?.sheets_metadata().to_vec(),
            _ => Xlsx::new(bytes).ok()?.sheets_metadata().to_vec(),
        };
        Some(tabs.into_iter().filter(|tab| tab.typ == SheetType::WorkSheet).map(|tab| tab.name).collect())
    }
}
