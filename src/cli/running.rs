//! The steps that commands share: check a scenario, play it, and write its files.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::flags::Answering;
use super::terminal::Terminal;
use super::text::{Text, accent, counted, quoted};
use crate::engine::Progress;
use crate::error::Result;
use crate::report::chart::Plan;
use crate::report::{self, Extras, Folder, Index};
use crate::scenario::Scenario;
use crate::study::{Runner, Study};

/// What every command works with.
pub struct Context {
    pub terminal: Terminal,
    /// Cancelled by Ctrl-C.
    pub progress: Arc<Progress>,
}

/// One question from the command line, played.
pub struct Played {
    pub study: Study,
    pub runner: Runner,
    /// Where `--out` sends its files.
    out: Option<(Folder, Option<Index>)>,
    /// Whether standard output is taken up by data.
    prints_data: bool,
}

impl Context {
    /// Makes sure, before any trial, that the scenario's charts can be drawn and its files written.
    pub(super) fn prepare(&self, scenario: &Scenario, out: &Path) -> Result<Folder> {
        self.terminal.warn(&Plan::new(scenario)?.warnings);
        Folder::check(&out.join(&scenario.stem))
    }

    pub(super) fn play(&self, runner: &Runner, scenario: Scenario, label: &str) -> Result<Study> {
        let study = self.playing(runner, label, || runner.run(Arc::new(scenario)))?;
        self.terminal.warn(&study.warnings);
        Ok(study)
    }

    /// Replaces the results in a folder, and says where they are.
    pub(super) fn write(
        &self,
        runner: &Runner,
        study: &Study,
        folder: &Folder,
        extras: Extras,
    ) -> Result<Text> {
        let label = format!("Writing {}", folder.path().display());
        let write = || report::write(study, folder, extras, &runner.progress);
        let written = self.working(runner, &label, write)?;
        self.terminal.warn(&written.warnings);
        Ok(wrote(written.files.len(), folder))
    }

    pub(super) fn ask(&self, scenario: Scenario, how: &Answering) -> Result<Played> {
        self.ask_with(how.effort.runner()?, scenario, how)
    }

    pub(super) fn ask_with(&self, runner: Runner, scenario: Scenario, how: &Answering) -> Result<Played> {
        self.terminal.warn(&scenario.warnings);
        let prepare =
            |out: &PathBuf| -> Result<_> { Ok((self.prepare(&scenario, out)?, Index::check(out, false)?)) };
        Ok(Played {
            out: how.out.as_ref().map(prepare).transpose()?,
            study: self.play(&runner, scenario, "Rolling")?,
            runner,
            prints_data: how.printing.data().is_some(),
        })
    }

    /// Writes the question's files, if `--out` asked for them.
    pub(super) fn file(&self, played: &Played, extras: impl FnOnce() -> Extras) -> Result<()> {
        let Some((folder, index)) = &played.out else {
            return Ok(());
        };
        let words = env::args_os().skip(1).map(|word| quoted(&word.to_string_lossy())).join(" ");
        let extras = Extras { command: Some(format!("sortilege {words}")), ..extras() };
        let written = self.write(&played.runner, &played.study, folder, extras)?;
        if let Some(index) = index {
            index.write(&[])?;
        }
        self.terminal.remark(played.prints_data, written);
        Ok(())
    }
}

pub fn wrote(files: usize, folder: &Folder) -> Text {
    let files = Text::from(format!("Wrote {}; start with ", counted(files, "file")));
    files.then(link(&folder.path().join("report.pdf")))
}

pub fn link(path: &Path) -> Text {
    accent(path.to_string_lossy())
}
