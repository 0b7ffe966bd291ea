//! `run.json`: what was run, so that it can be judged and run again.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::impact::Impact;
use super::table::Field;
use crate::engine::Basis;
use crate::lang::Value;
use crate::scenario::{OptionsDraft, Scenario};
use crate::study::Study;

pub const NAME: &str = "run.json";
/// Raised only if a stored file comes to mean something else. New keys and columns leave it as it is.
pub const FORMAT: u32 = 1;

/// The part that is read back. Any key but `format` may be missing, and unknown ones are passed over.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Digest {
    pub format: u32,
    pub version: String,
    pub title: String,
    pub notes: Option<String>,
    /// What the base is called.
    pub base: Option<String>,
    /// How the figures were found, in words.
    pub method: String,
    pub findings: Vec<String>,
    /// How many checks of targets got each verdict.
    pub verdicts: IndexMap<String, usize>,
    pub charts: Vec<Titled>,
    /// The tables that the scenario asks for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Titled>,
    /// Those that have a name or arithmetic.
    pub measures: IndexMap<String, Definition>,
    /// What each house rule that `--with` named did here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub house_rules: Vec<Impact>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Definition {
    pub formula: String,
    /// Whether it is shown as a percentage.
    pub percent: bool,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Titled {
    pub name: String,
    pub title: String,
}

pub fn json(study: &Study, digest: Digest) -> Vec<u8> {
    let scenario = &*study.scenario;
    let remainders = study.outcomes.iter().filter_map(|outcome| match outcome.basis {
        Basis::Exact { remainder } => Some(remainder),
        Basis::Trials(_) => None,
    });
    let remainder = remainders.reduce(f64::max);
    let simulated = (0..scenario.cells.len()).any(|cell| study.trials(cell).is_some());
    let variants = scenario.variants.iter().enumerate().skip(1);
    let keys = scenario.keys.iter().map(|key| (&key.name, fields(&key.values)));
    let variants = variants.map(|(index, variant)| (&variant.name, played(scenario, index)));
    let parts = [
        json!(Digest { format: FORMAT, version: env!("CARGO_PKG_VERSION").into(), ..digest }),
        json!({
            "seed": scenario.options.seed,
            "trials": simulated.then_some(scenario.options.trials),
            "precision": scenario.options.precision,
            "engine": match (simulated, remainder) {
                (true, None) => "simulate",
                (true, Some(_)) => "auto",
                (false, _) => "exact",
            },
            "remainder": remainder,
            "cells": scenario.cells.len(),
            "keys": Json::from_iter(keys),
        }),
        played(scenario, 0),
        json!({ "variants": Json::from_iter(variants), "scenario": as_run(scenario) }),
    ];
    let record: IndexMap<_, _> = parts.iter().filter_map(Json::as_object).flatten().collect();
    let mut json = serde_json::to_vec_pretty(&record).expect("its keys are all text");
    json.push(b'\n');
    json
}

/// A scenario file that gives these results with no flags.
pub fn as_run(scenario: &Scenario) -> String {
    let (mut draft, options) = (scenario.draft.clone(), scenario.options);
    draft.options = OptionsDraft {
        trials: options.precision.is_none().then_some(options.trials),
        precision: options.precision,
        seed: Some(options.seed),
        engine: Some(options.engine),
        ..draft.options
    };
    draft.to_toml()
}

fn played(scenario: &Scenario, variant: usize) -> Json {
    let rule = &scenario.variants[variant].rule;
    let setting = |param| match values_taken(scenario, variant, param).as_slice() {
        [value] => json!(Field::from(value)),
        values => fields(values),
    };
    let settings = rule.params.iter().enumerate().map(|(index, param)| (&param.name, setting(index)));
    let sources = rule.sources.iter().map(|source| json!({ "name": source.name, "text": source.text }));
    json!({ "rule": rule.name, "parameters": Json::from_iter(settings), "sources": sources.collect_vec() })
}

fn fields(values: &[Value]) -> Json {
    json!(values.iter().map(Field::from).collect_vec())
}

/// Every value that a parameter of a variant's rule has in some cell, in the order of the cells.
pub fn values_taken(scenario: &Scenario, variant: usize, param: usize) -> Vec<Value> {
    let cells = scenario.cells.iter().filter(|cell| cell.variant == variant);
    cells.map(|cell| &cell.settings[param]).unique().cloned().collect()
}
