//! Finds the axes that change no measure, which are mostly settings that do not apply.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Study;
use crate::error::{Diagnostic, brief};
use crate::scenario::{Across, KeyId, MeasureId, Role, Scenario, Subject};
use crate::stats::Noise;

/// With fewer trials than this, finding no change says too little to warn of.
const FEWEST_TRIALS: u64 = 1_000;

pub fn warnings(study: &Study) -> impl Iterator<Item = Diagnostic> {
    let scenario = &study.scenario;
    let measures = asked_for(scenario);
    // A variant that changes nothing is a finding, not a slip.
    let axes = scenario.axes().iter().positions(|axis| axis.role != Role::Variant && axis.values.len() > 1);
    let idle =
        axes.filter(move |&axis| !changes_a_measure(study, axis, &measures) && !moves_a_goal(scenario, axis));
    idle.map(|axis| {
        let name = &scenario.keys[axis].name;
        let simulated = (0..scenario.cells.len()).any(|cell| study.trials(cell).is_some());
        let noise = if simulated { " by more than noise" } else { "" };
        let swept = scenario.draft.sweep.iter().find(|setting| setting.name.text() == name);
        let warning = Diagnostic::warning(format!("`{}` changes no measure{noise}", brief(name)))
            .hint("it may matter only with other settings, or to another measure; if not, leave it out");
        Diagnostic { span: swept.map(|setting| setting.name.clone()), ..warning }
    })
}

/// Every measure, unless the scenario names some and charts no whole output.
fn asked_for(scenario: &Scenario) -> Vec<MeasureId> {
    let charted =
        scenario.charts.iter().chain(scenario.tables.iter().map(|table| &table.shows)).flat_map(|chart| {
            let across =
                if let Some(Across::Measure(measure)) = chart.across { Some(Some(measure)) } else { None };
            let subjects = chart.subjects.iter().map(|subject| match subject {
                Subject::Measure(measure) => Some(*measure),
                Subject::Output(_) => None,
            });
            subjects.chain(across)
        });
    match charted.collect::<Option<Vec<_>>>() {
        Some(charted) if scenario.named_measures().next().is_some() => {
            let aimed = scenario.targets.iter().map(|target| target.measure);
            scenario.named_measures().chain(aimed).chain(charted).unique().collect()
        }
        _ => (0..scenario.measures.len()).collect(),
    }
}

/// Whether any cell differs from the first along the axis, or has too few trials to tell.
fn changes_a_measure(study: &Study, axis: KeyId, measures: &[MeasureId]) -> bool {
    let scenario = &study.scenario;
    let noise = Noise::among(scenario.cells.len() * measures.len());
    // From the far end, where a change is likeliest to show.
    (0..scenario.cells.len()).rev().any(|cell| {
        let first = scenario.along(cell, axis, 0);
        let (this, that) = (&scenario.cells[cell], &scenario.cells[first]);
        if this.settings == that.settings && this.inputs == that.inputs {
            return false;
        }
        let differs = |&measure: &MeasureId| {
            let pair = study.estimate(first, measure).zip(study.estimate(cell, measure));
            let change =
                pair.map(|(first, other)| noise.compare(first, other, scenario.measures[measure].statistic));
            change.is_some_and(|change| change.moved())
        };
        study.trials(cell).is_some_and(|trials| trials < FEWEST_TRIALS) || measures.iter().any(differs)
    })
}

/// Whether cells that differ only on this axis are held to different bounds.
fn moves_a_goal(scenario: &Scenario, axis: KeyId) -> bool {
    let mut bounds_of_line = FxHashMap::default();
    let aims =
        scenario.targets.iter().flat_map(|target| target.cells.iter().map(|aim| (target.measure, aim)));
    aims.into_iter().any(|(measure, &(cell, bounds))| {
        let (index, line) = (scenario.cells[cell].indices[axis], scenario.along(cell, axis, 0));
        let (first_index, first_bounds) = *bounds_of_line.entry((measure, line)).or_insert((index, bounds));
        index != first_index && bounds != first_bounds
    })
}
