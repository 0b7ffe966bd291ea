//! From source text to a checked [`Rule`].

pub mod bundled;
mod check;
mod formula;
mod load;
mod measure;
mod mistakes;
mod recorded;
mod rule;
mod setting;
mod stack;
mod syntax;
pub mod tree;

pub use formula::{Formula, Input};
pub use load::{Loader, load};
pub use measure::{Measure, Probe, Statistic};
pub use rule::{Allowed, Kind, Output, Param, Rule, Signature, Value};
pub use stack::ROOMY;
