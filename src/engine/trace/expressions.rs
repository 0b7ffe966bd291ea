//! What each expression gives.

use rand::seq::SliceRandom;

use super::trial::{Halt, Played, Trial};
use super::val::Val;
use crate::engine::Fault;
use crate::lang::layout::Layout;
use crate::lang::tree::{Binary, Each, Expr, Fold, Keep, Op, Unary};
use crate::lang::{Kind, Value};
use crate::limits::POOL_FACES;

impl<'a> Trial<'a, '_> {
    pub fn code(&mut self, expr: &'a Expr) -> Played<'a, i32> {
        self.value(expr).map(Val::code)
    }

    pub fn truth(&mut self, expr: &'a Expr) -> Played<'a, bool> {
        Ok(self.code(expr)? != 0)
    }

    pub fn pool(&mut self, expr: &'a Expr) -> Played<'a, Vec<i32>> {
        self.value(expr).map(Val::faces)
    }

    /// Worked out in 64 bits, so that overflow is plain to see.
    fn wide(&mut self, expr: &'a Expr) -> Played<'a, i64> {
        self.code(expr).map(i64::from)
    }

    pub fn value(&mut self, expr: &'a Expr) -> Played<'a, Val> {
        let fault = |fault| Halt::Fault(fault, &expr.span);
        match &expr.op {
            Op::Var(variable) => Ok(self.variables[*variable].clone()),
            Op::Call(function, arguments) => self.call(*function, arguments),
            Op::Part(part, dice, _) => {
                let code = self.code(dice)?;
                let dice = self.globals.dice[code as usize].value(self.globals.settings);
                self.tell(|narrator| narrator.took(*part, dice));
                let answer = self.run(dice.part(*part).ok_or(fault(Fault::NotAdded))?, Vec::new())?;
                self.tell(|narrator| narrator.returned(&answer, &Layout::Plain(expr.kind)));
                Ok(answer)
            }
            Op::Choose(arms, otherwise) => {
                for (test, value) in arms {
                    if self.truth(test)? {
                        return self.value(value);
                    }
                }
                self.value(otherwise)
            }
            Op::Bind(variable, subject, rest) => {
                self.variables[*variable] = self.value(subject)?;
                self.value(rest)
            }
            Op::Block(body, value) => self.block(body).and_then(|_| self.value(value)),
            Op::Gain(_, amount) => self.value(amount),
            Op::Pause(pause, inner) => self.pause(*pause, inner),
            Op::Choice(choice) => self.choice(choice, expr),
            Op::NoArm(_) => Err(fault(Fault::NoArm)),
            Op::Member(whole, selector) => {
                let whole = self.value(whole)?;
                Ok(self.select(&whole, selector)?.1)
            }
            Op::First(each) => self.first(each, expr),
            _ if expr.kind.is_aggregate() => self.aggregate(expr),
            _ if expr.kind.is_pool() => {
                let mut faces = self.faces(expr)?;
                faces.sort_unstable_by(|a, b| b.cmp(a));
                Ok(Val::Pool(faces))
            }
            _ => self.number(expr)?.try_into().map(Val::Code).map_err(|_| fault(Fault::Overflow)),
        }
    }

    fn call(&mut self, function: usize, written: &'a [Expr]) -> Played<'a, Val> {
        let function = &self.globals.functions[function];
        let arguments = written.iter().map(|argument| self.value(argument)).collect::<Played<Vec<_>>>()?;
        self.tell(|narrator| narrator.called(function, written, &arguments));
        let answer = self.run(function, arguments)?;
        self.tell(|narrator| narrator.returned(&answer, &function.gives));
        Ok(answer)
    }

    fn number(&mut self, expr: &'a Expr) -> Played<'a, i64> {
        let fault = |fault| Halt::Fault(fault, &expr.span);
        let labels = self.globals.labels;
        let code = |value: &Value| value.code(labels).expect("the checker knows each label allowed").into();
        Ok(match &expr.op {
            Op::Const(code) => (*code).into(),
            Op::Param(param) => code(&self.globals.settings[*param]),
            Op::Input(input) => code(&self.globals.inputs[*input]),
            Op::Output(output) => {
                self.outputs[*output].expect("a hidden output reads only what was recorded").into()
            }
            Op::Recorded(output) => self.outputs[*output].is_some().into(),
            Op::Unary(Unary::Negate, a) => -self.wide(a)?,
            Op::Unary(Unary::Abs, a) => self.wide(a)?.abs(),
            Op::Unary(Unary::Not, a) => (!self.truth(a)?).into(),
            Op::Binary(operator, a, b) => binary(*operator, self.wide(a)?, self.wide(b)?).map_err(fault)?,
            Op::And(a, b) => (self.truth(a)? && self.truth(b)?).into(),
            Op::Or(a, b) => (self.truth(a)? || self.truth(b)?).into(),
            Op::Clamp(parts) => match (self.wide(&parts[0])?, self.wide(&parts[1])?, self.wide(&parts[2])?) {
                (_, low, high) if high < low => return Err(fault(Fault::BackwardClamp)),
                (x, low, high) => x.clamp(low, high),
            },
            Op::In(face, pool) => match (self.code(face)?, &pool.op) {
                (face, Op::Range(low, high)) => (self.code(low)?..=self.code(high)?).contains(&face).into(),
                (face, _) => self.pool(pool)?.contains(&face).into(),
            },
            Op::Fold(Fold::Count, list) if list.kind == Kind::List => {
                self.value(list)?.members().len() as i64
            }
            Op::Fold(fold, pool) => {
                let faces = self.pool(pool)?.into_iter().map(i64::from);
                let empty = if pool.kind == Kind::Labels { Fault::EmptyDeck } else { Fault::EmptyPool };
                match fold {
                    Fold::Sum => faces.sum(),
                    Fold::Count => faces.len() as i64,
                    Fold::Max => faces.max().ok_or(fault(empty))?,
                    Fold::Min => faces.min().ok_or(fault(empty))?,
                }
            }
            Op::Nth(pool, rank) => {
                let (faces, rank) = (self.pool(pool)?, self.wide(rank)?);
                let face = usize::try_from(rank - 1).ok().and_then(|index| faces.get(index));
                (*face.ok_or(fault(Fault::NoSuchDie))?).into()
            }
            _ => unreachable!("this gives a pool"),
        })
    }

    /// One pass of a comprehension: what it gives for a face or an item, if it keeps it.
    pub fn kept(&mut self, each: &'a Each, item: Val) -> Played<'a, Option<Val>> {
        self.pass()?;
        self.variables[each.face] = item;
        let is_kept = each.filter.as_ref().map_or(Ok(true), |filter| self.truth(filter))?;
        is_kept.then(|| self.value(&each.value)).transpose()
    }

    fn each(&mut self, each: &'a Each, source: Vec<Val>) -> Played<'a, Vec<i32>> {
        let mut faces = Vec::with_capacity(source.len());
        for item in source {
            faces.extend(self.kept(each, item)?.map(Val::code));
        }
        Ok(faces)
    }

    /// A pool's faces, in any order.
    fn faces(&mut self, expr: &'a Expr) -> Played<'a, Vec<i32>> {
        let mut faces = Vec::new();
        match &expr.op {
            Op::Roll(dice) => {
                faces = self.roll(dice, &expr.span, |narrator, face| narrator.face(expr.kind, face))?
            }
            Op::List(items) => {
                for item in items {
                    faces.extend(self.pool(item)?);
                    if faces.len() > POOL_FACES {
                        break;
                    }
                }
            }
            Op::Range(low, high) => faces.extend((self.code(low)?..=self.code(high)?).take(POOL_FACES + 1)),
            Op::Each(each) => {
                let source = self.value(&each.source)?.items();
                faces = self.looping(&expr.span, |trial| trial.each(each, source))?;
            }
            Op::Keep(keep, pool, count) => {
                let all = self.pool(pool)?;
                let count = self.code(count)?.clamp(0, all.len() as i32) as usize;
                faces.extend(match keep {
                    Keep::Highest => &all[..count],
                    Keep::Lowest => &all[all.len() - count..],
                    Keep::DropHighest => &all[count..],
                    Keep::DropLowest => &all[..all.len() - count],
                });
                self.tell(|narrator| narrator.picked("keeps", &faces, expr));
            }
            Op::Sets(pool) => {
                faces.extend(self.pool(pool)?.chunk_by(i32::eq).map(|group| group.len() as i32))
            }
            Op::Without(pool, removed) => {
                faces = self.pool(pool)?;
                for face in self.pool(removed)? {
                    if let Ok(index) = faces.binary_search_by(|other| face.cmp(other)) {
                        faces.remove(index);
                    }
                }
            }
            Op::Deal(count, deck) => {
                let count = self.code(count)?.max(0) as usize;
                faces = self.pool(deck)?;
                faces.shuffle(self.rng);
                faces.truncate(count);
                self.tell(|narrator| narrator.picked("draws", &faces, expr));
            }
            _ => unreachable!("this gives no pool"),
        }
        if faces.len() > POOL_FACES { Err(Halt::Fault(Fault::TooManyFaces, &expr.span)) } else { Ok(faces) }
    }
}

pub fn binary(operator: Binary, a: i64, b: i64) -> Result<i64, Fault> {
    let divided_down = |a: i64| (a * b.signum()).checked_div_euclid(b.abs()).ok_or(Fault::DivisionByZero);
    Ok(match operator {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => divided_down(a)?,
        Binary::Remainder => a - b * divided_down(a)?,
        Binary::DivideUp => -divided_down(-a)?,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Equal => (a == b).into(),
        Binary::NotEqual => (a != b).into(),
        Binary::Less => (a < b).into(),
        Binary::AtMost => (a <= b).into(),
        Binary::Greater => (a > b).into(),
        Binary::AtLeast => (a >= b).into(),
    })
}
