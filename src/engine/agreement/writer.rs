//! The tape of choices, and what the rule being written has declared so far.

use std::fmt;

use crate::lang::Kind;

pub struct Case {
    pub rule: String,
    pub measures: Vec<String>,
    /// Whether each die shows only one face, so that every trial plays out alike.
    pub loaded: bool,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n# measures: {:?}", self.rule, self.measures)
    }
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub kind: Kind,
    pub assignable: bool,
}

pub struct Function {
    pub name: String,
    pub arguments: Vec<Kind>,
    pub gives: Kind,
}

pub struct Writer<'a> {
    tape: std::slice::Iter<'a, u8>,
    pub loaded: bool,
    /// Whether to leave out the guards that keep a trial from faulting.
    reckless: bool,
    /// Off in a measure.
    pub rolls: bool,
    /// Whether to write choices, and an aim that is also the last output.
    pub chooses: bool,
    /// Whether to write records and lists, which crowd out the rest.
    pub aggregates: bool,
    pub scope: Vec<Name>,
    pub functions: Vec<Function>,
    pub outputs: Vec<Name>,
    names: usize,
}

const PARAMS: [(&str, Kind); 4] =
    [("size", Kind::Number), ("flag", Kind::Truth), ("mode", Kind::Label), ("weapon", Kind::Dice)];

impl<'a> Writer<'a> {
    pub fn new(tape: &'a [u8], loaded: bool, chooses: bool) -> Self {
        let scope = PARAMS.map(|(text, kind)| Name { text: text.into(), kind, assignable: false }).into();
        Self {
            tape: tape.iter(),
            loaded,
            reckless: false,
            rolls: true,
            chooses,
            aggregates: false,
            scope,
            functions: Vec::new(),
            outputs: Vec::new(),
            names: 0,
        }
    }

    pub fn case(mut self) -> Case {
        self.reckless = self.below(3) == 2;
        self.aggregates = self.one_in(3);
        let (size, flag, mode) =
            (self.pick(&[2, 0, 1, 3, -1]), self.pick(&[false, true]), self.label_literal());
        let mut lines = vec![format!(
            "param size = {size}; param flag = {flag}; param mode = {mode} in [\"a\", \"b\", \"c\"]"
        )];
        let weapon = match self.loaded {
            true => self.pick(&["d[3]", "2d[5, 5] - 1", "dice(4)", "2 + 3d[3]kh2 + d[-1]"]),
            false => self.pick(&["d4", "2d3 - 1", "dice(4)", "2 + 3d4kh2 + dF"]),
        };
        lines.push(format!("param weapon = {weapon}"));
        for _ in 0..self.below(3) {
            lines.push(self.function());
        }
        lines.push(self.trial());
        if self.chooses {
            let (word, kind) =
                (self.pick(&["maximize", "minimize"]), self.pick(&[Kind::Number, Kind::Truth]));
            lines.push(format!("let aimed = {}; {word} aimed; output aimed", self.of_kind(kind, 2)));
        }
        self.scope.truncate(PARAMS.len());
        self.scope.append(&mut self.outputs);
        self.functions.clear();
        (self.rolls, self.aggregates) = (false, false);
        let measures = (0..self.below(3)).map(|_| self.measure()).collect();
        Case { rule: lines.join("\n"), measures, loaded: self.loaded }
    }

    fn measure(&mut self) -> String {
        let (word, kind) = self.pick(&[("chance", Kind::Truth), ("mean", Kind::Number)]);
        let subject = self.of_kind(kind, 2);
        let given = if self.one_in(3) { format!(" given {}", self.truth(1)) } else { String::new() };
        format!("{word}({subject}{given})")
    }

    /// Zero once the tape has run out.
    pub fn below(&mut self, count: usize) -> usize {
        self.tape.next().map_or(0, |&choice| usize::from(choice) % count)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn takes_risk(&mut self) -> bool {
        self.reckless && self.one_in(3)
    }

    pub fn kind(&mut self) -> Kind {
        if self.aggregates && self.one_in(3) {
            return self.pick(&[Kind::Record, Kind::List]);
        }
        use Kind::{Dice, Label, Labels, Number, Pool, Truth};
        self.pick(&[Number, Pool, Truth, Number, Pool, Label, Dice, Labels])
    }

    pub fn label_literal(&mut self) -> &'static str {
        self.pick(&["\"a\"", "\"b\"", "\"c\""])
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn declare(&mut self, kind: Kind, assignable: bool) -> String {
        let text = self.fresh("v");
        self.scope.push(Name { text: text.clone(), kind, assignable });
        text
    }

    /// One of the names in scope, most often a recent one.
    pub fn known(&mut self, suits: impl Fn(&Name) -> bool) -> Option<Name> {
        let names: Vec<_> = self.scope.iter().rev().filter(|name| suits(name)).take(4).cloned().collect();
        (!names.is_empty()).then(|| self.pick(&names))
    }

    /// A dice value, whose code can read only the parameters.
    pub fn dice_value(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let variables = self.scope.split_off(PARAMS.len());
        let chooses = std::mem::take(&mut self.chooses);
        let text = write(self);
        self.chooses = chooses;
        self.scope.extend(variables);
        format!("dice({text})")
    }

    pub fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.len();
        let text = write(self);
        self.scope.truncate(outer);
        text
    }
}
