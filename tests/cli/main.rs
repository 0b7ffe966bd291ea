//! Drives the real binary, as a user would.

#[path = "../support/mod.rs"]
pub mod support;

mod balance;
mod batches;
mod book;
mod charts;
mod compare;
mod dice;
mod docs;
mod house_rules;
#[cfg(unix)]
mod interruptions;
mod jobs;
mod limits;
mod manners;
mod measures;
mod mechanics;
mod mistakes;
mod odds;
mod oracle;
mod released;
mod repeatable;
mod starting;
mod strategy;
