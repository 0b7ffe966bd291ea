//! Dice-free expressions over named values, such as a scenario's `[derive]` and `where`.

use super::rule::{Kind, Rule};
use crate::error::Result;
use crate::source::Span;

/// A name that a formula may read.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    /// Never a pool.
    pub kind: Kind,
    /// For a label, every one that it can hold.
    pub labels: Vec<String>,
}

/// A checked formula. `engine::trace::evaluate` works it out.
#[derive(Debug)]
pub struct Formula {
    /// Never a pool.
    pub kind: Kind,
    /// For a label, every one that it can give.
    pub labels: Vec<String>,
    /// The places of the inputs that it reads, in rising order.
    pub reads: Vec<usize>,
    pub span: Span,
    /// A rule whose parameters are the inputs, and whose one output is the answer.
    pub rule: Rule,
}

impl Formula {
    pub fn parse(_text: &Span, _inputs: &[Input]) -> Result<Self> {
        todo!()
    }

    /// A formula that must give a truth.
    pub fn condition(_text: &Span, _inputs: &[Input]) -> Result<Self> {
        todo!()
    }

    /// The names that a formula mentions, before any is known: for putting formulas in order.
    pub fn names(_text: &Span) -> Result<Vec<String>> {
        todo!()
    }
}
