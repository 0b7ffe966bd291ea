//! Panels in rows and columns, each with its heading, and the name of the axis under them all.

use super::sheet::{Room, Sheet, TOP, TOP_LEFT, depth};
use crate::report::chart::{Area, Axis};

/// Between two panels.
const GAP: f64 = 12.0;
/// Unless it must, no chart is taller than this: it fits a book's page.
pub const PAGE: f64 = 560.0;

#[derive(Clone)]
pub struct Panels {
    pub columns: usize,
    pub rows: usize,
    /// Of each plot.
    pub width: f64,
    left: f64,
    /// What each plot has to its right.
    beside: f64,
    /// The part of the full height that each row of plots has.
    shares: Vec<f64>,
}

/// The height of each plot, and of what goes with it.
pub struct Heights {
    pub above: f64,
    /// What suits it, where the chart's height is free.
    pub preferred: f64,
    pub least: f64,
    pub below: f64,
}

/// Where one panel is drawn.
#[derive(Clone, Copy)]
pub struct Plot {
    pub area: Area,
    /// Whether it starts a row, and so has the labels of the scale beside it.
    pub first: bool,
}

impl Panels {
    /// With a gutter before each row, and room to the right of each plot.
    pub fn in_columns(sheet: &Sheet, room: Room, columns: usize, gutter: f64, beside: f64) -> Self {
        let count = columns as f64;
        let width = (room.width() - gutter - GAP * (count - 1.0)) / count - beside;
        let rows = sheet.chart.panels.len().div_ceil(columns);
        Self {
            columns,
            rows,
            shares: vec![1.0; rows],
            width: width.max(8.0),
            left: room.left + gutter,
            beside,
        }
    }

    /// In as many columns as read well, with the rows as evenly filled as they can be.
    pub fn new(sheet: &Sheet, room: Room, gutter: f64, beside: f64) -> Self {
        let count = sheet.chart.panels.len();
        let height = room.bottom.map_or(PAGE, |bottom| bottom - room.top);
        let fitting = |narrowest: f64| {
            let most = (room.width() - gutter + GAP) / (narrowest * sheet.size + beside + GAP);
            count.div_ceil(count.div_ceil((most as usize).max(1)))
        };
        let short = |&columns: &usize| count.div_ceil(columns) as f64 * sheet.size * 13.0 <= height;
        let choices = [fitting(13.0), fitting(9.0), fitting(7.0)];
        let columns = choices.into_iter().find(short).unwrap_or(choices[2]);
        Self::in_columns(sheet, room, columns, gutter, beside)
    }

    /// If some panel holds fewer than all of an axis's rows: one under another, each as high as its own.
    pub fn ragged(
        sheet: &Sheet,
        room: Room,
        held: &[Vec<usize>],
        axis: &Axis,
        gutter: f64,
        beside: f64,
    ) -> Option<Self> {
        let all = axis.values.len();
        held.iter().any(|own| own.len() < all).then(|| Self {
            shares: held.iter().map(|own| own.len() as f64 / all as f64).collect(),
            ..Self::in_columns(sheet, room, 1, gutter, beside)
        })
    }

    /// How many plots of the full height its rows come to.
    pub fn full_rows(&self) -> f64 {
        self.shares.iter().sum()
    }

    /// The height that suits an upright plot.
    pub fn upright(&self, sheet: &Sheet) -> f64 {
        let whole = self.width + self.beside;
        let shaped = (whole * 0.36 + sheet.size * 5.5).min(whole);
        shaped.min(PAGE / self.rows as f64 - sheet.size * 4.0).max(sheet.size * 6.0)
    }

    /// Sets the headings and the axis's name, and gives the plots and the foot of it all.
    pub fn lay_out(&self, sheet: &mut Sheet, room: Room, heights: Heights, axis: &str) -> (Vec<Plot>, f64) {
        let (bold, body) = (sheet.body().bold(), sheet.body());
        let (whole, pitch) = (self.width + self.beside, self.width + self.beside + GAP);
        let heading_room = if self.columns == 1 { room.right - self.left } else { whole };
        let headings: Vec<_> = (sheet.chart.panels.iter())
            .map(|panel| panel.name.as_ref().map_or("", |(_, title)| title))
            .map(|title| sheet.wrap(title, bold, heading_room, 4))
            .collect();
        let lines = headings.iter().map(Vec::len).max().unwrap_or(0);
        let above = heights.above + if lines > 0 { depth(lines, bold) + 3.0 } else { 0.0 };

        let span = pitch * (self.columns - 1) as f64 + self.width;
        let name = sheet.wrap(axis, body, room.width(), 3);
        let under = if name.is_empty() { 0.0 } else { depth(name.len(), body) + sheet.size * 0.45 };

        let (rows, gap) = (self.rows as f64, sheet.size * 1.1);
        let taken = rows * (above + heights.below) + (rows - 1.0) * gap + under;
        let height = match room.bottom {
            Some(bottom) => ((bottom - room.top - taken) / self.full_rows()).max(heights.least),
            None => heights.preferred,
        };
        let plot = |(index, heading): (usize, &Vec<String>)| {
            let (row, column) = (index / self.columns, index % self.columns);
            let left = self.left + column as f64 * pitch;
            let top = room.top
                + row as f64 * (above + heights.below + gap)
                + self.shares[..row].iter().sum::<f64>() * height;
            let lowered = (lines - heading.len()) as f64 * bold.leading();
            sheet.block(heading, bold, (left, top + lowered), TOP_LEFT);
            Plot {
                area: Area::between(
                    (left, top + above),
                    (left + self.width, top + above + self.shares[row] * height),
                ),
                first: column == 0,
            }
        };
        let plots = headings.iter().enumerate().map(plot).collect();
        let end = room.top + taken + self.full_rows() * height;
        let half = sheet.widest(&name, body) / 2.0;
        let middle = (self.left + span / 2.0).min(room.right - half).max(room.left + half);
        sheet.block(&name, body, (middle, end - depth(name.len(), body)), TOP);
        (plots, end)
    }
}
