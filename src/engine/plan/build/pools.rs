//! Making pools: lists, ranges, rolls and deals.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::value::{Form, Pool};
use super::{Bounds, Builder, Shape, Totals, Value};
use crate::dice::{Arith, RollSpec, Total, pool};
use crate::engine::Fault;
use crate::engine::plan::step::{FALSE, Id, Op, PoolOp, TRUE};
use crate::limits::{DIE_SIDES, POOL_FACES};

impl Builder<'_> {
    pub(super) fn pool(&self, id: Id) -> &Pool {
        self.values[id].pool.as_ref().expect("the checker lets only a pool stand here")
    }

    pub fn size(&self, id: Id) -> Bounds {
        self.pool(id).size
    }

    pub fn constant_pool(&mut self, mut faces: Vec<i32>) -> Id {
        pool::sort(&mut faces);
        self.faces_held += faces.len();
        let end = |face: Option<&i32>| face.map_or(0, |&face| face.into());
        let bounds = Bounds::new(end(faces.last()), end(faces.first()));
        let (size, sum) = (Bounds::only(faces.len() as i64), Bounds::only(Total::Sum.of(&faces)));
        self.fresh(Value::pool(bounds, size, Shape::Const(faces)).with_sum(sum))
    }

    pub fn empty(&mut self) -> Id {
        self.constant_pool(Vec::new())
    }

    pub fn one(&mut self, face: Id) -> Id {
        match self.known_number(face) {
            Some(face) => self.constant_pool(vec![face]),
            None => self.make(
                PoolOp::One,
                &[face],
                Value::pool(self.bounds(face), Bounds::only(1), Shape::One(face)),
            ),
        }
    }

    /// Numbers and pools together as one pool.
    pub fn list(&mut self, items: &[Id]) -> Id {
        let (mut fixed, mut parts) = (Vec::new(), Vec::new());
        for &item in items {
            match (self.values[item].known_faces(), self.known_number(item)) {
                (Some(faces), _) => fixed.extend_from_slice(faces),
                (_, Some(face)) => fixed.push(face),
                _ if self.is_pool(item) => parts.push(item),
                _ => parts.push(self.one(item)),
            }
            if fixed.len() > POOL_FACES {
                self.fail(TRUE, Fault::TooManyFaces);
                return self.empty();
            }
        }
        if !fixed.is_empty() || parts.is_empty() {
            parts.push(self.constant_pool(fixed));
        }
        let joined = parts.into_iter().reduce(|a, b| {
            if self.size(a).plus(self.size(b)).high > POOL_FACES as i64 {
                let counts = [a, b].map(|part| self.total(part, Total::Count));
                let count = self.unchecked(Arith::Add, counts[0], counts[1]);
                self.limit_faces(count);
            }
            self.join(a, b)
        });
        joined.expect("there is at least one part")
    }

    pub(super) fn limit_faces(&mut self, count: Id) {
        let limit = self.constant(POOL_FACES as i32);
        let too_many = self.less(limit, count);
        self.fail(too_many, Fault::TooManyFaces);
    }

    /// Two pools that are known not to be too many together.
    pub fn join(&mut self, a: Id, b: Id) -> Id {
        let faces = self.values[a].faces_with(&self.values[b]);
        let (mut size, sum) = (self.size(a).plus(self.size(b)), self.pool(a).sum.plus(self.pool(b).sum));
        // In `[kept, (5 - count(kept))d6]`, the dice only make up the number.
        for (kept, rolled) in [(a, b), (b, a)] {
            if let Shape::Totals(Totals { count, .. }) = self.pool(rolled).shape
                && let Form::Shortfall(so_far, whole) = self.values[count].form
                && so_far == self.total(kept, Total::Count)
            {
                size = size.clamped(Bounds::new(0, self.size(kept).high.max(whole.into())));
            }
        }
        self.make(PoolOp::Join, &[a, b], Value::pool(faces, size, Shape::Join(a, b)).with_sum(sum))
    }

    /// Faults the trials in which a range is too long for a pool, and gives that truth.
    pub fn limit_range(&mut self, low: Id, high: Id) -> Id {
        // The end may lie so far from the start that their distance overflows.
        let longest = self.constant(POOL_FACES as i32 - 1);
        let last_start = self.constant(i32::MAX - (POOL_FACES as i32 - 1));
        let start = self.unchecked(Arith::Min, low, last_start);
        let last_end = self.unchecked(Arith::Add, start, longest);
        let too_long = self.less(last_end, high);
        self.fail(too_long, Fault::TooManyFaces);
        too_long
    }

    pub fn range(&mut self, low: Id, high: Id) -> Id {
        let too_long = self.limit_range(low, high);
        match (self.known_number(low), self.known_number(high)) {
            _ if too_long == TRUE => self.empty(),
            (Some(low), Some(high)) => self.constant_pool((low..=high).rev().collect()),
            _ => {
                let (faces, size) = self.range_bounds(low, high);
                self.make(PoolOp::Range, &[low, high], Value::pool(faces, size, Shape::Opaque))
            }
        }
    }

    /// Bounds on the faces of a range, and on how many there are.
    pub fn range_bounds(&self, low: Id, high: Id) -> (Bounds, Bounds) {
        let (low, high) = (self.bounds(low), self.bounds(high));
        let size = Bounds::of(Arith::Subtract, high, low).plus(Bounds::only(1));
        (Bounds::new(low.low, high.high.max(low.low)), size.clamped(Bounds::new(0, i32::MAX.into())))
    }

    pub fn without(&mut self, from: Id, removed: Id) -> Id {
        if let (Some(from), Some(removed)) =
            (self.values[from].known_faces(), self.values[removed].known_faces())
        {
            let mut left = Vec::new();
            pool::without(from, removed, &mut left);
            return self.constant_pool(left);
        }
        let size = Bounds::new(self.size(from).low - self.size(removed).high, self.size(from).high);
        self.make(PoolOp::Without, &[from, removed], Value::pool(self.bounds(from), size, Shape::Opaque))
    }

    pub fn deal(&mut self, count: Id, deck: Id) -> Id {
        let size = Bounds::of(Arith::Min, self.bounds(count), self.size(deck));
        let hand = Value::pool(self.bounds(deck), size, Shape::Opaque);
        self.emit(Op::Deal, &[self.guard, count, deck], hand)
    }

    /// One of a pool's faces, or else any part of it, as it is chosen in a situation.
    pub fn choose(&mut self, site: usize, pool: Id, is_part: bool, situation: &[Id]) -> Id {
        let chosen = match is_part {
            true => Value::pool(self.bounds(pool), Bounds::new(0, self.size(pool).high), Shape::Opaque),
            false => Value::number(self.bounds(pool)),
        };
        self.emit(Op::Choose(site), &[&[self.guard, pool], situation].concat(), chosen)
    }

    /// Rolls a spec whose one query is the pool itself.
    pub fn roll(&mut self, spec: RollSpec, arguments: &[Id]) -> Id {
        let (count, sides) = (arguments[0], self.bounds(arguments[1]));
        let any_sides = Bounds::new(1, DIE_SIDES.into());
        let plain = !spec.listed && spec.reroll.is_none() && spec.explosion.is_none();
        if plain && self.bounds(count).high <= 0 && sides.clamped(any_sides) == sides {
            return self.empty();
        }
        let faces = face_bounds(&spec, sides);
        let dice = self.unchecked(Arith::Max, count, FALSE);
        let mut size = self.bounds(dice);
        let mut shape = Shape::Totals(Totals { count: dice, sum: None, ends: None });
        if spec.explosion.is_some_and(|explosion| !explosion.compound) {
            (size.high, shape) = (POOL_FACES as i64, Shape::Opaque);
        }
        let mut ins: SmallVec<[Id; 6]> = smallvec![self.guard];
        ins.extend_from_slice(arguments);
        self.emit(Op::Roll(Arc::new(spec)), &ins, Value::pool(faces, size, shape))
    }

    fn make(&mut self, op: PoolOp, operands: &[Id], value: Value) -> Id {
        let mut ins: SmallVec<[Id; 4]> = smallvec![self.guard];
        ins.extend_from_slice(operands);
        self.emit(Op::Pool(op), &ins, value)
    }
}

/// What one die can show, given bounds on its sides or its listed faces.
pub fn face_bounds(spec: &RollSpec, sides: Bounds) -> Bounds {
    let faces = if spec.listed { sides } else { Bounds::new(1, sides.high.clamp(1, DIE_SIDES.into())) };
    let compounds = spec.explosion.is_some_and(|explosion| explosion.compound);
    if compounds { faces.times(Bounds::new(1, POOL_FACES as i64)) } else { faces }
}
