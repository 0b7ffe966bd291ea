//! From text to what was written, with no name resolved and no kind known.

mod advice;
mod aggregates;
pub mod ast;
mod cursor;
mod declaration;
mod dice;
mod expression;
mod lexer;
mod measure;
mod modifiers;
mod statement;
mod tidy;

pub use dice::{hints_for_dice, is_dice, resembles_dice};
pub use expression::{parse_expression, parse_formula};
pub use lexer::KEYWORDS;
pub use measure::{parse_arithmetic, parse_measure, split_name};
pub use statement::{AIMS, parse_file};
pub use tidy::tidy;
