//! The parameters, functions and outputs that a file has, once `extends` and `override` are settled.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::error::{Diagnostic, brief};
use crate::lang::syntax::ast::{self, Action, Aim, Function, Output, Param, Stmt, Word};
use crate::mistakes::Mistakes;
use crate::source::Span;

/// More names than anyone would want searched for a suggestion.
pub const SUGGESTIONS: usize = 500;

/// One file of a rule.
pub struct Unit {
    pub text: Span,
    pub file: ast::File,
    /// The index of each unit that it extends, however indirectly.
    pub inherits: FxHashSet<usize>,
    /// For a house rule that is laid over a rule, how many units that rule has. They come first. It
    /// overrides what they have, but sees only what it extends.
    pub laid_over: usize,
    pub bundled: bool,
}

impl Unit {
    fn builds_on(&self, other: usize) -> bool {
        other < self.laid_over || self.inherits.contains(&other)
    }
}

pub trait Declaration {
    const KEYWORD: &'static str;
    const NOUN: &'static str;
    /// What to do about two of one name in one file.
    const ONCE: &'static str = "remove one of them, or rename it";
    fn name(&self) -> &Word;
    fn overrides(&self) -> bool;
}

impl Declaration for Param {
    const KEYWORD: &'static str = "param";
    const NOUN: &'static str = "parameter";
    fn name(&self) -> &Word {
        &self.name
    }
    fn overrides(&self) -> bool {
        self.overrides
    }
}

impl Declaration for Function {
    const KEYWORD: &'static str = "fn";
    const NOUN: &'static str = "function";
    fn name(&self) -> &Word {
        &self.name
    }
    fn overrides(&self) -> bool {
        self.overrides
    }
}

impl Declaration for Output {
    const KEYWORD: &'static str = "output";
    const NOUN: &'static str = "output";
    const ONCE: &'static str =
        "an output stands in one place: set a variable in each branch, and output it afterwards";
    fn name(&self) -> &Word {
        &self.name
    }
    fn overrides(&self) -> bool {
        self.overrides
    }
}

pub struct Entry<'a, T> {
    pub unit: usize,
    pub written: &'a T,
    /// The entries that it directly overrides: more than one where it settles a clash.
    pub replaces: Vec<usize>,
}

pub struct Namespace<'a, T> {
    pub entries: Vec<Entry<'a, T>>,
    /// Each name's entries, inherited ones first. The last is the one in force.
    pub by_name: IndexMap<&'a str, Vec<usize>>,
}

impl<T> Default for Namespace<'_, T> {
    fn default() -> Self {
        Self { entries: Vec::new(), by_name: IndexMap::new() }
    }
}

impl<'a, T: Declaration> Namespace<'a, T> {
    /// A name's declarations, from the one in force back to the original.
    pub fn history(&self, name: &str) -> impl Iterator<Item = &Entry<'a, T>> {
        self.by_name.get(name).into_iter().flatten().rev().map(|&entry| &self.entries[entry])
    }

    /// Those of these entries that none of the others overrides.
    fn standing(&self, among: &[usize]) -> Vec<usize> {
        let replaced =
            |entry: &usize| among.iter().any(|&other| self.entries[other].replaces.contains(entry));
        among.iter().copied().filter(|entry| !replaced(entry)).collect()
    }

    fn add(&mut self, units: &[Unit], unit: usize, written: &'a T, mistakes: &mut Mistakes) {
        let (name, noun, keyword) = (written.name(), T::NOUN, T::KEYWORD);
        let shown = brief(&name.text);
        let is_inherited = |entry: &usize| units[unit].builds_on(self.entries[*entry].unit);
        let earlier = self.by_name.get(&*name.text).map_or(&[][..], Vec::as_slice);
        let line_of = |entry: usize| self.entries[entry].written.name().span.seen_from(&name.span);
        let mistake = |message: String| Diagnostic::error(message).at(&name.span);
        if mistakes.is_full() {
            return;
        }
        if let Some(&first) = earlier.last().filter(|&&entry| self.entries[entry].unit == unit) {
            return mistakes.note(
                mistake(format!("the {noun} `{shown}` is already on {}", line_of(first))).hint(T::ONCE),
            );
        }
        let inherited: Vec<_> = earlier.iter().copied().filter(is_inherited).collect();
        match (written.overrides(), inherited.last()) {
            (false, Some(&original)) => mistakes.note(
                mistake(format!("the {noun} `{shown}` is already on {}", line_of(original))).hint(format!(
                    "to replace it, write `override {keyword} {shown}`; for a new one, choose another name"
                )),
            ),
            (true, None) => {
                let known = self.by_name.iter().filter(|(_, entries)| entries.iter().any(is_inherited));
                let missing = mistake(format!("there is no inherited {noun} `{shown}` to override"))
                    .suggest(&name.text, known.map(|(name, _)| name).take(SUGGESTIONS));
                mistakes.note(missing.hint(if units[unit].inherits.is_empty() {
                    "start the file with the rule that it changes, as in `extends \"ritual\"`"
                } else {
                    "for a new one, leave out `override`"
                }));
            }
            _ => {}
        }
        let replaces = self.standing(&inherited);
        self.by_name.entry(&name.text).or_default().push(self.entries.len());
        self.entries.push(Entry { unit, written, replaces });
    }

    /// Refuses a name that two parents both settle, each in its own way.
    fn refuse_clashes(&self, units: &[Unit], own: usize, mistakes: &mut Mistakes) {
        for (name, entries) in &self.by_name {
            let [.., first, second] = self.standing(entries)[..] else {
                continue;
            };
            let [first, second] = [first, second].map(|entry| &self.entries[entry]);
            let file = |entry: &Entry<T>| &units[entry.unit].text.source.name;
            let verb =
                if first.written.overrides() && second.written.overrides() { "override" } else { "define" };
            let (name, keyword) = (brief(name), T::KEYWORD);
            let clash =
                format!("`{}` and `{}` both {verb} the {} `{name}`", file(first), file(second), T::NOUN);
            let line = units[own].file.extends.last().unwrap_or(second.written.name());
            let hint = format!("settle it in this file, with an `override {keyword} {name}` of its own");
            mistakes.note(Diagnostic::error(clash).at(&line.span).hint(hint));
        }
    }
}

/// What one unit has: its own declarations, and those of all that it extends.
#[derive(Default)]
pub struct Declarations<'a> {
    pub units: &'a [Unit],
    pub own: usize,
    pub params: Namespace<'a, Param>,
    pub functions: Namespace<'a, Function>,
    pub outputs: Namespace<'a, Output>,
    /// The aim in force, after its unit.
    pub aim: Option<(usize, &'a Aim)>,
}

impl<'a> Declarations<'a> {
    pub fn of(units: &'a [Unit], own: usize, mistakes: &mut Mistakes) -> Self {
        let mut declared = Self { units, own, ..Self::default() };
        for unit in declared.lineage() {
            let file = &units[unit].file;
            (file.params.iter()).for_each(|param| declared.params.add(units, unit, param, mistakes));
            (file.functions.iter())
                .for_each(|function| declared.functions.add(units, unit, function, mistakes));
            (file.outputs.iter()).for_each(|output| declared.outputs.add(units, unit, output, mistakes));
        }
        declared.params.refuse_clashes(units, own, mistakes);
        declared.functions.refuse_clashes(units, own, mistakes);
        declared.outputs.refuse_clashes(units, own, mistakes);
        declared.refuse_new_arguments(mistakes);
        declared.settle_aim(mistakes);
        declared
    }

    /// The units, in the order in which their statements run.
    pub fn lineage(&self) -> Vec<usize> {
        (0..=self.own).filter(|&unit| unit == self.own || self.units[self.own].builds_on(unit)).collect()
    }

    /// A rule has one aim, so each later one must override all before it.
    fn settle_aim(&mut self, mistakes: &mut Mistakes) {
        let (units, mut standing) = (self.units, Vec::<(usize, &Aim)>::new());
        for unit in self.lineage() {
            for statement in &units[unit].file.body {
                let Action::Aim(aim) = &statement.action else { continue };
                let mistake = |message: String| Diagnostic::error(message).at(&aim.word.span);
                let earlier =
                    standing.iter().rfind(|(other, _)| *other == unit || units[unit].builds_on(*other));
                match earlier {
                    None if aim.overrides => mistakes.note(
                        mistake("there is no inherited aim to override".into()).hint("leave out `override`"),
                    ),
                    Some((other, first)) if *other == unit || !aim.overrides => {
                        let line = first.word.span.seen_from(&aim.word.span);
                        mistakes.note(mistake(format!("this rule already has an aim, on {line}")).hint(
                            match *other == unit {
                                true => "keep one; to weigh two things, add them up, as in `maximize 10 * won - turns`".into(),
                                false => format!("to replace it, write `override {} ...`", aim.word.text),
                            },
                        ));
                    }
                    _ => {}
                }
                standing.retain(|(other, _)| *other != unit && !units[unit].builds_on(*other));
                standing.push((unit, aim));
            }
        }
        if let [.., (first, _), (second, aim)] = standing[..] {
            let [first, second] = [first, second].map(|unit| &units[unit].text.source.name);
            let line = units[self.own].file.extends.last().unwrap_or(&aim.word);
            let clash =
                Diagnostic::error(format!("`{first}` and `{second}` each have an aim")).at(&line.span);
            mistakes.note(clash.hint("settle it in this file, with an `override maximize` of its own"));
        }
        self.aim = standing.pop();
    }

    /// Refuses an override that the inherited calls would not fit.
    fn refuse_new_arguments(&self, mistakes: &mut Mistakes) {
        for entry in &self.functions.entries {
            let Some(&replaced) = entry.replaces.last() else {
                continue;
            };
            let (name, original) = (&entry.written.name, self.functions.entries[replaced].written);
            if entry.written.arguments.len() != original.arguments.len() {
                let arguments = original.arguments.iter().map(|word| &word.text).join(", ");
                let hint = format!("write `override fn {}({arguments})`", name.text);
                let changed =
                    Diagnostic::error("an override takes as many arguments as the function that it replaces");
                mistakes.note(changed.at(&name.span).hint(hint));
            }
        }
    }

    /// Whether one unit can see what another declares.
    pub fn sees(&self, unit: usize, other: usize) -> bool {
        unit == other || self.units[unit].inherits.contains(&other)
    }

    /// The entry in force for a function, if this unit knows of it.
    pub fn function(&self, name: &str, unit: usize) -> Option<usize> {
        let is_known = self.functions.history(name).any(|entry| self.sees(unit, entry.unit));
        self.functions.by_name.get(name)?.last().copied().filter(|_| is_known)
    }

    /// Whether a `let` outside any block declares this name.
    pub fn is_top_level(&self, name: &str) -> bool {
        let declares =
            |statement: &Stmt| matches!(&statement.action, Action::Let(word, _) if word.text == name);
        self.units.iter().flat_map(|unit| &unit.file.body).any(declares)
    }

    /// Whether a word appears in a statement that could not be parsed, and so may have been declared
    /// there.
    pub fn doubts(&self, word: &str) -> bool {
        self.units.iter().any(|unit| unit.file.doubtful.contains(word))
    }
}
