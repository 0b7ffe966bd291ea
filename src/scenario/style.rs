//! How charts and the report look. Lengths are in points.

use std::path::PathBuf;

pub const POINTS_PER_MM: f64 = 72.0 / 25.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    pub width: f64,
    /// `None` leaves it to the chart.
    pub height: Option<f64>,
    pub dpi: u32,
    /// A file that exists.
    pub font: Option<PathBuf>,
    /// `None` leaves it to the theme.
    pub font_size: Option<f64>,
    pub theme: Theme,
    pub formats: Vec<Format>,
    /// The width and height of the report's pages.
    pub paper: (f64, f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Theme {
    Print,
    Grayscale,
    Parchment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Pdf,
    Svg,
    Png,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Svg => "svg",
            Self::Png => "png",
        }
    }
}

impl Default for Style {
    fn default() -> Self {
        Self {
            width: 170.0 * POINTS_PER_MM,
            height: None,
            dpi: 300,
            font: None,
            font_size: None,
            theme: Theme::Print,
            formats: vec![Format::Pdf, Format::Svg, Format::Png],
            paper: (210.0 * POINTS_PER_MM, 297.0 * POINTS_PER_MM),
        }
    }
}
