//! Takes weighted rows through steps that hold no loop, a batch at a time.

use std::ops::Range;

use super::Halt;
use super::histogram::Histogram;
use super::rolls::OddsCache;
use super::store::{Merger, store};
use crate::dice::odds::{Budget, TooLarge};
use crate::dice::{Rows, Words};
use crate::engine::machine::{Machine, Stop};
use crate::engine::plan::{Id, Op, Plan, PoolOp, Step};
use crate::engine::vector::Vector;
use crate::engine::{Fault, Job, Progress};
use crate::limits::{OUTPUT_VALUES, POOL_FACES};

/// Rows that the machine works together.
const BATCH: usize = 1024;
/// Steps charged for each step of the plan that a batch takes, whatever its size.
const BATCH_STEPS: u64 = 10;
/// Steps charged for one row in a step that is worked a row at a time, besides its faces.
const LANE_STEPS: u64 = 4;

/// What becomes of each batch that reaches the end of some steps.
pub type Sink<'s> = &'s mut dyn FnMut(&mut Walker) -> Result<(), TooLarge>;

#[derive(Default)]
pub struct Route {
    pub steps: Range<usize>,
    /// What rows hold at its start.
    pub registers: Vec<Id>,
    /// Live registers that it does not read, and that rows do not hold.
    pub absent: Vec<Id>,
}

pub struct Walker<'p> {
    pub job: Job<'p>,
    pub plan: &'p Plan<'p>,
    pub progress: &'p Progress,
    pub budget: Budget,
    pub cut: f64,
    pub batch: usize,
    pub machine: Machine<'p, i32>,
    /// The weight of the row in each lane.
    pub weights: Vec<f64>,
    pub merger: Merger,
    pub odds: OddsCache,
    pub tallies: Vec<Histogram>,
    pub remainder: f64,
    /// What has been gained toward the aim, by the tag that rows hold in the spare register.
    pub gains: Vec<f64>,
    /// The step to name if the work runs out.
    pub blamed: usize,
}

impl<'p> Walker<'p> {
    pub fn new(job: Job<'p>, plan: &'p Plan<'p>, progress: &'p Progress, budget: Budget, cut: f64) -> Self {
        let batch = plan.batch(BATCH);
        Self {
            job,
            plan,
            progress,
            budget,
            cut,
            batch,
            machine: Machine::new(plan, batch, Vector::chosen()).expect("every constant fits 32 bits"),
            weights: Vec::with_capacity(batch),
            merger: Merger::default(),
            odds: OddsCache::default(),
            tallies: vec![Histogram::default(); plan.tally_count()],
            remainder: 0.0,
            gains: Vec::new(),
            blamed: 0,
        }
    }

    /// Rows wait before each roll, holding only what is still to be read, so those that agree merge.
    ///
    /// With `tails`, each row starts with a tag, which it keeps. What its explosions leave out then goes
    /// to that entry of `tails`, and not to the remainder.
    pub fn walk(
        &mut self,
        route: &Route,
        mut rows: Rows,
        mut tails: Option<&mut [f64]>,
        sink: Sink,
    ) -> Result<(), Halt> {
        let (plan, mut start, mut held) = (self.plan, route.steps.start, route.registers.clone());
        let tag = tails.is_some().then(|| held[0]);
        while let Some(roll) = (start + 1..route.steps.end).find(|&index| plan.steps[index].forks()) {
            let live = plan.live[roll].all().filter(|id| !route.absent.contains(id));
            let registers: Vec<Id> = tag.into_iter().chain(live).collect();
            let mut waiting = Rows::sized_like(&rows);
            self.segment(start..roll, &held, &rows, tails.as_deref_mut(), &mut |this| {
                let lanes = this.merger.merge(&this.machine, registers.iter().copied(), &this.weights);
                store(&this.machine, &registers, lanes.iter().copied(), &mut waiting, &mut this.budget)
            })?;
            (start, held, rows) = (roll, registers, waiting);
        }
        self.segment(start..route.steps.end, &held, &rows, tails, sink)
    }

    /// Only the first of these steps may be a roll.
    fn segment(
        &mut self,
        steps: Range<usize>,
        registers: &[Id],
        rows: &Rows,
        tails: Option<&mut [f64]>,
        sink: Sink,
    ) -> Result<(), Halt> {
        if !steps.is_empty() && self.plan.steps[steps.start].forks() {
            return self.roll(steps, registers, rows, tails, sink);
        }
        self.run(steps, registers, rows.iter(), sink)
    }

    /// Takes rows, in their order, through steps that roll nothing.
    pub fn run<'r>(
        &mut self,
        steps: Range<usize>,
        registers: &[Id],
        rows: impl Iterator<Item = (&'r [i32], f64)>,
        sink: Sink,
    ) -> Result<(), Halt> {
        for (row, weight) in rows {
            self.load(registers, row, 1);
            self.weights.push(weight);
            if self.weights.len() == self.batch {
                self.flush(steps.clone(), sink)?;
            }
        }
        self.flush(steps, sink)
    }

    /// Puts a row in the next lanes.
    pub fn load(&self, registers: &[Id], row: &[i32], lanes: usize) {
        let loaded = self.machine.read_row(registers, &mut Words(row), self.weights.len(), lanes);
        loaded.expect("every word fits 32 bits");
    }

    /// Takes the loaded rows through these steps.
    pub fn flush(&mut self, steps: Range<usize>, sink: Sink) -> Result<(), Halt> {
        if self.weights.is_empty() {
            return Ok(());
        }
        self.progress.check()?;
        self.machine.lanes = self.weights.len();
        self.budget.spend(BATCH_STEPS)?;
        for step in &self.plan.steps[steps] {
            self.budget.spend(self.cost(step))?;
            let done = match step.op {
                Op::Tally(tally) => self.tally(tally, step),
                Op::Gain => {
                    self.gain(step);
                    Ok(())
                }
                _ => self.machine.work(step),
            };
            if let Err(Stop::Fault(fault)) = done {
                return Err(fault.at(step.span, self.job).into());
            }
        }
        sink(self)?;
        self.weights.clear();
        Ok(())
    }

    fn cost(&self, step: &Step) -> u64 {
        let (machine, lanes) = (&self.machine, self.machine.lanes as u64);
        let pools = || step.ins.iter().filter(|&&id| machine.is_pool(id));
        let faces = || pools().map(|&id| machine.pools(id).faces_in(machine.lanes) as u64).sum::<u64>();
        BATCH_STEPS
            + match &step.op {
                Op::Read { query, .. } => lanes * LANE_STEPS + faces() * query.work() as u64 / 2,
                Op::Pool(PoolOp::Range) => {
                    let (low, high) = (machine.numbers(step.ins[1]), machine.numbers(step.ins[2]));
                    let size = |lane| {
                        high.read().at(lane).saturating_sub(low.read().at(lane)).clamp(0, POOL_FACES as i32)
                            as u64
                    };
                    (0..machine.lanes).map(|lane| LANE_STEPS + size(lane) / 2).sum()
                }
                Op::Pool(_) => lanes * LANE_STEPS + faces() / 2,
                Op::Follow(_) => lanes * (2 * LANE_STEPS + step.ins.len() as u64) + faces() / 2,
                Op::Tally(_) | Op::Gain => lanes,
                _ => lanes / 16 + faces() / 2,
            }
    }

    fn gain(&mut self, step: &Step) {
        let held =
            [self.plan.spare(), step.ins[0], step.ins[1], step.ins[2]].map(|id| self.machine.numbers(id));
        let [tags, guard, factors, amounts] = held.each_ref().map(|numbers| numbers.read());
        for (lane, weight) in self.weights.iter().enumerate().filter(|&(lane, _)| guard.holds(lane)) {
            self.gains[tags.at(lane) as usize] +=
                weight * f64::from(factors.at(lane)) * f64::from(amounts.at(lane));
        }
    }

    fn tally(&mut self, tally: usize, step: &Step) -> Result<(), Stop> {
        let (guard, values) = (self.machine.numbers(step.ins[0]), self.machine.numbers(step.ins[1]));
        let (guard, values, tally) = (guard.read(), values.read(), &mut self.tallies[tally]);
        tally.add(guard, values, &self.weights, self.machine.vector);
        tally.remainder = self.remainder;
        if tally.len() > OUTPUT_VALUES {
            return Err(Stop::Fault(Fault::TooManyValues));
        }
        Ok(())
    }
}
