//! The one cell of a view that Worth, Roll and Strategy are about.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::files::Root;
use super::salvage::salvaged;
use super::view::View;
use crate::error::Result;
use crate::lang::Rule;
use crate::report::figures::words;
use crate::scenario::{Draft, OptionsDraft, Role, Scenario, VariantDraft};

/// The value that was picked on some of the axes, as their menus give it.
pub type At = IndexMap<String, String>;

#[derive(Serialize)]
pub struct Menu {
    axis: String,
    values: Vec<String>,
    value: String,
}

pub struct Picked {
    /// With no charts or tables.
    pub draft: Draft,
    pub scenario: Scenario,
    pub cell: usize,
    /// One for each axis that has several values.
    pub menus: Vec<Menu>,
}

/// An axis on which nothing was picked stands at its middle, and the variants at the house rule or else the first.
/// Only those variants are on offer whose rule `suits`.
pub fn pick(root: &Root, view: &View, at: &At, suits: fn(&Rule) -> bool) -> Result<Picked> {
    let check = |draft: &Draft| Ok((draft.clone(), draft.check(&OptionsDraft::default())?));
    let ((draft, scenario), _) = salvaged(view, view.played(root)?, check)?;
    let file = view.house_file(root, &view.edited(root)?);
    let is_edited = |variant: &VariantDraft| variant.rule.as_ref().is_some_and(|rule| rule.text() == file);
    // `base` comes before the draft's variants.
    let house = view.house_text().and_then(|_| Some(1 + draft.variants.iter().position(is_edited)?));

    let (mut cell, mut menus) = (0, Vec::new());
    for (key, axis) in scenario.axes().iter().enumerate().filter(|(_, axis)| axis.values.len() > 1) {
        let is_variants = axis.role == Role::Variant;
        let is_offered = |&index: &usize| !is_variants || suits(&scenario.variants[index].rule);
        let offered = (0..axis.values.len()).filter(is_offered).collect_vec();
        let said = |&index: &usize| words::value(&axis.values[index]);
        let wanted = offered.iter().copied().find(|index| at.get(&axis.name) == Some(&said(index)));
        let usual = if is_variants { house.filter(is_offered) } else { Some((axis.values.len() - 1) / 2) };
        let Some(index) = wanted.or(usual).or(offered.first().copied()) else { continue };
        cell = scenario.along(cell, key, index);
        let values = offered.iter().map(said).collect();
        menus.push(Menu { axis: axis.name.clone(), values, value: said(&index) });
    }
    Ok(Picked { draft, scenario, cell, menus })
}
