use crate::cli::Context;
use crate::cli::flags::{self, Answering};
use crate::cli::status::Status;
use crate::cli::text::{counted, faint};
use crate::cli::view;
use crate::error::Result;
use crate::questions::{self, Advised, Which};
use crate::report::{Extras, Listing};

/// Rows of one choice that are set out for reading.
const MOST_ROWS: usize = 600;

/// Show the best play of a rule in which a player chooses
#[derive(clap::Args)]
#[command(after_help = "\
For each choice, it lists the situations that can arise, the best option in
each, and what the next best option loses.

Examples:
  sortilege strategy willpower-working
  sortilege strategy willpower-working pool=8 --format csv")]
pub struct Strategy {
    /// A bundled name, a .rules file, or a scenario file
    rule: String,

    /// A parameter's value, such as pool=8
    #[arg(value_name = "SETTING")]
    settings: Vec<String>,

    #[command(flatten)]
    how: Answering,
}

impl Strategy {
    pub fn execute(self, context: &Context) -> Result<Status> {
        let (terminal, runner) = (&context.terminal, self.how.effort.runner()?);
        let question =
            questions::Strategy { draft: flags::draft(&self.rule, &self.settings)?, cell: Which::Only };
        let find = || question.answer(&self.how.effort.automatic(), &runner.progress);
        let Advised { scenario, cell, told, warnings } =
            context.working(&runner, "Finding best play", find)?;
        if self.how.out.is_none() {
            terminal.warn(scenario.warnings.iter().chain(&warnings));
        }
        let listings: Vec<_> = told.listings.into_iter().map(shortened).collect();
        if let Some(format) = self.how.printing.data() {
            terminal.data(&told.table, format);
        } else {
            terminal.say(view::title(&scenario));
            if scenario.cells.len() > 1 {
                terminal.say(faint(cell));
            }
            terminal.say(told.lead.as_str());
            listings.iter().for_each(|listing| view::listing(terminal, listing));
        }
        if self.how.out.is_some() {
            let played = context.ask_with(runner, scenario, &self.how)?;
            let tables = vec![("strategy", told.table)];
            context.file(&played, || Extras {
                tables,
                findings: vec![told.lead],
                listings,
                ..Extras::default()
            })?;
        }
        Ok(Status::Done)
    }
}

fn shortened(mut listing: Listing) -> Listing {
    if let Some(more) = listing.rows.len().checked_sub(MOST_ROWS).filter(|&more| more > 0) {
        listing.rows.truncate(MOST_ROWS);
        listing.note = format!("And {}: --format csv gives them all.", counted(more, "more row"));
    }
    listing
}
