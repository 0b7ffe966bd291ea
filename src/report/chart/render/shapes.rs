//! Shapes through plotters.

use plotters::element::{Circle, DashedPathElement, PathElement, Polygon, Rectangle};
use plotters::prelude::{Color, IntoDrawingArea, RGBColor, SVGBackend};

use crate::report::chart::Colour;
use crate::report::chart::drawing::{Point, Shape};

/// Plotters' coordinates are whole numbers, so there are this many to the point.
pub const UNITS: f64 = 20.0;

fn units(length: f64) -> i32 {
    (length * UNITS).round() as i32
}

fn point_units(&(x, y): &Point) -> (i32, i32) {
    (units(x), units(y))
}

fn paint(colour: &Colour) -> RGBColor {
    let [red, green, blue] = colour.rgb;
    RGBColor(red, green, blue)
}

/// The SVG elements for these shapes, on a sheet of this size in points.
pub fn elements(shapes: &[Shape], size: (f64, f64)) -> String {
    let mut document = String::new();
    // A point to spare, since plotters moves what touches the edge inwards.
    let size = (units(size.0 + 1.0) as u32, units(size.1 + 1.0) as u32);
    let sheet = SVGBackend::with_string(&mut document, size).into_drawing_area();
    let path_units = |points: &[Point]| points.iter().map(point_units).collect::<Vec<_>>();
    for shape in shapes {
        let drawn = match shape {
            Shape::Block(area, colour) => {
                let corners = [(area.left, area.top), (area.right, area.bottom)];
                let corners = corners.each_ref().map(point_units);
                sheet.draw(&Rectangle::new(corners, paint(colour).filled()))
            }
            Shape::Line(points, pen) => {
                let stroke = paint(&pen.colour).stroke_width((pen.width * UNITS - 1e-6).ceil() as u32);
                match pen.dash.as_ref().map(point_units) {
                    Some((on, off)) => {
                        sheet.draw(&DashedPathElement::new(path_units(points), on, off, stroke))
                    }
                    None => sheet.draw(&PathElement::new(path_units(points), stroke)),
                }
            }
            Shape::Polygon(points, colour) => {
                sheet.draw(&Polygon::new(path_units(points), paint(colour).filled()))
            }
            Shape::Disc(centre, radius, colour) => {
                sheet.draw(&Circle::new(point_units(centre), units(*radius), paint(colour).filled()))
            }
        };
        drawn.expect("drawing into a string cannot fail");
    }
    drop(sheet);
    // Its own root element knows nothing of physical size.
    let start = document.find('>').map_or(0, |end| end + 1);
    let end = document.rfind("</svg>").unwrap_or(document.len());
    document[start..end].to_owned()
}
