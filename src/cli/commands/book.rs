use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use crate::cli::Context;
use crate::cli::book::{Answers, Chapter, Shelf};
use crate::cli::running::link;
use crate::cli::status::Status;
use crate::cli::terminal::Terminal;
use crate::cli::text::{BAD, Text, counted, faint, strong};
use crate::cli::watching::{self, Watched};
use crate::error::{Cause, Result};
use crate::files::Files;
use crate::mistakes::Mistakes;
use crate::study::Runner;
use crate::threads;

/// Copy Markdown chapters, with their odds, tables and charts filled in
#[derive(clap::Args)]
#[command(after_help = "\
In a chapter, with paths that start from its folder:
  @odds{ritual presence=12 --measure success}   one figure, as `odds` gives it
  @table{presence.toml binding}                 a scenario's table
  @chart{presence.toml odds}                    a link to a scenario's chart

Examples:
  sortilege book magic.md combat.md
  sortilege book magic.md --out layout --watch
  sortilege book magic.md --check")]
pub struct Book {
    /// Markdown files, which are never changed
    #[arg(value_name = "CHAPTER.md", required = true)]
    chapters: Vec<PathBuf>,

    /// The folder for the copies and their charts
    #[arg(long, value_name = "DIR", default_value = "book")]
    out: PathBuf,

    /// Write nothing, but list each figure that differs from the copy
    #[arg(long)]
    check: bool,

    /// Do it again whenever a chapter, or a file that it draws on, changes
    #[arg(long)]
    pub watch: bool,

    /// Threads to work on [default: one for each processor]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Book {
    pub fn execute(self, context: &Context) -> Result<Status> {
        threads::start(self.threads)?;
        let (terminal, runner) = (&context.terminal, Runner::default());
        // A change to the prose alone plays nothing again.
        loop {
            let sources = Arc::new(Watched::default());
            let mut answers = Answers::new(context, &runner, sources.clone());
            while !sources.has_changed() {
                let chapters = Watched::default();
                match self.round(terminal, &chapters, &mut answers) {
                    ended if !self.watch => return ended,
                    Err(error) if error.cause == Cause::Cancelled => return Ok(Status::Done),
                    Err(error) => drop(terminal.fail(&error)),
                    Ok(_) => {}
                }
                watching::announce(terminal);
                let has_changed = || chapters.has_changed() || sources.has_changed();
                if terminal.is_closed() || watching::wait(has_changed, &context.progress).is_err() {
                    return Ok(Status::Done);
                }
                terminal.forget();
            }
        }
    }

    fn round(&self, terminal: &Terminal, files: &dyn Files, answers: &mut Answers) -> Result<Status> {
        let paths = self.chapters.iter().unique_by(|path| files.identity(path)).cloned().collect_vec();
        // So that each is watched, whatever goes wrong first.
        paths.iter().for_each(|path| _ = files.has(path));
        let mut shelf = Shelf::open(&self.out, &paths)?;
        if !self.check {
            shelf.check_writable()?;
        }
        let (mut chapters, mut mistakes) = (Vec::new(), Mistakes::default());
        for path in &paths {
            chapters.extend(Chapter::fill(files, path, answers, &mut mistakes)?);
        }
        terminal.warn(&mistakes.finish()?);
        if self.check {
            let differing = chapters.iter().filter(|chapter| !holds(terminal, &shelf, chapter));
            return Ok(Status::missed_if(differing.count() > 0));
        }
        terminal.warn(&shelf.write(&chapters)?);
        for chapter in &chapters {
            let filled = format!(", with {} filled in", counted(chapter.filled.len(), "reference"));
            terminal.say(Text::from("Wrote ").then(link(&shelf.copy_of(chapter))).then(filled));
        }
        Ok(Status::Done)
    }
}

/// Says whether the figures in a chapter's copy still hold, and lists those that do not.
fn holds(terminal: &Terminal, shelf: &Shelf, chapter: &Chapter) -> bool {
    let (copy, original) = (shelf.copy_of(chapter), chapter.path.display());
    let Some(differences) = shelf.differences(chapter) else {
        let missing = format!("{} does not exist.", copy.display());
        terminal.say(Text::styled(BAD, missing).then(" Write it without `--check`."));
        return false;
    };
    for (reference, told) in &differences {
        terminal.say(faint(format!("{original}:{} ", reference.line())).then(strong(reference.text())));
        told.iter().for_each(|line| terminal.say_under(line));
    }
    let copy = copy.display();
    terminal.say(match differences.len() {
        0 if shelf.is_current(chapter) => format!("{copy} is up to date.").into(),
        0 => format!("The figures in {copy} hold, though its words or its charts' look are out of date.")
            .into(),
        count => Text::styled(BAD, format!("{copy} is out of date in {}.", counted(count, "place"))),
    });
    differences.is_empty()
}
