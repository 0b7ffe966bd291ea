//! The colours of each theme, and what a style makes of them.

use std::borrow::Cow;

use itertools::Itertools;

use crate::scenario::{Colour, ColourSpace, Style, Theme};

const fn hex(code: u32) -> Colour {
    Colour::hex(code)
}

type Colours = Cow<'static, [Colour]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Palette {
    /// On a see-through page, what it is likely to lie on.
    pub paper: Colour,
    pub ink: Colour,
    /// For captions and ticks.
    pub soft: Colour,
    /// For grid lines and hairlines.
    pub faint: Colour,
    /// For a single series.
    pub accent: Colour,
    /// For a fall, beside `accent` for a rise.
    pub contrary: Colour,
    /// For series with no order.
    distinct: Colours,
    /// For series in order: all dark enough for a thin line.
    ordered: Colours,
    /// For a heatmap, from least to most.
    heat: Colours,
    /// For the parts of a bar, from first to last.
    parts: Colours,
    /// For differences, from the greatest fall through none to the greatest rise.
    diverging: Colours,
    /// Whether colour is not there to tell series apart.
    pub colourless: bool,
    /// Whether `distinct` is a style's own, and so is used for every kind of series that it is enough for.
    own_series: bool,
    /// Whether text must be in black ink alone.
    black_text: bool,
}

macro_rules! colours {
    ($($code:literal)*) => { Cow::Borrowed(&[$(Colour::hex($code)),*]) };
}

/// No scale rests on red against green, and each ordered one also runs from light to dark.
/// The distinct colours are from the set of Okabe and Ito.
static PRINT: Palette = Palette {
    paper: hex(0xFFFFFF),
    ink: hex(0x1A1D21),
    soft: hex(0x585F66),
    faint: hex(0xDFE2E5),
    accent: hex(0x1C6BA0),
    contrary: hex(0xC8571B),
    distinct: colours![0x0072B2 0xD55E00 0x009E73 0xCC79A7 0xE69F00 0x333333],
    ordered: colours![0xE3A92B 0x6DB065 0x23978F 0x2A68A5 0x2B2365],
    heat: colours![0xF8FAEC 0xD3EBCF 0x93CFC3 0x4FA8BF 0x2673A9 0x173A70],
    parts: colours![0xA8430F 0xEDA55B 0xEAE3D2 0x7DB6D6 0x17568C],
    diverging: colours![0x9C3D0C 0xE8964A 0xFBEEDD 0xF4F4F2 0xE3EEF5 0x66A5CC 0x14497D],
    colourless: false,
    own_series: false,
    black_text: false,
};

static GRAYSCALE: Palette = Palette {
    paper: hex(0xFFFFFF),
    ink: hex(0x000000),
    soft: hex(0x555555),
    faint: hex(0xDEDEDE),
    accent: hex(0x444444),
    contrary: hex(0x8C8C8C),
    distinct: colours![0x000000 0x666666],
    ordered: colours![0x777777 0x000000],
    heat: colours![0xF6F6F6 0x262626],
    parts: colours![0x262626 0xE4E4E4],
    // Falls are told from rises by their sign and by hatching.
    diverging: colours![0x333333 0xF6F6F6 0x333333],
    colourless: true,
    own_series: false,
    black_text: false,
};

static PARCHMENT: Palette = Palette {
    paper: hex(0xF6EDD9),
    ink: hex(0x33210F),
    soft: hex(0x6A5237),
    faint: hex(0xDECEAC),
    accent: hex(0x8A2E1F),
    contrary: hex(0x2F5D6B),
    distinct: colours![0x8A2E1F 0x2F5D6B 0xB07A12 0x55682C 0x6B4577 0x33210F],
    ordered: colours![0xC4952C 0xB55B22 0x8A2A2C 0x57305C 0x1E2F47],
    heat: colours![0xF1E3BF 0xE6C67E 0xD29545 0xAD5429 0x7C2720 0x481519],
    parts: colours![0x7C2720 0xC9793C 0xE2C888 0x7F9C8E 0x28505E],
    diverging: colours![0x214754 0x7FA3A2 0xDFE0CB 0xEEE3C9 0xF0DBB4 0xD08A4A 0x76211B],
    colourless: false,
    own_series: false,
    black_text: false,
};

impl Palette {
    /// For a screen, an SVG or a PNG.
    pub fn of(style: &Style) -> Self {
        let mut palette = match style.theme {
            Theme::Print => PRINT.clone(),
            Theme::Grayscale => GRAYSCALE.clone(),
            Theme::Parchment => PARCHMENT.clone(),
        };
        let light_ink = style.ink.filter(|ink| style.see_through && ink.contrast(palette.paper) < 3.0);
        let paper = style.background.or(light_ink.map(|_| hex(0x1A1A1A)));
        if paper.is_some() || style.ink.is_some() {
            palette.set_page(paper.unwrap_or(palette.paper), style.ink);
        }
        if !style.scale.is_empty() {
            palette.heat = style.scale.clone().into();
        }
        palette.set_series(&style.colours);
        palette
    }

    /// For a PDF, in the style's inks.
    pub fn for_pdf(style: &Style) -> Self {
        let mut palette = Self::of(style);
        match style.colour_space() {
            ColourSpace::Rgb => return palette,
            ColourSpace::Cmyk => {}
            ColourSpace::Gray => {
                let grays = |colours: &[Colour]| colours.iter().map(|colour| colour.gray()).collect_vec();
                let own = grays(&style.colours);
                // Colours of one lightness would come out as one gray.
                let differ = own.iter().array_combinations().all(|[a, b]| a.contrast(*b) >= 1.3);
                palette = Self::of(&Style {
                    theme: Theme::Grayscale,
                    colours: if differ { own } else { Vec::new() },
                    scale: grays(&style.scale),
                    ink: style.ink.map(Colour::gray),
                    background: Some(palette.paper.gray()).filter(|&paper| paper != Colour::WHITE),
                    ..style.clone()
                });
                palette.colourless = true;
            }
        }
        // A tint is printed as dots, so text is solid unless a gray was asked for.
        palette.ink = style.ink.filter(|ink| ink.is_gray()).unwrap_or(solid_on(palette.paper)).gray();
        (palette.soft, palette.faint) = (palette.soft.gray(), palette.faint.gray());
        Self { black_text: true, ..palette }
    }

    fn set_page(&mut self, paper: Colour, ink: Option<Colour>) {
        let usual = if self.ink.contrast(paper) >= 7.0 { self.ink } else { solid_on(paper) };
        let ink = ink.unwrap_or(usual);
        (self.paper, self.ink, self.faint) = (paper, ink, ink.towards(paper, 0.86));
        self.soft = self.legible(ink.towards(paper, 0.28));
        // The theme's colours were chosen for its own paper.
        let seen = |colour: &mut Colour| {
            if colour.contrast(paper) < 1.6 {
                *colour = colour.towards(ink, 0.5);
            }
        };
        let lines = self.distinct.to_mut().iter_mut().chain(self.ordered.to_mut());
        lines.chain([&mut self.accent, &mut self.contrary]).for_each(seen);
    }

    fn set_series(&mut self, colours: &[Colour]) {
        let Some(&first) = colours.first() else { return };
        let (paper, second) = (self.paper, colours.get(1).copied().unwrap_or(self.soft));
        (self.accent, self.contrary, self.own_series) = (first, second, true);
        self.distinct = colours.to_vec().into();
        self.ordered = match colours {
            [only] => vec![only.towards(paper, 0.6), *only, only.towards(self.ink, 0.7)].into(),
            _ => self.distinct.clone(),
        };
        self.parts = self.ordered.clone();
        let side = |colour: Colour| [0.0, 0.45, 0.88].map(|tint| colour.towards(paper, tint));
        let stops = side(second).into_iter().chain([paper.towards(self.faint, 0.35)]);
        self.diverging = stops.chain(side(first).into_iter().rev()).collect();
        self.colourless = colours.iter().all(|colour| colour.is_gray());
    }

    fn has_own(&self, count: usize) -> bool {
        self.own_series && count <= self.hues()
    }

    /// A heatmap's colour, from 0 to 1.
    pub fn heat(&self, level: f64) -> Colour {
        along(&self.heat, level)
    }

    /// A difference's colour, from 0 through no change at a half to 1.
    pub fn diverging(&self, level: f64) -> Colour {
        // The stops next to the middle lie close to it, so that a small change shows its side.
        let [fall @ .., _, _, _, _] = &*self.diverging else { return along(&self.diverging, level) };
        match level {
            0.5 => self.diverging[3],
            ..0.5 => along(fall, level * 2.0),
            _ => along(&self.diverging[4..], level * 2.0 - 1.0),
        }
    }

    pub fn part(&self, index: usize, count: usize, in_order: bool) -> Colour {
        match count {
            ..=1 => self.accent,
            _ if !in_order => self.group(index, count, false),
            _ if self.has_own(count) => self.distinct[index],
            2 => along(&self.parts, [0.25, 1.0][index]),
            3 if !self.colourless => along(&self.parts, [0.0, 0.42, 1.0][index]),
            _ => along(&self.parts, index as f64 / (count - 1) as f64),
        }
    }

    pub fn series(&self, index: usize, count: usize, in_order: bool) -> Colour {
        match count {
            ..=1 => self.accent,
            3.. if in_order && !self.has_own(count) => {
                along(&self.ordered, index as f64 / (count - 1) as f64)
            }
            _ => self.distinct[index % self.distinct.len()],
        }
    }

    /// How many series with no order each get a colour of their own.
    pub fn hues(&self) -> usize {
        self.distinct.len()
    }

    /// For the bars of a single series: light enough for a line of ink to show on them.
    pub fn bar(&self) -> Colour {
        let tint = if self.colourless { 0.35 } else { 0.15 };
        self.accent.towards(self.paper, if self.own_series { 0.0 } else { tint })
    }

    /// For one of a group of bars, which have no dashes and so go on in shades when the hues run out.
    pub fn group(&self, index: usize, count: usize, in_order: bool) -> Colour {
        match count {
            _ if self.colourless && !self.has_own(count) => {
                hex(0x3A3A3A).towards(hex(0xC4C4C4), index as f64 / (count - 1).max(1) as f64)
            }
            _ if count > self.hues() && in_order => self.series(index, count, true),
            _ => {
                let shades = [(self.paper, 0.0), (self.paper, 0.55), (self.ink, 0.5), (self.paper, 0.78)];
                let (towards, part) = shades[index / self.hues() % shades.len()];
                self.distinct[index % self.hues()].towards(towards, part)
            }
        }
    }

    /// For figures that are within noise.
    pub fn muted(&self) -> Colour {
        self.soft.towards(self.paper, 0.12)
    }

    /// The colour of text that reads best on a fill.
    pub fn on(&self, fill: Colour) -> Colour {
        // The measure of contrast flatters dark type on a middle shade, so light type has a handicap.
        match (self.paper.contrast(fill), Colour::WHITE.contrast(fill)) {
            (4.5.., _) if !self.black_text => self.paper,
            (_, 3.6..) => Colour::WHITE,
            _ if self.ink.contrast(fill) >= 4.5 => self.ink,
            _ => Colour::BLACK,
        }
    }

    /// A quiet colour of text if it reads on this fill, or else one that does.
    pub fn quiet_on(&self, quiet: Colour, fill: Colour) -> Colour {
        if quiet.contrast(fill) >= 3.6 { quiet } else { self.on(fill) }
    }

    /// A series' colour, darkened until it reads as small text.
    pub fn legible(&self, colour: Colour) -> Colour {
        let shades = (0..10).map(|step| colour.towards(self.ink, f64::from(step) / 10.0));
        let mut clear = shades.filter(|shade| shade.contrast(self.paper) >= 4.5);
        clear.next().filter(|_| !self.black_text).unwrap_or(self.ink)
    }
}

fn solid_on(paper: Colour) -> Colour {
    if paper.is_dark() { Colour::WHITE } else { Colour::BLACK }
}

fn along(stops: &[Colour], level: f64) -> Colour {
    let scaled = level.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let below = (scaled as usize).min(stops.len() - 2);
    stops[below].towards(stops[below + 1], scaled - below as f64)
}
