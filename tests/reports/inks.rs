//! Every PDF of a run, as a printer would check it.

use std::io::Cursor;

use lopdf::content::Content;
use lopdf::{Document, Object};

use crate::leap;
use crate::support::Scratch;

/// A chart of each look. One is too tall for the report's page, and so is shrunk there.
const SCENARIO: &str = r#"
trials = 500
sweep = { bonus = "0..3", goal = [5, 7] }
variants.same.set = {}
targets = [{ goal = "success >= 99%" }]
charts = [
    { name = "heat", measure = "success", x = "bonus", y = "goal", facet = "variant", reference = "50%" },
    { measure = "success", x = "bonus", series = "goal", facet = "variant" },
    { kind = "difference", measure = "success", x = "bonus", series = "goal" },
    { kind = "bars", measure = "success", x = "bonus", series = "variant", facet = "goal" },
    { output = "result", x = "bonus", facet = "goal", average = ["variant"] },
    { output = "spare", facet = "bonus", average = ["variant", "goal"], font_size = 40, width = "60mm" },
]
[style]
from = "house.toml"
"#;

const HOUSE: &str = r##"
colors = ["#8a1c1c", "cmyk(100, 100, 100, 100)"]
scale = ["#fbf3e2", "cmyk(0, 80, 80, 40)", "#100030"]
ink = "#33210f"
"##;

/// One painting operation.
#[derive(Clone, Debug)]
struct Mark {
    is_text: bool,
    /// A gray has one number, and CMYK four.
    colour: Vec<f32>,
    /// Of a stroke, or of a filled shape across its narrower side.
    thickness: f32,
    is_stroke: bool,
}

fn marks(document: &Document) -> Vec<Mark> {
    let mut marks = Vec::new();
    for page in document.get_pages().into_values() {
        // The fill, the stroke, the line's width and the scale.
        let (mut state, mut saved) = ((vec![0.0], vec![0.0], 1.0, 1.0), Vec::new());
        let mut path: Vec<Vec<f32>> = Vec::new();
        for operation in Content::decode(&document.get_page_content(page)).unwrap().operations {
            let numbers: Vec<f32> = operation.operands.iter().filter_map(|it| it.as_float().ok()).collect();
            let mut mark = |is_text, is_stroke, colour: &Vec<f32>, thickness| {
                marks.push(Mark { is_text, is_stroke, colour: colour.clone(), thickness });
            };
            match operation.operator.as_str() {
                "q" => saved.push(state.clone()),
                "Q" => state = saved.pop().unwrap(),
                "g" | "rg" | "k" => state.0 = numbers,
                "G" | "RG" | "K" => state.1 = numbers,
                "w" => state.2 = numbers[0],
                "cm" => state.3 *= (numbers[0] * numbers[3] - numbers[1] * numbers[2]).abs().sqrt(),
                "m" | "l" | "c" => path.extend(numbers.chunks(2).map(<[_]>::to_vec)),
                "Tj" | "TJ" => mark(true, false, &state.0, f32::MAX),
                "S" => {
                    mark(false, true, &state.1, state.2 * state.3);
                    path.clear();
                }
                "f" => {
                    let along = |axis: usize| path.iter().map(move |point| point[axis]);
                    let side =
                        |axis| along(axis).fold(f32::MIN, f32::max) - along(axis).fold(f32::MAX, f32::min);
                    mark(false, false, &state.0, side(0).min(side(1)) * state.3);
                    path.clear();
                }
                other => assert!(!["cs", "CS", "sh", "Do", "BI", "B", "re"].contains(&other), "{other}"),
            }
        }
    }
    marks
}

fn run(scenario: &str, house: &str) -> Scratch {
    let folder = leap(scenario);
    folder.write("house.toml", format!("formats = ['pdf']\n{house}"));
    folder.run("run leap.toml").exits(1);
    folder
}

/// The marks of each PDF, whose fonts must all be embedded.
fn printed(scenario: &str, house: &str) -> Vec<(String, Vec<Mark>)> {
    let folder = run(scenario, house);
    let read = |file: String| {
        let document = Document::load(folder.path(&file)).unwrap();
        let entries = || document.objects.values().filter_map(|object| object.as_dict().ok());
        let embedded = entries().filter(|font| font.has(b"FontFile2") || font.has(b"FontFile3")).count();
        let is_face = |font: &&lopdf::Dictionary| font.has_type(b"Font") && !font.has(b"DescendantFonts");
        assert!(embedded > 0 && embedded == entries().filter(is_face).count(), "{file}");
        let names_a_space = |entry: &lopdf::Dictionary| entry.has(b"ColorSpace") || entry.has(b"CS");
        assert!(!entries().any(names_a_space), "{file}");
        (file, marks(&document))
    };
    let all: Vec<_> = folder.files().into_iter().filter(|file| file.ends_with(".pdf")).map(read).collect();
    assert!(all.len() >= 7 && all.iter().all(|(_, marks)| marks.iter().any(|mark| mark.is_text)));
    all
}

#[test]
fn gray_is_device_gray_alone_with_solid_black_text() {
    for house in ["theme = 'grayscale'", &format!("{HOUSE}theme = 'parchment'\ncolor_space = 'gray'")] {
        for (file, marks) in printed(SCENARIO, house) {
            assert!(marks.iter().all(|mark| mark.colour.len() == 1), "{file}");
            assert!(marks.iter().any(|mark| mark.is_text && mark.colour == [0.0]), "{file}");
        }
    }
}

#[test]
fn cmyk_has_no_rgb_black_text_and_no_more_than_240_percent_of_ink() {
    for house in ["theme = 'parchment'", HOUSE] {
        let all = printed(SCENARIO, &format!("{house}\ncolor_space = 'cmyk'"));
        for (file, marks) in &all {
            for Mark { colour, is_text, .. } in marks {
                assert!(colour.len() == 4 && colour.iter().sum::<f32>() <= 2.4001, "{file}: {colour:?}");
                assert!(!is_text || colour[..3] == [0.0; 3], "{file}: {colour:?}");
            }
            assert!(marks.iter().any(|mark| mark.is_text && mark.colour[3] == 1.0), "{file}");
        }
        let heat = &all.iter().find(|(file, _)| file.ends_with("heat.pdf")).unwrap().1;
        assert!(heat.iter().filter(|mark| mark.is_stroke).all(|axis| axis.colour[..3] == [0.0; 3]));
        assert!(heat.iter().any(|mark| mark.colour[1] > 0.5), "its cells have colour");
    }
}

#[test]
fn a_colour_given_as_inks_reaches_the_press_unchanged() {
    let all = printed(SCENARIO, "colors = ['cmyk(20, 80, 60, 40)', '#00f']\ncolor_space = 'cmyk'");
    let report = &all.iter().find(|(file, _)| file.ends_with("report.pdf")).unwrap().1;
    assert!(report.iter().any(|mark| mark.colour == [0.2, 0.8, 0.6, 0.4]));
}

#[test]
fn no_line_is_under_the_least_width() {
    let thinnest = |house: &str| {
        let all = printed(SCENARIO, &format!("theme = 'parchment'\ncolor_space = 'cmyk'\n{house}"));
        // A rule may be a filled shape. Those in colour are bars, which keep their true length.
        let is_line = |mark: &&Mark| mark.is_stroke || mark.colour[..3] == [0.0; 3];
        let least =
            |marks: &[Mark]| marks.iter().filter(is_line).map(|mark| mark.thickness).fold(f32::MAX, f32::min);
        all.iter().map(|(_, marks)| least(marks)).collect::<Vec<_>>()
    };
    assert!(thinnest("").iter().all(|&width| width < 0.6));
    let widths = thinnest("min_line = '0.75pt'");
    assert!(widths.iter().all(|&width| width > 0.749), "{widths:?}");
}

#[test]
fn no_background_is_see_through_in_every_format() {
    for (background, is_clear) in [("none", true), ("#fbf3e2", false)] {
        let folder = leap(&format!(
            "engine = 'exact'\nstyle = {{ background = '{background}', dpi = 50 }}\ncharts = [{{ name = 'a', output = 'result' }}]"
        ));
        folder.run("run leap.toml").ok();
        let file =
            |ending: &str| std::fs::read(folder.path(format!("reports/leap/charts/a.{ending}"))).unwrap();

        let pdf = marks(&Document::load_mem(&file("pdf")).unwrap());
        assert_eq!(pdf.iter().all(|mark| mark.is_text || mark.thickness < 40.0), is_clear);

        let mut png = png::Decoder::new(Cursor::new(file("png"))).read_info().unwrap();
        let mut pixels = vec![0; png.output_buffer_size().unwrap()];
        let has_alpha = png.next_frame(&mut pixels).unwrap().color_type == png::ColorType::Rgba;
        assert_eq!(has_alpha && pixels[3] == 0, is_clear);

        let tree = resvg::usvg::Tree::from_data(&file("svg"), &Default::default()).unwrap();
        let mut corner = resvg::tiny_skia::Pixmap::new(2, 2).unwrap();
        resvg::render(&tree, Default::default(), &mut corner.as_mut());
        assert_eq!(corner.pixels()[3].alpha() == 0, is_clear);
    }
}

#[test]
fn a_heading_font_sets_the_title_and_a_wrong_one_stops_the_run() {
    let folder = leap("charts = [{ name = 'a', output = 'result' }]\nstyle.from = 'book/house.toml'");
    folder.write("book/house.toml", "formats = 'pdf'\nheading_font = 'head.ttf'");
    folder.write("book/head.ttf", "not a font");
    folder.run("run . --engine exact").refused(&["house.toml:2", "use a .ttf or .otf file"]);
    assert!(!folder.files().iter().any(|file| file.starts_with("reports/leap")));

    folder.write("book/head.ttf", include_bytes!("../../assets/fonts/SourceSerifPro-Regular.ttf"));
    folder.run("run . --engine exact").ok();
    let chart = Document::load(folder.path("reports/leap/charts/a.pdf")).unwrap();
    let name =
        |object: &Object| Some(object.as_dict().ok()?.get(b"FontName").ok()?.as_name().ok()?[7..].to_vec());
    let mut names: Vec<_> = chart.objects.values().filter_map(name).collect();
    names.sort();
    assert_eq!(names, [&b"SourceSansPro-Regular"[..], b"SourceSerifPro-Regular"]);
}
