//! Sends rows round a loop until what is left in it is too little to matter.

use super::store::store;
use super::{Halt, Solver};
use crate::dice::Rows;
use crate::engine::Fault;
use crate::engine::plan::{Id, Step, Turn};

/// Steps charged for one pass, however few rows take it.
const PASS_STEPS: u64 = 200;

#[derive(Default)]
pub struct Open {
    /// The rows that have left, and the registers that they are taken from at this end.
    left: Rows,
    left_holds: Vec<Id>,
    any_leave: bool,
    entered: f64,
    /// Passes in a row that no row has left, and the rows at the last power of two of those.
    stuck: u32,
    seen: Rows,
}

impl Solver<'_> {
    /// Gets ready for rows to reach either end of a loop.
    pub(super) fn prepare_turn(&mut self, turn: &Turn, step: &Step) {
        if turn.begins {
            self.loops.push(Open::default());
            self.passes.begin(turn.begin);
        }
        let (live, (carried, results)) = (&self.plan.live[turn.begin], step.ins[1..].split_at(turn.carried));
        self.waiting_holds.extend(live.all().chain(carried.iter().copied()));
        self.loops.last_mut().expect("a loop is open").left_holds = [&live.after, results].concat();
    }

    /// Parts the loaded rows into those that go round and those that leave.
    pub(super) fn part(&mut self, step: &Step) -> Result<(), Halt> {
        let (machine, open) = (&self.machine, self.loops.last_mut().expect("a loop is open"));
        let again = machine.numbers(step.ins[0]);
        let again = again.read();
        let read = self.waiting_holds.iter().chain(&open.left_holds).chain(&step.ins[..1]);
        let merged = self.merger.merge(machine, read.copied(), &self.weights);
        let lanes = |stay| merged.iter().copied().filter(move |&(lane, _)| again.holds(lane) == stay);
        open.any_leave |= lanes(false).next().is_some();
        store(machine, &self.waiting_holds, lanes(true), &mut self.waiting, &mut self.budget)?;
        Ok(store(machine, &open.left_holds, lanes(false), &mut open.left, &mut self.budget)?)
    }

    /// Once every row has reached an end of a loop, starts the next pass or goes on past it.
    pub(super) fn turn(&mut self, turn: &Turn) -> Result<(), Halt> {
        self.budget.spend(PASS_STEPS)?;
        let (plan, job, staying) = (self.plan, self.job, self.waiting.take());
        let endless = |begin: usize| Fault::EndlessLoop.at(plan.steps[begin].span, job);
        let (open, weight) = (self.loops.last_mut().expect("a loop is open"), staying.weight());
        if turn.begins {
            open.entered = weight;
        }
        // A capped loop is played out, so that reaching its cap is rare and not impossible.
        let cut = if turn.capped { 0.0 } else { self.cut * open.entered };
        let (any_leave, goes_on) = (std::mem::take(&mut open.any_leave), weight > cut);
        self.passes.turn(any_leave, goes_on).map_err(endless)?;

        let (live, (carried, results)) =
            (&plan.live[turn.begin], plan.steps[turn.begin].outs.split_at(turn.carried));
        if !goes_on {
            self.remainder += weight;
            let left = self.loops.pop().expect("a loop is open").left;
            return self.resume(turn.end + 1, &[&live.after, results].concat(), &left);
        }
        open.stuck = if any_leave { 0 } else { open.stuck + 1 };
        if open.stuck > 1 && staying.repeats(&open.seen) {
            return Err(endless(turn.begin).into());
        }
        if open.stuck.is_power_of_two() {
            open.seen = staying.clone();
        }
        let holds: Vec<Id> = live.all().chain(carried.iter().copied()).collect();
        self.resume(turn.begin + 1, &holds, &staying)
    }
}
