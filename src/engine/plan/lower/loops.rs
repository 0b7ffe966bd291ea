//! `while`, `for` and comprehensions.

use super::carried::{Guesses, settled_by};
use super::unroll::{Walk, loop_walks_indices};
use super::{Lowering, Rewrites, UNSET};
use crate::dice::{Arith, Stage, Total};
use crate::engine::plan::build::{Bounds, Loop, Shape, Totals, Value};
use crate::engine::plan::step::{FALSE, Id, TRUE};
use crate::error::Result;
use crate::lang::tree::{self, Each, Expr, Keep, Op, Stmt, VarId};
use crate::source::Span;

const FEW_PASSES: usize = 6;

/// What a `for` walks.
#[derive(Clone, Copy)]
pub enum Source {
    Range(Id, Id),
    /// With how many faces it has.
    Pool(Id, Id),
}

impl<'a> Lowering<'a> {
    pub(super) fn repeat_while(
        &mut self,
        condition: &'a Expr,
        body: &'a [Stmt],
        span: &'a Span,
    ) -> Result<()> {
        let enters = self.expression(condition)?;
        self.repeat(enters, &settled_by(condition), body, span, |this, _| {
            this.block(body)?;
            this.expression(condition)
        })
    }

    pub(super) fn repeat_for(
        &mut self,
        name: VarId,
        source: &'a Expr,
        body: &'a [Stmt],
        span: &'a Span,
    ) -> Result<()> {
        let has_room = self.has_room_to_unroll();
        let is_outer_pool = |variable: VarId| {
            let value = self.frame.variables[variable];
            value != UNSET && self.build.is_pool(value)
        };
        let changes_pool = matches!(source.op, Op::Range(..)) && tree::assigned(body).any(is_outer_pool);
        let unrolls = changes_pool && self.rewrites == Rewrites::FoldsAndPools;
        let pays =
            |passes| has_room && (unrolls && passes <= FEW_PASSES || loop_walks_indices(name, source, body));
        let source = match self.plan_walk(source, pays)? {
            Walk::Unrolled(items) => return self.unroll_for(name, &items.unwrap_or_default(), body),
            Walk::Loop(source) => source,
        };
        self.could_rewrite |= changes_pool;
        if let Source::Pool(pool, _) = source
            && self.build.size(pool).high > 0
            && let Some(totals) = self.gathered_by(body)
        {
            self.could_rewrite = true;
            if self.rewrites != Rewrites::None && self.fold_for((name, pool, body), &totals, span)? {
                return Ok(());
            }
        }
        let enters = self.has_faces(source);
        self.repeat(enters, &[], body, span, |this, open| {
            let (face, more) = this.walk(open, source);
            this.frame.variables[name] = face;
            this.block(body)?;
            Ok(more)
        })
    }

    /// `pass` adds one pass, and gives the truth that another follows. Some variables may be `settled`, with
    /// the same code as each pass begins.
    fn repeat(
        &mut self,
        enters: Id,
        settled: &[(VarId, i32)],
        body: &'a [Stmt],
        span: &'a Span,
        pass: impl Fn(&mut Self, &mut Loop) -> Result<Id>,
    ) -> Result<()> {
        if enters == FALSE {
            return Ok(());
        }
        let before = self.frame.variables.clone();
        let mut guesses = Guesses::default();
        // Each field is taken to stay as it is, and each pool within its bounds. When a pass shows otherwise, the
        // loop is added afresh.
        let (mut open, mut carried, again, last) = loop {
            self.build.span = span;
            let mut carried = self.carried_by(body);
            let mut open = self.build.open_loop(enters);
            for each in &mut carried {
                each.id = match settled.iter().find(|&&(variable, _)| variable == each.variable) {
                    Some(&(_, code)) => self.build.constant(code),
                    None => {
                        let value = self.guess(each, &mut guesses);
                        self.build.carry(&mut open, each.first, value)
                    }
                };
                self.store(each);
            }

            let (first, outer) = (self.frame.variables.clone(), self.frame.left.replace(None));
            let more = pass(self, &mut open)?;
            let again = self.build.and(self.build.guard, more);
            self.build.span = span;
            let going_on = self.frame.variables.clone();
            let mut has_outgrown = false;
            for each in &mut carried {
                let next = self.load(each, &going_on);
                has_outgrown |= self.widen(each, next, &mut guesses);
                each.changes = next != each.id;
                if self.build.known_number(each.id).is_none() {
                    open.pass_on(each.id, next);
                }
            }
            self.leave_pass();
            let last = self.end_pass(outer);
            if !self.note_changes(body, [&first, &last], span)? && !has_outgrown {
                break (open, carried, again, last);
            }
            self.build.abandon_loop(open);
            self.frame.variables.clone_from(&before);
        };

        self.build.guard = TRUE;
        for each in &mut carried {
            let last = self.load(each, &last);
            let stays = !each.changes && last == each.id;
            each.id = if stays { each.first } else { self.result(&mut open, each.first, last) };
        }
        let [returned, answer] = [0, 1].map(|offset| last[self.frame.returned() + offset]);
        let returning = (answer != UNSET)
            .then(|| (self.result(&mut open, FALSE, returned), self.take_out(&mut open, answer)));
        self.build.close_loop(open, again);

        self.frame.variables = before;
        carried.iter().for_each(|each| self.store(each));
        if let Some((returned, answer)) = returning {
            self.return_after_loop(returned, answer);
        }
        Ok(())
    }

    /// `first(...)` as a loop: whether it finds one, and what that gives.
    pub(super) fn search(
        &mut self,
        each: &'a Each,
        source: Source,
        span: &'a Span,
    ) -> Result<(Id, Option<Id>)> {
        self.build.span = span;
        let enters = self.has_faces(source);
        if enters == FALSE {
            return Ok((FALSE, None));
        }
        let mut open = self.build.open_loop(enters);
        let (face, more) = self.walk(&mut open, source);
        let (filter, value) = self.score(each, face)?;
        let fits = filter.unwrap_or(TRUE);
        let again = self.build.and_not(more, fits);
        let found = (self.result(&mut open, FALSE, fits), Some(self.take_out(&mut open, value)));
        self.build.close_loop(open, again);
        Ok(found)
    }

    pub(super) fn source(&mut self, source: &'a Expr) -> Result<Source> {
        Ok(match &source.op {
            Op::Range(low, high) => Source::Range(self.expression(low)?, self.expression(high)?),
            _ => {
                let pool = self.expression(source)?;
                Source::Pool(pool, self.build.total(pool, Total::Count))
            }
        })
    }

    fn has_faces(&mut self, source: Source) -> Id {
        match source {
            Source::Range(low, high) => self.build.unchecked(Arith::AtMost, low, high),
            Source::Pool(_, count) => self.build.less(FALSE, count),
        }
    }

    /// Bounds on a source's faces, and on how many there are.
    pub(super) fn extent(&self, source: Source) -> (Bounds, Bounds) {
        match source {
            Source::Range(low, high) => self.build.range_bounds(low, high),
            Source::Pool(pool, _) => (self.build.bounds(pool), self.build.size(pool)),
        }
    }

    /// This pass's face, and whether another follows.
    fn walk(&mut self, open: &mut Loop, source: Source) -> (Id, Id) {
        let (faces, size) = self.extent(source);
        let build = &mut self.build;
        match source {
            Source::Range(low, high) => {
                let face = build.carry(open, low, Value::number(faces));
                open.pass_on(face, build.unchecked(Arith::Add, face, TRUE));
                (face, build.less(face, high))
            }
            // Carrying only what is left lets the exact engine merge rows that began differently.
            Source::Pool(pool, count) => {
                let left =
                    build.carry(open, pool, Value::pool(faces, Bounds::new(1, size.high), Shape::Opaque));
                let rest = build.reshape(left, Stage::Keep(Keep::DropHighest), &[TRUE]);
                open.pass_on(left, rest);
                let count = build.carry(open, count, Value::number(Bounds::new(1, size.high)));
                open.pass_on(count, build.unchecked(Arith::Subtract, count, TRUE));
                (build.highest(left), build.less(TRUE, count))
            }
        }
    }

    /// A comprehension as a score of each face if it can be one, and else as a loop.
    pub(super) fn score_or_loop(&mut self, each: &'a Each, source: Source, span: &'a Span) -> Result<Id> {
        self.build.span = &each.source.span;
        let enters = self.has_faces(source);
        if enters == FALSE {
            return Ok(self.build.empty());
        }
        if !self.looping.contains(&std::ptr::from_ref(each))
            && let Some(pool) = self.as_pool(source)
        {
            if self.build.size(pool).high == 0 {
                return Ok(pool);
            }
            let body = self.build.open_body(pool);
            let (filter, value) = self.score(each, body.face)?;
            self.build.span = span;
            match self.build.close_body(body, filter, value) {
                Some(scored) => return Ok(scored),
                None => self.looping.insert(each),
            };
        }

        if let Source::Range(low, high) = source {
            self.build.limit_range(low, high);
        }
        self.build.span = span;
        let mut open = self.build.open_loop(enters);
        let (face, more) = self.walk(&mut open, source);
        let (filter, value) = self.score(each, face)?;
        self.build.span = span;
        let gathered = self.gather(&mut open, self.extent(source).1, filter.unwrap_or(TRUE), value);
        self.build.close_loop(open, more);
        Ok(gathered)
    }

    /// A range is walked by a loop, unless it is the same in every trial.
    fn as_pool(&mut self, source: Source) -> Option<Id> {
        match source {
            Source::Pool(pool, _) => Some(pool),
            Source::Range(low, high) => {
                let fixed = [low, high].iter().all(|&end| self.build.known_number(end).is_some());
                fixed.then(|| self.build.range(low, high))
            }
        }
    }

    /// Whether a face passes a comprehension's filter, and what it gives if so.
    pub(super) fn score(&mut self, each: &'a Each, face: Id) -> Result<(Option<Id>, Id)> {
        self.frame.variables[each.face] = face;
        let filter = each.filter.as_ref().map(|filter| self.expression(filter)).transpose()?;
        let value = self.guarded(filter.unwrap_or(TRUE), &each.value)?;
        self.frame.variables[each.face] = UNSET;
        Ok((filter, value))
    }

    /// The pool of the values kept in each pass. Its totals are gathered beside it, and whichever
    /// of them the rule does not read is pruned.
    fn gather(&mut self, open: &mut Loop, passes: Bounds, kept: Id, value: Id) -> Id {
        let faces = self.build.bounds(value);
        let size =
            Bounds::new(if kept == TRUE { passes.low } else { 0 }, passes.high).clamped(Bounds::ANY_SIZE);
        let so_far = Bounds::new(0, size.high);
        let mut running = |this: &mut Self, total: Total, each: Id, bounds: Bounds| {
            let none = this.build.constant(total.of_none());
            let before = this.build.carry(open, none, Value::number(bounds));
            let each = this.build.select(kept, each, none);
            let after = this.build.combine(total, before, each);
            open.pass_on(before, after);
            this.build.leave_with(open, none, after, Value::number(bounds))
        };
        let count = running(self, Total::Count, TRUE, so_far);
        let sums = faces.times(so_far);
        let sum = sums.fits().then(|| running(self, Total::Sum, value, sums));
        let highest = running(self, Total::Max(faces.low as i32), value, faces);
        let lowest = running(self, Total::Min(faces.high as i32), value, faces);

        let build = &mut self.build;
        let none = build.empty();
        let before = build.carry(open, none, Value::pool(faces, so_far, Shape::Opaque));
        let one = build.one(value);
        let added = build.select(kept, one, none);
        let after = build.join(before, added);
        open.pass_on(before, after);
        let totals = Totals { count, sum, ends: Some((highest, lowest)) };
        build.leave_with(open, none, after, Value::pool(faces, size, Shape::Totals(totals)))
    }
}
