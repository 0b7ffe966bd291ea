//! What each reference stands for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use clap::Parser;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::references::{Kind, Reference};
use crate::cli::Context;
use crate::cli::flags::{self, Effort, all_typed, is_setting, typed};
use crate::cli::text::quoted;
use crate::error::{Diagnostic, Result, brief};
use crate::files::Files;
use crate::files::has_extension;
use crate::lang::Value;
use crate::limits::{DECIMALS, grouped};
use crate::questions::{self, headline};
use crate::report::book_table::BookTable;
use crate::report::chart::{Chart, Plan};
use crate::report::figures::{self, Rounding, words};
use crate::report::grid::Grid;
use crate::report::markdown;
use crate::scenario::{self, Draft, Format, MeasureId, OptionsDraft, Role, Scenario, stem_of};
use crate::source::Span;
use crate::study::{Runner, Study};

const IN_LINK: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Where each figure stands in its table or chart, and how it is shown.
pub type Figures = Vec<(String, String)>;

#[derive(Default)]
pub struct Answer {
    /// Markdown.
    pub text: String,
    pub figures: Figures,
    /// Those that go beside the copy, by name.
    pub files: Vec<(String, Vec<u8>)>,
}

/// With its warnings.
type Answered = Result<(Answer, Vec<Diagnostic>)>;

/// The arguments of `odds` that choose a figure.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Asked {
    #[arg(allow_hyphen_values = true)]
    rule: String,
    settings: Vec<String>,
    #[arg(long)]
    measure: Option<String>,
    #[arg(long, value_parser = clap::value_parser!(u8).range(..=DECIMALS as i64))]
    decimals: Option<u8>,
    #[command(flatten)]
    effort: Effort,
}

pub struct Answers<'a> {
    context: &'a Context,
    runner: &'a Runner,
    files: Arc<dyn Files>,
    /// What has been played: a scenario's path, or a chapter's folder with the arguments of `odds`.
    studies: HashMap<(PathBuf, Vec<String>), Rc<Study>>,
}

impl<'a> Answers<'a> {
    pub fn new(context: &'a Context, runner: &'a Runner, files: Arc<dyn Files>) -> Self {
        Self { context, runner, files, studies: HashMap::new() }
    }

    pub(super) fn answer(&mut self, reference: &Reference, chapter: &Path) -> Answered {
        self.context.progress.check()?;
        let folder = chapter.parent().unwrap_or(Path::new(""));
        let noun = match reference.kind {
            Kind::Odds => return self.odds(&reference.words, folder),
            Kind::Table => "table",
            Kind::Chart => "chart",
        };
        let (file, name) = match &reference.words[..] {
            [file, name] if has_extension(file, "toml") => (folder.join(file), name),
            _ => {
                let mistake =
                    Diagnostic::error(format!("`@{noun}` takes a scenario file and a {noun}'s name"));
                let hint = format!(
                    "write `@{noun}{{presence.toml odds}}`, with quotes round a name that has spaces"
                );
                return Err(mistake.hint(hint).into());
            }
        };
        let files = Arc::clone(&self.files);
        let study = self.study((files.identity(&file), Vec::new()), || {
            Draft::read(files, &file)?.check(&OptionsDraft::default())
        })?;
        let (answer, warnings) = match reference.kind {
            Kind::Table => table(&study, name)?,
            _ => chart(&study, name, &format!("{}-{}", stem_of(chapter), stem_of(&file)))?,
        };
        Ok((answer, [doubts(&study), warnings].concat()))
    }

    fn study(
        &mut self,
        key: (PathBuf, Vec<String>),
        check: impl FnOnce() -> Result<Scenario>,
    ) -> Result<Rc<Study>> {
        if let Some(study) = self.studies.get(&key) {
            return Ok(Rc::clone(study));
        }
        let scenario = Arc::new(check()?);
        let study =
            self.context.playing(self.runner, &scenario.stem, || self.runner.run(Arc::clone(&scenario)))?;
        Ok(Rc::clone(self.studies.entry(key).or_insert(Rc::new(study))))
    }

    fn odds(&mut self, words: &[String], folder: &Path) -> Answered {
        let usage = "write it as `@odds{ritual presence=12 --measure success --decimals 0}`";
        let asked = Asked::try_parse_from(words).map_err(|error| {
            let told = error.to_string();
            let first = told.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Diagnostic::error(first.split_whitespace().join(" ")).hint(usage)
        })?;
        let files = Arc::clone(&self.files);
        let study = self.study((folder.into(), words.into()), || {
            let draft =
                flags::draft_in(files, folder, &asked.rule, &asked.settings).map_err(|mut error| {
                    if !asked.settings.iter().all(|word| is_setting(word)) {
                        error.diagnostics[0].hints.push(usage.into());
                    }
                    error
                })?;
            let measures = all_typed(asked.measure.as_slice());
            let scenario = questions::Odds { draft, measures }.scenario(&asked.effort.automatic())?;
            one_figure(&scenario, &asked)?;
            Ok(scenario)
        })?;
        let measure = one_figure(&study.scenario, &asked)?;
        let statistic = study.scenario.measures[measure].statistic;
        let figure = study.estimate(0, measure).filter(|figure| figure.value.is_some()).ok_or_else(|| {
            Diagnostic::error("with these settings, the measure has no figure")
                .hint("no trial counts towards it, or it divides by zero: choose other settings")
        })?;
        let (mut text, mut warnings) = (figures::figure(&figure, statistic), doubts(&study));
        warnings.retain(|warning| !is_of_a_display(&study.scenario.draft, warning));
        if let Some(decimals) = asked.decimals.map(usize::from) {
            text = Rounding::of(statistic, [&figure]).numeral_to(&figure, decimals).to_string();
            warnings.extend(figures::too_fine(decimals, statistic, [&figure]));
        }
        Ok((Answer { figures: vec![(String::new(), text.clone())], text, files: Vec::new() }, warnings))
    }
}

fn doubts(study: &Study) -> Vec<Diagnostic> {
    [&study.scenario.warnings[..], &study.warnings].concat()
}

/// Whether it is about a scenario's chart, table or target, on which no one figure rests.
fn is_of_a_display(draft: &Draft, warning: &Diagnostic) -> bool {
    let values = draft.displays().flatten().flat_map(|key| &key.values);
    let mut texts = values.chain(draft.targets.iter().filter_map(|target| target.condition.as_ref()));
    let holds = |text: &Span, at: &Span| {
        Arc::ptr_eq(&text.source, &at.source) && text.range.contains(&at.range.start)
    };
    warning.span.as_ref().is_some_and(|at| texts.any(|text| holds(text, at)))
}

/// The measure, if there is just one, and one cell.
fn one_figure(scenario: &Scenario, asked: &Asked) -> Result<MeasureId, Diagnostic> {
    if let Some(axis) = scenario.axes().iter().find(|axis| axis.values.len() > 1) {
        let several =
            format!("this gives {} figures, where `@odds` stands for one", grouped(scenario.cells.len()));
        return Err(Diagnostic::error(several).hint(match axis.role {
            Role::Variant => {
                "the scenario has variants: name one rule, with its settings, in its place".into()
            }
            _ => {
                let setting = quoted(&format!("{}={}", axis.name, axis.values[0]));
                format!("give `{}` one value, as in `{setting}`, or use `@table`", axis.name)
            }
        }));
    }
    let named = asked.measure.as_ref().and_then(|measure| scenario.measure(measure));
    match named.map_or_else(|| headline(scenario, false), |id| vec![id])[..] {
        [only] => Ok(only),
        ref several => {
            let flags = several
                .iter()
                .take(4)
                .map(|&id| format!("`--measure {}`", quoted(&scenario.measures[id].text)));
            let mistake = Diagnostic::error("this has several measures, where `@odds` stands for one figure");
            Err(mistake.hint(format!("say which, as with {}", flags.collect_vec().join(" or "))))
        }
    }
}

/// A name stands for all the files of its request, and a file's stem for that one.
fn table(study: &Study, name: &str) -> Answered {
    let asked = &study.scenario.tables;
    let tables = match asked.iter().find(|table| table.shows.name == name) {
        Some(table) => BookTable::of(study, table)?,
        None => {
            let all = BookTable::all(study)?;
            let stems = all.iter().map(|table| &table.stem);
            let found = all.iter().find(|table| table.stem == name).cloned();
            vec![found.ok_or_else(|| unknown("table", name, asked.iter().map(|table| &table.shows), stems))?]
        }
    };
    let mut answer = Answer { text: tables.iter().map(BookTable::markdown).join("\n"), ..Answer::default() };
    for table in &tables {
        let which = if tables.len() > 1 { &table.stem[..] } else { "" };
        for row in &table.rows {
            let labels =
                table.heads.iter().zip(&row.labels).map(|(head, value)| named(head, value)).join(", ");
            for (column, entry) in table.columns.iter().zip(&row.entries) {
                let column = named(table.over.as_deref().unwrap_or_default(), column);
                answer.figures.push((place(&[which, &labels, &column]), entry.shown()));
            }
        }
    }
    Ok((answer, tables.into_iter().flat_map(|table| table.warnings).collect()))
}

/// `prefix` keeps its files apart from those of other chapters and scenarios.
fn chart(study: &Study, name: &str, prefix: &str) -> Answered {
    let (asked, plan) = (&study.scenario.charts, Plan::new(&study.scenario)?);
    let (all, request) = (plan.charts(study), asked.iter().find(|chart| chart.name == name));
    let is_wanted = |chart: &&Chart| request.map_or(chart.stem == name, |request| request.span == chart.span);
    let charts = all.iter().filter(is_wanted).collect_vec();
    if charts.is_empty() {
        return Err(unknown("chart", name, asked.iter(), all.iter().map(|chart| &chart.stem)).into());
    }
    let (mut answer, mut warnings, mut links) = (Answer::default(), plan.warnings.clone(), Vec::new());
    for chart in &charts {
        let (drawing, formats) = (chart.draw()?, &chart.style.formats);
        let file = |format: Format| format!("{prefix}-{}.{}", chart.stem, format.extension());
        for &format in formats {
            answer.files.push((file(format), drawing.file(format)?));
        }
        // The one that most Markdown readers can show.
        let linked = [Format::Png, Format::Svg].into_iter().find(|format| formats.contains(format));
        let (words, target) = (markdown::escape(&chart.heading()), file(linked.unwrap_or(Format::Pdf)));
        links.push(format!("![{words}]({})", utf8_percent_encode(&target, IN_LINK)));
        warnings.extend(drawing.warnings.iter().cloned());

        let (grid, which) = (Grid::of(chart), if charts.len() > 1 { &chart.stem[..] } else { "" });
        for section in &grid.sections {
            let panel = section.name.as_ref().map_or("", |(_, title)| title);
            for row in &section.rows {
                for (column, entry) in grid.columns.iter().zip(&row.entries) {
                    let column = named(grid.column_heading.as_deref().unwrap_or_default(), column);
                    let at = place(&[which, panel, &named(&grid.row_heading, &row.head), &column]);
                    answer.figures.push((at, entry.shown()));
                }
            }
        }
    }
    Ok((Answer { text: links.join(" "), ..answer }, warnings))
}

fn named(heading: &str, value: &Value) -> String {
    format!("{heading} {}", words::value(value)).trim().into()
}

fn place(parts: &[&str]) -> String {
    parts.iter().filter(|part| !part.is_empty()).join(", ")
}

fn unknown<'s>(
    noun: &str,
    name: &str,
    asked: impl Iterator<Item = &'s scenario::Chart>,
    stems: impl Iterator<Item = &'s String>,
) -> Diagnostic {
    let known = asked.map(|asked| &asked.name).chain(stems).unique().collect_vec();
    let mistake =
        Diagnostic::error(format!("that scenario has no {noun} called `{}`", brief(name))).at(&typed(name));
    match known.is_empty() {
        true => mistake.hint(format!("add a `[[{noun}s]]` to it, with `name = \"{}\"`", brief(name))),
        false => mistake.suggest(name, known),
    }
}
