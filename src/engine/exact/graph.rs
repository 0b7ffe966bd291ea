//! A loop as a graph of states. Weight is sent round it until what is left is too little to matter.
//!
//! The graph grows as weight reaches new states, since a loop may have no last one. It is kept from pass
//! to pass, and from one visit of an inner loop to the next.

use itertools::{Itertools, chain};

use super::Halt;
use super::counter::Counter;
use super::leg::Leg;
use super::states::{States, Weights, add_to, intern};
use super::stops::{Columns, arriving, leaving, touched_by};
use super::walk::Walker;
use crate::dice::Rows;
use crate::dice::odds::{Budget, TooLarge};
use crate::engine::Fault;
use crate::engine::machine::Passes;
use crate::engine::plan::{Id, LoopEdge, Op, Plan};
use crate::limits::EXACT_ROWS;

/// Words of a graph past which it is begun afresh.
const KEPT: usize = 16 * EXACT_ROWS;
/// States that hold a rising number never come back. If none has, those that are no longer needed are
/// forgotten once they are this many, and this many times the rest.
const STALE: (usize, usize) = (4_096, 4);
/// A counter may end a loop too soon for edges to pay, so they are kept only among this many states.
const COUNTED_STATES: usize = 4_096;
/// Steps charged for each leg of a pass, however few states take it.
const LEG_STEPS: u64 = 40;

pub struct Graph {
    edge: LoopEdge,
    is_inner: bool,
    /// What is read only after the loop is its *context*. States leave it out, so one graph serves them all.
    context_columns: Columns,
    head_columns: Columns,
    /// Only an outer loop with no context has one. Its results stand in for one.
    counter: Option<Counter>,
    /// From a context followed by a row that has left, to a row after the loop.
    exit_columns: Columns,
    /// The states at which each leg starts. The first are at the head of the loop.
    stops: Vec<States>,
    /// Each with the inner loop that it ends at, if it does.
    legs: Vec<(Leg, Option<Graph>)>,
    /// All the weight that has taken the last leg. The part of it that leaves is worked out at the end.
    lapped: Weights,
    /// The weight that is taking a leg.
    moving: Weights,
}

impl Graph {
    /// An inner loop is given the live registers that rows do not hold when they reach it.
    pub fn new(plan: &Plan, edge: LoopEdge, merging_rolls: &[bool], absent: Option<&[Id]>) -> Self {
        let (is_inner, absent) = (absent.is_some(), absent.unwrap_or_default());
        let touched = touched_by(&plan.steps[edge.begin + 1..=edge.end]);
        let mut context = plan.live[edge.begin].after.clone();
        context.retain(|id| !absent.contains(id) && !touched.contains(id));
        let counter = (!is_inner && context.is_empty()).then(|| Counter::find(plan, &edge)).flatten();
        let mut unheld = [absent, &context].concat();
        unheld.extend(counter.iter().flat_map(Counter::registers));
        let ([entering, after], [head, exit]) =
            (arriving(plan, &edge, absent), arriving(plan, &edge, &unheld));

        let (mut legs, mut steps, mut held) = (Vec::new(), edge.begin + 1..edge.begin + 1, head.clone());
        while steps.end <= edge.end {
            let step = &plan.steps[steps.end];
            let leg = |taken: [&[Id]; 2]| Leg::new(plan, steps.clone(), &held, &unheld, taken);
            if let Op::Loop(end) = step.op {
                let [on, past] = leaving(plan, step, &end, &unheld);
                let inner = end.begins.then(|| Self::new(plan, end, merging_rolls, Some(&unheld)));
                legs.push((leg([&on, &past]), inner));
                ([_, held], steps) = (arriving(plan, &end, &unheld), end.end + 1..end.end);
            } else if merging_rolls[steps.end] {
                let live = plan.live[steps.end].all().filter(|id| !unheld.contains(id)).collect_vec();
                legs.push((leg([&live, &[]]), None));
                (held, steps.start) = (live, steps.end);
            }
            steps.end += 1;
        }
        let left = chain!(context.iter().copied(), counter.iter().flat_map(Counter::results), exit);
        Self {
            edge,
            is_inner,
            context_columns: Columns::new(plan, &entering, &context),
            head_columns: Columns::new(plan, &entering, &head),
            exit_columns: Columns::new(plan, &left.collect_vec(), &after),
            counter,
            stops: legs.iter().map(|_| States::default()).collect(),
            legs,
            lapped: Weights::default(),
            moving: Weights::default(),
        }
    }

    /// Adds what becomes of the rows that enter to those that go past it.
    pub fn solve(
        &mut self,
        entering: &Rows,
        past: &mut Rows,
        passes: &mut Passes,
        walker: &mut Walker,
    ) -> Result<(), Halt> {
        walker.blamed = self.edge.begin;
        let (mut contexts, mut part, mut order) = (Rows::default(), Vec::new(), Vec::new());
        for (index, (row, _)) in entering.iter().enumerate() {
            let context = self.context_columns.pick(row, &[], &mut part);
            order.push((intern(&mut contexts, context, &mut walker.budget)?, index));
        }
        order.sort_unstable();
        let mut fewest = (past.len() > 0).then(|| passes.clone());
        for group in order.chunk_by(|a, b| a.0 == b.0) {
            for (row, weight) in group.iter().map(|&(_, index)| entering.get(index)) {
                self.stops[0].add(self.head_columns.pick(row, &[], &mut part), weight, &mut walker.budget)?;
            }
            let (context, mut taken) = (contexts.get(group[0].0 as usize).0, passes.clone());
            self.go_round(context, self.is_inner || contexts.len() > 1, past, &mut taken, walker)?;
            fewest = fewest.into_iter().chain([taken]).min_by_key(Passes::count);
        }
        *passes = fewest.unwrap_or_else(|| passes.clone());
        Ok(())
    }

    /// Sends on the weight that waits at the head, which all has this context.
    fn go_round(
        &mut self,
        context: &[i32],
        mut states_recur: bool,
        past: &mut Rows,
        passes: &mut Passes,
        walker: &mut Walker,
    ) -> Result<(), Halt> {
        let (plan, job, edge) = (walker.plan, walker.job, self.edge);
        let endless = |begin: usize| Fault::EndlessLoop.at(plan.steps[begin].span, job);
        // A capped loop is played out, so that reaching its cap is rare and not impossible.
        let cut = if edge.capped { 0.0 } else { walker.cut * self.stops[0].waiting.total() };
        let (mut any_leave, mut orbit, mut counts) = (false, Orbit::default(), Vec::new());
        passes.begin(edge.begin);
        loop {
            walker.progress.check()?;
            let head = &self.stops[0];
            let goes_on = head.waiting.total() > cut;
            passes.cross_edge(any_leave, goes_on).map_err(endless)?;
            if !goes_on {
                break;
            }
            let is_stale =
                !states_recur && head.rows.len() > STALE.0.max(STALE.1 * head.waiting.iter().len());
            if is_stale
                || self.size() > KEPT
                || self.stops.iter().any(|stop| stop.rows.len() > EXACT_ROWS / 2)
            {
                self.unload(context, past, &mut walker.budget)?;
                self.forget();
                orbit = Orbit::default();
            }
            let known = self.stops[0].rows.len() as u32;
            let mut keeps_edges = states_recur;
            if let Some(counter) = &mut self.counter {
                if counter.begin_pass(&walker.machine) {
                    self.legs[0].0.forget(false);
                }
                counter.move_on(&mut counts);
                keeps_edges &= self.stops.iter().all(|stop| stop.rows.len() <= COUNTED_STATES);
            } else if orbit.is_closed(any_leave, &self.stops[0].waiting) {
                return Err(endless(edge.begin).into());
            }
            any_leave = self.pass(keeps_edges, passes, walker)?;
            if self.counter.is_some() {
                self.unload(&counts, past, &mut walker.budget)?;
            }
            states_recur = states_recur || self.stops[0].waiting.iter().any(|(state, _)| state < known);
        }
        walker.remainder += self.stops[0].waiting.total();
        self.stops[0].waiting.clear();
        Ok(self.unload(context, past, &mut walker.budget)?)
    }

    /// Says whether any weight left the loop. Edges are worth keeping only if states come back.
    fn pass(&mut self, keeps_edges: bool, passes: &mut Passes, walker: &mut Walker) -> Result<bool, Halt> {
        let mut any_leave = false;
        for (index, (leg, inner)) in self.legs.iter_mut().enumerate() {
            walker.blamed = self.edge.begin;
            walker.budget.spend(LEG_STEPS)?;
            self.stops[index].waiting.tidy();
            leg.meet(&self.stops[index], walker)?;
            let states = self.stops[index].rows.len();
            self.moving.make_room(states);
            std::mem::swap(&mut self.moving, &mut self.stops[index].waiting);
            let next = (index + 1) % self.stops.len();
            if let Some(inner) = inner {
                let mut rows = [Rows::default(), Rows::default()];
                for (way, rows) in rows.iter_mut().enumerate() {
                    let add = |row: &[i32], weight, budget: &mut Budget| add_to(rows, row, weight, budget);
                    leg.pour(way, &self.moving, &mut walker.budget, add)?;
                }
                let [entering, mut past] = rows;
                inner.solve(&entering, &mut past, passes, walker)?;
                past.iter()
                    .try_for_each(|(row, weight)| self.stops[next].add(row, weight, &mut walker.budget))?;
            } else if keeps_edges {
                leg.send(&self.moving, &mut self.stops[next], &mut walker.budget)?;
            } else {
                let add =
                    |row: &[i32], weight, budget: &mut Budget| self.stops[next].add(row, weight, budget);
                leg.pour(0, &self.moving, &mut walker.budget, add)?;
            }
            if next == 0 {
                any_leave = leg.any_past(&self.moving);
                self.lapped.make_room(states);
                self.moving.iter().for_each(|(state, weight)| self.lapped.add(state, weight));
            }
            self.moving.clear();
        }
        Ok(any_leave)
    }

    /// Hands over the weight that has left the loop, with its context again.
    fn unload(&mut self, context: &[i32], past: &mut Rows, budget: &mut Budget) -> Result<(), TooLarge> {
        let (mut row, (last, _)) = (Vec::new(), self.legs.last_mut().expect("a loop has a leg"));
        last.pour(1, &self.lapped, budget, |left, weight, budget| {
            add_to(past, self.exit_columns.pick(context, left, &mut row), weight, budget)
        })?;
        self.lapped.clear();
        Ok(())
    }

    /// Keeps only the states at which weight waits, and the transitions that take little room.
    fn forget(&mut self) {
        self.stops.iter_mut().for_each(States::forget);
        self.legs.iter_mut().for_each(|(leg, _)| leg.forget(false));
        if self.size() > KEPT / 2 {
            for (leg, inner) in &mut self.legs {
                leg.forget(true);
                inner.iter_mut().for_each(Self::forget);
            }
        }
    }

    /// Roughly the words of memory that it holds, with its inner loops.
    fn size(&self) -> usize {
        let legs = self.legs.iter().map(|(leg, inner)| leg.size() + inner.as_ref().map_or(0, Self::size));
        legs.chain(self.stops.iter().map(|stop| stop.rows.footprint() + 4 * stop.rows.len())).sum()
    }
}

/// Cycle detection, after Brent: the passes since any weight left, and the states at the last power of two
/// of those.
#[derive(Default)]
struct Orbit {
    stuck: u32,
    seen: Vec<u32>,
}

impl Orbit {
    /// Whether the same states have come back, with no weight leaving in between.
    fn is_closed(&mut self, any_leave: bool, states: &Weights) -> bool {
        self.stuck = if any_leave { 0 } else { self.stuck + 1 };
        let sorted = || states.iter().map(|(state, _)| state).sorted_unstable().collect_vec();
        if self.stuck > 1 && states.iter().len() == self.seen.len() && sorted() == self.seen {
            return true;
        }
        if self.stuck.is_power_of_two() {
            self.seen = sorted();
        }
        false
    }
}
