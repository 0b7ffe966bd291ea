//! One figure, with all that a reader needs to judge it: its engine, its error and its share.

use itertools::Itertools;

use crate::lang::Statistic;
use crate::report::figures::{self, Rounding, bracketed_share, rarity};
use crate::report::{SHARES, introduced};
use crate::scenario::Scenario;
use crate::stats::Estimate;
use crate::study::Study;

/// Before a simulated figure that stands among exact ones.
const SIMULATED: &str = "~";

/// Which engines gave a set of figures.
#[derive(Clone, Copy)]
pub struct Engines {
    any_exact: bool,
    /// The fewest and the most behind a simulated figure.
    trials: Option<(u64, u64)>,
}

impl Engines {
    /// From each figure's trials, which an exact one has none of.
    pub fn among(trials: impl IntoIterator<Item = Option<u64>>) -> Self {
        let trials: Vec<_> = trials.into_iter().collect();
        Self {
            any_exact: trials.contains(&None),
            trials: trials.into_iter().flatten().minmax().into_option(),
        }
    }

    pub fn of(study: &Study) -> Self {
        Self::among((0..study.scenario.cells.len()).map(|cell| study.trials(cell)))
    }

    /// The sentence that ends every answer.
    pub fn sentence(self, seed: Option<u64>) -> String {
        let Some((fewest, most)) = self.trials else { return "Exact odds.".into() };
        let lead = match self.any_exact {
            true => format!("Exact odds, but {SIMULATED} marks the simulated"),
            false => "Simulated".into(),
        };
        let seed = seed.map_or(String::new(), |seed| format!(", seed {seed}"));
        format!("{lead}: {} a cell{seed}. Errors are at 95%.", figures::trials(fewest, most))
    }

    /// The figure alone.
    pub fn figure(self, estimate: &Estimate, rounding: Rounding) -> String {
        let stands_out = self.any_exact && !estimate.is_exact() && estimate.value.is_some();
        format!("{}{}", if stands_out { SIMULATED } else { "" }, rounding.show(estimate))
    }
}

/// What goes beside a figure that has a line to itself: `±0.02 points, 1 in 100, over 57% of trials`.
pub fn remarks(estimate: &Estimate, statistic: Statistic) -> String {
    if estimate.value.is_none() {
        return if estimate.share > 0.0 { "it has no value" } else { "no trial counts towards it" }.into();
    }
    let error = match estimate.error() {
        None => Some("too few trials to give an error".into()),
        Some(0.0) => None,
        Some(_) => figures::error(estimate, statistic),
    };
    let share = figures::share(estimate.share).map(|share| format!("over {share} of trials"));
    [error, rarity(estimate, statistic), share].into_iter().flatten().join(", ")
}

/// The largest error among some figures, as `±0.1 points`.
pub fn largest_error<'e>(
    estimates: impl IntoIterator<Item = &'e Estimate>,
    statistic: Statistic,
) -> Option<String> {
    let errors = estimates.into_iter().filter_map(|estimate| Some((estimate.error()?, estimate)));
    let (_, worst) = errors.filter(|(error, _)| *error > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
    figures::error(worst, statistic)
}

pub fn share_note<'e>(estimates: impl IntoIterator<Item = &'e Estimate>) -> Option<String> {
    let partial = estimates.into_iter().any(|estimate| !bracketed_share(estimate).is_empty());
    partial.then(|| SHARES.into())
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
