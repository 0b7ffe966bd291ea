//! Which values of a parameter meet a goal.

use serde::Deserialize;

use super::files::Root;
use super::view::{View, checked, typed};
use crate::balance::{self, Answer, Verdict};
use crate::error::Result;
use crate::limits::grouped;
use crate::report::Listing;
use crate::report::figures::{Rounding, words};
use crate::scenario::TargetDraft;
use crate::study::Runner;

const MOST_ROWS: usize = 400;

#[derive(Deserialize)]
pub struct Seeking {
    pub view: View,
    goal: String,
    /// The parameter to vary, and the values to try.
    vary: String,
    values: Vec<String>,
}

pub fn seek(root: &Root, seeking: &Seeking, runner: &Runner) -> Result<Listing> {
    let mut view = seeking.view.clone();
    view.sweep.shift_remove(&seeking.vary);
    view.sweep
        .insert(seeking.vary.clone(), seeking.values.clone());
    let mut draft = view.played(root)?;
    // A goal that starts at its sign is about the measure on show.
    let goal = seeking.goal.trim();
    let bare = goal.starts_with(['=', '<', '>']) || goal.starts_with("in ");
    let goal = if bare {
        format!("{} {goal}", view.measure)
    } else {
        goal.into()
    };
    draft.targets = vec![TargetDraft {
        goal: typed(goal),
        condition: None,
    }];
    draft.charts.clear();

    let scenario = checked(&draft)?;
    // The view drops an axis that is no parameter, and the wrong one would then be varied.
    if scenario
        .axes()
        .last()
        .is_none_or(|axis| axis.name != seeking.vary)
    {
        scenario.rule().find_param(&seeking.vary)?;
    }
    let study = runner.run(scenario)?;
    let (scenario, tuning) = (&*study.scenario, balance::tune(&study, 1, runner)?);
    let statistic = scenario.measures[scenario.targets[0].measure].statistic;
    let checks = tuning.checks();
    let rounding = Rounding::of(statistic, checks.iter().map(|check| &check.estimate));

    let others = &scenario.axes()[..tuning.varied.start];
    let row = |answer: &Answer| {
        let cell = answer.picks[0].cell;
        let mut row: Vec<_> = (0..others.len())
            .map(|key| words::value(scenario.value(cell, key)))
            .collect();
        let figures = answer
            .picks
            .iter()
            .flat_map(|pick| &pick.checks)
            .map(|check| &check.estimate);
        let mut figures: Vec<_> = figures.collect();
        figures.sort_by(|a, b| a.value.unwrap_or(0.0).total_cmp(&b.value.unwrap_or(0.0)));
        let mut ends = vec![
            rounding.show(figures[0]),
            rounding.show(figures[figures.len() - 1]),
        ];
        ends.dedup();
        let verdict = match answer.verdict() {
            Verdict::Missed => "missed; this is closest",
            Verdict::Nearest if !answer.straddled => "out of reach; this is closest",
            Verdict::Met
                if answer
                    .picks
                    .iter()
                    .any(|pick| pick.verdict() == Verdict::Unsure) =>
            {
                "met; some are unsure"
            }
            verdict => verdict.name(),
        };
        row.extend([
            answer
                .picks
                .iter()
                .map(|pick| scenario.value(pick.cell, others.len()).to_string())
                .collect::<Vec<_>>()
                .join(", "),
            ends.join(" to "),
            verdict.into(),
        ]);
        row
    };
    let shown = || tuning.answers.iter().take(MOST_ROWS);
    let names = scenario
        .axes()
        .iter()
        .map(|axis| words::capital(&words::name(&axis.name)));
    let header: Vec<_> = names.chain(["Figure".into(), "Verdict".into()]).collect();
    Ok(Listing {
        title: scenario.targets[0].text.clone(),
        note: match tuning.answers.len() {
            ..=MOST_ROWS => crate::report::method(&study),
            all => format!(
                "The first {MOST_ROWS} of {} rows. `sortilege tune` gives them all.",
                grouped(all)
            ),
        },
        labels: others.len(),
        figures: (0..header.len())
            .map(|column| column == others.len() + 1)
            .collect(),
        header,
        rows: shown().map(row).collect(),
        flagged: shown()
            .enumerate()
            .filter(|(_, answer)| answer.fails(false))
            .map(|(row, _)| row)
            .collect(),
        over: None,
    })
}
