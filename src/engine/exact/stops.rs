//! Where the states of a loop are kept, and which registers they hold there.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::engine::plan::{Id, LoopEdge, Op, Plan, Step};

/// Values followed back from one roll, past which it is taken for a stop.
const FOLLOWED: usize = 2_000;

/// For each step, whether it is a stop: a later roll in a loop, before which different states may have become
/// the same. Before any other, the live values still tell which state a row came from, and keeping the rows
/// would only multiply the states by the outcomes of the last roll.
pub fn merging_rolls(plan: &Plan) -> Vec<bool> {
    // For each value, those that it was worked out from, unless dice or a loop gave it. The first stands
    // for every constant.
    let mut operands: Vec<Option<SmallVec<[usize; 4]>>> = vec![Some(SmallVec::new())];
    let mut value_in = vec![0; plan.registers.len()];
    // Where choices are open, the whole trial is a graph, as a loop is.
    let mut depth = i32::from(plan.steps.iter().any(|step| matches!(step.op, Op::Choose(_))));
    let (mut stops, mut state) = (vec![false; plan.steps.len()], None);
    for (index, step) in plan.steps.iter().enumerate() {
        if depth > 0 && matches!(step.op, Op::Roll(_) | Op::Deal) {
            let live: Vec<usize> = plan.live[index].all().map(|id| value_in[id]).collect();
            stops[index] = state.as_deref().is_some_and(|state| !follow_from(state, &live, &operands));
            if stops[index] || state.is_none() {
                state = Some(live);
            }
        }
        // The guard of an overflow check has no part in the result.
        let read = &step.ins[usize::from(matches!(step.op, Op::Arith(_)))..];
        let read = match step.op {
            // Options are few, so forgetting which was taken would merge too little to pay for a stop.
            Op::Choose(_) | Op::Follow(_) => Some(SmallVec::new()),
            _ => (!step.forks()).then(|| read.iter().map(|&id| value_in[id]).collect()),
        };
        for &out in &step.outs {
            value_in[out] = operands.len();
            operands.push(read.clone());
        }
        if matches!(step.op, Op::Loop(_) | Op::Choose(_)) {
            state = None;
        }
        if let Op::Loop(edge) = step.op {
            depth += if edge.begins { 1 } else { -1 };
        }
    }
    stops
}

/// Whether these values can be worked out from the known ones.
fn follow_from(values: &[usize], known: &[usize], operands: &[Option<SmallVec<[usize; 4]>>]) -> bool {
    let (mut pending, mut seen) = (values.to_vec(), FxHashSet::from_iter(known.iter().copied()));
    while let Some(value) = pending.pop() {
        match &operands[value] {
            _ if !seen.insert(value) => {}
            Some(operands) if seen.len() < known.len() + FOLLOWED => pending.extend(operands),
            _ => return false,
        }
    }
    true
}

/// The registers that rows take from an end of a loop: those that go round, then those that go past.
pub fn leaving(plan: &Plan, step: &Step, edge: &LoopEdge, absent: &[Id]) -> [Vec<Id>; 2] {
    both_ways(plan, &step.ins[1..], edge, absent)
}

/// The registers that the same values have in the loop's body, and after the loop.
pub fn arriving(plan: &Plan, edge: &LoopEdge, absent: &[Id]) -> [Vec<Id>; 2] {
    both_ways(plan, &plan.steps[edge.begin].outs, edge, absent)
}

fn both_ways(plan: &Plan, phis: &[Id], edge: &LoopEdge, absent: &[Id]) -> [Vec<Id>; 2] {
    let (live, (carried, results)) = (&plan.live[edge.begin], phis.split_at(edge.carried));
    let is_held = |id: &Id| !absent.contains(id);
    [
        live.all().chain(carried.iter().copied()).filter(is_held).collect(),
        live.after.iter().chain(results).copied().filter(is_held).collect(),
    ]
}

/// The registers that these steps read or write.
pub fn touched_by(steps: &[Step]) -> FxHashSet<Id> {
    steps.iter().flat_map(|step| step.ins.iter().chain(&step.outs)).copied().collect()
}

/// Picks some of a row's registers.
pub struct Columns {
    /// For each of the row's registers, whether it is a pool, unless none is.
    pools: Option<Vec<bool>>,
    picked: Vec<usize>,
}

impl Columns {
    pub fn new(plan: &Plan, held: &[Id], picked: &[Id]) -> Self {
        let pools: Vec<bool> = held.iter().map(|&id| plan.registers[id].is_pool()).collect();
        let index_of: FxHashMap<&Id, usize> = held.iter().zip(0..).collect();
        Self {
            pools: pools.contains(&true).then_some(pools),
            picked: picked.iter().map(|id| index_of[id]).collect(),
        }
    }

    /// The row may come in two parts.
    #[inline]
    pub fn pick<'a, 'r>(
        &self,
        mut head: &'r [i32],
        mut tail: &'r [i32],
        picked: &'a mut Vec<i32>,
    ) -> &'a [i32] {
        picked.clear();
        let Some(pools) = &self.pools else {
            let word = |&index: &usize| head.get(index).unwrap_or_else(|| &tail[index - head.len()]);
            picked.extend(self.picked.iter().map(word));
            return picked;
        };
        let take = |&is_pool: &bool| {
            let row = if head.is_empty() { std::mem::take(&mut tail) } else { head };
            let column;
            (column, head) = row.split_at(if is_pool { 1 + row[0] as usize } else { 1 });
            column
        };
        let columns: SmallVec<[&[i32]; 16]> = pools.iter().map(take).collect();
        self.picked.iter().for_each(|&index| picked.extend_from_slice(columns[index]));
        picked
    }
}
