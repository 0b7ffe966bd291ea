//! A figure in a table, and the small print under it.

use super::{Engines, largest_error, share_note};
use crate::cli::text::{Text, faint};
use crate::lang::Statistic;
use crate::report::figures::{MISSING, Rounding, bracketed_share};
use crate::stats::Estimate;

impl Engines {
    /// For a table with no room for remarks: the figure, then its share in brackets.
    pub fn entry(self, estimate: Option<&Estimate>, rounding: Rounding) -> Text {
        estimate.map_or(MISSING.into(), |estimate| {
            Text::from(self.figure(estimate, rounding)).then(faint(bracketed_share(estimate)))
        })
    }
}

/// The small print under a table of [`Engines::entry`]s.
pub fn small_print(estimates: &[Estimate], statistic: Statistic) -> Vec<String> {
    let error = largest_error(estimates, statistic).map(|error| format!("The largest error is {error}."));
    error.into_iter().chain(share_note(estimates)).collect()
}
