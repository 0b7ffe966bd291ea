//! `report.pdf`: what it says, and in which order.

mod flow;
mod paint;
mod table;

use std::collections::HashSet;

use itertools::Itertools;

pub use self::table::to_place;

use self::flow::{Flow, Ink};
use super::book_table::BookTable;
use super::chart::{Chart, Drawing};
use super::contents::Contents;
use super::emphasis::Emphasised;
use super::figures::words;
use super::font::Font;
use super::{Listing, about, answer, paragraphs, strategy, tables};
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
    // The scenario's first chart is the one that its writer put first.
    let opens = |(index, chart): &(usize, &Chart)| *index == 0 || !chart.first_to_show.is_empty();
    let (first, more): (Vec<_>, Vec<_>) = contents.charts.iter().enumerate().partition(opens);
    let mut drawings = Vec::new();
    flow.section("Results");
    contents.listings.iter().for_each(|listing| flow.table(listing));
    if answer::has_no_sweep(scenario) {
        flow.table(&answer::figures(contents.study));
    }
    // Tables that were asked for come before charts that were not.
    let (before, after) = contents.book_tables.split_at(if scenario.charts.is_empty() {
        contents.book_tables.len()
    } else {
        0
    });
    book_tables(&mut flow, before);
    first.iter().try_for_each(|(_, first)| chart(&mut flow, first, &mut drawings, progress))?;
    book_tables(&mut flow, after);
    uncharted(&mut flow, contents);
    verdicts(&mut flow, contents);
    flow.section("Best play");
    contents.best_play.iter().for_each(|listing| flow.table(listing));
    flow.section("More charts");
    more.iter().try_for_each(|(_, more)| chart(&mut flow, more, &mut drawings, progress))?;
    grids(&mut flow, contents, progress)?;
    if style.appendix {
        flow.new_page();
        settings(&mut flow, scenario);
        repeating(&mut flow, contents);
        sources(&mut flow, scenario);
    }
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
    let pen = flow.body.scaled(2.2).heading();
    for line in flow.wrap_within(&abridged(text), pen, flow.width, 4) {
        flow.put(flow.left, flow.y, line, pen);
        flow.y += pen.size * 1.2;
    }
    flow.gap(0.3);
}

fn opening(flow: &mut Flow, contents: &Contents) {
    let scenario = &contents.study.scenario;
    title(flow, scenario.heading());
    let method = [about::method(contents.study)].into_iter().chain(strategy::assumed(scenario)).join(". ");
    flow.paragraph(&method, flow.body.ink(Ink::Muted));
    flow.gap(0.3);
    for paragraph in paragraphs(&abridged(scenario.notes.as_deref().unwrap_or_default())) {
        match ["- ", "* ", "• "].iter().find_map(|mark| paragraph.strip_prefix(mark)) {
            Some(item) => flow.bullet(&Emphasised::read(item)),
            None => flow.emphasised(&Emphasised::read(&paragraph), flow.body),
        }
    }
}

fn book_tables(flow: &mut Flow, tables: &[BookTable]) {
    for table in tables {
        match table.rows.len() * table.columns.len() {
            ..=CHART_FIGURES => flow.table(&table.in_report()),
            _ => too_long(flow, &table.stem),
        }
    }
}

/// The measures that were asked for, and that no chart or table has shown.
fn uncharted(flow: &mut Flow, contents: &Contents) {
    let scenario = &*contents.study.scenario;
    let charted = contents.charts.iter().flat_map(|chart| chart.first_to_show.iter().copied());
    let tabled = scenario.tables.iter().flat_map(|table| table.shows.measures());
    let mut shown: HashSet<_> = charted.chain(tabled).map(|id| words::measure(scenario, id)).collect();
    let rest = scenario.named_measures().filter(|&id| shown.insert(words::measure(scenario, id)));
    if !answer::has_no_sweep(scenario) {
        answer::grids(contents.study, &rest.collect_vec()).iter().for_each(|listing| flow.table(listing));
    }
}

fn verdicts(flow: &mut Flow, contents: &Contents) {
    flow.section("Findings");
    for finding in &contents.findings {
        flow.bullet(&Emphasised::none(abridged(finding)));
    }
    if !contents.checks.is_empty() {
        flow.section("Targets");
        for listing in about::verdicts(&contents.study.scenario, &contents.checks) {
            flow.table(&listing);
        }
    }
}

fn settings(flow: &mut Flow, scenario: &Scenario) {
    flow.section("Appendix: the rule and its settings");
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

fn chart(flow: &mut Flow, chart: &Chart, drawings: &mut Vec<Drawing>, progress: &Progress) -> Result<()> {
    progress.check()?;
    let mut pages = chart.draw_within(flow.width, flow.tallest())?;
    // A chart that all but fits is laid out a little shorter, which saves a gap on this page.
    // On the first page it gives up more, to stay under the question that it answers.
    let (room, least) = (flow.room(), if flow.pages.len() == 1 { 0.6 } else { 0.8 });
    if (least * pages[0].height..pages[0].height).contains(&room) && chart.style.height.is_none() {
        let shorter = chart.draw_within(flow.width, room)?;
        if (shorter.len() == 1 || drawings.is_empty()) && shorter[0].height <= room + 0.01 {
            pages = shorter;
        }
    }
    for drawing in pages {
        flow.chart(drawings.len(), &chart.heading(), (drawing.width, drawing.height));
        drawings.push(drawing);
    }
    Ok(())
}

fn grids(flow: &mut Flow, contents: &Contents, progress: &Progress) -> Result<()> {
    flow.section("Tables");
    let (mut room, mut left_out) = (ALL_FIGURES, Vec::new());
    for (chart, grid) in contents.charts_with_grids() {
        progress.check()?;
        let figures =
            grid.columns.len() * grid.sections.iter().map(|section| section.rows.len()).sum::<usize>();
        if figures > CHART_FIGURES.min(room) {
            left_out.push(&chart.stem);
            continue;
        }
        room -= figures;
        for listing in tables::listings(chart, grid) {
            flow.table(&listing);
        }
    }
    if !left_out.is_empty() {
        too_long(flow, &left_out.iter().join(", "));
    }
    Ok(())
}

fn too_long(flow: &mut Flow, names: &str) {
    let note = format!("Too long to print here, but in tables.xlsx and the tables folder: {names}.");
    flow.paragraph(&abridged(&note), flow.body);
}

fn repeating(flow: &mut Flow, contents: &Contents) {
    let (study, scenario) = (contents.study, &contents.study.scenario);
    flow.section("Appendix: how to repeat this run");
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
    flow.section("Appendix: the rule as written");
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
