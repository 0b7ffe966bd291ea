//! The best play in one cell of a view, to show and to download.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::cautions;
use super::cell::{At, Picked, pick};
use super::files::Root;
use super::problem::problems;
use super::results::{attachment, shortened};
use super::view::View;
use crate::error::Result;
use crate::lang::Rule;
use crate::questions::{Advised, Strategy, Which};
use crate::report;
use crate::scenario::OptionsDraft;
use crate::study::Runner;

#[derive(Deserialize)]
pub struct StrategyRequest {
    #[serde(default)]
    at: At,
    /// Asks for a file in place of the listings. There is only CSV.
    format: Option<String>,
}

/// The answer has no `lead` if no rule of the view has choices.
pub fn strategy(root: &Root, view: &View, asked: &StrategyRequest, runner: &Runner) -> Result<Value> {
    let Picked { draft, scenario, cell, menus } = pick(root, view, &asked.at, Rule::has_choices)?;
    if !scenario.rule_of(cell).has_choices() {
        return Ok(json!({ "menus": [], "listings": [], "problems": [] }));
    }
    let question = Strategy { draft, cell: Which::Cell(cell) };
    let Advised { told, warnings, .. } = question.answer(&OptionsDraft::default(), &runner.progress)?;
    if asked.format.is_some() {
        let header = told.table.columns.iter().map(|column| column.name.clone()).collect();
        let rows = told.table.rows.iter().map(|row| row.iter().map(ToString::to_string).collect());
        let lines = [header].into_iter().chain(rows).collect_vec();
        return Ok(attachment(view, "strategy.csv", &report::text_csv(&lines)));
    }
    let listings = told.listings.into_iter().map(|listing| shortened(listing, "The download has them all."));
    Ok(json!({
        "menus": menus,
        "lead": told.lead,
        "listings": listings.collect_vec(),
        "problems": problems(&[warnings, cautions::overruled_defaults(&scenario, "`")].concat(), view),
    }))
}
