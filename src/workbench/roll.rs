//! One trial, told line by line.

use serde::Deserialize;
use serde_json::{Value, json};

use super::cell::{At, Picked, pick};
use super::files::Root;
use super::problem::problems;
use super::view::View;
use crate::error::Result;
use crate::questions::{Roll, Rolled, Which};
use crate::study::Runner;

#[derive(Deserialize)]
pub struct RollRequest {
    seed: u64,
    #[serde(default)]
    at: At,
}

pub fn roll(
    root: &Root,
    view: &View,
    RollRequest { seed, at }: &RollRequest,
    runner: &Runner,
) -> Result<Value> {
    let Picked { draft, cell, menus, .. } = pick(root, view, at, |_| true)?;
    let question = Roll { draft, seed: Some(*seed), cell: Which::Cell(cell) };
    let Rolled { scenario, cell, story } = question.answer(&runner.progress)?;
    Ok(json!({
        "cell": scenario.describe(cell),
        "menus": menus,
        "lines": story.lines,
        "omitted": story.omitted,
        "problems": problems(story.error.iter().flat_map(|error| &error.diagnostics), view),
    }))
}
