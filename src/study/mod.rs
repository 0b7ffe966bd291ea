//! From a scenario to each cell's results, in parallel.

mod idle;
mod results;
mod runner;
mod verify;

pub use results::{Row, Study};
pub use runner::{Runner, Watch};
pub use verify::{Disagreement, Verification};
