//! Walks a rule and rolls every die. This is the definition that the other evaluators are held to,
//! so it shares no code with them.

mod aggregates;
mod choices;
mod dice;
mod expressions;
mod story;
mod trial;
mod val;

use std::collections::BTreeMap;

use itertools::Itertools;

pub use story::{Event, Story};

use self::story::Narrator;
use self::trial::{Globals, Halt, Trial};
use super::plan::{LAST_PASSES, Plan, Purpose};
use super::{BLOCK, Basis, Distribution, Fault, Job, Outcome, Progress, Stream};
use crate::error::{Diagnostic, Result};
use crate::lang::{Formula, Output, Value};
use crate::limits::{LOOP_PASSES, OUTPUT_VALUES};

/// Plays trials one at a time and tallies them.
pub fn tally(job: Job, stream: Stream, trials: u64, progress: &Progress) -> Result<Outcome> {
    let outputs = job.rule.outputs.iter().map(|output| &output.span);
    let spans = outputs.chain(job.hidden.iter().map(|hidden| &hidden.value.body[0].span)).collect_vec();
    let mut counts = vec![BTreeMap::<i32, f64>::new(); spans.len()];
    for block in 0..trials.div_ceil(BLOCK) {
        let mut rng = stream.block(block);
        let size = BLOCK.min(trials - block * BLOCK);
        for _ in 0..size {
            let recorded =
                Trial::new(job.into(), &mut rng, progress).play(job).map_err(|halt| halt.into_error(job))?;
            for ((counts, code), span) in counts.iter_mut().zip(recorded).zip(&spans) {
                if let Some(code) = code {
                    *counts.entry(code).or_default() += 1.0;
                }
                if counts.len() > OUTPUT_VALUES {
                    return Err(Fault::TooManyValues.at(span, job));
                }
            }
        }
        progress.add(size);
    }
    let mut outputs =
        counts.into_iter().map(|counts| Distribution::new(counts.into_iter().collect())).collect_vec();
    let hidden = outputs.split_off(job.rule.outputs.len());
    Ok(Outcome { basis: Basis::Trials(trials), outputs, hidden })
}

/// Works out a formula of whole numbers from the code of each of its inputs.
pub(super) fn evaluate(formula: &Formula, inputs: &[Value]) -> Result<i32, Diagnostic> {
    let globals = Globals { inputs, ..Globals::default() };
    // A formula rolls no dice, so any generator serves.
    let mut rng = rand::SeedableRng::seed_from_u64(0);
    match Trial::new(globals, &mut rng, &Progress::default()).run(&formula.function, Vec::new()) {
        Ok(answer) => Ok(answer.code()),
        Err(Halt::Fault(fault, span)) => Err(fault.diagnostic().at(span)),
        Err(Halt::Cancelled) => unreachable!("nothing else holds its progress"),
    }
}

/// Plays the first trial of a stream, and tells it.
pub fn tell(job: Job, stream: Stream, progress: &Progress) -> Story {
    let (rule, mut rng) = (job.rule, stream.block(0));
    let mut trial = Trial::new(job.into(), &mut rng, progress);
    trial.narrator = Some(Narrator::new(rule, job.settings));
    let job = Job { hidden: &[], ..job };
    // Only a story asks the planner. A tally, which others are held to, does not.
    let plan = Plan::new(job, Purpose::Simulate, true);
    let endless = plan.as_ref().ok().and_then(Plan::endless_loop);
    if endless.is_some() {
        trial.passes = LOOP_PASSES - LAST_PASSES;
    }
    let error = trial.play(job).err().map(|halt| match (halt, endless) {
        (Halt::Fault(Fault::EndlessLoop, _), Some(span)) => Fault::EndlessLoop.at(span, job),
        (halt, _) => halt.into_error(job),
    });
    let error = error.or(plan.err());
    let (lines, omitted) =
        trial.narrator.map(|narrator| (narrator.lines, narrator.omitted)).unwrap_or_default();
    let decode = |(output, code): (&Output, Option<i32>)| Some(rule.decode(output.kind, code?));
    let outputs = rule.outputs.iter().zip(trial.outputs).map(decode).collect();
    Story { lines, omitted, outputs, error }
}
