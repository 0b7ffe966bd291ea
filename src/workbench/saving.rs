//! Saving a view as a scenario and a house rule, over nothing that the user has not seen.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::charting::value;
use super::files::{Root, Stamps, stamp};
use super::picking::{has_extends, picked};
use super::problem::problems;
use super::view::{SAVED, View, drop_foreign_fonts, setting};
use super::{cautions, own, salvage};
use crate::error::Result;
use crate::scenario::{Draft, OptionsDraft, Setting};

/// Two tabs must not both find a file unchanged, and then both write it.
static SAVING: Mutex<()> = Mutex::new(());

#[derive(Deserialize)]
pub struct SaveRequest {
    /// The files as the user last saw them. No other text is replaced.
    seen: Option<Stamps>,
    /// Whether charts may be lost and, without `seen`, whether any file may be replaced.
    #[serde(default)]
    overwrite: bool,
    /// Whether to save the rule's own file, as it stands, and nothing else.
    #[serde(default)]
    rule_only: bool,
}

/// One of the files to save.
struct Change {
    path: PathBuf,
    name: String,
    old: Option<String>,
    new: String,
}

impl Change {
    fn is_needed(&self) -> bool {
        self.old.as_ref().is_none_or(|old| old.trim_end() != self.new.trim_end())
    }
}

fn check(draft: &Draft) -> Result<()> {
    let mut draft = draft.clone();
    drop_foreign_fonts(&mut draft);
    draft.check(&OptionsDraft::default()).map(drop)
}

/// The rule's file and its text, if the view has one that the disk does not.
pub fn rule_of(view: &View, original: &Draft, edited: &Draft) -> Option<(String, String)> {
    let (before, text) = own::text(original).zip(view.more.text.as_ref())?;
    let is_new =
        own::is_file(&edited.rule) && (!own::is_file(&original.rule) || before.trim_end() != text.trim_end());
    is_new.then(|| (edited.rule.text().trim().into(), text.trim_end().replace("\r\n", "\n") + "\n"))
}

/// The house rule's file and the scenario's, each with its text; the scenario; and the charts that it loses.
type Whole = (Vec<(String, String)>, Draft, Vec<String>);

pub fn whole(root: &Root, view: &View, original: &Draft, edited: &Draft) -> Result<Whole> {
    // Text that is all comments is not played, but is saved as a house rule like any other.
    let house = match view.house.trim().is_empty() || has_extends(&view.house) {
        true => view.house.replace("\r\n", "\n"),
        false => view.extends("\n") + &view.house.replace("\r\n", "\n"),
    };
    let whole = View { house, ..view.clone() };
    let mut draft = if view.house_text().is_some() { view } else { &whole }.draft(root)?;
    if view.kind == SAVED {
        draft.charts.clear();
    } else {
        check(&draft)?;
    }
    let lost_charts = keep_charts(edited, &mut draft);
    check(&draft)?;
    let scenario = match &original.path {
        Some(path) => draft.rewrite(original, &root.read(path)?)?,
        None => draft.to_toml(),
    };
    let house =
        whole.house_text().map(|_| (view.house_file(root, edited), whole.house.trim_end().to_owned() + "\n"));
    Ok((house.into_iter().chain([(format!("{}.toml", view.name), scenario)]).collect(), draft, lost_charts))
}

/// Answers with the files that were `written`, the scenario last, or else with each that `exists` in the way.
pub fn save(
    root: &Root,
    view: &View,
    SaveRequest { seen, overwrite, rule_only }: &SaveRequest,
) -> Result<Value> {
    let _alone = SAVING.lock().unwrap_or_else(PoisonError::into_inner);
    let (original, edited) = (picked(root, &view.source)?, view.edited(root)?);
    let (rest, draft, lost_charts) = match rule_only {
        true => (Vec::new(), original.clone(), Vec::new()),
        false => whole(root, view, &original, &edited)?,
    };
    let mut changes = Vec::new();
    for (file, new) in rule_of(view, &original, &edited).into_iter().chain(rest) {
        let path = draft.folder.join(file);
        changes.push(Change { name: root.name_of(&path), old: root.replaced(&path)?, new, path });
    }

    let conflicts = changes.iter().filter_map(|change| {
        let old = change.old.as_ref()?;
        let loses_charts = !lost_charts.is_empty() && original.path.as_ref() == Some(&change.path);
        let allowed = seen.as_ref().map_or(*overwrite, |seen| {
            !change.is_needed()
                || seen.get(&change.name) == Some(&stamp(old)) && (*overwrite || !loses_charts)
        });
        (!allowed).then_some((change, old))
    });
    let conflicts = conflicts.collect_vec();
    let (outcome, files, warning): (_, Stamps, _) = if conflicts.is_empty() {
        let warning = cautions::words_to_check(root, view, &draft)?;
        let needed = changes.iter().filter(|change| change.is_needed());
        root.write(&needed.map(|change| (&*change.path, &*change.new)).collect_vec())?;
        let on_disk = |change: &Change| {
            let kept = change.old.as_ref().filter(|_| !change.is_needed());
            (change.name.clone(), stamp(kept.unwrap_or(&change.new)))
        };
        ("written", changes.iter().map(on_disk).collect(), warning)
    } else {
        ("exists", conflicts.iter().map(|(change, old)| (change.name.clone(), stamp(old))).collect(), None)
    };
    if seen.is_none() {
        return Ok(json!({ outcome: files.keys().collect_vec() }));
    }
    let conflicts = conflicts
        .iter()
        .map(|(change, old)| json!({ "name": change.name, "on_disk": old, "yours": change.new }));
    Ok(json!({
        outcome: files.keys().collect_vec(),
        // Each of those, as it is on disk.
        "files": files,
        "conflicts": conflicts.collect_vec(),
        "lost_charts": lost_charts,
        "problems": problems(&warning, view),
    }))
}

/// Puts the scenario's own charts before the view's, and names those that cannot be drawn any more.
fn keep_charts(original: &Draft, draft: &mut Draft) -> Vec<String> {
    let shown = std::mem::take(&mut draft.charts);
    // As the only measure listed, the view's would be taken up by the charts that name none.
    if original.measures.is_empty() && !original.charts.is_empty() {
        draft.measures.clear();
    }
    let fits = |charts: &[Vec<Setting>]| {
        let mut trial = draft.clone();
        trial.charts = charts.to_vec();
        check(&trial).is_ok()
    };
    let all_fit = fits(&original.charts);
    let (mut charts, lost): (Vec<_>, Vec<_>) =
        original.charts.iter().cloned().partition(|chart| all_fit || fits(std::slice::from_ref(chart)));
    for mut chart in shown {
        let keys = chart.iter().map(|setting| setting.name.text()).filter(|&key| key != "name");
        let is_drawn = |own: &Vec<Setting>| {
            value(own, "where").is_none() && keys.clone().all(|key| value(own, key) == value(&chart, key))
        };
        if charts.iter().any(is_drawn) {
            continue;
        }
        let stem = value(&chart, "name").unwrap_or_default().to_owned();
        let is_free = |name: &String| {
            !charts.iter().filter_map(|own| value(own, "name")).any(|taken| taken.eq_ignore_ascii_case(name))
        };
        let name =
            [stem.clone()].into_iter().chain((2..).map(|n: usize| format!("{stem}-{n}"))).find(is_free);
        chart.retain(|setting| setting.name.text() != "name");
        chart.insert(0, setting("name", name.as_slice()));
        charts.push(chart);
    }
    draft.charts = charts;
    lost.iter().map(|chart| salvage::name(chart)).collect()
}
