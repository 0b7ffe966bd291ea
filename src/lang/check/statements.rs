use super::Checker;
use super::frame::Role;
use super::kinds::Ty;
use crate::lang::Value;
use crate::lang::syntax::ast::{self, Form};
use crate::lang::tree::{Action, Stmt};

impl<'a> Checker<'a> {
    pub fn block(&mut self, written: &'a [ast::Stmt]) -> Vec<Stmt> {
        let statements =
            |checker: &mut Self| written.iter().filter_map(|line| checker.statement(line)).collect();
        self.deeper(|checker| checker.scoped(statements))
    }

    /// Nothing for an output that is overridden, and for some mistakes.
    pub fn statement(&mut self, written: &'a ast::Stmt) -> Option<Stmt> {
        if !self.spend(1, &written.span) || !self.reach(0, &written.span) {
            return None;
        }
        let action = match &written.action {
            ast::Action::Let(name, value) => {
                let value = self.expression(value);
                let variable = self.declare(name, &value.ty, Role::Variable);
                Action::Assign(variable, self.store(variable, value))
            }
            ast::Action::Assign(name, value) => {
                let (variable, value) = (self.target(name), self.expression(value));
                Action::Assign(variable?, self.store(variable?, value))
            }
            ast::Action::Change(place, operator, value) => self.change(place, *operator, value)?,
            ast::Action::If(condition, then, otherwise) => {
                Action::If(self.condition(condition), self.block(then), self.block(otherwise))
            }
            ast::Action::While(condition, body) => Action::While(self.condition(condition), self.block(body)),
            ast::Action::For(name, source, body) => self.walk(name, source, body),
            ast::Action::Break => Action::Break,
            ast::Action::Return(value) => {
                let value = self.expression(value);
                Action::Return(self.give(value))
            }
            ast::Action::Output(output) => {
                self.record(&self.declared.units[self.frame.unit].file.outputs[*output])?
            }
            ast::Action::Aim(aim) => self.aim(aim)?,
        };
        Some(Stmt { action, span: written.span.clone() })
    }

    fn walk(&mut self, name: &'a ast::Word, source: &'a ast::Expr, body: &'a [ast::Stmt]) -> Action {
        let source = self.walked(source);
        // Every pass makes the same variables, though only a later one may find labels in the pool.
        let rank = self.variable("", &Ty::Number);
        let (face, body) =
            self.scoped(|checker| (checker.declare_face(name, &source.ty), checker.block(body)));
        match source.ty {
            Ty::Labels(_) => self.walk_labels(face, rank, source, body),
            _ => Action::For(face, source.expr(), body),
        }
    }
}

/// Whether no path runs off the end of these statements.
pub fn always_returns(body: &[ast::Stmt]) -> bool {
    body.iter().any(|statement| match &statement.action {
        ast::Action::Return(_) => true,
        ast::Action::If(_, then, otherwise) => always_returns(then) && always_returns(otherwise),
        ast::Action::While(condition, body) => {
            matches!(condition.form, Form::Literal(Value::Truth(true))) && !breaks(body)
        }
        _ => false,
    })
}

fn breaks(body: &[ast::Stmt]) -> bool {
    body.iter().any(|statement| match &statement.action {
        ast::Action::Break => true,
        ast::Action::If(_, then, otherwise) => breaks(then) || breaks(otherwise),
        _ => false,
    })
}
