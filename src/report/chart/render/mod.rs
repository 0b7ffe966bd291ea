//! A drawing as a file. Plotters writes an SVG's shapes, and the texts are set over them here, since it can
//! neither kern nor embed a font, and positions text by guesswork. A PDF or a PNG is painted directly.

pub mod ink;
mod paths;
mod pdf;
mod png;
mod screen;
mod shapes;
mod svg;

pub use png::pixels;

use super::Drawing;
use crate::error::{Diagnostic, Error, Result};
use crate::scenario::Format;

impl Drawing {
    pub fn file(&self, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Pdf => self.in_inks.as_deref().unwrap_or(self).pdf(),
            Format::Svg => Ok(self.svg().into_bytes()),
            Format::Png => self.png(),
        }
    }

    fn failed(&self, why: impl std::fmt::Display) -> Error {
        let message = format!("cannot draw the chart `{}`: {why}", self.title);
        Error::system(Diagnostic::error(message))
    }
}
