use itertools::Itertools;

use super::{check_with, checked, draft, settings};
use crate::scenario::{Bounds, EngineChoice, OptionsDraft, Scenario, parse_precision, parse_trials};
use crate::source::Span;

/// A scenario that uses every part of the format.
pub const EVERYTHING: &str = r#"format = 1
title = "Pr\u00e9paration <&> \"quoted\""
notes = """
Two
lines."""
rule = "ritual"
precision = "0.05%"
seed = 7
engine = "auto"
measures = ["success", "chance(result == \"catastrophe\")"]
[set]
components = 6
[sweep]
equilibrium = "5..6"
presence = ["4..8:4", 12]
edge = [-2, 2]
[derive]
aspect = "presence - edge"
[cases.novice]
training = "interest"
[cases."an adept"]
training = "specialty"
[variants.open]
rule = "ritual"
set = { naturals = true }
[[targets]]
goal = "success in 25%..75%"
where = "equilibrium == 6 and edge == 2"
[[charts]]
name = "odds"
kind = "heatmap"
measure = "success"
x = "edge"
y = "presence"
facet = "equilibrium"
where = 'case == "novice"'
y_range = [0, 0.5]
width = "85mm"
[[tables]]
measures = ["success", "mean(margin)"]
rows = ["case", "presence"]
columns = "edge"
sort = "-success"
decimals = [0, 1]
labels = { presence = "Presence", "mean(margin)" = "Margin", "an adept" = "3" }
formats = "tex"
small_print = false
[style]
theme = "parchment"
formats = ["pdf"]
paper = "6x9in"
"#;

/// All that a run depends on, as text.
pub fn meaning(scenario: &Scenario) -> String {
    let charts = scenario.charts.iter().map(|chart| crate::scenario::Chart { span: None, ..chart.clone() });
    let Scenario { title, notes, options, keys, cells, measures, targets, style, .. } = scenario;
    let tables = scenario.tables.iter().map(|table| {
        let decimals = table.decimals.iter().map(|(decimals, _)| decimals).collect_vec();
        let labels = table.labels.iter().map(|(name, words)| (name.text(), words)).collect_vec();
        (
            crate::scenario::Chart { span: None, ..table.shows.clone() },
            &table.sort,
            &table.formats,
            decimals,
            labels,
        )
    });
    let shown = (charts.collect_vec(), tables.collect_vec());
    format!("{:?}", (title, notes, options, keys, cells, measures, targets, style, shown))
}

#[test]
fn keys_and_cells_keep_the_order_written() {
    let scenario = checked(EVERYTHING);
    let names = scenario.keys.iter().map(|key| &key.name).join(" ");
    assert_eq!(names, "variant case equilibrium presence edge aspect");
    assert_eq!(scenario.cells.len(), 2 * 2 * 2 * 3 * 2);
    assert_eq!(scenario.describe(1), "variant=base case=novice equilibrium=5 presence=4 edge=2");
    assert_eq!(scenario.describe(47), "variant=open case=an adept equilibrium=6 presence=12 edge=2");
    assert!(settings(&scenario, "aspect").starts_with("6 2 10 6 14 10 6"));
    assert_eq!(scenario.keys[5].values.iter().join(" "), "2 6 10 14");
    assert_eq!(scenario.title.as_deref(), Some("Préparation <&> \"quoted\""));
    assert_eq!(scenario.options.trials, 3_841_600);
    assert_eq!(scenario.style.paper, (432.0, 648.0));
    assert!(scenario.warnings.is_empty());
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = meaning(&checked(EVERYTHING));
    let saved = [
        format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")),
        EVERYTHING.replace(" = ", "\t=\t").trim_end().into(),
        EVERYTHING.replace("5..6", " 5 .. 6 ").replace("4..8:4", "4 .. 8 : 4"),
    ];
    for text in saved {
        assert_eq!(meaning(&checked(&text)), clean);
    }
}

#[test]
fn a_draft_written_out_means_the_same() {
    let written = draft(EVERYTHING).unwrap().to_toml();
    assert_eq!(meaning(&checked(&written)), meaning(&checked(EVERYTHING)), "{written}");
}

#[test]
fn the_variant_beats_the_case_which_beats_set() {
    let scenario = checked(
        "rule = 'ritual'\nset = { presence = 5 }\ncases = { plain = {}, own = { presence = 6 } }
        variants = { same = {}, other = { set = { presence = 7 } } }",
    );
    assert_eq!(settings(&scenario, "presence"), "5 6 5 6 7 7");
}

#[test]
fn a_setting_goes_to_each_rule_that_has_it() {
    let house = b"extends \"ritual\"\nparam cap = 2\noverride fn preparation(n) = min(base(n), cap)\noutput big = margin > 9";
    let text = "rule = 'ritual'\nmeasures = ['big']\nsweep = { cap = '1..2' }\nvariants.capped.rule = 'house/c.rules'";
    let scenario = check_with(text, &[("house/c.rules", house)]).unwrap();
    assert_eq!(settings(&scenario, "cap"), "- - 1 2");
    assert_eq!(scenario.measures[0].tallies.iter().map(Option::is_some).collect_vec(), [false, true]);
    assert!(scenario.warnings[0].message.contains("`ritual` cannot give `big`"));
    assert!(scenario.draft.paths().iter().any(|file| file.ends_with("house/c.rules")));
}

#[test]
fn derived_names_follow_each_other_in_any_order() {
    let scenario = checked(
        r#"rule = "ritual"
        set = { components = 3 }
        sweep = { level = "1..3" }
        [derive]
        aspect = "presence + half"
        training = 'if level == 1 { "specialty" } else { "none" }'
        presence = "level * 2 + components"
        half = "level / 2"
        naturals = "level > 2""#,
    );
    assert_eq!(settings(&scenario, "aspect"), "5 8 10");
    assert_eq!(settings(&scenario, "naturals"), "false false true");
    assert_eq!(settings(&scenario, "training"), "specialty none none");
    assert_eq!(scenario.keys[2].values.iter().join(" "), "none specialty");
}

#[test]
fn goals_have_their_bounds_in_each_cell() {
    let bounds = |goal: &str| {
        let cases = "cases = { a = { tier = 2, want = '62.5%' }, b = { tier = 3, want = 0.4 } }";
        let reads = "{ goal = 'margin >= tier' }, { goal = 'success >= want' }";
        let scenario =
            checked(&format!("rule = 'ritual'\n{cases}\ntargets = [{{ goal = '{goal}' }}, {reads}]"));
        let ends = |&(_, Bounds { low, high, rounding }): &(usize, Bounds)| (low, high, rounding);
        scenario.targets[0].cells.iter().map(ends).collect_vec()
    };
    assert_eq!(bounds("success = 60%")[0], (0.6, 0.6, 0.005));
    assert_eq!(bounds("margin=-2.50")[0], (-2.5, -2.5, 0.005));
    assert_eq!(bounds("chance(margin in 1..3) ≥ 0.07")[0], (0.07, f64::INFINITY, 0.0));
    assert_eq!(bounds("chance(margin >= tier) <= 7 %")[0], (f64::NEG_INFINITY, 0.07, 0.0));
    assert_eq!(bounds("median(margin) = tier"), [(2.0, 2.0, 0.5), (3.0, 3.0, 0.5)]);
    assert_eq!(bounds("margin in tier - 1 .. presence"), [(1.0, 8.0, 0.0), (2.0, 8.0, 0.0)]);
    assert_eq!(bounds("success = want"), [(0.625, 0.625, 0.0005), (0.4, 0.4, 0.05)]);
}

#[test]
fn a_command_line_beats_the_file() {
    let mut draft = draft(EVERYTHING).unwrap();
    let typed = |texts: &[&str]| texts.iter().map(|text| Span::typed("SETTING", *text)).collect_vec();
    draft.apply(&typed(&["equilibrium=4", "training=none", "components=1,2"])).unwrap();
    draft.vary(vec![crate::scenario::Setting::parse(&typed(&["naturals=false"])[0]).unwrap()]).unwrap();
    let scenario = draft.check(&OptionsDraft { trials: Some(10), ..OptionsDraft::default() }).unwrap();
    let values = |name| settings(&scenario, name).split(' ').unique().join(" ");
    assert_eq!(
        ["equilibrium", "training", "components", "naturals"].map(values),
        ["4", "none", "1 2", "false"]
    );
    assert!(scenario.targets.is_empty() && scenario.warnings[0].message.contains("left out"));
    let options = scenario.options;
    assert_eq!((options.trials, options.precision, options.seed), (10, None, 7));
}

#[test]
fn auto_is_the_default_only_where_preferred_and_no_effort_is_asked() {
    let engine = |flags| draft("rule = 'd6'").unwrap().check(&flags).unwrap().options.engine;
    let prefer = OptionsDraft { prefer_auto: true, ..OptionsDraft::default() };
    assert_eq!(engine(OptionsDraft::default()), EngineChoice::Simulate);
    assert_eq!(engine(prefer), EngineChoice::Auto);
    assert_eq!(engine(OptionsDraft { trials: Some(5), ..prefer }), EngineChoice::Simulate);
    assert_eq!(engine(OptionsDraft { precision: Some(0.01), ..prefer }), EngineChoice::Simulate);
}

#[test]
fn trials_and_precisions_read_as_people_write_them() {
    for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1M", "1000k", "0.001B", "1000000.0"] {
        assert_eq!(parse_trials(text).unwrap(), 1_000_000, "{text}");
    }
    for text in ["", "0", "-5", "1.5", "1,5M", "1.000", "1e-1", "1e400", "5%", "inf", "nan"] {
        assert!(parse_trials(text).is_err(), "{text}");
    }
    assert_eq!(["0.05%", "0.0005"].map(|text| parse_precision(text).unwrap()), [0.0005; 2]);
}

#[test]
fn a_formula_that_stood_in_for_a_newer_parameter_draws_a_warning() {
    let warnings = |derive: &str| {
        let scenario = checked(&format!("rule = 'duel'\nsweep.modifier = '0..1'\nderive.{derive}"));
        scenario
            .warnings
            .iter()
            .filter(|warning| warning.message.contains("`modifier` may count twice"))
            .count()
    };
    assert_eq!(warnings("av = '15 + modifier'"), 1);
    assert_eq!(warnings("rival_modifier = 'modifier'"), 0);
}
