//! Results as a terminal shows them.

mod bars;
mod changes;
mod drift;
mod figure;
mod grid;
mod measures;
mod steps;
mod verdicts;

pub use bars::bars;
pub use changes::changes;
pub use drift::drift;
pub use figure::{Engines, largest_error, remarks, share_note};
pub use measures::{answer, measures};
pub use steps::{Steps, in_units};
pub use verdicts::{listing, verdicts};

use itertools::Itertools;

use super::terminal::Terminal;
use super::text::{Text, faint, strong};
use crate::report::{introduced, strategy};
use crate::scenario::Scenario;

pub fn heading(terminal: &Terminal, scenario: &Scenario) {
    terminal.say(title(scenario));
    strategy::assumed(scenario).into_iter().for_each(|assumed| terminal.say(faint(assumed)));
}

pub fn title(scenario: &Scenario) -> Text {
    strong(scenario.heading()).then(faint(fixed(scenario)))
}

/// The settings that hold in every cell and are not the rule's own, in brackets.
pub fn fixed(scenario: &Scenario) -> String {
    let params = introduced(scenario).unique_by(|(.., param)| &param.name);
    let fixed = params.filter_map(|(variant, _, param)| {
        // A variant may differ from `base`, but a parameter that `base` lacks must be alike in all that have it.
        let cells =
            (0..scenario.cells.len()).filter(|&cell| variant > 0 || scenario.cells[cell].variant == 0);
        let value = cells.filter_map(|cell| scenario.setting(cell, &param.name)).all_equal_value().ok()?;
        (value != param.default).then(|| format!("{}={value}", param.name))
    });
    match fixed.collect_vec().join(" ") {
        none if none.is_empty() => none,
        settings => format!(" ({settings})"),
    }
}

/// Says which engine gave the figures above.
pub fn ending(terminal: &Terminal, scenario: &Scenario, engines: Engines) {
    terminal.gap();
    terminal.say(faint(engines.sentence(Some(scenario.options.seed))));
}
