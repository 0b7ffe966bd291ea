//! A house style, in a scenario and in a file of its own.

use std::path::PathBuf;

use super::{assert_has, assert_refused, check_with, checked, draft_with, remarks};
use crate::scenario::{Colour, ColourSpace};

const USES: &str = "rule = 'd6'\n[style]\nfrom = 'book/house.toml'\nink = '#222'";

fn colour(typed: &str) -> Colour {
    checked(&format!("rule = 'd6'\nstyle.colors = '{typed}'")).style.colours[0]
}

#[test]
fn a_colour_is_the_same_however_it_is_typed() {
    assert_eq!([colour("#8A1C1C"), colour(" #8a1c1c ")], [Colour::hex(0x8A1C1C); 2]);
    assert_eq!(colour("#f80"), Colour::hex(0xFF8800));
    for typed in ["cmyk(0, 80, 80, 40)", "CMYK (0%,80%,80%,40%)", "cmyk(0 80 80.0 40)"] {
        assert_eq!(colour(typed).inks(), [0, 204, 204, 102]);
    }
    assert_eq!(colour("#8a1c1c").inks().map(|ink| (f64::from(ink) / 2.55).round()), [0.0, 80.0, 80.0, 46.0]);
    assert_eq!(colour("cmyk(0, 0, 0, 60)").gray(), Colour::hex(0x666666));
    assert_eq!(colour("cmyk(100, 0, 0, 0)").towards(Colour::WHITE, 0.8).inks(), [51, 0, 0, 0]);
}

#[test]
fn a_shared_style_lies_under_the_scenarios_own_keys_and_has_its_own_folder() {
    let keys =
        "from = '../plain.toml'\r\nink = '#111'\r\nheading_font = 'head.ttf'\r\ncolor_space = 'cmyk'\r\n";
    for house in [keys.to_owned(), format!("\u{feff}[style]\r\n{keys}")] {
        let files: [(_, &[u8]); 3] = [
            ("book/house.toml", house.as_bytes()),
            ("book/head.ttf", b""),
            ("plain.toml", b"color_space = 'gray'\nmin_line = '0.75pt'\nappendix = false"),
        ];
        let scenario = check_with(USES, &files).unwrap();
        let style = &scenario.style;
        assert_eq!((style.ink, style.colour_space()), (Some(Colour::hex(0x222222)), ColourSpace::Cmyk));
        assert_eq!((style.min_line, style.appendix, style.small_print), (0.75, false, true));
        for watched in ["book/house.toml", "book/../plain.toml", "book/head.ttf"] {
            assert!(scenario.draft.paths().contains(&PathBuf::from(watched)), "{watched}");
        }
        assert_has(&scenario.draft.to_toml(), &["from = \"book/house.toml\"", "ink = \"#222\""]);
    }
}

#[test]
fn a_mistake_in_a_shared_style_names_its_line_there() {
    for (line, remedy) in [
        ("colors = ['#8a1c1c', 'red']", "#8a1c1c"),
        ("ink = 'black'", "#8a1c1c"),
        ("font = 'Garamond'", "not a font's name"),
        ("colour = '#123456'", "did you mean `colors`?"),
        ("from = 'house.toml'", "take out this `from`"),
        ("background = #ffffff", "needs quotes"),
    ] {
        let house = format!("dpi = 300\n{line}");
        let files = [("book/house.toml", house.as_bytes())];
        assert_refused(check_with(USES, &files), &["house.toml:2", remedy]);
        assert!(draft_with(USES, &files).unwrap().paths().contains(&PathBuf::from("book/house.toml")));
    }
}

#[test]
fn a_colour_that_will_not_come_out_as_meant_draws_a_warning() {
    let said = |keys: &str| remarks(&checked(&format!("rule = 'd6'\n[style]\n{keys}")));
    let heavy = "colors = ['cmyk(80, 80, 80, 60)']";
    assert_has(&said(&format!("{heavy}\ncolor_space = 'cmyk'")), &["study.toml:3", "300% of ink"]);
    assert_has(&said("ink = '#eee'"), &["hard to read"]);
    assert_eq!(said(heavy) + &said("ink = '#eee'\nbackground = 'none'"), "");
}
