//! The report/grid module.
