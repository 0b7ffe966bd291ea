//! Loop unrolling. A walk over a list, or over its indices, is written out for each item, so that what is
//! constant in an item stays so.

use std::rc::Rc;

use itertools::Itertools;

use super::loops::Source;
use super::{Lowering, UNSET};
use crate::dice::Total;
use crate::engine::plan::build::Bounds;
use crate::engine::plan::step::{FALSE, Id, TRUE};
use crate::error::Result;
use crate::fault::Fault;
use crate::lang::Kind;
use crate::lang::tree::{self, Action, Each, Expr, Fold, Op, Selector, Stmt, VarId};
use crate::limits::LIST_ITEMS;
use crate::source::Span;

/// How often code may be written out before a range in it is left as a loop.
const COPIES: usize = LIST_ITEMS * LIST_ITEMS;

pub enum Walk {
    /// The value of the `for` name in each pass, or `None` for a list that no trial gets.
    Unrolled(Option<Rc<[Id]>>),
    Loop(Source),
}

impl<'a> Lowering<'a> {
    /// A list is always unrolled. Anything else is if that pays, and it is short and of a fixed length.
    pub(super) fn plan_walk(&mut self, source: &'a Expr, pays: impl FnOnce(usize) -> bool) -> Result<Walk> {
        if source.kind == Kind::List {
            let list = self.expression(source)?;
            return Ok(Walk::Unrolled(self.members(list, &source.span)?));
        }
        let source = self.source(source)?;
        let (faces, Bounds { low, high }) = self.extent(source);
        let length = high as usize;
        if low != high || length > LIST_ITEMS || !pays(length) {
            return Ok(Walk::Loop(source));
        }
        let face = |index: usize| match source {
            Source::Range(..) => self.build.constant((faces.low + index as i64) as i32),
            Source::Pool(pool, _) => {
                let rank = self.build.constant(index as i32 + 1);
                self.build.nth(pool, rank)
            }
        };
        Ok(Walk::Unrolled(Some((0..length).map(face).collect())))
    }

    pub(super) fn has_room_to_unroll(&self) -> bool {
        self.copies < COPIES
    }

    /// Adds a pass for each item, while any trial is left to take it.
    fn each_pass(&mut self, items: &[Id], mut pass: impl FnMut(&mut Self, Id) -> Result<()>) -> Result<()> {
        let copies = self.copies;
        self.copies = copies.saturating_mul(items.len());
        for &item in items {
            if self.build.guard != FALSE {
                pass(self, item)?;
            }
        }
        self.copies = copies;
        Ok(())
    }

    /// To a `break` or a `return`, all the passes are one, which it leaves.
    pub(super) fn unroll_for(&mut self, name: VarId, items: &[Id], body: &'a [Stmt]) -> Result<()> {
        let (entering, before) = (self.build.guard, self.frame.variables.clone());
        let end_scope = |variables: &mut [Id]| {
            let inner = variables.iter_mut().zip(&before).filter(|(_, before)| **before == UNSET);
            inner.for_each(|(variable, _)| *variable = UNSET);
        };
        let outer = self.frame.left.replace(None);
        self.each_pass(items, |this, item| {
            this.spend(before.len() / 16, this.build.span)?;
            this.frame.variables[name] = item;
            this.block(body)?;
            end_scope(&mut this.frame.variables);
            Ok(())
        })?;
        self.leave_pass();
        let mut last = self.end_pass(outer);
        let returned = std::mem::replace(&mut last[self.frame.returned()], FALSE);
        let answer = last[self.frame.returned() + 1];
        end_scope(&mut last);
        (self.build.guard, self.frame.variables) = (entering, last);
        if answer != UNSET {
            let returned = self.build.and(entering, returned);
            self.return_after_loop(returned, answer);
        }
        Ok(())
    }

    /// For each item, whether a comprehension keeps it, and what it then gives.
    fn score_each(&mut self, each: &'a Each, items: &[Id], span: &'a Span) -> Result<Vec<(Id, Id)>> {
        let mut scored = Vec::new();
        self.each_pass(items, |this, item| {
            let (filter, value) = this.score(each, item)?;
            scored.extend((filter != Some(FALSE)).then_some((filter.unwrap_or(TRUE), value)));
            Ok(())
        })?;
        self.build.span = span;
        Ok(scored)
    }

    /// `[e for ...]`, and so `sum(e for ...)` and its like.
    pub(super) fn comprehension(&mut self, each: &'a Each, span: &'a Span) -> Result<Id> {
        let has_room = self.has_room_to_unroll();
        let body = each.filter.iter().chain([&each.value]);
        match self.plan_walk(&each.source, |_| has_room && walks_indices(each.face, &each.source, body))? {
            Walk::Loop(source) => self.score_or_loop(each, source, span),
            Walk::Unrolled(items) => {
                let scored = self.score_each(each, &items.unwrap_or_default(), span)?;
                Ok(self.pool_of(&scored))
            }
        }
    }

    /// The pool of the values that are kept. Its sum is taken from them, and needs no pool to be built.
    fn pool_of(&mut self, scored: &[(Id, Id)]) -> Id {
        let (build, mut terms) = (&mut self.build, Vec::new());
        let none = build.empty();
        let mut faces = Vec::new();
        for &(kept, value) in scored {
            terms.push(build.select(kept, value, FALSE));
            let one = build.one(value);
            faces.push(build.select(kept, one, none));
        }
        let pool = faces.into_iter().tree_reduce(|a, b| build.list(&[a, b])).unwrap_or(none);
        self.terms.insert(pool, terms);
        pool
    }

    pub(super) fn sum(&mut self, pool: Id) -> Id {
        match self.terms.get(&pool) {
            Some(terms) => self.build.add_up(terms),
            None => self.build.total(pool, Total::Sum),
        }
    }

    pub(super) fn fold_list(&mut self, fold: Fold, list: Id, span: &Span) -> Result<Id> {
        let items = self.members(list, span)?.unwrap_or_default();
        if fold == Fold::Count {
            return Ok(self.build.constant(items.len() as i32));
        }
        let pool = self.pool_of(&items.iter().map(|&item| (TRUE, item)).collect_vec());
        Ok(self.fold(fold, pool, Kind::Pool))
    }

    pub(super) fn list_of(&mut self, each: &'a Each, span: &'a Span) -> Result<Option<Id>> {
        let items = match self.plan_walk(&each.source, |_| true)? {
            Walk::Unrolled(Some(items)) => items,
            Walk::Unrolled(None) => return Ok(None),
            Walk::Loop(source) if self.extent(source).1.low > LIST_ITEMS as i64 => {
                self.build.span = span;
                self.build.fail(TRUE, Fault::TooManyItems);
                return Ok(None);
            }
            Walk::Loop(_) => return Err(Fault::UnevenList.at(span, self.job)),
        };
        let scored = self.score_each(each, &items, span)?;
        if scored.iter().any(|&(kept, _)| kept != TRUE) {
            return Err(Fault::UnevenList.at(span, self.job));
        }
        Ok(Some(self.build.bundle(scored.into_iter().map(|(_, value)| value).collect())))
    }

    /// `None` if no trial finds one.
    pub(super) fn first(&mut self, each: &'a Each, span: &'a Span) -> Result<Option<Id>> {
        let has_room = self.has_room_to_unroll();
        let (found, value) = match self.plan_walk(&each.source, |_| has_room)? {
            Walk::Loop(source) => self.search(each, source, span)?,
            Walk::Unrolled(items) => self.search_unrolled(each, &items.unwrap_or_default())?,
        };
        self.build.span = span;
        let missing = self.build.and_not(self.build.guard, found);
        let guard = std::mem::replace(&mut self.build.guard, missing);
        self.build.fail(TRUE, Fault::NoFirst);
        self.build.guard = guard;
        Ok(value)
    }

    fn search_unrolled(&mut self, each: &'a Each, items: &[Id]) -> Result<(Id, Option<Id>)> {
        let (outer, mut scored) = (self.build.guard, Vec::new());
        self.each_pass(items, |this, item| {
            let (filter, value) = this.score(each, item)?;
            let fits = filter.unwrap_or(TRUE);
            scored.extend((fits != FALSE).then_some((fits, value)));
            this.build.guard = this.build.and_not(this.build.guard, fits);
            Ok(())
        })?;
        let build = &mut self.build;
        build.guard = outer;
        // A rule has mostly just counted them, to be sure of one, and then this takes no more steps.
        let count = build.add_up(&scored.iter().map(|&(fits, _)| fits).collect_vec());
        let last = scored.pop().map(|(_, value)| value);
        let value = last
            .map(|last| scored.iter().rfold(last, |later, &(fits, value)| build.select(fits, value, later)));
        Ok((build.less(FALSE, count), value))
    }
}

/// Whether a `for` name stands for the indices of a list: it runs up to a list's count, picks an item, or
/// goes into a call beside a list.
fn walks_indices<'a>(name: VarId, source: &Expr, body: impl IntoIterator<Item = &'a Expr>) -> bool {
    let is_list = |expr: &Expr| expr.kind == Kind::List;
    let picks = |expr: &Expr| match &expr.op {
        Op::Member(_, Selector::Item(index)) => reads(index, name),
        Op::Call(_, arguments) => {
            arguments.iter().any(is_list) && arguments.iter().any(|argument| reads(argument, name))
        }
        _ => false,
    };
    matches!(source.op, Op::Range(..))
        && (source.any_part(&is_list) || body.into_iter().any(|expr| expr.any_part(&picks)))
}

/// The same for statements, which may also set an item.
pub fn loop_walks_indices(name: VarId, source: &Expr, body: &[Stmt]) -> bool {
    let sets = |action: &Action| match action {
        Action::Change(change) => {
            change.path.iter().filter_map(Selector::index).any(|index| reads(index, name))
        }
        _ => false,
    };
    (matches!(source.op, Op::Range(..)) && tree::actions(body).any(sets))
        || walks_indices(name, source, tree::expressions(body))
}

fn reads(expr: &Expr, variable: VarId) -> bool {
    expr.any_part(&|part| matches!(part.op, Op::Var(read) if read == variable))
}
