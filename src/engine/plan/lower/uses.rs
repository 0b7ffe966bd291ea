//! What a function's code does with its variables.

use crate::lang::tree::{Action, Dice, Expr, Faces, Fold, Function, Op, Stmt, VarId};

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
            op => push_operands(op, &mut pending),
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

fn push_operands<'a>(op: &'a Op, operands: &mut Vec<&'a Expr>) {
    match op {
        Op::Const(_) | Op::Param(_) | Op::Var(_) | Op::Output(_) | Op::Recorded(_) => {}
        Op::Call(_, items) | Op::List(items) => operands.extend(items),
        Op::Unary(_, a) | Op::NoArm(a) | Op::Fold(_, a) | Op::Sets(a) => operands.push(a),
        Op::Binary(_, a, b)
        | Op::And(a, b)
        | Op::Or(a, b)
        | Op::In(a, b)
        | Op::Bind(_, a, b)
        | Op::Range(a, b)
        | Op::Nth(a, b)
        | Op::Keep(_, a, b)
        | Op::Without(a, b)
        | Op::Deal(a, b) => operands.extend([&**a, b]),
        Op::Clamp(three) => operands.extend(three.iter()),
        Op::Choose(arms, otherwise) => {
            operands.extend(
                arms.iter()
                    .flat_map(|(condition, value)| [condition, value]),
            );
            operands.push(otherwise);
        }
        Op::Roll(dice) => operands.extend(dice.operands()),
        Op::Each(each) => {
            operands.extend([&each.source, &each.value].into_iter().chain(&each.filter))
        }
    }
}

impl Dice {
    /// The count, the sides or faces, then any rerolled and any exploding faces.
    pub(super) fn operands(&self) -> impl Iterator<Item = &Expr> {
        let (Faces::Sides(faces) | Faces::Listed(faces)) = &self.faces;
        let rerolled = self.reroll.as_ref().map(|reroll| &reroll.faces);
        let exploding = self
            .explode
            .as_ref()
            .and_then(|explode| explode.faces.as_ref());
        [&self.count, faces]
            .into_iter()
            .chain(rerolled)
            .chain(exploding)
    }
}
