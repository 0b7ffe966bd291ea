//! The checked form of a rule's code, which every evaluator reads.
//!
//! Names are resolved and conversions are explicit: a pool used as a number stands inside
//! [`Fold::Sum`], and a number used as a pool inside [`Op::List`]. Anything but a pool or an aggregate
//! is one `i32` code, so a truth needs no conversion to count as 1 or 0. Operands are evaluated in the
//! order of their fields.

use smallvec::{SmallVec, smallvec};

use super::layout::{Conversion, Layout};
use super::value::Kind;
use crate::source::Span;

/// An index in [`Function::variables`].
pub type VarId = usize;

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// The arguments come first, then each `let`, `for` name and `match` subject.
    pub variables: Vec<Variable>,
    pub body: Vec<Stmt>,
    pub gives: Layout,
}

impl Function {
    /// A function with the same variables, whose whole body is this value.
    pub fn returning(&self, value: Expr, span: &Span) -> Self {
        Self { body: vec![Stmt { action: Action::Return(value), span: span.clone() }], ..self.clone() }
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty if the rule's text has no such variable.
    pub name: String,
    pub layout: Layout,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub action: Action,
    /// For `if` and loops, just the head.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// `let`, `=`, `+=` and `-=` alike.
    Assign(VarId, Expr),
    Change(Box<Change>),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    /// Walks an [`Op::Range`] upward, however long it is, any other pool from its highest face, and a
    /// list in order.
    For(VarId, Expr, Vec<Stmt>),
    Break,
    Return(Expr),
    /// Records the output at this index in `Rule::outputs`.
    Record(usize, Expr),
}

/// What these statements do, and those in every block inside them, in any order.
pub fn actions(body: &[Stmt]) -> impl Iterator<Item = &Action> {
    let mut pending = Vec::from_iter(body);
    std::iter::from_fn(move || {
        let action = &pending.pop()?.action;
        match action {
            Action::If(_, then, otherwise) => pending.extend(then.iter().chain(otherwise)),
            Action::While(_, body) | Action::For(_, _, body) => pending.extend(body),
            _ => {}
        }
        Some(action)
    })
}

/// The variable of each assignment among those.
pub fn assigned(body: &[Stmt]) -> impl Iterator<Item = VarId> {
    actions(body).filter_map(|action| match action {
        Action::Assign(variable, _) => Some(*variable),
        Action::Change(change) => Some(change.variable),
        _ => None,
    })
}

/// Each expression that stands directly in one of those.
pub fn expressions(body: &[Stmt]) -> impl Iterator<Item = &Expr> {
    actions(body).flat_map(|action| -> SmallVec<[_; 2]> {
        match action {
            Action::Assign(_, expr) | Action::Return(expr) | Action::Record(_, expr) => smallvec![expr],
            Action::If(head, ..) | Action::While(head, _) | Action::For(_, head, _) => smallvec![head],
            Action::Change(change) => change.operands().collect(),
            Action::Break => SmallVec::new(),
        }
    })
}

/// An assignment to a member of a variable.
#[derive(Clone, Debug)]
pub struct Change {
    pub variable: VarId,
    pub path: Vec<Selector>,
    /// Holds what the path led to while the value is worked out, so that `+=` rolls an index once.
    pub old: VarId,
    pub value: Expr,
}

impl Change {
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        self.path.iter().filter_map(Selector::index).chain([&self.value])
    }
}

#[derive(Clone, Debug)]
pub enum Selector {
    Field(usize),
    /// Counted from 1. One outside the list is an error at its own span.
    Item(Box<Expr>),
}

impl Selector {
    pub fn index(&self) -> Option<&Expr> {
        if let Self::Item(index) = self { Some(index) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub op: Op,
    pub kind: Kind,
    pub span: Span,
}

impl Expr {
    /// Whether it, or any expression inside it, passes a test.
    pub fn any_part(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.op.operands().into_iter().any(|part| part.any_part(test))
    }
}

#[derive(Clone, Debug)]
pub enum Op {
    /// A number, truth, label or dice value, by its code. A dice parameter is one too.
    Const(i32),
    Param(usize),
    /// In a measure or a formula: the value at this index among its scope's inputs.
    Input(usize),
    Var(VarId),
    /// In a measure: an output's value.
    Output(usize),
    /// In a measure: whether the trial recorded an output.
    Recorded(usize),
    /// Calls the function at this index in `Rule::functions`.
    Call(usize, Vec<Expr>),

    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// Evaluates the second only if the first is true.
    And(Box<Expr>, Box<Expr>),
    /// Evaluates the second only if the first is false.
    Or(Box<Expr>, Box<Expr>),
    /// `clamp(x, low, high)`: an error when `high < low`.
    Clamp(Box<[Expr; 3]>),
    /// Whether a code is among a pool's faces. An [`Op::Range`] here may be of any length.
    In(Box<Expr>, Box<Expr>),
    /// The value of the first arm whose condition holds, or else the last expression.
    Choose(Vec<(Expr, Expr)>, Box<Expr>),
    /// Sets a variable to the first expression, then gives the second: a `match` subject, or dice
    /// that are read twice.
    Bind(VarId, Box<Expr>, Box<Expr>),
    /// The error of a `match` in which no arm fits this subject.
    NoArm(Box<Expr>),

    Roll(Box<Dice>),
    /// A part of a dice value, which is one of these codes.
    Part(Part, Box<Expr>, Box<[i32]>),
    /// Pools flattened into one. An item of any other kind is one face.
    List(Vec<Expr>),
    Range(Box<Expr>, Box<Expr>),
    /// `[e for f in pool if c]`. `sum(...)` and `count(...)` of one are both its [`Fold::Sum`].
    Each(Box<Each>),
    /// Of a pool, or of a list. Only [`Fold::Count`] takes a list of anything but numbers.
    Fold(Fold, Box<Expr>),
    /// `nth(pool, i)`.
    Nth(Box<Expr>, Box<Expr>),
    /// A pool, and how many faces to keep or drop: clamped from 0 to its size.
    Keep(Keep, Box<Expr>, Box<Expr>),
    Sets(Box<Expr>),
    Without(Box<Expr>, Box<Expr>),
    /// `deal(k, pool)`.
    Deal(Box<Expr>, Box<Expr>),

    /// A record's fields, or a list's items.
    Aggregate(Vec<Expr>),
    /// `list(e for x in xs if c)`, which walks as a `for` does.
    ListOf(Box<Each>),
    /// `first(e for x in xs if c)`, which does too, and stops at the first that it keeps.
    First(Box<Each>),
    Member(Box<Expr>, Selector),
    Convert(Box<Expr>, Conversion),
    /// Of two records that have the same fields, all numbers.
    ByField(Binary, Box<Expr>, Box<Expr>),
    Symbols(Box<Symbols>),

    Choice(Box<Choice>),
    /// A choice, or a call that may make one, with the index in `Rule::pauses` of what is held meanwhile.
    Pause(usize, Box<Expr>),
    /// Gives the second. Times the first, that counts toward the aim.
    Gain(Box<Expr>, Box<Expr>),
    /// Statements that neither break nor return, and then a value.
    Block(Vec<Stmt>, Box<Expr>),
}

/// An op's operands, borrowed either way.
macro_rules! operands {
    ($op:expr, $iter:ident $(, $mut:tt)?) => {
        match $op {
            Op::Const(_) | Op::Param(_) | Op::Input(_) | Op::Var(_) | Op::Output(_) | Op::Recorded(_) => {
                SmallVec::new()
            }
            Op::Call(_, items) | Op::List(items) | Op::Aggregate(items) => items.$iter().collect(),
            Op::Choice(choice) => choice.options.$iter().collect(),
            Op::Unary(_, a)
            | Op::NoArm(a)
            | Op::Fold(_, a)
            | Op::Sets(a)
            | Op::Part(_, a, _)
            | Op::Member(a, Selector::Field(_))
            | Op::Convert(a, _)
            | Op::Pause(_, a)
            | Op::Block(_, a) => smallvec![& $($mut)? **a],
            Op::Binary(_, a, b)
            | Op::ByField(_, a, b)
            | Op::And(a, b)
            | Op::Or(a, b)
            | Op::In(a, b)
            | Op::Bind(_, a, b)
            | Op::Range(a, b)
            | Op::Nth(a, b)
            | Op::Keep(_, a, b)
            | Op::Without(a, b)
            | Op::Deal(a, b)
            | Op::Member(a, Selector::Item(b))
            | Op::Gain(a, b) => smallvec![& $($mut)? **a, & $($mut)? **b],
            Op::Clamp(three) => three.$iter().collect(),
            Op::Choose(arms, last) => {
                arms.$iter().flat_map(|(test, value)| [test, value]).chain([& $($mut)? **last]).collect()
            }
            Op::Each(each) | Op::ListOf(each) | Op::First(each) => {
                let Each { source, filter, value, .. } = & $($mut)? **each;
                [source].into_iter().chain(filter).chain([value]).collect()
            }
            Op::Symbols(symbols) => {
                let Symbols { faces, places, .. } = & $($mut)? **symbols;
                faces.$iter().chain([places]).collect()
            }
            Op::Roll(dice) => {
                let Dice { count, faces: Faces::Sides(faces) | Faces::Listed(faces), weights, reroll, explode } =
                    & $($mut)? **dice;
                let rerolled = reroll.$iter().map(|Reroll { faces, .. }| faces);
                let exploding = explode.$iter().flat_map(|Explode { faces, .. }| faces);
                [count, faces].into_iter().chain(weights).chain(rerolled).chain(exploding).collect()
            }
        }
    };
}

impl Op {
    /// Whether it rolls or deals by itself.
    pub fn is_chance(&self) -> bool {
        matches!(self, Self::Roll(_) | Self::Deal(..) | Self::Part(Part::Total | Part::Faces, ..))
    }

    /// Whether its operands leave its value open.
    pub fn is_unsettled(&self) -> bool {
        self.is_chance() || matches!(self, Self::Choice(_))
    }

    /// Every expression directly inside it, in the order of its fields.
    pub fn operands(&self) -> SmallVec<[&Expr; 4]> {
        match self {
            Self::Block(body, value) => expressions(body).chain([&**value]).collect(),
            _ => operands!(self, iter),
        }
    }

    /// The same, less those in the statements of a block.
    pub fn operands_mut(&mut self) -> SmallVec<[&mut Expr; 4]> {
        operands!(self, iter_mut, mut)
    }
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub side: Side,
    pub menu: Menu,
    /// The values that are listed, or else one pool. All are worked out before the choice.
    pub options: Vec<Expr>,
}

/// The player serves the aim, and the opponent works against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Player,
    Opponent,
}

/// What a choice is among.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    Listed,
    /// A pool's faces.
    Face,
    /// Every part of a pool.
    Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Not,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor, to match `Divide`.
    Remainder,
    DivideUp,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Overflows only if the whole sum does.
    Sum,
    Count,
    /// It also gives the one label of a lone die or card.
    Max,
    Min,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    Highest,
    Lowest,
    DropHighest,
    DropLowest,
}

/// What `roll`, `faces` and `bonus` give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Total,
    Faces,
    Bonus,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Total, Self::Faces, Self::Bonus];

    pub fn function(self) -> &'static str {
        match self {
            Self::Total => "roll",
            Self::Faces => "faces",
            Self::Bonus => "bonus",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Each {
    /// A pool or a list.
    pub source: Expr,
    pub face: VarId,
    pub filter: Option<Expr>,
    /// A number, in an [`Op::Each`]. It is evaluated only for the faces that pass the filter.
    pub value: Expr,
}

/// One piece of dice notation. A die that is faulty is an error even when none is rolled.
#[derive(Clone, Debug)]
pub struct Dice {
    pub count: Expr,
    pub faces: Faces,
    /// If there are any, the faces are an [`Op::List`], and each of its items has one for all its faces.
    pub weights: Vec<Expr>,
    pub reroll: Option<Reroll>,
    pub explode: Option<Explode>,
}

/// Symbol dice, which give the sum of the records that they show. A field overflows only if its whole sum does.
#[derive(Clone, Debug)]
pub struct Symbols {
    /// The fields of every face, which are all numbers.
    pub names: Vec<String>,
    pub faces: Vec<Expr>,
    /// The [`Op::Roll`] of the dice, each of which shows a place among those faces, counted from 1.
    pub places: Expr,
}

#[derive(Clone, Debug)]
pub enum Faces {
    /// From 1 to this number.
    Sides(Expr),
    /// The faces of this pool.
    Listed(Expr),
}

/// Rerolls come first: only the face that stands can explode.
#[derive(Clone, Debug)]
pub struct Reroll {
    pub once: bool,
    /// A pool.
    pub faces: Expr,
}

#[derive(Clone, Debug)]
pub struct Explode {
    /// Whether the new roll adds to the same die, or is another die.
    pub compound: bool,
    /// A pool, or `None` for the die's highest face.
    pub faces: Option<Expr>,
}
