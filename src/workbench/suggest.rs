//! What is worth showing first: an output that varies, and a measure that has room to move.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use super::files::Root;
use super::view::View;
use crate::error::Result;
use crate::lang::{CheckedMeasure, Kind};
use crate::scenario::{Cases, Draft, EngineChoice, OptionsDraft};
use crate::study::Runner;

const TRIALS: u64 = 2_000;
/// An output whose commonest value has more of the trials than this has little to show.
const LOPSIDED: f64 = 0.95;

/// Judges by a few trials of the rule at its defaults. Best play may take long to find, so there the aim decides.
pub fn suggest(root: &Root, view: &View, runner: &Runner) -> Result<Value> {
    let edited = view.edited(root)?;
    let mut draft = Draft::new(edited.files, edited.rule);
    (draft.folder, draft.cases) = (edited.folder, Cases::Listed(Vec::new()));
    let effort = OptionsDraft {
        trials: Some(TRIALS),
        engine: Some(EngineChoice::Simulate),
        ..OptionsDraft::default()
    };
    let scenario = Arc::new(draft.check(&effort)?);
    let rule = scenario.rule();
    let study = (!rule.has_choices()).then(|| runner.run(Arc::clone(&scenario))).transpose()?;
    let is_notable = |&index: &usize| {
        let Some(study) = &study else {
            return rule.aim.as_ref().is_some_and(|aim| aim.span.text() == rule.outputs[index].name);
        };
        let tally = &study.outcomes[0].outputs[index];
        tally.entries.iter().any(|&(_, weight)| weight < tally.total() * LOPSIDED)
            && tally.entries.iter().all(|&(_, weight)| weight <= tally.total() * LOPSIDED)
    };
    let best = |kinds: [Kind; 3]| {
        let rank = |index: &usize| kinds.iter().position(|&kind| kind == rule.outputs[*index].kind);
        (0..rule.outputs.len()).min_by_key(|index| (!is_notable(index), rank(index)))
    };
    let measures =
        best([Kind::Truth, Kind::Number, Kind::Label]).map(|index| CheckedMeasure::usual(rule, index));
    Ok(json!({
        "measure": measures.iter().flatten().map(|measure| &measure.text).collect_vec().first(),
        "output": best([Kind::Number, Kind::Label, Kind::Truth]).map(|index| &rule.outputs[index].name),
    }))
}
