//! From paths on the command line to sources.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use anyhow::{Context, Result, anyhow, ensure};
use kubeverdict::Source;
use walkdir::{DirEntry, WalkDir};

const STANDARD_INPUT: &str = "-";

/// The files that `paths` name. A folder stands for the YAML and JSON files below it, by name, without hidden ones.
pub(crate) fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.as_os_str() == STANDARD_INPUT || !fs::metadata(path).with_context(|| cannot_read(path))?.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
            // walkdir's message already holds the path and the cause.
            let entry = entry.map_err(|error| anyhow!("{error}"))?;
            if entry.file_type().is_file() && has_manifest_extension(entry.path()) {
                files.push(entry.into_path());
            }
        }
        ensure!(files.len() > before, "{} holds no .yaml, .yml or .json file", path.display());
    }
    Ok(files)
}

pub(crate) fn read(path: &Path) -> Result<Source> {
    if path.as_os_str() != STANDARD_INPUT {
        return Ok(Source::from_bytes(path.display().to_string(), fs::read(path).with_context(|| cannot_read(path))?));
    }
    static TAKEN: AtomicBool = AtomicBool::new(false);
    ensure!(!TAKEN.swap(true, Ordering::Relaxed), "standard input (-) can be given only once");
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(Source::from_bytes("<stdin>", bytes))
}

pub(crate) fn read_all(paths: &[PathBuf]) -> Result<Vec<Source>> {
    files(paths)?.iter().map(|file| read(file)).collect()
}

/// Parses a `KEY=VALUE` argument.
pub(crate) fn pair(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((key, value)) if !key.is_empty() && !value.is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err("expected two parts joined by ="),
    }
}

fn has_manifest_extension(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
