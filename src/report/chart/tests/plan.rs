//! From scenarios to charts: which figures go where, and what is said of them.

use itertools::Itertools;

use super::fit::check;
use super::{CHECK, charts, charts_of, exact, in_project, scenario, words};
use crate::disk::{Disk, find};
use crate::report::chart::{Chart, Form, Plan};
use crate::report::grid::Grid;
use crate::scenario::{Draft, OptionsDraft, POINTS_PER_MM};

/// A panel of the chart's grid as displayed, a line for each row.
pub fn table(chart: &Chart, panel: usize) -> Vec<String> {
    let grid = Grid::of(chart);
    let rows = grid.sections[panel]
        .rows
        .iter()
        .map(|row| format!("{}: {}", row.head, row.entries.iter().map(|entry| &entry.text).join(" ")));
    rows.collect()
}

pub fn stems(charts: &[Chart]) -> Vec<&str> {
    charts.iter().map(|chart| chart.stem.as_str()).collect()
}

fn refusal(rest: &str) -> String {
    let planned = scenario(CHECK, rest).and_then(|scenario| Plan::new(&scenario));
    planned.err().expect("it is refused").to_string()
}

#[test]
fn a_heatmap_holds_each_cell_and_says_what_was_fixed() {
    let found = exact(
        CHECK,
        "[sweep]\nbonus = [10, 0]\ntarget = [11, 21]\n\
        [[charts]]\nkind = 'heatmap'\nmeasure = 'success'\nx = 'target'\ny = 'bonus'",
    );
    let chart = &found[0];
    assert_eq!(table(chart, 0), ["0: 50.00% 0%", "10: 100% 50.00%"]);
    assert_eq!(chart.title, "Chance of success, by target and bonus");
    assert_eq!((&*chart.x.label, &*chart.series.label), ("Number to meet", "Bonus to the roll"));
    assert_eq!(chart.caption, "A check. All figures are exact.");

    // Each figure is printed inside the spot that tells it.
    let drawing = chart.draw().unwrap();
    let certain = drawing.spots.iter().find(|spot| spot.label == "bonus 10, target 11").unwrap();
    let inside = drawing.texts.iter().filter(|text| certain.area.holds(&text.area));
    assert_eq!(inside.map(|text| &text.words).collect_vec(), ["100%"]);
    assert_eq!((drawing.spots.len(), certain.datum.estimate.value), (4, Some(1.0)));
}

#[test]
fn an_axis_that_is_not_shown_gets_files_on_one_scale() {
    let found = exact(
        CHECK,
        "[sweep]\nedge = [-8, 0]\nblessed = [false, true]\nbonus = '0..1'\n\
        [[charts]]\nname = 'odds'\nkind = 'line'\nmeasure = 'success'\nx = 'bonus'\nfacet = 'blessed'",
    );
    assert_eq!(stems(&found), ["odds-edge-minus-8", "odds-edge-0"]);
    assert_eq!(found[0].subtitle, "Edge −8");
    assert_eq!(table(&found[0], 0), ["0: 10.00%", "1: 15.00%"]);
    assert_eq!(table(&found[1], 1), ["0: 60.00%", "1: 65.00%"]);
    let ticks = |chart: &Chart| {
        let drawing = chart.draw().unwrap();
        words(&drawing).iter().filter(|text| text.ends_with('%')).join(" ")
    };
    assert_eq!(ticks(&found[0]), "0% 20% 40% 60% 80%");
    assert_eq!(ticks(&found[0]), ticks(&found[1]));
}

#[test]
fn many_panels_run_on_and_no_two_files_share_a_stem() {
    let found = exact(
        CHECK,
        "[sweep]\ntarget = '1..30'\nbonus = '0..1'\n\
        [[charts]]\nname = 'odds'\nmeasure = 'success'\nx = 'bonus'\nfacet = 'target'\n\
        [[charts]]\nname = 'ODDS-1'\nmeasure = 'success'\nx = 'target'\nseries = 'bonus'",
    );
    assert_eq!(stems(&found), ["odds-1-2", "odds-2", "ODDS-1"]);
    assert_eq!((found[0].panels.len(), &*found[1].subtitle), (15, "Part 2 of 2"));
}

#[test]
fn every_label_key_is_drawn() {
    let found = exact(
        CHECK,
        "[sweep]\nbonus = '0..4'\n[[charts]]\nmeasure = 'success'\ntitle = 'Heading'\n\
        caption = 'Small print'\nx_label = 'Across'\ny_label = 'Up'\ny_range = '40%..60%'\nreference = '52%'\n\
        [[charts]]\nmeasure = 'success'\ntitle = ''",
    );
    let drawing = found[0].draw().unwrap();
    let drawn = words(&drawing);
    for wanted in ["Heading", "Across", "Up", "40%", "60%", "52%"] {
        assert!(drawn.contains(&wanted), "{wanted} in {drawn:?}");
    }
    let all = drawn.join(" ");
    assert!(all.contains("Small print. A check.") && all.contains("beyond the scale"), "{all}");
    assert_eq!(drawing.spots.len(), 3, "65% and 70% are off the scale");

    let untitled = found[1].draw().unwrap();
    assert_eq!(words(&untitled)[0], "Chance of success");
}

#[test]
fn a_caption_gives_the_trials_the_error_and_the_share() {
    let found = charts(
        CHECK,
        "trials = 10_000\n[sweep]\ntarget = [1, 11]\n\
        [[charts]]\nmeasure = 'success'\n[[charts]]\nmeasure = 'margin'\n\
        [[charts]]\nkind = 'at-least'\noutput = 'margin'\nseries = 'target'",
    );
    // 1.96 × √(¼ ÷ 10,000) is 0.98 points.
    let basis = "10,000 trials a setting; largest error ±1 point at 95% confidence.";
    assert!(found[0].caption.ends_with(basis), "{}", found[0].caption);
    assert_eq!(table(&found[0], 0)[0], "1: >99%");
    for (chart, start) in found[1..].iter().zip(["The figures cover ", "of which "]) {
        let share = &chart.caption.split_once(start).unwrap().1[..11];
        assert!(["49", "50", "51"].contains(&&share[..2]) && share.ends_with("% to 100%"), "{share}");
    }
}

#[test]
fn cumulative_chances_are_right_at_values_that_a_series_never_has() {
    let rule = "param step = 1\noutput total = d2 * step";
    let of = |kind: &str| {
        let found =
            exact(rule, &format!("[sweep]\nstep = [1, 3]\n[[charts]]\nkind = '{kind}'\nseries = 'step'"));
        table(&found[0], 0)
    };
    assert_eq!(
        of("distribution"),
        ["1: 50.00% 0%", "2: 50.00% 0%", "3: 0% 50.00%", "6: 0% 50.00%", "Mean: 1.50 4.50"]
    );
    assert_eq!(
        of("at-least"),
        ["1: 100% 100%", "2: 50.00% 100%", "3: 0% 100%", "4: 0% 50.00%", "5: 0% 50.00%", "6: 0% 50.00%"]
    );
    assert_eq!(
        of("at-most"),
        ["1: 50.00% 0%", "2: 100% 0%", "3: 100% 50.00%", "4: 100% 50.00%", "5: 100% 50.00%", "6: 100% 100%"]
    );
}

#[test]
fn a_long_tail_is_trimmed_and_said_to_be_but_a_short_one_is_kept() {
    // An exploding d6 passes 23 once in 1,296, and 22 twice as often.
    let open = &exact("d6!", "[[charts]]\nkind = 'distribution'")[0];
    assert!(open.caption.ends_with("The tail above 23, under 0.1%, is trimmed."), "{}", open.caption);
    assert!(words(&open.draw().unwrap()).contains(&"Mean 4.20"));

    let closed = &exact("4d6kh3", "[[charts]]\nkind = 'distribution'")[0];
    assert_eq!(closed.x.values.len(), 16);
    assert!(!closed.caption.contains("trimmed"));
}

#[test]
fn stacked_bars_keep_the_rules_order_and_gather_many_numbers() {
    let found = exact(
        CHECK,
        "[sweep]\nbonus = [0, 4]\n[[charts]]\nkind = 'stacked'\noutput = 'result'\n\
        [[charts]]\nkind = 'stacked'\noutput = 'total'",
    );
    assert_eq!(found[0].series.values.iter().join(" "), "miss hit triumph");
    assert_eq!(table(&found[0], 0), ["0: 50.00% 25.00% 25.00%", "4: 30.00% 25.00% 45.00%"]);
    let spots = found[0].draw().unwrap().spots;
    assert!(spots[0].label.starts_with("miss") && spots[0].area.top > spots[2].area.top);

    assert_eq!(found[1].series.values[0].to_string(), "1 to 3");
    assert_eq!(table(&found[1], 0)[0], "0: 15.00% 15.00% 15.00% 15.00% 15.00% 15.00% 10.00% 0%");
}

#[test]
fn a_difference_fits_its_figures_shows_zero_and_mutes_noise() {
    let sweep = "[sweep]\nbonus = [0, 1]\ntarget = [1, 11]\n[variants.holy]\nset = { blessed = true }\n\
        [variants.same]\nset = { edge = 0 }\n[[charts]]\nname = 'change'\nkind = 'difference'\nmeasure = 'success'\nx = 'target'\ny = 'bonus'";
    let found = exact(CHECK, sweep);
    assert_eq!(stems(&found), ["change-holy", "change-same"]);
    assert_eq!(table(&found[0], 0), ["0: 0 +10.00", "1: 0 +10.00"]);
    assert_eq!(found[0].subtitle, "Holy, compared with base");
    assert!(!found[0].caption.to_lowercase().contains("blessed"), "it is not fixed");
    let drawing = found[0].draw().unwrap();
    assert!(["0", "+10"].iter().all(|tick| words(&drawing).contains(tick)));
    assert!(!words(&drawing).iter().any(|tick| tick.starts_with('−')));

    let simulated = charts(CHECK, &format!("trials = 20_000\n{sweep}"));
    let noise = |chart: &Chart| chart.data().map(|datum| datum.noise).collect_vec();
    assert_eq!(noise(&simulated[0]), [true, false, true, false]);
    assert_eq!(noise(&simulated[1]), [true; 4]);
}

#[test]
fn with_no_axis_the_variants_are_the_bars() {
    let found = exact(
        CHECK,
        "[variants.holy]\nset = { blessed = true }\n[variants.cursed]\nset = { edge = -1 }\n\
        [[charts]]\nkind = 'difference'\nmeasure = 'success'",
    );
    assert_eq!((found.len(), found[0].form), (1, Form::Bars));
    assert_eq!(table(&found[0], 0), ["holy: +10.00", "cursed: −5.00"]);
}

#[test]
fn the_usual_charts_follow_from_the_axes_and_outputs() {
    let usual = |rest: &str| stems(&exact(CHECK, rest)).join(" ");
    assert_eq!(
        usual(""),
        "result-distribution total-distribution total-at-least margin-distribution margin-at-least"
    );
    assert_eq!(
        usual("measures = ['success']\n[sweep]\nbonus = '0..9'\ntarget = '5..20'"),
        "success-heatmap result-stacked"
    );
    assert_eq!(
        usual("measures = ['success']\n[sweep]\nbonus = '0..19'\n[variants.holy]\nset = { blessed = true }"),
        "success-line success-difference result-stacked"
    );
}

#[test]
fn a_usual_chart_holds_a_long_further_axis_at_its_default() {
    let rest = "measures = ['success']\nengine = 'exact'\n[sweep]\nedge = '-2..7'\nbonus = '0..10'\ntarget = '5..16'";
    let scenario = scenario(CHECK, rest).unwrap();
    assert!(Plan::new(&scenario).unwrap().warnings[0].message.contains("only `edge=0`"));
    let found = charts_of(scenario);
    assert!(found[0].caption.contains("Edge 0"), "{}", found[0].caption);
    assert!(table(&found[0], 0)[0].starts_with("0: 80.00% 75.00%"));
}

#[test]
fn an_output_that_is_never_recorded_still_gets_its_charts() {
    let kinds = ["distribution", "at-least", "stacked"]
        .map(|kind| format!("[[charts]]\nkind = '{kind}'\noutput = 'margin'\n"));
    let rest = format!(
        "[sweep]\ntarget = [30, 31]\n{}[[charts]]\nmeasure = 'margin'\n\
        [[charts]]\nkind = 'at-most'\noutput = 'margin'\nseries = 'target'",
        kinds.concat()
    );
    for chart in exact(CHECK, &rest) {
        assert!(chart.caption.contains(" 0% "), "{}", chart.caption);
        assert_eq!(check(&chart.stem, &chart.draw().unwrap()), [""; 0]);
    }
}

#[test]
fn the_panel_and_pixel_limits_are_refused_before_any_trial() {
    let panels = |last: usize| {
        format!("[sweep]\nedge = '1..{last}'\nbonus = '0..1'\n[[charts]]\nmeasure = 'success'\nx = 'bonus'")
    };
    assert!(Plan::new(&scenario(CHECK, &panels(500)).unwrap()).is_ok());
    let message = refusal(&panels(501));
    assert!(message.contains("501 panels, and the limit is 500") && message.contains("`edge`"), "{message}");

    for size in ["width = '1000mm'\nheight = '1000mm'", "width = '400mm'\ndpi = 1200"] {
        let message = refusal(&format!("[style]\n{size}"));
        assert!(message.contains("the limit is 100,000,000") && message.contains("`dpi`"), "{message}");
        let vector = scenario(CHECK, &format!("[style]\n{size}\nformats = ['pdf']")).unwrap();
        assert!(Plan::new(&vector).is_ok());
    }
}

#[test]
fn every_shipped_chart_fits_at_both_widths() {
    let flags = OptionsDraft { trials: Some(300), ..OptionsDraft::default() };
    let mut found = Vec::new();
    for (path, _) in find(&[in_project("scenarios")]) {
        let scenario = Draft::read(Disk::whole(), &path).unwrap().check(&flags).unwrap();
        let stem = scenario.stem.clone();
        for (mut chart, mm) in charts_of(scenario).into_iter().cartesian_product([85, 170]) {
            chart.style.width = f64::from(mm) * POINTS_PER_MM;
            let drawing = chart.draw().unwrap();
            found.extend(check(&format!("shipped_{stem}_{}_{mm}", chart.stem), &drawing));
            assert!(!drawing.spots.is_empty());
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
