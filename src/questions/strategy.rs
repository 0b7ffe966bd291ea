//! What is the best play?

use super::Which;
use crate::engine::{self, Progress};
use crate::error::{Diagnostic, Result};
use crate::report::strategy::{self, Told};
use crate::scenario::{Draft, OptionsDraft, Scenario};
use crate::study;

pub struct Strategy {
    pub draft: Draft,
    pub cell: Which,
}

pub struct Advised {
    pub scenario: Scenario,
    /// Its values on the axes, if there are several cells.
    pub cell: String,
    pub told: Told,
    /// What solving it showed. Those from checking it are the scenario's.
    pub warnings: Vec<Diagnostic>,
}

impl Strategy {
    pub fn answer(&self, options: &OptionsDraft, progress: &Progress) -> Result<Advised> {
        let (mut scenario, cell) =
            self.cell.find(&self.draft, options, "a strategy is for one set of values")?;
        scenario.stem += "-strategy";
        let job = scenario.job(&scenario.cells[cell]);
        let Some(aim) = job.rule.aim.as_ref().filter(|_| job.rule.has_choices()) else {
            let hint = "give a player a choice and an aim, as in `if choose(true, false) { ... }` and `maximize success`";
            return Err(Diagnostic::error("this rule has no choices, so it has no strategy")
                .hint(hint)
                .into());
        };
        let policy = engine::best_play(job, progress)?;
        let told = strategy::tell(aim, policy.value, &study::Strategy::of(&policy, job, progress)?);
        Ok(Advised {
            cell: scenario.describe(cell),
            told,
            warnings: policy.warning().into_iter().collect(),
            scenario,
        })
    }
}
