//! Checks a draft. All that can be checked without the grid comes first, so that one pass finds
//! as many mistakes as it can, and a scenario past a limit is refused before any cell is made.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::cases::CaseList;
use super::grid::Grid;
use super::measures::Measures;
use super::names::{LinkedFormula, Names};
use super::rules::{Assignment, Rules};
use super::stem::{check_stem, stem_from};
use super::{
    BASE, CheckedOptions, Draft, Key, MeasureId, OptionsDraft, Role, Scenario, Setting, Style, Variant,
    derive, sweep,
};
use crate::error::{Diagnostic, Result, brief};
use crate::lang::Value;
use crate::limits::{self, grouped};
use crate::mistakes::Mistakes;
use crate::source::Span;

/// What measures, goals, charts and tables are read against.
pub(super) struct Checker<'a> {
    pub draft: &'a Draft,
    pub rules: Rules,
    pub keys: Vec<Key>,
    pub names: Names<'a>,
    pub measures: Measures,
    pub mistakes: Mistakes,
}

/// For each axis, what each of its values sets.
type AxisAssignments = Vec<Vec<Vec<Assignment>>>;

impl Draft {
    /// Loads the rules and cases, and reports every mistake that it can find.
    pub fn check(&self, flags: &OptionsDraft) -> Result<Scenario> {
        let mut mistakes = self.mistakes.clone();
        mistakes.need(self.check_sizes())?;
        let options = mistakes.take(CheckedOptions::settle(flags, &self.options))?;
        mistakes.take(self.stem.as_deref().map_or(Ok(()), check_stem))?;
        let style = Style::check(self, &mut mistakes)?;
        let rules = Rules::load(self, &mut mistakes)?;
        let mut cases = CaseList::check(self, &rules, &mut mistakes)?;
        let mut draft = self.clone();
        let can_pick = !cases.names.is_empty() && rules.param("case").is_none();
        let picks = can_pick.then(|| draft.take("case")).flatten();
        mistakes.take(picks.as_ref().map_or(Ok(()), |picks| cases.pick(picks)))?;
        draft.sweep_own_names(|name| rules.param(name).is_some());
        let mut scenario = draft.check_against(rules, &cases, options, style, mistakes)?;
        scenario.draft.sweep.splice(..0, picks);
        Ok(scenario)
    }

    fn check_against(
        &self,
        rules: Rules,
        cases: &CaseList,
        options: Option<CheckedOptions>,
        style: Style,
        mut mistakes: Mistakes,
    ) -> Result<Scenario> {
        self.check_clashes(cases, &mut mistakes)?;
        let fixed = assignments(&self.set, &rules, None, &mut mistakes)?;
        let (mut keys, steps) = self.axes(&rules, cases, &mut mistakes)?;
        let doubts = fixed.iter().chain(steps.iter().flatten().flatten()).flat_map(Assignment::warnings);
        doubts.cloned().try_for_each(|warning| mistakes.add(warning))?;
        let mut names = Names::new(&rules, cases, &keys);
        let formulas = derive::check(&self.derive, &mut keys, &rules, &mut names, &mut mistakes)?;

        let measures = Measures::new(rules.each.len());
        let mut checker = Checker { draft: self, rules, keys, names, measures, mistakes };
        for text in &self.measures {
            if let Some(measure) = checker.measure(text)? {
                checker.measures.mark_named(measure);
            }
        }
        let goals: Vec<_> = self.targets.iter().map(|target| checker.goal(target)).try_collect()?;
        let first_column = checker.keys.len();
        let requests = checker.charts(&style)?;
        let table_requests = checker.tables(&style)?;
        let charted = checker.charted_columns(first_column);
        checker.check_unread()?;
        let columns = cases.entries(|name| checker.names.is_read(name));
        let Checker { rules, keys, mut measures, mut mistakes, .. } = checker;
        measures.add_usual(&rules.each);
        mistakes.take(check_volume(&steps, &rules, measures.all().len()))?;
        let Some(options) = options.filter(|_| !mistakes.any()) else {
            return Err(mistakes.all());
        };

        let mut grid = Grid::new(keys, &fixed, &steps, &rules, cases);
        grid.overridden = !self.given.is_empty();
        formulas.iter().try_for_each(|(key, formula)| grid.derive(*key, formula))?;
        (first_column..).zip(&charted).try_for_each(|(key, name)| grid.fill_column(key, name))?;
        grid.fill_inputs(&measures.inputs)?;
        let figures = measures.finish(&rules.of_variant);
        let (mut targets, mut charts, mut tables) = (Vec::new(), Vec::new(), Vec::new());
        for goal in goals.iter().flatten() {
            targets.extend(mistakes.take(goal.apply(&grid, &figures))?);
        }
        for request in requests {
            charts.extend(mistakes.take(request.with_cells(&grid, &rules, &figures))?);
        }
        for request in table_requests {
            tables.extend(mistakes.take(request.with_cells(&grid, &rules, &figures))?);
        }
        if mistakes.any() {
            return Err(mistakes.all());
        }
        let Grid { mut keys, cells, .. } = grid;
        // The first of several rules of equal standing is no title for them all.
        let is_a_choice = self.base.rule.is_some() && rules.each.len() > 1;
        Ok(Scenario {
            stem: self.stem.clone().unwrap_or_else(|| stem_from(&rules.each[0].name)),
            title: self.title.clone().or_else(|| is_a_choice.then(|| self.variant_names().join(", "))),
            notes: self.notes.clone(),
            options,
            variants: self.variants_of(rules, measures),
            column_keys: keys.split_off(first_column),
            keys,
            cells,
            columns,
            sheet: cases.sheet.clone(),
            measures: figures,
            targets,
            charts,
            tables,
            style,
            warnings: mistakes.warnings,
            draft: self.clone(),
        })
    }

    fn lists_variants(&self) -> bool {
        self.base.rule.is_some() || !self.variants.is_empty()
    }

    fn variant_names(&self) -> impl Iterator<Item = &str> {
        self.sides().map(|side| side.name.text())
    }

    fn variants_of(&self, rules: Rules, measures: Measures) -> Vec<Variant> {
        let each: Vec<_> = rules.each.into_iter().map(Arc::new).collect();
        let tallied = measures.hidden.iter().zip(&measures.joint);
        let hidden: Vec<Arc<[_]>> = tallied.map(|(own, joint)| [&own[..], joint].concat().into()).collect();
        let variant = |(name, rule): (&str, usize)| Variant {
            name: name.into(),
            rule: Arc::clone(&each[rule]),
            hidden: Arc::clone(&hidden[rule]),
            first_joint: measures.hidden[rule].len(),
            inputs: measures.inputs[rule].iter().map(|name| name.input.name.clone()).collect(),
        };
        self.variant_names().zip(rules.of_variant).map(variant).collect()
    }

    fn check_sizes(&self) -> Result<(), Diagnostic> {
        let keys = self.sweep.iter().chain(&self.derive).map(|setting| Some(&setting.name));
        let charts = self.charts.iter().map(|chart| chart.first().map(|setting| &setting.name));
        at_most(limits::SCENARIO_PARTS, "swept and derived names", keys)?;
        at_most(limits::SCENARIO_PARTS, "variants", self.variants.iter().map(|variant| Some(&variant.name)))?;
        at_most(limits::SCENARIO_PARTS, "measures", self.measures.iter().map(Some))?;
        at_most(limits::SCENARIO_PARTS, "targets", self.targets.iter().map(|target| Some(&target.goal)))?;
        let tables = self.tables.iter().map(|table| table.keys.first().map(|setting| &setting.name));
        at_most(limits::TABLES, "tables", tables)?;
        at_most(limits::PANELS, "charts", charts)
    }

    /// A swept or derived name has its value from there alone.
    fn check_clashes(&self, cases: &CaseList, mistakes: &mut Mistakes) -> Result<()> {
        let mut owners = IndexMap::new();
        for (name, used) in [("variant", self.lists_variants()), ("case", !cases.names.is_empty())] {
            owners.extend(used.then_some((name, "an axis")));
        }
        let swept = self.sweep.iter().map(|setting| (&setting.name, "swept"));
        let derived = self.derive.iter().map(|setting| (&setting.name, "derived"));
        let mut clash = |name: &str, at: &Span, first: &str, second: &str| {
            let message = format!("`{}` is {first}, so it cannot also be {second}", brief(name));
            mistakes.add(Diagnostic::error(message).at(at).hint("keep just one of the two"))
        };
        for (name, role) in swept.chain(derived) {
            if let Some(first) = owners.insert(name.text(), role) {
                clash(name.text(), name, first, role)?;
            }
        }
        let set = self.set.iter().chain(self.sides().flat_map(|side| &side.set));
        let set = set.map(|setting| (setting.name.text(), &setting.name));
        for (name, at) in set.chain(cases.set.iter().map(|(name, at)| (name.as_str(), at))) {
            if let Some(first) = owners.get(name).filter(|&&first| first != "an axis") {
                clash(name, at, first, "set here")?;
            }
        }
        Ok(())
    }

    /// An axis that has a mistake is given with no values.
    fn axes(
        &self,
        rules: &Rules,
        cases: &CaseList,
        mistakes: &mut Mistakes,
    ) -> Result<(Vec<Key>, AxisAssignments)> {
        let labelled = |name: &str, role: Role, labels: Vec<&str>| Key {
            values: labels.into_iter().map(|label| Value::Label(label.into())).collect(),
            ..Key::new(name, role, None)
        };
        let (mut keys, mut steps) = (Vec::new(), Vec::new());
        if self.lists_variants() {
            keys.push(labelled("variant", Role::Variant, self.variant_names().collect()));
            steps.push(self.variant_steps(rules, mistakes)?);
        }
        if !cases.names.is_empty() {
            keys.push(labelled(
                "case",
                Role::Case,
                cases.picked.iter().map(|&case| cases.names[case].text()).collect(),
            ));
            steps.push(cases.picked.iter().map(|&case| cases.assignments[case].clone()).collect());
        }
        let items = |axis: &Setting| mistakes.take(sweep::items(axis, rules.param(axis.name.text())));
        let items: Vec<_> = self.sweep.iter().map(items).try_collect()?;
        let fixed = keys.iter().map(|key| (key.name.as_str(), key.values.len() as u128, None));
        let swept = self.sweep.iter().zip(&items).filter_map(|(axis, items)| {
            let count = items.as_ref()?.iter().map(sweep::Item::count).sum();
            Some((axis.name.text(), count, Some(&axis.name)))
        });
        mistakes.need(check_cells(&fixed.chain(swept).collect::<Vec<_>>()))?;
        for (axis, items) in self.sweep.iter().zip(items) {
            let name = axis.name.text();
            let built = mistakes.take(items.map(|items| sweep::axis(name, &items, rules)).transpose())?;
            let (key, sets) =
                built.flatten().unwrap_or_else(|| (Key::new(name, Role::Swept, None), Vec::new()));
            keys.push(key);
            steps.push(sets);
        }
        Ok((keys, steps))
    }

    fn variant_steps(&self, rules: &Rules, mistakes: &mut Mistakes) -> Result<Vec<Vec<Assignment>>> {
        let mut steps = Vec::new();
        for (variant, &rule) in self.sides().zip(&rules.of_variant) {
            let name = variant.name.text().trim();
            if name.is_empty() || !steps.is_empty() && [BASE, self.base.name.text().trim()].contains(&name) {
                let taken = Diagnostic::error("a variant needs a name of its own").at(&variant.name);
                let name = if name.is_empty() { BASE } else { name };
                let hint =
                    format!("`{}` is the scenario itself, which each variant is compared with", brief(name));
                mistakes.add(taken.hint(hint))?;
            }
            steps.push(assignments(&variant.set, rules, Some(rule), mistakes)?);
        }
        Ok(steps)
    }
}

impl Checker<'_> {
    pub(super) fn measure(&mut self, text: &Span) -> Result<Option<MeasureId>> {
        self.measures.add(text, false, &self.rules.each, &mut self.names, &mut self.mistakes)
    }

    pub(super) fn condition(&mut self, text: Option<&Span>) -> Result<Option<LinkedFormula>> {
        let condition = text.map(|text| self.names.condition(text));
        let condition = self.mistakes.take(condition.transpose())?.flatten();
        let mut warnings = condition.iter().flat_map(|condition| &condition.formula.warnings);
        warnings.try_for_each(|warning| self.mistakes.add(warning.clone()))?;
        Ok(condition)
    }

    /// A name that is no parameter, and that nothing reads, is most likely a parameter mistyped.
    fn check_unread(&mut self) -> Result<()> {
        for Setting { name, .. } in self.draft.sweep.iter().chain(&self.draft.derive) {
            if self.rules.param(name.text()).is_none() && !self.names.is_read(name.text()) {
                let mistake = self.rules.unknown(name, None);
                self.mistakes.add(match self.draft.given.iter().any(|given| given == name.text()) {
                    true => mistake,
                    false => {
                        mistake.hint("a name of your own must be read by `[derive]`, a goal or a measure")
                    }
                })?;
            }
        }
        let remarks = self.names.cases.review(|name| self.names.is_read(name), &self.rules);
        remarks.into_iter().try_for_each(|remark| self.mistakes.add(remark))
    }
}

fn assignments(
    set: &[Setting],
    rules: &Rules,
    only: Option<usize>,
    mistakes: &mut Mistakes,
) -> Result<Vec<Assignment>> {
    let mut all = Vec::new();
    for setting in set {
        all.extend(mistakes.take(rules.read(setting, only))?.into_iter().flatten());
    }
    Ok(all)
}

fn at_most<'s>(
    limit: usize,
    what: &str,
    mut spans: impl Iterator<Item = Option<&'s Span>>,
) -> Result<(), Diagnostic> {
    let Some(first_over) = spans.nth(limit) else {
        return Ok(());
    };
    let mistake = Diagnostic::error(format!("this scenario has more than {limit} {what}, the limit"));
    Err(Diagnostic { span: first_over.cloned(), ..mistake.hint("split it into several scenarios") })
}

/// Each axis comes with its count of values, and its span.
fn check_cells(axes: &[(&str, u128, Option<&Span>)]) -> Result<(), Diagnostic> {
    let cells = axes.iter().try_fold(1, |cells: u128, axis| cells.checked_mul(axis.1));
    if cells.is_some_and(|cells| cells <= limits::CELLS as u128) {
        return Ok(());
    }
    let asked = cells.map_or("countless".into(), grouped);
    let message = format!("the sweep makes {asked} cells, and the limit is {}", grouped(limits::CELLS));
    let factors =
        axes.iter().map(|(name, count, _)| format!("{} of `{}`", grouped(count), brief(name))).join(" × ");
    let longest = axes.iter().filter(|axis| axis.2.is_some()).max_by_key(|axis| axis.1);
    let mistake = Diagnostic::error(message)
        .hint(format!("that is {factors}"))
        .hint("sweep fewer values, take steps as in `5..40:5`, or split the scenario");
    Err(Diagnostic { span: longest.and_then(|axis| axis.2.cloned()), ..mistake })
}

/// Each cell has a row for every measure, and a value for every parameter.
fn check_volume(steps: &AxisAssignments, rules: &Rules, measures: usize) -> Result<(), Diagnostic> {
    let cells: usize = steps.iter().map(Vec::len).product();
    for (each, what) in [(measures, "measures"), (rules.params().count(), "parameters")] {
        if cells.saturating_mul(each) > limits::ROWS_WRITTEN {
            let (cells, each, limit) = (grouped(cells), grouped(each), grouped(limits::ROWS_WRITTEN));
            let message =
                format!("{cells} cells of {each} {what} each make more than {limit} rows, the limit");
            return Err(Diagnostic::error(message).hint("sweep fewer values, or split the scenario"));
        }
    }
    Ok(())
}
