//! Keeps the trials that are still in a loop at the front of every column, so that each pass
//! works only on those. Trials that leave are swapped behind them, and stay there.

use std::ops::Range;

use super::split::Split;
use super::swaps::Swaps;
use crate::engine::machine::{Machine, Numbers, Pools};
use crate::engine::plan::{Id, Live, LoopEdge, Op, Plan, Step};
use crate::engine::vector::{Lane, Operand, Vector};

#[derive(Clone)]
pub struct Loops<T> {
    batch: usize,
    /// For each step, whether each value that it carries is read no more, and so can give up its column.
    spent: Vec<Vec<bool>>,
    /// For each open loop, how many trials were being worked before it.
    outer: Vec<usize>,
    /// Carried values wait here until all are ready, since one may be read from another's register.
    spares: Vec<(Numbers<T>, Pools)>,
    swaps: Swaps<T>,
}

impl<T: Lane> Loops<T> {
    pub fn new(plan: &Plan, batch: usize, vector: Vector) -> Self {
        Self {
            batch,
            spent: plan.steps.iter().map(|step| spent_by(step, plan)).collect(),
            outer: Vec::new(),
            spares: Vec::new(),
            swaps: Swaps::new(batch, vector),
        }
    }

    pub fn follow_one(&mut self) {
        self.outer.fill(1);
    }

    /// Takes either end of a loop, and gives how many trials go round.
    pub fn cross_edge(
        &mut self,
        machine: &mut Machine<T>,
        split: &mut Split<T>,
        edge: &LoopEdge,
        step: &Step,
        live: &Live,
    ) -> usize {
        if edge.begins {
            self.outer.push(machine.lanes);
        }
        let staying = split.count(machine, machine.numbers(step.ins[0]).read());
        let (sources, (carried, results)) = (&step.ins[1..], step.outs.split_at(edge.carried));
        self.swaps.clear();
        if staying < machine.lanes {
            if staying > 0 {
                let moves_pools = step.outs.iter().copied().chain(live.all()).any(|id| machine.is_pool(id));
                self.swaps.find(&split.masks, staying, moves_pools);
            }
            for (&from, &to) in sources[carried.len()..].iter().zip(results) {
                self.leave_behind(machine, from, to, staying..machine.lanes);
            }
        }
        if staying == 0 {
            machine.lanes = self.outer.pop().expect("a loop is open");
            return 0;
        }

        self.carry(machine, if edge.begins { edge.begin } else { edge.end }, sources, carried);
        machine.lanes = staying;
        for register in live.all() {
            if machine.is_pool(register) {
                let mut pools = machine.pools_mut(register);
                self.swaps.pairs().for_each(|(hole, filler)| pools.swap(hole, filler));
            } else if machine.numbers(register).same.is_none() {
                self.swaps.exchange(machine.numbers_mut(register).write());
            }
        }
        staying
    }

    fn carry(&mut self, machine: &Machine<T>, index: usize, sources: &[Id], carried: &[Id]) {
        if self.spares.len() < carried.len() {
            self.spares.resize_with(carried.len(), || (Numbers::new(self.batch), Pools::default()));
        }
        for (phi, &from) in sources[..carried.len()].iter().enumerate() {
            let (numbers, pools) = &mut self.spares[phi];
            if machine.is_pool(from) {
                pools.clone_from(&machine.pools(from));
                self.swaps.pairs().for_each(|(hole, filler)| pools.swap(hole, filler));
                continue;
            }
            match self.spent[index][phi] {
                true => std::mem::swap(numbers, &mut machine.numbers_mut(from)),
                false => numbers.copy(machine.numbers(from).read(), machine.padded()),
            }
            if numbers.same.is_none() {
                self.swaps.bring_forward(numbers.write());
            }
        }
        for (phi, &to) in carried.iter().enumerate() {
            let (numbers, pools) = &mut self.spares[phi];
            match machine.is_pool(to) {
                true => std::mem::swap(pools, &mut machine.pools_mut(to)),
                false => std::mem::swap(numbers, &mut machine.numbers_mut(to)),
            }
        }
    }

    /// Puts what the leaving trials hold in one register into their new lanes of another.
    fn leave_behind(&mut self, machine: &Machine<T>, from: Id, to: Id, leaving: Range<usize>) {
        let left_before = leaving.end..self.outer[self.outer.len() - 1];
        if machine.is_pool(to) {
            let (from, mut to) = (machine.pools(from), machine.pools_mut(to));
            if left_before.is_empty() {
                to.clear();
                to.push(&[], leaving.end);
            }
            let mut swaps = self.swaps.pairs().peekable();
            for target in leaving {
                let lane = swaps.next_if(|&(_, filler)| filler == target).map_or(target, |(hole, _)| hole);
                to.set(target, from.at(lane));
            }
            return;
        }
        let (from, mut to) = (machine.numbers(from), machine.numbers_mut(to));
        if from.same.is_some() && (left_before.is_empty() || from.same == to.same) {
            to.same = from.same;
            return;
        }
        if let Some(same) = to.same {
            to.write()[left_before].fill(same);
        }
        let to = to.write();
        match from.read() {
            Operand::Same(same) => to[leaving].fill(same),
            Operand::Lanes(from) => {
                to[leaving.clone()].copy_from_slice(&from[leaving]);
                self.swaps.send_back(from, to);
            }
        }
    }
}

fn spent_by(step: &Step, plan: &Plan) -> Vec<bool> {
    let Op::Loop(edge) = step.op else { return Vec::new() };
    let (sources, mut reads) = (&step.ins[1..=edge.carried], vec![0; plan.registers.len()]);
    sources.iter().copied().chain(plan.live[edge.begin].all()).for_each(|id| reads[id] += 1);
    sources.iter().map(|&id| reads[id] == 1 && !plan.registers[id].is_constant()).collect()
}
