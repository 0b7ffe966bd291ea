//! The three formats, read back with other programs' parsers.

use std::io::Cursor;

use itertools::Itertools;
use lopdf::{Document, Object};

use super::samples::{KINDS, PLAIN, Strain, sample};
use super::{in_project, words};
use crate::disk::Disk;
use crate::lang::Value;
use crate::report::chart::{Chart, Drawing, Form};
use crate::scenario::FontFile;
use crate::scenario::tests::check_with;
use crate::scenario::{Format, POINTS_PER_MM, Theme};
use crate::source::Span;

const AWKWARD: &str = "=<b> & \"Éowyn's\" | </svg> ≥ ⚅";

/// 85 by 60 mm.
fn small() -> Chart {
    let mut chart = sample(Form::Heatmap, false, Strain { across: 3, series: 2, ..PLAIN });
    (chart.style.width, chart.style.height) = (85.0 * POINTS_PER_MM, Some(60.0 * POINTS_PER_MM));
    chart
}

fn pdf(drawing: &Drawing) -> Document {
    Document::load_mem(&drawing.file(Format::Pdf).unwrap()).unwrap()
}

/// The name of each font, which must be embedded.
fn fonts(document: &Document) -> Vec<String> {
    let dictionaries = document.objects.values().filter_map(|object| object.as_dict().ok());
    let names = dictionaries.filter(|entry| entry.has_type(b"FontDescriptor")).map(|font| {
        assert!(font.has(b"FontFile2") || font.has(b"FontFile3"));
        let name = String::from_utf8_lossy(font.get(b"FontName").unwrap().as_name().unwrap());
        name.split_once('+').unwrap().1.to_owned()
    });
    names.sorted().collect()
}

#[test]
fn a_pdf_is_one_vector_page_of_true_size_with_its_fonts_and_text() {
    let mut chart = small();
    chart.title = AWKWARD.into();
    let document = pdf(&chart.draw().unwrap());
    let page = document.get_pages().into_values().exactly_one().unwrap();
    let corners = document.get_dictionary(page).unwrap().get(b"MediaBox").unwrap().as_array().unwrap();
    for (corner, points) in corners.iter().zip([0.0, 0.0, 240.945, 170.079]) {
        assert!((corner.as_float().unwrap() - points).abs() < 0.01, "{corners:?}");
    }
    assert_eq!(fonts(&document), ["DejaVuSans-Bold", "SourceSansPro-Regular", "SourceSansPro-Semibold"]);
    let is_image = |object: &Object| {
        let kind = object.as_stream().and_then(|stream| stream.dict.get(b"Subtype")?.as_name());
        kind.is_ok_and(|kind| kind == b"Image")
    };
    assert!(!document.objects.values().any(is_image));

    let text: String = document.extract_text(&[1]).unwrap().split_whitespace().collect();
    for wanted in [AWKWARD, "Presence", "Chance of success"] {
        assert!(text.contains(&wanted.replace(' ', "")), "{wanted} in {text}");
    }
}

#[test]
fn an_svg_has_its_size_and_keeps_text_as_text() {
    let mut chart = small();
    chart.title = format!("{AWKWARD}\u{7}");
    chart.series.values[0] = Value::Label("<i>&amp;".into());
    let svg = chart.draw().unwrap().svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let root = document.root_element();
    assert_eq!((root.attribute("width"), root.attribute("height")), (Some("85mm"), Some("60mm")));
    let texts =
        |tag| root.descendants().filter(move |node| node.has_tag_name(tag)).filter_map(|node| node.text());
    assert_eq!(texts("title").collect_vec(), [AWKWARD]);
    assert!(texts("text").contains(AWKWARD) && texts("text").contains("<i>&amp;"));
    assert!(!root.descendants().any(|node| node.has_tag_name("b") || node.has_tag_name("i")));
}

#[test]
fn an_svg_shows_its_letters_with_no_font_at_hand() {
    let drawing = small().draw().unwrap();
    let options = resvg::usvg::Options::default();
    assert!(options.fontdb.is_empty());
    let tree = resvg::usvg::Tree::from_str(&drawing.svg(), &options).unwrap();
    let mut image = resvg::tiny_skia::Pixmap::new(964, 680).unwrap();
    // Four pixels a point, where a CSS pixel is three quarters of one.
    resvg::render(&tree, resvg::tiny_skia::Transform::from_scale(3.0, 3.0), &mut image.as_mut());
    let title = drawing.texts[0].area;
    let dark = |x: u32| (0..(title.bottom * 4.0) as u32).any(|y| image.pixel(x, y).unwrap().red() < 100);
    let (left, right) = (0..960).filter(|&x| dark(x)).minmax().into_option().unwrap();
    assert!((f64::from(left) / 4.0 - title.left).abs() < 1.5, "{left} {title:?}");
    assert!((f64::from(right) / 4.0 - title.right).abs() < 1.5, "{right} {title:?}");
}

#[test]
fn a_png_has_its_resolution_in_pixels_and_in_its_header() {
    let mut chart = small();
    for (dpi, size, per_metre) in [(300, (1004, 709), 11_811), (72, (241, 170), 2_835)] {
        chart.style.dpi = dpi;
        let file = chart.draw().unwrap().file(Format::Png).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let about = reader.info();
        assert_eq!((about.size(), about.pixel_dims.unwrap().xppu), (size, per_metre));
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        assert_eq!(pixels[pixels.len() - 3..], [255; 3]);
        assert!(pixels.chunks(3).any(|pixel| pixel[0] < 40 && pixel[2] > 100), "a dark blue cell");
    }
}

/// A PNG is painted apart from the SVG, so resvg's picture of the SVG is a second opinion.
#[test]
fn a_png_looks_like_the_svg() {
    for (kind, form, signed) in KINDS {
        let mut chart = sample(form, signed, PLAIN);
        // One pixel for each of the SVG's.
        (chart.style.dpi, chart.style.theme) = (96, Theme::Grayscale);
        let drawing = chart.draw().unwrap();
        let mut reader =
            png::Decoder::new(Cursor::new(drawing.file(Format::Png).unwrap())).read_info().unwrap();
        let mut ours = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut ours).unwrap();

        let tree = resvg::usvg::Tree::from_str(&drawing.svg(), &Default::default()).unwrap();
        let mut image = tiny_skia::Pixmap::new(frame.width, frame.height).unwrap();
        image.fill(tiny_skia::Color::WHITE);
        let scale = frame.width as f32 / tree.size().width();
        resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut image.as_mut());
        let pixels = ours.chunks(3).zip(image.pixels());
        // The SVG's points are rounded, which shifts the shading of an edge.
        let unlike = pixels.filter(|(ours, theirs)| ours[1].abs_diff(theirs.green()) > 128).count();
        assert!(unlike < 20, "{kind}: {unlike} pixels differ");
    }
}

#[test]
fn the_same_chart_gives_the_same_bytes() {
    let file = |format| small().draw().unwrap().file(format).unwrap();
    assert!([Format::Pdf, Format::Svg].into_iter().all(|format| file(format) == file(format)));
}

#[test]
fn a_users_font_is_embedded_and_what_it_lacks_is_warned_of() {
    let mut chart = small();
    let file = |path| {
        Some(FontFile { files: Disk::whole(), path: in_project(path), named: Span::typed("font", path) })
    };
    chart.style.font = file("assets/fonts/SourceSerifPro-Regular.ttf");
    let drawing = chart.draw().unwrap();
    assert_eq!(fonts(&pdf(&drawing)), ["SourceSerifPro-Regular"]);
    assert!(drawing.warnings.is_empty());

    for (title, code, outcome) in [("Roll ⚅", "U+2685", "stands in"), ("風水", "U+98A8", "empty box")] {
        chart.title = title.into();
        let drawing = chart.draw().unwrap();
        let warning = drawing.warnings[0].render(false);
        assert!(warning.contains(code) && warning.contains(outcome), "{warning}");
        assert!(words(&drawing).contains(&title) && !fonts(&pdf(&drawing)).is_empty());
    }

    chart.style.font = file("Cargo.toml");
    assert!(chart.draw().err().unwrap().to_string().contains("is not a TrueType or OpenType font"));
}

#[test]
fn a_scenario_runs_from_memory_to_a_charts_bytes() {
    let text = "rule = 'house/hard.rules'\ncases = './foes.csv'\nengine = 'exact'\nmeasures = ['hit']
        style.font = 'own.ttf'\nsweep.bonus = [0, 1]\n[[charts]]\nkind = 'heatmap'\nx = 'case'\ny = 'bonus'";
    let files: [(_, &[u8]); 4] = [
        (
            "base.rules",
            b"param armour = 10\nparam bonus = 0\nfn roll() = d10\noutput hit = roll() + bonus > armour",
        ),
        ("house/hard.rules", b"extends \"../base.rules\"\noverride fn roll() = d20"),
        ("foes.csv", b"name,armour\nRat,7\nTroll,17"),
        ("own.ttf", include_bytes!("../../../../assets/fonts/SourceSerifPro-Regular.ttf")),
    ];
    let drawing = super::charts_of(check_with(text, &files).unwrap())[0].draw().unwrap();
    assert_eq!(fonts(&pdf(&drawing)), ["SourceSerifPro-Regular"]);
    // With no bonus, 13 and 3 faces of 20.
    for expected in ["Rat", "65", "Troll", "15"] {
        assert!(words(&drawing).iter().any(|word| word.starts_with(expected)), "{:?}", words(&drawing));
    }
}
