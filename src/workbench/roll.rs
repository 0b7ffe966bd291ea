//! One trial, told line by line.

use serde::Deserialize;
use serde_json::{Value, json};

use super::files::Root;
use super::problem::problems;
use super::salvage::salvaged;
use super::view::View;
use crate::error::Result;
use crate::questions::{self, Rolled, Which};
use crate::scenario::{Draft, VariantDraft};
use crate::study::Runner;

#[derive(Deserialize)]
pub struct RollRequest {
    seed: u64,
}

/// Plays the house rule, or else the original, in the middle of each axis.
pub fn roll(root: &Root, view: &View, RollRequest { seed }: &RollRequest, runner: &Runner) -> Result<Value> {
    let draft = view.played(root)?;
    let file = view.house_file(root, &view.edited(root)?);
    let is_edited = |variant: &VariantDraft| variant.rule.as_ref().is_some_and(|rule| rule.text() == file);
    let edited = view.house_text().and_then(|_| draft.variants.iter().position(is_edited));
    // `base` comes before the draft's variants.
    let variant = edited.map_or(0, |index| index + 1);
    let roll = |draft: &Draft| {
        questions::Roll { draft: draft.clone(), seed: Some(*seed), cell: Which::Middle(variant) }
            .answer(&runner.progress)
    };
    let (Rolled { scenario, cell, story }, _) = salvaged(view, draft, roll)?;
    Ok(json!({
        "cell": scenario.describe(cell),
        "lines": story.lines,
        "omitted": story.omitted,
        "problems": problems(story.error.iter().flat_map(|error| &error.diagnostics), view),
    }))
}
