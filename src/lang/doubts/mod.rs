//! Warns of sound code that probably does not say what its writer meant.
//!
//! It walks a checked rule as a trial would, into every call, and follows the dice and numbers
//! that are plain to see. Each warning says what the text does, and gives the other reading.

mod faces;
mod rolls;
mod sums;
mod tables;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::faces::FaceSet;
use super::tree::{self, Action, Binary, Expr, Fold, Function, Keep, Op, Part, Stmt};
use super::{DiceSource, Param, Rule, Value};
use crate::mistakes::Mistakes;
use crate::source::{Source, Span};

/// What is known of a value, with each parameter at its default.
#[derive(Clone, Copy)]
enum Known {
    Nothing,
    Number(i64),
    /// A pool, or its sum.
    Dice(Pool),
}

#[derive(Clone, Copy)]
struct Pool {
    count: i64,
    lowest: i64,
    highest: i64,
    /// If so, it can hold more dice or higher faces.
    explodes: bool,
}

struct Frame<'a> {
    function: &'a Function,
    call: Option<&'a Span>,
    variables: Vec<Known>,
    /// How often each variable is set. Nothing is known of one that is set twice.
    assignments: Vec<usize>,
    returns: Vec<Known>,
}

struct Walker<'a> {
    params: &'a [Param],
    functions: &'a [Function],
    /// The texts that the user wrote.
    texts: &'a [&'a Span],
    /// The whole rule, if it is one bare expression.
    lone_expression: Option<&'a Span>,
    frame: Frame<'a>,
    /// How many rolls and deals have been passed.
    rolls: usize,
    /// The code whose form has been looked at, which is the same in every call.
    seen: FxHashSet<(*const Source, Range<usize>, std::mem::Discriminant<Op>)>,
    mistakes: &'a mut Mistakes,
}

pub fn of_rule(rule: &Rule, texts: &[&Span], is_lone_expression: bool, mistakes: &mut Mistakes) {
    let Rule { params, functions, trial, .. } = rule;
    let lone_expression = is_lone_expression.then(|| &trial.body[0].span);
    let mut walker = Walker { params, functions, lone_expression, ..Walker::new(trial, texts, mistakes) };
    walker.block(&trial.body);
    for source in &rule.dice {
        if let DiceSource::Written(dice) = source
            && let Some(total) = dice.part(Part::Total)
        {
            walker.call(total, Vec::new(), &total.body[0].span);
        }
    }
}

/// For the parts of a measure, a formula or a setting, which call no functions.
pub fn of_standalone<'a>(frame: &Function, parts: impl Iterator<Item = &'a Expr>, mistakes: &mut Mistakes) {
    if !mistakes.any() {
        parts.for_each(|part| _ = Walker::new(frame, &[&part.span], mistakes).expression(part));
    }
}

/// The condition of an `if`, and of each `else if` after it.
fn conditions(statement: &Stmt) -> impl Iterator<Item = &Expr> {
    let mut rest = std::slice::from_ref(statement);
    std::iter::from_fn(move || {
        let [Stmt { action: Action::If(condition, _, otherwise), .. }] = rest else {
            return None;
        };
        rest = otherwise;
        Some(condition)
    })
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function, call: Option<&'a Span>, mut variables: Vec<Known>) -> Self {
        let mut assignments = vec![1; variables.len()];
        assignments.resize(function.variables.len(), 0);
        tree::assigned(&function.body).for_each(|variable| assignments[variable] += 1);
        variables.resize(function.variables.len(), Known::Nothing);
        Self { function, call, variables, assignments, returns: Vec::new() }
    }
}

impl<'a> Walker<'a> {
    fn new(function: &'a Function, texts: &'a [&'a Span], mistakes: &'a mut Mistakes) -> Self {
        let (frame, seen) = (Frame::new(function, None, Vec::new()), FxHashSet::default());
        Self { params: &[], functions: &[], texts, lone_expression: None, frame, rolls: 0, seen, mistakes }
    }

    fn block(&mut self, body: &'a [Stmt]) {
        for statement in body {
            match &statement.action {
                Action::Assign(variable, value) => self.frame.variables[*variable] = self.expression(value),
                Action::Change(change) => change.operands().for_each(|part| _ = self.expression(part)),
                Action::If(condition, then, otherwise) => {
                    self.doubt_ladder(conditions(statement));
                    self.expression(condition);
                    self.block(then);
                    self.block(otherwise);
                }
                Action::While(head, body) | Action::For(_, head, body) => {
                    self.expression(head);
                    self.block(body);
                }
                Action::Return(value) => {
                    let known = self.expression(value);
                    self.frame.returns.push(known);
                }
                Action::Record(_, value) => _ = self.expression(value),
                Action::Break => {}
            }
        }
    }

    fn expression(&mut self, expr: &'a Expr) -> Known {
        match &expr.op {
            Op::Const(number) => return Known::Number((*number).into()),
            Op::Param(index) => {
                return match self.params.get(*index).map(|param| &param.default) {
                    Some(&Value::Number(number)) => Known::Number(number.into()),
                    _ => Known::Nothing,
                };
            }
            Op::Var(variable) if self.frame.assignments[*variable] <= 1 => {
                return self.frame.variables[*variable];
            }
            Op::Roll(dice) => return self.roll(dice, expr),
            Op::Symbols(symbols) => return self.symbols(symbols),
            Op::Bind(variable, subject, rest) => {
                let known = self.expression(subject);
                self.frame.variables[*variable] = known;
                if let Op::Choose(arms, _) = &rest.op
                    && self.is_new(expr)
                {
                    self.doubt_table(subject, known, arms);
                }
                return self.expression(rest);
            }
            Op::Choose(arms, _) => self.doubt_ladder(arms.iter().map(|(test, _)| test)),
            op if op.is_unsettled() => self.rolls += 1,
            Op::Range(low, high) if self.is_new(expr) => self.doubt_range(low, high, &expr.span),
            _ => {}
        }
        let operands: Vec<_> = expr.op.operands().into_iter().map(|part| self.expression(part)).collect();
        match (&expr.op, &operands[..]) {
            (Op::Call(function, _), _) => self.call(&self.functions[*function], operands, &expr.span),
            (Op::Fold(Fold::Sum, _), &[dice]) => dice,
            (Op::Keep(keep, ..), &[Known::Dice(pool), Known::Number(number)]) => {
                let number = number.clamp(0, pool.count);
                let keeps = matches!(keep, Keep::Highest | Keep::Lowest);
                Known::Dice(Pool { count: if keeps { number } else { pool.count - number }, ..pool })
            }
            (Op::Binary(Binary::Add, ..), &[Known::Number(a), Known::Number(b)]) => {
                Known::Number(a.saturating_add(b))
            }
            (Op::Binary(Binary::Subtract, ..), &[Known::Number(a), Known::Number(b)]) => {
                Known::Number(a.saturating_sub(b))
            }
            (Op::Binary(_, a, b) | Op::In(a, b), &[left, right]) if self.is_users(&expr.span) => {
                self.doubt_comparison(expr, (a, left), (b, right));
                Known::Nothing
            }
            _ => Known::Nothing,
        }
    }

    fn call(&mut self, function: &'a Function, arguments: Vec<Known>, span: &'a Span) -> Known {
        let call = Some(span).filter(|_| !arguments.is_empty());
        let outer = std::mem::replace(&mut self.frame, Frame::new(function, call, arguments));
        self.block(&function.body);
        match std::mem::replace(&mut self.frame, outer).returns[..] {
            [known] => known,
            _ => Known::Nothing,
        }
    }

    /// Whether a warning here would be shown: bundled code draws none.
    fn is_users(&self, span: &Span) -> bool {
        self.mistakes.has_room_for_warnings()
            && self.texts.iter().any(|text| Arc::ptr_eq(&text.source, &span.source))
    }

    /// Whether this is the user's code, met for the first time.
    fn is_new(&mut self, expr: &Expr) -> bool {
        let Span { source, range } = &expr.span;
        let key = (Arc::as_ptr(source), range.clone(), std::mem::discriminant(&expr.op));
        self.is_users(&expr.span) && self.seen.insert(key)
    }

    /// The end of a hint to write something at a span, with a new line that it needs.
    fn with_line(&self, span: &Span, new: &str, line: &str) -> String {
        match self.lone_expression {
            Some(whole) => {
                format!("write the rule as `{line}; output value = {}`", replacing(whole, span, new))
            }
            None => format!("write `{new}` here, after a line of `{line}`"),
        }
    }

    /// A name for a hint to declare, which nothing here has taken.
    fn free_name(&self, wanted: &str) -> String {
        let variables = self.frame.function.variables.iter().map(|variable| &variable.name);
        let others = self.params.iter().map(|param| &param.name);
        let taken: FxHashSet<_> = variables.chain(others).collect();
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        [wanted.into()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
    }
}

/// The text of a span, with a part of it replaced.
fn replacing(whole: &Span, part: &Span, new: &str) -> String {
    let text = &whole.source.text;
    format!("{}{new}{}", &text[whole.range.start..part.range.start], &text[part.range.end..whole.range.end])
}
