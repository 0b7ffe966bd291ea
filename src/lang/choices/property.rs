//! Whether code does something, such as roll, also in what it calls.

use crate::lang::tree::{self, Expr, Function, Op, Stmt};
use crate::source::Span;

pub struct Property {
    test: fn(&Op) -> bool,
    /// For each function. A function comes after all that it calls.
    functions: Vec<bool>,
}

impl Property {
    pub fn of(functions: &[Function], test: fn(&Op) -> bool) -> Self {
        Self::or_where(functions, test, |_| false)
    }

    /// A function also has it if `own` says so.
    pub fn or_where(functions: &[Function], test: fn(&Op) -> bool, own: fn(&Function) -> bool) -> Self {
        let mut property = Self { test, functions: Vec::with_capacity(functions.len()) };
        for function in functions {
            let holds = own(function) || property.holds_in(&function.body);
            property.functions.push(holds);
        }
        property
    }

    pub fn of_function(&self, function: usize) -> bool {
        self.functions[function]
    }

    pub fn holds(&self, expr: &Expr) -> bool {
        self.find(expr).is_some()
    }

    pub fn holds_in(&self, body: &[Stmt]) -> bool {
        tree::expressions(body).any(|expr| self.holds(expr))
    }

    pub fn find_in<'a>(&self, body: &'a [Stmt]) -> Option<&'a Span> {
        tree::expressions(body).filter_map(|expr| self.find(expr)).last()
    }

    fn find<'a>(&self, expr: &'a Expr) -> Option<&'a Span> {
        if (self.test)(&expr.op) || matches!(expr.op, Op::Call(function, _) if self.functions[function]) {
            return Some(&expr.span);
        }
        expr.op.operands().into_iter().find_map(|operand| self.find(operand))
    }
}
