//! The workbench: a page, and what answers it: a server on this machine, or the core in the browser itself.
//!
//! The page holds the whole [`view::View`] and sends it with each question. That is turned
//! into a scenario, and from there on goes as on the command line. [`answers`] takes a
//! question as JSON and gives its answer as JSON; `server` carries those over HTTP, and `browser` to and from a web worker.

mod adding;
mod advice;
mod answers;
#[cfg(not(target_family = "wasm"))]
mod assets;
#[cfg(target_family = "wasm")]
mod browser;
mod cautions;
mod cell;
mod charting;
mod controls;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod files;
mod goal;
#[cfg(not(target_family = "wasm"))]
mod guard;
#[cfg(not(target_family = "wasm"))]
mod jobs;
mod opening;
mod own;
mod picking;
mod problem;
mod results;
mod roll;
#[cfg(not(target_family = "wasm"))]
mod routes;
mod salvage;
mod saving;
#[cfg(not(target_family = "wasm"))]
mod server;
mod sharing;
mod sheets;
mod strategy;
mod suggest;
mod tables;
mod view;
mod worth;

#[cfg(not(target_family = "wasm"))]
pub use server::serve;
