//! Splits the aim into gains, each counted as soon as it is made.
//!
//! A mean is linear, so what has been added to a running total cannot change what is best from then on.
//! Left in the situation, a count of turns would make every loop endless.

use crate::lang::tree::{self, Action, Binary, Expr, Op, Stmt, Unary, VarId};
use crate::lang::{Aim, Kind};

/// Variables that are followed back from the aim. Any more stay in the situation, which is only slower.
const FOLLOWED: usize = 64;

pub fn mark(trial: &mut [Stmt], aim: &Aim) {
    let stands = trial.iter().position(|statement| assigns(&statement.action, aim.variable));
    let factor = number(Op::Const(if aim.is_highest { 1 } else { -1 }), &aim.span);
    let mut pending = vec![(stands.expect("the aim is a statement"), factor)];
    let mut followed = 0;
    while let Some((index, factor)) = pending.pop() {
        let (before, [Stmt { action: Action::Assign(_, value), .. }, ..]) = trial.split_at_mut(index) else {
            unreachable!("only an assignment is followed");
        };
        each_term(value, &factor, &mut |term, factor| match term.op {
            Op::Var(total) if followed < FOLLOWED && term.kind == Kind::Number => {
                let Some(start) = start_of(total, before) else { return gain(term, factor) };
                followed += 1;
                pending.push((start, factor.clone()));
                mark_additions(&mut before[start + 1..], total, factor);
            }
            _ => gain(term, factor),
        });
    }
}

fn assigns(action: &Action, variable: VarId) -> bool {
    matches!(action, Action::Assign(assigned, _) if *assigned == variable)
}

/// The last statement that sets a variable afresh, if every trial runs it and the later ones only add.
fn start_of(total: VarId, body: &[Stmt]) -> Option<usize> {
    let sets = |action: &Action| matches!(action, Action::Assign(_, to) if assigns(action, total) && !adds_to(total, to));
    let last = body.iter().rposition(|statement| tree::actions(std::slice::from_ref(statement)).any(sets))?;
    sets(&body[last].action).then_some(last)
}

/// Whether it is the total with something added or taken away.
fn adds_to(total: VarId, value: &Expr) -> bool {
    match &value.op {
        Op::Var(variable) => *variable == total,
        Op::Binary(Binary::Add, a, b) => adds_to(total, a) || adds_to(total, b),
        Op::Binary(Binary::Subtract, a, _) => adds_to(total, a),
        _ => false,
    }
}

fn mark_additions(body: &mut [Stmt], total: VarId, factor: &Expr) {
    for statement in body {
        match &mut statement.action {
            Action::Assign(variable, value) if *variable == total => mark_added(value, total, factor),
            Action::If(_, then, otherwise) => {
                mark_additions(then, total, factor);
                mark_additions(otherwise, total, factor);
            }
            Action::While(_, body) | Action::For(_, _, body) => mark_additions(body, total, factor),
            _ => {}
        }
    }
}

fn mark_added(value: &mut Expr, total: VarId, factor: &Expr) {
    let Op::Binary(operator, a, b) = &mut value.op else { return };
    let (rest, added) = if adds_to(total, a) { (a, b) } else { (b, a) };
    mark_added(rest, total, factor);
    gain(added, &if *operator == Binary::Add { factor.clone() } else { negated(factor) });
}

/// Visits the terms of a sum, each with what it is multiplied by.
fn each_term(sum: &mut Expr, factor: &Expr, visit: &mut dyn FnMut(&mut Expr, &Expr)) {
    match &mut sum.op {
        Op::Binary(operator @ (Binary::Add | Binary::Subtract), a, b) => {
            each_term(a, factor, visit);
            each_term(b, &if *operator == Binary::Add { factor.clone() } else { negated(factor) }, visit);
        }
        Op::Unary(Unary::Negate, a) => each_term(a, &negated(factor), visit),
        Op::Binary(Binary::Multiply, a, b) if is_fixed(a) || is_fixed(b) => {
            let (fixed, term) = if is_fixed(a) { (a, b) } else { (b, a) };
            let product = Op::Binary(Binary::Multiply, factor.clone().into(), fixed.clone());
            each_term(term, &number(product, &fixed.span), visit);
        }
        _ => visit(sum, factor),
    }
}

fn is_fixed(expr: &Expr) -> bool {
    matches!(expr.op, Op::Const(_) | Op::Param(_))
}

fn gain(term: &mut Expr, factor: &Expr) {
    let amount = Expr { op: std::mem::replace(&mut term.op, Op::Const(0)), ..term.clone() };
    term.op = Op::Gain(factor.clone().into(), amount.into());
}

fn negated(factor: &Expr) -> Expr {
    match &factor.op {
        Op::Unary(Unary::Negate, plain) => (**plain).clone(),
        _ => number(Op::Unary(Unary::Negate, factor.clone().into()), &factor.span),
    }
}

fn number(op: Op, span: &crate::source::Span) -> Expr {
    Expr { op, kind: Kind::Number, span: span.clone() }
}
