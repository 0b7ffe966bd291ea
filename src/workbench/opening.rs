//! From a rule or scenario on disk to the view that it opens with.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;

use super::charting::{ODDS, value};
use super::files::{Root, Stamps, stamp};
use super::own;
use super::picking::{House, NEW, first_line, has_extends, house_of, picked};
use super::sheets::SheetView;
use super::tables::TableView;
use super::view::{More, OWN_STYLE, SAVED, View, keys_of, measure_name};
use crate::error::Result;
use crate::scenario::{Draft, EngineChoice, check_stem, stem_from};

/// Few enough for a slider to stay live where the odds cannot be solved.
const QUICK_TRIALS: u64 = 100_000;
/// For each bundled rule that takes seconds to solve at its defaults, the settings that it opens with.
const STARTS: &str = include_str!("starts.json");

#[derive(Serialize)]
pub struct Opened {
    #[serde(flatten)]
    pub view: View,
    /// Apart from the rest, so that a view has these only if it asks to.
    pub more: More,
    /// The file that holds the rule's own text, if one does.
    rule_file: Option<String>,
    /// The scenario, its rule and its house rule, which are the files that Save may change.
    files: Stamps,
}

/// Nothing is checked yet, so that a house rule with a mistake can be mended in the editor.
pub fn open(root: &Root, source: &str) -> Result<Opened> {
    // Stamped before it is read, so that a change in between shows as a change.
    let mut files = root.stamps(source.ends_with(".toml").then(|| root.find(source)).transpose()?);
    let draft = picked(root, source)?;
    let stem = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
    let mut style = keys_of(&draft.style);
    let [theme, width] = OWN_STYLE.map(|key| style.shift_remove(key).unwrap_or_default().join(","));
    let text = own::text(&draft);
    let rule_file =
        own::is_file(&draft.rule).then(|| root.name_of(&draft.folder.join(draft.rule.text().trim())));
    files.extend(rule_file.clone().zip(text.as_ref().map(stamp)));
    let more = More {
        text,
        measures: Some(draft.measures.iter().map(|measure| measure.text().into()).collect()),
        sheet: Some(SheetView::of(&draft)),
        style: Some(style),
        tables: Some(draft.tables.iter().map(TableView::of).collect()),
    };
    let mut view = View {
        source: source.into(),
        name: format!("my-{}", if source == NEW { "dice".into() } else { stem_from(&stem) }),
        set: keys_of(&draft.set).into_iter().map(|(name, values)| (name, values.join(","))).collect(),
        sweep: keys_of(&draft.sweep),
        measure: first_measure(&draft).into(),
        kind: "distribution".into(),
        engine: EngineChoice::Auto.name().into(),
        trials: QUICK_TRIALS.to_string(),
        theme,
        width,
        base: if own::is_typed(&draft.rule) { "" } else { draft.rule.text() }.into(),
        ..View::default()
    };
    let mut starts: IndexMap<String, IndexMap<String, String>> =
        serde_json::from_str(STARTS).expect("it is built in");
    view.set.extend(starts.swap_remove(source).into_iter().flatten());
    if draft.path.is_some() {
        if let Some(House { file, text, .. }) = house_of(root, &draft) {
            let rest = text
                .strip_prefix(&view.extends("\n"))
                .filter(|rest| first_line(rest).is_some() && !has_extends(rest));
            view.house = rest.unwrap_or(&text).into();
            files.insert(root.name_of(&draft.folder.join(file)), stamp(&text));
        }
        if check_stem(&stem).is_ok() {
            view.name = stem.into();
        }
        view.kind = SAVED.into();
        view.engine = draft.options.engine.unwrap_or(EngineChoice::Simulate).name().into();
        view.trials = draft.options.trials.map_or_else(String::new, |trials| trials.to_string());
    }
    Ok(Opened { view, more, rule_file, files })
}

/// That of the chart which Save added last, or else the first that is listed.
fn first_measure(draft: &Draft) -> &str {
    let is_ours = |name: &str| {
        name.strip_prefix(ODDS).is_some_and(|rest| rest.is_empty() || rest.parse::<i32>().is_ok())
    };
    let added = draft.charts.iter().rfind(|chart| value(chart, "name").is_some_and(is_ours));
    let drawn = added.and_then(|chart| value(chart, "measure"));
    let mut listed = draft.measures.iter().map(|measure| measure.text().trim());
    match drawn {
        Some(drawn) => listed.find(|measure| measure_name(measure) == drawn).unwrap_or(drawn),
        None => listed.next().unwrap_or_default(),
    }
}
