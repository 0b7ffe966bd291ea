//! Readies a checked rule whose players choose, so that best play can be told in the rule's own variables.
//!
//! A *situation* is all that the aim still depends on when a choice is made. Three passes find it: `gains`
//! takes running totals out of it, `spill` puts all the rest into variables, and `liveness` says which.

mod gains;
mod liveness;
mod property;
mod spill;

use self::property::Property;
use super::tree::{Op, Part};
use super::{DiceSource, Rule};
use crate::error::Diagnostic;
use crate::source::Span;

/// The first choice that a trial can come to, if there is one.
pub fn first_choice(rule: &Rule) -> Option<&Span> {
    Property::of(&rule.functions, is_choice).find_in(&rule.trial.body)
}

fn is_choice(op: &Op) -> bool {
    matches!(op, Op::Choice(_))
}

/// Refuses a choice inside `dice(...)`, whose code runs apart from the trial's.
pub fn refuse_in_dice(rule: &Rule) -> Result<(), Diagnostic> {
    let choosing = Property::of(&rule.functions, is_choice);
    for source in &rule.dice {
        if let DiceSource::Written(dice) = source
            && let Some(span) = dice.part(Part::Total).and_then(|total| choosing.find_in(&total.body))
        {
            return Err(in_dice(span));
        }
    }
    Ok(())
}

pub fn in_dice(span: &Span) -> Diagnostic {
    (Diagnostic::error("a choice cannot stand inside a dice value").at(span))
        .hint("choose between dice values instead, as in `roll(choose(dice(d12), dice(2d6)))`")
}

/// The rule must have an aim.
pub fn prepare(rule: &mut Rule) -> Result<(), Diagnostic> {
    gains::mark(&mut rule.trial.body, rule.aim.as_ref().expect("a choice needs an aim"));
    let spilled = spill::spill(&mut rule.functions, &mut rule.trial)?;
    rule.pauses = liveness::at_pauses(&rule.functions, &rule.trial, &spilled)?;
    Ok(())
}
