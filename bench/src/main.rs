//! `cargo xtask bench`: each row compares two things measured in this run, so that the machine's speed cancels out.

mod measure;
mod merge;
mod order;

use std::env;

use anyhow::{Context, Result};

use crate::measure::Bench;

fn main() -> Result<()> {
    let bench = Bench::load(env::args_os().nth(1).context("give the path of the component")?.as_ref())?;
    merge::run(&bench)?;
    order::run(&bench)
}
