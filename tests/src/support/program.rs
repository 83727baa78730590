//! Runs the `kubeverdict` program.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStderr, Command, Stdio};

use serde_json::Value as Json;

use super::{NOW, build_folder, cache_home, component, root, run_with_input};

pub(crate) struct Program {
    command: Command,
    input: Vec<u8>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Program {
    /// `words` are separated by spaces, and paths in them start at the repository's root.
    pub(crate) fn new(words: &str) -> Self {
        let mut command = Command::new(build_folder().join("kubeverdict"));
        command.args(words.split(' ')).current_dir(root()).env_clear().env("XDG_CACHE_HOME", cache_home());
        Self { command, input: Vec::new() }
    }

    pub(crate) fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub(crate) fn at_fixed_time(self) -> Self {
        self.arg("--now").arg(NOW)
    }

    pub(crate) fn through_module(self) -> Self {
        self.arg("--module").arg(component())
    }

    pub(crate) fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    pub(crate) fn run(mut self) -> Outcome {
        let output = run_with_input(&mut self.command, &self.input);
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Starts it, to act while it runs.
    pub(crate) fn spawn(mut self) -> Running {
        let mut child =
            self.command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Running { progress: BufReader::new(child.stderr.take().unwrap()), child }
    }

    pub(crate) fn json(self) -> Json {
        let outcome = self.arg("-ojson").run();
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|error| panic!("{error}: {outcome:?}"))
    }
}

pub(crate) struct Running {
    child: Child,
    progress: BufReader<ChildStderr>,
}

impl Running {
    /// Waits for the next line on standard error.
    pub(crate) fn next_progress(&mut self) -> String {
        (&mut self.progress).lines().next().expect("the program ended").unwrap()
    }

    pub(crate) fn finish(mut self) -> Outcome {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.progress.read_to_string(&mut stderr).unwrap();
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        Outcome { code: self.child.wait().unwrap().code().unwrap(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
