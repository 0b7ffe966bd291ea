//! That a chart says what it shows and no more, however its names, figures and style fall.

use itertools::Itertools;

use super::fit::check;
use super::plan::{stems, table};
use super::samples::{KINDS, PLAIN, Strain, sample};
use super::{CHECK, charts_of, exact, words};
use crate::report::chart::drawing::Shape;
use crate::report::chart::{Area, Chart, Colour, Drawing};
use crate::report::font::Weight;
use crate::scenario::tests::check_with;

const FOES: &str = "name,kin,bonus\nRat,beast,0\nImp,fiend,1\nWolf,beast,2\nBear,beast,3\nAsp,snake,4\n\
    Boa,snake,5\nElk,beast,6\nOx,beast,7";

fn of_foes(rest: &str) -> Vec<Chart> {
    let text = format!("rule = 'check.rules'\ncases = 'foes.csv'\nengine = 'exact'\n{rest}");
    charts_of(check_with(&text, &[("check.rules", CHECK.as_bytes()), ("foes.csv", FOES.as_bytes())]).unwrap())
}

#[track_caller]
fn drawn(chart: &Chart) -> Drawing {
    let drawing = chart.draw().unwrap();
    assert_eq!(check(&format!("reading_{}", chart.stem), &drawing), [""; 0]);
    drawing
}

/// How many points each line of a series has.
fn curves(drawing: &Drawing) -> Vec<usize> {
    let curve = |shape: &Shape| match shape {
        Shape::Line(points, pen) if pen.width > 1.0 => Some(points.len()),
        _ => None,
    };
    drawing.shapes.iter().filter_map(curve).collect()
}

#[test]
fn each_panel_holds_its_own_cases() {
    for keys in [
        "measure = 'success', x = 'case', series = 'target'",
        "measure = 'success', x = 'case', y = 'target'",
        "measure = 'success', x = 'target', y = 'case', reference = '50%'",
        "output = 'result', x = 'case', where = 'target == 9'",
    ] {
        for facet in ["kin", "half"] {
            let chart = format!("charts = [{{ {keys}, facet = '{facet}' }}]");
            let derived = if facet == "half" { "derive.half = 'bonus / 4'" } else { "" };
            let found = of_foes(&format!("sweep.target = [9, 12]\n{derived}\n{chart}"));
            let drawing = drawn(found.iter().exactly_one().unwrap());
            for name in ["Rat", "Imp", "Asp", "Ox"] {
                assert_eq!(words(&drawing).iter().filter(|word| **word == name).count(), 1, "{chart}");
                let label = drawing.texts.iter().find(|text| text.words == name).unwrap().area.middle();
                for spot in drawing.spots.iter().filter(|spot| spot.label.contains(name)) {
                    let (x, y) = spot.area.middle();
                    assert!((x - label.0).abs() < 0.1 || (y - label.1).abs() < 6.0, "{chart}: {name}");
                }
            }
        }
    }
}

#[test]
fn no_line_joins_names_and_each_name_has_its_own_colour() {
    let found = of_foes(
        "sweep.target = '5..12'\ncharts = [{ measure = 'success', x = 'case', where = 'target == 9' },
        { name = 'points', measure = 'success', x = 'case', series = 'target' },
        { name = 'labels', output = 'result', series = 'case', where = 'target == 9' }]",
    );
    assert_eq!(found[0].stem, "success-line");
    for (chart, figures) in found.iter().zip([8, 64, 24]) {
        let drawing = drawn(chart);
        assert_eq!((curves(&drawing).len(), drawing.spots.len()), (0, figures));
    }
    let swatch = |shape: &Shape| if let Shape::Block(_, colour) = shape { Some(*colour) } else { None };
    let swatches = drawn(&found[2]).shapes[1..].iter().filter_map(swatch).take(8).collect_vec();
    let apart = |[a, b]: [&Colour; 2]| (0..3).map(|at| u32::from(a.rgb[at].abs_diff(b.rgb[at]))).sum::<u32>();
    assert!(swatches.iter().array_combinations().map(apart).all(|distance| distance > 70), "{swatches:?}");
}

#[test]
fn a_title_takes_the_outputs_own_words() {
    let rule =
        "param n = 1\nlet r = d6 + n\noutput hit = r > 4 \"The blade lands\"\noutput dmg = r \"Wounds dealt\"
        output ok = r > 2 \"Survives\"\noutput k = r \"How many fall\"";
    let shown = [
        "measure = 'hit'",
        "measure = 'dmg'",
        "measure = 'ok'",
        "measure = 'sd(k)'",
        "output = 'dmg', series = 'n'",
    ];
    let charts = shown.map(|keys| format!("[[charts]]\n{}\n", keys.replace(", ", "\n"))).concat();
    let titles = exact(rule, &format!("sweep.n = [1, 2]\n{charts}")).into_iter().map(|chart| chart.title);
    assert_eq!(
        titles.collect_vec(),
        [
            "Chance that the blade lands, by n",
            "Mean wounds dealt, by n",
            "Chance: survives, by n",
            "Standard deviation: how many fall, by n",
            "Wounds dealt: chance of each value, by n",
        ]
    );
}

#[test]
fn several_mechanics_do_not_go_by_the_first() {
    let files: [(_, &[u8]); 3] = [
        ("a.rules", b"title \"Flat\"\noutput total = d20 \"One die\""),
        ("b.rules", b"title \"Bell\"\noutput total = 3d6 \"Three dice\""),
        ("c.rules", b"extends \"a.rules\"\ntitle \"House\""),
    ];
    let text = "rule = 'a.rules'\nengine = 'exact'\nvariants = { b.rule = 'b.rules', c.rule = 'c.rules' }";
    for chart in charts_of(check_with(text, &files).unwrap()) {
        assert!(chart.caption.starts_with("Flat and Bell."), "{}", chart.caption);
        assert!(!words(&drawn(&chart)).join(" ").to_lowercase().contains("one die"), "{}", chart.title);
    }
}

#[test]
fn a_house_rule_that_is_written_out_in_the_scenario_is_not_printed_as_code() {
    let files: [(_, &[u8]); 1] = [("a.rules", b"title \"Flat\"\nfn more() = 0\noutput total = d20 + more()")];
    let text = "rule = 'a.rules'\nbase = 'book'\nengine = 'exact'\n\
        variants.b.rule = 'extends \"a.rules\"; override fn more() = 1'\n\
        charts = [{ kind = 'bars', x = 'variant' }, { output = 'total', where = 'variant == \"b\"' }]";
    let charts = charts_of(check_with(text, &files).unwrap());
    assert_eq!(charts[0].caption, "Flat. All figures are exact.");
    assert_eq!(charts[1].caption, "a, with a house rule. All figures are exact.");
}

#[test]
fn an_output_of_zero_and_one_is_one_line_of_its_chance() {
    let found = exact("param n = 0\noutput wounds = if d20 <= n { 1 } else { 0 }", "sweep.n = '1..16'");
    assert_eq!(stems(&found), ["mean-wounds-line", "wounds-distribution", "wounds-at-least"]);
    for chart in &found[1..] {
        let drawing = drawn(chart);
        assert_eq!((curves(&drawing), words(&drawing)[0]), (vec![16], "Wounds: chance of 1, by n"));
        assert!((drawing.spots[15].datum.estimate.value.unwrap() - 0.8).abs() < 1e-9);
        assert!(table(chart, 0)[1].starts_with("1: 5.00% 10.00%"));
    }
}

#[test]
fn marks_of_close_means_stand_apart() {
    let rest = "variants = { a.rule = 'd20', b.rule = '2d10', c.rule = 'd12+d8' }\n[[charts]]\noutput = 'value'\nseries = 'variant'";
    let mark = |shape: &Shape| match shape {
        Shape::Polygon(corners, _) => {
            corners.iter().map(|&at| Area::between(at, at)).reduce(|a, b| a.joined(&b))
        }
        _ => None,
    };
    let marks = drawn(&exact("3d6", rest)[0]).shapes.iter().filter_map(mark).collect_vec();
    assert_eq!(marks.len(), 4);
    assert!(marks.iter().array_combinations().all(|[a, b]| !a.meets(b)));
}

#[test]
fn a_caption_sets_its_emphasis_and_lists_no_crowd_of_defaults() {
    let rule =
        format!("{}output x = d6", "abcdefg".chars().map(|name| format!("param {name}x1 = 3\n")).join(""));
    let rest = "set.bx1 = 4\n[[charts]]\noutput = 'x'\ncaption = 'A **fair** _die_'";
    let mut chart = exact(&rule, rest).remove(0);
    assert_eq!(chart.caption, "A fair die. test. Bx1 4; the rest at their defaults. All figures are exact.");
    let drawing = drawn(&chart);
    let weight =
        |word: &str| drawing.texts.iter().find(|text| text.words.trim() == word).unwrap().style.weight;
    assert_eq!([weight("A"), weight("fair"), weight("die")], [Weight::Regular, Weight::Bold, Weight::Italic]);

    chart.style.small_print = false;
    assert!(words(&drawn(&chart)).concat().ends_with("A fair die"));
    assert!(words(&chart.draw_within(400.0, 600.0).unwrap()[0]).concat().ends_with("are exact."));
}

#[test]
fn a_see_through_chart_has_no_patch_of_paper_and_no_line_through_a_figure() {
    for (kind, form, signed) in KINDS {
        let mut chart = sample(form, signed, Strain { series: if signed { 3 } else { 1 }, ..PLAIN });
        chart.style.see_through = true;
        let drawing = drawn(&chart);
        for (index, shape) in drawing.shapes.iter().enumerate() {
            let Shape::Line(points, _) = shape else {
                let is_paper =
                    matches!(shape, Shape::Block(_, fill) | Shape::Disc(.., fill) if *fill == Colour::WHITE);
                assert!(!is_paper, "{kind}");
                continue;
            };
            let hides =
                |area: &Area, later: &Shape| matches!(later, Shape::Block(block, _) if block.holds(area));
            let is_open = |area: &&Area| !drawing.shapes[index..].iter().any(|later| hides(area, later));
            let spans = points.iter().tuple_windows().map(|(&a, &b)| Area::between(a, b));
            for rule in spans.filter(|span| span.width() * span.height() == 0.0) {
                let crossed = drawing
                    .texts
                    .iter()
                    .map(|text| &text.area)
                    .filter(|area| area.grown(-0.1, -0.1).meets(&rule));
                assert_eq!(crossed.filter(is_open).count(), 0, "{kind}");
            }
        }
    }
}
