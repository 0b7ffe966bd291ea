//! The small print: what was held fixed, and how far the figures can be trusted.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::{Request, grouped_by};
use crate::lang::{Param, Rule, Statistic, Value};
use crate::limits::grouped;
use crate::report::figures::{self, words};
use crate::report::strategy;
use crate::scenario::{self, Role, Scenario, stem_of};
use crate::source::Source;
use crate::stats::Estimate;

/// Of more fixed settings than this, those left at their defaults go unsaid.
const FEW_SETTINGS: usize = 5;

/// Of more cases left out than this, only the count is given.
const FEW_CASES: usize = 4;

/// A user's caption, with a full stop if it lacks one, since more follows it.
pub fn with_full_stop(text: String) -> String {
    let text = text.trim();
    let open = text.ends_with(|last: char| last.is_alphanumeric() || last == '%');
    format!("{text}{}", if open { "." } else { "" })
}

/// `Open the vault. Skill 3; alarm: silent; locks = skill + 2.` It also says if best play is assumed.
pub(super) fn settings(scenario: &Scenario, request: &Request, cells: &[usize]) -> Option<String> {
    // A difference rests on the cells of `base` too, and a setting is fixed only if they share it.
    let difference = request.asked.kind == crate::scenario::ChartKind::Difference;
    let bases = cells.iter().filter(|_| difference).map(|&cell| scenario.along(cell, 0, 0));
    let all: Vec<usize> = cells.iter().copied().chain(bases).collect();
    let told = |name: &str| {
        scenario.key(name).is_some_and(|key| request.shows(key) || request.asked.split.contains(&key))
    };

    let rules: Vec<_> = all.iter().map(|&cell| scenario.cells[cell].variant).unique().sorted().collect();
    let rules = || rules.iter().map(|&variant| &scenario.variants[variant].rule);
    let params = rules().flat_map(|rule| &rule.params).unique_by(|param| &param.name);
    let fixed =
        |name: &str| all.iter().filter_map(|&cell| scenario.setting(cell, name)).all_equal_value().ok();
    let mut held: Vec<(&Param, Value)> = (params.filter(|param| !told(&param.name)))
        .filter_map(|param| Some((param, fixed(&param.name)?)))
        .collect();
    let is_chosen = |(param, value): &(&Param, Value)| {
        let is_set = scenario.draft.set.iter().any(|set| set.name.text() == param.name);
        *value != param.default || is_set || scenario.key(&param.name).is_some()
    };
    let is_off = |value: &Value| {
        matches!(value, Value::Number(0) | Value::Truth(false)) || value.to_string() == "none"
    };
    held.retain(|setting| is_chosen(setting) || !is_off(&setting.1));
    let count = held.len();
    if count > FEW_SETTINGS {
        held.retain(is_chosen);
    }
    // What was changed matters most.
    held.sort_by_key(|(param, value)| *value == param.default);
    let mut parts: Vec<_> = held.iter().map(|(param, value)| words::setting(&param.name, value)).collect();

    for (id, key) in scenario.keys.iter().enumerate() {
        let value = cells.iter().map(|&cell| scenario.value(cell, id)).all_equal_value().ok();
        let formula = scenario.draft.derive.iter().find(|derived| derived.name.text() == key.name);
        match (key.role, value, formula.and_then(|formula| formula.values.first())) {
            (Role::Derived, None, Some(formula)) => {
                parts.push(format!("{} = {}", words::name(&key.name), words::formula(formula.text())));
            }
            (Role::Swept, Some(value), _) if !told(&key.name) && fixed(&key.name).is_none() => {
                parts.push(words::setting(&key.name, value));
            }
            _ => {}
        }
    }
    if held.len() < count {
        parts.push(if parts.is_empty() { "default settings" } else { "the rest at their defaults" }.into());
    }

    // A house rule goes by the rule that it changes. Rules that stand side by side are all named.
    let first = rules().next()?;
    let extends_first = |rule: &Rule| {
        rule.sources.iter().any(|source| first.sources.last().is_some_and(|own| own.text == source.text))
    };
    let is_own = |rule: &&Arc<Rule>| {
        !extends_first(rule) || scenario.base() != crate::scenario::BASE && changed_by(rule).is_none()
    };
    let names = [first].into_iter().chain(rules().filter(is_own)).map(|rule| match changed_by(rule) {
        Some(changed) => format!("{changed}, with a house rule"),
        None => crate::error::brief(rule.title.as_ref().unwrap_or(&rule.name)),
    });
    let name = words::list(&names.unique().collect_vec());
    let held = (!parts.is_empty()).then(|| words::capital(&parts.join("; ")) + ".");
    let best_play = strategy::assumed(scenario).filter(|_| rules().any(|rule| rule.has_choices()));
    Some([with_full_stop(name)].into_iter().chain(held).chain(best_play).join(" "))
}

/// The rule that this one changes, if this one has no name but its own text.
fn changed_by(rule: &Rule) -> Option<String> {
    let is_typed = |own: &Source| rule.title.is_none() && rule.name.starts_with(own.text.trim());
    let (changed, _) = rule.sources.iter().tuple_windows().find(|(_, own)| is_typed(own))?;
    Some(stem_of(Path::new(changed.file_name())))
}

/// `Each figure is the plain mean over 3 to 40 cases.`
pub(super) fn averaged(scenario: &Scenario, request: &Request, cells: &[usize]) -> Option<String> {
    let axes = request.asked.average.iter().map(|&key| scenario.key_at(key)).collect_vec();
    axes.first()?;
    let spots = grouped_by(scenario, cells, &request.asked.shown().collect_vec());
    let (fewest, most) = spots.iter().map(Vec::len).minmax().into_option()?;
    let names = axes.iter().map(|axis| words::name(&axis.name)).collect_vec();
    let (count, s) =
        ([grouped(fewest), grouped(most)].iter().dedup().join(" to "), if most == 1 { "" } else { "s" });
    let what = match axes[..] {
        [axis] if axis.role == Role::Swept => format!("value{s} of {}", names[0]),
        [_] => format!("{}{s}", names[0]),
        _ => format!("combination{s} of {}", words::list(&names)),
    };
    Some(format!("Each figure is the plain mean over {count} {what}."))
}

/// `Left out, with no cost: Fist and Bite.`
pub fn blanks(scenario: &Scenario, asked: &scenario::Chart) -> Option<String> {
    let cases = match asked.blanks.len() {
        0 => return None,
        1..=FEW_CASES => {
            words::list(&asked.blanks.iter().map(|name| crate::error::brief(name)).collect_vec())
        }
        count => format!("{} cases", grouped(count)),
    };
    Some(format!("Left out, with no {}: {cases}.", words::name(&scenario.key_at(asked.bottom()?).name)))
}

/// `From 1,000,000 trials a setting; largest error ±0.1 points at 95% confidence.`
pub fn basis<'e>(
    figures: impl Iterator<Item = &'e Estimate>,
    statistic: Statistic,
    cells: usize,
) -> Option<String> {
    let (exact, simulated): (Vec<&Estimate>, Vec<&Estimate>) = figures.partition(|figure| figure.is_exact());
    let Some((fewest, most)) = simulated.iter().filter_map(|figure| figure.trials).minmax().into_option()
    else {
        return (!exact.is_empty()).then(|| "All figures are exact.".into());
    };
    let trials = [grouped(fewest), grouped(most)].iter().dedup().join(" to ");
    let unit = match (most, cells) {
        (1, 1) => "trial",
        (1, _) => "trial a setting",
        (_, 1) => "trials",
        _ => "trials a setting",
    };
    let mut text = match exact.is_empty() {
        true => format!("From {trials} {unit}"),
        false => format!("Some figures are exact, and the rest from {trials} {unit}"),
    };
    let size = |figure: &Estimate| figure.error().unwrap_or(-1.0);
    let worst = simulated.iter().max_by(|a, b| size(a).total_cmp(&size(b)))?;
    if let Some(error) = figures::error(worst, statistic) {
        text += &format!("; largest error {error} at 95% confidence");
    }
    if simulated.iter().any(|figure| figure.value.is_some() && figure.interval.is_none()) {
        text += "; some figures rest on too few trials to give an error";
    }
    Some(text + ".")
}

/// `57% to 98%`, unless every share is the whole.
pub fn shares(shares: impl Iterator<Item = f64>) -> Option<String> {
    let (least, most) = shares.minmax().into_option()?;
    let ends = [figures::share(least)?, figures::share(most).unwrap_or("100%".into())];
    Some(ends.iter().dedup().join(" to "))
}

pub fn covered(each: impl Iterator<Item = f64>) -> Option<String> {
    Some(format!("The figures cover {} of trials.", shares(each)?))
}

/// For each output that some trials do not record, its name and its [`shares`].
pub fn recorded(outputs: Vec<(&str, String)>) -> Option<String> {
    let each =
        outputs.iter().map(|(name, share)| format!("{share} record {}", words::name(name))).collect_vec();
    (!each.is_empty()).then(|| format!("Chances are out of all trials, of which {}.", words::list(&each)))
}

pub fn trimmed(ends: (Option<i32>, Option<i32>)) -> Option<String> {
    let side = |word: &str, end: Option<i32>| Some(format!("{word} {}", figures::number(end?.into(), 0)));
    Some(match (side("below", ends.0), side("above", ends.1)) {
        (Some(low), Some(high)) => {
            format!("The tails {low} and {high}, each under 0.1%, are trimmed.")
        }
        (low, high) => format!("The tail {}, under 0.1%, is trimmed.", low.or(high)?),
    })
}
