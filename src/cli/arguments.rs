//! Reads the words typed after `sortilege`.

use clap::builder::Styles;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, CommandFactory, FromArgMatches, Parser};

use super::commands::Command;
use super::text::{ACCENT, STRONG};

const EXAMPLES: &str = "\
Try:
  sortilege odds 4d6kh3                       the odds of any dice
  sortilege rules                             the bundled game rules
  sortilege odds ritual presence=4..12        a sweep over one parameter
  sortilege examples && sortilege run scenarios

Each command has examples of its own, as in `sortilege odds --help`.

Exit status: 0 done; 1 a target, goal or verification was missed; 2 bad input,
a rule's run-time error or a limit; 3 anything else.";

/// What does this rule do? Odds, tables and print-ready charts for tabletop games.
#[derive(Parser)]
#[command(
    name = "sortilege",
    bin_name = "sortilege",
    version,
    after_help = EXAMPLES,
    max_term_width = 80,
    styles = Styles::plain().header(STRONG).usage(STRONG).literal(ACCENT),
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// Show no progress, notes or warnings
    #[arg(long, global = true, display_order = 100)]
    pub quiet: bool,
}

impl Arguments {
    pub fn read() -> Result<Self, clap::Error> {
        // Rule text such as `-d6` looks like a flag. Allowing that only on a second reading keeps
        // the suggestions for mistyped flags.
        let matches = Self::command().try_get_matches().or_else(|error| {
            if !is_unknown_short_flag(&error) {
                return Err(error);
            }
            let lenient = Self::command().mut_subcommands(|command| command.mut_args(allow_minus));
            lenient.try_get_matches()
        })?;
        Self::from_arg_matches(&matches)
    }
}

fn is_unknown_short_flag(error: &clap::Error) -> bool {
    let word = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    error.kind() == ErrorKind::UnknownArgument && word.is_some_and(|word| !word.starts_with("--"))
}

fn allow_minus(arg: Arg) -> Arg {
    let holds_rule = ["rule", "other", "from"].contains(&arg.get_id().as_str());
    arg.allow_hyphen_values(holds_rule)
}
