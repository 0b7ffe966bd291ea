//! SVG for a page that redraws as a slider moves.
//!
//! A browser takes far longer over an element for each letter than over the same outlines in one
//! path, so here each line of text is one path. That makes the file larger, which a screen does not mind.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use rustybuzz::ttf_parser::OutlineBuilder;

use super::shapes::UNITS;
use super::svg::start;
use crate::report::chart::Drawing;

impl Drawing {
    pub fn screen_svg(&self) -> String {
        let (mut paths, mut outlines) = (String::new(), FxHashMap::default());
        for text in &self.texts {
            let mut pen = 0.0;
            for run in self.font.runs(&text.words, text.style.weight) {
                let scale = text.style.size * UNITS / run.face.units_per_em();
                let (colour, start) = (text.style.colour, start(text, pen));
                let _ = write!(
                    paths,
                    "<path fill=\"{colour}\" transform=\"{start} scale({scale:.6} -{scale:.6})\" d=\""
                );
                for glyph in &run.glyphs {
                    let outline = outlines.entry((run.face.data.as_ptr(), glyph.id.0)).or_insert_with(|| {
                        let mut steps = Steps::default();
                        run.face.tables.outline_glyph(glyph.id, &mut steps);
                        steps.path
                    });
                    let _ = write!(paths, "M{} {}{outline}", glyph.x, glyph.y);
                }
                paths += "\"/>\n";
                pen += run.advance * text.style.size;
            }
        }
        self.document(&paths)
    }
}

/// An outline in relative steps, which reads the same wherever it starts.
#[derive(Default)]
struct Steps {
    path: String,
    at: (f32, f32),
    contour: (f32, f32),
}

impl Steps {
    fn step(&mut self, command: char, points: &[(f32, f32)]) {
        self.path.push(command);
        for (x, y) in points {
            let _ = write!(self.path, " {} {}", x - self.at.0, y - self.at.1);
        }
        self.at = points.last().copied().unwrap_or(self.contour);
    }
}

impl OutlineBuilder for Steps {
    fn move_to(&mut self, x: f32, y: f32) {
        self.contour = (x, y);
        self.step('m', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.step('l', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.step('q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.step('c', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.step('z', &[]);
    }
}
