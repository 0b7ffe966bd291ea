//! The report/chart module.
