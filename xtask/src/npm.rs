//! Builds and packs the npm package.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::process::Run;
use crate::toolchain::Toolchain;
use crate::{dist_folder, root, wasm};

pub(crate) fn install() -> Result<()> {
    let mut npm = npm()?;
    if wasm::is_stale(&package().join("node_modules/.package-lock.json"), &package().join("package-lock.json")) {
        npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).download(5)?;
    }
    Ok(())
}

pub(crate) fn build(toolchain: &Toolchain) -> Result<()> {
    install()?;
    let built = package().join("dist");
    if built.exists() {
        fs::remove_dir_all(&built)?;
    }
    // tsc reads the generated files from beside the sources, and does not copy them.
    wasm::javascript(toolchain, &package().join("src/generated"))?;
    wasm::javascript(toolchain, &built.join("generated"))?;
    fs::copy(root().join("LICENSE"), package().join("LICENSE"))?;
    script("build")
}

pub(crate) fn pack() -> Result<PathBuf> {
    let folder = dist_folder()?;
    npm()?.args(["pack", "--silent", "--pack-destination"]).arg(&folder).stdout(Stdio::null()).run()?;
    Ok(folder.join(concat!("kubeverdict-", env!("CARGO_PKG_VERSION"), ".tgz")))
}

pub(crate) fn script(name: &str) -> Result<()> {
    npm()?.args(["run", "--silent", name]).run()
}

fn package() -> PathBuf {
    root().join("js")
}

fn npm() -> Result<Command> {
    let mut npm = Command::new(which::which("npm").ok().context("npm is missing. Install Node.js 20.19 or later")?);
    npm.current_dir(package());
    Ok(npm)
}
