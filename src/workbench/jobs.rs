//! The work in hand. A newer request stops the older one of its name, and so does a page that leaves.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::answers::overdue;
use crate::engine::Progress;
use crate::error::{Diagnostic, Error, Result};
use crate::limits::{WORKBENCH_JOBS, WORKBENCH_SECONDS};
use crate::study::Runner;

pub struct Jobs {
    running: Mutex<HashMap<String, Arc<Progress>>>,
    patience: Duration,
}

/// Stops its work when dropped, as it is when the browser hangs up.
struct Ticket<'j> {
    jobs: &'j Jobs,
    name: String,
    progress: Arc<Progress>,
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.progress.cancel();
        let mut running = self.jobs.running();
        if running.get(&self.name).is_some_and(|progress| Arc::ptr_eq(progress, &self.progress)) {
            running.remove(&self.name);
        }
    }
}

impl Jobs {
    pub fn new() -> Self {
        Self { running: Mutex::default(), patience: Duration::from_secs(WORKBENCH_SECONDS) }
    }

    fn running(&self) -> MutexGuard<'_, HashMap<String, Arc<Progress>>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The part done so far, from 0 to 1, if a job of this name is running.
    pub fn progress(&self, name: &str) -> Option<f64> {
        Some(self.running().get(name)?.part())
    }

    /// Does work on a thread of its own. A job with no name is never replaced.
    pub async fn run<T: Send + 'static>(
        &self,
        name: Option<String>,
        work: impl FnOnce(&Runner) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let runner = Runner::default();
        let progress = Arc::clone(&runner.progress);
        let name = name.unwrap_or_else(|| format!("{progress:p}"));
        let _ticket = self.enter(name, progress)?;
        let work = tokio::task::spawn_blocking(move || work(&runner));
        match tokio::time::timeout(self.patience, work).await {
            Ok(Ok(done)) => done,
            Ok(Err(_)) => Err(Error::system(
                Diagnostic::error("Sortilege ran into a fault of its own; you did nothing wrong")
                    .hint("the terminal has the details; please report them"),
            )),
            Err(_) => Err(overdue()),
        }
    }

    fn enter(&self, name: String, progress: Arc<Progress>) -> Result<Ticket<'_>> {
        let mut running = self.running();
        if running.len() >= WORKBENCH_JOBS && !running.contains_key(&name) {
            let busy = format!("the workbench is working on {WORKBENCH_JOBS} things already, its limit");
            return Err(Diagnostic::error(busy).hint("wait a moment, or close some of its tabs").into());
        }
        if let Some(older) = running.insert(name.clone(), Arc::clone(&progress)) {
            older.cancel();
        }
        Ok(Ticket { jobs: self, name, progress })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_that_takes_too_long_is_refused_and_stopped() {
        let jobs = Jobs { patience: Duration::from_millis(20), ..Jobs::new() };
        let (stopped, told) = std::sync::mpsc::channel();
        let endless = move |runner: &Runner| {
            while runner.progress.check().is_ok() {
                std::thread::yield_now();
            }
            stopped.send(()).map_err(|_| Error::cancelled())
        };
        let error = jobs.run(None, endless).await.unwrap_err();
        assert!(error.to_string().contains("the workbench's limit"), "{error}");
        told.recv_timeout(Duration::from_secs(30)).unwrap();
    }

    #[test]
    fn only_so_many_jobs_run_at_once() {
        let jobs = Jobs::new();
        let enter = |name: usize| jobs.enter(name.to_string(), Arc::default());
        let mut tickets: Vec<_> = (0..WORKBENCH_JOBS).map(|name| enter(name).unwrap()).collect();
        assert!(enter(WORKBENCH_JOBS).is_err());
        tickets.pop();
        assert!(enter(WORKBENCH_JOBS).is_ok());
    }
}
