//! What happens in one trial?

use super::Which;
use crate::engine::trace::{self, Story};
use crate::engine::{self, Progress};
use crate::error::Result;
use crate::scenario::{Draft, OptionsDraft, Scenario};

pub struct Roll {
    pub draft: Draft,
    pub seed: Option<u64>,
    pub cell: Which,
}

pub struct Rolled {
    pub scenario: Scenario,
    pub cell: usize,
    pub story: Story,
}

impl Roll {
    pub fn answer(&self, progress: &Progress) -> Result<Rolled> {
        let options = OptionsDraft { seed: self.seed, ..OptionsDraft::default() };
        let (scenario, cell) = self.cell.find(&self.draft, &options, "`roll` plays one trial")?;
        let (job, stream) =
            (scenario.job(&scenario.cells[cell]), scenario.stream(&scenario.cells[cell], None));
        let story = trace::tell(job.following(&engine::best_play(job, progress)?), stream, progress);
        Ok(Rolled { scenario, cell, story })
    }
}
