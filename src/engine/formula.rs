//! Works out a formula: by the rules' own arithmetic, or if it has fractions in it, with real division.

use itertools::Itertools;

use super::{Fault, trace};
use crate::error::Diagnostic;
use crate::hint;
use crate::lang::tree::{Action, Binary, Expr, Op, Unary};
use crate::lang::{Formula, Kind, Value};

/// What rounding can leave between equal numbers, as a part of their size.
const TOLERANCE: f64 = 1e-12;

/// A formula's value, from one value for each of its inputs.
pub fn evaluate(formula: &Formula, inputs: &[Value]) -> Result<Value, Diagnostic> {
    // Only an input that is never read, such as dice named in a comment, can lack a code.
    let code = |label: &str| formula.labels.get_index_of(label).map_or(-1, |code| code as i32);
    let as_number = |input: &Value| match input {
        Value::Label(label) => Value::Number(code(label)),
        // A formula knows dice only by their text, as a label.
        Value::Dice(dice) => Value::Number(code(dice.text())),
        &Value::Truth(truth) => Value::Number(truth.into()),
        Value::Number(_) | Value::Fraction(_) => input.clone(),
    };
    let numbers = inputs.iter().map(as_number).collect_vec();
    let found = match &formula.function.body[0].action {
        Action::Return(expr) if formula.fractional => {
            let reals = numbers.iter().filter_map(Value::real).collect_vec();
            with_fractions(expr, &reals, &mut vec![0.0; formula.function.variables.len()])
        }
        _ => trace::evaluate(formula, &numbers).map(f64::from),
    };
    match found {
        Ok(code) if formula.kind == Kind::Label => {
            Ok(Value::Label(formula.labels[code as usize].as_str().into()))
        }
        Ok(truth) if formula.kind == Kind::Truth => Ok(Value::Truth(truth != 0.0)),
        Ok(number) => Ok(Value::from_real(number)),
        Err(fault) if inputs.is_empty() => Err(fault),
        Err(fault) => {
            let mut read =
                formula.inputs.iter().zip(inputs).map(|(input, value)| format!("{}={value}", input.name));
            Err(fault.hint(format!("this happened with {}", read.join(" "))))
        }
    }
}

/// Truths and labels are held as their codes.
fn with_fractions(expr: &Expr, inputs: &[f64], variables: &mut [f64]) -> Result<f64, Diagnostic> {
    let mut value = |expr: &Expr| with_fractions(expr, inputs, variables);
    let fault = |fault: Fault| fault.diagnostic().at(&expr.span);
    let number = match (&expr.op, &expr.op.operands()[..]) {
        (Op::Const(code), _) => f64::from(*code),
        (Op::Input(input), _) => inputs[*input],
        (Op::Var(variable), _) => variables[*variable],
        (Op::Bind(variable, subject, rest), _) => {
            variables[*variable] = value(subject)?;
            with_fractions(rest, inputs, variables)?
        }
        (Op::Unary(Unary::Negate, a), _) => -value(a)?,
        (Op::Unary(Unary::Abs, a), _) => value(a)?.abs(),
        (Op::Unary(Unary::Not, a), _) => 1.0 - value(a)?,
        (Op::Binary(operator, a, b), _) => binary(*operator, value(a)?, value(b)?),
        (Op::And(a, b), _) => f64::from(value(a)? != 0.0 && value(b)? != 0.0),
        (Op::Or(a, b), _) => f64::from(value(a)? != 0.0 || value(b)? != 0.0),
        (Op::Clamp(parts), _) => match (value(&parts[0])?, value(&parts[1])?, value(&parts[2])?) {
            (_, low, high) if high < low => return Err(fault(Fault::BackwardClamp)),
            (x, low, high) => x.clamp(low, high),
        },
        (Op::In(..), [x, Expr { op: Op::Range(low, high), .. }]) => {
            let x = value(x)?;
            binary(Binary::AtLeast, x, value(low)?) * binary(Binary::AtMost, x, value(high)?)
        }
        (Op::In(..), [x, Expr { op: Op::List(items), .. }]) => {
            let x = value(x)?;
            items.iter().try_fold(0.0, |found, item| {
                value(item).map(|item| binary(Binary::Equal, x, item).max(found))
            })?
        }
        (Op::Choose(arms, otherwise), _) => {
            for (test, arm) in arms {
                if value(test)? != 0.0 {
                    return value(arm);
                }
            }
            value(otherwise)?
        }
        (Op::NoArm(_), _) => return Err(fault(Fault::NoArm)),
        _ => {
            let pool =
                Diagnostic::error("a formula with fractions in it cannot work on pools").at(&expr.span);
            return Err(pool
                .hint(hint::Key::Derive.hint("work this part out under `[derive]`, and use its name here")));
        }
    };
    let whole = number.round();
    match number.is_finite() {
        true => Ok(if binary(Binary::Equal, number, whole) == 1.0 { whole } else { number }),
        false => Err(fault(Fault::DivisionByZero)),
    }
}

fn binary(operator: Binary, a: f64, b: f64) -> f64 {
    let same = (a - b).abs() <= TOLERANCE * a.abs();
    match operator {
        Binary::Add => a + b,
        Binary::Subtract if same => 0.0,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        Binary::Remainder => a - b * (a / b + TOLERANCE).floor(),
        Binary::DivideUp => (a / b - TOLERANCE).ceil(),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Equal => same.into(),
        Binary::NotEqual => (!same).into(),
        Binary::Less => (a < b && !same).into(),
        Binary::AtMost => (a < b || same).into(),
        Binary::Greater => (a > b && !same).into(),
        Binary::AtLeast => (a > b || same).into(),
    }
}
