//! The workbench's server, asked what its page would ask. The page's own tests are in `web/`.

#[path = "../support/mod.rs"]
pub mod support;

mod adding;
mod agreement;
mod guards;
mod opening;
mod overrides;
mod questions;
mod saving;
mod server;
mod strategy;
