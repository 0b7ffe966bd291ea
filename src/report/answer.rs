//! The figures that open a report and a run's summary: each measure in every cell.

use indexmap::IndexMap;
use itertools::Itertools;

use super::chart::caption;
use super::figures::{self, MISSING, Rounding, words};
use super::{Listing, SHARES};
use crate::lang::Kind;
use crate::scenario::{KeyId, MeasureId, Role, Scenario};
use crate::stats::Estimate;
use crate::study::Study;

/// The usual measures that are shown when none is named.
const MOST_MEASURES: usize = 12;
/// A grid with more cells or rows than this would bury what follows it.
const MOST_CELLS: usize = 500;
const MOST_ROWS: usize = 70;

/// Cells laid out by the axes that tell them apart. Of two or more, the last runs across.
pub struct Pivot {
    pub down: Vec<KeyId>,
    pub across: Option<KeyId>,
    /// The cells of each row.
    pub rows: Vec<Vec<usize>>,
}

impl Pivot {
    pub fn of(scenario: &Scenario, cells: impl Iterator<Item = usize> + Clone) -> Self {
        let index = |cell: usize, key: KeyId| scenario.cells[cell].indices[key];
        let differs = |&key: &KeyId| !cells.clone().map(|cell| index(cell, key)).all_equal();
        let mut down = (0..scenario.axes().len()).filter(differs).collect_vec();
        // Cases have long names, and so stay down the side.
        let last = down.iter().rposition(|&key| scenario.keys[key].role != Role::Case);
        let across = last.filter(|_| down.len() > 1).map(|last| down.remove(last));
        let mut rows: IndexMap<Vec<usize>, Vec<usize>> = IndexMap::new();
        for cell in cells {
            rows.entry(down.iter().map(|&key| index(cell, key)).collect()).or_default().push(cell);
        }
        Self { down, across, rows: rows.into_values().collect() }
    }

    /// All of a scenario's cells, unless they are too many to take in.
    pub fn at_a_glance(scenario: &Scenario) -> Option<Self> {
        let few = Some(0..scenario.cells.len()).filter(|cells| cells.len() <= MOST_CELLS)?;
        Some(Self::of(scenario, few)).filter(|pivot| pivot.rows.len() <= MOST_ROWS)
    }
}

/// What a measure comes to over all cells: `from 2% to 98%`. It names no cell, since many may tie.
pub fn extent(study: &Study, measure: MeasureId) -> String {
    let valued = in_each_cell(study, measure).into_iter().flatten().filter_map(|it| Some((it.value?, it)));
    let Some(((_, low), (_, high))) = valued.minmax_by(|a, b| a.0.total_cmp(&b.0)).into_option() else {
        return "no trial counts towards it".into();
    };
    let rounding = Rounding::of(study.scenario.measures[measure].statistic, [&low, &high]);
    match [low, high].map(|end| super::covered(&end, rounding)) {
        [low, high] if low == high => low,
        [low, high] => format!("from {low} to {high}"),
    }
}

fn in_each_cell(study: &Study, measure: MeasureId) -> Vec<Option<Estimate>> {
    (0..study.scenario.cells.len()).map(|cell| study.estimate(cell, measure)).collect()
}

/// Whether each variant has one cell, so that one short table holds every figure.
pub fn has_no_sweep(scenario: &Scenario) -> bool {
    scenario.cells.len() == scenario.variants.len()
}

/// With no sweep: a row for each variant's figure of each measure that was asked for, or else of the usual ones.
pub fn figures(study: &Study) -> Listing {
    let scenario = &*study.scenario;
    let variants = &scenario.variants;
    let row = |(measure, variant): (MeasureId, usize)| {
        let (estimate, statistic) = (study.estimate(variant, measure)?, scenario.measures[measure].statistic);
        let rounding = Rounding::of(statistic, [&estimate]);
        Some(vec![
            words::measure(scenario, measure),
            if variants.len() > 1 { variants[variant].name.clone() } else { String::new() },
            rounding.show(&estimate),
            figures::interval(&estimate, rounding).unwrap_or_default(),
            figures::rarity(&estimate, statistic).unwrap_or_default(),
            figures::share(estimate.share).unwrap_or_default(),
        ])
    };
    // `success` and `chance(success)` are one measure, typed two ways.
    let all = (0..scenario.measures.len()).unique_by(|&id| words::measure(scenario, id));
    let measures = match scenario.named_measures().next() {
        Some(_) => all.filter(|&id| scenario.measures[id].named || !scenario.measures[id].usual).collect(),
        None => all.take(MOST_MEASURES).collect_vec(),
    };
    let columns = [
        ("Measure", false),
        ("Variant", false),
        ("Figure", true),
        ("95% interval", true),
        ("Odds", true),
        ("Trials covered", true),
    ];
    Listing {
        rows: measures.into_iter().cartesian_product(0..variants.len()).filter_map(row).collect(),
        labels: if variants.len() > 1 { 2 } else { 1 },
        ..Listing::new("", &columns)
    }
    .compact()
}

/// A grid of each of these measures, or one table of their extents if the cells are too many.
pub fn grids(study: &Study, measures: &[MeasureId]) -> Vec<Listing> {
    let scenario = &*study.scenario;
    if let Some(pivot) = Pivot::at_a_glance(scenario) {
        return measures.iter().map(|&measure| grid(study, &pivot, measure)).collect();
    }
    vec![Listing {
        rows: measures.iter().map(|&id| vec![words::measure(scenario, id), extent(study, id)]).collect(),
        note: "These have no chart, and too many cells to print. Every figure is in summary.csv.".into(),
        ..Listing::new("", &[("Measure", false), ("Over all cells", false)])
    }]
}

fn grid(study: &Study, pivot: &Pivot, measure: MeasureId) -> Listing {
    let scenario = &*study.scenario;
    let (by_cell, statistic) = (in_each_cell(study, measure), scenario.measures[measure].statistic);
    let present = || by_cell.iter().flatten();
    let rounding = Rounding::of(statistic, present());
    let entry = |&cell: &usize| match &by_cell[cell] {
        Some(estimate) => rounding.show(estimate) + &figures::bracketed_share(estimate),
        None => MISSING.into(),
    };
    let row = |cells: &Vec<usize>| {
        let labels = pivot.down.iter().map(|&key| words::value(scenario.value(cells[0], key)));
        labels.chain(cells.iter().map(entry)).collect()
    };
    let name = |&key: &KeyId| words::name(&scenario.keys[key].name);
    let (subject, axes) = (words::measure(scenario, measure), pivot.down.iter().chain(&pivot.across));
    let head = |&cell: &usize| match pivot.across {
        Some(key) => words::value(scenario.value(cell, key)),
        None => subject.clone(),
    };
    let labels =
        pivot.down.iter().map(|key| (words::capital(&name(key)), scenario.keys[*key].kind == Kind::Number));
    let (header, figures) = labels.chain(pivot.rows[0].iter().map(|cell| (head(cell), true))).unzip();
    let is_partial = present().any(|estimate| !figures::bracketed_share(estimate).is_empty());
    let basis = caption::basis(present(), statistic, by_cell.len());
    Listing {
        title: format!("{subject}, by {}", words::list(&axes.map(name).collect_vec())),
        note: basis.into_iter().chain(is_partial.then(|| SHARES.into())).join(" "),
        over: pivot.across.map(|key| words::capital(&name(&key))),
        header,
        labels: pivot.down.len(),
        figures,
        rows: pivot.rows.iter().map(row).collect(),
        ..Listing::default()
    }
}
