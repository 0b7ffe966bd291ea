//! The files that a run writes, read back as other programs would read them.

#[path = "../support/mod.rs"]
pub mod support;

mod book_tables;
mod cases;
mod data;
mod document;
mod folder;
mod grids;
mod index;
mod inks;

use support::Scratch;

/// Small enough to work out in the head: a d6 and a bonus must reach the goal.
const RULE: &str = r#"
title "Leap the gap"
param bonus = 0 in -5..60 "Bonus to the roll"
param goal = 5 "Total needed"
let total = d6 + bonus
let result = if total >= goal { "across" } else { "fall" }
output result in ["fall", "across"]
output success = total >= goal
if total >= goal { output spare = total - goal }
"#;

/// Text that means something to HTML, Markdown, CSV or a spreadsheet.
const AWKWARD: &str = r#"=1+1 <b>&amp; "é" | *x*"#;

/// A folder with `leap.toml`, which is these lines after the naming of that rule.
fn leap(lines: &str) -> Scratch {
    let scenario = format!("rule = \"leap.rules\"\n{lines}");
    Scratch::with(&[("leap.rules", RULE), ("leap.toml", &scenario)])
}

/// The same, solved exactly into `reports/leap`.
fn solved(lines: &str) -> Scratch {
    let folder = leap(lines);
    folder.run("run leap.toml --engine exact").ok();
    folder
}

/// A scenario with the awkward text wherever a user's words can stand.
fn awkward() -> String {
    format!(
        "title = '{AWKWARD}'\nnotes = '{AWKWARD}'\n[cases.'{AWKWARD}']\nbonus = 1\n[cases.plain]\nbonus = 2\n\
         [sweep]\ngoal = '5..6'\n\
         [[charts]]\nname = 'odds'\nkind = 'heatmap'\ntitle = '{AWKWARD}'\nmeasure = 'success'\nx = 'goal'\ny = 'case'\n{QUICK}"
    )
}

/// Leaves out the slowest format.
const QUICK: &str = "[style]\nformats = ['svg']\n";
