//! Turns finished pages into a PDF.

use std::sync::LazyLock;

use krilla::Document;
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::metadata::Metadata;
use krilla::outline::Outline;
use krilla::page::PageSettings;
use krilla::surface::Surface;
use krilla::text::{GlyphId, KrillaGlyph};

use super::flow::{CODE_PITCH, Flow, Ink, Mark};
use crate::engine::Progress;
use crate::error::{Diagnostic, Error, Result};
use crate::hint;
use crate::report::chart::ink::{fill, text_fill};
use crate::report::chart::{Colour, Drawing, Palette};
use crate::report::font::{Face, Font, tidy};
use crate::scenario::Style;

static CODE: LazyLock<Face> = LazyLock::new(|| Face::bundled("DejaVuSansMono"));

pub fn document(
    flow: &Flow,
    drawings: &[Drawing],
    title: &str,
    style: &Style,
    progress: &Progress,
) -> Result<Vec<u8>> {
    let painter = Painter { font: flow.font, palette: Palette::for_pdf(style), style, drawings };
    let tint =
        Some(painter.palette.paper).filter(|paper| !style.see_through && paper.rgb != Colour::WHITE.rgb);
    let (width, height) = flow.paper;
    let paper = Size::from_wh(width as f32, height as f32).expect("paper has a size");
    let mut document = Document::new();
    let creator = concat!("Sortilege ", env!("CARGO_PKG_VERSION"));
    document.set_metadata(Metadata::new().title(tidy(&crate::error::brief(title))).creator(creator.into()));
    for marks in &flow.pages {
        progress.check()?;
        let mut page = document.start_page_with(PageSettings::new(paper));
        let surface = &mut page.surface();
        if let Some(tint) = tint {
            painter.block(surface, (0.0, 0.0, width, height), tint);
        }
        for mark in marks {
            painter.paint(surface, mark);
        }
    }
    let mut outline = Outline::new();
    flow.bookmarks.iter().for_each(|bookmark| outline.push_child(bookmark.clone()));
    document.set_outline(outline);
    document.finish().map_err(|error| {
        let failed = Diagnostic::error(format!(
            "could not make the PDF of `{}`: {error:?}",
            crate::error::brief(title)
        ));
        Error::system(failed.hint(hint::Key::Font.hint("if [style] names a `font`, try another")))
    })
}

struct Painter<'p> {
    font: Font,
    palette: Palette,
    style: &'p Style,
    drawings: &'p [Drawing],
}

impl Painter<'_> {
    fn colour(&self, ink: Ink) -> Colour {
        let palette = &self.palette;
        match ink {
            Ink::Text => palette.ink,
            Ink::Muted => palette.soft,
            Ink::Accent => palette.legible(palette.accent),
            Ink::Alarm if palette.colourless => palette.ink,
            Ink::Alarm => palette.legible(Colour::hex(0xA32A15)),
            Ink::Hairline => palette.faint.towards(palette.soft, 0.25),
            Ink::Tint => palette.paper.towards(palette.faint, 0.35),
        }
    }

    fn block(&self, surface: &mut Surface, (x, y, width, height): (f64, f64, f64, f64), colour: Colour) {
        // A rule is a thin block, and thickens about its middle.
        let thickened = |start: f64, side: f64| {
            let more = (self.style.min_line - side).max(0.0);
            ((start - more / 2.0) as f32, (side + more) as f32)
        };
        let ((x, width), (y, height)) = (thickened(x, width), thickened(y, height));
        let mut path = PathBuilder::new();
        if let Some(rect) = Rect::from_xywh(x, y, width, height) {
            path.push_rect(rect);
        }
        if let Some(path) = path.finish() {
            surface.set_fill(Some(fill(colour, self.style.colour_space())));
            surface.draw_path(&path);
        }
    }

    fn paint(&self, surface: &mut Surface, mark: &Mark) {
        let space = self.style.colour_space();
        match *mark {
            Mark::Block { x, y, width, height, ink } => {
                self.block(surface, (x, y, width, height), self.colour(ink))
            }
            Mark::Text { x, y, ref text, pen } => {
                surface.set_fill(Some(text_fill(self.colour(pen.ink), space)));
                self.font.paint(surface, text, pen.weight, pen.size, (x, y));
            }
            Mark::Code { ref text, .. } if text.is_empty() => {}
            Mark::Code { x, y, ref text, size, ink } => {
                let (face, font) = (&CODE.tables, CODE.pdf().expect("the bundled fonts are sound"));
                let glyph = |(at, letter): (usize, char)| {
                    let id = GlyphId::new(face.glyph_index(letter).map_or(0, |id| id.0.into()));
                    KrillaGlyph::new(id, CODE_PITCH as f32, 0.0, 0.0, 0.0, at..at + letter.len_utf8(), None)
                };
                let glyphs: Vec<_> = text.char_indices().map(glyph).collect();
                surface.set_fill(Some(text_fill(self.colour(ink), space)));
                surface.draw_glyphs(
                    Point::from_xy(x as f32, y as f32),
                    &glyphs,
                    font,
                    text,
                    size as f32,
                    false,
                );
            }
            Mark::Chart { x, y, scale, chart } => {
                let by = scale as f32;
                surface.push_transform(&Transform::from_row(by, 0.0, 0.0, by, x as f32, y as f32));
                self.drawings[chart].paint(surface, space, self.style.min_line / scale);
                surface.pop();
            }
        }
    }
}
