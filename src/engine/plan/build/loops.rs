//! The two ends of a loop. Trials that skip or leave a loop are set aside, so its body starts unguarded.

use itertools::iproduct;
use smallvec::smallvec;

use super::{Builder, Scope, Value};
use crate::dice::Arith;
use crate::engine::plan::step::{Id, LoopEdge, Op, Step, TRUE};

const FEW_PASSES: i64 = 100;
/// A longer body is not searched for its counter.
const STEPS_SEARCHED: usize = 1_000;

/// A loop whose body is being added.
pub struct Loop {
    outer: Id,
    scope: Scope,
    carried: Vec<Phi>,
    results: Vec<Phi>,
}

/// A phi node: `to` takes `first` on entry to the loop, and `later` after a pass.
struct Phi {
    first: Id,
    later: Id,
    to: Id,
}

impl Builder<'_> {
    /// Begins a loop for the trials that get here, if a truth holds.
    pub fn open_loop(&mut self, when: Id) -> Loop {
        let enter = self.and(self.guard, when);
        let scope = self.open_scope();
        self.effect(Op::Loop(LoopEdge::default()), &[enter]);
        Loop {
            outer: std::mem::replace(&mut self.guard, TRUE),
            scope,
            carried: Vec::new(),
            results: Vec::new(),
        }
    }

    /// A value for use in the body: `first` in the first pass, then what [`Loop::pass_on`] gives it.
    pub fn carry(&mut self, open: &mut Loop, first: Id, value: Value) -> Id {
        let to = self.fresh(value);
        open.carried.push(Phi { first, later: to, to });
        to
    }

    /// A value for use after the loop: `first` for trials that never enter, and `last` for the rest.
    pub fn leave_with(&mut self, open: &mut Loop, first: Id, last: Id, value: Value) -> Id {
        let to = self.fresh(value);
        open.results.push(Phi { first, later: last, to });
        to
    }

    /// Takes back a loop, and all its steps.
    pub fn abandon_loop(&mut self, open: Loop) {
        self.close_scope(&open.scope);
        self.steps.truncate(open.scope.first_step);
        self.guard = open.outer;
    }

    pub fn close_loop(&mut self, open: Loop, again: Id) {
        self.close_scope(&open.scope);
        self.guard = open.outer;
        let moves = || open.carried.iter().chain(&open.results);
        let edge = LoopEdge {
            carried: open.carried.len(),
            capped: self.is_capped(&open, again),
            ..LoopEdge::default()
        };
        let begin = &mut self.steps[open.scope.first_step];
        begin.op = Op::Loop(LoopEdge { begins: true, ..edge });
        begin.ins.extend(moves().map(|each| each.first));
        begin.outs.extend(moves().map(|each| each.to));
        let mut end =
            Step { op: Op::Loop(edge), ins: smallvec![again], outs: begin.outs.clone(), span: begin.span };
        end.ins.extend(moves().map(|each| each.later));
        self.steps.push(end);
    }

    /// Whether going round again needs a rising counter to be under a constant, as in `turns < 30`.
    fn is_capped(&self, open: &Loop, again: Id) -> bool {
        let body = &self.steps[open.scope.first_step..];
        let (mut needed, mut below, mut counters) = (vec![again], Vec::new(), Vec::new());
        for step in body.iter().rev().take(STEPS_SEARCHED) {
            match (&step.op, &step.ins[..]) {
                (Op::Arith(Arith::And), &[_, a, b]) if needed.contains(&step.outs[0]) => {
                    needed.extend([a, b])
                }
                (Op::Arith(Arith::AndNot), &[_, a, _]) if needed.contains(&step.outs[0]) => needed.push(a),
                (Op::Arith(Arith::Less | Arith::AtMost), &[_, a, b]) if needed.contains(&step.outs[0]) => {
                    below.push((a, b))
                }
                (Op::Arith(Arith::Add), &[_, a, b]) if self.bounds(b).low > 0 => {
                    counters
                        .extend(open.carried.iter().find(|each| (each.to, each.later) == (a, step.outs[0])));
                }
                _ => {}
            }
        }
        iproduct!(counters, below).any(|(counter, (value, cap))| {
            let passes = self.bounds(cap).high - self.bounds(counter.first).low;
            [counter.to, counter.later].contains(&value) && passes <= FEW_PASSES
        })
    }
}

impl Loop {
    /// Sets what a carried value is in the next pass.
    pub fn pass_on(&mut self, carried: Id, next: Id) {
        let index = self.carried.binary_search_by_key(&carried, |each| each.to);
        self.carried[index.expect("it is carried by this loop")].later = next;
    }
}
