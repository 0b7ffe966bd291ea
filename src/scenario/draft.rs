//! What a user wrote, before it is checked. Every piece is a span.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::names::reads;
use super::style::PATH_KEYS;
use super::sweep::masked;
use super::{OptionsDraft, free_name};
use crate::error::{Diagnostic, Result, brief};
use crate::files::Files;
use crate::lang::{DiceValue, Loader, split_name};
use crate::mistakes::Mistakes;
use crate::source::Span;

/// What the scenario's own variant is called, unless it is given a name.
pub const BASE: &str = "base";

/// An unchecked scenario. Make its pieces in code with [`Span::typed`].
#[derive(Clone, Debug)]
pub struct Draft {
    /// The name of its folder of results; without one, the rule gives it.
    pub stem: Option<String>,
    /// The file that it was read from.
    pub path: Option<PathBuf>,
    /// What its paths are relative to.
    pub folder: PathBuf,
    /// Where the files that it names are read from.
    pub files: Arc<dyn Files>,
    pub title: Option<String>,
    pub notes: Option<String>,
    pub rule: Span,
    /// The trials, precision, seed and engine that it asks for.
    pub options: OptionsDraft,
    pub measures: Vec<Span>,
    pub set: Vec<Setting>,
    pub sweep: Vec<Setting>,
    /// Each has one value: a formula.
    pub derive: Vec<Setting>,
    pub cases: Cases,
    pub sheet: SheetDraft,
    /// What the others are compared with. It has a rule, which is `rule`, only if the file lists it as a variant.
    pub base: VariantDraft,
    pub variants: Vec<VariantDraft>,
    pub targets: Vec<TargetDraft>,
    /// Each chart's keys.
    pub charts: Vec<Vec<Setting>>,
    pub tables: Vec<TableDraft>,
    pub style: Vec<Setting>,
    /// Whether the fonts that its styles name are passed over, unread.
    pub bundled_type: bool,
    /// The names that a command line gave, which beat the cases too.
    pub(super) given: Vec<String>,
    /// How many of the last axes hold values to try, of which a goal can ask for the best.
    pub(super) varied: usize,
    /// What was wrong with the file's layout. The check reports it along with the rest.
    pub(super) mistakes: Mistakes,
}

/// A name and its value or values. Under `sweep`, each may be a range or a list with commas.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: Span,
    pub values: Vec<Span>,
}

#[derive(Clone, Debug)]
pub enum Cases {
    Listed(Vec<CaseDraft>),
    /// The path of a spreadsheet.
    File(Span),
}

/// How to read the spreadsheet of cases.
#[derive(Clone, Debug, Default)]
pub struct SheetDraft {
    /// Where `[sheet]` stands, if it does.
    pub heading: Option<Span>,
    /// The tab.
    pub name: Option<Span>,
    /// The headers of the columns that name a case.
    pub names: Vec<Span>,
    pub condition: Option<Span>,
    /// Names, each with the header of its column.
    pub columns: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub struct CaseDraft {
    pub name: Span,
    pub set: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub struct VariantDraft {
    pub name: Span,
    /// `None` keeps the rule of the base.
    pub rule: Option<Span>,
    /// The file of a house rule to lay over that rule.
    pub with: Option<Span>,
    pub set: Vec<Setting>,
}

impl VariantDraft {
    pub fn named(name: Span) -> Self {
        Self { name, rule: None, with: None, set: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct TargetDraft {
    pub goal: Span,
    pub condition: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct TableDraft {
    /// All but `labels`.
    pub keys: Vec<Setting>,
    /// Names, each with the words to print for it.
    pub labels: Vec<Setting>,
}

impl Setting {
    /// Splits `name=value`, `name=4..8` or `name=1,3,5`.
    pub fn parse(setting: &Span) -> Result<Self> {
        let text = setting.text();
        let halves =
            text.find('=').map(|at| (setting.part(0..at).trim(), setting.part(at + 1..text.len()).trim()));
        match halves {
            Some((name, value)) if !name.text().is_empty() && !value.text().is_empty() => {
                Ok(Self { name, values: vec![value] })
            }
            _ => Err(Diagnostic::about(setting, "is not a setting")
                .hint("write `name=value`, `name=4..8`, `name=5..40:5` or `name=1,3,5`, with no spaces")
                .into()),
        }
    }

    /// Its value, where a list makes no sense.
    pub(super) fn single(&self) -> Result<&Span, Diagnostic> {
        match self.values.as_slice() {
            [value] => Ok(value),
            _ => Err(Diagnostic::about(&self.name, "takes one value here, not a list")
                .hint("only the names under `[sweep]` take several")),
        }
    }

    /// Whether it is written as a range or a list, and not as dice such as `d[1,2]`.
    pub(super) fn has_several(&self) -> bool {
        let parts = |text: &str| text.contains(',') || text.contains("..");
        let several = |value: &Span| {
            parts(value.text()) && (parts(&masked(value.text())) || DiceValue::parse(value).is_err())
        };
        self.values.len() != 1 || several(&self.values[0])
    }
}

impl Draft {
    /// A rule with nothing set. Paths are relative to the working folder.
    pub fn new(files: Arc<dyn Files>, rule: Span) -> Self {
        Self {
            stem: None,
            path: None,
            folder: PathBuf::new(),
            files,
            title: None,
            notes: None,
            rule,
            options: OptionsDraft::default(),
            measures: Vec::new(),
            set: Vec::new(),
            sweep: Vec::new(),
            derive: Vec::new(),
            cases: Cases::Listed(Vec::new()),
            sheet: SheetDraft::default(),
            base: VariantDraft::named(Span::typed("", BASE)),
            variants: Vec::new(),
            targets: Vec::new(),
            charts: Vec::new(),
            tables: Vec::new(),
            style: Vec::new(),
            bundled_type: false,
            given: Vec::new(),
            varied: 0,
            mistakes: Mistakes::default(),
        }
    }

    /// Adds settings from a command line: one value is set, and a range or list is swept. Each replaces
    /// whatever the file sets, sweeps or derives under that name.
    pub fn apply(&mut self, settings: &[Span]) -> Result<()> {
        for setting in settings {
            let setting = Setting::parse(setting)?;
            self.make_room(&setting)?;
            let swept = (self.sweep.iter_mut()).find(|axis| axis.name.text() == setting.name.text());
            match swept {
                // It stays an axis, since charts may show it.
                Some(axis) => *axis = setting,
                None if setting.has_several() => self.sweep.push(setting),
                None => self.set.push(setting),
            }
        }
        Ok(())
    }

    /// Adds settings as the last axes, even those of one value. These beat the variants too.
    pub fn vary(&mut self, settings: Vec<Setting>) -> Result<()> {
        for setting in settings {
            self.make_room(&setting)?;
            self.varied += 1;
            let variants = self.variants.iter_mut().map(|variant| &mut variant.set);
            for settings in variants.chain([&mut self.base.set, &mut self.sweep]) {
                settings.retain(|other| other.name.text() != setting.name.text());
            }
            self.sweep.push(setting);
        }
        Ok(())
    }

    /// Each single value that a command line gives to one of these names, as in `plus=10`.
    pub(super) fn overruling(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let given = |name: &String| {
            let setting = self.set.iter().find(|setting| setting.name.text() == name)?;
            Some(format!("{name}={}", setting.single().ok()?.text()))
        };
        self.given.iter().filter(|name| is_wanted(name)).filter_map(given).collect()
    }

    /// Takes out the setting of this name, unless it has values to try.
    pub fn take(&mut self, name: &str) -> Option<Setting> {
        let (is_it, swept) =
            (|setting: &mut Setting| setting.name.text() == name, self.sweep.len() - self.varied);
        let set = self.set.extract_if(.., is_it).next();
        set.or_else(|| self.sweep.extract_if(..swept, is_it).next())
    }

    /// Makes an axis of each name that a command line set and something reads, but that is no parameter.
    pub(super) fn sweep_own_names(&mut self, is_param: impl Fn(&str) -> bool) {
        let settings = self.derive.iter().chain(self.displays().flatten()).flat_map(|key| &key.values);
        let goals =
            self.targets.iter().flat_map(|target| [&target.goal].into_iter().chain(&target.condition));
        let texts = settings.chain(goals).chain(&self.measures).cloned().collect_vec();
        let own = self.set.extract_if(.., |setting| {
            let name = setting.name.text();
            !is_param(name)
                && self.given.iter().any(|given| given == name)
                && texts.iter().any(|text| reads(text, name))
        });
        self.sweep.splice(..0, own);
    }

    fn make_room(&mut self, setting: &Setting) -> Result<()> {
        let name = setting.name.text();
        if self.given.iter().any(|given| given == name) {
            let hint =
                format!("give it once; to try several values, list them as in `{}=1,3,5`", brief(name));
            return Err(Diagnostic::about(&setting.name, "is given twice").hint(hint).into());
        }
        self.given.push(name.into());
        self.set.retain(|other| other.name.text() != name);
        self.derive.retain(|other| other.name.text() != name);
        Ok(())
    }

    /// Puts these in place of its measures. One that it has named stays if they, a chart, a table or a goal use the name.
    pub fn ask_for(&mut self, measures: &[Span]) {
        let named = std::mem::take(&mut self.measures).into_iter();
        let named = named.filter_map(|measure| Some((split_name(&measure).1?, measure))).collect_vec();
        let defined = |asked: &Span| named.iter().find(|(name, _)| name.text() == asked.text().trim());
        self.measures =
            measures.iter().map(|asked| defined(asked).map_or(asked, |(_, it)| it).clone()).collect();

        let shown = self.displays().flatten().flat_map(|key| &key.values);
        let uses = shown.chain(self.targets.iter().map(|target| &target.goal)).cloned().collect_vec();
        for (name, measure) in &named {
            let is_asked = |asked: &Span| split_name(asked).1.is_some_and(|own| own.text() == name.text());
            if uses.iter().any(|text| text.text().contains(name.text()))
                && !self.measures.iter().any(is_asked)
            {
                self.measures.push(measure.clone());
            }
        }
    }

    /// The keys of each chart and each table.
    pub fn displays(&self) -> impl Iterator<Item = &Vec<Setting>> {
        self.charts.iter().chain(self.tables.iter().map(|table| &table.keys))
    }

    /// The base, then the other variants.
    pub fn sides(&self) -> impl Iterator<Item = &VariantDraft> {
        [&self.base].into_iter().chain(&self.variants)
    }

    /// A variant to add, which so far is the same as the base. It is numbered if the name is taken.
    pub fn like_base(&self, name: &str) -> VariantDraft {
        let is_free = |name: &String| name != BASE && !self.sides().any(|side| side.name.text() == name);
        let name = free_name(|number| format!("{name}{number}"), is_free);
        let named = VariantDraft::named(Span::typed("", name));
        VariantDraft { set: self.base.set.clone(), ..named }
    }

    /// Whether a variant has just the settings of the base.
    pub fn sets_as_base(&self, variant: &VariantDraft) -> bool {
        let [own, base] = [variant, &self.base].map(|side| {
            let words =
                side.set.iter().flat_map(|setting| [&setting.name].into_iter().chain(&setting.values));
            words.map(Span::text)
        });
        own.eq(base)
    }

    /// The files that it names, mistakes or none: what to watch.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut loader = self.loader();
        let variants = self.variants.iter().flat_map(|variant| [&variant.rule, &variant.with]).flatten();
        for reference in [&self.rule].into_iter().chain(variants) {
            // The loader remembers what it looked for, whether or not the rule is sound.
            let _ = loader.load(reference);
        }
        let cases = match &self.cases {
            Cases::File(path) => Some(self.folder.join(path.text())),
            Cases::Listed(_) => None,
        };
        let named = cases.into_iter().chain(self.style_paths(&PATH_KEYS));
        let all = self.path.iter().cloned().chain(loader.tried).chain(named);
        all.unique().collect()
    }

    pub fn loader(&self) -> Loader<'_> {
        Loader::new(&*self.files, &self.folder)
    }
}
