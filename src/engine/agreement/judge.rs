//! Runs one rule on every evaluator, and says whether they agree.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::writer::Case;
use crate::engine::{
    Basis, Distribution, Engine, Fault, Job, Outcome, Policy, Progress, Solution, Stream, exact, trace,
};
use crate::error::{Error, Result};
use crate::files::Memory;
use crate::lang::{self, CheckedMeasure};
use crate::source::Span;

const TRACED: u64 = 2_000;
const SIMULATED: u64 = 5_000;
const EXACT_STEPS: u64 = 300_000;
/// A fair sample passes this log-likelihood ratio less often than 2 in e^25, or 3 in 10^11.
const SURPRISE: f64 = 25.0;
/// The size of the sample that exact odds are treated as.
const EXACT_WEIGHT: f64 = 1e10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Solved,
    /// Too large for `exact`, and the others agree.
    Sampled,
    Faulted,
    /// One evaluator names a fault that `trace` did not meet: a rare one, or the later of two.
    FaultUnconfirmed,
    /// Its best play could not be found.
    NoBestPlay,
    /// It has a mistake that the writer cannot foresee: a choice where none may stand, or a label that cannot come up.
    Refused,
}

/// The disagreement, if there is one.
pub fn judge(case: &Case) -> Result<Agreement, String> {
    let refused = |error| -> ! { panic!("a random rule must be a valid one:\n{case}\n{error}") };
    let rule = match lang::load(&Memory::default(), &Span::typed("rule", &case.rule)) {
        Err(error)
            if ["a choice cannot", "can never hold"].iter().any(|it| error.to_string().contains(it)) =>
        {
            return Ok(Agreement::Refused);
        }
        loaded => loaded.unwrap_or_else(|error| refused(error)),
    };
    let measure = |text| {
        CheckedMeasure::parse(&rule, &[], &Span::typed("measure", text))
            .unwrap_or_else(|error| refused(error))
    };
    let measures = case.measures.iter().map(measure).collect_vec();
    let (settings, hidden) =
        (rule.defaults(), measures.into_iter().flat_map(|measure| measure.hidden).collect_vec());
    let job = Job { hidden: &hidden, ..Job::new(&rule, &settings) };

    let progress = Arc::new(Progress::default());
    let found = rule.has_choices().then(|| exact::best_play(job, EXACT_STEPS, &progress));
    let Ok(policy) = found.unwrap_or_else(|| Ok(Policy::default())) else { return Ok(Agreement::NoBestPlay) };
    let job = job.following(&policy);
    let (tabled, plain) =
        (Engine::new(Arc::clone(&progress)), Engine::new(Arc::clone(&progress)).without_tables());
    let stream = |name: &str| Stream::new(1, name, job);
    let trace = |name: &str, trials| trace::tally(job, stream(name), trials, &progress);
    let (traced, simulated) = if case.loaded { (1, 3) } else { (TRACED, SIMULATED) };
    let traced = trace("trace", traced);
    let exact = tabled.exact(job, EXACT_STEPS).map(|solution| match solution {
        Solution::Solved(outcome) => Some(outcome),
        Solution::TooLarge(_) => None,
    });
    if let (Some(value), Ok(Some(outcome))) = (policy.value, &exact) {
        let aimed = &outcome.outputs.last().expect("the aim is an output").entries;
        let mean: f64 = aimed.iter().map(|&(code, chance)| f64::from(code) * chance).sum();
        if (mean - value).abs() > 1e-9 * (1.0 + value.abs()) {
            return Err(format!("best play is worth {value}, but following it gives {mean}"));
        }
    }
    let mut others = [("simulate", &tabled), ("simulate without tables", &plain)]
        .map(|(name, engine)| (name, engine.simulate(job, stream(name), 0..simulated)))
        .to_vec();
    others.extend(exact.transpose().map(|exact| ("exact", exact)));
    let all = || [("trace", &traced)].into_iter().chain(others.iter().map(|(name, found)| (*name, found)));

    for [(name, found), (other_name, other)] in all().array_combinations() {
        let difference = match (found, other) {
            (Ok(found), Ok(other)) => difference(found, other, case.loaded),

            (Err(fault), Ok(_)) if case.loaded || other_name == "exact" => {
                Some(format!("only the first faults:\n{fault}"))
            }
            (Ok(_), Err(fault)) if case.loaded => Some(format!("only the second faults:\n{fault}")),

            _ => None,
        };
        if let Some(difference) = difference {
            return Err(format!("{name} and {other_name} differ: {difference}"));
        }
    }
    let faults = || all().filter_map(|(_, found)| found.as_ref().err());
    if let Some(fault) =
        faults().find(|fault| fault.diagnostics[0].message == Fault::Unforeseen.diagnostic().message)
    {
        return Err(fault.to_string());
    }
    if faults().next().is_none() {
        return Ok(if others.len() == 3 { Agreement::Solved } else { Agreement::Sampled });
    }
    if case.loaded {
        let are_alike = faults().tuple_windows().all(|(a, b)| same_fault(a, b));
        return Ok(if are_alike { Agreement::Faulted } else { Agreement::FaultUnconfirmed });
    }

    // Single trials show how often each evaluator faults, and which faults there are.
    let streams = || (0..300).map(|trial: u32| trial.to_string());
    let seen = streams().filter_map(|name| trace(&name, 1).err()).collect_vec();
    for engine in [&tabled, &plain] {
        let failures = streams().filter(|name| engine.simulate(job, stream(name), 0..1).is_err()).count();
        if surprise((seen.len() as f64, 300.0), (failures as f64, 300.0)) > SURPRISE {
            return Err(format!("of 300 trials, trace faults in {} and simulate in {failures}", seen.len()));
        }
    }
    if seen.len() >= 30
        && let Some((name, _)) = all().find(|(_, found)| found.is_ok())
    {
        return Err(format!("{name} misses a common fault:\n{}", seen[0]));
    }
    let is_confirmed = |fault| seen.iter().chain(traced.as_ref().err()).any(|seen| same_fault(seen, fault));
    Ok(if faults().all(is_confirmed) { Agreement::Faulted } else { Agreement::FaultUnconfirmed })
}

fn same_fault(a: &Error, b: &Error) -> bool {
    let (a, b) = (&a.diagnostics[0], &b.diagnostics[0]);
    a.message == b.message && a.span == b.span
}

fn difference(a: &Outcome, b: &Outcome, loaded: bool) -> Option<String> {
    let (a_sample, b_sample) = (samples(a), samples(b));
    a_sample.zip(b_sample).enumerate().find_map(|(index, (a, b))| {
        let codes: BTreeSet<i32> =
            a.found.entries.iter().chain(&b.found.entries).map(|entry| entry.0).collect();
        let mut up_to = (0.0, 0.0);
        let differs = |code: &i32| {
            let here = (a.count(*code), b.count(*code));
            up_to = (up_to.0 + here.0, up_to.1 + here.1);
            if loaded {
                return (here.0 / a.size - here.1 / b.size).abs() > 1e-9;
            }
            let is_impossible = b.size == EXACT_WEIGHT && here.1 == 0.0;
            is_impossible
                || [here, up_to]
                    .iter()
                    .any(|counts| surprise((counts.0, a.size), (counts.1, b.size)) > SURPRISE)
        };
        let code = codes.into_iter().find(differs)?;
        Some(format!(
            "tally {index} has {code} in {} of the trials, against {}",
            a.count(code) / a.size,
            b.count(code) / b.size
        ))
    })
}

struct Sample<'a> {
    found: &'a Distribution,
    size: f64,
    scale: f64,
}

impl Sample<'_> {
    fn count(&self, code: i32) -> f64 {
        self.found.weight(code) * self.scale
    }
}

fn samples(outcome: &Outcome) -> impl Iterator<Item = Sample<'_>> {
    let (size, scale) = match outcome.basis {
        Basis::Trials(trials) => (trials as f64, 1.0),
        Basis::Exact { .. } => (EXACT_WEIGHT, EXACT_WEIGHT),
    };
    outcome.outputs.iter().chain(&outcome.hidden).map(move |found| Sample { found, size, scale })
}

/// The log-likelihood ratio against two samples, each a count and a size, having one chance.
fn surprise(a: (f64, f64), b: (f64, f64)) -> f64 {
    let term = |count: f64, expected: f64| {
        if count > 0.0 && expected > 0.0 { count * (count / expected).ln() } else { 0.0 }
    };
    let shared = (a.0 + b.0) / (a.1 + b.1);
    [a, b]
        .iter()
        .map(|&(count, size)| term(count, size * shared) + term(size - count, size * (1.0 - shared)))
        .sum()
}

#[test]
fn a_small_bias_is_noticed() {
    let coin = |basis, heads: f64, tails: f64| Outcome {
        basis,
        outputs: vec![Distribution::new(vec![(0, heads), (1, tails)])],
        hidden: Vec::new(),
    };
    let fair = coin(Basis::Exact { remainder: 0.0 }, 0.5, 0.5);
    assert_eq!(difference(&coin(Basis::Trials(5_000), 2_560.0, 2_440.0), &fair, false), None);
    assert!(difference(&coin(Basis::Trials(5_000), 2_800.0, 2_200.0), &fair, false).is_some());
}
