//! What tells one series or figure from another.

use itertools::{Itertools, iproduct};

use super::samples::{KINDS, PLAIN, Strain, sample};
use super::words;
use crate::lang::Statistic;
use crate::report::chart::drawing::Shape;
use crate::report::chart::{Chart, Colour, Datum, Drawing, Form, Ranking};
use crate::scenario::{ColourSpace, Style, Theme};
use crate::stats::Estimate;

fn colour(shape: &Shape) -> Colour {
    match *shape {
        Shape::Block(_, colour) | Shape::Polygon(_, colour) | Shape::Disc(.., colour) => colour,
        Shape::Line(_, pen) => pen.colour,
    }
}

#[test]
fn grayscale_has_no_colour_and_no_two_lines_alike() {
    let twelve = Strain { series: 12, wordy: true, ..PLAIN };
    let draw = |form, signed| {
        let mut chart = sample(form, signed, twelve);
        chart.style.theme = Theme::Grayscale;
        chart.draw().unwrap()
    };
    for (_, form, signed) in KINDS {
        let drawing = draw(form, signed);
        let inks = drawing.texts.iter().map(|text| text.style.colour);
        assert!(drawing.shapes.iter().map(colour).chain(inks).all(Colour::is_gray));
    }
    // A series is its line, and then the marker that is drawn next.
    let looks = draw(Form::Lines, false)
        .shapes
        .iter()
        .tuple_windows()
        .filter_map(|pair| match pair {
            (Shape::Line(points, pen), marker) if points.len() == twelve.across => Some(match marker {
                Shape::Polygon(corners, _) => {
                    let side = (corners[1].0 - corners[0].0, corners[1].1 - corners[0].1);
                    format!("{:?} {side:.1?}", pen.dash)
                }
                _ => format!("{:?} disc", pen.dash),
            }),
            _ => None,
        })
        .unique()
        .count();
    assert_eq!(looks, 12);
}

#[test]
fn every_figure_reads_on_its_cell() {
    let themes = [Theme::Print, Theme::Grayscale, Theme::Parchment];
    let ramps: [&[u32]; 4] =
        [&[], &[0x000000, 0xFFFFFF], &[0x777777, 0x808080], &[0xFF0000, 0x00FF00, 0x0000FF]];
    for (theme, signed, ramp, ink) in iproduct!(themes, [false, true], ramps, [None, Some(0x997755)]) {
        let mut chart = sample(Form::Heatmap, signed, Strain { across: 16, series: 12, ..PLAIN });
        let scale = ramp.iter().copied().map(Colour::hex).collect_vec();
        let (colours, ink) = (scale.clone(), ink.map(Colour::hex));
        let asked_space = ink.map(|_| if signed { ColourSpace::Cmyk } else { ColourSpace::Gray });
        chart.style = Style { theme, scale, colours, ink, asked_space, ..Style::default() };
        let drawing = chart.draw().unwrap();
        let both = [&drawing].into_iter().chain(drawing.in_inks.as_deref());
        for (drawing, spot) in both.flat_map(|drawing| drawing.spots.iter().map(move |spot| (drawing, spot)))
        {
            let text = drawing.texts.iter().find(|text| spot.area.holds(&text.area)).unwrap();
            let cell = |shape: &&Shape| matches!(shape, Shape::Block(area, _) if spot.area.holds(area));
            let fill = colour(drawing.shapes.iter().find(cell).unwrap());
            assert!(text.style.colour.contrast(fill) >= 3.6, "{theme:?}: {} on {fill}", text.words);
        }
    }
}

#[test]
fn a_heat_scale_darkens_all_the_way_so_that_it_needs_no_colour_vision() {
    for theme in [Theme::Print, Theme::Grayscale, Theme::Parchment] {
        let palette = crate::report::chart::Palette::of(&Style { theme, ..Style::default() });
        let darkness = (0..=20).map(|step| palette.heat(f64::from(step) / 20.0).contrast(Colour::WHITE));
        assert!(darkness.tuple_windows().all(|(a, b)| a < b), "{theme:?}");
    }
}

#[test]
fn lines_that_end_apart_are_named_at_their_ends() {
    let mut chart = sample(Form::Lines, false, PLAIN);
    chart.x.values.truncate(5);
    for row in &mut chart.panels[0].rows {
        row.truncate(5);
    }
    let drawing = chart.draw().unwrap();
    for series in 4..8 {
        let label = format!("presence {series}, aspect 7");
        let (x, y) = drawing.spots.iter().find(|spot| spot.label == label).unwrap().area.middle();
        let beside =
            drawing.texts.iter().find(|text| text.area.left > x && (text.area.middle().1 - y).abs() < 1.0);
        assert_eq!(beside.unwrap().words, series.to_string());
    }
}

#[test]
fn bands_are_drawn_where_they_can_be_seen() {
    let bands = |trials| {
        let drawing: Drawing = sample(Form::Lines, false, Strain { trials, ..PLAIN }).draw().unwrap();
        let count = drawing.shapes.iter().filter(|shape| matches!(shape, Shape::Polygon(..))).count();
        (count, words(&drawing).join(" ").contains("95% intervals"))
    };
    assert_eq!((bands(1_000), bands(100_000_000)), ((4, true), (0, false)));
}

#[test]
fn a_ranking_keeps_its_order_and_its_bars_are_to_scale() {
    let bar = |(name, value): (&str, f64)| {
        let estimate = Estimate {
            value: Some(value),
            interval: Some((value, value)),
            share: 1.0,
            trials: None,
            settled: false,
        };
        (name.to_owned(), Datum::from(estimate))
    };
    let ranking = |bars: &[(&str, f64)]| {
        Chart::from(Ranking {
            stem: "worth".into(),
            title: "Worth".into(),
            subject: "Change".into(),
            caption: String::new(),
            statistic: Statistic::Chance,
            bars: bars.iter().copied().map(bar).collect(),
            style: Style::default(),
        })
    };
    let drawing = ranking(&[("stunt", 0.2), ("wound", -0.1)]).draw().unwrap();
    let bars = drawing.spots.iter().map(|spot| {
        let mut blocks = drawing.shapes.iter().filter_map(|shape| match shape {
            Shape::Block(area, _) if spot.area.holds(area) => Some(*area),
            _ => None,
        });
        blocks.next().unwrap()
    });
    let (rise, fall) = bars.collect_tuple().unwrap();
    assert!(rise.bottom < fall.top && rise.left == fall.right);
    assert!((rise.width() - 2.0 * fall.width()).abs() < 1e-9);
    assert!(words(&drawing).contains(&"−10.00") && words(&drawing).contains(&"Change, in percentage points"));
    assert!(ranking(&[]).draw().unwrap().spots.is_empty());
}
