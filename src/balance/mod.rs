//! The balance module.
