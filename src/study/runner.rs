//! Plays or solves cells on the rayon pool that it is called in.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Strategy, Study, idle, volume};
use crate::engine::{self, BLOCK, Engine, Job, Outcome, Policy, Progress, Solution, Stream};
use crate::error::{Diagnostic, Error, Result, brief};
use crate::hint::Hint;
use crate::lang::Statistic;
use crate::limits;
use crate::scenario::{Cell, EngineChoice, Measure, Role, Scenario, Tally, Variant};

/// How many times its trials a cell may play to bring a `given` to the precision.
const MOST_FOR_A_GIVEN: u64 = 100;
/// A cell with this many trials for each thread keeps them all busy by itself.
const LONG_CELL: u64 = 256 * BLOCK;
/// A strategy drawn from more situations than this is not kept with a study.
const FEW_SITUATIONS: usize = 2_000;

/// What came of one cell.
#[derive(Clone)]
struct Played {
    outcome: Outcome,
    strategy: Option<Arc<Strategy>>,
    warning: Option<Diagnostic>,
}

/// An engine, and the progress of its work.
pub struct Runner {
    pub(super) engine: Engine,
    pub progress: Arc<Progress>,
}

/// A cell, as the engine is asked it.
impl Scenario {
    pub fn job<'a>(&'a self, cell: &'a Cell) -> Job<'a> {
        let Variant { rule, hidden, .. } = &self.variants[cell.variant];
        Job { rule, settings: &cell.settings, inputs: &cell.inputs, hidden, policy: None }
    }

    /// The same, less what only intervals need.
    fn to_solve<'a>(&'a self, cell: &'a Cell, policy: &'a Policy) -> Job<'a> {
        let job = self.job(cell).following(policy);
        Job { hidden: &job.hidden[..self.variants[cell.variant].first_joint], ..job }
    }

    pub fn stream(&self, cell: &Cell, fork: Option<&str>) -> Stream {
        let stream = Stream::new(self.options.seed, self.stream_name(cell.variant), self.job(cell));
        fork.map_or(stream, |name| stream.fork(name))
    }
}

/// Adds to a rule's error which case met it.
fn naming_case(scenario: &Scenario, cell: &Cell, mut error: Error) -> Error {
    let key = scenario.keys.iter().position(|key| key.role == Role::Case);
    let in_rule = error.diagnostics.first_mut().filter(|first| first.span.is_some());
    if let Some((key, first)) = key.zip(in_rule) {
        let name = scenario.keys[key].values[cell.indices[key]].to_string();
        first.hints.push(format!("this is the case `{}`", brief(&name)).into());
    }
    error
}

impl Default for Runner {
    fn default() -> Self {
        let progress = Arc::default();
        Self { engine: Engine::new(Arc::clone(&progress)), progress }
    }
}

impl Runner {
    /// Runs every cell. Of several errors, the first cell's is the one reported.
    pub fn run(&self, scenario: Arc<Scenario>) -> Result<Study> {
        let played = self.play_all(&scenario, &scenario.cells, None)?;
        let stalls = played.iter().find_map(|cell| cell.warning.clone());
        let (outcomes, strategies) = played.into_iter().map(|cell| (cell.outcome, cell.strategy)).unzip();
        let mut study = Study { scenario, outcomes, strategies, warnings: Vec::new() };
        study.warnings = idle::warnings(&study)
            .chain(imprecise(&study))
            .chain(study.divisor_warnings())
            .chain(stalls)
            .collect();
        Ok(study)
    }

    /// Runs any cells with the scenario's rules, measures and options: copies of its own, or with
    /// `settings` changed. With a `fork`, they roll a fresh stream of that name.
    pub fn play(&self, scenario: &Scenario, cells: &[Cell], fork: Option<&str>) -> Result<Vec<Outcome>> {
        Ok(self.play_all(scenario, cells, fork)?.into_iter().map(|cell| cell.outcome).collect())
    }

    fn play_all(&self, scenario: &Scenario, cells: &[Cell], fork: Option<&str>) -> Result<Vec<Played>> {
        // Cells with the same settings have the same stream, and so are played once.
        let (mut distinct, mut known) = (Vec::<(&Cell, usize)>::new(), FxHashMap::default());
        let mut sources = Vec::with_capacity(cells.len());
        for cell in cells {
            let source = *known.entry((cell.variant, &cell.settings, &cell.inputs)).or_insert(distinct.len());
            match distinct.get_mut(source) {
                Some((_, copies)) => *copies += 1,
                None => distinct.push((cell, 1)),
            }
            sources.push(source);
        }
        let played = self.play_distinct(scenario, &distinct, fork)?;
        if played.len() == cells.len() {
            return Ok(played);
        }
        Ok(sources.into_iter().map(|source| played[source].clone()).collect())
    }

    /// Each cell comes with the number of cells that it stands for.
    fn play_distinct(
        &self,
        scenario: &Scenario,
        cells: &[(&Cell, usize)],
        fork: Option<&str>,
    ) -> Result<Vec<Played>> {
        let options = scenario.options;
        volume::foresee(cells.len(), |index| self.least_rows(scenario, cells[index].0, fork))?;
        self.progress.start(cells.len(), options.trials);
        let rows = AtomicUsize::new(0);
        let play = |&(cell, copies): &(&Cell, usize)| {
            let job = scenario.job(cell);
            let policy = &engine::best_play(job, &self.progress)?;
            let steps = match options.engine {
                EngineChoice::Simulate => None,
                EngineChoice::Exact => Some(limits::EXACT_STEPS),
                // Once best play has taken long to find, as long again for exact odds is no great cost.
                EngineChoice::Auto => Some(limits::AUTO_STEPS.max(policy.steps)),
            };
            let simulate = || self.simulate(scenario, cell, policy, fork);
            let outcome = match steps
                .map(|steps| self.engine.exact(scenario.to_solve(cell, policy), steps))
                .transpose()?
            {
                Some(Solution::Solved(outcome)) => {
                    self.progress.add(options.trials);
                    outcome
                }
                Some(Solution::TooLarge(why)) if options.engine == EngineChoice::Exact => {
                    return Err(why.into());
                }
                Some(Solution::TooLarge(_)) => simulate()?,
                None => self.bound_unseen(scenario, cell, policy, simulate()?),
            };
            let more = copies * volume::rows(&outcome);
            volume::check(rows.fetch_add(more, Relaxed) + more)?;
            let is_short = job.rule.has_choices() && Strategy::situations(policy) <= FEW_SITUATIONS;
            let strategy = is_short.then(|| Strategy::of(policy, job, &self.progress).map(Arc::new));
            Ok(Played { outcome, strategy: strategy.transpose()?, warning: policy.warning() })
        };
        let trials = if options.engine == EngineChoice::Exact { 0 } else { options.trials };
        self.each(cells, trials, |cell| play(cell).map_err(|error| naming_case(scenario, cell.0, error)))
    }

    /// Rows that a cell is sure to have, found with little work. Its errors wait for its turn.
    fn least_rows(&self, scenario: &Scenario, cell: &Cell, fork: Option<&str>) -> usize {
        let (job, options) = (scenario.job(cell), scenario.options);
        if job.rule.has_choices() {
            return 0;
        }
        let solve = |steps| match self.engine.exact(scenario.to_solve(cell, &Policy::default()), steps) {
            Ok(Solution::Solved(outcome)) => Some(outcome),
            _ => None,
        };
        let play =
            || self.engine.simulate(job, scenario.stream(cell, fork), 0..options.trials.min(BLOCK)).ok();
        let outcome = match options.engine {
            EngineChoice::Simulate => play(),
            EngineChoice::Exact => solve(limits::VERIFY_STEPS),
            EngineChoice::Auto => solve(limits::AUTO_STEPS).or_else(play),
        };
        outcome.as_ref().map_or(0, volume::rows)
    }

    /// Does work of this many trials for each item. Of several errors, the first item's is given.
    pub(super) fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        trials: u64,
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let work = |item| self.progress.check().and_then(|()| work(item));
        // One at a time, so that an error does not wait for a long cell on another thread.
        if trials >= LONG_CELL * rayon::current_num_threads() as u64 {
            return items.iter().map(work).collect();
        }
        let first_failure = AtomicUsize::new(usize::MAX);
        let attempt = |(index, item)| {
            let result = (index < first_failure.load(Relaxed)).then(|| work(item))?;
            Some(result.inspect_err(|_| _ = first_failure.fetch_min(index, Relaxed)))
        };
        // Short runs, since neighbouring cells cost alike and distant ones may not.
        let results: Vec<_> =
            items.par_iter().enumerate().with_max_len(1 + items.len() / 512).map(attempt).collect();
        results.into_iter().flatten().collect()
    }

    /// Where every trial gave a mean or a spread the same number, finds what else the rule could give.
    fn bound_unseen(
        &self,
        scenario: &Scenario,
        cell: &Cell,
        policy: &Policy,
        mut outcome: Outcome,
    ) -> Outcome {
        let terms = scenario.measures.iter().flat_map(|measure| measure.terms_in(cell.variant));
        let mut moments = terms.filter(|(term, _)| matches!(term.statistic, Statistic::Mean | Statistic::Sd));
        let needed = moments.any(|(_, tally)| tally.counts(&outcome).may_hide_values());
        // Without a solution, the planner's wider bounds stand.
        if needed
            && let Ok(Solution::Solved(exact)) =
                self.engine.exact(scenario.to_solve(cell, policy), limits::AUTO_STEPS)
        {
            outcome.narrow_to(&exact);
        }
        outcome
    }

    fn simulate(
        &self,
        scenario: &Scenario,
        cell: &Cell,
        policy: &Policy,
        fork: Option<&str>,
    ) -> Result<Outcome> {
        let stream = scenario.stream(cell, fork);
        let play = |trials| self.engine.simulate(scenario.job(cell).following(policy), stream, trials);
        let wanted = scenario.options.trials;
        let hidden: Vec<_> = conditional(scenario, cell.variant).map(|(_, hidden)| hidden).collect();
        if hidden.is_empty() {
            return play(0..wanted);
        }
        // Only how many trials met each condition decides when to stop, never how they came out.
        let most = (wanted * MOST_FOR_A_GIVEN).min(limits::TRIALS);
        let whole_blocks = |trials: u64| trials.min(most).next_multiple_of(BLOCK).min(most);
        let mut played = whole_blocks(wanted);
        let mut outcome = play(0..played)?;
        loop {
            let covered = hidden.iter().map(|&index| outcome.hidden[index].total());
            let covered = covered.fold(f64::INFINITY, f64::min);
            if covered >= wanted as f64 || played == most {
                return Ok(outcome);
            }
            let needed =
                whole_blocks((played as f64 * wanted as f64 / covered) as u64).max(whole_blocks(played + 1));
            self.progress.expect_more(needed - played);
            outcome.merge(&play(played..needed)?);
            played = needed;
        }
    }
}

/// The chances that a precision must hold for though they cover only some trials, each with its hidden output.
fn conditional(scenario: &Scenario, variant: usize) -> impl Iterator<Item = (&Measure, usize)> {
    let measures = if scenario.options.precision.is_some() { &scenario.measures[..] } else { &[] };
    measures.iter().flat_map(move |measure| {
        measure.terms_in(variant).filter_map(move |(term, tally)| {
            match (term.statistic, &term.given, tally) {
                (Statistic::Chance, Some(_), Tally::Hidden(hidden)) => Some((measure, hidden)),
                _ => None,
            }
        })
    })
}

/// A warning for the first `given` that is too rare to be brought to the precision.
fn imprecise(study: &Study) -> Option<Diagnostic> {
    let scenario = &study.scenario;
    let mut played = (0..scenario.cells.len()).filter(|&cell| study.trials(cell).is_some());
    played.find_map(|cell| {
        let is_short = |&(_, hidden): &(_, usize)| study.outcomes[cell].hidden[hidden].total() < scenario.options.trials as f64;
        let (figure, _) = conditional(scenario, scenario.cells[cell].variant).find(is_short)?;
        let text = brief(&figure.text);
        let with = match scenario.describe(cell) {
            keys if keys.is_empty() => keys,
            keys => format!(" with {keys}"),
        };
        let why = format!("its condition is too rare{with}, even in {MOST_FOR_A_GIVEN} times the trials; its own interval still holds");
        let warning = Diagnostic::warning(format!("`{text}` falls short of the precision"));
        Some(warning.hint(why).hint(Hint::Solve))
    })
}
