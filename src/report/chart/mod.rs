//! From a study to charts, and from a chart to files.
//!
//! A [`Plan`] says which charts a scenario gets, before any trial. With the results it gives
//! each [`Chart`] as plain data, and [`Chart::draw`] lays that out as a [`Drawing`].

mod data;
mod theme;

pub use data::{Axis, Chart, Datum, Form, Panel};
pub use theme::{Colour, Palette};

use crate::error::{Diagnostic, Result};
use crate::lang::Statistic;
use crate::scenario::{Format, Scenario, Style};
use crate::study::Study;

/// The charts that a scenario gets.
pub struct Plan {
    pub warnings: Vec<Diagnostic>,
}

impl Plan {
    /// Checks the panel and pixel limits and the fonts.
    pub fn new(_scenario: &Scenario) -> Result<Self> {
        Ok(Self { warnings: Vec::new() })
    }

    pub fn charts(&self, _study: &Study) -> Vec<Chart> {
        Vec::new()
    }
}

/// Signed figures as bars, in the order given.
pub struct Ranking {
    pub stem: String,
    pub title: String,
    /// What the bars are: `Change in the chance of success`. "points" is added for chances.
    pub subject: String,
    pub caption: String,
    /// Of the measure that changed.
    pub statistic: Statistic,
    pub bars: Vec<(String, Datum)>,
    pub style: Style,
}

impl From<Ranking> for Chart {
    fn from(_ranking: Ranking) -> Self {
        todo!()
    }
}

/// A box in points from the top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

/// Where one figure is drawn.
#[derive(Clone, Debug)]
pub struct Spot {
    pub area: Area,
    /// Which figure it is: `presence 8, aspect 11`.
    pub label: String,
    /// The figure as displayed.
    pub text: String,
    /// Its interval as displayed, if it is simulated.
    pub interval: Option<String>,
    pub datum: Datum,
}

/// A chart laid out at its physical size, in points.
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub spots: Vec<Spot>,
    pub warnings: Vec<Diagnostic>,
}

impl Chart {
    pub fn draw(&self) -> Result<Drawing> {
        todo!()
    }

    /// Laid out afresh for a page with this much room, so that its text keeps its size.
    pub fn draw_within(&self, _width: f64, _height: f64) -> Result<Drawing> {
        todo!()
    }
}

impl Drawing {
    pub fn svg(&self) -> String {
        todo!()
    }

    pub fn file(&self, _format: Format) -> Result<Vec<u8>> {
        todo!()
    }

    /// For `krilla_svg::SurfaceExt::draw_svg`, at a size of `width` by `height`.
    pub fn tree(&self) -> Result<resvg::usvg::Tree> {
        todo!()
    }
}
