//! Builds the core's three wasm forms.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;
use wit_component::ComponentEncoder;

use crate::process::Run;
use crate::toolchain::{TARGET, Toolchain};
use crate::{cargo, dist_folder, root, target};

#[derive(Clone, Copy)]
struct Tuning {
    profile: &'static str,
    wasm_opt: &'static str,
}

const SMALL: Tuning = Tuning { profile: "wasm", wasm_opt: "-Os" };
const FAST: Tuning = Tuning { profile: "wasm-fast", wasm_opt: "-O2" };

pub(crate) fn component(toolchain: &Toolchain) -> Result<PathBuf> {
    // wasm-opt cannot read a component, so it runs on the module inside.
    let module = fs::read(optimised(toolchain, &compile(toolchain, "kubeverdict-component", FAST)?, FAST)?)?;
    let component = dist_folder()?.join("kubeverdict.wasm");
    fs::write(&component, ComponentEncoder::default().validate(true).module(&module)?.encode()?)?;
    Ok(component)
}

pub(crate) fn policy(toolchain: &Toolchain) -> Result<PathBuf> {
    let policy = dist_folder()?.join("kubeverdict-policy.wasm");
    fs::copy(optimised(toolchain, &compile(toolchain, "kubeverdict-policy", SMALL)?, SMALL)?, &policy)?;
    Ok(policy)
}

/// Writes `core.js`, `core.d.ts` and `core_bg.wasm` to `folder`.
pub(crate) fn javascript(toolchain: &Toolchain, folder: &Path) -> Result<()> {
    let module = compile(toolchain, "kubeverdict-js", SMALL)?;
    let bound = module.with_file_name("bindgen");
    let wasm = bound.join("core_bg.wasm");
    if is_stale(&wasm, &module) {
        Bindgen::new().input_path(&module).out_name("core").web(true)?.typescript(true).generate(&bound)?;
    }
    fs::create_dir_all(folder)?;
    for name in ["core.js", "core.d.ts"] {
        fs::copy(bound.join(name), folder.join(name))?;
    }
    fs::copy(optimised(toolchain, &wasm, SMALL)?, folder.join("core_bg.wasm"))?;
    Ok(())
}

/// One package at a time: together they would share features, and the component would gain wasm-bindgen's imports.
fn compile(toolchain: &Toolchain, package: &str, tuning: Tuning) -> Result<PathBuf> {
    // A folder of its own, so that two compilers never invalidate each other's work.
    let folder = target().join("wasm-build");
    let mut cargo = cargo();
    cargo
        .args(["build", "--profile", tuning.profile, "--target", TARGET, "--package", package, "--target-dir"])
        .arg(&folder);
    if let Some(rustc) = &toolchain.rustc {
        cargo.env("RUSTC", rustc);
    }
    // Panic messages in dependencies would otherwise carry the builder's home folder.
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(env::home_dir).unwrap_or_else(|| root().to_owned());
    cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=~", home.display())).run()?;
    Ok(folder.join(TARGET).join(tuning.profile).join(package.replace('-', "_")).with_extension("wasm"))
}

fn optimised(toolchain: &Toolchain, module: &Path, tuning: Tuning) -> Result<PathBuf> {
    let Some(wasm_opt) = &toolchain.wasm_opt else { return Ok(module.to_owned()) };
    let optimised = module.with_extension("opt.wasm");
    if is_stale(&optimised, module)
        && let Err(error) = Command::new(wasm_opt).arg(tuning.wasm_opt).arg(module).arg("-o").arg(&optimised).run()
    {
        eprintln!("warning: {error:#}; the module is left unoptimised. Is binaryen older than version 121?");
        return Ok(module.to_owned());
    }
    Ok(optimised)
}

pub(crate) fn is_stale(output: &Path, input: &Path) -> bool {
    let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    modified(output).is_none_or(|made| Some(made) < modified(input))
}
