//! A `for` over a pool that only gathers totals is a comprehension for each of them, and so can be tabulated.

use itertools::Itertools;

use super::{Lowering, UNSET};
use crate::dice::{Arith, Total};
use crate::engine::plan::build::Bounds;
use crate::engine::plan::step::{FALSE, Id};
use crate::error::Result;
use crate::lang::tree::{self, Action, Binary, Expr, Op, Stmt, VarId};
use crate::source::Span;

/// The body is added once for each total.
const TOTALS: usize = 8;

/// What every assignment to one variable does.
#[derive(Clone, Copy, PartialEq)]
enum Update {
    Add,
    Max,
    Min,
    Set(i32),
}

pub struct Gathered<'a> {
    variable: VarId,
    update: Update,
    /// Each assignment's value, and the term in it that is not the variable.
    assignments: Vec<(&'a Expr, &'a Expr)>,
}

fn update_of(variable: VarId, value: &Expr) -> Option<(Update, &Expr)> {
    let is_it = |expr: &Expr| matches!(expr.op, Op::Var(read) if read == variable);
    let (op, term) = match &value.op {
        Op::Const(code) => return Some((Update::Set(*code), value)),
        Op::Binary(op, a, b) if is_it(a) => (op, b),
        Op::Binary(op, a, b) if is_it(b) && *op != Binary::Subtract => (op, a),
        _ => return None,
    };
    match op {
        Binary::Add | Binary::Subtract => Some((Update::Add, term)),
        Binary::Max => Some((Update::Max, term)),
        Binary::Min => Some((Update::Min, term)),
        _ => None,
    }
}

fn reads(expr: &Expr, variable: VarId) -> usize {
    let inside: usize = expr.op.operands().into_iter().map(|part| reads(part, variable)).sum();
    inside + usize::from(matches!(expr.op, Op::Var(read) if read == variable))
}

impl<'a> Lowering<'a> {
    /// The variables from outside that a body changes, if it reads each only to update it in one way.
    pub(super) fn gathered_by(&self, body: &'a [Stmt]) -> Option<Vec<Gathered<'a>>> {
        if !tree::actions(body).all(|action| matches!(action, Action::Assign(..) | Action::If(..))) {
            return None;
        }
        let outer = tree::assigned(body).filter(|&variable| self.frame.variables[variable] != UNSET).unique();
        let gathered = |variable| {
            let values = tree::actions(body).filter_map(|action| match action {
                Action::Assign(assigned, value) if *assigned == variable => Some(value),
                _ => None,
            });
            let updates: Vec<_> =
                values.map(|value| Some((update_of(variable, value)?, value))).collect::<Option<_>>()?;
            let update = updates.iter().map(|((update, _), _)| *update).all_equal_value().ok()?;
            let own_reads = if let Update::Set(_) = update { 0 } else { updates.len() };
            let assignments = updates.into_iter().map(|((_, term), value)| (value, term)).collect();
            (tree::expressions(body).map(|expr| reads(expr, variable)).sum::<usize>() == own_reads)
                .then_some(Gathered { variable, update, assignments })
        };
        let all: Vec<_> = outer.take(TOTALS + 1).map(gathered).collect::<Option<_>>()?;
        (1..=TOTALS).contains(&all.len()).then_some(all)
    }

    /// Gives whether it could. If not, the variables are as they were.
    pub(super) fn fold_for(
        &mut self,
        (name, pool, body): (VarId, Id, &'a [Stmt]),
        totals: &[Gathered<'a>],
        span: &'a Span,
    ) -> Result<bool> {
        let (before, mut scores) = (self.frame.variables.clone(), Vec::new());
        for total in totals {
            let open = self.build.open_body(pool);
            self.frame.variables[name] = open.face;
            for other in totals {
                match other.update {
                    Update::Add => self.frame.variables[other.variable] = FALSE,
                    Update::Set(code) => self.frame.variables[other.variable] = self.build.constant(code ^ 1),
                    Update::Max | Update::Min => {}
                }
            }
            self.block(body)?;
            let mut value = std::mem::replace(&mut self.frame.variables, before.clone())[total.variable];
            if let Update::Set(code) = total.update {
                let code = self.build.constant(code);
                value = self.build.unchecked(Arith::Equal, value, code);
            }
            self.build.span = span;
            match self.build.close_body(open, None, value) {
                Some(scored) if self.overflows_alike(total, (name, pool), scored) => scores.push(scored),
                _ => return Ok(false),
            }
        }
        for (total, scored) in totals.iter().zip(scores) {
            let (build, so_far) = (&mut self.build, before[total.variable]);
            let Bounds { low, high } = build.bounds(scored).hull(build.bounds(so_far));
            build.span = &total.assignments[0].0.span;
            let (op, gathered) = match total.update {
                Update::Add => (Arith::Add, Total::Sum),
                Update::Max => (Arith::Max, Total::Max(low as i32)),
                Update::Min => (Arith::Min, Total::Min(high as i32)),
                Update::Set(code) => {
                    let (times, code) = (build.total(scored, Total::Max(0)), build.constant(code));
                    let is_set = build.less(FALSE, times);
                    self.frame.variables[total.variable] = build.select(is_set, code, so_far);
                    continue;
                }
            };
            let gathered = build.total(scored, gathered);
            self.frame.variables[total.variable] = build.arith(op, so_far, gathered);
        }
        Ok(true)
    }

    /// Whether adding the terms all at once overflows just when adding them in turn would.
    fn overflows_alike(&self, total: &Gathered, (name, pool): (VarId, Id), scored: Id) -> bool {
        let (build, assignments) = (&self.build, &total.assignments);
        let largest = |Bounds { low, high }| low.abs().max(high.abs());
        let each_term = |(_, term): &(_, &Expr)| match term.op {
            Op::Const(number) => Some(i64::from(number).abs()),
            Op::Var(variable) if variable == name => Some(largest(build.bounds(pool))),
            _ => None,
        };
        let Bounds { low, high } = build.bounds(scored);
        let each_pass = if assignments.len() == 1 {
            Some(low.abs().max(high.abs()))
        } else {
            assignments.iter().map(each_term).sum()
        };
        let reach = each_pass.map(|most| most * build.size(pool).high).map(|most| Bounds::new(-most, most));
        let is_one_way = assignments.len() == 1 && (low >= 0 || high <= 0);
        let so_far = build.bounds(self.frame.variables[total.variable]);
        total.update != Update::Add
            || reach.is_some_and(|reach| reach.fits() && (is_one_way || reach.plus(so_far).fits()))
    }
}
