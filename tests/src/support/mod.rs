//! The built artefacts, and ways to run them.

mod control_plane;
mod program;
mod wapc;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::{env, fs, io, thread};

use kubeverdict::Source;
use kubeverdict_host::{Config, Module};

pub(crate) use control_plane::{ControlPlane, Kubernetes, eventually};
pub(crate) use program::{Outcome, Program};
pub(crate) use wapc::Policy;

pub(crate) const NOW: &str = "2026-01-01T10:00:05Z";

/// Compiled once for all tests.
pub(crate) static MODULE: LazyLock<Module> = LazyLock::new(|| Module::from_file(component(), &config()).unwrap());

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) fn artefact(name: &str) -> PathBuf {
    let path = root().join("dist").join(name);
    assert!(path.exists(), "dist/{name} is missing: run the tests with `cargo xtask test`");
    path
}

/// The folder of programs that `variable` names. Without it the test is skipped; in CI that is a failure.
pub(crate) fn installed(variable: &str) -> Option<PathBuf> {
    let folder = env::var_os(variable).map(PathBuf::from);
    if folder.is_none() {
        let advice =
            format!("it needs {variable}, which `cargo xtask test` sets where micromamba or conda is installed");
        assert!(env::var_os("CI").is_none(), "this test cannot be skipped in CI: {advice}");
        // Not `eprintln!`, whose output the harness hides when a test passes.
        writeln!(io::stderr(), "SKIPPED {}: {advice}", thread::current().name().unwrap_or("a test")).unwrap();
    }
    folder
}

pub(crate) fn component() -> PathBuf {
    artefact("kubeverdict.wasm")
}

/// `target/debug`, where this test program's own folder is.
fn build_folder() -> PathBuf {
    env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

fn cache_home() -> PathBuf {
    build_folder().join("test-cache")
}

/// Shares compiled code with the program under test, and allows for a busy machine.
pub(crate) fn config() -> Config {
    Config::default().cache_in(cache_home().join("kubeverdict/compiled")).deadline(std::time::Duration::from_secs(120))
}

pub(crate) fn example(name: &str) -> Source {
    Source::new(name, fs::read_to_string(root().join("examples").join(name)).unwrap())
}

/// Runs `command` to its end with `input` on standard input.
pub(crate) fn run_with_input(command: &mut Command, input: &[u8]) -> Output {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).unwrap();
    std::io::Seek::rewind(&mut file).unwrap();
    command.stdin(Stdio::from(file)).output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"))
}

/// The standard output of a command that must succeed.
pub(crate) fn stdout_of(command: &mut Command, input: &str) -> String {
    let Output { status, stdout, stderr } = run_with_input(command, input.as_bytes());
    let stdout = String::from_utf8(stdout).unwrap();
    assert!(status.success(), "{command:?} failed:\n{stdout}{}", String::from_utf8_lossy(&stderr));
    stdout
}

/// Input that nothing should be able to read, each with the code and line that its refusal must have.
pub(crate) fn unreadable_inputs() -> Vec<(&'static str, Vec<u8>, &'static str, u32)> {
    let aliases = (1..40).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    vec![
        ("broken.yaml", b"kind: Pod\nspec: {a: [1}\n".to_vec(), "syntax", 2),
        ("broken.json", b"{\n\"kind\": \"Pod\"\n\"spec\": {}}".to_vec(), "syntax", 3),
        ("empty.yaml", Vec::new(), "empty", 1),
        ("binary.yaml", (0..=255).cycle().take(4096).collect(), "not-text", 1),
        ("bomb.yaml", format!("a0: &a0 x\n{}", aliases.collect::<String>()).into_bytes(), "limit", 5),
        ("deep.yaml", format!("a:\n  {}", "- ".repeat(100_000)).into_bytes(), "limit", 2),
        ("deep.json", format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000)).into_bytes(), "limit", 1),
    ]
}
