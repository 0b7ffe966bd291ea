//! What the front ends ask, as values.
//!
//! A question's `scenario` says what to play. The front end plays that, within its own limits and
//! with its own show of progress, and the answer is read from the study.

pub mod figure;

mod cell;
mod check;
mod compare;
mod house;
mod odds;
mod roll;
mod steps;
mod strategy;
mod tune;
mod worth;

pub use cell::Which;
pub use check::{Check, Contents};
pub use compare::{Compare, Comparison};
pub use house::{HouseRules, Tried};
pub use odds::{Odds, headline};
pub use roll::{Roll, Rolled};
pub use steps::{Steps, in_units};
pub use strategy::{Advised, Strategy};
pub use tune::{Tune, Tuned};
pub use worth::Worth;
