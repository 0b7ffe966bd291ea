//! Exact odds: a plan run over weighted rows instead of trials.
//!
//! Outside loops each row is met once, so rows are walked through the steps and then dropped. A loop meets
//! the same states again and again, so it becomes a graph whose transitions are worked out once.

mod counter;
mod game;
mod graph;
mod histogram;
mod leg;
mod rolls;
mod states;
mod stops;
mod store;
mod transitions;
mod walk;

pub use game::best_play;

use self::graph::Graph;
use self::histogram::Histogram;
use self::store::store;
use self::walk::{Route, Walker};
use super::machine::Passes;
use super::plan::{Op, Plan, Purpose};
use super::{Basis, Fault, Job, Outcome, Progress, Solution};
use crate::dice::Rows;
use crate::dice::odds::{Budget, TooLarge};
use crate::error::{Diagnostic, Error, Result};
use crate::hint::Hint;
use crate::limits::{AUTO_STEPS, EXACT_ROWS, grouped};

/// The share of what enters a loop that may be left in it, and goes to the remainder. An exploding
/// roll may leave a tenth of that. Each is tried in turn, until the remainder could move no figure.
const CUTS: [f64; 4] = [1e-13, 1e-26, 1e-60, 1e-200];

enum Halt {
    Error(Error),
    TooLarge(TooLarge),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<TooLarge> for Halt {
    fn from(limit: TooLarge) -> Self {
        Self::TooLarge(limit)
    }
}

pub fn solve(job: Job, steps: u64, tables: bool, progress: &Progress) -> Result<Solution> {
    let attempt = |purpose, steps| solve_for(purpose, job, steps, tables, progress);
    // Moving steps up can bring a fault ahead of one that a trial would meet first.
    attempt(Purpose::Exact, steps)
        .map_err(|moved| attempt(Purpose::ExactInOrder, steps.min(AUTO_STEPS)).err().unwrap_or(moved))
}

fn solve_for(purpose: Purpose, job: Job, steps: u64, tables: bool, progress: &Progress) -> Result<Solution> {
    let plan = match Plan::new(job, purpose, tables) {
        Ok(plan) => plan,
        Err(mut too_long) => return Ok(Solution::TooLarge(too_long.diagnostics.remove(0))),
    };
    let too_large = |why: String, span| {
        Ok(Solution::TooLarge(job.naming_cell(Diagnostic::error(why).at(span).hint(Hint::Simulate))))
    };
    // A loop that cannot end gets only enough work to show any fault that comes first.
    let endless = if steps > AUTO_STEPS { plan.endless_loop() } else { None };
    let (mut budget, mut unsettled) = (Budget { steps: endless.map_or(steps, |_| AUTO_STEPS) }, 0);
    for cut in CUTS {
        let mut walker = Walker::new(job, &plan, progress, budget, cut);
        let limit = match run(&mut walker) {
            Ok(()) => match walker.tallies.iter().position(|tally| !tally.has_converged()) {
                None => return Ok(Solution::Solved(outcome(&walker))),
                Some(tally) => {
                    (budget, unsettled) = (walker.budget, tally);
                    continue;
                }
            },
            Err(Halt::Error(error)) => return Err(error),
            Err(Halt::TooLarge(limit)) => passing(limit, steps),
        };
        if let Some(span) = endless {
            return Err(Fault::EndlessLoop.at(span, job));
        }
        let why = format!("this has too many outcomes to work out exactly: it would {limit}, the limit");
        return too_large(why, plan.steps[walker.blamed].span);
    }
    too_large("this depends on runs too long and rare to work out exactly".into(), plan.tally_span(unsettled))
}

fn passing(limit: TooLarge, steps: u64) -> String {
    match limit {
        TooLarge::Steps => format!("take more than {} steps", grouped(steps)),
        TooLarge::Rows => format!("hold more than {} rows", grouped(EXACT_ROWS)),
    }
}

fn run(walker: &mut Walker) -> Result<(), Halt> {
    let (plan, mut passes) = (walker.plan, Passes::default());
    let merging_rolls = stops::merging_rolls(plan);
    let (mut route, mut rows) = (Route::default(), Rows::certain(&[]));
    while let Some(step) = plan.steps.get(route.steps.end) {
        let Op::Loop(edge) = step.op else {
            route.steps.end += 1;
            continue;
        };
        let ways = stops::leaving(plan, step, &edge, &[]);
        let (mut entering, mut past) = (Rows::default(), Rows::default());
        walker.walk(&route, rows, None, &mut |Walker { machine, merger, weights, budget, .. }| {
            let merged = merger.merge(machine, ways.iter().flatten().chain(&step.ins[..1]).copied(), weights);
            let enters = machine.numbers(step.ins[0]);
            let enters = enters.read();
            let lanes = |enter| merged.iter().copied().filter(move |&(lane, _)| enters.holds(lane) == enter);
            store(machine, &ways[0], lanes(true), &mut entering, budget)?;
            store(machine, &ways[1], lanes(false), &mut past, budget)
        })?;
        Graph::new(plan, edge, &merging_rolls, None).solve(&entering, &mut past, &mut passes, walker)?;
        let [_, registers] = stops::arriving(plan, &edge, &[]);
        (route, rows) = (Route { steps: edge.end + 1..edge.end + 1, registers, absent: Vec::new() }, past);
    }
    walker.walk(&route, rows, None, &mut |_| Ok(()))
}

fn outcome(walker: &Walker) -> Outcome {
    let tallies: Vec<_> = walker.tallies.iter().map(Histogram::distribution).collect();
    Outcome::of_tallies(Basis::Exact { remainder: walker.remainder }, &tallies, walker.plan, walker.job)
}
