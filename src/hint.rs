//! What to do about a mistake.

use std::fmt;

/// Advice that names a flag, a command or a control is a variant, which each front end words for itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    /// Reads the same everywhere.
    Text(String),
    /// Says what to write in a scenario, for which a page has a control.
    Write(Key, String),
    Simulate,
    Solve,
    FewerTrials,
    CoarserPrecision,
    /// One value was given as several.
    Sweep,
    /// The same, for one side of a comparison.
    SweepBothSides,
    /// An axis's name, and a value for it.
    OneValue(String, String),
    RunScenario,
    RunWith,
    NameRule,
    NameSecondSide,
    NameGoal,
    NameMeasure,
    FewerPanels,
}

/// A part of a scenario that a hint may tell its reader to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Sweep,
    List,
    Derive,
    Variants,
    Charts,
    Font,
    SheetColumns,
    SheetNames,
    SheetTab,
    SheetWhere,
}

impl Key {
    pub fn hint(self, text: impl Into<String>) -> Hint {
        Hint::Write(self, text.into())
    }
}

impl<T: Into<String>> From<T> for Hint {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

/// As the command line and the library word it.
impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text(text) | Self::Write(_, text) => text,
            Self::Simulate => "use `--engine simulate`, which gives each figure with its margin of error",
            Self::Solve => "`--engine exact` needs no trials",
            Self::FewerTrials => {
                "a million trials give a chance to 0.1 of a point; `--engine exact` needs none"
            }
            Self::CoarserPrecision => "ask for `0.0001%` or coarser, or use `--engine exact`",
            Self::Sweep => "only the names under `[sweep]` take several values",
            Self::SweepBothSides => {
                "`--to` takes one value; to sweep both sides, give the setting without `--to`"
            }
            Self::OneValue(name, value) => {
                let is_plain = value.chars().all(|letter| letter.is_alphanumeric() || "_+-.".contains(letter));
                let quote = if is_plain { "" } else { "\"" };
                return write!(f, "give it one, as in `{name}={quote}{value}{quote}`, or use `odds`");
            }
            Self::RunScenario => "that is a scenario: use `sortilege run` on it",
            Self::RunWith => "to try it on every rule that shares what it extends, use `sortilege run SCENARIOS --with FILE.rules`",
            Self::NameRule => {
                "add a line such as `rule = \"ritual\"` above the first heading; `sortilege rules` lists them"
            }
            Self::NameSecondSide => "name a second rule, or change a parameter as in `--to name=value`",
            Self::NameGoal => "add one such as `--goal \"success >= 60%\"`",
            Self::NameMeasure => {
                "add one such as `--measure success`; `sortilege rules NAME` lists a rule's outputs"
            }
            Self::FewerPanels => "sweep fewer values, or leave out `--out`",
        })
    }
}
