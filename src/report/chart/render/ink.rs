//! Colours as a PDF's paint. Every PDF gets its paint here, so none holds an ink that its style forbids.

use krilla::color::{cmyk, luma, rgb};
use krilla::paint::{Fill, Paint};

use crate::scenario::{Colour, ColourSpace};

pub fn paint(colour: Colour, space: ColourSpace) -> Paint {
    match space {
        ColourSpace::Rgb => rgb::Color::new(colour.rgb[0], colour.rgb[1], colour.rgb[2]).into(),
        ColourSpace::Gray => luma::Color::new(colour.gray().rgb[0]).into(),
        ColourSpace::Cmyk => {
            let [cyan, magenta, yellow, black] = colour.inks();
            cmyk::Color::new(cyan, magenta, yellow, black).into()
        }
    }
}

pub fn fill(colour: Colour, space: ColourSpace) -> Fill {
    Fill { paint: paint(colour, space), ..Fill::default() }
}

/// Letters in several inks blur wherever the plates are a hair out of register.
pub fn text_fill(colour: Colour, space: ColourSpace) -> Fill {
    fill(if space == ColourSpace::Rgb { colour } else { colour.gray() }, space)
}
