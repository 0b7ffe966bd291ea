//! Walks a rule and rolls every die. This is the definition that the other evaluators are held to.

use super::{Job, Outcome, Progress, Stream};
use crate::error::{Error, Result};
use crate::lang::{Formula, Value};
use crate::source::Span;

/// Plays trials one at a time and tallies them.
pub fn tally(_job: Job, _stream: Stream, _trials: u64, _progress: &Progress) -> Result<Outcome> {
    todo!()
}

/// Works out a formula from one value for each of its inputs.
pub fn evaluate(_formula: &Formula, _inputs: &[Value]) -> Result<Value> {
    todo!()
}

/// One trial, told in the rule's own names.
#[derive(Debug)]
pub struct Story {
    pub lines: Vec<Line>,
    /// Lines left off the end of a very long trial.
    pub omitted: u64,
    /// What each of the rule's outputs recorded.
    pub outputs: Vec<Option<Value>>,
    /// What stopped the trial after the last line, if anything did.
    pub error: Option<Error>,
}

#[derive(Debug)]
pub struct Line {
    /// How far to indent it: one for each call, branch and loop pass that it is inside.
    pub depth: usize,
    pub event: Event,
    /// Ready to print: `2d10 rolls 7, 3`, `margin = -2`.
    pub text: String,
    pub span: Span,
}

/// What a line tells, for choosing its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Roll,
    /// A variable set, or a function's answer.
    Value,
    /// A branch taken, a loop pass or a call.
    Flow,
    Output,
}

/// Plays the first trial of a stream, and tells it.
pub fn tell(_job: Job, _stream: Stream, _progress: &Progress) -> Story {
    todo!()
}
