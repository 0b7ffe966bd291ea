//! Dice values: `dice(...)`, the dice that a parameter is set to, and `roll`, `faces` and `bonus`.

use super::Checker;
use super::declarations::Declarations;
use super::frame::{Frame, Inferred};
use super::kinds::{POOL, Ty, Typed};
use super::modifiers::first_roll;
use crate::error::{Diagnostic, Result, brief};
use crate::lang::syntax::ast::{self, Form, Infix};
use crate::lang::syntax::hints_for_dice;
use crate::lang::tree::{self, Binary, Expr, Fold, Function, Op, Part};
use crate::lang::{DiceSource, DiceValue, Kind, Value, doubts};
use crate::limits::SETTING_NESTING;
use crate::mistakes::Mistakes;
use crate::source::Span;

/// The checked code of some dice.
pub struct Unrolled {
    total: Expr,
    /// Its variables, with no body.
    frame: Function,
    size: usize,
    height: usize,
}

/// Checks a setting, or a parameter's default.
pub fn check_written_out(written: &ast::Expr, mistakes: Mistakes) -> Result<DiceValue> {
    let (declared, span) = (Declarations::default(), &written.span);
    let mut checker = Checker::new(&declared, mistakes);
    let unrolled = checker.unrolled(written);
    if let Some(name) = checker.unknown.first() {
        let text = span.text().to_ascii_lowercase();
        let mut starts = text.match_indices(name.as_str()).map(|(start, _)| start);
        let start = starts.find(|&start| !text[..start].ends_with(char::is_alphanumeric));
        let hints = start.map_or(Vec::new(), |start| hints_for_dice(&span.part(start..start + name.len())));
        let named = Diagnostic::error(format!("these dice must be written out, but name `{}`", brief(name)));
        let named = match hints.is_empty() {
            true => named.hint("dice that follow a parameter go in the rule, as in `let hit = dice((n)d6)`"),
            false => Diagnostic { hints, ..named },
        };
        return Err(named.at(span).into());
    }
    if !checker.written_dice.is_empty() {
        let inside = Diagnostic::error("`dice(...)` cannot stand inside these dice").at(span);
        checker.note(inside.hint("write the dice alone, as in `1d8+3`"));
    }
    if unrolled.height > SETTING_NESTING {
        let deep = format!("these dice are nested or chained more than {SETTING_NESTING} deep, the limit");
        checker.note(Diagnostic::error(deep).at(span).hint("work them out in the rule"));
    }
    let mut mistakes = checker.into_mistakes();
    habit(written, &unrolled.total).into_iter().for_each(|doubt| mistakes.note(doubt.at(span)));
    doubts::of_standalone(&unrolled.frame, [&unrolled.total].into_iter(), &mut mistakes);
    Ok(unrolled.value(&[], mistakes.finish()?))
}

/// What lists of weapons write for a spread, a fraction or a choice, and would be arithmetic here.
fn habit(written: &ast::Expr, checked: &Expr) -> Option<Diagnostic> {
    let Form::Infix(operator, left, right) = &written.form else { return None };
    let text = brief(written.span.text());
    let spread = "for a spread of numbers, write dice, such as `1d6+1` or `d[2..7]`";
    Some(match (operator, &left.form, &right.form) {
        (Infix::Range, ..) => Diagnostic::error(format!("`{text}` is a range, not dice")).hint(spread),
        (Infix::Binary(Binary::Subtract), Form::Literal(low), Form::Literal(high)) if low < high => {
            Diagnostic::error(format!("`{text}` is a subtraction, not a range")).hint(spread)
        }
        (Infix::Binary(Binary::Divide), Form::Literal(Value::Number(_)), Form::Literal(_)) => {
            Diagnostic::error(format!("`{text}` is a fraction, and dice are whole"))
                .hint("write a whole number, or list the faces, as in `d[0,1]`")
        }
        (Infix::Binary(Binary::Divide), ..)
            if checked.op.operands().into_iter().all(|side| rolls(side, &[])) =>
        {
            Diagnostic::warning(format!("`{text}` divides one roll by the other"))
                .hint("if they are a choice, give each its own case")
        }
        _ => return None,
    })
}

impl Unrolled {
    fn value(&self, functions: &[Function], warnings: Vec<Diagnostic>) -> DiceValue {
        let (span, mut dice) = (&self.total.span, Vec::new());
        let added = flat_part(&self.total, functions, &mut dice).map(|bonus| {
            let faces = Typed::new(Op::List(dice), POOL, span).expr();
            [faces, bonus].map(|part| self.frame.returning(part, span))
        });
        DiceValue::new(span, self.frame.returning(self.total.clone(), span), added, warnings)
    }
}

/// A sum with its dice taken out and gathered, unless it does more than add them.
fn flat_part(sum: &Expr, functions: &[Function], dice: &mut Vec<Expr>) -> Option<Expr> {
    let may_roll = |expr| rolls(expr, functions);
    let like = |op, kind| Expr { op, kind, span: sum.span.clone() };
    let op = match &sum.op {
        Op::Binary(Binary::Add, a, b) => Op::Binary(
            Binary::Add,
            flat_part(a, functions, dice)?.into(),
            flat_part(b, functions, dice)?.into(),
        ),
        Op::Binary(Binary::Subtract, a, b) if !may_roll(b) => {
            Op::Binary(Binary::Subtract, flat_part(a, functions, dice)?.into(), b.clone())
        }
        Op::Fold(Fold::Sum, pool) if is_dice(pool) => {
            dice.push((**pool).clone());
            Op::Const(0)
        }
        Op::Part(Part::Total, value, codes) if !may_roll(value) => {
            dice.push(like(Op::Part(Part::Faces, value.clone(), codes.clone()), Kind::Pool));
            Op::Part(Part::Bonus, value.clone(), codes.clone())
        }
        _ => return (!may_roll(sum)).then(|| sum.clone()),
    };
    Some(like(op, Kind::Number))
}

/// Whether it can roll or deal, also in what it calls.
fn rolls(expr: &Expr, functions: &[Function]) -> bool {
    expr.any_part(&|part| match part.op {
        Op::Call(function, _) => {
            tree::expressions(&functions[function].body).any(|expr| rolls(expr, functions))
        }
        _ => part.op.is_unsettled(),
    })
}

fn is_dice(pool: &Expr) -> bool {
    match &pool.op {
        Op::List(items) => items.iter().all(is_dice),
        Op::Part(part, ..) => *part == Part::Faces,
        op => first_roll(op).is_some(),
    }
}

impl<'a> Checker<'a> {
    /// Checks dice in a frame of their own, since they outlive the variables around them.
    fn unrolled(&mut self, written: &'a ast::Expr) -> Unrolled {
        let own = Frame::new(self.frame.unit, None, Inferred::default());
        self.frame.outer = Some(Box::new(std::mem::replace(&mut self.frame, own)));
        let value = self.expression(written);
        if value.ty == Ty::Truth {
            let hint = format!("to count it, write `if {} {{ 1 }} else {{ 0 }}`", value.text());
            self.unfit(&value, "a number", hint);
        }
        let total = Expr { span: written.span.clone(), ..self.as_number(value) };
        let outer = self.frame.outer.take().expect("it was put there above");
        let own = std::mem::replace(&mut self.frame, *outer);
        let height = own.deepest.saturating_sub(self.depth);
        Unrolled { total, frame: own.finish("dice", Vec::new()), size: own.size, height }
    }

    /// `dice(written)`. It keeps its code however often it is checked.
    pub fn dice_value(&mut self, written: &'a ast::Expr, span: &Span) -> Typed {
        if self.standalone.is_some() {
            self.refuse_in_question(span);
            return Typed::unknown(span);
        }
        let unrolled = self.unrolled(written);
        self.spend(unrolled.size, span);
        let index = self.written_dice.insert_full(std::ptr::from_ref(written), unrolled).0;
        let code = (self.dice_params.len() + index) as i32;
        Typed::new(Op::Const(code), Ty::Dice([code].into()), span)
    }

    /// `roll(value)`, `faces(value)` or `bonus(value)`.
    pub fn part_of(&mut self, part: Part, value: Typed, span: &Span) -> Typed {
        let Ty::Dice(codes) = value.ty.clone() else {
            let text = value.text();
            let hint = match (&value.ty, &value.op) {
                (Ty::Unknown, _) => return Typed::unknown(span),
                (_, Op::Param(_)) => format!("give it dice as its default, as in `param {text} = 1d8`"),
                (_, Op::Var(_) | Op::Call(..)) => {
                    "dice notation rolls at once; where it is written, put it off with `dice(1d8)`".into()
                }
                _ => "dice notation rolls by itself, as in `let attack = d20`".to_owned(),
            };
            self.unfit(&value, "a dice value", hint);
            return Typed::unknown(span);
        };
        for &code in codes.iter() {
            let written = (code as usize).checked_sub(self.dice_params.len());
            let written = written.map(|index| &self.written_dice[index]);
            let (size, height) = written.map_or((0, 0), |dice| (dice.size, dice.height));
            self.spend(size + 1, span);
            self.reach(height, span);
        }
        let ty = if part == Part::Faces { POOL } else { Ty::Number };
        Typed::new(Op::Part(part, value.expr().into(), (*codes).into()), ty, span)
    }

    /// What each code stands for.
    pub fn dice_sources(&self, functions: &[Function]) -> Vec<DiceSource> {
        // A check that went wrong may have left calls of functions that it then dropped.
        if self.mistakes.any() || self.refusal.is_some() {
            return Vec::new();
        }
        let written = self.written_dice.values();
        let written = written.map(|dice| DiceSource::Written(dice.value(functions, Vec::new())));
        self.dice_params.iter().copied().map(DiceSource::Param).chain(written).collect()
    }
}
