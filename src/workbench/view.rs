//! All that the page has set, and the scenario that this stands for.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::advice::LESS_WORK;
use super::charting::{self, names_no_subject};
use super::files::{FONTS, Root};
use super::own;
use super::picking::{HOUSE, check_cases, first_line, has_extends, house_of, is_needed, picked, typed};
use super::sheets::{SheetView, drop_unread_names};
use super::tables::TableView;
use crate::error::{Diagnostic, Result, brief};
use crate::files::Memory;
use crate::lang::{CheckedMeasure, Rule, split_name};
use crate::limits::{WORKBENCH_CELLS, WORKBENCH_TRIALS, grouped};
use crate::scenario::{
    Draft, EngineChoice, OptionsDraft, Scenario, Setting, Subject, VariantDraft, check_stem, ending,
    first_free, parse_trials,
};

/// The kind of chart that stands for a scenario's own.
pub const SAVED: &str = "saved";
/// The keys of `[style]` that are fields of the view itself.
pub const OWN_STYLE: [&str; 2] = ["theme", "width"];

/// Keys and their values, as a table of a scenario has them.
pub type Keys = IndexMap<String, Vec<String>>;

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
    pub sweep: Keys,
    pub measure: String,
    pub output: String,
    pub kind: String,
    pub engine: String,
    pub trials: String,
    pub theme: String,
    pub width: String,
    /// The house rule's text.
    pub house: String,
    /// The rule that this builds on, as `extends` names it. Empty for one that was typed.
    pub base: String,
    #[serde(flatten, skip_serializing)]
    pub more: More,
    /// The start of the path of each file in the folder, which messages leave off.
    #[serde(skip)]
    pub folder: String,
}

/// The parts of a view that stay as the files have them, unless they are given.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct More {
    /// The rule's own text.
    pub text: Option<String>,
    pub measures: Option<Vec<String>>,
    pub sheet: Option<SheetView>,
    pub style: Option<Keys>,
    pub tables: Option<Vec<TableView>>,
}

pub fn keys_of(settings: &[Setting]) -> Keys {
    let values = |setting: &Setting| setting.values.iter().map(|value| value.text().into()).collect();
    settings.iter().map(|setting| (setting.name.text().into(), values(setting))).collect()
}

pub fn settings(keys: &Keys) -> Vec<Setting> {
    keys.iter().map(|(key, values)| setting(key, values)).collect()
}

/// What a chart or a goal calls a measure: the name after its `as`, or else all of it.
pub fn measure_name(measure: &str) -> String {
    let (formula, name) = split_name(&typed(measure));
    name.unwrap_or(formula).text().into()
}

pub fn setting(name: &str, values: &[impl AsRef<str>]) -> Setting {
    Setting { name: typed(name), values: values.iter().map(|value| typed(value.as_ref())).collect() }
}

/// Falls back on the bundled type, with a warning, if a font is none that the workbench may read.
pub fn drop_foreign_fonts(draft: &mut Draft) -> Option<Diagnostic> {
    let is_foreign = |path: &PathBuf| !FONTS.contains(&&*ending(path)) || !draft.files.has(path);
    let font = draft.fonts().into_iter().find(is_foreign)?;
    draft.bundled_type = true;
    let name = brief(&font.file_name().unwrap_or_default().to_string_lossy());
    let why = "is no .ttf or .otf file in the workbench's folder, so this is drawn in the bundled type";
    Some(Diagnostic::warning(format!("`{name}` {why}")).hint("add the font on the Style tab"))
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
        .hint(LESS_WORK))
}

impl View {
    /// The file that a rule which was typed is played from, and saved as.
    pub fn rule_file(&self) -> String {
        format!("{}.rules", self.name)
    }

    pub fn extends(&self, then: &str) -> String {
        let base = if self.base.is_empty() { &self.rule_file() } else { &self.base };
        format!("extends \"{base}\"{then}")
    }

    /// The house rule's file: the one that it came from, unless the scenario is saved under a new name.
    /// It is never one that another rule is read from.
    pub fn house_file(&self, root: &Root, edited: &Draft) -> String {
        let own = house_of(root, edited).filter(|_| edited.stem.as_ref() == Some(&self.name));
        let is_free = |file: &String| !is_needed(root, edited, file);
        let named = own.map(|house| house.file).into_iter().chain([self.rule_file()]).find(is_free);
        named.unwrap_or_else(|| first_free(&format!("{}-{HOUSE}", self.name), ".rules", is_free))
    }

    /// The rule or scenario that was picked, with the page's text of it, measures, cases, style and tables.
    pub fn edited(&self, root: &Root) -> Result<Draft> {
        let mut draft = picked(root, &self.source)?;
        let More { text, measures, sheet, style, tables } = &self.more;
        if let Some(tables) = tables {
            draft.tables = tables.iter().map(TableView::draft).collect();
        }
        if let Some(measures) = measures {
            set_measures(&mut draft, measures);
        }
        if let Some(sheet) = sheet {
            sheet.apply(&mut draft);
            check_cases(&draft)?;
        }
        if let Some(style) = style {
            draft.style.retain(|setting| OWN_STYLE.contains(&setting.name.text()));
            draft.style.extend(settings(style));
        }
        let Some(text) = text else { return Ok(draft) };
        check_stem(&self.name)?;
        own::with_text(draft, text, &self.rule_file())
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
        if own::is_typed(&draft.rule) && !has_extends(&self.house) {
            let lone = Diagnostic::error("a house rule changes a whole rule, and plain dice are none");
            return Ok((
                base,
                Some(Err(lone.hint("clear this text, or give the rule an `output` line").into())),
            ));
        }
        let file = self.house_file(root, draft);
        Ok((base, Some(with_unsaved(draft.clone(), &file, text).loader().load(&typed(file)))))
    }

    /// The scenario that was picked, with the page's settings, house rule and chart.
    pub fn draft(&self, root: &Root) -> Result<Draft> {
        self.trimmed(root, |_| {})
    }

    /// The same, less the charts and tables that `trim` takes out.
    pub fn trimmed(&self, root: &Root, trim: impl FnOnce(&mut Draft)) -> Result<Draft> {
        let mut draft = self.edited(root)?;
        let (base, house) = self.rules(root, &draft)?;
        let rules: Vec<_> = [Ok(base)].into_iter().chain(house).collect::<Result<_>>()?;

        // The page remembers the settings of a house rule's parameter even after its line is gone.
        let in_file: Vec<_> =
            draft.set.iter().chain(&draft.sweep).map(|s| s.name.text().to_owned()).collect();
        let is_param = |name: &str| rules.iter().any(|rule| rule.find_param(name).is_ok());
        let known = |name: &String| in_file.contains(name) || is_param(name);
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
            // A chart or table that names no measure shows the first, and the scenario's own must not change.
            let is_tabled = draft.tables.iter().any(|table| names_no_subject(&table.keys));
            if draft.charts.is_empty() && !is_tabled {
                draft.measures.insert(0, typed(measure));
            } else if !draft.measures.is_empty() || self.kind != SAVED && !is_tabled {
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
            let gives = |rule| CheckedMeasure::parse(rule, &[], &split_name(&typed(measure)).0).is_ok();
            draft.charts = charting::charts(
                self,
                &draft,
                gives(&rules[0]) || !measure.is_empty() && !rules.iter().any(gives),
            );
        }
        trim(&mut draft);
        drop_unread_names(&mut draft, is_param);
        draft.stem = Some(self.name.clone());
        Ok(draft)
    }

    /// The scenario, for a question that shows none of its charts and tables.
    pub fn played(&self, root: &Root) -> Result<Draft> {
        let mut draft =
            self.trimmed(root, |draft| (draft.charts, draft.tables) = (Vec::new(), Vec::new()))?;
        drop_foreign_fonts(&mut draft);
        Ok(draft)
    }
}

/// The keys of each chart and each table.
pub fn displays_mut(draft: &mut Draft) -> impl Iterator<Item = &mut Vec<Setting>> {
    draft.charts.iter_mut().chain(draft.tables.iter_mut().map(|table| &mut table.keys))
}

/// A chart or table that names no measure shows the first, and must go on showing the same.
fn set_measures(draft: &mut Draft, measures: &[String]) {
    if draft.measures.iter().map(|measure| measure.text()).eq(measures) {
        return;
    }
    let is_same = draft.measures.first().map(|first| first.text()) == measures.first().map(String::as_str);
    if !is_same
        && draft.displays().any(|keys| names_no_subject(keys))
        && let Ok(before) = draft.check(&OptionsDraft::default())
    {
        let shown = before.charts.iter().chain(before.tables.iter().map(|table| &table.shows));
        for (keys, shown) in displays_mut(draft).zip(shown).filter(|(keys, _)| names_no_subject(keys)) {
            if let [Subject::Measure(id)] = shown.subjects[..] {
                keys.push(setting("measure", &[&before.measures[id].formula]));
            }
        }
    }
    draft.measures = measures.iter().map(typed).collect();
}
