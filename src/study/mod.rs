//! From a scenario to each cell's results, in parallel.

mod idle;
mod results;
mod runner;
mod strategy;
#[cfg(test)]
mod tests;
mod verify;
mod volume;

pub use results::{Study, ValueOdds};
pub use runner::Runner;
pub use strategy::{Strategy, Tactic};
pub use verify::{Disagreement, Verification};
