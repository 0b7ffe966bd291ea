//! The names beside a plot's rows.

use super::sheet::{RIGHT, Sheet, depth, names};
use super::x_axis::thinned;
use crate::report::chart::{Area, Axis};

/// From the names to the plot.
const GAP: f64 = 5.0;
/// No chart grows much taller than this for the sake of naming every row: about a metre.
const TALLEST: f64 = 2800.0;

#[derive(Clone)]
pub struct RowLabels {
    names: Vec<String>,
    numbers: Option<Vec<f64>>,
    /// The most that a name may take.
    room: f64,
    tallest: f64,
    /// The room that it needs beside the plot.
    pub gutter: f64,
    /// The height of a row that holds any of the names in full.
    pub row: f64,
}

impl RowLabels {
    /// For a chart of this width, whose panels hold these rows.
    pub fn new(sheet: &Sheet, axis: &Axis, held: &[Vec<usize>], width: f64) -> Self {
        // A long list gives more of its width to the names, to save height.
        let share = if axis.values.len() > 16 { 0.56 } else { 0.4 };
        let (style, names) = (sheet.label(), names(axis));
        let wrapped: Vec<_> = names.iter().map(|name| sheet.wrap(name, style, width * share, 4)).collect();
        let widest = sheet.widest(wrapped.iter().flatten(), style);
        let lines = wrapped.iter().map(Vec::len).max().unwrap_or(0).max(1);
        Self {
            names,
            numbers: axis.numbers(),
            room: widest,
            tallest: TALLEST * axis.values.len().max(1) as f64
                / held.iter().map(Vec::len).sum::<usize>().max(1) as f64,
            gutter: if widest > 0.0 { widest + GAP } else { 0.0 },
            row: depth(lines, style) + if lines > 1 { 4.0 } else { 1.5 },
        }
    }

    /// Of its rows, just these.
    pub fn only(&self, rows: &[usize]) -> Self {
        Self { names: rows.iter().map(|&row| self.names[row].clone()).collect(), ..self.clone() }
    }

    /// The height of a plot whose rows are this high, or as high as their names need.
    pub fn height(&self, row: f64) -> f64 {
        (self.names.len().max(1) as f64 * row.max(self.row)).min(self.tallest)
    }

    /// The least height that is of use. Numbers can be skipped, but each name needs a line.
    pub fn least_height(&self, sheet: &Sheet) -> f64 {
        let all = (self.names.len().max(1) as f64 * (sheet.label().size + 0.5)).min(self.tallest);
        if self.numbers.is_some() { all.min(sheet.size * 5.0) } else { all }
    }

    /// The band of a plot that a row takes.
    pub fn band(&self, plot: Area, row: usize, upwards: bool) -> Area {
        let count = self.names.len();
        let pitch = plot.height() / count as f64;
        let top = plot.top + pitch * if upwards { count - 1 - row } else { row } as f64;
        Area { top, bottom: top + pitch, ..plot }
    }

    pub fn draw(&self, sheet: &mut Sheet, plot: Area, upwards: bool) {
        let (style, count) = (sheet.label(), self.names.len());
        let pitch = plot.height() / count.max(1) as f64;
        let bands = (style.size + 0.4) / pitch;
        let shown: Vec<usize> = match &self.numbers {
            Some(numbers) => thinned(numbers, bands).collect(),
            None => (0..count).step_by(bands.ceil() as usize).collect(),
        };
        if self.numbers.is_none() && shown.len() < count {
            sheet.cramped.set(true);
        }
        let most = 1 + ((pitch - style.size - 1.0) / style.leading()) as usize;
        for row in shown {
            let lines = sheet.wrap(&self.names[row], style, self.room, most.min(4));
            let y = self.band(plot, row, upwards).middle().1;
            sheet.block(&lines, style, (plot.left - GAP, y), RIGHT);
        }
    }
}
