//! The rules language and the bundled rules, through the library as its users call it.

mod odds;
mod support;
