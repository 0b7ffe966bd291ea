//! Arithmetic, comparisons and choices.

use super::value::Form;
use super::{Bounds, Builder, Key, Shape, Value};
use crate::dice::Arith;
use crate::engine::Fault;
use crate::engine::plan::step::{FALSE, Id, Op, TRUE};

impl Builder<'_> {
    /// An operation whose overflow is a fault in the trials that get here.
    pub fn arith(&mut self, op: Arith, a: Id, b: Id) -> Id {
        self.arith_in(self.guard, op, a, b)
    }

    /// An operation that the caller knows not to overflow where its result is used.
    pub fn unchecked(&mut self, op: Arith, a: Id, b: Id) -> Id {
        self.arith_in(FALSE, op, a, b)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.unchecked(Arith::And, a, b)
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        self.unchecked(Arith::Or, a, b)
    }

    pub fn and_not(&mut self, a: Id, b: Id) -> Id {
        self.unchecked(Arith::AndNot, a, b)
    }

    pub fn less(&mut self, a: Id, b: Id) -> Id {
        self.unchecked(Arith::Less, a, b)
    }

    pub fn is_zero(&mut self, a: Id) -> Id {
        self.unchecked(Arith::Equal, a, FALSE)
    }

    /// `Divide`, `DivideUp` or `Remainder`.
    pub fn divide(&mut self, op: Arith, a: Id, b: Id) -> Id {
        let by_zero = self.is_zero(b);
        self.fail(by_zero, Fault::DivisionByZero);
        match self.known_number(b) {
            Some(divisor @ 2..) if op == Arith::Divide && divisor.count_ones() == 1 => {
                let times = self.constant(divisor.trailing_zeros() as i32);
                self.unchecked(Arith::ShiftRight, a, times)
            }
            _ => self.arith(op, a, b),
        }
    }

    fn arith_in(&mut self, checked_when: Id, op: Arith, a: Id, b: Id) -> Id {
        if let Some(same) = self.identity(op, a, b) {
            return same;
        }
        // A negation is mostly worked into what reads it, and then costs no step.
        match (op, self.values[a].form, self.values[b].form) {
            (Arith::AndNot, ..) if a == TRUE => return self.select(b, FALSE, TRUE),
            (Arith::And, _, Form::Select(opposite, FALSE, TRUE)) => return self.and_not(a, opposite),
            (Arith::And, Form::Select(opposite, FALSE, TRUE), _) => return self.and_not(b, opposite),
            (Arith::AndNot, _, Form::Select(opposite, FALSE, TRUE)) => return self.and(a, opposite),
            _ => {}
        }
        let bounds = Bounds::of(op, self.bounds(a), self.bounds(b));
        let checked_when = if bounds.fits() { FALSE } else { checked_when };
        if bounds.low == bounds.high && checked_when == FALSE {
            return self.constant(bounds.clamped(Bounds::ANY).low as i32);
        }
        if let Some(chosen) = bounds.fits().then(|| self.fold_choice(op, a, b)).flatten() {
            return chosen;
        }
        if let Some(moved) = self.move_offset(op, a, b) {
            return moved;
        }
        let mut value = Value::number(bounds);
        if bounds.fits() && matches!(op, Arith::Add | Arith::Subtract) {
            if let Some(gathered) = self.reassociate(op, a, b) {
                return gathered;
            }
            if let (Arith::Add, Some(offset)) = (op, self.known_number(b)) {
                value.form = Form::Offset(a, offset);
            }
        }
        match (op, self.known_number(a), self.values[a].form) {
            (Arith::Subtract, Some(whole), _) if bounds.fits() => value.form = Form::Shortfall(b, whole),
            (Arith::Max, _, form @ Form::Shortfall(..)) if b == FALSE => value.form = form,
            _ => {}
        }
        let ins = [checked_when, a, b];
        self.memoized(Key::Arith(op, ins), |this| this.emit(Op::Arith(op), &ins, value))
    }

    /// Works an operation into a choice, if it gives a constant on each side. An index that is 1 or 2 then
    /// costs no step.
    fn fold_choice(&mut self, op: Arith, a: Id, b: Id) -> Option<Id> {
        let (when, pairs) = match (self.values[a].form, self.values[b].form) {
            (Form::Select(when, x, y), _) => (when, [(x, b), (y, b)]),
            (_, Form::Select(when, x, y)) => (when, [(a, x), (a, y)]),
            _ => return None,
        };
        let [x, y] = pairs.map(|(a, b)| {
            let Bounds { low, high } = Bounds::of(op, self.bounds(a), self.bounds(b));
            low.try_into().ok().filter(|_| low == high)
        });
        let [x, y] = [x?, y?].map(|number| self.constant(number));
        Some(self.select(when, x, y))
    }

    /// Turns `(a + 1) - (b + 2)` into `(a - b) + -1`, so that a rule's modifiers cost one step in all.
    fn reassociate(&mut self, op: Arith, a: Id, b: Id) -> Option<Id> {
        let ((base_a, offset_a), (base_b, offset_b)) = (self.split(a), self.split(b));
        let is_gathered = offset_a == 0 && (offset_b == 0 || op == Arith::Add && base_b == FALSE);
        let is_negation = op == Arith::Subtract && base_a == FALSE;
        let offset = i32::try_from(op.apply(offset_a, offset_b)).ok()?;
        if is_gathered || is_negation || !Bounds::of(op, self.bounds(base_a), self.bounds(base_b)).fits() {
            return None;
        }
        let (base, offset) = (self.unchecked(op, base_a, base_b), self.constant(offset));
        Some(self.unchecked(Arith::Add, base, offset))
    }

    /// Turns `a + 2 < 5` into `a < 3`, and `max(a + 2, 5)` into `max(a, 3) + 2`. The sum may then be needed by nothing.
    fn move_offset(&mut self, op: Arith, a: Id, b: Id) -> Option<Id> {
        let keeps_offset = match op {
            Arith::Min | Arith::Max => true,
            Arith::Equal | Arith::NotEqual | Arith::Less | Arith::AtMost => false,
            _ => return None,
        };
        let offset = match [a, b].map(|id| self.values[id].form) {
            [Form::Offset(_, offset), _] if self.known_number(b).is_some() => offset,
            [_, Form::Offset(_, offset)] if self.known_number(a).is_some() => offset,
            _ => return None,
        };
        let [a, b] = [a, b].map(|id| match self.split(id) {
            (FALSE, number) => Some(self.constant(number.checked_sub(offset)?)),
            (base, _) => Some(base),
        });
        let (moved, offset) = (self.unchecked(op, a?, b?), self.constant(offset));
        Some(if keeps_offset { self.unchecked(Arith::Add, moved, offset) } else { moved })
    }

    /// A number and the constant that was added to it.
    pub fn split(&self, id: Id) -> (Id, i32) {
        match (self.known_number(id), self.values[id].form) {
            (Some(number), _) => (FALSE, number),
            (_, Form::Offset(base, offset)) => (base, offset),
            _ => (id, 0),
        }
    }

    /// The operand that an operation is sure to give back.
    fn identity(&self, op: Arith, a: Id, b: Id) -> Option<Id> {
        let never_above = |a, b| a == b || self.bounds(a).high <= self.bounds(b).low;
        match (op, a, b) {
            (Arith::Add | Arith::Or, FALSE, _) | (Arith::Multiply | Arith::And, TRUE, _) => Some(b),
            (Arith::Add | Arith::Subtract | Arith::Or | Arith::AndNot, _, FALSE) => Some(a),
            (Arith::Multiply | Arith::Divide | Arith::DivideUp | Arith::And, _, TRUE) => Some(a),
            (Arith::And | Arith::Or, ..) if a == b => Some(a),
            (Arith::Min, ..) if never_above(a, b) => Some(a),
            (Arith::Min, ..) if never_above(b, a) => Some(b),
            (Arith::Max, ..) if never_above(a, b) => Some(b),
            (Arith::Max, ..) if never_above(b, a) => Some(a),
            _ => None,
        }
    }

    /// One of two values of any one kind.
    pub fn select(&mut self, mut when: Id, mut a: Id, mut b: Id) -> Id {
        // A loop, since a rule can chain more choices than the stack has room for.
        loop {
            if let Form::Select(opposite, FALSE, TRUE) = self.values[when].form {
                (when, a, b) = (opposite, b, a);
            }
            // A variable that changes only deep inside some `if`s takes one choice, not one for each `if`.
            (when, a, b) = match (self.values[a].form, self.values[b].form) {
                _ if when == TRUE || a == b => return a,
                _ if when == FALSE => return b,
                _ if (a, b) == (TRUE, FALSE) => return when,
                (Form::Select(inner, changed, same), _) if same == b => (self.and(when, inner), changed, b),
                (Form::Select(inner, same, changed), _) if same == b => {
                    (self.and_not(when, inner), changed, b)
                }
                (_, Form::Select(inner, changed, same)) if same == a => {
                    (self.and_not(inner, when), changed, a)
                }
                _ => break,
            };
        }
        self.memoized(Key::Select([when, a, b]), |this| {
            if let Some(aggregate) = this.select_aggregate(when, a, b) {
                return aggregate;
            }
            let value = this.values[a].either(&this.values[b], Shape::Select(when, a, b));
            this.emit(Op::Select, &[when, a, b], Value { form: Form::Select(when, a, b), ..value })
        })
    }
}
