//! Figures and their 95% intervals, from counts or exact weights.
//!
//! Only arithmetic, `sqrt` and `libm` are used, in a fixed order, so that every processor gives
//! the same bits.

mod estimate;
pub mod fit;
#[cfg(test)]
mod tests;

pub use estimate::{Estimate, WHOLLY_EXACT, certainty, chance, differ, difference, estimate, share};
