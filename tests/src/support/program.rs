//! Runs the `kubeverdict` program.

use std::ffi::OsStr;
use std::process::Command;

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

    pub(crate) fn json(self) -> Json {
        let outcome = self.arg("-ojson").run();
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|error| panic!("{error}: {outcome:?}"))
    }
}
