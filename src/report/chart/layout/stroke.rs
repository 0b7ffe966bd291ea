//! How one series is told from another: by colour, and by dash and marker where that is not enough.

use std::f64::consts::TAU;

use super::sheet::Sheet;
use crate::report::chart::drawing::{Pen, Point, Shape};
use crate::report::chart::{Area, Colour};

const DASHES: [Option<(f64, f64)>; 4] = [None, Some((4.5, 2.0)), Some((1.2, 1.5)), Some((9.0, 2.5))];
/// Corners, the rotation as a fraction of a circle, and a size that makes them look alike. The first is a disc.
const MARKERS: [(usize, f64, f64); 5] =
    [(20, 0.0, 1.0), (4, 0.125, 1.25), (3, 0.0, 1.4), (4, 0.0, 1.3), (3, 0.5, 1.4)];

#[derive(Clone, Copy)]
pub struct Stroke {
    pub pen: Pen,
    /// `None` where colour alone tells the series apart.
    marker: Option<usize>,
}

impl Stroke {
    /// `has_legend` is whether the reader must match it against a legend, which takes more than a shade.
    pub fn of(sheet: &Sheet, series: usize, has_legend: bool) -> Self {
        let (palette, axis) = (sheet.palette, &sheet.chart.series);
        let count = axis.values.len();
        let ordered = axis.in_order;
        let dash = match (palette.colourless, ordered) {
            (true, _) => series,
            (false, true) => 0,
            (false, false) => series / palette.hues(),
        };
        let needs_shapes = palette.colourless || !sheet.chart.x.is_joined();
        let marked = count > 1 && (needs_shapes || (has_legend && count > 5 && (count <= 20 || !ordered)));
        Self {
            pen: Pen {
                colour: palette.series(series, count, ordered),
                width: if count > 6 || palette.colourless { 1.1 } else { 1.5 },
                dash: DASHES[dash % DASHES.len()],
            },
            marker: marked.then_some(series),
        }
    }

    /// For a scatter chart, where there are no lines to follow and so each series needs a shape.
    pub fn of_points(sheet: &Sheet, series: usize) -> Self {
        Self { marker: Some(series), ..Self::of(sheet, series, true) }
    }

    pub fn is_marked(&self) -> bool {
        self.marker.is_some()
    }

    pub fn mark(&self, sheet: &mut Sheet, at: Point, noise: bool) {
        let (marker, radius) = self.marker.map_or((0, self.pen.width * 0.5 + 1.0), |marker| (marker, 2.0));
        // Hollow markers double the kinds, except on a difference, where hollow means noise.
        let hollow = !sheet.chart.rounding.signed && (marker / MARKERS.len()) % 2 == 1;
        let colour = if noise { self.muted(sheet).colour } else { self.pen.colour };
        match hollow || noise {
            true => ring(sheet, marker, at, radius, colour),
            false => sheet.shapes.push(shape(marker, at, radius, colour)),
        }
    }

    /// A point of a scatter chart, with a rim of paper to part it from those under it.
    pub fn dot(&self, sheet: &mut Sheet, at: Point, radius: f64) {
        let (marker, paper) = (self.marker.unwrap_or(0), sheet.palette.paper);
        let has_rim = radius > 1.5 && !sheet.chart.style.see_through;
        sheet.shapes.extend(has_rim.then(|| shape(marker, at, radius + 0.35, paper)));
        match (marker / MARKERS.len()) % 2 {
            1 => ring(sheet, marker, at, radius, self.pen.colour),
            _ => sheet.shapes.push(shape(marker, at, radius, self.pen.colour)),
        }
    }

    /// Points up at a position on the axis, with its own marker if it needs one to be known by.
    pub fn point_at(&self, sheet: &mut Sheet, (x, y): Point) {
        match self.marker {
            Some(_) => self.mark(sheet, (x, y + 3.0), false),
            None => sheet.shapes.push(shape(2, (x, y + 3.2), 2.1, self.pen.colour)),
        }
    }

    /// For its band.
    pub fn tint(&self, sheet: &Sheet) -> Colour {
        self.pen.colour.towards(sheet.palette.paper, 0.82)
    }

    /// For a run that is all within noise.
    pub fn muted(&self, sheet: &Sheet) -> Pen {
        Pen {
            colour: self.pen.colour.towards(sheet.palette.paper, 0.5),
            width: self.pen.width * 0.6,
            ..self.pen
        }
    }
}

/// A hollow marker.
fn ring(sheet: &mut Sheet, marker: usize, at: Point, radius: f64, colour: Colour) {
    let width = (radius * 0.35).min(0.7);
    let radius = radius - width + width.max(sheet.chart.style.min_line) / 2.0;
    match sheet.chart.style.see_through {
        true => sheet.clear(Area::between(at, at).grown(radius * 0.75, radius * 0.75)),
        false => sheet.shapes.push(shape(marker, at, radius, sheet.palette.paper)),
    }
    // Past its start again, so that the first corner is joined like the rest.
    let mut round = corners(marker, at, radius);
    round.extend_from_within(..2);
    sheet.shapes.push(Shape::Line(round, Pen::solid(colour, width)));
}

fn shape(marker: usize, at: Point, radius: f64, colour: Colour) -> Shape {
    match marker % MARKERS.len() {
        0 => Shape::Disc(at, radius, colour),
        _ => Shape::Polygon(corners(marker, at, radius), colour),
    }
}

fn corners(marker: usize, at: Point, radius: f64) -> Vec<Point> {
    let (corners, rotation, size) = MARKERS[marker % MARKERS.len()];
    let corner = |corner: usize| {
        let (sin, cos) = libm::sincos(TAU * (rotation + corner as f64 / corners as f64));
        (at.0 + radius * size * sin, at.1 - radius * size * cos)
    };
    (0..corners).map(corner).collect()
}
