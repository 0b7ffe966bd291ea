//! From a scenario to each cell's results, in parallel.

mod idle;
mod results;
mod runner;
#[cfg(test)]
mod tests;
mod strategy;
mod verify;
mod volume;

pub use results::{Study, ValueOdds};
pub use runner::Runner;
pub use verify::{Disagreement, Verification};
pub use strategy::{Strategy, Tactic};
