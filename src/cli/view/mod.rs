//! Results as a terminal shows them.

mod bars;
mod changes;
mod drift;
mod figure;
mod grid;
mod measures;
mod verdicts;

pub use bars::bars;
pub use changes::changes;
pub use drift::drift;
pub use measures::{answer, measures};
pub use verdicts::{listing, verdicts};

pub use crate::questions::figure::{Engines, fixed, largest_error, remarks, share_note};
pub use crate::questions::{Steps, in_units};

use super::terminal::Terminal;
use super::text::{Text, faint, strong};
use crate::report::strategy;
use crate::scenario::Scenario;

pub fn heading(terminal: &Terminal, scenario: &Scenario) {
    terminal.say(title(scenario));
    strategy::assumed(scenario).into_iter().for_each(|assumed| terminal.say(faint(assumed)));
}

pub fn title(scenario: &Scenario) -> Text {
    strong(scenario.heading()).then(faint(fixed(scenario)))
}

/// Says which engine gave the figures above.
pub fn ending(terminal: &Terminal, scenario: &Scenario, engines: Engines) {
    terminal.gap();
    terminal.say(faint(engines.sentence(Some(scenario.options.seed))));
}
