//! Long work: a progress bar on a terminal, and a way for Ctrl-C to reach it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Context;
use super::text::printable;
use crate::engine::Progress;
use crate::study::{Runner, Watch};

const TICK: Duration = Duration::from_millis(50);
/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(250);

const MEASURED: &str = "{msg} {wide_bar:.cyan} {percent:>3}%, about {eta} left";
const UNMEASURED: &str = "{spinner:.cyan} {msg}";

impl Context {
    /// Plays trials under a bar that estimates the time left.
    pub(super) fn playing<T>(&self, runner: &Runner, what: &str, work: impl FnOnce() -> T) -> T {
        self.attend(runner, what, MEASURED, work)
    }

    /// Does work whose length cannot be known, under a spinner.
    pub(super) fn working<T>(&self, runner: &Runner, what: &str, work: impl FnOnce() -> T) -> T {
        self.attend(runner, what, UNMEASURED, work)
    }

    fn attend<T>(
        &self,
        runner: &Runner,
        what: &str,
        template: &str,
        work: impl FnOnce() -> T,
    ) -> T {
        let attendant = Attendant {
            watch: &runner.watch(),
            interrupt: &self.progress,
            label: self.terminal.shows_progress().then_some(what),
            template,
        };
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel();
            scope.spawn(move || attendant.wait(ended));
            work()
        })
    }
}

struct Attendant<'a> {
    watch: &'a Watch,
    interrupt: &'a Progress,
    /// `None` shows nothing.
    label: Option<&'a str>,
    template: &'a str,
}

impl Attendant<'_> {
    fn wait(self, ended: Receiver<()>) {
        let (start, mut bar) = (Instant::now(), None);
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if self.interrupt.check().is_err() {
                self.watch.cancel();
                return;
            }
            if let Some(label) = self.label.filter(|_| start.elapsed() > PATIENCE) {
                let (done, all) = self.watch.progress();
                let bar = bar.get_or_insert_with(|| self.bar(label, done));
                bar.set_length(all.max(1));
                bar.set_position(done);
                bar.tick();
            }
        }
    }

    fn bar(&self, label: &str, done: u64) -> ProgressBar {
        let style = ProgressStyle::with_template(self.template).expect("a valid template");
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_position(done);
        // The head start is no guide to the pace.
        bar.reset_eta();
        bar.with_message(printable(label).into_owned())
            .with_finish(ProgressFinish::AndClear)
    }
}
