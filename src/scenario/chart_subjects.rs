//! What a chart shows: its `measure` or `output`, or a list of them.

use itertools::Itertools;

use super::chart_keys::ChartKeys;
use super::check::Checker;
use super::spelling::{misplaced, unknown};
use super::{ChartKind, Subject};
use crate::error::{Diagnostic, Result, brief};
use crate::lang::{Kind, Output, Statistic};
use crate::limits;
use crate::source::Span;

impl Checker<'_> {
    pub(super) fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.rules.each.iter().flat_map(|rule| &rule.outputs)
    }

    /// What it is told to show, or else the likeliest thing. Empty once its mistakes are recorded.
    pub(super) fn subjects(&mut self, typed: ChartKeys, kind: ChartKind) -> Result<Vec<Subject>> {
        let (one, several) =
            if kind.shows_output() { ("output", "outputs") } else { ("measure", "measures") };
        let noun = typed.noun;
        let usual = self.usual_subject(kind);
        let texts = match typed.setting(several) {
            None => std::slice::from_ref(typed.get(one).unwrap_or(&usual)),
            Some(list) if typed.setting(one).is_some() => {
                let both = Diagnostic::error(format!("this {noun} has both `{one}` and `{several}`"));
                self.mistakes
                    .add(misplaced(both.at(&list.name).hint("keep just one of the two"), &list.name))?;
                &[]
            }
            Some(list) if !(1..=limits::SERIES).contains(&list.values.len()) => {
                let length =
                    Diagnostic::error(format!("a {noun} takes from 1 to {} {several}", limits::SERIES));
                self.mistakes
                    .add(length.at(&list.name).hint("list those that it should show side by side"))?;
                &[]
            }
            Some(list) => &list.values[..],
        };
        let mut subjects: Vec<Subject> = Vec::new();
        for text in texts {
            let Some(subject) = self.subject(text, kind)?.filter(|subject| !subjects.contains(subject))
            else {
                continue;
            };
            // A table has no scale to share.
            match subjects
                .first()
                .filter(|first| noun == "chart" && self.sort_of(first) != self.sort_of(&subject))
            {
                None => subjects.push(subject),
                Some(first) => {
                    let [first, this] = [first, &subject].map(|subject| {
                        format!("`{}` is {}", brief(self.told(subject).0), self.sort_of(subject))
                    });
                    let mixed =
                        Diagnostic::error(format!("{first} and {this}, so they cannot share a scale"));
                    self.mistakes.add(mixed.at(text).hint("give each a `[[charts]]` of its own"))?;
                }
            }
        }
        Ok(subjects)
    }

    /// Its name, and what its figures are written like.
    pub(super) fn told<'s>(&'s self, subject: &'s Subject) -> (&'s str, Statistic) {
        match subject {
            Subject::Output(name) => (name, Statistic::Chance),
            Subject::Measure(id) => (&self.measures.get(*id).text, self.measures.get(*id).statistic),
        }
    }

    fn sort_of(&self, subject: &Subject) -> &'static str {
        match subject {
            Subject::Output(name) => self
                .outputs()
                .find(|output| output.name == *name)
                .map_or("", |output| output.kind.described()),
            Subject::Measure(_) if self.told(subject).1.is_percent() => "a chance",
            Subject::Measure(_) => "a number",
        }
    }

    fn usual_subject(&self, kind: ChartKind) -> Span {
        let kinds = match (kind, self.draft.measures.first()) {
            (ChartKind::Stacked, _) => [Kind::Label, Kind::Truth, Kind::Number],
            _ if kind.shows_output() => [Kind::Number, Kind::Label, Kind::Truth],
            (_, Some(first)) => return first.clone(),
            (_, None) => [Kind::Truth, Kind::Number, Kind::Label],
        };
        let found = kinds.iter().find_map(|&kind| self.outputs().find(|output| output.kind == kind));
        Span::typed("measure", found.map(|output| output.name.clone()).unwrap_or_default())
    }

    fn subject(&mut self, text: &Span, kind: ChartKind) -> Result<Option<Subject>> {
        if !kind.shows_output() {
            return Ok(self.measure(text)?.map(Subject::Measure));
        }
        if self.outputs().any(|output| output.name == text.text()) {
            return Ok(Some(Subject::Output(text.text().into())));
        }
        let mistake =
            unknown(text, "an output of the rule", self.outputs().map(|output| &output.name).unique());
        self.mistakes.add(mistake).map(|()| None)
    }
}
