//! A chart's numbers as they are displayed: for pages, as Markdown and as CSV.

use itertools::Itertools;

use super::chart::Chart;
use super::csv::escape_formula;
use super::figures::{Numeral, words};
use super::grid::{Entry, Grid, Section};
use super::{Listing, markdown};

pub const SHARE_HEADING: &str = "Share of trials covered";
const SHARE_NOTE: &str = "In brackets: the share of trials that the figure covers, if under 99.9%.";
const NOISE_NOTE: &str = "† Too small to tell from noise.";
/// Above this the caption's word on the share is enough.
const NEARLY_ALL: f64 = 0.999;

fn entries(grid: &Grid) -> impl Iterator<Item = &Entry> {
    let rows = grid.sections.iter().flat_map(|section| &section.rows);
    rows.flat_map(|row| &row.entries)
}

fn is_partial(entry: &Entry) -> bool {
    entry.value.is_some() && entry.share < NEARLY_ALL
}

/// Whether some figure covers only part of the trials.
pub fn has_shares(grid: &Grid) -> bool {
    entries(grid).any(is_partial)
}

fn share(entry: &Entry) -> String {
    Numeral::of_share(entry.share.min(1.0)).short()
}

/// One table for each of a chart's panels. The last has the caption under it.
pub fn listings(chart: &Chart, grid: &Grid) -> Vec<Listing> {
    let shown = |entry: &Entry| {
        let text = format!("{}{}", if entry.noise { "† " } else { "" }, entry.shown());
        if is_partial(entry) { format!("{text} ({})", share(entry)) } else { text }
    };
    let listing = |section: &Section| {
        let header = [grid.row_heading.clone()].into_iter().chain(grid.columns.iter().map(words::value));
        let rows = section
            .rows
            .iter()
            .map(|row| [words::value(&row.head)].into_iter().chain(row.entries.iter().map(shown)).collect());
        Listing {
            title: match &section.name {
                Some((_, name)) => format!("{} · {name}", chart.heading()),
                None => chart.heading(),
            },
            over: grid.column_heading.clone(),
            header: header.collect(),
            labels: 1,
            figures: (0..=grid.columns.len()).map(|column| column > 0).collect(),
            rows: rows.collect(),
            ..Listing::default()
        }
    };
    let mut listings: Vec<_> = grid.sections.iter().map(listing).collect();
    let subject = format!("{}.", chart.subject);
    let notes = [
        (grid.column_heading.is_some() && !chart.title.contains(&chart.subject), &*subject),
        (!chart.caption.is_empty(), &*chart.caption),
        (has_shares(grid), SHARE_NOTE),
        (entries(grid).any(|entry| entry.noise), NOISE_NOTE),
    ];
    if let Some(last) = listings.last_mut() {
        last.note = notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| note).join(" ");
    }
    listings
}

/// Neither format has a heading over several columns, so the corner names both directions.
pub fn corner(down: &str, across: &Option<String>) -> String {
    [down].into_iter().chain(across.as_deref()).filter(|words| !words.is_empty()).join(" / ")
}

pub fn grid_markdown(chart: &Chart, grid: &Grid) -> String {
    let mut blocks = vec![format!("# {}\n", markdown::escape(&chart.heading()))];
    for (section, mut listing) in grid.sections.iter().zip(listings(chart, grid)) {
        blocks.extend(section.name.iter().map(|(_, name)| format!("## {}\n", markdown::escape(name))));
        listing.header[0] = corner(&grid.row_heading, &grid.column_heading);
        blocks.push(markdown::table(&listing.header, &listing.figures, &listing.rows));
        if !listing.note.is_empty() {
            blocks.push(markdown::paragraph(&listing.emphasised_note()));
        }
    }
    blocks.join("\n")
}

/// One header and one block of rows, with the figures spelt so that a spreadsheet reads them as numbers.
pub fn grid_csv(grid: &Grid) -> Vec<u8> {
    let with_shares = has_shares(grid);
    let columns = || grid.columns.iter().map(ToString::to_string);
    let mut header: Vec<_> = grid.section_heading.iter().map(|name| words::capital(name)).collect();
    header.extend([corner(&grid.row_heading, &grid.column_heading)].into_iter().chain(columns()));
    if with_shares {
        header.extend(columns().map(|column| format!("{SHARE_HEADING}: {column}")));
    }

    let mut lines = vec![header];
    for section in &grid.sections {
        let panel = section.name.as_ref().map_or_else(String::new, |(value, _)| value.to_string());
        for row in &section.rows {
            let mut fields: Vec<_> = grid.section_heading.iter().map(|_| panel.clone()).collect();
            fields.extend(
                [row.head.to_string()].into_iter().chain(row.entries.iter().map(|entry| entry.text.plain())),
            );
            if with_shares {
                fields.extend(row.entries.iter().map(share));
            }
            lines.push(fields);
        }
    }
    text_csv(&lines)
}

/// Rows of one length, with no field that a spreadsheet would run.
pub fn text_csv(lines: &[Vec<String>]) -> Vec<u8> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for fields in lines {
        let shielded = fields.iter().map(|field| escape_formula(field).into_owned());
        csv.write_record(shielded).expect("the rows are of one length, and memory takes any write");
    }
    for_spreadsheet(csv)
}

/// A CSV file that opens right by a double click.
pub fn for_spreadsheet(csv: csv::Writer<Vec<u8>>) -> Vec<u8> {
    let bytes = csv.into_inner().expect("memory takes any write");
    // Without a byte-order mark, Excel reads only ASCII right.
    if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() }
}
