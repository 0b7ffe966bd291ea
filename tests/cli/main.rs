//! Drives the real binary, as a user would.

#[path = "../support/mod.rs"]
pub mod support;

mod docs;
