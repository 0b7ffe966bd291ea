//! The rules language and the bundled rules, through the library as its users call it.

mod choices;
mod dice_values;
mod faces;
mod files;
mod fuzz;
mod limits;
mod manual;
mod meaning;
mod mistakes;
mod odds;
mod records;
mod slips;
mod support;
mod whole_tree;
