//! Builds a plan in SSA form, with constant folding and common subexpression elimination.

mod aggregates;
mod groups;
mod loops;
mod numbers;
mod pools;
mod queries;
mod scalars;
mod score;
mod value;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub use aggregates::Aggregate;
pub use loops::Loop;
pub use scalars::{HasTable, has_slow_steps, replace_pools};
pub use value::{Bounds, Shape, Totals, Value};

use self::aggregates::Put;
use self::value::Form;
use super::step::{FALSE, Id, Op, Step, TRUE};
use crate::dice::{Arith, Query};
use crate::engine::Fault;
use crate::source::Span;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Arith(Arith, [Id; 3]),
    Select([Id; 3]),
    Read(Arc<Query>, SmallVec<[Id; 4]>),
}

pub struct Builder<'a> {
    pub steps: Vec<Step<'a>>,
    pub values: Vec<Value>,
    /// The trials that reach the code being added.
    pub guard: Id,
    pub span: &'a Span,
    /// Faces held in constant pools and members in aggregates, which count toward a rule's length.
    pub faces_held: usize,
    ops_copied: usize,
    aggregates: Vec<Aggregate>,
    puts: FxHashMap<Id, Put>,
    constants: FxHashMap<i32, Id>,
    known: FxHashMap<Key, Id>,
    /// The keys of `known` that were added inside the open scopes, in order.
    scoped: Vec<Key>,
    scopes: usize,
}

/// A run of steps whose values cannot be reused after it.
pub struct Scope {
    first_step: usize,
    first_key: usize,
}

impl<'a> Builder<'a> {
    pub fn new(span: &'a Span) -> Self {
        let mut builder = Self {
            steps: Vec::with_capacity(64),
            values: Vec::with_capacity(128),
            guard: TRUE,
            span,
            faces_held: 0,
            ops_copied: 0,
            aggregates: Vec::new(),
            puts: FxHashMap::default(),
            constants: FxHashMap::with_capacity_and_hasher(48, Default::default()),
            known: FxHashMap::with_capacity_and_hasher(48, Default::default()),
            scoped: Vec::new(),
            scopes: 0,
        };
        assert_eq!([builder.constant(0), builder.constant(1)], [FALSE, TRUE]);
        builder
    }

    /// Starts a new list of steps over these values. How they were made is forgotten, as those steps may be gone.
    fn resume(mut values: Vec<Value>, span: &'a Span) -> Self {
        values.iter_mut().for_each(|value| value.form = Form::Opaque);
        Self { values, ..Self::new(span) }
    }

    pub fn constant(&mut self, number: i32) -> Id {
        *self.constants.entry(number).or_insert_with(|| {
            self.values.push(Value { constant: true, ..Value::number(Bounds::only(number)) });
            self.values.len() - 1
        })
    }

    pub fn known_number(&self, id: Id) -> Option<i32> {
        let value = &self.values[id];
        (value.constant && value.pool.is_none()).then_some(value.bounds.low as i32)
    }

    pub fn bounds(&self, id: Id) -> Bounds {
        self.values[id].bounds
    }

    pub fn is_pool(&self, id: Id) -> bool {
        self.values[id].pool.is_some()
    }

    /// Faults the trials that get here, if a truth holds.
    pub fn fail(&mut self, when: Id, fault: Fault) {
        let when = self.and(self.guard, when);
        if when != FALSE {
            self.effect(Op::Fail(fault), &[when]);
        }
    }

    /// Adds a step that gives no value.
    pub fn effect(&mut self, op: Op, ins: &[Id]) {
        self.steps.push(Step { op, ins: ins.into(), outs: smallvec![], span: self.span });
    }

    fn fresh(&mut self, value: Value) -> Id {
        self.values.push(value);
        self.values.len() - 1
    }

    fn emit(&mut self, op: Op, ins: &[Id], value: Value) -> Id {
        let out = self.fresh(value);
        self.steps.push(Step { op, ins: ins.into(), outs: smallvec![out], span: self.span });
        out
    }

    /// The value made for this key before, or else a new one.
    fn memoized(&mut self, key: Key, make: impl FnOnce(&mut Self) -> Id) -> Id {
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let id = make(self);
        if self.scopes > 0 {
            self.scoped.push(key.clone());
        }
        self.known.insert(key, id);
        id
    }

    fn open_scope(&mut self) -> Scope {
        self.scopes += 1;
        Scope { first_step: self.steps.len(), first_key: self.scoped.len() }
    }

    fn close_scope(&mut self, scope: &Scope) {
        self.scopes -= 1;
        for key in self.scoped.drain(scope.first_key..) {
            self.known.remove(&key);
        }
    }
}
