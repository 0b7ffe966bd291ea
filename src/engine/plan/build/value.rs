//! What is known of a value before any trial is played.
//!
//! Bounds hold in the trials that reach the value. In the others it may be anything, but a truth
//! is 0 or 1 in all, so that guards can be trusted.

use crate::dice::{Arith, Stage};
use crate::engine::plan::Id;
use crate::limits::POOL_FACES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ANY: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    pub const TRUTH: Self = Self::new(0, 1);
    pub const ANY_SIZE: Self = Self::new(0, POOL_FACES as i64);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn only(value: impl Into<i64>) -> Self {
        let value = value.into();
        Self::new(value, value)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn clamped(self, to: Self) -> Self {
        Self::new(self.low.clamp(to.low, to.high), self.high.clamp(to.low, to.high))
    }

    pub fn fits(self) -> bool {
        self.clamped(Self::ANY) == self
    }

    /// Both ends, unless one is near the limit of a number, as those of a value that a loop changes are.
    pub fn finite(self) -> Option<(i32, i32)> {
        let bounded = self.low == self.high || self.low.abs().max(self.high.abs()) < 1 << 24;
        bounded.then_some((self.low as i32, self.high as i32))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low.saturating_add(other.low), self.high.saturating_add(other.high))
    }

    pub fn times(self, other: Self) -> Self {
        Self::of(Arith::Multiply, self, other)
    }

    /// Bounds on the true result, which may not fit a number.
    pub fn of(op: Arith, a: Self, b: Self) -> Self {
        let apart = a.high < b.low || b.high < a.low;
        match op {
            _ if a.low == a.high && b.low == b.high => Self::only(op.apply(a.low as i32, b.low as i32)),
            Arith::Equal | Arith::NotEqual if apart => Self::only(op == Arith::NotEqual),
            Arith::Equal | Arith::NotEqual => Self::TRUTH,
            Arith::Remainder => Self::new((b.low + 1).min(0), (b.high - 1).max(0)),
            Arith::Divide | Arith::DivideUp if b.low <= 0 && b.high >= 0 => {
                let most = a.low.abs().max(a.high.abs());
                Self::new(-most, most)
            }
            // These only rise or only fall with each operand.
            Arith::Add
            | Arith::Subtract
            | Arith::Multiply
            | Arith::Divide
            | Arith::DivideUp
            | Arith::ShiftRight
            | Arith::Min
            | Arith::Max
            | Arith::Less
            | Arith::AtMost
            | Arith::And
            | Arith::Or
            | Arith::AndNot => {
                let corner = |a: i64, b: i64| Self::only(op.apply(a as i32, b as i32));
                let side = |a| corner(a, b.low).hull(corner(a, b.high));
                side(a.low).hull(side(a.high))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Value {
    /// Of the number, or of each face.
    pub bounds: Bounds,
    /// Whether it is a constant, which no step makes.
    pub constant: bool,
    pub form: Form,
    pub pool: Option<Box<Pool>>,
}

/// How a number was made, so that a later step can be simplified.
#[derive(Clone, Copy, Debug, Default)]
pub enum Form {
    #[default]
    Opaque,
    /// Another number plus a constant.
    Offset(Id, i32),
    Select(Id, Id, Id),
    /// No more than another number falls short of a constant by, if it does.
    Shortfall(Id, i32),
    /// No number at all, but the builder's record or list at this index.
    Aggregate(usize),
}

#[derive(Clone, Debug)]
pub struct Pool {
    pub size: Bounds,
    pub sum: Bounds,
    pub shape: Shape,
}

/// How a pool was made, where that lets it be read without being built.
#[derive(Clone, Debug)]
pub enum Shape {
    Opaque,
    Const(Vec<i32>),
    One(Id),
    Join(Id, Id),
    Select(Id, Id, Id),
    /// Another pool after these stages, with their arguments.
    View(Id, Vec<Stage>, Vec<Id>),
    Totals(Totals),
}

/// Totals that are already worked out. The highest and lowest face mean nothing if the pool is empty.
#[derive(Clone, Copy, Debug)]
pub struct Totals {
    pub count: Id,
    pub sum: Option<Id>,
    pub ends: Option<(Id, Id)>,
}

impl Value {
    pub fn number(bounds: Bounds) -> Self {
        Self { bounds: bounds.clamped(Bounds::ANY), constant: false, form: Form::Opaque, pool: None }
    }

    pub fn pool(faces: Bounds, size: Bounds, shape: Shape) -> Self {
        let (faces, size) = (faces.clamped(Bounds::ANY), size.clamped(Bounds::ANY_SIZE));
        let constant = matches!(shape, Shape::Const(_));
        Self {
            constant,
            pool: Some(Box::new(Pool { size, sum: faces.times(size), shape })),
            ..Self::number(faces)
        }
    }

    pub fn with_sum(mut self, sum: Bounds) -> Self {
        if let Some(pool) = &mut self.pool {
            pool.sum = sum;
        }
        self
    }

    /// A value that is this one in some trials and the other in the rest.
    pub fn either(&self, other: &Self, shape: Shape) -> Self {
        match (&self.pool, &other.pool) {
            (Some(a), Some(b)) => {
                Self::pool(self.faces_with(other), a.size.hull(b.size), shape).with_sum(a.sum.hull(b.sum))
            }
            _ => Self::number(self.bounds.hull(other.bounds)),
        }
    }

    /// Bounds on the faces of two pools.
    pub fn faces_with(&self, other: &Self) -> Bounds {
        match (self.most_faces(), other.most_faces()) {
            (0, _) => other.bounds,
            (_, 0) => self.bounds,
            _ => self.bounds.hull(other.bounds),
        }
    }

    pub fn most_faces(&self) -> usize {
        self.pool.as_ref().map_or(0, |pool| pool.size.high as usize)
    }

    pub fn known_faces(&self) -> Option<&[i32]> {
        match &self.pool.as_ref()?.shape {
            Shape::Const(faces) => Some(faces),
            _ => None,
        }
    }
}
