//! Which values meet the goals?

use itertools::Itertools;

use crate::balance::{self, Check, PickRange, Tuning};
use crate::error::{Diagnostic, Result};
use crate::hint::Hint;
use crate::lang::Kind;
use crate::report::figures::{MISSING, Rounding, words};
use crate::report::{Added, Field, Listing};
use crate::scenario::{Draft, MeasureId, OptionsDraft, Scenario, Setting, TargetDraft};
use crate::source::Span;
use crate::stats::Estimate;
use crate::study::{Runner, Study};

pub struct Tune {
    pub draft: Draft,
    /// The values to try.
    pub vary: Vec<Setting>,
    /// If there are any, they replace the draft's targets.
    pub goals: Vec<Span>,
}

pub struct Tuned<'a> {
    scenario: &'a Scenario,
    pub tuning: Tuning,
    /// Each goal at each value that was picked.
    pub checks: Vec<Check>,
}

impl Tune {
    pub fn scenario(&self, options: &OptionsDraft) -> Result<Scenario> {
        let mut draft = self.draft.clone();
        draft.vary(self.vary.clone())?;
        if !self.goals.is_empty() {
            draft.targets =
                self.goals.iter().cloned().map(|goal| TargetDraft { goal, condition: None }).collect();
        } else if draft.targets.is_empty() {
            return Err(Diagnostic::error("`tune` needs a goal").hint(Hint::NameGoal).into());
        }
        // A scenario's own charts and tables answer another question.
        (draft.charts, draft.tables) = Default::default();
        let mut scenario = draft.check(options)?;
        scenario.stem += "-tune";
        Ok(scenario)
    }

    pub fn answer<'a>(&self, study: &'a Study, runner: &Runner) -> Result<Tuned<'a>> {
        let tuning = balance::tune(study, self.vary.len(), runner)?;
        let picks = tuning.answers.iter().flat_map(|answer| &answer.picks);
        let checks = picks.flat_map(|pick| &pick.checks).copied().collect();
        Ok(Tuned { scenario: &study.scenario, checks, tuning })
    }
}

impl Tuned<'_> {
    /// The figures of one goal.
    pub fn estimates(&self, target: usize) -> impl Iterator<Item = &Estimate> {
        self.checks.iter().filter(move |check| check.target == target).map(|check| &check.estimate)
    }

    /// What the goals measure, once each, with how it is rounded. An axis has a column already.
    fn measures(&self) -> Vec<(MeasureId, Rounding)> {
        let scenario = self.scenario;
        let goals = scenario.targets.iter().map(|goal| goal.measure).enumerate().unique_by(|&(_, id)| id);
        let rounded = |(target, id): (usize, MeasureId)| {
            let measure = &scenario.measures[id];
            let is_axis =
                measure.terms.is_empty() && scenario.axes().iter().any(|key| key.name == measure.text);
            (!is_axis).then(|| (id, Rounding::of(measure.statistic, self.estimates(target))))
        };
        goals.filter_map(rounded).collect()
    }

    /// For the sheet of cases: the values found, each goal's figure there, and the verdict.
    pub fn added(&self) -> Vec<Added> {
        let (scenario, varied) = (self.scenario, self.tuning.varied.clone());
        let answers = self.tuning.answers.iter().map(|answer| {
            let mut ranges = answer.ranges(scenario, &self.tuning);
            ranges.retain(|range| range.verdict() == answer.verdict());
            ranges
        });
        let answers = answers.collect_vec();
        let columns = |title: &str, rounding, field: &dyn Fn(&[PickRange]) -> Field| {
            let fields = answers.iter().map(|ranges| (ranges[0].picks[0].cell, field(ranges)));
            Added::spread(scenario, varied.start, title, rounding, fields)
        };
        let mut added = Vec::new();
        for key in varied.clone() {
            added.extend(columns(
                &format!("{} found", scenario.keys[key].name),
                None,
                &|ranges| match ranges {
                    [PickRange { picks: [only], .. }] => scenario.value(only.cell, key).into(),
                    _ => ranges.iter().map(|range| &range.values[key - varied.start]).join("; ").into(),
                },
            ));
        }
        for (id, rounding) in self.measures() {
            added.extend(columns(&scenario.measures[id].text, Some(rounding), &|ranges| {
                let checks = ranges.iter().flat_map(|range| range.picks).flat_map(|pick| &pick.checks);
                let checks = checks.filter(|check| scenario.targets[check.target].measure == id);
                match checks.clone().map(|check| check.estimate.value).dedup().at_most_one() {
                    Ok(value) => value.flatten().into(),
                    Err(_) => extremes(checks, |estimate| rounding.show(estimate)).into(),
                }
            }));
        }
        let goals = scenario.targets.iter().map(|target| &target.text).join(" and ");
        added.extend(columns(&goals, None, &|ranges| ranges[0].verdict().name().into()));
        added
    }

    /// A row for each range of neighbouring values with one verdict, flagged if its goal is out of reach.
    pub fn listing(&self, show: impl Fn(&Estimate, Rounding) -> String) -> Listing {
        let (scenario, keys) = (self.scenario, self.scenario.axes());
        let measures = self.measures();
        let columns = (keys.iter().map(|key| (&*key.name, key.kind == Kind::Number)))
            .chain(measures.iter().map(|&(id, _)| (&*scenario.measures[id].text, true)))
            .chain([("verdict", false)]);
        let varied = keys[self.tuning.varied.clone()].iter().map(|key| key.name.clone()).collect_vec();
        let wanted = scenario.targets.iter().map(|target| target.text.clone()).collect_vec();
        let title = format!("Values of {} for {}", words::list(&varied), words::list(&wanted));
        let mut listing = Listing { labels: keys.len(), ..Listing::new(title, &columns.collect_vec()) };
        for answer in &self.tuning.answers {
            for range in answer.ranges(scenario, &self.tuning) {
                let swept = (0..self.tuning.varied.start)
                    .map(|key| words::value(scenario.value(range.picks[0].cell, key)));
                let figures = measures.iter().map(|&(id, rounding)| {
                    let checks = range.picks.iter().flat_map(|pick| &pick.checks);
                    extremes(
                        checks.filter(|check| scenario.targets[check.target].measure == id),
                        |estimate| show(estimate, rounding),
                    )
                });
                listing.flagged.extend(answer.fails(false).then_some(listing.rows.len()));
                listing.verdicts.push(range.verdict());
                let row = swept.chain(range.values.iter().cloned()).chain(figures);
                listing.rows.push(row.chain([range.verdict().name().into()]).collect());
            }
        }
        listing
    }
}

/// The lowest and the highest figure, in the order in which they come.
fn extremes<'a>(checks: impl Iterator<Item = &'a Check>, show: impl Fn(&Estimate) -> String) -> String {
    let valued = checks.filter_map(|check| Some((check.estimate.value?, check)));
    let Some(((_, low), (_, high))) = valued.minmax_by(|a, b| a.0.total_cmp(&b.0)).into_option() else {
        return MISSING.into();
    };
    let ends = if low.cell <= high.cell { [low, high] } else { [high, low] };
    ends.map(|check| show(&check.estimate)).into_iter().dedup().join(" to ")
}
