//! What one step of each parameter is worth, from one cell of a view.

use serde::Deserialize;

use super::cell::{At, Picked, pick};
use super::files::Root;
use super::picking::typed;
use super::results::Played;
use super::view::{View, within_limits};
use crate::error::Result;
use crate::questions::figure::Engines;
use crate::questions::{Steps, Worth};
use crate::report::figures::words;
use crate::scenario::{OptionsDraft, Role};
use crate::study::Runner;

#[derive(Deserialize)]
pub struct WorthRequest {
    /// The parameter to count each step in, if any.
    #[serde(default)]
    unit: String,
}

pub fn steps(root: &Root, view: &View, asked: &WorthRequest, at: &At, runner: &Runner) -> Result<Played> {
    // Each variant is a step, so none is picked.
    let Picked { mut draft, scenario, cell, menus } = pick(root, view, at, |_| false)?;
    let axes = scenario.axes().iter().enumerate().filter(|(_, axis)| axis.role != Role::Variant);
    let start = axes.map(|(key, axis)| typed(format!("{}={}", axis.name, scenario.value(cell, key))));
    draft.apply(&start.collect::<Vec<_>>())?;
    let given = |text: &str| (!text.trim().is_empty()).then(|| typed(text.trim()));
    let question = Worth { draft, measure: given(&view.measure), unit: given(&asked.unit), charted: true };
    let study = runner.run(within_limits(question.scenario(&OptionsDraft::default())?)?)?;
    let worths = question.answer(&study, runner)?;
    let (scenario, worth) = (&*study.scenario, &worths[0]);
    let changes = worth.steps.iter().flat_map(|step| [step.change.before.trials, step.change.after.trials]);
    let steps = Steps { scenario, worth, engines: Engines::among(changes) };
    let mut listing = steps.listing();
    listing.header = listing.header.iter().map(|header| words::capital(header)).collect();
    let (charts, warnings) = (Vec::from_iter(steps.chart(0, 1)), worth.warnings.clone());
    Ok(Played { study, charts, warnings, listing: Some(listing), menus })
}
