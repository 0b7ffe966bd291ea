//! Monte Carlo odds, tables and print-ready charts for tabletop game rules.
//!
//! Load a [`Scenario`] from a file or make one from a rule, run it with some [`Options`], and read
//! its [`Results`] or write them out as a report. Whatever goes wrong is an [`Error`] that points
//! at the mistake and says how to fix it.
//!
//! ```
//! use sortilege::{Options, Scenario};
//!
//! let results = Scenario::from_rule("param bonus = 0; output hit = d20 + bonus >= 15")
//!     .set("bonus=0..4")?
//!     .measure("hit")
//!     .run(&Options::default().trials(100_000))?;
//!
//! for (bonus, cell) in results.cells().enumerate() {
//!     let chance = cell.estimate("hit").and_then(|hit| hit.value()).unwrap();
//!     println!("{:?}: {:.1}%", cell.keys(), 100.0 * chance);
//!     assert!((chance - (6 + bonus) as f64 / 20.0).abs() < 0.01);
//! }
//! # Ok::<(), sortilege::Error>(())
//! ```

// Much of the core serves only the commands, which the static page lacks.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

#[cfg(all(target_family = "wasm", not(feature = "page")))]
compile_error!("a build for WebAssembly needs the feature `page`");

// In the order that data flows: a module imports only from those above it.
mod limits;

#[cfg(target_family = "wasm")]
mod host;

mod source;

mod hint;

mod error;

mod files;

mod mistakes;

mod lang;

mod fault;

mod dice;

mod engine;

mod stats;

mod scenario;

mod study;

mod balance;

#[cfg(not(target_family = "wasm"))]
mod disk;

mod report;

mod questions;

#[cfg(not(target_family = "wasm"))]
mod threads;

mod workbench;

#[cfg(not(target_family = "wasm"))]
mod cli;

#[cfg(not(target_family = "wasm"))]
mod api;

#[cfg(not(target_family = "wasm"))]
pub use api::{Cell, Engine, Estimate, Options, Results, Scenario};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main as command_line;
pub use error::Error;
