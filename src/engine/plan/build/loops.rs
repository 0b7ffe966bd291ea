//! The two ends of a loop. Every trial inside one is really there, so its body starts unguarded.

use smallvec::smallvec;

use super::{Builder, Scope, Value};
use crate::engine::plan::step::{Id, Op, Step, TRUE, Turn};

/// A loop whose body is being added.
pub struct Loop {
    outer: Id,
    scope: Scope,
    carried: Vec<Move>,
    results: Vec<Move>,
}

/// A value that is `first` at the loop's beginning, and `later` at its end.
struct Move {
    first: Id,
    later: Id,
    to: Id,
}

impl Builder<'_> {
    /// Begins a loop for the trials that get here, if a truth holds.
    pub fn open_loop(&mut self, when: Id) -> Loop {
        let enter = self.and(self.guard, when);
        let scope = self.open_scope();
        self.effect(Op::Turn(Turn::default()), &[enter]);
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
        open.carried.push(Move {
            first,
            later: to,
            to,
        });
        to
    }

    /// A value for use after the loop: `first` for trials that never enter, and `last` for the rest.
    pub fn leave_with(&mut self, open: &mut Loop, first: Id, last: Id, value: Value) -> Id {
        let to = self.fresh(value);
        open.results.push(Move {
            first,
            later: last,
            to,
        });
        to
    }

    pub fn close_loop(&mut self, open: Loop, again: Id) {
        self.close_scope(&open.scope);
        self.guard = open.outer;
        let moves = || open.carried.iter().chain(&open.results);
        let turn = Turn {
            carried: open.carried.len(),
            ..Turn::default()
        };
        let begin = &mut self.steps[open.scope.first_step];
        begin.op = Op::Turn(Turn {
            begins: true,
            ..turn
        });
        begin.ins.extend(moves().map(|each| each.first));
        begin.outs.extend(moves().map(|each| each.to));
        let mut end = Step {
            op: Op::Turn(turn),
            ins: smallvec![again],
            outs: begin.outs.clone(),
            span: begin.span,
        };
        end.ins.extend(moves().map(|each| each.later));
        self.steps.push(end);
    }
}

impl Loop {
    /// Sets what a carried value is in the next pass.
    pub fn pass_on(&mut self, carried: Id, next: Id) {
        let place = self.carried.binary_search_by_key(&carried, |each| each.to);
        self.carried[place.expect("it is carried by this loop")].later = next;
    }
}
