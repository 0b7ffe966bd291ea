//! Pools in square brackets, and what takes a pool whether its faces are numbers or labels.

use itertools::Itertools;

use super::Checker;
use super::frame::Role;
use super::kinds::{POOL, Ty, Typed};
use crate::error::Diagnostic;
use crate::lang::syntax::ast::{self, Form, Word};
use crate::lang::tree::{Expr, Op, VarId};
use crate::source::Span;

impl Ty {
    /// Whether it says nothing of what a pool's faces are.
    pub fn fits_any_pool(&self) -> bool {
        matches!(self, Self::Unknown | Self::Empty | Self::NoFace)
    }

    /// A pool of any number of these faces, or of this pool's.
    pub fn in_a_pool(&self) -> Self {
        match self {
            Self::Label(codes) | Self::Labels(codes) => Self::Labels(codes.clone()),
            Self::Empty | Self::NoFace => Self::Empty,
            Self::Unknown => Self::Unknown,
            _ => POOL,
        }
    }

    /// One face of this pool, or one item of this list.
    pub fn face(&self) -> Self {
        match self {
            Self::Labels(codes) => Self::Label(codes.clone()),
            Self::List(item) => Self::clone(item),
            Self::Empty => Self::NoFace,
            Self::Unknown => Self::Unknown,
            _ => Self::Number,
        }
    }
}

impl Typed {
    /// A lone face becomes a pool.
    pub fn pooled(self) -> Self {
        if self.ty.kind().is_pool() {
            return self;
        }
        let (ty, span) = (self.ty.in_a_pool(), self.span.clone());
        Self::new(Op::List(vec![self.expr()]), ty, &span)
    }
}

impl<'a> Checker<'a> {
    /// A pool of numbers or of labels. A label passes for one, since that is what a lone die gives.
    pub fn as_any_pool(&mut self, value: Typed) -> Typed {
        if value.ty.has_labels() {
            return value.pooled();
        }
        let ty = value.ty.in_a_pool();
        let Expr { op, span, .. } = self.as_pool(value);
        Typed { op, ty, span }
    }

    pub fn pool(&mut self, written: &'a ast::Expr) -> Typed {
        let value = self.face_or_pool(written);
        self.as_any_pool(value)
    }

    /// What stands where a range could.
    pub fn face_or_pool(&mut self, written: &'a ast::Expr) -> Typed {
        self.refuse_dashed_range(written);
        self.expression(written)
    }

    /// The faces to look for in a pool: another pool, or one face.
    pub fn faces_in(&mut self, pool: &Typed, written: &'a ast::Expr) -> Expr {
        if let (true, Form::List(items)) = (pool.ty.has_labels(), &written.form) {
            return self.labels_sought(pool, items, &written.span);
        }
        let value = self.face_or_pool(written);
        if pool.ty.has_labels() || value.ty.has_labels() {
            self.seek(pool, &value);
        } else if !matches!(value.ty, Ty::Number | Ty::NoFace) {
            return self.as_pool(value);
        }
        value.pooled().expr()
    }

    /// `[a, b]`.
    pub fn pool_of(&mut self, items: Vec<Typed>, span: &Span) -> Typed {
        if let Some(odd) =
            items.iter().find(|item| matches!(item.ty, Ty::Truth | Ty::Dice(_) | Ty::Record(_) | Ty::List(_)))
        {
            self.admit_face(odd);
        }
        let telling = items.iter().filter(|item| !item.ty.fits_any_pool()).collect_vec();
        let labels = telling.iter().map(|item| &item.ty).filter(|ty| ty.has_labels()).collect_vec();
        if let Some(odd) = telling.iter().find(|item| item.ty.has_labels() != telling[0].ty.has_labels()) {
            let (is, first) = (odd.ty.described(), telling[0]);
            let mixed = format!("this is {is}, but `{}` beside it is {}", first.text(), first.ty.described());
            let hint = "faces are all numbers or all labels: make each a label, as in `[\"1\", \"2\", \"skull\"]`, and give them their numbers with `match`";
            self.misfit(Diagnostic::error(mixed).at(&odd.span).hint(hint));
        }
        let ty = match (telling.len(), labels.len()) {
            (0, _) if items.iter().any(|item| item.ty == Ty::Unknown) => Ty::Unknown,
            (0, _) => Ty::Empty,
            (_, 0) => Ty::Pool { several: items.len() > 1 || items[0].ty == POOL },
            _ => Ty::Labels(self.labels_of(&labels)),
        };
        Typed::new(Op::List(items.into_iter().map(Typed::expr).collect()), ty, span)
    }

    /// Declares the name that takes each face of a pool in turn.
    pub fn declare_face(&mut self, name: &'a Word, pool: &Ty) -> VarId {
        self.declare(name, &pool.face(), Role::LoopVar)
    }
}
