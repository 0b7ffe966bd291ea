//! From source text to a checked [`Rule`].

pub mod bundled;
mod formula;
mod load;
mod measure;
mod rule;
mod setting;
pub mod tree;

pub use formula::{Formula, Input};
pub use load::{Loader, load};
pub use measure::{Measure, Probe, Statistic};
pub use rule::{Allowed, Kind, Output, Param, Rule, Signature, Value};
