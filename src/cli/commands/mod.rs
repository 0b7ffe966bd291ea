//! One file for each command: its arguments, its help, and what it does.

mod book;
mod check;
mod compare;
mod completions;
mod examples;
mod new;
mod odds;
mod roll;
mod rules;
mod run;
mod serve;
mod strategy;
mod tune;
mod verify;
mod worth;

use super::Context;
use super::status::Status;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Run),
    Odds(odds::Odds),
    Roll(roll::Roll),
    Rules(rules::Rules),
    New(new::New),
    Examples(examples::Examples),
    Check(check::Check),
    Verify(verify::Verify),
    Compare(compare::Compare),
    Tune(tune::Tune),
    Worth(worth::Worth),
    Book(book::Book),
    Strategy(strategy::Strategy),
    Serve(serve::Serve),
    Completions(completions::Completions),
}

impl Command {
    pub(super) fn execute(self, context: &Context) -> Result<Status> {
        match self {
            Self::Run(command) => command.execute(context),
            Self::Odds(command) => command.execute(context),
            Self::Roll(command) => command.execute(context),
            Self::Rules(command) => command.execute(context),
            Self::New(command) => command.execute(context),
            Self::Examples(command) => command.execute(context),
            Self::Check(command) => command.execute(context),
            Self::Verify(command) => command.execute(context),
            Self::Compare(command) => command.execute(context),
            Self::Tune(command) => command.execute(context),
            Self::Worth(command) => command.execute(context),
            Self::Book(command) => command.execute(context),
            Self::Strategy(command) => command.execute(context),
            Self::Serve(command) => command.execute(context),
            Self::Completions(command) => command.execute(context),
        }
    }

    /// Whether Ctrl-C is the ordinary way to end it.
    pub fn is_endless(&self) -> bool {
        matches!(
            self,
            Self::Run(run::Run { watch: true, .. })
                | Self::Book(book::Book { watch: true, .. })
                | Self::Serve(_)
        )
    }
}
