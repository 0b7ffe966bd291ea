//! Takes rows through the steps that need no dice and no choice, to the next node.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::END;
use super::nodes::{Nodes, Queue};
use crate::dice::Rows;
use crate::dice::odds::{Budget, TooLarge};
use crate::engine::exact::Halt;
use crate::engine::exact::states::intern;
use crate::engine::exact::stops::{arriving, leaving};
use crate::engine::exact::store::each_row;
use crate::engine::exact::walk::Walker;
use crate::engine::plan::{Id, Op, Plan};

/// Passes of a loop after which its rows become nodes, so that a loop with no end shows as a cycle.
const LAPS: u32 = 16;
/// Steps charged for taking rows on from one place, however few.
const PLACE_STEPS: u64 = 60;

/// Just before a step, or just after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    step: usize,
    is_after: bool,
}

impl Place {
    pub fn before(step: usize) -> Self {
        Self { step, is_after: false }
    }

    pub fn after(step: usize) -> Self {
        Self { step, is_after: true }
    }

    /// The two places that follow the steps up to this one, each with the registers that rows take there.
    pub fn ways(plan: &Plan, index: usize) -> [(Self, Vec<Id>); 2] {
        if let Some(step) = plan.steps.get(index)
            && let Op::Loop(edge) = step.op
        {
            let [round, past] = leaving(plan, step, &edge, &[]);
            return [(Self::after(edge.begin), round), (Self::after(edge.end), past)];
        }
        [(Self::before(index), Self::before(index).registers(plan)), (Self::before(index), Vec::new())]
    }

    /// What rows hold there.
    pub fn registers(self, plan: &Plan) -> Vec<Id> {
        let Some(step) = plan.steps.get(self.step) else { return Vec::new() };
        match step.op {
            _ if !self.is_after => plan.live[self.step].all().collect(),
            Op::Loop(edge) => std::mem::take(&mut arriving(plan, &edge, &[])[usize::from(!edge.begins)]),
            _ => [&plan.live[self.step].after[..], &step.outs].concat(),
        }
    }
}

#[derive(Default)]
pub struct Router {
    /// Each different row that has set out, after its place. Its index is its *ticket*.
    tickets: Rows,
    queues: BTreeMap<Place, Queue>,
    row: Vec<i32>,
}

impl Router {
    pub fn len(&self) -> usize {
        self.tickets.len()
    }

    /// The row may come in two parts.
    #[inline]
    pub fn ticket(&mut self, place: Place, parts: [&[i32]; 2], budget: &mut Budget) -> Result<u32, TooLarge> {
        self.row.clear();
        self.row.push(2 * place.step as i32 + i32::from(place.is_after));
        parts.iter().for_each(|part| self.row.extend_from_slice(part));
        let known = self.tickets.len();
        let ticket = intern(&mut self.tickets, &self.row, budget)?;
        if ticket as usize == known {
            self.queues.entry(place).or_default().push(ticket, parts[0], parts[1]);
        }
        Ok(ticket)
    }

    /// For each ticket, the node that it comes to and what it gains on the way. The tickets are then spent.
    pub fn route(&mut self, nodes: &mut Nodes, walker: &mut Walker) -> Result<(Vec<u32>, Vec<f64>), Halt> {
        let (plan, mut targets, mut laps) = (walker.plan, vec![END; self.len()], FxHashMap::default());
        walker.gains = vec![0.0; self.len()];
        self.tickets.clear();
        while let Some((place, queue)) = self.queues.pop_first() {
            walker.budget.spend(PLACE_STEPS)?;
            let (start, held) = (place.step + usize::from(place.is_after), place.registers(plan));
            let is_head =
                place.is_after && matches!(plan.steps[place.step].op, Op::Loop(edge) if edge.begins);
            let rests = is_head && *laps.entry(place.step).and_modify(|laps| *laps += 1).or_insert(1) > LAPS;
            let fork = (start..plan.steps.len()).find(|&index| plan.steps[index].forks());
            let steps = start..if rests { start } else { fork.unwrap_or(plan.steps.len()) };
            let ways = Place::ways(plan, steps.end);
            let (registers, rows) =
                ([&[plan.spare()], &held[..]].concat(), queue.iter().map(|row| (row, 1.0)));
            walker.run(steps, &registers, rows, &mut |Walker { machine, budget, .. }| {
                budget.spend((machine.lanes * (2 + registers.len())) as u64)?;
                let tags = machine.numbers(plan.spare());
                let lanes = (0..machine.lanes).map(|lane| (lane, tags.read().at(lane) as u32));
                if rests {
                    return nodes.reach(
                        (plan, place.step),
                        (machine, &held),
                        &lanes.collect_vec(),
                        &mut targets,
                        budget,
                    );
                }
                let Some(fork) = fork else { return Ok(()) };
                let (step, truths) = (&plan.steps[fork], machine.numbers(plan.steps[fork].ins[0]));
                let (first, second): (Vec<_>, Vec<_>) =
                    lanes.partition(|&(lane, _)| truths.read().holds(lane));
                let mut send = |lanes: Vec<(usize, u32)>, place: Place, taken: &[Id], more: &[i32]| {
                    if lanes.is_empty() {
                        return Ok(());
                    }
                    let queue = self.queues.entry(place).or_default();
                    each_row(machine, taken, lanes.into_iter(), |row, tag| {
                        queue.push(tag, row, more);
                        Ok(())
                    })
                };
                if let Op::Loop(_) = step.op {
                    send(first, ways[0].0, &ways[0].1, &[])?;
                    return send(second, ways[1].0, &ways[1].1, &[]);
                }
                // Zero is both a number and an empty pool.
                send(second, Place::after(fork), &plan.live[fork].after, &vec![0; step.outs.len()])?;
                nodes.reach((plan, fork), (machine, &ways[0].1), &first, &mut targets, budget)
            })?;
        }
        Ok((targets, std::mem::take(&mut walker.gains)))
    }
}
