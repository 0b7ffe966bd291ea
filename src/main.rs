//! The `sortilege` command.

fn main() {}
