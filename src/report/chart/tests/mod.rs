mod cases;
mod files;
mod fit;
mod gallery;
mod plan;
mod reading;
mod samples;
mod strokes;

use std::path::Path;
use std::sync::Arc;

use super::{Chart, Drawing, Plan};
use crate::error::Result;
use crate::scenario::Scenario;
use crate::scenario::tests::check_with;
use crate::study::Runner;

/// A scenario from a rule's text, and the lines that follow `rule = ...`.
fn scenario(rule: &str, rest: &str) -> Result<Scenario> {
    check_with(&format!("rule = 'test.rules'\n{rest}"), &[("test.rules", rule.as_bytes())])
}

fn charts_of(scenario: Scenario) -> Vec<Chart> {
    let plan = Plan::new(&scenario).unwrap();
    plan.charts(&Runner::default().run(Arc::new(scenario)).unwrap())
}

fn charts(rule: &str, rest: &str) -> Vec<Chart> {
    charts_of(scenario(rule, rest).unwrap())
}

/// The charts of a scenario that is solved exactly.
fn exact(rule: &str, rest: &str) -> Vec<Chart> {
    charts(rule, &format!("engine = 'exact'\n{rest}"))
}

fn words(drawing: &Drawing) -> Vec<&str> {
    drawing.texts.iter().map(|text| text.words.as_str()).collect()
}

fn in_project(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every chance in it can be worked out in the head.
const CHECK: &str = r#"
title "A check"
param bonus = 0 "Bonus to the roll"
param target = 11 "Number to meet (before any bonus)"
param blessed = false
param edge = 0
let total = d20 + bonus + edge + (if blessed { 2 } else { 0 })
let result = if total >= target + 5 { "triumph" } else if total >= target { "hit" } else { "miss" }
output result in ["miss", "hit", "triumph"] "How it ends"
output success = total >= target
output total
if total >= target { output margin = total - target }
"#;
