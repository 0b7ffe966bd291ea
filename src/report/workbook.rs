//! `tables.xlsx`: a sheet for each table and each chart, with real numbers that show as its table does.

use std::collections::HashSet;

use rust_xlsxwriter::{
    Color, ConditionalFormat2ColorScale, ConditionalFormat3ColorScale, ConditionalFormatType, DocProperties,
    ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

use super::about;
use super::book_table::BookTable;
use super::chart::{Chart, Colour, Palette};
use super::contents::Contents;
use super::figures::{Numeral, words};
use super::font::tidy;
use super::grid::{Entry, Grid};
use super::tables::{SHARE_HEADING, has_shares};
use crate::error::{Diagnostic, Error, Result};
use crate::lang::Value;
use crate::limits::grouped;
use crate::scenario::free_name;

/// The format's own limits. Lengths are in UTF-16 units.
const SHEET_ROWS: usize = 1_048_576;
pub const SHEET_COLUMNS: usize = 16_384;
const NAME_LENGTH: usize = 31;
pub const TEXT_LENGTH: usize = 32_767;

/// Above it stand the title, the subject and what the columns are values of.
const HEADER_ROW: u32 = 3;
const ABOUT: &str = "About";

pub fn workbook(contents: &Contents) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
    let mut warnings = Vec::new();
    let bytes = make("tables.xlsx", |book| build(book, contents, &mut warnings))?;
    Ok((bytes, warnings))
}

/// The bytes of a workbook that `fill` has filled.
pub fn make(file: &str, fill: impl FnOnce(&mut Workbook) -> Result<(), XlsxError>) -> Result<Vec<u8>> {
    let mut book = Workbook::new();
    let made = properties().and_then(|properties| fill(book.set_properties(&properties)));
    (made.and_then(|()| book.save_to_buffer()))
        .map_err(|error| Error::system(Diagnostic::error(format!("could not make `{file}`: {error}"))))
}

/// With a fixed date, the same results give the same file.
fn properties() -> Result<DocProperties, XlsxError> {
    Ok(DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?))
}

fn build(book: &mut Workbook, contents: &Contents, warnings: &mut Vec<Diagnostic>) -> Result<(), XlsxError> {
    let title = contents.study.scenario.heading();
    book.set_properties(&properties()?.set_title(cut(title, 255)));

    let mut about = Worksheet::new();
    about.set_name(ABOUT)?.set_column_width(0, 34)?.set_screen_gridlines(false);
    put(&mut about, 0, 0, title, &title_format())?;
    put(&mut about, 1, 0, &about::method(contents.study), &Format::new())?;

    // Excel keeps "History" for itself.
    let mut taken = HashSet::from([ABOUT.to_lowercase(), "history".into()]);
    let mut row = HEADER_ROW;
    let mut listed = |stem: &str, heading: &str| {
        let name = sheet_name(stem, &mut taken);
        put(&mut about, row, 0, &name, &Format::new().set_bold())?;
        put(&mut about, row, 1, heading, &Format::new())?;
        row += 1;
        Ok::<_, XlsxError>(name)
    };
    for table in &contents.book_tables {
        fill_table(book.add_worksheet().set_name(listed(&table.stem, &table.name_in_report)?)?, table)?;
    }
    for (chart, grid) in contents.charts_with_grids() {
        let sheet = book.add_worksheet().set_name(listed(&chart.stem, &chart.heading())?)?;
        if !fill(sheet, chart, grid)? {
            let (rows, columns, stem) = (grouped(SHEET_ROWS), grouped(SHEET_COLUMNS), &chart.stem);
            let message = format!(
                "`{stem}` is cut short in tables.xlsx, where a sheet holds {rows} rows and {columns} columns"
            );
            warnings.push(Diagnostic::warning(message).hint(format!("tables/{stem}.csv has all of it")));
        }
    }
    book.push_worksheet(about);
    Ok(())
}

/// The nearest name that the format allows and no other sheet has.
pub fn sheet_name(stem: &str, taken: &mut HashSet<String>) -> String {
    let allowed = tidy(stem).replace(['*', '?', ':', '[', ']', '\\', '/', '\''], "_");
    let named = |number: &str| cut(&allowed, NAME_LENGTH - number.len()) + number;
    free_name(named, |name| !name.is_empty() && taken.insert(name.to_lowercase()))
}

fn cut(text: &str, room: usize) -> String {
    fitted(&tidy(text), room)
}

pub fn fitted(text: &str, mut room: usize) -> String {
    let fits = |letter: &char| room.checked_sub(letter.len_utf16()).inspect(|left| room = *left).is_some();
    text.chars().take_while(fits).collect()
}

/// Text is always stored as text, so a leading `=` is no formula.
fn put(sheet: &mut Worksheet, row: u32, column: u16, text: &str, format: &Format) -> Result<(), XlsxError> {
    sheet.write_string_with_format(row, column, cut(text, TEXT_LENGTH), format).map(drop)
}

fn put_value(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    value: &Value,
    format: &Format,
) -> Result<(), XlsxError> {
    match value {
        Value::Number(number) => sheet.write_number_with_format(row, column, *number, format).map(drop),
        other => put(sheet, row, column, &other.to_string(), format),
    }
}

fn title_format() -> Format {
    Format::new().set_bold().set_font_size(14)
}

/// For a row's label, the head of a column of labels, the head of a column of figures, and small print.
fn formats() -> [Format; 4] {
    let label = Format::new().set_bold().set_align(FormatAlign::Left);
    let label_header = label.clone().set_border_bottom(FormatBorder::Thin);
    let header = label_header.clone().set_align(FormatAlign::Right);
    [label, label_header, header, Format::new().set_font_color(Color::RGB(0x585F66))]
}

/// Its limit on figures leaves it room.
fn fill_table(sheet: &mut Worksheet, table: &BookTable) -> Result<(), XlsxError> {
    let ([label, label_header, header, muted], labels) = (formats(), table.heads.len() as u16);
    put(sheet, 0, 0, &table.name_in_report, &title_format())?;
    put(sheet, HEADER_ROW - 1, labels, table.over.as_deref().unwrap_or_default(), &label)?;
    for (column, head) in (0..).zip(&table.heads) {
        put(sheet, HEADER_ROW, column, head, &label_header)?;
        let widths = table.rows.iter().map(|row| row.labels[usize::from(column)].to_string().width());
        sheet.set_column_width(column, column_width(widths.fold(head.width(), usize::max)))?;
    }
    for (column, value) in (labels..).zip(&table.columns) {
        put_value(sheet, HEADER_ROW, column, value, &header)?;
        sheet.set_column_width(column, column_width(value.to_string().width()))?;
    }
    for (at, row) in (HEADER_ROW + 1..).zip(&table.rows) {
        for (column, value) in (0..).zip(&row.labels) {
            put_value(sheet, at, column, value, &label)?;
        }
        for (column, entry) in (labels..).zip(&row.entries) {
            if let Some(value) = entry.value {
                sheet.write_number_with_format(at, column, value + 0.0, &format_of(entry))?;
            }
        }
    }
    put(sheet, HEADER_ROW + table.rows.len() as u32 + 2, 0, &table.in_report().note, &muted)?;
    sheet.set_freeze_panes(HEADER_ROW + 1, labels)?.set_repeat_rows(HEADER_ROW - 1, HEADER_ROW).map(drop)
}

/// Says whether the whole grid found room.
fn fill(sheet: &mut Worksheet, chart: &Chart, grid: &Grid) -> Result<bool, XlsxError> {
    let [label, label_header, header, muted] = formats();

    let labels = 1 + u16::from(grid.section_heading.is_some());
    let with_shares = has_shares(grid);
    // The shares stand to the right, after an empty column.
    let room = SHEET_COLUMNS - usize::from(labels);
    let width = grid.columns.len().min(if with_shares { (room - 1) / 2 } else { room }) as u16;
    let shares = with_shares.then_some(labels + width + 1);

    put(sheet, 0, 0, &chart.heading(), &title_format())?;
    put(sheet, 1, 0, &chart.subject, &muted)?;
    let headings = grid.section_heading.iter().chain([&grid.row_heading]);
    for (column, heading) in (0..).zip(headings) {
        put(sheet, HEADER_ROW, column, &words::capital(heading), &label_header)?;
    }
    let blocks =
        [(Some(labels), grid.column_heading.as_deref().unwrap_or_default()), (shares, SHARE_HEADING)];
    for (start, heading) in blocks.into_iter().filter_map(|(start, heading)| Some((start?, heading))) {
        put(sheet, HEADER_ROW - 1, start, heading, &label)?;
        for (column, value) in (start..start + width).zip(&grid.columns) {
            put_value(sheet, HEADER_ROW, column, value, &header)?;
            sheet.set_column_width(column, column_width(value.to_string().width()))?;
        }
    }

    let rows = grid.sections.iter().flat_map(|section| section.rows.iter().map(move |row| (section, row)));
    let (mut last, mut widest) = (HEADER_ROW, grid.row_heading.width());
    // The ranges of rows that share one colour scale.
    let mut scaled: Vec<(u32, u32)> = Vec::new();
    for (at, (section, row)) in (HEADER_ROW + 1..SHEET_ROWS as u32 - 2).zip(rows.clone()) {
        if let Some((value, _)) = section.name.as_ref().filter(|_| labels > 1) {
            put_value(sheet, at, 0, value, &label)?;
            widest = widest.max(value.to_string().width());
        }
        put_value(sheet, at, labels - 1, &row.head, &label)?;
        for (nth, entry) in (0..width).zip(&row.entries) {
            let Some(value) = entry.value else { continue };
            let points = if entry.rounding.chance && entry.rounding.signed { 100.0 } else { 1.0 };
            // Adding zero takes the sign off a negative zero.
            sheet.write_number_with_format(at, labels + nth, value * points + 0.0, &format_of(entry))?;
            if let Some(start) = shares {
                sheet.write_number_with_format(at, start + nth, entry.share, &share_format(entry.share))?;
            }
        }
        match scaled.last_mut() {
            _ if row.entries.iter().any(|entry| entry.summary) => {}
            Some((_, end)) if *end + 1 == at => *end = at,
            _ => scaled.push((at, at)),
        }
        (last, widest) = (at, widest.max(row.head.to_string().width()));
    }
    let mut caption = chart.caption.clone();
    if chart.data().any(|datum| datum.noise) {
        caption += " Figures in italics are too small to tell from noise.";
    }
    put(sheet, last + 2, 0, &caption, &muted)?;

    let widest = widest.max(grid.section_heading.as_deref().unwrap_or_default().width());
    sheet.set_column_range_width(0, labels - 1, column_width(widest))?;
    sheet.set_freeze_panes(HEADER_ROW + 1, labels)?.set_repeat_rows(HEADER_ROW - 1, HEADER_ROW)?;
    if width > 0 {
        shade(sheet, chart, &scaled, (labels, labels + width - 1))?;
    }
    Ok(usize::from(width) == grid.columns.len() && (last - HEADER_ROW) as usize == rows.count())
}

pub fn column_width(letters: usize) -> f64 {
    (letters + 3).clamp(10, 50) as f64
}

pub fn format_of(entry: &Entry) -> Format {
    let rounding = entry.rounding;
    let digits = match rounding.decimals {
        0 => "0".into(),
        decimals => format!("0.{}", "0".repeat(decimals)),
    };
    let pattern = match !entry.text.bound.is_empty() || entry.spelling.is_some() {
        // Rounding would show a rare thing as 0%. Words need a second part, or they gain a minus sign.
        true if entry.value < Some(0.0) => format!("\"{0}\";\"{0}\"", entry.shown()),
        true => format!("\"{}\"", entry.shown()),
        false if rounding.chance && !rounding.signed => digits + "%",
        // A spreadsheet takes the sign from the number before it is rounded.
        false if entry.text.is_zero() => format!("{digits};{digits}"),
        false if rounding.signed => format!("+{digits};-{digits};{digits}"),
        false => digits,
    };
    let format = Format::new().set_num_format(pattern);
    if entry.noise { format.set_italic() } else { format }
}

fn share_format(share: f64) -> Format {
    let share = Numeral::of_share(share);
    Format::new().set_num_format(if share.bound.is_empty() { "0.0%".into() } else { format!("\"{share}\"") })
}

/// One scale over all panels, from the pale half of the theme's colours so that black figures read on it.
fn shade(
    sheet: &mut Worksheet,
    chart: &Chart,
    rows: &[(u32, u32)],
    (left, right): (u16, u16),
) -> Result<(), XlsxError> {
    let Some(&(top, bottom)) = rows.first() else {
        return Ok(());
    };
    let ranges =
        rows.iter().map(|&(top, bottom)| rust_xlsxwriter::utility::cell_range(top, left, bottom, right));
    let ranges = ranges.collect::<Vec<_>>().join(" ");
    let palette = Palette::of(&chart.style);
    let colour = |colour: Colour| Color::RGB(colour.code());
    if chart.rounding.signed {
        let sizes = chart.data().filter_map(|datum| datum.estimate.value).map(f64::abs);
        let reach = sizes.fold(1e-9, f64::max) * if chart.rounding.chance { 100.0 } else { 1.0 };
        let scale = ConditionalFormat3ColorScale::new()
            .set_minimum(ConditionalFormatType::Number, -reach)
            .set_midpoint(ConditionalFormatType::Number, 0)
            .set_maximum(ConditionalFormatType::Number, reach)
            .set_minimum_color(colour(palette.diverging(0.25)))
            .set_midpoint_color(colour(palette.diverging(0.5)))
            .set_maximum_color(colour(palette.diverging(0.75)));
        sheet.add_conditional_format(top, left, bottom, right, &scale.set_multi_range(ranges))?;
    } else {
        let scale = ConditionalFormat2ColorScale::new()
            .set_minimum_color(colour(palette.heat(0.0)))
            .set_maximum_color(colour(palette.heat(0.55)));
        sheet.add_conditional_format(top, left, bottom, right, &scale.set_multi_range(ranges))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sheet_names_are_legal_and_distinct() {
        let mut taken = HashSet::from(["history".into()]);
        let long = "🎲".repeat(20);
        let names =
            ["History", "odds", "ODDS", "'a[1]'", &long, &long].map(|stem| sheet_name(stem, &mut taken));
        assert_eq!(names[..4], ["History (2)", "odds", "ODDS (2)", "_a_1__"]);
        assert_eq!(names[4..], ["🎲".repeat(15), "🎲".repeat(13) + " (2)"]);
    }
}
