//! Running other programs, so that a failure names its command and a download cannot hang.

use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

pub(crate) trait Run {
    fn run(&mut self) -> Result<()>;

    /// Runs a download, and ends it after `minutes`. Its output goes to standard error, which leaves standard output to
    /// the program that `cargo xtask run` runs.
    fn download(&mut self, minutes: u64) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start {}", describe(self)))?;
        succeeded(self, status)
    }

    fn download(&mut self, minutes: u64) -> Result<()> {
        eprintln!("Running {}", describe(self));
        let started = self.stdin(Stdio::null()).stdout(io::stderr()).spawn();
        let mut child = started.with_context(|| format!("cannot start {}", describe(self)))?;
        if let Some(status) = child.wait_timeout(Duration::from_secs(minutes * 60))? {
            return succeeded(self, status);
        }
        child.kill()?;
        child.wait()?;
        bail!("{} did not finish in {minutes} minutes", describe(self))
    }
}

fn succeeded(command: &Command, status: ExitStatus) -> Result<()> {
    ensure!(status.success(), "{} failed ({status})", describe(command));
    Ok(())
}

fn describe(command: &Command) -> String {
    let words: Vec<_> =
        [command.get_program()].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect();
    format!("`{}`", words.join(" "))
}
