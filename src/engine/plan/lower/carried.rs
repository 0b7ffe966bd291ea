//! What a loop carries from pass to pass. That is each plain variable that it assigns, but of a record or a
//! list only the fields that a pass is seen to change.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Lowering, Rewrites, UNSET};
use crate::dice::Total;
use crate::engine::plan::build::{Aggregate, Bounds, Loop, Shape, Value};
use crate::engine::plan::step::{FALSE, Id};
use crate::error::Result;
use crate::fault::Fault;
use crate::lang::Kind;
use crate::lang::layout::Layout;
use crate::lang::tree::{self, Binary, Expr, Fold, Function, Op, Stmt, Unary, VarId};
use crate::source::Span;

/// A plain variable, or a plain value inside an aggregate one.
pub struct Carried {
    pub variable: VarId,
    path: Vec<usize>,
    kind: Kind,
    /// A pool that is only ever summed is carried as its sum, so that its dice can be tabulated.
    as_sum: bool,
    pub first: Id,
    pub id: Id,
    /// A parameter may have turned off all that assigns it.
    pub changes: bool,
}

/// The path to a field in all the items of a list at once, such as every `hp`. `None` is any item.
pub struct Field {
    path: Vec<Option<usize>>,
    kind: Kind,
}

/// For each carried pool, the bounds that it is taken to keep to, and how often they have been widened.
pub type Guesses = FxHashMap<(VarId, Vec<usize>), (Value, usize)>;

/// After this many widenings, a pool is taken to be of any size, and after one more to have any faces.
const WIDENINGS: usize = 4;

fn any_pool() -> Value {
    Value::pool(Bounds::ANY, Bounds::ANY_SIZE, Shape::Opaque)
}

impl<'a> Lowering<'a> {
    /// All that is known of a carried value as a pass begins.
    pub(super) fn guess(&mut self, carried: &Carried, guesses: &mut Guesses) -> Value {
        if !carried.kind.is_pool() || carried.as_sum {
            return Value::number(if carried.kind == Kind::Truth { Bounds::TRUTH } else { Bounds::ANY });
        }
        self.could_rewrite = true;
        if self.rewrites != Rewrites::FoldsAndPools || !self.build.is_pool(carried.first) {
            return any_pool();
        }
        let (faces, size) = (self.build.bounds(carried.first), self.build.size(carried.first));
        let guess = guesses.entry((carried.variable, carried.path.clone()));
        guess.or_insert((Value::pool(faces, size, Shape::Opaque), 0)).0.clone()
    }

    /// Makes the guess at a pool hold what a pass leaves in it. Gives whether it did not.
    pub(super) fn widen(&self, carried: &Carried, next: Id, guesses: &mut Guesses) -> bool {
        let Some((guess, widenings)) = guesses.get_mut(&(carried.variable, carried.path.clone())) else {
            return false;
        };
        let extent = |value: &Value| (value.bounds, value.pool.as_ref().map(|pool| pool.size));
        let (faces, size) = extent(&guess.either(&self.build.values[next], Shape::Opaque));
        if (faces, size) == extent(guess) {
            return false;
        }
        *widenings += 1;
        *guess = match size {
            // A pool that shrinks is likely to go on doing so.
            Some(size) if *widenings <= WIDENINGS => {
                let low = if size.low < self.build.size(carried.first).low { 0 } else { size.low };
                Value::pool(faces, Bounds::new(low, size.high), Shape::Opaque)
            }
            Some(_) if *widenings == WIDENINGS + 1 => Value::pool(faces, Bounds::ANY_SIZE, Shape::Opaque),
            _ => any_pool(),
        };
        true
    }

    pub(super) fn carried_by(&mut self, body: &'a [Stmt]) -> Vec<Carried> {
        let plain = |variable, path, kind, first, as_sum| Carried {
            variable,
            path,
            kind,
            as_sum,
            first,
            id: UNSET,
            changes: true,
        };
        let mut carried = Vec::new();
        for variable in tree::assigned(body).sorted_unstable().dedup() {
            let (now, function) = (self.frame.variables[variable], self.frame.function);
            let kind = function.variables[variable].layout.kind();
            if now != UNSET && !kind.is_aggregate() {
                let as_sum = self.build.values[now].pool.as_ref().is_some_and(|pool| pool.sum.fits())
                    && self.frame.only_summed.get_or_insert_with(|| only_summed(function))[variable];
                let first = if as_sum { self.build.total(now, Total::Sum) } else { now };
                carried.push(plain(variable, Vec::new(), kind, first, as_sum));
            } else if now != UNSET {
                for field in self.changing.get(&(body.as_ptr(), variable)).into_iter().flatten() {
                    self.each_place(now, &field.path, &mut Vec::new(), &mut |path, first| {
                        carried.push(plain(variable, path.to_vec(), field.kind, first, false));
                    });
                }
            }
        }
        carried
    }

    fn each_place(
        &self,
        value: Id,
        field: &[Option<usize>],
        path: &mut Vec<usize>,
        visit: &mut impl FnMut(&[usize], Id),
    ) {
        let Some((step, rest)) = field.split_first() else { return visit(path, value) };
        for (index, &member) in self.build.members(value).unwrap_or_default().iter().enumerate() {
            if step.is_none_or(|field| field == index) {
                path.push(index);
                self.each_place(member, rest, path, visit);
                path.pop();
            }
        }
    }

    /// What is carried of these variables.
    pub(super) fn load(&mut self, carried: &Carried, variables: &[Id]) -> Id {
        let value = self.build.member_at(variables[carried.variable], &carried.path).unwrap_or(carried.first);
        if carried.as_sum { self.build.total(value, Total::Sum) } else { value }
    }

    pub(super) fn store(&mut self, carried: &Carried) {
        let value = if carried.as_sum { self.build.one(carried.id) } else { carried.id };
        let variable = &mut self.frame.variables[carried.variable];
        *variable = self.build.with_member(*variable, &carried.path, value);
    }

    /// Notes the fields that differ after a pass. Gives whether any was not known to.
    pub(super) fn note_changes(&mut self, body: &[Stmt], pass: [&[Id]; 2], span: &Span) -> Result<bool> {
        let (function, mut is_news) = (self.frame.function, false);
        for (variable, declared) in function.variables.iter().enumerate() {
            let [before, after] = pass.map(|variables| variables[variable]);
            if declared.layout.kind().is_aggregate() && before != UNSET {
                let mut fields = self.changing.remove(&(body.as_ptr(), variable)).unwrap_or_default();
                let known = fields.len();
                self.compare([before, after], &declared.layout, &mut Vec::new(), &mut fields)
                    .ok_or_else(|| Fault::UnevenList.at(span, self.job))?;
                is_news |= fields.len() > known;
                self.changing.insert((body.as_ptr(), variable), fields);
            }
        }
        Ok(is_news)
    }

    /// Adds the fields in which two values differ. `None` if the length of a list may.
    fn compare(
        &self,
        values: [Id; 2],
        layout: &Layout,
        path: &mut Vec<Option<usize>>,
        fields: &mut Vec<Field>,
    ) -> Option<()> {
        match values.map(|value| self.build.aggregate(value)) {
            _ if values[0] == values[1] => {}
            [Some(Aggregate::Unreached), _] | [_, Some(Aggregate::Unreached)] => {}
            [Some(Aggregate::Members(a)), Some(Aggregate::Members(b))] if a.len() == b.len() => {
                for (index, (&a, &b)) in a.iter().zip(&*b).enumerate() {
                    path.push((layout.kind() == Kind::Record).then_some(index));
                    self.compare([a, b], layout.member(index), path, fields)?;
                    path.pop();
                }
            }
            [None, None] if fields.iter().any(|field| field.path == *path) => {}
            [None, None] => fields.push(Field { path: path.clone(), kind: layout.kind() }),
            _ => return None,
        }
        Some(())
    }

    /// For use after the loop: `first` in the trials that never enter it, and `last` in the rest.
    pub(super) fn result(&mut self, open: &mut Loop, first: Id, last: Id) -> Id {
        let value = self.build.values[first].either(&self.build.values[last], Shape::Opaque);
        self.build.leave_with(open, first, last, value)
    }

    /// The same for a value of any kind, which only the trials that enter will read.
    pub(super) fn take_out(&mut self, open: &mut Loop, value: Id) -> Id {
        match self.build.aggregate(value) {
            Some(Aggregate::Members(members)) => {
                let out = |&member: &Id| match self.build.values[member].constant {
                    true => member,
                    false => self.take_out(open, member),
                };
                let members = members.iter().map(out).collect();
                self.build.bundle(members)
            }
            Some(_) => value,
            None => {
                let none = if self.build.is_pool(value) { self.build.empty() } else { FALSE };
                self.result(open, none, value)
            }
        }
    }
}

/// The variables that can have only one code where a condition holds, as in `result == "unfinished" and not lost`.
pub fn settled_by(condition: &Expr) -> Vec<(VarId, i32)> {
    let (mut settled, mut pending) = (Vec::new(), vec![condition]);
    while let Some(expr) = pending.pop() {
        match &expr.op {
            Op::And(a, b) => pending.extend([&**a, b]),
            Op::Var(variable) if expr.kind == Kind::Truth => settled.push((*variable, 1)),
            Op::Unary(Unary::Not, a) if let Op::Var(variable) = a.op => settled.push((variable, 0)),
            Op::Binary(Binary::Equal, a, b) if let (Op::Var(variable), Op::Const(code)) = (&a.op, &b.op) => {
                settled.push((*variable, *code))
            }
            _ => {}
        }
    }
    settled
}

/// For each variable, whether nothing but its sum is ever read.
fn only_summed(function: &Function) -> Vec<bool> {
    let mut only_summed = vec![true; function.variables.len()];
    let mut pending = Vec::from_iter(tree::expressions(&function.body));
    while let Some(expr) = pending.pop() {
        match &expr.op {
            Op::Fold(Fold::Sum, pool) if matches!(pool.op, Op::Var(_)) => {}
            Op::Var(variable) => only_summed[*variable] = false,
            op => pending.extend(op.operands()),
        }
    }
    only_summed
}
