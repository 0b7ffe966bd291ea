//! Dice-free expressions over named values, such as a scenario's `[derive]` and `where`.

use itertools::Itertools;

use super::check::Question;
use super::mistakes::Mistakes;
use super::rule::{Allowed, Kind, Output, Param, Rule, Value};
use super::stack::with_room;
use super::syntax::parse_expression;
use super::tree::{Action, Function, Stmt};
use crate::error::Result;
use crate::source::{self, Span};

/// How a goal gets a bound that is not a whole number.
pub(super) const FRACTIONAL_BOUND: &str = "for a fraction, multiply the measure instead, as in `mean(turns * 2) <= tier * 3`, or put the bounds in a column of the cases";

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
    pub fn parse(text: &Span, inputs: &[Input]) -> Result<Self> {
        Self::new(text, inputs, Question::Formula, false)
    }

    /// A formula that must give a truth.
    pub fn condition(text: &Span, inputs: &[Input]) -> Result<Self> {
        Self::new(text, inputs, Question::Formula, true)
    }

    /// A goal's bound. The measure beside it has fractions, so rounding could change the verdict.
    pub fn bound(text: &Span, inputs: &[Input]) -> Result<Self> {
        Self::new(text, inputs, Question::Bound, false).map_err(|mut error| {
            let is_decimal = |span: &Span| span.text().contains('.') && span.text().parse::<f64>().is_ok();
            for mistake in &mut error.diagnostics {
                if mistake.span.as_ref().is_some_and(is_decimal) {
                    mistake.hints = vec![FRACTIONAL_BOUND.into()];
                }
            }
            error
        })
    }

    fn new(text: &Span, inputs: &[Input], question: Question, is_test: bool) -> Result<Self> {
        source::check_size(text)?;
        let span = text.trim();
        let mut rule = Rule {
            name: span.text().into(),
            title: None,
            params: inputs.iter().map(|input| input.as_param(&span)).collect(),
            outputs: Vec::new(),
            labels: Vec::new(),
            trial: Function { name: String::new(), variables: Vec::new(), body: Vec::new() },
            functions: Vec::new(),
            overridable: Vec::new(),
            files: Vec::new(),
            sources: Vec::new(),
            warnings: Vec::new(),
        };
        let checked = with_room(|| {
            let mut mistakes = Mistakes::default();
            match parse_expression(&span, &mut mistakes) {
                Ok(written) => question.check(&rule, &written, is_test, None, mistakes),
                Err(mistake) => Err(mistakes.ending_with(mistake)),
            }
        })?;
        let kind = checked.value.kind;
        let labels = checked.holds.iter().map(|&code| checked.labels[code as usize].clone()).collect();
        let record = Stmt { action: Action::Record(0, checked.value), span: span.clone() };
        rule.trial = Function { body: vec![record], ..checked.frame };
        rule.outputs.push(Output {
            name: "value".into(),
            kind,
            labels: checked.holds,
            description: None,
            span: span.clone(),
        });
        (rule.labels, rule.warnings) = (checked.labels, checked.warnings);
        Ok(Self { kind, labels, reads: checked.reads, span, rule })
    }
}

impl Input {
    fn as_param(&self, span: &Span) -> Param {
        let mut labels = self.labels.iter().cloned().map(Value::Label).collect_vec();
        let (default, allowed) = match self.kind {
            Kind::Label => {
                if labels.is_empty() {
                    labels.push(Value::Label(String::new()));
                }
                (labels[0].clone(), Allowed::List(labels))
            }
            Kind::Truth => (Value::Truth(false), Allowed::Any),
            Kind::Number | Kind::Pool => (Value::Number(0), Allowed::Any),
        };
        Param {
            name: self.name.clone(),
            kind: self.kind,
            default,
            allowed,
            description: None,
            span: span.clone(),
        }
    }
}
