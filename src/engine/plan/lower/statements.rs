//! Statements. If-conversion turns a branch into a guard, and merges its variables with selects.

use super::{Lowering, UNSET};
use crate::engine::plan::step::{FALSE, Id, TRUE};
use crate::error::Result;
use crate::lang::tree::{self, Action, Expr, Stmt};

impl<'a> Lowering<'a> {
    pub(super) fn block(&mut self, statements: &'a [Stmt]) -> Result<()> {
        for statement in statements {
            if self.build.guard == FALSE {
                break;
            }
            self.spend(1, &statement.span)?;
            self.statement(statement)?;
        }
        Ok(())
    }

    /// The variables of these statements end with the value.
    pub(super) fn block_then(&mut self, statements: &'a [Stmt], value: &'a Expr) -> Result<Id> {
        self.block(statements)?;
        let value = self.expression(value)?;
        tree::assigned(statements).for_each(|variable| self.frame.variables[variable] = UNSET);
        Ok(value)
    }

    fn statement(&mut self, statement: &'a Stmt) -> Result<()> {
        match &statement.action {
            Action::Assign(variable, value) => self.frame.variables[*variable] = self.expression(value)?,
            Action::Change(change) => self.change(change, &statement.span)?,
            Action::If(condition, then, otherwise) => match self.expression(condition)? {
                TRUE => self.block(then)?,
                FALSE => self.block(otherwise)?,
                holds => self.branch(holds, then, otherwise)?,
            },
            Action::While(condition, body) => self.repeat_while(condition, body, &statement.span)?,
            Action::For(variable, source, body) => {
                self.repeat_for(*variable, source, body, &statement.span)?
            }
            Action::Break => self.leave_pass(),
            Action::Return(value) => {
                let value = self.expression(value)?;
                self.return_value(value);
            }
            Action::Record(output, value) => {
                let value = self.expression(value)?;
                self.build.span = &self.job.rule.outputs[*output].span;
                self.recorded[*output] = self.tally(value);
            }
        }
        Ok(())
    }

    fn branch(&mut self, holds: Id, then: &'a [Stmt], otherwise: &'a [Stmt]) -> Result<()> {
        let outer = self.build.guard;
        let entering = [self.build.and(outer, holds), self.build.and_not(outer, holds)];
        let before = self.frame.variables.clone();

        self.build.guard = entering[0];
        self.block(then)?;
        let after_then = std::mem::replace(&mut self.frame.variables, before);
        let then_guard = std::mem::replace(&mut self.build.guard, entering[1]);
        self.block(otherwise)?;

        let leaving = [then_guard, self.build.guard];
        self.build.guard = if leaving == entering { outer } else { self.build.or(leaving[0], leaving[1]) };
        let from_then = match leaving {
            [FALSE, _] => FALSE,
            [_, FALSE] => TRUE,
            _ => holds,
        };
        let after_otherwise = std::mem::take(&mut self.frame.variables);
        self.frame.variables = self.merge(from_then, &after_then, after_otherwise);
        Ok(())
    }

    pub(super) fn either(&mut self, when: Id, a: Id, b: Id) -> Id {
        match (a, b) {
            (UNSET, only) | (only, UNSET) => only,
            _ => self.build.select(when, a, b),
        }
    }

    fn merge(&mut self, when: Id, these: &[Id], mut others: Vec<Id>) -> Vec<Id> {
        for (&this, other) in these.iter().zip(&mut others).filter(|(this, other)| **this != **other) {
            *other = self.either(when, this, *other);
        }
        others
    }

    /// The trials that get here skip the rest of the loop's pass, and keep their variables.
    pub(super) fn leave_pass(&mut self) {
        let guard = std::mem::replace(&mut self.build.guard, FALSE);
        let variables = self.frame.variables.clone();
        let earlier = self.frame.left.take().expect("only a loop is left");
        self.frame.left = Some(Some(match earlier {
            Some(earlier) => self.merge(guard, &variables, earlier),
            None => variables,
        }));
    }

    /// The variables of all the trials, once they have left a pass. `outer` is of the loop around.
    pub(super) fn end_pass(&mut self, outer: Option<Option<Vec<Id>>>) -> Vec<Id> {
        std::mem::replace(&mut self.frame.left, outer).flatten().expect("the pass has just been left")
    }

    /// The trials that returned from inside a loop go on to do so, now that it is over.
    pub(super) fn return_after_loop(&mut self, returned: Id, answer: Id) {
        let staying = self.build.and_not(self.build.guard, returned);
        self.build.guard = returned;
        self.return_value(answer);
        self.build.guard = staying;
    }

    /// The trials that get here return this value.
    pub(super) fn return_value(&mut self, value: Id) {
        if self.frame.left.is_some() {
            let returned = self.frame.returned();
            self.frame.variables[returned..].copy_from_slice(&[TRUE, value]);
            self.leave_pass();
            self.frame.variables[returned..].copy_from_slice(&[FALSE, UNSET]);
        } else {
            let guard = std::mem::replace(&mut self.build.guard, FALSE);
            self.frame.answer = self.either(guard, value, self.frame.answer);
        }
    }
}
