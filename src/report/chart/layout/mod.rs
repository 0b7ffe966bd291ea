//! Where everything goes: the title, the body of the chart, and the caption under it.
//!
//! Text is measured and never scaled, so each part asks for the room that its words need, and the
//! plots get what is left.

mod bars;
mod clearing;
mod columns;
mod frame;
mod heatmap;
mod labels;
mod legend;
mod lines;
mod number_format;
mod panels;
mod point_names;
mod ranked;
mod row_labels;
mod scale;
mod scatter;
mod sheet;
mod stacked;
mod stroke;
mod x_axis;

use sheet::{Page, Room, Sheet, TOP_LEFT, WHOLE};

use super::drawing::{Shape, TextStyle};
use super::{Area, ChanceOf, Chart, Colour, Drawing, Form, Palette};
use crate::error::{Diagnostic, Result};
use crate::report::font::{Font, Weight};
use crate::scenario::{POINTS_PER_MM, Theme};

/// A list that would take more pages than this is shrunk to fit them.
const MOST_PAGES: usize = 24;

impl Chart {
    pub fn draw(&self) -> Result<Drawing> {
        let font = Font::of(&self.style)?;
        let chart = self.as_drawn();
        let draw = |palette| chart.lay_out(font, palette, self.style.width, self.style.height, WHOLE);
        let (palette, inks) = (Palette::of(&self.style), Palette::for_pdf(&self.style));
        let mut drawing = draw(&palette);
        drawing.in_inks = (inks != palette).then(|| Box::new(draw(&inks)));
        if self.style.height.is_some_and(|asked| drawing.height > asked) {
            let needed = (drawing.height / POINTS_PER_MM).ceil();
            let message =
                format!("the chart `{}` does not fit its `height`, and is drawn {needed} mm high", self.stem);
            drawing
                .warnings
                .push(self.warning(message).hint("give it more height or width, or fewer panels"));
        }
        Ok(drawing)
    }

    /// Laid out afresh for PDF pages with this much room, so that its text keeps its size. Sorted bars run
    /// on over as many as they need. Any other chart that cannot be made so short comes out taller.
    pub fn draw_within(&self, width: f64, height: f64) -> Result<Vec<Drawing>> {
        let font = Font::of(&self.style)?;
        let palette = &Palette::for_pdf(&self.style);
        // The report is the record of the run, so it keeps the small print.
        let mut chart = self.as_drawn();
        if !chart.style.small_print {
            chart.to_mut().style.small_print = true;
        }
        let own_height = self.style.height.filter(|_| width <= self.style.width);
        // Groups of bars lose their figures when they are squeezed, so they take another page.
        let squeezes = self.form != Form::Ranked || self.series_are_groups();
        let draw = |page: Page| match chart.lay_out(font, palette, width, own_height, page) {
            tall if tall.height > height && (squeezes || page.count == MOST_PAGES) => {
                chart.lay_out(font, palette, width, Some(height), page)
            }
            drawing => drawing,
        };
        let mut pages = vec![draw(WHOLE)];
        let is_tall = |page: &Drawing| page.height > height + 0.01;
        while self.form == Form::Ranked && pages.len() < MOST_PAGES && pages.iter().any(is_tall) {
            let count = (pages.len() + 1).max((pages[0].height / height) as usize).min(MOST_PAGES);
            pages = (0..count).map(|index| draw(Page { index, count })).collect();
        }
        Ok(pages)
    }

    fn lay_out(&self, font: Font, palette: &Palette, width: f64, height: Option<f64>, page: Page) -> Drawing {
        let mut sheet = Sheet::new(self, font, palette, width, page);
        // On white the page supplies the margin. Tinted paper shows its edge, and needs its own.
        let framed = self.style.theme == Theme::Parchment;
        let paper = (!self.style.see_through).then_some(palette.paper);
        let tinted = paper.is_some_and(|paper| paper.rgb != Colour::WHITE.rgb);
        let margin = if framed || tinted { (width * 0.035).clamp(10.0, 16.0) } else { 5.0 };
        let mut room = Room { left: margin, right: width - margin, top: margin, bottom: None };
        self.head(&mut sheet, &mut room);

        let small = sheet.small().coloured(sheet.palette.soft);
        let caption = match self.style.small_print {
            true => [self.caption.clone(), self.how_to_read(&sheet)].join(" "),
            false => self.note.plain.clone(),
        };
        let caption =
            sheet.wrap(caption.trim(), TextStyle { weight: self.note.widest(), ..small }, room.width(), 40);
        let gap = if caption.is_empty() { 0.0 } else { sheet.size * 0.9 };
        let foot = gap + caption.len() as f64 * small.leading() + margin;
        room.bottom = height.map(|height| height - foot);

        let end = match self.form {
            Form::Heatmap => heatmap::draw(&mut sheet, room),
            Form::Distribution(_) if self.series.values.len() == 1 => columns::draw(&mut sheet, room),
            Form::Lines | Form::Distribution(_) => lines::draw(&mut sheet, room),
            Form::Stacked => stacked::draw(&mut sheet, room),
            Form::Bars => bars::draw(&mut sheet, room),
            Form::Ranked => ranked::draw(&mut sheet, room),
            Form::Scatter => scatter::draw(&mut sheet, room),
        };
        let height = height.filter(|asked| end + foot < asked + 0.01).unwrap_or(end + foot);
        for (line, pieces) in self.note.pieces(&caption).iter().enumerate() {
            let mut at = (room.left, height - foot + gap + line as f64 * small.leading());
            for (words, weight) in pieces {
                at.0 = sheet.put(words, TextStyle { weight: *weight, ..small }, at, TOP_LEFT).right;
            }
        }

        let page = Area::between((0.0, 0.0), (width, height));
        if framed {
            sheet.outline(page.grown(-3.0, -3.0), palette.soft, 0.7);
            sheet.outline(page.grown(-4.6, -4.6), palette.soft, 0.25);
        }
        sheet.shapes.splice(..0, paper.map(|paper| Shape::Block(page, paper)));
        for shape in &mut sheet.shapes {
            if let Shape::Line(_, pen) = shape {
                pen.width = pen.width.max(self.style.min_line);
            }
        }

        let words = sheet.texts.iter().map(|text| text.words.as_str());
        let mut warnings = Vec::from_iter(font.warning(words));
        warnings.extend(font.heading_warning(self.titled.then_some(self.title.as_str())));
        if sheet.cramped.get() {
            let message = format!("some words on the chart `{}` are shortened or left out to fit", self.stem);
            warnings.push(self.warning(message).hint("give it more room, or use shorter or fewer names"));
        }
        Drawing {
            width,
            height,
            spots: sheet.spots,
            warnings,
            title: self.heading(),
            dpi: self.style.dpi,
            font,
            paper,
            space: self.style.colour_space(),
            in_inks: None,
            shapes: sheet.shapes,
            texts: sheet.texts,
        }
    }

    fn head(&self, sheet: &mut Sheet, room: &mut Room) {
        let title = TextStyle { size: sheet.size * 1.4, weight: Weight::Heading, ..sheet.body() };
        let title = match self.style.theme {
            Theme::Parchment => title.coloured(sheet.palette.legible(sheet.palette.accent)),
            _ => title,
        };
        let subtitle = TextStyle { size: sheet.size * 1.1, ..sheet.body() };
        let start = room.top;
        if self.titled {
            sheet.paragraph(&self.title, title, room);
        }
        sheet.paragraph(&self.subtitle, subtitle, room);
        if sheet.page.count > 1 {
            sheet.paragraph(
                &format!("Part {} of {}", sheet.page.index + 1, sheet.page.count),
                subtitle,
                room,
            );
        }
        if room.top > start {
            room.top += sheet.size * 0.6;
        }
    }

    /// What the caption says of the drawing, besides what it says of the figures.
    fn how_to_read(&self, sheet: &Sheet) -> String {
        let lines = self.form == Form::Lines || self.series.values.len() > 1;
        let lines = lines && matches!(self.form, Form::Lines | Form::Distribution(_));
        let noise = self.data().any(|datum| datum.noise);
        let values = || self.data().filter_map(|datum| datum.estimate.value);
        let outside = |(low, high): (f64, f64)| values().any(|value| value < low || value > high);
        let falls = self.data().any(|d| !d.noise && d.estimate.value.is_some_and(|v| v < 0.0));
        let heatmap = self.form == Form::Heatmap;
        let intervals = scale::Scale::of(self, 5).shows_errors(self) || scatter::shows_errors_across(self);
        let notes = [
            (lines && intervals, "Shading shows 95% intervals."),
            (!lines && !heatmap && self.form != Form::Stacked && intervals, "Whiskers show 95% intervals."),
            (
                lines && self.form == Form::Distribution(ChanceOf::Exactly),
                "Marks under the axis show the means.",
            ),
            (noise && lines, "Hollow points are within noise."),
            (noise && !lines, "Muted figures are within noise."),
            (
                heatmap && self.rounding.signed && falls && sheet.palette.colourless,
                "A cut corner marks a fall.",
            ),
            (self.range.is_some_and(outside), "Some figures lie beyond the scale."),
        ];
        let own = match self.form {
            Form::Ranked => ranked::how_to_read(self),
            Form::Scatter => scatter::how_to_read(self),
            _ => Vec::new(),
        };
        let notes = notes.iter().filter(|note| note.0).map(|note| note.1);
        let notes: Vec<_> = own.iter().map(String::as_str).chain(notes).collect();
        notes.join(" ")
    }

    fn warning(&self, message: String) -> Diagnostic {
        Diagnostic { span: self.span.clone(), ..Diagnostic::warning(message) }
    }
}
