//! Which values of a parameter meet a goal.

use itertools::{Itertools, chain};
use serde::Deserialize;

use super::cautions;
use super::files::Root;
use super::picking::typed;
use super::results::shortened;
use super::salvage::salvaged;
use super::view::{View, measure_name, setting, within_limits};
use crate::error::{Diagnostic, Result};
use crate::hint::Hint;
use crate::questions::Tune;
use crate::report::figures::words;
use crate::report::{self, Listing};
use crate::scenario::{Draft, OptionsDraft, Setting, reads};
use crate::study::Runner;

#[derive(Deserialize)]
pub struct GoalRequest {
    goal: String,
    /// `maximize` or `minimize` and a measure, for the best of the values that meet the goal.
    #[serde(default)]
    best: String,
    /// The parameter to vary, and the values to try.
    vary: String,
    values: Vec<String>,
}

pub fn seek(root: &Root, view: &View, seeking: &GoalRequest, runner: &Runner) -> Result<Listing> {
    // A goal that starts at its sign is about the measure on show.
    let goal = seeking.goal.trim();
    let bare = goal.starts_with(['=', '<', '>']) || goal.starts_with("in ");
    let shown = measure_name(&view.measure);
    let goal = if bare { format!("{shown} {goal}") } else { goal.into() };
    let best = seeking.best.trim();
    let best = if best.contains(' ') || best.is_empty() { best.into() } else { format!("{best} {shown}") };
    let goals = [goal, best].into_iter().filter(|goal| !goal.is_empty()).map(typed).collect_vec();
    if goals.is_empty() {
        return Err(Diagnostic::error("there is no goal yet").hint(Hint::NameGoal).into());
    }
    let vary = vec![setting(&seeking.vary, &seeking.values)];
    let mut draft = view.played(root)?;
    // A goal may read a column by a name that nothing else does.
    let is_read = |column: &Setting| goals.iter().any(|goal| reads(goal, column.name.text()));
    let named = view.edited(root)?.sheet.columns.into_iter().filter(is_read);
    draft.sheet.columns =
        draft.sheet.columns.into_iter().chain(named).unique_by(|it| it.name.text().to_owned()).collect();
    let ask = |draft: &Draft| {
        let question = Tune { draft: draft.clone(), vary: vary.clone(), goals: goals.clone() };
        Ok((question.scenario(&OptionsDraft::default())?, question))
    };
    let ((scenario, question), _) = salvaged(view, draft, ask)?;
    let study = runner.run(within_limits(scenario)?)?;
    let scenario = &*study.scenario;

    let mut listing = question.answer(&study, runner)?.listing(report::covered);
    for &row in &listing.flagged {
        listing.rows[row][listing.header.len() - 1] = "out of reach; closest".into();
    }
    listing.note.clear();
    let listing = shortened(listing, "Sweep fewer values to see the rest.");
    let notes = [report::method(&study) + ".", listing.note.clone()];
    let names = scenario.axes().iter().map(|axis| words::capital(&words::name(&axis.name)));
    let overruled = cautions::overruled_defaults(scenario, "");
    let overruled = overruled.iter().map(|warning| words::capital(&warning.message) + ".");
    let measured = listing.labels..listing.header.len() - 1;
    let figures = match &listing.header[measured.clone()] {
        [_] => vec!["Figure".into()],
        several => several.to_vec(),
    };
    Ok(Listing {
        title: scenario.targets.iter().map(|target| &target.text).join(", and "),
        note: chain!(notes, report::strategy::assumed(scenario), overruled)
            .filter(|it| !it.is_empty())
            .join(" "),
        header: names.chain(figures).chain(["Verdict".into()]).collect(),
        labels: listing.labels - 1,
        figures: (0..listing.header.len()).map(|column| measured.contains(&column)).collect(),
        ..listing
    })
}
