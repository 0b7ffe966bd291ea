//! A loop's counter, such as `turns`. Every state of a pass has the same count, so states leave it out. They
//! then come back, and so do their edges, until a test of the count such as `turns < 30` changes its answer.

use crate::dice::Arith;
use crate::engine::machine::Machine;
use crate::engine::plan::{Id, LoopEdge, Op, Plan, Register};

const BEFORE: usize = 0;
const AFTER: usize = 1;

pub struct Counter {
    /// Where the count is before this pass has moved it on, and after.
    registers: [Id; 2],
    count: i32,
    stride: (Arith, i32),
    tests: Vec<Test>,
    /// The registers that are given the count after the loop, each with which of the two.
    results: Vec<(Id, usize)>,
}

/// A comparison of the count with a constant.
struct Test {
    op: Arith,
    operands: [Operand; 2],
    holds: bool,
}

#[derive(Clone, Copy)]
enum Operand {
    Count(usize),
    Constant(i32),
}

impl Counter {
    /// A carried number that starts at a constant and moves by another. The loop may only test it, before any
    /// roll, and leave with it.
    pub fn find(plan: &Plan, edge: &LoopEdge) -> Option<Self> {
        (0..edge.carried).find_map(|phi| Self::of(plan, edge, phi))
    }

    fn of(plan: &Plan, edge: &LoopEdge, phi: usize) -> Option<Self> {
        let constant = |id: Id| match plan.registers[id] {
            Register::Constant(number) => Some(number),
            _ => None,
        };
        let (begin, end) = (&plan.steps[edge.begin], &plan.steps[edge.end]);
        let (count, registers) = (constant(begin.ins[1 + phi])?, [begin.outs[phi], end.ins[1 + phi]]);
        let body = &plan.steps[edge.begin + 1..edge.end];
        let first_fork = body.iter().position(|step| step.forks()).unwrap_or(body.len());
        let moved = body.iter().rposition(|step| step.outs.contains(&registers[AFTER]))?;
        let stride = match (&body[moved].op, &body[moved].ins[..]) {
            (&Op::Arith(op @ (Arith::Add | Arith::Subtract)), &[guard, from, by])
                if from == registers[BEFORE] && moved < first_fork =>
            {
                constant(guard).and(constant(by)).map(|by| (op, by))?
            }
            _ => return None,
        };
        // Until it is moved on, the second register holds other things.
        let which = |id: Id, index: usize| {
            registers.iter().position(|&it| it == id).filter(|&which| which == BEFORE || index > moved)
        };

        let mut tests = Vec::new();
        for (index, step) in body.iter().enumerate() {
            if index == moved || step.ins.iter().all(|&id| which(id, index).is_none()) {
                continue;
            }
            let operand = |id| which(id, index).map(Operand::Count).or(constant(id).map(Operand::Constant));
            match step.op {
                Op::Arith(op @ (Arith::Less | Arith::AtMost | Arith::Equal | Arith::NotEqual))
                    if index < first_fork =>
                {
                    let operands = [operand(step.ins[1])?, operand(step.ins[2])?];
                    tests.push(Test { op, operands, holds: false });
                }
                _ => return None,
            }
        }
        let (carried, leaving) = end.ins.split_at(1 + edge.carried);
        let results = end.outs[edge.carried..].iter().zip(leaving);
        let results = results.filter_map(|(&to, &from)| Some((to, which(from, body.len())?))).collect();
        let is_copied = carried.iter().filter(|id| registers.contains(id)).count() > 1;
        (!is_copied).then_some(Self { registers, count, stride, tests, results })
    }

    /// Those that states and the rows that leave do not hold.
    pub fn registers(&self) -> impl Iterator<Item = Id> {
        self.registers.into_iter().chain(self.results())
    }

    pub fn results(&self) -> impl Iterator<Item = Id> {
        self.results.iter().map(|&(register, _)| register)
    }

    /// Gives the machine this pass's count. Says whether states could now go elsewhere than in the last pass.
    pub fn begin_pass(&mut self, machine: &Machine<i32>) -> bool {
        machine.numbers_mut(self.registers[BEFORE]).same = Some(self.count);
        // A state that takes the steps again finds out whether an overflow is a fault.
        let (counts, mut has_changed) = (self.counts(), i32::try_from(self.moved_on()).is_err());
        for test in &mut self.tests {
            let [a, b] = test.operands.map(|operand| match operand {
                Operand::Count(which) => counts[which],
                Operand::Constant(number) => number,
            });
            let holds = test.op.apply(a, b) != 0;
            has_changed |= std::mem::replace(&mut test.holds, holds) != holds;
        }
        has_changed
    }

    /// Ends the pass, and writes what [`Self::results`] hold for the rows that leave in it.
    pub fn move_on(&mut self, results: &mut Vec<i32>) {
        let counts = self.counts();
        results.clear();
        results.extend(self.results.iter().map(|&(_, which)| counts[which]));
        self.count = counts[AFTER];
    }

    fn moved_on(&self) -> i64 {
        self.stride.0.apply(self.count, self.stride.1)
    }

    fn counts(&self) -> [i32; 2] {
        [self.count, self.moved_on().clamp(i32::MIN.into(), i32::MAX.into()) as i32]
    }
}
