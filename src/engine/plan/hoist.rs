//! Code motion: hoists each step to just after the last roll or loop that it depends on. Its inputs then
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
    // Steps that fork stay put, and each begins a segment.
    let mut segment_of = vec![0; values];
    let (mut segments, mut floors) = (0, vec![0]);
    let mut ordered = Vec::with_capacity(steps.len());
    for step in steps.drain(..) {
        let mut made = &step.outs[..];
        segments += usize::from(step.forks());
        if let Op::Loop(edge) = step.op {
            if edge.begins {
                floors.push(segments);
            } else {
                floors.pop();
                made = &made[edge.carried..];
                if reach == Reach::UpToLoops {
                    floors.pop();
                    floors.push(segments);
                }
            }
        }
        // Hoisting a check would merge no rows, so it stays, and errors come in the rule's order. The
        // check on a pool's size must move, to stay ahead of the pool.
        // A gain stays on its side of each choice, and a choice is looked up only once the checks are passed.
        let waits = matches!(step.op, Op::Fail(fault) if fault != Fault::TooManyFaces)
            || matches!(step.op, Op::Gain | Op::Follow(_));
        let floor = if step.forks() || waits { segments } else { floors[floors.len() - 1] };
        let segment = step.ins.iter().map(|&id| segment_of[id]).fold(floor, usize::max);
        made.iter().for_each(|&id| segment_of[id] = segment);
        ordered.push((segment, step));
    }
    ordered.sort_by_key(|&(segment, _)| segment);
    steps.extend(ordered.into_iter().map(|(_, step)| step));
}
