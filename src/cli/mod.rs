//! The command line.

mod arguments;
mod book;
mod columns;
mod commands;
mod creating;
mod flags;
mod running;
mod sources;
mod stack;
mod status;
mod terminal;
mod text;
pub(crate) mod view;
mod waiting;
mod watching;

use std::panic;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use self::arguments::Arguments;
use self::running::Context;
use self::status::Status;
use self::terminal::{Terminal, report};
use crate::engine::Progress;
use crate::error::{Diagnostic, Error};
use crate::limits;

/// How long the work gets to tidy up after Ctrl-C. Results are safe whenever the process ends.
const GRACE: Duration = Duration::from_millis(600);

/// Runs the command that this process was started with.
pub fn main() -> ExitCode {
    panic::set_hook(Box::new(|fault| report(&apology(fault))));
    let status = match Arguments::read() {
        Ok(arguments) => supervise(arguments),
        Err(usage) => {
            // A closed pipe is no error here.
            let _ = usage.print();
            if usage.use_stderr() { Status::Refused } else { Status::Done }
        }
    };
    ExitCode::from(status as u8)
}

/// Works on a thread with room for deeply nested rules, while this one listens for Ctrl-C.
fn supervise(arguments: Arguments) -> Status {
    let endless = arguments.command.is_endless();
    let progress = Arc::new(Progress::default());
    // The work sends its status, and Ctrl-C sends none.
    let (events, inbox) = mpsc::channel();
    let interrupts = events.clone();
    // With no handler Ctrl-C still ends the process, only less tidily.
    let _ = ctrlc::set_handler(move || _ = interrupts.send(None));

    let context = Context { terminal: Terminal::new(arguments.quiet), progress: Arc::clone(&progress) };
    let worker = thread::Builder::new().stack_size(limits::STACK_BYTES);
    let started = worker.spawn(move || {
        let status = guarded(|| execute(arguments, &context));
        _ = events.send(Some(status));
    });
    if let Err(error) = started {
        report(&Diagnostic::error(format!("could not start: {error}")));
        return Status::Failed;
    }

    if let Ok(Some(status)) = inbox.recv() {
        return status;
    }
    progress.cancel();
    match inbox.recv_timeout(GRACE) {
        _ if endless => Status::Done,
        Ok(Some(status)) => status,
        _ => {
            Error::cancelled().diagnostics.iter().for_each(report);
            Status::Failed
        }
    }
}

fn execute(arguments: Arguments, context: &Context) -> Status {
    let terminal = &context.terminal;
    let ended = arguments.command.execute(context);
    let ended = ended.and_then(|status| terminal.delivered().map(|()| status));
    ended.unwrap_or_else(|error| terminal.fail(&error))
}

/// Turns a panic, which the hook has already reported, into a status.
fn guarded(work: impl FnOnce() -> Status) -> Status {
    panic::catch_unwind(panic::AssertUnwindSafe(work)).unwrap_or(Status::Failed)
}

fn apology(fault: &panic::PanicHookInfo) -> Diagnostic {
    let what = fault.payload_as_str().unwrap_or("no details");
    let location = fault.location().map_or(String::new(), |at| format!(" at {at}"));
    Diagnostic::error("Sortilege ran into a fault of its own; you did nothing wrong")
        .hint("please report it, with the command and the files that you used")
        .hint(format!("version {}{location}: {what}", env!("CARGO_PKG_VERSION")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_status_three() {
        assert_eq!(guarded(|| panic!("planted")) as u8, 3);
    }
}
