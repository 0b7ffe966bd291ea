//! Walks a rule and rolls every die. This is the definition that the other evaluators are held to.

use super::{Job, Outcome, Progress, Stream};
use crate::error::Result;

/// Plays trials one at a time and tallies them.
pub fn tally(_job: Job, _stream: Stream, _trials: u64, _progress: &Progress) -> Result<Outcome> {
    todo!()
}
