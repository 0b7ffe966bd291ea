//! Sets headings, text and charts down the page, and turns it when it is full. Lengths are in points.

use krilla::destination::XyzDestination;
use krilla::geom::Point;
use krilla::outline::OutlineNode;

use crate::report::emphasis::Emphasised;
use crate::report::font::{Font, Weight};

/// The distance between lines, as a multiple of the type's size.
const LEADING: f64 = 1.36;
/// The width of each letter of the fixed-width font, at a size of one point.
pub const CODE_PITCH: f64 = 1233.0 / 2048.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Text,
    Muted,
    Accent,
    Alarm,
    Hairline,
    Tint,
}

#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub size: f64,
    pub weight: Weight,
    pub ink: Ink,
}

impl Pen {
    pub fn bold(self) -> Self {
        Self { weight: Weight::Bold, ..self }
    }

    /// For a title or a table's head.
    pub fn heading(self) -> Self {
        Self { weight: Weight::Heading, ..self }
    }

    pub fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub fn scaled(self, by: f64) -> Self {
        Self { size: self.size * by, ..self }
    }

    pub fn line(self) -> f64 {
        self.size * LEADING
    }
}

/// Something on a page. `y` is a text's baseline, and the top of anything else.
pub enum Mark {
    Text { x: f64, y: f64, text: String, pen: Pen },
    Code { x: f64, y: f64, text: String, size: f64, ink: Ink },
    Block { x: f64, y: f64, width: f64, height: f64, ink: Ink },
    Chart { x: f64, y: f64, scale: f64, chart: usize },
}

pub struct Flow {
    pub font: Font,
    pub paper: (f64, f64),
    pub left: f64,
    pub width: f64,
    pub top: f64,
    pub bottom: f64,
    /// Where the next thing starts.
    pub y: f64,
    pub body: Pen,
    pub small: Pen,
    pub pages: Vec<Vec<Mark>>,
    pub bookmarks: Vec<OutlineNode>,
    /// A section's heading waits here for its first item, so that the two share a page.
    waiting: Option<String>,
}

impl Flow {
    pub fn new(font: Font, paper: (f64, f64)) -> Self {
        // On A4 this leaves 170 mm, the usual width of a chart.
        let left = (paper.0.min(paper.1) * 2.0 / 21.0).min(56.69);
        let size = if paper.0 < 500.0 { 9.0 } else { 10.0 };
        let body = Pen { size, weight: Weight::Regular, ink: Ink::Text };
        Self {
            font,
            paper,
            left,
            width: paper.0 - 2.0 * left,
            top: left,
            bottom: paper.1 - left - 12.0,
            y: left,
            body,
            small: Pen { size: size - 1.5, ..body },
            pages: vec![Vec::new()],
            bookmarks: Vec::new(),
            waiting: None,
        }
    }

    /// The height of the tallest thing that fits on a page under a section's heading.
    pub fn tallest(&self) -> f64 {
        self.bottom - self.top - self.heading_height()
    }

    fn heading_pen(&self) -> Pen {
        self.body.scaled(1.4).heading().ink(Ink::Accent)
    }

    fn heading_height(&self) -> f64 {
        self.heading_pen().line() + self.body.size
    }

    pub fn mark(&mut self, mark: Mark) {
        self.pages.last_mut().expect("there is always a page").push(mark);
    }

    pub fn gap(&mut self, lines: f64) {
        if self.y > self.top {
            self.y += lines * self.body.line();
        }
    }

    pub fn fits(&self, height: f64) -> bool {
        self.y + height <= self.bottom + 0.01
    }

    /// The height left on this page for the next thing.
    pub fn room(&self) -> f64 {
        self.bottom - self.y - self.waiting.as_ref().map_or(0.0, |_| self.heading_height())
    }

    pub fn new_page(&mut self) {
        if self.y > self.top {
            self.pages.push(Vec::new());
            self.y = self.top;
        }
    }

    /// Turns the page unless this much room is left on it.
    pub fn need(&mut self, height: f64) {
        let heading = self.waiting.take();
        if !self.fits(height + heading.as_ref().map_or(0.0, |_| self.heading_height())) {
            self.new_page();
        }
        if let Some(text) = heading {
            let (start, pen) = (self.y, self.heading_pen());
            self.bookmarks.push(self.here(&text));
            self.put(self.left, start, text, pen);
            self.rule(start + pen.line() + 1.0, self.width, 0.5, Ink::Hairline);
            self.y = start + self.heading_height();
        }
    }

    fn here(&self, text: &str) -> OutlineNode {
        let text = self.font.shorten(text, Weight::Regular, 1.0, 60.0);
        let point = Point::from_xy(0.0, (self.y - 8.0).max(0.0) as f32);
        OutlineNode::new(text, XyzDestination::new(self.pages.len() - 1, point))
    }

    /// Starts a section. One that stays empty leaves no trace.
    pub fn section(&mut self, text: &str) {
        if self.waiting.replace(text.into()).is_none() {
            self.gap(0.9);
        }
    }

    /// Bookmarks this position within the current section.
    pub fn bookmark(&mut self, text: &str) {
        let bookmark = self.here(text);
        if let Some(section) = self.bookmarks.last_mut() {
            section.push_child(bookmark);
        }
    }

    /// Sets one line whose top is at `y`.
    pub fn put(&mut self, x: f64, y: f64, text: String, pen: Pen) {
        self.mark(Mark::Text { x, y: y + pen.size, text, pen });
    }

    pub fn rule(&mut self, y: f64, width: f64, height: f64, ink: Ink) {
        self.mark(Mark::Block { x: self.left, y, width, height, ink });
    }

    pub fn measure(&self, text: &str, pen: Pen) -> f64 {
        self.font.width(text, pen.weight, pen.size)
    }

    pub fn wrap(&self, text: &str, pen: Pen, room: f64) -> Vec<String> {
        self.font.wrap(text, pen.weight, pen.size, room + 0.01)
    }

    /// The same in at most this many lines, of which the last then ends in an ellipsis.
    pub fn wrap_within(&self, text: &str, pen: Pen, room: f64, most: usize) -> Vec<String> {
        let mut lines = self.wrap(text, pen, room);
        if lines.len() > most {
            let rest = lines[most - 1..=most].join(" ") + " …";
            lines.truncate(most - 1);
            lines.push(self.font.shorten(&rest, pen.weight, pen.size, room));
        }
        lines
    }

    pub fn paragraph(&mut self, text: &str, pen: Pen) {
        self.emphasised(&Emphasised::none(text), pen);
    }

    pub fn emphasised(&mut self, text: &Emphasised, pen: Pen) {
        self.hanging("", 0.0, text, pen);
        self.gap(0.45);
    }

    pub fn bullet(&mut self, text: &Emphasised) {
        self.hanging("•", self.body.size, text, self.body);
        self.gap(0.25);
    }

    /// A line of a list of facts: what it is, and its value.
    pub fn fact(&mut self, name: &str, text: &str) {
        self.hanging(name, 6.0 * self.body.size, &Emphasised::none(text), self.body);
        self.gap(0.12);
    }

    fn hanging(&mut self, tag: &str, indent: f64, text: &Emphasised, pen: Pen) {
        let weighted = |weight| if weight == Weight::Regular { pen } else { Pen { weight, ..pen } };
        let lines = self.wrap(&text.plain, weighted(text.widest()), self.width - indent);
        let count = lines.len();
        for (index, pieces) in text.pieces(&lines).into_iter().enumerate() {
            // Neither the first line nor the last stands alone on a page.
            let paired = index + 1 < count && (index == 0 || index + 2 == count);
            self.need(pen.line() * if paired { 2.0 } else { 1.0 });
            if index == 0 && !tag.is_empty() {
                self.put(self.left, self.y, tag.into(), pen.ink(Ink::Muted));
            }
            let mut x = self.left + indent;
            for (words, weight) in pieces {
                let start = x;
                x += self.measure(&words, weighted(weight));
                self.put(start, self.y, words, weighted(weight));
            }
            self.y += pen.line();
        }
    }

    /// Text in a fixed-width font on a tint, under its name. A long line runs on after an arrow.
    pub fn code(&mut self, name: &str, text: &str) {
        let size = (self.small.size - 1.0).max(7.0);
        let (line, pad) = (size * 1.4, size * 0.8);
        let columns = (((self.width - 2.0 * pad) / (size * CODE_PITCH)) as usize).max(8);
        self.need(self.small.line() + 3.0 * line + 2.0 * pad);
        if !name.is_empty() {
            self.hanging("", 0.0, &Emphasised::none(name), self.small.bold());
            self.y += 2.0;
        }
        let mut start = (self.y, self.pages.last().map_or(0, Vec::len));
        self.y += pad;
        for source in text.trim_end().lines() {
            let source = crate::report::font::tidy(&source.replace('\t', "    "));
            let ink = if source.trim_start().starts_with('#') { Ink::Muted } else { Ink::Text };
            let wrapping = textwrap::Options::new(columns)
                .subsequent_indent("  ↪ ")
                .word_splitter(textwrap::WordSplitter::NoHyphenation);
            for text in textwrap::wrap(&source, wrapping) {
                if !self.fits(line + pad) {
                    self.tint(start, pad);
                    self.new_page();
                    start = (self.y, 0);
                    self.y += pad;
                }
                self.mark(Mark::Code { x: self.left + pad, y: self.y + size, text: text.into(), size, ink });
                self.y += line;
            }
        }
        self.tint(start, pad);
        self.gap(0.7);
    }

    /// Slides a tint under all that was set since this height and this many marks.
    fn tint(&mut self, (y, marks): (f64, usize), pad: f64) {
        self.y += pad;
        let block = Mark::Block { x: self.left, y, width: self.width, height: self.y - y, ink: Ink::Tint };
        self.pages.last_mut().expect("there is always a page").insert(marks, block);
    }

    /// Adds a chart of this size, shrunk only if no page could hold it.
    pub fn chart(&mut self, chart: usize, title: &str, (width, height): (f64, f64)) {
        let scale = (self.width / width).min(self.tallest() / height).min(1.0);
        self.need(height * scale);
        self.bookmark(title);
        self.mark(Mark::Chart { x: self.left, y: self.y, scale, chart });
        self.y += height * scale;
        self.gap(1.3);
    }

    /// Puts the title and the page's number at the foot of every page.
    pub fn number_pages(&mut self, title: &str) {
        let pen = Pen { size: 7.5, ..self.small.ink(Ink::Muted) };
        let (y, count) = (self.bottom + 12.0 + self.left * 0.3, self.pages.len());
        let title = self.font.shorten(title, pen.weight, pen.size, self.width - 70.0);
        for page in 0..count {
            let number = format!("Page {} of {count}", page + 1);
            let x = self.left + self.width - self.measure(&number, pen);
            self.pages[page].extend([
                Mark::Text { x: self.left, y, text: title.clone(), pen },
                Mark::Text { x, y, text: number, pen },
            ]);
        }
    }
}
