//! A colour, for a screen and for a press, and how one is typed.

use itertools::Itertools;

use crate::error::Diagnostic;
use crate::source::Span;

/// The most ink that a colour may lay down, as a percentage summed over the four plates.
pub const MOST_INK: u32 = 240;

/// Which inks a PDF is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColourSpace {
    Rgb,
    Gray,
    Cmyk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    pub rgb: [u8; 3],
    /// Cyan, magenta, yellow and black out of 255, where it was given so.
    inks: Option<[u8; 4]>,
}

/// How solid inks look on white paper. An index has a bit each for cyan, magenta and yellow, from the lowest.
const OVERPRINTS: [u32; 8] = [0xFFFFFF, 0x00AEEF, 0xEC008C, 0x2E3192, 0xFFF200, 0x00A651, 0xED1C24, 0x363639];

impl Colour {
    pub const WHITE: Self = Self::hex(0xFFFFFF);
    pub const BLACK: Self = Self::hex(0x000000);

    pub const fn hex(code: u32) -> Self {
        Self { rgb: [(code >> 16) as u8, (code >> 8) as u8, code as u8], inks: None }
    }

    /// Each ink is from 0 to 1. On a screen it is the overprints, weighed by the area that each covers.
    fn of_inks(inks: [f64; 4]) -> Self {
        let cover =
            |index: usize, ink: usize| if index >> ink & 1 == 1 { inks[ink] } else { 1.0 - inks[ink] };
        let rgb = [0, 1, 2].map(|channel| {
            let seen = OVERPRINTS.iter().enumerate().map(|(index, &code)| {
                f64::from(Self::hex(code).rgb[channel]) * (0..3).map(|ink| cover(index, ink)).product::<f64>()
            });
            (seen.sum::<f64>() * (1.0 - inks[3])).round() as u8
        });
        Self { rgb, inks: Some(inks.map(|ink| (ink * 255.0).round() as u8)) }
    }

    /// As `0xRRGGBB`.
    pub fn code(self) -> u32 {
        u32::from_be_bytes([0, self.rgb[0], self.rgb[1], self.rgb[2]])
    }

    /// Its own inks, or else as much black as it holds and the rest in colours.
    fn full_inks(self) -> [u8; 4] {
        self.inks.unwrap_or_else(|| {
            let [red, green, blue] = self.rgb;
            let light = red.max(green).max(blue);
            let ink =
                |channel: u8| (f64::from(light - channel) * 255.0 / f64::from(light.max(1))).round() as u8;
            [ink(red), ink(green), ink(blue), 255 - light]
        })
    }

    /// Cyan, magenta, yellow and black out of 255. The first three are thinned to keep within [`MOST_INK`].
    pub fn inks(self) -> [u8; 4] {
        let [cyan, magenta, yellow, black] = self.full_inks().map(u32::from);
        let (wanted, room) = (cyan + magenta + yellow, MOST_INK * 255 / 100 - black);
        let thinned = |ink: u32| (ink * room / wanted.max(room)) as u8;
        [thinned(cyan), thinned(magenta), thinned(yellow), black as u8]
    }

    /// The percentage of ink that it was given, if it was given as inks.
    pub(super) fn ink_asked(self) -> Option<u32> {
        Some((self.inks?.iter().map(|&ink| f64::from(ink)).sum::<f64>() / 2.55).round() as u32)
    }

    /// The gray that is as light, which takes black ink alone.
    pub fn gray(self) -> Self {
        let level = match self.luminance() {
            low @ ..=0.0031308 => low * 12.92,
            high => 1.055 * libm::pow(high, 1.0 / 2.4) - 0.055,
        };
        Self { rgb: [(level * 255.0).round() as u8; 3], inks: None }
    }

    pub fn is_gray(self) -> bool {
        self.rgb.iter().all_equal()
    }

    /// This much of the way to another. Tints are mixed, since printers dislike transparency.
    pub fn towards(self, other: Self, part: f64) -> Self {
        let mix = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * part).round() as u8;
        let inks = self.inks.or(other.inks).map(|_| (self.full_inks(), other.full_inks()));
        Self {
            rgb: [0, 1, 2].map(|channel| mix(self.rgb[channel], other.rgb[channel])),
            inks: inks.map(|(from, to)| [0, 1, 2, 3].map(|ink| mix(from[ink], to[ink]))),
        }
    }

    /// Relative luminance, as the web's accessibility guidelines define it.
    fn luminance(self) -> f64 {
        let [red, green, blue] = self.rgb.map(|channel| match f64::from(channel) / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => libm::pow((high + 0.055) / 1.055, 2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    /// From 1 for the same shade to 21 for black on white.
    pub fn contrast(self, other: Self) -> f64 {
        let (a, b) = (self.luminance() + 0.05, other.luminance() + 0.05);
        a.max(b) / a.min(b)
    }

    /// Whether white shows better on it than black.
    pub fn is_dark(self) -> bool {
        self.contrast(Self::WHITE) > self.contrast(Self::BLACK)
    }

    pub(super) fn read(typed: &Span) -> Result<Self, Diagnostic> {
        let text = typed.text().trim().to_lowercase();
        let refuse = |hint: &str| Diagnostic::about(typed, "is not a colour").hint(hint);
        if let Some(digits) = text.strip_prefix('#') {
            return from_hex(digits).ok_or_else(|| {
                refuse("after `#` come six digits, each 0 to 9 or a to f, as in \"#8a1c1c\"")
            });
        }
        if let Some(list) = text.strip_prefix("cmyk") {
            return from_percentages(list)
                .ok_or_else(|| refuse("give four percentages from 0 to 100, as in \"cmyk(0, 80, 80, 46)\""));
        }
        Err(match from_hex(&text) {
            Some(_) => refuse(&format!("start it with `#`: \"#{text}\"")),
            None => refuse("write it like \"#8a1c1c\" or \"cmyk(0, 80, 80, 46)\""),
        })
    }
}

/// Six digits, or three that are each doubled.
fn from_hex(digits: &str) -> Option<Colour> {
    let repeats = [(6, 1), (3, 2)].iter().find(|(length, _)| *length == digits.len())?.1;
    let mut digits = digits.chars().flat_map(|digit| std::iter::repeat_n(digit, repeats));
    digits.try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?)).map(Colour::hex)
}

fn from_percentages(list: &str) -> Option<Colour> {
    let list = list.trim().strip_prefix('(')?.strip_suffix(')')?;
    let each = list.split([',', ' ', '%']).filter(|word| !word.is_empty());
    let each = each.map(|word| word.parse().ok().filter(|ink| (0.0..=100.0).contains(ink)));
    let inks: [f64; 4] = each.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    // No press holds a tint of 1%, so these were meant as fractions of one.
    let are_fractions = inks.iter().all(|&ink| ink <= 1.0) && inks.iter().any(|&ink| ink > 0.0);
    (!are_fractions).then(|| Colour::of_inks(inks.map(|ink| ink / 100.0)))
}

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:06X}", self.code())
    }
}
