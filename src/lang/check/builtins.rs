//! The built-in functions.

use itertools::Itertools;

use super::Checker;
use super::kinds::{POOL, Ty, Typed};
use crate::error::{Diagnostic, brief};
use crate::lang::Value;
use crate::lang::syntax::ast::{self, Form, Word};
use crate::lang::tree::{Binary, Expr, Fold, Keep, Op, Part, Unary};
use crate::source::Span;

pub struct Builtin {
    pub name: &'static str,
    /// For the message about a call that `Checker::builtin` has no arm for.
    arguments: usize,
    usage: &'static str,
}

const fn builtin(name: &'static str, arguments: usize, usage: &'static str) -> Builtin {
    Builtin { name, arguments, usage }
}

pub const BUILTINS: &[Builtin] = &[
    builtin("min", 1, "`min(dice)` or `min(a, b)`"),
    builtin("max", 1, "`max(dice)` or `max(a, b)`"),
    builtin("abs", 1, "`abs(a)`"),
    builtin("clamp", 3, "`clamp(x, low, high)`"),
    builtin("div_up", 2, "`div_up(a, b)`"),
    builtin("sum", 1, "`sum(dice)` or `sum([a, b])`"),
    builtin("count", 1, "`count(dice)` or `count(face >= 5 for face in dice)`"),
    builtin("nth", 2, "`nth(dice, 1)`"),
    builtin("highest", 2, "`highest(dice, 3)`; the one highest face is `max(dice)`"),
    builtin("lowest", 2, "`lowest(dice, 3)`; the one lowest face is `min(dice)`"),
    builtin("sets", 1, "`sets(dice)`"),
    builtin("without", 2, "`without(deck, hand)`"),
    builtin("deal", 2, "`deal(5, deck)`"),
    builtin("explode", 2, "`explode(5d10, 9..10)`, or for the highest face `5d10!`"),
    builtin("compound", 2, "`compound(5d10, 9..10)`, or for the highest face `5d10!!`"),
    builtin("reroll", 2, "`reroll(10d10, 1)`"),
    builtin("reroll_once", 2, "`reroll_once(2d6, 1..2)`"),
    builtin("dice", 1, "`dice(1d8 + 3)`"),
    builtin("roll", 1, "`roll(damage)`, where `damage` is a dice value"),
    builtin("faces", 1, "`faces(damage)`, where `damage` is a dice value"),
    builtin("bonus", 1, "`bonus(damage)`, where `damage` is a dice value"),
    builtin("list", 1, "`list(a, b)`"),
    builtin("first", 1, "`first(x for x in xs if x > 0)`"),
    builtin("choose", 1, "`choose(a, b)` or `choose(0..3)`"),
    builtin("choose_some", 1, "`choose_some(dice)` or `choose_some([a, b])`"),
    builtin("oppose", 1, "`oppose(a, b)` or `oppose(0..3)`"),
    builtin("oppose_some", 1, "`oppose_some(dice)` or `oppose_some([a, b])`"),
];

/// What to write instead of a function from elsewhere.
pub fn advice_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "len" | "size" | "length" => "the number of dice in a pool is `count(dice)`",
        "floor" | "round" | "int" => "numbers are whole, and `/` already rounds down",
        "ceil" | "ceiling" => "to divide and round up, write `div_up(a, b)`",
        "range" => "a range is written `1..6`, with both ends included",
        "random" | "rand" => "dice notation rolls by itself, as in `let attack = d20`",
        "any" | "all" => "count them, as in `count(face == 6 for face in dice) > 0`",
        "sort" | "sorted" => "a pool has no order; `nth(dice, 1)` is its highest face",
        "chance" | "mean" | "sd" | "median" | "percentile" | "average" | "avg" => {
            "a measure is one of `chance`, `mean`, `sd`, `median` and `percentile`, around all the rest; it is asked of a rule's outputs"
        }
        _ => return None,
    })
}

/// Whether a count is written as one face, or none.
pub fn is_at_most_one(count: &ast::Expr) -> bool {
    matches!(count.form, Form::Literal(Value::Number(..=1)))
}

pub fn is_one(count: &ast::Expr) -> bool {
    matches!(count.form, Form::Literal(Value::Number(1)))
}

impl<'a> Checker<'a> {
    pub fn builtin(&mut self, name: &Word, arguments: &'a [ast::Expr], written: &'a ast::Expr) -> Typed {
        let span = &written.span;
        let part = Part::ALL.into_iter().find(|part| part.function() == name.text);
        if let (Some(part), [dice]) = (part, arguments) {
            let dice = self.expression(dice);
            return self.part_of(part, dice, span);
        }
        let (op, ty) = match (&*name.text, arguments) {
            ("dice", [dice]) => return self.dice_value(dice, span),
            ("choose" | "oppose", [_, ..]) | ("choose_some" | "oppose_some", [_]) => {
                return self.choice(name, arguments, span);
            }
            ("list", _) => self.list(arguments, span),
            ("first", _) => self.first(arguments, span),
            ("sum", [pool]) => (self.fold(Fold::Sum, pool), Ty::Number),
            ("count", [pool]) => (self.fold(Fold::Count, pool), Ty::Number),
            ("min", [pool]) => (self.fold(Fold::Min, pool), Ty::Number),
            ("max", [pool]) => (self.fold(Fold::Max, pool), Ty::Number),
            ("min", [_, _, ..]) => (self.extreme(Binary::Min, name, arguments, span), Ty::Number),
            ("max", [_, _, ..]) => (self.extreme(Binary::Max, name, arguments, span), Ty::Number),
            ("abs", [number]) => (Op::Unary(Unary::Abs, self.number(number)), Ty::Number),
            ("clamp", [x, low, high]) => {
                (Op::Clamp(Box::new([x, low, high].map(|part| *self.number(part)))), Ty::Number)
            }
            ("div_up", [a, b]) => (Op::Binary(Binary::DivideUp, self.number(a), self.number(b)), Ty::Number),
            ("nth", [pool, rank]) => {
                let (pool, rank) = self.pool_and_number("nth", [pool, rank], true);
                (Op::Nth(self.as_pool(pool).into(), rank), Ty::Number)
            }
            ("highest", [pool, count]) => self.keep(Keep::Highest, pool, count),
            ("lowest", [pool, count]) => self.keep(Keep::Lowest, pool, count),
            ("sets", [pool]) => (Op::Sets(self.pool(pool).expr().into()), POOL),
            ("without", [pool, removed]) => self.without(pool, removed),
            ("deal", [count, deck]) => return self.deal(count, deck, span),
            ("explode" | "compound" | "reroll" | "reroll_once", [_, _]) => {
                return self.roll(written);
            }
            _ => {
                for builtin in BUILTINS.iter().filter(|builtin| builtin.name == name.text) {
                    self.note(
                        miscounted(name, builtin.arguments, arguments.len())
                            .hint(format!("write it as {}", builtin.usage)),
                    );
                }
                return self.abandon(arguments, span);
            }
        };
        Typed::new(op, ty, span)
    }

    pub fn keep(&mut self, which: Keep, pool: &'a ast::Expr, count: &'a ast::Expr) -> (Op, Ty) {
        let several = !(matches!(which, Keep::Highest | Keep::Lowest) && is_at_most_one(count));
        let name = if matches!(which, Keep::Lowest) { "lowest" } else { "highest" };
        let (pool, count) = self.pool_and_number(name, [pool, count], true);
        (Op::Keep(which, self.as_pool(pool).into(), count), Ty::Pool { several })
    }

    fn without(&mut self, pool: &'a ast::Expr, removed: &'a ast::Expr) -> (Op, Ty) {
        let pool = self.pool(pool);
        let (ty, removed) = (pool.ty.clone(), self.faces_in(&pool, removed));
        (Op::Without(pool.expr().into(), removed.into()), ty)
    }

    fn deal(&mut self, written: &'a ast::Expr, deck: &'a ast::Expr, span: &Span) -> Typed {
        self.refuse_in_question(span);
        let (deck, count) = self.pool_and_number("deal", [written, deck], false);
        let deck = self.as_any_pool(deck);
        let ty =
            if deck.ty == POOL { Ty::Pool { several: !is_at_most_one(written) } } else { deck.ty.clone() };
        let hand = Typed::new(Op::Deal(count, deck.expr().into()), ty, span);
        if hand.ty.has_labels() && is_one(written) { hand.lone_label() } else { hand }
    }

    fn fold(&mut self, fold: Fold, written: &'a ast::Expr) -> Op {
        let (fold, each) = match (&written.form, fold) {
            (Form::Each(each), Fold::Count) if !each.bracketed => {
                (Fold::Sum, self.each(each, Self::as_condition))
            }
            (Form::Each(each), _) if !each.bracketed => (fold, self.each(each, Self::as_number)),
            (_, Fold::Sum) => {
                let value = self.expression(written);
                self.refuse_labels(&value, "a pool of numbers");
                // A number is its own sum, so `sum` always makes the meaning plain.
                return if matches!(value.ty, Ty::Number | Ty::Total | Ty::NoFace) {
                    value.op
                } else if value.ty.item().is_some() {
                    self.fold_list(fold, value)
                } else {
                    Op::Fold(fold, self.as_pool(value).into())
                };
            }
            _ => {
                let value = self.expression(written);
                if value.ty.item().is_some() {
                    return self.fold_list(fold, value);
                }
                if fold == Fold::Count && value.ty == Ty::Truth {
                    let whole =
                        Diagnostic::error("this is one test of the whole pool, not a test of each face")
                            .at(&written.span);
                    self.misfit(whole.hint("write `count(face >= 5 for face in dice)`"));
                }
                let pool =
                    if fold == Fold::Count { self.as_any_pool(value).expr() } else { self.as_pool(value) };
                return Op::Fold(fold, pool.into());
            }
        };
        Op::Fold(fold, Typed::new(each, POOL, &written.span).expr().into())
    }

    fn extreme(&mut self, which: Binary, name: &Word, arguments: &'a [ast::Expr], span: &Span) -> Op {
        let mut numbers = Vec::new();
        for argument in arguments {
            let value = self.expression(argument);
            if value.ty == POOL && matches!(value.op, Op::Var(_)) {
                let (pool, name) = (value.text(), &name.text);
                let others = arguments.iter().find(|other| other.span != argument.span);
                let other = others.map(|other| brief(other.span.text())).unwrap_or_default();
                let unclear = Diagnostic::error(format!(
                    "`{pool}` can hold several faces, so this could mean its faces or its sum"
                ));
                self.misfit(
                    (unclear.at(&value.span))
                        .hint(format!("for its faces, write `{name}([{pool}, {other}])`"))
                        .hint(format!("for its sum, write `{name}(sum({pool}), {other})`")),
                );
            }
            numbers.push(self.as_number(value));
        }
        // In pairs, so that a long list makes a shallow tree.
        let pair =
            |a: Expr, b: Expr| Typed::new(Op::Binary(which, a.into(), b.into()), Ty::Number, span).expr();
        numbers.into_iter().tree_reduce(pair).map_or(Op::Const(0), |tree| tree.op)
    }
}

pub fn miscounted(name: &Word, takes: usize, given: usize) -> Diagnostic {
    let plural = if takes == 1 { "" } else { "s" };
    Diagnostic::error(format!("`{}` takes {takes} argument{plural}, not {given}", brief(&name.text)))
        .at(&name.span)
}
