//! Finds, or installs, a Rust compiler that can build wasm.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::conda;
use crate::process::Run;

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";

pub(crate) struct Toolchain {
    /// None for the compiler that cargo uses anyway.
    pub(crate) rustc: Option<PathBuf>,
    /// Without it, modules are only larger.
    pub(crate) wasm_opt: Option<PathBuf>,
}

impl Toolchain {
    /// rustup comes last, because it hangs where its server is out of reach.
    pub(crate) fn find() -> Result<Self> {
        let installed = Self { rustc: None, wasm_opt: which::which("wasm-opt").ok() };
        if has_wasm_target() {
            return Ok(installed);
        }
        match conda::provide("wasm", &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0", "binaryen"]) {
            Ok(Some(bin)) => return Ok(Self { rustc: Some(bin.join("rustc")), wasm_opt: Some(bin.join("wasm-opt")) }),
            Ok(None) => {}
            Err(error) => eprintln!("warning: {error:#}; trying rustup"),
        }
        Command::new("rustup").args(["target", "add", TARGET]).download(3).with_context(|| {
            format!(
                "Rust's wasm target is missing. Install it with `rustup target add {TARGET}` or from your \
                 distribution, or put micromamba on the PATH, and run this again"
            )
        })?;
        Ok(installed)
    }
}

fn has_wasm_target() -> bool {
    let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let printed = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    printed.is_ok_and(|printed| Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir())
}
