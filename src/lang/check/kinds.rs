//! What an expression can hold, and which of those may stand where.

use std::rc::Rc;

use itertools::Itertools;

use super::Checker;
use crate::error::{Diagnostic, brief};
use crate::lang::Kind;
use crate::lang::label::quoted;
use crate::lang::layout::Conversion;
use crate::lang::syntax::ast;
use crate::lang::tree::{Expr, Fold, Op};
use crate::source::Span;

/// A [`Kind`], with what more it takes to catch slips.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Fits anywhere: its mistake has been noted, or it is an argument of a function never called.
    Unknown,
    Truth,
    Number,
    /// A number that is sometimes a pool's sum, and so may be mistaken for the pool.
    Total,
    Pool {
        several: bool,
    },
    /// A pool such as `[]`, which can join numbers or labels.
    Empty,
    /// A face of an empty pool, which no trial meets. It passes for a number, and for a label.
    NoFace,
    /// The code of each label that it can be.
    Label(Rc<[i32]>),
    /// The code of each label that the pool can hold, in the order listed.
    Labels(Rc<[i32]>),
    /// The code of each dice value that it can be.
    Dice(Rc<[i32]>),
    Record(Rc<[(Rc<str>, Ty)]>),
    /// The type of each item. How many there are is not known until the parameters are.
    List(Rc<Ty>),
}

pub const POOL: Ty = Ty::Pool { several: true };

pub const MIXED_DICE: &str =
    "make each one dice, as in `dice(0)` or `dice(2d6)`, or else roll each with `roll(...)`";

impl Ty {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Unknown | Self::Number | Self::Total | Self::NoFace => Kind::Number,
            Self::Truth => Kind::Truth,
            Self::Pool { .. } | Self::Empty => Kind::Pool,
            Self::Labels(_) => Kind::Labels,
            Self::Label(_) => Kind::Label,
            Self::Dice(_) => Kind::Dice,
            Self::Record(_) => Kind::Record,
            Self::List(_) => Kind::List,
        }
    }

    pub fn described(&self) -> &'static str {
        self.kind().described()
    }

    /// The labels or the dice that it can be.
    pub fn codes(&self) -> &[i32] {
        match self {
            Self::Label(codes) | Self::Labels(codes) | Self::Dice(codes) => codes,
            _ => &[],
        }
    }
}

pub struct Typed {
    pub op: Op,
    pub ty: Ty,
    pub span: Span,
}

impl Typed {
    pub fn new(op: Op, ty: Ty, span: &Span) -> Self {
        Self { op, ty, span: span.clone() }
    }

    pub fn unknown(span: &Span) -> Self {
        Self::new(Op::Const(0), Ty::Unknown, span)
    }

    pub fn expr(self) -> Expr {
        Expr { op: self.op, kind: self.ty.kind(), span: self.span }
    }

    /// A pool becomes its sum.
    pub fn single(self) -> Self {
        if self.ty.kind() != Kind::Pool {
            return self;
        }
        let span = self.span.clone();
        Self::new(Op::Fold(Fold::Sum, Box::new(self.expr())), Ty::Number, &span)
    }

    /// As a value of a type that it was joined into.
    pub fn converted(self, into: &Ty) -> Expr {
        match self.ty.conversion(into) {
            Conversion::Same => self.expr(),
            Conversion::Sum => self.single().expr(),
            Conversion::Pool => self.pooled().expr(),
            conversion => {
                let span = self.span.clone();
                Expr { op: Op::Convert(self.expr().into(), conversion), kind: into.kind(), span }
            }
        }
    }

    /// As a message quotes it.
    pub fn text(&self) -> String {
        brief(self.span.text())
    }
}

impl<'a> Checker<'a> {
    /// What holds any of these, unless labels, dice or aggregates are mixed with other values.
    pub fn join(&mut self, types: &[&Ty]) -> Option<Ty> {
        let count = |kind| types.iter().filter(|ty| ty.kind() == kind).count();
        let all = |kind| count(kind) == types.len();
        Some(if types.contains(&&Ty::Unknown) {
            Ty::Unknown
        } else if types.iter().any(|ty| ty.kind().is_aggregate()) {
            return self.join_aggregates(types);
        } else if all(Kind::Label) || all(Kind::Dice) {
            let codes = self.labels_of(types);
            if all(Kind::Label) { Ty::Label(codes) } else { Ty::Dice(codes) }
        } else if types.iter().any(|ty| ty.has_labels()) {
            return self.join_labels(types);
        } else if count(Kind::Dice) > 0 {
            return None;
        } else if let Ok(ty @ (Ty::Empty | Ty::NoFace)) = types.iter().copied().all_equal_value() {
            ty.clone()
        } else if all(Kind::Truth) {
            Ty::Truth
        } else if all(Kind::Pool) {
            Ty::Pool { several: types.contains(&&POOL) }
        } else if count(Kind::Pool) > 0 || types.contains(&&Ty::Total) {
            Ty::Total
        } else {
            Ty::Number
        })
    }

    /// What holds any of these. Otherwise the odd one is refused, in words for it and for the first.
    pub fn join_values(&mut self, values: &[&Typed], [this, first]: [&str; 2], for_labels: &str) -> Ty {
        if let Some(ty) = self.join(&values.iter().map(|value| &value.ty).collect_vec()) {
            return ty;
        }
        let mut so_far = values[0].ty.clone();
        for value in values {
            let Some(joined) = self.join(&[&so_far, &value.ty]) else {
                // The first is no guide if it is an empty pool, which mixes with more than the rest may.
                let fits_first = self.join(&[&values[0].ty, &value.ty]).is_some();
                let contrast = self.contrast(if fits_first { &so_far } else { &values[0].ty }, &value.ty);
                let mixed = format!("{this} {}, but {first} {}", contrast.second, contrast.first);
                self.misfit(
                    Diagnostic::error(mixed).at(&value.span).hint(contrast.hint.unwrap_or(for_labels)),
                );
                return Ty::Unknown;
            };
            so_far = joined;
            if !self.spend(0, &value.span) {
                break;
            }
        }
        so_far
    }

    /// Notes a mistake of kind, which inside a function may be the fault of the call.
    pub fn misfit(&mut self, mistake: Diagnostic) {
        let call = self.frame.call.as_ref().zip(mistake.span.as_ref());
        match call.map(|(call, here)| {
            format!("this is in the call `{}`, on {}", brief(call.text()), call.seen_from(here))
        }) {
            Some(hint) => self.note(mistake.hint(hint)),
            None => self.note(mistake),
        }
    }

    /// Notes a value of the wrong kind. If an override gave it to inherited code, that is to blame.
    pub fn unfit(&mut self, value: &Typed, needed: &str, hint: impl Into<String>) {
        let (text, is) = (value.text(), value.ty.described());
        if let Some(name) = self.own_override(value) {
            let line = value.span.seen_from(&name.span);
            let changed = format!("this override gives {is}, but {line} needs {needed}");
            let hint = "give the same kind of value as the function that it replaces";
            return self.mistakes.note(Diagnostic::error(changed).at(&name.span).hint(hint));
        }
        let wrong = format!("`{text}` is {is}, but {needed} is needed here");
        self.misfit(Diagnostic::error(wrong).at(&value.span).hint(hint));
    }

    /// Refuses dice that have not been rolled. Gives whether it did.
    pub fn refuse_unrolled(&mut self, value: &Typed) -> bool {
        let is_dice = value.ty.kind() == Kind::Dice;
        if is_dice {
            self.unfit(value, "a number", format!("to roll them, write `roll({})`", value.text()));
        }
        is_dice
    }

    pub fn as_number(&mut self, value: Typed) -> Expr {
        self.refuse_unrolled(&value);
        self.refuse_labels(&value, "a number");
        self.refuse_aggregate(&value, "a number");
        if value.ty.kind() == Kind::Label {
            let hint =
                "labels are only compared with `==`, `!=` and `in`; to give each a number, use `match`";
            self.unfit(&value, "a number", hint);
        }
        value.single().expr()
    }

    pub fn number(&mut self, written: &'a ast::Expr) -> Box<Expr> {
        let value = self.expression(written);
        Box::new(self.as_number(value))
    }

    pub fn as_condition(&mut self, value: Typed) -> Expr {
        let text = value.text();
        let example = match &value.ty {
            Ty::Truth | Ty::Unknown => return value.expr(),
            _ if self.refuse_aggregate(&value, "true or false") => return value.expr(),
            Ty::Label(labels) => format!("{text} == {}", quoted(&brief(self.label_text(labels[0])))),
            Ty::Labels(labels) => format!("{} in {text}", quoted(&brief(self.label_text(labels[0])))),
            Ty::Dice(_) => format!("roll({text}) > 0"),
            _ => format!("{text} > 0"),
        };
        self.unfit(&value, "true or false", format!("compare it, as in `{example}`"));
        value.expr()
    }

    pub fn condition(&mut self, written: &'a ast::Expr) -> Expr {
        let value = self.expression(written);
        self.as_condition(value)
    }

    pub fn as_pool(&mut self, value: Typed) -> Expr {
        let text = value.text();
        let hint = match value.ty {
            Ty::Pool { .. } | Ty::Empty | Ty::Unknown => return value.expr(),
            Ty::Label(_) | Ty::Labels(_) => return self.refuse_as_numbers(value),
            Ty::Total if matches!(value.op, Op::Var(_)) => format!(
                "`{text}` is given a number somewhere, as by `+=`, so it holds only a sum; to add a die, write `{text} = [{text}, d6]`"
            ),
            Ty::Total => "it can also be a number, so it is only ever a sum; write `[]` for no dice, or `[6]` for one face".into(),
            Ty::Number | Ty::NoFace => "arithmetic on dice leaves only their sum; a pool is dice such as `3d6`, a list such as `[1, 2]`, or a range such as `1..3`".into(),
            Ty::Dice(_) => format!("to roll them, write `roll({text})` for their total, or `faces({text})` for a pool"),
            Ty::List(_) => format!("go through its items with `for`, as in `[item for item in {text}]`, which is a pool of them"),
            Ty::Record(_) => {
                self.refuse_aggregate(&value, "a pool");
                return value.expr();
            }
            Ty::Truth => "a pool is dice such as `3d6`, a list such as `[1, 2]`, or a range such as `1..3`".into(),
        };
        self.unfit(&value, "a pool", hint);
        value.expr()
    }

    /// Refuses what cannot go into a pool.
    pub fn admit_face(&mut self, value: &Typed) {
        let hint = match value.ty {
            Ty::Truth => {
                "to count the faces that pass a test, write `count(face >= 5 for face in dice)`, with no square brackets"
            }
            Ty::Dice(_) => "roll them first, with `faces(...)` for each die, or `roll(...)` for their total",
            Ty::Record(_) | Ty::List(_) => {
                "square brackets make a pool of faces; for a list, write `list(...)`"
            }
            _ => return,
        };
        self.unfit(value, "a face", hint);
    }
}
