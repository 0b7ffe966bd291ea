//! What the files of one run have to tell, worked out once.

use rayon::prelude::*;

use super::book_table::BookTable;
use super::chart::{Chart, Plan};
use super::grid::Grid;
use super::{Added, Impact, Listing, Table, data, pdf, strategy};
use crate::balance::{self, Check};
use crate::engine::Progress;
use crate::error::Result;
use crate::study::Study;

/// What a command adds to the usual files.
#[derive(Default)]
pub struct Extras {
    /// Each is written as `NAME.csv`, instead of a usual table of that name.
    pub tables: Vec<(&'static str, Table)>,
    /// Sentences that come first among the report's findings.
    pub findings: Vec<String>,
    /// Tables that open the report.
    pub listings: Vec<Listing>,
    /// These come before the scenario's own, and replace any of the same stem.
    pub charts: Vec<Chart>,
    /// What the sheet of cases gains, in place of the measures and verdicts.
    pub added: Option<Vec<Added>>,
    /// The command line that repeats the run, where `sortilege run` would not.
    pub command: Option<String>,
    /// For the index.
    pub house_rules: Vec<Impact>,
}

pub struct Contents<'s> {
    pub study: &'s Study,
    /// The small tables, by name.
    pub tables: Vec<(&'static str, Table)>,
    pub findings: Vec<String>,
    pub listings: Vec<Listing>,
    /// The strategy, where it is short.
    pub best_play: Vec<Listing>,
    pub checks: Vec<Check>,
    pub charts: Vec<Chart>,
    /// One for each chart.
    grids: Vec<Grid>,
    /// Those that the scenario asks for.
    pub book_tables: Vec<BookTable>,
    pub command: Option<String>,
    pub house_rules: Vec<Impact>,
}

impl<'s> Contents<'s> {
    pub fn of(study: &'s Study, extras: Extras) -> Result<Self> {
        let scenario = &*study.scenario;
        let Extras { mut tables, mut findings, listings, mut charts, command, house_rules, .. } = extras;
        let given = |name| tables.iter().any(|(given, _)| *given == name);
        let (own_differences, own_targets) = (!given("differences"), !given("targets"));
        let best_play = if given("strategy") { Vec::new() } else { strategy::in_short(study) };

        if scenario.variants.len() > 1 && own_differences {
            let differences = balance::differences(study);
            let told = super::findings(scenario, &differences);
            findings.retain(|finding| !told.contains(finding));
            findings.extend(told);
            tables.push(("differences", data::differences(scenario, &differences)));
        }
        let mut checks = Vec::new();
        if !scenario.targets.is_empty() && own_targets {
            checks = balance::targets(study);
            tables.push(("targets", data::targets(scenario, &checks)));
        }

        let mut planned = Plan::new(scenario)?.charts(study);
        planned.retain(|own| !charts.iter().any(|extra| extra.stem.eq_ignore_ascii_case(&own.stem)));
        charts.extend(planned);
        let grids = charts.par_iter().map(Grid::of).collect();
        let book_tables = BookTable::all(study)?;
        Ok(Self {
            study,
            tables,
            findings,
            listings,
            best_play,
            checks,
            charts,
            grids,
            book_tables,
            command,
            house_rules,
        })
    }

    pub fn charts_with_grids(&self) -> impl Iterator<Item = (&Chart, &Grid)> {
        self.charts.iter().zip(&self.grids)
    }
}

/// The bytes of `report.pdf` alone.
pub fn document(study: &Study, extras: Extras, progress: &Progress) -> Result<Vec<u8>> {
    Ok(pdf::report(&Contents::of(study, extras)?, progress)?.0)
}
