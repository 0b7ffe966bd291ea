//! Is there a mistake in this file?

use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::{self, Job};
use crate::error::{Diagnostic, Result};
use crate::files::Files;
use crate::report::chart::Plan;
use crate::report::font::Font;
use crate::scenario::{Draft, OptionsDraft, Style};

pub enum Check {
    /// The draft's rule alone, which may be a part of other rules.
    Rule(Draft),
    Scenario(Draft),
    Style(Arc<dyn Files>, PathBuf),
}

/// What a file with no mistakes holds.
pub enum Contents {
    Rule { params: usize, outputs: usize },
    Scenario { cells: usize },
    Style,
}

impl Check {
    /// The contents, and any warnings.
    pub fn answer(&self) -> Result<(Contents, Vec<Diagnostic>)> {
        match self {
            Self::Rule(draft) => {
                let rule = draft.loader().allowing_parts().load(&draft.rule)?;
                if !rule.outputs.is_empty() {
                    engine::check(Job::new(&rule, &rule.defaults()))?;
                }
                Ok((Contents::Rule { params: rule.params.len(), outputs: rule.outputs.len() }, rule.warnings))
            }
            Self::Style(files, path) => {
                let (style, warnings) = Style::read(Arc::clone(files), path)?;
                Font::of(&style)?;
                Ok((Contents::Style, warnings))
            }
            Self::Scenario(draft) => {
                let scenario = draft.check(&OptionsDraft::default())?;
                let plan = Plan::new(&scenario)?;
                Ok((
                    Contents::Scenario { cells: scenario.cells.len() },
                    [scenario.warnings, plan.warnings].concat(),
                ))
            }
        }
    }
}
