//! All that the page has set, and the scenario that this stands for.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::files::Root;
use super::picking::{HOUSE, first_line, has_extends, house_of, is_needed, picked, typed};
use crate::error::{Diagnostic, Result};
use crate::files::Memory;
use crate::lang::{CheckedMeasure, Rule, split_name};
use crate::limits::{WORKBENCH_CELLS, WORKBENCH_TRIALS, grouped};
use crate::scenario::{
    Cases, Draft, EngineChoice, Scenario, Setting, VariantDraft, check_stem, parse_trials,
};

/// The kind of chart that stands for a scenario's own.
pub const SAVED: &str = "saved";
const WHOLE_OUTPUT: [&str; 4] = ["distribution", "at-least", "at-most", "stacked"];

/// Every value is text, as it would be typed in a scenario. An empty one leaves the choice open.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct View {
    /// A bundled rule's name, or the path of a rule or scenario inside the folder.
    pub source: String,
    /// The stem of the files that it is saved as.
    pub name: String,
    pub set: IndexMap<String, String>,
    /// The axes, in order.
    pub sweep: IndexMap<String, Vec<String>>,
    pub measure: String,
    pub output: String,
    pub kind: String,
    pub engine: String,
    pub trials: String,
    pub theme: String,
    pub width: String,
    /// The editor's text.
    pub house: String,
    /// The rule that this builds on, as `extends` names it.
    pub base: String,
}

pub fn setting(name: &str, values: &[impl AsRef<str>]) -> Setting {
    Setting { name: typed(name), values: values.iter().map(|value| typed(value.as_ref())).collect() }
}

/// The workbench reads no file but rules, scenarios, styles and cases, so it draws in the bundled type.
pub fn without_fonts(mut draft: Draft) -> Draft {
    draft.bundled_type = true;
    draft
}

/// The draft as it would read if this text were saved in its folder.
pub fn with_unsaved(mut draft: Draft, file: &str, text: String) -> Draft {
    draft.files = Arc::new(Memory::over(draft.files).with(draft.folder.join(file), text));
    draft
}

/// Refuses more work than a page should wait for.
pub fn within_limits(scenario: Scenario) -> Result<Arc<Scenario>, Diagnostic> {
    let cells = scenario.cells.len();
    let trials = cells as u128 * u128::from(scenario.options.trials);
    let (asked, unit, limit) = if cells > WORKBENCH_CELLS {
        (grouped(cells), "cells", grouped(WORKBENCH_CELLS))
    } else if trials > u128::from(WORKBENCH_TRIALS) {
        (grouped(trials), "trials in all", grouped(WORKBENCH_TRIALS))
    } else {
        return Ok(Arc::new(scenario));
    };
    Err(Diagnostic::error(format!("this is {asked} {unit}, and the workbench's limit is {limit}"))
        .hint("sweep fewer values or play fewer trials, or save it and use `sortilege run`"))
}

impl View {
    pub fn extends(&self, then: &str) -> String {
        format!("extends \"{}\"{then}", self.base)
    }

    /// The house rule's file: the one that it came from, unless the scenario is saved under a new name.
    pub fn house_file(&self, root: &Root, picked: &Draft) -> String {
        let own = house_of(root, picked).filter(|_| picked.stem.as_ref() == Some(&self.name));
        let own = own.map(|house| house.file).filter(|file| !is_needed(root, picked, file));
        own.unwrap_or_else(|| format!("{}.rules", self.name))
    }

    /// The house rule as it is played, unless the editor holds nothing but comments.
    /// An added `extends` shares the first line, so that messages count lines as the editor does.
    pub fn house_text(&self) -> Option<String> {
        first_line(&self.house)?;
        Some(match has_extends(&self.house) {
            true => self.house.clone(),
            false => self.extends("; ") + &self.house,
        })
    }

    /// The rule that was picked, and the house rule if there is one.
    pub fn rules(&self, root: &Root, draft: &Draft) -> Result<(Rule, Option<Result<Rule>>)> {
        let base = draft.loader().load(&draft.rule)?;
        check_stem(&self.name)?;
        let Some(text) = self.house_text() else {
            return Ok((base, None));
        };
        let file = self.house_file(root, draft);
        if is_needed(root, draft, &file) {
            let message = format!("the scenario uses `{file}`, so the house rule cannot replace it");
            return Err(Diagnostic::error(message).hint("save it under another name").into());
        }
        Ok((base, Some(with_unsaved(draft.clone(), &file, text).loader().load(&typed(file)))))
    }

    /// The scenario that was picked, with the page's settings, house rule and chart.
    pub fn draft(&self, root: &Root) -> Result<Draft> {
        let mut draft = picked(root, &self.source)?;
        let (base, house) = self.rules(root, &draft)?;
        let rules: Vec<_> = [Ok(base)].into_iter().chain(house).collect::<Result<_>>()?;

        // The page remembers the settings of a house rule's parameter even after its line is gone.
        let in_file: Vec<_> =
            draft.set.iter().chain(&draft.sweep).map(|s| s.name.text().to_owned()).collect();
        let known =
            |name: &String| in_file.contains(name) || rules.iter().any(|rule| rule.find_param(name).is_ok());
        let fixed = self.set.iter().filter(|(name, _)| known(name) && !self.sweep.contains_key(*name));
        draft.set = fixed.map(|(name, value)| setting(name, &[value])).collect();
        let swept = self.sweep.iter().filter(|(name, _)| known(name));
        draft.sweep = swept.map(|(name, values)| setting(name, values)).collect();

        let file = self.house_file(root, &draft);
        let replaced = house_of(root, &draft).map(|old| (old.index, draft.variants.remove(old.index).name));
        if let Some(text) = self.house_text() {
            let (index, name) = replaced.unwrap_or_else(|| (draft.variants.len(), typed(HOUSE)));
            let house = VariantDraft { name, rule: Some(typed(&file)), ..draft.like_base(HOUSE) };
            draft.variants.insert(index, house);
            draft = with_unsaved(draft, &file, text);
        }
        let measure = self.measure.trim();
        if !measure.is_empty() && !draft.measures.iter().any(|named| named.text().trim() == measure) {
            // A chart that names no measure shows the first, and the scenario's own must not change.
            if draft.charts.is_empty() {
                draft.measures.insert(0, typed(measure));
            } else if !draft.measures.is_empty() || self.kind != SAVED {
                draft.measures.push(typed(measure));
            }
        }
        if !self.engine.is_empty() {
            let engine = self.engine.parse()?;
            // A scenario that names no engine opens as `simulate`, which is then no change to it.
            if draft.path.is_none() || engine != draft.options.engine.unwrap_or(EngineChoice::Simulate) {
                draft.options.engine = Some(engine);
            }
        }
        if !self.trials.is_empty() {
            (draft.options.trials, draft.options.precision) = (Some(parse_trials(&self.trials)?), None);
        }
        for (key, value) in [("theme", &self.theme), ("width", &self.width)] {
            draft.style.retain(|setting| setting.name.text() != key);
            draft.style.extend((!value.is_empty()).then(|| setting(key, &[value])));
        }
        if self.kind != SAVED {
            // A measure of the house rule's own outputs has nothing to differ from.
            let shared = CheckedMeasure::parse(&rules[0], &[], &split_name(&typed(measure)).0).is_ok();
            draft.charts = self.charts(&draft, shared);
        }
        draft.stem = Some(self.name.clone());
        Ok(draft)
    }

    /// The chart that was asked for and, with variants, their difference.
    fn charts(&self, draft: &Draft, shared: bool) -> Vec<Vec<Setting>> {
        let has_cases = !matches!(&draft.cases, Cases::Listed(cases) if cases.is_empty());
        let mut axes: Vec<_> =
            draft.sweep.iter().map(|axis| axis.name.text()).chain(has_cases.then_some("case")).collect();
        if has_cases && self.kind == "bars" {
            axes.rotate_right(1);
        }
        let compared = !draft.variants.is_empty();
        let roles: &[_] = match &*self.kind {
            "heatmap" => &["x", "y"],
            "line" | "bars" => &["x", "series"],
            "stacked" => &["x"],
            _ => &["series"],
        };
        let subject = match WHOLE_OUTPUT.contains(&&*self.kind) {
            true => ("output", &*self.output),
            false => ("measure", &*self.measure),
        };
        let mut chart = vec![("name", "odds"), ("kind", &*self.kind), subject];
        chart.extend(roles.iter().copied().zip(axes.iter().copied()));
        match compared {
            true if self.kind == "stacked" && axes.is_empty() => chart.push(("x", "variant")),
            true => chart.push(("facet", "variant")),
            false => chart.extend(axes.get(roles.len()).map(|&axis| ("facet", axis))),
        }
        let mut difference =
            vec![("name", "difference"), ("kind", "difference"), ("measure", &*self.measure)];
        let second = if ["line", "bars"].contains(&&*self.kind) { "series" } else { "y" };
        difference.extend(["x", second].into_iter().zip(axes.iter().copied()));

        // Two panels side by side need more room than one.
        if compared && self.width.is_empty() {
            for keys in [&mut chart, &mut difference] {
                keys.push(("width", "210mm"));
            }
        }
        let charts = [chart].into_iter().chain((compared && shared).then_some(difference));
        charts.map(|keys| keys.iter().map(|(key, value)| setting(key, &[value])).collect()).collect()
    }

    /// The scenario, as it is played here.
    pub fn played(&self, root: &Root) -> Result<Draft> {
        Ok(without_fonts(self.draft(root)?))
    }
}
