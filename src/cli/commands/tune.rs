use itertools::Itertools;

use crate::balance::{Answer, Check, Verdict};
use crate::cli::Context;
use crate::cli::flags::{self, Answering, all_typed};
use crate::cli::status::Status;
use crate::cli::view::{self, Engines};
use crate::error::Result;
use crate::limits::grouped;
use crate::questions::{self, Tuned};
use crate::report::{self, Extras, Listing, figures};
use crate::scenario::Scenario;

/// Find the values of a parameter that meet a goal
#[derive(clap::Args)]
#[command(after_help = "\
A goal is a measure and then `= x`, `>= x`, `<= x` or `in x..y`. Every value is
tried, for each cell of the sweep. The exit status is 1 if some cell has none.

Examples:
  sortilege tune ritual --vary components=0..15 --goal \"success >= 60%\"
  sortilege tune spell av=8..20 --vary difficulty=5..25 --goal \"success = 50%\"
  sortilege tune spells.toml --vary cost=1..60 --goal \"median(turns) = tier\"")]
pub struct Tune {
    /// A bundled name, a .rules file, or a scenario file
    rule: String,

    /// name=value, or a sweep such as name=4..8 to tune each cell of
    #[arg(value_name = "SETTING")]
    settings: Vec<String>,

    /// The values to try, such as components=0..15; may repeat
    #[arg(long, value_name = "SETTING", required = true)]
    vary: Vec<String>,

    /// Such as "success >= 60%"; may repeat [default: the scenario's targets]
    #[arg(long = "goal", value_name = "GOAL")]
    goals: Vec<String>,

    /// Count a goal that is too close to call as missed
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    how: Answering,
}

impl Tune {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let terminal = &context.terminal;
        let draft = flags::draft(&self.rule, &self.settings)?;
        let question =
            questions::Tune { draft, vary: flags::settings(&self.vary)?, goals: all_typed(&self.goals) };
        let played = context.ask(question.scenario(&self.how.effort.automatic())?, &self.how)?;
        let (study, scenario, runner) = (&played.study, &*played.study.scenario, &played.runner);
        let tuned = context.playing(runner, "Rolling again", || question.answer(study, runner))?;

        let engines = Engines::among(tuned.checks.iter().map(|check| check.estimate.trials));
        let (listing, findings) = (listing(scenario, &tuned, engines), findings(&tuned));
        let table = report::targets(scenario, &tuned.checks);
        if let Some(format) = self.how.printing.data() {
            terminal.data(&table, format);
            findings.iter().for_each(|finding| terminal.note(finding));
        } else {
            view::heading(terminal, scenario);
            view::listing(terminal, &listing);
            if !findings.is_empty() {
                terminal.gap();
                terminal.say(findings.join(" "));
            }
            view::ending(terminal, scenario, engines);
        }
        let (tables, listings) = (vec![("targets", table)], vec![listing]);
        context.file(&played, || Extras {
            tables,
            listings,
            findings,
            added: Some(tuned.added()),
            ..Extras::default()
        })?;
        Ok(Status::missed_if(tuned.tuning.answers.iter().any(|answer| answer.fails(self.strict))))
    }
}

/// What went wrong, if anything did, and what to try.
fn findings(tuned: &Tuned) -> Vec<String> {
    let answers = &tuned.tuning.answers;
    let finding = |has_it: fn(&Answer) -> bool, what: &str, so: &str| {
        let cells = match (answers.iter().filter(|answer| has_it(answer)).count(), answers.len()) {
            (0, _) => return None,
            (_, 1) => String::new(),
            (some, all) if some == all => " in every cell".into(),
            (some, all) => format!(" in {} of {} cells", grouped(some), grouped(all)),
        };
        Some(format!("{what}{cells}; {so}."))
    };
    let way = tuned.checks.iter().filter_map(Check::way_missed).all_equal_value();
    let way = way.map_or(String::new(), |way| format!(", and is {way}"));
    let findings = [
        finding(
            |answer| answer.fails(false),
            "The goal is out of reach of the values tried",
            &format!("the closest is shown{way}. Try a wider `--vary`, or another parameter"),
        ),
        finding(
            |answer| answer.verdict() == Verdict::Nearest && answer.straddled,
            "The goal falls between two values",
            "the nearest is shown",
        ),
        finding(
            |answer| answer.picks.iter().any(|pick| pick.verdict() == Verdict::Unsure),
            "Some values are too close to call",
            "more `--trials` or `--engine exact` may settle them",
        ),
    ];
    findings.into_iter().flatten().collect()
}

fn listing(scenario: &Scenario, tuned: &Tuned, engines: Engines) -> Listing {
    let listing = tuned.listing(|estimate, rounding| {
        engines.figure(estimate, rounding) + &figures::bracketed_share(estimate)
    });
    let errors = scenario.targets.iter().enumerate().filter_map(|(index, target)| {
        let measure = &scenario.measures[target.measure];
        let error = view::largest_error(tuned.estimates(index), measure.statistic)?;
        Some(format!("{} is within {error}.", measure.text))
    });
    let shares = view::share_note(tuned.checks.iter().map(|check| &check.estimate));
    let flagged = listing.verdicts.iter().positions(|&verdict| verdict == Verdict::Missed).collect();
    Listing { note: errors.unique().chain(shares).join(" "), flagged, ..listing }
}
