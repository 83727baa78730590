//! Builds, tests and packages kubeverdict: `cargo xtask`.

mod conda;
mod npm;
mod process;
mod schemas;
mod toolchain;
mod wasm;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, bail};

use crate::process::Run;
use crate::toolchain::Toolchain;

const USAGE: &str = "\
usage: cargo xtask TASK

  run [ARG]...   build the component and run the program on it; with no arguments, a tour of examples/
  test [ARG]...  run every test; arguments go to cargo test
  lint           rustfmt, clippy, ESLint and tsc
  schemas        regenerate the schemas of built-in kinds from real API servers
  bench          measure speed and memory, as ratios
  conformance [--seed N] [--count N] [PATH]...
                 vary manifests, and print where the module and a real API server disagree
  dist           leave the component, the Kubewarden policy and the npm tarball in dist/";

/// The crates that only make sense as wasm, and the tools.
const NOT_NATIVE: [&str; 5] =
    ["kubeverdict-bench", "kubeverdict-component", "kubeverdict-js", "kubeverdict-policy", "xtask"];

const TOUR: [(&str, &str); 3] = [
    (
        "Is it working across my clusters?",
        "merge examples/federated-deployment.yaml --reports examples/reports.yaml --now 2026-01-01T09:05:00Z",
    ),
    ("Why is this namespace stuck?", "explain namespace shop -f examples/stuck-namespace.yaml"),
    ("Will it be accepted, and will it work?", "check examples/experiment.yaml"),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let outcome = match arguments.split_first().map(|(task, rest)| (task.to_str(), rest)) {
        Some((Some("run"), arguments)) => run(arguments),
        Some((Some("test"), arguments)) => test(arguments).map(|()| ExitCode::SUCCESS),
        Some((Some("lint"), [])) => lint().map(|()| ExitCode::SUCCESS),
        Some((Some("bench"), [])) => bench().map(|()| ExitCode::SUCCESS),
        Some((Some("conformance"), arguments)) => conformance(arguments).map(|()| ExitCode::SUCCESS),
        Some((Some("dist"), [])) => dist().map(|()| ExitCode::SUCCESS),
        Some((Some("schemas"), [])) => schemas::generate().map(|()| ExitCode::SUCCESS),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let component = wasm::component(&Toolchain::find()?)?;
    cargo().args(["build", "--package", "kubeverdict-cli"]).run()?;
    let program = || {
        let mut program = Command::new(target().join("debug/kubeverdict"));
        program.env("KUBEVERDICT_MODULE", &component);
        program
    };
    if !arguments.is_empty() {
        let code = program().args(arguments).status()?.code();
        return Ok(ExitCode::from(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(2)));
    }
    for (question, arguments) in TOUR {
        println!("\n== {question}\n$ kubeverdict {arguments}\n");
        // Each example has a fault, so a bad answer is the right one.
        if !matches!(program().args(arguments.split(' ')).current_dir(root()).status()?.code(), Some(0 | 1)) {
            bail!("kubeverdict {arguments} could not run");
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn test(arguments: &[OsString]) -> Result<()> {
    dist()?;
    // The tests run the program. Building it with them keeps the features, and so the compiled dependencies, the same.
    cargo().args(["build", "--bins", "--tests"]).args(native()).run()?;
    cargo().arg("test").args(native()).args(arguments).envs(kubernetes()).envs(helm()).run()?;
    npm::script("test")
}

fn conformance(arguments: &[OsString]) -> Result<()> {
    wasm::component(&Toolchain::find()?)?;
    let (mut test, mut paths, mut arguments) = (cargo(), Vec::new(), arguments.iter());
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some(flag @ ("--seed" | "--count")) => {
                let number = arguments.next().and_then(|value| value.to_str()?.parse::<u64>().ok());
                let number = number.with_context(|| format!("{flag} takes a whole number"))?;
                test.env(format!("CONFORMANCE_{}", flag[2..].to_uppercase()), number.to_string());
            }
            _ => paths.push(fs::canonicalize(argument).with_context(|| format!("cannot read {}", argument.display()))?),
        }
    }
    if !paths.is_empty() {
        test.env("CONFORMANCE_PATHS", env::join_paths(paths)?);
    }
    // With CI set, the lack of a server is a failure, not a skipped test.
    test.env("CI", "true").envs(kubernetes()).args(["test", "--quiet", "--tests"]).args(native());
    test.args(["conformance", "--", "--ignored", "--no-capture"]).run()
}

/// Always the same packages, so that their dependencies are compiled once.
fn native() -> impl Iterator<Item = &'static str> {
    ["--workspace"].into_iter().chain(NOT_NATIVE.into_iter().flat_map(|name| ["--exclude", name]))
}

/// Where the tests find etcd, kube-apiserver, kube-controller-manager and kubectl. Without them they say so and skip.
fn kubernetes() -> Option<(&'static str, PathBuf)> {
    programs("KUBEBUILDER_ASSETS", "kubernetes", &["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd"])
}

/// Apart from the Kubernetes programs, because a folder of those from elsewhere would lack it.
fn helm() -> Option<(&'static str, PathBuf)> {
    programs("HELM_ASSETS", "helm", &["kubernetes-helm=4.2.0"])
}

/// The folder to put in `variable`, unless the user has set it.
fn programs(variable: &'static str, name: &str, packages: &[&str]) -> Option<(&'static str, PathBuf)> {
    if env::var_os(variable).is_some() {
        return None;
    }
    let installed = conda::provide(name, packages);
    Some((variable, installed.inspect_err(|error| eprintln!("warning: {error:#}")).ok()??))
}

fn lint() -> Result<()> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    cargo().args(["clippy", "--workspace", "--all-targets", "--locked", "--", "--deny", "warnings"]).run()?;
    npm::build(&Toolchain::find()?)?;
    npm::script("lint")
}

fn bench() -> Result<()> {
    let component = wasm::component(&Toolchain::find()?)?;
    // With the program, so that both share one release build of wasmtime.
    cargo()
        .args([
            "build",
            "--release",
            "--bins",
            "--examples",
            "--package",
            "kubeverdict-bench",
            "--package",
            "kubeverdict-cli",
        ])
        .run()?;
    Command::new(target().join("release/examples/kubeverdict-bench")).arg(component).run()
}

fn dist() -> Result<()> {
    npm::install()?;
    let toolchain = Toolchain::find()?;
    npm::build(&toolchain)?;
    for artefact in [wasm::component(&toolchain)?, wasm::policy(&toolchain)?, npm::pack()?] {
        let kilobytes = fs::metadata(&artefact)?.len() / 1000;
        eprintln!("{kilobytes:>9} kB {}", artefact.strip_prefix(root())?.display());
    }
    Ok(())
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

fn target() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), |folder| root().join(folder))
}

fn dist_folder() -> Result<PathBuf> {
    let folder = root().join("dist");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(root());
    // `cargo run` describes this crate in the environment, and build scripts that watch those variables would rerun.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}
