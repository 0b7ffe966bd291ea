//! What a function's code does with its variables.

use crate::lang::tree::{Action, Fold, Function, Op, Stmt, VarId};

/// The variables that these statements assign, each once.
pub fn assigned(body: &[Stmt]) -> Vec<VarId> {
    let mut variables = Vec::new();
    each_action(body, &mut |action| {
        if let Action::Assign(variable, _) = action {
            variables.push(*variable);
        }
    });
    variables.sort_unstable();
    variables.dedup();
    variables
}

/// For each variable, whether nothing but its sum is ever read.
pub fn only_summed(function: &Function) -> Vec<bool> {
    let mut only_summed = vec![true; function.variables.len()];
    let mut pending = Vec::new();
    each_action(&function.body, &mut |action| match action {
        Action::Assign(_, expr)
        | Action::If(expr, ..)
        | Action::While(expr, _)
        | Action::For(_, expr, _)
        | Action::Return(expr)
        | Action::Record(_, expr) => pending.push(expr),
        Action::Break => {}
    });
    while let Some(expr) = pending.pop() {
        match &expr.op {
            Op::Fold(Fold::Sum, pool) if matches!(pool.op, Op::Var(_)) => {}
            Op::Var(variable) => only_summed[*variable] = false,
            op => pending.extend(op.operands()),
        }
    }
    only_summed
}

fn each_action<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Action)) {
    for statement in body {
        visit(&statement.action);
        match &statement.action {
            Action::If(_, then, otherwise) => {
                each_action(then, visit);
                each_action(otherwise, visit);
            }
            Action::While(_, body) | Action::For(_, _, body) => each_action(body, visit),
            _ => {}
        }
    }
}
