//! From a rule and one cell's parameters to a flat program, which `simulate` and `exact` both run.
//!
//! Functions are inlined, and parameters are constants. If-conversion leaves no branches: both sides of an
//! `if` run for every trial, and a step that can fail or roll takes a *guard*, the predicate that says
//! which trials reach it.

mod build;
mod endless;
mod hoist;
mod lower;
mod prune;
mod registers;
mod step;
mod tabulate;

pub use endless::LAST_PASSES;
pub use registers::{Live, Register};
pub use step::{Id, LoopEdge, Op, PoolOp, Step};

use std::sync::Arc;

use indexmap::IndexMap;
use smallvec::SmallVec;

use self::build::{Bounds, HasTable};
use self::lower::Rewrites;
use super::Job;
use super::policy::{Site, SiteKey};
use crate::error::Result;
use crate::source::Span;

const FEW_STEPS: usize = 250;
const MANY_FACES: usize = 2_000;
const SMALL_BATCH: usize = 128;
const BATCH_FACES: usize = 16_000_000;

/// What a plan is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Simulate,
    Exact,
    /// As `Exact`, but with its steps in the rule's order, which may take far more rows.
    ExactInOrder,
    /// Finding best play. It leaves the choices open, and works out nothing but the aim.
    Solve,
}

/// What is known of the value that a tally counts.
#[derive(Clone, Copy, Default)]
pub struct Counted {
    /// Its lowest and highest, if the planner can bound them.
    pub possible: Option<(i32, i32)>,
    /// A constant that is added to the tally's values once, and not in each trial.
    pub offset: i32,
}

impl Counted {
    /// Bounds on what its step is given.
    pub fn before_offset(self) -> Option<(i32, i32)> {
        let (low, high) = self.possible?;
        low.checked_sub(self.offset).zip(high.checked_sub(self.offset))
    }
}

pub struct Plan<'a> {
    /// Their operands are indices in `registers`.
    pub steps: Vec<Step<'a>>,
    pub registers: Vec<Register>,
    /// For each step that begins a loop, and in an exact plan for each that rolls or deals.
    pub live: Vec<Live>,
    /// For each step, whether it only works out the guard of an overflow check.
    pub only_for_checks: Vec<bool>,
    /// Which tally each output, then each hidden output, reads. `None` if no trial records it.
    pub tallies: Vec<Option<usize>>,
    /// For each tally.
    pub counted: Vec<Counted>,
    pub sites: IndexMap<SiteKey, Site>,
    /// Whether a trial takes few steps, and holds no pool.
    pub is_small: bool,
    /// The most faces that the pools of one trial could hold together.
    faces: usize,
    /// For each step, bounds on what it gives.
    bounds: Vec<SmallVec<[Bounds; 2]>>,
}

impl<'a> Plan<'a> {
    pub fn new(job: Job<'a>, purpose: Purpose, tables: bool) -> Result<Self> {
        Self::with(job, purpose, tables, None)
    }

    /// A plan to simulate, with as few pools and as few rolls that lack a table as can be.
    pub fn for_speed(job: Job<'a>, has_table: HasTable) -> Result<Self> {
        Self::with(job, Purpose::Simulate, true, Some(has_table))
    }

    fn with(job: Job<'a>, purpose: Purpose, tables: bool, has_table: Option<HasTable>) -> Result<Self> {
        let mut lowered = lower::lower(job, Rewrites::None)?;
        // A rule is accepted or refused as it is written. With choices, every plan must have the same ones.
        if tables && lowered.could_rewrite && !job.rule.has_choices() {
            let rewrites = if has_table.is_some() { Rewrites::FoldsAndPools } else { Rewrites::Folds };
            lowered = lower::lower(job, rewrites).unwrap_or(lowered);
        }
        let (mut steps, mut values) = (lowered.steps, lowered.values);
        if purpose == Purpose::Solve {
            prune::to_aim(&mut steps, &values);
        } else if job.rule.has_choices() {
            follow_policy(&mut steps, job);
        }
        prune::prune(&mut steps, values.len());
        if tables {
            tabulate::tabulate(&mut steps, &values);
            prune::prune(&mut steps, values.len());
        }
        if let Some(has_table) = has_table
            && build::has_slow_steps(&steps, &values, has_table)
        {
            build::replace_pools(&mut steps, &mut values, has_table);
            prune::prune(&mut steps, values.len());
        }
        if matches!(purpose, Purpose::Exact | Purpose::Solve) {
            hoist::hoist(&mut steps, values.len(), hoist::Reach::PastLoops);
        }
        let only_for_checks = prune::only_for_checks(&steps, values.len());
        // Hidden outputs are left out of all that sets the batch size, and so which dice a trial gets.
        let made = steps.iter().flat_map(|step| &step.outs);
        let of_trial = made.filter(|&&id| id < lowered.trial_values);
        let faces = of_trial.map(|&id| values[id].most_faces()).sum();
        let bounds_of = |step: &Step| step.outs.iter().map(|&id| values[id].bounds).collect();
        let bounds = steps.iter().map(bounds_of).collect();
        let (mut registers, live) = registers::allocate(&mut steps, &values, purpose != Purpose::Simulate)?;
        registers.extend((purpose != Purpose::Simulate).then_some(Register::Number));
        Ok(Self {
            steps,
            registers,
            live,
            only_for_checks,
            tallies: lowered.tallies,
            counted: lowered.counted,
            sites: lowered.sites,
            is_small: lowered.trial_steps <= FEW_STEPS && faces == 0,
            faces,
            bounds,
        })
    }

    /// How many trials to work together: the usual number, unless their pools could fill the memory.
    pub fn batch(&self, usual: usize) -> usize {
        if self.faces > MANY_FACES { (BATCH_FACES / self.faces).clamp(1, SMALL_BATCH) } else { usual }
    }

    /// In an exact plan, a register that no step uses.
    pub fn spare(&self) -> Id {
        self.registers.len() - 1
    }

    pub fn tally_count(&self) -> usize {
        self.counted.len()
    }

    /// Where the output or measure behind a tally is written.
    pub fn tally_span(&self, tally: usize) -> &'a Span {
        let step = self.steps.iter().find(|step| matches!(step.op, Op::Tally(t) if t == tally));
        step.expect("each tally has its step").span
    }
}

/// With no policy, the plan can be checked but not played.
fn follow_policy(steps: &mut Vec<Step>, job: Job) {
    steps.retain(|step| !matches!(step.op, Op::Gain));
    for step in steps {
        if let (Op::Choose(site), Some(policy)) = (&step.op, job.policy) {
            step.op = Op::Follow(Arc::clone(&policy.tables[*site]));
        }
    }
}
