//! A chart laid out: shapes and texts, in points from the top left corner.

use super::{Colour, Datum};
use crate::error::Diagnostic;
use crate::report::font::{Font, Weight};
use crate::scenario::ColourSpace;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    /// From any two opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn middle(&self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    /// With this much more on each side.
    pub fn grown(&self, across: f64, down: f64) -> Self {
        Self {
            left: self.left - across,
            top: self.top - down,
            right: self.right + across,
            bottom: self.bottom + down,
        }
    }

    /// The least box that holds both.
    pub fn joined(&self, other: &Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub width: f64,
    /// The length of a dash, and of the gap after it.
    pub dash: Option<(f64, f64)>,
}

impl Pen {
    pub fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dash: None }
    }
}

#[derive(Clone, Debug)]
pub enum Shape {
    Block(Area, Colour),
    Line(Vec<Point>, Pen),
    Polygon(Vec<Point>, Colour),
    /// A centre and a radius.
    Disc(Point, f64, Colour),
}

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    pub size: f64,
    pub weight: Weight,
    pub colour: Colour,
}

impl TextStyle {
    /// From one baseline to the next.
    pub fn leading(&self) -> f64 {
        self.size * 1.22
    }

    pub fn bold(self) -> Self {
        Self { weight: Weight::Bold, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }
}

/// One line of text. Its box is as high as its size.
#[derive(Clone, Debug)]
pub struct Text {
    pub words: String,
    pub style: TextStyle,
    pub area: Area,
    /// Whether it reads upwards.
    pub rotated: bool,
}

impl Text {
    /// Where its baseline starts. Figures then stand in the middle of the box.
    pub fn origin(&self) -> Point {
        let ascent = 0.81 * self.style.size;
        match self.rotated {
            true => (self.area.left + ascent, self.area.bottom),
            false => (self.area.left, self.area.top + ascent),
        }
    }
}

/// Where one figure is drawn.
#[derive(Clone, Debug)]
pub struct Hotspot {
    pub area: Area,
    /// Which figure it is: `presence 8, aspect 11`.
    pub label: String,
    pub datum: Datum,
}

pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub spots: Vec<Hotspot>,
    pub warnings: Vec<Diagnostic>,
    pub(super) title: String,
    pub(super) dpi: u32,
    pub(super) font: Font,
    /// `None` is see-through.
    pub(super) paper: Option<Colour>,
    pub(super) space: ColourSpace,
    /// The same chart for its PDF, where that has other inks than a screen.
    pub(super) in_inks: Option<Box<Drawing>>,
    /// From the back to the front. Every text lies on top of them.
    pub(super) shapes: Vec<Shape>,
    pub(super) texts: Vec<Text>,
}
