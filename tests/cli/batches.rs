//! `run`, `check` and `verify` over several files.

use crate::support::{Scratch, number};

pub const QUICK: &str = "trials = 2000\n[style]\nformats = [\"svg\"]\n";

fn mixed() -> Scratch {
    Scratch::with(&[
        ("all/a-good.toml", &format!("rule = \"2d6\"\n{QUICK}")),
        ("all/b-faulty.toml", &format!("rule = \"6 / (d2 - 1)\"\n{QUICK}")),
        (
            "all/c-good.toml",
            &format!("rule = \"ritual\"\nmeasures = [\"success\"]\n{QUICK}[sweep]\npresence = \"4..5\""),
        ),
        ("all/d-mistyped.toml", "rule = \"ritaul\""),
    ])
}

#[test]
fn every_file_is_checked_first_and_a_failure_stops_no_other() {
    let folder = mixed();
    let ran = folder.run("run all").exits(2).prints(&[
        "mean(value)",
        "reports/c-good/report.pdf",
        "Ran 2 of 4 scenarios",
        "reports/index.html",
        "Failed: all/d-mistyped.toml, all/b-faulty.toml",
    ]);
    assert!(ran.err.find("did you mean `ritual`").unwrap() < ran.err.find("divides by zero").unwrap());
    let written: Vec<_> = folder.files().into_iter().filter(|file| file.ends_with("summary.csv")).collect();
    assert_eq!(written, ["reports/a-good/summary.csv", "reports/c-good/summary.csv"]);
}

#[test]
fn a_batch_prints_one_table_and_flags_beat_the_files() {
    let rows = mixed().run("run all/a-good.toml all/c-good.toml --trials 3k --format csv").ok().rows();
    let keys: Vec<_> = rows.iter().map(|row| [&row["scenario"], &row["presence"], &row["measure"]]).collect();
    assert_eq!(keys, [["a-good", "", "mean(value)"], ["c-good", "4", "success"], ["c-good", "5", "success"]]);
    assert!(rows.iter().all(|row| number(row, "trials") == 3000.0));
}

#[test]
fn the_output_path_is_checked_before_the_work() {
    let folder =
        Scratch::with(&[("endless.toml", "rule = \"2d6\"\ntrials = 1_000_000_000_000"), ("notes", "mine")]);
    folder.run("run endless.toml --out notes").refused(&["`notes` is a file", "--out"]);
    folder.run("odds 2d6 --trials 1e12 --out notes/inner").refused(&["`notes` is a file"]);
    assert_eq!(folder.read("notes"), "mine");
}

#[test]
fn check_reports_every_file_and_runs_none() {
    let folder = mixed();
    folder.write("all/house/two.rules", "output a = nothing\noutput b = 2d6 + nowhere");
    folder.write("fine/one.rules", "output a = d6");
    let before = folder.files();
    let ran = folder.run("check all fine").refused(&["two.rules:1", "two.rules:2", "d-mistyped.toml:1"]);
    ran.prints(&["failed all/house/two.rules 2 mistakes", "ok all/b-faulty.toml", "ok fine/one.rules"]);
    assert_eq!(folder.files(), before);
    folder.run("check fine ritual").ok();

    let rows = folder.run("check all/house --format csv").exits(2).rows();
    assert_eq!((&*rows[1]["file"], &*rows[1]["line"]), ("all/house/two.rules", "2"));
}

#[test]
fn run_tells_a_rule_from_a_scenario() {
    let folder = Scratch::with(&[("mine.rules", "2d6")]);
    folder.run("run mine.rules").refused(&["is a rule", "sortilege odds mine.rules --out"]);
    folder.run("run ritual").refused(&["is a rule"]);
}

/// One for each game, and the balancing ones. The rest take minutes to solve in a test build.
#[test]
fn shipped_scenarios_pass_verify() {
    let folder = Scratch::default();
    folder.run("examples").ok();
    let names = ["preparation", "sorcery", "occult", "balancing/spell-prices", "balancing/worth-in-dice"];
    let paths = names.map(|name| format!("scenarios/{name}.toml")).join(" ");
    let rows = folder.run(&format!("verify {paths} --trials 500 --format csv")).ok().rows();
    assert_eq!(rows.len(), names.len());
    for row in rows {
        assert_eq!((&*row["verdict"], &*row["not_checked"]), ("agrees", "0"), "{row:?}");
    }
}

#[test]
fn verify_says_how_small_a_bias_it_could_see() {
    Scratch::default().run("verify ritual --trials 50000").ok().prints(&[
        "ritual: agrees",
        "50,000 simulated trials",
        "could see a bias of",
    ]);
}
