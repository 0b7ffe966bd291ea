//! What an engine found for one cell.

use itertools::{EitherOrBoth, Itertools};

use super::Job;
use super::plan::{Counted, Plan};
use crate::error::Diagnostic;

/// How often each code came up: a count of trials, or an exact probability.
///
/// Counts stay far below 2^53, so an `f64` holds them, and their sums, exactly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    /// Codes in rising order, each with a weight above zero.
    pub entries: Vec<(i32, f64)>,
    /// The lowest and highest codes that the rule could give, if known. It bounds what a sample has missed.
    pub possible: Option<(i32, i32)>,
}

impl Distribution {
    pub fn new(entries: Vec<(i32, f64)>) -> Self {
        Self { entries, possible: None }
    }

    /// Whether one code came up in every trial, though the rule may have others.
    pub fn may_hide_values(&self) -> bool {
        matches!(self.entries[..], [(only, _)] if self.possible != Some((only, only)))
    }

    /// The weight of the trials that recorded it.
    pub fn total(&self) -> f64 {
        self.entries.iter().fold(0.0, |sum, &(_, weight)| sum + weight)
    }

    pub fn weight(&self, code: i32) -> f64 {
        let found = self.entries.binary_search_by_key(&code, |&(code, _)| code);
        found.map_or(0.0, |index| self.entries[index].1)
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let pairs = self.entries.iter().merge_join_by(&other.entries, |a, b| a.0.cmp(&b.0));
        let add =
            |pair: EitherOrBoth<&(i32, f64)>| pair.map_any(|a| *a, |b| *b).reduce(|a, b| (a.0, a.1 + b.1));
        self.entries = pairs.map(add).collect();
    }
}

/// What the weights are out of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    Trials(u64),
    /// Out of 1, less a remainder: the chance left in loops and explosions that were run out.
    Exact {
        remainder: f64,
    },
}

impl Basis {
    pub fn trials(self) -> Option<u64> {
        if let Self::Trials(trials) = self { Some(trials) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub basis: Basis,
    /// One for each of the rule's outputs.
    pub outputs: Vec<Distribution>,
    /// One for each of the job's hidden outputs, over the trials that it covers.
    pub hidden: Vec<Distribution>,
}

impl Outcome {
    pub(super) fn of_tallies(basis: Basis, tallies: &[Distribution], plan: &Plan, job: Job) -> Self {
        let read = |tally: &Option<usize>| match *tally {
            Some(tally) => {
                let Counted { possible, offset } = plan.counted[tally];
                let entries = tallies[tally].entries.iter().map(|&(code, weight)| (code + offset, weight));
                Distribution { entries: entries.collect(), possible }
            }
            None => Distribution::default(),
        };
        let (outputs, hidden) = plan.tallies.split_at(job.rule.outputs.len());
        Self { basis, outputs: outputs.iter().map(read).collect(), hidden: hidden.iter().map(read).collect() }
    }

    /// Narrows what is `possible` to the values in an exact solution of the same job.
    pub fn narrow_to(&mut self, exact: &Self) {
        let ours = self.outputs.iter_mut().chain(&mut self.hidden);
        for (ours, exact) in ours.zip(exact.outputs.iter().chain(&exact.hidden)) {
            ours.possible =
                exact.entries.iter().chain(&ours.entries).map(|entry| entry.0).minmax().into_option();
        }
    }

    /// Adds further simulated trials of the same job.
    pub fn merge(&mut self, other: &Self) {
        let (Basis::Trials(trials), Basis::Trials(more)) = (&mut self.basis, other.basis) else {
            unreachable!("only simulated outcomes are added up");
        };
        *trials += more;
        let ours = self.outputs.iter_mut().chain(&mut self.hidden);
        for (ours, theirs) in ours.zip(other.outputs.iter().chain(&other.hidden)) {
            ours.merge(theirs);
        }
    }
}

/// The exact engine's answer.
pub enum Solution {
    Solved(Outcome),
    /// Past its limits. The diagnostic names the line and advises simulating.
    TooLarge(Diagnostic),
}
