//! Runs a plan on one thread.

use super::Shared;
use super::counts::Counts;
use super::loops::Loops;
use super::rolls::Roller;
use super::split::Split;
use crate::engine::machine::{Machine, Passes, Stop};
use crate::engine::plan::{LoopEdge, Op, Step};
use crate::engine::vector::{Lane, Operand};
use crate::engine::{Distribution, Fault};
use crate::error::Error;

/// Passes after which a batch is first suspected of an endless loop.
const WATCHDOG_PASSES: u64 = 256;

pub enum Halt {
    Error(Error),
    TooShort,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

#[derive(Clone)]
pub struct Player<'s, T> {
    shared: &'s Shared<'s>,
    machine: Machine<'s, T>,
    roller: Roller<'s>,
    split: Split<T>,
    loops: Loops<T>,
    passes: Passes,
    counts: Vec<Counts>,
    /// The loop passes that this batch has made, and the count at which the watchdog next runs.
    batch_passes: u64,
    watchdog_at: u64,
    /// For each step that begins a loop, the pass at which to try next to prove it endless.
    prove_at: Vec<u32>,
}

impl<'s, T: Lane> Player<'s, T> {
    pub fn new(shared: &'s Shared<'s>) -> Option<Self> {
        let (plan, batch) = (&shared.plan, shared.batch);
        Some(Self {
            shared,
            machine: Machine::new(plan, batch, shared.vector)?,
            roller: Roller::new(shared),
            split: Split::new(batch),
            loops: Loops::new(plan, batch, shared.vector),
            passes: Passes::default(),
            counts: Counts::for_each_of(plan.tally_count()),
            batch_passes: 0,
            watchdog_at: 0,
            prove_at: vec![1; plan.steps.len()],
        })
    }

    pub fn play_block(&mut self, block: u64, trials: usize) -> Result<Vec<Distribution>, Halt> {
        self.roller.start_block(block);
        for played in (0..trials).step_by(self.shared.batch) {
            self.shared.progress.check()?;
            self.machine.lanes = self.shared.batch.min(trials - played);
            (self.batch_passes, self.watchdog_at) = (0, WATCHDOG_PASSES);
            self.passes.restart();
            self.play_from(0)?;
        }
        Ok(self.counts.iter_mut().map(Counts::take).collect())
    }

    fn play_from(&mut self, mut index: usize) -> Result<(), Halt> {
        let shared = self.shared;
        while let Some(step) = shared.plan.steps.get(index) {
            let done = match &step.op {
                // Short lanes give up on any overflow, reached or not.
                _ if T::IS_SHORT && shared.plan.only_for_checks[index] => Ok(()),
                Op::Arith(op) => self.machine.arith(*op, &step.ins, step.outs[0]),
                Op::Select if !self.machine.is_pool(step.outs[0]) => {
                    self.machine.select(&step.ins, step.outs[0]);
                    Ok(())
                }
                Op::Tally(tally) => {
                    self.tally(*tally, step);
                    Ok(())
                }
                Op::Loop(edge) => {
                    index = self.cross_edge(edge, step)?;
                    continue;
                }
                // Any of these can be slow.
                op => {
                    shared.progress.check()?;
                    match op {
                        Op::Roll(spec) => self.roller.roll(&self.machine, index, spec, step),
                        Op::Deal => {
                            self.roller.deal(&self.machine, step);
                            Ok(())
                        }
                        _ => self.machine.work(step),
                    }
                }
            };
            match done {
                Ok(()) => index += 1,
                Err(Stop::TooShort) => return Err(Halt::TooShort),
                Err(Stop::Fault(fault)) => return Err(fault.at(step.span, shared.job).into()),
            }
        }
        Ok(())
    }

    fn tally(&mut self, tally: usize, step: &Step) {
        let (machine, counts) = (&self.machine, &mut self.counts[tally]);
        let (guard, values) = (machine.numbers(step.ins[0]), machine.numbers(step.ins[1]));
        let bounds = self.shared.plan.counted[tally].before_offset();
        let recording = self.split.count(machine, guard.read());
        match values.read() {
            _ if recording == 0 => {}
            Operand::Same(value) => counts.add(value.into(), recording),
            Operand::Lanes(values) if recording == machine.lanes => {
                counts.add_all(&values[..recording], bounds, machine.vector)
            }
            Operand::Lanes(values) => {
                counts.add_all(&self.split.kept(machine.vector, values)[..recording], bounds, machine.vector)
            }
        }
    }

    /// Takes either end of a loop, and gives the index of the next step.
    fn cross_edge(&mut self, edge: &LoopEdge, step: &Step) -> Result<usize, Halt> {
        let Shared { plan, job, progress, .. } = self.shared;
        if edge.begins {
            self.passes.begin(edge.begin);
        }
        let before = self.machine.lanes;
        let staying =
            self.loops.cross_edge(&mut self.machine, &mut self.split, edge, step, &plan.live[edge.begin]);
        let counted = self.passes.cross_edge(staying < before, staying > 0);
        counted.map_err(|begin| Fault::EndlessLoop.at(plan.steps[begin].span, *job))?;
        if staying == 0 {
            return Ok(edge.end + 1);
        }
        progress.check()?;
        if self.is_proved_endless(edge) {
            let mut watchdog = self.watchdog();
            watchdog.passes.skip_ahead();
            watchdog.prove_at.fill(u32::MAX);
            watchdog.play_from(edge.begin + 1)?;
        }
        self.batch_passes += 1;
        if self.batch_passes == self.watchdog_at {
            self.watchdog_at *= 4;
            self.watchdog().play_from(edge.begin + 1)?;
        }
        Ok(edge.begin + 1)
    }

    /// Now and then, tries to prove that the first trial still in a loop will never leave it.
    fn is_proved_endless(&mut self, edge: &LoopEdge) -> bool {
        let passes = self.passes.innermost();
        if passes < self.prove_at[edge.begin] {
            return false;
        }
        let sure = self.shared.plan.sure_passes(edge, |id| self.machine.numbers(id).read().at(0));
        sure.map(|sure| self.prove_at[edge.begin] = 2 * (passes + sure)).is_err()
    }

    /// A copy of the first trial that is still looping. One trial reaches the limit on passes far
    /// sooner than a whole batch would.
    #[cold]
    fn watchdog(&self) -> Self {
        let mut watchdog = self.clone();
        watchdog.machine.lanes = 1;
        watchdog.loops.follow_one();
        watchdog.passes.follow_one();
        watchdog.watchdog_at = 0;
        watchdog
    }
}
