//! What one step of each parameter is worth, from the middle of each axis.

use serde::Deserialize;

use super::files::Root;
use super::picking::typed;
use super::results::Played;
use super::salvage::salvaged;
use super::view::{View, within_limits};
use crate::cli::view::{Engines, Steps};
use crate::error::Result;
use crate::questions::Worth;
use crate::report::figures::words;
use crate::scenario::{Draft, OptionsDraft, Role};
use crate::study::Runner;

#[derive(Deserialize)]
pub struct WorthRequest {
    /// The parameter to count each step in, if any.
    #[serde(default)]
    unit: String,
}

/// The view's scenario with one value left on each axis but that of the variants, and no charts.
pub fn at_the_middle(root: &Root, view: &View) -> Result<Draft> {
    let whole = |draft: &Draft| Ok((draft.clone(), draft.check(&OptionsDraft::default())?));
    let ((mut draft, scenario), _) = salvaged(view, view.played(root)?, whole)?;
    let axes = scenario.axes().iter().filter(|axis| axis.role != Role::Variant);
    let middle =
        axes.map(|axis| typed(format!("{}={}", axis.name, axis.values[(axis.values.len() - 1) / 2])));
    draft.apply(&middle.collect::<Vec<_>>())?;
    Ok(draft)
}

pub fn steps(root: &Root, view: &View, asked: &WorthRequest, runner: &Runner) -> Result<Played> {
    let given = |text: &str| (!text.trim().is_empty()).then(|| typed(text.trim()));
    let draft = at_the_middle(root, view)?;
    let question = Worth { draft, measure: given(&view.measure), unit: given(&asked.unit), charted: true };
    let study = runner.run(within_limits(question.scenario(&OptionsDraft::default())?)?)?;
    let worths = question.answer(&study, runner)?;
    let (scenario, worth) = (&*study.scenario, &worths[0]);
    let changes = worth.steps.iter().flat_map(|step| [step.change.before.trials, step.change.after.trials]);
    let steps = Steps { scenario, worth, engines: Engines::among(changes) };
    let mut listing = steps.listing();
    listing.header = listing.header.iter().map(|header| words::capital(header)).collect();
    let (charts, warnings) = (Vec::from_iter(steps.chart(0, 1)), worth.warnings.clone());
    Ok(Played { study, charts, warnings, listing: Some(listing) })
}
