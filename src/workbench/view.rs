//! All that the page has set, and the scenario that this stands for.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::files::{Root, is_scenario};
use crate::error::{Diagnostic, Result, brief};
use crate::lang::{Loader, Rule, bundled};
use crate::limits::{WORKBENCH_CELLS, WORKBENCH_TRIALS, grouped};
use crate::scenario::{
    Cases, Draft, Flags, Scenario, Setting, VariantDraft, check_stem, parse_trials, stem_from,
};
use crate::source::{self, Span};

/// The variant that the editor holds.
const HOUSE: &str = "house";
/// The kind of chart that stands for a scenario's own.
const SAVED: &str = "saved";
const WHOLE_OUTPUT: [&str; 4] = ["distribution", "at-least", "at-most", "stacked"];
/// Few enough for a slider to stay live where the odds cannot be solved.
const QUICK_TRIALS: u64 = 100_000;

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

pub fn typed(text: impl Into<String>) -> Span {
    Span::typed("the workbench", text)
}

fn setting(name: &str, values: &[impl AsRef<str>]) -> Setting {
    Setting {
        name: typed(name),
        values: values.iter().map(|value| typed(value.as_ref())).collect(),
    }
}

fn texts(setting: &Setting) -> Vec<String> {
    setting
        .values
        .iter()
        .map(|value| value.text().into())
        .collect()
}

fn is_house(variant: &VariantDraft) -> bool {
    let own_file = variant
        .rule
        .as_ref()
        .is_some_and(|rule| rule.text().ends_with(".rules"));
    variant.name.text() == HOUSE && own_file && variant.set.is_empty()
}

/// The rule or scenario that was picked, as it is on disk.
pub fn picked(root: &Root, source: &str) -> Result<Draft> {
    let mut draft = if source.ends_with(".toml") {
        let path = root.find(source)?;
        if path.exists() && !is_scenario(&path) {
            source::read(&path)?;
            let message = format!("`{}` is not a scenario: it names no rule", brief(source));
            return Err(Diagnostic::error(message)
                .hint("a scenario has a line such as `rule = \"ritual\"`")
                .into());
        }
        Draft::read(&path)?
    } else {
        let names = bundled::rules().into_iter().map(|rule| rule.name);
        if source.ends_with(".rules") {
            root.find(source)?;
        } else if !names.clone().any(|name| name == source) {
            let unknown =
                Diagnostic::error(format!("`{}` is not a rule or a scenario", brief(source)));
            return Err(unknown.suggest(source, names).into());
        }
        let mut draft = Draft::new(typed(source));
        draft.folder.clone_from(&root.0);
        draft
    };
    if let Cases::File(path) = &draft.cases
        && ![".csv", ".tsv"]
            .iter()
            .any(|ending| path.text().to_lowercase().ends_with(ending))
    {
        let refused = Diagnostic::error("the workbench reads cases only from a .csv or .tsv file");
        return Err(refused
            .at(path)
            .hint("export the sheet as CSV, and name that file")
            .into());
    }
    draft.fence = Some(root.0.clone());
    Ok(draft)
}

/// The workbench reads no file but rules, scenarios and cases, so it draws in the bundled type.
pub fn without_fonts(mut draft: Draft) -> Draft {
    for settings in draft.charts.iter_mut().chain([&mut draft.style]) {
        settings.retain(|setting| setting.name.text() != "font");
    }
    draft
}

/// Refuses more work than a page should wait for.
pub fn checked(draft: &Draft) -> Result<Arc<Scenario>> {
    let scenario = draft.check(&Flags::default())?;
    let cells = scenario.cells.len();
    let trials = cells as u128 * u128::from(scenario.options.trials);
    let (asked, unit, limit) = if cells > WORKBENCH_CELLS {
        (grouped(cells), "cells", grouped(WORKBENCH_CELLS))
    } else if trials > u128::from(WORKBENCH_TRIALS) {
        (grouped(trials), "trials in all", grouped(WORKBENCH_TRIALS))
    } else {
        return Ok(Arc::new(scenario));
    };
    Err(Diagnostic::error(format!(
        "this is {asked} {unit}, and the workbench's limit is {limit}"
    ))
    .hint("sweep fewer values or play fewer trials, or save it and use `sortilege run`")
    .into())
}

impl View {
    /// How a rule or scenario looks when it is first picked.
    pub fn open(root: &Root, source: &str) -> Result<Self> {
        let draft = picked(root, source)?;
        let scenario = without_fonts(draft.clone()).check(&Flags::default())?;
        let stem = Path::new(source)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let house = draft.variants.iter().find(|variant| is_house(variant));
        let house = house.and_then(|variant| {
            scenario
                .variants
                .iter()
                .find(|v| v.name == variant.name.text())
        });
        let house = house.and_then(|variant| variant.rule.sources.last());
        let style = |key| {
            draft
                .style
                .iter()
                .find(|s| s.name.text() == key)
                .map(|s| texts(s).concat())
        };
        let mut view = Self {
            source: source.into(),
            name: format!("my-{}", stem_from(&stem)),
            set: draft
                .set
                .iter()
                .map(|s| (s.name.text().into(), texts(s).concat()))
                .collect(),
            sweep: draft
                .sweep
                .iter()
                .map(|s| (s.name.text().into(), texts(s)))
                .collect(),
            measure: scenario
                .named_measures()
                .next()
                .map_or_else(String::new, |id| scenario.measures[id].text.clone()),
            kind: "distribution".into(),
            engine: "auto".into(),
            trials: QUICK_TRIALS.to_string(),
            theme: style("theme").unwrap_or_default(),
            width: style("width").unwrap_or_default(),
            base: draft.rule.text().into(),
            ..Self::default()
        };
        if draft.path.is_some() {
            let text = house.map_or_else(String::new, |file| file.text.replace("\r\n", "\n"));
            view.house = text.strip_prefix(&view.extends()).unwrap_or(&text).into();
            view.name = if check_stem(&stem).is_ok() {
                stem.into()
            } else {
                view.name
            };
            view.kind = SAVED.into();
            view.engine = scenario.options.engine.name().into();
            view.trials = scenario
                .options
                .precision
                .map_or_else(|| scenario.options.trials.to_string(), |_| String::new());
        }
        Ok(view)
    }

    fn extends(&self) -> String {
        format!("extends \"{}\"\n", self.base)
    }

    pub fn house_file(&self) -> String {
        format!("{}.rules", self.name)
    }

    /// The house rule as a whole file, unless the editor holds nothing but comments.
    pub fn house_text(&self) -> Option<String> {
        let mut lines = self
            .house
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let first = lines.next()?;
        let has_own = first
            .strip_prefix("extends")
            .is_some_and(|rest| rest.starts_with([' ', '\t', '"']));
        Some(if has_own {
            self.house.clone()
        } else {
            self.extends() + &self.house
        })
    }

    /// The rule that was picked, and the house rule if there is one.
    pub fn rules(&self, root: &Root, draft: &Draft) -> Result<(Rule, Option<Result<Rule>>)> {
        let loader = || Loader::new(&draft.folder).confined_to(&root.0);
        let base = loader().load(&draft.rule)?;
        self.check_name(&base, &draft.folder)?;
        let house = self
            .house_text()
            .map(|text| loader().load_unsaved(Path::new(&self.house_file()), &text));
        Ok((base, house))
    }

    fn check_name(&self, base: &Rule, folder: &Path) -> Result<()> {
        let name = &self.name;
        check_stem(name)?;
        let own = folder
            .join(self.house_file())
            .canonicalize()
            .ok()
            .filter(|_| self.house_text().is_some());
        if own.is_some()
            && base
                .files
                .iter()
                .any(|file| file.canonicalize().ok() == own)
        {
            return Err(Diagnostic::error(format!(
                "the house rule builds on `{name}.rules`, and cannot replace it"
            ))
            .hint("save it under another name")
            .into());
        }
        Ok(())
    }

    /// The scenario, as it is saved.
    pub fn draft(&self, root: &Root) -> Result<Draft> {
        let mut draft = picked(root, &self.source)?;
        let (base, house) = self.rules(root, &draft)?;
        let rules: Vec<_> = [Ok(base)].into_iter().chain(house).collect::<Result<_>>()?;

        // The page remembers the settings of a house rule's parameter even after its line is gone.
        let in_file: Vec<_> = draft
            .set
            .iter()
            .chain(&draft.sweep)
            .map(|s| s.name.text().to_owned())
            .collect();
        let known = |name: &String| {
            in_file.contains(name) || rules.iter().any(|rule| rule.find_param(name).is_ok())
        };
        let fixed = self
            .set
            .iter()
            .filter(|(name, _)| known(name) && !self.sweep.contains_key(*name));
        draft.set = fixed.map(|(name, value)| setting(name, &[value])).collect();
        draft.sweep = self
            .sweep
            .iter()
            .filter(|(name, _)| known(name))
            .map(|(name, values)| setting(name, values))
            .collect();

        draft.variants.retain(|variant| !is_house(variant));
        if let Some(text) = self.house_text() {
            draft.variants.push(VariantDraft {
                name: typed(HOUSE),
                rule: Some(typed(self.house_file())),
                set: Vec::new(),
            });
            draft.unsaved = Some((self.house_file(), text));
        }
        let measure = self.measure.trim();
        if !measure.is_empty()
            && !draft
                .measures
                .iter()
                .any(|named| named.text().trim() == measure)
        {
            draft.measures.insert(0, typed(measure));
        }
        if !self.engine.is_empty() {
            draft.options.engine = Some(self.engine.parse()?);
        }
        if !self.trials.is_empty() {
            (draft.options.trials, draft.options.precision) =
                (Some(parse_trials(&self.trials)?), None);
        }
        for (key, value) in [("theme", &self.theme), ("width", &self.width)] {
            draft.style.retain(|setting| setting.name.text() != key);
            draft
                .style
                .extend((!value.is_empty()).then(|| setting(key, &[value])));
        }
        if self.kind != SAVED {
            draft.charts = self.charts(&draft);
        }
        draft.stem = Some(self.name.clone());
        Ok(draft)
    }

    /// The chart that was asked for and, with variants, their difference.
    fn charts(&self, draft: &Draft) -> Vec<Vec<Setting>> {
        let has_cases = !matches!(&draft.cases, Cases::Listed(cases) if cases.is_empty());
        let axes: Vec<_> = draft
            .sweep
            .iter()
            .map(|axis| axis.name.text())
            .chain(has_cases.then_some("case"))
            .collect();
        let compared = !draft.variants.is_empty();
        let roles: &[_] = match &*self.kind {
            "heatmap" => &["x", "y"],
            "line" => &["x", "series"],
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
        let mut difference = vec![
            ("name", "difference"),
            ("kind", "difference"),
            ("measure", &*self.measure),
        ];
        let second = if self.kind == "line" { "series" } else { "y" };
        difference.extend(["x", second].into_iter().zip(axes.iter().copied()));

        // Two panels side by side need more room than one.
        if compared && self.width.is_empty() {
            for keys in [&mut chart, &mut difference] {
                keys.push(("width", "210mm"));
            }
        }
        let charts = [chart].into_iter().chain(compared.then_some(difference));
        charts
            .map(|keys| {
                keys.iter()
                    .map(|(key, value)| setting(key, &[value]))
                    .collect()
            })
            .collect()
    }

    /// The scenario, as it is played here.
    pub fn played(&self, root: &Root) -> Result<Draft> {
        Ok(without_fonts(self.draft(root)?))
    }
}
