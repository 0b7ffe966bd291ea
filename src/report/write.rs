//! Writes a study's whole folder.

use std::io::{self, Write};

use itertools::Itertools;
use rayon::prelude::*;

use super::book_table::BookTable;
use super::cases::Returned;
use super::chart::Chart;
use super::contents::{Contents, Extras};
use super::folder::{Folder, Stage};
use super::grid::Grid;
use super::parquet::Parquet;
use super::record::{self, Definition, Digest, Titled};
use super::table::{RowSource, Table};
use super::{about, data, pdf, tables, workbook};
use crate::engine::Progress;
use crate::error::{Diagnostic, Result};
use crate::study::Study;

pub struct Written {
    /// Paths inside the folder, in order.
    pub files: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

type Warnings = Vec<Diagnostic>;

/// Writes some of the files, and gives its warnings.
type Task<'a> = Box<dyn Fn() -> Result<Warnings> + Send + 'a>;

/// Replaces the results in a folder, on the current pool of threads. On an error, or once the
/// work is cancelled, the folder is as it was.
pub fn write(study: &Study, folder: &Folder, mut extras: Extras, progress: &Progress) -> Result<Written> {
    let measures: Vec<_> = (0..study.scenario.measures.len()).collect();
    let (distributions, summary) = (data::distributions(study)?, data::summary(study, &measures)?);
    let added = extras.added.take();
    let contents = Contents::of(study, extras)?;
    let returned = Returned::of(&contents, added);
    let stage = folder.stage(study.scenario.sheet.as_ref().and_then(|cases| cases.path.as_deref()))?;

    let document = |name, (bytes, warnings): (Vec<u8>, _)| stage.write(name, bytes).map(|()| warnings);
    let mut tasks: Vec<Task> = vec![
        Box::new(|| long_table(&stage, "distributions", &distributions, progress)),
        Box::new(|| long_table(&stage, "summary", &summary, progress)),
        Box::new(|| document("report.pdf", pdf::report(&contents, progress)?)),
        Box::new(|| document("tables.xlsx", workbook::workbook(&contents)?)),
        Box::new(|| small_files(&stage, &contents)),
    ];
    if let Some(returned) = &returned {
        tasks.push(Box::new(|| cases_files(&stage, returned)));
    }
    for (chart, grid) in contents.charts_with_grids() {
        tasks.push(Box::new(|| chart_files(&stage, chart, grid, &contents, progress)));
    }
    for table in &contents.book_tables {
        tasks.push(Box::new(|| table_files(&stage, table)));
    }
    let done = tasks.into_par_iter().with_max_len(1).map(|task| progress.check().and_then(|()| task()));
    let warnings = done.collect::<Result<Vec<_>>>()?;
    let warnings = warnings.into_iter().flatten();
    let warnings = warnings.unique_by(|warning| warning.message.clone()).collect();
    progress.check()?;
    Ok(Written { files: stage.commit()?, warnings })
}

/// Makes each batch of rows once, for both formats.
fn long_table(
    stage: &Stage,
    stem: &str,
    table: &Table<impl RowSource + Sync>,
    progress: &Progress,
) -> Result<Warnings> {
    let names = [format!("{stem}.csv"), format!("{stem}.parquet")];
    let in_csv = |error: io::Error| stage.failed(&names[0], &error);
    let in_parquet = |error: io::Error| stage.failed(&names[1], &error);
    let (mut text, mut binary) = (stage.create(&names[0])?, stage.create(&names[1])?);
    table.write_csv_header(&mut text).map_err(in_csv)?;
    let mut parquet = Parquet::start(&table.columns, &mut binary).map_err(in_parquet)?;
    for batch in table.batches() {
        progress.check()?;
        let (stored, written) =
            rayon::join(|| parquet.add(&batch), || table.write_csv_rows(&batch, &mut text));
        written.map_err(in_csv)?;
        stored.map_err(in_parquet)?;
    }
    parquet.finish().map_err(in_parquet)?;
    text.flush().map_err(in_csv)?;
    binary.flush().map_err(in_parquet)?;
    Ok(Vec::new())
}

fn small_files(stage: &Stage, contents: &Contents) -> Result<Warnings> {
    for (stem, table) in &contents.tables {
        let name = format!("{stem}.csv");
        let mut file = stage.create(&name)?;
        let written = table.write_csv(&mut file).and_then(|()| file.flush());
        written.map_err(|error| stage.failed(&name, &error))?;
    }
    stage.write(record::NAME, record::json(contents.study, digest(contents)))?;
    Ok(Vec::new())
}

fn cases_files(stage: &Stage, returned: &Returned) -> Result<Warnings> {
    let mut warnings = returned.warnings.clone();
    for (ending, bytes) in [("xlsx", returned.xlsx()?), ("csv", returned.csv())] {
        let (name, note) = stage.name_for_cases(ending)?;
        stage.write(&name, bytes)?;
        warnings.extend(note);
    }
    Ok(warnings)
}

fn chart_files(
    stage: &Stage,
    chart: &Chart,
    grid: &Grid,
    contents: &Contents,
    progress: &Progress,
) -> Result<Warnings> {
    let (stem, drawing) = (&chart.stem, chart.draw()?);
    for &format in &chart.style.formats {
        progress.check()?;
        let name = format!("charts/{stem}.{}", format.extension());
        stage.write(&name, drawing.file(format)?)?;
    }
    // A table that was asked for has the better right to the name.
    if !contents.book_tables.iter().any(|table| table.stem.to_lowercase() == stem.to_lowercase()) {
        stage.write(&format!("tables/{stem}.md"), tables::grid_markdown(chart, grid))?;
        stage.write(&format!("tables/{stem}.csv"), tables::grid_csv(grid))?;
    }
    Ok(drawing.warnings.clone())
}

fn table_files(stage: &Stage, table: &BookTable) -> Result<Warnings> {
    for &format in &table.formats {
        stage.write(&format!("tables/{}.{}", table.stem, format.extension()), table.file(format)?)?;
    }
    Ok([table.warnings.clone(), table.font_warnings()?].concat())
}

fn digest(contents: &Contents) -> Digest {
    let scenario = &contents.study.scenario;
    let verdicts = contents.checks.iter().map(|check| check.verdict).sorted();
    let picture = |chart: &Chart| Titled { name: chart.stem.clone(), title: chart.heading() };
    Digest {
        title: scenario.heading().into(),
        notes: scenario.notes.clone(),
        base: Some(scenario.base().into()),
        house_rules: contents.house_rules.clone(),
        method: about::method(contents.study),
        findings: contents.findings.clone(),
        verdicts: verdicts
            .dedup_with_count()
            .map(|(count, verdict)| (verdict.name().into(), count))
            .collect(),
        charts: contents.charts.iter().map(picture).collect(),
        tables: (contents.book_tables.iter())
            .map(|table| Titled { name: table.stem.clone(), title: table.name_in_report.clone() })
            .collect(),
        measures: (scenario.measures.iter())
            .filter(|measure| measure.text != measure.formula || measure.term().is_none())
            .map(|measure| {
                let (formula, percent) = (measure.formula.clone(), measure.statistic.is_percent());
                (measure.text.clone(), Definition { formula, percent })
            })
            .collect(),
        ..Digest::default()
    }
}
