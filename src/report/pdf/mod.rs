//! `report.pdf`: what it says, and in which order.

mod flow;
mod paint;
mod table;

use itertools::Itertools;

pub use self::table::to_place;

use self::flow::{Flow, Ink};
use super::chart::Drawing;
use super::contents::Contents;
use super::font::Font;
use super::grid::Grid;
use super::{Listing, about, paragraphs, tables};
use crate::engine::Progress;
use crate::error::{Diagnostic, Result};
use crate::lang::bundled;
use crate::limits::grouped;
use crate::scenario::{BASE, Cases, Role, Scenario, Style};

/// A chart with more figures than this has no table here, and neither has any past the total.
const CHART_FIGURES: usize = 3_000;
const ALL_FIGURES: usize = 20_000;
/// What is printed of any one text of the user's.
const TEXT_BYTES: usize = 24_000;

pub fn report(contents: &Contents, progress: &Progress) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
    let scenario = &*contents.study.scenario;
    let style = &scenario.style;
    let font = Font::of(style)?;
    let mut flow = Flow::new(font, style.paper);

    opening(&mut flow, contents);
    results(&mut flow, contents);
    settings(&mut flow, scenario);
    let drawings = charts(&mut flow, contents, progress)?;
    grids(&mut flow, contents, progress)?;
    repeating(&mut flow, contents);
    sources(&mut flow, scenario);
    flow.number_pages(scenario.heading());

    let bytes = paint::document(&flow, &drawings, scenario.heading(), style, progress)?;
    let own_words = [scenario.heading()].into_iter().chain(scenario.notes.as_deref());
    Ok((bytes, font.warning(own_words).into_iter().collect()))
}

/// A report of nothing but a paragraph and some tables.
pub fn tables(heading: &str, lead: &str, listings: &[Listing], progress: &Progress) -> Result<Vec<u8>> {
    let style = Style::default();
    let mut flow = Flow::new(Font::of(&style)?, style.paper);
    title(&mut flow, heading);
    flow.paragraph(lead, flow.body);
    listings.iter().for_each(|listing| flow.table(listing));
    flow.number_pages(heading);
    paint::document(&flow, &[], heading, &style, progress)
}

fn abridged(text: &str) -> String {
    match text.len() {
        ..=TEXT_BYTES => text.into(),
        _ => format!("{}…\n(The rest is in run.json.)", &text[..text.floor_char_boundary(TEXT_BYTES)]),
    }
}

fn title(flow: &mut Flow, text: &str) {
    let pen = flow.body.scaled(2.2).bold();
    for line in flow.wrap_within(&abridged(text), pen, flow.width, 4) {
        flow.put(flow.left, flow.y, line, pen);
        flow.y += pen.size * 1.2;
    }
    flow.gap(0.3);
}

fn opening(flow: &mut Flow, contents: &Contents) {
    let scenario = &contents.study.scenario;
    title(flow, scenario.heading());
    flow.paragraph(&about::method(contents.study), flow.body.ink(Ink::Muted));
    flow.gap(0.3);
    for paragraph in paragraphs(&abridged(scenario.notes.as_deref().unwrap_or_default())) {
        match ["- ", "* ", "• "].iter().find_map(|mark| paragraph.strip_prefix(mark)) {
            Some(item) => flow.bullet(item),
            None => flow.paragraph(&paragraph, flow.body),
        }
    }
}

fn results(flow: &mut Flow, contents: &Contents) {
    flow.book_tables(&contents.book_tables);
    flow.section("Findings");
    for finding in &contents.findings {
        flow.bullet(&abridged(finding));
    }
    for listing in &contents.listings {
        flow.table(listing);
    }
    flow.section("Headline figures");
    flow.table(&about::headline(contents.study));
    if !contents.checks.is_empty() {
        flow.section("Targets");
        for listing in about::verdicts(&contents.study.scenario, &contents.checks) {
            flow.table(&listing);
        }
    }
}

fn settings(flow: &mut Flow, scenario: &Scenario) {
    flow.section("Rule and settings");
    let rule = scenario.rule();
    let title = rule.title.as_ref().map_or_else(String::new, |title| format!(": {title}"));
    flow.fact("Rule", &abridged(&format!("{}{title}", rule.name)));
    if scenario.base() != BASE {
        flow.fact("Base", &abridged(scenario.base()));
    }
    for variant in 1..scenario.variants.len() {
        flow.fact(if variant == 1 { "Variants" } else { "" }, &abridged(&about::variant(scenario, variant)));
    }
    let keys = |role| scenario.keys.iter().filter(move |key| key.role == role);
    let cases = keys(Role::Case).map(|key| about::values(&key.values)).join("");
    let swept =
        keys(Role::Swept).map(|key| format!("{} {}", key.name, about::values(&key.values))).join("; ");
    let formulas = scenario.draft.derive.iter().map(|derived| {
        format!(
            "{} = {}",
            derived.name.text(),
            derived.values.iter().map(|formula| formula.text()).join(", ")
        )
    });
    let cells = Some(scenario.cells.len()).filter(|&cells| cells > 1).map(grouped);
    let facts = [
        ("Cases", cases),
        ("Swept", swept),
        ("Derived", formulas.collect_vec().join("; ")),
        ("Cells", cells.unwrap_or_default()),
    ];
    for (name, text) in facts.iter().filter(|(_, text)| !text.is_empty()) {
        flow.fact(name, &abridged(text));
    }
    flow.gap(0.4);
    flow.table(&about::parameters(scenario));
    flow.table(&about::cases(scenario));
}

fn charts(flow: &mut Flow, contents: &Contents, progress: &Progress) -> Result<Vec<Drawing>> {
    flow.section("Charts");
    let mut drawings = Vec::new();
    for chart in &contents.charts {
        progress.check()?;
        let mut pages = chart.draw_within(flow.width, flow.tallest())?;
        // A chart that all but fits is laid out a little shorter, which saves a gap on this page.
        let room = flow.room();
        if (0.8 * pages[0].height..pages[0].height).contains(&room) && chart.style.height.is_none() {
            let shorter = chart.draw_within(flow.width, room)?;
            if shorter.len() == 1 && shorter[0].height <= room + 0.01 {
                pages = shorter;
            }
        }
        for drawing in pages {
            flow.chart(drawings.len(), &chart.heading(), (drawing.width, drawing.height));
            drawings.push(drawing);
        }
    }
    Ok(drawings)
}

fn grids(flow: &mut Flow, contents: &Contents, progress: &Progress) -> Result<()> {
    flow.section("Tables");
    let (mut room, mut left_out) = (ALL_FIGURES, Vec::new());
    for chart in &contents.charts {
        progress.check()?;
        let grid = Grid::of(chart);
        let figures =
            grid.columns.len() * grid.sections.iter().map(|section| section.rows.len()).sum::<usize>();
        if figures > CHART_FIGURES.min(room) {
            left_out.push(&chart.stem);
            continue;
        }
        room -= figures;
        for listing in tables::listings(chart) {
            flow.table(&listing);
        }
    }
    if !left_out.is_empty() {
        let names = left_out.iter().join(", ");
        let note = format!("Too long to print here, but in tables.xlsx and the tables folder: {names}.");
        flow.paragraph(&abridged(&note), flow.body);
    }
    Ok(())
}

fn repeating(flow: &mut Flow, contents: &Contents) {
    let (study, scenario) = (contents.study, &contents.study.scenario);
    flow.section("How to repeat this run");
    let version = env!("CARGO_PKG_VERSION");
    let mut text = format!("Sortilege {version} gives these same figures on any machine.");
    if (0..scenario.cells.len()).any(|cell| study.trials(cell).is_some()) {
        text += " A simulated figure is rounded to what its 95% interval supports; another seed would move it by about that much.";
    }
    if let Some(command) = &contents.command {
        flow.paragraph(&text, flow.body);
        return flow.code("", &abridged(command));
    }
    let file = format!("{}.toml", scenario.stem);
    text += &format!(" Save the scenario below as {file}");
    if !scenario.variants.iter().all(|variant| variant.rule.files.is_empty()) {
        text += ", with each rule file at the path that it gives";
    }
    if let Cases::File(path) = &scenario.draft.cases {
        text += &format!(", with its cases in {}", path.text());
    }
    flow.paragraph(&(text + ". Then run:"), flow.body);
    let plain = file.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
    flow.code("", &if plain { format!("sortilege run {file}") } else { format!("sortilege run \"{file}\"") });
    flow.code(&file, &abridged(&super::record::as_run(scenario)));
}

/// Each variant's own rule, and all else of the user's that they extend.
fn sources(flow: &mut Flow, scenario: &Scenario) {
    flow.section("The rule as written");
    let shipped = [bundled::rules(), bundled::parts()].concat();
    let (mut printed, mut named) = (Vec::new(), Vec::new());
    for rule in scenario.variants.iter().map(|variant| &variant.rule) {
        for (index, source) in rule.sources.iter().enumerate() {
            match shipped.iter().find(|file| file.text == source.text) {
                Some(file) if index + 1 < rule.sources.len() => named.push((file.name, &source.text)),
                _ => printed.push(source),
            }
        }
    }
    for source in printed.iter().unique_by(|source| &source.text) {
        flow.code(&crate::error::brief(source.file_name()), &abridged(&source.text));
    }
    named.retain(|(_, text)| !printed.iter().any(|source| source.text == **text));
    if !named.is_empty() {
        let names = named.iter().map(|(name, _)| name).unique().join(", ");
        flow.paragraph(
            &format!("This builds on what Sortilege bundles as {names}. That text is in run.json."),
            flow.body,
        );
    }
}
