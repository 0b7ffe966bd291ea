//! Every diagnostic, as a small case with its expected message beside it.
//!
//! In the files of `mistakes/`, a line of `---` parts the cases. A case is a rule, then any other
//! files after `== name.rules`, any measures after `?? `, and after `>> ` all that it is told.

use itertools::Itertools;

use crate::support::{Folder, run, simulated};

/// A line for each diagnostic, with its location and the text that it marks, and one for each hint.
pub fn digest(rendered: &str) -> Vec<String> {
    let mut told: Vec<String> = Vec::new();
    let mut location = String::new();
    for (above, line) in [""].into_iter().chain(rendered.lines()).tuple_windows() {
        let words = line.trim_start();
        if line.starts_with("error") || line.starts_with("warning") {
            told.push(line.into());
        } else if let Some(found) = words.strip_prefix("--> ") {
            location = found.trim_start_matches("case.rules:").rsplit_once(':').unwrap().0.into();
        } else if let Some(start) = line.find('^').filter(|_| words.starts_with('|')) {
            let marked: String = above.chars().skip(start).take(line.len() - start).collect();
            told.push(format!("  at {location}: {marked}").trim_end().into());
        } else if let Some(hint) = words.strip_prefix("= ") {
            told.push(format!("  {hint}"));
        }
    }
    told
}

fn told(case: &str) -> Vec<String> {
    let folder = Folder::new();
    let measures = case.lines().filter_map(|line| line.strip_prefix("?? ")).collect_vec();
    let mut sources = case.lines().filter(|line| !line.starts_with(">> ") && !line.starts_with("?? "));
    for file in format!("case.rules\n{}", sources.join("\n")).split("\n== ") {
        let (name, text) = file.split_once('\n').unwrap_or((file, ""));
        folder.write(name, text);
    }
    let rendered = match run(&folder.path("case.rules"), "", &measures, &simulated(100)) {
        Ok(results) => results.warnings().join("\n"),
        Err(error) => error.to_string(),
    };
    digest(&rendered.replace(&folder.path(""), ""))
}

fn check(cases: &str) {
    let wrong = cases.split("\n---\n").filter_map(|case| {
        let expected = case.lines().filter_map(|line| line.strip_prefix(">> ")).collect_vec();
        let told = told(case);
        (expected.is_empty() || told != expected)
            .then(|| format!("{case}\nbut it is told:\n>> {}\n", told.join("\n>> ")))
    });
    let wrong = wrong.collect_vec();
    assert!(wrong.is_empty(), "\n{}", wrong.join("---\n"));
}

#[test]
fn spelling_and_punctuation() {
    check(include_str!("mistakes/syntax.txt"));
}

#[test]
fn habits_from_other_tools() {
    check(include_str!("mistakes/habits.txt"));
}

#[test]
fn names_and_declarations() {
    check(include_str!("mistakes/names.txt"));
}

#[test]
fn kinds_and_labels() {
    check(include_str!("mistakes/kinds.txt"));
}

#[test]
fn dice_values() {
    check(include_str!("mistakes/dice.txt"));
}

#[test]
fn faces() {
    check(include_str!("mistakes/faces.txt"));
}

#[test]
fn records_and_lists() {
    check(include_str!("mistakes/records.txt"));
}

#[test]
fn choices_and_aims() {
    check(include_str!("mistakes/choices.txt"));
}

#[test]
fn house_rules() {
    check(include_str!("mistakes/extends.txt"));
}

#[test]
fn measures() {
    check(include_str!("mistakes/measures.txt"));
}

#[test]
fn faults_in_play() {
    check(include_str!("mistakes/play.txt"));
}
