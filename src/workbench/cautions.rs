//! Where a view's settings make something else on the page untrue.

use itertools::Itertools;

use super::files::Root;
use super::opening::{Opened, open};
use super::picking::picked;
use super::view::{View, displays_mut};
use crate::error::{Diagnostic, Result, brief};
use crate::scenario::{Draft, Scenario, Setting};
use crate::source::Span;

/// Whether this key of a chart or table holds the author's words, which may state any setting.
fn is_wording(key: &Setting) -> bool {
    ["title", "caption", "x_label", "y_label"].contains(&key.name.text())
        && key.values.iter().any(|value| !value.text().trim().is_empty())
}

/// Whether the view has other settings, rules or cases than the file that it came from.
fn departs(root: &Root, view: &View, draft: &Draft) -> Result<bool> {
    let Opened { view: saved, more, .. } = open(root, &view.source)?;
    let settings = |draft: &Draft| {
        let values = |setting: &Setting| setting.values.iter().map(|value| value.text()).join(",");
        let all = draft.set.iter().chain(&draft.sweep);
        all.map(|setting| (setting.name.text().to_owned(), values(setting))).sorted().collect_vec()
    };
    let edited = view.house_text().is_some() && view.house.trim() != saved.house.trim();
    let rewritten =
        view.more.text.as_ref().zip(more.text).is_some_and(|(own, saved)| own.trim() != saved.trim());
    let recast = view.more.sheet.is_some() && view.more.sheet != more.sheet;
    Ok(edited || rewritten || recast || settings(draft) != settings(&picked(root, &view.source)?))
}

/// Takes out what the author wrote of other settings, and warns if a chart loses any words by it.
pub fn drop_outdated_words(root: &Root, view: &View, draft: &mut Draft) -> Result<Option<Diagnostic>> {
    if draft.path.is_none() || !departs(root, view, draft)? {
        return Ok(None);
    }
    // Words that were typed on the page are about what is on it.
    let saved = picked(root, &view.source)?;
    let is_old = |key: &Setting| {
        let is_same = |old: &Setting| old.values.iter().map(Span::text).eq(key.values.iter().map(Span::text));
        is_wording(key) && saved.displays().flatten().any(is_same)
    };
    let worded = draft.displays().flatten().any(is_old);
    (draft.title, draft.notes) = (None, None);
    displays_mut(draft).for_each(|keys| keys.retain(|key| !is_old(key)));
    Ok(worded.then(|| {
        Diagnostic::warning(
            "the scenario's own titles are left off, since they were written for other settings",
        )
        .hint("undo your changes, or press Start over, to have them back")
    }))
}

/// Saving keeps the author's words, so it asks for them to be checked.
pub fn words_to_check(root: &Root, view: &View, draft: &Draft) -> Result<Option<Diagnostic>> {
    let of_charts = draft.displays().flatten().filter(|key| is_wording(key)).flat_map(|key| &key.values);
    let own = draft.title.iter().chain(&draft.notes).map(String::as_str);
    let words = of_charts.map(|value| value.text()).chain(own).unique();
    let hints = words.map(|words| format!("“{}”", brief(words)).into()).collect_vec();
    let message = "the settings have changed, so check in the file that these words still hold";
    let needed = !hints.is_empty() && draft.path.is_some() && departs(root, view, draft)?;
    Ok(needed.then(|| Diagnostic { hints, ..Diagnostic::warning(message) }))
}

/// A setting goes to every variant, and so beats a default that a variant's rule overrides.
/// Names stand between two of `mark`.
pub fn overruled_defaults(scenario: &Scenario, mark: &str) -> Vec<Diagnostic> {
    let set = scenario.draft.set.iter().map(|setting| (setting, "set", "Reset, or else Use default,"));
    let swept = scenario.draft.sweep.iter().map(|setting| (setting, "swept", "Sweep"));
    let pairs =
        set.chain(swept).cartesian_product(scenario.variants[1..].iter().zip(&scenario.draft.variants));
    let overruled = pairs.filter_map(|((setting, how, button), (variant, written))| {
        let name = setting.name.text();
        let [original, own] = [scenario.rule(), &variant.rule]
            .map(|rule| rule.params.iter().find(|param| param.name == name).map(|param| &param.default));
        let (original, own) = original.zip(own)?;
        let has_own_setting = written.set.iter().any(|setting| setting.name.text() == name);
        (own != original && !has_own_setting).then(|| {
            let [name, variant] = [name, &variant.name].map(|name| format!("{mark}{name}{mark}"));
            let message =
                format!("{name} is {how} for every rule, so its default of {own} in {variant} has no effect");
            Diagnostic::warning(message)
                .hint(format!("press {button} beside it to give each rule its own default"))
        })
    });
    overruled.collect()
}
