//! What can go wrong while a trial is played, in the same words from every evaluator.

use crate::error::{Diagnostic, Error};
use crate::limits::{self, grouped};
use crate::source::Span;

/// The remedy for a rule whose best play cannot be found.
pub const WRITE_THE_TACTIC: &str = "write the tactic as an `if` in place of the choice, as in `if face < 4 { ... }`; that can be simulated at any size";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    BackwardClamp,
    NoArm,
    /// `max` or `min` of an empty pool.
    EmptyPool,
    /// `nth` outside the pool.
    NoSuchDie,
    /// `faces` or `bonus` of dice that have no such parts.
    NotAdded,
    /// `deal(1, deck)` of labels, with none left.
    EmptyDeck,
    /// `choose` or `oppose` of an empty pool.
    NoOption,
    /// A trial came to a choice that the search for best play did not.
    Unforeseen,
    NegativeWeight,
    NoWeight,
    /// Points at an index that is outside its list.
    NoSuchItem,
    /// `first` that keeps nothing.
    NoFirst,
    TooManyItems,
    /// A list whose length is no constant. Only the planner can tell, and it refuses the rule.
    UnevenList,
    NoSides,
    TooManySides,
    TooManyFaces,
    EndlessReroll,
    EndlessExplosion,
    EndlessLoop,
    /// Points at the output, or the measure.
    TooManyValues,
}

impl Fault {
    pub fn diagnostic(self) -> Diagnostic {
        let (message, hint): (&str, &str) = match self {
            Self::Overflow => (
                "this number grew too large",
                "numbers run from -2,147,483,648 to 2,147,483,647; cap it with `min` or `clamp`",
            ),
            Self::DivisionByZero => {
                ("this divides by zero", "guard it, as in `if b == 0 { 0 } else { a / b }`")
            }
            Self::BackwardClamp => {
                ("this `clamp` has its low end above its high end", "the order is `clamp(x, low, high)`")
            }
            Self::NoArm => {
                ("no arm of this `match` fits the value", "add an arm for it, or end with `else => ...`")
            }
            Self::EmptyPool => (
                "this pool is empty, so it has no highest or lowest face",
                "give it a face to fall back on, as in `max([dice, 0])`, or check `count(dice) > 0` first",
            ),
            Self::NoSuchDie => (
                "`nth` asks for a die that is not in the pool",
                "`nth` counts from 1, the highest; check `count(dice)` first",
            ),
            Self::NotAdded => (
                "these dice have no faces and bonus, since they are not added dice and whole numbers",
                "write them as in `2d6+1d4-1`, or take their total with `roll(...)`",
            ),
            Self::EmptyDeck => {
                ("this deck is empty, so there is no label to deal", "check `count(deck) > 0` first")
            }
            Self::NoOption => (
                "there is nothing to choose from",
                "give it an option to fall back on, as in `choose([hand, 0])`, or check `count(hand) > 0` first",
            ),
            Self::Unforeseen => (
                "best play was not worked out for a situation that a trial came to here",
                "this is a fault in Sortilege, not in your rule: please report it, with the rule",
            ),
            Self::NegativeWeight => (
                "a face of this die has a weight below 0",
                "keep it to 0 or more, as in `d[1: max(luck, 0), 0: 5]`; at 0 the face never shows",
            ),
            Self::NoWeight => {
                ("no face of this die has any weight", "at least one needs a weight of 1 or more")
            }
            Self::NoSuchItem => (
                "this index is outside its list",
                "a list's items are counted from 1 up to its `count(...)`; test the index first, or `clamp` it",
            ),
            Self::NoFirst => (
                "`first` finds nothing",
                "make sure that there is one, as in `if count(f.hp > 0 for f in side) > 0 { ... }`",
            ),
            Self::TooManyItems => (
                &format!("this list is made from more than {} items, the limit", limits::LIST_ITEMS),
                "keep a crowd that is all alike as a number, or as a pool",
            ),
            Self::UnevenList => (
                "the length of a list here depends on a roll, or changes in a loop",
                "a list's length may depend only on parameters: keep every item, and pass over some, as in `if f.hp > 0`",
            ),
            Self::NoSides => ("this die has no sides", "a die needs at least one, as in `d(max(sides, 1))`"),
            Self::TooManySides => (
                &format!("this die has more than {} sides, the limit", grouped(limits::DIE_SIDES)),
                "use a smaller die, or build the number from two rolls",
            ),
            Self::TooManyFaces => (
                &format!("this pool has more than {} faces, the limit", grouped(limits::POOL_FACES)),
                "use fewer dice, or add up several smaller rolls",
            ),
            Self::EndlessReroll => (
                "every face of this die is rerolled, so it could never stop",
                "leave at least one face out, or use `reroll_once`",
            ),
            Self::EndlessExplosion => (
                "every face of this die explodes, so it could never stop",
                "leave at least one face that does not explode",
            ),
            Self::EndlessLoop => (
                &format!(
                    "this loop did not end: one trial took more than {} passes, the limit",
                    grouped(limits::LOOP_PASSES)
                ),
                "make sure that each pass brings it nearer its end, or add a cap such as `and rounds < 100`",
            ),
            Self::TooManyValues => (
                &format!(
                    "this takes more than {} different values, the limit",
                    grouped(limits::OUTPUT_VALUES)
                ),
                "record it in coarser steps, as in `total / 100`",
            ),
        };
        Diagnostic::error(message).hint(hint)
    }
}

pub fn too_long(span: &Span) -> Error {
    let limit = grouped(limits::INSTRUCTIONS);
    Diagnostic::error(format!(
        "written out in full, this rule is longer than {limit} instructions, the limit"
    ))
    .at(span)
    .hint("use a loop in place of repeated lines, and fewer variables and long lists")
    .into()
}
