//! Charts of a sheet of cases: sorted bars, scatter charts, columns as keys, averages and lists of subjects.

use std::fmt::Write;

use itertools::{Itertools, iproduct};

use super::fit::check;
use super::plan::{stems, table};
use super::{CHECK, charts_of, exact, words};
use crate::error::Result;
use crate::report::chart::drawing::Shape;
use crate::report::chart::{Area, Chart, Form};
use crate::report::grid::Grid;
use crate::scenario::tests::{assert_refused, check_with};
use crate::scenario::{POINTS_PER_MM, Scenario, Theme};

/// A blow's mean damage is its `edge` and 3.5.
const BLOW: &str = "param edge = 0\nparam armour = 0\noutput dealt = d6 + edge - armour";
const ARMS: &str = "name,Arm Type,rank,edge,price
Knife,blade,1/4,0,1
Sword,blade,2,4,5
Club,blunt,0.25,2,
Maul,blunt,1/2,7,7
Net,,10,-3,3";

fn with_sheet(sheet: &str, rest: &str) -> Result<Scenario> {
    let files = [("blow.rules", BLOW.as_bytes()), ("arms.csv", sheet.as_bytes())];
    check_with(&format!("rule = 'blow.rules'\ncases = 'arms.csv'\n{rest}"), &files)
}

fn drawn(sheet: &str, rest: &str) -> Vec<Chart> {
    charts_of(with_sheet(sheet, &format!("engine = 'exact'\n{rest}")).unwrap())
}

fn one(sheet: &str, keys: &str) -> Chart {
    drawn(sheet, &format!("charts = [{{ {keys} }}]")).into_iter().exactly_one().unwrap()
}

/// Each weapon's `edge` is within 1 of twice its price, but for every fiftieth, which has 12 more or less.
fn armoury(count: usize) -> String {
    let mut sheet = String::from("name,type,price,edge\n");
    for index in 0..count {
        let (kind, price) = (["Axe", "Flail of the marches", "Spear"][index % 3], index * 7 % 20 + 1);
        let wild = if index % 50 == 49 { [12, -12][index / 50 % 2] } else { (index / 3 % 3) as i64 - 1 };
        writeln!(sheet, "{kind} {index},{kind},{price},{}", 2 * price as i64 + wild).unwrap();
    }
    sheet
}

fn names(chart: &Chart) -> usize {
    let drawing = chart.draw().unwrap();
    words(&drawing).iter().filter(|text| text.starts_with("Axe ") || text.starts_with("Spear ")).count()
}

#[test]
fn bars_are_sorted_on_the_chart_and_in_its_table() {
    let chart = one(ARMS, "kind = 'bars'");
    assert_eq!(table(&chart, 0), ["Maul: 10.50", "Sword: 7.50", "Club: 5.50", "Knife: 3.50", "Net: 0.50"]);
    let spots = chart.draw().unwrap().spots;
    let down = spots.iter().sorted_by(|a, b| a.area.top.total_cmp(&b.area.top));
    assert_eq!(down.map(|spot| &spot.label).join(" "), "Maul Sword Club Knife Net");
}

#[test]
fn a_column_groups_the_cases_and_is_no_key_of_the_results() {
    for role in ["series", "facet"] {
        let keys = format!("kind = 'bars', {role} = 'Arm Type'");
        let chart = one(ARMS, &keys);
        let groups = [0, 1, 2].map(|group| table(&chart, group).join(", "));
        assert_eq!(groups, ["Sword: 7.50, Knife: 3.50", "Maul: 10.50, Club: 5.50", "Net: 0.50"]);
        assert_eq!(Grid::of(&chart).sections[2].name.as_ref().unwrap().1, "Arm type: (blank)");
        assert_eq!(with_sheet(ARMS, &format!("charts = [{{ {keys} }}]")).unwrap().keys.len(), 1);
    }
    let stacked = drawn(&armoury(41), "charts = [{ name = 'a', kind = 'stacked', facet = 'type' }]");
    assert_eq!(stems(&stacked), ["a-axe", "a-flail-of-the-marches", "a-spear"]);
}

#[test]
fn fractions_lie_by_value_and_keep_their_spelling() {
    let chart = one(ARMS, "x = 'rank', average = ['case']");
    assert_eq!(table(&chart, 0), ["1/4: 4.50", "1/2: 10.50", "2: 7.50", "10: 0.50"]);
    assert!(chart.caption.contains("plain mean over 1 to 2 cases."), "{}", chart.caption);
    let x = chart.draw().unwrap().spots.iter().map(|spot| spot.area.middle().0).collect_vec();
    assert!(((x[2] - x[0]) / (x[1] - x[0]) - 7.0).abs() < 1e-9, "{x:?}");
}

#[test]
fn a_blank_has_no_place_among_numbers_and_a_parameters_column_serves_too() {
    let chart = one(ARMS, "x = 'price'");
    assert_eq!(table(&chart, 0), ["1: 3.50", "3: 0.50", "5: 7.50", "7: 10.50"]);
    assert!(chart.caption.contains("Left out, with no price: Club."), "{}", chart.caption);
    assert_eq!(table(&one(ARMS, "x = 'edge'"), 0)[..2], ["-3: 0.50", "0: 3.50"]);
}

#[test]
fn any_kind_takes_an_average() {
    let found = exact(
        CHECK,
        "sweep = { bonus = [0, 4], target = [11, 15], edge = [0, 2] }\nvariants.holy.set.blessed = true
        charts = [
            { kind = 'heatmap', x = 'target', y = 'bonus', average = ['edge', 'variant'] },
            { kind = 'stacked', x = 'target', average = ['edge', 'variant', 'bonus'] },
            { kind = 'difference', x = 'target', average = ['edge', 'bonus'] },
            { kind = 'distribution', output = 'total', average = ['edge', 'bonus', 'target', 'variant'] },
        ]",
    );
    assert_eq!(table(&found[0], 0), ["0: 60.00% 40.00%", "4: 80.00% 60.00%"]);
    assert!(found[0].caption.contains("mean over 4 combinations of edge and variant."));
    assert_eq!(table(&found[1], 0), ["11: 30.00% 25.00% 45.00%", "15: 50.00% 25.00% 25.00%"]);
    assert_eq!(table(&found[2], 0), ["11: +10.00", "15: +10.00"]);
    let totals = table(&found[3], 0);
    assert_eq!((&*totals[0], &*totals[28], found.len()), ("1: 0.63%", "Mean: 14.50", 4));
}

#[test]
fn an_averages_error_shrinks_only_with_cases_that_rolled_their_own_dice() {
    let error = |sheet: &str| {
        let rest = "trials = 10_000\ncharts = [{ kind = 'bars', average = ['case'] }]";
        charts_of(with_sheet(sheet, rest).unwrap())[0].data().next().unwrap().estimate.error().unwrap()
    };
    // A d6 has a variance of 35/12, which 10,000 trials find to well within 3%.
    let alone = 1.96 * (35.0 / 12.0 / 10_000.0_f64).sqrt();
    assert!((error("name,edge\na,1\nb,2\nc,3\nd,4") / alone - 0.5).abs() < 0.015);
    assert!((error("name,edge\na,1\nb,1\nc,1\nd,1") / alone - 1.0).abs() < 0.03);
}

#[test]
fn an_average_says_when_it_leaves_out_cells_with_no_figure() {
    let rest = "sweep = { target = [19, 20, 30], bonus = [0] }\ncharts = [{ measure = 'margin', average = 'target' }]";
    let chart = &exact(CHECK, rest)[0];
    assert_eq!(table(chart, 0), ["0: 0.25"]);
    assert!(chart.caption.contains("3 values of target. Those that have no figure are left out"));
}

#[test]
fn several_measures_or_outputs_are_series_or_else_panels() {
    let found = exact(
        CHECK,
        r#"measures = ['chance(total >= 20) as Crit']
        sweep = { bonus = [0, 4], target = [11] }
        charts = [
            { measures = ['success', 'Crit'], x = 'bonus' },
            { measures = ['success', 'Crit'], x = 'bonus', y = 'target' },
            { measures = ['Crit', 'success'], kind = 'bars', where = 'bonus == 4' },
            { outputs = ['total', 'margin'], kind = 'at-least', where = 'bonus == 0' },
        ]"#,
    );
    assert_eq!(table(&found[0], 0), ["0: 50.00% 5.00%", "4: 70.00% 25.00%"]);
    assert_eq!(found[0].series.values.iter().join(", "), "Chance of success, Crit");
    assert_eq!(table(&found[1], 1), ["11: 5.00% 25.00%"]);
    assert_eq!(table(&found[2], 0), ["Chance of success: 70.00%", "Crit: 25.00%"]);
    assert_eq!(table(&found[3], 0)[..2], ["0: 100% 50.00%", "1: 100% 45.00%"]);
    assert!(found[3].caption.contains("of which 50% record margin."));
}

#[test]
fn a_scatter_chart_names_just_the_points_far_from_the_trend() {
    let chart = one(&armoury(150), "kind = 'scatter', x = 'price'");
    let drawing = chart.draw().unwrap();
    let named = words(&drawing).join(" ");
    assert!(["marches 49", "Axe 99", "Spear 149"].iter().all(|name| named.contains(name)), "{named}");
    assert_eq!((names(&chart), drawing.spots.len()), (2, 150));
    assert!(named.contains("2 standard deviations, judged by the median distance"), "{named}");
    let rows = table(&chart, 0);
    assert_eq!(
        (&*rows[0], &*rows[149]),
        ("Flail of the marches 49: 4 23.50 +12.00", "Axe 99: 14 19.50 −12.00")
    );

    let straight = one(&armoury(150), "kind = 'scatter', x = 'mean(dealt) / 3'");
    assert_eq!(names(&straight), 0, "rounding makes no outlier");
}

#[test]
fn the_luck_of_the_dice_makes_no_outlier() {
    let sheet = (0..60).map(|index| format!("Axe {index},{index},{index}")).join("\n");
    let rest = "trials = 100\ncharts = [{ kind = 'scatter', x = 'edge', measure = 'chance(dealt + armour > edge + 3)' }]";
    let chart = &charts_of(with_sheet(&format!("name,edge,armour\n{sheet}"), rest).unwrap())[0];
    assert_eq!(names(chart), 0);
}

#[test]
fn prices_are_spread_out_unless_that_would_bend_the_trend() {
    let sheet = |edge: fn(u32) -> u32| {
        let rows = (0..11).map(|power| format!("Axe {power},{},{}", 1 << power, edge(power))).join("\n");
        one(&format!("name,price,edge\n{rows}"), "kind = 'scatter', x = 'price'").bottom.unwrap().logarithmic
    };
    assert_eq!((sheet(|power| power), sheet(|power| 1 << power)), (Some(0.0), None));
}

#[test]
fn charts_of_many_cases_fit_and_no_name_hides_a_point() {
    let found = drawn(
        &armoury(150),
        "variants.armoured.set.armour = 2
        charts = [
            { kind = 'bars', series = 'variant' },
            { kind = 'difference', x = 'case' },
            { kind = 'bars', facet = 'type', average = ['variant'] },
            { kind = 'scatter', x = 'price', series = 'variant' },
            { kind = 'scatter', x = 'price', series = 'type', facet = 'variant' },
            { kind = 'scatter', x = 'sd(dealt)', average = ['variant'], y_range = [10, 20] },
            { kind = 'scatter', x = 'price', average = ['variant', 'case'] },
        ]",
    );
    let mut faults = Vec::new();
    for (mut chart, (mm, theme)) in iproduct!(found, [(85, Theme::Parchment), (170, Theme::Grayscale)]) {
        (chart.style.width, chart.style.theme) = (f64::from(mm) * POINTS_PER_MM, theme);
        let drawing = chart.draw().unwrap();
        faults.extend(check(&format!("cases_{}_{mm}", chart.stem), &drawing));
        for (shape, text) in
            iproduct!(&drawing.shapes, &drawing.texts).filter(|_| chart.form == Form::Scatter)
        {
            let hidden = matches!(shape, &Shape::Disc(at, ..) if text.area.holds(&Area::between(at, at)));
            faults.extend(hidden.then(|| format!("{}: `{}` hides a point", chart.stem, text.words)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_long_list_fits_one_page_or_runs_on_over_smaller_ones() {
    let chart = one(&armoury(150), "kind = 'bars'");
    // What a report leaves of A4, and of 6 by 9 inches.
    for ((width, height), count) in [((482.0, 688.0), 1), ((350.0, 520.0), 2)] {
        let pages = chart.draw_within(width, height).unwrap();
        assert!(pages.iter().all(|page| page.height <= height + 0.01 && check("page", page).is_empty()));
        let bars = pages.iter().flat_map(|page| &page.spots).map(|spot| &spot.label).unique().count();
        assert_eq!((pages.len(), bars), (count, 150));
    }
}

#[test]
fn many_cases_get_sorted_bars_unasked_and_too_many_only_their_ends() {
    let found = drawn(&armoury(1000), "");
    assert_eq!(stems(&found), ["mean-dealt-bars"]);
    let drawing = found[0].draw().unwrap();
    assert_eq!((drawing.spots.len(), table(&found[0], 0).len()), (100, 1000));
    assert!(words(&drawing).join(" ").contains("also has the 900 between"));

    let swept = drawn(&armoury(50), "sweep.armour = '0..9'\nvariants.same = {}");
    let wanted = "mean-dealt-bars-base mean-dealt-bars-same mean-dealt-difference mean-dealt-line-averaged \
                  mean-dealt-difference-averaged";
    assert_eq!(stems(&swept).join(" "), wanted);
}

#[test]
fn a_mistake_about_a_column_has_a_remedy() {
    for (sheet, keys, parts) in [
        (ARMS, "series = 'arm_tipe'", ["or a column of its cases", "did you mean `arm_type`?"]),
        (ARMS, "x = 'rank'", ["several cases have the same `rank`", "average = [\"case\"]"]),
        (ARMS, "kind = 'scatter', x = 'prise'", ["not a column of the cases, or a measure", "`price`?"]),
        (ARMS, "kind = 'scatter', x = 'arm_type'", ["holds `blade`", "text can be a `series`"]),
        (&ARMS.replace(",7,7", ",7,7 gp"), "kind = 'scatter', x = 'price'", ["holds `7 gp`", "case=Maul"]),
        (ARMS, "kind = 'bars', average = ['rank']", ["not an axis to average over", "`case`"]),
        (&armoury(21), "kind = 'bars', x = 'case', series = 'name'", ["21 series", "`facet`"]),
    ] {
        assert_refused(with_sheet(sheet, &format!("charts = [{{ {keys} }}]")), &parts);
    }
}

#[test]
fn a_scatter_chart_keeps_a_fraction_as_written_and_its_gridlines_in_sight() {
    let chart = one(ARMS, "kind = 'scatter', x = 'rank'");
    let table = crate::report::tables::grid_markdown(&chart, &Grid::of(&chart)).split_whitespace().join(" ");
    assert!(table.contains("| Maul | 1/2 |") && table.contains("| Net | 10 |"), "{table}");

    let shapes = one(&armoury(150), "kind = 'scatter', x = 'price'").draw().unwrap().shapes;
    let band = shapes.iter().position(|shape| matches!(shape, Shape::Polygon(..))).unwrap();
    let is_level = |shape: &Shape| matches!(shape, Shape::Line(ends, _) if ends[0].1 == ends[1].1);
    assert!(!shapes[..band].iter().any(is_level) && shapes[band..].iter().any(is_level));
}
