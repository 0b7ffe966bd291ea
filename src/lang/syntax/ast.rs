//! A file as it was written.

use rustc_hash::FxHashSet;

use crate::lang::tree::{Binary, Keep};
use crate::lang::{Allowed, Statistic, Value};
use crate::source::Span;

/// A name, or what stood between quotes.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct File {
    pub extends: Vec<Word>,
    pub title: Option<String>,
    pub params: Vec<Param>,
    pub functions: Vec<Function>,
    pub outputs: Vec<Output>,
    pub body: Vec<Stmt>,
    /// How many statements could not be read.
    pub skipped: usize,
    /// The words of those statements, any of which they may have declared.
    pub doubtful: FxHashSet<String>,
}

#[derive(Debug)]
pub struct Param {
    pub name: Word,
    pub overrides: bool,
    pub default: Value,
    pub default_span: Span,
    pub allowed: Option<Allowed>,
    pub description: Option<String>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Word,
    pub overrides: bool,
    pub arguments: Vec<Word>,
    pub body: Vec<Stmt>,
    /// Whether one of its statements could not be read.
    pub damaged: bool,
    pub span: Span,
}

#[derive(Debug)]
pub struct Output {
    pub name: Word,
    pub overrides: bool,
    pub value: Expr,
    pub labels: Option<Vec<Word>>,
    pub description: Option<String>,
}

#[derive(Debug)]
pub struct Stmt {
    pub action: Action,
    pub span: Span,
}

#[derive(Debug)]
pub enum Action {
    Let(Word, Expr),
    /// `x += e` is kept as `x = x + e`.
    Assign(Word, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    For(Word, Expr, Vec<Stmt>),
    Break,
    Return(Expr),
    /// A place in [`File::outputs`].
    Output(usize),
}

#[derive(Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Literal(Value),
    Name(String),
    Call(Word, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Infix(Infix, Box<Expr>, Box<Expr>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Match(Box<Expr>, Vec<(Expr, Expr)>, Option<Box<Expr>>),
    List(Vec<Expr>),
    Each(Box<Each>),
    Dice(Box<Expr>, Faces),
    /// `!`, or when it compounds `!!`.
    Explode {
        dice: Box<Expr>,
        compound: bool,
    },
    Keep(Keep, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Or,
    And,
    In,
    Range,
    Binary(Binary),
}

#[derive(Debug)]
pub struct Each {
    pub value: Expr,
    pub face: Word,
    pub source: Expr,
    pub filter: Option<Expr>,
    /// `[e for ...]`, as against the `e for ...` in `sum(...)`.
    pub bracketed: bool,
}

#[derive(Debug)]
pub enum Faces {
    Sides(Box<Expr>),
    Listed(Box<Expr>),
}

#[derive(Debug)]
pub struct Measure {
    /// `None` for a bare output.
    pub statistic: Option<Statistic>,
    pub subject: Expr,
    pub given: Option<Expr>,
}

impl Expr {
    pub fn number(number: i32, span: &Span) -> Self {
        Self { form: Form::Literal(Value::Number(number)), span: span.clone() }
    }

    pub fn name(name: &Word) -> Self {
        Self { form: Form::Name(name.text.clone()), span: name.span.clone() }
    }

    pub fn infix(operator: Infix, left: Self, right: Self) -> Self {
        let span = left.span.to(&right.span);
        Self { form: Form::Infix(operator, Box::new(left), Box::new(right)), span }
    }
}
