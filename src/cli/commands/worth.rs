//! `sortilege worth`

use itertools::Itertools;

use crate::balance::{self, Step, Units};
use crate::cli::Context;
use crate::cli::flags::{self, Answering, typed};
use crate::cli::status::Status;
use crate::cli::view::{self, Engines};
use crate::error::{Diagnostic, Result};
use crate::lang::{Kind, Statistic, Value};
use crate::limits::{self, grouped};
use crate::report::chart::{Chart, Datum, Ranking, caption};
use crate::report::figures::{self, Rounding, words};
use crate::report::{self, Extras, Field, Holds, Listing, Table, with_interval};
use crate::scenario::{Figure, Scenario};

/// Show what one step of each parameter is worth
#[derive(clap::Args)]
#[command(after_help = "\
A step is a number up one (or down, at its limit), a truth flipped, each other
label, or one of a scenario's variants.

Examples:
  sortilege worth ritual --measure success
  sortilege worth occult pool=8 --measure successes --unit pool
  sortilege worth scenarios/balancing/worth-in-dice.toml --unit pool")]
pub struct Worth {
    /// A bundled name, a .rules file, or a scenario file
    rule: String,

    /// name=value: where the steps start from
    #[arg(value_name = "SETTING")]
    settings: Vec<String>,

    /// The figure to judge by, such as success [default: the scenario's first]
    #[arg(long, value_name = "M")]
    measure: Option<String>,

    /// Also count each step in units of this parameter, such as pool
    #[arg(long, value_name = "PARAM")]
    unit: Option<String>,

    #[command(flatten)]
    how: Answering,
}

impl Worth {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let terminal = &context.terminal;
        let scenario = self.scenario()?;
        let unit = self
            .unit
            .as_deref()
            .map(|name| unit(&scenario, name))
            .transpose()?;
        let question = context.ask(scenario, &self.how)?;
        let (study, scenario, runner) =
            (&question.study, &*question.study.scenario, &question.runner);
        // The named measure comes first.
        let worths = context.working(runner, "Trying each step", || {
            balance::worth(study, 0, unit, runner)
        })?;
        terminal.warn(worths.iter().flat_map(|worth| &worth.warnings));

        let changes = worths
            .iter()
            .flat_map(|worth| &worth.steps)
            .map(|step| &step.change);
        let engines =
            Engines::among(changes.flat_map(|change| [change.before.trials, change.after.trials]));
        let shown = worths
            .iter()
            .map(|worth| Shown {
                scenario,
                worth,
                engines,
            })
            .collect_vec();
        let listings = shown.iter().map(Shown::listing).collect_vec();
        let table = table(scenario, &worths);
        if let Some(format) = self.how.printing.data() {
            terminal.data(&table, format);
        } else {
            view::heading(terminal, scenario);
            listings
                .iter()
                .for_each(|listing| view::listing(terminal, listing));
            view::ending(terminal, scenario, engines);
        }
        context.file(&question, || Extras {
            tables: vec![("worth", table)],
            charts: shown
                .iter()
                .enumerate()
                .filter_map(|(place, shown)| shown.chart(place, worths.len()))
                .collect(),
            listings,
            ..Extras::default()
        })?;
        Ok(Status::Done)
    }

    fn scenario(&self) -> Result<Scenario> {
        let mut draft = flags::draft(&self.rule, &self.settings)?;
        draft
            .measures
            .splice(..0, self.measure.as_deref().map(typed));
        draft.measures.truncate(1);
        if draft.measures.is_empty() {
            return Err(Diagnostic::error("`worth` needs a figure to judge by")
                .hint("add one such as `--measure success`; `sortilege rules NAME` lists a rule's outputs")
                .into());
        }
        draft.charts.clear();
        draft.targets.clear();
        let mut scenario = draft.check(&self.how.effort.automatic())?;
        if scenario.rule().params.is_empty() && scenario.variants.len() == 1 {
            return Err(
                Diagnostic::error("this rule has no parameter to take a step in")
                    .hint("declare one with a line such as `param skill = 3`, or use `compare`")
                    .into(),
            );
        }
        let starts = scenario.cells.len() / scenario.variants.len();
        if self.how.out.is_some() && starts > limits::PANELS {
            let (starts, limit) = (grouped(starts), grouped(limits::PANELS));
            let message = format!("this would draw {starts} panels, and the limit is {limit}");
            return Err(Diagnostic::error(message)
                .hint("sweep fewer values, or leave out `--out`")
                .into());
        }
        scenario.stem += "-worth";
        Ok(scenario)
    }
}

fn unit(scenario: &Scenario, name: &str) -> Result<usize> {
    let (params, span) = (&scenario.rule().params, typed(name));
    let place = scenario
        .rule()
        .find_param(name)
        .map_err(|unknown| unknown.at(&span))?;
    if params[place].kind == Kind::Number {
        return Ok(place);
    }
    let numbers = params
        .iter()
        .filter(|param| param.kind == Kind::Number)
        .map(|param| &param.name);
    let message = format!(
        "a unit must be a number, and `{name}` is {}",
        params[place].kind.described()
    );
    Err(Diagnostic::error(message)
        .at(&span)
        .suggest("", numbers)
        .into())
}

/// The steps from one cell, for people.
struct Shown<'a> {
    scenario: &'a Scenario,
    worth: &'a balance::Worth,
    engines: Engines,
}

impl Shown<'_> {
    fn measure(&self) -> &Figure {
        &self.scenario.measures[self.worth.measure]
    }

    /// ` at presence=8`, in a sweep.
    fn place(&self) -> String {
        let place = balance::place(self.scenario, self.worth.cell);
        if place.is_empty() {
            place
        } else {
            format!(" at {place}")
        }
    }

    fn listing(&self) -> Listing {
        let (statistic, base) = (self.measure().statistic, &self.worth.base);
        let (moving, idle): (Vec<_>, Vec<_>) =
            self.worth.steps.iter().partition(|step| step.change.real);
        let rounding = Rounding::of(
            statistic,
            moving.iter().map(|step| &step.change.after).chain([base]),
        );
        let differences = moving
            .iter()
            .map(|step| step.change.difference)
            .collect_vec();
        let by = Rounding::of_changes(statistic, &differences);
        let row = |step: &&Step| {
            let after = self.engines.figure(&step.change.after, rounding)
                + &view::bracketed_share(&step.change.after);
            let cells = [
                name(step, str::to_owned),
                after,
                self.engines.figure(&step.change.difference, by),
            ];
            cells.into_iter().chain(step.units.map(in_units)).collect()
        };

        let mut notes = Vec::new();
        notes.extend(
            view::largest_error(&differences, statistic)
                .map(|error| format!("Each change is within {error}.")),
        );
        notes.extend(view::share_note(
            moving.iter().map(|step| &step.change.after),
        ));
        if !idle.is_empty() {
            let exact = idle.iter().all(|step| step.change.difference.is_exact());
            let noise = if exact { "" } else { " beyond noise" };
            notes.push(format!(
                "No change{noise}: {}.",
                idle.iter().map(|step| name(step, str::to_owned)).join("; ")
            ));
        }
        if let Some(unit) = self.worth.unit.as_ref().filter(|_| {
            self.worth
                .steps
                .iter()
                .any(|step| step.units == Some(Units::Unsure))
        }) {
            notes.push(format!(
                "The worth in {unit} is unsure where the effect of {unit} itself is within noise."
            ));
        }
        let remarks = Some(view::remarks(base, statistic)).filter(|remarks| !remarks.is_empty());
        let remarks = remarks.map_or(String::new(), |remarks| format!(" ({remarks})"));
        let change = if by.chance {
            "change, in points"
        } else {
            "change"
        };
        let header = ["step", "gives", change].map(String::from).into_iter();
        let header = header
            .chain(
                self.worth
                    .unit
                    .iter()
                    .map(|unit| format!("worth in {unit}")),
            )
            .collect_vec();
        Listing {
            title: format!(
                "{}{} is {}{remarks}",
                self.measure().text,
                self.place(),
                self.engines.figure(base, rounding)
            ),
            note: notes.join(" "),
            labels: 1,
            figures: (0..header.len()).map(|column| column > 0).collect(),
            header,
            rows: moving.iter().map(row).collect(),
            ..Listing::default()
        }
    }

    fn chart(&self, place: usize, all: usize) -> Option<Chart> {
        let bar = |step: &Step| {
            let units = step
                .units
                .zip(self.worth.unit.as_ref())
                .filter(|_| step.change.real);
            let units =
                units.map(|(units, unit)| format!(" ({} {})", in_units(units), words::name(unit)));
            let datum = Datum {
                estimate: step.change.difference,
                noise: !step.change.real,
            };
            (
                words::capital(&name(step, words::name)) + &units.unwrap_or_default(),
                datum,
            )
        };
        let measure = words::measure(self.scenario, self.worth.measure);
        let ranking = Ranking {
            stem: if all == 1 {
                "worth".into()
            } else {
                format!("worth-{}", place + 1)
            },
            title: format!("What one step is worth{}", self.place()),
            subject: format!("Change in the {}", uncapital(&measure)),
            caption: self.caption(&measure),
            statistic: self.measure().statistic,
            bars: self.worth.steps.iter().map(bar).collect(),
            style: self.scenario.style.clone(),
        };
        (!ranking.bars.is_empty()).then(|| ranking.into())
    }

    fn caption(&self, measure: &str) -> String {
        let (rule, statistic) = (self.scenario.rule(), self.measure().statistic);
        let title = rule.title.as_ref().unwrap_or(&rule.name);
        let start = format!(
            "{title}{}. {measure} before any step: {}.",
            view::fixed(self.scenario),
            figures::figure(&self.worth.base, statistic)
        );
        let differences = || self.worth.steps.iter().map(|step| &step.change.difference);
        let basis = caption::basis(differences(), statistic, self.worth.steps.len());
        let covered = caption::covered(differences().map(|difference| difference.share));
        [Some(start), basis, covered]
            .into_iter()
            .flatten()
            .join(" ")
    }
}

fn uncapital(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_lowercase)
        .chain(letters)
        .collect()
}

/// `pool 10 → 11`, `reroll_ones on`, or a variant's name, with names spelt by `spell`.
fn name(step: &Step, spell: fn(&str) -> String) -> String {
    let name = spell(&step.name);
    match &step.to {
        variant if step.name == "variant" => variant.to_string(),
        Value::Truth(on) => format!("{name} {}", if *on { "on" } else { "off" }),
        to => format!("{name} {} → {}", words::value(&step.from), words::value(to)),
    }
}

fn in_units(units: Units) -> String {
    let rounding = Rounding {
        chance: false,
        signed: true,
        decimals: 1,
    };
    match units {
        Units::About(about) if about.error().is_some_and(|error| error >= 0.05) => {
            format!(
                "{} {}",
                rounding.show(&about),
                figures::error(&about, Statistic::Mean).unwrap_or_default()
            )
        }
        Units::About(about) => rounding.show(&about),
        Units::Beyond(0) => "past its limit".into(),
        Units::Beyond(most) => format!("beyond {}", rounding.given(most as f64)),
        Units::Unsure => "unsure".into(),
    }
}

fn table(scenario: &Scenario, worths: &[balance::Worth]) -> Table {
    let mut rows = Vec::new();
    for (worth, step) in worths
        .iter()
        .flat_map(|worth| worth.steps.iter().map(move |step| (worth, step)))
    {
        let (units, note) = match step.units {
            Some(Units::About(about)) => (with_interval(&about), None),
            other => ([const { Field::Empty }; 3], other.map(in_units)),
        };
        let change = &step.change;
        let which = [
            step.name.as_str().into(),
            (&step.from).into(),
            (&step.to).into(),
            scenario.measures[worth.measure].text.as_str().into(),
        ];
        let own = (which
            .into_iter()
            .chain([change.before.value.into(), change.after.value.into()]))
        .chain(with_interval(&change.difference))
        .chain(units)
        .chain([
            note.into(),
            change.after.share.into(),
            change.difference.engine().into(),
        ]);
        rows.push(report::keyed_row(scenario, worth.cell, own));
    }
    let text = |name| (name, Holds::Text);
    let real = |name| (name, Holds::Real);
    let figures = [
        "base",
        "estimate",
        "difference",
        "low",
        "high",
        "units",
        "units_low",
        "units_high",
    ]
    .map(real);
    let own = (["parameter", "from", "to", "measure"]
        .map(text)
        .into_iter()
        .chain(figures))
    .chain([text("units_note"), real("share"), text("engine")]);
    report::keyed(scenario, &own.collect_vec()).with_rows(rows)
}
