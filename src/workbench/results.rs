//! A view's charts and tables, to show and to download.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cautions;
use super::cell::{At, Menu};
use super::charting::WHOLE_OUTPUT;
use super::files::Root;
use super::problem::problems;
use super::salvage::salvaged;
use super::view::{View, drop_foreign_fonts, within_limits};
use super::worth::{self, WorthRequest};
use crate::error::{Diagnostic, Result};
use crate::limits::grouped;
use crate::questions::Comparison;
use crate::report::chart::{Chart, Datum, Drawing, Plan};
use crate::report::figures::{self, POINTS, Rounding, words};
use crate::report::grid::{Entry, Grid, Section};
use crate::report::{self, Extras, Listing, RowSource, Table};
use crate::scenario::{Draft, Format, MeasureId, OptionsDraft, Scenario, Subject};
use crate::study::{Runner, Study};

/// Past this a chart is shown without its table, which no page could keep up with.
const MOST_FIGURES: usize = 3_000;
/// Of a listing that has no chart.
const MOST_ROWS: usize = 400;
/// The narrowest that a chart is drawn to fit a screen, in points.
const NARROWEST: f64 = 240.0;

#[derive(Deserialize)]
pub struct ShowRequest {
    /// Which of the charts to draw, and which of the differences.
    #[serde(default)]
    pages: [usize; 2],
    /// Whether to turn to a chart that draws the measure, if there is one.
    #[serde(default)]
    follow: bool,
    /// The width that the page has for a chart, in points.
    room: Option<f64>,
    /// Asks what each step is worth, in place of the odds.
    worth: Option<WorthRequest>,
    #[serde(default)]
    at: At,
}

pub struct Played {
    pub study: Study,
    pub charts: Vec<Chart>,
    pub warnings: Vec<Diagnostic>,
    /// Stands in place of the charts' own tables.
    pub listing: Option<Listing>,
    pub menus: Vec<Menu>,
}

#[derive(Serialize)]
pub struct Results {
    method: String,
    /// Says so, if any figure assumes best play.
    assumed: Option<String>,
    menus: Vec<Menu>,
    /// With no axes, the measure's figure for each variant.
    headline: Vec<Value>,
    findings: Vec<String>,
    figures: Vec<ChartView>,
    /// Whether any chart draws the measure.
    drawn: bool,
    /// The figures that the charts' own tables lack.
    listing: Option<Listing>,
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
    showing: ShowRequest,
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
    Summary,
    Distributions,
}

fn run(
    root: &Root,
    view: &View,
    ShowRequest { worth, at, .. }: &ShowRequest,
    runner: &Runner,
) -> Result<Played> {
    if let Some(asked) = worth {
        return worth::steps(root, view, asked, at, runner);
    }
    let mut draft = view.draft(root)?;
    let mut warnings = Vec::from_iter(cautions::drop_outdated_words(root, view, &mut draft)?);
    warnings.extend(drop_foreign_fonts(&mut draft));
    let plan = |draft: &Draft| {
        let scenario = within_limits(draft.check(&OptionsDraft::default())?)?;
        Ok((Plan::new(&scenario)?, scenario))
    };
    let ((plan, scenario), lost) = salvaged(view, draft, plan)?;
    let warnings =
        [lost, plan.warnings.clone(), warnings, cautions::overruled_defaults(&scenario, "`")].concat();
    let study = runner.run(scenario)?;
    Ok(Played { charts: plan.charts(&study), study, warnings, listing: None, menus: Vec::new() })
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

/// `turns` and `mean(turns)` are two measures with one meaning, so their words are compared.
fn draws(scenario: &Scenario, chart: &Chart, measure: MeasureId) -> bool {
    let wanted = words::measure(scenario, measure);
    let asked = scenario.charts.iter().filter(|asked| asked.span == chart.span);
    let is_it = |subject: &Subject| matches!(*subject, Subject::Measure(id) if words::measure(scenario, id) == wanted);
    chart.subject == wanted || asked.flat_map(|asked| &asked.subjects).any(is_it)
}

/// Narrower where the screen is, so that its type stays legible, unless that would cost it anything.
fn fitted(chart: &Chart, room: Option<f64>) -> Result<Drawing> {
    let width = room.map(|room| room.max(NARROWEST)).filter(|&room| room < chart.style.width);
    let narrowed = width.and_then(|width| {
        let mut chart = chart.clone();
        (chart.style.width, chart.style.height) = (width, None);
        chart.draw().ok().filter(|drawing| drawing.warnings.is_empty())
    });
    narrowed.map_or_else(|| chart.draw(), Ok)
}

pub fn results(root: &Root, view: &View, showing: &ShowRequest, runner: &Runner) -> Result<Results> {
    let Played { study, charts, warnings, listing, menus } = run(root, view, showing, runner)?;
    let scenario = &*study.scenario;
    let mut warnings = [&scenario.warnings[..], &warnings, &study.warnings].concat();
    let measure = scenario.measure(&view.measure);
    let is_drawn = |chart: &Chart| measure.is_some_and(|measure| draws(scenario, chart, measure));
    let (mut figures, drawn) = (Vec::new(), charts.iter().any(is_drawn));
    for (group, charts, mut page) in groups(charts, showing.pages) {
        runner.progress.check()?;
        if showing.follow && !is_drawn(&charts[page]) {
            page = charts.iter().position(is_drawn).unwrap_or(page);
        }
        let chart = &charts[page];
        let drawing = fitted(chart, showing.room.filter(|_| view.width.is_empty()))?;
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
        assumed: report::strategy::assumed(scenario),
        menus,
        headline: headline(&study, &view.measure).unwrap_or_default(),
        findings: Comparison::of(&study).findings,
        figures,
        drawn: drawn || measure.is_none(),
        listing: listing.or_else(|| measures(&study, view, drawn)),
        problems: problems(warnings.iter().unique_by(|warning| &warning.message), view),
    })
}

/// A row for each cell: the measure on show, the named ones, and those of an output that is drawn whole.
fn measures(study: &Study, view: &View, drawn: bool) -> Option<Listing> {
    let scenario = &*study.scenario;
    let of_output = (0..scenario.measures.len()).filter(|&id| {
        let measure = &scenario.measures[id];
        WHOLE_OUTPUT.contains(&&*view.kind)
            && measure.usual
            && measure.terms[0].output() == Some(&view.output)
    });
    let shown = scenario.measure(&view.measure).into_iter().chain(scenario.named_measures()).chain(of_output);
    let shown =
        shown.map(|id| (id, words::measure(scenario, id))).unique_by(|(_, name)| name.clone()).collect_vec();
    if shown.len() <= usize::from(drawn) || shown.len() * scenario.cells.len() > MOST_FIGURES {
        return None;
    }
    let (cells, axes) = (0..scenario.cells.len(), scenario.axes());
    let columns = shown.iter().map(|&(id, _)| {
        let estimates = cells.clone().map(|cell| study.estimate(cell, id)).collect_vec();
        let rounding = Rounding::of(scenario.measures[id].statistic, estimates.iter().flatten());
        estimates
            .iter()
            .map(|it| it.map_or(figures::MISSING.into(), |it| report::covered(&it, rounding)))
            .collect_vec()
    });
    let columns = columns.collect_vec();
    let row = |cell: usize| {
        let keys = (0..axes.len()).map(|key| words::value(scenario.value(cell, key)));
        keys.chain(columns.iter().map(|column| column[cell].clone())).collect()
    };
    let keys = axes.iter().map(|axis| words::capital(&words::name(&axis.name)));
    Some(Listing {
        title: "Measures".into(),
        note: report::method(study),
        header: keys.chain(shown.iter().map(|(_, name)| name.clone())).collect(),
        labels: axes.len(),
        figures: (0..axes.len() + shown.len()).map(|column| column >= axes.len()).collect(),
        rows: cells.map(row).collect(),
        ..Listing::default()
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
    let grid = Grid::of(chart);
    report::listings(chart, &grid).into_iter().zip(grid.sections).map(table).collect()
}

/// `remedy` says how to see the rows that are left out, if any are.
pub fn shortened(mut listing: Listing, remedy: &str) -> Listing {
    if listing.rows.len() > MOST_ROWS {
        listing.note = format!("The first {MOST_ROWS} of {} rows. {remedy}", grouped(listing.rows.len()));
        listing.rows.truncate(MOST_ROWS);
    }
    listing
}

/// A file to download, whose name starts with the view's.
pub fn attachment(view: &View, ending: &str, bytes: &[u8]) -> Value {
    json!({ "name": format!("{}-{ending}", view.name), "base64": BASE64_STANDARD.encode(bytes) })
}

fn csv(table: &Table<impl RowSource>) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write_csv(&mut bytes).expect("memory takes any write");
    bytes
}

pub fn download(root: &Root, view: &View, fetching: &DownloadRequest, runner: &Runner) -> Result<Value> {
    let Played { study, charts, .. } = run(root, view, &fetching.showing, runner)?;
    let file = |ending: &str, bytes: Vec<u8>| attachment(view, ending, &bytes);
    let format = match fetching.format {
        Download::Report => {
            return Ok(file("report.pdf", report::document(&study, Extras::default(), &runner.progress)?));
        }
        Download::Summary => {
            let measures = (0..study.scenario.measures.len()).collect_vec();
            return Ok(file("summary.csv", csv(&report::summary(&study, &measures)?)));
        }
        Download::Distributions => {
            return Ok(file("distributions.csv", csv(&report::distributions(&study)?)));
        }
        Download::Csv => None,
        Download::Pdf => Some(Format::Pdf),
        Download::Svg => Some(Format::Svg),
        Download::Png => Some(Format::Png),
    };
    let found = groups(charts, fetching.showing.pages).find(|(group, ..)| *group == fetching.group);
    let (_, charts, page) = found.ok_or_else(|| Diagnostic::error("this view has no such chart"))?;
    let (chart, stem) = (&charts[page], &charts[page].stem);
    Ok(match format {
        Some(format) => file(&format!("{stem}.{}", format.extension()), chart.draw()?.file(format)?),
        None => file(&format!("{stem}.csv"), report::grid_csv(&Grid::of(chart))),
    })
}
