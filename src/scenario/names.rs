//! The names that formulas, goals and measures can read besides outputs.

use indexmap::IndexMap;
use itertools::Itertools;

use super::cases::CaseList;
use super::rules::Rules;
use super::{Key, KeyId, Role};
use crate::error::{Diagnostic, Error, Result, brief};
use crate::hint::Hint;
use crate::lang::label::quote_marks;
use crate::lang::{Allowed, Formula, Input, KEYWORDS, Kind, Value};
use crate::source::Span;

/// Where a cell finds a name's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Key(KeyId),
    /// An index among the cases' columns.
    Column(usize),
    Param,
}

#[derive(Clone)]
pub struct Name {
    pub input: Input,
    pub origin: Origin,
}

/// A formula, and the name behind each of its inputs.
pub struct LinkedFormula {
    pub formula: Formula,
    pub names: Vec<Name>,
}

type Parse = fn(&Span, &[Input]) -> Result<Formula>;

struct Declared {
    name: Name,
    read: bool,
    /// Whether its own mistake has been reported, so that reading it should add no other.
    broken: bool,
}

pub struct Names<'a> {
    known: IndexMap<String, Declared>,
    pub cases: &'a CaseList,
}

/// The names that a formula or measure mentions, outside its labels and apart from its functions.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let pieces =
        text.split(quote_marks()).step_by(2).flat_map(move |code| code.split_inclusive(move |c| !in_word(c)));
    let names = pieces.filter(|piece| !piece.ends_with('('));
    let names = names.map(move |piece| piece.trim_end_matches(|c| !in_word(c)));
    names.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit())).unique()
}

pub fn reads(formula: &Span, name: &str) -> bool {
    words(formula.text()).any(|word| word == name)
}

/// Adds a hint to each mistake that points at a name alone.
pub fn with_hints(mut error: Error, hint_for: impl Fn(&str) -> Option<Hint>) -> Error {
    for mistake in &mut error.diagnostics {
        let Some(span) = &mistake.span else { continue };
        let is_called = span.source.text[span.range.end..].starts_with('(');
        if words(span.text()).eq([span.text()]) && !KEYWORDS.contains(&span.text()) && !is_called {
            mistake.hints.extend(hint_for(span.text()));
        }
    }
    error
}

impl<'a> Names<'a> {
    pub fn new(rules: &Rules, cases: &'a CaseList, axes: &[Key]) -> Self {
        let mut names = Self { known: IndexMap::new(), cases };
        for (index, axis) in axes.iter().enumerate() {
            // To a formula, swept dice are labels: `damage == "1d8"`.
            let kind = if axis.kind == Kind::Dice { Kind::Label } else { axis.kind };
            let labels = match axis.role {
                // A formula may name a case that was not picked.
                Role::Case => cases.names.iter().map(|name| name.text().into()).collect(),
                _ => labels(&axis.values),
            };
            names.declare(&axis.name, kind, labels, Origin::Key(index));
            names.known[&axis.name].broken = axis.values.is_empty();
        }
        for param in rules.params() {
            let allowed = rules.each.iter().enumerate().filter_map(|(index, rule)| {
                match &rule.params[rules.param_index(&param.name, index)?].allowed {
                    Allowed::List(values) => Some(labels(values)),
                    _ => None,
                }
            });
            let allowed: Vec<_> = allowed.flatten().unique().collect();
            // A swept label may be compared with any that its parameter allows.
            match names.known.get_mut(&param.name) {
                Some(axis) if axis.name.input.labels.iter().all(|label| allowed.contains(label)) => {
                    axis.name.input.labels = allowed;
                }
                Some(_) => {}
                None => names.declare(&param.name, param.kind, allowed, Origin::Param),
            }
        }
        for (index, (name, column)) in cases.columns.iter().enumerate() {
            let kind = column.kind();
            let texts = column.entries.iter().filter(|_| kind == Kind::Label).map(|entry| entry.text.clone());
            if !names.known.contains_key(name) {
                names.declare(name, kind, texts.unique().collect(), Origin::Column(index));
            }
        }
        names
    }

    pub fn declare(&mut self, name: &str, kind: Kind, labels: Vec<String>, origin: Origin) {
        let input = Input { name: name.into(), kind, fractional: false, labels };
        let read = self.is_read(name);
        self.known.insert(name.into(), Declared { name: Name { input, origin }, read, broken: false });
    }

    pub fn declare_broken(&mut self, name: &str, origin: Origin) {
        self.declare(name, Kind::Number, Vec::new(), origin);
        self.known[name].broken = true;
    }

    /// Looks a name up, and notes that something reads it.
    pub fn read(&mut self, name: &str) -> Option<&Name> {
        let known = self.known.get_mut(name)?;
        known.read = true;
        Some(&known.name)
    }

    pub fn is_read(&self, name: &str) -> bool {
        self.known.get(name).is_some_and(|known| known.read)
    }

    pub fn condition(&mut self, text: &Span) -> Result<LinkedFormula> {
        self.parse(text, Formula::condition)
    }

    /// An error with nothing to say stands for one that has been reported.
    pub fn parse(&mut self, text: &Span, parse: Parse) -> Result<LinkedFormula> {
        let names: Vec<Name> = words(text.text()).filter_map(|word| self.read(word).cloned()).collect();
        if names.iter().any(|name| self.known[&name.input.name].broken) {
            return Err(Error::input(Vec::new()));
        }
        let attempt = |names: Vec<Name>| {
            let inputs = names.iter().map(|name| name.input.clone()).collect_vec();
            parse(text, &inputs).map(|formula| LinkedFormula { formula, names })
        };
        // A column of fractions is text to a formula that takes it so, as in `cr == "1/4"`.
        let numeric = names.iter().map(|name| self.numeric(name)).collect();
        let error = match attempt(names).or_else(|_| attempt(numeric)) {
            Ok(linked) => return Ok(linked),
            Err(error) => error,
        };
        if let Some(odd) = self.odd_entry(text) {
            return Err(odd);
        }
        // Again with every name, for the suggestion.
        let all: Vec<_> = self.known.values().map(|known| self.numeric(&known.name).input).collect();
        Err(with_hints(parse(text, &all).err().unwrap_or(error), |name| self.hint_for(name)))
    }

    fn hint_for(&self, name: &str) -> Option<Hint> {
        self.cases.hint_for(name).filter(|_| !self.known.contains_key(name))
    }

    /// A measure's mistake, told in terms of the cases' columns where one of them is the cause.
    pub fn explain_measure(&self, error: Error, text: &Span, is_output: impl Fn(&str) -> bool) -> Error {
        let of_text = |mistake: &Diagnostic| {
            let name = mistake.span.as_ref().map(Span::text).filter(|name| !is_output(name))?;
            let column = self.cases.columns.get(name).filter(|column| column.meant().is_none())?;
            let cell = &column.entries.first()?.typed;
            let (shown, name) = (brief(cell.text()), brief(name));
            let unfit = Diagnostic::error(format!("a measure reads `{name}`, but `{shown}` is not a number"));
            Some(
                unfit.at(cell).hint("keep only numbers in this column; a unit can go in a column of its own"),
            )
        };
        let found =
            self.odd_entry(text).or_else(|| error.diagnostics.iter().find_map(of_text).map(Error::from));
        found.unwrap_or_else(|| with_hints(error, |name| self.hint_for(name).filter(|_| !is_output(name))))
    }

    /// The same name, but if it is a column of fractions, as numbers.
    pub fn numeric(&self, name: &Name) -> Name {
        let mut name = name.clone();
        if matches!(name.origin, Origin::Column(column) if self.cases.columns[column].has_fractions()) {
            name.input = Input { kind: Kind::Number, fractional: true, labels: Vec::new(), ..name.input };
        }
        name
    }

    /// The entry that keeps a column which this text reads from being one of numbers.
    pub fn odd_entry(&self, text: &Span) -> Option<Error> {
        let odd = |word| self.cases.columns.get(word)?.odd_entry(word);
        words(text.text()).find_map(odd).map(Error::from)
    }
}

fn labels(values: &[Value]) -> Vec<String> {
    let labels = values.iter().filter(|value| matches!(value.kind(), Kind::Label | Kind::Dice));
    labels.map(Value::to_string).collect()
}
