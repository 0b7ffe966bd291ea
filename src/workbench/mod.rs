//! The workbench module.
