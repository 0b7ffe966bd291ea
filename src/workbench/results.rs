//! A view's charts and tables, to show and to download.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cautions;
use super::files::Root;
use super::problem::problems;
use super::view::{View, within_limits, without_fonts};
use crate::error::{Diagnostic, Result};
use crate::questions::{Comparison, Odds};
use crate::report::chart::{Chart, Datum, Plan};
use crate::report::figures::{self, POINTS, Rounding, words};
use crate::report::grid::{Entry, Grid, Section};
use crate::report::{self, Extras, Listing};
use crate::scenario::{Format, OptionsDraft};
use crate::study::{Runner, Study};

/// Past this a chart is shown without its table, which no page could keep up with.
const MOST_FIGURES: usize = 3_000;

#[derive(Deserialize)]
pub struct ShowRequest {
    pub view: View,
    /// Which of the charts to draw, and which of the differences.
    #[serde(default)]
    pages: [usize; 2],
}

#[derive(Serialize)]
pub struct Results {
    method: String,
    /// With no axes, the measure's figure for each variant.
    headline: Vec<Value>,
    findings: Vec<String>,
    figures: Vec<ChartView>,
    problems: Vec<Value>,
}

#[derive(Serialize)]
struct ChartView {
    /// 0 for the charts, and 1 for the differences.
    group: usize,
    /// The heading of each chart in the group, and the index of the one drawn.
    headings: Vec<String>,
    page: usize,
    svg: String,
    width: f64,
    height: f64,
    spots: Vec<Hotspot>,
    tables: Vec<TableView>,
}

#[derive(Serialize)]
struct Hotspot {
    /// Left, top, right and bottom, in points.
    area: [f32; 4],
    label: String,
    detail: Vec<String>,
}

#[derive(Serialize)]
struct TableView {
    #[serde(flatten)]
    listing: Listing,
    /// The panel's name, where there are several.
    panel: Option<String>,
    /// The lines to show on each figure, by row and column.
    details: Vec<Vec<Vec<String>>>,
}

#[derive(Deserialize)]
pub struct DownloadRequest {
    #[serde(flatten)]
    pub showing: ShowRequest,
    #[serde(default)]
    group: usize,
    format: Download,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Download {
    Pdf,
    Svg,
    Png,
    Csv,
    Report,
}

fn run(root: &Root, view: &View, runner: &Runner) -> Result<(Study, Plan)> {
    let mut draft = view.draft(root)?;
    let reworded = cautions::drop_outdated_words(root, view, &mut draft)?;
    let has_font = draft.names_a_font();
    let question = Odds { draft: without_fonts(draft), measures: Vec::new() };
    let scenario = within_limits(question.scenario(&OptionsDraft::default())?)?;
    let mut plan = Plan::new(&scenario)?;
    plan.warnings.extend(reworded.into_iter().chain(cautions::overruled_defaults(&scenario, "`")));
    plan.warnings.extend(has_font.then(|| {
        Diagnostic::warning("the workbench draws in the bundled type, not the scenario's `font`")
            .hint("`sortilege run` uses the font")
    }));
    Ok((runner.run(scenario)?, plan))
}

/// The charts, then the differences, each with the index of the one asked for.
fn groups(charts: Vec<Chart>, pages: [usize; 2]) -> impl Iterator<Item = (usize, Vec<Chart>, usize)> {
    let (differences, odds) = charts.into_iter().partition(|chart| chart.rounding.signed);
    let groups = [odds, differences].into_iter().enumerate();
    groups.filter_map(move |(group, charts): (_, Vec<_>)| {
        let page = pages[group].min(charts.len().checked_sub(1)?);
        Some((group, charts, page))
    })
}

pub fn results(root: &Root, ShowRequest { view, pages }: &ShowRequest, runner: &Runner) -> Result<Results> {
    let (study, plan) = run(root, view, runner)?;
    let mut warnings = [&study.scenario.warnings[..], &plan.warnings, &study.warnings].concat();
    let mut figures = Vec::new();
    for (group, charts, page) in groups(plan.charts(&study), *pages) {
        runner.progress.check()?;
        let chart = &charts[page];
        let drawing = chart.draw()?;
        let small = chart.data().count() <= MOST_FIGURES;
        let spots = drawing.spots.iter().filter(|_| small).map(|spot| Hotspot {
            area: [spot.area.left, spot.area.top, spot.area.right, spot.area.bottom].map(|edge| edge as f32),
            label: spot.label.clone(),
            detail: detail(&spot.datum, chart.rounding),
        });
        figures.push(ChartView {
            group,
            headings: charts.iter().map(Chart::heading).collect(),
            page,
            svg: drawing.screen_svg(),
            width: drawing.width,
            height: drawing.height,
            spots: spots.collect(),
            tables: if small { tables(chart) } else { Vec::new() },
        });
        warnings.extend(drawing.warnings.iter().cloned());
    }
    Ok(Results {
        method: report::method(&study),
        headline: headline(&study, &view.measure).unwrap_or_default(),
        findings: Comparison::of(&study).findings,
        figures,
        problems: problems(warnings.iter().unique_by(|warning| &warning.message), view),
    })
}

fn headline(study: &Study, measure: &str) -> Option<Vec<Value>> {
    let (scenario, variants) = (&*study.scenario, &study.scenario.variants);
    let measure = scenario.measure(measure).filter(|_| scenario.cells.len() == variants.len())?;
    let statistic = scenario.measures[measure].statistic;
    let each = variants.iter().enumerate().filter_map(|(cell, variant)| {
        let estimate = study.estimate(cell, measure)?;
        let label = [
            Some(words::measure(scenario, measure)),
            (variants.len() > 1).then(|| variant.name.clone()),
            figures::error(&estimate, statistic),
            figures::share(estimate.share).map(|share| format!("in {share} of trials")),
        ];
        let label = label.into_iter().flatten().join(" · ");
        Some(json!({ "label": label, "figure": figures::figure(&estimate, statistic) }))
    });
    Some(each.collect())
}

/// A figure to all the digits that mean anything, and how far to trust it.
fn detail(Datum { estimate, noise }: &Datum, rounding: Rounding) -> Vec<String> {
    let Some(value) = estimate.value else {
        return vec!["No trial records this".into()];
    };
    let unit = if rounding.chance && rounding.signed { POINTS } else { "" };
    let mut lines = Vec::new();
    if estimate.is_exact() {
        let fine = Rounding { decimals: 6, ..rounding }.numeral(estimate);
        let shown = if fine.bound.is_empty() { fine.short() } else { fine.to_string() };
        lines.extend([shown + unit, "Exact".into()]);
    } else {
        lines.push(rounding.show(estimate) + unit);
        let interval = figures::interval(estimate, Rounding { decimals: rounding.decimals + 1, ..rounding });
        lines.push(
            interval.map_or("Too few trials for an interval".into(), |ends| format!("95% interval: {ends}")),
        );
    }
    if rounding.bounded && value > 0.0 {
        lines.extend(figures::one_in(estimate));
    }
    lines.extend(figures::share(estimate.share).map(|share| format!("Covers {share} of trials")));
    lines.extend(noise.then(|| "Too small to tell from noise".into()));
    lines
}

fn tables(chart: &Chart) -> Vec<TableView> {
    let lines = |entry: &Entry| {
        entry.datum.filter(|_| !entry.summary).map_or_else(Vec::new, |datum| detail(&datum, chart.rounding))
    };
    let table = |(listing, section): (Listing, Section)| TableView {
        listing,
        panel: section.name.map(|(_, name)| name),
        details: section.rows.iter().map(|row| row.entries.iter().map(lines).collect()).collect(),
    };
    report::listings(chart).into_iter().zip(Grid::of(chart).sections).map(table).collect()
}

pub fn download(root: &Root, fetching: &DownloadRequest, runner: &Runner) -> Result<Value> {
    let ShowRequest { view, pages } = &fetching.showing;
    let (study, plan) = run(root, view, runner)?;
    let file = |ending: &str, bytes: Vec<u8>| json!({ "name": format!("{}-{ending}", view.name), "base64": BASE64_STANDARD.encode(bytes) });
    let format = match fetching.format {
        Download::Report => {
            return Ok(file("report.pdf", report::document(&study, Extras::default(), &runner.progress)?));
        }
        Download::Csv => None,
        Download::Pdf => Some(Format::Pdf),
        Download::Svg => Some(Format::Svg),
        Download::Png => Some(Format::Png),
    };
    let found = groups(plan.charts(&study), *pages).find(|(group, ..)| *group == fetching.group);
    let (_, charts, page) = found.ok_or_else(|| Diagnostic::error("this view has no such chart"))?;
    let (chart, stem) = (&charts[page], &charts[page].stem);
    Ok(match format {
        Some(format) => file(&format!("{stem}.{}", format.extension()), chart.draw()?.file(format)?),
        None => file(&format!("{stem}.csv"), report::grid_csv(chart)),
    })
}
