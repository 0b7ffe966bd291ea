//! The `sortilege` command.

fn main() -> std::process::ExitCode {
    sortilege::command_line()
}
