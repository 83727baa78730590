//! What a long command is waiting for, on standard error.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::inert;

/// A spinner on a terminal, and in a log one line for each change.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn start() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
        let spinner = ProgressBar::new_spinner().with_style(style);
        spinner.enable_steady_tick(Duration::from_millis(120));
        Self(spinner)
    }

    pub(crate) fn show(&self, message: &str) {
        let message = inert(message).into_owned();
        if self.0.is_hidden() && self.0.message() != message {
            // Progress that cannot be shown is no reason to stop.
            let _ = writeln!(std::io::stderr(), "{message}");
        }
        self.0.set_message(message);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// A bar on a terminal, once a run has lasted long enough to wonder about.
pub(crate) struct FileProgress {
    bar: ProgressBar,
    done: AtomicU64,
}

impl FileProgress {
    pub(crate) fn new(files: usize) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files").expect("the template is valid");
        let bar = ProgressBar::new(files as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, done: AtomicU64::new(0) }
    }

    pub(crate) fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if self.bar.elapsed() > Duration::from_millis(500) {
            self.bar.set_position(done);
        }
    }
}
