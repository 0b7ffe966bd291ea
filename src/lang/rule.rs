//! A checked rule: what users set, what a trial does, and what it records.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::dice_value::DiceSource;
use super::held::Held;
use super::tree::{Function, VarId};
use super::value::{Kind, Value};
use crate::error::Diagnostic;
use crate::source::{Source, Span};

#[derive(Clone, Debug)]
pub enum Allowed {
    Any,
    Range(RangeInclusive<i32>),
    List(Vec<Value>),
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub kind: Kind,
    pub default: Value,
    pub allowed: Allowed,
    pub description: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    /// Never dice, and never a pool: that is recorded as its sum.
    pub kind: Kind,
    /// For a label, the code of each one that it can hold, in the order for tables and charts.
    pub labels: Vec<i32>,
    pub description: Option<String>,
    pub span: Span,
}

/// A function that a house rule can override.
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub arguments: Vec<String>,
    /// The comment above its definition, as one line without the `#`s.
    pub comment: Option<String>,
    /// Its whole definition, from `fn` on.
    pub span: Span,
}

/// As in `preparation(productive)`.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.arguments.join(", "))
    }
}

/// What best play makes as high, or as low, as it can on average.
#[derive(Clone, Debug)]
pub struct Aim {
    pub is_highest: bool,
    /// Whether it is the chance of a truth, and not the mean of a number.
    pub is_chance: bool,
    pub span: Span,
    /// The trial's variable that it is assigned to.
    pub variable: VarId,
}

#[derive(Debug, Default)]
pub struct Rule {
    /// The bundled name, the file's stem, or the text typed.
    pub name: String,
    pub title: Option<String>,
    pub params: Vec<Param>,
    pub outputs: Vec<Output>,
    /// Every label that the rule mentions.
    pub labels: Vec<String>,
    /// Every dice value that a trial can hold, by its code.
    pub dice: Vec<DiceSource>,
    /// One trial: the statements of each file, inherited ones first. It returns nothing.
    pub trial: Function,
    /// One entry for each function and each way that it is called, so every kind is known.
    pub functions: Vec<Function>,
    pub aim: Option<Aim>,
    /// For each `Op::Pause`, what its function holds that the aim still depends on.
    pub pauses: Vec<Vec<Held>>,
    /// The functions that a trial can call, inherited ones first.
    pub overridable: Vec<Signature>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    /// All that the rule extends, then its own text.
    pub sources: Vec<Arc<Source>>,
    pub warnings: Vec<Diagnostic>,
}

impl Rule {
    /// The code of a value, or `None` for a label that the rule never mentions.
    pub fn encode(&self, value: &Value) -> Option<i32> {
        value.code(&self.labels)
    }

    pub fn decode(&self, kind: Kind, code: i32) -> Value {
        Value::from_code(kind, code, &self.labels)
    }

    pub fn has_choices(&self) -> bool {
        !self.pauses.is_empty()
    }

    pub fn defaults(&self) -> Vec<Value> {
        self.params.iter().map(|param| param.default.clone()).collect()
    }
}
