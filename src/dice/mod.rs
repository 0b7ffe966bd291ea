//! Pools and dice: plain operations on faces, the exact odds of a roll, and drawing from those odds.
//!
//! A pool is a slice of faces, sorted from the highest.

mod arith;
mod die;
pub mod odds;
pub mod pool;
mod reading;
mod rows;
mod sampler;
mod score;
mod throw;

pub use arith::Arith;
pub use die::Flaw;
pub use reading::{Reading, Stage, Total};
pub use rows::{Rows, Words};
pub use sampler::{SMALL_TABLE, Sampler, SmallTable};
pub use score::{Score, Term};
pub use throw::{Explosion, Recipe, Throw};
