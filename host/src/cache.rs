//! Compiles a component, or takes the result of an earlier compilation from disk.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;

use sha2::{Digest, Sha256};
use wasmtime::Engine;
use wasmtime::component::Component;

pub(crate) fn compile(engine: &Engine, wasm: &[u8], folder: Option<&Path>) -> wasmtime::Result<Component> {
    let Some(folder) = folder.filter(|folder| make_private(folder).unwrap_or(false)) else {
        return Component::from_binary(engine, wasm);
    };
    let file = folder.join(file_name(engine, wasm));
    if let Some(component) = load(engine, &file) {
        return Ok(component);
    }
    let component = Component::from_binary(engine, wasm)?;
    // A full or read-only disk must not fail a module that compiled.
    let _ = store(&component, folder, &file);
    Ok(component)
}

fn file_name(engine: &Engine, wasm: &[u8]) -> String {
    let mut compiler = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut compiler);
    format!("{:x}-{:016x}.compiled", Sha256::digest(wasm), compiler.finish())
}

/// wasmtime trusts what it deserializes, so each file ends in a checksum that catches damage.
fn load(engine: &Engine, file: &Path) -> Option<Component> {
    let bytes = fs::read(file).ok()?;
    let (code, checksum) = bytes.split_last_chunk()?;
    if crc32fast::hash(code) != u32::from_le_bytes(*checksum) {
        return None;
    }
    #[expect(unsafe_code, reason = "wasmtime has no safe way to load compiled code")]
    // SAFETY: `store` wrote these bytes from `Component::serialize`, to a folder that only its owner can write to, and
    // the checksum shows that they are whole.
    unsafe { Component::deserialize(engine, code) }.ok()
}

fn store(component: &Component, folder: &Path, file: &Path) -> wasmtime::Result<()> {
    let code = component.serialize()?;
    // Renamed into place, so that another process never reads half of it.
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    partial.write_all(&code)?;
    partial.write_all(&crc32fast::hash(&code).to_le_bytes())?;
    partial.persist(file)?;
    Ok(())
}

/// Creates the folder if need be, and says whether only its owner can write to it.
#[cfg(unix)]
fn make_private(folder: &Path) -> std::io::Result<bool> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    Ok(fs::metadata(folder)?.permissions().mode() & 0o022 == 0)
}

#[cfg(not(unix))]
fn make_private(folder: &Path) -> std::io::Result<bool> {
    fs::create_dir_all(folder).map(|()| true)
}
