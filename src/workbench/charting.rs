//! The charts that a view asks for, as a scenario would.

use super::view::{View, measure_name, setting};
use crate::scenario::{Cases, Draft, Setting};

/// The name of the chart that the page asked for.
pub const ODDS: &str = "odds";
pub const WHOLE_OUTPUT: [&str; 4] = ["distribution", "at-least", "at-most", "stacked"];

pub fn value<'c>(chart: &'c [Setting], key: &str) -> Option<&'c str> {
    Some(chart.iter().find(|setting| setting.name.text() == key)?.values.first()?.text())
}

/// Whether it draws the scenario's first measure, for want of any other.
pub fn names_no_subject(chart: &[Setting]) -> bool {
    ["measure", "measures", "output", "outputs"].iter().all(|key| value(chart, key).is_none())
}

pub fn has_cases(draft: &Draft) -> bool {
    !matches!(&draft.cases, Cases::Listed(cases) if cases.is_empty())
}

/// The chart that was asked for and, where variants share its measure, their difference.
pub fn charts(view: &View, draft: &Draft, shared: bool) -> Vec<Vec<Setting>> {
    let cases = has_cases(draft).then_some("case");
    let mut axes: Vec<_> = draft.sweep.iter().map(|axis| axis.name.text()).chain(cases).collect();
    if cases.is_some() && view.kind == "bars" {
        axes.rotate_right(1);
    }
    let roles: &[_] = match &*view.kind {
        "heatmap" => &["x", "y"],
        "line" | "bars" => &["x", "series"],
        "stacked" => &["x"],
        _ => &["series"],
    };
    // Mechanics of equal standing share one panel where they can, and none is the base of the others.
    let mut compared = !draft.variants.is_empty();
    if compared && draft.base.rule.is_some() && axes.len() < roles.len() {
        axes.push("variant");
        compared = false;
    }
    let measure = measure_name(&view.measure);
    let subject = match WHOLE_OUTPUT.contains(&&*view.kind) {
        true => ("output", &*view.output),
        false => ("measure", &*measure),
    };
    let mut chart = vec![("name", ODDS), ("kind", &*view.kind), subject];
    chart.extend(roles.iter().copied().zip(axes.iter().copied()));
    match compared {
        true if matches!(&*view.kind, "stacked" | "bars") && axes.is_empty() => chart.push(("x", "variant")),
        true => chart.push(("facet", "variant")),
        false => chart.extend(axes.get(roles.len()).map(|&axis| ("facet", axis))),
    }
    let mut difference = vec![("name", "difference"), ("kind", "difference"), ("measure", &*measure)];
    let second = if ["line", "bars"].contains(&&*view.kind) { "series" } else { "y" };
    difference.extend(["x", second].into_iter().zip(axes.iter().copied()));

    // Two panels side by side need more room than one.
    if compared && view.width.is_empty() {
        for keys in [&mut chart, &mut difference] {
            keys.push(("width", "210mm"));
        }
    }
    let charts = [chart].into_iter().chain((compared && shared).then_some(difference));
    charts.map(|keys| keys.iter().map(|(key, value)| setting(key, &[value])).collect()).collect()
}
