//! What both kinds of workbook share: their size, the choice of a tab, and their cells' values.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::Path;

use calamine::{Data, SheetType, SheetVisible};
use itertools::Itertools;
use zip::ZipArchive;

use super::{Content, Filling, Sheet, ods, xlsx};
use crate::error::{Diagnostic, brief};
use crate::files::ReadError;
use crate::hint;
use crate::limits::{SHEET_BYTES, UNPACKED_BYTES, grouped};
use crate::mistakes::Mistakes;
use crate::scenario::Draft;
use crate::source::Span;

/// What stands between cells where a message shows a row.
pub const SEPARATOR: &str = " | ";

pub struct Workbook<'a> {
    pub file: String,
    pub bytes: Vec<u8>,
    /// The tab that the scenario names.
    wanted: Option<&'a Span>,
    mistakes: &'a mut Mistakes,
}

pub fn read(draft: &Draft, path: &Path, is_ods: bool, mistakes: &mut Mistakes) -> Result<Sheet, Diagnostic> {
    let file = path.display().to_string();
    let bytes = draft.files.bytes(path, SHEET_BYTES).map_err(|error| match error {
        ReadError::TooLarge => too_large(&format!("`{file}` is"), SHEET_BYTES),
        other => draft.files.explain(path, other),
    })?;
    let mut book = Workbook { file, bytes, wanted: draft.sheet.name.as_ref(), mistakes };
    book.check_unpacked()?;
    let filling = if is_ods { ods::read(&mut book) } else { xlsx::read(&mut book) }?;
    Ok(filling.finish(SEPARATOR))
}

impl Workbook<'_> {
    pub fn archive(&self) -> Result<ZipArchive<Cursor<&[u8]>>, Diagnostic> {
        ZipArchive::new(Cursor::new(&self.bytes[..])).map_err(|error| self.damaged(error))
    }

    /// Goes by the sizes that the file states, and then holds each part to its own.
    fn check_unpacked(&self) -> Result<(), Diagnostic> {
        let (mut archive, mut left) = (self.archive()?, UNPACKED_BYTES);
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(|error| self.damaged(error))?;
            let size = part.size();
            left = left.checked_sub(size).ok_or_else(|| self.unpacks_too_large())?;
            let found = io::copy(&mut part.take(size + 1), &mut io::sink());
            if found.map_err(|error| self.damaged(error))? > size {
                return Err(self.damaged("a part is larger than it claims"));
            }
        }
        Ok(())
    }

    pub fn unpacks_too_large(&self) -> Diagnostic {
        too_large(&format!("unpacked, `{}` is", self.file), UNPACKED_BYTES)
    }

    pub fn damaged(&self, why: impl Display) -> Diagnostic {
        Diagnostic::error(format!("`{}` cannot be read as a workbook", self.file))
            .hint("open it in a spreadsheet program, and save it again as .xlsx or .ods with no password")
            .hint(format!("the cause: {}", brief(&why.to_string())))
    }

    /// An empty sheet for the tab that is named, or else for the first that shows.
    pub fn choose(&mut self, tabs: &[calamine::Sheet]) -> Result<Filling, Diagnostic> {
        let tabs = tabs.iter().filter(|tab| tab.typ == SheetType::WorkSheet);
        let names = tabs.clone().map(|tab| tab.name.as_str());
        if let Some(wanted) = self.wanted {
            let plain = |name: &str| name.trim().to_lowercase();
            let found = names.clone().find(|&name| name == wanted.text());
            let found = found.or_else(|| names.clone().find(|name| plain(name) == plain(wanted.text())));
            return found.map(|name| Filling::new(&self.file, Some(name))).ok_or_else(|| {
                let message = format!("`{}` has no tab called `{}`", self.file, brief(wanted.text()));
                Diagnostic::error(message).at(wanted).suggest(wanted.text(), names)
            });
        }
        let mut shown = tabs.filter(|tab| tab.visible == SheetVisible::Visible).map(|tab| tab.name.as_str());
        let first = shown.next().or(names.clone().next()).ok_or_else(|| self.damaged("it has no tabs"))?;
        let others = names.filter(|&name| name != first).map(|name| format!("`{}`", brief(name))).join(", ");
        let filling = Filling::new(&self.file, Some(first));
        if !others.is_empty() {
            let note = Diagnostic::note(format!("cases are read from {}", filling.name));
            self.remark(
                note.hint(
                    hint::Key::SheetTab
                        .hint(format!("it also has {others}: choose one with `name` under `[sheet]`")),
                ),
            );
        }
        Ok(filling)
    }

    pub fn remark(&mut self, remark: Diagnostic) {
        // Only errors fill the list, and those are met again at the next step.
        let _ = self.mistakes.add(remark);
    }
}

/// `subject` ends in a verb.
pub fn too_large(subject: &str, limit: u64) -> Diagnostic {
    let message = format!("{subject} larger than {} MiB ({} bytes), the limit", limit >> 20, grouped(limit));
    Diagnostic::error(message).hint("copy the rows and columns that you need to a new file")
}

impl From<Data> for Content {
    fn from(data: Data) -> Self {
        match data {
            Data::Empty => Self::Blank,
            Data::String(text) => Self::Text(text.into()),
            Data::Int(number) => Self::Number(number as f64, None),
            Data::Float(number) => Self::Number(number, None),
            Data::Bool(truth) => Self::Truth(truth),
            Data::Error(error) => Self::Error(error.to_string().into()),
            Data::DateTimeIso(text) | Data::DurationIso(text) => {
                Self::Date(text.trim_end_matches("T00:00:00").into(), None)
            }
            Data::DateTime(date) => Self::Date(date_text(&date).into(), None),
        }
    }
}

fn date_text(date: &calamine::ExcelDateTime) -> String {
    // From 1900 to 9999, in days.
    if date.is_duration() || !(1.0..2_958_466.0).contains(&date.as_f64()) {
        let seconds = (date.as_f64() * 86_400.0).round() as i64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, (seconds / 60 % 60).abs(), (seconds % 60).abs());
    }
    match date.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}
