//! Walks a checked rule once, for all trials together, and adds its steps.

mod aggregates;
mod carried;
mod choices;
mod expressions;
mod folds;
mod loops;
mod statements;
mod unroll;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::carried::Field;
use self::choices::Pauses;
use super::Counted;
use super::build::{Aggregate, Builder, Value};
use super::step::{FALSE, Id, Op, Step, TRUE};
use crate::engine::Job;
use crate::engine::policy::{Site, SiteKey};
use crate::error::Result;
use crate::fault::too_long;
use crate::lang::tree::{Each, Function, Stmt, VarId};
use crate::lang::{self, Kind};
use crate::limits::INSTRUCTIONS;
use crate::source::Span;

/// A variable that has not been given a value on this path.
const UNSET: Id = Id::MAX;
/// The checker limits a rule's instructions. This catches the few that grow further on the way.
const WORK: usize = 20 * INSTRUCTIONS;

/// Which loops are added in a quicker form than they are written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rewrites {
    None,
    Folds,
    /// Also those that change a pool, so that it keeps a bound on its size. A short one is unrolled.
    FoldsAndPools,
}

pub struct Lowered<'a> {
    /// Whether rewrites could make a difference.
    pub could_rewrite: bool,
    pub steps: Vec<Step<'a>>,
    pub values: Vec<Value>,
    /// How many of the steps and of the values come before the hidden outputs.
    pub trial_steps: usize,
    pub trial_values: usize,
    pub tallies: Vec<Option<usize>>,
    pub counted: Vec<Counted>,
    pub sites: IndexMap<SiteKey, Site>,
}

struct Lowering<'a> {
    job: Job<'a>,
    rewrites: Rewrites,
    could_rewrite: bool,
    build: Builder<'a>,
    frame: Frame<'a>,
    /// For each output, the trials that record it and its value.
    recorded: Vec<(Id, Id)>,
    tallies: FxHashMap<(Id, Id), usize>,
    /// Comprehensions that turned out to need a loop, so that nested ones are not tried over and over.
    looping: FxHashSet<*const Each>,
    /// For a loop's body and an aggregate variable, the fields that a pass has been seen to change.
    changing: FxHashMap<(*const Stmt, VarId), Vec<Field>>,
    /// For each pool that was made by unrolling, the numbers that add up to its sum.
    terms: FxHashMap<Id, Vec<Id>>,
    pauses: Pauses<'a>,
    sites: IndexMap<SiteKey, Site>,
    /// How often unrolling writes out the code being added.
    copies: usize,
    work: usize,
}

/// One call of a function.
struct Frame<'a> {
    function: &'a Function,
    /// The function's own, then whether it returned from inside a loop, and with what.
    variables: Vec<Id>,
    /// What it has returned, in the trials that have.
    answer: Id,
    /// Inside a loop: the variables of the trials that have left this pass, if any have.
    left: Option<Option<Vec<Id>>>,
    only_summed: Option<Vec<bool>>,
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function, mut variables: Vec<Id>) -> Self {
        variables.resize(function.variables.len(), UNSET);
        variables.extend([FALSE, UNSET]);
        Self { function, variables, answer: UNSET, left: None, only_summed: None }
    }

    /// The index of the variable that says whether it has returned. The value is next.
    fn returned(&self) -> usize {
        self.function.variables.len()
    }
}

pub fn lower(job: Job, rewrites: Rewrites) -> Result<Lowered> {
    let rule = job.rule;
    let mut lowering = Lowering {
        job,
        rewrites,
        could_rewrite: false,
        build: Builder::new(&rule.outputs[0].span),
        frame: Frame::new(&rule.trial, Vec::new()),
        recorded: vec![(FALSE, FALSE); rule.outputs.len()],
        tallies: FxHashMap::default(),
        looping: FxHashSet::default(),
        changing: FxHashMap::default(),
        terms: FxHashMap::default(),
        pauses: Pauses::default(),
        sites: IndexMap::new(),
        copies: 1,
        work: 0,
    };
    lowering.block(&rule.trial.body)?;
    let (trial_steps, trial_values) = (lowering.build.steps.len(), lowering.build.values.len());

    for hidden in job.hidden {
        lowering.build.guard = TRUE;
        let covers = lowering.call(&hidden.covers, Vec::new())?;
        lowering.build.guard = covers;
        let value = if covers == FALSE { FALSE } else { lowering.call(&hidden.value, Vec::new())? };
        let tallied = lowering.tally(value);
        lowering.recorded.push(tallied);
    }
    let tallies = lowering.recorded.iter().map(|key| lowering.tallies.get(key).copied()).collect();
    let (mut counted, build) = (vec![Counted::default(); lowering.tallies.len()], &lowering.build);
    for (&(_, value), &tally) in &lowering.tallies {
        counted[tally] = Counted { possible: build.bounds(value).finite(), offset: build.split(value).1 };
    }
    let (mut steps, values, mut sites) = (lowering.build.steps, lowering.build.values, lowering.sites);
    choices::drop_constants(sites.values_mut(), &mut steps, &values);
    Ok(Lowered {
        could_rewrite: lowering.could_rewrite,
        steps,
        values,
        trial_steps,
        trial_values,
        tallies,
        counted,
        sites,
    })
}

impl<'a> Lowering<'a> {
    /// Counts a value in the trials that get here, unless that is already being done.
    fn tally(&mut self, value: Id) -> (Id, Id) {
        let (key, next) = ((self.build.guard, value), self.tallies.len());
        if key.0 != FALSE && *self.tallies.entry(key).or_insert(next) == next {
            self.build.effect(Op::Tally(next), &[key.0, self.build.split(value).0]);
        }
        key
    }

    fn call(&mut self, function: &'a Function, arguments: Vec<Id>) -> Result<Id> {
        let caller = std::mem::replace(&mut self.frame, Frame::new(function, arguments));
        let guard = self.build.guard;
        self.block(&function.body)?;
        self.build.guard = guard;
        Ok(std::mem::replace(&mut self.frame, caller).answer)
    }

    fn constant(&mut self, value: &lang::Value) -> Id {
        self.build.constant(self.job.rule.encode(value).expect("a rule knows each label that it allows"))
    }

    /// Stands in for a value that no trial gets.
    fn nothing(&mut self, kind: Kind) -> Id {
        match kind {
            _ if kind.is_pool() => self.build.empty(),
            Kind::Record | Kind::List => self.build.make_aggregate(Aggregate::Unreached),
            _ => FALSE,
        }
    }

    fn spend(&mut self, work: usize, span: &'a Span) -> Result<()> {
        self.work += work;
        self.build.span = span;
        if self.work + self.build.values.len() + self.build.faces_held / 16 > WORK {
            return Err(too_long(span));
        }
        Ok(())
    }
}
