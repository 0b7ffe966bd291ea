//! A study in words and small tables: how it was run, what was set, and how its targets fared.

use indexmap::IndexMap;
use itertools::Itertools;

use super::Listing;
use super::figures::{self, Rounding, words};
use super::record::values_taken;
use crate::balance::{Check, Verdict};
use crate::lang::{Kind, Param, Statistic, Value};
use crate::limits::grouped;
use crate::scenario::{Relation, Role, Scenario};
use crate::stats::{Change, Estimate};
use crate::study::Study;

/// A longer list of values is told by its ends.
const MOST_VALUES: usize = 12;
/// The checks of targets that are listed one by one.
const MOST_CHECKS: usize = 120;

/// The small print for figures with a share in brackets.
pub const SHARES: &str = "In brackets: the share of trials that a figure covers.";

/// How the figures were found: `Simulated: 1,000,000 trials a cell, seed 7`.
pub fn method(study: &Study) -> String {
    let cells = study.outcomes.len();
    let played: Vec<_> = (0..cells).filter_map(|cell| study.trials(cell)).collect();
    let Some((&fewest, &most)) = played.iter().minmax().into_option() else {
        return "Exact odds".into();
    };
    let each = if played.len() > 1 { " a cell" } else { "" };
    let effort = format!("{}{each}, seed {}", figures::trials(fewest, most), study.scenario.options.seed);
    match cells - played.len() {
        0 => format!("Simulated: {effort}"),
        solved => format!(
            "Exact in {} of {} cells, and simulated in the rest: {effort}",
            grouped(solved),
            grouped(cells)
        ),
    }
}

/// The figure before and after, each with any share of trials in brackets, and the difference.
pub fn before_and_after(moved: &Change, statistic: Statistic) -> [String; 3] {
    let rounding = Rounding::of(statistic, [&moved.before, &moved.after]);
    let side = |estimate| rounding.show(estimate) + &figures::bracketed_share(estimate);
    [side(&moved.before), side(&moved.after), figures::change_with_error(&moved.difference, statistic)]
}

/// Values as they are said: `4 to 8`, `5 to 40 in steps of 5`, `none, interest, specialty`.
pub fn values(values: &[Value]) -> String {
    let numbers: Vec<_> = values.iter().filter_map(Value::number).map(i64::from).collect();
    let step = numbers.windows(2).map(|pair| pair[1] - pair[0]).all_equal_value().ok();
    let ends = |first, last| format!("{} to {}", words::value(first), words::value(last));
    match (values, step) {
        ([first, _, .., last], Some(1)) => ends(first, last),
        ([first, _, _, .., last], Some(step @ 2..)) => {
            format!("{} in steps of {step}", ends(first, last))
        }
        _ if values.len() <= MOST_VALUES => values.iter().map(words::value).join(", "),
        _ => {
            let first = values[..MOST_VALUES - 2].iter().map(words::value).join(", ");
            format!("{first} and {} more", grouped(values.len() + 2 - MOST_VALUES))
        }
    }
}

/// A cell's value on each axis: `presence 8, aspect 11`.
fn describe_cell(scenario: &Scenario, cell: usize) -> String {
    let mut axes = (scenario.axes().iter().enumerate()).map(|(key, axis)| {
        let value = scenario.value(cell, key);
        match axis.role {
            Role::Variant | Role::Case => value.to_string(),
            _ => words::setting(&axis.name, value),
        }
    });
    axes.join(", ")
}

/// A figure, with the share of trials that it covers if that is not all.
pub fn covered(estimate: &Estimate, rounding: Rounding) -> String {
    match figures::share(estimate.share).filter(|_| estimate.value.is_some()) {
        Some(share) => format!("{} (in {share} of trials)", rounding.show(estimate)),
        None => rounding.show(estimate),
    }
}

/// What a check asks for, as `3` or `at least 60%`, unless its goal says so in figures.
pub fn wanted(scenario: &Scenario, check: &Check) -> Option<String> {
    let target = &scenario.targets[check.target];
    let measure = &scenario.measures[target.measure];
    let given = |value| Rounding::of(measure.statistic, [&check.estimate]).given(value);
    let (low, high) = (check.bounds.low, check.bounds.high);
    target.has_worked_bounds.then(|| match target.relation {
        Relation::Equal => given(low),
        Relation::AtLeast => format!("at least {}", given(low)),
        Relation::AtMost => format!("at most {}", given(high)),
        Relation::Within | Relation::Maximize | Relation::Minimize => {
            format!("{} to {}", given(low), given(high))
        }
    })
}

/// How each target fared, then its checks from the worst down.
pub fn verdicts(scenario: &Scenario, checks: &[Check]) -> [Listing; 2] {
    let columns = [("Goal", false), ("Where", false), ("Met", true), ("Unsure", true), ("Missed", true)];
    let mut totals = Listing::new("", &columns);
    let counts = checks.iter().counts_by(|check| (check.target, check.verdict));
    for (index, target) in scenario.targets.iter().enumerate() {
        let count = |verdict| counts.get(&(index, verdict)).copied().unwrap_or(0);
        let mut row = vec![target.text.clone(), target.condition.clone().unwrap_or_default()];
        row.extend([Verdict::Met, Verdict::Unsure, Verdict::Missed].map(|verdict| grouped(count(verdict))));
        totals.flagged.extend((count(Verdict::Missed) > 0).then_some(index));
        totals.rows.push(row);
    }
    if checks.iter().any(|check| check.verdict == Verdict::Unsure) {
        totals.note =
            "Unsure: the figure's 95% interval straddles the goal's bound. More trials may settle it.".into();
    }

    let columns = [
        ("Goal", false),
        ("At", false),
        ("Wanted", true),
        ("Figure", true),
        ("95% interval", true),
        ("Verdict", false),
    ];
    let mut each = Listing::new("Cell by cell", &columns);
    each.labels += usize::from(!scenario.axes().is_empty());
    let worst_first = checks.iter().sorted_by_key(|check| std::cmp::Reverse(check.verdict));
    for (row, check) in worst_first.take(MOST_CHECKS).enumerate() {
        let target = &scenario.targets[check.target];
        let rounding = Rounding::of(scenario.measures[target.measure].statistic, [&check.estimate]);
        each.flagged.extend((check.verdict == Verdict::Missed).then_some(row));
        each.rows.push(vec![
            target.text.clone(),
            describe_cell(scenario, check.cell),
            wanted(scenario, check).unwrap_or_default(),
            covered(&check.estimate, rounding),
            figures::interval(&check.estimate, rounding).unwrap_or_default(),
            [check.verdict.name()].into_iter().chain(check.way_missed()).join(": "),
        ]);
    }
    if checks.len() > MOST_CHECKS {
        each.note =
            format!("The worst {MOST_CHECKS} of {} checks. All are in targets.csv.", grouped(checks.len()));
    }
    [totals.compact(), each.compact()]
}

fn taken(scenario: &Scenario, variant: usize, param: usize) -> Vec<Value> {
    let mut values = values_taken(scenario, variant, param);
    if matches!(values.first(), Some(Value::Number(_))) {
        values.sort();
    }
    values
}

/// Every parameter of the rule of `base`, then those that only variants have.
pub fn parameters(scenario: &Scenario) -> Listing {
    // Variants that agree on a parameter share its row.
    let mut owners: IndexMap<[String; 4], Vec<&str>> = IndexMap::new();
    for (variant, index, param) in introduced(scenario) {
        let taken = taken(scenario, variant, index);
        let changed = taken != [param.default.clone()];
        let row = [
            param.name.clone(),
            values(&taken),
            if changed { words::value(&param.default) } else { String::new() },
            param.description.clone().unwrap_or_default(),
        ];
        owners.entry(row).or_default().extend((variant > 0).then_some(&*scenario.variants[variant].name));
    }
    let rows = owners.into_iter().map(|(row, owners)| row.into_iter().chain([owners.join(", ")]).collect());
    let columns = ["Parameter", "Value", "Default", "Meaning", "Only in"].map(|header| (header, false));
    Listing { rows: rows.collect(), ..Listing::new("", &columns) }.compact()
}

/// The parameters of `base`, then each variant's that `base` lacks: its variant, and its index in that rule.
pub fn introduced(scenario: &Scenario) -> impl Iterator<Item = (usize, usize, &Param)> {
    let all = scenario.variants.iter().enumerate().flat_map(|(variant, owner)| {
        owner.rule.params.iter().enumerate().map(move |(index, param)| (variant, index, param))
    });
    all.filter(|&(variant, _, param)| variant == 0 || scenario.setting(0, &param.name).is_none())
}

/// The parameters that differ from case to case, then the other columns that are read. It has no
/// rows if there are none.
pub fn cases(scenario: &Scenario) -> Listing {
    let Some(axis) = scenario.keys.iter().position(|key| key.role == Role::Case) else {
        return Listing::default();
    };
    let cells = || (0..scenario.keys[axis].values.len()).map(|case| scenario.along(0, axis, case));
    let each = scenario.cells.len() / scenario.variants.len();
    let setting = |cell: usize, &(variant, index, _): &(usize, usize, &Param)| {
        &scenario.cells[variant * each + cell].settings[index]
    };
    let differs = |param: &(usize, usize, &Param)| {
        scenario.key(&param.2.name).is_none() && !cells().map(|cell| setting(cell, param)).all_equal()
    };
    let params: Vec<_> = introduced(scenario).filter(differs).unique_by(|(.., param)| &param.name).collect();
    let row = |(case, cell): (usize, usize)| {
        let values = params.iter().map(|param| setting(cell, param));
        let values = [scenario.value(cell, axis)].into_iter().chain(values);
        let entries = scenario.columns.iter().map(|(_, entries)| entries[case].clone());
        values.map(words::value).chain(entries).collect()
    };
    let own = params.iter().map(|(.., param)| (&*param.name, param.kind == Kind::Number));
    let is_figure = |entry: &String| !entry.contains(char::is_alphabetic);
    let read = scenario.columns.iter().map(|(name, entries)| (name.as_str(), entries.iter().all(is_figure)));
    let columns: Vec<_> = [("Case", false)].into_iter().chain(own).chain(read).collect();
    Listing {
        rows: cells().enumerate().filter(|_| columns.len() > 1).map(row).collect(),
        ..Listing::new("Cases", &columns)
    }
}

/// What sets a variant apart from `base`: `the rule capped, with naturals = true`.
pub fn variant(scenario: &Scenario, variant: usize) -> String {
    let (base, rule) = (scenario.rule(), &scenario.variants[variant].rule);
    let differing = rule.params.iter().enumerate().filter_map(|(index, param)| {
        let own = taken(scenario, variant, index);
        let same = base.find_param(&param.name).is_ok_and(|index| taken(scenario, 0, index) == own);
        (!same).then(|| format!("{} = {}", param.name, values(&own)))
    });
    let differing: Vec<_> = differing.collect();
    let name = &scenario.variants[variant].name;
    match differing.is_empty() {
        true => format!("{name}: the rule {}", rule.name),
        false => format!("{name}: the rule {}, with {}", rule.name, differing.join("; ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_told_as_ranges_only_when_evenly_spaced() {
        let told = |numbers: &[i32]| values(&numbers.iter().copied().map(Value::Number).collect_vec());
        assert_eq!(told(&[4, 5, 6, 7, 8]), "4 to 8");
        assert_eq!(told(&[5, 10, 15, 20]), "5 to 20 in steps of 5");
        assert_eq!(told(&[-2, 0, 2]), "−2, 0, 2");
        assert_eq!(told(&[1, 2, 4, 5]), "1, 2, 4, 5");
        assert_eq!(told(&[3, 2, 1]), "3, 2, 1");
    }
}
