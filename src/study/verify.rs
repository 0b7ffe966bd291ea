//! Holds simulated counts against exact odds.

use std::collections::BTreeMap;

use itertools::{EitherOrBoth, Itertools};

use super::Runner;
use crate::engine::{self, Basis, Distribution, Job, Outcome, Solution, Stream, trace};
use crate::error::{Diagnostic, Result};
use crate::limits::{EXACT_STEPS, VERIFY_STEPS, VERIFY_STEPS_IN_ALL};
use crate::scenario::{EngineChoice, Scenario, Tally};
use crate::stats::fit;

/// Trials rolled die by die: shared between a scenario's cells, but within these bounds for each.
const TRACED: u64 = 200_000;
const TRACED_A_CELL: (u64, u64) = (200, 100_000);
/// Cells whose results are held at once.
const BATCH: usize = 64;
const ENGINES: [&str; 2] = ["simulate", "trace"];

#[derive(Debug)]
pub struct Verification {
    /// How many cells were solved and compared.
    pub checked: usize,
    /// The cells too large to solve, each with the reason.
    pub not_checked: Vec<(usize, Diagnostic)>,
    /// How many counts were compared.
    pub counts: usize,
    /// Trials a cell on the tuned engine, and die by die.
    pub trials: u64,
    pub traced_trials: u64,
    /// The smallest shift in an even chance that would be caught: in one cell, and in all at once.
    pub smallest_bias: f64,
    pub smallest_pooled_bias: f64,
    /// Worst first. Empty when it passes.
    pub disagreements: Vec<Disagreement>,
}

#[derive(Debug)]
pub struct Disagreement {
    /// `None` for the counts of all cells together.
    pub cell: Option<usize>,
    /// `simulate` or `trace`.
    pub engine: &'static str,
    /// What was counted, such as `result = bound`.
    pub subject: String,
    pub count: u64,
    pub trials: u64,
    /// The exact chance: 0 for a value that cannot happen.
    pub exact: f64,
}

/// What is counted: in which variant, by which of [`ENGINES`], in which tally (outputs, then
/// hidden outputs), and which code. No code stands for the trials that the tally leaves out.
type Subject = (usize, usize, usize, Option<i32>);

#[derive(Clone, Copy, Default)]
struct Count {
    seen: f64,
    /// By the exact odds.
    expected: f64,
}

/// The counts so far: added up over the cells, and singly where they look unlikely.
#[derive(Default)]
struct Ledger {
    counts: usize,
    pooled: BTreeMap<Subject, Count>,
    /// For each variant, its cells and the sum of their remainders.
    cells: BTreeMap<usize, (usize, f64)>,
    suspects: Vec<(f64, Option<usize>, Subject, Count, u64)>,
}

impl Runner {
    pub fn verify(&self, scenario: &Scenario) -> Result<Verification> {
        let simulate = |job: Job, stream, trials| self.engine.simulate(job, stream, 0..trials);
        self.verify_with(scenario, simulate)
    }

    /// Holds any simulator to the exact odds.
    pub(super) fn verify_with(
        &self,
        scenario: &Scenario,
        simulate: impl Fn(Job, Stream, u64) -> Result<Outcome> + Sync,
    ) -> Result<Verification> {
        // Cells with the same parameters roll the same dice, so only one of them is evidence.
        let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, cell) in scenario.cells.iter().enumerate() {
            alike.entry((cell.variant, &cell.settings)).or_default().push(index);
        }
        let groups: Vec<_> = alike.into_values().sorted().collect();
        let options = scenario.options;
        let traced = (TRACED / groups.len() as u64).clamp(TRACED_A_CELL.0, TRACED_A_CELL.1);
        let trials = [options.trials, traced.min(options.trials)];
        let share = (VERIFY_STEPS_IN_ALL / groups.len() as u64).clamp(VERIFY_STEPS, EXACT_STEPS);
        let steps = if options.engine == EngineChoice::Exact { EXACT_STEPS } else { share };
        self.progress.start(groups.len(), trials[0] + trials[1]);
        let play = |group: &Vec<usize>| {
            let cell = &scenario.cells[group[0]];
            let policy = engine::best_play(scenario.job(cell), &self.progress)?;
            let (job, stream) = (scenario.job(cell).following(&policy), scenario.stream(cell, None));
            Ok(match self.engine.exact(job, steps)? {
                Solution::Solved(exact) => {
                    let traced = trace::tally(job, stream.fork("trace"), trials[1], &self.progress)?;
                    Ok((exact, [simulate(job, stream, trials[0])?, traced]))
                }
                Solution::TooLarge(why) => {
                    self.progress.add(trials[0] + trials[1]);
                    Err(why)
                }
            })
        };

        let (mut ledger, mut not_checked) = (Ledger::default(), Vec::new());
        for batch in groups.chunks(BATCH) {
            for (group, played) in batch.iter().zip(self.each(batch, trials[0], play)?) {
                match played {
                    Ok((exact, samples)) => ledger.add(scenario, group[0], &exact, &samples),
                    Err(why) => not_checked.extend(group.iter().map(|&cell| (cell, why.clone()))),
                }
            }
        }
        not_checked.sort_by_key(|&(cell, _)| cell);
        ledger.pool(trials);
        let fewest_pooled = ledger.cells.values().map(|&(cells, _)| cells).min().unwrap_or(0);
        Ok(Verification {
            checked: scenario.cells.len() - not_checked.len(),
            not_checked,
            counts: ledger.counts,
            trials: trials[0],
            traced_trials: trials[1],
            smallest_bias: fit::smallest_bias(trials[0] as f64, ledger.counts),
            smallest_pooled_bias: fit::smallest_bias(trials[0] as f64 * fewest_pooled as f64, ledger.counts),
            disagreements: ledger.disagreements(scenario),
        })
    }
}

impl Ledger {
    fn add(&mut self, scenario: &Scenario, cell: usize, exact: &Outcome, samples: &[Outcome; 2]) {
        let variant = scenario.cells[cell].variant;
        let Basis::Exact { remainder } = exact.basis else { unreachable!("a solution is exact") };
        let (cells, remainders) = self.cells.entry(variant).or_default();
        (*cells, *remainders) = (*cells + 1, *remainders + remainder);
        for (engine, sample) in samples.iter().enumerate() {
            let trials = sample.basis.trials().expect("a sample is played");
            let odds = exact.outputs.iter().chain(&exact.hidden);
            for (tally, (odds, seen)) in odds.zip(sample.outputs.iter().chain(&sample.hidden)).enumerate() {
                for (code, count) in counts(odds, seen, trials as f64) {
                    let subject = (variant, engine, tally, code);
                    let pooled = self.pooled.entry(subject).or_default();
                    pooled.seen += count.seen;
                    pooled.expected += count.expected;
                    self.judge(Some(cell), subject, count, trials, remainder);
                }
            }
        }
    }

    /// Judges the sums. One over unlike cells strays no more than one over like cells would.
    fn pool(&mut self, trials: [u64; 2]) {
        for (subject, count) in std::mem::take(&mut self.pooled) {
            let (cells, remainders) = self.cells[&subject.0];
            if cells > 1 {
                self.judge(None, subject, count, trials[subject.1] * cells as u64, remainders / cells as f64);
            }
        }
    }

    fn judge(&mut self, cell: Option<usize>, subject: Subject, count: Count, trials: u64, remainder: f64) {
        self.counts += 1;
        let surprise = fit::surprise(count.seen, trials as f64, count.expected / trials as f64, remainder);
        // The bar rises with every further count, so whatever is under it now stays there.
        if surprise > fit::bar(self.counts) {
            self.suspects.push((surprise, cell, subject, count, trials));
        }
    }

    fn disagreements(self, scenario: &Scenario) -> Vec<Disagreement> {
        let failed = self.suspects.into_iter().filter(|suspect| suspect.0 > fit::bar(self.counts));
        let worst_first = failed.sorted_by(|a, b| b.0.total_cmp(&a.0));
        let told = worst_first.map(|(_, cell, subject, count, trials)| Disagreement {
            cell,
            engine: ENGINES[subject.1],
            subject: describe(scenario, subject, cell.is_none()),
            count: count.seen as u64,
            trials,
            exact: count.expected / trials as f64,
        });
        told.collect()
    }
}

/// Each code that can come up or did, and the trials left out if there can be any or were.
fn counts(odds: &Distribution, sample: &Distribution, trials: f64) -> Vec<(Option<i32>, Count)> {
    let pairs = odds.entries.iter().merge_join_by(&sample.entries, |a, b| a.0.cmp(&b.0));
    let count = |pair: EitherOrBoth<&(i32, f64)>| {
        let (chance, seen) = pair.map_any(|odds| odds.1, |sample| sample.1).or(0.0, 0.0);
        (Some(pair.into_left().0), Count { seen, expected: chance * trials })
    };
    let left_out = Count { seen: trials - sample.total(), expected: (1.0 - odds.total()).max(0.0) * trials };
    let can_be_left_out = left_out.seen > 0.0 || left_out.expected > trials * 1e-9;
    pairs.map(count).chain(can_be_left_out.then_some((None, left_out))).collect()
}

fn describe(scenario: &Scenario, (variant, _, tally, code): Subject, pooled: bool) -> String {
    let rule = &scenario.variants[variant].rule;
    let (name, value) = match rule.outputs.get(tally) {
        Some(output) => (output.name.clone(), code.map(|code| rule.decode(output.kind, code).to_string())),
        None => {
            let hidden = Tally::Hidden(tally - rule.outputs.len());
            let figure = scenario
                .measures
                .iter()
                .find(|measure| measure.terms_in(variant).any(|(_, tally)| tally == hidden));
            let text = figure.map_or("a measure", |figure| &figure.text);
            (format!("the subject of {text}"), code.map(|code| code.to_string()))
        }
    };
    let counted = value.map_or_else(|| format!("{name} not recorded"), |value| format!("{name} = {value}"));
    match pooled && scenario.variants.len() > 1 {
        true => format!("{counted}, in {}", scenario.variants[variant].name),
        false => counted,
    }
}
