//! PNG that knows its physical size.

use png::{BitDepth, ColorType, DeflateCompression, Encoder, Filter, PixelDimensions, Unit};
use rustybuzz::ttf_parser::OutlineBuilder;
use tiny_skia::{Color, FillRule, LineJoin, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

use super::paths::Ink;
use crate::error::{Diagnostic, Result};
use crate::limits::{self, grouped};
use crate::report::chart::drawing::{Shape, Text};
use crate::report::chart::{Colour, Drawing};

/// The pixels across and down for a size in points, unless they are past the limit.
pub fn pixels(width: f64, height: f64, dpi: u32) -> Result<(u32, u32), Diagnostic> {
    let count = |points: f64| ((points / 72.0 * f64::from(dpi)).round() as u32).max(1);
    let (across, down) = (count(width), count(height));
    if u64::from(across) * u64::from(down) <= limits::PIXELS {
        return Ok((across, down));
    }
    let (across, down, limit) = (grouped(across), grouped(down), grouped(limits::PIXELS));
    let message = format!("the image would be {across} by {down} pixels, and the limit is {limit} in all");
    Err(Diagnostic::error(message)
        .hint("lower `dpi`, `width` or `height`, or leave \"png\" out of `formats`"))
}

impl Drawing {
    pub(super) fn png(&self) -> Result<Vec<u8>> {
        let (across, down) = pixels(self.width, self.height, self.dpi)?;
        let mut image = Pixmap::new(across, down).ok_or_else(|| self.failed("it is too large"))?;
        // The paper is the first shape, and its edges must not show as half-covered pixels.
        self.paper.inspect(|&paper| image.fill(colour_of(paper)));
        let scale = across as f32 / self.width as f32;
        let to_pixels = Transform::from_scale(scale, scale);
        for (path, ink) in self.shapes.iter().filter_map(Shape::path) {
            match ink {
                Ink::Fill(colour) => {
                    image.fill_path(&path, &paint_of(colour), FillRule::Winding, to_pixels, None)
                }
                Ink::Stroke(pen) => {
                    let (width, dash) =
                        (pen.width as f32, pen.dashes().and_then(|array| StrokeDash::new(array, 0.0)));
                    let stroke = Stroke { width, dash, line_join: LineJoin::Round, ..Stroke::default() };
                    image.stroke_path(&path, &paint_of(pen.colour), &stroke, to_pixels, None);
                }
            }
        }
        self.texts.iter().for_each(|text| self.letter(&mut image, text, to_pixels));

        let bytes = if self.paper.is_some() { opaque(image) } else { image.take_demultiplied() };
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, across, down);
        encoder.set_color(if self.paper.is_some() { ColorType::Rgb } else { ColorType::Rgba });
        encoder.set_depth(BitDepth::Eight);
        // Flat colour and type pack smaller unfiltered, and sooner.
        encoder.set_deflate_compression(DeflateCompression::Level(3));
        encoder.set_filter(Filter::NoFilter);
        let per_metre = (f64::from(self.dpi) / 0.0254).round() as u32;
        encoder.set_pixel_dims(Some(PixelDimensions { xppu: per_metre, yppu: per_metre, unit: Unit::Meter }));
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&bytes)?;
            writer.finish()
        });
        written.map_err(|why| self.failed(why))?;
        Ok(file)
    }

    fn letter(&self, image: &mut Pixmap, text: &Text, to_pixels: Transform) {
        let ((x, y), paint) = (text.origin(), paint_of(text.style.colour));
        let mut baseline =
            to_pixels.pre_translate(x as f32, y as f32).pre_rotate(if text.rotated { -90.0 } else { 0.0 });
        baseline = baseline.pre_concat(Transform::from_skew(-text.style.weight.slant(), 0.0));
        for run in self.font.runs(&text.words, text.style.weight) {
            let scale = (text.style.size / run.face.units_per_em()) as f32;
            for glyph in &run.glyphs {
                let mut outline = Outline(PathBuilder::new());
                run.face.tables.outline_glyph(glyph.id, &mut outline);
                let placed = baseline.pre_scale(scale, -scale).pre_translate(glyph.x as f32, glyph.y as f32);
                outline
                    .0
                    .finish()
                    .inspect(|path| image.fill_path(path, &paint, FillRule::Winding, placed, None));
            }
            baseline = baseline.pre_translate((run.advance * text.style.size) as f32, 0.0);
        }
    }
}

/// Opaque, as a printer wants it: the alpha channel is dropped, with no second buffer.
fn opaque(image: Pixmap) -> Vec<u8> {
    let mut bytes = image.take();
    let count = bytes.len() / 4;
    for pixel in 0..count {
        let rgb = [bytes[4 * pixel], bytes[4 * pixel + 1], bytes[4 * pixel + 2]];
        bytes[3 * pixel..3 * pixel + 3].copy_from_slice(&rgb);
    }
    bytes.truncate(3 * count);
    bytes
}

fn colour_of(colour: Colour) -> Color {
    let [red, green, blue] = colour.rgb;
    Color::from_rgba8(red, green, blue, 255)
}

fn paint_of(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour_of(colour));
    paint
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
