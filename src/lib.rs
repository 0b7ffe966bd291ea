//! Monte Carlo odds, tables and print-ready charts for tabletop game rules.

// In the order that data flows: a module imports only from those above it.
mod limits;

mod source;

mod error;

mod lang;

mod dice;

mod engine;

mod stats;

mod scenario;

mod study;

mod balance;

mod report;

mod workbench;

mod cli;

pub use error::Error;
