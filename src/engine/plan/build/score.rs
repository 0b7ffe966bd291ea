//! Turns the steps of a comprehension's body into a [`Score`], and back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Bounds, Builder, Scope, Value};
use crate::dice::{Score, Stage, Term};
use crate::engine::plan::step::{Id, Op, Step};

/// The faces that are worth trying, one by one, to show that a score cannot fail.
const FACES_TRIED: i64 = 2_000;

/// A comprehension's body, while its steps are being added.
pub struct Body {
    pub face: Id,
    source: Id,
    outer: Id,
    /// The trials that get here with a face to score.
    entered: Id,
    scope: Scope,
}

#[derive(Default)]
struct Terms {
    terms: Vec<Term>,
    places: FxHashMap<Id, usize>,
    arguments: Vec<Id>,
}

impl Terms {
    fn add(&mut self, id: Id, term: Term) -> usize {
        self.terms.push(term);
        self.places.insert(id, self.terms.len() - 1);
        self.terms.len() - 1
    }

    fn operand(&mut self, builder: &Builder, body: &Body, id: Id) -> usize {
        if let Some(&place) = self.places.get(&id) {
            return place;
        }
        let known = builder.known_number(id).or((id == body.entered).then_some(1));
        let term = known.map_or(Term::Argument(self.arguments.len()), Term::Const);
        self.arguments.extend(known.is_none().then_some(id));
        self.add(id, term)
    }
}

impl<'a> Builder<'a> {
    pub fn open_body(&mut self, source: Id) -> Body {
        let (outer, has_faces) = (self.guard, self.has_faces(source));
        self.guard = self.and(outer, has_faces);
        let face = self.fresh(Value::number(self.bounds(source)));
        Body { face, source, outer, entered: self.guard, scope: self.open_scope() }
    }

    /// The source with each face scored. If the body rolls, loops or might fail, its steps are
    /// taken back and there is no score.
    pub fn close_body(&mut self, body: Body, filter: Option<Id>, value: Id) -> Option<Id> {
        self.close_scope(&body.scope);
        self.guard = body.outer;
        let steps = needed(self.steps.split_off(body.scope.first_step), filter.into_iter().chain([value]));

        let (mut terms, mut outside, mut may_fail) = (Terms::default(), Vec::new(), false);
        let mut varying = FxHashSet::from_iter([body.face]);
        terms.add(body.face, Term::Face);
        for step in steps {
            if !step.forks() && !step.ins.iter().any(|id| varying.contains(id)) {
                outside.push(step);
                continue;
            }
            may_fail |= step.has_effect();
            let mut operand = |place: usize| terms.operand(self, &body, step.ins[place]);
            let term = match step.op {
                Op::Arith(op) => Term::Arith(op, operand(1), operand(2)),
                Op::Select if !self.is_pool(step.outs[0]) => Term::Select(operand(0), operand(1), operand(2)),
                Op::Fail(_) => Term::Fail(operand(0)),
                _ => return None,
            };
            match step.outs[..] {
                [out] => {
                    varying.insert(out);
                    terms.add(out, term);
                }
                _ => terms.terms.push(term),
            }
        }

        let Bounds { low, high } = self.bounds(value);
        let score = Score {
            filter: filter.map(|filter| terms.operand(self, &body, filter)),
            value: terms.operand(self, &body, value),
            bounds: (low as i32, high as i32),
            arguments: terms.arguments.len(),
            terms: terms.terms,
        };
        let Bounds { low, high } = self.bounds(body.source);
        let can_try = score.arguments == 0 && high - low < FACES_TRIED;
        if may_fail && !(can_try && (low..=high).all(|face| score.is_sound(face as i32))) {
            return None;
        }
        self.steps.extend(outside);
        Some(self.reshape(body.source, Stage::Score(score), &terms.arguments))
    }

    /// Adds a score's steps for one face, and gives the value of each term.
    pub(super) fn replay(&mut self, score: &Score, face: Id, arguments: &[Id]) -> Vec<Id> {
        let mut values: Vec<Id> = Vec::with_capacity(score.terms.len());
        for &term in &score.terms {
            values.push(match term {
                Term::Face | Term::Fail(_) => face,
                Term::Argument(place) => arguments[place],
                Term::Const(number) => self.constant(number),
                Term::Arith(op, a, b) => self.unchecked(op, values[a], values[b]),
                Term::Select(when, a, b) => self.select(values[when], values[a], values[b]),
            });
        }
        values
    }
}

/// The steps that have an effect or lead to these results.
fn needed<'a>(mut steps: Vec<Step<'a>>, results: impl Iterator<Item = Id>) -> Vec<Step<'a>> {
    let mut wanted: FxHashSet<Id> = results.collect();
    steps.reverse();
    steps.retain(|step| {
        let needed = step.has_effect() || step.outs.iter().any(|id| wanted.contains(id));
        if needed {
            wanted.extend(&step.ins);
        }
        needed
    });
    steps.reverse();
    steps
}
