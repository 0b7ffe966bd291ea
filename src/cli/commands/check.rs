use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::cli::Context;
use crate::cli::columns::Columns;
use crate::cli::flags::Printing;
use crate::cli::sources::{self, is_rule};
use crate::cli::status::Status;
use crate::cli::text::{BAD, DOUBTFUL, GOOD, Text, counted, faint};
use crate::disk::Disk;
use crate::error::{Diagnostic, Result, Severity};
use crate::questions::{self, Contents};
use crate::report::{FieldType, Row, Table};
use crate::scenario::{Draft, is_style_file};
use crate::source::Span;

/// Report the mistakes in rules and scenarios, without running them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sortilege check capped.rules
  sortilege check scenarios rules")]
pub struct Check {
    /// Rule, scenario or style files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    printing: Printing,
}

impl Check {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let terminal = &context.terminal;
        let mut status = Status::Done;
        let (mut table, mut rows) = (Columns::default().left("").left("").left(""), Vec::new());
        for (path, draft) in self.drafts() {
            context.progress.check()?;
            let question = match draft {
                _ if is_rule(&path) => draft.map(questions::Check::Rule),
                Err(_) if is_style_file(&*Disk::whole(), &path) => {
                    Ok(questions::Check::Style(Disk::whole(), path.clone()))
                }
                _ => draft.map(questions::Check::Scenario),
            };
            let (verdict, about, diagnostics) = match question.and_then(|question| question.answer()) {
                Ok((contents, warnings)) if !warnings.iter().any(is_warning) => {
                    terminal.warn(&warnings);
                    (Text::styled(GOOD, "ok"), described(contents), warnings)
                }
                Ok((_, warnings)) => {
                    terminal.warn(&warnings);
                    let count = warnings.iter().filter(|one| is_warning(one)).count();
                    (Text::styled(DOUBTFUL, "ok"), counted(count, "warning"), warnings)
                }
                Err(error) => {
                    status = status.max(terminal.fail(&error));
                    let mistakes = error.diagnostics.iter().filter(|one| one.severity == Severity::Error);
                    (Text::styled(BAD, "failed"), counted(mistakes.count(), "mistake"), error.diagnostics)
                }
            };
            table.push([verdict, path.to_string_lossy().into(), faint(about)]);
            rows.extend(diagnostics.iter().map(|diagnostic| row(&path, diagnostic)));
        }
        match self.printing.data() {
            None => terminal.table(&table, 2),
            Some(format) => {
                let columns = [
                    ("file", FieldType::Text),
                    ("line", FieldType::Whole),
                    ("severity", FieldType::Text),
                    ("message", FieldType::Text),
                    ("help", FieldType::Text),
                ];
                terminal.data(&Table::new::<&str>([], &columns).with_rows(rows), format);
            }
        }
        Ok(status)
    }

    fn drafts(&self) -> Vec<(PathBuf, Result<Draft>)> {
        let inside = self.paths.iter().flat_map(|path| sources::rules_in(path)).collect_vec();
        let mut drafts = sources::drafts(&inside.iter().chain(&self.paths).unique().cloned().collect_vec());
        // A folder of nothing but rules is no mistake.
        drafts.retain(|(path, _)| !(path.is_dir() && inside.iter().any(|rule| rule.starts_with(path))));
        drafts
    }
}

fn is_warning(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Warning
}

fn described(contents: Contents) -> String {
    match contents {
        Contents::Rule { params, outputs } => {
            format!("{}, {}", counted(params, "parameter"), counted(outputs, "output"))
        }
        Contents::Scenario { cells } => counted(cells, "cell"),
        Contents::Style => "a style".into(),
    }
}

fn row(path: &Path, diagnostic: &Diagnostic) -> Row {
    let span = diagnostic.span.as_ref();
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    let cell = span.and_then(Span::cell).map(|cell| format!("this is {cell}"));
    vec![
        span.map_or_else(|| path.display().to_string(), |span| span.source.name.clone()).into(),
        span.map(|span| span.line() as u64).into(),
        severity.into(),
        diagnostic.message.as_str().into(),
        cell.into_iter().chain(diagnostic.hints.iter().map(ToString::to_string)).join("; ").into(),
    ]
}
