use smallvec::{SmallVec, smallvec};

use super::{Lowering, UNSET};
use crate::dice::{Arith, Explosion, Query, RollSpec, Stage, Total};
use crate::engine::plan::step::{FALSE, Id, TRUE};
use crate::engine::{Fault, plan};
use crate::error::Result;
use crate::lang::Kind;
use crate::lang::tree::{Binary, Dice, Expr, Faces, Fold, Op, Part, Unary};

impl<'a> Lowering<'a> {
    pub(super) fn expression(&mut self, expr: &'a Expr) -> Result<Id> {
        if self.build.guard == FALSE {
            return Ok(self.nothing(expr.kind));
        }
        let span = &expr.span;
        self.spend(1, span)?;
        Ok(match &expr.op {
            Op::Const(code) => self.build.constant(*code),
            Op::Param(param) => self.constant(&self.job.settings[*param]),
            Op::Input(input) => self.constant(&self.job.inputs[*input]),
            Op::Var(variable) => self.frame.variables[*variable],
            Op::Output(output) => self.recorded[*output].1,
            Op::Recorded(output) => self.recorded[*output].0,
            Op::And(a, b) => {
                let a = self.expression(a)?;
                let b = self.guarded(a, b)?;
                self.build.and(a, b)
            }
            Op::Or(a, b) => {
                let a = self.expression(a)?;
                let not_a = self.build.and_not(TRUE, a);
                let b = self.guarded(not_a, b)?;
                self.build.or(a, b)
            }
            Op::Choose(arms, otherwise) => self.choose(arms, otherwise)?,
            Op::Bind(variable, subject, body) => {
                self.frame.variables[*variable] = self.expression(subject)?;
                let value = self.expression(body)?;
                self.frame.variables[*variable] = UNSET;
                value
            }
            Op::Block(body, value) => self.block_then(body, value)?,
            Op::Pause(pause, inner) => self.pause(*pause, inner)?,
            Op::NoArm(_) => {
                self.build.fail(TRUE, Fault::NoArm);
                self.nothing(expr.kind)
            }
            Op::Roll(dice) if !dice.weights.is_empty() => self.weighted_roll(dice, expr)?,
            Op::Each(each) => self.comprehension(each, span)?,
            Op::ListOf(_) | Op::First(_) | Op::Member(..) => self.item_or_list(expr)?,
            _ => {
                let operands = self.operands(expr)?;
                self.operation(expr, &operands)?
            }
        })
    }

    /// An expression that needs all of its operands first.
    fn operation(&mut self, expr: &'a Expr, operands: &[Id]) -> Result<Id> {
        let build = &mut self.build;
        Ok(match (&expr.op, operands) {
            (Op::Call(function, _), _) => {
                match self.call(&self.job.rule.functions[*function], operands.into())? {
                    UNSET => self.nothing(expr.kind),
                    answer => answer,
                }
            }
            (Op::Unary(op, _), &[a]) => self.unary(*op, a),
            (Op::Binary(op, ..), &[a, b]) => self.binary(*op, a, b),
            (Op::Clamp(_), &[x, low, high]) => {
                let backward = build.less(high, low);
                build.fail(backward, Fault::BackwardClamp);
                let raised = build.arith(Arith::Max, x, low);
                build.arith(Arith::Min, raised, high)
            }
            (Op::In(..), &[face, pool]) => build.contains(pool, face),
            (Op::In(..), &[face, low, high]) => {
                let [above, below] =
                    [(low, face), (face, high)].map(|(a, b)| build.arith(Arith::AtMost, a, b));
                build.and(above, below)
            }
            (Op::Symbols(symbols), &[ref faces @ .., places]) => {
                self.symbols(symbols.names.len(), faces, places)
            }
            (Op::Roll(dice), _) => build.roll(spec_of(dice), operands),
            (Op::Part(part, _, codes), &[code]) => self.part(*part, code, codes, expr)?,
            (Op::List(_), _) => build.list(operands),
            (Op::Range(..), &[low, high]) => build.range(low, high),
            (Op::Fold(fold, list), &[id]) if list.kind == Kind::List => {
                self.fold_list(*fold, id, &list.span)?
            }
            (Op::Fold(fold, of), &[pool]) => self.fold(*fold, pool, of.kind),
            (Op::Nth(..), &[pool, rank]) => build.nth(pool, rank),
            (Op::Keep(keep, ..), &[pool, count]) => build.reshape(pool, Stage::Keep(*keep), &[count]),
            (Op::Sets(_), &[pool]) => build.reshape(pool, Stage::Sets, &[]),
            (Op::Without(..), &[from, removed]) => build.without(from, removed),
            (Op::Deal(..), &[count, deck]) => build.deal(count, deck),
            (Op::Choice(choice), _) => self.choice(choice, operands, expr),
            (Op::Gain(..), &[factor, amount]) => {
                build.effect(plan::Op::Gain, &[build.guard, factor, amount]);
                amount
            }
            (Op::Aggregate(_), _) => build.bundle(operands.into()),
            (Op::Convert(_, conversion), &[whole]) => self.convert(whole, conversion),
            (Op::ByField(op, ..), &[a, b]) => self.by_field(*op, a, b),
            _ => unreachable!("the rest choose which of their operands to add"),
        })
    }

    /// Adds the operands, and leaves the builder pointing at what they belong to.
    fn operands(&mut self, expr: &'a Expr) -> Result<SmallVec<[Id; 4]>> {
        let mut operands = expr.op.operands();
        // After `in`, a range may be of any length, and so is left as its two ends.
        if let (Op::In(..), &[face, Expr { op: Op::Range(low, high), .. }]) = (&expr.op, &operands[..]) {
            operands = smallvec![face, &**low, &**high];
        }
        let mut ids = SmallVec::new();
        for operand in operands {
            ids.push(self.expression(operand)?);
        }
        self.build.span = &expr.span;
        Ok(ids)
    }

    /// An expression that is reached only where a truth holds.
    pub(super) fn guarded(&mut self, when: Id, expr: &'a Expr) -> Result<Id> {
        let outer = self.build.guard;
        self.build.guard = self.build.and(outer, when);
        let value = self.expression(expr);
        self.build.guard = outer;
        value
    }

    /// Each weight is followed by the faces that have it.
    fn weighted_roll(&mut self, dice: &'a Dice, expr: &'a Expr) -> Result<Id> {
        let (Faces::Sides(list) | Faces::Listed(list)) = &dice.faces;
        let (count, parts) = (self.expression(&dice.count)?, self.operands(list)?);
        let mut arguments = vec![count, self.build.list(&parts)];
        for (index, operand) in expr.op.operands().into_iter().skip(2).enumerate() {
            arguments.push(self.expression(operand)?);
            arguments.extend(parts.get(index).map(|&part| self.build.list(&[part])));
        }
        self.build.span = &expr.span;
        Ok(self.build.roll(spec_of(dice), &arguments))
    }

    fn unary(&mut self, op: Unary, a: Id) -> Id {
        match op {
            Unary::Not => self.build.and_not(TRUE, a),
            Unary::Negate => self.build.arith(Arith::Subtract, FALSE, a),
            Unary::Abs => {
                let negated = self.unary(Unary::Negate, a);
                self.build.arith(Arith::Max, a, negated)
            }
        }
    }

    pub(super) fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        let build = &mut self.build;
        match op {
            Binary::Add => build.arith(Arith::Add, a, b),
            Binary::Subtract => build.arith(Arith::Subtract, a, b),
            Binary::Multiply => build.arith(Arith::Multiply, a, b),
            Binary::Divide => build.divide(Arith::Divide, a, b),
            Binary::DivideUp => build.divide(Arith::DivideUp, a, b),
            Binary::Remainder => build.divide(Arith::Remainder, a, b),
            Binary::Min => build.arith(Arith::Min, a, b),
            Binary::Max => build.arith(Arith::Max, a, b),
            Binary::Equal => build.arith(Arith::Equal, a, b),
            Binary::NotEqual => build.arith(Arith::NotEqual, a, b),
            Binary::Less => build.arith(Arith::Less, a, b),
            Binary::AtMost => build.arith(Arith::AtMost, a, b),
            Binary::Greater => build.arith(Arith::Less, b, a),
            Binary::AtLeast => build.arith(Arith::AtMost, b, a),
        }
    }

    fn choose(&mut self, arms: &'a [(Expr, Expr)], otherwise: &'a Expr) -> Result<Id> {
        let outer = self.build.guard;
        let mut taken = Vec::new();
        for (condition, value) in arms {
            let holds = self.expression(condition)?;
            if holds != FALSE {
                taken.push((holds, self.guarded(holds, value)?));
                self.build.guard = self.build.and_not(self.build.guard, holds);
            }
        }
        let mut chosen = self.expression(otherwise)?;
        self.build.guard = outer;
        for (holds, value) in taken.into_iter().rev() {
            chosen = self.build.select(holds, value, chosen);
        }
        Ok(chosen)
    }

    /// A choice among the dice that a code can stand for, which folds away if the code is a constant.
    fn part(&mut self, part: Part, code: Id, codes: &[i32], expr: &'a Expr) -> Result<Id> {
        let (job, outer) = (self.job, self.build.guard);
        let mut chosen = UNSET;
        for &possible in codes {
            self.spend(1, &expr.span)?;
            let constant = self.build.constant(possible);
            let holds = if codes.len() == 1 { TRUE } else { self.binary(Binary::Equal, code, constant) };
            self.build.guard = self.build.and(outer, holds);
            if self.build.guard == FALSE {
                continue;
            }
            match job.rule.dice[possible as usize].value(job.settings).part(part) {
                Some(function) => {
                    let value = self.call(function, Vec::new())?;
                    chosen = self.either(holds, value, chosen);
                }
                None => self.build.fail(TRUE, Fault::NotAdded),
            }
        }
        self.build.guard = outer;
        Ok(if chosen == UNSET { self.nothing(expr.kind) } else { chosen })
    }

    pub(super) fn fold(&mut self, fold: Fold, pool: Id, kind: Kind) -> Id {
        let build = &mut self.build;
        if matches!(fold, Fold::Max | Fold::Min) {
            let count = build.total(pool, Total::Count);
            let is_empty = build.is_zero(count);
            build.fail(is_empty, if kind == Kind::Labels { Fault::EmptyDeck } else { Fault::EmptyPool });
        }
        match fold {
            Fold::Sum => self.sum(pool),
            Fold::Count => build.total(pool, Total::Count),
            Fold::Max => build.highest(pool),
            Fold::Min => build.lowest(pool),
        }
    }
}

fn spec_of(dice: &Dice) -> RollSpec {
    RollSpec {
        listed: matches!(dice.faces, Faces::Listed(_)),
        weights: dice.weights.len(),
        reroll: dice.reroll.as_ref().map(|reroll| reroll.once),
        explosion: (dice.explode.as_ref())
            .map(|explode| Explosion { compound: explode.compound, listed: explode.faces.is_some() }),
        queries: vec![Query::default()],
    }
}
