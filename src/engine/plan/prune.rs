//! Dead code elimination: drops the steps, and the loop-carried values, that nothing needs.

use super::build::Value;
use super::step::{Op, Step};

pub fn prune(steps: &mut Vec<Step>, values: usize) {
    keep(steps, values, &|step| step.has_effect());
}

/// Keeps only what settles the aim, and the checks that can be made from that alone.
pub fn to_aim(steps: &mut Vec<Step>, values: &[Value]) {
    let acts = |step: &Step| matches!(step.op, Op::Loop(_) | Op::Choose(_) | Op::Gain);
    let mut known = needed(steps, values.len(), &acts);
    known.iter_mut().zip(values).for_each(|(known, value)| *known |= value.constant);
    for step in steps.iter().filter(|step| !step.forks() || matches!(step.op, Op::Choose(_))) {
        let follows = step.ins.iter().all(|&id| known[id]);
        step.outs.iter().for_each(|&id| known[id] |= follows);
    }
    keep(steps, values.len(), &|step| acts(step) || matches!(step.op, Op::Fail(_) if known[step.ins[0]]));
}

/// For each value, whether a root or a loop depends on it.
fn needed(steps: &[Step], values: usize, is_root: &dyn Fn(&Step) -> bool) -> Vec<bool> {
    // A loop's output is made at both of its ends.
    let mut makers = vec![[None; 2]; values];
    let mut pending = Vec::with_capacity(values);
    for (index, step) in steps.iter().enumerate() {
        for (out, &id) in step.outs.iter().enumerate() {
            makers[id] = [Some((index as u32, out as u32)), makers[id][0]];
        }
        match step.op {
            Op::Loop(_) => pending.push(step.ins[0]),
            _ if is_root(step) => pending.extend(&step.ins),
            _ => {}
        }
    }
    let mut needed = vec![false; values];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut needed[id], true) {
            continue;
        }
        for &(index, out) in makers[id].iter().flatten() {
            let step = &steps[index as usize];
            match step.op {
                Op::Loop(_) => pending.push(step.ins[1 + out as usize]),
                _ => pending.extend(&step.ins),
            }
        }
    }
    needed
}

fn keep(steps: &mut Vec<Step>, values: usize, is_root: &dyn Fn(&Step) -> bool) {
    let needed = needed(steps, values, is_root);
    steps.retain_mut(|step| {
        if let Op::Loop(edge) = &mut step.op {
            edge.carried = step.outs[..edge.carried].iter().filter(|&&id| needed[id]).count();
            let mut kept = [true].into_iter().chain(step.outs.iter().map(|&id| needed[id]));
            step.ins.retain(|_| kept.next() == Some(true));
            step.outs.retain(|id| needed[*id]);
        }
        is_root(step) || step.outs.iter().any(|&id| needed[id])
    });
}

/// Which steps work out nothing but the guard of an overflow check.
pub fn only_for_checks(steps: &[Step], values: usize) -> Vec<bool> {
    let (mut read, mut only_for_checks) = (vec![false; values], vec![false; steps.len()]);
    for (step, only_for_checks) in steps.iter().zip(&mut only_for_checks).rev() {
        let is_arith = matches!(step.op, Op::Arith(_));
        *only_for_checks =
            (is_arith || matches!(step.op, Op::Select)) && !step.has_effect() && !read[step.outs[0]];
        if !*only_for_checks {
            step.ins[usize::from(is_arith)..].iter().for_each(|&id| read[id] = true);
        }
    }
    only_for_checks
}
