//! A file as it was written.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::lang::tree::{Binary, Keep};
use crate::lang::{Allowed, Arithmetic, Statistic, Value};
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
    pub is_lone_expression: bool,
    /// How many statements could not be read.
    pub skipped: usize,
    /// The words of those statements, any of which they may have declared.
    pub doubtful: FxHashSet<String>,
}

#[derive(Debug)]
pub struct Param {
    pub name: Word,
    pub overrides: bool,
    /// `None` for dice, which are read from their span as a setting is.
    pub default: Option<Value>,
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
pub struct Aim {
    /// `maximize` or `minimize`.
    pub word: Word,
    pub is_highest: bool,
    pub overrides: bool,
    pub value: Expr,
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
    /// A member of a variable, the operator of a `+=` or `-=`, and the value.
    Change(Expr, Option<Binary>, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    For(Word, Expr, Vec<Stmt>),
    Break,
    Return(Expr),
    /// An index in [`File::outputs`].
    Output(usize),
    Aim(Aim),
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
    /// `face: weight`, which belongs in the list of a die's faces.
    Weighted(Box<Expr>, Box<Expr>),
    Dice(Box<Expr>, Faces),
    /// `!`, or when it compounds `!!`.
    Explode {
        dice: Box<Expr>,
        compound: bool,
    },
    Keep(Keep, Box<Expr>, Box<Expr>),
    Modified(Box<Expr>, Modifier),
    Record(Vec<(Word, Expr)>),
    Member(Box<Expr>, Selector),
}

#[derive(Debug)]
pub enum Selector {
    Field(Word),
    Item(Box<Expr>),
}

/// What notation does to the dice before it. With no target, a reroll is of the lowest face and
/// an explosion of the highest.
#[derive(Clone, Copy, Debug)]
pub enum Modifier {
    Reroll {
        once: bool,
        faces: Option<Target>,
    },
    Explode(Option<Target>),
    Compound(Option<Target>),
    /// Explodes, and takes 1 from each added die.
    Penetrate(Option<Target>),
    /// Foundry's explosion, whose added dice are not rerolled.
    AddDice {
        once: bool,
        faces: Option<Target>,
    },
    Min(i32),
    Max(i32),
    Count {
        successes: Target,
        failures: Option<Target>,
    },
    SubtractFailures(Target),
    /// Counts the groups of at least this many equal faces.
    CountSets(i32),
    CountParity {
        odd: bool,
    },
}

/// The faces that a modifier acts on.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Face(i32),
    AtMost(i32),
    AtLeast(i32),
}

/// As the end of a test: `>= 7`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Face(face) => write!(f, "== {face}"),
            Self::AtMost(face) => write!(f, "<= {face}"),
            Self::AtLeast(face) => write!(f, ">= {face}"),
        }
    }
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
    pub arithmetic: Arithmetic,
    /// Each once.
    pub terms: Vec<Term>,
    /// Those outside the brackets.
    pub names: Vec<Word>,
}

#[derive(Debug)]
pub struct Term {
    pub span: Span,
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
