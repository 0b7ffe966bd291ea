//! Moves each step up to just after the last roll or loop that it depends on. Its inputs then
//! die sooner, so the exact engine can merge the rows that differed only in them.

use super::step::{Op, Step};
use crate::engine::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// A value that is moved above a loop has to be carried through it, which slows a simulation.
    UpToLoops,
    PastLoops,
}

pub fn hoist(steps: &mut Vec<Step>, values: usize, reach: Reach) {
    // Steps that fork stay put, and each begins a stretch.
    let mut stretch_of = vec![0; values];
    let (mut stretches, mut floors) = (0, vec![0]);
    let mut placed = Vec::with_capacity(steps.len());
    for step in steps.drain(..) {
        let mut made = &step.outs[..];
        stretches += usize::from(step.forks());
        if let Op::Turn(turn) = step.op {
            if turn.begins {
                floors.push(stretches);
            } else {
                floors.pop();
                made = &made[turn.carried..];
                if reach == Reach::UpToLoops {
                    floors.pop();
                    floors.push(stretches);
                }
            }
        }
        // A check that passes holds nothing that could part two rows, so it can wait its turn, and
        // errors come in the rule's order. That on a pool's size must still come before the pool.
        let waits = matches!(step.op, Op::Fail(fault) if fault != Fault::TooManyFaces);
        let floor = if step.forks() || waits { stretches } else { floors[floors.len() - 1] };
        let stretch = step.ins.iter().map(|&id| stretch_of[id]).fold(floor, usize::max);
        made.iter().for_each(|&id| stretch_of[id] = stretch);
        placed.push((stretch, step));
    }
    placed.sort_by_key(|&(stretch, _)| stretch);
    steps.extend(placed.into_iter().map(|(_, step)| step));
}
