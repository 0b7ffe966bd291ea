//! Sets a table: across pages under its header, and in parts when it is too wide.

use std::ops::Range;

use itertools::Itertools;

use super::flow::{Flow, Ink, Mark, Pen};
use super::paint;
use crate::engine::Progress;
use crate::error::Result;
use crate::limits::grouped;
use crate::report::book_table::BookTable;
use crate::report::chart::{Colour, Palette};
use crate::report::font::Font;
use crate::report::listing::{Listing, parts};

/// A table is cut short after this many rows, some sixty pages.
const MOST_ROWS: usize = 3_000;
/// An entry is cut short after this many lines.
const ENTRY_LINES: usize = 5;

/// No type is smaller.
const SMALLEST: f64 = 7.0;

/// The lines of each entry in a row.
type WrappedRow = Vec<Vec<String>>;

/// How a table is set.
#[derive(Clone, Copy)]
struct Look {
    pen: Pen,
    note: Pen,
    /// Of the rules at its top and its foot.
    edge: Ink,
    striped: bool,
    /// Whether it takes the whole width, though it needs less.
    stretched: bool,
}

/// A PDF of one table at its style's width, cut to its height. One too long for the style's paper runs on.
pub fn to_place(table: &BookTable) -> Result<Vec<u8>> {
    let (style, mut flow) = (&table.style, Flow::new(Font::of(&table.style)?, table.style.paper));
    let is_tinted = !style.see_through && Palette::for_pdf(style).paper.rgb != Colour::WHITE.rgb;
    let margin = if is_tinted { 8.0 } else { 0.0 };
    let size = style.font_size.unwrap_or(if style.width < 340.0 { 8.0 } else { 9.0 }).max(SMALLEST);
    // A thickened rule, or the tail of a letter, needs a little room at the foot.
    flow.bottom = margin + (flow.bottom - flow.top).max(20.0 * size);
    flow.paper = (style.width, flow.bottom + margin + 4.0);
    (flow.left, flow.top, flow.y, flow.width) = (margin, margin, margin, style.width - 2.0 * margin);
    let pen = Pen { size, ..flow.body };
    flow.body = pen.scaled(1.2);
    let note = Pen { size: (size * 7.0 / 9.0).max(SMALLEST), ..pen };
    let look = Look { pen, note, edge: Ink::Accent, striped: !style.see_through, stretched: true };
    let foot = flow.table_with(&table.listing(), look);
    if flow.pages.len() == 1 {
        flow.paper.1 = foot + margin;
    }
    paint::document(&flow, &[], &table.name_in_report, style, &Progress::default())
}

/// Some of a table's columns, with their widths.
struct Part<'l> {
    listing: &'l Listing,
    columns: Vec<(usize, f64)>,
    look: Look,
    gutter: f64,
    /// What each column has gained by stretching.
    slack: f64,
}

impl Flow {
    pub fn table(&mut self, listing: &Listing) {
        if listing.rows.is_empty() {
            return;
        }
        if listing.rows.len() > MOST_ROWS {
            let (most, all) = (grouped(MOST_ROWS), grouped(listing.rows.len()));
            let mut start = listing.clone();
            start.rows.truncate(MOST_ROWS);
            start.note = format!("{} These are the first {most} of {all} rows.", listing.note).trim().into();
            return self.table(&start);
        }
        let pen = self.small;
        self.table_with(listing, Look { pen, note: pen, edge: Ink::Text, striped: true, stretched: false });
    }

    /// Gives the height at which it ends.
    fn table_with(&mut self, listing: &Listing, look: Look) -> f64 {
        let (pen, mut foot) = (look.pen, self.y);
        let widths = self.column_widths(listing, pen);
        let parts = split(&widths, listing.labels, self.width, pen.size);
        for (index, part) in parts.iter().enumerate() {
            let mut columns: Vec<_> =
                (0..listing.labels).chain(part.clone()).map(|column| (column, widths[column])).collect();
            let spare = self.width - columns.iter().map(|(_, width)| width).sum::<f64>();
            let spare = spare / columns.len() as f64;
            let gutter = spare.min(if look.stretched { 1.2 } else { 2.6 } * pen.size);
            let slack = if look.stretched { spare - gutter } else { 0.0 };
            columns.iter_mut().for_each(|(_, width)| *width += slack);
            let title = match (parts.len(), listing.title.as_str()) {
                (1, title) => title.into(),
                (count, "") => format!("Part {} of {count}", index + 1),
                (count, title) => format!("{title}, part {} of {count}", index + 1),
            };
            foot = Part { listing, columns, look, gutter, slack }.set(
                self,
                &title,
                index == 0,
                index + 1 == parts.len(),
            );
        }
        foot
    }

    /// Each column is as wide as its entries. Where that is too wide, words wrap but figures never do.
    fn column_widths(&self, listing: &Listing, pen: Pen) -> Vec<f64> {
        let widest = |texts: &mut dyn Iterator<Item = &str>, pen| {
            texts.unique().map(|text| self.measure(text, pen)).fold(0.0, f64::max).min(self.width * 0.6)
        };
        let (mut widths, mut least) = (Vec::new(), Vec::new());
        for (column, header) in listing.header.iter().enumerate() {
            let entries = widest(&mut listing.rows.iter().map(|row| row[column].as_str()), pen.bold());
            let word = widest(&mut header.split(' '), pen.heading()).min(9.0 * pen.size);
            widths.push(entries.max(widest(&mut [header.as_str()].into_iter(), pen.heading())));
            least.push(word.max(if listing.figures[column] { entries } else { entries.min(6.0 * pen.size) }));
        }
        let room = self.width - pen.size * widths.len() as f64;
        let (wanted, needed): (f64, f64) = (widths.iter().sum(), least.iter().sum());
        if wanted > room {
            let share = ((room - needed) / (wanted - needed).max(1.0)).max(0.0);
            for (width, least) in widths.iter_mut().zip(least) {
                *width = least + (*width - least) * share;
            }
        }
        // The labels must leave room for at least one more column.
        let (labels, rest) = widths.split_at_mut(listing.labels);
        let room =
            self.width - pen.size * (labels.len() + 1) as f64 - rest.iter().copied().fold(0.0, f64::max);
        let squeeze = (room / labels.iter().sum::<f64>()).clamp(0.05, 1.0);
        labels.iter_mut().for_each(|width| *width *= squeeze);
        widths
    }
}

/// Shares out the columns after the labels among as few parts as will fit, and as evenly.
fn split(widths: &[f64], labels: usize, page: f64, gutter: f64) -> Vec<Range<usize>> {
    let width = |part: Range<usize>| widths[part].iter().map(|width| width + gutter).sum::<f64>();
    let room = page + 0.01 - width(0..labels);
    let fill = |most: usize| parts(labels..widths.len(), |part| part.len() <= most && width(part) <= room);
    let fewest = fill(usize::MAX);
    let even = fill((widths.len() - labels).div_ceil(fewest.len()));
    if even.len() == fewest.len() { even } else { fewest }
}

impl Part<'_> {
    fn width(&self) -> f64 {
        self.columns.iter().map(|(_, width)| width + self.gutter).sum()
    }

    fn wrap(&self, flow: &Flow, entries: &[String], pen: Pen) -> WrappedRow {
        let wrap =
            |&(column, width): &(usize, f64)| flow.wrap_within(&entries[column], pen, width, ENTRY_LINES);
        self.columns.iter().map(wrap).collect()
    }

    fn height(&self, row: &WrappedRow) -> f64 {
        let lines = row.iter().map(Vec::len).fold(1, usize::max);
        lines as f64 * self.look.pen.line() + self.look.pen.size * 0.3
    }

    fn pen_for(&self, row: usize) -> Pen {
        if self.listing.flagged.contains(&row) { self.look.pen.bold().ink(Ink::Alarm) } else { self.look.pen }
    }

    fn set(&self, flow: &mut Flow, title: &str, first: bool, last: bool) -> f64 {
        let listing = self.listing;
        let (title_pen, note_pen) = (flow.body.heading(), self.look.note.ink(Ink::Muted));
        let header = self.wrap(flow, &listing.header, self.look.pen.heading());
        let rows: Vec<_> = (listing.rows.iter().enumerate())
            .map(|(index, row)| self.wrap(flow, row, self.pen_for(index)))
            .collect();
        let title = flow.wrap_within(title, title_pen, flow.width, 3);
        let note = if last { flow.wrap(&listing.note, note_pen, flow.width).len() } else { 0 };
        let note = note.min(4) as f64 * note_pen.line() + 4.0;

        let head = title.len() as f64 * title_pen.line() + self.look.pen.line() + self.height(&header) + 6.0;
        let height = |rows: &[WrappedRow]| rows.iter().map(|row| self.height(row)).sum::<f64>();
        let whole = head + height(&rows) + note;
        // A short table is kept in one piece.
        flow.need(if whole < flow.tallest() * 0.4 {
            whole
        } else {
            head + height(&rows[..rows.len().min(4)])
        });
        if first && !listing.title.is_empty() {
            flow.bookmark(&listing.title);
        }
        for line in title {
            flow.put(flow.left, flow.y, line, title_pen);
            flow.y += title_pen.line();
        }
        self.set_header(flow, &header);
        for (index, row) in rows.iter().enumerate() {
            // The last two rows and the note stay together.
            let wanted =
                if index + 2 == rows.len() { height(&rows[index..]) + note } else { self.height(row) };
            if index > 0 && !flow.fits(wanted) {
                flow.new_page();
                if !listing.title.is_empty() {
                    let title =
                        flow.font.shorten(&listing.title, note_pen.weight, note_pen.size, flow.width * 0.75);
                    flow.put(flow.left, flow.y, format!("{title} (continued)"), note_pen);
                    flow.y += note_pen.line();
                }
                self.set_header(flow, &header);
            }
            if index % 2 == 1 && self.look.striped {
                flow.rule(flow.y, self.width(), self.height(row), Ink::Tint);
            }
            self.set_row(flow, row, self.pen_for(index), false);
        }
        flow.rule(flow.y, self.width(), 0.5, self.look.edge);
        flow.y += 4.0;
        if last && !listing.note.is_empty() {
            flow.emphasised(&listing.emphasised_note(), note_pen);
        }
        let foot = flow.y;
        flow.gap(0.7);
        foot
    }

    fn set_header(&self, flow: &mut Flow, header: &WrappedRow) {
        flow.y += 3.0;
        flow.rule(flow.y, self.width(), 0.8, self.look.edge);
        flow.y += 1.5;
        if let Some(over) = &self.listing.over {
            let start: f64 =
                self.columns[..self.listing.labels].iter().map(|(_, width)| width + self.gutter).sum();
            // Figures stand at the right of their columns, and the heading goes over them.
            let spare = self.width() - start - flow.measure(over, self.look.pen.heading());
            let start = start + self.slack.min(spare).max(0.0);
            let (x, width) = (flow.left + start, self.width() - start);
            let pen = self.look.pen.heading();
            let over = flow.font.shorten(over, pen.weight, pen.size, flow.width - start);
            let inset = ((width - flow.measure(&over, pen)) / 2.0).max(0.0);
            flow.put(x + inset, flow.y + 1.0, over, pen);
            flow.y += pen.line() + 2.0;
            flow.mark(Mark::Block { x, y: flow.y, width, height: 0.4, ink: Ink::Hairline });
        }
        self.set_row(flow, header, self.look.pen.heading(), true);
        flow.rule(flow.y - 0.4, self.width(), 0.4, Ink::Text);
    }

    fn set_row(&self, flow: &mut Flow, row: &WrappedRow, pen: Pen, hang_from_foot: bool) {
        let tallest = row.iter().map(Vec::len).max().unwrap_or(0);
        let mut x = flow.left + self.gutter / 2.0;
        for (&(column, width), lines) in self.columns.iter().zip(row) {
            let skipped = if hang_from_foot { tallest - lines.len() } else { 0 };
            for (index, line) in lines.iter().enumerate() {
                let inset = if self.listing.figures[column] { width - flow.measure(line, pen) } else { 0.0 };
                let y = flow.y + pen.size * 0.15 + (skipped + index) as f64 * pen.line();
                flow.put(x + inset, y, line.clone(), pen);
            }
            x += width + self.gutter;
        }
        flow.y += self.height(row);
    }
}
