//! The one cell that a question is about.

use crate::error::{Diagnostic, Result};
use crate::hint::Hint;
use crate::scenario::{Draft, OptionsDraft, Role, Scenario};

pub enum Which {
    /// A draft with several is refused.
    Only,
    /// By its index among the draft's.
    Cell(usize),
}

impl Which {
    /// `why` says what needs one cell, as in "`roll` plays one trial".
    pub(super) fn find(&self, draft: &Draft, options: &OptionsDraft, why: &str) -> Result<(Scenario, usize)> {
        if let Self::Cell(cell) = *self {
            return Ok((draft.check(options)?, cell));
        }
        let mut draft = draft.clone();
        let has_param =
            || draft.loader().load(&draft.rule).is_ok_and(|rule| rule.find_param("variant").is_ok());
        let picked = (!draft.variants.is_empty() && !has_param()).then(|| draft.take("variant")).flatten();
        let scenario = draft.check(options)?;
        let mut cell = 0;
        for (key, axis) in scenario.axes().iter().enumerate().filter(|(_, axis)| axis.values.len() > 1) {
            if let Some(typed) = picked.iter().flat_map(|it| &it.values).find(|_| axis.role == Role::Variant)
            {
                let mut names = scenario.variants.iter().map(|variant| &variant.name);
                let unknown =
                    Diagnostic::about(typed, "is not a variant").suggest(typed.text(), names.clone());
                cell = scenario.along(cell, key, names.position(|name| name == typed.text()).ok_or(unknown)?);
                continue;
            }
            let message = format!("{why}, and `{}` has several values", axis.name);
            let hint = Hint::OneValue(axis.name.clone(), axis.values[0].to_string());
            return Err(Diagnostic::error(message).hint(hint).into());
        }
        Ok((scenario, cell))
    }
}
