//! Vector PDF, with real text in embedded fonts.

use krilla::Document;
use krilla::geom::{PathBuilder, Size, Transform};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::{LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use tiny_skia::PathSegment;

use super::ink::{fill, paint, text_fill};
use super::paths::Ink;
use crate::error::Result;
use crate::report::chart::Drawing;
use crate::report::chart::drawing::Shape;
use crate::report::font::tidy;
use crate::scenario::ColourSpace;

impl Drawing {
    /// Draws it at its true size, from the origin of the surface, in a document that has these inks and no
    /// line thinner than this.
    pub fn paint(&self, page: &mut Surface, space: ColourSpace, min_line: f64) {
        let space = if space == ColourSpace::Rgb { self.space } else { space };
        let (fill, stroke) = (page.get_fill().cloned(), page.get_stroke().cloned());
        self.shapes
            .iter()
            .filter_map(Shape::path)
            .for_each(|(path, ink)| draw(page, &path, ink, space, min_line));
        page.set_stroke(None);
        for text in &self.texts {
            page.set_fill(Some(text_fill(text.style.colour, space)));
            let (x, y) = text.origin();
            let (cos, sin) = if text.rotated { (0.0, -1.0) } else { (1.0, 0.0) };
            page.push_transform(&Transform::from_row(cos, sin, -sin, cos, x as f32, y as f32));
            let (weight, size) = (text.style.weight, text.style.size);
            self.font.paint(page, &text.words, weight, size, (0.0, 0.0));
            page.pop();
        }
        page.set_fill(fill);
        page.set_stroke(stroke);
    }

    pub(super) fn pdf(&self) -> Result<Vec<u8>> {
        let mut document = Document::new();
        let about = Metadata::new().creator("Sortilege".into());
        document.set_metadata(about.title(tidy(&self.title)));
        let size = Size::from_wh(self.width as f32, self.height as f32);
        let size = size.ok_or_else(|| self.failed("it has no size"))?;
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        self.paint(&mut surface, self.space, 0.0);
        surface.finish();
        page.finish();
        document.finish().map_err(|why| self.failed(why))
    }
}

fn draw(page: &mut Surface, path: &tiny_skia::Path, ink: Ink, space: ColourSpace, min_line: f64) {
    let mut copy = PathBuilder::new();
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => copy.move_to(to.x, to.y),
            PathSegment::LineTo(to) => copy.line_to(to.x, to.y),
            PathSegment::QuadTo(by, to) => copy.quad_to(by.x, by.y, to.x, to.y),
            PathSegment::CubicTo(a, b, to) => copy.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::Close => copy.close(),
        }
    }
    let (fill, stroke) = match ink {
        Ink::Fill(colour) => (Some(fill(colour, space)), None),
        Ink::Stroke(pen) => {
            let dash = pen.dashes().map(|array| StrokeDash { array, offset: 0.0 });
            let (paint, width) = (paint(pen.colour, space), pen.width.max(min_line) as f32);
            (None, Some(Stroke { paint, width, dash, line_join: LineJoin::Round, ..Stroke::default() }))
        }
    };
    page.set_fill(fill);
    page.set_stroke(stroke);
    copy.finish().inspect(|path| page.draw_path(path));
}
