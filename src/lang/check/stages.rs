//! Checks each file as the rule that it makes with its parents, so that what a file inherits is
//! judged before its overrides apply.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::declarations::Declarations;
use super::{Checker, Unit, choices};
use crate::error::{Diagnostic, Result, brief};
use crate::hint::Hint;
use crate::lang::tree::Stmt;
use crate::lang::{Rule, Signature, doubts};
use crate::mistakes::Mistakes;
use crate::source::{Source, Span};

/// The last unit is the rule itself. Its name and files are left for the loader to fill in.
pub fn check_rule(units: &[Unit], allows_parts: bool, mut mistakes: Mistakes) -> Result<Rule> {
    let last = units.len() - 1;
    let (mut effort, mut checked, mut has_own_aim) = (0, None, false);
    for own in (0..=last).filter(|&unit| unit == last || !units[unit].bundled) {
        let declared = Declarations::of(units, own, &mut mistakes);
        if mistakes.is_full() {
            break;
        }
        has_own_aim = declared.aim.is_some_and(|(unit, _)| unit == own);
        let mut checker = Checker::new(&declared, mistakes);
        checker.effort = effort + declared.params.entries.len() + declared.functions.entries.len();
        checked = Some(checker.rule(own == last, allows_parts));
        effort = checker.effort;
        let refused = checker.refusal.is_some();
        mistakes = checker.into_mistakes();
        if refused {
            break;
        }
    }
    if let Some(rule) = checked.as_mut().filter(|_| !mistakes.any()) {
        let texts = units.iter().filter(|unit| !unit.bundled).map(|unit| &unit.text).collect_vec();
        doubts::of_rule(rule, &texts, units[last].file.is_lone_expression, &mut mistakes);
        choices::settle(rule, has_own_aim, &mut mistakes);
    }
    let warnings = mistakes.finish()?;
    Ok(Rule { warnings, ..checked.expect("with no mistakes, the last unit was checked") })
}

impl Checker<'_> {
    fn rule(&mut self, is_last: bool, allows_parts: bool) -> Rule {
        let declared = self.declared;
        let unit = &declared.units[declared.own];
        let params = self.params();
        let body = self.fixed_point(Self::trial);
        let trial = self.frame.finish("trial", body);
        let functions: Vec<_> = self.instances.values().map(|instance| instance.function.clone()).collect();
        let dice = self.dice_sources(&functions);
        let called: FxHashSet<usize> = self.instances.keys().map(|key| key.entry).collect();

        let is_part = allows_parts && !(params.is_empty() && declared.functions.entries.is_empty());
        if is_last && !unit.bundled && !self.outputs.is_empty() {
            self.warn_of_unused(&called);
            self.warn_of_displaced(&called);
            self.warn_of_unread_fields();
        }
        self.check_uncalled(&called);
        if is_last && self.outputs.is_empty() && !is_part && !self.mistakes.any() && self.refusal.is_none() {
            let silent = Diagnostic::error("this rule records nothing").at(&unit.text.trim());
            let silent = silent.hint("add a line such as `output damage = 2d6`");
            self.mistakes.note(match unit.file.extends.is_empty() {
                true => silent,
                false => silent.hint(Hint::RunWith),
            });
        }
        self.outputs.sort_keys();
        Rule {
            name: String::new(),
            title: unit.file.title.clone(),
            params,
            outputs: self.outputs.values().cloned().collect(),
            labels: self.labels.keys().cloned().collect(),
            dice,
            trial,
            functions,
            aim: self.aim.take(),
            pauses: Vec::new(),
            overridable: self.signatures(&called),
            files: Vec::new(),
            sources: declared.units.iter().map(|unit| own_source(&unit.text)).collect(),
            warnings: Vec::new(),
        }
    }

    fn trial(&mut self) -> Vec<Stmt> {
        let declared = self.declared;
        let mut body = Vec::new();
        for unit in declared.lineage() {
            self.frame.unit = unit;
            let file = &declared.units[unit].file;
            file.params.iter().for_each(|param| self.refuse_inherited_variable(&param.name));
            body.extend(file.body.iter().filter_map(|statement| self.statement(statement)));
        }
        body
    }

    fn warn_of_unused(&mut self, called: &FxHashSet<usize>) {
        let declared = self.declared;
        for param in &declared.units[declared.own].file.params {
            if !self.globals[&*param.name.text].is_read {
                let unused = format!(
                    "the parameter `{}` is never used, so setting it changes nothing",
                    brief(&param.name.text)
                );
                self.mistakes.note(
                    Diagnostic::warning(unused).at(&param.name.span).hint("use it in the rule, or remove it"),
                );
            }
        }
        for (index, entry) in declared.functions.entries.iter().enumerate() {
            // A house rule for a whole game overrides what only some of its rules call.
            let is_for_others = entry.written.overrides && declared.units[entry.unit].laid_over > 0;
            if entry.unit == declared.own && !called.contains(&index) && !is_for_others {
                let name = &entry.written.name;
                let unused =
                    format!("the function `{}` is never called, so it changes nothing", brief(&name.text));
                self.mistakes.note(Diagnostic::warning(unused).at(&name.span).hint("call it, or remove it"));
            }
        }
    }

    /// A house rule that is laid over a rule was not written with that rule's own overrides in mind.
    fn warn_of_displaced(&mut self, called: &FxHashSet<usize>) {
        let (declared, entries) = (self.declared, &self.declared.functions.entries);
        let in_use = entries.iter().enumerate().filter(|(index, _)| called.contains(index));
        for (_, entry) in in_use.filter(|(_, entry)| entry.unit == declared.own) {
            let is_lost =
                |lost: &&usize| !called.contains(lost) && !declared.sees(entry.unit, entries[**lost].unit);
            for &lost in entry.replaces.iter().filter(is_lost) {
                let name = &entry.written.name;
                let line = entries[lost].written.name.span.seen_from(&name.span);
                let message = format!("this also undoes the override of `{}` on {line}", brief(&name.text));
                let hint = "to keep that one, build yours on `base(...)`";
                self.mistakes.note(Diagnostic::warning(message).at(&name.span).hint(hint));
            }
        }
    }

    /// A part has no trial of its own to call them, so it offers them all.
    fn signatures(&self, called: &FxHashSet<usize>) -> Vec<Signature> {
        let namespace = &self.declared.functions;
        let in_force = namespace.by_name.values().filter_map(|entries| entries.last());
        let signature = |&entry: &usize| {
            let written = namespace.entries[entry].written;
            Signature {
                name: written.name.text.clone(),
                arguments: written.arguments.iter().map(|argument| argument.text.clone()).collect(),
                comment: namespace
                    .history(&written.name.text)
                    .find_map(|entry| comment_above(&entry.written.span)),
                span: written.span.clone(),
            }
        };
        in_force.filter(|entry| called.contains(entry) || self.outputs.is_empty()).map(signature).collect()
    }
}

fn comment_above(definition: &Span) -> Option<String> {
    let before = definition.source.text[..definition.range.start].trim_end_matches([' ', '\t']);
    let before = before.strip_suffix("override").unwrap_or(before).trim_end_matches([' ', '\t']);
    let above = before.strip_suffix('\n')?.rsplit('\n');
    let lines = above.map_while(|line| line.trim().strip_prefix('#')).collect_vec();
    Some(lines.iter().rev().map(|line| line.trim()).join(" ")).filter(|comment| !comment.is_empty())
}

/// Text that stands inside another file, such as a scenario, becomes a source of its own.
fn own_source(text: &Span) -> Arc<Source> {
    if text.range.len() == text.source.text.len() {
        return Arc::clone(&text.source);
    }
    Source::new(&text.source.name, text.text())
}
