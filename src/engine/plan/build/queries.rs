//! Queries on pools. A query is pushed down to the rolls that a pool was made from, where it can be, so
//! that the pool is never built and the rolls can be drawn from tables.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::groups::Group;
use super::{Bounds, Builder, Key, Shape, Totals, Value};
use crate::dice::{Arith, Query, Score, ScoreOp, Stage, Total, pool};
use crate::engine::Fault;
use crate::engine::plan::step::{FALSE, Id, Op, TRUE};
use crate::lang::tree::Keep;

/// How far a query is pushed down, and how many stages it may gather on the way.
const DEPTH: usize = 64;
const STAGES: usize = 8;
/// The score ops that one plan may copy while pushing queries down.
const SCORE_OPS: usize = 50_000;
/// The different faces of a constant pool that are worth scoring one by one.
const SCORED_APART: usize = 24;

impl Builder<'_> {
    /// A pool after one more stage.
    pub fn reshape(&mut self, pool: Id, stage: Stage, arguments: &[Id]) -> Id {
        self.read(pool, Query { stages: vec![stage], total: None }, arguments, DEPTH)
    }

    pub fn total(&mut self, pool: Id, total: Total) -> Id {
        self.read(pool, Query { stages: Vec::new(), total: Some(total) }, &[], DEPTH)
    }

    /// The highest face, which means nothing if the pool is empty.
    pub fn highest(&mut self, pool: Id) -> Id {
        self.total(pool, Total::Max(self.bounds(pool).low as i32))
    }

    pub fn lowest(&mut self, pool: Id) -> Id {
        self.total(pool, Total::Min(self.bounds(pool).high as i32))
    }

    pub fn has_faces(&mut self, pool: Id) -> Id {
        let count = self.total(pool, Total::Count);
        self.less(FALSE, count)
    }

    pub fn nth(&mut self, pool: Id, rank: Id) -> Id {
        let count = self.total(pool, Total::Count);
        let (before, after) = (self.less(rank, TRUE), self.less(count, rank));
        let outside = self.or(before, after);
        self.fail(outside, Fault::NoSuchDie);
        let kept = self.reshape(pool, Stage::Keep(Keep::Highest), &[rank]);
        self.lowest(kept)
    }

    pub fn contains(&mut self, pool: Id, face: Id) -> Id {
        let score = Score::equal_to(ScoreOp::Argument(0));
        let query = Query { stages: vec![Stage::Score(score)], total: Some(Total::Max(0)) };
        let found = self.read(pool, query, &[face], DEPTH);
        self.less(FALSE, found)
    }

    fn read(&mut self, source: Id, mut query: Query, arguments: &[Id], depth: usize) -> Id {
        if let Shape::View(viewed, stages, earlier) = &self.pool(source).shape
            && stages.len() + query.stages.len() <= STAGES
        {
            query.stages.splice(..0, stages.iter().cloned());
            return self.read(*viewed, query, &[earlier, arguments].concat(), depth);
        }
        let (value, may_overflow) = self.infer(source, &query, arguments);
        let bounds = value.bounds;
        if query.total.is_some() && bounds.low == bounds.high && !may_overflow {
            return self.constant(bounds.low as i32);
        }
        if !may_overflow && let Some(id) = self.fold_constant(source, &query, arguments) {
            return id;
        }
        let mut ins: SmallVec<[Id; 4]> = smallvec![self.guard, source];
        ins.extend_from_slice(arguments);
        let query = Arc::new(query);
        self.memoized(Key::Read(Arc::clone(&query), ins.clone()), |this| {
            this.ops_copied += query.work();
            let passed = (!may_overflow && depth > 0 && this.ops_copied < SCORE_OPS)
                .then(|| this.push_down(source, &query, arguments, depth - 1));
            passed.flatten().unwrap_or_else(|| this.emit(Op::Read { query, may_overflow }, &ins, value))
        })
    }

    /// What is known of a query's value, and whether it may overflow.
    fn infer(&self, source: Id, query: &Query, arguments: &[Id]) -> (Value, bool) {
        let (mut faces, mut size, mut sum) = (self.bounds(source), self.size(source), self.pool(source).sum);
        let mut rest = arguments;
        for stage in &query.stages {
            match stage {
                Stage::Keep(keep) => {
                    let count = self.bounds(rest[0]).clamped(Bounds::ANY_SIZE);
                    size = match keep {
                        Keep::Highest | Keep::Lowest => Bounds::of(Arith::Min, size, count),
                        _ => Bounds::of(Arith::Subtract, size, count).clamped(Bounds::ANY_SIZE),
                    };
                }
                Stage::Sets => (faces, size.low) = (Bounds::new(1, size.high.max(1)), size.low.min(1)),
                Stage::Score(score) => {
                    faces = Bounds::new(score.bounds.0.into(), score.bounds.1.into());
                    size.low *= i64::from(score.filter.is_none());
                }
            }
            rest = &rest[stage.arguments()..];
            sum = faces.times(size);
        }
        let bounds = match query.total {
            None => {
                let shape = Shape::View(source, query.stages.clone(), arguments.to_vec());
                return (Value::pool(faces, size, shape), false);
            }
            Some(Total::Sum) => sum,
            Some(Total::Count) => size,
            Some(Total::Max(empty) | Total::Min(empty)) if size.high == 0 => Bounds::only(empty),
            Some(Total::Max(empty) | Total::Min(empty)) if size.low == 0 => faces.hull(Bounds::only(empty)),
            Some(_) => faces,
        };
        (Value::number(bounds), !bounds.fits())
    }

    /// A query's value, if the pool and the arguments are constants.
    fn fold_constant(&mut self, source: Id, query: &Query, arguments: &[Id]) -> Option<Id> {
        let faces = self.values[source].known_faces()?;
        let arguments: Vec<i32> = arguments.iter().map(|&id| self.known_number(id)).collect::<Option<_>>()?;
        let faces = query.reshape(faces, &arguments, &mut Vec::new()).to_vec();
        Some(match query.total {
            Some(total) => self.constant(total.of(&faces) as i32),
            None => self.constant_pool(faces),
        })
    }

    /// A total from the parts that its pool was made of.
    fn push_down(&mut self, source: Id, query: &Query, arguments: &[Id], depth: usize) -> Option<Id> {
        let (total, scores) = (query.total?, (&query.stages[..], arguments));
        let by_face = query.stages.iter().all(|stage| matches!(stage, Stage::Score(_)));
        let read_both = |this: &mut Self, parts: [Id; 2]| {
            let may_overflow = parts.iter().any(|&part| this.infer(part, query, arguments).1);
            (!may_overflow).then(|| parts.map(|part| this.read(part, query.clone(), arguments, depth)))
        };
        match self.pool(source).shape {
            Shape::Select(when, a, b) => read_both(self, [a, b]).map(|[a, b]| self.select(when, a, b)),
            Shape::Join(a, b) if by_face => read_both(self, [a, b]).map(|[a, b]| self.combine(total, a, b)),
            Shape::One(face) if by_face => {
                Some(self.total_of_groups(vec![Group { face, count: TRUE }], scores, total))
            }
            Shape::Const(ref faces) if by_face && pool::groups(faces).count() <= SCORED_APART => {
                let groups: Vec<_> = pool::groups(faces).collect();
                let group =
                    |(face, count)| Group { face: self.constant(face), count: self.constant(count as i32) };
                let groups = groups.into_iter().map(group).collect();
                Some(self.total_of_groups(groups, scores, total))
            }
            Shape::Totals(totals) if query.stages.is_empty() => self.known_total(totals, total),
            _ => None,
        }
    }

    fn known_total(&mut self, totals: Totals, total: Total) -> Option<Id> {
        let end = match total {
            Total::Count => return Some(totals.count),
            Total::Sum => return totals.sum,
            Total::Max(_) => totals.ends?.0,
            Total::Min(_) => totals.ends?.1,
        };
        let (is_empty, none) = (self.is_zero(totals.count), self.constant(total.of_none()));
        Some(self.select(is_empty, none, end))
    }

    pub fn combine(&mut self, total: Total, a: Id, b: Id) -> Id {
        let op = match total {
            Total::Sum | Total::Count => Arith::Add,
            Total::Max(_) => Arith::Max,
            Total::Min(_) => Arith::Min,
        };
        self.unchecked(op, a, b)
    }
}
