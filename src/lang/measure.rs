//! Measures: the figures that users ask of a rule's outputs.

use super::arithmetic::Arithmetic;
use super::check::{Checked, Standalone};
use super::label::quoted;
use super::recorded::{RecordedTests, both};
use super::rule::Rule;
use super::scope::{Input, Scope};
use super::syntax::{ast, parse_arithmetic, parse_measure};
use super::term::{HiddenOutput, Measured, Term};
use super::tree::{Binary, Expr, Op};
use super::value::{Kind, Statistic};
use crate::error::{Diagnostic, Result, brief};
use crate::files::check_size;
use crate::hint;
use crate::mistakes::Mistakes;
use crate::source::Span;

/// A measure, checked against one rule.
#[derive(Clone, Debug)]
pub struct CheckedMeasure {
    /// As typed.
    pub text: String,
    pub arithmetic: Arithmetic,
    pub terms: Vec<Term>,
    /// One for each term.
    pub hidden: Vec<HiddenOutput>,
    pub warnings: Vec<Diagnostic>,
}

impl CheckedMeasure {
    /// Reads a bare output, or arithmetic over `chance(...)`, `mean(...)`, `sd(...)`, `median(...)` and
    /// `percentile(..., 90)`.
    pub fn parse(rule: &Rule, inputs: &[Input], text: &Span) -> Result<Self> {
        check_size(text)?;
        let (span, mut mistakes) = (text.trim(), Mistakes::default());
        let written = match parse_measure(&span, &mut mistakes) {
            Ok(written) => written,
            Err(mistake) => return Err(mistakes.ending_with(mistake)),
        };
        let scope = Scope { rule: Some(rule), inputs };
        let (mut terms, mut hidden) = (Vec::new(), Vec::new());
        for term in &written.terms {
            let (given, earlier) = (term.given.as_ref(), std::mem::take(&mut mistakes));
            let checked = Standalone::Measure.check(scope, &term.subject, false, given, earlier)?;
            mistakes.warnings.clone_from(&checked.warnings);
            let checked = Self::of_one_term(rule, &term.span, statistic(term.statistic, &checked)?, checked)?;
            terms.extend(checked.terms);
            hidden.extend(checked.hidden);
        }
        written
            .names
            .iter()
            .filter_map(|name| misnamed(rule, inputs, name))
            .for_each(|bad| mistakes.note(bad));
        let percentile = terms.iter().position(|term| matches!(term.statistic, Statistic::Percentile(_)));
        if let Some(term) = percentile.filter(|_| written.arithmetic.mentions() > 1) {
            let alone = Diagnostic::error("a median or a percentile combines only with numbers and settings");
            let hint = "use `mean` in its place, or ask for it as a measure of its own";
            mistakes.note(alone.at(&written.terms[term].span).hint(hint));
        }
        let warnings = mistakes.finish()?;
        Ok(Self { text: span.text().into(), arithmetic: written.arithmetic, terms, hidden, warnings })
    }

    /// Arithmetic over settings alone, such as `cost` or `2 * pool + cost`, which no trial changes.
    pub fn fixed(rule: &Rule, inputs: &[Input], text: &Span) -> Option<Self> {
        check_size(text).ok()?;
        let ast::Measure { arithmetic, terms, names } = parse_arithmetic(&text.trim())?;
        let is_sound = !names.is_empty() && names.iter().all(|name| misnamed(rule, inputs, name).is_none());
        (is_sound && terms.is_empty()).then(|| Self {
            text: text.text().trim().into(),
            arithmetic,
            terms: Vec::new(),
            hidden: Vec::new(),
            warnings: Vec::new(),
        })
    }

    fn of_one_term(
        rule: &Rule,
        span: &Span,
        statistic: Statistic,
        checked: Checked,
    ) -> Result<Self, Diagnostic> {
        let Checked { value, condition, frame, .. } = checked;
        let name = |output: &usize| rule.outputs[*output].name.clone();
        let of = match (&value.op, &value.op.operands()[..]) {
            (Op::Output(output), _) => Measured::Output(name(output)),
            (
                Op::Binary(Binary::Equal, ..),
                [Expr { op: Op::Output(output), kind: Kind::Label, .. }, Expr { op: Op::Const(label), .. }]
                | [Expr { op: Op::Const(label), .. }, Expr { op: Op::Output(output), kind: Kind::Label, .. }],
            ) => Measured::Label(name(output), rule.labels[*label as usize].clone()),
            _ => Measured::Expression(value.span.text().into()),
        };
        let given = condition.as_ref().map(|given| given.span.text().to_owned());

        let mut guard = RecordedTests::new(rule);
        let condition = condition.map(|condition| guard.total(condition)).transpose()?;
        let (covers, value) = match statistic {
            Statistic::Chance => (condition, guard.total(value)?),
            _ => (both(condition, guard.has_value(&value)?), value),
        };
        let covers =
            covers.unwrap_or_else(|| Expr { op: Op::Const(1), kind: Kind::Truth, span: span.clone() });
        Ok(Self {
            text: span.text().into(),
            arithmetic: Arithmetic::Term(0),
            terms: vec![Term { statistic, of, given }],
            hidden: vec![HiddenOutput {
                covers: frame.returning(covers, span),
                value: frame.returning(value, span),
            }],
            warnings: checked.warnings,
        })
    }

    /// The usual measures of an output: `chance(result == "bound")` for each label,
    /// `chance(success)`, or `mean(turns)`, `sd(turns)` and `median(turns)`.
    pub fn usual(rule: &Rule, output: usize) -> Vec<Self> {
        let about = &rule.outputs[output];
        let measure = |word: &str, statistic, label: Option<i32>| {
            let subject = match label.map(|code| &rule.labels[code as usize]) {
                Some(label) => {
                    format!("{} == {}", about.name, quoted(label))
                }
                None => about.name.clone(),
            };
            let span = Span::typed("measure", format!("{word}({subject})"));
            let part = |op, kind| Expr { op, kind, span: span.part(word.len() + 1..span.range.end - 1) };
            let read = part(Op::Output(output), about.kind);
            let value = match label {
                Some(code) => part(
                    Op::Binary(Binary::Equal, read.into(), part(Op::Const(code), Kind::Label).into()),
                    Kind::Truth,
                ),
                None => read,
            };
            (span, statistic, value)
        };
        let measures = match about.kind {
            Kind::Label => {
                (about.labels.iter().map(|&code| measure("chance", Statistic::Chance, Some(code)))).collect()
            }
            Kind::Truth => vec![measure("chance", Statistic::Chance, None)],
            _ => vec![
                measure("mean", Statistic::Mean, None),
                measure("sd", Statistic::Sd, None),
                measure("median", Statistic::Percentile(50.0), None),
            ],
        };
        let build = |(span, statistic, value)| {
            let checked = Checked::plain(value);
            Self::of_one_term(rule, &span, statistic, checked).expect("one output has no conditions to nest")
        };
        measures.into_iter().map(build).collect()
    }
}

/// What is wrong with a name outside the brackets, unless it is a number that is fixed in each cell.
fn misnamed(rule: &Rule, inputs: &[Input], name: &ast::Word) -> Option<Diagnostic> {
    let params = rule.params.iter().map(|param| (&param.name, param.kind));
    let known = params.chain(inputs.iter().map(|input| (&input.name, input.kind)));
    let shown = brief(&name.text);
    let mistake = match (known.clone().find(|(known, _)| **known == name.text), rule.find_output(&name.text))
    {
        (Some((_, Kind::Number)), _) => return None,
        (Some((_, Kind::Dice)), _) => Diagnostic::error(format!("`{shown}` is dice, not a number"))
            .hint(format!("record `output rolled = roll({shown})` in the rule, and use `mean(rolled)`")),
        (Some((_, kind)), _) => Diagnostic::error(format!("`{shown}` is {}, not a number", kind.described()))
            .hint(hint::Key::Derive.hint("work a number out from it under `[derive]`, and use that")),
        (None, Ok(output)) => {
            let word = if rule.outputs[output].kind == Kind::Number { "mean" } else { "chance" };
            Diagnostic::error(format!("`{shown}` is an output, which differs from trial to trial"))
                .hint(format!("write `{word}({shown})`"))
        }
        (None, Err(_)) => {
            Diagnostic::error(format!("`{shown}` is not a parameter, an axis or a column of numbers"))
                .suggest(&name.text, known.filter(|(_, kind)| *kind == Kind::Number).map(|(name, _)| name))
        }
    };
    Some(mistake.at(&name.span))
}

/// The statistic asked for, or the one that a bare output stands for, if it suits the subject.
fn statistic(asked: Option<Statistic>, checked: &Checked) -> Result<Statistic, Diagnostic> {
    let value = &checked.value;
    let text = brief(value.span.text());
    let (message, hint) = match (asked, value.kind) {
        (_, Kind::Label) => (
            format!("`{text}` is a label, so it has no chance or mean of its own"),
            format!(
                "ask about one label, as in `chance({text} == {})`",
                quoted(&brief(&checked.labels[checked.holds[0] as usize]))
            ),
        ),
        (Some(Statistic::Chance), Kind::Number) => (
            format!("`{text}` is a number, but a chance is of something true or false"),
            format!("write `chance({text} >= 1)`, or `mean({text})`"),
        ),
        (Some(statistic), _) => return Ok(statistic),
        (None, kind) => {
            let (statistic, word) =
                if kind == Kind::Truth { (Statistic::Chance, "chance") } else { (Statistic::Mean, "mean") };
            if matches!(value.op, Op::Output(_)) {
                return Ok(statistic);
            }
            let meant = match &value.op {
                // Inside the brackets it would round down.
                Op::Binary(Binary::Divide, above, below) => {
                    let [above, below] =
                        [above, below].map(|side| match (&side.op, brief(side.span.text())) {
                            (Op::Const(_) | Op::Param(_) | Op::Input(_), text) => text,
                            (_, text) => format!("mean({text})"),
                        });
                    format!("{above} / {below}")
                }
                _ => format!("{word}({text})"),
            };
            ("only an output's name is a measure by itself".into(), format!("write `{meant}`"))
        }
    };
    Err(Diagnostic::error(message).at(&value.span).hint(hint))
}
