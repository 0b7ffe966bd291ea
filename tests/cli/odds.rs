//! `odds`: what it prints, in each format.

use crate::jobs::assert_close;
use crate::oracle::binding;
use crate::support::{Scratch, run};

const SOMETIMES: &str = "param edge = 1\nlet roll = d4\nif roll > edge {\n output roll\n}";

#[test]
fn one_cell_is_bars_with_rare_values_as_one_in_n() {
    run("odds 2d6").ok().prints(&[
        "7 16.67% 58.33% ████",
        "1 in 36",
        "mean 7, sd 2.42, median 7",
        "Exact odds.",
    ]);
    run("odds 3d10 --measure 'chance(value == 30)'").ok().prints(&["0.10% 1 in 1,000"]);
}

#[test]
fn the_engine_is_always_named() {
    run("odds 2d6 --trials 1e4 --seed 5").ok().prints(&["Simulated: 10,000 trials a cell, seed 5", "±"]);
    run("odds 2d6 --precision 1%").ok().prints(&["Simulated: 9,604 trials"]);
    run("odds 2d6 --trials 10k --engine exact").ok().prints(&["Exact odds."]);
}

#[test]
fn a_simulated_figure_among_exact_ones_is_marked() {
    let rule = "param n = 1\nlet a = d(n)\nlet b = d(n)\nlet c = d(n)\noutput odd = (a * b + b * c + c * a) % 2 == 1";
    let folder = Scratch::with(&[("r.rules", rule), ("s.toml", "rule = \"r.rules\"\ntrials = 1000")]);
    folder.run("odds s.toml n=2,2000").ok().prints(&["2 50% 2000 ~", "~ marks the simulated: 1,000 trials"]);
}

#[test]
fn a_share_stands_beside_a_figure_that_covers_some_trials() {
    let folder = Scratch::with(&[("some.rules", SOMETIMES)]);
    folder.run("odds some.rules").ok().prints(&["mean 3,", "75% of trials"]);
    folder.run("odds some.rules --measure roll").ok().prints(&["roll 3 over 75% of trials"]);
    folder.run("odds some.rules edge=1..4").ok().prints(&["2 3.50 (50%)", "4 –", "share of trials"]);
    folder.run("compare some.rules --to edge=2").ok().prints(&["3.00 (75%) 3.50 (50%)"]);
}

#[test]
fn a_long_distribution_is_gathered_and_loses_nothing() {
    let ran = run("odds d1000").ok().prints(&["1 to 50 5.00% 100%", "951 to 1000 5.00% 5.00%"]);
    assert!(ran.out.lines().count() < 30);
    run("odds 40d6").ok().prints(&["or less", "or more"]);
}

#[test]
fn a_sweep_is_a_grid() {
    let row: Vec<_> = (9..=11).map(|aspect| format!("{:.2}%", 100.0 * binding(9 - aspect))).collect();
    let ran = run("odds ritual presence=7,8 aspect=9..11 --measure success").ok();
    ran.prints(&["aspect →", "presence 9 10 11", &format!("8 {}", row.join(" "))]);
}

#[test]
fn data_formats_print_the_result_tables() {
    let rows = run("odds 'd2 - d2' --format csv").ok().rows();
    assert_eq!((&*rows[0]["value"], &*rows[0]["count"], &*rows[0]["engine"]), ("-1", "", "exact"));
    assert_close(&rows[1], "probability", 0.5);

    let json = run("odds ritual presence=8..12:4 --measure success --format json").ok().out;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json[1]["presence"], &json[1]["measure"]), (&12.into(), &"success".into()));
    assert!((json[1]["estimate"].as_f64().unwrap() - binding(2)).abs() < 1e-12);
    run("odds d2 --measure value --format markdown")
        .ok()
        .prints(&["| measure | estimate |", "| value | 1.5 |"]);
}

#[test]
fn out_writes_the_files_of_a_run_and_keeps_data_clean() {
    let folder = Scratch::default();
    let ran = folder.run("odds 2d6 --out here --format csv").ok().says(&["here/2d6/report.pdf"]);
    assert_eq!(ran.out, folder.read("here/2d6/distributions.csv"));
}

#[test]
fn dice_are_read_as_a_shell_hands_them_over() {
    run("odds -d4").ok().prints(&["mean −2.50"]);
    run("odds 2d6 + 3").refused(&["in quotes: \"2d6 + 3\""]);
    run("odds 2d6 --trails 5").refused(&["--trials"]);
}

#[test]
fn only_what_is_known_to_be_certain_reads_as_100_percent() {
    let shown = |rule: &str, truth: &str, figure: &str| {
        let out = run(&format!("odds '{rule}' --measure 'chance({truth})'")).ok().out;
        assert!(out.split_whitespace().any(|word| word == figure), "{out}");
    };
    shown("30d6", "value >= 30", "100%");
    shown("30d6", "value < 30", "0%");
    // The first rounds to 1, and the others have exceptions only in the remainder.
    shown("30d6", "value > 30", ">99.99%");
    shown("d6!", "value < 500", ">99.99%");
    shown("d6!", "value >= 500", "<0.01%");
    shown("shaping", "success", ">99.99%");
    shown("shaping", "result == \"barred\"", "0%");
}
