//! The values of an axis as typed, counted before any range is written out.

use std::collections::HashSet;

use super::amount::{Amount, mend_range};
use super::rules::{self, Assignment, Rules};
use super::{Key, Role, Setting};
use crate::error::{Diagnostic, brief};
use crate::hint;
use crate::lang::{Allowed, Kind, Param, Value};
use crate::source::Span;

pub enum Item {
    One(Span),
    Range { first: i32, last: i32, step: usize, span: Span },
}

impl Item {
    pub fn count(&self) -> u128 {
        match *self {
            Self::One(_) => 1,
            Self::Range { first, last, step, .. } => u128::from(last.abs_diff(first)) / step as u128 + 1,
        }
    }
}

/// An axis, and what each of its values sets.
pub fn axis(name: &str, items: &[Item], rules: &Rules) -> Result<(Key, Vec<Vec<Assignment>>), Diagnostic> {
    let param = rules.param(name);
    let mut key = Key::new(name, Role::Swept, param);
    let (mut steps, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |value: Value, typed: &Span| {
        let refuse = |why: &str| {
            Diagnostic::error(format!("`{}` {why} `{}`", brief(&value.to_string()), brief(name))).at(typed)
        };
        if key.values.first().is_some_and(|first| first.kind() != value.kind()) {
            return Err(refuse("is not like the other values of")
                .hint("an axis is all whole numbers, all truths or all labels"));
        }
        if !seen.insert(value.clone()) {
            return Err(refuse("is here twice among the values of").hint("list each value once"));
        }
        steps.push(rules.assignments(name, &value).map_err(|refusal| refusal.at(typed))?);
        key.kind = value.kind();
        key.values.push(value);
        Ok(())
    };
    for item in items {
        match (item, param) {
            (Item::One(typed), Some(param)) => add(rules::parse(param, typed)?, typed)?,
            (Item::One(typed), None) => add(free_value(typed)?, typed)?,
            (Item::Range { first, last, step, span }, _) => {
                let value = |number: i32| match param.map(|param| param.kind) {
                    Some(Kind::Dice) => Value::Dice(number.into()),
                    _ => Value::Number(number),
                };
                (*first..=*last).step_by(*step).try_for_each(|number| add(value(number), span))?;
            }
        }
    }
    Ok((key, steps))
}

/// A value for which no parameter says what kind it is.
pub fn plain_value(text: &str) -> Value {
    let number = text.replace('_', "").parse().map(Value::Number).ok();
    let truth = || text.to_lowercase().parse().map(Value::Truth).ok();
    number.or_else(truth).unwrap_or_else(|| Value::Label(text.into()))
}

fn free_value(typed: &Span) -> Result<Value, Diagnostic> {
    match plain_value(typed.text()) {
        Value::Label(label) if Amount::parse(&label).is_some() => {
            Err(Diagnostic::about(typed, "is not a whole number of at most nine digits")
                .hint("sweep whole numbers, and scale them under `[derive]`, as in `bonus * 3 / 2`"))
        }
        value => Ok(value),
    }
}

/// Splits an axis into single values and ranges. `param` is the parameter that it sets, if any.
pub fn items(axis: &Setting, param: Option<&Param>) -> Result<Vec<Item>, Diagnostic> {
    if axis.values.is_empty() {
        return Err(Diagnostic::about(&axis.name, "has no values to try")
            .hint("list some, as in `[1, 3, 5]`, or give a range such as \"4..8\""));
    }
    let label = param.filter(|param| param.kind == Kind::Label);
    let is_dice = param.is_some_and(|param| param.kind == Kind::Dice);
    let mut items = Vec::new();
    for value in &axis.values {
        // A label may have commas, dots and dashes of its own.
        if label.is_some_and(|param| param.parse(value).is_ok()) {
            items.push(Item::One(value.trim()));
            continue;
        }
        let mut start = 0;
        let text = if is_dice { masked(value.text()) } else { value.text().into() };
        for piece in text.split(',') {
            let span = value.part(start..start + piece.len()).trim();
            start += piece.len() + 1;
            if span.text().is_empty() {
                return Err(Diagnostic::error("a value is missing from this list").at(value).hint(
                    hint::Key::List
                        .hint("put one comma between values, with no spaces on a command line: `1,3,5`"),
                ));
            }
            if piece.len() == 3 && piece.starts_with('0') && start > piece.len() + 1 {
                return Err(Diagnostic::error("a comma parts the values of a list, not thousands")
                    .at(value)
                    .hint("write a thousand as `1000` or `1_000`"));
            }
            items.push(match (label.is_some() || is_dice) && !piece.contains("..") {
                true => Item::One(span),
                false => item(span, param)?,
            });
        }
    }
    Ok(items)
}

/// The text with its commas and dots blanked inside brackets, where they part nothing.
pub fn masked(text: &str) -> String {
    let mut depth = 0_usize;
    let mask = |letter: char| {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' | '.' if depth > 0 => return ' ',
            _ => {}
        }
        letter
    };
    text.chars().map(mask).collect()
}

fn item(span: Span, param: Option<&Param>) -> Result<Item, Diagnostic> {
    let text = span.text();
    let refuse = |why: &str| Diagnostic::about(&span, why);
    if let Some(mended) = mend_range(text) {
        return Err(refuse("is not how a range is written")
            .hint(format!("a range has two dots between its ends: `{mended}`")));
    }
    let Some((first, rest)) = text.split_once("..") else {
        return Ok(Item::One(span));
    };
    let whole = |text: &str| text.trim().replace('_', "").parse::<i32>().ok();
    let counts =
        |param: &Param| param.kind == Kind::Number || (param.kind == Kind::Dice && whole(first).is_some());
    if let Some(param) = param.filter(|param| !counts(param)) {
        let not_a_number = format!("`{}` is not a number", param.name);
        let (why, values) = match (param.kind, &param.allowed) {
            (Kind::Dice, _) => ("dice have no next value to step to".into(), "1d4,1d6,1d8".into()),
            (Kind::Label, Allowed::List(labels)) => (not_a_number, itertools::join(labels, ",")),
            _ => (not_a_number, "false,true".into()),
        };
        return Err(refuse(&format!("is a range, but {why}"))
            .hint(format!("list the values to try, as in `{values}`")));
    }
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let (Some(first), Some(last), Some(step)) = (whole(first), whole(last), whole(step)) else {
        return Err(refuse("is not a range of whole numbers")
            .hint("write `4..8`, or `5..40:5` for steps of 5, with at most nine digits a number"));
    };
    if last < first {
        return Err(refuse("is an empty range").hint(format!("put the lower end first: `{last}..{first}`")));
    }
    if step < 1 {
        return Err(refuse("has a step that is not 1 or more")
            .hint(format!("write `{first}..{last}`, or `{first}..{last}:2` for every other value")));
    }
    Ok(Item::Range { first, last, step: step as usize, span })
}
