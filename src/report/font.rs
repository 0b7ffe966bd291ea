//! The report/font module.
