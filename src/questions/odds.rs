//! What are the odds? The study itself is the answer.

use std::path::Path;

use itertools::Itertools;

use crate::error::Result;
use crate::files::has_extension;
use crate::lang::{Measured, Statistic};
use crate::report::figures::words;
use crate::scenario::{BASE, Draft, MeasureId, OptionsDraft, Scenario, Setting, stem_from};
use crate::source::Span;

pub struct Odds {
    pub draft: Draft,
    /// If there are any, they replace the draft's.
    pub measures: Vec<Span>,
}

impl Odds {
    /// Puts other rules beside the draft's, each with `to` on top. With no rule, `to` changes the draft's
    /// own. They replace its variants, and so its charts, tables and targets.
    pub fn beside(mut self, rules: &[Span], to: &[Setting]) -> Self {
        if rules.is_empty() && to.is_empty() {
            return self;
        }
        let draft = &mut self.draft;
        (draft.variants, draft.charts, draft.tables, draft.targets) = Default::default();
        let has_name = draft.base.name.text() != BASE;
        for rule in rules.iter().map(Some).pad_using(1, |_| None) {
            let is_new = |rule: &&Span| rule.text() != draft.rule.text() || draft.path.is_some() || has_name;
            let settings = to.iter().map(|setting| {
                format!("{}={}", setting.name.text(), setting.values.iter().map(Span::text).join(","))
            });
            let name = rule.filter(is_new).map(short).into_iter().chain(settings).join(" ");
            let mut variant = draft.like_base(fitting(&name).unwrap_or("changed"));
            let is_kept =
                |own: &Setting| rule.is_none() && to.iter().all(|new| new.name.text() != own.name.text());
            variant.set.retain(is_kept);
            variant.set.extend_from_slice(to);
            variant.rule = rule.cloned();
            draft.variants.push(variant);
        }
        self
    }

    /// The same for rules of equal standing, where the first too goes by its own name.
    pub fn side_by_side(mut self, rules: &[Span], to: &[Setting]) -> Self {
        if rules.is_empty() {
            return self;
        }
        let first = short(&self.draft.rule);
        if self.draft.base.name.text() == BASE {
            self.draft.base.name = Span::typed("", fitting(&first).unwrap_or(BASE));
        }
        self = self.beside(rules, to);
        let names = self.draft.sides().map(|side| side.name.text().to_owned()).collect_vec();
        self.draft.title.get_or_insert(words::list(&names));
        self.draft.stem.get_or_insert(stem_from(&names.join(" ")));
        self
    }

    pub fn scenario(mut self, options: &OptionsDraft) -> Result<Scenario> {
        if !self.measures.is_empty() {
            self.draft.ask_for(&self.measures);
        }
        self.draft.check(options)
    }
}

/// A file's stem, or else the rule as it was typed.
pub(super) fn short(rule: &Span) -> String {
    let stem = Path::new(rule.text()).file_stem().filter(|_| has_extension(rule.text(), "rules"));
    stem.map_or(rule.text().into(), |stem| stem.to_string_lossy().into())
}

/// The name, if it will do for a variant.
fn fitting(name: &str) -> Option<&str> {
    let fits = (1..=40).contains(&name.len()) && !name.contains(char::is_control);
    (fits && !name.eq_ignore_ascii_case(BASE)).then_some(name)
}

/// The measures that were named, or else each output's chances or mean. Where each takes much
/// room, `few` leaves out those of labels.
pub fn headline(scenario: &Scenario, few: bool) -> Vec<MeasureId> {
    let named: Vec<_> = scenario.named_measures().collect();
    if !named.is_empty() {
        return named;
    }
    let is_plain = |&id: &MeasureId| {
        let measure = &scenario.measures[id];
        measure.usual && matches!(measure.statistic, Statistic::Chance | Statistic::Mean)
    };
    let mut usual: Vec<_> = (0..scenario.measures.len()).filter(is_plain).collect();
    let is_label = |id: &MeasureId| matches!(scenario.measures[*id].terms[0].of, Measured::Label(..));
    if few && !usual.iter().all(is_label) {
        usual.retain(|id| !is_label(id));
    }
    usual
}
