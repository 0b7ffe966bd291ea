//! From a study to charts, and from a chart to files.
//!
//! A [`Plan`] says which charts a scenario gets, before any trial. With the results it gives
//! each [`Chart`] as plain data. [`Chart::draw`] lays that out as a [`Drawing`], a list of shapes
//! and texts at their physical size, from which every format is written.

mod data;
mod drawing;
mod layout;
mod plan;
mod ranking;
mod render;
#[cfg(test)]
mod tests;
mod theme;

pub use data::{Axis, BottomScale, ChanceOf, Chart, Cloud, Datum, Dot, Form, Panel};
pub use drawing::{Area, Drawing, Hotspot};
pub use plan::{Plan, caption};
pub use ranking::Ranking;
pub use render::ink;
pub use theme::Palette;

pub use crate::scenario::Colour;
