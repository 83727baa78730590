//! Programs from conda-forge, installed once in the user's cache.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::process::Run;

/// The `bin` folder of an environment that has `packages`; none if that needs conda and there is none.
pub(crate) fn provide(name: &str, packages: &[&str]) -> Result<Option<PathBuf>> {
    let cache = (env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from))
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .context("there is no home folder to install into; set XDG_CACHE_HOME")?;
    let prefix = cache.join("kubeverdict").join(name);
    // Written last, so that an install that was cut short is made again.
    let receipt = prefix.join("installed");
    let wanted = packages.join(" ");
    if fs::read_to_string(&receipt).ok().as_ref() != Some(&wanted) {
        let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find_map(|name| which::which(name).ok()) else {
            return Ok(None);
        };
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        Command::new(conda)
            .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(&prefix)
            .args(packages)
            .download(10)?;
        fs::write(receipt, wanted)?;
    }
    Ok(Some(prefix.join("bin")))
}
