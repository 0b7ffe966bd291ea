//! SVG that needs no font. Layout programs ignore a font embedded in an SVG, so the letters are
//! outlines, and over them lies the same text unseen, to be searched, copied and read aloud.

use std::collections::HashSet;
use std::fmt::Write;
use std::hash::BuildHasher;

use html_escape::encode_text;
use rustc_hash::FxBuildHasher;
use rustybuzz::ttf_parser::OutlineBuilder;

use super::shapes::{self, UNITS};
use crate::report::chart::Drawing;
use crate::report::chart::drawing::Text;
use crate::report::figures::short;
use crate::report::font::tidy;
use crate::scenario::POINTS_PER_MM;

impl Drawing {
    pub fn svg(&self) -> String {
        self.document(&(self.letters() + &self.unseen_text()))
    }

    /// Its shapes, with this markup over them.
    pub(super) fn document(&self, over: &str) -> String {
        let mm = |points: f64| short(points / POINTS_PER_MM, 3);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{}mm\" height=\"{}mm\" viewBox=\"0 0 {:.2} {:.2}\" role=\"img\">\n\
             <title>{}</title>\n<g stroke-linejoin=\"round\">{}</g>\n{over}</svg>\n",
            mm(self.width),
            mm(self.height),
            self.width * UNITS,
            self.height * UNITS,
            encode_text(&tidy(&self.title)),
            shapes::elements(&self.shapes, (self.width, self.height)),
        )
    }

    /// Each letter's outline once, and a use of it wherever it stands.
    fn letters(&self) -> String {
        let (mut outlines, mut uses) = (String::new(), String::new());
        let mut known = HashSet::with_hasher(FxBuildHasher);
        for text in &self.texts {
            let mut pen = 0.0;
            for run in self.font.runs(&text.words, text.style.weight) {
                let scale = text.style.size * UNITS / run.face.units_per_em();
                let (colour, start) = (text.style.colour, start(text, pen));
                let _ =
                    write!(uses, "<g fill=\"{colour}\" transform=\"{start} scale({scale:.6} -{scale:.6})\">");
                // A font's first bytes hold its checksums, so charts that share a page share only like outlines.
                let face = FxBuildHasher.hash_one(&run.face.data[..run.face.data.len().min(256)]) as u16;
                for glyph in &run.glyphs {
                    let id = glyph.id.0;
                    if known.insert((face, id)) {
                        let mut outline = Outline(String::new());
                        run.face.tables.outline_glyph(glyph.id, &mut outline);
                        let path = if outline.0.is_empty() { "M0 0" } else { &outline.0 };
                        let _ = writeln!(outlines, "<path id=\"g{face:x}-{id}\" d=\"{path}\"/>");
                    }
                    let _ = write!(uses, "<use xlink:href=\"#g{face:x}-{id}\" x=\"{}\"", glyph.x);
                    if glyph.y != 0 {
                        let _ = write!(uses, " y=\"{}\"", glyph.y);
                    }
                    uses += "/>";
                }
                uses += "</g>\n";
                pen += run.advance * text.style.size;
            }
        }
        format!("<defs>\n{outlines}</defs>\n{uses}")
    }

    fn unseen_text(&self) -> String {
        let mut markup = String::from("<g fill-opacity=\"0\" font-family=\"sans-serif\">\n");
        for text in &self.texts {
            let length = if text.rotated { text.area.height() } else { text.area.width() };
            let _ = writeln!(
                markup,
                "<text transform=\"{}\" font-size=\"{:.0}\" textLength=\"{:.0}\">{}</text>",
                start(text, 0.0),
                text.style.size * UNITS,
                length * UNITS,
                encode_text(&text.words),
            );
        }
        markup + "</g>\n"
    }
}

/// The transform to a point this far along a text's baseline.
pub(super) fn start(text: &Text, along: f64) -> String {
    let (x, y) = text.origin();
    let slant = text.style.weight.slant();
    match text.rotated {
        false if slant > 0.0 => format!("matrix(1 0 -{slant} 1 {:.0} {:.0})", (x + along) * UNITS, y * UNITS),
        true => format!("translate({:.0} {:.0}) rotate(-90)", x * UNITS, (y - along) * UNITS),
        false => format!("translate({:.0} {:.0})", (x + along) * UNITS, y * UNITS),
    }
}

struct Outline(String);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        let _ = write!(self.0, "M{x} {y}");
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let _ = write!(self.0, "L{x} {y}");
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let _ = write!(self.0, "Q{x1} {y1} {x} {y}");
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let _ = write!(self.0, "C{x1} {y1} {x2} {y2} {x} {y}");
    }

    fn close(&mut self) {
        self.0.push('Z');
    }
}
