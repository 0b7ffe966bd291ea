//! One instruction of a plan.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::dice::{Arith, Query, RollSpec};
use crate::engine::Fault;
use crate::engine::policy::Table;
use crate::source::Span;

/// An SSA value while a plan is built, and a register once it is finished.
pub type Id = usize;

/// The two truths, which are also the numbers 0 and 1.
pub const FALSE: Id = 0;
pub const TRUE: Id = 1;

#[derive(Clone, Debug)]
pub struct Step<'a> {
    pub op: Op,
    pub ins: SmallVec<[Id; 4]>,
    pub outs: SmallVec<[Id; 2]>,
    pub span: &'a Span,
}

/// Each variant's comment lists the step's inputs.
#[derive(Clone, Debug)]
pub enum Op {
    /// The trials in which overflow is a fault, then two numbers.
    Arith(Arith),
    /// A truth, then the number or pool if it holds, and the one if not.
    Select,
    /// A number, which picks among entries that stand for `first` and up.
    LookUp { first: i32, entries: Arc<[i32]> },
    /// The trials that are at fault.
    Fail(Fault),
    /// A guard and a value.
    Tally(usize),
    /// A guard and the operands.
    Pool(PoolOp),
    /// A guard, a pool and the query's arguments.
    Read { query: Arc<Query>, may_overflow: bool },
    /// A guard and the spec's arguments. It gives a value for each query.
    Roll(Arc<RollSpec>),
    /// A guard, a count and a pool.
    Deal,
    /// The trials that go round, then a value for each of its outputs.
    Loop(LoopEdge),
    /// A guard, a pool to choose from, and the situation at the site with this index.
    Choose(usize),
    /// The same, once best play is known.
    Follow(Arc<Table>),
    /// A guard, and two numbers whose product counts toward the aim.
    Gain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolOp {
    /// A number as a pool of one face.
    One,
    Join,
    Range,
    Without,
}

/// Either end of a loop. Both ends have the same outputs: first those that trials carry into a
/// pass, then those that they leave with.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoopEdge {
    pub begins: bool,
    pub carried: usize,
    /// Whether a counter is sure to end it within a few passes.
    pub capped: bool,
    /// The indices of the loop's two ends, once the plan is finished.
    pub begin: usize,
    pub end: usize,
}

impl Step<'_> {
    /// Whether it must run even if nothing reads its outputs.
    pub fn has_effect(&self) -> bool {
        match self.op {
            Op::Arith(_) => self.ins[0] != FALSE,
            Op::Select | Op::LookUp { .. } | Op::Pool(_) | Op::Deal | Op::Follow(_) => false,
            Op::Read { may_overflow, .. } => may_overflow,
            Op::Fail(_) | Op::Tally(_) | Op::Roll(_) | Op::Loop(_) | Op::Choose(_) | Op::Gain => true,
        }
    }

    /// Whether one trial's inputs leave open what follows.
    pub fn forks(&self) -> bool {
        matches!(self.op, Op::Roll(_) | Op::Deal | Op::Loop(_) | Op::Choose(_))
    }
}
