use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::balance;
use crate::cli::Context;
use crate::cli::flags::{Effort, Printing, rule_or_part, seen_from, typed};
use crate::cli::running::link;
use crate::cli::sources::is_rule;
use crate::cli::stack::stack;
use crate::cli::status::Status;
use crate::cli::text::{BAD, Text, counted, faint, quoted, strong};
use crate::cli::view::{self, Engines};
use crate::cli::watching::{Found, Watcher, announce};
use crate::disk::{self, Disk};
use crate::error::{Cause, Diagnostic, Error, Result};
use crate::lang::{Loader, Reach};
use crate::questions::{Comparison, HouseRules, Tried, headline};
use crate::report::figures::words;
use crate::report::{self, Extras, Folder, Impact, Index, Ranking, Table};
use crate::scenario::{Draft, Scenario, stem_of};
use crate::study::{Runner, Study};

/// Run scenario files, and write their tables, charts and reports
#[derive(clap::Args)]
#[command(after_help = "\
Every file is checked before any runs, and one that fails does not stop the
others. A scenario's earlier results stay until its new ones are complete.

Examples:
  sortilege examples && sortilege run scenarios
  sortilege run capped.toml --out drafts --trials 100k
  sortilege run scenarios --with rules/house/triple-tens.rules
  sortilege run capped.toml --watch")]
pub struct Run {
    /// Scenario files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Each scenario's results go to a folder of its name inside this one
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,

    /// Try this house rule in every scenario that it reaches, and rank what moves; may repeat
    #[arg(long = "with", value_name = "FILE.rules")]
    houses: Vec<String>,

    /// Run a scenario again whenever it, its rules or its cases change
    #[arg(long)]
    pub watch: bool,

    /// Count a target that is too close to call as missed
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    effort: Effort,
}

impl Run {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let runner = self.effort.runner()?;
        if !self.watch {
            return self.batch(context, &runner, disk::find(&self.paths));
        }
        let (terminal, mut watcher) = (&context.terminal, Watcher::new(&self.houses));
        // Stop once standard output is closed.
        while !terminal.is_closed()
            && let Some(changed) = watcher.next(&self.paths, &context.progress)
        {
            terminal.forget();
            match self.batch(context, &runner, changed) {
                Err(error) if error.cause == Cause::Cancelled => break,
                Err(error) => drop(terminal.fail(&error)),
                Ok(_) => {}
            }
            announce(terminal);
        }
        Ok(Status::Done)
    }

    fn batch(&self, context: &Context, runner: &Runner, found: Found) -> Result<Status> {
        self.check_houses()?;
        let mut batch =
            Batch { run: self, context, runner, ended: Vec::new(), tables: Vec::new(), impacts: Vec::new() };
        let index = Index::check(&self.out, found.len() > 1 || !self.houses.is_empty())?;
        let mut ready = Vec::new();
        for (path, found) in found {
            context.progress.check()?;
            match self.check(context, &path, found) {
                Ok(checked) => ready.push((path, checked)),
                Err(error) => batch.record(path, Err(error))?,
            }
        }

        for (index, house) in self.houses.iter().enumerate().filter(|_| !ready.is_empty()) {
            if ready.iter().all(|(_, (_, tried, _))| tried[index].reach == Reach::Misses) {
                context.terminal.warn([&reaches_nothing(house)?]);
            }
        }

        let all = ready.len();
        for (started, (path, (scenario, tried, folder))) in ready.into_iter().enumerate() {
            let label = match all {
                1 => scenario.stem.clone(),
                _ => format!("[{}/{all}] {}", started + 1, scenario.stem),
            };
            let ended = batch.one(scenario, &tried, &folder, &label);
            batch.record(path, ended)?;
        }
        batch.finish(index)
    }

    /// A mistake in a house rule would fail every scenario, so it stops the run before it starts.
    fn check_houses(&self) -> Result<()> {
        let mut names = HashSet::new();
        for house in &self.houses {
            if !names.insert(stem_of(Path::new(house))) {
                let twice = Diagnostic::error(format!("`{house}` has the name of another house rule"));
                return Err(twice
                    .hint("results name each for its file, so give it once, or rename one")
                    .into());
            }
            Loader::new(&*Disk::whole(), Path::new("")).check_house_rule(&typed(house))?;
        }
        Ok(())
    }

    fn check(
        &self,
        context: &Context,
        path: &Path,
        found: Result<()>,
    ) -> Result<(Scenario, Vec<Tried>, Folder)> {
        if is_rule(path) {
            return Err(not_a_scenario(path));
        }
        found?;
        let draft = Draft::read(Disk::whole(), path)?;
        let files = self.houses.iter().map(|house| typed(&seen_from(&draft.folder, house))).collect();
        let (scenario, tried) = HouseRules { draft, files }.scenario(&self.effort.simulating())?;
        context.terminal.warn(&scenario.warnings);
        let folder = context.prepare(&scenario, &self.out)?;
        Ok((scenario, tried, folder))
    }
}

fn not_a_scenario(path: &Path) -> Error {
    let rule = quoted(&path.to_string_lossy());
    Diagnostic::error(format!("`{}` is a rule, and `run` takes scenarios", path.display()))
        .hint(format!("for its charts and tables, use `sortilege odds {rule} --out reports`"))
        .into()
}

fn reaches_nothing(house: &str) -> Result<Diagnostic> {
    let sources = rule_or_part(house)?.sources;
    let parents =
        sources[..sources.len() - 1].iter().map(|source| format!("`{}`", source.name)).collect_vec();
    Ok(Diagnostic::warning(format!("`{house}` reaches none of these scenarios, so they run without it"))
        .hint(format!("a scenario's rule must build on all that it extends: {}", words::list(&parents)))
        .hint("to reach more, extend only the part that it changes; `sortilege rules` lists the parts"))
}

struct Batch<'a> {
    run: &'a Run,
    context: &'a Context,
    runner: &'a Runner,
    ended: Vec<(PathBuf, Status)>,
    /// Each scenario's headline figures, where they are to be printed as data.
    tables: Vec<(String, Table)>,
    /// What the house rules did to each scenario.
    impacts: Vec<(String, Vec<Impact>)>,
}

impl Batch<'_> {
    fn one(&mut self, scenario: Scenario, tried: &[Tried], folder: &Folder, label: &str) -> Result<Status> {
        let (context, terminal) = (self.context, &self.context.terminal);
        let study = context.play(self.runner, scenario, label)?;
        let house_rules = tried.iter().map(|tried| tried.answer(&study)).collect_vec();
        let extras = Extras { house_rules: house_rules.clone(), ..Extras::default() };
        let written = context.write(self.runner, &study, folder, extras)?;
        self.impacts.push((study.scenario.stem.clone(), house_rules));
        let checks = balance::targets(&study);
        if self.run.printing.data().is_some() {
            self.tables.push((study.scenario.stem.clone(), headline_table(&study)?));
            terminal.note(written);
        } else {
            let scenario = &*study.scenario;
            view::heading(terminal, scenario);
            view::answer(terminal, &study);
            terminal.gap();
            for finding in Comparison::of(&study).findings {
                terminal.say_under(finding);
            }
            view::verdicts(terminal, &study, &checks);
            let engines = Engines::of(&study).sentence(Some(scenario.options.seed));
            terminal.say_under(faint(format!("{}. {engines}", counted(scenario.cells.len(), "cell"))));
            terminal.say_under(written);
            terminal.gap();
        }
        Ok(Status::missed_if(checks.iter().any(|check| check.verdict.fails(self.run.strict))))
    }

    /// Only Ctrl-C stops a batch.
    fn record(&mut self, path: PathBuf, ended: Result<Status>) -> Result<()> {
        let status = match ended {
            Ok(status) => status,
            Err(error) if error.cause == Cause::Cancelled => return Err(error),

            Err(error) => self.context.terminal.fail(&error),
        };
        self.ended.push((path, status));
        Ok(())
    }

    fn finish(self, index: Option<Index>) -> Result<Status> {
        let terminal = &self.context.terminal;
        let having = |test: fn(Status) -> bool| {
            let chosen = self.ended.iter().filter(|(_, status)| test(*status));
            chosen.map(|(path, _)| path).collect_vec()
        };
        let (failed, missed) =
            (having(|status| status > Status::Missed), having(|status| status == Status::Missed));
        let (all, ran) = (self.ended.len(), self.ended.len() - failed.len());
        let format = self.run.printing.data();
        if let Some(format) = format.filter(|_| ran > 0) {
            terminal.data(&stack(self.tables), format);
        }

        for ranking in Ranking::all(self.impacts.iter().map(|(stem, impacts)| (&**stem, &impacts[..]))) {
            terminal.remark(format.is_some(), strong(&ranking.title));
            ranking.sentences.iter().for_each(|sentence| terminal.remark(format.is_some(), sentence));
            if format.is_none() {
                ranking.listings.iter().for_each(|listing| view::listing(terminal, listing));
                terminal.gap();
            }
        }

        let stem = |path: &&PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let stems = failed.iter().map(stem).collect_vec();
        let page = index.filter(|_| ran > 0).map(|index| index.write(&stems)).transpose()?;
        let mut summary = Vec::new();
        if all > 1 {
            let part = if ran < all { format!("{ran} of ") } else { String::new() };
            let page = page.map(|page| Text::from(" See them all in ").then(link(&page)));
            summary.push(strong(format!("Ran {part}{all} scenarios.")).then(page.unwrap_or_default()));
        }
        for (what, paths) in [("Failed: ", failed), ("Missed a target: ", missed)] {
            if !paths.is_empty() && (all > 1 || format.is_some() && ran > 0) {
                summary
                    .push(Text::styled(BAD, what).then(paths.iter().map(|path| path.display()).join(", ")));
            }
        }
        summary.into_iter().for_each(|line| terminal.remark(format.is_some(), line));
        Ok(self.ended.iter().map(|(_, status)| *status).max().unwrap_or(Status::Done))
    }
}

fn headline_table(study: &Study) -> Result<Table> {
    let measures = headline(&study.scenario, false);
    let table = report::summary(study, &measures)?;
    Ok(Table { columns: table.columns, rows: table.rows.into_iter().collect() })
}
