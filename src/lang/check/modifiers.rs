//! Modifiers such as `ro<2` and `xo`, turned into the rolls and comprehensions that they stand for.

use super::Checker;
use super::kinds::{POOL, Ty, Typed};
use crate::error::Diagnostic;
use crate::lang::Kind;
use crate::lang::syntax::ast::{self, Modifier, Target};
use crate::lang::tree::{Binary, Dice, Each, Explode, Expr, Faces, Fold, Op, Reroll, Unary};
use crate::source::Span;

/// Makes the code of one modifier, all of which points at its notation.
#[derive(Clone, Copy)]
struct Desugarer<'s>(&'s Span);

impl Desugarer<'_> {
    fn make(self, op: Op, kind: Kind) -> Expr {
        Expr { op, kind, span: self.0.clone() }
    }

    fn number(self, op: Op) -> Expr {
        self.make(op, Kind::Number)
    }

    fn constant(self, number: i32) -> Expr {
        self.number(Op::Const(number))
    }

    fn pool(self, op: Op) -> Expr {
        self.make(op, Kind::Pool)
    }

    fn binary(self, binary: Binary, a: Expr, b: Expr) -> Expr {
        self.number(Op::Binary(binary, a.into(), b.into()))
    }

    fn sum(self, pool: Op) -> Expr {
        self.number(Op::Fold(Fold::Sum, self.pool(pool).into()))
    }

    fn either(self, test: Expr, then: Expr, otherwise: Expr) -> Expr {
        self.number(Op::Choose(vec![(test, then)], otherwise.into()))
    }

    fn test(self, face: Expr, target: Target) -> Expr {
        let (test, number) = match target {
            Target::Face(number) => (Binary::Equal, number),
            Target::AtMost(number) => (Binary::AtMost, number),
            Target::AtLeast(number) => (Binary::AtLeast, number),
        };
        Expr { kind: Kind::Truth, ..self.binary(test, face, self.constant(number)) }
    }

    fn among(self, face: Expr, faces: &Expr) -> Expr {
        self.make(Op::In(face.into(), faces.clone().into()), Kind::Truth)
    }

    /// The faces of a die that a target picks. With none, it is the die's lowest or highest.
    fn faces(self, die: &Faces, target: Option<Target>, otherwise: Fold) -> Expr {
        let end = |end| match die {
            Faces::Sides(_) if end == Fold::Min => self.constant(1),
            Faces::Sides(sides) => sides.clone(),
            Faces::Listed(faces) => self.number(Op::Fold(end, faces.clone().into())),
        };
        self.pool(match target {
            None => Op::List(vec![end(otherwise)]),
            Some(Target::Face(face)) => Op::List(vec![self.constant(face)]),
            Some(Target::AtMost(face)) => Op::Range(end(Fold::Min).into(), self.constant(face).into()),
            Some(Target::AtLeast(face)) => Op::Range(self.constant(face).into(), end(Fold::Max).into()),
        })
    }
}

/// The roll that some modified dice began with.
pub fn first_roll(op: &Op) -> Option<&Dice> {
    match op {
        Op::Roll(dice) => Some(dice),
        Op::Keep(_, pool, _) | Op::Bind(_, pool, _) => first_roll(&pool.op),
        Op::Each(each) => first_roll(&each.source.op),
        _ => None,
    }
}

fn may_roll(expr: &Expr) -> bool {
    expr.any_part(&|part| part.op.is_unsettled() || matches!(part.op, Op::Call(..)))
}

impl<'a> Checker<'a> {
    pub fn modified(&mut self, written: &'a ast::Expr, modifier: Modifier, span: &Span) -> Typed {
        let (make, value) = (Desugarer(span), self.expression(written));
        let ty = value.ty.clone();
        let pool = self.as_pool(value);
        let bound = |checker: &mut Self, pool, binary, number| {
            checker.map(pool, |face| make.binary(binary, face, make.constant(number)))
        };
        let (op, ty) = match modifier {
            _ if ty == Ty::Unknown => return Typed::unknown(span),
            // They have been refused.
            _ if ty.has_labels() => return Typed::new(pool.op, ty, span),
            Modifier::Min(number) => (bound(self, pool, Binary::Max, number), ty),
            Modifier::Max(number) => (bound(self, pool, Binary::Min, number), ty),
            Modifier::Count { successes, failures } => {
                let scores = self.map(pool, |face| {
                    let success = make.test(face.clone(), successes);
                    match failures {
                        Some(failures) => make.either(make.test(face, failures), make.constant(-1), success),
                        None => success,
                    }
                });
                (make.sum(scores).op, Ty::Number)
            }
            Modifier::SubtractFailures(failures) => {
                let scores = self.map(pool, |face| {
                    let negated = make.number(Op::Unary(Unary::Negate, face.clone().into()));
                    make.either(make.test(face.clone(), failures), negated, face)
                });
                (make.sum(scores).op, Ty::Number)
            }
            Modifier::CountSets(least) => {
                let tests = self
                    .map(make.pool(Op::Sets(pool.into())), |size| make.test(size, Target::AtLeast(least)));
                (make.sum(tests).op, Ty::Number)
            }
            Modifier::CountParity { odd } => {
                let remainder = |face| make.binary(Binary::Remainder, face, make.constant(2));
                let tests = self.map(pool, |face| make.test(remainder(face), Target::Face(odd.into())));
                (make.sum(tests).op, Ty::Number)
            }
            Modifier::Reroll { faces, .. } | Modifier::Compound(faces) => {
                (self.rolled_again(written, pool, modifier, faces, make), ty)
            }
            Modifier::Explode(faces) | Modifier::Penetrate(faces) | Modifier::AddDice { faces, .. } => {
                (self.rolled_again(written, pool, modifier, faces, make), POOL)
            }
        };
        Typed::new(op, ty, span)
    }

    /// `[value(face) for face in source]`.
    fn map(&mut self, source: Expr, value: impl FnOnce(Expr) -> Expr) -> Op {
        let face = self.variable("face", &Ty::Number);
        let value = value(Desugarer(&source.span).number(Op::Var(face)));
        Op::Each(Box::new(Each { source, face, filter: None, value }))
    }

    /// A reroll or an explosion. It joins the roll where it can, and otherwise acts on the faces rolled.
    fn rolled_again(
        &mut self,
        written: &'a ast::Expr,
        pool: Expr,
        modifier: Modifier,
        target: Option<Target>,
        make: Desugarer,
    ) -> Op {
        let Some(first) = first_roll(&pool.op) else {
            self.refuse_as_dice(written);
            return pool.op;
        };
        let (Faces::Sides(die) | Faces::Listed(die)) = &first.faces;
        let rolled = [die].into_iter().chain(&first.weights).find(|part| may_roll(part));
        if let Some(die) = rolled {
            let unsettled = Diagnostic::error("this die must be worked out before it is rolled again");
            self.note(unsettled.at(&die.span).hint("keep its sides or faces in a variable, with `let`"));
            return pool.op;
        }
        let rerolls = matches!(modifier, Modifier::Reroll { .. });
        let faces = make.faces(&first.faces, target, if rerolls { Fold::Min } else { Fold::Max });
        let mut again = Dice { explode: None, ..first.clone() };
        let explode = |compound| Some(Explode { compound, faces: Some(faces.clone()) });
        let mut joins = matches!(pool.op, Op::Roll(_)) && first.explode.is_none();
        match modifier {
            Modifier::Reroll { once, .. } => {
                joins &= first.reroll.is_none();
                again.reroll = (joins || !once).then(|| Reroll { once, faces: faces.clone() });
            }
            Modifier::AddDice { once, .. } => {
                joins &= first.reroll.is_none() && !once;
                (again.reroll, again.explode) = (None, explode(false).filter(|_| !once));
            }
            _ => {
                joins &= !matches!(modifier, Modifier::Penetrate(_));
                again.explode = explode(matches!(modifier, Modifier::Compound(_)));
            }
        }
        if joins {
            return Op::Roll(again.into());
        }
        let roll = |count| Op::Roll(Box::new(Dice { count, ..again }));
        if rerolls || matches!(modifier, Modifier::Compound(_)) {
            return self.map(pool, |face| {
                let new = make.sum(roll(make.constant(1)));
                let new = if rerolls { new } else { make.binary(Binary::Add, face.clone(), new) };
                make.either(make.among(face.clone(), &faces), new, face)
            });
        }
        let variable = self.variable("dice", &POOL);
        let rolled = make.pool(Op::Var(variable));
        let mut added = roll(make.sum(self.map(rolled.clone(), |face| make.among(face, &faces))));
        if matches!(modifier, Modifier::Penetrate(_)) {
            added = self.map(make.pool(added), |face| make.binary(Binary::Subtract, face, make.constant(1)));
        }
        Op::Bind(variable, pool.into(), make.pool(Op::List(vec![rolled, make.pool(added)])).into())
    }
}
