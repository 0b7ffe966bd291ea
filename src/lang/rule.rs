//! A checked rule: what users set, what a trial does, and what it records.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use super::tree::Function;
use crate::error::Diagnostic;
use crate::source::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Number,
    Truth,
    Label,
    Pool,
}

/// A value as users write and read it. Engines hold its *code*, an `i32`: a number is itself,
/// a truth is 0 or 1, and a label is its place in [`Rule::labels`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Number(i32),
    Truth(bool),
    Label(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Truth(truth) => truth.fmt(f),
            Self::Label(label) => label.fmt(f),
        }
    }
}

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
    /// Never a pool: that is recorded as its sum.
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

#[derive(Debug)]
pub struct Rule {
    /// The bundled name, the file's stem, or the text typed.
    pub name: String,
    pub title: Option<String>,
    pub params: Vec<Param>,
    pub outputs: Vec<Output>,
    /// Every label that the rule mentions.
    pub labels: Vec<String>,
    /// One trial: the statements of each file, inherited ones first. It returns nothing.
    pub trial: Function,
    /// One entry for each function and each way that it is called, so every kind is known.
    pub functions: Vec<Function>,
    /// The functions that a trial can call, inherited ones first.
    pub overridable: Vec<Signature>,
    /// The files on disk that it was read from.
    pub files: Vec<PathBuf>,
    /// All that the rule extends, then its own text.
    pub sources: Vec<Arc<Source>>,
    pub warnings: Vec<Diagnostic>,
}

impl Rule {
    /// The code of a value, or `None` for a label that the rule never mentions.
    pub fn encode(&self, value: &Value) -> Option<i32> {
        match value {
            Value::Number(number) => Some(*number),
            Value::Truth(truth) => Some(i32::from(*truth)),
            Value::Label(label) => self.labels.iter().position(|l| l == label).map(|i| i as i32),
        }
    }

    pub fn decode(&self, kind: Kind, code: i32) -> Value {
        match kind {
            Kind::Number | Kind::Pool => Value::Number(code),
            Kind::Truth => Value::Truth(code != 0),
            Kind::Label => Value::Label(self.labels[code as usize].clone()),
        }
    }

    /// The code of each parameter's default.
    pub fn defaults(&self) -> Vec<i32> {
        let code = |param: &Param| self.encode(&param.default).expect("a default is a known label");
        self.params.iter().map(code).collect()
    }
}
