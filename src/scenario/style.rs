//! How charts and the report look. Lengths are in points.

use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::amount::Amount;
use super::colour::{Colour, ColourSpace, MOST_INK};
use super::spelling::{choose, unknown};
use super::style_file::Placed;
use super::{Draft, Setting};
use crate::error::{Diagnostic, Result};
use crate::files::{Files, ReadError};
use crate::mistakes::Mistakes;
use crate::source::Span;

pub const POINTS_PER_MM: f64 = 72.0 / 25.4;

pub(super) const KEYS: [&str; 18] = [
    "from",
    "width",
    "height",
    "dpi",
    "font",
    "heading_font",
    "font_size",
    "theme",
    "colors",
    "scale",
    "ink",
    "background",
    "small_print",
    "min_line",
    "color_space",
    "formats",
    "paper",
    "appendix",
];
pub(super) const PATH_KEYS: [&str; 3] = ["from", "font", "heading_font"];
pub(super) const FONT_KEYS: [&str; 2] = ["font", "heading_font"];

const A4: (f64, f64) = (210.0 * POINTS_PER_MM, 297.0 * POINTS_PER_MM);
const CHART_MM: RangeInclusive<f64> = 30.0..=2000.0;
const PAPER_MM: RangeInclusive<f64> = 100.0..=1000.0;
const FONT_POINTS: RangeInclusive<f64> = 4.0..=72.0;
const LINE_POINTS: RangeInclusive<f64> = 0.0..=2.0;
const DPI: RangeInclusive<u32> = 36..=2400;

#[derive(Clone, Debug)]
pub struct Style {
    pub width: f64,
    /// `None` leaves it to the chart.
    pub height: Option<f64>,
    pub dpi: u32,
    pub font: Option<FontFile>,
    /// For titles and the heads of tables.
    pub heading_font: Option<FontFile>,
    /// `None` leaves it to the theme.
    pub font_size: Option<f64>,
    pub theme: Theme,
    /// Of the series. This and the next three leave it to the theme when they are empty.
    pub colours: Vec<Colour>,
    /// A heatmap's ramp, from least to most.
    pub scale: Vec<Colour>,
    pub ink: Option<Colour>,
    pub background: Option<Colour>,
    /// Whether the page is left unpainted.
    pub see_through: bool,
    /// Whether a chart or a table, outside the report, says how its figures were found.
    pub small_print: bool,
    /// No line is drawn thinner.
    pub min_line: f64,
    /// `None` leaves it to the theme: see [`Style::colour_space`].
    pub asked_space: Option<ColourSpace>,
    pub formats: Vec<Format>,
    /// The width and height of the report's pages.
    pub paper: (f64, f64),
    /// Whether the report has the settings, the rule's text and how to repeat the run.
    pub appendix: bool,
}

/// A file that exists. It is read only when something is set in it.
#[derive(Clone, Debug)]
pub struct FontFile {
    pub files: Arc<dyn Files>,
    pub path: PathBuf,
    pub named: Span,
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
            heading_font: None,
            font_size: None,
            theme: Theme::Print,
            colours: Vec::new(),
            scale: Vec::new(),
            ink: None,
            background: None,
            see_through: false,
            small_print: true,
            min_line: 0.0,
            asked_space: None,
            formats: vec![Format::Pdf, Format::Svg, Format::Png],
            paper: A4,
            appendix: true,
        }
    }
}

impl Style {
    /// The inks of its PDFs.
    pub fn colour_space(&self) -> ColourSpace {
        let usual = if self.theme == Theme::Grayscale { ColourSpace::Gray } else { ColourSpace::Rgb };
        self.asked_space.unwrap_or(usual)
    }

    /// The `[style]` table.
    pub(super) fn check(draft: &Draft, mistakes: &mut Mistakes) -> Result<Self> {
        Self::default().with(&draft.style, draft, mistakes)
    }

    /// This style with more keys laid over it.
    pub(super) fn with(mut self, own: &[Setting], draft: &Draft, mistakes: &mut Mistakes) -> Result<Self> {
        let all = draft.with_shared(own, mistakes)?;
        for placed in &all {
            mistakes.take(self.set(placed, draft))?;
        }
        for Placed { setting, .. } in all.iter().rev().unique_by(|placed| placed.setting.name.text()) {
            let mut doubts = setting.values.iter().filter_map(|typed| self.doubt(setting.name.text(), typed));
            doubts.try_for_each(|doubt| mistakes.add(doubt))?;
        }
        Ok(self)
    }

    fn set(&mut self, Placed { setting, folder }: &Placed, draft: &Draft) -> Result<(), Diagnostic> {
        let value = || setting.single();
        match setting.name.text() {
            // Its keys have come before.
            "from" => {}
            key if draft.bundled_type && FONT_KEYS.contains(&key) => {}
            "width" => self.width = chart_side(value()?)?,
            "height" => self.height = Some(chart_side(value()?)?),
            "dpi" => self.dpi = dpi(value()?)?,
            "font" => self.font = Some(font(value()?, folder, draft)?),
            "heading_font" => self.heading_font = Some(font(value()?, folder, draft)?),
            "font_size" => self.font_size = Some(points(value()?, "a font size", FONT_POINTS)?),
            "theme" => self.theme = theme(value()?)?,
            "colors" => self.colours = colours(setting, 1)?,
            "scale" => self.scale = colours(setting, 2)?,
            "ink" => self.ink = Some(Colour::read(value()?)?),
            "background" => {
                self.background = background(value()?)?;
                self.see_through = self.background.is_none();
            }
            "small_print" => self.small_print = truth(value()?)?,
            "min_line" => self.min_line = points(value()?, "a width for the thinnest line", LINE_POINTS)?,
            "color_space" => self.asked_space = Some(colour_space(value()?)?),
            "formats" => self.formats = formats(setting)?,
            "paper" => self.paper = paper(value()?)?,
            "appendix" => self.appendix = truth(value()?)?,
            _ => return Err(unknown(&setting.name, "a key of `[style]`", KEYS)),
        }
        Ok(())
    }

    /// A warning if this is a colour that will not come out as it was meant.
    fn doubt(&self, key: &str, typed: &Span) -> Option<Diagnostic> {
        let colour = Colour::read(typed).ok()?;
        let warn = |message: String, hint: &str| Some(Diagnostic::warning(message).at(typed).hint(hint));
        let for_press = self.colour_space() == ColourSpace::Cmyk;
        let paper = self.background.or((!self.see_through).then_some(Colour::WHITE));
        match (key, colour.ink_asked()) {
            ("ink", _) if paper.is_some_and(|paper| colour.contrast(paper) < 3.0) => warn(
                "text in this ink is hard to read on the background".into(),
                "make one of `ink` and `background` dark, and the other light",
            ),
            ("colors" | "scale" | "background", Some(ink)) if for_press && ink > MOST_INK => warn(
                format!("this colour takes {ink}% of ink, so the PDFs thin it to {MOST_INK}%"),
                "to choose the result yourself, use less cyan, magenta or yellow",
            ),
            _ => None,
        }
    }
}

/// What stands before a unit, and the points in one of that unit.
fn split_unit(text: &str) -> Option<(&str, f64)> {
    let units = [("mm", POINTS_PER_MM), ("cm", 10.0 * POINTS_PER_MM), ("in", 72.0), ("pt", 1.0)];
    let strip = |&(unit, points): &(&str, f64)| Some((text.trim().strip_suffix(unit)?, points));
    units.iter().find_map(strip)
}

fn number(text: &str) -> Option<f64> {
    Amount::parse(text).filter(|amount| !amount.percent).map(|amount| amount.value)
}

fn fits(points: f64, millimetres: &RangeInclusive<f64>) -> bool {
    millimetres.contains(&((points / POINTS_PER_MM * 100.0).round() / 100.0))
}

fn chart_side(typed: &Span) -> Result<f64, Diagnostic> {
    let points = split_unit(typed.text()).and_then(|(size, unit)| Some(number(size)? * unit));
    let points = points.ok_or_else(|| {
        Diagnostic::about(typed, "is not a length")
            .hint("give a unit, as in \"170mm\", \"8.5cm\", \"3.3in\" or \"240pt\"")
    })?;
    if !fits(points, &CHART_MM) {
        let (least, most) = CHART_MM.into_inner();
        return Err(Diagnostic::about(typed, "is not a size that a chart can have")
            .hint(format!("each side runs from {least}mm to {most}mm, the limit")));
    }
    Ok(points)
}

fn dpi(typed: &Span) -> Result<u32, Diagnostic> {
    let dpi = typed.text().replace('_', "").parse().ok().filter(|dpi| DPI.contains(dpi));
    dpi.ok_or_else(|| {
        let (least, most) = DPI.into_inner();
        Diagnostic::about(typed, "is not a resolution")
            .hint(format!("write a whole number from {least} to {most}, the limit; print needs 300"))
    })
}

fn font(typed: &Span, folder: &Path, draft: &Draft) -> Result<FontFile, Diagnostic> {
    let path = folder.join(typed.text());
    match draft.files.bytes(&path, 0) {
        Ok(_) | Err(ReadError::TooLarge) => {}
        // That is told when the font is needed.
        Err(ReadError::Io(error)) if error.kind() == ErrorKind::PermissionDenied => {}
        Err(ReadError::Fenced(why)) => return Err(why.at(typed)),
        Err(_) => {
            return Err(Diagnostic::about(typed, "is not a font file that exists")
                .hint("give the path of a .ttf or .otf file, from this file's folder, not a font's name"));
        }
    }
    Ok(FontFile { files: Arc::clone(&draft.files), path, named: typed.clone() })
}

/// A small length, which is in points unless it has a unit.
fn points(typed: &Span, what: &str, allowed: RangeInclusive<f64>) -> Result<f64, Diagnostic> {
    let (size, unit) = split_unit(typed.text()).unwrap_or((typed.text(), 1.0));
    let points = number(size).map(|size| size * unit);
    points.filter(|points| allowed.contains(points)).ok_or_else(|| {
        let (least, most) = allowed.into_inner();
        Diagnostic::about(typed, format!("is not {what}"))
            .hint(format!("write one from \"{least}pt\" to \"{most}pt\""))
    })
}

fn theme(typed: &Span) -> Result<Theme, Diagnostic> {
    let themes = [("print", Theme::Print), ("grayscale", Theme::Grayscale), ("parchment", Theme::Parchment)];
    choose(typed, "a theme", &themes)
}

fn colour_space(typed: &Span) -> Result<ColourSpace, Diagnostic> {
    let spaces = [("rgb", ColourSpace::Rgb), ("gray", ColourSpace::Gray), ("cmyk", ColourSpace::Cmyk)];
    choose(typed, "a colour space", &spaces)
}

fn truth(typed: &Span) -> Result<bool, Diagnostic> {
    choose(typed, "true or false", &[("true", true), ("false", false)])
}

fn colours(setting: &Setting, least: usize) -> Result<Vec<Colour>, Diagnostic> {
    let colours: Vec<_> = setting.values.iter().map(Colour::read).try_collect()?;
    if colours.len() < least {
        return Err(Diagnostic::about(&setting.name, "has too few colours")
            .hint(format!("list at least {least}, as in [\"#f4e8d0\", \"#8a1c1c\"]")));
    }
    Ok(colours)
}

/// `None` is no background at all.
fn background(typed: &Span) -> Result<Option<Colour>, Diagnostic> {
    let colour = (!typed.text().trim().eq_ignore_ascii_case("none")).then(|| Colour::read(typed));
    colour.transpose().map_err(|mistake| mistake.hint("or \"none\", for a see-through page"))
}

fn formats(setting: &Setting) -> Result<Vec<Format>, Diagnostic> {
    if setting.values.is_empty() {
        return Err(Diagnostic::error("`formats` is empty")
            .at(&setting.name)
            .hint("list at least one of \"pdf\", \"svg\" and \"png\""));
    }
    let known = [Format::Pdf, Format::Svg, Format::Png].map(|format| (format.extension(), format));
    let each = setting.values.iter().map(|typed| choose(typed, "a chart format", &known));
    each.process_results(|formats| formats.unique().collect())
}

fn paper(typed: &Span) -> Result<(f64, f64), Diagnostic> {
    let text = typed.text().trim().to_lowercase();
    let measured = || {
        let (sizes, unit) = split_unit(&text)?;
        let (width, height) = sizes.split_once(['x', '×'])?;
        Some((number(width)? * unit, number(height)? * unit))
    };
    let size = match text.as_str() {
        "a4" => Some(A4),
        "a5" => Some((148.0 * POINTS_PER_MM, A4.0)),
        "letter" => Some((612.0, 792.0)),
        _ => measured().filter(|&(width, height)| fits(width, &PAPER_MM) && fits(height, &PAPER_MM)),
    };
    size.ok_or_else(|| {
        let (least, most) = PAPER_MM.into_inner();
        Diagnostic::about(typed, "is not a paper size").hint(format!(
            "write \"a4\", \"a5\", \"letter\", or a size such as \"6x9in\" with sides from {least}mm to {most}mm"
        ))
    })
}
