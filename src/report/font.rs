//! The type that charts and reports are set in, and how wide a text comes out.
//!
//! Sizes and widths are in points.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use krilla::geom::{Point, Transform};
use krilla::surface::Surface;
use krilla::text::KrillaGlyph;
use rustybuzz::ttf_parser::GlyphId;
use rustybuzz::{Direction, Script, ShapePlan, UnicodeBuffer};

use crate::error::Diagnostic;
use crate::files::ReadError;
use crate::hint;
use crate::scenario::{FontFile, Style, Theme};

/// No font for text comes near this size.
const FONT_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Regular,
    Bold,
    /// Bold, or the style's `heading_font`: for titles and the heads of tables.
    Heading,
    Italic,
    BoldItalic,
}

impl Weight {
    /// How far its letters lean for each unit of height. One font file sets all the text, so an italic is slanted.
    pub fn slant(self) -> f32 {
        if matches!(self, Self::Italic | Self::BoldItalic) { 0.2 } else { 0.0 }
    }
}

/// One font file.
pub struct Face {
    pub data: &'static [u8],
    pub tables: rustybuzz::Face<'static>,
    /// Making a plan costs far more than shaping a label with it.
    plans: Mutex<HashMap<(Direction, Script), Arc<ShapePlan>>>,
    pdf: OnceLock<Option<krilla::text::Font>>,
}

/// A glyph, positioned from the start of its run's baseline in its face's units, with `y` upwards.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub id: GlyphId,
    pub x: i32,
    pub y: i32,
    /// Where the characters that it stands for start in the run's text.
    cluster: usize,
}

/// A part of a line that one face can set.
pub struct Run<'t> {
    pub face: &'static Face,
    pub text: &'t str,
    pub glyphs: Vec<Glyph>,
    /// Its width at a size of one point.
    pub advance: f64,
}

impl Run<'_> {
    /// For the PDF writer, which left to itself would read the font afresh for each word.
    fn pdf_glyphs(&self) -> Vec<KrillaGlyph> {
        let in_ems = |units: i32| (f64::from(units) / self.face.units_per_em()) as f32;
        let starts = self.glyphs.iter().map(|glyph| glyph.cluster).sorted().collect_vec();
        let mut pen = 0.0;
        let placed = |(index, glyph): (usize, &Glyph)| {
            let next = self.glyphs.get(index + 1).map_or(self.advance as f32, |next| in_ems(next.x));
            let from = std::mem::replace(&mut pen, next);
            let end = starts.get(starts.partition_point(|&start| start <= glyph.cluster));
            let text = glyph.cluster..end.copied().unwrap_or(self.text.len());
            let id = krilla::text::GlyphId::new(glyph.id.0.into());
            KrillaGlyph::new(id, next - from, in_ems(glyph.x) - from, in_ems(glyph.y), 0.0, text, None)
        };
        self.glyphs.iter().enumerate().map(placed).collect()
    }
}

impl Face {
    fn parse(data: &'static [u8]) -> Option<Self> {
        Some(Self {
            data,
            tables: rustybuzz::Face::from_slice(data, 0)?,
            plans: Mutex::default(),
            pdf: OnceLock::new(),
        })
    }

    pub fn bundled(name: &str) -> Self {
        Self::parse(super::typefaces::file(name)).expect("the bundled fonts are sound")
    }

    /// The same face for the PDF writer.
    pub fn pdf(&self) -> Option<krilla::text::Font> {
        let load = || krilla::text::Font::new(self.data.into(), 0);
        self.pdf.get_or_init(load).clone()
    }

    pub fn units_per_em(&self) -> f64 {
        f64::from(self.tables.units_per_em())
    }

    fn has(&self, character: char) -> bool {
        self.tables.glyph_index(character).is_some()
    }

    fn shape<'t>(&'static self, text: &'t str) -> Run<'t> {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        let (direction, script) = (buffer.direction(), buffer.script());
        let plan = {
            let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
            let make = || ShapePlan::new(&self.tables, direction, Some(script), None, &[]).into();
            Arc::clone(plans.entry((direction, script)).or_insert_with(make))
        };
        let shaped = rustybuzz::shape_with_plan(&self.tables, &plan, buffer);
        let mut pen = 0_i32;
        let positioned = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
        let glyphs = positioned
            .map(|(info, position)| {
                let x = pen.saturating_add(position.x_offset);
                pen = pen.saturating_add(position.x_advance);
                Glyph {
                    id: GlyphId(info.glyph_id as u16),
                    x,
                    y: position.y_offset,
                    cluster: info.cluster as usize,
                }
            })
            .collect();
        Run { face: self, text, glyphs, advance: f64::from(pen) / self.units_per_em() }
    }
}

/// Each is regular, then bold.
type Family = LazyLock<[Face; 2]>;

static SANS: Family =
    LazyLock::new(|| ["SourceSansPro-Regular", "SourceSansPro-Semibold"].map(Face::bundled));
static SERIF: Family =
    LazyLock::new(|| ["SourceSerifPro-Regular", "SourceSerifPro-Semibold"].map(Face::bundled));
/// For what the others lack: die faces, say.
static FALLBACK: Family = LazyLock::new(|| ["DejaVuSans", "DejaVuSans-Bold"].map(Face::bundled));

/// The bundled type, with a user's own font file in front of it if there is one.
#[derive(Clone, Copy, Default)]
pub struct Font {
    own: Option<&'static Face>,
    heading: Option<&'static Face>,
    serif: bool,
}

impl Font {
    /// A style's own font file, or else its theme's type.
    pub fn of(style: &Style) -> Result<Self, Diagnostic> {
        Ok(Self {
            own: style.font.as_ref().map(Self::load).transpose()?,
            heading: style.heading_font.as_ref().map(Self::load).transpose()?,
            serif: style.theme == Theme::Parchment,
        })
    }

    /// A user's TrueType or OpenType file, which then sets both weights.
    fn load(FontFile { files, path, named }: &FontFile) -> Result<&'static Face, Diagnostic> {
        // Each distinct file is kept for the life of the process, so that redrawing is quick.
        static LOADED: Mutex<Vec<&'static Face>> = Mutex::new(Vec::new());

        let name = path.display();
        let not_a_font = || {
            Diagnostic::error(format!("`{name}` is not a TrueType or OpenType font"))
                .at(named)
                .hint("use a .ttf or .otf file; a web font (.woff, .woff2) must be converted first")
        };
        let data = files.bytes(path, FONT_BYTES).map_err(|error| match error {
            ReadError::Io(error) => Diagnostic::error(format!("cannot read the font `{name}`: {error}"))
                .at(named)
                .hint("check that you may open it"),
            ReadError::Fenced(why) => why.at(named),
            ReadError::NotAFile | ReadError::TooLarge => not_a_font(),
        })?;
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&face) = loaded.iter().find(|face| face.data == data) {
            return Ok(face);
        }
        let outlined = rustybuzz::Face::from_slice(&data, 0).is_some_and(|face| {
            let tables = face.tables();
            tables.glyf.is_some() || tables.cff.is_some() || tables.cff2.is_some()
        });
        if !outlined {
            return Err(not_a_font());
        }
        let face = Face::parse(data.leak()).filter(|face| face.pdf().is_some());
        let face = &*Box::leak(Box::new(face.ok_or_else(not_a_font)?));
        loaded.push(face);
        Ok(face)
    }

    /// The faces to try for a character, in order.
    fn faces(&self, weight: Weight) -> impl Iterator<Item = &'static Face> + use<> {
        let bundled = [self.family(), &FALLBACK].into_iter();
        let bundled = bundled
            .map(move |family| &family[usize::from(!matches!(weight, Weight::Regular | Weight::Italic))]);
        self.heading.filter(|_| weight == Weight::Heading).into_iter().chain(self.own).chain(bundled)
    }

    fn family(&self) -> &'static Family {
        if self.serif { &SERIF } else { &SANS }
    }

    /// One line, already [`tidy`], cut wherever the face changes. Set the runs end to end.
    pub fn runs<'t>(&self, line: &'t str, weight: Weight) -> Vec<Run<'t>> {
        let first = self.faces(weight).next().expect("there is always the bundled type");
        let mut runs = Vec::new();
        let (mut start, mut current) = (0, first);
        for (at, character) in line.char_indices() {
            // A space stays in its run, so that the words of a right-to-left phrase keep their order.
            if character == ' ' && current.has(character) {
                continue;
            }
            let found = self.faces(weight).find(|face| face.has(character));
            let face = found.unwrap_or(first);
            if !std::ptr::eq(face, current) {
                if at > start {
                    runs.push(current.shape(&line[start..at]));
                }
                (start, current) = (at, face);
            }
        }
        if start < line.len() {
            runs.push(current.shape(&line[start..]));
        }
        runs
    }

    pub fn width(&self, line: &str, weight: Weight, size: f64) -> f64 {
        let runs = self.runs(line, weight);
        size * runs.iter().map(|run| run.advance).sum::<f64>()
    }

    /// Sets one [`tidy`] line in a PDF in the current fill, from the left end of its baseline.
    pub fn paint(&self, page: &mut Surface, line: &str, weight: Weight, size: f64, at: (f64, f64)) {
        let (mut x, y) = at;
        let slant = weight.slant();
        if slant > 0.0 {
            page.push_transform(&Transform::from_row(1.0, 0.0, -slant, 1.0, slant * y as f32, 0.0));
        }
        for run in self.runs(line, weight) {
            let start = Point::from_xy(x as f32, y as f32);
            let font = run.face.pdf().expect("a face is tried when it is loaded");
            page.draw_glyphs(start, &run.pdf_glyphs(), font, run.text, size as f32, false);
            x += run.advance * size;
        }
        if slant > 0.0 {
            page.pop();
        }
    }

    /// Tidy lines no wider than `room`. Line breaks in the text are kept, and a word too long
    /// for a line is cut.
    pub fn wrap(&self, text: &str, weight: Weight, size: f64, room: f64) -> Vec<String> {
        let width = |text: &str| self.width(text, weight, size);
        let space = width(" ");
        let mut lines = Vec::new();
        for paragraph in text.lines().map(tidy) {
            let (mut line, mut used) = (String::new(), 0.0);
            for mut word in paragraph.split(' ').filter(|word| !word.is_empty()) {
                let mut wide = width(word);
                if !line.is_empty() {
                    let sum = used + space + wide;
                    // Kerning across spaces only matters when the line is nearly full.
                    if sum <= room && (sum < 0.9 * room || width(&format!("{line} {word}")) <= room) {
                        line.push(' ');
                        line.push_str(word);
                        used = sum;
                        continue;
                    }
                    lines.push(line);
                }
                while wide > room {
                    let one = word.chars().next().map_or(0, char::len_utf8);
                    let cut = longest_start(word, |start| width(start) <= room).max(one);
                    if cut == word.len() {
                        break;
                    }
                    lines.push(word[..cut].to_owned());
                    word = &word[cut..];
                    // Measuring all the rest each time round would take quadratic time.
                    wide = match word.len() {
                        0..=LINE_BYTES => width(word),
                        _ => f64::INFINITY,
                    };
                }
                (line, used) = (word.to_owned(), wide);
            }
            lines.push(line);
        }
        lines
    }

    /// The text as one tidy line no wider than `room`, ending in an ellipsis if it had to be cut.
    pub fn shorten(&self, text: &str, weight: Weight, size: f64, room: f64) -> String {
        let line = tidy(text);
        let fits = |text: &str| self.width(text, weight, size) <= room + 1e-6;
        if line.len() <= LINE_BYTES && fits(&line) {
            return line;
        }
        let cut = |start: &str| format!("{}…", start.trim_end());
        cut(&line[..longest_start(&line, |start| fits(&cut(start)))])
    }

    /// A warning if the texts hold characters that the font lacks.
    pub fn warning<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Option<Diagnostic> {
        self.lacking("font", self.own, &mut texts.into_iter())
    }

    /// The same for headings, if they have a font of their own.
    pub fn heading_warning<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Option<Diagnostic> {
        self.lacking("heading_font", Some(self.heading?), &mut texts.into_iter())
    }

    fn lacking(
        &self,
        key: &str,
        own: Option<&Face>,
        texts: &mut dyn Iterator<Item = &str>,
    ) -> Option<Diagnostic> {
        let in_any = |c: char| self.faces(Weight::Regular).any(|face| face.has(c));
        let lacking: Vec<char> = texts
            .flat_map(str::chars)
            .filter(|c| !c.is_whitespace() && !c.is_control())
            .unique()
            .filter(|&c| !own.map_or_else(|| in_any(c), |own| own.has(c)))
            .sorted()
            .collect();
        if lacking.is_empty() {
            return None;
        }
        let shown = lacking.iter().take(12);
        let mut list = shown.map(|&c| format!("`{c}` (U+{:04X})", u32::from(c))).join(", ");
        if lacking.len() > 12 {
            list += &format!(" and {} more", lacking.len() - 12);
        }
        let outcome = match lacking.iter().all(|&c| in_any(c)) {
            true => "the bundled font stands in for what is missing",
            false => "what no font has is drawn as an empty box",
        };
        let warning =
            Diagnostic::warning(format!("the {} lacks {list}", key.replace('_', " "))).hint(outcome);
        Some(
            warning.hint(
                hint::Key::Font.hint(format!("set `{key}` in [style] to a font file that has them all")),
            ),
        )
    }
}

/// More than any page holds on one line.
const LINE_BYTES: usize = 2048;

/// The length in bytes of the longest start of `text` that fits.
fn longest_start(text: &str, fits: impl Fn(&str) -> bool) -> usize {
    let ends = text.char_indices().map(|(at, c)| at + c.len_utf8());
    let ends: Vec<usize> = ends.take_while(|&end| end <= LINE_BYTES).collect();
    let count = ends.partition_point(|&end| fits(&text[..end]));
    count.checked_sub(1).map_or(0, |last| ends[last])
}

/// A text as one line that XML can hold: breaks and tabs become spaces, and other controls go.
pub fn tidy(text: &str) -> String {
    let kept = text.chars().filter_map(|character| match character {
        '\t' | '\n' | '\u{2028}' | '\u{2029}' => Some(' '),
        '\u{FFFE}' | '\u{FFFF}' => None,
        _ => (!character.is_control()).then_some(character),
    });
    kept.collect()
}
