//! From source text to a checked [`Rule`].

mod arithmetic;
pub mod bundled;
mod check;
mod choices;
mod dice_value;
mod doubts;
mod formula;
pub mod held;
pub mod label;
pub mod layout;
mod load;
mod measure;
mod recorded;
mod rule;
mod scope;
mod setting;
mod syntax;
mod term;
pub mod tree;
mod value;

pub use arithmetic::{Arithmetic, Operator};
pub use check::BUILTINS;
pub use dice_value::{DiceSource, DiceValue};
pub use formula::Formula;
pub use load::{Loader, Reach, gained_params, load};
pub use measure::CheckedMeasure;
pub use rule::{Aim, Allowed, Output, Param, Rule, Signature};
pub use scope::{Input, Scope};
pub use syntax::{AIMS, KEYWORDS, split_name};
pub use term::{HiddenOutput, Measured, Term};
pub use value::{Kind, Statistic, Value};
