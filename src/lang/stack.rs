//! Room for the parser's and the checker's recursion, whichever thread asks for them.

use std::{panic, thread};

use crate::error::{Diagnostic, Error, Result};
use crate::limits::STACK_BYTES;

/// The name of every thread that is started with [`STACK_BYTES`] and may load a rule.
pub const ROOMY: &str = "sortilege";

pub fn with_room<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if thread::current().name() == Some(ROOMY) {
        return work();
    }
    thread::scope(|scope| {
        let roomy = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = roomy.spawn_scoped(scope, work).map_err(|error| {
            let failed = Diagnostic::error(format!("could not start a thread: {error}"));
            Error::system(failed.hint("close some other programs, and try again"))
        })?;
        worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}
