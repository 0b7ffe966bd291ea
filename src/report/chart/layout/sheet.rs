//! The sheet that a chart is laid out on, and how text is measured and set on it.

use std::cell::Cell;

use super::clearing;
use crate::lang::Value;
use crate::report::chart::drawing::{Pen, Point, Shape, Text, TextStyle};
use crate::report::chart::{Area, Axis, Chart, Colour, Datum, Hotspot, Palette, Panel};
use crate::report::figures::words;
use crate::report::font::{Font, Weight, tidy};

/// No text is smaller than this, in points.
pub const SMALLEST: f64 = 7.0;

/// The point of a text's box that is positioned, as fractions of its width and height.
pub type Anchor = (f64, f64);
pub const TOP_LEFT: Anchor = (0.0, 0.0);
pub const TOP: Anchor = (0.5, 0.0);
pub const LEFT: Anchor = (0.0, 0.5);
pub const MIDDLE: Anchor = (0.5, 0.5);
pub const RIGHT: Anchor = (1.0, 0.5);
pub const BOTTOM: Anchor = (0.5, 1.0);

/// What is left of the sheet. With no bottom, a chart is as high as suits it.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: Option<f64>,
}

impl Room {
    pub fn width(&self) -> f64 {
        (self.right - self.left).max(1.0)
    }
}

/// Which part of a long list is drawn, and of how many.
#[derive(Clone, Copy)]
pub struct Page {
    pub index: usize,
    pub count: usize,
}

pub const WHOLE: Page = Page { index: 0, count: 1 };

#[derive(Clone)]
pub struct Sheet<'c> {
    pub chart: &'c Chart,
    pub palette: &'c Palette,
    pub page: Page,
    font: Font,
    /// Of the ordinary text.
    pub size: f64,
    pub shapes: Vec<Shape>,
    pub texts: Vec<Text>,
    pub spots: Vec<Hotspot>,
    /// Whether any words had to be cut or left out.
    pub cramped: Cell<bool>,
}

impl<'c> Sheet<'c> {
    pub fn new(chart: &'c Chart, font: Font, palette: &'c Palette, width: f64, page: Page) -> Self {
        let usual = if width < 340.0 { 8.0 } else { 9.0 };
        Self {
            chart,
            palette,
            page,
            font,
            size: chart.style.font_size.unwrap_or(usual).max(SMALLEST),
            shapes: Vec::new(),
            texts: Vec::new(),
            spots: Vec::new(),
            cramped: Cell::new(false),
        }
    }

    /// For the names of axes and panels.
    pub fn body(&self) -> TextStyle {
        TextStyle { size: self.size, weight: Weight::Regular, colour: self.palette.ink }
    }

    /// For ticks, keys and figures.
    pub fn label(&self) -> TextStyle {
        TextStyle { size: (self.size * 8.0 / 9.0).max(SMALLEST), ..self.body() }
    }

    pub fn small(&self) -> TextStyle {
        TextStyle { size: (self.size * 7.0 / 9.0).max(SMALLEST), ..self.body() }
    }

    pub fn width(&self, line: &str, style: TextStyle) -> f64 {
        self.font.width(line, style.weight, style.size)
    }

    pub fn widest<S: AsRef<str>>(&self, lines: impl IntoIterator<Item = S>, style: TextStyle) -> f64 {
        let widths = lines.into_iter().map(|line| self.width(line.as_ref(), style));
        widths.fold(0.0, f64::max)
    }

    /// At most so many lines. What has to go is taken from the middle, since names that are alike
    /// tend to differ at the end.
    pub fn wrap(&self, text: &str, style: TextStyle, room: f64, most: usize) -> Vec<String> {
        let wrap = |text: &str| self.font.wrap(text, style.weight, style.size, room + 1e-6);
        // No line holds more letters than this, and a huge text is slow to measure.
        let bound = most * (room / style.size * 8.0 + 1.0) as usize;
        let letters: Vec<char> = tidy(text).chars().collect();
        if letters.len() <= bound {
            let lines = wrap(text);
            if lines.len() <= most {
                return lines;
            }
        }
        self.cramped.set(true);
        let abridged = |kept: usize| {
            let start: String = letters[..kept - kept / 3].iter().collect();
            let end: String = letters[letters.len() - kept / 3..].iter().collect();
            wrap(&format!("{}…{}", start.trim_end(), end.trim_start()))
        };
        let counts: Vec<usize> = (1..letters.len().min(bound)).collect();
        abridged(counts.partition_point(|&kept| abridged(kept).len() <= most))
    }

    /// The box that lines would take, with their anchor at a point.
    pub fn measure(&self, lines: &[String], style: TextStyle, at: Point, anchor: Anchor) -> Area {
        let (width, height) = (self.widest(lines, style), depth(lines.len(), style));
        let corner = (at.0 - anchor.0 * width, at.1 - anchor.1 * height);
        Area::between(corner, (corner.0 + width, corner.1 + height))
    }

    /// Sets lines one under another, ranged to the side of the anchor.
    pub fn block(&mut self, lines: &[String], style: TextStyle, at: Point, anchor: Anchor) {
        let top = at.1 - anchor.1 * depth(lines.len(), style);
        for (index, line) in lines.iter().enumerate() {
            let y = top + index as f64 * style.leading();
            self.put(line, style, (at.0, y), (anchor.0, 0.0));
        }
    }

    /// Sets one line, which is already tidy, and gives its box.
    pub fn put(&mut self, line: &str, style: TextStyle, at: Point, anchor: Anchor) -> Area {
        let size = (self.width(line, style), style.size);
        self.set(line, style, at, anchor, size, false)
    }

    /// The same reading upwards. The anchor is of the box as it stands on the sheet.
    pub fn put_rotated(&mut self, line: &str, style: TextStyle, at: Point, anchor: Anchor) {
        let size = (style.size, self.width(line, style));
        self.set(line, style, at, anchor, size, true);
    }

    fn set(
        &mut self,
        line: &str,
        style: TextStyle,
        at: Point,
        anchor: Anchor,
        size: Point,
        rotated: bool,
    ) -> Area {
        let corner = (at.0 - anchor.0 * size.0, at.1 - anchor.1 * size.1);
        let area = Area::between(corner, (corner.0 + size.0, corner.1 + size.1));
        if !line.is_empty() {
            self.texts.push(Text { words: line.into(), style, area, rotated });
        }
        area
    }

    /// Hides the lines that have been drawn through an area.
    pub fn clear(&mut self, area: Area) {
        match self.chart.style.see_through {
            true => clearing::clear(&mut self.shapes, area),
            false => self.fill(area, self.palette.paper),
        }
    }

    /// Sets one line so that no rule runs through it.
    pub fn put_clear(&mut self, line: &str, style: TextStyle, at: Point, anchor: Anchor) {
        let area = self.put(line, style, at, anchor);
        self.clear(area.grown(1.0, 0.0));
    }

    /// Sets a text across the top of the room, and takes that from it.
    pub fn paragraph(&mut self, text: &str, style: TextStyle, room: &mut Room) {
        let lines = self.wrap(text, style, room.width(), 6);
        self.block(&lines, style, (room.left, room.top), TOP_LEFT);
        room.top += lines.len() as f64 * style.leading();
    }

    /// Says what the figures are, above them.
    pub fn scale_label(&mut self, room: &mut Room) {
        if !self.chart.scale_label.is_empty() {
            self.paragraph(&self.chart.scale_label, self.body(), room);
            room.top += self.size * 0.35;
        }
    }

    pub fn fill(&mut self, area: Area, colour: Colour) {
        self.shapes.push(Shape::Block(area, colour));
    }

    pub fn rule(&mut self, from: Point, to: Point, pen: Pen) {
        self.shapes.push(Shape::Line(vec![from, to], pen));
    }

    pub fn outline(&mut self, area: Area, colour: Colour, width: f64) {
        let Area { left, top, right, bottom } = area;
        let start = (area.middle().0, top);
        let round = vec![start, (right, top), (right, bottom), (left, bottom), (left, top), start];
        self.shapes.push(Shape::Line(round, Pen::solid(colour, width)));
    }

    /// Notes where the figure of a series at an index of `x` is drawn.
    pub fn spot(&mut self, panel: &Panel, series: usize, x: usize, area: Area) {
        let (chart, Some(datum)) = (self.chart, panel.rows[series][x]) else { return };
        let name = |axis: &Axis, at: usize| match &axis.values[at] {
            Value::Label(label) => label.to_string(),
            value => words::setting(&axis.name, value),
        };
        let heading = panel.name.as_ref().map(|(_, title)| title.clone());
        let parts = heading.into_iter().chain([name(&chart.series, series), name(&chart.x, x)]);
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        self.spots.push(Hotspot { area, label: parts.join(", "), datum });
    }
}

/// The height of so many lines.
pub fn depth(lines: usize, style: TextStyle) -> f64 {
    match lines {
        0 => 0.0,
        _ => style.size + (lines - 1) as f64 * style.leading(),
    }
}

/// An axis's values as they are read.
pub fn names(axis: &Axis) -> Vec<String> {
    axis.values.iter().map(|value| tidy(&words::value(value))).collect()
}

pub fn value(datum: &Option<Datum>) -> Option<f64> {
    datum.as_ref()?.estimate.value
}
