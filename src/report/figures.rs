//! The report/figures module.
